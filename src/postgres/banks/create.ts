/** Makes a bank from a blueprint, standing at its first instant with its rows staged. */

import { sql } from 'slonik';
import type { Blueprint, ScenarioRow, SettingRow } from '../../core/blueprint.js';
import { founding, rowsOf, scenarioSetting } from '../../core/founding.js';
import { lagEnds } from '../../core/lags.js';
import { addPositionsPartition } from '../accounts/write.js';
import { table, type Bank } from '../bank/bank.js';
import type { Banks } from './banks.js';
import { updateClock } from '../clock/clock.js';
import { indexingAfter } from '../customers/store.js';
import { startDay } from '../timeline/tick.js';
import { asDate, asTimestamp } from '../driver/columns.js';
import type { Transaction } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { scheduleLags } from '../events/lags.js';
import { insertRoots, settleRoots, takeEventId, takeEventIds } from '../events/roots.js';
import { stage } from '../events/staged-rows.js';
import { sendWork } from '../bank/jobs.js';
import { readRulebook } from '../parameters/rulebook.js';
import { insertPublications, insertSettings } from '../parameters/store.js';

export interface Creation {
  /** A bank that this one takes the place of, once it is whole. */
  readonly replaces?: Bank;
  /** Told how many rows have been staged so far. */
  readonly staged?: (kind: ScenarioRow['kind'], rows: number) => void;
}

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
    await indexingAfter(transaction, bank, () => stageScenario(transaction, bank, blueprint, staged));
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
          approve_escalate_to, retain_years, require_kyc, simulation, fingerprint)
      values (${currency.code}, ${currency.decimals}, ${calendar.timeZone}, ${clock}, ${asDate(start)}, ${asDate(start)}, ${seed}, ${approvals.settings},
        ${approvals.paymentsOver}, ${approvals.deadline?.hours ?? null}, ${approvals.deadline?.escalateTo ?? null},
        ${blueprint.retainYears ?? 0}, ${blueprint.requiresKyc ?? false}, ${JSON.stringify(simulation)}, ${fingerprint})`,
    sql.fragment`insert into ${table({ schema }, 'clock')} (now, today, target) values (${now}, ${asDate(start)}, ${now})`,
  ]);
}

/** The bank's first root causes its first terms, and parks the lags that were already running. */
async function found(transaction: Transaction, bank: Bank, blueprint: Blueprint): Promise<void> {
  const id = await takeEventId(transaction, bank);
  const { root, settings, publications } = founding(blueprint, bank.catalogue, id);
  await writeTogether(transaction, [
    insertRoots(bank, [root]),
    insertSettings(bank, settings),
    insertPublications(bank, publications),
    updateClock(bank, { revision: id }),
  ]);
  const rulebook = await readRulebook(transaction, bank, id);
  await writeTogether(transaction, [
    scheduleLags(bank, { cause: id, event: id }, lagEnds(rulebook, [], root.at)),
  ]);
  await settleRoots(transaction, bank, [id]);
}

/** Raises a root for each setting, standing at its effective instant. */
async function decideSettings(
  transaction: Transaction,
  bank: Bank,
  rows: readonly SettingRow[],
  firstSerial: number,
): Promise<void> {
  const ids = await takeEventIds(transaction, bank, rows.length);
  const decided = rows.map((row, index) => scenarioSetting(bank, row, ids[index] ?? 0, firstSerial + index));
  await writeTogether(transaction, [
    insertRoots(
      bank,
      decided.map(({ root }) => root),
    ),
    insertSettings(
      bank,
      decided.map(({ setting }) => setting),
    ),
  ]);
}

async function stageScenario(
  transaction: Transaction,
  bank: Bank,
  blueprint: Blueprint,
  staged: Creation['staged'],
): Promise<void> {
  // The database stores one chunk while the next is read.
  let storing = Promise.resolve();
  try {
    for await (const { rows, firstSerial } of rowsOf(blueprint)) {
      await storing;
      storing = stage(transaction, bank, rows, firstSerial);
      storing.catch(() => undefined);
      const kind = rows[0]?.kind;
      if (kind === 'opening' || kind === 'payment') staged?.(kind, firstSerial + rows.length - 1);
    }
  } finally {
    await storing;
  }
  await transaction.query(sql.unsafe`analyze ${table(bank, 'feed')}`);
}
