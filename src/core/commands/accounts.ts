/** Commands that open, freeze, link and close accounts. */

import { z } from 'zod';
import { endOf } from '../../rules/parameters/history.js';
import { keysBeyondLimits, SERVICE_MAY_SET } from '../../rules/parameters/service-limits.js';
import { formatInstant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { anyJson } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { formatAccrual, roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { accountId, shortText, subjectName } from '../../values/names.js';
import { newAccount, underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import type { CustomerDetails } from '../customers/customer.js';
import { customerTerms } from '../customers/terms.js';
import type { Root } from '../record.js';
import { shownStatus, type Account } from '../runner/account.js';
import { freezeTerms, sameAccount } from '../runner/admission.js';
import { checkRelink, linkRefusal, payeeOf, refuseIfClosed, stillLinked } from '../runner/links.js';
import {
  accepted,
  acceptedOrRefused,
  defineCommand,
  type Fields,
  type Proposal,
  type Sender,
} from './command.js';
import { holderIds } from './customers.js';
import { positive } from './payment-fields.js';
import { balanceChange, isLarge } from './payments.js';

function replyOf(batch: Batch, name: string, { id, at }: Root): Reply {
  const account = batch.accounts.getEvenIfBlocked(name);
  const { product, balance, accrued } = account;
  const { currency } = batch.bank;
  return {
    cause_id: id,
    at: formatInstant(at),
    account: name,
    product,
    status: shownStatus(account),
    balance: formatAmount(balance, currency),
    accrued: formatAccrual(accrued, currency),
  };
}

/** Any other key is one of the product's parameters, as the account's own value. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- What a caller may write is inferred from it.
function openingSchema(fields: Fields) {
  return z
    .object({
      account: accountId,
      product: subjectName.describe('Its product'),
      holders: holderIds.optional(),
      name: shortText.nullable().default(null).describe('In place of holders: the name of a new customer'),
      linked_account: accountId.nullable().default(null).describe('Where it pays out to, and collects from'),
      amount: positive(fields)
        .optional()
        .describe('For a loan: what it pays out, to its linked account or else outside the bank'),
    })
    .catchall(anyJson)
    .refine(({ name, holders }) => name === null || !holders, {
      path: ['name'],
      message: 'may not be given with holders',
    })
    .transform(({ account, product, holders, name, linked_account: linkedAccount, amount = 0n, ...own }) => {
      const values = Object.keys(own).length > 0 ? (own as Values) : null;
      return { account, product, holders, name, linkedAccount, amount, own: values };
    });
}

function withAmount(own: Values | null, amount: Amount, currency: Currency): Values | null {
  return amount === 0n ? own : { ...own, amount: formatAmount(amount, currency) };
}

function asHolder(customer: CustomerDetails): Proposal['named'] {
  return { customer, fields: { holders: [customer.customer] } };
}

export const opening = defineCommand({
  kind: 'opening',
  verb: 'open',
  gathers: true,
  schema: openingSchema,
  accounts: ({ account, linkedAccount }) => [account, linkedAccount],
  beyondService({ rulebook: { parameters }, now, bank }, { product, own: values, amount }) {
    const own = withAmount(values, amount, bank.currency);
    if (own === null || parameters.rulesOf(product, endOf(now), null) === undefined) return null;
    const keys = keysBeyondLimits(parameters.valuesOf('product', product, endOf(now)), own);
    if (keys.length === 0) return null;
    const hint = keys.includes('customer') ? '. To say whose account it is, give holders' : '';
    return `${keys.join(', ')}: a service token may give only what ${product} allows in ${SERVICE_MAY_SET}${hint}`;
  },
  needsApproval: ({ bank }, { own, amount }) =>
    (bank.approvals.settings && own !== null) || (amount > 0n && isLarge(bank, amount)),
  describe: (
    { bank: { currency }, customers },
    { account: subject, product, own, amount, linkedAccount, name },
  ) => ({
    named: name === null ? undefined : asHolder(customers.namedAfter(subject, name)),
    title:
      `Open ${subject} as ${product}` +
      (amount > 0n ? `, paying ${formatAmount(amount, currency)} to ${linkedAccount ?? 'outside'}` : '') +
      (own ? ', with values of its own' : ''),
    subject: ['opening', subject],
    changes: Object.entries({ product, ...withAmount(own, amount, currency) }).map(([key, after]) => ({
      scope: 'account',
      subject,
      key,
      before: null,
      after,
    })),
  }),
  run(batch, input, sender) {
    const { parameters } = batch.rulebook;
    const point = endOf(batch.now);
    const rules = parameters.rulesOf(input.product, point, null);
    const problems = rules !== undefined ? parameters.ownProblems(input.product, point, input.own ?? {}) : [];
    if (problems.length > 0) throw InvalidInput.of(problems);
    const linked = input.linkedAccount === null ? null : batch.accounts.getUnclosed(input.linkedAccount);
    const refusal = linked && rules !== undefined && linkRefusal(batch.rulebook, batch.now, rules, linked);
    if (refusal) throw refusal;
    batch.customers.checkHolders(input.holders ?? [], customerTerms(batch).require_kyc);

    const fresh = { ...input, opened: batch.today, balance: input.amount, accrued: 0n, broughtIn: false };
    const outcome = underRoot(batch, { kind: 'opening', account: input.account }, sender, (context) => {
      const { account, admit } = newAccount(batch, fresh, context);
      if (input.amount > 0n && account.balance >= 0n)
        throw new Refusal('not_a_loan', `${input.product} lends nothing. Open it with no amount, and pay in`);
      admit();
    });
    return replyOf(batch, input.account, acceptedOrRefused(batch, outcome));
  },
});

const Freezing = z.strictObject({
  account: accountId,
  reason: shortText.optional().describe('For the record'),
});

const Freeze = Freezing.extend({
  debits_only: z.boolean().optional().describe('Money may still come in'),
  legal: z
    .boolean()
    .optional()
    .describe('Nothing passes it: not a forced payment, a capture or an adjustment'),
});

/** A second freeze adds to the first, so that only unfreezing can loosen one. */
function stricterOf(before: Account['frozen'], asked: z.infer<typeof Freeze>): Account['frozen'] {
  const had = freezeTerms(before);
  const debitsOnly = asked.debits_only && (!before || had.debits_only);
  if (asked.legal || had.legal) return debitsOnly ? 'legal_debits_only' : 'legal';
  return debitsOnly ? 'debits_only' : true;
}

function setFrozen(
  batch: Batch,
  kind: 'freeze' | 'unfreeze',
  { account: name, reason, debits_only, legal }: z.infer<typeof Freeze>,
  sender: Sender,
): Reply {
  const account = batch.accounts.getEvenIfBlocked(name);
  refuseIfClosed(account);
  if (batch.accounts.isBlocked(name)) {
    // For the reply, since it may have no figures for today.
    const { balance, accrued } = batch.store.read('lastPosition', name);
    Object.assign(account, { balance, accrued });
  }
  const wasFrozen = account.frozen;
  const frozen = kind === 'freeze' && stricterOf(wasFrozen, { account: name, debits_only, legal });
  const said = { ...(reason && { reason }), ...(debits_only && { debits_only }), ...(legal && { legal }) };
  const fields = { kind, account: name, data: Object.keys(said).length > 0 ? JSON.stringify(said) : null };
  const root = accepted(
    underRoot(batch, fields, sender, (context) => {
      const { draft } = batch.runner;
      account.frozen = frozen;
      if (frozen === wasFrozen) return;
      if (frozen) draft.announce(context, name, 'account.frozen', () => freezeTerms(frozen));
      else draft.announce(context, name, 'account.unfrozen', () => ({}));
    }),
  );
  // A service that freezes what is frozen already must not make a person's freeze its own.
  const byService = frozen !== false && sender.isService === true;
  if (!(byService && wasFrozen)) batch.changes.serviceFreezes.set(account, byService);
  return replyOf(batch, name, root);
}

export const freeze = defineCommand({
  kind: 'freeze',
  schema: () => Freeze,
  accounts: ({ account }) => [account],
  run: (batch, input, sender) => setFrozen(batch, 'freeze', input, sender),
});

export const unfreeze = defineCommand({
  kind: 'unfreeze',
  schema: () => Freezing,
  accounts: ({ account }) => [account],
  beyondService({ accounts, store }, { account: name }) {
    const account = accounts.peek(name);
    if (!account?.frozen || store.read('isFrozenByService', name)) return null;
    return `A person froze ${name}, so only a maker or an admin may unfreeze it`;
  },
  run: (batch, input, sender) => setFrozen(batch, 'unfreeze', input, sender),
});

/** Whether all that the account has or owes is more than may move without approval. */
function hasLargeBalance(batch: Batch, name: string): boolean {
  const { balance, accrued } = batch.accounts.getUnclosed(name);
  return isLarge(batch.bank, abs(balance + roundAccrual(accrued, 'toward_zero')));
}

/** The whole balance will move through the link, so changing it needs the approval that such a payment would. */
export const link = defineCommand({
  kind: 'link',
  schema: () =>
    z.strictObject({ account: accountId, linked_account: accountId.nullable().describe('Null is none') }),
  accounts: ({ account, linked_account }) => [account, linked_account],
  needsApproval: (batch, { account }) => hasLargeBalance(batch, account),
  describe(batch, { account: subject, linked_account: after }) {
    const before = batch.accounts.get(subject).linkedAccount;
    return {
      title: after === null ? `Unlink ${subject}` : `Link ${subject} to ${after}`,
      subject: ['link', subject],
      changes: [{ scope: 'account', subject, key: 'linked_account', before, after }],
    };
  },
  run(batch, { account: name, linked_account }, sender) {
    const account = batch.accounts.get(name);
    const data = JSON.stringify({ linked_account, before: account.linkedAccount });
    const root = accepted(
      underRoot(batch, { kind: 'link', account: name, data }, sender, (context) => {
        const linked = linked_account === null ? null : batch.accounts.get(linked_account);
        checkRelink(batch.rulebook, batch.now, account, linked);
        batch.runner.relink(account, context, linked_account);
      }),
    );
    return { ...replyOf(batch, name, root), linked_account };
  },
});

/** What is left goes to `to`, or with `outside` out of the bank, or else to the linked account. */
export const closing = defineCommand({
  kind: 'closing',
  verb: 'close',
  schema: () =>
    z.strictObject({
      account: accountId,
      to: accountId.optional().describe('Where what is left goes; by default, its linked account'),
      outside: z.boolean().optional().describe('Pay what is left out of the bank'),
    }),
  accounts: ({ account, to }) => [account, to],
  movesMoney: true,
  needsApproval: (batch, { account }) => hasLargeBalance(batch, account),
  describe(batch, input) {
    const [subject, account] = [input.account, batch.accounts.get(input.account)];
    const payee = payeeOf(account, input);
    return {
      title: `Close ${subject}, settling with ${payee === undefined ? 'nobody' : (payee ?? 'outside')}`,
      subject: ['closing', subject],
      changes: [
        { scope: 'account', subject, key: 'status', before: account.status, after: 'closed' },
        balanceChange(batch, subject, -account.balance),
      ],
      ...(payee && { input: { account: subject, to: payee } }),
    };
  },
  run(batch, input, sender) {
    const { account: name, to } = input;
    const account = batch.accounts.getUnclosed(name);
    const payee = payeeOf(account, input);
    if (to === name) throw sameAccount(name);
    if (to !== undefined) batch.accounts.getUnclosed(to);
    const dependant = batch.accounts.dependantOf(name, batch.bank.catalogue);
    if (dependant !== null) throw stillLinked(name, dependant);
    const root = accepted(
      underRoot(batch, { kind: 'closing', account: name }, sender, (context) => {
        batch.runner.close(account, context, payee);
      }),
    );
    return replyOf(batch, name, root);
  },
});
