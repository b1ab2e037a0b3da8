/** Which way the money moves on each line of a statement: by its side, its sign, or a column of directions. */

import { parseAmount, type Amount, type Currency } from '../values/money/amount.js';
import { abs } from '../values/money/decimal.js';
import { FileRow, type Table, type UnreadColumn } from './files/file-row.js';
import { isMarkedCredit } from './files/numbers.js';
import { DIRECTION, type Row } from './files/rows.js';
import {
  checkSignWords,
  isLikelyDebit,
  reportDirection,
  reportDirections,
  signOption,
} from './files/unread-columns.js';
import { CARD_HEADER, CARD_PAYMENT_LABEL, keyOf, RECEIPT_LABEL } from './files/vocabulary.js';

/** Fewer lines than this may all be receipts by chance. */
const FEW_LINES = 3;

export class SignedAmounts {
  readonly #parse: (text: string) => Amount;
  /** Some banks write every debit with a minus. Among plain ones, a minus would mean a refund. */
  readonly #isNegative: { debit?: boolean; credit?: boolean; fee?: boolean } = {};
  /** The first line with each form of amount, where nothing else gives its direction. */
  readonly #firstLine: { negative?: number; plain?: number; credit?: number } = {};
  readonly #directions = new Map<string, string | undefined>();
  /** For each unread column, how many more of its likely debits are plain than have a minus. */
  readonly #plainDebits = new Map<UnreadColumn, number>();

  /** How many more of those amounts are plain than negative. On a card's statement, most are. */
  #plainLead = 0;
  /** The first negative line that reads like a payment to a card. */
  #cardPayment: number | undefined;
  /** How many plain lines read like money coming in, until the first negative one. */
  #receipts = 0;

  constructor(currency: Currency) {
    this.#parse = (text) => parseAmount(text, currency);
  }

  /** After the last line: reports directions that may have been missed, unless a running balance has proven them. */
  review(table: Table, proven: boolean): void {
    checkSignWords(table, this.#directions);
    const { negative, plain, credit } = this.#firstLine;
    const { source, findings, header, columns } = table;
    if (source.positive && (columns.has(DIRECTION) || columns.has('debit') || columns.has('credit')))
      findings.error(
        source.placeOf('positive'),
        'is only for amounts that have no column to give their direction',
      );
    if (source.positive || plain === undefined) return;
    const isCard =
      this.#cardPayment !== undefined || header.names.some((name) => CARD_HEADER.test(keyOf(name)));
    if (isCard && this.#plainLead >= 0 && credit === undefined) {
      return findings.error(
        table.placeOfField('amount', this.#cardPayment ?? plain),
        "looks like a card's statement, where a purchase is positive; give positive: out if positive amounts leave the account, or positive: in if they come into it",
      );
    }
    if (proven) return;
    if (negative !== undefined) {
      // One reversal with a minus does not make a file's amounts signed.
      for (const [column, excess] of this.#plainDebits) if (excess > 0) reportDirection(table, column);
    } else if (credit === undefined) {
      reportDirections(table, 'any');
      if (!findings.failed) this.#doubtAllPlain(table, plain);
    } else {
      table.findings.error(
        table.placeOfField('amount', plain),
        `is plain, and line ${credit} is marked as a credit; if plain amounts are debits, give sign: { column: ${table.headerOf('amount')}, debit: [''] }`,
      );
    }
  }

  /** A bank's download with no line that goes out is more often a card's purchases than a run of deposits. */
  #doubtAllPlain(table: Table, line: number): void {
    const { source, header, columns, findings } = table;
    const isDescribed = columns.has('reference') || header.names.length > columns.size;
    if (source.defaults.account === undefined || !isDescribed) return;
    if (this.#plainLead < FEW_LINES || 2 * this.#receipts >= this.#plainLead) return;
    findings.error(
      table.placeOfField('amount', line),
      "is positive, as every amount is; give positive: out if they leave the account, as a card's purchases do, or positive: in if they come into it",
    );
  }

  /** The running balance, or for a line that only states one, the figure among its amounts. */
  balance(row: Row, field = 'balance'): Amount | undefined {
    const figure = this.figure(row, field);
    if (!figure || !(row instanceof FileRow)) return figure;
    if (field === 'debit' || (field === 'amount' && row.direction() === 'debit')) return -abs(figure);
    return asMeant(row, field, figure);
  }

  fee(row: Row): Amount {
    return this.#oneSided(row, 'fee', this.figure(row, 'fee')) ?? 0n;
  }

  /** A statement may put a dash where it has no figure. */
  figure(row: Row, field: string): Amount | undefined {
    if (!row.has(field)) return undefined;
    const written = row.value(field, 'verbatim');
    return written === '-' || written === '–' ? undefined : row.optional(field, this.#parse);
  }

  /** The size of a debit, a credit or a fee, which must have the sign of those before it. */
  #oneSided(row: Row, side: 'debit' | 'credit' | 'fee', amount: Amount | undefined): Amount | undefined {
    if (!amount) return amount;
    if ((this.#isNegative[side] ??= amount < 0n) === amount < 0n) return abs(amount);
    if (side === 'fee') return row.reject(side, 'differs in sign from the fees before it');
    const other = side === 'debit' ? 'coming in as a credit' : 'going out as a debit';
    const cause = `differs in sign from the ${side}s before it`;
    if (row.has(side) || !(row instanceof FileRow)) return row.reject(side, `${cause}; write money ${other}`);
    return row.reject(
      'amount',
      `${cause}; if the amounts' own signs are right, ${row.table.toIgnore(DIRECTION)}`,
    );
  }

  /** Positive for money that comes in. Undefined once the row is rejected. */
  net(row: Row): Amount | undefined {
    const amount = row.optional('amount', this.#parse);
    const debit = this.figure(row, 'debit');
    const credit = this.figure(row, 'credit');
    if (debit === undefined && credit === undefined) {
      if (amount !== undefined) return row instanceof FileRow ? this.#directed(row, amount) : amount;
      if (row.bad) return undefined;
      return row.has('amount')
        ? row.reject('amount', 'is required')
        : row.reject('debit', 'a debit or a credit is required');
    }
    if (debit && credit) return row.reject('credit', 'a row has a debit or a credit, not both');
    if (credit && credit < 0n) return row.reject('credit', 'is negative; write money going out as a debit');
    const net = (credit ?? 0n) - (this.#oneSided(row, 'debit', debit) ?? 0n);
    if (amount !== undefined && !row.bad && abs(amount) !== abs(net))
      return row.reject('amount', 'differs from the debit or credit');
    return net;
  }

  /** An amount by its column of directions, or else by its own sign. */
  #directed(row: FileRow, amount: Amount): Amount | undefined {
    if (amount === 0n) return amount;
    if (!row.has(DIRECTION)) {
      const form = amount < 0n ? 'negative' : isMarkedCredit(row.cell('amount')) ? 'credit' : 'plain';
      this.#firstLine[form] ??= row.position;
      this.#plainLead += amount < 0n ? -1 : 1;
      if (amount < 0n && this.#plainLead >= -3 && row.mentions(CARD_PAYMENT_LABEL))
        this.#cardPayment ??= row.position;
      if (
        this.#firstLine.negative === undefined &&
        row.table.source.defaults.account &&
        row.mentions(RECEIPT_LABEL)
      )
        this.#receipts += 1;
      for (const column of row.table.unread) {
        if (column.values.size > 3 || !isLikelyDebit(row.cellAt(column.index))) continue;
        this.#plainDebits.set(column, (this.#plainDebits.get(column) ?? 0) + (amount < 0n ? -1 : 1));
      }
      return asMeant(row, 'amount', amount);
    }
    const [word, side] = [row.cell(DIRECTION), row.direction()];
    if (this.#directions.size < 10) this.#directions.set(word, side);
    if (side === undefined) {
      // Where debits have a minus, the column adds nothing to the amounts.
      if (!row.table.source.sign && (this.#isNegative.debit ?? amount < 0n)) return amount;
      const option = signOption(row.table.headerOf(DIRECTION), [...this.#directions.keys()]);
      return row.reject(DIRECTION, `"${word}" is neither a debit nor a credit; give ${option}`);
    }
    const size = this.#oneSided(row, side, amount);
    if (side === 'credit' && amount < 0n && !row.bad && !row.table.source.sign) {
      const header = row.table.headerOf(DIRECTION);
      const option = signOption(header, [...this.#directions.keys()]);
      const fixes = `give ignore: [${header}] if the sign is right, or ${option} if the word is`;
      return row.reject('amount', `is negative, yet marked "${word}"; ${fixes}`);
    }
    return size !== undefined && side === 'debit' ? -size : size;
  }
}

/** Under `positive: out` a figure's sign is turned about, unless `CR` or `DR` has said which side it is on. */
function asMeant(row: FileRow, field: string, figure: Amount): Amount {
  if (row.table.source.positive !== 'out') return figure;
  const text = row.cell(field);
  return (figure < 0n ? /[-−–(]/.test(text) : !isMarkedCredit(text)) ? -figure : figure;
}
