/** A switch: from today the loan has the deal that a product now offers. Its term and its dates stay. */

import { formatRate } from '../../../values/money/rate.js';
import { subjectName } from '../../../values/names.js';
import { defineAction } from '../../action.js';
import { refuse, set } from '../../intents.js';
import { chargeFee, earlyCharge, inYearOfFix } from './fees.js';
import { amended, notYetDue, type LoanFacts } from './plan.js';
import { dealFrom, priced } from './rate.js';
import { currentPlan, record, replan } from './repayment.js';
import { alreadyWrittenOff } from './write-off.js';

/** With the fix itself, these make up a deal. */
const DEAL = ['rate', 'early_repayment_charge', 'free_overpayment'] as const;

export const switchDeal = defineAction({
  summary: "Take a product's present fix, rate and charge for repaying early",
  input: () => ({ product: subjectName.describe('A loan product, which may be its own') }),
  run(facts: LoanFacts, { product }, findOffer) {
    const { day, account, state } = facts;
    if (state.writtenOff) return [alreadyWrittenOff(facts)];
    const offer = findOffer(product);
    if (!offer)
      return [
        refuse('unknown_product', `There is no loan product ${product} that ${account.id} can switch to`),
      ];
    const { rate, fixed_rate, fixed_months, fixed_until, early_repayment_charge, free_overpayment } =
      offer.terms;
    if (rate === undefined) return [refuse('invalid_terms', `${product} has no rate of its own`)];
    const terms = {
      ...facts.terms,
      rate,
      fixed_rate,
      fixed_months,
      fixed_until,
      early_repayment_charge,
      free_overpayment,
    };

    const before = inYearOfFix(facts, currentPlan(facts), day, -account.balance);
    const charge = earlyCharge(facts, before, notYetDue(before, -account.balance));
    const owed = charge - account.balance;
    // A deal of no days ends the old fix, where the product has none to offer.
    const until = fixed_rate === undefined ? day : (dealFrom(terms, day)?.until ?? fixed_until ?? day);
    const isOwn = product === account.product;
    const unlocked = amended(before, {
      deal: { from: day, until },
      fixed: undefined,
      overpaid: undefined,
      switchedTo: isOwn ? undefined : product,
    });
    const loan = { account, businessDays: facts.businessDays, terms };
    const plan = replan(loan, inYearOfFix(loan, priced(unlocked, terms, day), day, owed), owed);
    return [
      chargeFee('early_repayment_charge', charge),
      // What the other product leaves out is zero, lest the account's own product supply it.
      ...DEAL.map((key) => set(key, isOwn ? null : (offer.values[key] ?? '0'))),
      set('fixed_rate', plan.fixed === undefined ? null : formatRate(plan.fixed)),
      ...record(loan, plan, owed),
    ];
  },
});
