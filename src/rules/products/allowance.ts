/** A cap on each tax year's deposits. Withdrawals do not restore it, and interest does not use it. */

import { z } from 'zod';
import { checkedDay, civil, dayFrom, type Day } from '../../values/calendar/day.js';
import { readWith } from '../../values/fields.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { max } from '../../values/money/decimal.js';
import { keep, refuse, type Intent } from '../intents.js';
import type { Kinds } from '../kinds.js';
import type { Facts, Movement, Opening, Shape } from '../product.js';
import { repays } from './deposits.js';

export interface AllowanceTerms {
  readonly allowance: Amount | undefined;
  /** Of the tax year in which the account joins the books. */
  readonly allowance_used: Amount;
  readonly tax_year_starts: { readonly month: number; readonly date: number };
}

export const allowanceState = z.object({
  deposits: z.object({ year: z.int(), total: z.coerce.bigint() }).optional(),
});

/** The type of a payment that moves savings which have used an allowance already. */
const ISA_TRANSFER = 'isa_transfer';

type AllowanceState = z.output<typeof allowanceState>;

type AllowanceFacts = Facts<AllowanceTerms, AllowanceState>;

export function allowanceParameters(kinds: Kinds): Shape<AllowanceTerms> {
  return {
    allowance: kinds.limit.optional(),
    allowance_used: kinds.limit.default(0n),
    tax_year_starts: readWith(parseMonthDay).default({ month: 4, date: 6 }),
  };
}

export function checkAllowanceSetting(key: string): string | undefined {
  return key === 'allowance_used' ? 'is read only at the opening' : undefined;
}

/**
 * A balance that is brought in is already counted in `allowance_used`; a new account's is a deposit.
 * `keep` replaces the whole state, so a product that has more to keep passes it as `state`.
 */
export function openAllowance(
  facts: AllowanceFacts,
  { balance, broughtIn }: Opening,
  state?: object,
): Intent[] {
  const { allowance, allowance_used: used } = facts.terms;
  const deposit = broughtIn || allowance === undefined ? 0n : max(balance, 0n);
  if (used + deposit === 0n) return state ? [keep(state)] : [];
  const deposits = { year: taxYear(facts), total: used + deposit };
  return [...refuseOver(facts, used, deposit), keep({ ...state, deposits })];
}

export function checkAllowance(facts: AllowanceFacts, { amount, kind, type }: Movement): Intent[] {
  if (type === ISA_TRANSFER) return [];
  if (facts.terms.allowance === undefined || kind === 'reversal' || repays(facts.account, amount)) return [];
  return refuseOver(facts, deposited(facts), amount);
}

/** Counts a deposit, or the reversal of one of this tax year's. `state` is as for `openAllowance`. */
export function countDeposit(
  facts: AllowanceFacts,
  { amount, kind, madeOn, ledgerAccount, type }: Movement,
  state?: object,
): Intent[] {
  // A payment is checked against the allowance whatever its other side, so it counts against it too.
  const isInterest =
    kind !== 'payment' &&
    kind !== 'reversal' &&
    (ledgerAccount === 'interest_expense' || ledgerAccount === 'interest_income');
  const counts =
    facts.terms.allowance !== undefined &&
    !isInterest &&
    type !== ISA_TRANSFER &&
    (kind === 'reversal' ? amount < 0n : amount > 0n);
  if (!counts || taxYear(facts, madeOn) !== taxYear(facts)) return state ? [keep(state)] : [];
  const deposits = { year: taxYear(facts), total: max(deposited(facts) + amount, 0n) };
  return [keep({ ...(state ?? facts.state), deposits })];
}

function refuseOver({ account, terms, currency }: AllowanceFacts, used: Amount, deposit: Amount): Intent[] {
  if (terms.allowance === undefined || deposit <= 0n || used + deposit <= terms.allowance) return [];
  const left = formatAmount(max(terms.allowance - used, 0n), currency);
  return [refuse('allowance_exceeded', `${account.id} has ${left} of this tax year's allowance left`)];
}

function deposited(facts: AllowanceFacts): Amount {
  const { deposits } = facts.state;
  return deposits?.year === taxYear(facts) ? deposits.total : 0n;
}

function taxYear({ day: today, terms }: AllowanceFacts, day: Day = today): number {
  const { year } = civil(day);
  return day < dayFrom(year, terms.tax_year_starts.month, terms.tax_year_starts.date) ? year - 1 : year;
}

export function parseMonthDay(text: string): AllowanceTerms['tax_year_starts'] {
  const [, month, date] = /^(\d\d)-(\d\d)$/.exec(text) ?? [];
  try {
    // In a common year, since a tax year cannot start on 29 February.
    return civil(checkedDay(2001, Number(month), Number(date)));
  } catch {
    throw new RangeError(`"${text}" is not a month and day such as 04-06`);
  }
}
