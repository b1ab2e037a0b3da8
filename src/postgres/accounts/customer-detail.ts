/** A customer with their accounts: all that an app's home screen shows. */

import { z } from 'zod';
import { AccountView, listAccounts } from './views.js';
import type { Bank } from '../bank/bank.js';
import { CustomerView, readCustomer } from '../customers/views.js';

export const CustomerDetail = CustomerView.extend({
  accounts: z
    .array(AccountView)
    .describe('Those that they hold, closed ones too, in order of id. At most 1,000'),
  has_more_accounts: z.boolean().describe('The rest are in the list of accounts, by `customer`'),
}).meta({ id: 'CustomerDetail' });

export type CustomerDetail = z.infer<typeof CustomerDetail>;

const ACCOUNTS_SHOWN = 1000;

export async function readCustomerDetail(bank: Bank, customer: string): Promise<CustomerDetail | undefined> {
  const view = await readCustomer(bank, customer);
  if (!view) return undefined;
  const { data, next } = await listAccounts(bank, { customer, limit: ACCOUNTS_SHOWN });
  return { ...view, accounts: data, has_more_accounts: next !== null };
}
