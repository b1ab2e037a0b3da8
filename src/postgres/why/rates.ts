/** From a rate that a posting used, back to the terms, policies and publications that made it. */

import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { comparePoints, endOf, type Point } from '../../rules/parameters/history.js';
import type { Link } from '../../rules/parameters/parameters.js';
import { formatDay, type Instant } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { formatRate, parseStoredRate, type Rate } from '../../values/money/rate.js';
import { grouped } from '../../values/wording.js';
import { RATE_KEY } from '../parameters/product-views.js';
import { tiersIn, type Run } from './runs.js';
import { termsAt, type Explained } from './subject.js';

/** A rate, with one reason for it. A rate that came back by another decision has another of these. */
export interface Reason {
  readonly rate: string;
  readonly links: readonly Link[];
  /** The days that earned it for this reason. */
  readonly days: { from: string; to: string }[];
}

interface Used {
  readonly at: Instant;
  readonly rules: string;
  readonly rate: Rate | null;
  readonly basis: Readonly<Record<string, unknown>> | null;
}

export function reasonsOf(
  subject: Explained,
  { at, rules, rate, basis }: Used,
  runs: readonly Run[],
): Reason[] {
  const reasons = new Map<string, Reason>();
  for (const run of runs.filter(({ interest }) => interest !== 0n)) {
    const end = subject.bank.calendar.startOf(run.to + 1) - 1;
    const [from, to] = [formatDay(run.from), formatDay(run.to)];
    for (const part of run.bands ?? [{ from: run.balance, rate: run.rate }]) {
      const isLateFees = run.balance < 0n && part.rate === 0n;
      if (isLateFees) continue;
      const links = chainOf(subject, rules, part.rate, end, part.from);
      const name = JSON.stringify([
        String(part.rate),
        links.map((each) => [each.name, each.arithmetic, each.at, each.cause]),
      ]);
      const { days } = entryOf(reasons, name, () => ({ rate: formatRate(part.rate), links, days: [] }));
      const last = days.at(-1);
      if (last?.to === formatDay(run.from - 1)) last.to = to;
      else days.push({ from, to });
    }
  }
  if (reasons.size > 0) return [...reasons.values()];
  const stated = /^-?\d{1,4}(\.\d{1,6})?$/.exec(String(basis?.rate))?.[0];
  const used = rate ?? (stated === undefined ? null : parseStoredRate(stated));
  return used === null
    ? []
    : [{ rate: formatRate(used), links: chainOf(subject, rules, used, at), days: [] }];
}

/**
 * A balance that reaches a tier has that tier's rate. Any other is looked for among the terms in force at `at`. Failing
 * that, the rules fixed it earlier, as a term deposit's do, so it is looked for at each of the account's milestones.
 */
function chainOf(subject: Explained, rules: string, rate: Rate, at: Instant, balance?: Amount): Link[] {
  const explain = (key: string, point: Point): Link[] =>
    subject.rulebook.parameters.explain(subject.product, rules, point, subject.own, key);
  const now = termsAt(subject, rules, endOf(at));
  const bonus = typeof now.bonus_rate === 'bigint' ? now.bonus_rate : 0n;
  const tier = tiersIn(now).find(({ from }) => balance !== undefined && from <= balance);
  if (tier && tier.rate + bonus === rate)
    return [tierLink(subject, tier, endOf(at)), ...(bonus === 0n ? [] : explain('bonus_rate', endOf(at)))];
  for (const point of [at, ...subject.milestones.filter((each) => each < at)].map(endOf)) {
    const chain = keysGiving(subject, rules, rate, point).flatMap((key) => explain(key, point));
    if (chain.length > 0) return chain;
  }
  return [];
}

function tierLink(
  { bank, rulebook, product, own }: Explained,
  { from, rate }: { from: Amount; rate: Rate },
  point: Point,
): Link {
  const isOwn = own !== null && (ownValuesAt(own, point).tiers ?? null) !== null;
  const settings = isOwn
    ? own.settings
    : rulebook.settings.filter(({ scope, subject }) => scope === 'product' && subject === product);
  const setting = settings.findLast((each) => each.key === 'tiers' && comparePoints(each, point) <= 0);
  return {
    ...(isOwn ? { kind: 'account', name: 'tiers' } : { kind: 'product', name: product }),
    rate,
    arithmetic: `its tier from ${grouped(formatAmount(from, bank.currency))} pays ${formatRate(rate)}%`,
    at: setting?.at ?? null,
    cause: setting?.cause ?? null,
  };
}

/** A swap's two rates, one parameter that has this value, or else `rate` and another that add up to it. */
function keysGiving(subject: Explained, rules: string, rate: Rate, point: Point): string[] {
  const terms = termsAt(subject, rules, point);
  const { pays, receives } = terms;
  if (typeof pays === 'bigint' && receives === pays - rate) return ['pays', 'receives'];
  const keys = Object.keys(terms).filter((key) => RATE_KEY.test(key));
  const alone = keys.find((key) => terms[key] === rate);
  if (alone) return [alone];
  const base = terms.rate;
  const added = typeof base === 'bigint' && keys.find((key) => key !== 'rate' && terms[key] === rate - base);
  return added ? ['rate', added] : [];
}
