/**
 * A savings app with no database of its own. It runs on the database in DATABASE_URL. Each command has a key, so
 * running it again does nothing twice.
 */

import { fileURLToPath } from 'node:url';
import { connect } from 'daybook';

const daybook = await connect(process.env.DATABASE_URL, { by: 'app' });
await daybook.startWorker();
await daybook.startCoordinator();
const bank = await daybook.createBank(fileURLToPath(new URL('bank.yaml', import.meta.url)));
await daybook.untilAtRest(bank);

// A customer signs up, is paid, and saves 100.00 at the end of each month.
const customer = 'customer-1';
const holders = [customer];
await bank.createCustomer({ customer, name: 'First Customer' }, { key: 'sign-up' });
await bank.openAccount({ account: 'spending', product: 'everyday', holders }, { key: 'open-spending' });
await bank.openAccount({ account: 'savings', product: 'saver', holders }, { key: 'open-savings' });
await bank.pay({ to: 'spending', amount: '250.00', reference: 'Wages' }, { key: 'wages' });
await bank.createStandingOrder(
  { from: 'spending', to: 'savings', amount: '100.00', first: '2026-01-31', every: '1 month' },
  { key: 'save-monthly' },
);

// Three months pass. Moving the clock is a job for staff.
await bank.advanceClock({ until: '2026-04-02' }, { role: 'maker', key: 'three-months' });
await daybook.untilAtRest(bank);

const NOTICES = {
  'account.opened': ({ account }) => `Your ${account} account is open`,
  'payment.made': ({ data }) => `${data.amount} was paid into ${data.to}`,
  'interest.posted': ({ account, data }) => `You earned ${data.amount} on ${account}`,
  'standing_order.failed': ({ data }) => `Your standing order of ${data.amount} could not be paid`,
};

// An app that stays up would keep `page.next`, and ask again from there.
console.log('Notifications');
let page = { next: '0', has_more: true };
while (page.has_more) {
  page = await bank.listChanges({ after: page.next, type: Object.keys(NOTICES).join() });
  for (const change of page.data) console.log(`  ${change.at.slice(0, 10)}  ${NOTICES[change.type](change)}`);
}

// The home screen is one call.
const { name, accounts } = await bank.getCustomer({ customer });
console.log(`\n${name}`);
for (const { account, balance } of accounts) console.log(`  ${account.padEnd(10)}${balance.padStart(8)}`);

await daybook.close();
