/** What a scenario's row or a command does in a batch. Each writes its root only if it is accepted. */

import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf } from '../../rules/parameters/history.js';
import { Refusal } from '../../values/errors.js';
import type { Amount } from '../../values/money/amount.js';
import { MAX_NAME_LENGTH } from '../../values/names.js';
import type { OpeningRow, PaymentRow, PublicationRow } from '../blueprint.js';
import type { Rank } from '../order.js';
import type { Origin, Root } from '../record.js';
import { emptyAccount, ownHistory, type Account, type Status } from '../runner/account.js';
import { sameAccount } from '../runner/admission.js';
import { pointOf, type EventContext } from '../runner/effects.js';
import type { Fault } from '../runner/fault.js';
import type { TakenBack } from '../runner/runner.js';
import { BEFORE_ALL, type Batch, type RootFields } from './batch.js';

/** The root of an act that was accepted, or why it was not. */
export type Outcome = Root | Refusal | Fault;

/** Runs `work` under a new root at the clock's instant, and adds the root if it succeeds. */
export function underRoot(
  batch: Batch,
  fields: RootFields,
  origin: Origin,
  work: (context: EventContext) => void,
): Outcome {
  const context = batch.nextContext();
  return batch.attempt(null, () => work(context)) ?? batch.addRoot(fields, origin);
}

/** The payment that a reversal takes back. */
export interface Reversed extends TakenBack {
  readonly id: number;
}

export function pay(
  batch: Batch,
  row: Omit<PaymentRow, 'at'>,
  origin: Origin,
  reversed: Reversed | null = null,
): Outcome {
  const reverses = reversed?.id ?? null;
  const kind = reverses === null ? 'payment' : 'reversal';
  return underRoot(batch, { kind }, origin, (context) => {
    const { from, to, amount, reference } = row;
    if (from === null && to === null) throw new Refusal('no_account', 'A payment needs a from or a to');
    if (amount <= 0n) throw new Refusal('invalid_amount', 'A payment must be for more than zero');
    const payer = from === null ? null : batch.accounts.get(from);
    const payee = to === null ? null : batch.accounts.get(to);
    if (payer && payer === payee) throw sameAccount(payer.name);
    const isSucceeded =
      reversed &&
      payer?.status === 'closed' &&
      batch.bank.catalogue.product(payer.rules)?.succeed !== undefined;
    if (isSucceeded) reverseToSuccessor(batch, payer, payee, amount, context, reversed);
    const deferred =
      !isSucceeded && !batch.runner.pay(payer, payee, amount, context, kind, reversed ?? undefined);
    batch.changes.payments.push({
      cause: context.cause,
      payer,
      payee,
      amount,
      reference,
      deferred,
      reverses,
    });
  });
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
  reversed: Reversed,
): void {
  const { accounts, runner, store, rulebook } = batch;
  const { product, opened, linkedAccount } = closed;
  const stem = closed.name.slice(0, LONGEST_STEM).replace(/\p{Surrogate}$/u, '');
  let number = 2;
  while (accounts.peek(`${stem}-${number}`)) number += 1;
  const [name, holder] = [`${stem}-${number}`, store.read('holder', closed.name)];
  const values = closed.own && ownValuesAt(closed.own, endOf(context.now));
  const own = ownHistory(values && JSON.stringify(values), null);
  const rules = rulebook.parameters.rulesOf(product, endOf(context.now), own) ?? closed.rules;
  const standing = { status: 'open', appliedTo: pointOf(context) } as const;
  const account = emptyAccount({
    id: accounts.nextId(),
    name,
    product,
    opened,
    linkedAccount,
    rules,
    own,
    ...standing,
  });
  runner.reverseFromClosed([closed, account], payee, amount, context, reversed);
  if (linkedAccount !== null && accounts.peek(linkedAccount)?.status === 'closed')
    runner.relink(account, context, null);
  accounts.add({ account, cause: context.cause, holder, accruedIn: 0n });
}

export type Opening = Omit<OpeningRow, 'at'> & { readonly broughtIn: boolean; readonly status?: Status };

export function openAccount(batch: Batch, opening: Opening, origin: Origin): Outcome {
  return underRoot(batch, { kind: 'opening', account: opening.account }, origin, (context) => {
    newAccount(batch, opening, context).admit();
  });
}

/** Runs an account's opening, and leaves it out of the batch until `admit`, which cannot be undone. */
export function newAccount(
  batch: Batch,
  opening: Opening,
  context: EventContext,
): { account: Account; admit: () => void } {
  const { account: name, product, balance, accrued, broughtIn } = opening;
  if (batch.accounts.peek(name)) throw new Refusal('account_exists', `There is already an account ${name}`);
  if (opening.linkedAccount === name) throw new Refusal('same_account', `${name} cannot be linked to itself`);
  const [id, settings] = [batch.accounts.nextId(), batch.store.read('earlySettings', name)];
  const own = ownHistory(opening.own && JSON.stringify(opening.own), settings);
  const rules = batch.rulebook.parameters.rulesOf(product, endOf(context.now), own);
  if (rules === undefined) throw new Refusal('unknown_product', `There is no product ${product}`);
  const account = emptyAccount({
    id,
    name,
    product,
    opened: opening.opened,
    linkedAccount: opening.linkedAccount,
    rules,
    status: opening.status ?? 'open',
    own,
    appliedTo: pointOf(context),
  });
  batch.runner.open(account, context, { balance, accrued, broughtIn });
  const accruedIn = account.accrued;
  const admit = (): void => {
    batch.accounts.add({ account, cause: context.cause, holder: opening.name, accruedIn });
    if (opening.own) batch.noteOwnValues(opening.own, context);
    for (const { key, value } of settings ?? []) batch.noteOwnValues({ [key]: value }, context);
  };
  return { account, admit };
}

/** Raises the root of a change to terms, which stays pending until the accounts have been told. */
export function raiseChange(batch: Batch, change: RootFields, origin: Origin): Root {
  const root = batch.addRoot({ ...change, status: 'pending', swept: !change.account }, origin);
  if (root.swept) batch.changes.revision = root.id;
  // The batch's rulebook is now out of date, so nothing more may join it.
  batch.stopAt(BEFORE_ALL);
  return root;
}

export function publish(
  batch: Batch,
  { at, series, rate }: PublicationRow,
  rank: Rank,
  origin: Origin,
): Root {
  const root = raiseChange(batch, { kind: 'publication', at, rank }, origin);
  batch.changes.publications.push({ at, ordinal: root.ordinal, cause: root.id, series, rate });
  return root;
}
