/** What happens to standing orders in a batch: a run is parked, paid, tried again or given up. */

import { rolledData, rolledInstant } from '../../rules/rolling.js';
import { post } from '../../rules/intents.js';
import { formatDay, parseDay, type Day, type Instant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { parseAmount } from '../../values/money/amount.js';
import { min } from '../../values/money/decimal.js';
import { ordinalOf } from '../ordinal.js';
import { accountOf, dateOf, sourceOfRun, type OrderTerms, type Run } from '../orders/order.js';
import type { DueEvent } from '../record.js';
import { LEDGER, ORDER_RETRY, ORDER_RUN, type EventContext } from '../runner/effects.js';
import { Fault } from '../runner/fault.js';
import type { Batch } from './batch.js';
import { detailsFrom, pay, type Paying } from './paying.js';

const SECOND_TRY_MS = 14 * 3_600_000;

/** After every other continuation of its instant. Among orders, the oldest date goes first. */
function ordinalOfRun(date: Day): number {
  return ordinalOf('continuation', 2 ** 20 + date);
}

export function stepOfRun(number: number): string {
  return `${ORDER_RUN}.${number}`;
}

function park(
  batch: Batch,
  context: EventContext,
  step: string,
  at: Instant,
  run: Run,
  more?: object | null,
): void {
  const ordinal = ordinalOfRun(dateOf(run.terms, run.number) as Day);
  batch.runner.draft.parkOwn(accountOf(run.terms), context, at, ordinal, step, { ...run, ...more });
}

/** Parks the run for one of an order's dates, and returns when it is due. Undefined if the order has no such date. */
export function parkRun(
  batch: Batch,
  context: EventContext,
  terms: OrderTerms,
  number: number,
): Instant | undefined {
  const date = dateOf(terms, number);
  if (date === undefined) return undefined;
  const { calendar, parameters } = batch.rulebook;
  const at = rolledInstant(
    { at: context.at, calendar, businessDays: parameters.businessDays() },
    date,
    terms.roll,
  );
  park(batch, context, stepOfRun(number), at, { to: terms.to, terms, number }, rolledData(date, terms.roll));
  return at;
}

/** No account opens again once it has closed, so this is all that it takes for a closing to end an order. */
export function hasClosedSide({ accounts }: Batch, { from, to }: OrderTerms): boolean {
  return [from, to].some((name) => name !== null && accounts.peek(name)?.status === 'closed');
}

/** Runs a continuation of an order. After a Fault it has changed nothing, and is to be run again. */
export function runOrder(batch: Batch, event: DueEvent): Fault | undefined {
  const run = event.data as Run;
  const { terms, number, tried } = run;
  if (hasClosedSide(batch, terms)) return undefined;
  const context = batch.contextOf(event);
  const inTurn = batch.attempt(context.cause, () => {
    for (const name of [terms.from, terms.to]) if (name !== null) batch.awaitTurn(name, event.account);
  });
  if (inTurn instanceof Fault) return inTurn;

  const paying = payingOf(batch, run);
  const outcome = pay(batch, paying, {
    raisedBy: 'standing_order',
    source: sourceOfRun(event.root_id, number),
  });
  if (outcome instanceof Fault) return outcome;
  return batch.attempt(context.cause, () => {
    if (!tried && !hasClosedSide(batch, terms)) parkRun(batch, context, terms, number + 1);
    if (outcome instanceof Refusal) afterRefusal(batch, context, run, paying, outcome);
  }) as Fault | undefined;
}

function payingOf({ bank }: Batch, { terms, number }: Run): Paying {
  const { from, to, reference, from_ledger, to_ledger, type, external_id, metadata } = terms;
  return {
    from,
    to,
    amount: parseAmount(terms.amount, bank.currency),
    reference,
    details: detailsFrom({ from_ledger, to_ledger, type, external_id, metadata }),
    step: `standing_order.${number}`,
  };
}

function afterRefusal(batch: Batch, context: EventContext, run: Run, paying: Paying, refusal: Refusal): void {
  const { terms, number } = run;
  // A date that a block has kept waiting still has all of its tries.
  const tried = run.tried ?? {
    due: formatDay(batch.bank.calendar.dayOf(context.at)),
    until: formatDay(batch.today + terms.retry_days),
    times: 0,
  };
  const at = nextTry(batch, parseDay(tried.until));
  if (at !== undefined) {
    const again = { to: terms.to, terms, number, tried: { ...tried, times: tried.times + 1 } };
    return park(batch, context, `${ORDER_RETRY}.${number}.${again.tried.times}`, at, again);
  }
  const { from, to, amount } = paying;
  batch.runner.draft.announce(context, accountOf(terms), 'standing_order.failed', () => ({
    standing_order: context.cause,
    from,
    to,
    amount: terms.amount,
    due: tried.due,
    code: refusal.code,
    detail: refusal.message,
  }));
  if (from !== null && refusal.code === 'insufficient_funds') chargeUnpaid(batch, context, from, number);
  // The id that its payment would have had gives the refusal its place in the list.
  const ordinal = ordinalOf('continuation', batch.store.eventIds.take());
  batch.changes.refusals.push({ at: batch.now, ordinal, kind: 'standing_order', from, to, amount, refusal });
}

/** A day has two tries: at its first instant, and at 14:00. */
function nextTry({ bank: { calendar }, now, today }: Batch, lastDay: Day): Instant | undefined {
  const second = calendar.at(today, SECOND_TRY_MS);
  if (today <= lastDay && now < second) return second;
  return today < lastDay ? calendar.startOf(today + 1) : undefined;
}

/** It takes no more than the account has, so it never overdraws. The account's rules may refuse it, as any adjustment. */
function chargeUnpaid(
  { accounts, runner }: Batch,
  context: EventContext,
  payer: string,
  number: number,
): void {
  const account = accounts.get(payer);
  const fee = min(runner.unpaidFee(account, context), account.balance - account.held);
  if (fee <= 0n) return;
  const posting = post({
    step: `unpaid_fee.${number}`,
    amount: -fee,
    ledgerAccount: LEDGER.feeIncome,
    valueDate: context.today,
  });
  const failure = runner.draft.attempt(() => runner.instruct(account, context, [posting]));
  if (failure instanceof Fault) throw failure;
}
