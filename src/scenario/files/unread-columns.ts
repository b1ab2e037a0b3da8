/** Columns that give no field, yet whose values change what the rows mean: a status, a fee, a direction. */

import { looksLikeDate } from './dates.js';
import type { Table, UnreadColumn } from './file-row.js';
import { asYaml } from './findings.js';
import {
  CLOSED_WORDS,
  CREDIT_WORDS,
  DEBIT_WORDS,
  FEE_HEADER,
  isAmong,
  keyOf,
  LIKELY_DEBIT_WORDS,
  MADE_WORDS,
  STATUS_HEADER,
  UNMADE_WORDS,
} from './vocabulary.js';

function wordsIn({ values }: UnreadColumn): string[] {
  return [...values.keys()].filter((word) => word !== '');
}

function asYamlList(words: readonly string[], ifNone: string): string {
  return `[${words.length > 0 ? words.slice(0, 8).map(asYaml).join(', ') : ifNone}]`;
}

/** An error at the first line that has the word, ending in the way to pass the column over. */
function report(table: Table, column: UnreadColumn, word: string, cause: string, otherwise: string): void {
  const fix = `or ignore: [${asYaml(column.name)}] ${otherwise}`;
  table.findings.error(table.placeOf(column.index, column.values.get(word)), `${cause}, ${fix}`);
}

/** Payments that may never have been made. */
export function reportUnmade(table: Table): void {
  for (const column of table.unread) {
    const isStatus = STATUS_HEADER.test(keyOf(column.name));
    const inDoubt = (word: string): boolean =>
      isAmong(UNMADE_WORDS, word) || (isStatus && word !== '' && !isAmong(MADE_WORDS, word));
    reportStatus(table, column, inDoubt, 'may be a payment that was not made');
  }
}

/** Accounts that may be off the books. */
export function reportClosed(table: Table): void {
  for (const column of table.unread)
    reportStatus(table, column, (word) => isAmong(CLOSED_WORDS, word), 'may be an account that has ended');
}

function reportStatus(
  table: Table,
  column: UnreadColumn,
  inDoubt: (word: string) => boolean,
  doubt: string,
): void {
  const word = wordsIn(column).find(inDoubt);
  if (word === undefined) return;
  const others = [...column.values.keys()].filter((each) => !inDoubt(each));
  const option = `where: { ${asYaml(column.name)}: ${asYamlList(others, 'VALUE')} }`;
  report(table, column, word, `"${word}" ${doubt}; give ${option} to take only those rows`, 'to take all');
}

export function reportFees(table: Table, isStatement: boolean): void {
  for (const column of table.unread) {
    const fee = FEE_HEADER.test(keyOf(column.name)) && wordsIn(column).find((text) => /[1-9]/.test(text));
    if (!fee) continue;
    const fix = isStatement
      ? `give columns: { fee: ${asYaml(column.name)} } to take it from the account as well`
      : 'give each fee a row of its own';
    report(
      table,
      column,
      fee,
      `"${fee}" is a fee that no payment would take; ${fix}`,
      'if the amount allows for it',
    );
  }
}

/**
 * For amounts that are all plain. Under `usual`, only a column of the usual words is suspected; under `any`, so is
 * one with a word that often means a debit, or with just two or three words.
 */
export function reportDirections(table: Table, suspect: 'usual' | 'any', fix?: string): void {
  const isUsual = (word: string): boolean => isAmong(DEBIT_WORDS, word) || isAmong(CREDIT_WORDS, word);
  const isCode = (word: string): boolean => !looksLikeDate(word) && !/\d[.,:]?\d\d/.test(word);
  const worded = table.unread.filter(
    (column) => wordsIn(column).some(isLikelyDebit) && (suspect === 'any' || wordsIn(column).every(isUsual)),
  );
  const coded = table.unread.filter((column) => {
    const { size } = column.values;
    const known = STATUS_HEADER.test(keyOf(column.name)) || FEE_HEADER.test(keyOf(column.name));
    return (
      suspect === 'any' && !known && size > 1 && wordsIn(column).length <= 3 && wordsIn(column).every(isCode)
    );
  });
  for (const column of worded.length > 0 ? worded : coded) reportDirection(table, column, fix);
}

export function reportDirection(table: Table, column: UnreadColumn, fix?: string): void {
  const words = wordsIn(column);
  const option = fix ?? `give ${signOption(asYaml(column.name), words)}`;
  const cause = `has ${asYamlList(words, '')}, which may give the direction of amounts that have no sign`;
  report(table, column, words.find(isLikelyDebit) ?? words[0] ?? '', `${cause}; if so, ${option}`, 'if not');
}

/** A dash alone is more often a cell with nothing to say. */
export function isLikelyDebit(word: string): boolean {
  return word !== '-' && isAmong(LIKELY_DEBIT_WORDS, word);
}

/** The option to write, with those of a column's words that are likely to mean a debit. */
export function signOption(header: string, words: readonly string[]): string {
  const debits = words.filter((word) => isAmong(LIKELY_DEBIT_WORDS, word));
  return `sign: { column: ${header}, debit: ${asYamlList(debits, 'WORD')} }`;
}

/** A misspelt word under `sign` would make every line a credit. `sides` has what each word was taken for. */
export function checkSignWords(
  { source, findings }: Table,
  sides: ReadonlyMap<string, string | undefined>,
): void {
  if (!source.sign || source.sign.credit || [...sides.values()].includes('debit')) return;
  const words = [...sides.keys()];
  if (words.length < 2 && !words.some((word) => isAmong(LIKELY_DEBIT_WORDS, word))) return;
  findings.error(
    source.placeOf('sign', 'debit'),
    `no row has any of these words; the column has ${asYamlList(words, '')}. If all are credits, list them under credit`,
  );
}
