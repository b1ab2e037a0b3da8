/** The unit that a header or a title gives a column, such as `£'000`, `bps` or `Years`, and what that does to its cells. */

import { formatDecimal } from '../../values/money/decimal.js';
import { asYaml, placeIn, Unreadable } from './findings.js';
import type { Header } from './header.js';
import type { CellKind, FileSource } from './rows.js';
import { wordsOf } from './vocabulary.js';

/** From a cell, respelled and as written, to its field's own unit. Throws a RangeError if that cannot be done. */
export type Conversion = (clean: string, written: string) => string;

const AMOUNT_UNITS = { ones: 1n, thousands: 1000n, millions: 10n ** 6n, billions: 10n ** 9n };

export type AmountUnit = keyof typeof AMOUNT_UNITS;

/** How a header ends, or what a title has after "in". A letter alone counts only beside a currency or in brackets. */
const SCALES = [
  ['thousands', String.raw`['’]?(?<![\d,.])000['’]?s?|thousands?|tsd|teur|keur|milliers`, 'k'],
  ['millions', 'millions?|mio|meur', 'm|mm|mn'],
  ['billions', 'billions?|mrd', 'bn'],
].map(([unit, words, letters]) => {
  const currency = String.raw`(?:\p{Sc}|gbp|usd|eur)[ _]?`;
  const scale = String.raw`(?:(?:${currency})?(?:${words})|${currency}(?:${letters})|(?:${letters}) ?\p{Sc})(?![\p{L}\d])`;
  return {
    unit: unit as AmountUnit,
    header: new RegExp(String.raw`(?<![\p{L}\d])${scale}|[([](?:${letters})[)\]]`, 'iu'),
    title: new RegExp(String.raw`(?:^|\bin |[([])${scale}|\p{Sc}['’]?000`, 'iu'),
  };
});

/** These match a header's words. */
const BASIS_POINTS = /\b(?:bps?|basis points?)\b/;
const PERIODS = {
  months: /\b(?:months?|mths?|mos|monate?n?|mois)\b/,
  years: /\b(?:years?|yrs?|jahre?n?|ans|annees)\b/,
  weeks: /\b(?:weeks?|wks?|wochen)\b/,
  days: /\b(?:days?|tagen?|tage|jours)\b/,
};
const REMAINING = /\b(?:remaining|remain|rem|residual|left|unexpired|restlaufzeit|to maturity)\b/;

const DECIMAL = /^(-?\d+)(?:\.(\d+))?$/;

/** Exactly, and then moved this many places to the right of the point. What is no number is left to be refused. */
function times(text: string, factor: bigint, places = 0): string {
  const [, whole, fraction = ''] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return text;
  const product = formatDecimal(BigInt(whole + fraction) * factor, fraction.length + places);
  return product.includes('.') ? product.replace(/\.?0+$/, '') : product;
}

/** Undefined where the column is in its field's own unit, as nearly all are. Throws `Unreadable`. */
export function conversionFor(
  field: string,
  kind: CellKind,
  name: string,
  source: FileSource,
): Conversion | undefined {
  const words = wordsOf(name).join(' ');
  if (kind === 'amount' || kind === 'accrual') {
    const factor = AMOUNT_UNITS[scaleOfHeader(name) ?? source.amountUnit ?? 'ones'];
    return factor === 1n ? undefined : (clean) => times(clean, factor);
  }
  if (kind === 'rate' && BASIS_POINTS.test(words))
    return (clean, written) => (written.includes('%') ? clean : times(clean, 1n, 2));
  if (kind !== 'months' && kind !== 'days') return undefined;
  if (field === 'term_months' && REMAINING.test(words)) {
    throw new Unreadable(
      source.placeOf('columns', field),
      `counts from the opening, and "${name}" is what is left; write months_left: ${asYaml(name)} in its place`,
    );
  }
  const unit = Object.entries(PERIODS).find(([, pattern]) => pattern.test(words))?.[0];
  if (unit === undefined || PERIODS[kind].test(words)) return undefined;
  return (clean, written) => {
    if (/\p{L}/u.test(written) || clean === '0') return clean;
    if (unit === 'years' && kind === 'months') return times(clean, 12n);
    throw new RangeError(
      `"${written}" is in ${unit}, and ${field} is in ${kind}; say what each stands for, with values: { ${field}: { ${written}: ${kind.toUpperCase()} } }`,
    );
  };
}

function scaleOfHeader(name: string): AmountUnit | undefined {
  return SCALES.find(({ header }) => header.test(name))?.unit;
}

/** A title may speak of some columns only, or of something else, so it raises a question and settles nothing. */
export function scaleInDoubt(
  { titles = [], names, grid }: Header,
  amounts: readonly number[],
): { readonly place: string; readonly cause: string } | undefined {
  if (amounts.every((index) => scaleOfHeader(names[index] ?? ''))) return undefined;
  for (const { line, cells } of titles) {
    const unit = SCALES.find(({ title }) => cells.some((cell) => title.test(cell)))?.unit;
    if (!unit) continue;
    const cause = `says that amounts may be in ${unit}; give amount_unit: ${unit} if all are, or amount_unit: ones if not`;
    return { place: placeIn(grid.name, line), cause };
  }
  return undefined;
}
