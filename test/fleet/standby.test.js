import { expect } from 'chai';
import { openClient } from '#src/postgres/driver/pool.js';
import { useProcesses } from '../support/processes.js';
import { useBanks } from '../support/stepping.js';
import { until } from '../support/waiting.js';

describe('a worker that starts on a database which takes no writes', () => {
  const place = useBanks();
  const start = useProcesses(place);

  it('waits until it does', async () => {
    const own = await openClient(place.banks.host.database.spec);
    const one = async (text) => Object.values((await own.query(text)).rows[0])[0];
    const name = await one('select quote_ident(current_database())');
    const refused = () =>
      one('select xact_rollback::int4 from pg_stat_database where datname = current_database()');
    const before = await refused();
    await own.query(`alter database ${name} set default_transaction_read_only = on`);
    const worker = start(['worker']);
    await until(async () => (await refused()) > before);
    await own.query(`alter database ${name} reset default_transaction_read_only`);
    // Unlike a promotion, that reaches only new sessions.
    await own.query(`select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and application_name like 'daybook worker%'`);

    const working = until(() => one('select exists (select from daybook_jobs.job)'));
    expect(await Promise.race([working.then(() => 'works'), worker.ended])).to.equal('works');
    await own.end();
  });
});
