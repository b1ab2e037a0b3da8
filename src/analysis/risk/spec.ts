/** What a risk file asks. */

import { z } from 'zod';
import { soundSection, type Document } from '../../scenario/document.js';
import { InvalidInput } from '../../values/errors.js';
import { readWith } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { parseAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { divideHalfEven, min } from '../../values/money/decimal.js';
import { HUNDRED_PERCENT, parseRate, type Rate } from '../../values/money/rate.js';
import { shortText } from '../../values/names.js';
import { PASS_THROUGH, type PassThrough } from '../fork/pass-through.js';
import { baselSizes, CORE_CAPS, multiplierOf, type Floor, type Sizes } from './basel.js';
import { tenor, type Curve } from './curve.js';
import type { Case } from './pack.js';

/** In percentage points. Basel's largest is 5, and a size in basis points would pass this. */
const LARGEST_SHOCK = 20;

export const ONE_PERCENT = Number(HUNDRED_PERCENT) / 100;

function upTo(most: number, what: string): z.ZodType<Rate, string | number> {
  return readWith<Rate, string | number>((text) => {
    const value = parseRate(text);
    if (value >= 0n && Number(value) <= most * ONE_PERCENT) return value;
    throw new RangeError(`"${text}" is not ${what} from 0 to ${most}`);
  });
}

const percent = upTo(100, 'a percent');

const size = upTo(LARGEST_SHOCK, 'a number of percentage points').transform(
  (each) => Number(each) / ONE_PERCENT,
);

const SIZES = z.strictObject({ parallel: size, short: size, long: size });

const Behaviour = z
  .strictObject({
    kind: z
      .enum(['transactional', 'retail', 'wholesale'])
      .optional()
      .describe("Picks Basel's caps on the core"),
    core: percent.optional().describe('Of a deposit with no term: the percent that does not reprice at once'),
    life_years: upTo(100, 'a number of years').optional().describe("The core's average life"),
    prepayment: percent.optional().describe('Of a loan, in percent a year'),
    attrition: percent.optional().describe('Of a deposit, in percent a year'),
    retention: percent.optional().describe('The percent that takes a new deal when a fix or a term ends'),
    reprices: z.enum(['at_once', 'never']).optional().describe('Of a loan whose rate tracks nothing'),
  })
  .transform(({ kind, core, life_years: life, ...rest }, context) => {
    const report = (key: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [key], message });
    if (core === undefined && (kind ?? life) !== undefined)
      report('core', 'is required with kind and life_years');
    if (!core) return { ...rest, core: undefined, hasNoCore: core === 0n };
    if (!kind) report('kind', 'is required with core: transactional, retail or wholesale');
    if (!life) report('life_years', 'is required with core, and must be more than 0');
    if (!kind || !life) return z.NEVER;
    const [given, caps] = [
      { kind, percent: Number(core) / ONE_PERCENT, lifeYears: Number(life) / ONE_PERCENT },
      CORE_CAPS[kind],
    ];
    if (given.percent > caps.core)
      report('core', `is past Basel's cap of ${caps.core} for a ${kind} deposit`);
    if (given.lifeYears > caps.years)
      report('life_years', `is past Basel's cap of ${caps.years} for a ${kind} deposit`);
    return { ...rest, core: given, hasNoCore: false };
  });

export type Behaviour = z.output<typeof Behaviour>;

export type Core = NonNullable<Behaviour['core']>;

/** `shocks` and `tier_1` are read in the bank's currency, and `curve` on its day. */
export const RiskFile = z.strictObject({
  title: shortText.optional(),
  curve: z.unknown().describe('Continuous zero rates by tenor, such as { "1y": 4, "10y": 4.5 }'),
  shocks: z
    .unknown()
    .optional()
    .describe('basel, which is the default, or { parallel, short, long } in points'),
  floor: z.enum(['none', 'eu', 'pra']).optional(),
  tier_1: z.unknown().optional().describe('An amount of capital. It adds the outlier tests'),
  series: z.record(z.string(), tenor).optional().describe("Each tracked series' tenor, such as 1d or 5y"),
  pass_through: PASS_THROUGH.optional(),
  behaviour: z.record(z.string(), Behaviour).optional(),
  treasury: z
    .strictObject({
      cash_rate: z.unknown().refine((rate) => rate !== undefined && rate !== null, 'is required'),
    })
    .optional()
    .describe("In place of the bank's own"),
});

export interface RiskSpec {
  readonly title: string | undefined;
  readonly curve: Curve;
  readonly sizes: Sizes;
  readonly floor: Floor;
  readonly tier1: Amount | undefined;
  /** By series, in years. */
  readonly tenors: ReadonlyMap<string, number>;
  readonly passThrough: ReadonlyMap<string, PassThrough>;
  readonly behaviour: ReadonlyMap<string, Behaviour>;
  readonly treasury: Values | undefined;
  /** As it was written. */
  readonly given: Values;
}

/** For whoever takes several kinds of file. */
export function isRiskFile(values: Values): boolean {
  return Object.hasOwn(values, 'curve') && !Object.hasOwn(values, 'variants');
}

/** All that can be checked with no bank. Throws InvalidInput. */
export function riskFileIn(document: Document): z.output<typeof RiskFile> {
  return soundSection(withoutBlanks(document), [], RiskFile);
}

/** Throws InvalidInput. Whether it fits the book is known once that has been surveyed. */
export function specOf(document: Document, currency: Currency, curve: Curve): RiskSpec {
  const file = riskFileIn(document);
  const capital = readWith((text) => {
    const amount = parseAmount(text, currency);
    if (amount > 0n) return amount;
    throw new RangeError(`"${text}" is not more than zero`);
  });
  return {
    title: file.title,
    curve,
    sizes: sizesIn(document, currency),
    floor: file.floor ?? 'none',
    tier1: file.tier_1 === undefined ? undefined : soundSection(document, ['tier_1'], capital),
    tenors: new Map(Object.entries(file.series ?? {})),
    passThrough: new Map(Object.entries(file.pass_through ?? {})),
    behaviour: new Map(Object.entries(file.behaviour ?? {})),
    treasury: file.treasury as Values | undefined,
    given: withoutBlanks(document).values,
  };
}

/** A key with no value is absent. */
function withoutBlanks(document: Document): Document {
  const values = Object.entries(document.values).filter(([, value]) => value !== null);
  return { ...document, values: Object.fromEntries(values) };
}

function sizesIn(document: Document, { code }: Currency): Sizes {
  const given = document.values.shocks ?? 'basel';
  if (typeof given === 'object') return soundSection(document, ['shocks'], SIZES);
  const sizes = given === 'basel' ? baselSizes(code) : undefined;
  if (sizes) return sizes;
  const lead = given === 'basel' ? `Basel gives no sizes for ${code}, so give` : 'must be basel, or';
  throw new InvalidInput(
    `${document.placeOf(['shocks'])}: ${lead} sizes in percentage points, such as { parallel: 2, short: 3, long: 1.5 }`,
  );
}

/** A product's yearly prepayment or attrition in one case, with Basel's multiplier. */
export function leavingIn(
  spec: RiskSpec,
  product: string,
  key: 'prepayment' | 'attrition',
  name: Case,
): Rate | undefined {
  const yearly = spec.behaviour.get(product)?.[key];
  const tenths = BigInt(Math.round(10 * multiplierOf(spec.sizes, name, key)));
  return yearly === undefined ? undefined : min(divideHalfEven(yearly * tenths, 10n), HUNDRED_PERCENT);
}

export function productsWhere({ behaviour }: RiskSpec, test: (each: Behaviour) => unknown): string[] {
  return [...behaviour].filter(([, each]) => test(each)).map(([product]) => product);
}
