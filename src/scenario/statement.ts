/** A statement's lines, as payments in the order that they happened. */

import type { PaymentRow } from '../core/blueprint.js';
import type { Instant } from '../values/calendar/day.js';
import { formatAmount, type Amount } from '../values/money/amount.js';
import { FileRow, type Table } from './files/file-row.js';
import type { Row } from './files/rows.js';
import {
  BALANCE_LABEL,
  CLOSING_LABEL,
  keyOf,
  OPENING_LABEL,
  STATED_BALANCE_LABEL,
} from './files/vocabulary.js';
import { endsOf, firstBreak, inOrder, type Line } from './running-balance.js';
import { SignedAmounts } from './signed-amounts.js';
import type { Reading } from './sources.js';
import type { Start } from './starting-balances.js';

export class Statement {
  readonly #reading: Reading;
  /** Lines wait here while a later one could still show that they are out of order. */
  #waiting: Line[] = [];
  /** Each account's latest instant, until some account's dates rise and so show that the file runs forwards. */
  #latest: Map<string, Instant> | undefined = new Map();
  #table: Table | undefined;
  readonly #amounts: SignedAmounts;
  /** The first line for each of the first two accounts that the file's own column names. */
  readonly #named = new Map<string, number>();
  #namesDefault = false;
  #standsForDefault: boolean | undefined;
  #notedZero = false;
  /** For each line that only states a balance, by its position, the field that has the figure. */
  readonly #statedIn = new Map<number, string>();
  /** What each account's lines that no longer wait came to, in case a closing balance follows. */
  readonly #released = new Map<string, Amount>();
  readonly #starts: Map<string, Start> | undefined;

  /** What the file says that each account starts from goes in `starts`, or failing that in a note. */
  constructor(reading: Reading, starts?: Map<string, Start>) {
    this.#starts = starts;
    this.#reading = reading;
    this.#amounts = new SignedAmounts(reading.currency);
  }

  /** Whether the row only states a balance, such as the one brought forward. It is then kept as evidence. */
  addBalance(row: Row, account: string): boolean {
    if (!(row instanceof FileRow)) return false;
    // With no description, nothing could say so.
    if (row.table.header.names.length === row.table.columns.size && !row.has('reference')) return false;
    const moves = /\d/.test(row.cell('amount') || row.cell('debit') + row.cell('credit'));
    const label = isStatement(row.table) ? STATED_BALANCE_LABEL : CLOSING_LABEL;
    if (!row.mentions(moves ? label : BALANCE_LABEL)) return false;
    this.#table = row.table;
    this.#noteZero(row);
    const end = row.mentions(OPENING_LABEL) ? 'opening' : row.mentions(CLOSING_LABEL) ? 'closing' : undefined;
    const fields = end ? ['balance', 'amount', 'credit', 'debit'] : moves ? [] : ['balance'];
    const field =
      fields.find((each) => /[1-9]/.test(row.cell(each))) ??
      fields.find((each) => row.cell(each).includes('0'));
    const balance = field === undefined ? undefined : this.#amounts.balance(row, field);
    if (field === undefined || balance === undefined) return true;
    const at = row.quietly('at', (text) => this.#reading.calendar.parseInstant(text));
    this.#statedIn.set(row.position, field);
    this.#waiting.push({
      at: at ?? this.#waiting.at(-1)?.at ?? -Infinity,
      account: this.#accountOf(row, account),
      amount: 0n,
      fee: 0n,
      reference: null,
      balance,
      position: row.position,
      end,
      eitherSign: end === 'closing' && (field === 'debit' || field === 'credit'),
    });
    return true;
  }

  add(row: Row, named: string, at: Instant | undefined, reference: string | null): void {
    if (row instanceof FileRow) this.#table = row.table;
    const account = this.#accountOf(row, named);
    const amount = this.#amounts.net(row);
    const fee = this.#amounts.fee(row);
    const balance = this.#amounts.balance(row);
    if (row.bad || at === undefined || amount === undefined) return;
    if (amount === 0n && fee === 0n) this.#noteZero(row);
    if (at > (this.#latest?.get(account) ?? Infinity)) this.#latest = undefined;
    this.#latest?.set(account, at);
    this.#waiting.push({ at, account, amount, fee, reference, balance, position: row.position });
  }

  /** Moves the lines so far to `payments`, unless a later one could still show that they are out of order. */
  release(payments: PaymentRow[]): void {
    if (this.#waiting.length === 0) return;
    const table = this.#table && isStatement(this.#table) ? this.#table : undefined;
    if (table && (this.#latest || table.columns.has('balance') || this.#statedIn.size > 0)) return;
    // With no other column, no line could be labelled as a balance.
    const mayState =
      table && (table.header.names.length > table.columns.size || table.columns.has('reference'));
    for (const line of this.#waiting) {
      addPayments(line, payments);
      if (mayState)
        this.#released.set(line.account, (this.#released.get(line.account) ?? 0n) + line.amount - line.fee);
    }
    this.#waiting = [];
  }

  /** After the last row: the remaining payments, oldest first. Reports what the file's own evidence contradicts. */
  finish(): PaymentRow[] {
    const payments: PaymentRow[] = [];
    for (const line of this.finishLines()) if (line.position > 0) addPayments(line, payments);
    return payments;
  }

  /** As `finish`, for a reader that needs to know where each line stands in the file. */
  finishLines(): readonly Line[] {
    const table = this.#table;
    const earlier = this.#statedIn.size > 0 ? [...this.#released].map(summaryOf) : [];
    const lines = inOrder(earlier.length > 0 ? [...earlier, ...this.#waiting] : this.#waiting);
    if (table && !this.#reading.findings.failed) this.#review(table, lines);
    return lines;
  }

  #review(table: Table, lines: readonly Line[]): void {
    const { findings } = this.#reading;
    const broken = firstBreak(lines);
    const proven = !broken && lines.filter(({ balance }) => balance !== undefined).length > 1;
    this.#amounts.review(table, proven);
    this.#checkAccounts(table);
    if (findings.failed) return;
    const money = (amount: Amount): string => formatAmount(amount, table.currency);
    if (broken) {
      const { line, before, expected } = broken;
      const { place, otherwise } = this.#evidence(table, line);
      findings.error(
        place,
        `is ${money(line.balance ?? 0n)}, where the ${money(before.balance ?? 0n)} of line ${before.position} and the amounts since make ${money(expected)}; a line is missing or repeated, or an amount has the wrong sign. Correct the file${otherwise}`,
      );
      return;
    }
    if (!table.columns.has('balance') && this.#statedIn.size === 0) return;
    for (const [account, { opening, moved, line }] of endsOf(lines)) {
      if (!line) continue;
      const start = { opening, closing: opening + moved, ...this.#evidence(table, line) };
      if (this.#starts) this.#starts.set(account, start);
      else if (opening !== 0n) {
        return findings.note(
          start.place,
          `the statement starts from ${money(opening)}; for "${account}" to end as it does, that must be its balance then`,
        );
      }
    }
  }

  /** The cell that gives a line's balance, and the way to do without it. */
  #evidence(table: Table, { position }: Line): Pick<Start, 'place' | 'otherwise'> {
    const field = this.#statedIn.get(position) ?? 'balance';
    return {
      place: table.placeOfField(field, position),
      otherwise:
        field === 'balance'
          ? `, or ${table.toIgnore('balance')} if that column is not this account's running balance`
          : ', or reword this line if it is a payment',
    };
  }

  /** A bank's `Account Number` is its own name for the account that the scenario's `defaults` gives. */
  #accountOf(row: Row, named: string): string {
    const given = row instanceof FileRow ? row.table.source.defaults.account : undefined;
    if (!(row instanceof FileRow) || given === undefined || typeof given === 'object') return named;
    if (named === String(given)) this.#namesDefault = true;
    else if (this.#named.size < 2 && !this.#named.has(named)) this.#named.set(named, row.position);
    this.#standsForDefault ??= standsForDefault(row.table);
    return this.#standsForDefault ? String(given) : named;
  }

  #checkAccounts(table: Table): void {
    const [first, second] = this.#named;
    // Several accounts would be merged into one; or else the default would take no effect.
    const unused = second || this.#namesDefault ? undefined : first;
    const culprit = this.#standsForDefault ? (second ?? (this.#namesDefault ? first : undefined)) : unused;
    if (!culprit) return;
    this.#reading.findings.error(
      table.placeOfField('account', culprit[1]),
      `names the account "${culprit[0]}", and defaults gives another; ${table.toIgnore('account')} if every line is for that one, or else leave account out of defaults`,
    );
  }

  #noteZero(row: Row): void {
    if (this.#notedZero) return;
    this.#notedZero = true;
    const place = row.placeOf(row.has('amount') ? 'amount' : 'at');
    this.#reading.findings.note(place, 'moves no money, so it and any like it are left out');
  }
}

/** Lines that stand among transfers are no bank's statement, and must keep their places among them. */
function isStatement({ columns }: Table): boolean {
  return !columns.has('from') && !columns.has('to');
}

/** Stands for lines that have been passed on already, and so has no position. */
function summaryOf([account, amount]: [string, Amount]): Line {
  return { at: -Infinity, account, amount, fee: 0n, reference: null, balance: undefined, position: 0 };
}

/** Whether the column of accounts was found by a usual name alone, and nothing says what its numbers stand for. */
function standsForDefault(table: Table): boolean {
  const { columns, values } = table.source;
  const header = table.header.names[table.columns.get('account')?.index ?? -1] ?? 'account';
  return columns.account === undefined && values.account === undefined && keyOf(header) !== 'account';
}

function addPayments({ at, account, amount, fee, reference }: Line, payments: PaymentRow[]): void {
  if (amount > 0n) payments.push({ at, from: null, to: account, amount, reference });
  if (amount < 0n) payments.push({ at, from: account, to: null, amount: -amount, reference });
  if (fee > 0n) payments.push({ at, from: account, to: null, amount: fee, reference });
}
