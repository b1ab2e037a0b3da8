/** Commands that add, correct and erase customers, and say who holds an account. No root or reply has a name. */

import { z } from 'zod';
import { addMonths, formatDay, formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { accountId, customerId, MADE_CUSTOMER, shortText } from '../../values/names.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import { customerTerms } from '../customers/terms.js';
import { refuseIfClosed } from '../runner/links.js';
import { defineCommand, type Sender } from './command.js';
import { metadata } from './payment-fields.js';

const MAX_HOLDERS = 20;

export const holderIds = z
  .array(customerId)
  .min(1, 'must name a customer')
  .max(MAX_HOLDERS, `has more than the limit of ${MAX_HOLDERS}`)
  .refine((ids) => new Set(ids).size === ids.length, 'names a customer twice')
  .describe('The customers who hold it');

const name = shortText.refine((text) => text.trim() !== '', 'is empty').describe('Their name');

const ANNOUNCED = {
  customer: 'customer.added',
  customer_correction: 'customer.corrected',
  erasure: 'customer.erased',
} as const;

/** The root and the reply both say `said`. */
function record(
  batch: Batch,
  kind: keyof typeof ANNOUNCED,
  said: Values & { customer: string },
  sender: Sender,
  isNews = true,
): Reply {
  const { id, at } = batch.addRoot({ kind, data: JSON.stringify(said) }, sender);
  if (isNews)
    batch.runner.draft.announce({ cause: id, now: at }, null, ANNOUNCED[kind], () => ({
      customer: said.customer,
    }));
  return { cause_id: id, at: formatInstant(at), ...said };
}

export const customer = defineCommand({
  kind: 'customer',
  gathers: true,
  schema: () =>
    z.strictObject({
      customer: accountId
        .refine(
          (id) => !id.startsWith(MADE_CUSTOMER),
          `may not start with ${MADE_CUSTOMER}, as the bank's own do`,
        )
        .describe('An id for them. It can never be erased, so it should say nothing about them'),
      name,
      metadata: metadata.optional().describe("The client's own, as an object"),
    }),
  run(batch, details, sender) {
    const { customer: id } = details;
    if (batch.customers.peek(id)) throw new Refusal('customer_exists', `There is already a customer ${id}`);
    const reply = record(batch, 'customer', { customer: id }, sender);
    batch.customers.put(details);
    return reply;
  },
});

export const customerCorrection = defineCommand({
  kind: 'customer_correction',
  verb: 'correct',
  gathers: true,
  schema: () =>
    z
      .strictObject({
        customer: customerId,
        name: name.optional(),
        metadata: metadata.optional().describe('In place of all that they had'),
      })
      .refine((given) => (given.name ?? given.metadata) !== undefined, 'give a name or metadata'),
  run(batch, details, sender) {
    batch.customers.get(details.customer);
    const corrected = (['name', 'metadata'] as const).filter((field) => details[field] !== undefined);
    const reply = record(batch, 'customer_correction', { customer: details.customer, corrected }, sender);
    batch.customers.put(details);
    return reply;
  },
});

export const holders = defineCommand({
  kind: 'holders',
  schema: () =>
    z.strictObject({ account: accountId, holders: holderIds.describe('All who hold it from now on') }),
  accounts: ({ account }) => [account],
  run(batch, given, sender) {
    const account = batch.accounts.getEvenIfBlocked(given.account);
    refuseIfClosed(account);
    batch.customers.checkHolders(given.holders, customerTerms(batch).require_kyc);
    const before = batch.store.read('holders', account.name);
    const data = JSON.stringify({ holders: given.holders, before });
    const { id, at } = batch.addRoot({ kind: 'holders', account: account.name, data }, sender);
    batch.runner.draft.announce({ cause: id, now: at }, account.name, 'account.holders_changed', () => ({
      holders: given.holders,
    }));
    batch.changes.holders.push({ account, holders: given.holders, cause: id, isFirst: before.length === 0 });
    return { cause_id: id, at: formatInstant(at), ...given };
  },
});

function refuseIfRetained(batch: Batch, id: string): void {
  const { store, today } = batch;
  const { open, lastDay } = store.read('holdings', id);
  if (open.length > 0) throw new Refusal('accounts_open', `${id} holds ${open[0]}, which is not closed`);
  const from = lastDay === null ? today : addMonths(lastDay, 12 * customerTerms(batch).retain_years);
  if (from > today)
    throw new Refusal('retention_period', `The bank keeps the details of ${id} until ${formatDay(from)}`);
}

export const erasure = defineCommand({
  kind: 'erasure',
  verb: 'erase',
  schema: () => z.strictObject({ customer: customerId }),
  needsApproval: ({ bank }) => bank.approvals.settings,
  describe: ({ customers }, { customer: subject }) => ({
    title: `Erase customer ${subject}`,
    subject: ['erasure', subject],
    changes: [
      {
        scope: 'customer',
        subject,
        key: 'erased',
        before: customers.getEvenIfErased(subject).erased,
        after: true,
      },
    ],
  }),
  run(batch, { customer: id }, sender) {
    const { erased } = batch.customers.getEvenIfErased(id);
    refuseIfRetained(batch, id);
    const reply = record(batch, 'erasure', { customer: id }, sender, !erased);
    batch.customers.put({ customer: id, erased: true });
    return reply;
  },
});
