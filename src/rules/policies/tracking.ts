import { anyText } from '../../values/fields.js';
import { divideHalfEven } from '../../values/money/decimal.js';
import { formatRate, HUNDRED_PERCENT } from '../../values/money/rate.js';
import { definePolicy, MAX_LAG_DAYS } from '../policy.js';

/** A share of another rate plus a spread, between a floor and a cap. Every `{ tracks }` value is one. */
export const tracking = definePolicy({
  name: 'tracking',
  version: 1,
  parameters: (kinds) => ({
    tracks: anyText,
    share: kinds.rate.default(HUNDRED_PERCENT),
    spread: kinds.rate.default(0n),
    floor: kinds.rate.optional(),
    cap: kinds.rate.optional(),
    rises_after_days: kinds.count(0, MAX_LAG_DAYS).default(0),
    cuts_after_days: kinds.count(0, MAX_LAG_DAYS).default(0),
  }),

  check: ({ floor, cap }) =>
    floor !== undefined && cap !== undefined && floor > cap ? 'floor is above cap' : undefined,

  sources: (terms) => ({
    source: {
      name: terms.tracks,
      risesAfterDays: terms.rises_after_days,
      cutsAfterDays: terms.cuts_after_days,
    },
  }),

  rate({ share, spread, floor, cap }, { source }) {
    const rate = divideHalfEven(source * share + spread * HUNDRED_PERCENT, HUNDRED_PERCENT);
    if (floor !== undefined && rate < floor) return floor;
    return cap !== undefined && rate > cap ? cap : rate;
  },

  describe: (terms, { source }) =>
    [
      terms.share !== HUNDRED_PERCENT && `${formatRate(terms.share)}% of `,
      `${terms.tracks} at ${formatRate(source)}%`,
      terms.spread > 0n && ` plus ${formatRate(terms.spread)}`,
      terms.spread < 0n && ` less ${formatRate(-terms.spread)}`,
      terms.floor !== undefined && `, at least ${formatRate(terms.floor)}%`,
      terms.cap !== undefined && `, at most ${formatRate(terms.cap)}%`,
      terms.rises_after_days > 0 && `, rises after ${terms.rises_after_days} days`,
      terms.cuts_after_days > 0 && `, cuts after ${terms.cuts_after_days} days`,
    ]
      .filter(Boolean)
      .join(''),
});
