import { expect } from 'chai';
import { readFileSync } from 'node:fs';
import { createToken } from '#src/http/access/tokens.js';
import { addressFrom } from '#src/http/server.js';
import { rows, runBank, useFleet } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { holdBank, holdOpen } from '../support/held-lock.js';
import { failureOf, until } from '../support/waiting.js';
import { client, outcome, SHOP, spawnWeb } from '../support/web.js';

const TEN = { from: 'a', to: 'b', amount: '10' };

describe('web processes', () => {
  const fleet = useFleet();
  let bank;
  let token;
  let webs;
  let apis;

  before(async () => {
    const starting = Promise.all([0, 1].map(() => spawnWeb({ DATABASE_URL: fleet.url }, 'web')));
    bank = await runBank(fleet.banks, SHOP);
    ({ token } = await createToken(bank.database.pool, { person: 'app', role: 'service' }));
    webs = await starting;
    apis = webs.map(({ url }) => client(`${url}/v1/banks/${bank.name}`, token));
  });

  after(() => webs.forEach(({ child }) => child.kill('SIGKILL')));

  it('listen on loopback unless told otherwise', () => {
    expect(webs[0].url).to.match(/^http:\/\/127\.0\.0\.1:/);
  });

  it('agree on one reply for one key', async () => {
    const replies = await Promise.all([...apis, ...apis].map((api) => api.pay(TEN, 'shared')));
    for (const { body } of replies) expect(body).to.eql(replies[0].body);
    expect(await apis[0].balance('a')).to.equal('90.00');
  });

  it('give, from another process, the reply that a SIGKILL lost after the commit', async () => {
    // A deferred trigger keeps the commit waiting, so that the process can be stopped before it hears of it.
    await queryOnce(
      fleet.url,
      `create function wait() returns trigger language plpgsql
         as 'begin perform pg_advisory_xact_lock(7); return null; end';
       create constraint trigger wait after insert on ${bank.schema}.payments initially deferred
         for each row execute function wait()`,
    );
    const commit = await holdOpen(fleet.url, 'select pg_advisory_xact_lock(7)');
    const lost = failureOf(apis[0].pay(TEN, 'lost'));
    await commit.awaited();
    webs[0].child.kill('SIGSTOP');
    await commit.release();
    const [{ id }] = await until(async () => {
      const found = await rows(bank, `select id::int from bank.events where source = 'key:lost'`);
      return found.length > 0 && found;
    });
    webs[0].child.kill('SIGKILL');
    expect((await lost).message).to.equal('fetch failed');
    const { status, body } = await apis[1].pay(TEN, 'lost');
    expect([status, body.id]).to.eql([201, id]);
    expect(await apis[1].balance('a')).to.equal('80.00');
  });

  it('finish the requests in hand on SIGTERM, take no more, and have logged no secret', async () => {
    const { child, exited, url, output } = webs[1];
    const { cause_id } = (await apis[1].post('/accounts', { account: 'c', product: 'saver' })).body;
    const lock = await holdBank(fleet.url, bank);
    const inHand = apis[1].pay(TEN);
    await lock.awaited();
    child.kill('SIGTERM');
    await until(() => fetch(`${url}/healthz`).then(({ ok }) => !ok, Boolean));
    await lock.release();
    const reply = await inHand;
    expect([outcome(reply), reply.headers.get('connection')]).to.eql(['201', 'close']);
    expect(await exited).to.eql([0, null]);
    const lines = output().trim().split('\n').map(JSON.parse);
    expect(lines.find(({ route }) => route === 'open_account')).to.include({
      person: 'app',
      cause: cause_id,
    });
    expect(lines.at(-1).msg).to.equal('web stopped');
    expect(output()).not.to.contain(token).and.not.to.contain('postgres://');
  });

  it('refuse a PORT that is no port', () => {
    for (const PORT of ['eighty', '65536', '-1'])
      expect(() => addressFrom({ PORT })).to.throw('PORT must be');
  });

  it('are in the Procfile with the rest, each a file that the build makes', () => {
    const lines = readFileSync('Procfile', 'utf8').trim().split('\n');
    expect(lines.map((line) => line.split(':')[0])).to.eql(['release', 'web', 'worker', 'coordinator']);
    for (const line of lines) expect(readFileSync(/dist\S+/.exec(line)[0], 'utf8')).not.to.be.empty;
  });
});
