import { expect } from 'chai';
import pg from 'pg';
import { examine, readServer } from '#src/postgres/driver/doctor.js';
import { connect, runBank, startFleet } from '../support/bank.js';
import { freshDatabase, queryOnce } from '../support/database.js';
import { client, openWeb, outcome, SHOP, useWeb } from '../support/web.js';

describe('a payment that waits for approval', () => {
  const { fleet, web } = useWeb();
  let maker;
  let checker;
  const pay = async (amount, key) => (await maker.pay({ from: 'a', to: 'b', amount }, key)).body.gate.id;
  const byKey = async (key) => outcome(await maker.get(`/payments/by-key/${key}`));

  before(async () => {
    const bank = await runBank(fleet.banks, { ...SHOP, approvals: { payments_over: '50' } });
    [maker, checker] = await Promise.all([web.as(bank, 'maker', 'mo'), web.as(bank, 'checker', 'cy')]);
  });

  it('has a final answer under its key once it is rejected or given up', async () => {
    const [rejected, failed] = [await pay('60', 'rejected'), await pay('600', 'failed')];
    expect(await byKey('rejected')).to.equal('202');
    await checker.post(`/gates/${rejected}/resolution`, { intent: 'reject' });
    await checker.post(`/gates/${failed}/resolution`, { intent: 'approve' });
    expect([await byKey('rejected'), await byKey('failed')]).to.eql(['422 not_approved', '202']);
    await checker.post(`/gates/${failed}/give-up`);
    expect(await byKey('failed')).to.equal('422 not_approved');
  });

  it("is listed among the gates of both its accounts, and no other's", async () => {
    const id = await pay('70', 'listed');
    const listed = async (name) =>
      (await maker.get(`/gates?account=${name}`)).body.data.map((gate) => gate.id);
    expect(await listed('a')).to.include(id);
    expect(await listed('b')).to.include(id);
    expect(await listed('c')).to.eql([]);
  });

  it("is not denied under its batch's key", async () => {
    await maker.post('/payments/batch', [{ from: 'a', to: 'b', amount: '60' }], 'many');
    expect(await byKey('many')).to.equal('409 batch_key');
  });
});

describe('a database that an operator has changed', () => {
  let database;
  let banks;

  before(async () => {
    database = await freshDatabase();
    const opened = await connect(database.url);
    const stop = await startFleet(opened);
    banks = [
      await runBank(opened, { ...SHOP, name: 'sound' }),
      await runBank(opened, { ...SHOP, name: 'hurt' }),
    ];
    await stop();
  });
  after(() => database.drop());

  it('names a damaged bank in its metrics and summary, and still reports the others', async () => {
    await queryOnce(database.url, `drop table ${banks[1].schema}.blocks`);
    const web = await openWeb(database.url);
    const api = client(web.url, await web.token('admin'));
    const [about, metrics] = [await api.get('/about.json'), await api.get('/metrics')];
    await web.stop();
    expect(about.body.banks.map(({ bank }) => bank)).to.eql(['sound']);
    expect(about.body.unreadable.map(({ bank }) => bank)).to.eql(['hurt']);
    expect(metrics.body)
      .to.include('daybook_healthy{bank="hurt"} 0')
      .and.include('daybook_at_rest{bank="sound"}');
  });

  it('takes no writes while it is read-only, and the doctor says so', async () => {
    const web = await openWeb(database.url);
    const api = await web.as(banks[0]);
    const name = new pg.Client(database.url).database;
    await queryOnce(
      database.url,
      `alter database ${name} set default_transaction_read_only = on;
       select pg_terminate_backend(pid, 5000) from pg_stat_activity
       where datname = current_database() and pid <> pg_backend_pid()`,
    );
    const [paid, balance] = [await api.pay({ from: 'a', to: 'b', amount: '1' }), await api.balance('a')];
    await web.stop();
    expect([paid.status, balance]).to.eql([503, '100.00']);
    const findings = examine(await readServer({ url: database.url, role: 'test' }));
    expect(findings.find((each) => each.name === 'privileges').found).to.equal('the database is read-only');
  });
});
