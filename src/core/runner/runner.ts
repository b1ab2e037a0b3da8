/**
 * The one place where rules are asked and their intents carried out, for the pass, the cascade and the
 * sequence alike. It works in memory. Call it inside `draft.attempt`, which catches refusals and faults.
 */

import type { Day } from '../../values/calendar/day.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { reasonOf, Refusal } from '../../values/errors.js';
import type { Action, FindOffer } from '../../rules/action.js';
import type { Basis, Intent, Post } from '../../rules/intents.js';
import type { Json } from '../../values/json.js';
import { keysSetBetween } from '../../rules/parameters/epochs.js';
import { endOf, type Point } from '../../rules/parameters/history.js';
import type { Continuation, Facts, Opening, Product, Terms } from '../../rules/product.js';
import { bringIn } from '../../rules/products/deposits.js';
import type { Account } from './account.js';
import { admit } from './admission.js';
import { awaitBehaviour, behave, BEHAVIOUR_STEP } from './behaviour.js';
import { ask, callOn, NO_INTENTS, termsOf, type Call } from './call.js';
import { IntentRunner, type FindAccount } from './intent-runner.js';
import type { Manner, Side } from './movements.js';
import { closeCycleByDefault } from './defaults.js';
import { Draft } from './draft.js';
import { LEDGER, type EventContext } from './effects.js';
import type { Rulebook } from './facts.js';
import { refuseIfHeld } from './funds.js';
import { stepName } from './instance.js';
import { stateText } from './state.js';

/** The payment that a reversal takes back: its day, and what each side's rules noted on it. */
export interface TakenBack {
  readonly day: Day;
  readonly notedByPayer: Basis | undefined;
  readonly notedByPayee: Basis | undefined;
}

export class Runner {
  readonly draft = new Draft();
  readonly rulebook: Rulebook;
  readonly #intents: IntentRunner;

  constructor(rulebook: Rulebook, find: FindAccount) {
    this.rulebook = rulebook;
    this.#intents = new IntentRunner(rulebook, this.draft, find);
  }

  /** Starts the context's day for an account that stands at the close of the day before. */
  startDay(account: Account, context: EventContext): void {
    this.draft.touch(account);
    account.earned = 0n;
    const call: Call = {
      hook: 'day',
      account,
      context,
      point: endOf(context.at - 1),
      day: context.today - 1,
      posted: undefined,
    };
    this.#intents.run(call, askDay);
  }

  /** Tells an account's rules what changed between its applied-to point and `point`, if anything did. */
  applyChange(account: Account, context: EventContext, point: Point): void {
    const { rulebook } = this;
    const since = account.appliedTo ?? point;
    const call = callOn(rulebook, 'parameterChange', account, context, undefined, point);
    this.draft.touch(account);
    account.appliedTo = point;
    const rules = rulebook.parameters.rulesOf(account.product, point, account.own) ?? account.rules;
    if (rules !== account.rules) return this.#changeVersion(call, rules);
    this.#intents.tellChange(call, termsOf(rulebook, call, since), keysSetBetween(account.own, since, point));
  }

  #changeVersion(call: Call, rules: string): void {
    const { account, point } = call;
    const from = account.rules;
    const justBefore = { at: point.at, ordinal: point.ordinal - 1 };
    this.#intents.run({ ...call, hook: 'closeCycle', point: justBefore }, (product, facts) =>
      product.closeCycle ? product.closeCycle(facts) : closeCycleByDefault(facts),
    );
    account.rules = rules;
    this.#intents.run({ ...call, hook: 'changeVersion' }, (product, facts) =>
      product.changeVersion
        ? product.changeVersion(facts, {
            rules: from,
            state: JSON.parse(stateText(account.state) ?? '{}') as Json,
          })
        : NO_INTENTS,
    );
  }

  open(account: Account, context: EventContext, opening: Opening): void {
    this.#intents.run(callOn(this.rulebook, 'open', account, context), (product, facts) =>
      product.open ? product.open(facts, opening) : bringIn(opening),
    );
    if (this.rulebook.behaviour) awaitBehaviour(this, account, context);
  }

  resume(account: Account, context: EventContext, step: string, data: Json): void {
    if (step.startsWith(BEHAVIOUR_STEP)) return behave(this, account, context, step, data);
    const continuation = { name: stepName(step), step, data };
    this.#intents.run(callOn(this.rulebook, 'resume', account, context), askResume, continuation);
  }

  /** A payment or its reversal; null is outside the bank. Returns false if the payer's rules deferred it. */
  pay(
    from: Account | null,
    to: Account | null,
    amount: Amount,
    context: EventContext,
    kind: 'payment' | 'reversal',
    original?: TakenBack,
    manner?: Manner,
  ): boolean {
    const entry = { step: manner?.step ?? kind, valueDate: context.today };
    const ledgerAccount = manner?.ledgerAccount;
    const sides: Side[] = [];
    if (from)
      sides.push({
        account: from,
        entry,
        amount: -amount,
        other: to,
        noted: original?.notedByPayee,
        ledgerAccount,
        manner,
      });
    if (to)
      sides.push({
        account: to,
        entry,
        amount,
        other: from,
        noted: original?.notedByPayer,
        ledgerAccount,
        manner,
      });
    return this.#intents.movements.move(sides, context, kind, original?.day);
  }

  /**
   * Reverses a payment to an account that has closed since. Its debt passes at once to `successor`, so that the
   * closed account stays empty, and the days since its closing stay as they were.
   */
  reverseFromClosed(
    [closed, successor]: readonly [Account, Account],
    to: Account | null,
    amount: Amount,
    context: EventContext,
    { day: madeOn, notedByPayer, notedByPayee: noted }: TakenBack,
    manner: Manner,
  ): void {
    const [entry, passed] = [
      { step: manner.step ?? 'reversal', valueDate: context.today },
      { step: 'succession', valueDate: context.today },
    ];
    const { ledgerAccount, type, reference, part } = manner;
    if (ledgerAccount === undefined) this.draft.move(closed, context, entry, -amount, to);
    else this.draft.post(closed, context, entry, -amount, ledgerAccount);
    this.draft.move(closed, context, passed, amount, successor);
    this.draft.move(successor, context, passed, -amount, closed);
    const reversal = {
      amount: -amount,
      counterparty: to?.name ?? null,
      kind: 'reversal',
      madeOn,
      noted,
      ledgerAccount,
      type,
      reference,
      part,
    } as const;
    this.#intents.run(callOn(this.rulebook, 'succeed', successor, context), (product, facts) =>
      product.succeed ? product.succeed(facts, reversal) : NO_INTENTS,
    );
    if (to)
      this.#intents.movements.move(
        [{ account: to, entry, amount, other: closed, noted: notedByPayer, manner }],
        context,
        'reversal',
        madeOn,
      );
  }

  /** What the account's rules charge when a standing order fails for lack of funds. */
  unpaidFee(account: Account, context: EventContext): Amount {
    let fee = 0n;
    ask(this.rulebook, callOn(this.rulebook, 'unpaidFee', account, context), (product, facts) => {
      fee = product.unpaidFee?.(facts) ?? 0n;
      if (typeof fee !== 'bigint') throw new Error('it must return a bigint');
      return NO_INTENTS;
    });
    return fee;
  }

  /** Changes the account's link, and tells its rules. */
  relink(account: Account, context: EventContext, linked: string | null): void {
    const before = account.linkedAccount;
    if (linked === before) return;
    this.draft.touch(account);
    account.linkedAccount = linked;
    this.#intents.run(callOn(this.rulebook, 'linkChange', account, context), (product, facts) =>
      product.linkChange ? product.linkChange(facts, before) : NO_INTENTS,
    );
  }

  /** Takes one of the actions that the account's rules declare, with its input already read. */
  act(account: Account, context: EventContext, action: Action, input: Terms): void {
    const { parameters, catalogue } = this.rulebook;
    const call = callOn(this.rulebook, 'action', account, context);
    this.#intents.run(call, ({ name }, facts) => {
      const findOffer: FindOffer = (product) => {
        const rules = parameters.rulesOf(product, call.point, null);
        if (rules === undefined || catalogue.product(rules)?.name !== name) return undefined;
        const values = structuredClone(parameters.valuesOf('product', product, call.point));
        return { terms: parameters.productTerms(product, call.point), values };
      };
      return action.run(facts, input, findOffer);
    });
  }

  /** Closes an account at someone's request, paying what is left to `payee`, as `payeeOf` gives it. */
  close(account: Account, context: EventContext, payee: string | null | undefined): void {
    admit(account, -1n);
    this.windUp(account, context, payee);
  }

  /** As `close`, whatever the account's standing. Money still cannot leave one that may not pay. */
  windUp(account: Account, context: EventContext, payee: string | null | undefined): void {
    refuseIfHeld(account);
    const call = callOn(this.rulebook, 'close', account, context);
    this.#intents.run(call, (product, facts) =>
      product.close ? product.close(facts) : closeCycleByDefault(facts),
    );
    if (account.status === 'closed') return;
    if (account.balance < 0n) {
      const owed = formatAmount(-account.balance, this.rulebook.currency);
      throw new Refusal(
        'balance_owed',
        `${account.name} owes ${owed} with its interest, and must be repaid first`,
      );
    }
    if (account.balance > 0n && payee === undefined) {
      throw new Refusal(
        'payee_required',
        `${account.name} has money: say which account it goes to, or outside`,
      );
    }
    const payOut = {
      kind: 'transfer',
      step: 'pay_out',
      amount: -account.balance,
      counterparty: payee ?? null,
    } as const;
    this.#checkPayOut(account, context, payOut.counterparty);
    this.#intents.carryOut(call, [payOut, { kind: 'close' }]);
  }

  /** Rules with no `close` of their own may still refuse to let the money go. Nothing else that they ask is done. */
  #checkPayOut(account: Account, context: EventContext, counterparty: string | null): void {
    if (account.balance === 0n) return;
    const movement = {
      amount: -account.balance,
      counterparty,
      kind: 'transfer',
      madeOn: context.today,
    } as const;
    const intents = ask(
      this.rulebook,
      callOn(this.rulebook, 'prePosting', account, context),
      (product, facts) =>
        !product.close && product.prePosting ? product.prePosting(facts, movement) : NO_INTENTS,
    );
    for (const intent of intents) {
      if (intent.kind === 'refuse') throw new Refusal(intent.code, reasonOf(intent.detail));
      if (intent.kind === 'defer')
        throw new Refusal('notice_required', `money cannot leave ${account.name} at once`);
    }
  }

  /** A workflow's posting. Only a credit at the bank's own expense is beyond the say of the account's rules. */
  post(account: Account, context: EventContext, posting: Post): void {
    const { step, amount, ledgerAccount, basis } = posting;
    const { valueDate = this.rulebook.calendar.dayOf(context.at) } = posting;
    if (amount === 0n) return;
    if (amount > 0n && ledgerAccount !== LEDGER.cash)
      return this.instruct(account, context, [
        { kind: 'post', step, amount, ledgerAccount, valueDate, basis },
      ]);
    const side = { account, entry: { step, valueDate, basis }, amount, other: null };
    this.#intents.movements.move(
      [ledgerAccount === LEDGER.cash ? side : { ...side, ledgerAccount }],
      context,
      'transfer',
    );
  }

  /** Carries out intents that come from elsewhere than the account's rules, such as an adjustment. */
  instruct(account: Account, context: EventContext, intents: readonly Intent[]): void {
    this.#intents.carryOut(callOn(this.rulebook, 'instruction', account, context), intents);
  }
}

function askDay(product: Product, facts: Facts): readonly Intent[] {
  return product.day(facts);
}

function askResume(product: Product, facts: Facts, continuation: Continuation): readonly Intent[] {
  if (!product.resume) throw new Error(`it has no resume for step ${continuation.step}`);
  return product.resume(facts, continuation);
}
