/** The boxes that ask for a risk pack. Each stands for one key of a risk file, and they follow from the bank's products. */

import { formatTenor } from '../analysis/risk/curve.js';
import type { RiskSpec } from '../analysis/risk/spec.js';
import { givesCashRate } from '../core/ledger/income.js';
import { term } from '../operations/wording/figures.js';
import type { Bank } from '../postgres/bank/bank.js';
import { readPresent } from '../postgres/parameters/rulebook.js';
import { endOf } from '../rules/parameters/history.js';
import { InvalidInput } from '../values/errors.js';
import { isValues, withAt, type Json, type Values } from '../values/json.js';
import type { Box } from './forms.js';
import type { Form } from './page.js';
import { readTyped } from './typed.js';

type Look = Pick<Box, 'label'> & {
  readonly format?: 'rate' | 'amount';
  readonly choices?: readonly (string | readonly [value: string, text: string])[];
  readonly blank?: string;
  readonly look?: 'lines';
};

export interface RiskBox extends Omit<Look, 'look'> {
  readonly name: string;
  readonly look: Box['look'] | 'lines';
  /** In the risk file. */
  readonly path: readonly string[];
}

export interface RiskGroup {
  readonly legend: string;
  readonly boxes: readonly RiskBox[];
}

const rate = (label: string, blank: string): Look => ({ label, format: 'rate', blank });

const BEHAVIOUR = {
  kind: { label: 'Kind of deposit', choices: ['transactional', 'retail', 'wholesale'] },
  core: rate('Core', 'none'),
  life_years: { label: 'Its life, in years', blank: 'none' },
  prepayment: rate('Prepaid, % a year', 'none'),
  attrition: rate('Withdrawn, % a year', 'none'),
  retention: rate('Takes a new deal', '100'),
  reprices: {
    label: 'A rate that tracks nothing',
    choices: [
      ['at_once', 'can change at once'],
      ['never', 'is fixed for life'],
    ],
  },
} as const satisfies Record<string, Look>;

type Key = keyof typeof BEHAVIOUR | 'pass_through';

const ON_DEMAND: readonly Key[] = ['pass_through', 'kind', 'core', 'life_years', 'attrition'];

/** By the name of a product's rules. Any other's may be of any kind, so it has every box. */
const KEYS = new Map<string, readonly Key[]>([
  ['savings', ON_DEMAND],
  ['notice', ON_DEMAND],
  ['current', ON_DEMAND],
  ['term_deposit', ['pass_through', 'attrition', 'retention']],
  ['loan', ['pass_through', 'prepayment', 'retention', 'reprices']],
  ['swap', []],
]);

const EVERY_KEY = ['pass_through', ...Object.keys(BEHAVIOUR)] as Key[];

/** A refusal's place ends at a colon or a space and is split at each point, so a box's name has none of them. */
function box(path: readonly string[], look: Look): RiskBox {
  const name = path.map((step) => encodeURIComponent(step).replaceAll('.', '%2E')).join('/');
  return { ...look, name, path, look: look.look ?? (look.format ? 'figure' : 'text') };
}

export async function riskGroups(bank: Bank): Promise<RiskGroup[]> {
  const { rulebook, now } = await readPresent(bank.database.pool, bank);
  const { parameters } = rulebook;
  const series = [...new Set(rulebook.publications.map((each) => each.series))];
  const hasSeveral = series.length > 1;
  const passThrough = (product: string): RiskBox[] => [
    box(['pass_through', product, 'up'], rate('Pass-through', 'none')),
    box(['pass_through', product, 'down'], rate('In a cut', 'the same')),
    box(['pass_through', product, 'floor'], rate('Lowest rate', '0')),
    ...(hasSeveral
      ? [box(['pass_through', product, 'series'], { label: 'Of the series', choices: series })]
      : []),
  ];
  const cashRate = givesCashRate(rulebook) ? "the bank's cash rate" : `a rate, or ${series[0] ?? 'a series'}`;
  return [
    {
      legend: 'Rates and capital',
      boxes: [
        box(['curve'], {
          label: 'The curve: a tenor and its continuous zero rate on each line, as pasted from a spreadsheet',
          look: 'lines',
          blank: '1d 4\n1y 4.1\n10y 4.5',
        }),
        box(['shocks', 'parallel'], { label: 'Parallel shock, points', blank: "Basel's" }),
        box(['shocks', 'short'], { label: 'Short shock, points', blank: "Basel's" }),
        box(['shocks', 'long'], { label: 'Long shock, points', blank: "Basel's" }),
        box(['floor'], { label: 'Floor', choices: ['none', ['eu', "The EU's"], ['pra', "The PRA's"]] }),
        box(['tier_1'], { label: 'Tier 1', format: 'amount', blank: 'no outlier tests' }),
        box(['treasury', 'cash_rate'], { label: 'Cash earns', blank: cashRate }),
        ...series.map((name) =>
          box(['series', name], { label: `Tenor of ${name}`, blank: hasSeveral ? 'such as 1d or 5y' : '1d' }),
        ),
      ],
    },
    ...parameters.products(endOf(now)).map((product) => ({
      legend: product,
      boxes: (
        KEYS.get(parameters.rulesOf(product, endOf(now), null)?.split('@')[0] ?? '') ?? EVERY_KEY
      ).flatMap((key) =>
        key === 'pass_through' ? passThrough(product) : box(['behaviour', product, key], BEHAVIOUR[key]),
      ),
    })),
  ].filter(({ boxes }) => boxes.length > 0);
}

/** The keys of the risk file that a form stands for. Throws InvalidInput. */
export function riskFileFrom(form: Form, boxes: readonly RiskBox[], { currency }: Bank): Values {
  const fields = boxes.map(({ name, format }) => {
    const type = name === 'treasury/cash_rate' ? 'json' : 'text';
    return { name, format, type, isRequired: false } as const;
  });
  const typed = readTyped(form, fields, currency);
  let file: Values = {};
  for (const { name, path } of boxes) {
    const isCut = path[0] === 'pass_through' && path[2] === 'down';
    const value = typed[name] ?? (isCut ? typed[name.replace(/down$/, 'up')] : undefined);
    if (value !== undefined) file = withAt(file, path, value);
  }
  const cashRate = typed['treasury/cash_rate'];
  const isSeries = boxes.some(({ path }) => path[0] === 'series' && path[1] === cashRate);
  return {
    ...file,
    curve: curveIn(form.curve),
    ...(isSeries && { treasury: { cash_rate: { tracks: cashRate as Json } } }),
  };
}

const POINT = /^(.*?[^\s:;,])[\s:;,]+([-+−]?[\d.]+ ?%?)$/u;

/** A line is a few characters, and the limit keeps the pattern quick. */
const LONGEST_LINE = 80;

function curveIn(text = ''): Values {
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const points = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    if (index === 0 && !/\d/.test(line)) continue;
    const [, tenor, percent] = (line.length <= LONGEST_LINE && POINT.exec(line)) || [];
    if (tenor === undefined || percent === undefined)
      throw new InvalidInput(
        `curve: "${line.slice(0, LONGEST_LINE)}" is not a tenor and a rate, such as 5y 4.25`,
      );
    if (points.has(tenor)) throw new InvalidInput(`curve: has the tenor ${tenor} twice`);
    points.set(tenor, percent);
  }
  if (points.size === 0)
    throw new InvalidInput('curve: needs at least one tenor and its rate, such as 5y 4.25');
  return Object.fromEntries(points);
}

/** The form that would ask a pack's question again. */
export function formFrom({ given, curve }: RiskSpec, boxes: readonly RiskBox[]): Form {
  const givenAt = (path: readonly string[]): Json | undefined =>
    path.reduce<Json | undefined>((within, key) => {
      if (isValues(within)) return Object.hasOwn(within, key) ? within[key] : undefined;
      return key === 'up' ? within : undefined;
    }, given);
  const filled = boxes.flatMap(({ name, path }) => {
    const value = givenAt(path) ?? undefined;
    return value === undefined ? [] : [[name, term(value)] as const];
  });
  const points = curve.points.map((point) => `${formatTenor(point.years)} ${point.rate}`);
  return { ...Object.fromEntries(filled), curve: points.join('\n') };
}

/** The same refusal, with each place in the risk file put as the box that stands for it. */
export function besideBoxes({ lines }: InvalidInput, boxes: readonly RiskBox[]): InvalidInput {
  const places = boxes.map(({ name, path }) => [path.join('.'), name] as const);
  places.push(['schedule', 'name']);
  // What a whole product lacks is said of the product.
  for (const { name, path } of boxes)
    if (path[2] === 'up' || path[2] === 'reprices') places.push([path.slice(0, 2).join('.'), name]);
  return new InvalidInput(
    ...lines.map((line) => {
      if (line.startsWith('curve.')) return line.replace('curve.', 'curve: ');
      const [place = '', name = ''] = places.find(([each]) => line.startsWith(`${each}: `)) ?? [];
      return name + line.slice(place.length).replace(/: \{ reprices: .*/, '');
    }),
  );
}
