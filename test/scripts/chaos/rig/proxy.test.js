import { expect } from 'chai';
import { sql } from 'slonik';
import { pipelined } from '#src/postgres/driver/pipeline.js';
import { openPool } from '#src/postgres/driver/pool.js';
import { Proxy } from '../../../../dist/scripts/chaos/rig/proxy.js';
import { throwawayCluster } from '../../../support/database.js';

describe("the chaos run's proxy", () => {
  const proxy = new Proxy();
  let cluster;
  before(async () => (cluster = await throwawayCluster()));
  after(() => {
    proxy.close();
    return cluster.stop();
  });

  it('can aim at a prepared statement each time that it runs', async () => {
    const pool = await openPool({ url: await proxy.listen(cluster.url), role: 'test' }, 1);
    const hits = [];
    for (const run of [1, 2, 3]) {
      proxy.ambushes.add({ awaits: (_, text) => text.includes('as target'), spring: () => hits.push(run) });
      await pipelined(pool, (each) => each.query(sql.unsafe`select ${run}::int4 as target`));
    }
    await pool.end();
    expect(hits).to.eql([1, 2, 3]);
  });
});
