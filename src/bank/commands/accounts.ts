/** Commands that open, freeze and close accounts. */

import { z } from 'zod';
import { formatInstant } from '../../calendar/day.js';
import { formatAccrual, roundAccrual } from '../../money/accrual.js';
import { formatAmount } from '../../money/amount.js';
import { InvalidInput, Refusal } from '../../rules/errors.js';
import type { Values } from '../../rules/json.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Root } from '../events/roots.js';
import { accountId, shortText, subjectName } from '../names.js';
import { Fault } from '../runner/fault.js';
import { open, underRoot } from '../sequence/acts.js';
import type { Batch } from '../sequence/batch.js';
import { accepted, defineCommand, type CommandKind, type Reply } from './command.js';
import { balanceChange, isLarge, stillOpen } from './payments.js';

function replyOf(batch: Batch, name: string, { id, at }: Root): Reply {
  const { product, status, frozen, balance, accrued } = batch.books.get(name);
  const { currency } = batch.bank;
  return {
    cause_id: id,
    at: formatInstant(at),
    account: name,
    product,
    status: frozen && status !== 'closed' ? 'frozen' : status,
    balance: formatAmount(balance, currency),
    accrued: formatAccrual(accrued, currency),
  };
}

/** Any other key is one of the product's parameters, as the account's own value. */
const Opening = z
  .object({
    account: accountId,
    product: subjectName,
    name: shortText.nullable().default(null),
    linked_account: accountId.nullable().default(null),
  })
  .catchall(z.json())
  .transform(({ account, product, name, linked_account: linkedAccount, ...own }) => {
    return {
      account,
      product,
      name,
      linkedAccount,
      own: Object.keys(own).length > 0 ? (own as Values) : null,
    };
  });

export const opening = defineCommand({
  kind: 'opening',
  gathers: true,
  schema: () => Opening,
  accounts: ({ account, linkedAccount }) => [account, linkedAccount],
  needsApproval: ({ bank }, { own }) => bank.approvals.settings && own !== null,
  describe: (_batch, { account: subject, product, own }) => ({
    title: `Open ${subject} as ${product}, with values of its own`,
    subject: ['opening', subject],
    changes: Object.entries({ product, ...own }).map(([key, after]) => ({
      scope: 'account',
      subject,
      key,
      before: null,
      after,
    })),
  }),
  async run(batch, input, sender) {
    const { parameters } = batch.rulebook;
    const point = endOf(batch.now);
    const isKnown = parameters.rulesOf(input.product, point, null) !== undefined;
    const problems = isKnown ? parameters.ownProblems(input.product, point, input.own ?? {}) : [];
    if (problems.length > 0) throw InvalidInput.of(problems);
    if (input.linkedAccount !== null) stillOpen(batch, input.linkedAccount);
    await batch.books.prepareOpenings([input.account]);
    const empty = { opened: batch.today, balance: 0n, accrued: 0n, broughtIn: false };
    const outcome = await open(batch, { ...input, ...empty }, sender);
    if (outcome instanceof Fault) throw batch.books.refuseFor(outcome);
    if (outcome instanceof Refusal) throw outcome;
    return replyOf(batch, input.account, outcome);
  },
});

function freezing(kind: string, frozen: boolean): CommandKind {
  return defineCommand({
    kind,
    schema: () => z.strictObject({ account: accountId, reason: shortText.optional() }),
    accounts: ({ account }) => [account],
    async run(batch, { account: name, reason }, sender) {
      const fields = { kind, account: name, data: reason ? JSON.stringify({ reason }) : null };
      const root = await accepted(
        underRoot(batch, fields, sender, () => {
          stillOpen(batch, name).frozen = frozen;
        }),
      );
      return replyOf(batch, name, root);
    },
  });
}

export const freeze = freezing('freeze', true);

export const unfreeze = freezing('unfreeze', false);

/** What is left goes to `to`, or else the linked account, or else outside the bank. */
export const closing = defineCommand({
  kind: 'closing',
  schema: () => z.strictObject({ account: accountId, to: accountId.optional() }),
  accounts: ({ account, to }) => [account, to],
  needsApproval(batch, { account }) {
    const { balance, accrued } = stillOpen(batch, account);
    const moved = balance + roundAccrual(accrued, 'toward_zero');
    return isLarge(batch.bank, moved < 0n ? -moved : moved);
  },
  describe(batch, { account: subject, to }) {
    const { status, balance, linkedAccount } = batch.books.get(subject);
    return {
      title: `Close ${subject}, settling with ${to ?? linkedAccount ?? 'outside'}`,
      subject: ['closing', subject],
      changes: [
        { scope: 'account', subject, key: 'status', before: status, after: 'closed' },
        balanceChange(batch, subject, -balance),
      ],
    };
  },
  async run(batch, { account: name, to }, sender) {
    const root = await accepted(
      underRoot(batch, { kind: 'closing', account: name }, sender, (occasion) => {
        const account = stillOpen(batch, name);
        batch.runner.close(account, occasion, to ?? account.linkedAccount);
      }),
    );
    return replyOf(batch, name, root);
  },
});
