import { sql } from 'slonik';
import { z } from 'zod';
import { repeated } from '../../core/runner/draft.js';
import { MESSAGE, type UsedStep } from '../../core/runner/effects.js';
import type { Fault } from '../../core/runner/fault.js';
import { table, type Bank } from '../bank/bank.js';
import { column, selectRows } from '../driver/columns.js';
import { refusingKey } from '../driver/errors.js';
import type { Session } from '../driver/pool.js';

const STEP_KEYS = new Set(['postings_effect', 'events_continuation', 'outbox_effect', 'gates_of_cause']);

export interface Repeat {
  /** The event whose rules used a step again. */
  readonly event: number;
  readonly account: string;
  readonly fault: Fault;
}

/** Whether the database refused a write because a rule used a step twice under one cause. */
export function isRepeatedStep(error: unknown): boolean {
  return STEP_KEYS.has(refusingKey(error) ?? '');
}

/** After `isRepeatedStep`: those that some other event has taken, in the books or among these. */
export async function findRepeats(
  session: Session,
  bank: Bank,
  steps: readonly UsedStep[],
): Promise<Repeat[]> {
  if (steps.length === 0) return [];
  const rows = selectRows([...steps.entries()], {
    place: ['int4', ([place]) => place],
    cause: ['int8', ([, each]) => each.context.cause],
    event: ['int8', ([, each]) => each.context.event],
    account: ['text', ([, each]) => each.account],
    account_id: ['int4', ([, each]) => each.accountId],
    step: ['text', ([, each]) => each.step],
  });
  const found = await session.any(sql.type(
    z.object({ event: column.number, account: z.string(), step: z.string() }),
  )`
    select event, account, step from (
      select *, row_number() over (partition by cause, account, account_id, step order by place) as use
      from (${rows}) given
    ) s
    where use > 1 or event <> case
      when account_id is null then (
        select parent_id from ${table(bank, 'events')}
        where parent_id is not null and root_id = s.cause and account = s.account and step = s.step)
      when account_id = ${MESSAGE} then (
        select 0 from ${table(bank, 'outbox')} where cause_id = s.cause and account = s.account and step = s.step)
      else (
        select event_id from ${table(bank, 'postings')}
        where cause_id = s.cause and account_id = s.account_id and step = s.step)
    end`);
  return found.map(({ event, account, step }) => ({ event, account, fault: repeated(account, step) }));
}
