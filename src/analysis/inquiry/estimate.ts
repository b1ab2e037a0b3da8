/** What paths do to income, as estimated on a pooled book, and the answer that the estimates and some exact runs give. */

import type { BankConfig } from '../../core/bank.js';
import { incomeOf, type DayFigures } from '../../core/ledger/income.js';
import { endOf } from '../../rules/parameters/history.js';
import { cycleStart } from '../../values/calendar/cycle.js';
import { dayShare } from '../../values/calendar/day-count.js';
import { MINOR_UNIT } from '../../values/money/accrual.js';
import { formatAmount, parseAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import { byDays, PartRun } from '../projection/part-run.js';
import { namesOfPiece } from '../projection/pieces.js';
import { Totals } from '../projection/totals.js';
import type { Frame, Setup } from '../projection/variant.js';
import { PERCENTILES, type PathsAnswer, type Spread } from './answers.js';
import { nameOfPath, type Paths } from './paths.js';
import type { Pool } from './pool.js';

/** An account a day for each product would cost more than all the rest of a pooled book. */
const DAYS_BETWEEN_TOP_UPS = 7;

/** One path, month by month. */
export interface Estimate {
  /** The difference in income from the base path, in minor units. */
  readonly differences: readonly number[];
  /** Of its first series, at each month's end. */
  readonly rates: readonly number[];
}

export interface Pooled {
  readonly config: BankConfig;
  readonly frame: Frame;
  readonly pool: Pool;
}

interface PooledRun {
  readonly closes: DayFigures[];
  readonly part: PartRun;
}

/** Throws a Fault. */
export async function runPooled(
  { config, frame, pool: { book } }: Pooled,
  given: Setup,
  rest: (workedMs: number) => Promise<void>,
): Promise<PooledRun> {
  const days = { from: frame.shared.today, until: given.days.until, apart: DAYS_BETWEEN_TOP_UPS };
  const [setup, others] = [{ ...given, plan: undefined, days }, new Totals(config, frame.until)];
  const part = new PartRun({
    config,
    frame,
    setup,
    parts: [],
    book,
    names: new Set(namesOfPiece(book)),
    ownRows: [],
    others,
  });
  await byDays(part.bank, frame.until, (at) => part.runUntil(at), rest);
  others.addAll(part.totals);
  return { part, closes: others.close(part.bank.store.terms.rulebook, frame.before) };
}

/**
 * The pooled book gives only the difference that a path makes. What it leaves out, such as payments, is made up from the
 * exact base: each day, a product's difference is scaled to its true balance, and the cash that is lacking earns the cash rate.
 */
export function estimateOf(
  exact: readonly DayFigures[],
  base: readonly DayFigures[],
  path: PooledRun,
  series: string,
): Estimate {
  const { config, store } = path.part.bank;
  const [differences, rates]: [number[], number[]] = [[], []];
  for (const [index, real] of exact.entries()) {
    const [before, after] = [base[index] as DayFigures, path.closes[index] as DayFigures];
    const lacking =
      (real.netCash - before.netCash) *
      (after.cashRate - before.cashRate) *
      dayShare('act/365', real.day, real.day);
    let difference = Number(after.treasuryInterest - before.treasuryInterest + lacking);
    for (const { product, earned, paid } of after.products) {
      const [was, whole] = [before, real].map(({ products }) =>
        products.find((each) => each.product === product),
      );
      const scale = was?.balance && whole ? Math.max(Number(whole.balance) / Number(was.balance), 0) : 1;
      difference += scale * Number(earned - paid - (was ? was.earned - was.paid : 0n));
    }
    if (index === 0 || cycleStart('monthly', real.day) === real.day) differences.push(0);
    differences.push((differences.pop() ?? 0) + difference / Number(MINOR_UNIT));
    const end = endOf(config.calendar.startOf(real.day + 1) - 1);
    rates[differences.length - 1] = Number(store.terms.rulebook.parameters.rateOf(series, end));
  }
  return { differences, rates };
}

const totalOf = (figures: readonly number[]): number => figures.reduce((sum, each) => sum + each, 0);

/** By nearest rank, so that each percentile is one of the paths. */
function rankOf(percentile: number, count: number): number {
  return Math.ceil((percentile * count) / 100) - 1;
}

/** The path at each of the percentiles. */
export function pathsAtPercentiles(estimates: readonly Estimate[]): number[] {
  const totals = estimates.map(({ differences }) => totalOf(differences));
  const inOrder = [...totals.keys()].sort((a, b) => (totals[a] ?? 0) - (totals[b] ?? 0));
  return PERCENTILES.map((percentile) => inOrder[rankOf(percentile, totals.length)] as number);
}

export function netIncome(currency: Currency, closes: readonly DayFigures[]): Amount {
  return parseAmount(
    incomeOf({ name: '', currency, hasCashRate: true }, closes).total.net_interest_income,
    currency,
  );
}

export interface Findings {
  readonly base: readonly DayFigures[];
  readonly estimates: readonly Estimate[];
  /** The income of the whole book, on each path that is at a percentile. */
  readonly exact: ReadonlyMap<number, Amount>;
  readonly pool: Pool;
}

export function pathsAnswer(
  paths: Paths,
  currency: Currency,
  { base, estimates, exact, pool }: Findings,
): PathsAnswer {
  const { from, to, periods, total } = incomeOf({ name: '', currency, hasCashRate: true }, base);
  const minor = (text: string): number => Number(parseAmount(text, currency));
  const amount = (figure: number): string => formatAmount(BigInt(Math.round(figure)), currency);
  const whole = minor(total.net_interest_income);
  const pooled = estimates.map(({ differences }) => totalOf(differences));
  const best = pooled.map((difference, path) => Number(exact.get(path) ?? whole + difference));
  const chosen = pathsAtPercentiles(estimates);
  const checks = chosen.map((path, index) => ({
    path,
    percentile: PERCENTILES[index] ?? 0,
    real: (best[path] ?? 0) - whole,
  }));
  const errors = checks.flatMap(({ path, percentile, real }) =>
    percentile === 50 || real === 0 ? [] : Math.abs(Math.round(pooled[path] ?? 0) / real - 1),
  );
  const atPercentiles = checks.map(({ real }) => whole + real).sort((a, b) => a - b);
  const drawing = 'drawing' in paths ? paths.drawing : undefined;
  return {
    count: paths.count,
    series: [...paths.series],
    drawn: drawing
      ? { volatility: String(drawing.volatility), reversion: String(drawing.reversion), seed: drawing.seed }
      : null,
    from: from ?? '',
    to: to ?? '',
    base: total.net_interest_income,
    income: spreadFrom([totalOf(best) / best.length, ...atPercentiles], amount),
    months: periods.map(({ period: month, total: { net_interest_income: own } }, index) => {
      const across = (of: (estimate: Estimate) => number | undefined, text = amount): Spread =>
        spreadOf(
          estimates.map((each) => of(each) ?? 0),
          text,
        );
      return {
        month,
        base: own,
        income: across(({ differences }) => minor(own) + (differences[index] ?? 0)),
        running: across(({ differences }) => totalOf(differences.slice(0, index + 1))),
        rate: across(
          ({ rates }) => rates[index],
          (rate) => formatRate(BigInt(Math.round(rate))),
        ),
      };
    }),
    pooling: {
      accounts: pool.accounts,
      pooled_into: pool.book.accounts.length,
      error_percent: errors.length === 0 ? null : (Math.ceil(Math.max(...errors) * 1e4) / 100).toFixed(2),
      checks: checks.map(({ path, percentile, real }) => {
        return {
          percentile,
          path: nameOfPath(paths, path),
          pooled: amount(pooled[path] ?? 0),
          exact: amount(real),
        };
      }),
    },
  };
}

function spreadOf(figures: readonly number[], text: (figure: number) => string): Spread {
  const inOrder = figures.toSorted((a, b) => a - b);
  const ranked = PERCENTILES.map((percentile) => inOrder[rankOf(percentile, figures.length)] ?? 0);
  return spreadFrom([totalOf(figures) / figures.length, ...ranked], text);
}

function spreadFrom(meanAndPercentiles: readonly number[], text: (figure: number) => string): Spread {
  const [mean = '', p1 = '', p5 = '', p50 = '', p95 = '', p99 = ''] = meanAndPercentiles.map((each) =>
    text(each),
  );
  return { mean, p1, p5, p50, p95, p99 };
}
