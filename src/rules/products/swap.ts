import { z } from 'zod';
import { dayShare, sameShareUntil, shareBetween, type DayCount } from '../../values/calendar/day-count.js';
import { addMonths, formatDay, monthsSince, type Day } from '../../values/calendar/day.js';
import { interestOn, roundAccrual, type Accrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { formatRate, type Rate } from '../../values/money/rate.js';
import { accrue, close, continueAt, keep, post, postInterest, refuse, type Intent } from '../intents.js';
import { defineProduct, type Facts } from '../product.js';
import type { Leg } from '../repricing.js';
import { dayCount } from './deposits.js';

const state = z.object({
  /** Its dates are fixed as it opens. */
  starts: z.int().default(0),
  months: z.int().default(0),
  /** How many of those months have been settled. */
  settled: z.int().default(0),
});

type Side = Leg['side'];

interface SwapTerms extends Readonly<Record<Side, Rate>> {
  readonly notional: Amount;
  readonly day_count: DayCount;
}

type Dates = z.output<typeof state>;

type SwapFacts = Facts<SwapTerms, Dates>;

/**
 * The bank pays one rate and receives another on a notional that never moves. As on any account, a positive accrual is
 * owed by the bank.
 */
export const swap = defineProduct({
  name: 'swap',
  version: 1,
  link: 'none',
  holds: false,
  parameters: (kinds) => ({
    notional: kinds.amount.refine((amount) => amount > 0n, 'must be above zero'),
    pays: kinds.rate,
    receives: kinds.rate,
    starts: kinds.day.optional(),
    term_months: kinds.count(1, 600),
    day_count: dayCount,
  }),
  state,

  checkLink: () => 'is a swap, which holds no money',
  checkSetting: (key) =>
    key === 'starts' || key === 'term_months' ? 'is fixed once a swap has opened' : undefined,

  open(facts, { balance, accrued }) {
    const { day, account, terms } = facts;
    if (balance !== 0n)
      return [refuse('invalid_terms', `${account.id} is a swap, which has a notional and no balance`)];
    const starts = terms.starts ?? account.opened;
    if (accrued !== 0n && starts >= day)
      return [
        refuse('invalid_terms', `${account.id} starts on ${formatDay(starts)}, so it has accrued nothing`),
      ];
    // A settlement on the day of a takeover is still to run if it has left an accrual.
    const settled = Math.max(monthsSince(starts, accrued === 0n ? day : day - 1), 0);
    const dates = { starts, months: terms.term_months, settled };
    if (settled >= dates.months)
      return [refuse('term_ended', `${account.id} ended on ${formatDay(endOf(dates))}`)];
    const net = accrued || earnedSoFar(facts, dates, 'pays') - earnedSoFar(facts, dates, 'receives');
    return [accrue(net), ...awaitSettlement(facts, dates)];
  },

  prePosting: ({ account }) => [holdsNoMoney(account.id)],
  preAdjustment: ({ account }) => [holdsNoMoney(account.id)],

  day: (facts) => [accrue(netToday(facts))],

  quiet(facts) {
    const { day, terms, state } = facts;
    const until = day < state.starts ? state.starts : sameShareUntil(terms.day_count, day);
    return { until, accrual: netToday(facts) };
  },

  resume(facts) {
    const dates = { ...facts.state, settled: facts.state.settled + 1 };
    const next = dates.settled < dates.months ? awaitSettlement(facts, dates) : [close()];
    return [...settle(facts, `.${dates.settled}`), ...next];
  },

  particulars: ({ state }) => ({ matures: endOf(state) }),
  repricing: (facts) => ({ legs: [legOf(facts, 'receives'), legOf(facts, 'pays')] }),

  // The net is settled on its day, whichever version is running then.
  closeCycle: () => [],
  close: (facts) => settle(facts, ''),
});

function holdsNoMoney(account: string): Intent {
  return refuse('payment_not_allowed', `${account} is a swap, which settles by itself and holds no money`);
}

function endOf({ starts, months }: Dates): Day {
  return addMonths(starts, months);
}

/** The first day of the month that is next to be settled. */
function periodStart({ starts, settled }: Dates): Day {
  return addMonths(starts, settled);
}

function awaitSettlement({ at, calendar }: SwapFacts, dates: Dates): Intent[] {
  const due = calendar.startOf(addMonths(dates.starts, dates.settled + 1));
  return [keep(dates), continueAt(Math.max(due, at), `settle.${dates.settled + 1}`)];
}

function netToday({ day, terms, state }: SwapFacts): Accrual {
  if (day < state.starts) return 0n;
  const share = dayShare(terms.day_count, day, periodStart(state));
  return interestOn(terms.notional, terms.pays - terms.receives, share);
}

/** The net is posted as interest, and the same amount passes through cash, which leaves the balance at zero. */
function settle({ account: { accrued }, terms, currency }: SwapFacts, number: string): Intent[] {
  const basis = {
    notional: formatAmount(terms.notional, currency),
    pays: formatRate(terms.pays),
    receives: formatRate(terms.receives),
  };
  return [
    postInterest({
      step: `interest${number}`,
      accrual: accrued,
      rounding: 'half_even',
      remainder: 'drop',
      basis,
    }),
    post({ step: `settle${number}`, amount: -roundAccrual(accrued, 'half_even'), ledgerAccount: 'cash' }),
  ];
}

/** What one leg has earned since the last settlement, each day at the rate in force at its end. */
function earnedSoFar(facts: SwapFacts, dates: Dates, side: Side): Accrual {
  const { notional, day_count } = facts.terms;
  const since = periodStart(dates);
  let earned = 0n;
  for (let day = since; day < facts.day; day += 1)
    earned += interestOn(notional, facts.termsOn(day + 1)[side], dayShare(day_count, day, since));
  return earned;
}

function legOf(facts: SwapFacts, side: Side): Leg {
  const { day: today, account, terms, state } = facts;
  const { starts, months, settled } = state;
  const settles = Array.from({ length: months - settled }, (_, index) =>
    addMonths(starts, settled + index + 1),
  );
  // Only the net is kept, so one leg is worked out again and the other is what remains.
  const accrued = earnedSoFar(facts, state, 'pays') - (side === 'receives' ? account.accrued : 0n);
  return {
    side,
    follows: [side],
    notional: terms.notional,
    starts,
    settles,
    interestBy(day) {
      let [share, from] = [0n, periodStart(state)];
      for (const to of settles) {
        if (from >= day) break;
        const [first, last] = [Math.max(from, today), Math.min(to, day)];
        if (first < last)
          share += shareBetween(terms.day_count, from, last) - shareBetween(terms.day_count, from, first);
        from = to;
      }
      return accrued + interestOn(terms.notional, terms[side], share);
    },
  };
}
