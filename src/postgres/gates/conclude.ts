/** What a closed gate does to its events and its messages. Each write tests a state, so a repeat changes nothing. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { ANSWERED_ORDINAL } from '../../core/gates/changes.js';
import { answerTo } from '../../core/gates/terms.js';
import { selectGates, type Gate } from './gate.js';
import { discardGated, queueGated } from './messages.js';
import { markConcluded } from './store.js';
import { idsOf } from '../../values/collections.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asTimestamp, column, selectRows, type Write } from '../driver/columns.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { wakeOutbox } from './jobs.js';

/**
 * The consequence of resolved gates, short of running a command: wakes each question's step, queues or discards
 * what waited, and ends the other events. Wants the bank's lock. Returns the roots to settle.
 */
export async function conclude(
  transaction: Transaction,
  bank: Bank,
  ids: readonly number[],
): Promise<number[]> {
  if (ids.length === 0) return [];
  const gates = await selectGates(transaction, bank, sql.fragment`where id = any (${arrayOf('int8', ids)})`);
  const questions = gates.filter(({ kind }) => kind === 'question');
  const others = gates.filter(({ kind }) => kind !== 'question');
  const approved = idsOf(others.filter(({ intent }) => intent === 'approve'));
  const declined = others.filter(({ intent }) => intent !== 'approve');
  await writeTogether(transaction, [
    wakeSteps(bank, questions),
    endDecisions(bank, others),
    queueGated(bank, approved),
    discardGated(bank, idsOf(declined)),
    markConcluded(bank, idsOf(declined.filter(({ kind }) => kind === 'proposal'))),
  ]);
  if (approved.length > 0) await wakeOutbox(transaction, bank);
  return others.flatMap(({ cause_id }) => cause_id ?? []);
}

/**
 * Only an event with no answer takes one, so each gate's is stored once. It falls due as of the resolution, unless
 * the batch that resolved it has run it already.
 */
function wakeSteps(bank: Bank, questions: readonly Gate[]): Write | null {
  if (questions.length === 0) return null;
  // A map and not a join, which the planner would make a loop within a loop for rows too new to have statistics.
  const entries = questions.map((gate) => {
    const answer = JSON.stringify(answerTo({ ...gate, by: gate.resolved_by ?? '' }));
    return [String(gate.event_id), { at: gate.closed_at, answer }] as const;
  });
  return sql.fragment`
    update ${table(bank, 'events')} e
    set status = case status when 'waiting' then 'pending' else status end, ordinal = ${ANSWERED_ORDINAL},
      (at, answer) = (
        select ${asTimestamp(sql.fragment`(given ->> 'at')`)}, (given ->> 'answer')::json
        from jsonb_extract_path(${JSON.stringify(Object.fromEntries(entries))}::jsonb, e.id::text) given)
    where ${isEventOf(questions)} and e.answer is null and e.status in ('waiting', 'done')`;
}

export function endDecisions(bank: Bank, gates: readonly Gate[]): Write | null {
  if (gates.length === 0) return null;
  const given = selectRows(gates, {
    id: ['int8', (gate) => gate.event_id],
    at: ['instant', (gate) => gate.closed_at],
  });
  return sql.fragment`
    update ${table(bank, 'events')} e set status = 'done', done_at = now(), at = given.at
    from (${given}) given where e.id = given.id and ${isEventOf(gates)} and e.status = 'waiting'`;
}

/** Beside a join, this keeps the planner to the primary key. */
function isEventOf(gates: readonly Gate[]): FragmentSqlToken {
  const events = gates.map(({ event_id }) => event_id);
  return sql.fragment`e.id = any (${arrayOf('int8', events)})`;
}

export async function cancelDeadlines(
  transaction: Transaction,
  bank: Bank,
  ids: readonly number[],
): Promise<void> {
  await cancelEvents(transaction, bank, ids, sql.fragment`deadline_id`);
}

/** For gates that were superseded or withdrawn. Returns the roots to settle. */
export async function abandon(
  transaction: Transaction,
  bank: Bank,
  ids: readonly number[],
): Promise<readonly number[]> {
  if (ids.length === 0) return [];
  const unresolved = await transaction.anyFirst(sql.type(z.object({ id: column.number }))`
    select id from ${table(bank, 'gates')} where id = any (${arrayOf('int8', ids)}) and status <> 'resolved'`);
  await writeTogether(transaction, [discardGated(bank, unresolved)]);
  return cancelEvents(transaction, bank, ids, sql.fragment`unnest(array[event_id, deadline_id])`);
}

function cancelEvents(
  transaction: Transaction,
  bank: Bank,
  ids: readonly number[],
  events: FragmentSqlToken,
): Promise<readonly number[]> {
  return transaction.anyFirst(sql.type(z.object({ root_id: column.number }))`
    update ${table(bank, 'events')} set status = 'cancelled', done_at = now()
    where id = any (array(select ${events} from ${table(bank, 'gates')} where id = any (${arrayOf('int8', ids)})))
      and status not in ('done', 'cancelled')
    returning root_id`);
}
