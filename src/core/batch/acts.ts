/** What a scenario's row or a command does in a batch. Each writes its root only if it is accepted. */

import { endOf } from '../../rules/parameters/history.js';
import { Refusal } from '../../values/errors.js';
import type { NewAccount, PublicationRow } from '../blueprint.js';
import { NO_HOLDERS } from '../customers/customer.js';
import type { Rank } from '../ordinal.js';
import type { Origin, Root } from '../record.js';
import { emptyAccount, ownHistory, type Account } from '../runner/account.js';
import { pointOf, type EventContext } from '../runner/effects.js';
import type { Fault } from '../runner/fault.js';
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

export function openAccount(batch: Batch, opening: NewAccount, origin: Origin): Outcome {
  return underRoot(batch, { kind: 'opening', account: opening.account }, origin, (context) => {
    newAccount(batch, opening, context).admit();
  });
}

/** Runs an account's opening, and leaves it out of the batch until `admit`, which cannot be undone. */
export function newAccount(
  batch: Batch,
  opening: NewAccount,
  context: EventContext,
): { account: Account; admit: () => void } {
  const { account: name, product, balance, accrued, broughtIn } = opening;
  if (batch.accounts.peek(name)) throw new Refusal('account_exists', `There is already an account ${name}`);
  if (opening.linkedAccount === name) throw new Refusal('same_account', `${name} cannot be linked to itself`);
  const [id, settings] = [batch.accounts.nextId(), batch.store.read('earlySettings', name)];
  const own = ownHistory(opening.own && JSON.stringify(opening.own), settings);
  const rules = batch.rulebook.parameters.rulesOf(product, endOf(context.now), own);
  if (rules === undefined) throw new Refusal('unknown_product', `There is no product ${product}`);
  const named = opening.name === null ? undefined : batch.customers.namedAfter(name, opening.name);
  const customer = opening.customer ?? named?.customer;
  const holders = opening.holders ?? (customer === undefined ? NO_HOLDERS : [customer]);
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
  announceOpening(batch, account, context);
  batch.runner.open(account, context, { balance, accrued, broughtIn });
  const accruedIn = account.accrued;
  const admit = (): void => {
    batch.accounts.add({ account, cause: context.cause, holders, accruedIn });
    if (named) batch.customers.put(named);
    if (opening.own) batch.noteOwnValues(opening.own, context);
    for (const { key, value } of settings ?? []) batch.noteOwnValues({ [key]: value }, context);
  };
  return { account, admit };
}

/** Before its rules run, so that this is the account's first change. */
export function announceOpening({ runner }: Batch, account: Account, context: EventContext): void {
  const { name, product, status, linkedAccount: linked_account } = account;
  runner.draft.announce(context, name, 'account.opened', () => ({ product, status, linked_account }));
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
