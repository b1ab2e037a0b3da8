/** The faults. Most wait for a statement at which they will hurt, and only one that lands is counted. */

import { setTimeout as sleep } from 'node:timers/promises';
import { Draw } from './draw.js';
import type { JobOrder } from './rig/job-traps.js';
import { ROLES, type Member } from './rig/member.js';
import type { Ambush, Link } from './rig/proxy.js';
import { within, type Rig } from './rig/rig.js';
import type { Workload } from './workload.js';

const AIM_MS = 1200;

/** A frozen process loses its locks after 10 seconds. Only a long run has time for that. */
const LONG_FREEZE_MS = 12_000;

/** Longer than a coordinator waits before it replays. */
const LATE_WRITE_MS = 2500;

const COMMIT = /\bcommit\0/i;

const isShardWrite: Ambush['awaits'] = ({ role, isWriting }, text) =>
  role === 'worker' && !isWriting && text.includes('commit_accounts');

/** Each costs a second or more of processor time to recover from, so a short seed takes only a few. */
const HEAVY = {
  kill_worker: 1,
  kill_coordinator: 1,
  kill_web: 1,
  kill_caller: 1,
  terminate: 1,
  crash: 1,
  crash_in_replay: 1,
};

const HEAVY_IN_SHORT_SEED = 3;

/** The decks are dealt side by side, so that faults overlap. */
const DECKS = [
  HEAVY,
  { freeze: 3, end_connection: 4, end_listener: 2 },
  { lose_commit_reply: 4, late_write: 2 },
  { delete_job: 2, duplicate_job: 3, delay_job: 1 },
] as const;

type KeysOfAny<T> = T extends unknown ? keyof T : never;

type Kind = KeysOfAny<(typeof DECKS)[number]>;

export class Faults {
  readonly landed: Partial<Record<Kind, number>> = {};
  readonly problems: string[] = [];
  readonly #rig: Rig;
  readonly #schemas: readonly string[];
  readonly #workloads: readonly Workload[];
  readonly #lasting: Promise<unknown>[] = [];
  #isLong = false;

  constructor(rig: Rig, schemas: readonly string[], workloads: readonly Workload[]) {
    this.#workloads = workloads;
    this.#rig = rig;
    this.#schemas = schemas;
  }

  /** Deals each deck once, and again until `minutes` have passed. Nothing is frozen or held back when it ends. */
  async run(seed: number, minutes: number): Promise<void> {
    const end = performance.now() + minutes * 60_000;
    this.#isLong = minutes >= 1;
    await Promise.all(
      DECKS.map(async (counts, n) => {
        const draw = new Draw(seed, `faults ${n}`);
        const most = counts === HEAVY && minutes === 0 ? HEAVY_IN_SHORT_SEED : Infinity;
        do {
          for (const kind of draw.deck(counts as Record<Kind, number>).slice(0, most))
            await this.#inflict(kind, draw);
        } while (performance.now() < end);
      }),
    );
    await Promise.all(this.#lasting);
  }

  async #inflict(kind: Kind, draw: Draw): Promise<void> {
    // The gap is counted in commands, so that a slow machine gets as much done between faults as a fast one.
    const due = this.#answered() + draw.between(1, 16);
    await within(AIM_MS, () => this.#answered() >= due);
    for (let tries = 0; tries < 3; tries += 1) {
      if (!(await this.#attempt(kind, draw))) continue;
      this.landed[kind] = (this.landed[kind] ?? 0) + 1;
      return this.#rig.log(`fault ${kind}`);
    }
  }

  #answered(): number {
    return this.#workloads.reduce((sum, { journal }) => sum + journal.answered, 0);
  }

  #attempt(kind: Kind, draw: Draw): Promise<boolean> {
    switch (kind) {
      case 'kill_worker':
      case 'kill_coordinator':
      case 'kill_web':
        return this.#strike(kind.slice('kill_'.length), draw, (member) => member.end('SIGKILL'));
      case 'terminate':
        return this.#strike(draw.oneOf(ROLES), draw, (member) => member.end('SIGTERM'));
      case 'freeze': {
        const length = this.#isLong && draw.percent(15) ? LONG_FREEZE_MS : draw.between(100, 1800);
        return this.#strike(draw.oneOf(ROLES), draw, (member) => this.#lasting.push(member.freeze(length)));
      }
      case 'kill_caller':
        return this.#killCaller(draw);
      case 'crash':
        return this.#crashAfterTick();
      case 'crash_in_replay':
        return this.#crashInReplay();
      case 'end_connection':
        return this.#endSession(draw.oneOf([`xact_start is not null`, `query !~* 'listen'`]));
      case 'end_listener':
        return this.#endSession(`query ~* '^listen'`);
      case 'lose_commit_reply': {
        const role = draw.oneOf([...ROLES, 'web']);
        return this.#ambush(
          (link, text) => link.role === role && link.isWriting && COMMIT.test(text),
          (link) => link.loseReply(),
        );
      }
      case 'late_write':
        return this.#ambush(isShardWrite, (link) => this.#lasting.push(link.delay(LATE_WRITE_MS)));
      case 'delete_job':
      case 'duplicate_job':
      case 'delay_job':
        return this.#tamper(kind.slice(0, -'_job'.length) as JobOrder);
    }
  }

  async #ambush(awaits: Ambush['awaits'], spring: Ambush['spring'], patience = AIM_MS): Promise<boolean> {
    const sprung = Promise.withResolvers<void>();
    const ambush = {
      awaits,
      spring(link: Link): void {
        spring(link);
        sprung.resolve();
      },
    };
    const { ambushes } = this.#rig.proxy;
    ambushes.add(ambush);
    await Promise.race([sprung.promise, sleep(patience)]);
    return !ambushes.delete(ambush);
  }

  #ready(pid: number): Member | undefined {
    return this.#rig.members.find((member) => member.pid === pid && member.state === 'ready');
  }

  /** Hits a process a few statements into its writing. */
  #strike(role: string, draw: Draw, hit: (member: Member) => void): Promise<boolean> {
    let spared = draw.between(0, 8);
    return this.#ambush(
      (link, text) =>
        link.role === role &&
        (link.isWriting || isShardWrite(link, text)) &&
        !!this.#ready(link.pid) &&
        spared-- <= 0,
      ({ pid }) => {
        const member = this.#ready(pid);
        if (member) hit(member);
      },
    );
  }

  /** Kills the process whose once call has arrived and has not been answered. */
  async #killCaller(draw: Draw): Promise<boolean> {
    const { receiver } = this.#rig;
    let hasLanded = false;
    receiver.onOnce = async () => {
      const [caller] = await this.#rig.query<{ pid: number }>(`
        select split_part(application_name, ' ', 3)::int as pid from pg_stat_activity join pg_locks using (pid)
        where locktype = 'advisory' and state = 'idle'`);
      const member = hasLanded ? undefined : this.#ready(caller?.pid ?? 0);
      member?.end('SIGKILL');
      hasLanded ||= member !== undefined;
    };
    this.#lasting.push(draw.oneOf(this.#workloads).makeCall(`doomed-${this.#lasting.length}`, draw, 3));
    await within(2 * AIM_MS, () => hasLanded);
    receiver.onOnce = undefined;
    return hasLanded;
  }

  async #readDays(): Promise<number[]> {
    const days = this.#schemas.map((schema) => `(select today - date '1970-01-01' from ${schema}.clock)`);
    const [row] = await this.#rig.query<{ days: number[] }>(`select array[${days.join()}] as days`);
    return row?.days ?? [];
  }

  /**
   * Crashes Postgres as a tick starts a day, and requires that the day is still there afterwards. Other statements
   * are held back meanwhile, since any synchronous commit would save the tick's too.
   */
  async #crashAfterTick(): Promise<boolean> {
    const { proxy } = this.#rig;
    const starting = new WeakSet<Link>();
    const isTickCommit: Ambush['awaits'] = (link, text) => {
      if (link.role !== 'web' && link.isWriting && text.includes('day:')) starting.add(link);
      return starting.has(link) && COMMIT.test(text);
    };
    if (!(await this.#ambush(isTickCommit, (link) => proxy.holdAllBut(link), 3 * AIM_MS))) return false;
    await sleep(50);
    const seen = await this.#readDays();
    await this.#crash();
    const kept = await this.#readDays();
    if (kept.some((day, n) => day < (seen[n] ?? 0)))
      this.problems.push('clock: a crash took back a day that had begun');
    return true;
  }

  /** One crash in a shard's write, and another in the first write after it. */
  async #crashInReplay(): Promise<boolean> {
    for (let crashes = 0; crashes < 2; crashes += 1) {
      if (!(await this.#ambush(isShardWrite, () => undefined, 3 * AIM_MS))) return false;
      await this.#crash();
    }
    return true;
  }

  async #crash(): Promise<void> {
    await this.#rig.cluster.crash();
    await this.#rig.cluster.start();
    await within(10_000, async () => (await this.#tryQuery('select')) !== undefined);
  }

  /** Another deck may have crashed Postgres. */
  #tryQuery(text: string): Promise<object[] | undefined> {
    return this.#rig.query(text).catch(() => undefined);
  }

  #endSession(which: string): Promise<boolean> {
    return within(AIM_MS, async () => {
      const ended = await this.#tryQuery(`
        select pg_terminate_backend(pid) from (
          select pid from pg_stat_activity where application_name ~ '^daybook (${ROLES.join('|')})' and ${which}
          order by random() limit 1) victim`);
      return ended?.length === 1;
    });
  }

  async #tamper(order: JobOrder): Promise<boolean> {
    if (!(await this.#tryQuery(`insert into public.job_orders (what) values ('${order}')`))) return false;
    const isTaken = await within(
      AIM_MS,
      async () => (await this.#tryQuery('select from public.job_orders'))?.length === 0,
    );
    await within(10_000, async () => (await this.#tryQuery('delete from public.job_orders')) !== undefined);
    return isTaken;
  }
}
