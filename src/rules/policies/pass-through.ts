import { anyText } from '../../values/fields.js';
import { divideHalfEven, max, min } from '../../values/money/decimal.js';
import { formatRate, HUNDRED_PERCENT, type Rate } from '../../values/money/rate.js';
import { definePolicy } from '../policy.js';

export interface Passing {
  readonly up: Rate;
  readonly down: Rate;
  readonly floor: Rate;
}

/** A rate, once it has taken its part of a move. One that is already under the floor is not lifted to it. */
export function passedOn(rate: Rate, move: Rate, { up, down, floor }: Passing): Rate {
  return max(rate + divideHalfEven(move * (move > 0n ? up : down), HUNDRED_PERCENT), min(floor, rate));
}

/** A what-if's `pass_through`. It starts at `rate`, with its source at `from`, and takes a percent of each later move. */
export const passThrough = definePolicy({
  name: 'what_if_pass_through',
  version: 1,
  parameters: (kinds) => ({
    tracks: anyText,
    rate: kinds.rate,
    from: kinds.rate,
    up: kinds.rate,
    down: kinds.rate,
    floor: kinds.rate,
  }),

  sources: ({ tracks }) => ({ source: { name: tracks } }),

  rate: (terms, { source }, before) =>
    passedOn(before?.rate ?? terms.rate, source - (before?.rates.source ?? terms.from), terms),

  describe: ({ tracks, rate, from, up, down, floor }, { source }) =>
    `${formatRate(rate)}%, then ${formatRate(up)}% of each rise and ${formatRate(down)}% of each fall of ${tracks} ` +
    `from ${formatRate(from)}% to ${formatRate(source)}%, at least ${formatRate(floor)}%`,
});
