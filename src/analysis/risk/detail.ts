/** What is asked and answered on the way from a pack's figure down to its accounts and their cash flows. */

import { z } from 'zod';
import { accountId } from '../../values/names.js';
import { shown } from '../../values/shown.js';
import { BUCKETS } from './basel.js';
import { CASES, SIDES } from './pack.js';

const shock = z.enum(CASES).default('base').describe('One of the six; by default, the base');

export const AccountsQuery = z.strictObject({
  figure: z.enum(['eve', 'income', 'gap', 'ladder']).default('eve').describe('By default, eve'),
  shock,
  product: z.string().optional().describe('Only its accounts'),
  bucket: z
    .enum(BUCKETS.map(({ name }) => name))
    .optional()
    .describe('Of the gap or the ladder'),
  side: z
    .enum([...SIDES, 'swaps'])
    .optional()
    .describe('Not for income. Swaps are the legs of both sides'),
});

export type AccountsQuery = z.infer<typeof AccountsQuery>;

const Share = z.object({
  amount: shown.amount.describe('Positive for the bank. In the gap and the ladder, it is principal'),
  change: shown.amount.describe('Less the base'),
});

export const RiskAccounts = Share.extend({
  accounts: z.int().describe('How many have a part in the figure. `amount` and `change` are of them all'),
  data: z
    .array(
      Share.extend({
        account: z.string(),
        product: z.string(),
        side: z.enum(SIDES).nullable().describe('Null for income, as are the rest'),
        rate: shown.rate.nullable(),
        reprices: shown.day.nullable(),
        repaid: shown.day.nullable(),
      }),
    )
    .describe('The largest first: by change in a shock, and otherwise by amount'),
}).meta({ id: 'RiskAccounts' });

export type RiskAccounts = z.infer<typeof RiskAccounts>;

export const FlowsQuery = z.strictObject({
  account: accountId,
  shock,
  contractual: z
    .union([z.boolean(), z.stringbool()], 'must be true or false')
    .default(false)
    .describe("The ladder's flows, to maturity"),
});

export type FlowsQuery = z.infer<typeof FlowsQuery>;

export const CashFlow = z
  .object({
    account: z.string(),
    product: z.string(),
    side: z.enum(SIDES),
    date: shown.day,
    days: z.int(),
    bucket: z.string(),
    principal: shown.amount.describe('Positive for the bank'),
    interest: shown.amount,
    amount: shown.amount,
    discount_factor: z.string(),
    present_value: z.string().describe('Of the flow before it was rounded, to six decimals'),
  })
  .meta({ id: 'CashFlow' });

export type CashFlow = z.infer<typeof CashFlow>;
