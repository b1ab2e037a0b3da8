/** What is unfinished in a stored bank, read for a snapshot. Only what bears on the books is taken. */

import { sql } from 'slonik';
import { z } from 'zod';
import { namesIn } from '../../core/batch/waiting-order.js';
import type { ScenarioRow } from '../../core/blueprint.js';
import { ANSWERED_ORDINAL } from '../../core/gates/changes.js';
import { answerTo } from '../../core/gates/terms.js';
import { ordinalOf } from '../../core/ordinal.js';
import type { EventStatus, Root } from '../../core/record.js';
import type { Running } from '../../core/store.js';
import type { InstanceData } from '../../core/workflows/instances.js';
import { senderOf } from '../../gates/proposed.js';
import type { BookImage, ParkedImage, PaymentImage, SharedImage } from '../../memory/image.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { arrayOf, column } from '../../postgres/driver/columns.js';
import type { Session } from '../../postgres/driver/pool.js';
import { readLastActive, readRunning } from '../../postgres/events/instances.js';
import { selectNamedRoots } from '../../postgres/events/named.js';
import { IS_PARKED, IS_PRODUCTS } from '../../postgres/events/parked.js';
import { Gate, selectGates } from '../../postgres/gates/gate.js';
import { readHolds } from '../../postgres/holds/holds.js';
import { readPastPayment } from '../../postgres/ledger/payments.js';
import { readOwnSettings } from '../../postgres/parameters/store.js';
import type { Setting } from '../../rules/parameters/history.js';
import type { Answer } from '../../rules/workflow.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { idsOf } from '../../values/collections.js';
import type { Json } from '../../values/json.js';
import { selectWithInstances } from '../fork/books.js';
import type { Names, RowAhead } from './snapshot.js';

const { fragment } = sql;

/** Beyond any id, so that an approved command runs after a variant's changes, as it does in a fork. */
const FIRST_APPROVED = 2 ** 39;

const text = z.string().nullable();

const StoredRoot = z.object({
  id: column.number,
  kind: z.string(),
  at: column.instant,
  ordinal: column.number,
  status: z.custom<EventStatus>(),
  swept: z.boolean(),
  raisedBy: z.string(),
  source: text,
  account: text,
  data: text,
  workflow: text,
});

const StoredParked = z.object({
  id: column.number,
  root_id: column.number,
  kind: z.string(),
  at: column.instant.nullable(),
  ordinal: column.number,
  status: z.custom<EventStatus>(),
  account: z.string(),
  step: text,
  data: text,
  workflow: text,
  depth: z.number(),
  answer: z.custom<Answer | null>(),
});

export interface Unfinished {
  readonly book: BookImage;
  readonly sharedRoots: readonly Root[];
  readonly lags: SharedImage['lags'];
  /** The commands of proposals that are approved, and not yet carried out. */
  readonly approved: readonly RowAhead[];
}

export async function readUnfinished(session: Session, bank: Bank, now: Instant): Promise<Unfinished> {
  const parked = await session.any(sql.type(StoredParked)`
    select id, root_id, kind, at, ordinal, status, account, step, data::text, workflow, depth, answer
    from ${table(bank, 'events')} where ${IS_PARKED} and (workflow is not null or kind || '' = 'lag')`);
  const steps = parked.filter(({ kind }) => ['continuation', 'staff', 'deadline'].includes(kind));
  const gates = await selectGates(session, bank, fragment`where status = 'resolved' and outcome is null`);
  const answered = new Map(
    gates.filter(({ kind }) => kind === 'question').map((gate) => [gate.event_id, gate]),
  );
  const roots = await readRoots(session, bank, steps);

  const payments: PaymentImage[] = [];
  for (const root of roots.filter(isPayment)) {
    const payment = await readPastPayment(session, bank, root.id);
    if (payment)
      payments.push({ ...payment, root, deferred: root.kind === 'payment' && !payment.reversible });
  }
  const holds = await readHolds(session, bank, idsOf(roots.filter(({ kind }) => kind === 'hold')));
  const others = roots.filter((root) => !isPayment(root) && !holds.has(root.id));
  return {
    book: {
      accounts: [],
      parked: steps.map(({ id, ...step }) => withAnswer(step, answered.get(id))),
      roots: others.filter(({ account }) => account),
      payments,
      holds: roots.flatMap((root) => {
        const hold = holds.get(root.id);
        return hold ? { hold, root } : [];
      }),
      settings: await readEarlySettings(session, bank),
      customers: [],
    },
    sharedRoots: others.filter(({ account }) => !account),
    lags: parked.filter(({ kind }) => kind === 'lag').map(({ root_id, at }) => ({ root_id, at: at ?? now })),
    approved: gates
      .filter(
        ({ kind, intent, decided_at }) => kind === 'proposal' && intent === 'approve' && decided_at === null,
      )
      .toReversed()
      .map((gate, index) => {
        const [{ command, input }, { raisedBy, approvedBy }] = [gate.payload, senderOf(gate)];
        return {
          ...({ kind: 'command', command, input, earlier: {} } as ScenarioRow),
          approval: { raisedBy, approvedBy },
          at: now,
          ordinal: ordinalOf('present', FIRST_APPROVED + index),
        };
      }),
  };
}

function isPayment({ kind }: Root): boolean {
  return kind === 'payment' || kind === 'reversal';
}

/** A question may have been resolved, and its step not yet told. */
function withAnswer(step: ParkedImage, gate: Gate | undefined): ParkedImage {
  if (!gate || step.status !== 'waiting') return step;
  const answer = answerTo({ ...gate, by: gate.resolved_by ?? '' });
  return { ...step, status: 'pending', at: gate.closed_at, ordinal: ANSWERED_ORDINAL, answer };
}

/** Those that are pending, instances, deferred payments, live holds, and what a later command names. */
async function readRoots(session: Session, bank: Bank, steps: readonly ParkedImage[]): Promise<Root[]> {
  const events = table(bank, 'events');
  const roots = await session.any(sql.type(StoredRoot)`
    select id, kind, at, ordinal, status, swept, raised_by as "raisedBy", source, account, data::text, workflow
    from (
      select id from ${events} where status = 'pending' and swept and parent_id is null
      union select id from ${events} where status = 'pending' and not swept and parent_id is null
      union select unnest(${arrayOf(
        'int8',
        steps.map(({ root_id }) => root_id),
      )})
      union select cause_id from ${table(bank, 'payments')}
        where deferred and (select status from ${events} where id = cause_id) = 'waiting'
      union select cause_id from ${table(bank, 'holds')} where status = 'held'
      union (${selectNamedRoots(bank)})
    ) wanted (wanted), lateral (select * from ${events} where id = wanted offset 0) e order by id`);
  const names = [...new Set(steps.map(({ account }) => account))];
  const running = [...(await readRunning(session, bank, names)).values()].flat();
  return withApprovals(roots, running);
}

/** An instance's finished steps are left behind, so its root must say whether one of them was an approval. */
export function withApprovals(roots: readonly Root[], running: readonly Running[]): Root[] {
  const instances = new Map(running.map(({ instance }) => [instance.id, instance]));
  return roots.map((root) => {
    const instance = instances.get(root.id);
    if (!instance) return root;
    return {
      ...root,
      data: JSON.stringify({ input: instance.input, approved: instance.checked } satisfies InstanceData),
    };
  });
}

async function readEarlySettings(session: Session, bank: Bank): Promise<Setting[]> {
  const names = await session.anyFirst(sql.type(z.object({ subject: z.string() }))`
    select subject from ${table(bank, 'settings')} where scope = 'account'
    except select name from ${table(bank, 'accounts')}`);
  return [...(await readOwnSettings(session, bank, names))].flatMap(([subject, settings]) =>
    settings.map((each): Setting => ({ ...each, scope: 'account', subject })),
  );
}

/** When each account that a workflow will ask about was last used. */
export async function readActivity(session: Session, bank: Bank): Promise<Map<string, Day>> {
  const names = await session.anyFirst(
    sql.type(z.object({ account: z.string() }))`${selectWithInstances(bank)}`,
  );
  return readLastActive(session, bank, names);
}

export async function readMentions(session: Session, bank: Bank): Promise<Names[]> {
  const rows = await session.any(sql.type(z.object({ account: z.string(), data: z.custom<Json>() }))`
    select account, data from ${table(bank, 'events')} where ${IS_PARKED} and ${IS_PRODUCTS} and json_typeof(data) in ('object', 'array')`);
  return rows.map(({ account, data }) => [account, ...namesIn(data)]);
}
