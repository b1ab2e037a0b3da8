import { z } from 'zod';
import { pageSchema } from '../../postgres/bank/page.js';
import { documentOf } from '../../scenario/document.js';
import { addSchedule, changeSchedule, VERBS, type Verb } from '../../analysis/schedules/commands.js';
import { define, scheduleName, Timing } from '../../analysis/schedules/definition.js';
import {
  findSchedule,
  listSchedules,
  readRun,
  RunResult,
  ScheduleView,
} from '../../analysis/schedules/record.js';
import { found } from '../problem.js';
import { forEveryBank, parsed, rootRoute, serialId, type Route } from '../route.js';

const inFull = z.record(z.string(), z.unknown()).optional();

const NewSchedule = z
  .strictObject({
    ...Timing.shape,
    scenario: inFull.describe('A scenario that names no file'),
    what_if: inFull.describe('With `bank`: the horizon and the variants, naming no file'),
  })
  .refine(
    ({ bank, scenario, what_if }) =>
      scenario ? !what_if && bank === undefined : what_if && bank !== undefined,
    'give either scenario, or bank and what_if',
  );

const params = z.object({ schedule: scheduleName });

const SUMMARIES: Record<Verb, string> = {
  run: 'Start a run now. It is the first of the reply’s runs',
  pause: 'Stop the firings. A run that is under way finishes',
  resume: 'Fire again, from now on',
  remove: 'Delete a schedule, its runs and the banks that it made',
};

export const SCHEDULE_ROUTES: readonly Route[] = [
  rootRoute({
    name: 'list_schedules',
    method: 'get',
    path: '/v1/schedules',
    summary: 'Every schedule, with the runs that it keeps',
    permission: 'read',
    replies: { 200: pageSchema(ScheduleView) },
    async handle(call) {
      const data = await forEveryBank(call, ({ host }) => listSchedules(host.database.pool));
      return { status: 200, body: { data, next: null } };
    },
  }),
  rootRoute({
    name: 'add_schedule',
    method: 'post',
    path: '/v1/schedules',
    summary: 'Run a scenario, or variants of a bank, on a cron',
    permission: 'operate',
    body: () => NewSchedule,
    hasLargeBody: true,
    replies: { 201: ScheduleView },
    handle: (call) =>
      forEveryBank(call, async (banks) => {
        const { scenario, what_if, ...timing } = parsed(NewSchedule, call.body);
        const definition = await define(banks, timing, documentOf(scenario ?? what_if));
        return {
          status: 201,
          body: await addSchedule(banks, definition, { by: call.holder.person, key: call.key }),
        };
      }),
  }),
  rootRoute({
    name: 'get_schedule_run',
    method: 'get',
    path: '/v1/schedules/:schedule/runs/:number',
    summary: 'A run, with its comparison once it has succeeded',
    permission: 'read',
    params: params.extend({ number: serialId }),
    replies: { 200: RunResult },
    handle: (call) =>
      forEveryBank(call, async ({ host: { database } }) => {
        const { schedule: name, number } = call.params;
        const schedule = found(await findSchedule(database.pool, name), 'schedule', name);
        return { status: 200, body: found(await readRun(database.pool, schedule, number), 'run', number) };
      }),
  }),
  ...VERBS.map((verb) => {
    const status = verb === 'run' || verb === 'remove' ? 202 : 200;
    return rootRoute({
      name: `${verb}_schedule`,
      method: 'post',
      path: `/v1/schedules/:schedule/${verb}`,
      summary: SUMMARIES[verb],
      permission: 'operate',
      params,
      replies: { [status]: ScheduleView },
      handle: (call) =>
        forEveryBank(call, async (banks) => ({
          status,
          body: await changeSchedule(banks, call.params.schedule, verb, {
            by: call.holder.person,
            key: call.key,
          }),
        })),
    });
  }),
];
