/**
 * The one place where rules are asked and their intents carried out, for the pass, the cascade and the
 * sequence alike. It works in memory. Call it inside `draft.attempt`, which catches refusals and faults.
 */

import { isDeepStrictEqual } from 'node:util';
import type { Day } from '../../calendar/day.js';
import type { Amount } from '../../money/amount.js';
import { reasonOf, Refusal } from '../../rules/errors.js';
import type { Intent, Transfer } from '../../rules/intents.js';
import type { Json } from '../../rules/json.js';
import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf, type Point } from '../../rules/parameters/history.js';
import type { Facts, Movement, Opening, Product, Terms } from '../../rules/product.js';
import type { Account } from './account.js';
import { admit, sameAccount } from './admission.js';
import { closeCycleByDefault, openByDefault, prePostingByDefault } from './defaults.js';
import { Draft, type Entry } from './draft.js';
import { pointOf, type Occasion } from './effects.js';
import { parseState, RuleFacts, type Rulebook } from './facts.js';
import { Fault, NotLoaded } from './fault.js';
import { ALLOWED, type Hook } from './hooks.js';
import { stepName } from './instance.js';
import { boundedJson, checkIntents } from './intent-checks.js';

/** Finds an account that `asker` wants to move money with, or throws a Refusal or a Fault. */
export type FindAccount = (name: string, asker: string) => Account;

/** One question to an account's rules. */
interface Call {
  readonly hook: Hook;
  readonly account: Account;
  readonly occasion: Occasion;
  /** Where its terms are read. */
  readonly point: Point;
  readonly day: Day;
}

type Question = (product: Product, facts: Facts) => readonly Intent[];

/** One side of a movement. */
interface Side {
  readonly account: Account;
  readonly entry: Entry;
  readonly amount: Amount;
  readonly other: Account | null;
}

/** How deep one rule's intents may call on others. A long run of arrears takes a level for each month. */
const MAX_NESTING = 700;

const NO_INTENTS: readonly Intent[] = [];

export class Runner {
  readonly draft = new Draft();
  readonly rulebook: Rulebook;
  readonly #find: FindAccount;
  #nesting = 0;

  constructor(rulebook: Rulebook, find: FindAccount) {
    this.rulebook = rulebook;
    this.#find = find;
  }

  /** Starts the occasion's day for an account that stands at the close of the day before. */
  startDay(account: Account, occasion: Occasion): void {
    this.draft.touch(account);
    account.earned = 0n;
    const call: Call = {
      hook: 'day',
      account,
      occasion,
      point: endOf(occasion.at - 1),
      day: occasion.today - 1,
    };
    this.#run(call, askDay);
  }

  /** Tells an account's rules what changed between its applied-to point and `point`, if anything did. */
  applyChange(account: Account, occasion: Occasion, point: Point): void {
    const since = { ...this.#call('parameterChange', account, occasion), point: account.appliedTo ?? point };
    this.draft.touch(account);
    account.appliedTo = point;
    const rules = this.rulebook.parameters.rulesOf(account.product, point, account.own) ?? account.rules;
    if (rules === account.rules) return this.#tellChange({ ...since, point }, this.#termsOf(since));
    const from = account.rules;
    const justBefore = { at: point.at, ordinal: point.ordinal - 1 };
    this.#run({ ...since, hook: 'closeCycle', point: justBefore }, (product, facts) =>
      product.closeCycle ? product.closeCycle(facts) : closeCycleByDefault(facts),
    );
    account.rules = rules;
    this.#run({ ...since, hook: 'changeVersion', point }, (product, facts) =>
      product.changeVersion
        ? product.changeVersion(facts, { rules: from, state: JSON.parse(account.state ?? '{}') as Json })
        : NO_INTENTS,
    );
  }

  open(account: Account, occasion: Occasion, opening: Opening): void {
    this.#run(this.#call('open', account, occasion), (product, facts) =>
      product.open ? product.open(facts, opening) : openByDefault(facts, opening),
    );
  }

  resume(account: Account, occasion: Occasion, step: string, data: Json): void {
    const name = stepName(step);
    this.#run(this.#call('resume', account, occasion), (product, facts) => {
      if (!product.resume) throw new Error(`it has no resume for step ${step}`);
      return product.resume(facts, { name, step, data });
    });
  }

  /** A payment or its reversal; null is outside the bank. Returns false if the payer's rules deferred it. */
  pay(
    from: Account | null,
    to: Account | null,
    amount: Amount,
    occasion: Occasion,
    kind: 'payment' | 'reversal',
    madeOn: Day = occasion.today,
  ): boolean {
    const entry = { step: kind, valueDate: occasion.today };
    const sides: Side[] = [];
    if (from) sides.push({ account: from, entry, amount: -amount, other: to });
    if (to) sides.push({ account: to, entry, amount, other: from });
    return this.#move(sides, occasion, kind, madeOn);
  }

  /** Closes an account at someone's request, paying what is left to `payee`; null is outside the bank. */
  close(account: Account, occasion: Occasion, payee: string | null): void {
    admit(account, -1n);
    const call = this.#call('close', account, occasion);
    this.#run(call, (product, facts) => (product.close ? product.close(facts) : closeCycleByDefault(facts)));
    if (account.status === 'closed') return;
    if (account.balance < 0n) throw new Refusal('balance_owed', `${account.name} must be repaid first`);
    const payOut = {
      kind: 'transfer',
      step: 'pay_out',
      amount: -account.balance,
      counterparty: payee,
    } as const;
    this.#carryOut(call, [payOut, { kind: 'close' }]);
  }

  /** Carries out intents that come from elsewhere than the account's rules, such as an adjustment. */
  instruct(account: Account, occasion: Occasion, intents: readonly Intent[]): void {
    this.#carryOut(this.#call('instruction', account, occasion), intents);
  }

  #call(hook: Hook, account: Account, occasion: Occasion): Call {
    const day = occasion.at === occasion.now ? occasion.today : this.rulebook.calendar.dayOf(occasion.at);
    return { hook, account, occasion, point: endOf(occasion.at), day };
  }

  #run(call: Call, question: Question): void {
    this.#carryOut(call, this.#ask(call, question));
  }

  #ask(call: Call, question: Question): readonly Intent[] {
    const { account, occasion, day } = call;
    const terms = this.#termsOf(call);
    const product = this.#productOf(account);
    return this.#answer(call, () =>
      question(product, new RuleFacts(this.rulebook, product, account, terms, occasion.at, day)),
    );
  }

  /** Runs a plugin's code and checks what it returns. Whatever goes wrong is its account's fault. */
  #answer(call: Call, code: () => readonly Intent[]): readonly Intent[] {
    try {
      return checkIntents(code());
    } catch (error) {
      throw faultOf(call, error);
    }
  }

  #productOf({ name, rules }: Account): Product {
    const product = this.rulebook.catalogue.product(rules);
    if (!product) throw new Fault(name, `this build lacks the rules ${rules}; see DAYBOOK_PLUGINS`);
    return product;
  }

  #termsOf(call: Call): Terms {
    const { account, point } = call;
    try {
      return this.rulebook.parameters.terms(account.product, account.rules, point, account.own);
    } catch (error) {
      this.#productOf(account);
      throw faultOf(call, error);
    }
  }

  #tellChange(call: Call, before: Terms): void {
    const after = this.#termsOf(call);
    if (after === before || isDeepStrictEqual(after, before)) return;
    this.#run(call, (product, facts) =>
      product.parameterChange ? product.parameterChange(facts, before) : NO_INTENTS,
    );
  }

  #carryOut(call: Call, intents: readonly Intent[]): void {
    try {
      if (++this.#nesting > MAX_NESTING) throw new Error('its intents call on each other without end');
      for (const intent of intents) this.#carryOutOne(call, intent);
    } catch (error) {
      throw error instanceof Refusal || error instanceof Fault || error instanceof NotLoaded
        ? error
        : faultOf(call, error);
    } finally {
      this.#nesting -= 1;
    }
  }

  #carryOutOne(call: Call, intent: Intent): void {
    const { account, occasion, hook } = call;
    if (!ALLOWED[hook].has(intent.kind)) throw new Error(`${hook} may not return a ${intent.kind} intent`);
    if (account.status === 'closed') throw new Error(`a ${intent.kind} intent follows the account's closing`);
    this.draft.touch(account);
    switch (intent.kind) {
      case 'accrue':
        account.accrued += intent.accrual;
        if (hook === 'day') account.earned = (account.earned ?? 0n) + intent.accrual;
        return;
      case 'post':
        return this.draft.post(account, occasion, entryOf(call, intent), intent.amount, intent.ledgerAccount);
      case 'post_interest':
        return this.draft.postInterest(account, occasion, entryOf(call, intent), intent);
      case 'transfer':
        return this.#transfer(call, intent);
      case 'refuse':
        throw new Refusal(intent.code, reasonOf(intent.detail));
      case 'defer':
        return;
      case 'keep':
        account.state = boundedJson(intent.state, 'its state');
        parseState(this.#productOf(account), account.state);
        return;
      case 'arrears':
        account.arrears = intent.amount;
        return;
      case 'set':
        return this.#set(call, intent.key, intent.value);
      case 'continue':
        return this.draft.park(account.name, occasion, intent.at, intent.step, intent.data ?? null, hook);
      case 'cancel':
        return this.draft.cancel(account.name, intent.step);
      case 'send':
        return this.draft.send(account.name, occasion, intent, null);
      case 'ask':
      case 'call':
      case 'open':
      case 'status':
        throw new Error(`only a workflow may return a ${intent.kind} intent`);
      case 'close':
        if (account.balance !== 0n) throw new Error('it would close an account that has a balance');
        Object.assign(account, { status: 'closed', accrued: 0n, arrears: 0n });
        return this.draft.cancel(account.name, null);
    }
  }

  #set({ account, occasion }: Call, key: string, given: Json): void {
    const point = pointOf(occasion);
    const value = JSON.parse(boundedJson(given, `the value of ${key}`)) as Json;
    // Giving up a value that the account does not have is no change, and leaves no setting.
    const held = account.own ? ownValuesAt(account.own, endOf(point.at)) : {};
    if (value === null && (held[key] ?? null) === null) return;
    const [problem] =
      value === null
        ? []
        : this.rulebook.parameters.ownProblems(account.product, point, { ...held, [key]: value });
    if (problem?.path[0] === key || key === 'rules') {
      throw new Error(
        `it cannot set ${key}: ${problem?.message ?? 'only a dated setting changes a version'}`,
      );
    }
    const call = { ...this.#call('parameterChange', account, occasion), point: endOf(point.at) };
    const before = this.#termsOf(call);
    const setting = { ...point, key, value, cause: occasion.cause };
    const settings = account.own?.settings ?? [];
    const later = settings.findIndex(({ at }) => at > point.at);
    const inOrder = settings.toSpliced(later < 0 ? settings.length : later, 0, setting);
    account.own = { opening: account.own?.opening ?? null, settings: inOrder };
    account.appliedTo = point;
    this.draft.effects.settings.push({ ...setting, account, occasion });
    this.#tellChange(call, before);
  }

  #transfer(call: Call, intent: Transfer): void {
    const { account, occasion } = call;
    const { amount, counterparty } = intent;
    const failure = this.draft.attempt(() => {
      if (amount === 0n) return;
      if (counterparty === account.name) throw sameAccount(counterparty);
      if (amount < 0n && call.hook !== 'open') admit(account, amount);
      const other = counterparty === null ? null : this.#find(counterparty, account.name);
      const entry = entryOf(call, intent);
      this.draft.move(account, occasion, entry, amount, other);
      if (!other) return;
      // One cause may bring money to an account from several others, so its step names the source.
      const mirrored = { step: `${entry.step}.${account.name}`, valueDate: entry.valueDate };
      this.#move(
        [{ account: other, entry: mirrored, amount: -amount, other: account }],
        occasion,
        'transfer',
      );
    });
    if (failure instanceof Fault) throw failure;
    const { accepted, refused } = intent;
    const next = failure ? refused && (() => refused(failure.code)) : accepted;
    if (next) return this.#carryOut(call, this.#answer(call, next));
    if (!failure) return;
    throw call.hook === 'resume' ? new Error(`step ${intent.step} was refused: ${failure.message}`) : failure;
  }

  /** Asks each side's rules, moves the money, then tells them. Returns false if the payer deferred it. */
  #move(
    sides: readonly Side[],
    occasion: Occasion,
    kind: Movement['kind'],
    madeOn: Day = occasion.today,
  ): boolean {
    for (const { account, amount } of sides) admit(account, amount);
    for (const side of sides) {
      const call = this.#call('prePosting', side.account, occasion);
      const movement = movementOf(side, kind, madeOn);
      const intents = this.#ask(call, (product, facts) =>
        product.prePosting ? product.prePosting(facts, movement) : prePostingByDefault(facts, movement),
      );
      this.#carryOut(call, intents);
      if (!intents.some((intent) => intent.kind === 'defer')) continue;
      if (kind === 'payment' && side.amount < 0n) return false;
      throw faultOf(call, new Error('only a payment out of the account can be deferred'));
    }
    for (const { account, entry, amount, other } of sides)
      this.draft.move(account, occasion, entry, amount, other);
    for (const side of sides) {
      if (!this.#productOf(side.account).postPosting) continue;
      this.#run(this.#call('postPosting', side.account, occasion), (product, facts) =>
        product.postPosting ? product.postPosting(facts, movementOf(side, kind, madeOn)) : NO_INTENTS,
      );
    }
    return true;
  }
}

function askDay(product: Product, facts: Facts): readonly Intent[] {
  return product.day(facts);
}

function entryOf({ day }: Call, { step, valueDate = day, basis }: Partial<Entry> & { step: string }): Entry {
  return { step, valueDate, basis };
}

function movementOf({ amount, other }: Side, kind: Movement['kind'], madeOn: Day): Movement {
  return { amount, counterparty: other?.name ?? null, kind, madeOn };
}

function faultOf({ account, hook }: Call, error: unknown): Fault {
  return new Fault(account.name, `${account.rules} ${hook}: ${reasonOf(error)}`);
}
