import type { PaymentRow } from '../../bank/blueprint.js';
import { parseAccountId, parseShortText } from '../../bank/names.js';
import { formatInstant, type Instant } from '../../calendar/day.js';
import { parseAmount, type Amount } from '../../money/amount.js';
import { abs } from '../../money/decimal.js';
import type { Layout, Row } from '../files/rows.js';
import { checkCurrency, needs, readRows, type Reading, type Source } from './sources.js';

type Movement = Pick<PaymentRow, 'from' | 'to' | 'amount'>;

type Has = (field: string) => boolean;

const isTransfer = (has: Has): boolean => has('from') || has('to');

const LAYOUT: Layout = {
  fields: new Map([
    ['at', 'date'],
    ['from', 'text'],
    ['to', 'text'],
    ['amount', 'amount'],
    ['reference', 'text'],
    ['account', 'text'],
    ['debit', 'amount'],
    ['credit', 'amount'],
    ['currency', 'text'],
  ]),
  lacks(has) {
    if (isTransfer(has)) return needs('at', 'amount')(has);
    return needs('at', 'account', ...(has('debit') || has('credit') ? [] : ['amount']))(has);
  },
  expects(has) {
    if (isTransfer(has)) return needs('from', 'to')(has);
    return has('amount') ? [] : needs('debit', 'credit')(has);
  },
};

/** Payments from `start` on, each row either a transfer or a line of a statement. */
export function readPayments(reading: Reading, source: Source, start: Instant): AsyncGenerator<PaymentRow[]> {
  const { calendar, currency } = reading;
  const parseAt = (text: string): Instant => {
    const at = calendar.parseInstant(text);
    if (at < start) throw new RangeError(`${text} is before the start, ${formatInstant(start)}`);
    return at;
  };
  const movements = new Movements(reading);
  return readRows(reading, source, LAYOUT, (row) => {
    const at = row.required('at', parseAt);
    const movement = movements.in(row);
    const reference = row.optional('reference', parseShortText) ?? null;
    checkCurrency(row, currency);
    if (at === undefined || movement === undefined) return undefined;
    return { at, from: movement.from, to: movement.to, amount: movement.amount, reference };
  });
}

class Movements {
  readonly #reading: Reading;
  readonly #amount = (text: string): Amount => parseAmount(text, this.#reading.currency);
  /** Some banks write every debit with a minus. Among plain ones, a minus would mean a refund. */
  #debitsAreNegative: boolean | undefined;
  #notedZero = false;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  in(row: Row): Movement | undefined {
    const from = row.optional('from', parseAccountId) ?? null;
    const to = row.optional('to', parseAccountId) ?? null;
    const account = row.optional('account', parseAccountId);
    if (account === undefined) return this.#transfer(row, from, to);
    if (from !== null || to !== null) return row.reject('account', 'cannot be given with from or to');
    const amount = this.#signedAmount(row);
    if (amount === 0n && !this.#notedZero) {
      this.#notedZero = true;
      this.#reading.findings.note(
        row.placeOf('account'),
        'moves no money, so it and any like it are left out',
      );
    }
    if (!amount) return undefined;
    return amount < 0n
      ? { from: account, to: null, amount: abs(amount) }
      : { from: null, to: account, amount };
  }

  #transfer(row: Row, from: string | null, to: string | null): Movement | undefined {
    if (from === null && to === null && !row.bad) {
      return row.has('account')
        ? row.reject('account', 'is required')
        : row.reject('to', 'a payment needs from, to or both');
    }
    for (const field of ['debit', 'credit']) {
      if (from !== to && row.value(field) !== undefined)
        row.reject(field, 'goes with account, not with from or to');
    }
    const amount = from === to && from === null ? undefined : row.required('amount', this.#amount);
    if (amount === undefined) return undefined;
    if (amount >= 0n) return { from, to, amount };
    return row.reject('amount', 'is negative; to pay the other way, swap from and to');
  }

  /** A statement may put a dash on the side that it does not use. */
  #side(row: Row, field: 'debit' | 'credit'): Amount | undefined {
    const written = row.value(field, 'verbatim');
    return written === '-' || written === '–' ? undefined : row.optional(field, this.#amount);
  }

  #signedAmount(row: Row): Amount | undefined {
    const amount = row.optional('amount', this.#amount);
    const debit = this.#side(row, 'debit');
    const credit = this.#side(row, 'credit');
    if (debit === undefined && credit === undefined) {
      if (amount !== undefined || row.bad) return amount;
      return row.has('amount')
        ? row.reject('amount', 'is required')
        : row.reject('debit', 'a debit or a credit is required');
    }
    if (debit && credit) return row.reject('credit', 'a row has a debit or a credit, not both');
    if (credit && credit < 0n) return row.reject('credit', 'is negative; write money going out as a debit');
    if (debit && (this.#debitsAreNegative ??= debit < 0n) !== debit < 0n) {
      return row.reject(
        'debit',
        'differs in sign from the debits before it; write money coming in as a credit',
      );
    }
    const net = (credit ?? 0n) - abs(debit ?? 0n);
    if (amount !== undefined && abs(amount) !== abs(net))
      return row.reject('amount', 'differs from the debit or credit');
    return net;
  }
}
