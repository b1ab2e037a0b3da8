/** The options that a scenario needs to read a surveyed file. What the file does not settle is a question. */

import { safeParse } from 'zod';
import type { Catalogue } from '../../rules/catalogue.js';
import { kindsFor } from '../../rules/kinds.js';
import { MAX_CODES } from '../files/file-row.js';
import { looksLikeRate, cleanRate } from '../files/numbers.js';
import {
  CLOSED_WORDS,
  CREDIT_WORDS,
  DEBIT_WORDS,
  DESCRIPTIVE_HEADER,
  FEE_HEADER,
  isAmong,
  keyOf,
  LIKELY_DEBIT_WORDS,
  MADE_WORDS,
  REMARK_HEADER,
  STATUS_HEADER,
  UNMADE_WORDS,
  USUAL_CODES,
  wordKey,
} from '../files/vocabulary.js';
import { scaleInDoubt } from '../files/units.js';
import { FILL_IN } from '../document.js';
import { entry, examples, item, question, under } from './lines.js';
import { ANY_CURRENCY, type Column, type Survey } from './survey.js';

const NEEDED = {
  account: "each account's number or id",
  balance: "each account's balance",
  at: "each line's date",
  amount: "each line's amount. If money in and money out stand apart, name them as credit and debit instead",
};

export const wordsIn = ({ values }: Column): string[] => [...values.keys()];

export const described = (column: Column): string => `"${column.name}" (${examples(column.values.keys())})`;

/** `productCodes` gives a product's name for each code that cannot be one itself. */
export function fileOptions(survey: Survey, catalogue: Catalogue, productCodes: readonly string[]): string[] {
  const { source, header } = survey.table;
  const { sheet } = header.grid;
  const others = survey.otherSheets.length > 0 ? `not read: ${examples(survey.otherSheets, 10)}` : undefined;
  const [sign, statuses] = [
    signOf(survey),
    survey.columns.filter((column) => isStatusInDoubt(survey, column)),
  ];
  return [
    ...entry('file', source.path),
    ...(sheet ? entry('sheet', sheet.name, others) : []),
    ...(source.encoding ? entry('encoding', source.encoding) : []),
    ...notationOf(survey),
    ...under('columns', columnsOf(survey)),
    ...under('values', [...under('product', productCodes), ...codesOf(survey, catalogue)]),
    ...sign.lines,
    ...(sign.lines.length === 0 ? positiveOf(survey) : []),
    ...under('where', statuses.flatMap(whereOf)),
    ...under('ignore', ignored(survey, [...statuses, ...sign.settled]), 'not read, unless named above'),
  ];
}

function columnsOf({ kind, columns }: Survey): string[] {
  const byField = new Map<string, Column[]>();
  for (const column of columns) {
    const isFee =
      kind === 'statement' && FEE_HEADER.test(keyOf(column.name)) && /[1-9]/.test(wordsIn(column).join());
    const field = column.field ?? (isFee ? 'fee' : undefined);
    if (field && (column.certain || column.values.size > 0))
      byField.set(field, [...(byField.get(field) ?? []), column]);
  }
  const hasSides = byField.has('debit') || byField.has('credit');
  const needed =
    kind === 'accounts'
      ? (['account', 'balance'] as const)
      : (['at', ...(hasSides ? [] : ['amount' as const])] as const);
  return [
    ...needed.flatMap((field) =>
      byField.has(field) ? [] : question(field, `The header of the column with ${NEEDED[field]}.`),
    ),
    ...[...byField].flatMap(([field, found]) => {
      const certain = found.find((column) => column.certain);
      if (certain) return entry(field, certain.name);
      const otherwise = field === 'fee' ? 'the amounts allow for it' : 'not';
      return question(
        field,
        `This may be ${found.map(described).join(' or ')}. Write the header if so, or delete the line if ${otherwise}.`,
      );
    }),
  ];
}

/** Asks for whatever the readers would have to be told about the columns' dates and figures. */
function notationOf({ table, columns }: Survey): string[] {
  const read = columns.flatMap((column) => {
    const kind = table.layout.fields.get(column.field ?? '');
    return kind ? [{ column, kind }] : [];
  });
  const needs = (option: string): Column | undefined =>
    read.find(({ column, kind }) =>
      wordsIn(column).some((text) => {
        try {
          table.notation.clean(text, column.index, kind, column.numbers.has(text));
          return false;
        } catch (error) {
          return error instanceof RangeError && error.message.includes(option);
        }
      }),
    )?.column;
  const small = read.find(({ column, kind }) => {
    const sizes = wordsIn(column).map((text) =>
      looksLikeRate(text) && !text.includes('%') ? Math.abs(Number(cleanRate(text))) : 1,
    );
    const converted = table.columns.get(column.field ?? '')?.convert;
    return (
      kind === 'rate' && !converted && sizes.some((size) => size > 0) && sizes.every((size) => size < 0.3)
    );
  })?.column;
  const ask = (option: string, column: Column | undefined, answers: string): string[] =>
    column
      ? question(option, `${described(column)} can be read in more than one way. Write ${answers}.`)
      : [];
  return [
    ...ask('date_format', needs('date_format'), 'its order, such as DD/MM/YYYY, MM/DD/YYYY or YYMMDD'),
    ...ask('decimal_mark', needs('decimal_mark'), '"." or ",", with the quotes'),
    ...ask(
      'rate_unit',
      small ?? needs('rate_unit'),
      'fraction if 0.05 means 5%, or percent if it means 0.05%',
    ),
    ...(scaleInDoubt(table.header, table.amounts)
      ? question(
          'amount_unit',
          'A title gives the amounts a unit. Write ones, thousands, millions or billions.',
        )
      : []),
  ];
}

/** Lists each code of a field that takes one of a few words. */
function codesOf({ table, columns }: Survey, catalogue: Catalogue): string[] {
  return [...table.columns].flatMap(([field, { index, kind }]) => {
    const column = columns.find((each) => each.index === index);
    if (kind !== 'word' || !column || column.values.size > MAX_CODES) return [];
    const choices = choicesFor(field, catalogue);
    const usual = new Map(Object.entries(USUAL_CODES[field] ?? {}));
    const lines = [...column.values].flatMap(([code, rows]) => {
      if (choices.includes(code.toLowerCase())) return [];
      const meaning = usual.get(wordKey(code));
      return meaning ? entry(code, meaning) : question(code, `on ${rows} of the rows`);
    });
    return under(field, lines, `each is one of: ${choices.join(', ')}`);
  });
}

/** A parameter's words, as its schema lists them in refusing another. */
function choicesFor(field: string, catalogue: Catalogue): string[] {
  const issues = catalogue.names('product').flatMap((name) => {
    const schema = catalogue.product(name)?.parameters(kindsFor(ANY_CURRENCY))[field];
    return schema ? (safeParse(schema, '').error?.issues ?? []) : [];
  });
  return [
    ...new Set(issues.flatMap((issue) => (issue.code === 'invalid_value' ? issue.values.map(String) : []))),
  ];
}

/** The column that says which way each amount goes. Only the usual words, both present, settle that. */
function signOf({ kind, columns }: Survey): { lines: string[]; settled: Column[] } {
  const amounts = columns.find(({ field }) => field === (kind === 'statement' ? 'amount' : 'balance'));
  const hasSides = columns.some(({ field }) => field === 'debit' || field === 'credit');
  const coded = columns.filter(
    (column) =>
      !column.certain &&
      !isWatched(column) &&
      column.values.size <= MAX_CODES &&
      wordsIn(column).some((word) => !/\d[.,:/-]?\d\d/.test(word)),
  );
  const among = (words: readonly string[], column: Column): string[] =>
    wordsIn(column).filter((word) => isAmong(words, word));
  const usual = coded.filter((column) => {
    const [debits, credits] = [among(DEBIT_WORDS, column).length, among(CREDIT_WORDS, column).length];
    return debits + credits === column.values.size && wordsIn(column).join() !== '-';
  });
  const [column] = usual;
  if (hasSides) return { lines: [], settled: [] };
  if (
    column &&
    usual.length === 1 &&
    among(DEBIT_WORDS, column).length > 0 &&
    among(CREDIT_WORDS, column).length > 0
  ) {
    const sides = Object.entries({ debit: DEBIT_WORDS, credit: CREDIT_WORDS }).flatMap(([side, words]) =>
      under(
        side,
        among(words, column).flatMap((word) => item(word)),
      ),
    );
    return { lines: under('sign', [...entry('column', column.name), ...sides]), settled: [column] };
  }
  const likely = coded.filter((each) => among(LIKELY_DEBIT_WORDS, each).some((word) => word !== '-'));
  const short = coded.filter(({ values }) => values.size === 2 || values.size === 3);
  const suspects = usual.length > 0 || kind === 'accounts' ? usual : likely.length > 0 ? likely : short;
  const signed = amounts
    ? amounts.negatives > 0
    : columns.some((each) => wordsIn(each).some((word) => /^-\d/.test(word)));
  if (suspects.length === 0 || signed) return { lines: [], settled: [] };
  const remark = `No amount is negative, so ${suspects.map(described).join(' or ')} may say which are debits. If not, delete sign and the two lines under it.`;
  const lines = [
    ...entry('column', suspects.length === 1 ? (suspects[0]?.name ?? '') : FILL_IN),
    ...question('debit', 'the word for a debit, or several as [A, B]'),
  ];
  return { lines: under('sign', lines, remark), settled: [] };
}

/** A current account's lines are mostly negative. Where most are positive, they may as well be a card's purchases. */
function positiveOf({ kind, columns }: Survey): string[] {
  if (kind !== 'statement' || columns.some(({ field }) => field === 'debit' || field === 'credit')) return [];
  const amounts = columns.find(({ field }) => field === 'amount');
  if (amounts && amounts.negatives * 2 > amounts.filled) return [];
  return question(
    'positive',
    "Write in if a positive amount is money coming in. Write out if it is money spent, as on a card's statement; what is owed is then a negative balance.",
  );
}

/** The readers look at these whenever the file is read, which `ignore` would stop. */
function isWatched({ name }: Column): boolean {
  return STATUS_HEADER.test(keyOf(name)) || FEE_HEADER.test(keyOf(name));
}

function isStatusInDoubt({ kind }: Survey, column: Column): boolean {
  const [words, key] = [wordsIn(column), keyOf(column.name)];
  if (column.certain || words.length > MAX_CODES || DESCRIPTIVE_HEADER.test(key)) return false;
  if (words.some((word) => isAmong(kind === 'accounts' ? CLOSED_WORDS : UNMADE_WORDS, word))) return true;
  // Among accounts, a state is where the borrower lives.
  if (kind === 'accounts') return key.endsWith('status') && words.length > 1;
  return STATUS_HEADER.test(key) && !words.every((word) => isAmong(MADE_WORDS, word));
}

function whereOf(column: Column): string[] {
  const counts = [...column.values].map(([word, rows]) => `"${word}" (${rows})`).join(', ');
  return question(column.name, `The rows to take, as [A, B], from ${counts}. '' takes those that have none.`);
}

function ignored({ table, columns }: Survey, mentioned: readonly Column[]): string[] {
  const taken = (column: Column): boolean =>
    column.certain && columns.find(({ field, certain }) => certain && field === column.field) === column;
  const isIdle = (column: Column): boolean =>
    isWatched(column) &&
    !column.field &&
    !(FEE_HEADER.test(keyOf(column.name)) && /[1-9]/.test(wordsIn(column).join()));
  const left = columns.filter((column) => !taken(column) && !mentioned.includes(column) && !isIdle(column));
  const unknown = left.filter(
    ({ name, field, values }) =>
      !field &&
      values.size > 0 &&
      ![DESCRIPTIVE_HEADER, REMARK_HEADER].some((words) => words.test(keyOf(name))),
  );
  const spare = [...table.layout.fields.keys()].filter((field) => !table.columns.has(field));
  const remark = `If one of these gives a field, add it under columns; then delete the last line of this list. The other fields are ${spare.join(', ')}.`;
  return [
    ...left.flatMap((column) => item(column.name, examples(column.values.keys()))),
    ...(unknown.length > 0 ? item(FILL_IN, remark) : []),
  ];
}
