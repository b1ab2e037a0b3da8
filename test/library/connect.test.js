import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { connect, InvalidInput, Refusal } from 'daybook';
import express from 'express';
import pg from 'pg';
import { createToken } from '#src/http/access/tokens.js';
import { OPERATIONS } from '#src/operations/table.js';
import { connect as connectInside } from '../support/bank.js';
import { freshDatabase } from '../support/database.js';
import { SHOP } from '../support/web.js';

const failureOf = (promise) => promise.then(expect.fail, (error) => error);

describe('the library', () => {
  let database, pool, daybook, bank;
  let made = 0;

  before(async () => {
    database = await freshDatabase();
    const { host, port, user, database: name, password } = new pg.Client(database.url);
    pool = new pg.Pool({ host, port, user, password, database: name });
    daybook = await connect(pool, { by: 'app' });
    await daybook.startWorker();
    await daybook.startCoordinator();
  });

  beforeEach(async () => {
    bank = await daybook.createBank({ ...SHOP, start: '2026-01-01', name: `shop-${++made}` });
    await daybook.untilAtRest(bank);
  });

  after(async () => {
    await daybook.close();
    await pool.end();
    await database.drop();
  });

  const balance = async (account) => (await bank.getAccount({ account })).balance;

  it('refuses to compare no banks', async () => {
    expect(await failureOf(daybook.compare({ bank: [] }))).to.be.instanceOf(InvalidInput);
  });

  it('has a method for every operation', () => {
    const methods = [...Object.keys(daybook), ...Object.keys(bank)].map((name) => name.toLowerCase());
    expect(methods).to.include.members(Object.keys(OPERATIONS).map((name) => name.replaceAll('_', '')));
  });

  it('pays once under a key, and throws what it refuses', async () => {
    const payment = { from: 'a', to: 'b', amount: '60' };
    const { id } = await bank.pay(payment, { key: 'k' });
    expect(await bank.pay(payment, { key: 'k' })).to.include({ id });
    expect(await failureOf(bank.pay(payment)))
      .to.be.instanceOf(Refusal)
      .and.include({ code: 'insufficient_funds' });
    expect(await failureOf(bank.pay({ ...payment, amount: 1n }))).to.be.instanceOf(InvalidInput);
    expect(await balance('b')).to.equal('60.00');
  });

  it('refuses an option that it would not read, and a side that is undefined', async () => {
    const payment = { from: 'a', to: 'b', amount: '1' };
    for (const options of [{ idempotencyKey: 'k' }, 'k', { transaction: null }, { transaction: pool }])
      expect(await failureOf(bank.pay(payment, options))).to.be.instanceOf(InvalidInput);
    expect(await failureOf(bank.pay({ ...payment, to: undefined }))).to.be.instanceOf(InvalidInput);
    expect(await failureOf(connect(pool, { by: 'app', rol: 'viewer' }))).to.be.instanceOf(InvalidInput);
    expect(await balance('a')).to.equal('100.00');
  });

  it('acts as a service unless it is given another role', async () => {
    const publication = { series: 'base', rate: '5' };
    expect(await failureOf(bank.publish(publication))).to.include({ code: 'forbidden' });
    expect(await bank.publish(publication, { by: 'maker-1', role: 'maker' })).to.have.property('cause_id');
  });

  it('serves the API inside an app, and says so when a body parser has come first', async () => {
    const app = express()
      .use('/bank', daybook.httpHandler())
      .use('/late', express.json(), daybook.httpHandler());
    const server = app.listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { host } = await connectInside(database.url);
    const { token } = await createToken(host.database.pool, { person: 'till', role: 'service' });
    await host.database.close();
    const pay = (path) =>
      fetch(`http://127.0.0.1:${server.address().port}${path}/v1/banks/${bank.name}/payments`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${token}`,
          'idempotency-key': path,
          'content-type': 'application/json',
        },
        body: JSON.stringify({ to: 'b', amount: '1' }),
      });
    expect((await pay('/bank')).status).to.equal(201);
    expect(await (await pay('/late')).json()).to.include({ code: 'body_already_read' });
    server.close();
  });

  describe("in the caller's transaction", () => {
    let transaction;
    beforeEach(async () => (transaction = await pool.connect()));
    afterEach(() => transaction.release(true));

    const pay = (amount, key) => bank.pay({ from: 'a', to: 'b', amount }, { transaction, key });

    it('is seen by nobody until the commit, and by its own later commands at once', async () => {
      await transaction.query('begin');
      await pay('70');
      expect(await failureOf(pay('70'))).to.include({ code: 'insufficient_funds' });
      await pay('30');
      expect(await balance('b')).to.equal('0.00');
      await transaction.query('commit');
      expect(await balance('b')).to.equal('100.00');
      expect(await bank.verify()).to.include({ ok: true });
    });

    it('is undone by a rollback, key and all', async () => {
      await transaction.query('begin');
      await pay('70', 'k');
      await transaction.query('rollback');
      await bank.pay({ from: 'a', to: 'b', amount: '99' }, { key: 'k' });
      expect(await balance('b')).to.equal('99.00');
    });

    it('runs whole before anything that is sent meanwhile, so a rollback always undoes it', async () => {
      for (let statements = 0; statements < 8; statements += 1) {
        await transaction.query('begin');
        const paying = Promise.all([pay('1'), pay('2')]);
        for (let sent = 0; sent < statements; sent += 1) await transaction.query('select 1');
        await transaction.query('rollback');
        expect(await paying).to.have.length(2);
      }
      expect(await balance('b')).to.equal('0.00');
      expect(transaction).to.not.have.own.property('query');
    });

    it('makes other commands wait, and they then judge by what it committed', async () => {
      await bank.pay({ from: 'a', to: 'b', amount: '1' });
      await transaction.query('begin');
      await pay('70');
      const rival = failureOf(bank.pay({ from: 'a', amount: '70' }));
      await transaction.query('select pg_sleep(0.2); commit');
      expect(await rival).to.include({ code: 'insufficient_funds' });
    });

    it("works under the caller's settings, and leaves them as they were", async () => {
      await transaction.query(
        `set timezone = 'Asia/Tokyo'; set datestyle = 'German'; set search_path = mine; begin`,
      );
      expect((await pay('1')).at).to.match(/^2026-01-0/);
      const { rows } = await transaction.query(
        `select current_setting('timezone') || current_setting('search_path') as own`,
      );
      expect(rows).to.eql([{ own: 'Asia/Tokyomine' }]);
    });

    it('is refused outside a transaction, in a stricter one, and for a read', async () => {
      expect((await failureOf(pay('1'))).message).to.include('BEGIN');
      await transaction.query('begin isolation level repeatable read');
      expect((await failureOf(pay('1'))).message).to.include('must be read committed');
      expect(await failureOf(bank.getAccount({ account: 'a' }, { transaction }))).to.be.instanceOf(
        InvalidInput,
      );
      await transaction.query('commit');
      expect(await balance('b')).to.equal('0.00');
    });
  });
});

describe('importing the library', () => {
  it("patches nothing global but Node 20's missing Promise.withResolvers", async () => {
    const script = `
      import pg from 'pg';
      const owners = { globalThis, Promise, JSON, Error, process, Object: Object.prototype, BigInt: BigInt.prototype, Date: Date.prototype, Array: Array.prototype };
      const state = () => [
        ...Object.entries(owners).flatMap(([name, owner]) => Object.getOwnPropertyNames(owner).map((key) => name + '.' + key)),
        ...process.eventNames().map((name) => 'on ' + String(name) + process.listenerCount(name)),
        ...[20, 1082, 1114, 1184, 1700, 3802].map((type) => type + String(pg.types.getTypeParser(type))),
        JSON.stringify(pg.defaults), Error.stackTraceLimit,
      ];
      const before = new Set(state());
      await import('daybook');
      console.log(JSON.stringify(state().filter((each) => !before.has(each))));`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
    // zod and slonik's logger each keep their own state under a global name.
    const added = JSON.parse(stdout).filter((name) => !/^globalThis\.(__zod_|ROARR)/.test(name));
    expect(['Promise.withResolvers']).to.include.members(added);
  });
});
