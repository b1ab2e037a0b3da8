/** One seed: a bank on each clock and a fork, under faults; then calm, and the audit. */

import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../src/postgres/status/status.js';
import { auditBooks, auditFork, type Outcome } from './audit/books.js';
import { auditCommands } from './audit/commands.js';
import { auditConsequences } from './audit/consequences.js';
import { countOf, readRecord } from './audit/record.js';
import { auditFeeds } from './audit/feeds.js';
import { drawBook } from './book.js';
import { Branch } from './branch.js';
import { Draw } from './draw.js';
import { Faults, type Kind } from './faults/faults.js';
import { Stage } from './faults/stage.js';
import { acknowledgementOf, MANY_TRIES, type Entry, type Journal } from './journal.js';
import { Calendar, DAY_MS } from './model/calendar.js';
import type { Book } from './model/terms.js';
import { awaitRest } from './rest.js';
import { CLOCKS, FORK, PATIENCE_MS, within, type Rig } from './rig/rig.js';
import { openBanks, Workload } from './workload.js';

/** Longer than the time between two ticks of the gates. */
const SLOW_CALL_MS = 2300;

export interface Report {
  readonly faults: Readonly<Record<string, number>>;
  readonly counts: Readonly<Record<string, number>>;
  /** The commands that took effect, by kind. */
  readonly acts: Readonly<Record<string, number>>;
  readonly restSeconds: number;
  /** Each begins with the name of its check. */
  readonly problems: readonly string[];
}

export class Trial {
  readonly #rig: Rig;
  readonly #seed: number;
  readonly #draw: Draw;
  readonly #book: Book;
  readonly #calendar: Calendar;
  readonly #workloads: readonly Workload[];
  readonly #source: Workload;
  readonly #branch: Branch;
  readonly #acts: string[] = [];
  readonly #problems: string[] = [];
  readonly #counts = {
    commands: 0,
    unanswered: 0,
    days: 0,
    postings: 0,
    gates: 0,
    in_doubt: 0,
    verifications: 0,
  };
  #schemas = new Map<string, string>();

  constructor(rig: Rig, seed: number) {
    this.#rig = rig;
    this.#seed = seed;
    this.#draw = new Draw(seed, 'trial');
    this.#book = drawBook(seed);
    this.#calendar = new Calendar(this.#book.time_zone);
    this.#workloads = CLOCKS.map((clock) => new Workload(rig, seed, clock, this.#book));
    this.#source = this.#draw.oneOf(this.#workloads);
    this.#branch = new Branch(rig);
  }

  async run(minutes: number, kinds: readonly Kind[]): Promise<Report> {
    this.#schemas = await openBanks(this.#rig, this.#book, this.#workloads);
    const stage = new Stage(this.#rig, [...this.#schemas.values()], this.#workloads, minutes >= 1);
    const faults = new Faults(stage, kinds);
    const calm = new AbortController();
    setMaxListeners(0, calm.signal);
    const working = Promise.all([
      this.#branch.make(this.#source.journal, faults, this.#draw, minutes),
      ...this.#workloads.map((each) => each.run(calm.signal)),
    ]);
    // It is awaited after the faults. Until then its failure would end the process, with no seed printed.
    working.catch(() => undefined);
    await faults.run(this.#seed, minutes).finally(() => calm.abort());
    const calmAt = performance.now();
    const [asked] = await working;
    this.#counts.verifications = this.#workloads.reduce((sum, { verifications }) => sum + verifications, 0);
    const isAtRest = await this.#awaitRest();
    const restSeconds = (performance.now() - calmAt) / 1000;
    await this.#awaitFleet();
    if (isAtRest) await Promise.all([this.#makeSlowCall(), this.#rush(faults)]);
    await this.#audit(asked, isAtRest);
    const problems = [
      ...this.#rig.deaths.map((how) => `processes: ${how}`),
      ...stage.problems,
      ...this.#journals.flatMap((journal) => journal.problems.map((each) => `${each} [${journal.bank}]`)),
      ...this.#problems,
    ];
    const acts = Object.fromEntries(countOf(this.#acts, String));
    return { faults: faults.landed, counts: this.#counts, acts, restSeconds, problems };
  }

  get #fork(): Journal {
    return this.#branch.journal;
  }

  get #journals(): Journal[] {
    return [...this.#workloads.map(({ journal }) => journal), this.#fork];
  }

  async #awaitRest(): Promise<boolean> {
    const { wall } = this.#rig;
    // An hour at which nothing falls due, so that the books hold still for the audit.
    const margin = DAY_MS / 12;
    wall.set(this.#calendar.midnightAfter(wall.now() + margin) - margin);
    const settled = wall.now();
    await Promise.all(this.#journals.map((journal) => journal.drain()));
    this.#schemas = await this.#rig.schemas();
    for (const journal of this.#journals) {
      const owed = await awaitRest(this.#rig, journal, settled);
      if (owed === undefined) continue;
      this.#problems.push(`rest: ${journal.bank} still has ${owed}`);
      return false;
    }
    return true;
  }

  /** A process that hangs as it stops or starts leaves its twin to do the work, so no other check would notice. */
  async #awaitFleet(): Promise<void> {
    const rig = this.#rig;
    await within(PATIENCE_MS, () => rig.isWhole());
    for (const { role, pid, state } of rig.members)
      if (state !== 'ready') this.#problems.push(`processes: ${role} ${pid} is still ${state}`);
  }

  /**
   * Among other faults, a web process is seldom left alone for long enough to decide ahead. So every seed has a rush in
   * the calm, on the bank that is not making the slow call.
   */
  async #rush(faults: Faults): Promise<void> {
    const idle = this.#workloads.filter((each) => each !== this.#source);
    await faults.inflict('rush', new Draw(this.#seed, 'rush'), 2, new Stage(this.#rig, [], idle, false));
    await Promise.all(idle.map(({ journal }) => journal.drain()));
  }

  /** With no fault to excuse a doubt, a call that is only slow must be left alone by the ticks that pass. */
  async #makeSlowCall(): Promise<void> {
    const [rig, { journal }] = [this.#rig, this.#source];
    const outcome = async (): Promise<unknown> =>
      (await journal.insist<{ data: { outcome: unknown }[] }>('/gates?kind=action&limit=1')).data[0]?.outcome;
    const outcomes: unknown[] = [];
    rig.receiver.onOnce = async () => outcomes.push(await sleep(SLOW_CALL_MS).then(outcome));
    await this.#source.makeCall('slow', this.#draw, MANY_TRIES);
    await journal.drain();
    await within(PATIENCE_MS, async () => (await outcome()) !== null);
    rig.receiver.onOnce = undefined;
    outcomes.push(await outcome());
    if (String(outcomes) !== String([null, 'succeeded']))
      this.#problems.push(`once: an undisturbed call went through ${JSON.stringify(outcomes)}`);
  }

  async #outcomeOf(journal: Journal): Promise<Outcome & { status: Status }> {
    const status = await journal.insist<Status>('/status');
    if (!(await within(PATIENCE_MS, () => journal.verify())))
      throw new Error(`${journal.bank} gave no verification`);
    const record = await readRecord(this.#rig, this.#schemas.get(journal.bank) ?? '');
    return {
      status,
      record,
      now: Date.parse(status.now),
      balances: await journal.insist('/exports/balances'),
    };
  }

  async #audit(asked: Entry, isAtRest: boolean): Promise<void> {
    const [book, { calls }] = [this.#book, this.#rig.receiver];
    for (const workload of this.#workloads) {
      const { journal } = workload;
      const outcome = await this.#outcomeOf(journal);
      const { record, status } = outcome;
      this.#count(journal, outcome);
      this.#note(journal, auditCommands(journal, record));
      if (!isAtRest) continue;
      const { model, kinds } = auditBooks(book, journal, outcome);
      this.#acts.push(...kinds);
      const ownCalls = calls.filter(({ bank }) => bank === journal.bank);
      this.#note(journal, auditConsequences(record, ownCalls, status));
      this.#note(journal, await auditFeeds(workload, record, model));
      if (workload === this.#source)
        this.#note(this.#fork, auditFork(book, journal, asked, record, await this.#outcomeOf(this.#fork)));
    }
    if (isAtRest) this.#note(this.#fork, await this.#branch.auditProjection());
    if (calls.some(({ bank }) => bank === FORK)) this.#note(this.#fork, ['consequences: it sent a message']);
    // A bank that refused everything would pass every other check.
    const sent = this.#journals.flatMap(({ entries }) => [...entries.values()]);
    if (!sent.some((entry) => entry.path === '/payments' && acknowledgementOf(entry)?.status === 201))
      this.#problems.push('replies: no payment was accepted');
  }

  #note(journal: Journal, problems: Iterable<string>): void {
    journal.problems.push(...problems);
  }

  #count({ entries }: Journal, { record, now }: Outcome): void {
    const counts = this.#counts;
    counts.commands += entries.size;
    counts.unanswered += [...entries.values()].filter(({ answers }) => answers.length === 0).length;
    counts.days += Math.floor((now - Date.parse(this.#book.start)) / DAY_MS);
    counts.postings += record.postings.length;
    counts.gates += record.gates.length;
    counts.in_doubt += record.gates.filter(({ outcome }) => outcome === 'in_doubt').length;
  }
}
