/** What Daybook is measured against, on the same server in the same run. Each gives a rate a second. */

import { realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { readPresent } from '../../src/postgres/parameters/rulebook.js';
import { commitAccounts } from '../../src/postgres/sweep/commit.js';
import { visitShard, type Visited } from '../../src/postgres/sweep/shard.js';
import { unfinishedRanges } from '../../src/postgres/sweep/ranges.js';
import { sweepOf } from '../../src/postgres/sweep/sweep.js';
import { findBinaries, serverOwner } from '../../src/local/binaries.js';
import { openClient, openPool } from '../../src/postgres/driver/pool.js';
import { runFile, secondsOf, type Rig } from './rig.js';
import type { Measure } from './rounds.js';

const CONNECTIONS = 8;
const SECONDS = 4;
const ACCOUNTS = 100_000;

async function runSql({ url }: Rig, text: string): Promise<void> {
  const client = await openClient({ url, role: 'bench' });
  await client.query(text).finally(() => client.end());
}

async function pgbench(rig: Rig, script: string): Promise<number> {
  const path = join(rig.folder, 'script.sql');
  writeFileSync(path, script);
  const options = ['-n', '-M', 'extended', '-c', `${CONNECTIONS}`, '-T', `${SECONDS}`, '-f', path];
  const binaries = dirname(realpathSync(join(findBinaries(serverOwner()), 'postgres')));
  const { stdout } = await runFile(join(binaries, 'pgbench'), [...options, rig.url]);
  return Number(/tps = ([\d.]+)/.exec(stdout)?.[1]);
}

const TEXTBOOK_TABLES = `
  drop schema if exists textbook cascade;
  create schema textbook;
  create table textbook.accounts (id integer primary key);
  create table textbook.positions (day bigint, id integer, balance bigint, accrued bigint, primary key (day, id));
  insert into textbook.accounts select generate_series(1, ${ACCOUNTS});
  insert into textbook.positions select 0, id, 250000, 0 from textbook.accounts;
  analyze textbook.accounts, textbook.positions`;

/** Begin, lock, read, write and commit for each account, from a client that does no other work. */
export async function textbookLoop(rig: Rig): Promise<number> {
  await runSql(rig, TEXTBOOK_TABLES);
  return pgbench(
    rig,
    `\\set account random(1, ${ACCOUNTS})
    \\set day random(1, 1000000000000)
    begin;
    select from textbook.accounts where id = :account for update;
    select balance, accrued from textbook.positions where day = 0 and id = :account;
    insert into textbook.positions values (:day, :account, 250000, 10273);
    commit;`,
  );
}

/** A ledger in one function: lock both accounts in order, update them, and write a transfer and two entries. */
export async function plainLedger(rig: Rig, accounts: number): Promise<number> {
  await runSql(
    rig,
    `drop schema if exists plain cascade;
    create schema plain;
    create table plain.accounts (id integer primary key, balance bigint not null);
    create table plain.transfers (id bigserial primary key, payer integer, payee integer, amount bigint, at timestamptz);
    create table plain.entries (id bigserial primary key, transfer bigint, account integer, amount bigint, balance bigint);
    create index on plain.entries (account);
    insert into plain.accounts select generate_series(1, ${accounts}), 1000000;
    analyze plain.accounts;
    create function plain.pay(payer integer, payee integer, amount bigint) returns void language plpgsql as $$
    declare transfer bigint;
    begin
      perform from plain.accounts where id in (payer, payee) order by id for update;
      insert into plain.transfers values (default, payer, payee, amount, now()) returning id into transfer;
      with moved as (
        update plain.accounts set balance = balance + case id when payer then -amount else amount end
        where id in (payer, payee) returning id, balance)
      insert into plain.entries (transfer, account, amount, balance)
      select transfer, id, case id when payer then -amount else amount end, balance from moved;
    end $$`,
  );
  return pgbench(
    rig,
    `\\set payer random(1, ${accounts})
    \\set payee (:payer + random(0, ${accounts - 2})) % ${accounts} + 1
    select plain.pay(:payer, :payee, 25);`,
  );
}

/** DBOS Transact: a workflow for each range of accounts, and in it a durable step for each account. */
export async function durableSteps(rig: Rig): Promise<number> {
  const [{ DBOS }, { default: pg }] = await Promise.all([import('@dbos-inc/dbos-sdk'), import('pg')]);
  const accountsEach = 750;
  await runSql(rig, TEXTBOOK_TABLES);
  const pool = new pg.Pool({ connectionString: rig.url, max: CONNECTIONS });
  const accrue = async (id: number): Promise<void> => {
    await pool.query(
      `insert into textbook.positions select 1, id, balance, accrued + 10273 from textbook.positions
      where day = 0 and id = $1 on conflict do nothing`,
      [id],
    );
  };
  const runRange = DBOS.registerWorkflow(
    async (first: number) => {
      for (let id = first; id < first + accountsEach; id += 1)
        await DBOS.runStep(() => accrue(id), { name: 'accrue' });
    },
    { name: 'pass' },
  );
  DBOS.setConfig({ name: 'bench', systemDatabaseUrl: rig.url, logLevel: 'error', runAdminServer: false });
  await DBOS.launch();
  const firsts = Array.from({ length: CONNECTIONS }, (_, index) => index * accountsEach + 1);
  const seconds = await secondsOf(() => Promise.all(firsts.map((first) => runRange(first))));
  await Promise.all([DBOS.shutdown(), pool.end()]);
  return (CONNECTIONS * accountsEach) / seconds;
}

/**
 * The limit: the pass's own procedure on four connections. Each call commits one more day, decided beforehand.
 * Those days have no roots, so the bank is of no other use.
 */
export async function bareProcedure(rig: Rig, bank: Bank): Promise<Measure> {
  const { pool } = bank.database;
  const { today, rulebook } = await readPresent(pool, bank);
  let day = today;
  return async () => {
    const at = bank.calendar.startOf((day += 1));
    const sweep = sweepOf(bank, { id: 0, root_id: 0, kind: 'day', at, ordinal: 0, stalled: false }, rulebook);
    const shards: Visited[] = [];
    for (const range of await unfinishedRanges(sweep)) shards.push(await visitShard(pool, sweep, range));
    const committers = await openPool({ url: rig.url, role: 'bench', asynchronous: true, byKey: true }, 4);
    const seconds = await secondsOf(() =>
      Promise.all(shards.map(({ lines }) => commitAccounts(committers, sweep, lines, 'alone'))),
    );
    await committers.end();
    return shards.reduce((sum, { lines }) => sum + lines.accounts, 0) / seconds;
  };
}
