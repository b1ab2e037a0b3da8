/**
 * The coordinator moves each bank's clock and sends what is due. Any number may run, with no election: the
 * bank's lock and the keys make a repeat harmless.
 */

import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { planTick, tick } from '../postgres/timeline/tick.js';
import { readTimeline, type Timeline } from '../postgres/timeline/timeline.js';
import { COORDINATOR_CHANNEL, sendWork } from '../postgres/bank/jobs.js';
import { adopt } from '../postgres/banks/adoption.js';
import { listen } from '../postgres/driver/listener.js';
import { logTrouble } from '../postgres/driver/log.js';
import { endStuckSessions } from '../postgres/driver/stuck-sessions.js';
import { untilAborted } from './process.js';
import { Recovery } from './recovery.js';

/** Notifications wake the coordinator. This is how long it takes to notice without one. */
const POLL_MS = 500;

const STUCK_POLL_MS = 2000;

/** Runs until `signal` aborts, for every bank in the database or for `only` one. */
export async function runCoordinator(banks: Banks, signal: AbortSignal, only?: Bank): Promise<void> {
  const watches = new Map<number, Watch>();
  const discovery = new Serial(async () => {
    const found = only ? [only] : await banks.list();
    for (const id of watches.keys()) if (!found.some((bank) => bank.id === id)) watches.delete(id);
    for (const bank of found) {
      const watch = watches.get(bank.id) ?? new Watch(bank);
      watches.set(bank.id, watch);
      watch.poll();
    }
  });
  const hear = (payload: string): void => {
    const watch = watches.get(Number(payload));
    if (watch) watch.wake();
    else if (!only) discovery.request();
  };
  // Whichever process this runs in, `status` counts it by this session's name.
  const listening = listen(
    { ...banks.host.database.spec, role: 'coordinator' },
    COORDINATOR_CHANNEL,
    hear,
    signal,
  );
  // Not on the main pool, whose every connection may be waiting for the lock that such a session holds.
  const unsticking = new Serial(async () => endStuckSessions(await banks.host.database.replayable()));
  const timers = [
    setInterval(() => discovery.request(), POLL_MS),
    setInterval(() => unsticking.request(), STUCK_POLL_MS),
  ];
  discovery.request();
  await untilAborted(signal);
  timers.forEach(clearInterval);
  await Promise.all([listening, discovery.stop(), unsticking.stop()]);
  await Promise.all([...watches.values()].map((watch) => watch.stop()));
}

/** The coordinator's care of one bank. A bank that is slow or locked keeps no other waiting. */
class Watch {
  readonly #bank: Bank;
  readonly #recovery: Recovery;
  readonly #steps = new Serial(() => this.#step().catch((error: unknown) => this.#report(error)));
  #isAdopted = false;
  #isWoken = false;
  #alarm: NodeJS.Timeout | undefined;

  constructor(bank: Bank) {
    this.#bank = bank;
    this.#recovery = new Recovery(bank);
  }

  poll(): void {
    this.#steps.request();
  }

  wake(): void {
    this.#isWoken = true;
    this.#steps.request();
  }

  stop(): Promise<void> {
    return this.#steps.stop();
  }

  #report(error: unknown): void {
    this.#bank.database.alarms.reportError('the coordinator', error, { bank: this.#bank.id });
  }

  /** A paced day may end between two polls. */
  #setAlarm({ seconds_per_day, day_seconds }: Timeline): void {
    clearTimeout(this.#alarm);
    const left = ((seconds_per_day ?? 0) - day_seconds) * 1000;
    if (left > 0) this.#alarm = setTimeout(() => this.poll(), Math.ceil(left)).unref();
  }

  async #step(): Promise<void> {
    const bank = this.#bank;
    const { pool } = bank.database;
    const isWoken = this.#isWoken;
    this.#isWoken = false;
    if (!this.#isAdopted) await adopt(bank);
    this.#isAdopted = true;
    const timeline = await readTimeline(await bank.database.replayable(), bank);
    this.#setAlarm(timeline);
    const { work, move } = planTick(bank, timeline);
    const sent = move ? await tick(bank) : [];
    if (sent.length > 0) this.#recovery.sent(sent);
    else await sendWork(pool, bank, await this.#recovery.toSend(work, timeline, isWoken));
  }
}

/** Runs a task when asked, never twice at once. A request during a run is served by one more. */
class Serial {
  readonly #task: () => Promise<void>;
  #running: Promise<void> | undefined;
  #isWanted = false;
  #isStopped = false;

  constructor(task: () => Promise<void>) {
    this.#task = task;
  }

  request(): void {
    if (this.#isStopped) return;
    this.#isWanted = true;
    this.#running ??= this.#run();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#running;
  }

  async #run(): Promise<void> {
    while (this.#isWanted && !this.#isStopped) {
      this.#isWanted = false;
      await this.#task().catch((error: unknown) => logTrouble('the coordinator', error));
    }
    this.#running = undefined;
  }
}
