/** What a feed row or a command does in a batch. Each writes its root only if it is accepted. */

import type { Instant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { endOf, type Point } from '../../rules/parameters/history.js';
import { ownHistory } from '../../postgres/accounts/read.js';
import type { OpeningRow, PaymentRow, PublicationRow } from '../blueprint.js';
import { ordinalOfRoot, type Rank } from '../order.js';
import type { Origin, Root } from '../../postgres/events/roots.js';
import { insertPublications } from '../../postgres/parameters/store.js';
import { emptyAccount, type Account, type Status } from '../runner/account.js';
import { sameAccount } from '../runner/admission.js';
import { pointOf, type Occasion } from '../runner/effects.js';
import type { Fault } from '../runner/fault.js';
import type { TakenBack } from '../runner/runner.js';
import type { Batch } from './batch.js';

/** The root of an act that was accepted, or why it was not. */
export type Outcome = Root | Refusal | Fault;

type RootFields = Pick<Root, 'kind' | 'account' | 'data' | 'workflow'>;

/** Runs `work` under a new root at the clock's instant. The root is done when the batch commits, or waits. */
export async function underRoot(
  batch: Batch,
  fields: RootFields,
  { raisedBy, source }: Origin,
  work: (occasion: Occasion) => void,
): Promise<Outcome> {
  const occasion = batch.newOccasion();
  const failure = await batch.attempt(null, () => work(occasion));
  if (failure) return failure;
  const { kind, account, data, workflow } = fields;
  const { cause: id, at, ordinal } = occasion;
  const root: Root = { id, kind, at, ordinal, status: 'done', raisedBy, source, account, data, workflow };
  batch.roots.push(root);
  return root;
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
): Promise<Outcome> {
  const reverses = reversed?.id ?? null;
  const kind = reverses === null ? 'payment' : 'reversal';
  return underRoot(batch, { kind }, origin, (occasion) => {
    const { from, to, amount, reference } = row;
    if (from === null && to === null) throw new Refusal('no_account', 'A payment needs a from or a to');
    if (amount <= 0n) throw new Refusal('invalid_amount', 'A payment must be for more than zero');
    const payer = from === null ? null : batch.books.get(from);
    const payee = to === null ? null : batch.books.get(to);
    if (payer && payer === payee) throw sameAccount(payer.name);
    const deferred = !batch.runner.pay(payer, payee, amount, occasion, kind, reversed ?? undefined);
    batch.payments.push({ cause: occasion.cause, payer, payee, amount, reference, deferred, reverses });
  });
}

export type Opening = Omit<OpeningRow, 'at'> & { readonly broughtIn: boolean; readonly status?: Status };

/** `books.prepareOpenings` must have been given the account's name. */
export function open(batch: Batch, opening: Opening, origin: Origin): Promise<Outcome> {
  return underRoot(batch, { kind: 'opening', account: opening.account }, origin, (occasion) => {
    openAccount(batch, opening, occasion);
  });
}

/** The last thing that an attempt may do, since adding the account to the books cannot be undone. */
export function openAccount(batch: Batch, opening: Opening, occasion: Occasion): void {
  newAccount(batch, opening, occasion).admit();
}

/** Runs an account's opening, and leaves it out of the books until `admit` is called. */
export function newAccount(
  batch: Batch,
  opening: Opening,
  occasion: Occasion,
): { account: Account; admit: () => void } {
  const { account: name, product, balance, accrued, broughtIn } = opening;
  if (batch.books.peek(name)) throw new Refusal('account_exists', `There is already an account ${name}`);
  if (opening.linkedAccount === name) throw new Refusal('same_account', `${name} cannot be linked to itself`);
  const { id, settings } = batch.books.slotFor(name);
  const own = ownHistory(opening.own && JSON.stringify(opening.own), settings);
  const rules = batch.rulebook.parameters.rulesOf(product, endOf(occasion.now), own);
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
    appliedTo: pointOf(occasion),
  });
  batch.runner.open(account, occasion, { balance, accrued, broughtIn });
  const accruedIn = account.accrued;
  const admit = (): void => {
    batch.books.add({ account, cause: occasion.cause, holder: opening.name, accruedIn });
    if (opening.own) batch.noteOwnValues(opening.own, occasion);
    for (const { key, value } of settings ?? []) batch.noteOwnValues({ [key]: value }, occasion);
  };
  return { account, admit };
}

/**
 * Raises the root of a change to parameters, which stays pending until its cascade has run. One that is
 * due at once gets its job in this transaction; the coordinator sends the others when their instants come.
 */
export function raiseChange(
  batch: Batch,
  change: RootFields & { at: Instant; rank: Rank },
  origin: Origin,
): Root {
  const { rank, ...fields } = change;
  const id = batch.newOccasion().cause;
  const swept = !change.account;
  const ordinal = ordinalOfRoot(rank, id, batch.clock.ids_skipped);
  const root: Root = { ...fields, ...origin, id, ordinal, status: 'pending', swept };
  batch.roots.push(root);
  if (swept) batch.revision = id;
  if (root.at <= batch.now) batch.work.push(swept ? { kind: 'root', event: id } : { kind: 'sequence' });
  // The batch's rulebook no longer holds, so nothing more may join it.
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
  batch.writes.push(
    insertPublications(batch.bank, [{ at, ordinal: root.ordinal, cause: root.id, series, rate }]),
  );
  return root;
}

export const BEFORE_ALL: Point = { at: -Infinity, ordinal: 0 };
