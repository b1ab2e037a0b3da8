/**
 * A simulated bank in memory. The same core decides for it as for a stored bank, so it comes to the same facts. Where
 * a stored bank would block an account, this one throws the Fault.
 */

import type { BankConfig } from '../core/bank.js';
import { Batch } from '../core/batch/batch.js';
import type { Reply } from '../core/batch/keys.js';
import { ordinalOfRow, type Blueprint, type StagedRow } from '../core/blueprint.js';
import { readCommand } from '../core/commands/kinds.js';
import { runItems, type Item } from '../core/due/items.js';
import { founding, listedRowsOf, scenarioSetting, streamedRowsOf, type RowChunk } from '../core/founding.js';
import { lagEnds } from '../core/lags.js';
import { Income, incomeOf, type IncomeQuestion } from '../core/ledger/income.js';
import type { DueEvent } from '../core/record.js';
import type { Account } from '../core/runner/account.js';
import type { Rulebook } from '../core/runner/facts.js';
import { Fault } from '../core/runner/fault.js';
import { dayRoot, sweepRuleOf, sweepRunner, versionsPassedOver } from '../core/sweep.js';
import { Catalogue } from '../rules/catalogue.js';
import { comparePoints, earlier, type Point } from '../rules/parameters/history.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Json } from '../values/json.js';
import { addPositions, digestOfMemory } from './digest.js';
import type { DatedEvent } from './events.js';
import { RowHashes } from './row-text.js';
import { MemoryStore } from './store.js';
import TinyQueue from 'tinyqueue';

/** A blueprint, but for its accounts and payments, which `stage` takes. */
export type MemoryBlueprint = Omit<Blueprint, 'openings' | 'payments' | 'fingerprint' | 'notes' | 'end'>;

export interface MemoryOptions {
  /** A digest covers every day's positions, which are otherwise not kept. */
  readonly withDigest?: boolean;
}

export class MemoryBank {
  readonly name: string;
  readonly config: BankConfig;
  readonly store: MemoryStore;
  now: Instant;
  today: Day;

  readonly #rows = new TinyQueue<StagedRow>([], comparePoints);
  /** The accounts that have a position for today. */
  #present: Account[] = [];
  /** Of the days that have ended. */
  readonly #positions: RowHashes | null;

  /** It stands at its first instant, with nothing run. */
  constructor(blueprint: MemoryBlueprint, catalogue: Catalogue, { withDigest = false }: MemoryOptions = {}) {
    const { name, currency, calendar, clock, start, seed, approvals, simulation } = blueprint;
    this.name = name;
    this.config = {
      catalogue,
      currency,
      calendar,
      clock,
      start,
      founded: start,
      seed,
      approvals,
      simulation,
      inert: false,
    };
    this.store = new MemoryStore(this.config);
    this.now = calendar.startOf(start);
    this.today = start;
    this.#positions = withDigest ? new RowHashes() : null;
    this.#found(blueprint);
    for (const chunk of listedRowsOf(blueprint)) this.stage(chunk);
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

  stage({ rows, firstSerial }: RowChunk): void {
    rows.forEach((row, index) =>
      this.#rows.push({ ...row, ordinal: ordinalOfRow(row, firstSerial + index) }),
    );
  }

  /** Runs to an instant, and does all that is due there. */
  runUntil(target: Instant): this {
    const { events } = this.store;
    for (;;) {
      const midnight = this.config.calendar.startOf(this.today + 1);
      const horizon = Math.min(target, midnight - 1);
      const [swept, item] = [events.next('swept'), this.#nextItem()];
      const first = earlier(swept ?? null, item ?? null);
      if (!first || first.at > horizon) {
        if (target < midnight) break;
        this.#startDay();
      } else if (swept && (!item || comparePoints(swept, item) < 0)) this.#sweep(swept);
      else this.#runBatch(horizon);
    }
    this.now = Math.max(this.now, target);
    return this;
  }

  /** Has the core do something at the present, in a batch of its own, and then runs whatever that leaves due. */
  act<Result>(work: (batch: Batch) => Result): Result {
    const batch = this.#begin();
    try {
      return work(batch);
    } finally {
      this.#keep(batch);
      this.runUntil(this.now);
    }
  }

  /** Runs a command that is already decided. Throws its Refusal or InvalidInput. */
  execute(kind: string, input: Json, by: string): Reply {
    const command = readCommand(this.config, kind, input);
    return this.act((batch) => command.run(batch, { raisedBy: by, source: null, approved: true }));
  }

  income(question?: IncomeQuestion): Income {
    return incomeOf({ name: this.name, currency: this.config.currency }, this.store.ledger.closes, question);
  }

  digest(): string {
    if (!this.#positions) throw new Error('this bank was not asked to keep its positions for a digest');
    const positions = addPositions(this.#positions.copy(), this.today, this.#present);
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

  /** The pass, and the close of the day that has ended. */
  #startDay(): void {
    const { ledger, terms, eventIds } = this.store;
    const sums = ledger.endDay(this.#present);
    if (this.#positions) addPositions(this.#positions, this.today, this.#present);
    this.#present = this.#present.filter(({ status }) => status !== 'closed');
    this.today += 1;
    this.#sweep(
      this.store.addRoot({ ...dayRoot(this.config.calendar, this.today), id: eventIds.take() }) as DatedEvent,
    );
    ledger.close(terms.rulebook, this.today - 1, sums, this.#present);
  }

  #sweep(event: DatedEvent): void {
    const { store } = this;
    const { rulebook } = store.terms;
    const sweep = sweepRuleOf(rulebook, event);
    const runner = sweepRunner(rulebook);
    this.now = event.at;
    for (const account of sweep.kind === 'pass' ? this.#present : this.#toTell(rulebook, event)) {
      const failure = runner.draft.attempt(() => sweep.visit(runner, account));
      if (failure) throw failure;
    }
    const { emptied } = store.keepEffects(runner.draft.effects);
    store.events.end(event);
    if (sweep.kind === 'cascade')
      store.events.parkLags(sweep.context, lagEnds(rulebook, store.ownLags, event.at));
    for (const id of [...emptied, event.root_id]) store.settle(id);
  }

  #toTell(rulebook: Rulebook, point: Point): Account[] {
    const passedOver = versionsPassedOver(rulebook, point);
    return this.#present.filter(
      ({ status, product, rules, appliedTo }) =>
        status !== 'closed' &&
        passedOver.get(product) !== rules &&
        appliedTo &&
        comparePoints(appliedTo, point) < 0,
    );
  }

  #nextItem(): DatedEvent | StagedRow | undefined {
    const [event, row] = [this.store.events.next('sequenced'), this.#rows.peek()];
    return event && !(row && comparePoints(row, event) < 0) ? event : row;
  }

  /** Each item is taken off its heap as the core asks for it, and whatever does not run goes back. */
  #runBatch(horizon: Instant): void {
    const { events } = this.store;
    const batch = this.#begin();
    const [takenEvents, takenRows]: [DatedEvent[], StagedRow[]] = [[], []];
    const take = (): Item | undefined => {
      const next = this.#nextItem();
      if (!next || next.at > horizon) return undefined;
      if (!('id' in next)) return takenRows[takenRows.push(this.#rows.pop() as StagedRow) - 1];
      events.takeNext();
      takenEvents.push(next);
      return { ...next, data: JSON.parse(next.data ?? 'null') as Json } as DueEvent;
    };
    for (const _pause of runItems(batch, untilNone(take)));

    const { lastRow } = batch.changes;
    for (const row of takenRows) if (!lastRow || comparePoints(row, lastRow) > 0) this.#rows.push(row);
    try {
      this.#keep(batch);
    } finally {
      for (const event of takenEvents) events.schedule(event);
    }
  }

  #begin(): Batch {
    const { config: bank, store, now, today } = this;
    const { terms, ownLags, events } = store;
    const barrier = events.next('swept') ?? null;
    return new Batch({ bank, store, rulebook: terms.rulebook, now, today, ownLags, idsSkipped: 0, barrier });
  }

  #keep(batch: Batch): void {
    this.now = batch.now;
    this.store.keep(batch);
    for (const { account } of batch.changes.opened) this.#present.push(account);
    for (const { account, reason } of batch.accounts.blocks.values()) throw new Fault(account, reason);
  }
}

function* untilNone<T>(next: () => T | undefined): Generator<T> {
  for (let value = next(); value !== undefined; value = next()) yield value;
}
