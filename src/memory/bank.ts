/**
 * A simulated bank in memory. The same core decides for it as for a stored bank, so it comes to the same facts. Where
 * a stored bank would block an account, this one throws the Fault.
 */

import type { BankConfig } from '../core/bank.js';
import { Batch } from '../core/batch/batch.js';
import type { Reply } from '../core/batch/keys.js';
import { stagedRow, type Blueprint, type StagedRow } from '../core/blueprint.js';
import { postingsNeededBy } from '../core/commands/instalment-reversal.js';
import { readCommand } from '../core/commands/kinds.js';
import { runItems, type Item } from '../core/due/items.js';
import { founding, listedRowsOf, scenarioSetting, streamedRowsOf, type RowChunk } from '../core/founding.js';
import { lagEnds } from '../core/lags.js';
import { givesCashRate, Income, incomeOf, withOtherIncome, type IncomeQuery } from '../core/ledger/income.js';
import type { DueEvent } from '../core/record.js';
import type { DaySums } from '../core/ledger/close.js';
import type { Account } from '../core/runner/account.js';
import { Fault } from '../core/runner/fault.js';
import type { Store } from '../core/store.js';
import { dayRoot } from '../core/sweep.js';
import { Catalogue } from '../rules/catalogue.js';
import { comparePoints, earlier } from '../rules/parameters/history.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Json } from '../values/json.js';
import { Agenda } from './agenda.js';
import { addPositions, digestOfMemory } from './digest.js';
import type { DatedEvent } from './events.js';
import { RowHashes } from './row-text.js';
import { MemoryStore, type Keeps } from './store.js';
import { runCascade, runPass } from './sweeps.js';
import { decideUnderOneTimer } from './timed-batch.js';
import { withoutName, type CustomerDetails } from '../core/customers/customer.js';

/** A blueprint, but for its accounts and payments, which `stage` takes. */
export type MemoryBlueprint = Omit<Blueprint, 'openings' | 'payments' | 'fingerprint' | 'notes' | 'end'>;

/** Where a bank stands. */
export interface Moment {
  readonly name: string;
  readonly config: BankConfig;
  readonly now: Instant;
  readonly today: Day;
  /** Above every id that the bank has given. */
  readonly firstId: number;
  readonly idsSkipped: number;
}

export interface MemoryOptions {
  /** A digest covers every day's positions, which are otherwise not kept. */
  readonly withDigest?: boolean;
  /**
   * With `closes` it keeps only its closes, its refusals and what later decisions need, so it does not grow with time.
   * It then has no postings, messages, finished events or digest. Default: `everything`.
   */
  readonly keeps?: Keeps;
}

/** What a larger batch makes would outlive a collection of garbage, and V8 would then make all such things long-lived. */
const MAX_ITEMS = 250;

export class MemoryBank {
  readonly name: string;
  readonly config: BankConfig;
  readonly store: MemoryStore;
  now: Instant;

  #rows = new Agenda<StagedRow>(comparePoints);
  /** Those of a timed batch are taken beforehand, so it takes only a few more than the last one could run. */
  #itemsToTime = 16;
  /** Of the days that have ended. */
  readonly #positions: RowHashes | null;

  readonly #idsSkipped: number;

  /** From a blueprint, it stands at its first instant with nothing run. From a moment, it is empty, for `restore` to fill. */
  constructor(from: MemoryBlueprint | Moment, catalogue: Catalogue, options: MemoryOptions = {}) {
    const { withDigest = false, keeps = 'everything' } = options;
    if (withDigest && keeps !== 'everything') throw new Error('a digest needs a bank that keeps everything');
    const moment = 'config' in from ? from : firstMoment(from, catalogue);
    this.name = moment.name;
    this.config = moment.config;
    this.store = new MemoryStore(this.config, keeps, moment);
    this.now = moment.now;
    this.#idsSkipped = moment.idsSkipped;
    this.#positions = withDigest ? new RowHashes() : null;
    if ('config' in from) return;
    this.#found(from);
    for (const chunk of listedRowsOf(from)) this.stage(chunk);
  }

  get today(): Day {
    return this.store.positions.today;
  }

  /** With all of a scenario's rows. */
  static async load(
    blueprint: Blueprint,
    catalogue: Catalogue,
    options?: MemoryOptions,
  ): Promise<MemoryBank> {
    const bank = new MemoryBank(blueprint, catalogue, options);
    for await (const chunk of streamedRowsOf(blueprint)) bank.stage(chunk);
    return bank;
  }

  readonly #introduce = (customer: CustomerDetails): void => this.store.customers.introduce(customer);

  stage({ rows, firstSerial }: RowChunk): void {
    rows.forEach((row, index) => this.stageAt(stagedRow(row, firstSerial + index)));
  }

  /** Stages a row that has its place already. */
  stageAt(row: StagedRow): void {
    if (row.kind === 'command' && 'value_date' in row.input) this.store.histories.areKept = true;
    for (const key of postingsNeededBy(row)) this.store.postings.awaitLookUp(key);
    this.#rows.push(withoutName(this.config, row, this.#introduce));
  }

  /** The staged rows that have not run, in order. */
  rowsAhead(): StagedRow[] {
    const rows = [...untilNone(() => this.#rows.pop())];
    this.#rows = new Agenda<StagedRow>(comparePoints);
    for (const row of rows) this.#rows.push(row);
    return rows;
  }

  /** Runs to an instant, and does all that is due there. */
  runUntil(target: Instant): this {
    return this.#run(target, false);
  }

  /** The same for its accounts, but it leaves out the days on which they all sleep, and it closes none. */
  leapUntil(target: Instant): this {
    return this.#run(target, true);
  }

  #run(target: Instant, leaps: boolean): this {
    const { events, ledger, terms } = this.store;
    for (;;) {
      const midnight = this.config.calendar.startOf(this.today + 1);
      const horizon = Math.min(target, midnight - 1);
      const [swept, item] = [events.next('swept'), this.#nextItem()];
      const first = earlier(swept ?? null, item ?? null);
      if (!first || first.at > horizon) {
        if (target < midnight) break;
        const sums = this.#startDay();
        if (leaps) this.#leap(target);
        else ledger.close(terms.rulebook, this.today - 1, sums);
      } else if (swept && (!item || comparePoints(swept, item) < 0)) this.#sweep(swept);
      else this.#runBatch(horizon);
    }
    this.now = Math.max(this.now, target);
    return this;
  }

  /** Has the core do something at the present, in a batch of its own, and then runs whatever that leaves due. */
  act<Result>(work: (batch: Batch) => Result): Result {
    try {
      return this.decide(work);
    } finally {
      this.runUntil(this.now);
    }
  }

  /** The same, running nothing else. */
  decide<Result>(work: (batch: Batch) => Result): Result {
    const batch = this.#begin();
    try {
      return work(batch);
    } finally {
      this.#keep(batch);
    }
  }

  /** Runs a command that is already decided. Throws its Refusal or InvalidInput. */
  execute(kind: string, input: Json, by: string): Reply {
    const command = readCommand(this.config, kind, input);
    return this.act((batch) => command.run(batch, { raisedBy: by, source: null, approved: true }));
  }

  income(question?: IncomeQuery): Income {
    const { terms, ledger } = this.store;
    const hasCashRate = givesCashRate(terms.rulebook);
    const { from = -Infinity, to = Infinity } = question ?? {};
    const posted = ledger.closes.flatMap(({ day, postings }) =>
      day >= from && day <= to ? postings.map((each) => ({ ...each, day })) : [],
    );
    const report = incomeOf(
      { name: this.name, currency: this.config.currency, hasCashRate },
      ledger.closes,
      question,
    );
    return withOtherIncome(report, terms.rulebook, posted, question);
  }

  digest(): string {
    if (!this.#positions) throw new Error('this bank was not asked to keep its positions for a digest');
    const positions = addPositions(this.#positions.copy(), this.today, this.#accountsPresent());
    return digestOfMemory(this, this.store, positions);
  }

  #found(blueprint: MemoryBlueprint): void {
    const { store, config } = this;
    const { events, terms, eventIds } = store;
    const { root, settings, publications } = founding(blueprint, config.catalogue, eventIds.take());
    store.addRoot(root);
    terms.decide(settings);
    terms.publish(publications);
    events.parkLags({ cause: root.id, event: root.id }, lagEnds(terms.rulebook, [], root.at));
    store.settle(root.id);

    const dated = blueprint.settings.map((row, index) =>
      scenarioSetting(config, row, eventIds.take(), index + 1),
    );
    for (const each of dated) store.addRoot(each.root);
    terms.decide(dated.map(({ setting }) => setting));
    store.addRoot({ ...dayRoot(config.calendar, this.today), id: eventIds.take() });
  }

  /** Gives the sums of the day that has ended. */
  #startDay(): DaySums {
    const { store } = this;
    if (this.#positions) addPositions(this.#positions, this.today, this.#accountsPresent());
    const root = { id: store.eventIds.take(), ...dayRoot(this.config.calendar, this.today + 1) };
    this.now = Math.max(this.now, root.at);
    return runPass(store, store.addRoot(root) as DatedEvent);
  }

  /** Only straight after a pass, which is what wakes an account whose terms have changed. */
  #leap(target: Instant): void {
    const { events, positions } = this.store;
    const { calendar } = this.config;
    const next = Math.min(target, events.next('swept')?.at ?? target, this.#nextItem()?.at ?? target);
    positions.sleepUntil(calendar.dayOf(next));
    this.now = Math.max(this.now, calendar.startOf(this.today));
  }

  #sweep(event: DatedEvent): void {
    const { store } = this;
    this.now = Math.max(this.now, event.at);
    // Only the first day's start comes here, and it has no day before it to end.
    if (event.kind === 'day') store.endSwept(event);
    else runCascade(store, event);
  }

  #accountsPresent(): Account[] {
    const { positions } = this.store;
    return positions.present.map((position) => positions.current(position));
  }

  #nextItem(): DatedEvent | StagedRow | undefined {
    const event = this.store.events.next('sequenced');
    const row = this.#rows.peek();
    return event && !(row && comparePoints(row, event) < 0) ? event : row;
  }

  /** Items are taken off their queues to be run, and whatever does not run goes back. */
  #runBatch(horizon: Instant): void {
    const { events } = this.store;
    const takenEvents: DatedEvent[] = [];
    const takenRows: StagedRow[] = [];
    const batch = this.#decide(() => {
      const next = takenEvents.length + takenRows.length < MAX_ITEMS ? this.#nextItem() : undefined;
      if (!next || next.at > horizon) return undefined;
      if (!('id' in next)) return takenRows[takenRows.push(this.#rows.pop() as StagedRow) - 1];
      events.takeNext();
      takenEvents.push(next);
      return (next.data === null ? next : { ...next, data: JSON.parse(next.data) as Json }) as DueEvent;
    });

    const { lastRow } = batch.changes;
    for (const row of takenRows) if (!lastRow || comparePoints(row, lastRow) > 0) this.#rows.push(row);
    try {
      this.#keep(batch);
    } finally {
      for (const event of takenEvents) events.schedule(event);
    }
  }

  #decide(take: () => Item | undefined): Batch {
    let items: Iterable<Item> = untilNone(take);
    if (this.config.catalogue.hasPlugins) {
      const taken: Item[] = (items = []);
      for (let item; taken.length < this.#itemsToTime && (item = take());) taken.push(item);
      const timed = decideUnderOneTimer(this.store, (store) => this.#begin(store), taken);
      if (timed) {
        this.#itemsToTime = 2 * timed.ran + 16;
        return timed.batch;
      }
    }
    const batch = this.#begin();
    for (const _pause of runItems(batch, items));
    return batch;
  }

  #begin(store: Store = this.store): Batch {
    const { config: bank, now, today } = this;
    const { terms, ownLags, events } = this.store;
    const barrier = events.next('swept') ?? null;
    return new Batch({
      bank,
      store,
      rulebook: terms.rulebook,
      now,
      today,
      ownLags,
      idsSkipped: this.#idsSkipped,
      barrier,
    });
  }

  #keep(batch: Batch): void {
    this.now = batch.now;
    this.store.keep(batch);
    for (const { account, reason } of batch.accounts.blocks.values()) throw new Fault(account, reason);
  }
}

function firstMoment(blueprint: MemoryBlueprint, catalogue: Catalogue): Moment {
  const { name, currency, calendar, clock, start, seed, approvals, simulation } = blueprint;
  const config = {
    catalogue,
    currency,
    calendar,
    clock,
    start,
    founded: start,
    seed,
    approvals,
    retainYears: blueprint.retainYears,
    requiresKyc: blueprint.requiresKyc,
    simulation,
    inert: false,
  };
  return { name, config, now: calendar.startOf(start), today: start, firstId: 1, idsSkipped: 0 };
}

function* untilNone<T>(next: () => T | undefined): Generator<T> {
  for (let value = next(); value !== undefined; value = next()) yield value;
}
