/** A month's end of a wall-clock bank, on a large book and a small one. The fleet's wall is set to that midnight. */

import { join } from 'node:path';
import { sql } from 'slonik';
import { z } from 'zod';
import { wakeCoordinators } from '../../src/postgres/bank/jobs.js';
import { table, type Bank } from '../../src/postgres/bank/bank.js';
import { column } from '../../src/postgres/driver/columns.js';
import { Wall } from '../chaos/rig/wall.js';
import { savingsBook, sizeOr } from './books.js';
import { duration, figure, heading, percent, whole } from './report.js';
import { Rig, secondsOf } from './rig.js';
import { median } from './rounds.js';

const SMALL_BOOK = 100_000;
const [LAST_DAY, MIDNIGHT] = ['2022-01-31', Date.parse('2022-02-01T00:00Z')];

/** What the book takes on disk by the end, with a margin, and what the WAL may grow to beside it. */
const [BYTES_EACH, WAL_BYTES] = [2400, 6e9];

interface Used {
  readonly wal: number;
  readonly disk: number;
}

interface MonthEnd extends Used {
  readonly accounts: number;
  readonly loadSeconds: number;
  readonly loadMegabytes: number;
  readonly seconds: number;
  readonly megabytes: number;
  readonly postings: number;
  readonly diskInAll: number;
}

export async function monthEnd({ folder }: Rig): Promise<void> {
  const wall = new Wall(join(folder, 'wall'));
  const rig = await Rig.start(wall);
  try {
    const wanted = sizeOr(10_000_000);
    const fits = Math.floor(Math.max(rig.freeBytes() - WAL_BYTES, 0) / BYTES_EACH / SMALL_BOOK) * SMALL_BOOK;
    const accounts = Math.min(wanted, fits);
    heading("A month's end on the wall clock, from midnight until the bank is at rest");
    if (accounts < wanted)
      console.log(`  The disk has room for ${whole(accounts)} accounts, not ${whole(wanted)}.`);
    if (accounts === 0) return;
    const few = Math.min(SMALL_BOOK, accounts);
    const runs = [await run(rig, wall, few), await run(rig, wall, few), await run(rig, wall, few)];
    const middle = median(runs.map(({ seconds }) => seconds));
    for (const small of runs.filter(({ seconds }) => seconds === middle))
      report(small, 'the median of three');
    const large = await run(rig, wall, accounts);
    report(large, `${percent(accounts / large.seconds / (few / middle))} of the small book's rate`);
  } finally {
    await rig.stop();
    wall.close();
  }
}

async function run(rig: Rig, wall: Wall, accounts: number): Promise<MonthEnd> {
  await rig.dropBanks();
  wall.set(Date.parse(LAST_DAY));
  const scenario = savingsBook(accounts, {
    name: 'live',
    clock: 'wall',
    time_zone: 'UTC',
    start: LAST_DAY,
    end: undefined,
  });
  await rig.takePeak();
  const loadSeconds = await secondsOf(() => rig.daybook('run', rig.save(scenario), '--workers', '0'));
  const loadMegabytes = await rig.takePeak();
  const bank = await rig.banks.choose('live');
  // A live bank has had a checkpoint since its last pass, so each page that this one changes is logged whole.
  await rig.pool.query(sql.unsafe`checkpoint`);
  const before = await readUsed(rig);
  const seconds = await secondsOf(async () => {
    wall.set(MIDNIGHT);
    await wakeCoordinators(rig.pool, bank);
    await rig.rest(bank);
  });
  const [megabytes, after] = [await rig.takePeak(), await readUsed(rig)];
  const used = { wal: after.wal - before.wal, disk: after.disk - before.disk, diskInAll: after.disk };
  return {
    accounts,
    loadSeconds,
    loadMegabytes,
    seconds,
    megabytes,
    postings: await countPosted(bank),
    ...used,
  };
}

function readUsed({ pool }: Rig): Promise<Used> {
  return pool.one(sql.type(z.object({ wal: column.number, disk: column.number }))`
    select (pg_current_wal_insert_lsn() - '0/0')::int8 as wal, pg_database_size(current_database()) as disk`);
}

/** Postings of interest. It fails unless the month's last day has closed and reconciled. */
function countPosted(bank: Bank): Promise<number> {
  return bank.database.pool.oneFirst(sql.type(z.object({ count: column.number }))`
    select (select count(*) from ${table(bank, 'postings')} where accrual is not null) as count
    from ${table(bank, 'closes')} where day = ${LAST_DAY} and reconciled`);
}

function report(run: MonthEnd, note: string): void {
  const size = (bytes: number): string => `${whole(bytes / 1e6)} MB`;
  const each = (bytes: number): string => `${whole(bytes / run.accounts)} bytes an account`;
  figure(`${whole(run.accounts)} savings accounts, a second`, whole(run.accounts / run.seconds), note);
  figure('  time', duration(run.seconds), `${whole(run.postings)} postings of interest`);
  figure('  WAL', size(run.wal), each(run.wal));
  figure('  disk', size(run.disk), each(run.disk), `${size(run.diskInAll)} in all`);
  figure("  Daybook's largest process", `${whole(run.megabytes)} MB`);
  figure('  loading beforehand', duration(run.loadSeconds), `largest process ${whole(run.loadMegabytes)} MB`);
}
