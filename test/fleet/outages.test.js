import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'chai';
import { sql } from 'slonik';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { isUnreachable } from '#src/postgres/driver/errors.js';
import { listen } from '#src/postgres/driver/listener.js';
import { log } from '#src/postgres/driver/log.js';
import { openPool } from '#src/postgres/driver/pool.js';
import { Proxy } from '../../dist/scripts/chaos/rig/proxy.js';
import { beginBank, connect, halt, startFleet } from '../support/bank.js';
import { queryOnce, throwawayCluster } from '../support/database.js';
import { expectSameFacts } from '../support/facts.js';
import { MONTH_END } from '../support/month-end.js';
import { failureOf, until } from '../support/waiting.js';

describe('a fleet whose Postgres fails', () => {
  const warn = log.warn;
  const warnings = [];
  let cluster;
  let banks;
  let stop;

  before(async () => {
    log.warn = (_fields, message) => warnings.push(message);
    cluster = await throwawayCluster();
    banks = await connect(cluster.url);
    stop = await startFleet(banks);
  });

  after(async () => {
    await stop();
    await cluster.stop();
    log.warn = warn;
  });

  async function listeners() {
    const found = await queryOnce(cluster.url, "select pid from pg_stat_activity where query ~* '^listen'");
    return found.map(({ pid }) => pid);
  }

  it('backs off and says little while it is away', async () => {
    await cluster.crash();
    const knocks = [];
    const closedDoor = createServer((socket) => {
      socket.on('error', () => undefined);
      socket.once('data', (greeting) => {
        if (greeting.includes('daybook coordinator')) knocks.push(performance.now());
        socket.destroy();
      });
    }).listen(new URL(cluster.url).port, '127.0.0.1');
    // The warning may be up to ten seconds late, if an earlier test in this process caused the same one.
    await until(() => knocks.length >= 4 && warnings.includes('the coordinator was interrupted'));
    await once(closedDoor.close(), 'close');
    await cluster.start();
    // Only a least time is asked for, which no slow machine can break. Without a backoff it would be 100.
    expect(knocks[3] - knocks[2]).to.be.above(350);
    const mostRepeats = Math.max(
      ...warnings.map((each) => warnings.filter((other) => other === each).length),
    );
    expect(mostRepeats).to.be.at.most(2);
  });

  it('reaches rest unaided after a crash in a pass, and another in its replay', async () => {
    const undisturbed = await beginBank(banks, MONTH_END);
    const bank = await beginBank(banks, MONTH_END, { until: '2026-01-31T23:59' });
    await Promise.all([halt(undisturbed), halt(bank)]);
    // A lock would not outlive the crash, so the trap is a trigger.
    await queryOnce(
      cluster.url,
      `create function stall() returns trigger language plpgsql as $$ begin perform pg_sleep(60); return new; end $$;
      create trigger stall before insert on ${bank.schema}.postings
      for each row when (new.account_id > 20) execute function stall()`,
    );
    await setTarget(bank, bank.calendar.parseInstant(MONTH_END.end));
    const stalled = "select from pg_stat_activity where wait_event = 'PgSleep'";
    for (const isReplay of [false, true]) {
      await until(async () => (await queryOnce(cluster.url, stalled)).length > 0);
      if (isReplay)
        await queryOnce(
          cluster.url,
          'create or replace function stall() returns trigger language plpgsql as $$ begin return new; end $$',
        );
      await cluster.crash();
      await cluster.start();
    }
    expect(await halt(bank)).to.equal('at_rest');
    await expectSameFacts(bank, undisturbed);
  });

  it('gets an error that can be retried, and no crash, when it is lost as a pool opens', async () => {
    const proxy = new Proxy();
    proxy.ambushes.add({
      awaits: (_, text) => text.includes('pg_backend_pid'),
      spring: (link) => link.loseReply(),
    });
    const url = await proxy.listen(cluster.url);
    const pool = await openPool({ url, role: 'test' }, 1);
    const error = await failureOf(pool.query(sql.unsafe`select`)).finally(() => proxy.close());
    expect(error).to.satisfy(isUnreachable);
  });

  it('listens again after a restart, and after only the listening sessions are ended', async () => {
    const [heard, stopping] = [[], new AbortController()];
    const listening = listen(banks.host.database.spec, 'probe', (word) => heard.push(word), stopping.signal);
    // The coordinator's, the queue's, and the probe's.
    const all = (ended = []) =>
      until(async () => {
        const pids = (await listeners()).filter((pid) => !ended.includes(pid));
        return pids.length === 3 && pids;
      });
    const first = await all();
    await queryOnce(cluster.url, 'select pg_terminate_backend(pid) from unnest($1::int[]) pid', [first]);
    await all(first);
    await until(
      async () => (await queryOnce(cluster.url, "notify probe, 'again'")) && heard.includes('again'),
    );
    stopping.abort();
    await listening;
  });
});
