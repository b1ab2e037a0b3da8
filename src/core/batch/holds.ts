/** What happens to holds in a batch. Each function keeps a hold, its account's `held` and its expiry in step. */

import { formatInstant } from '../../values/calendar/day.js';
import type { ChangeData } from '../../values/change-types.js';
import { Refusal } from '../../values/errors.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { remainingOf, type Hold } from '../holds/hold.js';
import { ordinalOf } from '../ordinal.js';
import type { DueEvent, Origin } from '../record.js';
import type { Account } from '../runner/account.js';
import { sameAccount } from '../runner/admission.js';
import { HOLD_EXPIRY, type EventContext } from '../runner/effects.js';
import type { Manner } from '../runner/movements.js';
import { underRoot, type Outcome } from './acts.js';
import type { Batch } from './batch.js';

/** Before every other continuation of its instant, so that an instalment due then finds the money free. */
const EXPIRY_ORDINAL = ordinalOf('continuation') - 1;

/** What rules say of an account that no payment can leave, whatever its funds. */
const LOCKED_IN = new Set(['term_not_ended', 'withdrawal_not_allowed']);

/** Undoes a payment that was made only to see whether it could be. */
const REHEARSED = new Refusal('rehearsed', 'The payment would be made');

export function findHold({ changes, store }: Batch, id: number): Hold {
  const hold = changes.holds.get(id) ?? store.read('hold', id);
  if (!hold) throw new Refusal('unknown_hold', `There is no hold ${id}`);
  return hold;
}

export function placeHold(
  batch: Batch,
  asked: Pick<Hold, 'account' | 'to' | 'reference' | 'amount' | 'expiresAt'>,
  origin: Origin,
): Outcome {
  const { account, to, reference, amount, expiresAt } = asked;
  return underRoot(batch, { kind: 'hold', account }, origin, (context) => {
    const hold: Hold = {
      id: context.cause,
      account,
      to,
      reference,
      amount,
      captured: 0n,
      status: 'held',
      expiresAt,
    };
    judge(batch, hold, 0n, context);
    reserve(batch, account, amount);
    batch.runner.draft.parkOwn(account, context, expiresAt, EXPIRY_ORDINAL, HOLD_EXPIRY);
    batch.changes.holds.set(hold.id, hold);
    batch.runner.draft.announce(context, account, 'hold.placed', () => dataOf(batch, hold));
  });
}

/** Throws whatever a payment of all that remains would meet, were what the hold has `reserved` so far set free. */
export function judge(batch: Batch, hold: Hold, reserved: Amount, context: EventContext): void {
  const payer = batch.accounts.getUnclosed(hold.account);
  if (batch.bank.catalogue.product(payer.rules)?.holds === false) throw notAllowed(payer);
  rehearse(batch, hold, remainingOf(hold), context, { reference: hold.reference ?? undefined }, reserved);
}

/** Makes a payment between the hold's accounts, and undoes it. Throws unless it was made at once. */
export function rehearse(
  batch: Batch,
  { account, to }: Hold,
  amount: Amount,
  context: EventContext,
  manner: Manner,
  freed: Amount = 0n,
): void {
  const { accounts, runner } = batch;
  const [payer, payee] = [accounts.get(account), to === null ? null : accounts.get(to)];
  if (payer === payee) throw sameAccount(account);
  const outcome = runner.draft.attempt(() => {
    reserve(batch, account, -freed);
    return runner.pay(payer, payee, amount, context, 'payment', undefined, manner)
      ? REHEARSED
      : notAllowed(payer);
  });
  if (outcome === REHEARSED) return;
  throw outcome instanceof Refusal && LOCKED_IN.has(outcome.code) ? notAllowed(payer) : (outcome as Error);
}

function notAllowed({ name }: Account): Refusal {
  return new Refusal('hold_not_allowed', `Money cannot leave ${name} on demand, so it takes no holds`);
}

function reserve({ accounts, runner }: Batch, name: string, more: Amount): void {
  const account = accounts.getEvenIfBlocked(name);
  runner.draft.touch(account);
  account.held += more;
}

/** The part of a change that an attempt undoes if it fails. Once it has succeeded, call `noteChange`. */
export function changeReserve(batch: Batch, before: Hold, after: Hold): void {
  reserve(batch, before.account, remainingOf(after) - remainingOf(before));
  if (before.status === 'held' && after.status !== 'held')
    batch.runner.draft.cancel(before.account, HOLD_EXPIRY, before.id);
}

export function noteChange(batch: Batch, before: Hold, after: Hold, cause: number): void {
  keep(batch, before, after, cause);
  batch.changes.holdChanges.push({ hold: after.id, cause });
}

/** A hold ends once, though a forced capture may follow. */
function keep(batch: Batch, before: Hold, after: Hold, cause: number): void {
  const [{ draft }, { account, status }, context] = [batch.runner, after, { cause, now: batch.now }];
  batch.changes.holds.set(after.id, after);
  if (status === 'held') draft.announce(context, account, 'hold.changed', () => dataOf(batch, after));
  else if (before.status === 'held')
    draft.announce(context, account, 'hold.ended', () => ({ ...dataOf(batch, after), status }));
}

function dataOf({ bank: { currency } }: Batch, hold: Hold): ChangeData<'hold.placed'> {
  return {
    hold: hold.id,
    to: hold.to,
    amount: formatAmount(hold.amount, currency),
    captured: formatAmount(hold.captured, currency),
    reference: hold.reference,
    expires_at: formatInstant(hold.expiresAt),
  };
}

/** Runs a hold's expiry. The account's rules are not asked, so it cannot fail. */
export function expireHold(batch: Batch, event: DueEvent): void {
  const hold = findHold(batch, event.root_id);
  reserve(batch, hold.account, -remainingOf(hold));
  keep(batch, hold, { ...hold, status: 'expired' }, hold.id);
  batch.changes.ended.push(event);
}
