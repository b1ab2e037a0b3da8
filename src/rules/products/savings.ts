import { cycleStart, CYCLES, endsCycle } from '../../calendar/cycle.js';
import { DAY_COUNTS, dayShare } from '../../calendar/day-count.js';
import { z } from 'zod';
import { interestOn } from '../../money/accrual.js';
import { accrue, postInterest } from '../intents.js';
import { defineProduct } from '../product.js';

export const savings = defineProduct({
  name: 'savings',
  version: 1,
  parameters: (kinds) => ({
    rate: kinds.rate,
    day_count: z.enum(DAY_COUNTS).default('act/365'),
    apply: z.enum(CYCLES).default('monthly'),
  }),

  day({ day, account, terms }) {
    const share = dayShare(terms.day_count, day, cycleStart(terms.apply, day));
    const earned = interestOn(account.balance, terms.rate, share);
    if (!endsCycle(terms.apply, day)) return [accrue(earned)];
    const accrual = account.accrued + earned;
    return [
      accrue(earned),
      postInterest({ step: 'apply', accrual, rounding: 'toward_zero', remainder: 'carry', rate: terms.rate }),
    ];
  },
});
