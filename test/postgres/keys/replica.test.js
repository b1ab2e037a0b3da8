import { expect } from 'chai';
import { rememberAfter, rememberInRegistry, underKey, underRegistryKey } from '#src/postgres/keys/keyed.js';
import { command, connect, runBank, startFleet } from '../../support/bank.js';
import { queryOnce, throwawayCluster } from '../../support/database.js';
import { until } from '../../support/waiting.js';
import { SHOP } from '../../support/web.js';

const ASKED = { kind: 'test', input: {} };
const act = () => Promise.resolve({ done: true });

// A commit whose session ends as it waits for the replica can be read, though a failover would lose it.
describe('a repeated key', () => {
  let cluster, banks, bank;
  before(async () => {
    cluster = await throwawayCluster();
    banks = await connect(cluster.url);
    const stopFleet = await startFleet(banks);
    await runBank(banks, { ...SHOP, name: 'shop' }).finally(stopFleet);
    banks = await connect(cluster.url);
    [bank] = await banks.list();
  });
  after(() => banks.host.database.close().finally(cluster.stop));

  async function awaitReplica(name) {
    await queryOnce(cluster.url, `alter system set synchronous_standby_names = '${name}'`);
    await queryOnce(cluster.url, 'select pg_reload_conf()');
  }

  async function countWaiting() {
    return (await queryOnce(cluster.url, `select from pg_stat_activity where wait_event = 'SyncRep'`)).length;
  }

  /** Gives a commit that is waiting, once the setting has reached whatever makes commits wait. */
  async function loseReplica() {
    await awaitReplica('absent');
    let commit;
    await until(async () => {
      commit ??= queryOnce(cluster.url, `select pg_logical_emit_message(true, 'test', '')`).finally(
        () => (commit = undefined),
      );
      return (await countWaiting()) > 0;
    });
    return { commit: Promise.resolve(commit) };
  }

  it('is answered only once a synchronous replica has what it is told', async () => {
    const { database } = bank;
    const requests = {
      payment: () => command(bank, 'payment', { to: 'a', amount: '1' }, { key: 'paid' }),
      underKey: () => underKey(bank, 'under', ASKED, act),
      rememberAfter: () => rememberAfter(bank, 'after', ASKED, act),
      underRegistryKey: () => underRegistryKey(database, '"under"', ASKED, act),
      rememberInRegistry: () => rememberInRegistry(database, 'after', ASKED, act),
    };
    const early = [];
    for (const [name, send] of Object.entries(requests)) {
      const first = await send();
      const { commit } = await loseReplica();
      let isAnswered = false;
      const repeat = send().finally(() => (isAnswered = true));
      await until(async () => isAnswered || (await countWaiting()) > 1);
      if (isAnswered) early.push(name);
      await awaitReplica('');
      await commit;
      expect(await repeat).to.eql(first);
    }
    expect(early).to.eql([]);
  });
});
