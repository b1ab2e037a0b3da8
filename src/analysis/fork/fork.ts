/** Makes a fork: a simulated, inert copy of one snapshot of a bank, with its changes. It holds up none of the source's work. */

import { sql } from 'slonik';
import { z } from 'zod';
import { ordinalOf } from '../../core/ordinal.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { wakeCoordinators } from '../../postgres/bank/jobs.js';
import { bankExists, type Banks } from '../../postgres/banks/banks.js';
import { readClock } from '../../postgres/clock/clock.js';
import { asDate } from '../../postgres/driver/columns.js';
import type { Session } from '../../postgres/driver/pool.js';
import { writeTogether } from '../../postgres/driver/together.js';
import { insertRoots, takeEventId } from '../../postgres/events/roots.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { documentOf } from '../../scenario/document.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Json } from '../../values/json.js';
import { balancesIn } from '../projection/at-rest.js';
import { readForkStart, readSnapshot } from '../projection/stored-snapshot.js';
import { activityOf, forgetGenerated, readPayers } from './activity.js';
import { amend, BY_FORK, inBatch } from './amend.js';
import { begin, simulationWith } from './behaviour.js';
import { copyBooks } from './books.js';
import { readForkChanges, type Changes } from './changes.js';
import { Copy } from './copy.js';
import { copyCustomers, ErasedMeanwhile, failIfAnyErased } from './customers.js';
import { restate } from './market.js';
import { originOf, type Description, type Origin } from './origin.js';
import { copyRecord } from './record.js';
import { accountsNamedBy, readOutlook } from './outlook.js';
import { review } from './review.js';

const { fragment } = sql;

export interface Forking {
  /** A bank that the fork takes the place of, once it is whole. */
  readonly replaces?: Bank | undefined;
  /** Lets whoever asked for the fork know it again. */
  readonly fingerprint?: string | undefined;
  /** For a variant: its set, and the bank that the set is of, which `source` may be only a snapshot of. */
  readonly variant?: {
    readonly set: string;
    readonly source: string;
    readonly title: string | undefined;
    readonly size: number;
  };
}

/** `changes` is parsed JSON, which can make nobody read a file. */
export async function forkBank(
  banks: Banks,
  source: Bank,
  name: string,
  changes: Json = {},
  forking?: Forking,
): Promise<Bank> {
  const { now } = await readClock(source.database.pool, source);
  return forkWith(banks, source, name, await readForkChanges(documentOf(changes), source, now), forking);
}

export async function forkWith(
  banks: Banks,
  source: Bank,
  name: string,
  changes: Changes,
  forking: Forking = {},
): Promise<Bank> {
  if (!forking.replaces && (await banks.find(name))) throw bankExists(name);
  return banks
    .create(
      name,
      async (transaction, schema, open) => {
        await transaction.query(sql.unsafe`set transaction isolation level repeatable read`);
        const copy = new Copy(transaction, source, schema);
        await copyFrame(copy, forking);
        const fork = await open();
        const { now, today } = await readClock(transaction, fork);
        const outlook = await readOutlook(transaction, source, accountsNamedBy([changes]));
        const { balanceSheet: _sheet, hasCashRate: _rate, ...described } = review(outlook, changes);
        const market = restate(outlook.publications, now, changes.market);
        await copyCustomers(copy);
        await copyRecord(
          copy,
          fork,
          now,
          changes.market.map(({ series }) => series),
        );
        await copyBooks(copy, fork, today, await raiseFork(copy, fork, now));
        const ownRows = await amend(transaction, fork, now, changes, market);
        await settleSimulation(copy, fork, changes, forking, { ...described, ownRows });
        for (const each of ['accounts', 'events', 'feed']) await copy.run(fragment`analyze ${copy.to(each)}`);
        await failIfAnyErased(copy);
        await wakeCoordinators(transaction, fork);
      },
      forking.replaces,
    )
    .catch((error: unknown) => {
      if (error instanceof ErasedMeanwhile) return forkWith(banks, source, name, changes, forking);
      throw error;
    });
}

/** The bank's row and its clock, which stands where the source's does, however far that trails the wall. */
async function copyFrame(copy: Copy, { fingerprint = '' }: Forking): Promise<void> {
  const { transaction, source } = copy;
  // Joins here are of whole tables, with no statistics.
  await copy.run(fragment`
    select set_config('enable_nestloop', 'off', true), set_config('work_mem', '64MB', true),
      set_config('maintenance_work_mem', '256MB', true)`);
  const start = await readForkStart(transaction, source);
  await copy.rows('bank', fragment`${copy.from('bank')} r`, {
    clock: fragment`'simulated'`,
    inert: fragment`true`,
    ancestors: fragment`ancestors || ${source.id}::int4`,
    start: asDate(start),
    fingerprint: fragment`${`fork ${fingerprint}`}`,
  });
  await copy.run(fragment`
    insert into ${copy.to('clock')} (now, today, target, revision, own_lags, ids_skipped, generated_until)
    select now, today, now, revision, own_lags, ids_skipped, generated_until from ${copy.from('clock')}`);
}

/** The cause of what is brought forward. */
async function raiseFork({ transaction }: Copy, fork: Bank, at: Instant): Promise<number> {
  const id = await takeEventId(transaction, fork);
  const origin = { raisedBy: BY_FORK, source: null };
  await writeTogether(transaction, [
    insertRoots(fork, [
      { id, kind: 'fork', at, ordinal: ordinalOf('present', id), status: 'done', ...origin },
    ]),
  ]);
  return id;
}

/** Records the fork's origin, and what it is to generate. */
async function settleSimulation(
  copy: Copy,
  fork: Bank,
  changes: Changes,
  { variant }: Forking,
  described: Description & Pick<Origin, 'ownRows'>,
): Promise<void> {
  const { transaction, source } = copy;
  const { now, rulebook } = await readPresent(transaction, fork);
  const { parameters } = rulebook;
  const activity = await activityOf(source, { start: fork.start, now, parameters }, changes, {
    balances: async () => balancesIn(await readSnapshot(transaction, source)),
    payers: () => readPayers(transaction, fork, fork.start),
  });
  const { plan, levels, regenerates } = activity;
  if (activity.beginning.length > 0) await inBatch(transaction, fork, (batch) => begin(batch, activity));
  const isOfSnapshot = variant && variant.source !== source.name;
  const origin: Origin = {
    ...described,
    source: variant?.source ?? source.name,
    moment: isOfSnapshot ? originOf(source)?.moment : await readMoment(transaction, source),
    at: now,
    levels,
    set: variant?.set ?? null,
    title: variant?.title,
    setSize: variant?.size,
  };
  if (regenerates) await forgetGenerated(transaction, fork, now);
  const simulation = JSON.stringify({
    ...simulationWith(source.simulation, activity),
    generate: plan,
    fork: origin,
  });
  await copy.run(fragment`update ${table(fork, 'bank')} set simulation = ${simulation}`);
}

/** It stays the same until anything happens in the bank. */
export function readMoment(session: Session, bank: Bank): Promise<string> {
  return session.oneFirst(sql.type(z.object({ moment: z.string() }))`
    select concat_ws(' ', extract(epoch from now), revision, (select max(id) from ${table(bank, 'events')}),
      (select max(id) from ${table(bank, 'postings')}), (select count(*) from ${table(bank, 'resolutions')})) as moment
    from ${table(bank, 'clock')}`);
}

/** Whether it was made with this fingerprint. */
export function hasFingerprint(fork: Bank, fingerprint: string): boolean {
  return fork.fingerprint === `fork ${fingerprint}`;
}
