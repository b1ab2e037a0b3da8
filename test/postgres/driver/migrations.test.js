import { expect } from 'chai';
import { isUnreachable } from '#src/postgres/driver/errors.js';
import { migrateSchema } from '#src/postgres/driver/migrations.js';
import { openClient } from '#src/postgres/driver/pool.js';
import { useBanks } from '../../support/stepping.js';
import { until } from '../../support/waiting.js';

describe('a migration', () => {
  const place = useBanks();

  it('whose connection is ended while it makes its own table says that the database went away', async () => {
    const { spec } = place.banks.host.database;
    const rival = await openClient(spec);
    await rival.query('create schema cut; commit; begin; create table cut.migrations ()');
    const failure = migrateSchema(spec, 'bank', 'cut').catch((error) => error);
    const endWaiting = `select pg_stat_clear_snapshot(); select pg_terminate_backend(pid) from pg_stat_activity
      where pg_backend_pid() = any (pg_blocking_pids(pid))`;
    await until(async () => (await rival.query(endWaiting))[1].rowCount > 0);
    await rival.end();
    expect(await failure).to.satisfy(isUnreachable);
  });
});
