/** Customers, and who holds each account. */

import { z } from 'zod';
import { COMMANDS } from '../core/commands/kinds.js';
import { pageSchema } from '../postgres/bank/page.js';
import type { CustomerView } from '../postgres/customers/views.js';
import { parseMonthDay } from '../rules/products/allowance.js';
import { readWith } from '../values/fields.js';
import type { Values } from '../values/json.js';
import { customerId, shortText } from '../values/names.js';
import { routeOnAccount } from './accounts.js';
import { pageLimit, parsed, wholeNumber } from './input.js';
import { command, read, type BankCall, type Operation, type Route } from './operation.js';
import { Caused, found, stamp } from './replies.js';

const views = () => import('../postgres/customers/views.js');
const interest = () => import('../postgres/ledger/interest-report.js');
const details = () => import('../postgres/accounts/customer-detail.js');

const AboutCustomer = Caused.extend({ customer: z.string() });

const WithDetails = AboutCustomer.extend({
  name: z.string().nullable(),
  metadata: z.record(z.string(), z.unknown()).nullable(),
});

const byCustomerId = { after: customerId.optional().describe('Start after this customer'), limit: pageLimit };

export const interestQuery = z.strictObject({
  tax_year: wholeNumber(1900, 2999).describe('The year in which it starts'),
  starts: readWith(parseMonthDay)
    .optional()
    .describe('Its first month and day; by default 04-06 for GBP, and otherwise 01-01'),
  customer: customerId.optional().describe('This customer alone'),
  ...byCustomerId,
});

async function findCustomer({ bank }: BankCall, { customer }: { customer: string }): Promise<CustomerView> {
  return found(await (await views()).readCustomer(bank, customer), 'customer', customer);
}

function routeOnCustomer(rest = ''): Route {
  return { path: `/customers/:customer${rest}`, status: 200, find: findCustomer };
}

/** The stored reply has only the id. What was given comes first, since a caller's transaction may not have committed. */
function withDetails<Given, Reply>(
  operation: Operation<Given, Reply, 'bank'>,
): Operation<Given, Reply, 'bank'> {
  return {
    ...operation,
    async run(call, given) {
      const reply = await operation.run(call, given);
      const stored = await (await views()).readCustomer(call.bank, (reply as { customer: string }).customer);
      const { name = null, metadata = null } = stored?.erased ? {} : { ...stored, ...(given as Values) };
      return { ...reply, name, metadata };
    },
  };
}

export const CUSTOMER_OPERATIONS = {
  create_customer: withDetails(
    command({
      summary: 'Add a customer',
      command: COMMANDS.customer,
      permission: 'transact',
      route: { path: '/customers' },
      cli: { words: 'customers add', arguments: ['customer', 'name'] },
      fields: { customer: { label: 'Id' } },
      reply: WithDetails,
      say: (reply) => `Added customer ${reply.customer} ${stamp(reply)}.`,
    }),
  ),
  list_customers: read({
    summary: 'Customers, in order of id',
    route: { path: '/customers' },
    cli: { words: 'customers list' },
    input: z.strictObject({
      search: shortText.optional().describe('Any part of a name or an id, in any case'),
      ...byCustomerId,
    }),
    reply: async () => pageSchema((await views()).CustomerView),
    run: async ({ bank }, input) => (await views()).listCustomers(bank, input),
  }),
  get_customer: read({
    summary: 'A customer, with their accounts',
    route: { path: '/customers/:customer' },
    cli: { words: 'customers show', arguments: ['customer'] },
    input: z.strictObject({ customer: customerId }),
    reply: async () => (await details()).CustomerDetail,
    run: async ({ bank }, { customer }) =>
      found(await (await details()).readCustomerDetail(bank, customer), 'customer', customer),
  }),
  correct_customer: withDetails(
    command({
      summary: "Correct a customer's name or metadata. What they had before is not kept",
      command: COMMANDS.customer_correction,
      permission: 'transact',
      route: routeOnCustomer(),
      cli: { words: 'customers correct', arguments: ['customer'] },
      reply: WithDetails.extend({ corrected: z.array(z.enum(['name', 'metadata'])) }),
      say: (reply) => `Corrected the ${reply.corrected.join(' and ')} of ${reply.customer} ${stamp(reply)}.`,
    }),
  ),
  erase_customer: command({
    summary: "Erase a customer's name and metadata from the bank and its forks. It cannot be undone",
    command: COMMANDS.erasure,
    permission: 'erase',
    route: routeOnCustomer('/erasure'),
    cli: { words: 'customers erase', arguments: ['customer'] },
    reply: AboutCustomer,
    say: (reply) => `Erased the name and metadata of ${reply.customer} ${stamp(reply)}.`,
  }),
  set_holders: command({
    summary: 'Say who holds an account from now on',
    command: COMMANDS.holders,
    permission: 'transact',
    route: routeOnAccount('holders'),
    cli: { words: 'accounts holders', arguments: ['account', 'holders'] },
    reply: Caused.extend({ account: z.string(), holders: z.array(z.string()) }),
    say: (reply) => `${reply.account} is held by ${reply.holders.join(' and ')} ${stamp(reply)}.`,
  }),
  report_interest: read({
    summary: "Each customer's interest in a tax year. Joint holders share it equally",
    route: { path: '/reports/interest' },
    cli: {
      words: 'report interest',
      byHand: 'It prints every customer, in several formats, and writes files',
    },
    input: interestQuery,
    reply: async () => (await interest()).InterestReport,
    async run(call, { customer, ...query }) {
      if (customer !== undefined) await findCustomer(call, { customer });
      return (await interest()).readInterestReport(call.bank, { customer, ...query });
    },
    files: {
      csv: {
        summary: "Each customer's interest in a tax year as CSV, with every page",
        async write(_report, given, { bank }) {
          const { interestPages, interestSheet } = await import('../postgres/exports/interest-sheet.js');
          const { asCsv } = await import('../postgres/exports/exports.js');
          return asCsv(interestSheet(interestPages(bank, parsed(interestQuery, given))));
        },
      },
    },
  }),
};
