/**
 * Takes a schedule as far as its record allows: fires it, begins a run's projection or banks, compares them once
 * they are done, and drops what is no longer kept. It never waits for them, and any of it may be repeated.
 */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { Bank } from '../../postgres/bank/bank.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { setTarget } from '../../postgres/timeline/tick.js';
import { createBank } from '../../postgres/banks/create.js';
import { isTransient } from '../../postgres/driver/errors.js';
import { log } from '../../postgres/driver/log.js';
import { reasonOf } from '../../values/errors.js';
import { compareBanks, type Comparison } from '../compare/comparison.js';
import { originOf } from '../fork/origin.js';
import { deleteWhatIf, findWhatIf, isRisk, type Projection } from '../projection/record.js';
import { askRisk, readPack } from '../risk/risk.js';
import { isRiskFile } from '../risk/spec.js';
import { stateOf } from '../what-if/kept.js';
import { projectedWhatIf, runOf } from '../what-if/projected.js';
import { ask, comparisonOf, lookUp } from '../what-if/what-if.js';
import type { Document } from '../../scenario/document.js';
import { soundBlueprint } from '../../scenario/read.js';
import { fireIfDue } from './commands.js';
import { runName } from './definition.js';
import { withStoredDocument } from './files.js';
import { whileLocked, type Confirm } from './lock.js';
import { RUNS, SCHEDULES, type Schedule } from './record.js';
import { RunBanks } from './run-banks.js';

const CANCELLED = 'Its what-if was cancelled';

const BanksPlan = z.object({
  banks: z.array(z.int()),
  labels: z.array(z.string()),
  title: z.string().optional(),
});

/** A run has banks, or else a projection of its own name. */
const Plan = z.union([BanksPlan, z.object({ projects: z.literal(true) })]);

type Plan = z.infer<typeof Plan>;

const Run = z.object({ number: z.int(), plan: Plan.nullable() });

/** Returns the banks that its run is waiting for. None, if someone else is tending it. */
export async function tendSchedule(banks: Banks, id: number): Promise<readonly Bank[]> {
  const schedule = await fireIfDue(banks, id);
  if (!schedule) return [];
  const awaited = await whileLocked(banks.host.database.spec, id, async (confirm) => {
    const running = schedule.removed ? [] : await continueRun(banks, schedule, confirm);
    await cleanUp(banks, schedule);
    return running;
  });
  return awaited ?? [];
}

/** The runs that are no longer kept. Failures never push out the last success. */
export const EXPIRED_RUNS = sql.fragment`
  select schedule_id, number from (
    select schedule_id, number, row_number() over (partition by schedule_id order by number desc) as age,
      max(number) filter (where status = 'succeeded') over (partition by schedule_id) as last_success
    from ${RUNS} where status <> 'running'
  ) ended join ${SCHEDULES} on id = schedule_id
  where age > keep and number is distinct from last_success`;

async function continueRun(banks: Banks, schedule: Schedule, confirm: Confirm): Promise<readonly Bank[]> {
  const { pool } = banks.host.database;
  const running = sql.fragment`schedule_id = ${schedule.id} and status = 'running'`;
  const run = await pool.maybeOne(sql.type(Run)`select number, plan from ${RUNS} where ${running}`);
  if (!run) return [];
  const note = async (changes: FragmentSqlToken): Promise<void> => {
    await confirm();
    await pool.query(sql.unsafe`update ${RUNS} set ${changes} where ${running} and number = ${run.number}`);
  };
  const own = new RunBanks(banks, schedule.id, run.number);
  try {
    const plan =
      run.plan ??
      (await withStoredDocument(pool, schedule, (given) => begin(own, schedule, run.number, given)));
    if (!run.plan) await note(sql.fragment`plan = ${JSON.stringify(plan)}`);
    const outcome = await ('banks' in plan ? outcomeOf(own, plan) : projected(own, schedule, run.number));
    if (Array.isArray(outcome)) return outcome;
    const risk = 'banks' in plan ? null : await projectionOf(own, schedule, run.number);
    const pack = risk && isRisk(risk) ? JSON.stringify(await readPack(own, risk)) : null;
    await note(
      sql.fragment`status = 'succeeded', ended_at = now(), comparison = ${JSON.stringify(outcome)}, pack = ${pack}`,
    );
  } catch (error) {
    if (isTransient(error) || banks.host.database.closing.aborted) throw error;
    await note(sql.fragment`status = 'failed', ended_at = now(), error = ${reasonOf(error)}`);
    log.warn({ schedule: schedule.name, run: run.number, reason: reasonOf(error) }, 'a scheduled run failed');
  }
  return [];
}

async function begin(banks: RunBanks, schedule: Schedule, number: number, document: Document): Promise<Plan> {
  const name = runName(schedule.name, number);
  if (schedule.bank !== null) {
    const source = await banks.choose(schedule.bank);
    const asked = schedule.always_forks
      ? { ...document, values: { ...document.values, keep: true } }
      : document;
    const [made, taken] = [await banks.madeIds(), await lookUp(banks, name)];
    if (taken && made.length === 0 && !(await projectionOf(banks, schedule, number)))
      throw new Error(`There is already a what-if named ${name}`);
    if (isRiskFile(document.values)) {
      await askRisk(banks, source, document, { name, run: markOf(schedule) });
      return { projects: true };
    }
    const { view, forks } = await ask(banks, source, asked, { name, run: markOf(schedule) });
    if (!view.keep) return { projects: true };
    return { banks: forks.map(({ id }) => id), labels: view.variants, title: view.title ?? undefined };
  }
  const blueprint = { ...(await soundBlueprint(document, name, banks.host.catalogue)), name };
  const [madeId] = await banks.madeIds();
  const bank =
    (madeId === undefined ? undefined : await banks.byId(madeId)) ?? (await createBank(banks, blueprint));
  if (blueprint.end !== null) await setTarget(bank, blueprint.end);
  return { banks: [bank.id], labels: [schedule.name], title: 'Net interest income' };
}

function markOf({ id }: Schedule): string {
  return `schedule ${id}`;
}

/** Null also where someone else's what-if has the run's name. */
async function projectionOf({ host }: Banks, schedule: Schedule, number: number): Promise<Projection | null> {
  const projection = await findWhatIf(host.database, runName(schedule.name, number));
  return projection && runOf(projection) === markOf(schedule) ? projection : null;
}

/** The comparison; or while it is running, no banks to wait for. */
async function projected(banks: Banks, schedule: Schedule, number: number): Promise<Comparison | Bank[]> {
  const projection = await projectionOf(banks, schedule, number);
  if (!projection) throw new Error('Its what-if was deleted before the run ended');
  if (projection.status === 'cancelled') throw new Error(CANCELLED);
  return projection.status === 'running' ? [] : comparisonOf(projectedWhatIf(banks, projection));
}

/** The comparison; or while some are still on their way, those banks. */
async function outcomeOf(
  banks: Banks,
  { banks: ids, labels, title }: z.infer<typeof BanksPlan>,
): Promise<Comparison | Bank[]> {
  const [all, awaited]: [Bank[], Bank[]] = [[], []];
  for (const [index, id] of ids.entries()) {
    const bank = await banks.byId(id);
    if (!bank) throw new Error(`The bank for ${labels[index]} was dropped before the run ended`);
    const { status, error } = await stateOf(bank);
    if (error !== null) throw new Error(error);
    // A scenario's bank is no what-if, and is waited for until its clock is resumed.
    if (status === 'cancelled' && originOf(bank)) throw new Error(CANCELLED);
    all.push(bank);
    if (status !== 'done') awaited.push(bank);
  }
  return awaited.length > 0 ? awaited : compareBanks(all, { labels, title });
}

/** Banks go before the row that names them, so a crash leaves none behind. */
async function cleanUp(banks: Banks, schedule: Schedule): Promise<void> {
  const { id, removed } = schedule;
  const { pool } = banks.host.database;
  const numbers = await pool.anyFirst(sql.type(Run.pick({ number: true }))`
    select number from ${removed ? RUNS : sql.fragment`(${EXPIRED_RUNS}) expired`} where schedule_id = ${id}`);
  for (const number of numbers) {
    await new RunBanks(banks, id, number).dropAll();
    const projection = await projectionOf(banks, schedule, number);
    if (projection) await deleteWhatIf(banks.host.database, projection);
    await pool.query(sql.unsafe`delete from ${RUNS} where schedule_id = ${id} and number = ${number}`);
  }
  if (removed) await pool.query(sql.unsafe`delete from ${SCHEDULES} where id = ${id}`);
}
