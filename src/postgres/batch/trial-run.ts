/** What a command would do to a stored bank now. It waits for no lock, runs nothing that is due, and keeps nothing. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Difference, Command, Sender } from '../../core/commands/command.js';
import { runTrial, type TrialRun } from '../../core/commands/trial-run.js';
import type { Schedule } from '../../memory/quotes/schedule.js';
import { formatDay, formatInstant, parseDay } from '../../values/calendar/day.js';
import { Refusal, InvalidInput } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Bank } from '../bank/bank.js';
import { column } from '../driver/columns.js';
import type { Transaction } from '../driver/pool.js';
import { scheduleOf } from '../quotes/stored.js';
import { readTimeline } from '../timeline/timeline.js';
import { planAtPresent } from './present.js';
import { StoredBatch } from './stored-batch.js';

export type TrialWithSchedule = TrialRun & {
  /** For an action on a loan: its repayments without the action, and with it. */
  readonly schedule?: Values;
};

/** Throws as `runTrial` does. */
export async function readTrialRun(bank: Bank, command: Command, sender: Sender): Promise<TrialWithSchedule> {
  const outcome = await bank.database.pool.transaction(async (transaction) => {
    // Reading an account first brings it up to the present, which writes.
    await transaction.query(sql.unsafe`savepoint trial`);
    // slonik closes a connection whose work throws, and a refusal is no reason to.
    const [settled] = await Promise.allSettled([tryIn(transaction, bank, command, sender)]);
    await transaction.query(sql.unsafe`rollback to savepoint trial`);
    return settled;
  });
  if (outcome.status === 'rejected') throw outcome.reason;
  return command.kind === 'action' ? withSchedules(bank, command, outcome.value) : outcome.value;
}

async function tryIn(
  transaction: Transaction,
  bank: Bank,
  command: Command,
  sender: Sender,
): Promise<TrialRun> {
  const clock = await readTimeline(transaction, bank);
  const present = planAtPresent(bank, clock);
  const plan =
    typeof present === 'string'
      ? { clock, from: endOf(clock.now), horizon: clock.now, hasSweeps: true }
      : present;
  const next = await transaction.oneFirst(sql.type(z.object({ id: column.number }))`
    select last_value + 1 as id from ${sql.identifier([bank.schema, 'events_id_seq'])}`);
  const batch = await StoredBatch.begin(transaction, bank, {
    ...plan,
    loaded: { accounts: new Map(), eventIds: [next] },
  });
  await batch.loader.loadAccounts(command.accounts);
  return batch.run((core) => runTrial(core, command, sender));
}

async function withSchedules(
  bank: Bank,
  { kind, input, accounts: [name = ''] }: Command,
  trial: TrialRun,
): Promise<TrialWithSchedule> {
  try {
    const [before, after] = [await scheduleOf(bank, name), await scheduleOf(bank, name, { kind, input })];
    if (!before || !after) return trial;
    const changes = changesWith(bank, trial, name, before, after);
    return { ...trial, changes, schedule: { before: before.schedule, after: after.schedule } };
  } catch (error) {
    // It is no loan.
    if (error instanceof Refusal || error instanceof InvalidInput) return trial;
    throw error;
  }
}

/** Adds what today's figures do not show: the first instalment that differs, and all that is left to pay. */
function changesWith(
  { calendar }: Bank,
  { at: now, changes }: TrialRun,
  subject: string,
  before: Schedule,
  after: Schedule,
): Difference[] {
  const of = { scope: 'account', subject };
  const today = formatDay(calendar.dayOf(Date.parse(now)));
  const was = new Map(before.schedule.map(({ date, amount }) => [date, amount]));
  const first = after.schedule.find(({ date, amount }) => date > today && amount !== was.get(date));
  const coming = changes.find((each) => each.subject === subject && each.key === 'instalment');
  // In a holiday, the coming instalment is nothing. The one that follows it takes its place.
  const isLater = first && (coming ? Number(coming.after) === 0 : was.has(first.date));
  const all = changes.filter((each) => !isLater || each !== coming);
  if (isLater) {
    const at = formatInstant(calendar.startOf(parseDay(first.date)));
    all.push({ ...of, at, key: 'instalment', before: was.get(first.date) ?? null, after: first.amount });
  }
  if (before.total_payable !== after.total_payable)
    all.push({ ...of, key: 'total_payable', before: before.total_payable, after: after.total_payable });
  return all;
}
