/** A server as a provider would give it: TLS, and a role that may do nothing but create in its own database. */

import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { sql } from 'slonik';
import { serverOwner } from '#src/local/binaries.js';
import { openPool } from '#src/postgres/driver/pool.js';
import { connect } from '../support/bank.js';
import { queryOnce, throwawayCluster } from '../support/database.js';
import { save } from '../support/scenario-files.js';
import { selfSigned } from '../support/tls.js';
import { failureOf, until } from '../support/waiting.js';
import { client, daybook, outcome, postingSql, SHOP, spawnWeb } from '../support/web.js';

const PASSWORD = 'not-for-the-log';

describe('on a managed database', () => {
  let cluster;
  let folder;
  let address;
  let env;
  let serve;
  let api;
  const admin = (text) => queryOnce(cluster.url, text);

  before(async () => {
    cluster = await throwawayCluster();
    folder = mkdtempSync('/tmp/daybook-tls-');
    const { key, certificate } = selfSigned(folder);
    const { uid = -1, gid = -1 } = serverOwner() ?? {};
    for (const path of [folder, key, certificate]) chownSync(path, uid, gid);
    for (const text of [
      `create role app login password '${PASSWORD}'`,
      'create database bank',
      'revoke all on database bank from public',
      'grant connect, create on database bank to app',
      'alter system set ssl = on',
      `alter system set ssl_key_file = '${key}'`,
      `alter system set ssl_cert_file = '${certificate}'`,
      // So that only a synchronous commit puts an asynchronous one on disk.
      `alter system set wal_writer_delay = '10s'`,
      'alter system set bgwriter_lru_maxpages = 0',
      'alter system set autovacuum = off',
    ]) {
      await admin(text);
    }
    await cluster.crash();
    await cluster.start();
    address = `postgres://app:${PASSWORD}@localhost:${new URL(cluster.url).port}/bank`;
    env = { DATABASE_URL: `${address}?sslmode=verify-full&sslrootcert=${certificate}` };
  });

  after(async () => {
    serve?.child.kill('SIGKILL');
    await cluster.stop();
    rmSync(folder, { recursive: true });
  });

  async function isEncrypted(url) {
    const pool = await openPool({ url, role: 'test' }, 1);
    const encrypted = sql.unsafe`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
    return pool.oneFirst(encrypted).finally(() => pool.end());
  }

  it('trusts no certificate that it was not given, unless told to in so many words', async () => {
    expect((await failureOf(isEncrypted(`${address}?sslmode=verify-full`))).message).to.match(/self.signed/);
    expect(await isEncrypted(`${address}?sslmode=no-verify`)).to.equal(true);
    expect(await isEncrypted(address)).to.equal(false);
    process.env.PGSSLMODE = 'no-verify';
    expect(await isEncrypted(address).finally(() => delete process.env.PGSSLMODE)).to.equal(true);
  });

  it('is in the clear for no spelling that asks for TLS, and takes its authority from PGSSLROOTCERT', async () => {
    expect(await isEncrypted(`${address}?ssl=no-verify`)).to.equal(true);
    expect(await isEncrypted(`${address}?ssl=false`)).to.equal(false);
    for (const value of ['true', '1', 'require'])
      expect((await failureOf(isEncrypted(`${address}?ssl=${value}`))).message).to.match(/self.signed/);
    process.env.PGSSLROOTCERT = join(folder, 'server.crt');
    const urls = ['', '?ssl=true', '?sslmode=verify-full', '?sslmode=disable'].map(
      (query) => address + query,
    );
    const found = await Promise.all(urls.map(isEncrypted)).finally(() => delete process.env.PGSSLROOTCERT);
    expect(found).to.eql([true, true, true, false]);
  });

  it('migrates, serves, runs a bank and takes payments, all over TLS', async () => {
    expect((await daybook(env, 'migrate', '--check')).code).to.equal(1);
    expect((await daybook(env, 'migrate')).stdout).to.match(/^jobs: ran .*\nregistry: ran 001_banks/);
    const [served, run, token] = await Promise.all([
      spawnWeb(env, 'serve', '--workers', '1'),
      daybook(env, 'run', save({ name: 'shop', ...SHOP }), '--workers', '0'),
      daybook(env, 'token', 'create', 'app', '--role', 'admin'),
    ]);
    serve = served;
    expect(run.code, run.stderr).to.equal(0);
    api = client(`${serve.url}/v1/banks/shop`, token.stdout.trim());
    expect(outcome(await api.pay({ from: 'a', to: 'b', amount: '1' }))).to.equal('201');
    expect((await api.get('/feed')).body.data).to.have.length(3);
    const sessions = `select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where usename = 'app'`;
    expect(await admin(sessions)).to.eql([{ ssl: true }]);
  });

  it('answers 503 while Postgres is down, and has lost nothing that it acknowledged or fed', async () => {
    const paid = await api.pay({ to: 'b', amount: '2' }, 'before');
    const banks = await connect(env.DATABASE_URL);
    const bank = await banks.find('shop');
    await banks.host.database.close();
    await queryOnce(env.DATABASE_URL, `set synchronous_commit = off; ${postingSql(bank)}`);
    const fed = (await api.get('/feed')).body;
    await cluster.crash();
    expect(fed.data.at(-1).step).to.equal('late');

    for (const reply of [await api.pay({ to: 'b', amount: '3' }, 'during'), await api.get('/accounts/b')]) {
      expect([outcome(reply), reply.headers.get('retry-after')]).to.eql(['503 database_unavailable', '1']);
    }
    expect((await client(serve.url).get('/healthz')).status).to.equal(200);
    await cluster.start();
    const after = await until(async () => {
      const { status, body } = await api.get('/feed');
      return status !== 503 && body;
    });
    expect(after).to.eql(fed);
    expect((await api.pay({ to: 'b', amount: '2' }, 'before')).body).to.eql(paid.body);
    expect(outcome(await api.pay({ to: 'b', amount: '3' }, 'during'))).to.equal('201');
  });

  it('stops with its workers on SIGTERM, and has never logged the password', async () => {
    serve.child.kill('SIGTERM');
    expect(await serve.exited).to.eql([0, null]);
    expect(serve.output()).to.contain('was interrupted').and.not.to.contain(PASSWORD);
    await until(async () => (await admin(`select from pg_stat_activity where usename = 'app'`)).length === 0);
  });
});
