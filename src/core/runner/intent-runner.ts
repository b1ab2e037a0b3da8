/** Carries intents out on a draft. One that moves money or sets a value asks the rules again, in turn. */

import { reasonOf, Refusal } from '../../values/errors.js';
import type { Intent, Post, Transfer } from '../../rules/intents.js';
import type { Json } from '../../values/json.js';
import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf } from '../../rules/parameters/history.js';
import { sameTerms } from '../../rules/parameters/terms.js';
import type { Facts, Product, Terms } from '../../rules/product.js';
import type { Account } from './account.js';
import { admit, sameAccount } from './admission.js';
import {
  answer,
  ask,
  callOn,
  faultOf,
  NO_INTENTS,
  productOf,
  termsOf,
  type Call,
  type ProductRule,
} from './call.js';
import type { Draft, Entry } from './draft.js';
import { pointOf } from './effects.js';
import type { Rulebook } from './facts.js';
import { Fault, NotLoaded } from './fault.js';
import { heldRefusal, refuseIfHeld } from './funds.js';
import { ALLOWED } from './hooks.js';
import { boundedJson, checkInstant, checkInteger, MAX_STORED } from './intent-checks.js';
import { movementOf, Movements, type Side } from './movements.js';
import { announceOwnRates } from './rate-changes.js';
import { keptBy } from './state.js';

/** Finds an account that `asker` wants to move money with, or throws a Refusal or a Fault. Null is the outside. */
export type FindAccount = (name: string, asker: string, transfer: Transfer) => Account | null;

/** How deep one rule's intents may call on others. A long run of arrears takes a level for each month. */
const MAX_NESTING = 700;

export class IntentRunner {
  readonly movements: Movements;
  readonly #rulebook: Rulebook;
  readonly #draft: Draft;
  readonly #find: FindAccount;
  #nesting = 0;

  constructor(rulebook: Rulebook, draft: Draft, find: FindAccount) {
    this.#rulebook = rulebook;
    this.#draft = draft;
    this.#find = find;
    this.movements = new Movements(rulebook, draft, this);
  }

  run<Given>(call: Call, rule: ProductRule<Given>, given?: Given): void {
    this.carryOut(call, ask(this.#rulebook, call, rule, given));
  }

  /** `before` are the terms that the account was last told of, which may be from long ago. */
  tellChange(call: Call, before: Terms, own: readonly string[]): void {
    if (own.length > 0 && this.#draft.announces) {
      const justBefore = { at: call.point.at, ordinal: call.point.ordinal - 1 };
      announceOwnRates(this.#rulebook, this.#draft, call, termsOf(this.#rulebook, call, justBefore));
    }
    this.#tellChange(call, before, own);
  }

  #tellChange(call: Call, before: Terms, own: readonly string[]): void {
    const after = termsOf(this.#rulebook, call);
    if (own.length === 0 && sameTerms(after, before)) return;
    this.run(call, askChange, { before, own });
  }

  carryOut(call: Call, intents: readonly Intent[]): void {
    if (intents.length === 0) return;
    const allowed = this.#rulebook.catalogue.hasPlugins ? ALLOWED[call.hook] : undefined;
    try {
      if (++this.#nesting > MAX_NESTING) throw new Error('its intents call on each other without end');
      this.#draft.touch(call.account);
      for (const intent of intents) {
        if (allowed?.has(intent.kind) === false)
          throw new Error(`${call.hook} may not return a ${intent.kind} intent`);
        this.#carryOutOne(call, intent);
      }
    } catch (error) {
      throw error instanceof Refusal || error instanceof Fault || error instanceof NotLoaded
        ? error
        : faultOf(call, error);
    } finally {
      this.#nesting -= 1;
    }
  }

  #carryOutOne(call: Call, intent: Intent): void {
    const { account, context, hook } = call;
    const { kind } = intent;
    if (account.status === 'closed') throw new Error(`a ${kind} intent follows the account's closing`);
    switch (kind) {
      case 'accrue':
        checkInteger(intent.accrual, 'an accrual');
        account.accrued += intent.accrual;
        if (hook === 'day')
          account.earned = account.earned ? account.earned + intent.accrual : intent.accrual;
        return;
      case 'post':
        return this.#post(call, intent);
      case 'post_interest':
        checkInteger(intent.rate ?? 0n, 'a rate', MAX_STORED);
        return this.#draft.postInterest(account, context, entryOf(call, intent), intent);
      case 'transfer':
        return this.#transfer(call, intent);
      case 'refuse':
        throw new Refusal(intent.code, reasonOf(intent.detail));
      case 'defer':
        return;
      case 'fail_payment': {
        const why = { code: intent.code, detail: reasonOf(intent.detail) };
        return this.#draft.failPayment({ payment: context.cause, payer: account, at: context.now, ...why });
      }
      case 'announce':
        return this.#announce(call, intent);
      case 'note':
        return this.#draft.note(account, call.posted, intent.basis);
      case 'keep':
        account.state = keptBy(productOf(this.#rulebook, account), intent.state);
        return;
      case 'arrears':
        account.arrears = intent.amount;
        return;
      case 'set':
        return this.#set(call, intent.key, intent.value);
      case 'continue':
        checkInstant(intent.at, 'a continuation');
        return this.#draft.park(account.name, context, intent.at, intent.step, intent.data ?? null, hook);
      case 'postpone':
        return this.#draft.postpone(context, intent);
      case 'cancel':
        return this.#draft.cancel(account.name, intent.step);
      case 'send':
        return this.#draft.send(account.name, context, intent, null);
      case 'ask':
      case 'call':
      case 'open':
      case 'status':
      case 'verified':
        throw new Error(`only a workflow may return a ${kind} intent`);
      case 'close':
        if (intent.payee !== undefined) throw new Error('only a workflow may give a closing a payee');
        refuseCallbacks(intent);
        refuseIfHeld(account);
        if (account.balance !== 0n) throw new Error('it would close an account that has a balance');
        return this.#draft.close(account, context);
    }
  }

  /** Apart, since a closure would have every other intent pay for its variables. */
  #announce({ account, context }: Call, { type, data }: Intent & { kind: 'announce' }): void {
    this.#draft.announce(context, account.name, type, () => data);
  }

  /** A posting that the account's own rules did not ask for is an adjustment, and they are told of it. */
  #post(call: Call, intent: Post): void {
    refuseCallbacks(intent);
    const { account, context } = call;
    const [entry, { amount, ledgerAccount }] = [entryOf(call, intent), intent];
    if (call.hook !== 'instruction' || amount === 0n)
      return this.#draft.post(account, context, entry, amount, ledgerAccount);
    const side = { account, entry, amount, other: null, ledgerAccount };
    this.run(callOn(this.#rulebook, 'preAdjustment', account, context), (product, facts) =>
      product.preAdjustment
        ? product.preAdjustment(facts, movementOf(side, 'adjustment', context.today))
        : NO_INTENTS,
    );
    this.#draft.post(account, context, entry, amount, ledgerAccount);
    this.movements.tell(side, context, 'adjustment', context.today);
  }

  #set({ account, context, hook }: Call, key: string, given: Json): void {
    const point = pointOf(context);
    const value = JSON.parse(boundedJson(given, `the value of ${key}`)) as Json;
    // Giving up a value that the account does not have is no change, and leaves no setting.
    const held = account.own ? ownValuesAt(account.own, endOf(point.at)) : {};
    if (value === null && (held[key] ?? null) === null) return;
    const { parameters } = this.#rulebook;
    const values = { ...held, [key]: value };
    // The account's own rules know what a value of theirs is for; anyone else's must be one that takes effect.
    const isByOwnRules = hook !== 'instruction';
    const [problem] = isByOwnRules
      ? parameters.ownProblems(account.product, point, values)
      : parameters.settingProblems(account.product, point, values, key, true);
    // They cannot know that their product has no value to fall back on, and then the account keeps its own.
    if (isByOwnRules && value === null && problem?.path[0] === key) return;
    if (problem?.path[0] === key || key === 'rules') {
      throw new Error(
        `it cannot set ${key}: ${problem?.message ?? 'only a dated setting changes a version'}`,
      );
    }
    const call = callOn(this.#rulebook, 'parameterChange', account, context, undefined, endOf(point.at));
    const before = termsOf(this.#rulebook, call);
    const setting = { ...point, key, value, cause: context.cause };
    const settings = account.own?.settings ?? [];
    const later = settings.findIndex(({ at }) => at > point.at);
    const inOrder = settings.toSpliced(later < 0 ? settings.length : later, 0, setting);
    account.own = { opening: account.own?.opening ?? null, settings: inOrder };
    account.appliedTo = point;
    this.#draft.effects.settings.push({ ...setting, account, context });
    if (this.#draft.announces) announceOwnRates(this.#rulebook, this.#draft, call, before);
    this.#tellChange(call, before, [key]);
  }

  #transfer(call: Call, intent: Transfer): void {
    const refusal = this.#tryTransfer(call, intent);
    const next = refusal ? intent.refused?.bind(undefined, refusal.code, refusal.message) : intent.accepted;
    if (next) return this.carryOut(call, answer(this.#rulebook, call, next));
    if (!refusal) return;
    throw call.hook === 'resume' ? new Error(`step ${intent.step} was refused: ${refusal.message}`) : refusal;
  }

  /** A refusal leaves nothing changed. */
  #tryTransfer(call: Call, intent: Transfer): Refusal | undefined {
    const { account, context, hook } = call;
    const { amount, counterparty, ledgerAccount, step, valueDate = call.day, basis: given } = intent;
    const forHolds = account.held > 0n && this.#refusalForHolds(call, intent);
    if (forHolds) return forHolds;
    if (amount === 0n) return undefined;
    if (counterparty === account.name) return sameAccount(counterparty);
    let other: Account | null;
    try {
      // A freeze stops what the account would collect, as it stops what others would pay in.
      if (amount < 0n ? hook !== 'open' : account.frozen && counterparty !== null) admit(account, amount);
      other = counterparty === null ? null : this.#find(counterparty, account.name, intent);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
    const basis = typeof given !== 'function' ? given : this.#draft.keepsPostings ? given() : undefined;
    const own = { account, entry: { step, valueDate, basis }, amount, other, ledgerAccount };
    if (other || hook === 'instruction') return this.#askToMove(call, own, intent.type);
    this.movements.book(own, context);
    return undefined;
  }

  /** An account's rules have already agreed to a transfer of their own, but not to anyone else's. */
  #askToMove({ context, hook }: Call, own: Side, type: string | undefined): Refusal | undefined {
    const { account, entry, amount, other } = own;
    const sides = hook === 'instruction' ? [own] : [];
    if (other) {
      // One cause may bring money to an account from several others, so its step names the source.
      const mirrored = { step: `${entry.step}.${account.name}`, valueDate: entry.valueDate };
      sides.push({ account: other, entry: mirrored, amount: -amount, other: account, manner: { type } });
    }
    const failure = this.#draft.attempt(() => {
      if (hook !== 'instruction') this.movements.book(own, context);
      return this.movements.attempt(sides, context, 'transfer', context.today);
    });
    if (failure instanceof Fault) throw failure;
    return failure;
  }

  /** Not even an account's own rules may send away what is held. One that pays out nothing may be about to close. */
  #refusalForHolds(
    { account, context }: Call,
    { amount, counterparty, refused }: Transfer,
  ): Refusal | undefined {
    const isPayOut = amount < 0n || (amount === 0n && refused !== undefined);
    if (!isPayOut || account.balance + amount >= account.held) return undefined;
    const movement = { amount, counterparty, kind: 'transfer', madeOn: context.today } as const;
    return heldRefusal(this.#rulebook, account, context, movement);
  }
}

function askChange(
  product: Product,
  facts: Facts,
  { before, own }: { before: Terms; own: readonly string[] },
): readonly Intent[] {
  return product.parameterChange ? product.parameterChange(facts, before, own) : NO_INTENTS;
}

/** Nothing judges what an account's own rules post or close, so these would never be called. */
function refuseCallbacks({ accepted, refused }: Pick<Transfer, 'accepted' | 'refused'>): void {
  if (accepted ?? refused)
    throw new Error('only a workflow may give accepted or refused to a post or a close');
}

function entryOf({ day }: Call, { step, valueDate = day, basis }: Partial<Entry> & { step: string }): Entry {
  return { step, valueDate, basis };
}
