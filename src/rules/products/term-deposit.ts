import { z } from 'zod';
import { cycleEnd, cycleStart, CYCLES, type Cycle } from '../../values/calendar/cycle.js';
import { dayShare, sameShareUntil, type DayCount } from '../../values/calendar/day-count.js';
import { addMonths, formatDay, monthsSince, type Day } from '../../values/calendar/day.js';
import { interestOn, roundAccrual, type Accrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { max, min } from '../../values/money/decimal.js';
import type { Rate } from '../../values/money/rate.js';
import { leaves, shareOf } from '../behaviour.js';
import {
  accrue,
  announce,
  cancel,
  close,
  continueAt,
  keep,
  refuse,
  set,
  transfer,
  type Intent,
  type Transfer,
} from '../intents.js';
import { defineProduct, type Facts, type Opening } from '../product.js';
import { breakTerm } from './breaking.js';
import { compound, earning, sameEarningUntil, type Compounding } from './compounding.js';
import {
  applyInterest,
  bringIn,
  dayCount,
  insufficientFunds,
  lessInterest,
  negativeOpening,
  overdrawn,
  repays,
} from './deposits.js';
import { forfeit } from './forfeit.js';

const state = z.object({
  /** Counted from 1. */
  term: z.int().default(1),
  /** The term's start and end, in months from the opening, so that its dates never drift. */
  from: z.int().default(0),
  to: z.int().default(0),
  rate: z.coerce.bigint().default(0n),
  /** Applied so far in this term. */
  interest: z.coerce.bigint().default(0n),
  /** The last term has ended, and the money is waiting to be paid out. */
  matured: z.boolean().default(false),
  /** `funding_days` applies. A term that began before there was such a limit takes money throughout. */
  limited: z.literal(true).optional(),
});

interface BondTerms extends Compounding {
  readonly rate: Rate;
  readonly day_count: DayCount;
  readonly term_months: number;
  readonly apply: Cycle | 'anniversary' | 'maturity';
  readonly funding_days: number | 'term';
}

type TermFacts = Facts<BondTerms, z.output<typeof state>>;

/** Money locked in for a term, at the rate in force when the term starts. */
export const termDeposit = defineProduct({
  name: 'term_deposit',
  version: 1,
  parameters: (kinds) => ({
    rate: kinds.rate,
    day_count: dayCount,
    term_months: kinds.count(1, 600),
    apply: z.enum([...CYCLES, 'anniversary', 'maturity']).default('monthly'),
    compound,
    break_penalty_days: kinds.count(0, 3660).optional(),
    at_maturity: z.enum(['pay_out', 'roll_over', 'roll_over_principal']).default('pay_out'),
    funding_days: z
      .union([z.literal('term'), kinds.count(0, 3660)], { error: 'must be term, or from 0 to 3660 days' })
      .default(14),
  }),
  state,

  actions: { break: breakTerm },

  checkLink: () => 'is a term deposit, which is locked in and then closes',

  checkSetting(key, terms) {
    if (key === 'rate') return "is fixed for the term, and the next term takes the product's";
    const isLastTerm = terms.at_maturity === 'pay_out';
    return key === 'term_months' && isLastTerm ? 'is fixed for the term, and no other follows it' : undefined;
  },

  open(facts, opening) {
    const { day, account, terms } = facts;
    if (opening.balance < 0n) return [negativeOpening(account)];
    // A maturity on the day of a takeover is still to run if it has left interest unapplied.
    const months = Math.max(monthsSince(account.opened, opening.accrued === 0n ? day : day - 1), 0);
    const ended = terms.at_maturity === 'pay_out' ? 0 : Math.floor(months / terms.term_months);
    const from = ended * terms.term_months;
    const { rate } = opening.broughtIn ? facts.termsOn(addMonths(account.opened, from)) : terms;
    const accrued = opening.accrued === 0n ? earnedElsewhere(facts, opening, from, rate) : opening.accrued;
    return [...bringIn({ ...opening, accrued }), ...startTerm(facts, ended + 1, from, rate)];
  },

  prePosting(facts, { amount, kind }) {
    const { account, state } = facts;
    if (amount > 0n) return kind === 'reversal' || repays(account, amount) ? [] : checkDeposit(facts);
    if (!state.matured && kind !== 'reversal') return [lockedIn(facts)];
    return account.balance + amount < 0n ? [insufficientFunds(account)] : [];
  },

  postPosting(facts, { amount, kind, madeOn }) {
    if (kind !== 'reversal' || amount > 0n || facts.state.matured) return overdrawn(facts.account);
    return forfeit(facts, -amount, Math.max(madeOn, addMonths(facts.account.opened, facts.state.from)), {
      earned: (day, balance, accrued) => earnedOn(facts, day, balance, accrued),
      applies: (day) => periodEnd(facts, day) === day,
    });
  },

  day(facts) {
    const { day, account, terms, state } = facts;
    if (state.matured) return [];
    const earned = earnedToday(facts);
    if (periodEnd(facts) !== day) return [accrue(earned)];
    // An anniversary's interest is dated that day, as a maturity's is.
    const valueDate = terms.apply === 'anniversary' ? day + 1 : undefined;
    return [accrue(earned), ...applyInTerm(facts, account.accrued + earned, valueDate)];
  },

  quiet(facts) {
    const { day, account, terms, state } = facts;
    if (state.matured) return { until: Infinity, accrual: 0n };
    const accrual = earnedToday(facts);
    const compounds = sameEarningUntil(terms, day, account.accrued, accrual);
    return { until: Math.min(periodEnd(facts), sameShareUntil(terms.day_count, day), compounds), accrual };
  },

  resume(facts, { name }) {
    const { at, account, terms, state } = facts;
    if (name === 'roll_over') return startTerm(facts, state.term + 1, state.to, terms.rate);
    if (name === 'pay_out') return payOut(facts, account.balance);
    const applied = roundAccrual(account.accrued, 'toward_zero');
    const apply = applyInterest(numbered('apply', state.term), account.accrued, state.rate);
    const repaid = lessInterest(account, account.accrued);
    const matured = announce('deposit.matured', {
      term: state.term,
      amount: formatAmount(account.balance + applied, facts.currency),
      at_maturity: terms.at_maturity,
    });
    if (terms.at_maturity === 'pay_out')
      return [apply, ...repaid, matured, ...payOut(facts, account.balance + applied)];
    const interest = terms.at_maturity === 'roll_over' ? 0n : min(state.interest, account.balance) + applied;
    return [
      apply,
      ...repaid,
      matured,
      // Interest that cannot be paid out rolls over with the principal.
      transfer({ ...payment(facts, interest), refused: () => [] }),
      // The next step sees the product's rate, once any rate of the account's own is gone.
      set('rate', null),
      continueAt(at, `roll_over.${state.term}`),
    ];
  },

  leave({ account, state }, leaving) {
    const amount = shareOf(max(account.balance, 0n), leaving.share);
    const interest = state.interest - shareOf(state.interest, leaving.share);
    if (amount < account.balance || amount === 0n)
      return [leaves(leaving, amount), keep({ ...state, interest })];
    const whole = amount + roundAccrual(account.accrued, 'toward_zero');
    return [
      applyInterest(`${leaving.step}.interest`, account.accrued, state.rate),
      leaves(leaving, whole),
      close(),
    ];
  },

  dealEnds: ({ calendar, account, state }) =>
    state.matured ? undefined : calendar.startOf(addMonths(account.opened, state.to)),

  renew(facts, { offer: { terms: offered }, isHeld }) {
    const { account, terms, state } = facts;
    if (account.balance <= 0n) return [];
    const applied = roundAccrual(account.accrued, 'toward_zero');
    const apply = applyInterest(numbered('apply', state.term), account.accrued, state.rate);
    const paidAway = (amount: Amount): Intent => transfer({ ...payment(facts, amount), counterparty: null });
    if (offered.rate === undefined) return [apply, paidAway(account.balance + applied), close()];
    const keepsInterest = !isHeld && terms.at_maturity !== 'roll_over_principal';
    return [
      apply,
      paidAway(keepsInterest ? 0n : min(state.interest, account.balance) + applied),
      set('rate', null),
      cancel('maturity'),
      ...startTerm(facts, state.term + 1, state.to, offered.rate),
    ];
  },

  particulars: ({ account, state }) => ({
    rate: state.matured ? 0n : state.rate,
    matures: addMonths(account.opened, state.to),
  }),

  repricing: ({ account, state }) => ({ fixedUntil: addMonths(account.opened, state.to) }),

  closeCycle: (facts) => applyInTerm(facts, facts.account.accrued),

  close(facts) {
    const { account, state } = facts;
    return [
      state.matured || account.balance <= 0n ? applyInterest('apply', account.accrued) : lockedIn(facts),
    ];
  },
});

/** The first day of the period in which `day` earns, for the term that starts `from` months after the opening. */
function periodStart({ account, terms }: TermFacts, from: number, day: Day): Day {
  if (terms.apply === 'maturity') return addMonths(account.opened, from);
  if (terms.apply !== 'anniversary') return cycleStart(terms.apply, day);
  return addMonths(account.opened, latestAnniversary(account.opened, from, day));
}

/** The last day of a day's period, unless maturity ends that. */
function periodEnd(facts: TermFacts, day: Day = facts.day): Day {
  const { account, terms, state } = facts;
  if (terms.apply === 'maturity') return Infinity;
  if (terms.apply !== 'anniversary') return cycleEnd(terms.apply, day);
  const next = latestAnniversary(account.opened, state.from, day) + 12;
  return next < state.to ? addMonths(account.opened, next) - 1 : Infinity;
}

/** Of the term's start. Like `from`, it is in months from the opening. */
function latestAnniversary(opened: Day, from: number, day: Day): number {
  return from + 12 * Math.floor(Math.max(monthsSince(opened, day) - from, 0) / 12);
}

function earnedToday(facts: TermFacts): Accrual {
  return earnedOn(facts, facts.day, facts.account.balance, facts.account.accrued);
}

function earnedOn(facts: TermFacts, day: Day, balance: Amount, accrued: Accrual): Accrual {
  const { terms, state } = facts;
  const share = dayShare(terms.day_count, day, periodStart(facts, state.from, day));
  return interestOn(max(earning(terms, balance, accrued), 0n), state.rate, share);
}

/** What a balance that is brought in has earned in its term, since its interest was last applied. */
function earnedElsewhere(
  facts: TermFacts,
  { balance, broughtIn }: Opening,
  from: number,
  rate: Rate,
): Accrual {
  const { day: today, account, terms } = facts;
  // The balance of one that matured before today already has its interest.
  const maturity = addMonths(account.opened, from + terms.term_months);
  if (!broughtIn || maturity < today) return 0n;
  // A maturity applies the last year's interest, even where it is an anniversary too.
  const since = periodStart(
    facts,
    from,
    terms.apply === 'anniversary' ? Math.min(today, maturity - 1) : today,
  );
  let accrued = 0n;
  for (let day = Math.max(since, addMonths(account.opened, from)); day < today; day += 1)
    accrued += interestOn(earning(terms, balance, accrued), rate, dayShare(terms.day_count, day, since));
  return accrued;
}

function checkDeposit({ day, account, terms, state }: TermFacts): Intent[] {
  if (state.matured) return [refuse('term_ended', `${account.id} has matured`)];
  if (!state.limited || terms.funding_days === 'term') return [];
  const closed = addMonths(account.opened, state.from) + terms.funding_days;
  if (day < closed) return [];
  return [refuse('term_not_open', `${account.id} has taken no deposits since ${formatDay(closed)}`)];
}

function startTerm(
  { at, calendar, account, terms }: TermFacts,
  term: number,
  from: number,
  rate: Rate,
): Intent[] {
  const to = from + terms.term_months;
  const maturity = calendar.startOf(addMonths(account.opened, to));
  return [
    keep({ term, from, to, rate, limited: true }),
    continueAt(Math.max(maturity, at), `maturity.${term}`),
  ];
}

function applyInTerm({ account, state }: TermFacts, accrual: Accrual, valueDate?: Day): Intent[] {
  const interest = state.interest + roundAccrual(accrual, 'toward_zero');
  return [
    applyInterest('apply', accrual, state.rate, valueDate),
    keep({ ...state, interest }),
    ...lessInterest(account, accrual),
  ];
}

/** Until it can be paid, the money earns nothing, may be withdrawn, and is offered again each day. */
function payOut(facts: TermFacts, balance: Amount): Intent[] {
  const { day, calendar, state } = facts;
  const wait = (): Intent[] => [
    keep({ ...state, matured: true }),
    continueAt(calendar.startOf(day + 1), `pay_out.${formatDay(day + 1)}`),
  ];
  return balance < 0n
    ? wait()
    : [transfer({ ...payment(facts, balance), accepted: () => [close()], refused: wait })];
}

function payment({ account, state }: TermFacts, amount: Amount): Transfer {
  return {
    step: numbered('pay_out', state.term),
    amount: -max(amount, 0n),
    counterparty: account.linkedAccount,
  };
}

/** Every term runs under the opening's cause, so steps after the first term's take its number. */
function numbered(step: string, term: number): string {
  return term === 1 ? step : `${step}.${term}`;
}

function lockedIn({ account, state }: TermFacts): Intent {
  return refuse(
    'term_not_ended',
    `${account.id} matures on ${formatDay(addMonths(account.opened, state.to))}`,
  );
}
