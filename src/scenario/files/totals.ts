/** A row of totals is no account or payment. It is evidence that the rows around it are all there, and well read. */

import { formatAmount, parseAmount, type Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { FileRow, type Table } from './file-row.js';
import { asYaml, placeIn } from './findings.js';
import type { CsvRecord } from './records.js';
import { OPENING_LABEL, STATED_BALANCE_LABEL, TOTALS_KEY, TOTALS_LABEL } from './vocabulary.js';

/** Its key, such as the account, is a label; or it has none, and has a label elsewhere or only figures. */
export function isTotals({ layout, columns }: Table, { cells }: CsvRecord): boolean {
  const column = layout.totals && columns.get(layout.totals.key);
  if (!column) return false;
  const key = cells[column.index] ?? '';
  if (key !== '') return TOTALS_KEY.test(key) && !column.codes?.has(key.toLowerCase());
  if (isLabelled(cells)) return true;
  const summed = layout.totals.summed.flatMap((field) => columns.get(field)?.index ?? []);
  const read = [...columns.values()].filter(({ kind }) => kind !== 'amount' && kind !== 'accrual');
  return (
    summed.some((index) => cells[index]) &&
    read.every(({ index }) => !cells[index]) &&
    cells.every((cell) => cell === '' || /\d/.test(cell))
  );
}

function isLabelled(cells: readonly string[]): boolean {
  return cells.some((cell) => TOTALS_LABEL.test(cell));
}

/** What one column adds up to so far. */
interface Sums {
  readonly rows: number;
  readonly credits: Amount;
  readonly debits: Amount;
}

const NONE: Sums = { rows: 0, credits: 0n, debits: 0n };

interface Stated {
  readonly row: FileRow;
  readonly total: Amount | undefined;
  /** The sums of the rows above it. */
  readonly above: Sums;
  /** The sums where its section began: at the last totals before the rows that it follows. */
  readonly section: Sums;
}

/** Reads the file again, so that one with no totals pays nothing for them. */
export async function checkTotals(table: Table): Promise<void> {
  const { layout, columns, source, findings, header } = table;
  const fields = layout.totals?.summed.filter((field) => columns.has(field)) ?? [];
  const filters = Object.keys(source.where).length > 0 ? [false, true] : [false];
  const tallies = fields.map((field) => filters.map((filtered) => new Tally(table, field, filtered)));
  const all = tallies.flat();
  let [rows, unlabelled]: [number, number | undefined] = [0, undefined];
  const lacksKey = (line: number): void =>
    findings.error(table.placeOfField(layout.totals?.key ?? '', line), 'is required');
  for await (const records of table.records()) {
    for (const record of records) {
      // Bare figures pass for totals only in the last row, and below at least two others.
      if (unlabelled !== undefined) lacksKey(unlabelled);
      const [row, totals] = [new FileRow(table, record), isTotals(table, record)];
      unlabelled =
        totals && !row.cell(layout.totals?.key ?? '') && !isLabelled(record.cells) ? record.line : undefined;
      for (const tally of all) {
        if (totals) tally.state(row);
        else if (!tally.filtered || table.takes(record)) tally.add(row);
      }
      rows += totals ? 0 : 1;
    }
  }
  if (unlabelled !== undefined && rows < 2) lacksKey(unlabelled);
  for (const [first, ...others] of tallies) first?.report(others);
  const line = all[0]?.stated.at(-1)?.row.position;
  if (line !== undefined)
    findings.note(placeIn(header.grid.name, line), 'is a row of totals, and is left out');
}

/** One column's sums and stated totals: over all rows, or if `filtered`, over those that `where` takes. */
class Tally {
  readonly filtered: boolean;
  readonly stated: Stated[] = [];
  readonly #table: Table;
  readonly #field: string;
  #sums = NONE;
  #broughtForward = 0n;
  #unreadable = false;

  constructor(table: Table, field: string, filtered: boolean) {
    this.#table = table;
    this.#field = field;
    this.filtered = filtered;
  }

  add(row: FileRow): void {
    if (this.#table.layout.totals?.key === 'at' && row.mentions(STATED_BALANCE_LABEL))
      return this.#addStated(row);
    const amount = this.#amountIn(row) ?? 0n;
    const { rows, credits, debits } = this.#sums;
    this.#sums =
      amount < 0n || row.direction() === 'debit'
        ? { rows: rows + 1, credits, debits: debits + abs(amount) }
        : { rows: rows + 1, credits: credits + amount, debits };
  }

  /** A statement's total may count the balance that it starts from. */
  #addStated(row: FileRow): void {
    if (row.mentions(OPENING_LABEL)) this.#broughtForward += this.#amountIn(row) ?? 0n;
  }

  state(row: FileRow): void {
    const total = row.cell(this.#field) === '' ? undefined : this.#amountIn(row, true);
    const last = this.stated.at(-1);
    const section = (last?.above === this.#sums ? last.section : last?.above) ?? NONE;
    this.stated.push({ row, total, above: this.#sums, section });
  }

  /** Reports each total that neither this tally nor any of the others bears out. */
  report(others: readonly Tally[]): void {
    // A cell that is no amount has been reported, and no sum that lacks it is worth showing.
    if (this.#unreadable && this.#table.findings.failed) return;
    for (const [index, { row, total, above }] of this.stated.entries()) {
      if (total === undefined || [this, ...others].some((tally) => tally.#bearsOut(index))) continue;
      const { credits, debits } = above.rows > 0 ? above : this.#sums;
      const [said, sum] = [total, credits - debits].map((each) => formatAmount(each, this.#table.currency));
      const key = this.#table.layout.totals?.key === 'account' && row.cell('account');
      const asAccount = key ? `; if it is an account, give values: { account: { ${asYaml(key)}: ID } }` : '';
      row.reject(
        this.#field,
        `is a row of totals, and says ${said} where the rows add up to ${sum}; rows are missing, repeated or altered. If that is meant, remove this row${asAccount}`,
      );
    }
  }

  /** A total may be of the whole file, of all above it, or of its own section; and net, gross or of one side. */
  #bearsOut(index: number): boolean {
    const { total = 0n, above = NONE, section = NONE } = this.stated[index] ?? {};
    const spans = [
      [NONE, this.#sums],
      [NONE, above],
      [section, above],
    ] as const;
    return spans.some(([from, to]) => {
      const [credits, debits] = [to.credits - from.credits, to.debits - from.debits];
      const sides = this.stated.length > 1 ? [credits, debits] : [];
      return [credits - debits, credits + debits, ...sides].some(
        (sum) => abs(sum) === abs(total) || abs(sum + this.#broughtForward) === abs(total),
      );
    });
  }

  #amountIn(row: FileRow, isTotal = false): Amount | undefined {
    const parse = (text: string): Amount => parseAmount(text, this.#table.currency);
    if (isTotal) return row.optional(this.#field, parse);
    const amount = row.quietly(this.#field, parse);
    this.#unreadable ||= amount === undefined && /\d/.test(row.cell(this.#field));
    return amount;
  }
}
