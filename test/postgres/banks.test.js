import { expect } from 'chai';
import { addPositionsPartition } from '#src/postgres/accounts/write.js';
import { addMonths } from '#src/values/calendar/day.js';
import { TestBank } from '#src/testing/index.js';
import { advance, beginBank, command, connect, runBank, useFleet } from '../support/bank.js';
import { queryOnce, throwawayCluster } from '../support/database.js';
import { dumpAndRestore } from '../support/postgres-tools.js';
import { useProcesses } from '../support/processes.js';
import { useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';
import { daybook, SHOP } from '../support/web.js';

describe("a bank's currency", () => {
  const fleet = useFleet();
  const kuna = { ...SHOP, name: 'kuna', currency: 'HRK' };

  it('keeps its decimals when the list of currencies does not have it', async () => {
    expect((await failureOf(beginBank(fleet.banks, kuna))).message).to.include('give its decimals');
    const bank = await runBank(fleet.banks, { ...kuna, decimals: 2 });
    expect((await command(bank, 'payment', { to: 'b', amount: '1.5' })).amount).to.equal('1.50');
    const env = { DATABASE_URL: fleet.url };
    await daybook(env, 'fork', 'kuna', 'twin');
    await advance(bank, '2026-01-05');
    await advance(await fleet.banks.find('twin'), '2026-01-05');
    for (const format of ['table', 'html']) {
      const { code, stdout, stderr } = await daybook(env, 'compare', 'kuna', 'twin', '--format', format);
      expect(code, stderr).to.equal(0);
      expect(stdout).to.include('HRK');
    }
  });

  it('takes the decimals that a scenario gives, and other decimals make another scenario', async () => {
    const pounds = { ...SHOP, name: 'pounds' };
    const { id } = await runBank(fleet.banks, pounds);
    expect((await beginBank(fleet.banks, { ...pounds, decimals: 2 })).id).to.equal(id);
    expect((await failureOf(beginBank(fleet.banks, { ...pounds, decimals: 3 }))).message).to.include(
      'different',
    );
    expect((await failureOf(beginBank(fleet.banks, { ...pounds, decimals: 5 }))).message).to.include(
      '0 to 4',
    );
    const { products, accounts } = SHOP;
    const inMemory = new TestBank({ start: '2026-01-01', currency: 'HRK', decimals: 3, products, accounts });
    expect(inMemory.account('a').balance).to.equal('100.000');
  });
});

describe('a damaged bank', () => {
  const place = useBanks();
  const start = useProcesses(place);

  it('stops no other, and is not passed over when a command names no bank', async () => {
    const [unreadable, tableless] = [await beginBank(place.banks, SHOP), await beginBank(place.banks, SHOP)];
    const sound = await beginBank(place.banks, SHOP);
    await queryOnce(place.url, `update ${unreadable.schema}.bank set time_zone = 'Lost/Zone'`);
    await queryOnce(place.url, `drop table ${tableless.schema}.blocks`);
    start(['worker']);
    start(['coordinator']);
    expect(await advance(sound, '2026-01-04')).to.equal('at_rest');
    await place.banks.drop(tableless);
    expect((await start(['pay', '1', '--to', 'a']).ended).stderr).to.include('Name a bank');
    expect((await start(['banks', 'drop', unreadable.name, '--live']).ended).status).to.equal(0);
  });

  it('keeps no other from being migrated', async () => {
    const first = await beginBank(place.banks, { ...SHOP, name: 'a-first' });
    const second = await beginBank(place.banks, { ...SHOP, name: 'b-second' });
    await queryOnce(
      place.url,
      `delete from ${first.schema}.migrations; drop schema ${second.schema} cascade`,
    );
    const { status, stderr } = await start(['migrate']).ended;
    expect([status, stderr.includes('except: bank a-first')]).to.eql([1, true]);
    const { due } = JSON.parse((await start(['migrate', '--check', '--json']).ended).stdout);
    expect(due.map(({ part }) => part)).to.eql(['bank a-first']);
  });
});

describe('a server with room for few locks', () => {
  const OUT_OF_LOCKS = '53200';
  let cluster, banks;
  before(async () => {
    cluster = await throwawayCluster();
    await queryOnce(cluster.url, 'alter system set max_locks_per_transaction = 10');
    await queryOnce(cluster.url, 'alter system set max_connections = 30');
    await cluster.crash();
    await cluster.start();
    banks = await connect(cluster.url);
  });
  after(async () => {
    await banks.host.database.close();
    await cluster.stop();
  });

  /** Gives a bank the tables that so many years would, which are too many for one transaction to drop. */
  async function agedBank(years) {
    const bank = await beginBank(banks, SHOP);
    for (let month = 1; month < years * 12; month += 1)
      await addPositionsPartition(bank.database.pool, bank, addMonths(bank.start, month));
    const atOnce = queryOnce(cluster.url, `begin; drop schema ${bank.schema} cascade; rollback`);
    expect((await failureOf(atOnce)).code).to.equal(OUT_OF_LOCKS);
    return bank;
  }

  it('restores an old bank as the runbook says, and drops it', async () => {
    const bank = await agedBank(50);
    await queryOnce(cluster.url, 'create database copy');
    const copy = Object.assign(new URL(cluster.url), { pathname: '/copy' }).href;
    await dumpAndRestore(cluster.url, copy);
    const { code, stderr } = await daybook({ DATABASE_URL: copy }, 'banks', 'drop', bank.name);
    expect(code, stderr).to.equal(0);
    expect(await queryOnce(copy, `select from pg_namespace where nspname = '${bank.schema}'`)).to.eql([]);
  });
});
