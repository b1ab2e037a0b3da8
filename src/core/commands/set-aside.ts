/** The way out for a blocked account whose rules cannot be mended: it is closed without them, so that days close. */

import { sql } from 'slonik';
import { z } from 'zod';
import { formatDay, formatInstant } from '../../values/calendar/day.js';
import { column } from '../../postgres/driver/columns.js';
import { accrualOf, MINOR_UNIT, roundAccrual } from '../../values/money/accrual.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs, max, min } from '../../values/money/decimal.js';
import { Refusal } from '../../values/errors.js';
import { retrying } from '../../postgres/accounts/blocks.js';
import { carryToClosing, readLastPosition } from '../../postgres/accounts/last-position.js';
import { table } from '../../postgres/bank.js';
import { accountId, shortText } from '../../values/names.js';
import type { Account } from '../runner/account.js';
import { refuseIfClosed } from '../runner/links.js';
import type { Draft } from '../runner/draft.js';
import { LEDGER, type Occasion } from '../runner/effects.js';
import { underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import { accepted, defineCommand } from './command.js';
import { isLarge } from './payments.js';

/** What one posting can store. */
const LARGEST_PART = accrualOf(10n ** 18n);

function blockedAccount({ books }: Batch, name: string): Account {
  const account = books.getEvenIfBlocked(name);
  refuseIfClosed(account);
  if (!books.isBlocked(name)) throw new Refusal('not_blocked', `${name} is not blocked, so close it instead`);
  return account;
}

/** Its last balance, and the interest that it had accrued by then. */
async function worthOf(batch: Batch, name: string): Promise<Amount> {
  const { balance, accrued } = await readLastPosition(
    batch.transaction,
    batch.bank,
    blockedAccount(batch, name),
  );
  return balance + roundAccrual(accrued, 'toward_zero');
}

/** Straight on the draft, since the runner would tell the account's rules. */
function closeIntoSuspense(draft: Draft, account: Account, occasion: Occasion, reason: string): void {
  const valueDate = occasion.today;
  const empty = (step: string): void =>
    draft.post(account, occasion, { step, valueDate, basis: { reason } }, -account.balance, LEDGER.suspense);
  empty('set_aside');
  // It may be blocked because its interest would overflow its balance, so that is posted in parts which fit.
  for (let part = 1; abs(account.accrued) >= MINOR_UNIT; part += 1) {
    const [step, accrual] = [`apply.${part}`, max(min(account.accrued, LARGEST_PART), -LARGEST_PART)];
    draft.postInterest(
      account,
      occasion,
      { step, valueDate },
      { step, accrual, rounding: 'toward_zero', remainder: 'carry' },
    );
    empty(`set_aside.${part}`);
  }
  Object.assign(account, { status: 'closed', accrued: 0n, arrears: 0n });
  draft.cancel(account.name, null);
}

function readWaitingPayments({ transaction, bank }: Batch, { id }: Account): Promise<readonly number[]> {
  return transaction.anyFirst(sql.type(z.object({ id: column.number }))`
    select cause_id as id from ${table(bank, 'payments')} where deferred and payer_id = ${id}
      and (select status from ${table(bank, 'events')} where id = cause_id) = 'waiting'`);
}

export const setAside = defineCommand({
  kind: 'set_aside',
  schema: () =>
    z.strictObject({ account: accountId, reason: shortText.refine((text) => text !== '', 'is required') }),
  accounts: ({ account }) => [account],
  needsApproval: async (batch, { account }) =>
    batch.bank.approvals.settings || isLarge(batch.bank, abs(await worthOf(batch, account))),
  async describe(batch, { account: subject }) {
    const amount = formatAmount(await worthOf(batch, subject), batch.bank.currency);
    const before = blockedAccount(batch, subject).status;
    return {
      title: `Close ${subject} without its rules, setting ${amount} aside in suspense`,
      subject: ['closing', subject],
      changes: [{ scope: 'account', subject, key: 'status', before, after: 'closed' }],
    };
  },
  async run(batch, { account: name, reason }, sender) {
    const { transaction, bank, runner, today } = batch;
    const account = blockedAccount(batch, name);
    const { day, balance, accrued } = await readLastPosition(transaction, bank, account);
    const waiting = await readWaitingPayments(batch, account);
    const data = JSON.stringify({ reason, rules_ran_until: formatDay(day) });
    const { id, at } = await accepted(
      underRoot(batch, { kind: 'set_aside', account: name, data }, sender, (occasion) => {
        runner.draft.touch(account);
        Object.assign(account, { balance, accrued });
        closeIntoSuspense(runner.draft, account, occasion, reason);
        const why = { code: 'account_closed', detail: `${name} was set aside` };
        for (const payment of waiting)
          runner.draft.effects.failures.push({ payment, payer: account, at: occasion.now, ...why });
      }),
    );
    // Its retry finds nothing owed, and lifts the block. Any account that was waiting for it can then go on too.
    batch.writes.push(carryToClosing(bank, account, day, today), retrying(bank));
    batch.work.push({ kind: 'sequence' });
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
