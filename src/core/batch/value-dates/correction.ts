/** Books today what was due on an earlier day, with the difference between two runs of each account: without it, and with. */

import { isDeepStrictEqual } from 'node:util';
import type { Basis } from '../../../rules/intents.js';
import { formatDay, type Day } from '../../../values/calendar/day.js';
import { entryOf } from '../../../values/collections.js';
import { InvalidInput, Refusal, refusalOfLeg } from '../../../values/errors.js';
import { accrualOf, type Accrual } from '../../../values/money/accrual.js';
import type { Amount } from '../../../values/money/amount.js';
import type { Batch } from '../batch.js';
import type { PastContinuation, Corrected } from '../../history.js';
import type { Account } from '../../runner/account.js';
import { productOf } from '../../runner/call.js';
import { cancels, type EventContext } from '../../runner/effects.js';
import { Fault } from '../../runner/fault.js';
import { heldRefusal } from '../../runner/funds.js';
import { stepName } from '../../runner/instance.js';
import { readState } from '../../runner/state.js';
import { readPast, type PastMovement } from './past.js';
import { lastUnit } from './asking.js';
import { collectorsOf, correctCharges, Funds } from './avoided-charges.js';
import { Rerun } from './rerun.js';

const MAX_DAYS_BACK = 366;

export const INTEREST_CORRECTION = 'interest.correction';

/** What a value date did to one account. All of it is positive where it is in the customer's favour, but `earned`. */
export interface Correction extends Corrected {
  readonly cause: number;
  readonly account: Account;
  /** The interest from the value date until the day of booking, without the payment. */
  readonly was: Accrual;
  /** What the payment adds to interest paid, and to interest earned, on the day of booking. */
  readonly paid: Accrual;
  readonly earned: Accrual;
  /** What it adds to interest that has been posted, and to the accrual. */
  readonly posted: Amount;
  readonly accrued: Accrual;
}

/** One account's side of a payment, a leg or an adjustment. */
export interface DatedSide extends Omit<PastMovement, 'at' | 'cause' | 'counterparty' | 'madeOn'> {
  readonly account: Account;
  readonly other: Account | null;
  readonly basis?: Basis;
  readonly leg?: number | undefined;
}

/** Throws unless a new payment or adjustment may have this value date. */
export function checkValueDate({ today }: Batch, valueDate: Day): void {
  if (valueDate > today) throw new InvalidInput(`value_date: is after today, ${formatDay(today)}`);
  if (valueDate < today - MAX_DAYS_BACK)
    throw new Refusal('too_far_back', `A value date can be at most ${MAX_DAYS_BACK} days back`);
}

/** For a day before today. Call it inside an attempt, as its last act. The rules judge each side as of that day. */
export function bookDated(
  batch: Batch,
  sides: readonly DatedSide[],
  context: EventContext,
  valueDate: Day,
  isForced: boolean,
): void {
  const { draft } = batch.runner;
  const accounts = [...new Set(sides.map(({ account }) => account))];
  // Every look-up comes first, since one that has to be loaded starts this again.
  const pasts = accounts.map((account) => {
    if (valueDate < account.opened) throw beforeFirstDay(account);
    const past = readPast(batch, account, valueDate);
    if ('at' in past.start && valueDate < batch.bank.calendar.dayOf(past.start.at))
      throw beforeFirstDay(account);
    const collectors = collectorsOf(batch, account, valueDate).filter(
      (each) => !accounts.includes(each.account),
    );
    return { account, past, collectors };
  });

  const at = batch.bank.calendar.startOf(valueDate);
  const runs = pasts.map(({ account, past, collectors }) => {
    const own = sides.filter((side) => side.account === account);
    const added = own.map((side) => {
      return {
        ...side,
        at,
        cause: context.cause,
        counterparty: side.other?.name ?? null,
        madeOn: valueDate,
        isDated: true,
      };
    });
    const drawn = own.reduce((sum, { kind, amount }) => (kind === 'adjustment' ? sum : sum - amount), 0n);
    const needsFunds = drawn > 0n && !isForced;
    const funds = collectors.length > 0 ? ([new Funds(), new Funds()] as const) : undefined;
    const [without, withIt] = unlessFailing(account, () => [
      new Rerun(batch, account, past, { onStep: funds?.[0].onStep }),
      new Rerun(
        batch,
        account,
        { ...past, movements: [...past.movements, ...added] },
        { watchedFrom: needsFunds ? valueDate : undefined, onStep: funds?.[1].onStep },
      ),
    ]);
    checkFaithful(batch, account, without, withIt);
    checkAccepted(without, withIt, added, isForced);
    return { account, past, without, withIt, needsFunds, collectors, funds };
  });

  for (const { account, other, step, amount, ledgerAccount, basis: given } of sides) {
    const noted = runs
      .find((each) => each.account === account)
      ?.withIt.notedOn({ cause: context.cause, step });
    const entry = { step, valueDate, basis: (given ?? noted) && { ...given, ...noted } };
    if (other || ledgerAccount === undefined) draft.move(account, context, entry, amount, other);
    else draft.post(account, context, entry, amount, ledgerAccount);
  }
  const corrections = runs.map(({ account, past, without, withIt, needsFunds }) => {
    for (const [number, paid] of withIt.cleared) {
      const wasPaid =
        without.cleared.has(number) || past.ownMoney.some(({ step }) => step === `instalment.${number}`);
      if (!wasPaid) draft.announce(context, account.name, 'instalment.paid', () => paid);
    }
    const correction = correct(batch, account, context, valueDate, without, withIt);
    if (needsFunds && account.held > 0n) {
      const before = { ...account, balance: account.balance + 1n };
      const refusal = heldRefusal(batch.rulebook, before, context, lastUnit(context.today));
      if (refusal) throw refusal;
    }
    return correction;
  });
  for (const { collectors, funds } of runs)
    if (funds) for (const each of collectors) correctCharges(batch, each, funds, context, valueDate);
  batch.changes.corrections.push(...corrections);
}

function beforeFirstDay({ name }: Account): Refusal {
  return new Refusal('too_far_back', `The value date is before the first day of ${name}`);
}

/** Rules that fail on a day that is over have stopped nothing real, so the account is not blocked. */
function unlessFailing({ name }: Account, run: () => [Rerun, Rerun]): [Rerun, Rerun] {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    throw new Refusal('not_correctable', `${name} cannot be run again from that day: ${error.message}`);
  }
}

function isSameState({ rulebook }: Batch, a: Account, b: Account): boolean {
  const product = productOf(rulebook, a);
  return a.state === b.state || isDeepStrictEqual(readState(product, a.state), readState(product, b.state));
}

/** The run without the payment must arrive at the account as it is, or the difference could not be trusted. */
function checkFaithful(batch: Batch, real: Account, without: Rerun, withIt: Rerun): void {
  const run = without.account;
  const isFaithful =
    run.status !== 'closed' &&
    (['rules', 'balance', 'accrued', 'arrears'] as const).every((key) => run[key] === real[key]) &&
    (isSameState(batch, run, real) || isSameState(batch, run, withIt.account));
  if (!isFaithful) {
    const why = 'its postings and terms since then do not account for how it stands';
    throw new Refusal('not_correctable', `${real.name} cannot be run again from that day: ${why}`);
  }
  if (!isDeepStrictEqual(without.settings, withIt.settings))
    throw new Refusal('not_correctable', `The rules of ${real.name} would have changed its terms`);
}

/** The rules must take it, and still take all that they took after it. Funds are judged at each day's end. */
function checkAccepted(
  without: Rerun,
  withIt: Rerun,
  added: readonly (PastMovement & DatedSide)[],
  isForced: boolean,
): void {
  const refusedBefore = new Set(
    [...without.refusals.keys()].map(({ at, cause, step }) => `${at} ${cause} ${step}`),
  );
  for (const [movement, refusal] of withIt.refusals) {
    const { code, message } = refusal;
    const side = added.find((each) => each === movement);
    const isExcused = side ? isForced : !movement.isDeferred;
    if (code === 'insufficient_funds' && isExcused) continue;
    if (side) throw side.leg === undefined ? refusal : refusalOfLeg(refusal, side.leg);
    if (!refusedBefore.has(`${movement.at} ${movement.cause} ${movement.step}`))
      throw new Refusal(
        code,
        `Money that moved on ${formatDay(movement.madeOn)} would have been refused: ${message}`,
      );
  }
  if (withIt.shortOn !== undefined) {
    const { name } = withIt.account;
    throw new Refusal('insufficient_funds', `${name} did not have that much on ${formatDay(withIt.shortOn)}`);
  }
}

function correct(
  batch: Batch,
  account: Account,
  context: EventContext,
  valueDate: Day,
  without: Rerun,
  withIt: Rerun,
): Correction {
  const { draft } = batch.runner;
  const entry = { valueDate: context.today, basis: { value_date: formatDay(valueDate) } };
  const charges = new Map<string, { name: string; ledgerAccount: string; amount: Amount }>();
  let posted = 0n;
  for (const [run, sign] of [
    [withIt, 1n],
    [without, -1n],
  ] as const) {
    for (const { step, ledgerAccount, amount, interest } of run.ownPostings) {
      const name = stepName(step);
      if (interest) posted += sign * amount;
      else
        entryOf(charges, `${name} ${ledgerAccount}`, () => ({ name, ledgerAccount, amount: 0n })).amount +=
          sign * amount;
    }
  }
  const intent = {
    kind: 'post_interest',
    step: INTEREST_CORRECTION,
    rounding: 'toward_zero',
    remainder: 'carry',
  } as const;
  draft.postInterest(
    account,
    context,
    { ...entry, step: intent.step },
    { ...intent, accrual: accrualOf(posted) },
  );
  const steps = new Set([INTEREST_CORRECTION]);
  for (const { name, ledgerAccount, amount } of charges.values()) {
    const step = `${name}.correction${steps.has(`${name}.correction`) ? `.${steps.size}` : ''}`;
    steps.add(step);
    draft.post(account, context, { ...entry, step }, amount, ledgerAccount);
  }

  const { status, balance, accrued, arrears, state } = withIt.account;
  if (account.balance !== balance)
    throw new Error(`the correction of ${account.name} does not reach its balance`);
  draft.touch(account);
  Object.assign(account, { accrued, arrears });
  if (!isSameState(batch, without.account, withIt.account)) account.state = state;
  if (status === 'closed') batch.runner.instruct(account, context, [{ kind: 'close' }]);
  else repark(batch, account, context, without.parked, withIt.parked);
  return {
    cause: context.cause,
    account,
    valueDate,
    bookedOn: context.today,
    was: without.interestSince(valueDate),
    paid: withIt.paid - without.paid,
    earned: withIt.earned - without.earned,
    posted,
    accrued: accrued - without.account.accrued,
  };
}

/** Leaves parked what the payment would have left parked. */
function repark(
  { runner: { draft } }: Batch,
  { name }: Account,
  context: EventContext,
  before: readonly PastContinuation[],
  after: readonly PastContinuation[],
): void {
  const isIn = (list: readonly PastContinuation[], { at, step, data }: PastContinuation): boolean =>
    list.some((each) => each.at === at && each.step === step && each.data === data);
  const dropped = before.filter((each) => !isIn(after, each));
  for (const { step } of dropped) draft.cancel(name, step);
  const isCancelled = ({ step }: PastContinuation): boolean =>
    dropped.some((each) =>
      cancels({ account: name, step: each.step, instance: null, parkedBefore: 0 }, step, null),
    );
  for (const { at, step, data } of after.filter((each) => !isIn(before, each) || isCancelled(each)))
    draft.park(name, context, at, step, JSON.parse(data ?? 'null') as object | null);
}
