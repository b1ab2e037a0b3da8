/** A payment holiday: for some instalments nothing falls due, and their interest is spread over the rest. */

import { defineAction } from '../../action.js';
import { keep, refuse } from '../../intents.js';
import { lastNumber } from './dates.js';
import { amended, type LoanFacts } from './plan.js';
import { currentPlan } from './repayment.js';
import { MAX_INSTALMENTS } from './terms.js';
import { alreadyWrittenOff } from './write-off.js';

export const holiday = defineAction({
  summary: 'Skip the next instalments. The term does not move, and arrears are still collected',
  input: (kinds) => ({ instalments: kinds.count(1, MAX_INSTALMENTS).describe('How many to skip') }),
  run(facts: LoanFacts, { instalments }) {
    if (facts.state.writtenOff) return [alreadyWrittenOff(facts)];
    const plan = currentPlan(facts);
    // One that is granted during another follows it.
    const after = Math.max(plan.charged, plan.holidayUntil ?? 0);
    const most = Math.max(lastNumber(facts, plan) - after - 1, 0);
    if (instalments <= most) return [keep(amended(plan, { holidayUntil: after + instalments }))];
    const detail = `${facts.account.id} can skip at most ${most}, since its last instalment must fall due`;
    return [refuse('holiday_too_long', detail)];
  },
});
