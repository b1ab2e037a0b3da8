/** The way out for a blocked account whose rules cannot be mended: it is closed without them, so that days close. */

import { z } from 'zod';
import type { Point } from '../../rules/parameters/history.js';
import { formatDay, formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { accrualOf, MINOR_UNIT, roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs, max, min } from '../../values/money/decimal.js';
import { accountId, shortText } from '../../values/names.js';
import { underRoot } from '../batch/acts.js';
import { BEFORE_ALL, type Batch } from '../batch/batch.js';
import { noteChange } from '../batch/holds.js';
import type { Reply } from '../batch/keys.js';
import type { OpeningRow } from '../blueprint.js';
import type { Account } from '../runner/account.js';
import type { Draft } from '../runner/draft.js';
import { LEDGER, type EventContext } from '../runner/effects.js';
import { refuseIfFrozen } from '../runner/admission.js';
import { refuseIfClosed } from '../runner/links.js';
import type { AnswerOf } from '../store.js';
import { accepted, defineCommand, type Sender } from './command.js';
import { isLarge } from './payments.js';

/** What one posting can store. */
const LARGEST_PART = accrualOf(10n ** 18n);

function blockedAccount({ accounts }: Batch, name: string): Account {
  const account = accounts.getEvenIfBlocked(name);
  refuseIfClosed(account);
  if (!accounts.isBlocked(name))
    throw new Refusal('not_blocked', `${name} is not blocked, so close it instead`);
  refuseIfFrozen(account, -1n, true);
  return account;
}

/** Its last balance, and the interest that it had accrued by then. */
function worthOf(batch: Batch, name: string): Amount {
  const { balance, accrued } = batch.store.read('lastPosition', blockedAccount(batch, name).name);
  return balance + roundAccrual(accrued, 'toward_zero');
}

/** Straight on the draft, since the runner would tell the account's rules. */
function closeIntoSuspense(draft: Draft, account: Account, context: EventContext, reason: string): void {
  const valueDate = context.today;
  const empty = (step: string): void =>
    draft.post(account, context, { step, valueDate, basis: { reason } }, -account.balance, LEDGER.suspense);
  empty('set_aside');
  // It may be blocked because its interest would overflow its balance, so that is posted in parts which fit.
  for (let part = 1; abs(account.accrued) >= MINOR_UNIT; part += 1) {
    const [step, accrual] = [`apply.${part}`, max(min(account.accrued, LARGEST_PART), -LARGEST_PART)];
    draft.postInterest(
      account,
      context,
      { step, valueDate },
      { step, accrual, rounding: 'toward_zero', remainder: 'carry' },
    );
    empty(`set_aside.${part}`);
  }
  account.held = 0n;
  draft.close(account, context);
}

/** The scenario's row that the bank stands at, if it would open this account and its rules fail. */
function blockedOpening({ accounts, store }: Batch, name: string): AnswerOf<'blockedOpening'> {
  return accounts.peek(name) ? null : store.read('blockedOpening', name);
}

/** The account never joins the books, so it has nothing to set aside. Its row is listed as refused. */
function refuseOpening(batch: Batch, row: OpeningRow & Point, reason: string, sender: Sender): Reply {
  const { account, balance: amount } = row;
  const fields = { kind: 'set_aside', data: JSON.stringify({ reason, opening: account }) };
  const { id, at } = accepted(underRoot(batch, fields, sender, () => undefined));
  const refusal = new Refusal('rules_failed', `${account} was set aside before it opened: ${reason}`);
  batch.changes.refusals.push({
    at: row.at,
    ordinal: row.ordinal,
    kind: 'opening',
    from: null,
    to: account,
    amount,
    refusal,
  });
  batch.changes.lastRow = row;
  batch.changes.freesBlocked = true;
  batch.stopAt(BEFORE_ALL);
  const nothing = formatAmount(0n, batch.bank.currency);
  return {
    cause_id: id,
    at: formatInstant(at),
    account,
    amount: nothing,
    ledger_account: LEDGER.suspense,
    reason,
  };
}

export const setAside = defineCommand({
  kind: 'set_aside',
  schema: () =>
    z.strictObject({
      account: accountId,
      reason: shortText.refine((text) => text !== '', 'is required').describe('For the record'),
    }),
  accounts: ({ account }) => [account],
  needsApproval: (batch, { account }) =>
    batch.bank.approvals.settings ||
    isLarge(batch.bank, abs(blockedOpening(batch, account)?.balance ?? worthOf(batch, account))),
  describe(batch, { account: subject }) {
    if (blockedOpening(batch, subject))
      return { title: `Refuse the opening of ${subject}`, subject: ['closing', subject], changes: [] };
    const amount = formatAmount(worthOf(batch, subject), batch.bank.currency);
    const before = blockedAccount(batch, subject).status;
    return {
      title: `Close ${subject} without its rules, setting ${amount} aside in suspense`,
      subject: ['closing', subject],
      changes: [{ scope: 'account', subject, key: 'status', before, after: 'closed' }],
    };
  },
  run(batch, { account: name, reason }, sender) {
    const { bank, runner, store } = batch;
    const row = blockedOpening(batch, name);
    if (row) return refuseOpening(batch, row, reason, sender);
    const account = blockedAccount(batch, name);
    const { day, balance, accrued } = store.read('lastPosition', name);
    const waiting = store.read('deferredPayments', name);
    const holds = store.read('liveHolds', name);
    const data = JSON.stringify({ reason, rules_ran_until: formatDay(day) });
    const { id, at } = accepted(
      underRoot(batch, { kind: 'set_aside', account: name, data }, sender, (context) => {
        runner.draft.touch(account);
        Object.assign(account, { balance, accrued });
        closeIntoSuspense(runner.draft, account, context, reason);
        const why = { code: 'account_closed', detail: `${name} was set aside` };
        for (const payment of waiting)
          runner.draft.failPayment({ payment, payer: account, at: context.now, ...why });
      }),
    );
    for (const hold of holds)
      noteChange(batch, hold, { ...hold, status: hold.expiresAt <= at ? 'expired' : 'voided' }, id);
    batch.changes.setAside.set(account, day);
    batch.changes.freesBlocked = true;
    const amount = formatAmount(balance + roundAccrual(accrued, 'toward_zero'), bank.currency);
    return {
      cause_id: id,
      at: formatInstant(at),
      account: name,
      amount,
      ledger_account: LEDGER.suspense,
      reason,
    };
  },
});
