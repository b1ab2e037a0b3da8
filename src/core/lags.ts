/** A rate that follows another after a lag moves when the lag ends, with nothing published, and accounts must hear of it. */

import type { Point } from '../rules/parameters/history.js';
import type { Instant } from '../values/calendar/day.js';
import type { RecordedRulebook } from './bank.js';
import { ordinalOf } from './ordinal.js';

/** The ends of the lags that are running at `at`. `ownLags` are the days that accounts' own values give. */
export function lagEnds(
  { calendar, parameters, sourceChanges }: RecordedRulebook,
  ownLags: readonly number[],
  at: Instant,
): Instant[] {
  const shared = parameters.lagDays();
  // An account's own lag may follow that of any policy, as it stands now.
  const lags = [
    ...new Set([...shared, ...ownLags.flatMap((own) => [own, ...shared.map((days) => days + own)])]),
  ];
  if (lags.length === 0) return [];

  const earliest = calendar.addDays(at, -Math.max(...lags) - 1);
  const ends = sourceChanges
    .filter((changed) => changed >= earliest && changed <= at)
    .flatMap((changed) => lags.map((days) => calendar.addDays(changed, days)));
  return [...new Set(ends)].filter((end) => end > at);
}

/** The continuation of a root that tells accounts of a lag's end. One at an instant serves every lag that ends then. */
export function lagEvent(
  end: Instant,
): Point & { kind: string; raisedBy: string; account: string; step: string } {
  return {
    kind: 'lag',
    raisedBy: 'policy',
    at: end,
    ordinal: ordinalOf('lag'),
    account: '',
    step: `lag.${end}`,
  };
}
