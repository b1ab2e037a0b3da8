/** A payment or a reversal in a batch: one movement, or several legs that are made all or none. */

import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Movement } from '../../rules/product.js';
import { Refusal, refusalOfLeg } from '../../values/errors.js';
import { formatAmount, parseAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { MAX_NAME_LENGTH } from '../../values/names.js';
import { requireLedgerAccount } from '../ledger/chart.js';
import type { Leg, Opened, Origin, PaymentDetails, PaymentSides, ShownLeg } from '../record.js';
import { emptyAccount, ownHistory, type Account } from '../runner/account.js';
import { sameAccount } from '../runner/admission.js';
import { LEDGER, pointOf, type EventContext } from '../runner/effects.js';
import type { Manner } from '../runner/movements.js';
import type { TakenBack } from '../runner/runner.js';
import type { PastPayment } from '../store.js';
import { payDated } from './value-dates/payments.js';
import { announceOpening, underRoot, type Outcome } from './acts.js';
import type { Batch } from './batch.js';

export interface Paying extends PaymentSides {
  readonly reference: string | null;
  readonly details?: PaymentDetails | undefined;
  /** Of its postings, where that is not `payment`. */
  readonly step?: string;
  /** For a capture: judges its excess and releases what is held, as the first part of the payment. */
  readonly capturing?: (context: EventContext) => void;
}

/** The payment that a reversal takes back. */
export interface Reversed extends TakenBack, Pick<Movement, 'part'>, Pick<PastPayment, 'notedOnLegs'> {
  readonly id: number;
}

/** Any payment, as a list of movements. */
export function legsOf(
  currency: Currency,
  { from, to, amount }: PaymentSides,
  details?: PaymentDetails | null,
): Leg[] {
  if (details?.legs)
    return details.legs.map((leg) => ({ ...leg, amount: parseAmount(leg.amount, currency) }));
  return [{ from, to, amount, from_ledger: details?.from_ledger, to_ledger: details?.to_ledger }];
}

export function shownLeg(currency: Currency, { from, to, amount, from_ledger, to_ledger }: Leg): ShownLeg {
  const ledgers = { ...(from_ledger && { from_ledger }), ...(to_ledger && { to_ledger }) };
  return { from, to, amount: formatAmount(amount, currency), ...ledgers };
}

/** Leaves out each key that has no value. Undefined where that leaves none. */
export function detailsFrom(given: { [Key in keyof PaymentDetails]: PaymentDetails[Key] | undefined }):
  | PaymentDetails
  | undefined {
  let details: Record<string, unknown> | undefined;
  for (const key in given) {
    const value = given[key as keyof PaymentDetails];
    if (value !== undefined) (details ??= {})[key] = value;
  }
  return details;
}

export function pay(batch: Batch, row: Paying, origin: Origin, reversed: Reversed | null = null): Outcome {
  const reverses = reversed?.id ?? null;
  return underRoot(batch, { kind: reverses === null ? 'payment' : 'reversal' }, origin, (context) => {
    const { from, to, amount, reference, details } = row;
    row.capturing?.(context);
    const payer = from === null ? null : batch.accounts.get(from);
    const payee = to === null ? null : batch.accounts.get(to);
    const dated =
      details?.value_date === undefined
        ? undefined
        : payDated(batch, row, legsOf(batch.bank.currency, row, details), context, reversed);
    const parties = details?.legs && (dated ?? payLegs(batch, row, context, reversed));
    const deferred =
      !parties &&
      !dated &&
      !move(
        batch,
        payer,
        payee,
        amount,
        context,
        reversed,
        mannerOf(batch, row, details, reversed, row.step),
      );
    if (deferred) batch.runner.draft.announce(context, from, 'payment.deferred', () => ({}));
    batch.changes.payments.push({
      cause: context.cause,
      payer,
      payee,
      amount,
      reference,
      deferred,
      reverses,
      details,
      parties,
    });
  });
}

function mannerOf(
  batch: Batch,
  { reference, details, capturing }: Paying,
  sides: Pick<Leg, 'from_ledger' | 'to_ledger'> | undefined,
  reversed: Reversed | null,
  step?: string,
): Manner {
  const named = sides?.from_ledger ?? sides?.to_ledger;
  if (named !== undefined && !reversed) requireLedgerAccount(batch, named);
  return {
    step,
    ledgerAccount: named === LEDGER.cash ? undefined : named,
    force: details?.force,
    isCapture: capturing !== undefined,
    type: details?.type,
    reference: reference ?? undefined,
    part: reversed?.part,
  };
}

/**
 * Returns the accounts that took part. A reversal's legs are numbered as its payment's are, and run from the last
 * to the first, since each may have passed on what the one before it brought.
 */
function payLegs(batch: Batch, row: Paying, context: EventContext, reversed: Reversed | null): Account[] {
  const numbered = [...legsOf(batch.bank.currency, row, row.details).entries()];
  const [parties, successors] = [new Set<Account>(), new Array<Successor>()];
  for (const [index, leg] of reversed ? numbered.toReversed() : numbered) {
    const noted = (side: string): TakenBack['notedByPayer'] =>
      reversed?.notedOnLegs?.[`payment.${index} ${side}`];
    const takenBack = reversed && {
      day: reversed.day,
      notedByPayer: noted('payer'),
      notedByPayee: noted('payee'),
    };
    try {
      const [payer = null, payee = null] = [leg.from, leg.to].map((name) =>
        name === null ? null : batch.accounts.get(name),
      );
      const manner = mannerOf(batch, row, leg, reversed, `${reversed ? 'reversal' : 'payment'}.${index}`);
      batch.runner.draft.apart(`leg${index}`, () => {
        if (!move(batch, payer, payee, leg.amount, context, takenBack, manner, successors))
          throw new Refusal(
            'notice_required',
            `money cannot leave ${leg.from} at once, and a leg cannot wait`,
          );
      });
      for (const account of [payer, payee]) if (account) parties.add(account);
    } catch (error) {
      throw error instanceof Refusal ? refusalOfLeg(error, index) : error;
    }
  }
  for (const each of successors) batch.accounts.add(each);
  return [...parties];
}

/** Adding an account to a batch cannot be undone, so one that a leg opens waits until every leg has been made. */
type Successor = Opened;

/** Returns false if the payer's rules deferred it. */
export function move(
  batch: Batch,
  payer: Account | null,
  payee: Account | null,
  amount: Amount,
  context: EventContext,
  takenBack: TakenBack | null,
  manner: Manner,
  successors?: Successor[],
): boolean {
  if (!payer && !payee) throw new Refusal('no_account', 'A payment needs a from or a to');
  if (amount <= 0n) throw new Refusal('invalid_amount', 'A payment must be for more than zero');
  if (payer && payer === payee) throw sameAccount(payer.name);
  if (!takenBack) return batch.runner.pay(payer, payee, amount, context, 'payment', undefined, manner);
  if (payer?.status !== 'closed' || batch.bank.catalogue.product(payer.rules)?.succeed === undefined)
    return batch.runner.pay(payer, payee, amount, context, 'reversal', takenBack, manner);
  const successor = reverseToSuccessor(
    batch,
    payer,
    payee,
    amount,
    context,
    takenBack,
    manner,
    successors ?? [],
  );
  if (successors) successors.push(successor);
  else batch.accounts.add(successor);
  return true;
}

/** Leaves room for a successor's number in the longest name that an account may have. */
const LONGEST_STEM = MAX_NAME_LENGTH - 6;

/** Opens the account that takes over a closed one's debt, on the same terms and dates: `ID-2`, or the next that is free. */
function reverseToSuccessor(
  batch: Batch,
  closed: Account,
  payee: Account | null,
  amount: Amount,
  context: EventContext,
  takenBack: TakenBack,
  manner: Manner,
  waiting: readonly Successor[],
): Successor {
  const { accounts, runner, store, rulebook } = batch;
  const { product, opened, linkedAccount } = closed;
  const stem = closed.name.slice(0, LONGEST_STEM).replace(/\p{Surrogate}$/u, '');
  const isTaken = (name: string): boolean =>
    Boolean(accounts.peek(name)) || waiting.some(({ account }) => account.name === name);
  let number = 2;
  while (isTaken(`${stem}-${number}`)) number += 1;
  const [name, holders] = [`${stem}-${number}`, store.read('holders', closed.name)];
  const values = closed.own && ownValuesAt(closed.own, endOf(context.now));
  const own = ownHistory(values && JSON.stringify(values), null);
  const rules = rulebook.parameters.rulesOf(product, endOf(context.now), own) ?? closed.rules;
  const standing = { status: 'open', appliedTo: pointOf(context) } as const;
  const account = emptyAccount({
    id: accounts.nextId() + waiting.length,
    name,
    product,
    opened,
    linkedAccount,
    rules,
    own,
    ...standing,
  });
  announceOpening(batch, account, context);
  runner.reverseFromClosed([closed, account], payee, amount, context, takenBack, manner);
  if (linkedAccount !== null && accounts.peek(linkedAccount)?.status === 'closed')
    runner.relink(account, context, null);
  return { account, cause: context.cause, holders, accruedIn: 0n };
}
