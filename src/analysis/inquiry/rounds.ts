/**
 * The record of an inquiry. It is a run that waits for every other, and then puts the next round of runs and a new run of
 * its own in its place, in one commit. So the what-if is not done until it has answered, and any round may be repeated.
 */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { DayFigures } from '../../core/ledger/income.js';
import { column } from '../../postgres/driver/columns.js';
import type { Database } from '../../postgres/driver/database.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { writeTogether } from '../../postgres/driver/together.js';
import { decode, encode } from '../projection/encoding.js';
import { PIECES, VARIANTS, WHAT_IF_RUNS, WHAT_IFS } from '../projection/record.js';
import type { Run } from '../projection/runs.js';
import type { Setup } from '../projection/variant.js';
import type { Answers } from './answers.js';

/** In place of a variant's number, for a run that has a task. */
const OF_TASK = -2;

/** Adds runs, inside the transaction that begins a what-if or ends a round. */
export class Round {
  readonly #transaction: Transaction;
  readonly #whatIf: number;
  readonly #variant: number;

  constructor(transaction: Transaction, whatIf: number, variant: number) {
    this.#transaction = transaction;
    this.#whatIf = whatIf;
    this.#variant = variant;
  }

  async addTask(task: NonNullable<Run['task']>, input: unknown): Promise<void> {
    await this.#transaction.query(sql.unsafe`
      insert into ${WHAT_IF_RUNS} (what_if_id, variant, parts, is_last, job, task, task_of, input)
      select ${this.#whatIf}, ${OF_TASK}, '{}', false, max(job) + 1, ${task}, ${this.#variant}, ${sql.binary(await encode(input))}
      from ${WHAT_IF_RUNS} where what_if_id = ${this.#whatIf}`);
  }

  /** Its runs get new ids, so that one which is still going somewhere cannot store its totals. */
  async runAgainAs(setup: Setup): Promise<void> {
    const own = sql.fragment`what_if_id = ${this.#whatIf} and variant = ${this.#variant}`;
    await this.#transaction.query(
      sql.unsafe`update ${VARIANTS} set setup = ${sql.binary(await encode(setup))} where ${own}`,
    );
    await this.#transaction.query(sql.unsafe`
      with before as (delete from ${WHAT_IF_RUNS} where ${own} returning parts, is_last)
      insert into ${WHAT_IF_RUNS} (what_if_id, variant, parts, is_last, job)
      select ${this.#whatIf}, ${this.#variant}, parts, is_last, ${this.#lastJob()} + row_number() over (order by is_last, parts)
      from before`);
  }

  /** Variants that nobody is shown, with this one's parts and own rows. One job reads a part for all. Gives their numbers. */
  async addTrials(setups: readonly Setup[]): Promise<number[]> {
    const [transaction, whatIf] = [this.#transaction, this.#whatIf];
    const own = sql.fragment`what_if_id = ${whatIf} and variant = ${this.#variant}`;
    const { job, variant: last } = await transaction.one(sql.type(
      z.object({ job: column.number, variant: z.number() }),
    )`
      select ${this.#lastJob()} as job, max(variant) as variant from ${VARIANTS} where what_if_id = ${whatIf}`);
    for (const [index, setup] of setups.entries()) {
      const trial = last + 1 + index;
      await writeTogether(transaction, [
        sql.fragment`insert into ${VARIANTS} values (${whatIf}, ${trial}, ${setup.name}, ${sql.binary(await encode(setup))}, true)`,
        sql.fragment`insert into ${PIECES} select what_if_id, part, ${trial}, book, accounts, products, fingerprints
          from ${PIECES} where ${own}`,
        sql.fragment`insert into ${WHAT_IF_RUNS} (what_if_id, variant, parts, is_last, job)
          select what_if_id, ${trial}, parts, is_last,
            ${job}::int8 + row_number() over (order by is_last, parts) + case when is_last then ${index}::int4 else 0 end
          from ${WHAT_IF_RUNS} where ${own}`,
      ]);
    }
    return setups.map((_, index) => last + 1 + index);
  }

  #lastJob(): FragmentSqlToken {
    return sql.fragment`(select max(job) from ${WHAT_IF_RUNS} where what_if_id = ${this.#whatIf})`;
  }
}

/** `add` adds the next round's runs, and gives the inquiry's next input. Nothing happens if another worker got there first. */
export async function beginRound(
  { pool }: Database,
  run: Run,
  add: (round: Round) => Promise<unknown>,
): Promise<void> {
  await pool.transaction(async (transaction) => {
    await transaction.query(sql.unsafe`select from ${WHAT_IFS} where id = ${run.whatIf} for no key update`);
    const mine = sql.fragment`${WHAT_IF_RUNS} where id = ${run.id} and totals is null`;
    if (!(await transaction.exists(sql.unsafe`select from ${mine}`))) return;
    const round = new Round(transaction, run.whatIf, run.taskOf ?? 0);
    await round.addTask('inquiry', await add(round));
    await transaction.query(sql.unsafe`delete from ${mine}`);
  });
}

/** Of a run; or with no id, of the inquiry that it is for. */
export async function readInput(
  { pool }: Database,
  { whatIf, taskOf, id }: Pick<Run, 'whatIf' | 'taskOf'> & { id?: number },
): Promise<unknown> {
  const which = id === undefined ? sql.fragment`task = 'inquiry'` : sql.fragment`id = ${id}`;
  return decode(
    await pool.oneFirst(sql.type(z.object({ input: column.bytes }))`
      select input from ${WHAT_IF_RUNS} where what_if_id = ${whatIf} and task_of = ${taskOf} and ${which}`),
  );
}

/** What the variant's runs of paths came to, in order. */
export async function readPathTotals({ pool }: Database, { whatIf, taskOf }: Run): Promise<unknown[]> {
  const stored = await pool.anyFirst(sql.type(z.object({ totals: column.bytes }))`
    select totals from ${WHAT_IF_RUNS} where what_if_id = ${whatIf} and task_of = ${taskOf} and task = 'paths' order by id`);
  return stored.map(decode);
}

export async function readCloses({ pool }: Database, whatIf: number, variant: number): Promise<DayFigures[]> {
  const totals = await pool.oneFirst(sql.type(z.object({ totals: column.bytes }))`
    select totals from ${WHAT_IF_RUNS} where what_if_id = ${whatIf} and variant = ${variant} and is_last`);
  return (decode(totals) as { closes: DayFigures[] }).closes;
}

/** By variant, for a what-if that is done. */
export async function readAnswers({ pool }: Database, whatIf: number): Promise<Map<number, Answers>> {
  const rows = await pool.any(sql.type(z.object({ task_of: z.number(), totals: column.bytes }))`
    select task_of, totals from ${WHAT_IF_RUNS} where what_if_id = ${whatIf} and task = 'inquiry'`);
  return new Map(rows.map(({ task_of, totals }) => [task_of, decode(totals) as Answers]));
}
