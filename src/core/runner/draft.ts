import { formatInstant, type Day, type Instant } from '../../values/calendar/day.js';
import { accrualOf, roundAccrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import { Refusal } from '../../values/errors.js';
import type { Ask, Basis, Post, PostInterest, Postpone, Send } from '../../rules/intents.js';
import { type Json, type Values } from '../../values/json.js';
import { ordinalOf } from '../ordinal.js';
import { copyOfChangeable, type Account, type Changeable } from './account.js';
import {
  Effects,
  LEDGER,
  type EventContext,
  type FailedPayment,
  type Mark,
  type Parked,
  type Posting,
} from './effects.js';
import { Fault } from './fault.js';
import type { Hook } from './hooks.js';
import type { Instance } from './instance.js';
import { boundedJson, MAX_STORED } from './intent-checks.js';
import type { ChangeData, ChangeType } from '../../values/change-types.js';

const MAX_DEPTH = 100;

/** What a posting says, apart from its amount and its other side. */
export interface Entry extends Pick<Post, 'step' | 'basis'> {
  readonly valueDate: Day;
}

/** A payment's own fields are read from its row. */
type Announced<Type extends ChangeType> = Type extends `payment.${string}`
  ? Omit<ChangeData<Type>, keyof ChangeData<'payment.made'>>
  : ChangeData<Type>;

/** Changes to accounts and their effects, held in memory. Each attempt leaves all of its own or none. */
export class Draft {
  readonly effects = new Effects();
  /** The accounts that the open attempts have changed, and a copy of each from before. */
  readonly #touched: Account[] = [];
  readonly #before: Changeable[] = [];
  /** Where the innermost attempt's part of those begins. */
  #firstTouched = 0;
  /** Where the outermost attempt's effects begin. */
  #start = this.effects.mark();
  #nesting = 0;
  /** Whether anyone will be able to read the postings one by one. */
  keepsPostings = true;
  /** Whether the bank has a feed of changes. */
  announces = false;
  #postponement: Postpone | undefined;

  /** Runs `work`. If it faults, or throws or returns a refusal, undoes it and returns why. Attempts may nest. */
  attempt(work: () => unknown, mark = this.effects.mark()): Refusal | Fault | undefined {
    const outerFirst = this.#firstTouched;
    this.#firstTouched = this.#touched.length;
    if (this.#nesting++ === 0) this.#start = mark;
    try {
      const result = work();
      if (!(result instanceof Refusal)) return undefined;
      this.#undo(mark);
      return result;
    } catch (error) {
      this.#undo(mark);
      if (error instanceof Refusal || error instanceof Fault) return error;
      throw error;
    } finally {
      this.#firstTouched = outerFirst;
      if (--this.#nesting === 0) while (this.#touched.pop()) this.#before.pop();
    }
  }

  /** Begins work that nobody will undo, in place of an attempt: if it fails, its accounts are given up. */
  beginOutright(): void {
    this.#start = this.effects.mark();
  }

  /**
   * Runs one of several movements under one cause. Rules name their steps as if theirs were the only one, so any
   * step that an earlier movement has used gains `suffix`.
   */
  apart(suffix: string, work: () => void): void {
    const [outer, own] = [this.#start, this.effects.mark()];
    this.#start = own;
    try {
      work();
    } finally {
      this.#start = outer;
    }
    const { postings, parked, messages } = this.effects;
    renameRepeats(postings, outer.postings, own.postings, suffix);
    renameRepeats(parked, outer.parked, own.parked, suffix);
    renameRepeats(messages, outer.messages, own.messages, suffix);
  }

  /** Call before changing an account, so that the change can be undone. */
  touch(account: Account): void {
    if (this.#nesting === 0) return;
    const touched = this.#touched;
    for (let index = this.#firstTouched; index < touched.length; index += 1)
      if (touched[index] === account) return;
    touched.push(account);
    this.#before.push(copyOfChangeable(account));
  }

  post(account: Account, context: EventContext, entry: Entry, amount: Amount, ledgerAccount: string): void {
    this.#write(account, context, entry, amount, ledgerAccount, null, null);
  }

  /** One side of a movement: against another account, or with none, against cash. */
  move(account: Account, context: EventContext, entry: Entry, amount: Amount, other: Account | null): void {
    this.#write(account, context, entry, amount, other ? LEDGER.transfers : LEDGER.cash, other, null);
  }

  postInterest(account: Account, context: EventContext, entry: Entry, intent: PostInterest): void {
    const { accrual, rounding, rate = null } = intent;
    const amount = roundAccrual(accrual, rounding);
    this.touch(account);
    const taken = intent.remainder === 'drop' ? accrual : accrualOf(amount);
    account.accrued = taken === account.accrued ? 0n : account.accrued - taken;
    const ledgerAccount = amount > 0n ? LEDGER.interestExpense : LEDGER.interestIncome;
    this.#write(account, context, entry, amount, ledgerAccount, null, { accrual, rounding, rate });
  }

  /** Adds to the basis of a posting that the present attempt has made. */
  note(account: Account, step: string | undefined, more: Basis): void {
    const { postings } = this.effects;
    const index = postings.findLastIndex((each) => each.account === account && each.step === step);
    const posting = postings[index];
    if (!posting) throw new Error('there is no posting to note it on');
    const basis = { ...(JSON.parse(posting.basis ?? '{}') as Basis), ...more };
    postings[index] = { ...posting, basis: boundedJson(basis, `the basis of step ${step}`) };
  }

  park(
    account: string,
    context: EventContext,
    at: Instant,
    step: string,
    data: object | null,
    hook?: Hook,
    workflow: string | null = null,
  ): void {
    if (at < context.at) {
      throw new Fault(account, `step ${step} would continue in the past, at ${formatInstant(at)}`);
    }
    const depth = at === context.at ? context.depth + 1 : 0;
    if (depth > MAX_DEPTH) {
      throw new Fault(account, `step ${step} ends a chain of over ${MAX_DEPTH} continuations at one instant`);
    }
    const ordinal = ordinalFor(depth, hook);
    const text = dataText(step, data);
    this.#park({ account, context, at, ordinal, step, data: text, depth, workflow, status: 'pending' });
  }

  /** Parks a step that Daybook runs itself, such as a hold's expiry. */
  parkOwn(
    account: string,
    context: EventContext,
    at: Instant,
    ordinal: number,
    step: string,
    given?: object,
  ): void {
    const data = given ? JSON.stringify(given) : null;
    this.effects.parked.push({
      account,
      context,
      at,
      ordinal,
      step,
      data,
      depth: 0,
      workflow: null,
      status: 'pending',
    });
  }

  /** The continuation that is running stays parked. Its effects would name an event whose instant then moves. */
  postpone(context: EventContext, intent: Postpone): void {
    if (intent.at <= context.at) throw new Error('a continuation can only be postponed to a later instant');
    const { postings, parked } = this.effects;
    if (postings.length > this.#start.postings || parked.length > this.#start.parked)
      throw new Error('a continuation that has posted or parked cannot be postponed');
    this.#postponement = intent;
  }

  /** How the continuation that has just run asked to run again, if it did. */
  takePostponement(): Postpone | undefined {
    const intent = this.#postponement;
    this.#postponement = undefined;
    return intent;
  }

  /** Parks a human step. */
  ask({ account, workflow, startedBy }: Instance, context: EventContext, intent: Ask): void {
    const { step, data = null, details = {}, person = null, role = 'checker', until } = intent;
    if (until !== undefined && until <= context.at)
      throw new Error(`step ${step} needs a deadline that is ahead`);
    const question = {
      text: intent.question,
      details: JSON.parse(boundedJson(details, `the details of step ${step}`)) as Values,
      person,
      role,
      until: until ?? null,
      maker: startedBy,
    };
    const place = { at: null, ordinal: ordinalOf('continuation'), depth: 0, status: 'waiting' } as const;
    this.#park({ account, context, ...place, step, data: dataText(step, data), workflow, question });
  }

  send(
    account: string,
    context: EventContext,
    intent: Send & { kind: 'send' | 'call' },
    instance: Instance | null,
  ): void {
    const { type, endpoint = 'default' } = intent;
    const gatedAs = intent.kind === 'call' ? 'action' : intent.draft ? 'draft' : null;
    const step = gatedAs ? `${gatedAs}:${intent.step}` : intent.step;
    const { messages } = this.effects;
    if (messages.slice(this.#start.messages).some((each) => each.account === account && each.step === step)) {
      throw repeated(account, step);
    }
    const data = JSON.parse(dataText(step, intent.data ?? null) ?? '{}') as Json;
    const once = gatedAs === 'draft' && intent.atOnce === true;
    messages.push({ account, context, step, endpoint, type, data, gatedAs, once, instance });
  }

  /** Adds a change to the feed, after the postings made so far. `data` is called only where there is a feed. */
  announce<Type extends ChangeType>(
    { cause, now: at }: Pick<EventContext, 'cause' | 'now'>,
    account: string | null,
    type: Type,
    data: () => Announced<Type>,
  ): void {
    if (!this.announces) return;
    const { announcements, postings } = this.effects;
    announcements.push({ type, account, cause, at, data: data(), postingsBefore: postings.length });
  }

  failPayment(failure: FailedPayment): void {
    const { payment, payer, at, code, detail } = failure;
    this.effects.failures.push(failure);
    this.announce({ cause: payment, now: at }, payer.name, 'payment.failed', () => ({ code, detail }));
  }

  /** Closes an account that is empty, and cancels its continuations. */
  close(account: Account, context: EventContext): void {
    Object.assign(account, { status: 'closed', accrued: 0n, arrears: 0n });
    this.cancel(account.name, null);
    this.announce(context, account.name, 'account.closed', () => ({ product: account.product }));
  }

  cancel(account: string, step: string | null, instance: number | null = null): void {
    this.effects.cancellations.push({ account, step, instance, parkedBefore: this.effects.parked.length });
  }

  #undo(mark: Mark): void {
    while (this.#touched.length > this.#firstTouched)
      Object.assign(this.#touched.pop() as Account, this.#before.pop());
    this.effects.rewind(mark);
  }

  #park(row: Parked): void {
    const { parked } = this.effects;
    const { account, step } = row;
    for (let index = this.#start.parked; index < parked.length; index += 1) {
      if (parked[index]?.account === account && parked[index]?.step === step) throw repeated(account, step);
    }
    parked.push(row);
  }

  #write(
    account: Account,
    context: EventContext,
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
    // Payments stop at 10^15. Interest may carry a balance past that, up to what the column holds.
    if (MAX_STORED.isPassedBy(balance)) throw new Fault(account.name, `step ${step} overflows the balance`);
    this.touch(account);
    account.balance = balance;
    postings.push({
      account,
      context,
      step,
      amount,
      balance,
      valueDate,
      ledgerAccount,
      counterparty,
      rules: account.rules,
      interest,
      basis: basis === undefined ? null : basisText(step, basis),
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

function basisText(step: string, basis: Basis): string {
  return boundedJson(basis, `the basis of step ${step}`);
}

function renameRepeats(
  effects: { account: unknown; step: string }[],
  first: number,
  own: number,
  suffix: string,
): void {
  const earlier = effects.slice(first, own);
  for (const [index, effect] of effects.slice(own).entries()) {
    if (earlier.some(({ account, step }) => account === effect.account && step === effect.step))
      effects[own + index] = { ...effect, step: `${effect.step}.${suffix}` };
  }
}

function dataText(step: string, data: object | null): string | null {
  return data === null ? null : boundedJson(data, `the data of step ${step}`);
}

export function repeated(account: string, step: string): Fault {
  return new Fault(account, `step ${step} is repeated under one cause; number a recurring step`);
}
