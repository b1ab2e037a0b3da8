/**
 * A value date on an account that others collect from. What they collected stands, but a fee for a collection that
 * the money would have met is taken back, and is charged again if the money is.
 */

import { formatDay, type Day, type Instant } from '../../../values/calendar/day.js';
import { Refusal } from '../../../values/errors.js';
import type { Amount } from '../../../values/money/amount.js';
import type { Account } from '../../runner/account.js';
import { LEDGER, type EventContext, type Posting } from '../../runner/effects.js';
import { Fault } from '../../runner/fault.js';
import type { Batch } from '../batch.js';
import { hasFunds } from './asking.js';
import { AVOIDED, isOpening, readPast, type Past, type PastMovement } from './past.js';
import { Rerun } from './rerun.js';

export interface Collector {
  readonly account: Account;
  readonly past: Past;
}

/** Those that collect from the payer, and can be run again. */
export function collectorsOf(batch: Batch, payer: Account, valueDate: Day): Collector[] {
  return batch.store.read('dependants', payer.name).flatMap((name) => {
    const account = batch.accounts.peek(name);
    if (
      account?.linkedAccount !== payer.name ||
      account.status === 'closed' ||
      batch.accounts.isBlocked(name)
    )
      return [];
    if (batch.bank.catalogue.product(account.rules)?.link !== 'collects') return [];
    return ifPossible(() => ({ account, past: readPast(batch, account, valueDate) })) ?? [];
  });
}

/** What a payer had to pay from, through one run of it. */
export class Funds {
  readonly #standings: { readonly from: Instant; readonly account: Account }[] = [];
  /** What runs of its collectors have added to its balance. */
  readonly #moved: { readonly from: Instant; readonly amount: Amount }[] = [];

  /** At one instant a collection comes before any payment, unless that is dated. */
  readonly onStep = (at: Instant, account: Account, movement?: PastMovement): void => {
    const from = Math.max(movement && !movement.isDated ? at + 1 : at, this.#standings.at(-1)?.from ?? at);
    this.#standings.push({ from, account: { ...account } });
  };

  /** The steps that a collector would have posted, had it collected from these funds since an instant. */
  stepsOf(batch: Batch, { account, past }: Collector, since: Instant): Set<string> {
    const ownMoney = past.ownMoney.filter((each) => each.at < since || isOpening(each));
    for (const { at, amount, counterparty } of past.ownMoney)
      if (at >= since && amount > 0n && counterparty !== null) this.#moved.push({ from: at + 1, amount });
    const transfers = (at: Instant, amount: Amount): boolean | undefined => {
      if (at < since || amount < 0n) return undefined;
      if (!this.#canPay(batch, at, amount)) return false;
      this.#moved.push({ from: at, amount: -amount });
      return true;
    };
    const { ownPostings } = new Rerun(batch, account, { ...past, ownMoney }, { transfers });
    return new Set(ownPostings.map(({ step }) => step));
  }

  #canPay({ rulebook }: Batch, at: Instant, amount: Amount): boolean {
    const account = this.#standings.findLast(({ from }) => from <= at)?.account;
    const moved = this.#moved.reduce((sum, each) => (each.from <= at ? sum + each.amount : sum), 0n);
    return !!account && hasFunds(rulebook, { ...account, balance: account.balance + moved - amount }, at);
  }
}

/** The payer's funds are given without the payment, and with it. */
export function correctCharges(
  batch: Batch,
  collector: Collector,
  funds: readonly [without: Funds, withIt: Funds],
  context: EventContext,
  valueDate: Day,
): void {
  const { account, past } = collector;
  const since = batch.bank.calendar.startOf(valueDate);
  const charges = ifPossible(() => {
    const [without, withIt] = [
      funds[0].stepsOf(batch, collector, since),
      funds[1].stepsOf(batch, collector, since),
    ];
    const real = new Rerun(batch, account, past).ownPostings;
    return real.filter(isFee).flatMap(({ step, amount }) => {
      if (without.has(step) === withIt.has(step)) return [];
      const takenBack = real.reduce(
        (sum, each) => (each.step === step + AVOIDED ? sum + each.amount : sum),
        0n,
      );
      return { step: step + AVOIDED, amount: (withIt.has(step) ? 0n : -amount) - takenBack };
    });
  });
  const basis = { value_date: formatDay(valueDate) };
  const posts = (charges ?? []).map(
    (each) => ({ kind: 'post', ...each, ledgerAccount: LEDGER.feeIncome, basis }) as const,
  );
  // Rules that refuse the adjustment keep their fee, and stop no payment to another account.
  batch.runner.draft.attempt(() => batch.runner.instruct(account, context, posts));
}

function isFee({ step, amount, ledgerAccount }: Posting): boolean {
  return amount < 0n && ledgerAccount === LEDGER.feeIncome && !step.endsWith(AVOIDED);
}

function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal || error instanceof Fault) return undefined;
    throw error;
  }
}
