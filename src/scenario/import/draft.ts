/** `daybook import`: a scenario for an extract or a statement, with all that the file cannot settle marked. */

import { subjectName } from '../../values/names.js';
import type { Catalogue } from '../../rules/catalogue.js';
import { InvalidInput } from '../../values/errors.js';
import { MAX_CODES } from '../files/file-row.js';
import { Findings, Unreadable } from '../files/findings.js';
import { unitIn } from '../files/header.js';
import { faultOfFile, FILL_IN } from '../document.js';
import { keyOf, PRODUCT_HEADER } from '../files/vocabulary.js';
import { WORKED_OUT } from '../accounts.js';
import { described, fileOptions, wordsIn } from './file-options.js';
import { comment, entry, examples, question, under } from './lines.js';
import { MAX_VALUES, surveyFile, type Column, type ImportOptions, type Survey } from './survey.js';

/** A dollar sign could be many countries'. */
const SYMBOLS: Readonly<Record<string, string>> = { '£': 'GBP', '€': 'EUR' };

export interface Draft {
  readonly text: string;
  /** How many values are marked. */
  readonly questions: number;
}

export interface DraftOptions extends Omit<ImportOptions, 'sheet'> {
  readonly sheet?: string | readonly string[] | undefined;
}

/** Throws `InvalidInput`. */
export async function draftScenario(
  path: string,
  options: DraftOptions,
  catalogue: Catalogue,
): Promise<Draft> {
  const fault = await faultOfFile(path);
  if (fault) throw new InvalidInput(`${path}: ${fault}`);
  const [sheet, ...more] = new Set([options.sheet ?? []].flat());
  const first = await surveyed(path, { ...options, sheet }, catalogue);
  const surveys = [first];
  for (const each of more) surveys.push(await surveyed(path, { ...options, sheet: each }, catalogue));
  if (more.length > 0 && surveys.some(({ kind }) => kind === 'statement'))
    throw new InvalidInput('--sheet: several sheets can be read only if each is a list of accounts');
  const body = first.kind === 'accounts' ? bookOf(surveys, catalogue) : statementOf(first, catalogue);
  const lines = [
    ...surveys.flatMap(introduction),
    ...comment(
      `Replace each ${FILL_IN} as its comment says, then run daybook check on this file. Paths count from its folder.`,
    ),
    '',
    ...currencyOf(surveys),
    ...body,
  ];
  const marks = lines.filter((line) => new RegExp(`^ *(?:-|[^# ].*:) ${FILL_IN}(?:  #|$)`).test(line));
  return { text: `${lines.join('\n')}\n`, questions: marks.length };
}

async function surveyed(path: string, options: ImportOptions, catalogue: Catalogue): Promise<Survey> {
  const found = await surveyFile(path, options, catalogue).catch((error: unknown) => {
    if (!(error instanceof Unreadable)) throw error;
    const findings = new Findings();
    findings.error(error.place, error.message.replace('encoding: ', '--encoding '));
    throw findings.failure();
  });
  if (found.columns.some((column) => `${column.name}${wordsIn(column).join()}`.includes('\uFFFD'))) {
    throw new InvalidInput(
      `${path}: is not ${options.encoding ?? 'UTF-8'} text; give its encoding, such as --encoding windows-1252`,
    );
  }
  return found;
}

function introduction({ kind, table, titles, rows }: Survey): string[] {
  const [read, other] =
    kind === 'accounts' ? ['a list of accounts', 'statement'] : ['a statement', 'accounts'];
  const { grid, line } = table.header;
  return [
    ...comment(
      `${grid.name}, read as ${read}: ${rows} rows ${line > 0 ? `below the header on line ${line}` : 'and no header'}. If that is wrong, import it again with --as ${other}.`,
    ),
    ...titles.flatMap((title) => comment(`Above the header: ${title.slice(0, 200)}`)),
  ];
}

function columnFor({ columns }: Survey, field: string): Column | undefined {
  return columns.find((column) => column.certain && column.field === field);
}

/** A column of currencies, or a unit beside the amounts or in their header, settles it if all agree. */
function currencyOf(surveys: readonly Survey[]): string[] {
  const units = surveys.flatMap((survey) =>
    survey.columns.flatMap((column) => {
      if (column.field === 'currency') return wordsIn(column).map((code) => code.toUpperCase());
      if (survey.table.layout.fields.get(column.field ?? '') !== 'amount') return [];
      return [column.name, ...wordsIn(column)].flatMap((text) => unitIn(text) ?? []);
    }),
  );
  const codes = new Set(units.map((unit) => SYMBOLS[unit] ?? unit));
  const named = [...codes].filter((code) => /^[A-Z]{3}$/.test(code));
  if (named[0] && named.length === 1) return entry('currency', named[0], 'as the file has it');
  const mixed =
    named.length > 1
      ? ` The file has ${examples(named, 10)}, and a bank has one: take its rows with where.`
      : '';
  return question('currency', `Such as GBP, EUR or USD.${mixed}`);
}

function spanOf(start: string): string[] {
  return [
    ...question('start', `${start} Write it as 2026-01-31.`),
    ...question('end', 'The day on which the run stops.'),
  ];
}

function productsOf(catalogue: Catalogue, products: readonly string[]): string[] {
  const rules = new Set(catalogue.names('product').map((name) => name.replace(/@\d+$/, '')));
  return [
    '',
    ...comment(
      `rules is one of: ${[...rules].join(', ')}. day_count is act/365, act/360, act/act or 30/360. rate is a percent a year, ` +
        'or { tracks: SERIES, spread: 1 } with that series under market. Terms that are not given take their ' +
        'defaults, as docs/products.md lists them: a deposit, for one, applies its interest monthly.',
    ),
    ...under('products', products),
    '',
  ];
}

function termsOf(rates: ReadonlySet<string> | undefined): string[] {
  const own = rates && rates.size > 0;
  const remark = `Its standard rate, or what a fix reverts to. Its accounts have ${examples(rates ?? [], 4)}; to leave each at its own for good, delete the line.`;
  return [...question('rules', ''), ...question('rate', own ? remark : ''), ...question('day_count', '')];
}

interface Product {
  readonly name: string;
  rows: number;
  readonly rates: Set<string>;
}

function bookOf(surveys: readonly Survey[], catalogue: Catalogue): string[] {
  const taken = new Set(
    surveys.flatMap((survey) => [...(columnFor(survey, 'product')?.values.keys() ?? [])]),
  );
  const products = new Map<string, Product>();
  const sources = surveys.map((survey) => {
    const column = columnFor(survey, 'product');
    const alone = surveys.length > 1 ? (survey.table.header.grid.sheet?.name ?? '') : '';
    const codes = column?.values ?? new Map([[alone, survey.rows]]);
    if (codes.size > MAX_VALUES) {
      throw new InvalidInput(
        `"${column?.name}" has more than the limit of ${MAX_VALUES} products; name another column with --column product=HEADER`,
      );
    }
    const renamed = [...codes].flatMap(([code, rows]) => {
      const product = products.get(code) ?? { name: nameFor(code, taken), rows: 0, rates: new Set() };
      products.set(code, product);
      product.rows += rows;
      for (const rate of survey.rates.get(column ? code : '') ?? []) product.rates.add(rate);
      return column && code !== product.name ? entry(code, product.name) : [];
    });
    return [
      ...fileOptions(survey, catalogue, renamed),
      ...under('defaults', [...defaultProduct(survey, products.get(alone)?.name), ...defaultAccrued(survey)]),
    ];
  });
  const asItem = (lines: readonly string[]): string[] =>
    lines.map((line, index) => (index === 0 ? '- ' : '  ') + line);
  return [
    ...spanOf('The day after the one whose closing balances the file has.'),
    ...productsOf(
      catalogue,
      [...products.values()].flatMap(({ name, rows, rates }) =>
        under(name, termsOf(rates), `on ${rows} of the rows`),
      ),
    ),
    ...under('accounts', sources.length > 1 ? sources.flatMap(asItem) : sources.flat()),
  ];
}

function defaultProduct(survey: Survey, name: string | undefined): string[] {
  const column = columnFor(survey, 'product');
  if (column) {
    const unnamed = survey.rows - column.filled;
    return unnamed > 0 ? question('product', `The product of the ${unnamed} rows that name none.`) : [];
  }
  const spare = survey.columns.filter(({ certain, values }) => !certain && values.size > 0);
  const named = spare.filter((each) => PRODUCT_HEADER.test(keyOf(each.name)));
  const coded = spare.filter(
    ({ field, values }) => !field && values.size <= Math.min(MAX_CODES, survey.rows / 2),
  );
  const likely = [...new Set([...named, ...coded])].slice(0, 5);
  return question(
    'product',
    `No column is surely the product. Write ${name} to put every account in that one, or import again with --column product=HEADER.` +
      (likely.length > 0 ? ` It may be ${likely.map(described).join(' or ')}.` : ''),
  );
}

/** Only accounts that say when they began or end have a last instalment to count from. */
function defaultAccrued({ table: { columns } }: Survey): string[] {
  if (columns.has('accrued') || !(columns.has('opened') || columns.has('matures'))) return [];
  return entry(
    'accrued',
    WORKED_OUT,
    "Each loan owes interest since its last monthly anniversary. Write 0 if the loans' balances include that.",
  );
}

/** The code itself, unless a product cannot be called that. */
function nameFor(code: string, taken: Set<string>): string {
  if (subjectName.safeParse(code).success && !/\s\s/.test(code)) return code;
  const stem =
    code
      .replaceAll(/[^\p{L}\d]+/gu, ' ')
      .trim()
      .slice(0, 40)
      .trim() || 'book';
  let name = stem;
  for (let number = 2; taken.has(name); number += 1) name = `${stem} ${number}`;
  taken.add(name);
  return name;
}

function statementOf(survey: Survey, catalogue: Catalogue): string[] {
  const column = columnFor(survey, 'account');
  if (column && column.values.size > MAX_VALUES) {
    throw new InvalidInput(
      `"${column.name}" has more than the limit of ${MAX_VALUES} accounts for a statement; import their extract, and name this file under payments`,
    );
  }
  const ends = (field: string): string => {
    const found = columnFor(survey, field);
    return found ? ` The file's "${found.name}" goes from "${wordsIn(found)[0]}" to "${found.last}".` : '';
  };
  const names = column && column.values.size > 0 ? wordsIn(column) : ['statement'];
  const accounts = names.flatMap((name) => {
    const balance = question(
      'balance',
      `What it had before its oldest line.${names.length === 1 ? ends('balance') : ''}`,
    );
    return [
      `- ${entry('account', name).join('')}`,
      ...[...entry('product', 'account'), ...balance].map((line) => `  ${line}`),
    ];
  });
  return [
    ...spanOf(`The day of the oldest line, or before.${ends('at')}`),
    ...productsOf(
      catalogue,
      under(
        'account',
        termsOf(undefined),
        "If the statement's lines include its interest, give a rate of 0.",
      ),
    ),
    ...under('accounts', accounts),
    '',
    ...under('payments', [
      ...fileOptions(survey, catalogue, []),
      ...under('defaults', column?.values.size ? [] : entry('account', 'statement')),
    ]),
  ];
}
