/** Stores what a batch did to gates, after its other writes. */

import { sql } from 'slonik';
import { z } from 'zod';
import {
  nameOf,
  timerOf,
  type GateChanges,
  type GateKey,
  type OpenedGate,
} from '../../core/gates/changes.js';
import { isByItsMaker, type NewMessage } from '../../core/gates/terms.js';
import { ordinalOf } from '../../core/ordinal.js';
import { insertMessages } from './messages.js';
import { closeGates, escalateGates, insertGates, markEnded, storeResolutions, takeGateIds } from './store.js';
import type { Instant } from '../../values/calendar/day.js';
import { idsOf } from '../../values/collections.js';
import { table, type Bank } from '../bank/bank.js';
import { column, insertRows, selectRows, type Columns, type Write } from '../driver/columns.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { takeEventIds } from '../events/roots.js';
import { abandon, cancelDeadlines, conclude } from './conclude.js';
import { wakeGateTick, wakeOutbox } from './jobs.js';

const KEY_COLUMNS: Columns<Omit<GateKey, 'step'> & { readonly step: string | null }> = {
  cause: ['int8', (key) => key.cause],
  account: ['text', (key) => key.account],
  step: ['text', (key) => key.step],
};

/** Returns the roots that may now have nothing parked. A batch that touched no gate costs no statement. */
export async function storeGates(
  transaction: Transaction,
  bank: Bank,
  gates: GateChanges,
): Promise<number[]> {
  const superseded = await supersede(transaction, bank, gates);
  const orphaned = await withdrawClosed(transaction, bank, gates);
  const opened = await insertOpened(transaction, bank, gates);
  const escalated = await findGates(transaction, bank, gates.escalations);
  await writeTogether(transaction, [escalateGates(bank, idsOf(escalated))]);
  const concluded = await resolve(transaction, bank, gates);
  const abandoned = [
    ...superseded,
    ...orphaned,
    ...idsOf(opened.filter((gate) => gate.closed)),
    ...(await withdraw(transaction, bank, gates, new Set(idsOf(opened)))),
  ];
  if (gates.messages.length > 0) await wakeOutbox(transaction, bank);
  return [...concluded, ...(await abandon(transaction, bank, abandoned))];
}

async function supersede(
  transaction: Transaction,
  bank: Bank,
  { superseded }: GateChanges,
): Promise<readonly number[]> {
  if (superseded.size === 0) return [];
  const given = selectRows([...superseded], {
    subject: ['text', ([subject]) => subject],
    at: ['instant', ([, at]) => at],
  });
  const which = sql.fragment`
    select id, at from (${given}) given,
      lateral (select id from ${table(bank, 'gates')} where subject = given.subject and status = 'open' offset 0) g`;
  return closeGates(transaction, bank, 'superseded', which);
}

const OnClosedAccount = z.object({
  id: column.number,
  cause: column.number,
  account: z.string(),
  step: z.string(),
  at: column.instant,
});

/** Leaves alone the gates that the batch resolved before their account closed, as by the answer that closed it. */
async function withdrawClosed(
  transaction: Transaction,
  bank: Bank,
  { closings, resolutions }: GateChanges,
): Promise<readonly number[]> {
  if (closings.size === 0) return [];
  const given = selectRows([...closings], {
    account: ['text', ([account]) => account],
    at: ['instant', ([, at]) => at],
  });
  const open = await transaction.any(sql.type(OnClosedAccount)`
    select g.*, account, at from (${given}) given, lateral (
      select id, cause_id as cause, step from ${table(bank, 'gates')} where account = given.account and status = 'open' offset 0
    ) g`);
  const unresolved = open.filter((gate) => !resolutions.has(nameOf(gate)));
  return markWithdrawn(transaction, bank, unresolved);
}

/** Returns those that were still open. */
async function markWithdrawn(
  transaction: Transaction,
  bank: Bank,
  gates: readonly { readonly id: number; readonly at: Instant }[],
): Promise<readonly number[]> {
  if (gates.length === 0) return [];
  const which = selectRows(gates, { id: ['int8', ({ id }) => id], at: ['instant', ({ at }) => at] });
  return closeGates(transaction, bank, 'withdrawn', which);
}

type NumberedGate = OpenedGate & {
  id: number;
  cause: number;
  at: Instant;
  event: number;
  deadlineEvent: number | undefined;
};

async function insertOpened(
  transaction: Transaction,
  bank: Bank,
  { opened, messages }: GateChanges,
): Promise<NumberedGate[]> {
  const gateIds = (
    await takeGateIds(transaction, bank, opened.filter(({ id }) => id === undefined).length)
  ).toReversed();
  const steps = await findSteps(
    transaction,
    bank,
    opened.filter(({ kind }) => kind === 'question'),
  );
  const eventCount = opened.length - steps.size + opened.filter(timerOf).length;
  const eventIds = (await takeEventIds(transaction, bank, eventCount)).reverse();
  const gates = opened.map((gate) => ({
    ...gate,
    id: gate.id ?? gateIds.pop() ?? 0,
    cause: gate.context.cause,
    at: gate.context.now,
    event: steps.get(gate) ?? eventIds.pop() ?? 0,
    deadlineEvent: timerOf(gate) ? eventIds.pop() : undefined,
  }));
  const gated = gates.flatMap(({ id, kind, message, cause, at, account, step }): NewMessage[] =>
    message
      ? [{ ...message, once: kind === 'action' || message.once, gate: id, cause, at, account, step }]
      : [],
  );
  const timed = gates.flatMap((gate) => {
    const timer = timerOf(gate);
    return timer ? [{ ...gate, timer }] : [];
  });
  await writeTogether(transaction, [
    insertGates(bank, gates),
    insertEvents(
      bank,
      gates.filter(({ kind }) => kind !== 'question'),
      {
        id: ['int8', (gate) => gate.event],
        kind: ['text', () => 'decision'],
        status: ['text', () => 'waiting'],
        step: ['text', (gate) => gate.step],
      },
    ),
    insertEvents(bank, timed, {
      id: ['int8', (gate) => gate.deadlineEvent ?? null],
      kind: ['text', ({ timer }) => timer.kind],
      status: ['text', () => 'pending'],
      at: ['instant', ({ timer }) => timer.at],
      step: ['text', ({ timer }) => timer.step],
      workflow: ['text', ({ timer }) => timer.workflow],
      data: ['json', ({ timer }) => timer.data],
    }),
    insertMessages(bank, [...messages, ...gated]),
  ]);
  return gates;
}

/** The id of each question's continuation, which the batch has just stored. */
async function findSteps(
  transaction: Transaction,
  bank: Bank,
  questions: readonly OpenedGate[],
): Promise<Map<OpenedGate, number | undefined>> {
  if (questions.length === 0) return new Map();
  const keys = questions.map(({ context, account, step }) => ({ cause: context.cause, account, step }));
  const ids = await transaction.anyFirst(sql.type(z.object({ id: z.bigint().transform(Number) }))`
    select (select id from ${table(bank, 'events')}
      where root_id = given.cause and account = given.account and step = given.step and parent_id is not null) as id
    from (${selectRows(keys, KEY_COLUMNS)}) given`);
  return new Map(questions.map((gate, index) => [gate, ids[index]]));
}

function insertEvents<Row extends NumberedGate>(
  bank: Bank,
  gates: readonly Row[],
  columns: Columns<Row>,
): Write | null {
  if (gates.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'events')} ${insertRows(gates, {
    ...columns,
    root_id: ['int8', (gate) => gate.cause],
    parent_id: ['int8', (gate) => gate.context.event],
    raised_by: ['text', () => 'rules'],
    ordinal: ['int8', () => ordinalOf('continuation')],
    account: ['text', (gate) => gate.account],
  })}`;
}

const Found = z.object({
  id: column.number,
  place: z.number(),
  kind: z.string(),
  maker: z.string().nullable(),
});

/** The open gates that have these keys, each with its key's place in the list. */
async function findGates(
  transaction: Transaction,
  bank: Bank,
  keys: readonly GateKey[],
): Promise<readonly z.infer<typeof Found>[]> {
  if (keys.length === 0) return [];
  return transaction.any(sql.type(Found)`
    select g.*, place from (${selectRows(keys, { ...KEY_COLUMNS, place: ['int4', (_key, index) => index] })}) given, lateral (
      select id, kind, maker, status from ${table(bank, 'gates')}
      where cause_id = given.cause and account = given.account and step = given.step offset 0
    ) g where status = 'open'`);
}

/** Every consequence but a command is a few writes, and is carried out here. A command is left to the tick. */
async function resolve(transaction: Transaction, bank: Bank, gates: GateChanges): Promise<readonly number[]> {
  const asked = [...gates.resolutions.values()];
  const resolutions = (await findGates(transaction, bank, asked)).flatMap(({ id, place, kind, maker }) => {
    const resolution = asked[place];
    if (!resolution || isByItsMaker(maker, resolution)) return [];
    return [{ ...resolution, gate: id, isCommand: kind === 'proposal' && resolution.intent === 'approve' }];
  });
  if (resolutions.length === 0) return [];
  const resolved = await storeResolutions(transaction, bank, resolutions);
  await cancelDeadlines(transaction, bank, resolved);
  const ids = resolutions.filter(({ isCommand }) => !isCommand).map(({ gate }) => gate);
  if (ids.length < resolutions.length) await wakeGateTick(transaction, bank);
  const roots = await conclude(transaction, bank, resolved);
  await markEnded(transaction, bank, ids, { outcome: 'succeeded' });
  return roots;
}

/** Returns every stored gate that matches, since one already answered may still have its step to cancel. */
async function withdraw(
  transaction: Transaction,
  bank: Bank,
  { withdrawals }: GateChanges,
  opened: ReadonlySet<number>,
): Promise<number[]> {
  if (withdrawals.length === 0) return [];
  const found = await transaction.any(sql.type(z.object({ id: column.number, at: column.instant }))`
    select id, at from (${selectRows(withdrawals, { ...KEY_COLUMNS, at: ['instant', ({ at }) => at] })}) given, lateral (
      select id from ${table(bank, 'gates')} where cause_id = given.cause and account = given.account
        and (given.step is null or step = given.step or starts_with(step, given.step || '.'))
      offset 0
    ) g`);
  const stored = found.filter(({ id }) => !opened.has(id));
  await markWithdrawn(transaction, bank, stored);
  return idsOf(stored);
}
