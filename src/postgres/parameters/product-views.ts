/** Products, with their rates now and as the decisions already made will move them. */

import { z } from 'zod';
import type { RecordedRulebook } from '../../core/bank.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Link } from '../../rules/parameters/parameters.js';
import { formatInstant, type Instant } from '../../values/calendar/day.js';
import { reasonOf } from '../../values/errors.js';
import { formatRate } from '../../values/money/rate.js';
import { shown, shownInstant } from '../../values/shown.js';
import type { Bank } from '../bank/bank.js';
import { readPresent } from './rulebook.js';

export const RATE_KEY = /(^|_)rate$|^(pays|receives)$/;

export const LinkView = z.object({
  kind: z.enum(['account', 'product', 'policy', 'publication']),
  name: z.string(),
  rate: shown.rate,
  arithmetic: z.string(),
  at: shown.instant.nullable(),
  cause_id: shown.id.nullable(),
});

export function linkView({ cause, ...link }: Link): z.infer<typeof LinkView> {
  return { ...link, rate: formatRate(link.rate), at: shownInstant(link.at), cause_id: cause };
}

const RateView = z.object({
  key: z.string(),
  rate: shown.rate,
  chain: z.array(LinkView).describe('From the rate back to what decided it'),
});

type RateView = z.infer<typeof RateView>;

export const ProductView = z
  .object({
    product: z.string(),
    rules: z.string(),
    terms: z.record(z.string(), z.unknown()).describe('As they were written'),
    rate: shown.rate.nullable(),
    rates: z.array(RateView).describe('`rate`, and each parameter whose name ends in `_rate`'),
    upcoming: z.array(RateView.extend({ at: shown.instant })),
    settings_ahead: z.array(
      z.object({ at: shown.instant, key: z.string(), value: z.unknown(), cause_id: shown.id.nullable() }),
    ),
    problem: z.string().nullable().describe('Why this process cannot work its rates out'),
  })
  .meta({ id: 'Product' });

export type ProductView = z.infer<typeof ProductView>;

export async function readProducts(bank: Bank): Promise<ProductView[]> {
  const { now, rulebook } = await readPresent(bank.database.pool, bank);
  const { parameters, settings } = rulebook;
  const ahead = movesAhead(rulebook, now);
  return parameters.products(endOf(now)).map((product) => {
    const { rules: _rules, ...terms } = parameters.valuesOf('product', product, endOf(now));
    const { rates, upcoming, problem } = ratesAhead(rulebook, product, now, ahead);
    return {
      product,
      rules: parameters.rulesOf(product, endOf(now), null) ?? '',
      terms,
      rate: rates.find(({ key }) => key === 'rate')?.rate ?? null,
      rates,
      upcoming,
      settings_ahead: settings
        .filter(({ scope, subject, at }) => scope === 'product' && subject === product && at > now)
        .map(({ at, key, value, cause }) => ({ at: formatInstant(at), key, value, cause_id: cause })),
      problem,
    };
  });
}

/** Every instant at which a rate may yet move: a change that is decided, or the end of a lag behind one. */
function movesAhead(rulebook: RecordedRulebook, now: Instant): Instant[] {
  const { settings, sourceChanges, parameters, calendar } = rulebook;
  const lagEnds = parameters.lagDays().flatMap((days) => {
    const since = calendar.addDays(now, -days - 1);
    return sourceChanges.filter((at) => at > since).map((at) => calendar.addDays(at, days));
  });
  const instants = new Set([...settings.map(({ at }) => at), ...sourceChanges, ...lagEnds]);
  return [...instants].filter((at) => at > now).sort((a, b) => a - b);
}

function ratesAhead(
  rulebook: RecordedRulebook,
  product: string,
  now: Instant,
  ahead: readonly Instant[],
): Pick<ProductView, 'rates' | 'upcoming' | 'problem'> {
  let rates: RateView[] = [];
  const upcoming: ProductView['upcoming'] = [];
  try {
    let before = (rates = ratesAt(rulebook, product, now));
    for (const at of ahead) {
      const then = ratesAt(rulebook, product, at);
      const moved = then.filter(({ key, rate }) => before.find((each) => each.key === key)?.rate !== rate);
      upcoming.push(...moved.map((each) => ({ at: formatInstant(at), ...each })));
      before = then;
    }
    return { rates, upcoming, problem: null };
  } catch (error) {
    return { rates, upcoming, problem: reasonOf(error) };
  }
}

function ratesAt({ parameters }: RecordedRulebook, product: string, at: Instant): RateView[] {
  const point = endOf(at);
  const rules = parameters.rulesOf(product, point, null) ?? '';
  return Object.entries(parameters.productTerms(product, point)).flatMap(([key, value]) => {
    if (!RATE_KEY.test(key) || typeof value !== 'bigint') return [];
    const chain = parameters.explain(product, rules, point, null, key).map(linkView);
    return [{ key, rate: formatRate(value), chain }];
  });
}
