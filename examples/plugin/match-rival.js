import { definePolicy, formatRate, min, z } from 'daybook/rules';

/** Matches what a rival paid a while ago, so long as that leaves a margin below the market. */
export const matchRival = definePolicy({
  name: 'match_rival',
  version: 1,
  parameters: (kinds) => ({
    rival: z.string(),
    market: z.string(),
    margin: kinds.rate,
    after_days: kinds.count(0, 365).default(7),
  }),
  sources: (terms) => ({
    rival: { name: terms.rival, daysAgo: terms.after_days },
    market: { name: terms.market },
  }),
  rate: (terms, { rival, market }) => min(rival, market - terms.margin),
  describe: (terms, { rival, market }) =>
    `the lower of ${formatRate(rival)}% and ${formatRate(market)}% less ${formatRate(terms.margin)}`,
});
