/** Moves money between accounts: each side's rules are asked first, and told afterwards. */

import type { Basis, Intent } from '../../rules/intents.js';
import type { Facts, Movement, Product } from '../../rules/product.js';
import type { Day } from '../../values/calendar/day.js';
import { reasonOf, Refusal } from '../../values/errors.js';
import { MAX_AMOUNT, type Amount } from '../../values/money/amount.js';
import type { Account } from './account.js';
import { admit, admitCapture } from './admission.js';
import { ask, callOn, faultOf, NO_INTENTS, productOf, type Call, type ProductRule } from './call.js';
import { askPrePosting } from './defaults.js';
import type { Draft, Entry } from './draft.js';
import type { EventContext } from './effects.js';
import type { Rulebook } from './facts.js';
import { heldRefusal } from './funds.js';

/** How a payment is made, beyond its sides and its amount. */
export interface Manner extends Pick<Movement, 'ledgerAccount' | 'type' | 'reference' | 'part'> {
  /** Of its postings; by default, its kind. */
  readonly step?: string | undefined;
  /** It passes a lack of funds, and an ordinary freeze. */
  readonly force?: boolean | undefined;
  /** A hold had reserved it, so the payer cannot refuse. */
  readonly isCapture?: boolean | undefined;
}

/** One side of a movement. */
export interface Side {
  readonly account: Account;
  readonly entry: Entry;
  readonly amount: Amount;
  readonly other: Account | null;
  /** The other side, where that is neither an account nor cash. */
  readonly ledgerAccount?: string | undefined;
  readonly manner?: Manner | undefined;
  /** In a reversal, what the account's rules noted on the payment. */
  readonly noted?: Basis | undefined;
}

/** What carries out the intents that the sides' rules answer with. */
interface Intents {
  run<Given>(call: Call, rule: ProductRule<Given>, given: Given): void;
  carryOut(call: Call, intents: readonly Intent[]): void;
}

export class Movements {
  readonly #rulebook: Rulebook;
  readonly #draft: Draft;
  readonly #intents: Intents;

  constructor(rulebook: Rulebook, draft: Draft, intents: Intents) {
    this.#rulebook = rulebook;
    this.#draft = draft;
    this.#intents = intents;
  }

  /** Asks each side's rules, moves the money, then tells them. Returns false if the payer deferred it. */
  move(
    sides: readonly Side[],
    context: EventContext,
    kind: Movement['kind'],
    madeOn: Day = context.today,
  ): boolean {
    const outcome = this.attempt(sides, context, kind, madeOn);
    if (outcome instanceof Refusal) throw outcome;
    return outcome;
  }

  /** Returns a plain refusal, since a loan in arrears meets one every day and a throw costs more than its rules. */
  attempt(
    sides: readonly Side[],
    context: EventContext,
    kind: Movement['kind'],
    madeOn: Day,
  ): boolean | Refusal {
    for (const side of sides) {
      if (isReserved(side)) admitCapture(side.account, side.amount);
      else admit(side.account, side.amount, side.manner?.force);
    }
    for (const side of sides) {
      const call = callOn(this.#rulebook, 'prePosting', side.account, context);
      const movement = movementOf(side, kind, madeOn);
      if (side.account.held > 0n && side.amount < 0n && !side.manner?.force && !isReserved(side)) {
        const refusal = heldRefusal(this.#rulebook, side.account, context, movement);
        if (refusal) return refusal;
      }
      const answered = ask(this.#rulebook, call, askPrePosting, movement);
      if (isReserved(side) && answered.some(({ kind }) => kind === 'refuse' || kind === 'defer')) continue;
      const intents = side.manner?.force ? this.#forced(call, movement, answered) : answered;
      const first = intents[0];
      if (first?.kind === 'refuse') return new Refusal(first.code, reasonOf(first.detail));
      this.#intents.carryOut(call, intents);
      if (!intents.some((intent) => intent.kind === 'defer')) continue;
      if (kind === 'payment' && side.amount < 0n) {
        checkDeferral(side, intents);
        return false;
      }
      throw faultOf(call, new Error('only a payment out of the account can be deferred'));
    }
    for (const side of sides) this.book(side, context);
    for (const side of sides) this.tell(side, context, kind, madeOn);
    return true;
  }

  /** Posts one side, asking nobody. */
  book({ account, entry, amount, other, ledgerAccount }: Side, context: EventContext): void {
    if (ledgerAccount === undefined) this.#draft.move(account, context, entry, amount, other);
    else this.#draft.post(account, context, entry, amount, ledgerAccount);
  }

  /**
   * Takes a lack of funds out of the rules' answer. They may have looked no further than that, so they are asked
   * again as if money were plentiful, and any other objection stands.
   */
  #forced(call: Call, movement: Movement, intents: readonly Intent[]): readonly Intent[] {
    if (movement.amount > 0n || !intents.some(isShortfall)) return intents;
    const inFunds = { ...call, account: { ...call.account, balance: 4n * MAX_AMOUNT } };
    for (const intent of ask(this.#rulebook, inFunds, askPrePosting, movement)) {
      if (intent.kind === 'defer')
        throw new Refusal('notice_required', `money cannot leave ${call.account.name} at once`);
      if (intent.kind === 'refuse' && !isShortfall(intent)) return [intent];
    }
    return intents.filter((intent) => !isShortfall(intent));
  }

  /** Tells an account's rules of money that has moved. */
  tell(side: Side, context: EventContext, kind: Movement['kind'], madeOn: Day): void {
    if (!productOf(this.#rulebook, side.account).postPosting) return;
    const call = callOn(this.#rulebook, 'postPosting', side.account, context, side.entry.step);
    this.#intents.run(call, askPostPosting, movementOf(side, kind, madeOn));
  }
}

function askPostPosting(product: Product, facts: Facts, movement: Movement): readonly Intent[] {
  return product.postPosting ? product.postPosting(facts, movement) : NO_INTENTS;
}

function isReserved({ manner, amount }: Side): boolean {
  return manner?.isCapture === true && amount < 0n;
}

function isShortfall(intent: Intent): boolean {
  return intent.kind === 'refuse' && intent.code === 'insufficient_funds';
}

/** Rules that defer a payment without keeping its ledger account would later pay it against `cash`. */
function checkDeferral({ account, ledgerAccount }: Side, intents: readonly Intent[]): void {
  const keepsIt = (intent: Intent): boolean =>
    intent.kind === 'continue' && Object.values(intent.data ?? {}).includes(ledgerAccount);
  if (ledgerAccount !== undefined && !intents.some(keepsIt))
    throw new Refusal('notice_required', `${account.name} pays later, and only against cash`);
}

export function movementOf(
  { amount, other, noted, ledgerAccount, manner }: Side,
  kind: Movement['kind'],
  madeOn: Day,
): Movement {
  return {
    amount,
    counterparty: other?.name ?? null,
    kind,
    madeOn,
    noted,
    ledgerAccount,
    type: manner?.type,
    reference: manner?.reference,
    part: manner?.part,
  };
}
