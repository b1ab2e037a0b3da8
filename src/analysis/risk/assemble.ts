/** Puts a pack together, from the book's cash flows and from its income in each case. */

import { incomeOf, type IncomeSpan } from '../../core/ledger/income.js';
import { formatDay, formatInstant, type Day, type Instant } from '../../values/calendar/day.js';
import { compareBytes, entryOf } from '../../values/collections.js';
import { formatAmount, parseAmount, total, type Amount, type Currency } from '../../values/money/amount.js';
import { divideHalfEven, formatDecimal } from '../../values/money/decimal.js';
import { bridgeOf, splitOf } from '../compare/bridge.js';
import type { VariantResult } from '../projection/inputs.js';
import { assumptionsOf, warningsOf } from './assumptions.js';
import { BUCKETS, OUTLIER_LIMITS, shockAt } from './basel.js';
import {
  CASES,
  SHOCKS,
  SIDES,
  type Bucket,
  type ByCase,
  type Case,
  type Outlier,
  type RiskPack,
  type Side,
} from './pack.js';
import type { Pool } from './pool.js';
import type { RiskSpec } from './spec.js';
import type { Survey } from './survey.js';
import { Valuer, whole } from './value.js';

export interface Measured {
  readonly name: string;
  readonly source: string;
  readonly currency: Currency;
  readonly now: Instant;
  readonly today: Day;
  readonly spec: RiskSpec;
  readonly survey: Survey;
  /** From whoever began it. */
  readonly notes: readonly string[];
  readonly cash: Amount;
  readonly pools: readonly Pool[];
  readonly projected: Readonly<Record<Case, VariantResult>>;
}

type Amounts = Readonly<Record<Case, Amount>>;

export function byCase<T>(make: (name: Case) => T): Record<Case, T> {
  return Object.fromEntries(CASES.map((name) => [name, make(name)])) as Record<Case, T>;
}

export function assemble(measured: Measured): RiskPack {
  const { name, source, currency, now, today, spec, survey, cash, projected } = measured;
  const pools = measured.pools.toSorted(
    (a, b) => compareBytes(a.product, b.product) || SIDES.indexOf(a.side) - SIDES.indexOf(b.side),
  );
  const valuer = new Valuer(spec, today);
  const text = (amount: Amount): string => formatAmount(amount, currency);
  const shown = (amounts: Amounts, less = 0n): ByCase => byCase((each) => text(amounts[each] - less));
  const figures = (eve: Amounts, income: Amounts): RiskPack['treasury'] => ({
    eve: shown(eve),
    eve_change: shown(eve, eve.base),
    income: shown(income),
    income_change: shown(income, income.base),
  });
  const principalOn = (side: Side, some: readonly Pool[]): Amount =>
    total(some.filter((pool) => pool.side === side).map(({ principal }) => principal));

  const days = byCase((each) => projected[each].closes.filter(({ day }) => day >= today));
  const incomes = byCase((each) => incomeOf({ name, currency, hasCashRate: true }, days[each]));
  const incomeBy = (pick: (span: IncomeSpan) => string | undefined): Amounts =>
    byCase((each) => parseAmount(pick(incomes[each]) ?? '0', currency));
  const assumptions = assumptionsOf(spec, survey, currency.code);

  const products = survey.products.map(({ product, counts }) => {
    const own = pools.filter((pool) => pool.product === product);
    return {
      product,
      accounts: counts.accounts,
      balance: principalOn('asset', own) + principalOn('liability', own),
      eve: byCase((each) => whole(own.reduce((sum, pool) => sum + valuer.value(pool, each), 0))),
      income: incomeBy((span) => span.products.find((each) => each.product === product)?.net_interest_income),
    };
  });
  const eve = byCase((each) => cash + total(products.map((product) => product.eve[each])));
  const income = incomeBy((span) => span.total.net_interest_income);
  const [assets, liabilities] = [principalOn('asset', pools), principalOn('liability', pools)];
  const { tier1 } = spec;
  const refusals = refusalsOf(measured);

  return {
    name,
    title: spec.title ?? `Interest rate risk of ${source}`,
    source,
    currency: currency.code,
    as_of: formatDay(today),
    at: formatInstant(now),
    curve: {
      source: spec.curve.source ?? null,
      date: spec.curve.day === undefined ? null : formatDay(spec.curve.day),
      points: [...spec.curve.points],
    },
    shocks: spec.sizes,
    floor: spec.floor,
    balance_sheet: {
      cash: text(cash),
      assets: text(assets),
      liabilities: text(liabilities),
      net: text(cash + assets + liabilities),
    },
    ...figures(eve, income),
    outliers:
      tier1 === undefined
        ? null
        : {
            tier_1: text(tier1),
            eve: outlierOf(eve, tier1, OUTLIER_LIMITS.eve, currency),
            income: outlierOf(income, tier1, OUTLIER_LIMITS.income, currency),
          },
    products: products.map((each) => ({
      product: each.product,
      accounts: each.accounts,
      balance: text(each.balance),
      ...figures(each.eve, each.income),
      defaults: assumptions.flatMap(({ product, brief }) => (product === each.product && brief ? brief : [])),
    })),
    treasury: figures(
      byCase(() => cash),
      incomeBy(({ total }) => total.treasury),
    ),
    months: incomes.base.periods.map(({ period }, index) => ({
      month: period,
      income: byCase((each) => incomes[each].periods[index]?.total.net_interest_income ?? text(0n)),
    })),
    bridge: SHOCKS.map((shock) => ({ shock, ...bridgeOf(currency, [splitOf(days.base, days[shock])]) })),
    gap: bucketsOf(valuer, pools, 'gap', cash, currency),
    ladder: bucketsOf(valuer, pools, 'ladder', cash, currency),
    assumptions,
    refusals,
    notes: [
      ...warningsOf(spec, survey, today),
      ...measured.notes,
      ...unreached(spec, eve, products),
      ...(refusals.length > 0
        ? ['The rules refused something while income was projected. See the refusals.']
        : []),
    ],
  };
}

function outlierOf(amounts: Amounts, tier1: Amount, limit: number, currency: Currency): Outlier {
  const worst = SHOCKS.reduce<Case>((found, each) => (amounts[each] < amounts[found] ? each : found), 'base');
  const loss = amounts.base - amounts[worst];
  return {
    shock: worst === 'base' ? null : worst,
    loss: formatAmount(loss, currency),
    percent: formatDecimal(divideHalfEven(loss * 10_000n, tier1), 2),
    limit: String(limit),
    is_outlier: loss * 100n > BigInt(limit) * tier1,
  };
}

function bucketsOf(
  valuer: Valuer,
  pools: readonly Pool[],
  view: 'gap' | 'ladder',
  cash: Amount,
  currency: Currency,
): Bucket[] {
  const text = (amount: Amount): string => formatAmount(amount, currency);
  const lines = pools.map((pool) => ({ pool, buckets: valuer.buckets(pool, view) }));
  let cumulative = 0n;
  return BUCKETS.map(({ name }, index) => {
    const here = lines
      .map(({ pool: { product, side }, buckets }) => ({
        product,
        side,
        principal: 0n,
        interest: 0n,
        ...buckets[index],
      }))
      .filter(({ principal, interest }) => principal !== 0n || interest !== 0n);
    const on = (...sides: readonly Side[]): Amount =>
      total(here.filter(({ side }) => sides.includes(side)).map(({ principal }) => principal));
    const [inHand, end = Infinity] = [index === 0 ? cash : 0n, valuer.ends[index]];
    const net = inHand + on(...SIDES);
    cumulative += net;
    return {
      bucket: name,
      until: end === Infinity ? null : formatDay(end),
      cash: text(inHand),
      assets: text(on('asset')),
      liabilities: text(on('liability')),
      swaps: text(on('receives', 'pays')),
      net: text(net),
      cumulative: text(cumulative),
      interest: text(total(here.map(({ interest }) => interest))),
      products: here.map((each) => ({
        ...each,
        principal: text(each.principal),
        interest: text(each.interest),
      })),
    };
  });
}

function refusalsOf({ projected, currency }: Measured): RiskPack['refusals'] {
  return CASES.flatMap((name) => {
    const alike = new Map<
      string,
      { kind: string; reason: string; count: number; amount: Amount; example: string }
    >();
    const inOrder = projected[name].refusals.toSorted(
      (a, b) => a.day - b.day || compareBytes(a.example, b.example),
    );
    for (const { kind, code: reason, count, amount, example } of inOrder) {
      const sums = entryOf(alike, `${kind} ${reason}`, () => ({
        kind,
        reason,
        count: 0,
        amount: 0n,
        example,
      }));
      sums.count += count;
      sums.amount += amount;
    }
    return [...alike.values()].map((each) => ({
      case: name,
      ...each,
      amount: formatAmount(each.amount, currency),
    }));
  });
}

function unreached(
  { sizes }: RiskSpec,
  eve: Amounts,
  products: readonly { readonly income: Amounts }[],
): string[] {
  const shocks = SHOCKS.filter((shock) => products.every(({ income }) => income[shock] === income.base));
  if (shocks.length === 0) return [];
  const still = shocks.every((shock) => eve[shock] === eve.base) ? 'value or income' : 'income';
  const which = shocks.length === SHOCKS.length ? 'No shock moves' : `None of ${shocks.join(', ')} moves`;
  const hasSize = SHOCKS.some((shock) => shockAt(sizes, shock, 1) !== 0);
  return [
    `${which} any product's ${still}: ${hasSize ? "no account's rate is reached within 12 months" : 'the sizes are zero'}.`,
  ];
}
