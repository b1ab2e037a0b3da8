/** All that a pack's figures rest on, in words, and what a reader should be warned of. */

import { LEAST_PERCENT } from '../../scenario/extract.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { max } from '../../values/money/decimal.js';
import { formatRate } from '../../values/money/rate.js';
import { counted } from '../../values/wording.js';
import { CORE_CAPS, FLOORS } from './basel.js';
import { formatTenor } from './curve.js';
import type { Assumption } from './pack.js';
import { ONE_PERCENT, type RiskSpec } from './spec.js';
import type { ProductSurvey, Survey } from './survey.js';
import { monthsOfCore } from './value.js';

type Affects = Assumption['affects'];

const [VALUE, INCOME]: [Affects, Affects] = [['eve', 'gap'], ['income']];

const BOTH: Affects = [...VALUE, ...INCOME];

const ALL: Affects = ['eve', 'gap', 'ladder', 'income'];

/** A curve that is older than this is remarked on. */
const STALE_DAYS = 7;

export function assumptionsOf(spec: RiskSpec, survey: Survey, currency: string): Assumption[] {
  return [
    ...ofBank(spec, survey, currency),
    ...survey.products.flatMap((each) => ofProduct(spec, each, survey.borrowing.includes(each.product))),
  ];
}

function ofBank(
  { curve, sizes, floor, tenors, given, treasury }: RiskSpec,
  survey: Survey,
  currency: string,
): Assumption[] {
  const stated: Assumption[] = [];
  const add = (key: string, affects: Affects, text: string, brief: string | false = false): unknown =>
    stated.push({ product: null, key, text, brief: brief || '', is_default: brief !== false, affects });

  const origin = curve.source ? `from ${curve.source}` : 'as written in the file';
  const day = curve.day === undefined ? '' : `, of ${formatDay(curve.day)}`;
  add(
    'curve',
    ['eve'],
    `Continuous zero rates ${origin}${day}: linear between tenors, and flat beyond them.`,
  );
  const whose = typeof given.shocks === 'object' ? 'Shocks' : `Basel's 2024 shocks for ${currency}`;
  const points = `${sizes.parallel} parallel, ${sizes.short} short and ${sizes.long} long, in percentage points`;
  add('shocks', ['eve', 'income'], `${whose}: ${points}.`, given.shocks === undefined && "Basel's sizes");
  const floors =
    floor === 'none'
      ? 'Shocked rates have no floor.'
      : `No shock takes a rate below ${FLOORS[floor].start}%, rising by ${FLOORS[floor].rise} a year of tenor to zero.`;
  add('floor', ['eve', 'income'], floors, given.floor === undefined && 'no floor');
  for (const [series, years] of survey.tenors)
    add(
      'series',
      INCOME,
      `${series} moves by each shock's size at ${formatTenor(years)}.`,
      !tenors.has(series) && `${series} is overnight`,
    );
  const cash = {
    none: 'No cash_rate is given, so net cash earns and costs nothing in every case.',
    literal: 'The cash rate tracks nothing, so no shock moves it.',
    tracking: `Net cash earns the cash rate${treasury ? ' in the file' : ''}, which moves with what it tracks.`,
  };
  add('treasury', INCOME, cash[survey.cashRate], survey.cashRate === 'none' && 'no cash rate');
  add('margins', VALUE, 'Cash flows include commercial margins, and are discounted on the one curve.');
  add(
    'payments',
    ALL,
    "Today's rates and terms hold, every instalment to come is paid from outside the bank, and no other payment is made.",
  );
  add(
    'balance_sheet',
    INCOME,
    "Each product keeps its balance. What is repaid is replaced like for like, at that day's terms.",
  );
  return stated;
}

function ofProduct(
  spec: RiskSpec,
  { product, counts, longestLag }: ProductSurvey,
  borrows: boolean,
): Assumption[] {
  const stated: Assumption[] = [];
  const add = (key: string, affects: Affects, text: string): unknown =>
    stated.push({ product, key, text, brief: '', is_default: false, affects });
  const byDefault = (key: string, affects: Affects, brief: string, text: string): unknown =>
    stated.push({ product, key, text, brief, is_default: true, affects });
  const { core, hasNoCore, prepayment, attrition, retention, reprices } = spec.behaviour.get(product) ?? {};
  const passThrough = spec.passThrough.get(product);
  const when = longestLag === 0 ? 'overnight' : `when the lag of up to ${counted(longestLag, 'day')} ends`;

  if (counts.silent > 0) {
    const text =
      'Its rules do not say when it reprices. It follows `rate`; a deposit whose rate tracks nothing is fixed until it matures, if it does.';
    byDefault('repricing', VALUE, 'its rules do not say when it reprices', text);
  }
  if (counts.locked > 0)
    add('fixed', VALUE, `A fixed rate holds until it ends, on ${counted(counts.locked, 'account')}.`);
  if (counts.tracking > 0 && counts.loans + counts.overdrafts > 0)
    add('tracks', VALUE, `A tracking rate reprices ${when}.`);
  if (counts.swaps > 0)
    add(
      'legs',
      VALUE,
      'Each leg is valued with the notional, as a loan or a deposit. No swap is replaced when it ends.',
    );

  if (core) {
    const caps = CORE_CAPS[core.kind];
    add(
      'core',
      VALUE,
      `${core.percent}% is core, and runs off evenly over ${counted(monthsOfCore(core), 'month')} at today's rate, for an average life of ${counted(core.lifeYears, 'year')}. ` +
        `The rest reprices ${when}. Basel's caps for a ${core.kind} deposit are ${caps.core}% and ${caps.years} years.`,
    );
  } else if (counts.onDemand > 0) {
    const text = `None of it is core, so it all reprices ${when}.`;
    if (hasNoCore) add('core', VALUE, text);
    else byDefault('core', VALUE, `no core: reprices ${longestLag === 0 ? when : 'after its lag'}`, text);
  }
  if (passThrough) {
    const [up, down] = [formatRate(passThrough.up), formatRate(passThrough.down)];
    const share = up === down ? `${up}% of a move in` : `${up}% of a rise and ${down}% of a cut in`;
    add(
      'pass_through',
      INCOME,
      `It takes ${share} ${passThrough.series ?? 'the market'}, down to ${formatRate(passThrough.floor)}%.`,
    );
  } else if (counts.onDemand > counts.tracking) {
    const text = 'With no pass_through, no shock moves the accounts whose rates track nothing.';
    byDefault('pass_through', INCOME, 'no pass-through', text);
  }
  if (counts.literalOverdrafts > 0) {
    const text =
      'Overdrawn balances reprice overnight in the gap, but their rate tracks nothing, so no shock moves it.';
    byDefault('overdraft_rate', BOTH, 'the overdraft rate does not move', text);
  }

  if (counts.literalLoans > 0) {
    const text =
      'A rate that tracks nothing can change as soon as any fix ends, and a shock moves it in full.';
    if (reprices === 'never')
      add('reprices', BOTH, 'A rate that tracks nothing is for life. A shock reaches only new loans.');
    else if (reprices) add('reprices', BOTH, text);
    else byDefault('reprices', BOTH, 'reprices when its fix ends', text);
  }
  if (borrows) {
    const text = 'The product leaves some terms to its accounts, so new business takes those of the newest.';
    byDefault('new_business', INCOME, "new business has the newest account's terms", text);
  }
  if (counts.inArrears > 0)
    add(
      'arrears',
      [...VALUE, 'ladder'],
      `Arrears are taken to be paid today, on ${counted(counts.inArrears, 'loan')}. For income they stay owed, and bear interest.`,
    );
  for (const [key, yearly, count, verb, none] of [
    ['prepayment', prepayment, counts.loans, 'is repaid early', 'no prepayment'],
    ['attrition', attrition, counts.termDeposits, 'is withdrawn early', 'no early withdrawal'],
  ] as const) {
    const affects = count > 0 ? BOTH : INCOME;
    if (yearly !== undefined)
      add(
        key,
        affects,
        `${formatRate(yearly)}% a year ${verb}, with no charge, times Basel's 0.8 or 1.2 in each shock.`,
      );
    else if (count > 0) byDefault(key, BOTH, none, `Nothing ${verb}.`);
  }
  if (retention !== undefined)
    add('retention', INCOME, `${formatRate(retention)}% takes a new deal when its fix or term ends.`);
  else if (counts.locked > 0 && reprices !== 'never')
    byDefault(
      'retention',
      INCOME,
      'all is retained',
      'All of it takes a new deal when its fix or term ends.',
    );
  return stated;
}

/** Percents that are so small that they may have been meant as fractions. A curve's file is checked as it is read. */
function fractionsIn({ curve, sizes, passThrough, behaviour }: RiskSpec): string[] {
  const highest = Math.max(...curve.points.map(({ rate }) => Math.abs(rate)));
  const doubt = (what: string, percent: number, least = 1): string[] =>
    percent > 0 && percent < least
      ? [`${what} is read as ${percent}%. If it means ${Number((100 * percent).toFixed(6))}%, write that.`]
      : [];
  const percentOf = (rate = 0n): number => Number(rate) / ONE_PERCENT;
  return [
    ...(curve.source ? [] : doubt("The curve's highest rate", highest, percentOf(LEAST_PERCENT))),
    ...doubt(
      'The largest shock',
      Math.max(sizes.parallel, sizes.short, sizes.long),
      percentOf(LEAST_PERCENT),
    ),
    ...[...passThrough].flatMap(([product, { up, down }]) =>
      doubt(`The pass-through of ${product}`, percentOf(max(up, down))),
    ),
    ...[...behaviour].flatMap(([product, given]) => [
      ...doubt(`The core of ${product}`, given.core?.percent ?? 0),
      ...(['prepayment', 'attrition', 'retention'] as const).flatMap((key) =>
        doubt(`The ${key} of ${product}`, percentOf(given[key])),
      ),
    ]),
  ];
}

/** Those that follow from the file and the book, before any figure is known. */
export function warningsOf(spec: RiskSpec, { products, cashRate }: Survey, today: Day): string[] {
  const notes = fractionsIn(spec);
  const { day } = spec.curve;
  if (day !== undefined && today - day > STALE_DAYS)
    notes.push(`The curve is of ${formatDay(day)}, ${today - day} days before the bank's day.`);
  if (cashRate === 'none')
    notes.push(
      "No cash_rate is given, so income leaves out what the bank's cash earns or costs. Add treasury: { cash_rate: { tracks: SERIES } }.",
    );
  for (const product of new Set([...spec.behaviour.keys(), ...spec.passThrough.keys()]))
    if (!products.some((each) => each.product === product))
      notes.push(`${product} has no balance, so what the file says of it reaches no account.`);
  for (const { product, counts } of products) {
    const { core, reprices } = spec.behaviour.get(product) ?? {};
    const passThrough = spec.passThrough.get(product);
    if (reprices && counts.literalLoans === 0)
      notes.push(`Every loan of ${product} tracks, so reprices reaches no account.`);
    if (!core) continue;
    const passed = passThrough && Math.max(Number(passThrough.up), Number(passThrough.down)) / ONE_PERCENT;
    if (passed !== undefined && core.percent + passed > 100) {
      notes.push(
        `The core of ${product}, ${core.percent}%, is above 100 less its pass-through of ${passed}%. Its value takes more of it to be fixed than its income does.`,
      );
    } else if (passed === undefined && counts.tracking > 0) {
      notes.push(
        `The core of ${product} is valued at today's rate, though that rate tracks. Its value takes it to be fixed, and its income does not.`,
      );
    }
  }
  return notes;
}
