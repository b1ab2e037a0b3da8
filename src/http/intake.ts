/** One bank's commands, waiting their turn. Those that arrive during one transaction share the next. */

import { setImmediate as afterArrivals } from 'node:timers/promises';
import type { Bank } from '../postgres/bank.js';
import type { Reply } from '../core/commands/command.js';
import type { Request } from '../core/commands/decide.js';
import { executeTogether } from '../postgres/commands/execute.js';
import { Forecast } from '../postgres/commands/forecast.js';
import { isTransient } from '../postgres/driver/errors.js';
import { overloaded, unavailable } from './problem.js';

/** Payments that may be waiting or running for one bank, a batch counting for each of its own. */
export const INTAKE_LIMIT = 10_000;

const MAX_GATHERED = 1000;

/** From this many in hand, deciding half while Postgres stores the rest is worth a second transaction. */
const BUSY = 32;

/** By now the caller has probably given up, so the work is better left undone. */
const MAX_WAIT_MS = 10_000;

/** A single payment is answered by now, whatever its transaction is waiting for. */
const MAX_UNANSWERED_MS = 15_000;

const OVERDUE_CHECK_MS = 1000;

interface Entry {
  readonly request: Request;
  readonly arrivedAt: number;
  readonly resolve: (reply: Reply) => void;
  readonly reject: (error: unknown) => void;
}

export class Intake {
  readonly #bank: Bank;
  readonly #waiting: Entry[] = [];
  /** The entries of each transaction that is under way. */
  readonly #running = new Set<readonly Entry[]>();
  #overdueCheck: NodeJS.Timeout | undefined;
  #load = 0;
  #isRunning = false;

  constructor(bank: Bank) {
    this.#bank = bank;
  }

  /** Resolves once the command's transaction is on disk. Throws its refusal, or a 503 if there is no room. */
  async submit(request: Request, weight = 1): Promise<Reply> {
    const arrivedAt = performance.now();
    this.#expire(arrivedAt);
    if (this.#load + weight > INTAKE_LIMIT) throw overloaded();
    this.#load += weight;
    this.#overdueCheck ??= setInterval(() => this.#answerOverdue(), OVERDUE_CHECK_MS).unref();
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting.push({ request, arrivedAt, resolve, reject });
        if (!this.#isRunning) void this.#run();
      });
    } finally {
      this.#load -= weight;
    }
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    while (this.#waiting.length > 0) {
      await this.#gather();
      const overlaps = this.#load >= BUSY && Forecast.of(this.#bank).isTrusted;
      const entries = this.#take(Math.min(MAX_GATHERED, overlaps ? Math.ceil(this.#load / 2) : Infinity));
      const handedOver = Promise.withResolvers<void>();
      this.#running.add(entries);
      await Promise.race([
        handedOver.promise,
        this.#settle(entries, overlaps ? handedOver.resolve : undefined).then(() =>
          this.#running.delete(entries),
        ),
      ]);
    }
    this.#isRunning = false;
  }

  /**
   * A transaction costs as much as dozens of payments, so whatever has already reached the sockets is read
   * first. This never waits for more to come: it ends with the first turn of the event loop that brings none.
   */
  async #gather(): Promise<void> {
    await afterArrivals();
    for (let seen = 0; this.#waiting.length > seen && this.#waiting.length < MAX_GATHERED;) {
      seen = this.#waiting.length;
      await afterArrivals();
    }
  }

  /** A transaction may yet commit, so its payments are told only that the outcome is not known. */
  #answerOverdue(): void {
    const now = performance.now();
    this.#expire(now);
    for (const { request, arrivedAt, reject } of [...this.#running].flat()) {
      if (!request.command.gathers || now - arrivedAt < MAX_UNANSWERED_MS) continue;
      const detail =
        'The database has not answered yet. Send the request again with the same Idempotency-Key';
      reject(unavailable('database_unavailable', detail));
    }
    if (this.#load > 0) return;
    clearInterval(this.#overdueCheck);
    this.#overdueCheck = undefined;
  }

  #expire(now: number): void {
    const waiting = this.#waiting;
    while (waiting[0] && now - waiting[0].arrivedAt > MAX_WAIT_MS) waiting.shift()?.reject(overloaded());
  }

  /** Never more than one transaction's worth, so that a failure has undone all of it. */
  #take(most: number): Entry[] {
    const waiting = this.#waiting;
    this.#expire(performance.now());
    const end = waiting.findIndex(({ request }, index) => index === most || !request.command.gathers);
    return waiting.splice(0, end < 0 ? waiting.length : Math.max(end, 1));
  }

  async #settle(entries: readonly Entry[], handOver?: () => void): Promise<void> {
    if (entries.length === 0) return;
    const requests = entries.map(({ request }) => request);
    try {
      const results = await executeTogether(this.#bank, requests, { handOver });
      results.forEach((result, index) => {
        if (result instanceof Error) entries[index]?.reject(result);
        else entries[index]?.resolve(result);
      });
    } catch (error) {
      if (entries.length === 1 || isTransient(error)) return entries.forEach(({ reject }) => reject(error));
      // One of them broke the transaction. Halving finds it, and lets the others through.
      const half = entries.length >> 1;
      await this.#settle(entries.slice(0, half));
      await this.#settle(entries.slice(half));
    }
  }
}
