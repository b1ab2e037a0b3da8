/** `daybook/rules`: everything that the built-in products, policy and workflows are written with. */

export { z } from 'zod';

export { ROLLS, type BusinessDays, type Roll } from '../values/calendar/business-days.js';
export type { Calendar } from '../values/calendar/calendar.js';
export { cycleEnd, cycleStart, CYCLES, endsCycle, type Cycle } from '../values/calendar/cycle.js';
export { DAY_COUNTS, dayShare, sameShareUntil, type DayCount } from '../values/calendar/day-count.js';
export {
  addMonths,
  checkedDay,
  civil,
  dayFrom,
  formatDay,
  monthsSince,
  parseDay,
  type Day,
  type Instant,
} from '../values/calendar/day.js';
export {
  accrualOf,
  interestOn,
  MINOR_UNIT,
  roundAccrual,
  YEAR,
  type Accrual,
  type Rounding,
  type YearShare,
} from '../values/money/accrual.js';
export { formatAmount, parseAmount, type Amount, type Currency } from '../values/money/amount.js';
export { annuity } from '../values/money/annuity.js';
export { abs, divideHalfEven, max, min } from '../values/money/decimal.js';
export { formatRate, HUNDRED_PERCENT, parseRate, type Rate } from '../values/money/rate.js';

export { defineAction, type Action, type FindOffer, type Offer } from './action.js';
export { leaves, shareOf, type Leaving, type NewBusiness, type Renewal, type Share } from './behaviour.js';
export * from './intents.js';
export type { Json } from '../values/json.js';
export { readWith } from '../values/fields.js';
export type { Kinds, ProductKinds } from './kinds.js';
export { continueOn } from './rolling.js';
export { definePolicy, type Policy, type PolicyRules, type Source } from './policy.js';
export {
  defineProduct,
  type AccountFacts,
  type Continuation,
  type Facts,
  type Movement,
  type Opening,
  type Particulars,
  type Product,
  type ProductRules,
  type QuietDays,
  type Shape,
  type Terms,
} from './product.js';
export type { Leg, Pricing, Repricing } from './repricing.js';

export {
  defineWorkflow,
  type Answer,
  type Reach,
  type Standing,
  type Step,
  type Subject,
  type Workflow,
  type WorkflowFacts,
  type WorkflowRules,
} from './workflow.js';

export { tracking } from './policies/tracking.js';
export { current } from './products/current.js';
export { loan } from './products/loan.js';
export { notice } from './products/notice.js';
export { savings } from './products/savings.js';
export { swap } from './products/swap.js';
export { termDeposit } from './products/term-deposit.js';
export { dormancy } from './workflows/dormancy.js';
export { kyc } from './workflows/kyc.js';
export { lending } from './workflows/lending.js';
export { promotion } from './workflows/promotion.js';
