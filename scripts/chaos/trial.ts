/** One seed: a bank on each clock and a fork, under faults; then calm, and the audit. */

import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../src/postgres/status/status.js';
import { auditBooks, auditFork, type Outcome } from './audit/books.js';
import { auditCommands } from './audit/commands.js';
import { auditConsequences } from './audit/consequences.js';
import { readRecord } from './audit/record.js';
import { drawBook, HELD_OVER } from './book.js';
import { Draw } from './draw.js';
import { Faults } from './faults.js';
import { acknowledgementOf, Journal, type Entry } from './journal.js';
import { pence } from './model/fraction.js';
import { dateOf, DAY_MS, type Book } from './model/terms.js';
import { CLOCKS, FORK, within, type Rig } from './rig/rig.js';
import { Workload } from './workload.js';

const REST_MS = 30_000;

const START_MS = 60_000;

/** Longer than the time between two ticks of the gates. */
const SLOW_CALL_MS = 2300;

/** Enough to outlast any fault. */
const MANY_TRIES = 200;

export interface Report {
  readonly faults: Readonly<Record<string, number>>;
  readonly counts: Readonly<Record<string, number>>;
  readonly restSeconds: number;
  /** Each begins with the name of its check. */
  readonly problems: readonly string[];
}

export class Trial {
  readonly #rig: Rig;
  readonly #seed: number;
  readonly #draw: Draw;
  readonly #book: Book;
  readonly #workloads: readonly Workload[];
  readonly #source: Workload;
  readonly #fork: Journal;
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
    this.#workloads = CLOCKS.map((clock) => new Workload(rig, seed, clock));
    this.#source = this.#draw.oneOf(this.#workloads);
    this.#fork = new Journal(rig, FORK);
  }

  async run(minutes: number): Promise<Report> {
    await this.#begin();
    const faults = new Faults(this.#rig, [...this.#schemas.values()], this.#workloads);
    const calm = new AbortController();
    setMaxListeners(0, calm.signal);
    const working = Promise.all([
      this.#makeFork(minutes),
      ...this.#workloads.map((each) => each.run(calm.signal)),
    ]);
    // It is awaited after the faults. Until then its failure would end the process, with no seed printed.
    working.catch(() => undefined);
    await faults.run(this.#seed, minutes).finally(() => calm.abort());
    const calmAt = performance.now();
    const [asked] = await working;
    this.#counts.verifications = this.#workloads.reduce((sum, { verifications }) => sum + verifications, 0);
    const isAtRest = await this.#awaitRest(calmAt + REST_MS);
    const restSeconds = (performance.now() - calmAt) / 1000;
    await this.#awaitFleet();
    if (isAtRest) await this.#makeSlowCall();
    await this.#audit(asked, isAtRest);
    const problems = [
      ...this.#rig.deaths.map((how) => `processes: ${how}`),
      ...faults.problems,
      ...this.#journals.flatMap((journal) => journal.problems.map((each) => `${each} [${journal.bank}]`)),
      ...this.#problems,
    ];
    return { faults: faults.landed, counts: this.#counts, restSeconds, problems };
  }

  get #journals(): Journal[] {
    return [...this.#workloads.map(({ journal }) => journal), this.#fork];
  }

  async #begin(): Promise<void> {
    const [rig, book] = [this.#rig, this.#book];
    const start = Date.parse(book.start);
    const shared = { ...book, approvals: { settings: true, payments_over: HELD_OVER } };
    this.#schemas = await rig.replaceBanks(start, shared, dateOf(start + 30 * DAY_MS));
    rig.lines = [];
    rig.deaths = [];
    rig.receiver.calls = [];
    const isUp = async (): Promise<boolean> => {
      const statuses = this.#workloads.map(({ journal }) => journal.read<Status>('/status'));
      return (await Promise.all(statuses)).every((status) => status?.at_rest);
    };
    if (!(await within(START_MS, async () => rig.isWhole() && (await isUp()))))
      throw new Error('The fleet did not start');
  }

  async #makeFork(minutes: number): Promise<Entry> {
    const draw = this.#draw;
    await sleep(draw.between(500, 4000 + minutes * 50_000));
    const asked = await this.#source.journal.send(
      'fork',
      { path: '/forks', body: { name: FORK } },
      draw,
      MANY_TRIES,
    );
    const { now } = await this.#insist<Status>(this.#fork, '/status');
    const until = dateOf(Date.parse(now) + draw.between(2, 6) * DAY_MS);
    const advance = { path: '/clock/advance', body: { until } };
    if (!acknowledgementOf(await this.#fork.send('advance', advance, draw, MANY_TRIES)))
      throw new Error('The fork could not be advanced');
    return asked;
  }

  async #insist<Body>(journal: Journal, path: string): Promise<Body> {
    let body: Body | undefined;
    await within(START_MS, async () => (body = await journal.read<Body>(path)) !== undefined);
    if (body === undefined) throw new Error(`${journal.bank} gave no ${path}`);
    return body;
  }

  /** Unaided: nothing is sent from here on. The outbox must be empty too. */
  async #awaitRest(deadline: number): Promise<boolean> {
    const { wall } = this.#rig;
    // An hour at which nothing falls due, so that the books hold still for the audit.
    const margin = DAY_MS / 12;
    wall.set(Math.ceil((wall.now() + margin) / DAY_MS) * DAY_MS - margin);
    const settled = wall.now();
    await Promise.all(this.#journals.map((journal) => journal.drain()));
    this.#schemas = await this.#rig.schemas();
    let waiting = '';
    const isAtRest = async (journal: Journal): Promise<boolean> => {
      const status = await journal.read<Status>('/status');
      const schema = this.#schemas.get(journal.bank);
      const unfinished = await this.#rig.query(`
        select from ${schema}.gates where status = 'resolved' and outcome is null
        union all select from ${schema}.outbox where state in ('queued', 'sending') and ${journal !== this.#fork}`);
      waiting = `${unfinished.length} gates and messages, and ${JSON.stringify(status)}`;
      if (!status?.at_rest || unfinished.length > 0) return false;
      return Date.parse(status.now) >= (status.target === null ? settled : Date.parse(status.target));
    };
    for (const journal of this.#journals) {
      const isInTime = await within(
        deadline - performance.now(),
        async () => (await isAtRest(journal)) || sleep(150, false),
      );
      if (isInTime) continue;
      this.#problems.push(`rest: ${journal.bank} still has ${waiting}`);
      return false;
    }
    return true;
  }

  /** A process that hangs as it stops or starts leaves its twin to do the work, so no other check would notice. */
  async #awaitFleet(): Promise<void> {
    const rig = this.#rig;
    await within(START_MS, () => rig.isWhole());
    for (const { role, pid, state } of rig.members)
      if (state !== 'ready') this.#problems.push(`processes: ${role} ${pid} is still ${state}`);
  }

  /** With no fault to excuse a doubt, a call that is only slow must be left alone by the ticks that pass. */
  async #makeSlowCall(): Promise<void> {
    const [rig, { journal }] = [this.#rig, this.#source];
    const outcome = async (): Promise<unknown> =>
      (await this.#insist<{ data: { outcome: unknown }[] }>(journal, '/gates?kind=action&limit=1')).data[0]
        ?.outcome;
    const outcomes: unknown[] = [];
    rig.receiver.onOnce = async () => outcomes.push(await sleep(SLOW_CALL_MS).then(outcome));
    await this.#source.makeCall('slow', this.#draw, MANY_TRIES);
    await journal.drain();
    await within(REST_MS, async () => (await outcome()) !== null);
    rig.receiver.onOnce = undefined;
    outcomes.push(await outcome());
    if (String(outcomes) !== String([null, 'succeeded']))
      this.#problems.push(`once: an undisturbed call went through ${JSON.stringify(outcomes)}`);
  }

  async #outcomeOf(journal: Journal): Promise<Outcome & { status: Status }> {
    const status = await this.#insist<Status>(journal, '/status');
    if (!(await within(START_MS, () => journal.verify())))
      throw new Error(`${journal.bank} gave no verification`);
    const record = await readRecord(this.#rig, this.#schemas.get(journal.bank) ?? '');
    return {
      status,
      record,
      now: Date.parse(status.now),
      balances: await this.#insist(journal, '/exports/balances'),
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
      this.#note(journal, auditBooks(book, journal, outcome));
      const ownCalls = calls.filter(({ bank }) => bank === journal.bank);
      this.#note(journal, auditConsequences(record, ownCalls, status));
      await within(REST_MS, () => workload.followFeed());
      const fed = workload.fed.map(({ id, account, amount }) => [id, account, pence(amount)]);
      if (String(fed) !== String(record.postings.map(({ id, account, amount }) => [id, account, amount])))
        this.#note(journal, ['feed: what it gave is not what is posted']);
      if (workload === this.#source)
        this.#note(this.#fork, auditFork(book, journal, asked, record, await this.#outcomeOf(this.#fork)));
    }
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
