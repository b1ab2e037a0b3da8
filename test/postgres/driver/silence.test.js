import { expect } from 'chai';
import { sql } from 'slonik';
import { isUnreachable } from '#src/postgres/driver/errors.js';
import { listen } from '#src/postgres/driver/listener.js';
import { openClient, openPool } from '#src/postgres/driver/pool.js';
import { advance, connect, startFleet } from '../../support/bank.js';
import { queryOnce } from '../../support/database.js';
import { holdBank } from '../../support/held-lock.js';
import { openNetwork } from '../../support/network.js';
import { settledBank, useBanks } from '../../support/stepping.js';
import { failureOf, until } from '../../support/waiting.js';
import { openWeb, outcome, SHOP } from '../../support/web.js';

const ONE = { from: 'a', to: 'b', amount: '1' };

/** Each case waits out a real silence, so they all run at once, each on a network of its own. */
describe('a connection that goes silent', () => {
  const place = useBanks();
  const running = new Map();
  const cases = new Map();
  before(() => {
    for (const [name, run] of cases) {
      const ended = openNetwork(place.url).then((network) => run(network).finally(network.close));
      running.set(name, ended);
      ended.catch(() => undefined);
    }
  });

  function together(name, run) {
    cases.set(name, run);
    it(name, () => running.get(name));
  }

  async function withShop(network, use) {
    const [bank, web] = await Promise.all([settledBank(place.banks, SHOP), openWeb(network.url)]);
    const api = await web.as(bank);
    const paid = (key) => until(async () => (await api.pay(ONE, key)).status === 201);
    await paid('first');
    await use({ bank, api, paid }).finally(() => web.stop());
  }

  together('as a payment commits gives a 503, and the same key then pays once', (network) =>
    withShop(network, async ({ api, paid }) => {
      network.silenceAt = 'commit\0';
      expect(outcome(await api.pay(ONE, 'lost'))).to.equal('503 database_unavailable');
      await paid('lost');
      expect(await api.balance('b')).to.equal('2.00');
    }),
  );

  together('with every new one gives each request a 503, and service resumes with the network', (network) =>
    withShop(network, async ({ api, paid }) => {
      network.cutOff();
      const replies = await Promise.all([api.pay(ONE, 'lost'), api.pay(ONE), api.get('/accounts/a')]);
      expect(replies.map(({ status }) => status)).to.eql([503, 503, 503]);
      network.mend();
      await paid('lost');
    }),
  );

  together("is not needed for a 503: a payment that waits too long for the bank's lock gets one", (network) =>
    withShop(network, async ({ bank, api, paid }) => {
      const holder = await holdBank(place.url, bank);
      expect(outcome(await api.pay(ONE, 'slow'))).to.equal('503 database_unavailable');
      await holder.release();
      await paid('slow');
      expect(await api.balance('b')).to.equal('2.00');
    }),
  );

  together("fails a lone client's query, and frees its session's locks", async (network) => {
    const client = await openClient({ url: network.url, role: 'test' });
    await client.query('select pg_advisory_lock(1)');
    network.silence();
    expect(await failureOf(client.query('select'))).to.satisfy(isUnreachable);
    await queryOnce(place.url, 'select pg_advisory_lock(1)');
  });

  together('can be closed', async (network) => {
    const client = await openClient({ url: network.url, role: 'test' });
    network.silence();
    await client.end();
    expect(client.connection.stream.destroyed).to.equal(true);
  });

  together('is replaced by a listener, which has nothing to ask', async (network) => {
    const [heard, stopping] = [new Set(), new AbortController()];
    const listening = listen(
      { url: network.url, role: 'test' },
      'probe',
      (word) => heard.add(word),
      stopping.signal,
    );
    const hears = (word) =>
      until(async () => (await queryOnce(place.url, `notify probe, '${word}'`)) && heard.has(word));
    await hears('before');
    network.silence();
    await hears('after');
    stopping.abort();
    await listening;
  });

  together('is told from one whose statement is long, or waits for a lock', async (network) => {
    const pool = await openPool({ url: network.url, role: 'test' }, 1);
    const [sleeper, waiter] = await Promise.all(
      [0, 1].map(() => openClient({ url: network.url, role: 'test' })),
    );
    await sleeper.query('select pg_advisory_lock(2)');
    const answers = await Promise.all([
      pool.query(sql.unsafe`select pg_sleep(12)`),
      sleeper.query('select pg_sleep(12), pg_advisory_unlock(2)'),
      waiter.query('select pg_advisory_lock(2)'),
    ]);
    expect(answers.map(({ rowCount }) => rowCount)).to.eql([1, 1, 1]);
    await Promise.all([pool.end(), sleeper.end(), waiter.end()]);
  });

  together('as it opens leaves nobody waiting for a full pool', async (network) => {
    const pool = await openPool({ url: network.url, role: 'test' }, 1);
    network.close();
    const errors = await Promise.all([0, 1, 2].map(() => failureOf(pool.query(sql.unsafe`select`))));
    expect(errors.map(isUnreachable)).to.eql([true, true, true]);
  });

  describe('in a worker and a coordinator', () => {
    const apart = useBanks();

    it('stops no bank', async () => {
      const bank = await settledBank(apart.banks, SHOP);
      const network = await openNetwork(apart.url);
      const stop = await startFleet(await connect(network.url));
      await advance(bank, '2026-01-03');
      network.silence();
      expect(await advance(bank, '2026-01-06')).to.equal('at_rest');
      await stop().finally(network.close);
    });
  });
});
