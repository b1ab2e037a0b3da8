import { formatInstant, type Day, type Instant } from '../../calendar/day.js';
import { accrualOf, roundAccrual } from '../../money/accrual.js';
import type { Amount } from '../../money/amount.js';
import { abs } from '../../money/decimal.js';
import { Refusal } from '../../rules/errors.js';
import type { Post, PostInterest } from '../../rules/intents.js';
import { ordinalOf } from '../events/order.js';
import type { Account } from './account.js';
import { Effects, LEDGER, type Occasion, type Posting } from './effects.js';
import { Fault } from './fault.js';
import type { Hook } from './hooks.js';
import { boundedJson } from './intent-checks.js';

/** Payments stop at 10^15. Interest may carry a balance past that, up to what the column holds. */
const MAX_STORED_BALANCE = 10n ** 18n;

const MAX_DEPTH = 100;

/** What a posting says, apart from its amount and its other side. */
export interface Entry extends Pick<Post, 'step' | 'basis'> {
  readonly valueDate: Day;
}

/** Changes to accounts and their effects, held in memory. Each attempt leaves all of its own or none. */
export class Draft {
  readonly effects = new Effects();
  /** Each account as it was before the present attempt first changed it. */
  #undo: [Account, Account][] = [];
  /** Where the outermost attempt's effects begin. */
  #start = this.effects.mark();
  #nesting = 0;

  /** Runs `work`. If it is refused or faults, undoes it and returns why. Attempts may nest. */
  attempt(work: () => void): Refusal | Fault | undefined {
    const [outerUndo, outerStart, mark] = [this.#undo, this.#start, this.effects.mark()];
    const undo: [Account, Account][] = (this.#undo = []);
    if (this.#nesting++ === 0) this.#start = mark;
    try {
      work();
      if (this.#nesting > 1) outerUndo.push(...undo);
      return undefined;
    } catch (error) {
      for (const [account, before] of undo.toReversed()) Object.assign(account, before);
      this.effects.rewind(mark);
      if (error instanceof Refusal || error instanceof Fault) return error;
      throw error;
    } finally {
      this.#nesting -= 1;
      this.#undo = outerUndo;
      this.#start = outerStart;
    }
  }

  /** Call before changing an account, so that the change can be undone. */
  touch(account: Account): void {
    if (!this.#undo.some(([touched]) => touched === account)) this.#undo.push([account, { ...account }]);
  }

  post(account: Account, occasion: Occasion, entry: Entry, amount: Amount, ledgerAccount: string): void {
    this.#write(account, occasion, entry, amount, ledgerAccount, null, null);
  }

  /** One side of a movement: against another account, or with none, against cash. */
  move(account: Account, occasion: Occasion, entry: Entry, amount: Amount, other: Account | null): void {
    this.#write(account, occasion, entry, amount, other ? LEDGER.transfers : LEDGER.cash, other, null);
  }

  postInterest(account: Account, occasion: Occasion, entry: Entry, intent: PostInterest): void {
    const { accrual, rounding, rate = null } = intent;
    const amount = roundAccrual(accrual, rounding);
    this.touch(account);
    account.accrued -= intent.remainder === 'drop' ? accrual : accrualOf(amount);
    const ledgerAccount = amount > 0n ? LEDGER.interestExpense : LEDGER.interestIncome;
    this.#write(account, occasion, entry, amount, ledgerAccount, null, { accrual, rounding, rate });
  }

  park(
    account: string,
    occasion: Occasion,
    at: Instant,
    step: string,
    data: object | null,
    hook?: Hook,
  ): void {
    if (at < occasion.at) {
      throw new Fault(account, `step ${step} would continue in the past, at ${formatInstant(at)}`);
    }
    const depth = at === occasion.at ? occasion.depth + 1 : 0;
    if (depth > MAX_DEPTH) {
      throw new Fault(account, `step ${step} ends a chain of over ${MAX_DEPTH} continuations at one instant`);
    }
    const { parked } = this.effects;
    for (let index = this.#start.parked; index < parked.length; index += 1) {
      if (parked[index]?.account === account && parked[index]?.step === step) throw repeated(account, step);
    }
    const text = data === null ? null : boundedJson(data, `the data of step ${step}`);
    parked.push({ account, occasion, at, ordinal: ordinalFor(depth, hook), step, data: text, depth });
  }

  cancel(account: string, step: string | null): void {
    this.effects.cancellations.push({ account, step, parkedBefore: this.effects.parked.length });
  }

  #write(
    account: Account,
    occasion: Occasion,
    { step, valueDate, basis }: Entry,
    amount: Amount,
    ledgerAccount: string,
    counterparty: Account | null,
    interest: Posting['interest'],
  ): void {
    if (amount === 0n) return;
    const { postings } = this.effects;
    for (let index = this.#start.postings; index < postings.length; index += 1) {
      if (postings[index]?.account === account && postings[index]?.step === step) {
        throw repeated(account.name, step);
      }
    }
    const balance = account.balance + amount;
    if (abs(balance) > MAX_STORED_BALANCE)
      throw new Fault(account.name, `step ${step} overflows the balance`);
    this.touch(account);
    account.balance = balance;
    postings.push({
      account,
      occasion,
      step,
      amount,
      balance,
      valueDate,
      ledgerAccount,
      counterparty,
      rules: account.rules,
      interest,
      basis: basis === undefined ? null : boundedJson(basis, `the basis of step ${step}`),
    });
  }
}

/**
 * A continuation at the instant that parks it waits for the rest of its parent's kind. So a loan finds a linked
 * account that opens after it, and many accounts that each go on at once still share a batch. The deepest runs
 * first, so that a chain which branches without end still reaches the limit.
 */
function ordinalFor(depth: number, hook: Hook | undefined): number {
  if (depth > 0 && hook === 'open') return ordinalOf('payment') - 1;
  const isChained = depth > (hook === 'resume' ? 0 : 1);
  return ordinalOf('continuation', isChained ? MAX_DEPTH + 1 - depth : 0);
}

export function repeated(account: string, step: string): Fault {
  return new Fault(account, `step ${step} is repeated under one cause; number a recurring step`);
}
