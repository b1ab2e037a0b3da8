import { z } from 'zod';
import type { Verb } from '../analysis/schedules/commands.js';
import { scheduleName, Timing } from '../analysis/schedules/timing.js';
import { pageSchema } from '../postgres/bank/page.js';
import { NOTHING, serialId } from './input.js';
import { action, read } from './operation.js';
import { found } from './replies.js';

const record = () => import('../analysis/schedules/record.js');
const commands = () => import('../analysis/schedules/commands.js');

const inFull = z.record(z.string(), z.unknown()).optional();

const NewSchedule = z
  .strictObject({
    ...Timing.shape,
    scenario: inFull.describe('A scenario that names no file'),
    what_if: inFull.describe('With `bank`: the horizon and the variants, naming no file'),
    risk: inFull.describe('With `bank`: the keys of a risk file, naming no file'),
  })
  .refine(
    ({ bank, scenario, what_if, risk }) =>
      [scenario, what_if, risk].filter(Boolean).length === 1 && !scenario === (bank !== undefined),
    'give either scenario, or bank and what_if, or bank and risk',
  )
  .refine(({ risk }) => !risk || 'curve' in risk, { path: ['risk', 'curve'], error: 'is required' });

const ByName = z.strictObject({ schedule: scheduleName });

const changing = {
  scope: 'database',
  permission: 'operate',
  reply: async () => (await record()).ScheduleView,
} as const;

function onSchedule(
  verb: Verb,
  status: 200 | 202,
  summary: string,
  byHand = 'It prints the schedule as `schedule list` does',
) {
  return action({
    ...changing,
    summary,
    route: { path: `/v1/schedules/:schedule/${verb}`, status },
    cli: { words: `schedule ${verb}`, arguments: ['schedule'], byHand },
    input: ByName,
    async run({ runtime, caller, key }, { schedule }) {
      const { changeSchedule } = await commands();
      return changeSchedule(runtime.banks, schedule, verb, { by: caller.person, key });
    },
  });
}

export const SCHEDULE_OPERATIONS = {
  list_schedules: read({
    summary: 'Every schedule, with the runs that it keeps',
    scope: 'database',
    route: { path: '/v1/schedules' },
    cli: { words: 'schedule list', byHand: 'Its JSON is a list, and not a page' },
    input: NOTHING,
    reply: async () => pageSchema((await record()).ScheduleView),
    async run({ runtime }) {
      const { listSchedules } = await record();
      return { data: [...(await listSchedules(runtime.banks.host.database.pool))], next: null };
    },
  }),
  add_schedule: action({
    ...changing,
    summary: "Run a scenario, or a bank's variants or risk pack, on a cron",
    route: { path: '/v1/schedules', status: 201, hasLargeBody: true },
    cli: { words: 'schedule add', byHand: 'It reads a file, and stores the files that it names' },
    input: NewSchedule,
    async run({ runtime: { banks }, caller, key }, { scenario, what_if, risk, ...timing }) {
      const { define } = await import('../analysis/schedules/definition.js');
      const { documentOf } = await import('../scenario/document.js');
      const { addSchedule } = await commands();
      const definition = await define(banks, timing, documentOf(scenario ?? what_if ?? risk));
      return addSchedule(banks, definition, { by: caller.person, key });
    },
  }),
  get_schedule_run: read({
    summary: 'A run, with its comparison once it has succeeded',
    scope: 'database',
    route: { path: '/v1/schedules/:schedule/runs/:number' },
    cli: { words: 'schedule show', byHand: 'It prints several formats, and by default the last run' },
    input: ByName.extend({ number: serialId }),
    reply: async () => (await record()).RunResult,
    async run({ runtime }, { schedule: name, number }) {
      const { findSchedule, readRun } = await record();
      const { pool } = runtime.banks.host.database;
      const schedule = found(await findSchedule(pool, name), 'schedule', name);
      return found(await readRun(pool, schedule, number), 'run', number);
    },
  }),
  run_schedule: onSchedule(
    'run',
    202,
    'Start a run now. It is the first of the reply’s runs',
    'It starts workers, and prints the comparison',
  ),
  pause_schedule: onSchedule('pause', 200, 'Stop the firings. A run that is under way finishes'),
  resume_schedule: onSchedule('resume', 200, 'Fire again, from now on'),
  remove_schedule: onSchedule(
    'remove',
    202,
    'Delete a schedule, its runs and the banks that it made',
    'It waits until they are gone',
  ),
};
