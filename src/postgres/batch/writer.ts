/**
 * The one way in for a command. A process has a writer for each bank, and the commands that arrive during one of its
 * transactions share the next. A busy writer decides half of them while Postgres stores the rest.
 */

import { setImmediate } from 'node:timers/promises';
import type { DatabasePoolConnection } from 'slonik';
import type { Reply } from '../../core/batch/keys.js';
import type { Result } from '../../core/commands/command.js';
import type { CommandRequest } from '../../core/commands/requests.js';
import { overloaded, reasonOf, Unavailable } from '../../values/errors.js';
import type { Bank } from '../bank/bank.js';
import { isConflict, isTransient, isUnreachable } from '../driver/errors.js';
import { log } from '../driver/log.js';
import { pipelinedOn } from '../driver/pipeline.js';
import type { Transaction } from '../driver/pool.js';
import { countRoots, namesOf, readCommandPlan, runRequests } from './commands.js';
import { clockBehind, patientlyOn, type Behind } from './present.js';
import { Remembered } from './remembered.js';
import { StoredBatch } from './stored-batch.js';

/** Commands that may be waiting or running for one bank, a batch of payments counting for each of its own. */
export const WAITING_LIMIT = 10_000;

const MAX_GATHERED = 1000;

/** From this many in hand, deciding half while Postgres stores the rest is worth a second transaction. */
const BUSY = 32;

/** By now the caller has probably given up, so the work is better left undone. */
const MAX_WAIT_MS = 10_000;

/** A command is answered by now, whatever its transaction is waiting for. */
const MAX_UNANSWERED_MS = 15_000;

const OVERDUE_CHECK_MS = 1000;

/** A busy writer gives its connection back this often, so that other banks get their turn and the pool can renew it. */
const CONNECTION_KEPT_MS = 1000;

/** How often a command is decided again after a conflict, such as a deadlock. */
const MAX_CONFLICTS = 5;

/** Runs one command. It resolves once that is on disk, and throws its Refusal, InvalidInput or Unavailable. */
export function execute(bank: Bank, request: CommandRequest): Promise<Reply> {
  const writer = writers.get(bank) ?? new Writer(bank);
  writers.set(bank, writer);
  return writer.submit(request);
}

const writers = new WeakMap<Bank, Writer>();

interface Entry {
  readonly request: CommandRequest;
  readonly arrivedAt: number;
  readonly resolve: (reply: Reply) => void;
  readonly reject: (error: unknown) => void;
  /** The most commands that may share its transaction. */
  company: number;
  conflicts: number;
}

class Writer {
  readonly #bank: Bank;
  readonly #remembered: Remembered;
  readonly #waiting: Entry[] = [];
  /** The entries of each transaction that is under way. */
  readonly #running = new Set<readonly Entry[]>();
  #load = 0;
  #isServing = false;
  #wake: (() => void) | undefined;

  constructor(bank: Bank) {
    this.#bank = bank;
    this.#remembered = new Remembered(bank);
  }

  async submit(request: CommandRequest): Promise<Reply> {
    const [arrivedAt, size] = [performance.now(), countRoots(request.command)];
    this.#expire(arrivedAt);
    if (this.#load + size > WAITING_LIMIT) throw overloaded();
    this.#load += size;
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting.push({ request, arrivedAt, resolve, reject, company: MAX_GATHERED, conflicts: 0 });
        if (this.#isServing) this.#wake?.();
        else void this.#serve();
      });
    } finally {
      this.#load -= size;
    }
  }

  async #serve(): Promise<void> {
    this.#isServing = true;
    const overdueCheck = setInterval(() => this.#answerOverdue(), OVERDUE_CHECK_MS).unref();
    while (this.#waiting.length > 0) {
      let serving: Promise<void> | undefined;
      await this.#bank.database.pool
        .connect((connection) => (serving = this.#serveOn(connection)))
        // slonik reports a lost connection at once, while the work that had it is still to end.
        .catch((error: unknown) => serving?.catch(() => undefined) ?? fail(this.#waiting.splice(0), error));
    }
    clearInterval(overdueCheck);
    this.#isServing = false;
  }

  /** Runs transactions down one connection for as long as there are commands. Throws if the connection is lost. */
  async #serveOn(connection: DatabasePoolConnection): Promise<void> {
    const deadline = performance.now() + CONNECTION_KEPT_MS;
    let [last, lost]: [Promise<void>, unknown] = [Promise.resolve(), undefined];
    while (!lost && performance.now() < deadline && this.#waiting.length + this.#running.size > 0) {
      if (this.#waiting.length === 0) {
        await new Promise<void>((resolve) => (this.#wake = resolve));
        continue;
      }
      const follows = this.#running.size > 0;
      await this.#gather();
      const overlaps = this.#load >= BUSY && this.#remembered.isTrusted;
      const entries = this.#take(overlaps ? Math.ceil(this.#load / 2) : Infinity);
      if (entries.length === 0) continue;

      const handedOver = Promise.withResolvers<void>();
      this.#running.add(entries);
      last = this.#run(connection, entries, follows, overlaps ? handedOver.resolve : undefined)
        .catch((error: unknown) => void (lost = error))
        .then(() => {
          this.#running.delete(entries);
          this.#wake?.();
        });
      await Promise.race([last, handedOver.promise]);
    }
    await last;
    if (lost) throw lost;
  }

  /** One transaction. `handOver` is called once the next may follow it. Throws only if the connection is lost. */
  async #run(
    connection: DatabasePoolConnection,
    entries: readonly Entry[],
    follows: boolean,
    handOver?: () => void,
  ): Promise<void> {
    const [bank, remembered] = [this.#bank, this.#remembered];
    const requests = entries.map(({ request }) => request);
    let presumed = follows ? remembered.presume(requests) : null;
    const wasPresumed = presumed !== null;
    let isDecided = false;

    const work = async (transaction: Transaction): Promise<Result[] | Behind> => {
      const found = presumed ?? (await readCommandPlan(transaction, bank, requests, remembered.dayToRead));
      if (typeof found === 'string') return found;
      const plan = found === presumed ? found : remembered.addTo(found);
      presumed = null;
      const batch = await StoredBatch.begin(transaction, bank, plan);
      if (plan.presumedKeys) await remembered.readAhead(plan, batch, namesOf(requests));
      const results = await runRequests(batch, requests);
      remembered.keep(plan, batch);
      isDecided = true;
      return results;
    };
    try {
      const attempt = (): Promise<Result[] | Behind> =>
        pipelinedOn(connection, work, () => isDecided && handOver?.());
      const results = await patientlyOn(connection, bank, attempt);
      entries.forEach(({ resolve, reject }, index) => {
        const result = results?.[index] ?? clockBehind();
        if (result instanceof Error) reject(result);
        else resolve(result);
      });
    } catch (error) {
      remembered.forget();
      this.#recover(entries, error, wasPresumed);
    }
  }

  /** A transaction that Postgres has refused left nothing, so its commands can wait for another. */
  #recover(entries: readonly Entry[], error: unknown, wasPresumed: boolean): void {
    if (isUnreachable(error)) {
      fail(entries, error);
      throw error;
    }
    if (wasPresumed || isConflict(error)) {
      if (entries.some((entry) => (entry.conflicts += 1) > MAX_CONFLICTS)) return fail(entries, error);
    } else {
      if (entries.length === 1 || isTransient(error)) return fail(entries, error);
      // One of them broke the transaction. Halving finds it, and lets the others through.
      for (const entry of entries) entry.company = entries.length >> 1;
    }
    log.debug({ bank: this.#bank.name, reason: reasonOf(error) }, 'commands are being decided again');
    this.#waiting.unshift(...entries);
  }

  /**
   * A transaction costs as much as dozens of payments, so whatever has already reached the sockets is read
   * first. This never waits for more to come: it ends with the first turn of the event loop that brings none.
   */
  async #gather(): Promise<void> {
    await setImmediate();
    for (let seen = 0; this.#waiting.length > seen && this.#waiting.length < MAX_GATHERED;) {
      seen = this.#waiting.length;
      await setImmediate();
    }
  }

  #take(wanted: number): Entry[] {
    const waiting = this.#waiting;
    this.#expire(performance.now());
    const most = Math.min(wanted, waiting[0]?.company ?? 0);
    const end = waiting.findIndex(({ request }, index) => index === most || !request.command.gathers);
    return waiting.splice(0, end < 0 ? waiting.length : Math.max(end, 1));
  }

  #expire(now: number): void {
    const waiting = this.#waiting;
    while (waiting[0] && now - waiting[0].arrivedAt > MAX_WAIT_MS) waiting.shift()?.reject(overloaded());
  }

  /** A transaction may yet commit, so its commands are told only that the outcome is not known. */
  #answerOverdue(): void {
    const now = performance.now();
    this.#expire(now);
    const isOverdue = ({ arrivedAt }: Entry): boolean => now - arrivedAt >= MAX_UNANSWERED_MS;
    const detail =
      'The database has not answered yet, so the outcome is unknown. Send it again with the same key';
    fail([...this.#running].flat().filter(isOverdue), new Unavailable('database_unavailable', detail));
  }
}

function fail(entries: readonly Entry[], error: unknown): void {
  for (const { reject } of entries) reject(error);
}
