/** The search that every page's box leads to, and a customer's own page. */

import { z } from 'zod';
import { serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { readCustomerDetail } from '../../postgres/accounts/customer-detail.js';
import { listAccounts } from '../../postgres/accounts/views.js';
import { listCustomers } from '../../postgres/customers/views.js';
import { listProposed } from '../../postgres/gates/inbox.js';
import { PAYMENTS_SEARCHED, searchPayments } from '../../postgres/ledger/payment-search.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount, parseAmount } from '../../values/money/amount.js';
import { customerId, shortText } from '../../values/names.js';
import { formOf, type Box } from '../forms.js';
import { page, PAGE_SIZE, type Action, type Page } from '../page.js';

const FOUND_SHOWN = 20;

const words = shortText.transform((text) => text.trim()).default('');

const search = page({
  name: 'search',
  path: '/search',
  section: 'customers',
  asks: z.object({ q: words, after: serialId.optional() }),
  async read({ bank, asked: { q, after } }) {
    if (q === '') return { title: 'Search' };
    const limit = FOUND_SHOWN;
    const [customers, accounts, payments] = await Promise.all([
      listCustomers(bank, { search: q, limit }),
      listAccounts(bank, { prefix: q, limit }),
      searchPayments(bank, q, { after, limit }),
    ]);
    // The title goes into the browser's history, so it has no name in it.
    return { title: 'Search', customers, accounts, payments, searched: PAYMENTS_SEARCHED };
  },
});

const customers = page({
  name: 'customers',
  path: '/customers',
  section: 'customers',
  asks: z.object({ q: words, after: customerId.optional() }),
  read: async ({ bank, asked: { q, after } }) => ({
    title: 'Customers',
    customers: await listCustomers(bank, { search: q, after, limit: PAGE_SIZE }),
  }),
  actions: {
    add_customer: formOf(OPERATIONS.create_customer, {
      button: 'Add the customer',
      preview: false,
      next: ({ to }, { customer }) => to.customer(customer as string),
    }),
  },
});

const about = ['customer', 'id'] as const;

const erasure = formOf(OPERATIONS.erase_customer, { about, preview: false, next: () => undefined });

const CONFIRMATION: Box = {
  name: 'confirm',
  label: 'Type their id',
  description: undefined,
  isRequired: true,
  type: 'text',
  format: undefined,
  choices: undefined,
  default: undefined,
  look: 'text',
};

/** It cannot be undone, so it asks for the customer's id to be typed. */
const erase: Action = {
  permission: erasure.permission,
  drawing: erasure.drawing && { ...erasure.drawing, boxes: [CONFIRMATION] },
  run({ form: { confirm, ...form }, ...submission }) {
    const { id } = submission.asked as { id: string };
    if (confirm !== id) throw new InvalidInput(`confirm: type ${id} to erase this customer`);
    return erasure.run({ ...submission, form });
  },
};

const customer = page({
  name: 'customer',
  path: '/customer',
  section: 'customers',
  asks: z.object({ id: customerId }),
  async read({ bank, asked: { id } }) {
    const view = found(await readCustomerDetail(bank, id), 'customer', id);
    const total = (field: 'balance' | 'available' | 'arrears'): string =>
      formatAmount(
        view.accounts.reduce((sum, each) => sum + parseAmount(each[field], bank.currency), 0n),
        bank.currency,
      );
    return {
      title: `Customer ${id}`,
      customer: view,
      totals: { balance: total('balance'), available: total('available'), arrears: total('arrears') },
      proposed: await listProposed(bank, [{ scope: 'customer', subject: id }], PAGE_SIZE / 5),
    };
  },
  actions: {
    correct: formOf(OPERATIONS.correct_customer, { about, preview: false, next: () => undefined }),
    erase,
  },
});

export const CUSTOMER_PAGES: readonly Page[] = [search, customers, customer];
