/** The record of a bank in memory: it answers the core's look-ups, and keeps the changes that the core decides. */

import type { BankConfig } from '../core/bank.js';
import { Batch } from '../core/batch/batch.js';
import { parkedRows } from '../core/batch/changes.js';
import type { Hold, HoldChange } from '../core/holds/hold.js';
import { lagEnds } from '../core/lags.js';
import type { RefusalRow, Root } from '../core/record.js';
import { ownHistory, type Account } from '../core/runner/account.js';
import { repeated } from '../core/runner/draft.js';
import { cancels, Effects, ownerOf, stepsOf, type Parked } from '../core/runner/effects.js';
import { dependsOn } from '../core/runner/links.js';
import { Counter, type AnswerOf, type KeyOf, type LookupKind, type Store } from '../core/store.js';
import { activeIn } from '../core/workflows/instances.js';
import { ROLLED } from '../rules/rolling.js';
import { compareBytes, entryOf, idsOf, SetMap } from '../values/collections.js';
import type { Json, Values } from '../values/json.js';
import type { Amount } from '../values/money/amount.js';
import { MemoryAccount, type AccountRow } from './account.js';
import { MemoryCustomers } from './customers.js';
import { isUnfinished, MemoryEvents, type MemoryEvent } from './events.js';
import { MemoryGates } from './gates.js';
import { Histories } from './histories.js';
import { MemoryLedger } from './ledger.js';
import { instancesOn, orderUnder } from './parked.js';
import { MemoryPayments } from './payments.js';
import { Positions } from './positions.js';
import { MemoryPostings } from './postings.js';
import { MemoryTerms } from './terms.js';

export type Keeps = 'everything' | 'closes';

export class MemoryStore implements Store {
  readonly events: MemoryEvents;
  readonly eventIds: Counter;
  readonly gateIds = new Counter();
  readonly gates: MemoryGates;
  readonly customers = new MemoryCustomers();
  readonly ledger = new MemoryLedger();
  readonly histories: Histories;
  readonly terms: MemoryTerms;
  readonly positions: Positions;
  /** By name, in the order of opening. */
  readonly accounts = new Map<string, MemoryAccount>();
  readonly postings: MemoryPostings;
  readonly payments = new MemoryPayments();
  readonly holds = new Map<number, Hold>();
  readonly holdChanges: HoldChange[] = [];
  readonly refusals: RefusalRow[] = [];
  ownLags: readonly number[] = [];
  /** For a store that has only some of a bank's accounts: what it knows of the rest, and tells of them. */
  elsewhere: { balanceOf(product: string): Amount; noteMissing(account: string): void } | undefined;

  readonly #catalogue: BankConfig['catalogue'];
  readonly #linkedTo = new SetMap<string, Account>();
  readonly #bySource = new Map<string, number>();
  /** The steps that each unfinished root has used, which Postgres's keys would refuse to repeat. */
  readonly #steps = new Map<number, Set<string>>();
  readonly #keepsAll: boolean;
  /** The built-in rules repeat no step, and a loan's would take more room each month. */
  readonly #checksSteps: boolean;

  readonly #answers: { readonly [Kind in LookupKind]: (key: KeyOf<Kind>) => AnswerOf<Kind> } = {
    account: (name) => {
      const row = this.accounts.get(name);
      if (row) return this.positions.wake(row.position);
      this.elsewhere?.noteMissing(name);
      return null;
    },
    lastAccountId: () => this.accounts.size,
    earlySettings: (name) => this.terms.ownSettingsOf(name),
    dependants: (name) =>
      this.#linkedTo
        .get(name)
        .flatMap((account) => (dependsOn(this.#catalogue, account, name) ? [account.name] : []))
        .sort(compareBytes),
    customer: (id) => this.customers.standingOf(id),
    holders: (name) => this.accounts.get(name)?.holders ?? [],
    holdings: (id) => this.customers.holdingsOf(id),
    ownTracking: () => this.#ownTracking(),
    isFrozenByService: (name) => this.accounts.get(name)?.isFrozenByService ?? false,
    lastActive: (name) => this.accounts.get(name)?.lastActive ?? null,
    isLedgerAccountUsed: (name) => this.ledger.used.has(name),
    accountsOf: (product) =>
      [...this.accounts.values()].flatMap(({ position: { account } }) =>
        account.product === product && account.status !== 'closed' ? account.name : [],
      ),
    productBalance: (product) => this.ledger.balanceOf(product) + (this.elsewhere?.balanceOf(product) ?? 0n),
    instances: (name) => instancesOn(this.events, this.gates, name),
    accountOfInstance: (id) => this.#rootOfKind(id, 'instance')?.account ?? null,
    posting: (key) => this.postings.lookUp(key),
    payment: (id) => this.payments.past(id, this.events),
    hold: (id) => this.holds.get(id) ?? null,
    order: (id) => orderUnder(this.events, this.#rootOfKind(id, 'standing_order')),
    rolling: (instants) =>
      this.events
        .parkedFor(new Set(instants.split(' ').map(Number)))
        .flatMap((event) =>
          event.data?.includes(ROLLED) ? { event, data: JSON.parse(event.data) as Json } : [],
        ),
    setting: (id) => {
      const root = this.#rootOfKind(id, 'setting');
      return (
        root && {
          at: root.at ?? 0,
          isWithdrawn: root.status === 'cancelled',
          values: this.terms.causedBy(id),
        }
      );
    },
    corrected: (name) => this.histories.correctionsOf(name),
    history: (key) => this.histories.read(key),
    rootWithSource: (source) => this.#bySource.get(source) ?? null,
    // These are about upgrades, keys and blocked accounts, none of which a bank in memory has.
    unchosenProducts: () => [],
    key: () => [],
    blockedOpening: () => null,
    deferredPayments: () => [],
    liveHolds: () => [],
    lastPosition(name) {
      throw new Error(`${name} is not blocked`);
    },
  };

  constructor(bank: BankConfig, keeps: Keeps, { today = bank.start, firstId = 1 } = {}) {
    this.#keepsAll = keeps === 'everything';
    this.#checksSteps = this.#keepsAll || bank.catalogue.hasPlugins;
    this.events = new MemoryEvents(this.#keepsAll, firstId);
    this.postings = new MemoryPostings(this.#keepsAll);
    this.eventIds = this.events.ids;
    this.gates = new MemoryGates(this.events);
    this.histories = new Histories(bank.calendar, this.#keepsAll, (name) => this.events.parkedOn(name));
    this.#catalogue = bank.catalogue;
    this.terms = new MemoryTerms(bank);
    this.positions = new Positions(today, this.terms);
  }

  get keepsPostings(): boolean {
    return this.postings.areAnyKept;
  }

  read<Kind extends LookupKind>(kind: Kind, key: KeyOf<Kind>): AnswerOf<Kind> {
    return this.#answers[kind](key);
  }

  /** Keeps all that a batch has decided, in the order that Postgres does. Throws a Fault at a repeated step. */
  keep(batch: Batch): void {
    const { events, terms } = this;
    const { changes, today } = batch;
    const settled = batch.settle();
    for (const root of settled.roots) this.addRoot(root);
    for (const ended of changes.ended) events.end(events.ran(ended));
    for (const { event, at } of changes.postponed) events.ran(event).at = at;
    // New holidays move continuations that are still on the agenda.
    if (changes.postponed.length > 0 && changes.revision !== undefined) events.reorder();
    for (const id of changes.withdrawn) events.end(events.get(id), 'cancelled');

    for (const opened of changes.opened) {
      const { account, cause, holders, accruedIn } = opened;
      this.addAccount({
        account,
        cause,
        holders,
        accruedIn,
        firstDay: today,
        lastDay: null,
        lastActive: today,
        isFrozenByService: false,
      });
      this.ledger.bringIn(accruedIn);
    }
    for (const change of batch.customers.changed.values()) this.customers.keep(change);
    for (const { account, holders } of changes.holders)
      this.customers.setHolders(this.#row(account), holders, today);
    for (const account of settled.standings) this.#noteStanding(account);
    for (const [account, isSo] of changes.serviceFreezes) this.#row(account).isFrozenByService = isSo;

    terms.publish(changes.publications);
    for (const name of [...terms.decide(settled.settings), ...terms.withdraw(changes.withdrawn)]) {
      const account = this.read('account', name);
      if (account) account.own = ownHistory(account.own?.opening ?? null, terms.ownSettingsOf(name));
    }
    if (changes.ownLags) {
      const { days, under } = changes.ownLags;
      this.ownLags = days;
      events.parkLags(under, lagEnds(batch.rulebook, days, under.now));
    }

    if (this.histories.areKept) this.histories.noteBatch(batch, settled.roots);
    for (const correction of changes.corrections) this.ledger.correct(correction);
    this.payments.keep(settled);
    for (const payment of settled.payments)
      for (const account of activeIn(payment)) this.#row(account).lastActive = today;
    for (const refusal of changes.refusals) this.refusals.push(refusal);
    for (const refusal of this.payments.refusalsFor(changes.effects.failures)) this.refusals.push(refusal);
    for (const [id, hold] of changes.holds) this.holds.set(id, hold);
    if (this.#keepsAll) for (const change of changes.holdChanges) this.holdChanges.push(change);
    const { parked, emptied } = this.keepEffects(changes.effects, settled.parked);
    const ended = [...emptied, ...this.gates.store(changes.gates, parked), ...settled.emptied];
    for (const id of [...ended, ...idsOf(settled.roots)]) this.settle(id);
    if (!this.#keepsAll) this.gates.messages.length = 0;
  }

  /** An account that stands as it does today. If it is closed, today is the last day that counts it. */
  addAccount(row: AccountRow): void {
    const added = new MemoryAccount(this.positions, row);
    this.accounts.set(row.account.name, added);
    if (row.holders.length > 0) this.customers.setHolders(added, row.holders, row.firstDay);
    this.#noteStanding(row.account);
  }

  addRoot(root: Root): MemoryEvent {
    if (root.source !== null && this.#isLasting(root)) this.#bySource.set(root.source, root.id);
    return this.events.addRoot(root);
  }

  /** Keeps postings, cancellations and continuations. `emptied` are the roots that something was cancelled under. */
  keepEffects(
    effects: Effects,
    rows: readonly Parked[] = parkedRows(effects),
  ): { parked: MemoryEvent[]; emptied: number[] } {
    const { events } = this;
    if (this.#checksSteps) this.#claimSteps(effects);
    this.postings.keep(effects.postings);
    for (const posting of effects.postings) this.ledger.post(posting);
    const emptied: number[] = [];
    for (const cancellation of effects.cancellations) {
      const { instance, account } = cancellation;
      for (const event of instance === null
        ? events.parkedOn(account)
        : events.parkedUnder(instance, account)) {
        if (!cancels(cancellation, event.step ?? '', ownerOf(event, event.root_id))) continue;
        events.end(event, 'cancelled');
        emptied.push(event.root_id);
      }
    }
    const parked = rows.map((row) => events.park(row.context, row));
    if (this.histories.areKept) this.histories.noteParked(rows, parked);
    return { emptied, parked };
  }

  /** Marks a waiting root as done, if nothing is parked under it. */
  settle(id: number): void {
    if (!this.events.settle(id)) return;
    this.#steps.delete(id);
    const root = this.events.all.get(id);
    if (!root || this.#isLasting(root)) return;
    this.events.all.delete(id);
    this.payments.delete(id);
  }

  /** Ends the event of a pass or a cascade. */
  endSwept(event: MemoryEvent): void {
    this.events.end(event);
    this.settle(event.root_id);
  }

  /** Whether a root is kept once it has ended. A later command may name what an earlier one did, or a setting. */
  #isLasting({ kind, source }: Pick<Root, 'kind' | 'source'>): boolean {
    return this.#keepsAll || kind === 'setting' || source === null || source.startsWith('command:');
  }

  #noteStanding(account: Account): void {
    if (account.status === 'closed') this.#row(account).lastDay ??= this.positions.today;
    if (account.linkedAccount !== null) this.#linkedTo.add(account.linkedAccount, account);
  }

  /** The runner has already seen that no step is repeated within one event. */
  #claimSteps(effects: Effects): void {
    for (const { context, account, accountId, step } of stepsOf(effects)) {
      if (!isUnfinished(this.events.get(context.cause))) continue;
      const [used, key] = [
        entryOf(this.#steps, context.cause, () => new Set()),
        `${accountId} ${step}\n${account}`,
      ];
      if (used.has(key)) throw repeated(account, step);
      used.add(key);
    }
  }

  #ownTracking(): AnswerOf<'ownTracking'> {
    const firstWith = new Map<string, string>();
    for (const { position } of this.accounts.values()) {
      const { account } = position;
      if (!account.own || account.status === 'closed') continue;
      const set = account.own.settings.map(({ key, value }) => JSON.stringify({ [key]: value }));
      for (const text of [account.own.opening ?? '', ...set])
        if (text.includes('"tracks"')) entryOf(firstWith, text, () => account.name);
    }
    return [...firstWith].map(([text, account]) => ({ account, own: JSON.parse(text) as Values }));
  }

  #row({ name }: Account): MemoryAccount {
    const row = this.accounts.get(name);
    if (!row) throw new Error(`${name} has not been opened`);
    return row;
  }

  #rootOfKind(id: number, kind: string): MemoryEvent | null {
    const event = this.events.all.get(id);
    return event?.kind === kind ? event : null;
  }
}
