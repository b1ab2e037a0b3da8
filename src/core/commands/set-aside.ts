/** The way out for a blocked account whose rules cannot be mended: it is closed without them, so that days close. */

import { z } from 'zod';
import { formatDay, formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { accrualOf, MINOR_UNIT, roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs, max, min } from '../../values/money/decimal.js';
import { accountId, shortText } from '../../values/names.js';
import { underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { Account } from '../runner/account.js';
import type { Draft } from '../runner/draft.js';
import { LEDGER, type EventContext } from '../runner/effects.js';
import { refuseIfClosed } from '../runner/links.js';
import { accepted, defineCommand } from './command.js';
import { isLarge } from './payments.js';

/** What one posting can store. */
const LARGEST_PART = accrualOf(10n ** 18n);

function blockedAccount({ accounts }: Batch, name: string): Account {
  const account = accounts.getEvenIfBlocked(name);
  refuseIfClosed(account);
  if (!accounts.isBlocked(name))
    throw new Refusal('not_blocked', `${name} is not blocked, so close it instead`);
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
  Object.assign(account, { status: 'closed', accrued: 0n, arrears: 0n });
  draft.cancel(account.name, null);
}

export const setAside = defineCommand({
  kind: 'set_aside',
  schema: () =>
    z.strictObject({ account: accountId, reason: shortText.refine((text) => text !== '', 'is required') }),
  accounts: ({ account }) => [account],
  needsApproval: (batch, { account }) =>
    batch.bank.approvals.settings || isLarge(batch.bank, abs(worthOf(batch, account))),
  describe(batch, { account: subject }) {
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
    const account = blockedAccount(batch, name);
    const { day, balance, accrued } = store.read('lastPosition', name);
    const waiting = store.read('deferredPayments', name);
    const data = JSON.stringify({ reason, rules_ran_until: formatDay(day) });
    const { id, at } = accepted(
      underRoot(batch, { kind: 'set_aside', account: name, data }, sender, (context) => {
        runner.draft.touch(account);
        Object.assign(account, { balance, accrued });
        closeIntoSuspense(runner.draft, account, context, reason);
        const why = { code: 'account_closed', detail: `${name} was set aside` };
        for (const payment of waiting)
          runner.draft.effects.failures.push({ payment, payer: account, at: context.now, ...why });
      }),
    );
    batch.changes.setAside.set(account, day);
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
