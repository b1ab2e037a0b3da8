import type { PaymentRow } from '../../core/blueprint.js';
import type { Calendar } from '../../values/calendar/calendar.js';
import type { Day } from '../../values/calendar/day.js';
import { sizeOf } from './accounts.js';
import { Dice } from './dice.js';
import { idOf, type Payer, type Plan, type Role } from './plan.js';

/** How many payments an account makes, beside the others. */
const ACTIVITY: Readonly<Record<Role, number>> = {
  current: 40,
  savings: 4,
  notice: 1,
  term_deposit: 0,
  loan: 0,
  swap: 0,
};

/** A payment's size, in ten-thousandths of its account's opening balance: the least, the quartiles and the most. */
const SHARES = [10, 50, 120, 300, 900];

/** Payments are sized as if every account had at least this many minor units. */
const LEAST_BALANCE = 10_000;

/** Money comes in a little faster than it leaves, so that few accounts run dry however long the run. */
const DEPOSITS = 0.38;
const WITHDRAWALS = 0.34;

/**
 * The payments of each day from `from` up to `until`, in order of time. A day's depend only on the plan, the
 * seed and the day, so a bank that is run on in stages gets the same ones as one that is run straight through.
 */
export function* generatedPayments(
  plan: Plan,
  seed: number,
  calendar: Calendar,
  from: Day,
  until: Day,
): Generator<PaymentRow> {
  const pick = pickerFor(plan, seed);
  const count = plan.payments_per_day;
  for (let day = from; day < until; day += 1) {
    const dice = new Dice(seed, 'day', day);
    const midnight = calendar.startOf(day);
    const length = calendar.startOf(day + 1) - midnight;
    for (let index = 0; index < count && length > 0; index += 1) {
      // From a quarter of the way through the day to shortly before its end, on whole seconds.
      const share = 0.25 + (0.7 * (index + dice.fraction())) / count;
      yield paymentAt(midnight + Math.floor((length * share) / 1000) * 1000, dice, pick);
    }
  }
}

type Picker = (dice: Dice) => Payer;

function paymentAt(at: number, dice: Dice, pick: Picker): PaymentRow {
  const kind = dice.fraction();
  const one = pick(dice);
  const other = kind < DEPOSITS + WITHDRAWALS ? one : pick(dice);
  const scale = Math.max(Math.min(one.balance, other.balance), LEAST_BALANCE);
  const amount = BigInt(Math.ceil((scale * dice.from(SHARES)) / 10_000));
  if (one.account !== other.account)
    return { at, from: one.account, to: other.account, amount, reference: 'Transfer', generated: true };
  if (kind >= DEPOSITS && kind < DEPOSITS + WITHDRAWALS) {
    return { at, from: one.account, to: null, amount, reference: 'Withdrawal', generated: true };
  }
  return { at, from: null, to: one.account, amount, reference: 'Deposit', generated: true };
}

function pickerFor(plan: Plan, seed: number): Picker {
  const { payers, groups } = plan;
  if (payers.length > 0) return (dice) => payers[dice.between(0, payers.length - 1)] as Payer;
  let total = 0;
  const bands = groups.map((group) => ({ group, upTo: (total += group.count * ACTIVITY[group.role]) }));
  return (dice) => {
    const ticket = dice.between(1, total);
    const { group } = bands.find(({ upTo }) => ticket <= upTo) as (typeof bands)[number];
    const number = dice.between(group.first, group.first + group.count - 1);
    return {
      account: idOf(plan, group, number),
      balance: sizeOf(new Dice(seed, 'account', number), group.role),
    };
  };
}
