/** Makes a bank from a blueprint, standing at its first instant with its feed staged. */

import { sql } from 'slonik';
import { asDate, asTimestamp } from './driver/columns.js';
import type { Transaction } from './driver/pool.js';
import { writeTogether } from './driver/together.js';
import { pinned, settingsOf } from '../rules/parameters/definitions.js';
import type { Publication } from '../rules/parameters/history.js';
import { addPositionsPartition } from './accounts/write.js';
import { table, type Bank } from './bank.js';
import type { Banks } from './banks.js';
import type { Blueprint, PublicationRow, SettingRow } from '../core/blueprint.js';
import { updateClock } from './clock/clock.js';
import { startDay } from './clock/tick.js';
import { scheduleLags } from './events/lags.js';
import { ordinalOf } from '../core/order.js';
import { insertRoots, settleRoots, takeEventId, takeEventIds, type Root } from './events/roots.js';
import { stage, type FeedRow } from './feed/feed.js';
import { sendWork } from './jobs.js';
import { readRulebook } from './parameters/rulebook.js';
import { insertPublications, insertSettings } from './parameters/store.js';

export interface Creation {
  /** A bank that this one takes the place of, once it is whole. */
  readonly replaces?: Bank;
  /** Told how many rows have been staged so far. */
  readonly staged?: (kind: FeedRow['kind'], rows: number) => void;
}

const BY_SCENARIO = 'scenario';
const CHUNK = 5000;

export function createBank(
  banks: Banks,
  blueprint: Blueprint,
  { replaces, staged }: Creation = {},
): Promise<Bank> {
  const fill = async (transaction: Transaction, schema: string, open: () => Promise<Bank>): Promise<void> => {
    await insertBank(transaction, schema, blueprint);
    const bank = await open();
    await found(transaction, bank, blueprint);
    for (let first = 0; first < blueprint.settings.length; first += CHUNK) {
      await decideSettings(transaction, bank, blueprint.settings.slice(first, first + CHUNK), first + 1);
    }
    await addPositionsPartition(transaction, bank, bank.start);
    await stageFeed(transaction, bank, blueprint, staged);
    await sendWork(transaction, bank, [await startDay(transaction, bank, bank.start)]);
  };
  return banks.create(blueprint.name, fill, replaces);
}

async function insertBank(transaction: Transaction, schema: string, blueprint: Blueprint): Promise<void> {
  const { currency, calendar, clock, start, seed, approvals, simulation, fingerprint } = blueprint;
  const now = asTimestamp(calendar.startOf(start));
  await writeTogether(transaction, [
    sql.fragment`
      insert into ${table({ schema }, 'bank')}
        (currency, decimals, time_zone, clock, start, founded, seed, approve_settings, approve_payments_over, approve_within_hours,
          approve_escalate_to, simulation, fingerprint)
      values (${currency.code}, ${currency.decimals}, ${calendar.timeZone}, ${clock}, ${asDate(start)}, ${asDate(start)}, ${seed}, ${approvals.settings},
        ${approvals.paymentsOver}, ${approvals.deadline?.hours ?? null}, ${approvals.deadline?.escalateTo ?? null},
        ${JSON.stringify(simulation)}, ${fingerprint})`,
    sql.fragment`insert into ${table({ schema }, 'clock')} (now, today, target) values (${now}, ${asDate(start)}, ${now})`,
  ]);
}

/** The bank's first root causes its first terms, and parks the lags that were already running. */
async function found(transaction: Transaction, bank: Bank, blueprint: Blueprint): Promise<void> {
  const [id, at] = [await takeEventId(transaction, bank), bank.calendar.startOf(bank.start)];
  const root: Root = {
    id,
    kind: 'apply',
    at,
    ordinal: 0,
    status: 'waiting',
    raisedBy: BY_SCENARIO,
    source: 'start',
  };
  const decision = { at, ordinal: 0, cause: id, decidedAt: at, decidedBy: BY_SCENARIO };
  const settings = settingsOf(blueprint.definitions, bank.catalogue).map((each) => ({
    ...each,
    ...decision,
  }));
  await writeTogether(transaction, [
    insertRoots(bank, [root]),
    insertSettings(bank, settings),
    insertPublications(bank, historyOf(blueprint.publications, at)),
    updateClock(bank, { revision: id }),
  ]);
  const rulebook = await readRulebook(transaction, bank, id);
  await writeTogether(transaction, [scheduleLags(bank, rulebook, [], { id, root_id: id, at })]);
  await settleRoots(transaction, bank, [id]);
}

/** What was published before the start. A series that begins later is taken to have stood at its first value. */
function historyOf(publications: readonly PublicationRow[], start: number): Publication[] {
  const seen = new Set<string>();
  return publications.flatMap(({ at, series, rate }) => {
    if (at >= start && seen.has(series)) return [];
    seen.add(series);
    return [{ at: Math.min(at, start - 1), ordinal: ordinalOf('publication'), cause: null, series, rate }];
  });
}

/** Raises a root for each setting, standing at its effective instant. */
export async function decideSettings(
  transaction: Transaction,
  bank: Bank,
  rows: readonly SettingRow[],
  firstSerial: number,
): Promise<void> {
  const ids = await takeEventIds(transaction, bank, rows.length);
  const decidedAt = bank.calendar.startOf(bank.start);
  const settings = rows.map((row, index) => {
    const cause = ids[index] ?? 0;
    const decision = { ordinal: ordinalOf('setting', cause), cause, decidedAt, decidedBy: BY_SCENARIO };
    return { ...pinned(row, bank.catalogue), ...decision };
  });
  const roots = settings.map(({ cause, at, ordinal, scope, subject }, index): Root => {
    const account = scope === 'account' ? subject : null;
    const origin = { raisedBy: BY_SCENARIO, source: `setting:${firstSerial + index}` };
    return {
      id: cause,
      kind: 'setting',
      at,
      ordinal,
      status: 'pending',
      swept: account === null,
      account,
      ...origin,
    };
  });
  await writeTogether(transaction, [insertRoots(bank, roots), insertSettings(bank, settings)]);
}

async function stageFeed(
  transaction: Transaction,
  bank: Bank,
  blueprint: Blueprint,
  staged: Creation['staged'],
): Promise<void> {
  const start = bank.calendar.startOf(bank.start);
  const ahead = blueprint.publications.filter(({ at }) => at >= start);
  await stage(
    transaction,
    bank,
    ahead.map((row) => ({ kind: 'publication', ...row })),
    1,
  );
  async function stageAll<Row>(
    chunks: AsyncIterable<readonly Row[]>,
    toFeedRow: (row: Row) => FeedRow,
  ): Promise<void> {
    let count = 0;
    // The database stores one chunk while the next is read.
    let storing = Promise.resolve();
    try {
      for await (const chunk of chunks) {
        const rows = chunk.map(toFeedRow);
        await storing;
        storing = stage(transaction, bank, rows, count + 1);
        storing.catch(() => undefined);
        count += rows.length;
        if (rows[0]) staged?.(rows[0].kind, count);
      }
    } finally {
      await storing;
    }
  }
  await stageAll(blueprint.openings(), (row) => ({ kind: 'opening', ...row }));
  await stageAll(blueprint.payments(), (row) => ({ kind: 'payment', ...row }));
  for (let first = 0; first < blueprint.instances.length; first += CHUNK) {
    const rows = blueprint.instances.slice(first, first + CHUNK);
    await stage(
      transaction,
      bank,
      rows.map((row) => ({ kind: 'instance', ...row })),
      first + 1,
    );
  }
  await transaction.query(sql.unsafe`analyze ${table(bank, 'feed')}`);
}
