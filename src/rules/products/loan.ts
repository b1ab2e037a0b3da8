import { max, min } from '../../values/money/decimal.js';
import { accrue, keep, refuse } from '../intents.js';
import { defineProduct } from '../product.js';
import { announceMissed, pastDueSince } from './loan/arrears.js';
import { endOfFix, newLending, prepay, takeNewDeal } from './loan/behaviour.js';
import { checkChange } from './loan/changes.js';
import { closingInterest, endGrace, moveGrace, relinked, retry } from './loan/collection.js';
import { dueOn, lastNumber } from './loan/dates.js';
import { chargeLateFee } from './loan/fees.js';
import { holiday } from './loan/holiday.js';
import { instalmentDay } from './loan/instalment.js';
import { open, succeed } from './loan/opening.js';
import { credited, refuseExcess, toSettle } from './loan/payments.js';
import { notYetDue, plan, total } from './loan/plan.js';
import { comingInterest, interestFor, quietDays, rateOn, runningFixEnd } from './loan/rate.js';
import { comingAmount, currentPlan, underNewTerms } from './loan/repayment.js';
import { reschedule } from './loan/reschedule.js';
import { debited } from './loan/reversals.js';
import { switchDeal } from './loan/switch.js';
import { checkSetting, checkTerms, loanParameters } from './loan/terms.js';
import { waive } from './loan/waiver.js';
import { afterWriteOff, closeWrittenOff, reversesRecovery, unrecovered, writeOff } from './loan/write-off.js';

/** Repaid by instalments. Each clause of its terms has a file in `loan/`. */
export const loan = defineProduct({
  name: 'loan',
  version: 1,
  link: 'collects',
  accountOnly: ['arrears', 'days_past_due'],
  inPlaceOf: { term_months: 'instalments', instalments: 'term_months', fixed_months: 'fixed_until' },
  parameters: loanParameters,
  state: plan,

  check: checkTerms,
  checkSetting,
  checkChange,
  checkLink: () => 'is a loan, which pays nothing out and closes once it is repaid',

  open,
  succeed: (facts, reversal) => (reversesRecovery(reversal) ? afterWriteOff : succeed)(facts, reversal),

  actions: { holiday, waive, reschedule, switch: switchDeal, write_off: writeOff },

  day: (facts) => [accrue(interestFor(facts, facts.day, facts.account.balance))],
  quiet: quietDays,

  resume(facts, { name, step }) {
    if (name === 'retry') return retry(facts);
    if (name === 'missed') {
      const number = step.slice('missed.'.length);
      return [...announceMissed(facts, number), ...chargeLateFee(facts, number)];
    }
    return name === 'grace' ? endGrace(facts, step) : instalmentDay(facts);
  },

  parameterChange(facts, before, own) {
    if (facts.state.writtenOff) return [];
    const after = underNewTerms(facts, before, own);
    const kept = after === facts.state ? [] : [keep(after)];
    return facts.terms.grace_days === before.grace_days ? kept : [...kept, ...moveGrace(facts)];
  },

  linkChange: relinked,

  leave: prepay,
  dealEnds: endOfFix,
  renew: takeNewDeal,
  newBusiness: newLending,

  prePosting(facts, movement) {
    if (movement.amount < 0n && movement.kind !== 'reversal')
      return [refuse('withdrawal_not_allowed', `${facts.account.id} is a loan`)];
    return refuseExcess(facts, movement);
  },

  preAdjustment: refuseExcess,

  postPosting(facts, movement) {
    if (facts.state.writtenOff) return afterWriteOff(facts, movement);
    return movement.amount > 0n ? credited(facts, movement) : debited(facts, movement);
  },

  particulars(facts) {
    const { writtenOff, waived, switchedTo } = facts.state;
    if (writtenOff)
      return {
        waived: (waived ?? 0n) + writtenOff.waived || undefined,
        rate: 0n,
        writtenOff: writtenOff.amount,
        recovered: writtenOff.recovered,
        settlement: unrecovered(writtenOff),
      };
    const { balance } = facts.account;
    const now = currentPlan(facts);
    const [regular, left] = [comingAmount(facts, now, balance), notYetDue(now, -balance)];
    return {
      waived,
      switchedTo,
      rate: rateOn(facts, facts.day),
      matures: dueOn(facts, now, lastNumber(facts, now)),
      pastDueSince: pastDueSince(facts, now),
      inGrace: total(now.inGrace) || undefined,
      settlement: toSettle(facts),
      // No instalment asks for more than will be left to fall due.
      instalment:
        regular <= left ? regular : min(regular, max(left + comingInterest(facts, now, balance), 0n)),
    };
  },

  repricing: (facts) => ({ fixedUntil: runningFixEnd(facts, facts.day) }),

  // Interest is charged with each instalment, whichever version is running then.
  closeCycle: () => [],
  close(facts) {
    const { writtenOff } = facts.state;
    return writtenOff ? closeWrittenOff(facts, writtenOff) : [closingInterest(facts, facts.account.accrued)];
  },
});
