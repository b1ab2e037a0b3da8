/**
 * The types of change that a bank tells the outside of, each with its `data`. A change is never rewritten, so it
 * names accounts and customers by their ids, and holds no name and none of staff's free text about a customer.
 */

import { z } from 'zod';
import { shown, shownPaymentDetails } from './shown.js';

const side = z.string().nullable().describe('An account. Null is outside the bank');
const failure = { code: z.string(), detail: z.string() };

const payment = z.object({
  payment: shown.id,
  from: side,
  to: side,
  amount: shown.amount,
  reference: z.string().nullable(),
  hold: shown.id.optional().describe('The hold that it captures'),
  standing_order: shown.id.optional().describe('The standing order that made it'),
  ...shownPaymentDetails,
});

const posting = z.object({ amount: shown.amount, value_date: shown.day, step: z.string() });

const hold = z.object({
  hold: shown.id,
  to: side,
  amount: shown.amount,
  captured: shown.amount,
  reference: z.string().nullable(),
  expires_at: shown.instant,
});

const instalment = z.object({
  instalment: z.string().describe('Its number'),
  due: shown.day.nullable().describe('Null only for one that version 0.1.0 collected'),
});

const customer = z.object({ customer: z.string() });

const gate = z.object({ gate: shown.id, kind: z.string() });

export const CHANGE_DATA = {
  'account.opened': z.object({
    product: z.string(),
    status: shown.accountStatus,
    linked_account: z.string().nullable(),
  }),
  'account.status_changed': z
    .object({ status: shown.accountStatus, before: shown.accountStatus })
    .describe('A workflow approved, restricted or released it'),
  'account.frozen': z.object({ debits_only: z.boolean(), legal: z.boolean() }),
  'account.unfrozen': z.object({}),
  'account.closed': z.object({ product: z.string() }),
  'account.holders_changed': z.object({ holders: z.array(z.string()).describe("Customers' ids") }),

  'customer.added': customer.describe(
    "By a request. Those that come with a scenario or an account's name give none",
  ),
  'customer.corrected': customer,
  'customer.checked': customer
    .extend({ verified: z.boolean() })
    .describe('They have passed KYC, or been turned down'),
  'customer.erased': customer.describe('Forget whatever copy of their details you have'),

  'payment.made': payment.describe('The money has moved'),
  'payment.deferred': payment.describe('It was accepted, to be made later, as after a notice period'),
  'payment.failed': payment.extend(failure).describe('It was deferred, and will never be made'),
  'payment.reversed': payment.extend({ reverses: shown.id }).describe("The sides are the reversal's own"),

  'hold.placed': hold,
  'hold.changed': hold.describe('It was adjusted or partly captured, and still stands'),
  'hold.ended': hold.extend({ status: z.enum(['captured', 'voided', 'expired']) }),

  'interest.posted': posting.extend({ rate: shown.rate.nullable() }),
  'fee.charged': posting.extend({ amount: shown.amount.describe('The fee, as a positive amount') }),
  'adjustment.posted': posting.extend({ ledger_account: z.string() }),
  'transfer.made': z
    .object({ from: side, to: side, amount: shown.amount, step: z.string() })
    .describe('Money moved other than by a payment, as when a loan or a deposit is paid out'),

  'instalment.paid': instalment.extend({
    from: side,
    amount: shown.amount.describe('What was collected, or what was left of it for a payment to clear'),
  }),
  'instalment.missed': instalment.extend({ amount: shown.amount.describe('What is unpaid of it') }),
  'deposit.matured': z.object({
    term: z.int().describe('Counted from 1'),
    amount: shown.amount.describe('The balance, with its interest'),
    at_maturity: z.string().describe('What becomes of it'),
  }),
  'standing_order.failed': z.object({
    standing_order: shown.id,
    from: side,
    to: side,
    amount: shown.amount,
    due: shown.day.describe('The day that it was to be paid, after any rolling'),
    ...failure,
  }),

  'rate.changed': z.object({
    scope: z.enum(['series', 'product', 'account']),
    subject: z.string().describe('The series, the product or the account'),
    key: z.string().describe('Such as rate, overdraft_rate or tiers.0.rate'),
    before: shown.rate.nullable(),
    rate: shown.rate.nullable(),
  }),

  'gate.opened': gate,
  'gate.resolved': gate.extend({ intent: z.string(), resolved_by: z.string() }),
  'gate.withdrawn': gate.extend({ status: z.enum(['withdrawn', 'superseded']) }),
};

export type ChangeType = keyof typeof CHANGE_DATA;

export type ChangeData<Type extends ChangeType> = z.infer<(typeof CHANGE_DATA)[Type]>;

export const CHANGE_TYPES = Object.keys(CHANGE_DATA) as ChangeType[];

function typesMatching(pattern: string): ChangeType[] {
  const isFamily = pattern === '*' || pattern.endsWith('.*');
  return CHANGE_TYPES.filter((type) => (isFamily ? type.startsWith(pattern.slice(0, -1)) : type === pattern));
}

/** The types that any of the patterns stands for. */
export function typesIn(patterns: readonly string[]): ChangeType[] {
  return [...new Set(patterns.flatMap(typesMatching))];
}

/** One that matches nothing is refused, since a misspelt type would otherwise only look like a quiet bank. */
export const typePattern = z
  .string()
  .trim()
  .refine(
    (pattern) => typesMatching(pattern).length > 0,
    `must be *, a family such as payment.*, or one of ${CHANGE_TYPES.join(', ')}`,
  );
