/** Instances of workflows, and their steps. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { shown } from '../../values/shown.js';
import { table, type Bank } from '../bank/bank.js';
import { nameFiller } from '../customers/views.js';
import { column, millisecondsOf } from '../driver/columns.js';
import { AnswerView, EventView } from './events.js';
import { pageOf, type Page, type Paging } from '../bank/page.js';

const StepView = z.object({
  id: shown.id,
  step: z.string(),
  status: EventView.shape.status,
  at: shown.instant.nullable().describe('Null until a question is answered'),
  waiting_on: z.string().nullable().describe('The person or role that a question was put to'),
  answer: AnswerView.nullable(),
});

export const InstanceView = z
  .object({
    id: shown.id,
    workflow: z.string(),
    account: z.string(),
    status: z.enum(['running', 'ended']).describe('Its root may wait longer, as on a loan that it opened'),
    at: shown.instant,
    started_by: z.string(),
    input: z.record(z.string(), z.unknown()),
    steps: z.array(StepView),
  })
  .meta({ id: 'Instance' });

export type InstanceView = z.infer<typeof InstanceView>;

export interface InstanceFilter extends Paging {
  readonly workflow?: string | undefined;
  readonly account?: string | undefined;
  readonly running?: boolean | undefined;
}

/** The newest first. */
export async function listInstances(bank: Bank, filter: InstanceFilter): Promise<Page<InstanceView>> {
  const { workflow, account, running, limit, after = Number.MAX_SAFE_INTEGER } = filter;
  const conditions = [
    sql.fragment`id < ${after}`,
    workflow !== undefined && sql.fragment`${workflow} in (workflow, split_part(workflow, '@', 1))`,
    account !== undefined && sql.fragment`account = ${account}`,
    running !== undefined &&
      sql.fragment`coalesce((select true ${stepsOfRoot(bank)} and status in ('pending', 'waiting') limit 1), false) = ${running}`,
  ].filter((condition) => typeof condition === 'object');
  const choice = sql.fragment`${sql.join(conditions, sql.fragment` and `)} order by id desc limit ${limit + 1}`;
  return pageOf(await select(bank, choice), limit, ({ id }) => id);
}

export async function readInstance(bank: Bank, id: number): Promise<InstanceView | undefined> {
  return (await select(bank, sql.fragment`id = ${id}`))[0];
}

function stepsOfRoot(bank: Bank): FragmentSqlToken {
  return sql.fragment`from ${table(bank, 'events')}
    where root_id = root.id and parent_id is not null and workflow is not null and kind || '' = 'continuation'`;
}

const Row = InstanceView.omit({ status: true }).extend({
  id: column.number,
  at: column.instantText,
  steps: z.array(StepView.extend({ at: column.instantText.nullable() })),
});

async function select(bank: Bank, choice: FragmentSqlToken): Promise<InstanceView[]> {
  const rows = await bank.database.pool.any(sql.type(Row)`
    select id, workflow, account, at, raised_by as started_by, data -> 'input' as input, (
      select coalesce(json_agg(json_build_object(
        'id', id, 'step', step, 'status', status, 'at', ${millisecondsOf(sql.fragment`at`)},
        'waiting_on', waiting_on, 'answer', answer) order by id), '[]')
      ${stepsOfRoot(bank)}) as steps
    from ${table(bank, 'events')} root where kind = 'instance' and ${choice}`);
  const named = await nameFiller(
    bank,
    rows.map(({ input }) => input),
  );
  return rows.map(({ steps, ...row }) => {
    const isRunning = steps.some(({ status }) => status === 'pending' || status === 'waiting');
    return { ...row, input: named(row.input), status: isRunning ? 'running' : 'ended', steps };
  });
}
