/** One job of a projection: it reads a part's accounts once, and runs some variants of them. */

import { setImmediate } from 'node:timers/promises';
import { sql } from 'slonik';
import { Fault } from '../../core/runner/fault.js';
import { table } from '../../postgres/bank/bank.js';
import { Banks } from '../../postgres/banks/banks.js';
import { Database } from '../../postgres/driver/database.js';
import { isTransient } from '../../postgres/driver/errors.js';
import { pause } from '../../postgres/driver/pause.js';
import { logTrouble } from '../../postgres/driver/log.js';
import { isTakingPayments } from '../../postgres/sweep/give-way.js';
import {
  type Run,
  CASH_FLOWS,
  claimRuns,
  joinRuns,
  ProjectionJob,
  readFirstTotals,
  releaseRuns,
  storeTotals,
  touchRuns,
} from './runs.js';
import { idsOf } from '../../values/collections.js';
import { reasonOf } from '../../values/errors.js';
import { runTask } from '../inquiry/tasks.js';
import { finishPack } from '../risk/finish.js';
import { poolsOf } from '../risk/flows.js';
import type { Declined } from './declined.js';
import { decode, encode } from './encoding.js';
import { partsWith, readInputs, readSetup, type LastResult, type PartResult } from './inputs.js';
import { byDays, PartRun, wordFault, type RunInput } from './part-run.js';
import { failWhatIf } from './record.js';
import { isUnreached, termsUsedBy } from './reuse.js';

const TOUCH_MS = 1000;
/** While a live bank has work, a job rests for this much of each millisecond that it has run. */
const REST_FOR_EACH_MS = 3;
const LONGEST_REST_MS = 500;
/** A job that has been begun this often and never ended is taken to be what kills its workers. */
const MAX_ATTEMPTS = 12;

/** The run has been cancelled, deleted, joined to another or finished elsewhere, or the worker is stopping. */
class Unwanted extends Error {}

export async function runProjectionJob(banks: Banks, job: ProjectionJob, declined: Declined): Promise<void> {
  const { database } = banks.host;
  const runs = await claimRuns(database, job);
  if (runs.length > 0) await new Job(banks, runs).run(declined);
}

class Job {
  readonly #banks: Banks;
  readonly #database: Database;
  readonly #runs: readonly Run[];
  #wanted: readonly number[];
  #givesWay = false;
  #inputOf: ((run: Run) => Promise<RunInput>) | undefined;

  constructor(banks: Banks, runs: readonly Run[]) {
    this.#banks = banks;
    this.#database = banks.host.database;
    this.#runs = runs;
    this.#wanted = idsOf(runs);
  }

  /** An error of the database's leaves the runs to be begun again. Rules that this process lacks leave them to another. Any other error fails the what-if. */
  async run(declined: Declined): Promise<void> {
    const ended = new AbortController();
    const touching = this.#keepTouching(ended.signal);
    let lacksRules = false;
    try {
      for (const run of this.#runs) {
        if (lacksRules) break;
        await this.#runOne(run).catch(async (error: unknown) => {
          if (isTransient(error)) throw error;
          if (error instanceof Unwanted || !(await touchRuns(this.#database, [run])).includes(run.id)) return;
          const { name } =
            run.variant === CASH_FLOWS || run.task === 'pack'
              ? { name: 'cash flows' }
              : await readSetup(this.#database, run.whatIf, run.taskOf ?? run.variant);
          const why = `${name}: ${error instanceof Fault ? wordFault(error) : reasonOf(error)}`;
          this.#wanted = [];
          lacksRules = why.includes('DAYBOOK_PLUGINS');
          if (lacksRules) declined.add(run.whatIf, why);
          else await failWhatIf(this.#database, run.whatIf, why);
        });
      }
    } finally {
      ended.abort();
      await touching;
    }
    if (lacksRules || this.#database.closing.aborted) await releaseRuns(this.#database, this.#runs);
  }

  async #keepTouching(ended: AbortSignal): Promise<void> {
    for (let isFirst = true; !ended.aborted; isFirst = false, await pause(TOUCH_MS, ended)) {
      try {
        if (!isFirst) this.#wanted = await touchRuns(this.#database, this.#runs);
        this.#givesWay = await isLiveBankBusy(this.#banks);
      } catch (error) {
        logTrouble("keeping up a what-if's job", error);
      }
    }
  }

  async #runOne(run: Run): Promise<void> {
    const database = this.#database;
    this.#check(run);
    if (run.attempts > MAX_ATTEMPTS)
      throw new Error(`${MAX_ATTEMPTS} workers in a row were lost while they ran the same accounts`);
    const rest = (workedMs: number): Promise<void> => this.#rest(run, workedMs);
    if (run.task) {
      const answer =
        run.task === 'pack'
          ? await encode(await finishPack(this.#banks.host, run.whatIf, rest))
          : await runTask(this.#banks.host, run, rest);
      return answer ? storeTotals(database, run, answer) : undefined;
    }
    this.#inputOf ??= await readInputs(this.#banks.host, run);
    const input = await this.#inputOf(run);
    const totals =
      run.variant === CASH_FLOWS
        ? await encode(await poolsOf(input, rest))
        : ((await this.#reused(run, input)) ?? (await this.#compute(run, input)));
    if (totals) await storeTotals(database, run, totals);
  }

  async #reused(run: Run, input: RunInput): Promise<Buffer | null> {
    const stored = run.variant === 0 || run.isLast ? null : await readFirstTotals(this.#database, run);
    const used = stored && (decode(stored) as PartResult).termsUsed;
    return used && isUnreached(used, await readSetup(this.#database, run.whatIf, 0), input) ? stored : null;
  }

  /** Null if a rule reached into another part, so that the two must be run again as one. */
  async #compute(run: Run, input: RunInput): Promise<Buffer | null> {
    const { frame, others } = input;
    const part = new PartRun(input);
    let fault: Fault | undefined;
    try {
      await byDays(
        part.bank,
        frame.until,
        (at) => part.runUntil(at),
        (workedMs) => this.#rest(run, workedMs),
      );
    } catch (error) {
      // The rule may have failed only for want of an account that is in another part.
      if (!(error instanceof Fault)) throw error;
      fault = error;
    }
    const strays = part.strays();
    const reached = strays.length > 0 ? await partsWith(this.#database, run.whatIf, run.variant, strays) : [];
    if (reached.some((each) => !run.parts.includes(each))) {
      await joinRuns(this.#database, run, reached);
      return null;
    }
    if (fault) throw fault;
    // An account that is missing under this variant may be one that another adds.
    if (!others)
      return encode({
        totals: part.totals,
        termsUsed: strays.length > 0 ? null : termsUsedBy(part, input),
      } satisfies PartResult);

    const before = input.setup.levels ? await encode(others.stored) : null;
    others.addAll(part.totals);
    for (const each of frame.booked) others.add(each);
    const closes = others.close(part.bank.store.terms.rulebook, frame.before);
    const refusals = [...others.stored.refusals.values()];
    return encode({ closes, refusals, others: before } satisfies LastResult);
  }

  async #rest(run: Run, workedMs: number): Promise<void> {
    await (this.#givesWay ? pause(Math.min(REST_FOR_EACH_MS * workedMs, LONGEST_REST_MS)) : setImmediate());
    this.#check(run);
  }

  #check({ id }: Run): void {
    if (this.#database.closing.aborted || !this.#wanted.includes(id)) throw new Unwanted();
  }
}

/** Whether a wall-clock bank is taking payments, or is in the middle of a pass or a cascade. */
export async function isLiveBankBusy(banks: Banks): Promise<boolean> {
  for (const bank of await banks.list()) {
    if (bank.clock !== 'wall') continue;
    const isSweeping = await bank.database.pool.exists(sql.unsafe`
      select from ${table(bank, 'events')} where status = 'pending' and swept and not held and at <= now()`);
    if (isSweeping || (await isTakingPayments(bank))) return true;
  }
  return false;
}
