/** A statement's lines, as payments in the order that they happened. */

import type { PaymentRow } from '../core/blueprint.js';
import type { Instant } from '../values/calendar/day.js';
import { formatAmount, type Amount } from '../values/money/amount.js';
import { FileRow, type Table } from './files/file-row.js';
import type { Row } from './files/rows.js';
import { BALANCE_LABEL, CLOSING_LABEL, keyOf } from './files/vocabulary.js';
import { firstBreak, inOrder, type Line } from './running-balance.js';
import { SignedAmounts } from './signed-amounts.js';
import type { Reading } from './sources.js';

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

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#amounts = new SignedAmounts(reading.currency);
  }

  /** Whether the row only states a balance, such as the one brought forward. It is then kept as evidence. */
  addBalance(row: Row, account: string): boolean {
    if (!(row instanceof FileRow)) return false;
    // With no description, nothing could say so.
    if (row.table.header.names.length === row.table.columns.size && !row.has('reference')) return false;
    const moves = /\d/.test(row.cell('amount') || row.cell('debit') + row.cell('credit'));
    if (!(moves ? row.mentions(CLOSING_LABEL) : row.mentions(BALANCE_LABEL))) return false;
    this.#table = row.table;
    const balance = this.#amounts.figure(row, 'balance');
    const at = row.quietly('at', (text) => this.#reading.calendar.parseInstant(text));
    this.#noteZero(row);
    if (balance === undefined) return true;
    const line = { account: this.#accountOf(row, account), amount: 0n, fee: 0n, reference: null, balance };
    this.#waiting.push({ ...line, at: at ?? this.#waiting.at(-1)?.at ?? -Infinity, position: row.position });
    return true;
  }

  add(row: Row, named: string, at: Instant | undefined, reference: string | null): void {
    if (row instanceof FileRow) this.#table = row.table;
    const account = this.#accountOf(row, named);
    const amount = this.#amounts.net(row);
    const fee = this.#amounts.fee(row);
    const balance = this.#amounts.figure(row, 'balance');
    if (row.bad || at === undefined || amount === undefined) return;
    if (amount === 0n && fee === 0n) this.#noteZero(row);
    if (at > (this.#latest?.get(account) ?? Infinity)) this.#latest = undefined;
    this.#latest?.set(account, at);
    this.#waiting.push({ at, account, amount, fee, reference, balance, position: row.position });
  }

  /** Moves the lines so far to `payments`, unless a later one could still show that they are out of order. */
  release(payments: PaymentRow[]): void {
    if (this.#waiting.length === 0) return;
    const columns = this.#table?.columns;
    // Lines that stand among transfers are no bank's statement, and must keep their places among them.
    const isStatement = columns && !columns.has('from') && !columns.has('to');
    if (isStatement && (this.#latest || columns.has('balance'))) return;
    for (const line of this.#waiting) addPayments(line, payments);
    this.#waiting = [];
  }

  /** After the last row: the remaining payments, oldest first. Reports what the file's own evidence contradicts. */
  finish(): PaymentRow[] {
    const table = this.#table;
    const lines = inOrder(this.#waiting);
    if (table && !this.#reading.findings.failed) this.#review(table, lines);
    const payments: PaymentRow[] = [];
    for (const line of lines) addPayments(line, payments);
    return payments;
  }

  #review(table: Table, lines: readonly Line[]): void {
    const { findings } = this.#reading;
    const broken = firstBreak(lines);
    const proven = !broken && lines.filter(({ balance }) => balance !== undefined).length > 1;
    this.#amounts.review(table, proven);
    this.#checkAccounts(table);
    if (findings.failed) return;
    const money = (amount: Amount): string => formatAmount(amount, table.currency);
    const place = (line: Line): string =>
      table.placeOf(table.columns.get('balance')?.index ?? 0, line.position);
    if (broken) {
      const { line, before, expected } = broken;
      findings.error(
        place(line),
        `is ${money(line.balance ?? 0n)}, where the ${money(before.balance ?? 0n)} of line ${before.position} and the amounts since make ${money(expected)}; a line is missing or repeated, or an amount has the wrong sign. If this is no running balance of these lines, give ignore: [${table.headerOf('balance')}]`,
      );
      return;
    }
    const [first] = lines;
    const opening = first?.balance === undefined ? 0n : first.balance - first.amount + first.fee;
    if (first && opening !== 0n) {
      findings.note(
        place(first),
        `the statement starts from ${money(opening)}; for "${first.account}" to end as it does, that must be its balance then`,
      );
    }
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
    const header = table.headerOf('account');
    this.#reading.findings.error(
      table.placeOf(table.columns.get('account')?.index ?? 0, culprit[1]),
      `names the account "${culprit[0]}", and defaults gives another; give ignore: [${header}] if every line is for that one, or else leave account out of defaults`,
    );
  }

  #noteZero(row: Row): void {
    if (this.#notedZero) return;
    this.#notedZero = true;
    const place = row.placeOf(row.has('amount') ? 'amount' : 'at');
    this.#reading.findings.note(place, 'moves no money, so it and any like it are left out');
  }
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
