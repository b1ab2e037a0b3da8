/** One moment of a bank as plain data, and a bank in memory that goes on from there with some of its accounts. */

import type { BankConfig } from '../core/bank.js';
import { GateChanges, gateKeyOf, nameOf, type GateOpening } from '../core/gates/changes.js';
import type { Resolution } from '../core/gates/terms.js';
import type { Hold } from '../core/holds/hold.js';
import type { Root } from '../core/record.js';
import { copyOfChangeable, emptyAccount, type Account } from '../core/runner/account.js';
import type { EventContext } from '../core/runner/effects.js';
import { parsedAhead } from '../core/runner/state.js';
import type { PastPayment, PostingToReverse } from '../core/store.js';
import type { Publication, Setting } from '../rules/parameters/history.js';
import type { Day, Instant } from '../values/calendar/day.js';
import { listOf } from '../values/collections.js';
import { MemoryBank, type Moment } from './bank.js';
import { catchUp, type DayChange } from './catch-up.js';
import type { CustomerImage } from './customers.js';
import type { MemoryEvent } from './events.js';
import { MemoryStore, type Keeps } from './store.js';
import { NO_HOLDERS } from '../core/customers/customer.js';

/** What all of a bank's accounts share. */
export interface SharedImage extends Omit<Moment, 'config'> {
  readonly ownLags: readonly number[];
  /** Those that a command may name though nobody has declared them. */
  readonly usedLedgerAccounts?: readonly string[];
  /** By key: those that a later command will look up. */
  readonly postings?: ReadonlyMap<string, PostingToReverse>;
  readonly settings: readonly Setting[];
  readonly publications: readonly Publication[];
  /** Those that are about no one account: the sweeps that are pending, and settings that a command may withdraw. */
  readonly roots: readonly Root[];
  readonly lags: readonly { readonly root_id: number; readonly at: Instant }[];
}

export interface AccountImage extends Account {
  /** The day that its figures are of. It is before today if the pass has yet to reach it. */
  readonly day: Day;
  readonly lastActive: Day;
}

/** A continuation that has yet to run, or the timer of a question. */
export interface ParkedImage extends Pick<
  MemoryEvent,
  'root_id' | 'kind' | 'at' | 'ordinal' | 'status' | 'step' | 'data' | 'workflow' | 'depth' | 'answer'
> {
  readonly account: string;
}

/** A payment that is still to be paid, or that a command may reverse. */
export interface PaymentImage extends PastPayment {
  readonly root: Root;
  readonly deferred: boolean;
}

/** A hold that is live, or that a command may name. */
export interface HoldImage {
  readonly hold: Hold;
  readonly root: Root;
}

/** Some accounts, with what is unfinished about them. */
export interface BookImage {
  readonly accounts: readonly AccountImage[];
  readonly parked: readonly ParkedImage[];
  /** Each names its account. A continuation's root need not be here, unless it is an instance. */
  readonly roots: readonly Root[];
  readonly payments: readonly PaymentImage[];
  readonly holds: readonly HoldImage[];
  /** Those of accounts that have yet to open. */
  readonly settings: readonly Setting[];
  /** Those that a row or a workflow names. Its accounts have no other holders. */
  readonly customers: readonly CustomerImage[];
}

export interface Restored {
  readonly bank: MemoryBank;
  /** What finishing the pass has added to the sums of days before today. */
  readonly caughtUp: readonly DayChange[];
}

/** Many banks can be made from the same images, which it changes only by parsing their states. Throws a Fault. */
export function restore(config: BankConfig, shared: SharedImage, book: BookImage, keeps: Keeps): Restored {
  const bank = new MemoryBank({ config, ...shared }, config.catalogue, { keeps });
  const { store } = bank;
  store.ownLags = shared.ownLags;
  store.histories.firstDay = shared.today + 1;
  store.postings.earlier = shared.postings;
  const holders = new Map<string, string[]>();
  for (const each of book.customers) {
    store.customers.restore(each);
    for (const account of each.open) listOf(holders, account).push(each.customer);
  }
  for (const name of shared.usedLedgerAccounts ?? []) store.ledger.used.add(name);
  store.terms.publish(shared.publications);
  const own = book.accounts.flatMap(({ name: subject, own: history }) =>
    (history?.settings ?? []).map((each): Setting => ({ ...each, scope: 'account', subject })),
  );
  const decision = { decidedAt: shared.now, decidedBy: 'snapshot' };
  store.terms.decide(
    [...shared.settings, ...own, ...book.settings].map((each) => ({ ...each, ...decision })),
  );

  for (const root of [...shared.roots, ...book.roots, ...book.payments.map((each) => each.root)])
    store.addRoot(root);
  for (const { hold, root } of book.holds) {
    store.addRoot(root);
    store.holds.set(hold.id, hold);
  }
  for (const { root_id, at } of shared.lags) store.events.parkLags(under(store, root_id), [at]);
  restoreParked(store, book.parked, shared);

  for (const each of book.accounts)
    each.state = parsedAhead(config.catalogue.product(each.rules), each.state);
  const accounts = book.accounts.map(accountFrom);
  store.ledger.bringForward(accounts);
  const behind = book.accounts.flatMap(({ day }, index) =>
    day < shared.today ? { day, account: accounts[index] as Account } : [],
  );
  const caughtUp = catchUp(store, shared.today, behind);
  book.accounts.forEach(({ name, day, lastActive }, index) =>
    store.addAccount({
      account: accounts[index] as Account,
      cause: 0,
      holders: holders.get(name) ?? NO_HOLDERS,
      accruedIn: 0n,
      firstDay: day,
      lastDay: null,
      lastActive,
      isFrozenByService: false,
    }),
  );
  for (const payment of book.payments) restorePayment(store, payment);
  return { bank, caughtUp };
}

/** It has the shape of every other account in memory, which keeps the rules' code quick. */
function accountFrom(image: AccountImage): Account {
  return Object.assign(emptyAccount(image), copyOfChangeable(image));
}

/** The place to park something under a root. Of a root that was left behind, only the id matters. */
function under(store: MemoryStore, id: number): Pick<EventContext, 'cause' | 'event'> {
  if (!store.events.all.has(id))
    store.addRoot({
      id,
      kind: 'fork',
      at: 0,
      ordinal: 0,
      status: 'waiting',
      raisedBy: 'fork',
      source: 'fork',
    });
  return { cause: id, event: id };
}

/** Only a question's gate bears on the books, and its events say all that matters of it. */
function restoreParked(
  store: MemoryStore,
  parked: readonly ParkedImage[],
  { now, today }: SharedImage,
): void {
  const timers = new Map(
    parked.filter(({ kind }) => kind !== 'continuation').map((each) => [nameOf(gateKeyOf(each)), each]),
  );
  const gates = new GateChanges({ now, stopAt: () => undefined });
  const questions: MemoryEvent[] = [];
  for (const image of parked) {
    if (image.kind !== 'continuation') continue;
    const place = under(store, image.root_id);
    const event = store.events.park(place, image);
    event.answer = image.answer;
    if (image.status !== 'waiting' && image.answer === null) continue;
    questions.push(event);
    const key = { cause: image.root_id, account: image.account, step: image.step ?? '' };
    gates.open({
      ...key,
      ...endingOf(image.answer === null ? timers.get(nameOf(key)) : undefined),
      kind: 'question',
      context: { ...place, at: now, now, today, ordinal: 0, depth: 0 },
      workflow: image.workflow,
      title: '',
      payload: {},
    });
  }
  store.gates.store(gates, questions);
}

function endingOf(timer: ParkedImage | undefined): Pick<GateOpening, 'verdict' | 'deadline'> {
  if (!timer) return {};
  const at = timer.at ?? 0;
  return timer.kind === 'staff'
    ? { verdict: { ...(JSON.parse(timer.data ?? '') as Resolution), at } }
    : { deadline: { at } };
}

function restorePayment(store: MemoryStore, payment: PaymentImage): void {
  const { root, amount, reference, deferred, reversedBy, notedByPayer, notedByPayee } = payment;
  const [payer = null, payee = null] = [payment.payer, payment.payee].map((name) =>
    name === null ? null : store.read('account', name),
  );
  store.payments.set(root.id, {
    cause: root.id,
    payer,
    payee,
    amount,
    reference,
    deferred,
    reverses: root.kind === 'reversal' ? 0 : null,
    details: payment.details ?? undefined,
    reversed: payment.reversed,
    reversedBy,
    notedOnLegs: payment.notedOnLegs,
    notedByPayer: notedByPayer && JSON.stringify(notedByPayer),
    notedByPayee: notedByPayee && JSON.stringify(notedByPayee),
  });
}
