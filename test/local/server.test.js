import { expect } from 'chai';
import { sql } from 'slonik';
import { openPool } from '#src/postgres/driver/pool.js';
import { freshDatabase, queryOnce, throwawayCluster } from '../support/database.js';
import { failureOf } from '../support/waiting.js';

describe('the servers that tests use', () => {
  it('gives each test an empty database that a pool can open', async () => {
    const [first, second] = await Promise.all([freshDatabase(), freshDatabase()]);
    await queryOnce(first.url, 'create table mine ()');
    const pool = await openPool({ url: second.url, role: 'test' }, 1);
    expect(await pool.oneFirst(sql.unsafe`select to_regclass('mine')`)).to.equal(null);
    await pool.end();
    await first.drop();
    expect((await failureOf(queryOnce(first.url, 'select'))).message).to.match(/does not exist/);
  });

  it('recovers a crashed server at its address, and lets no one in without the password', async () => {
    const cluster = await throwawayCluster();
    try {
      await queryOnce(
        cluster.url,
        'create table kept as select 1 as n; create unlogged table lost as select 1',
      );
      await cluster.crash();
      expect((await failureOf(queryOnce(cluster.url, 'select'))).code).to.equal('ECONNREFUSED');
      await cluster.start();
      expect(await queryOnce(cluster.url, 'table kept')).to.eql([{ n: 1 }]);
      expect(await queryOnce(cluster.url, 'table lost')).to.eql([]);
      const guess = cluster.url.replace(/:\w+@/, ':guess@');
      expect((await failureOf(queryOnce(guess, 'select'))).message).to.match(
        /password authentication failed/,
      );
    } finally {
      await cluster.stop();
    }
  });
});
