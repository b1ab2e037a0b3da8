/** Results go to standard output; progress and logs go to standard error. */

import { once } from 'node:events';
import Table from 'cli-table3';
import type { Page } from '../postgres/bank/page.js';
import { grouped } from '../values/wording.js';
import type { BankOptions } from './declare/options.js';
import { printable, printableJson, printableLines } from './printable.js';

export { counted, grouped, isZero } from '../values/wording.js';

/** Prints a result as JSON if that was asked for, and otherwise as `lines` words it. */
export function show<T>(options: BankOptions, result: T, lines: (result: T) => readonly string[]): void {
  console.log(options.json ? printableJson(result, 2) : lines(result).map(printable).join('\n'));
}

/** Progress, a note or a warning. */
export function tell(line: string): void {
  console.error(printable(line));
}

/** Columns with no borders. One that holds only figures is aligned to the right. */
export function tabulate(head: readonly string[], values: readonly (readonly unknown[])[]): string[] {
  const rows = values.map((row) => row.map(worded));
  const borders = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
  const lines = [...borders, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
  const table = new Table({
    head: [...head],
    colAligns: head.map((_, index) =>
      rows.every((row) => /^[-+\d,.%]*$/.test(row[index] ?? '')) ? 'right' : 'left',
    ),
    chars: { ...Object.fromEntries(lines.map((line) => [line, ''])), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  for (const row of rows) table.push(row.map(printable));
  return table
    .toString()
    .split('\n')
    .map((line) => line.trimEnd());
}

/** A table under a blank line, or nothing if it has no rows. */
export function tableIfAny(head: readonly string[], rows: readonly (readonly unknown[])[]): string[] {
  return rows.length === 0 ? [] : ['', ...tabulate(head, rows)];
}

/** An amount with its sign either way, unless it is zero. */
export function signed(amount = ''): string {
  return `${/^[\d.]*[1-9]/.test(amount) ? '+' : ''}${grouped(amount)}`;
}

/** A page as a table, with how to ask for the next; or `none`. */
export function pageLines<Row>(
  { data, next }: Page<Row>,
  head: readonly string[],
  cellsOf: (row: Row) => readonly unknown[],
  none: string,
): string[] {
  if (data.length === 0) return [none];
  return [
    ...tabulate(head, data.map(cellsOf)),
    ...(next === null ? [] : ['', `For more, add --after ${next}`]),
  ];
}

/** Each field that has a value, on a line of its own. */
export function factLines(subject: object): string[] {
  const facts = Object.entries(subject).filter(([, value]) => value !== null && value !== false);
  const width = Math.max(...Object.keys(subject).map((name) => name.length)) + 2;
  return facts.map(([name, value]) => name.padEnd(width) + worded(value));
}

/** Writes no faster than the reader takes it. A file or a pipe gets the text as it is. */
export async function pour(chunks: AsyncIterable<string> | Iterable<string>): Promise<void> {
  const { stdout } = process;
  for await (const chunk of chunks) {
    if (!stdout.write(stdout.isTTY ? printableLines(chunk) : chunk)) await once(stdout, 'drain');
  }
}

/** Any JSON value within a line: text as it is, and nothing for null. */
export function worded(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
