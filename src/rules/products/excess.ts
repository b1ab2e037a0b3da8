import { z } from 'zod';
import { endsCycle } from '../../values/calendar/cycle.js';
import { dayShare } from '../../values/calendar/day-count.js';
import { interestOn } from '../../values/money/accrual.js';
import { abs } from '../../values/money/decimal.js';
import type { Rate } from '../../values/money/rate.js';
import { accrue } from '../intents.js';
import { defineProduct, versionName, type Facts } from '../product.js';
import { applyInterest, dayCount } from './deposits.js';
import { interestParameters, overallRate, type InterestTerms } from './tiers.js';

type ExcessTerms = InterestTerms & { readonly fixed_rate?: Rate | undefined };

/**
 * What a what-if takes out of a product that has grown past its level. Its balance has the opposite sign to the
 * product's, and earns the product's rate, so it takes back the interest on that money. It runs over the values of any
 * product, a plugin's too, and so passes over whichever it cannot read.
 */
export const excess = defineProduct({
  name: 'balance_sheet_excess',
  version: 1,
  link: 'none',
  parameters(kinds) {
    const { tiers, tiering, compound } = interestParameters(kinds);
    return {
      rate: kinds.rate.default(0n).catch(0n),
      bonus_rate: kinds.rate.default(0n).catch(0n),
      fixed_rate: kinds.rate.optional().catch(undefined),
      day_count: dayCount.catch('act/365'),
      tiers: tiers.catch([]),
      tiering: tiering.catch('whole'),
      compound: compound.catch(undefined),
      apply: z.literal('monthly').catch('monthly'),
    };
  },

  day(facts) {
    const { day, account, terms } = facts;
    const earned = interestOn(account.balance, rateOf(facts), dayShare(terms.day_count, day, day));
    if (!endsCycle(terms.apply, day)) return [accrue(earned)];
    return [accrue(earned), applyInterest('apply', account.accrued + earned, rateOf(facts))];
  },

  particulars: (facts) => ({ rate: rateOf(facts) }),
});

export const EXCESS_RULES = versionName(excess);

function rateOf({ terms, account }: Facts<ExcessTerms>): Rate {
  return terms.fixed_rate ?? overallRate(terms, abs(account.balance));
}
