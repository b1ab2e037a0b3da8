import { expect } from 'chai';
import pg from 'pg';
import { sql } from 'slonik';
import { openClient, openPool } from '#src/postgres/driver/pool.js';
import { connect, runBank, startFleet } from '../../support/bank.js';
import { freshDatabase, queryOnce } from '../../support/database.js';
import { expectSameFacts } from '../../support/facts.js';
import { holdBank } from '../../support/held-lock.js';
import { openNetwork } from '../../support/network.js';
import { useProcesses } from '../../support/processes.js';
import { until } from '../../support/waiting.js';
import { openWeb, outcome, SHOP, spawnWeb } from '../../support/web.js';

const ODD_DEFAULTS = {
  default_transaction_isolation: 'repeatable read',
  synchronous_commit: 'off',
  statement_timeout: '1ms',
  lock_timeout: '1ms',
  idle_session_timeout: '1ms',
  search_path: 'public, pg_catalog',
  standard_conforming_strings: 'off',
  array_nulls: 'off',
  transform_null_equals: 'on',
  exit_on_error: 'on',
  client_encoding: 'LATIN1',
  timezone: 'Asia/Tokyo',
  datestyle: 'German, DMY',
  intervalstyle: 'iso_8601',
  bytea_output: 'escape',
  extra_float_digits: '-15',
  quote_all_identifiers: 'on',
};

async function databaseWith(defaults) {
  const database = await freshDatabase();
  const name = new pg.Client(database.url).database;
  const alterations = Object.entries(defaults).map(
    ([key, value]) => `alter database ${name} set ${key} = '${value}'`,
  );
  await queryOnce(database.url, alterations.join(';'));
  return database;
}

async function settingOn(spec, name) {
  const client = await openClient({ role: 'test', ...spec });
  return (await client.query('select current_setting($1) as value', [name]).finally(() => client.end()))
    .rows[0].value;
}

describe("a session's settings", () => {
  it('give a bank the same facts whatever the defaults', async () => {
    const scenario = {
      ...SHOP,
      name: 'shop',
      end: '2026-02-02',
      products: { saver: { rules: 'savings', rate: '3' } },
    };
    const [odd, plain] = await Promise.all(
      [ODD_DEFAULTS, {}].map(async (defaults) => {
        const { url, drop } = await databaseWith(defaults);
        const banks = await connect(url);
        return { url, drop, stop: await startFleet(banks), bank: await runBank(banks, scenario) };
      }),
    );
    await expectSameFacts(odd.bank, plain.bank);
    for (const name of Object.keys(ODD_DEFAULTS))
      expect(await settingOn({ url: odd.url }, name), name).to.equal(
        await settingOn({ url: plain.url }, name),
      );
    for (const { stop, drop } of [odd, plain]) await stop().then(drop);
  });

  it('let money be spent once by two webs where the default is repeatable read', async () => {
    const { url, drop } = await databaseWith({ default_transaction_isolation: 'repeatable read' });
    const banks = await connect(url);
    const stop = await startFleet(banks);
    const bank = await runBank(banks, SHOP);
    await stop();
    const webs = await Promise.all([openWeb(url), openWeb(url)]);
    const apis = await Promise.all(webs.map((web) => web.as(bank)));
    const holder = await holdBank(url, bank);
    const paying = Promise.all(apis.map((api) => api.pay({ from: 'a', to: 'b', amount: '100' })));
    const waiting =
      'select from pg_locks join pg_database d on d.oid = database where not granted and datname = current_database()';
    await until(async () => (await queryOnce(url, waiting)).length === 2);
    await holder.release();
    expect((await paying).map(outcome)).to.have.members(['201', '422 insufficient_funds']);
    await Promise.all(webs.map((web) => web.stop()));
    await drop();
  });

  for (const [given, used] of [
    ['off', 'on'],
    ['local', 'on'],
    ['remote_apply', 'remote_apply'],
  ]) {
    it(`make synchronous_commit ${used} where the default is ${given}`, async () => {
      const { url, drop } = await databaseWith({ synchronous_commit: given });
      expect(await settingOn({ url }, 'synchronous_commit')).to.equal(used);
      expect(await settingOn({ url, asynchronous: true }, 'synchronous_commit')).to.equal('off');
      await drop();
    });
  }
});

describe("a database's address", () => {
  const place = {};
  const start = useProcesses(place);
  before(async () => Object.assign(place, await freshDatabase()));
  after(() => place.drop());

  it('takes what the URL leaves out from PGHOST and the like', async () => {
    const { host, port, user, password, database } = new pg.Client(place.url);
    const env = {
      DATABASE_URL: `postgres:///${database}`,
      PGHOST: host,
      PGPORT: port,
      PGUSER: user,
      PGPASSWORD: password ?? '',
    };
    const { status, stderr } = await start(['migrate'], env).ended;
    expect(status, stderr).to.equal(0);
  });

  it('keeps the options in PGOPTIONS that Daybook does not set', async () => {
    process.env.PGOPTIONS = '-c work_mem=5MB -c statement_timeout=1';
    const pool = await openPool({ url: place.url, role: 'test' }, 1);
    const read = sql.unsafe`select current_setting('work_mem') || ' ' || current_setting('statement_timeout')`;
    const found = await pool.oneFirst(read).finally(() => delete process.env.PGOPTIONS);
    await pool.end();
    expect(found).to.equal('5MB 0');
  });

  it('is waited for while its name does not resolve', async () => {
    const network = await openNetwork(place.url);
    const lookup = `
      import dns from 'node:dns';
      const real = dns.lookup;
      let refusals = 2;
      dns.lookup = (name, options, answer) =>
        name === 'database.invalid' && refusals-- > 0
          ? process.nextTick(answer, Object.assign(new Error('no such name'), { code: 'ENOTFOUND' }))
          : real('127.0.0.1', options, answer);`;
    const env = {
      DATABASE_URL: network.url.replace('127.0.0.1', 'database.invalid'),
      NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(lookup)}`,
    };
    const web = await spawnWeb(env, 'web');
    web.child.kill('SIGKILL');
    network.close();
    expect(web.output()).to.include('no such name').and.include('web started');
  });
});
