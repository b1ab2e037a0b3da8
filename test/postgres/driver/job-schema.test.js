import { expect } from 'chai';
import { dueMigrations, migrateAll } from '#src/postgres/banks/migrate.js';
import { JOB_SCHEMA_VERSION } from '#src/postgres/driver/job-schema.js';
import { readQueues } from '#src/postgres/driver/jobs.js';
import { startScheduleJobs } from '#src/analysis/schedules/jobs.js';
import { connect, runBank, startFleet } from '../../support/bank.js';
import { freshDatabase, queryOnce } from '../../support/database.js';
import { SHOP } from '../../support/web.js';

const OWN = `daybook_jobs_${JOB_SCHEMA_VERSION}`;

describe("another version's job schema", () => {
  for (const [age, version] of [
    ['newer', JOB_SCHEMA_VERSION + 1],
    ['older', JOB_SCHEMA_VERSION - 1],
  ]) {
    it(`that is ${age} is left as it is, while this build runs banks and schedules beside it`, async () => {
      const { url, drop } = await freshDatabase();
      const spec = { url, role: 'test' };
      await migrateAll(spec);
      await queryOnce(
        url,
        `update daybook_jobs.version set version = ${version};
        insert into daybook.schedules (name, cron, time_zone, keep, document, next_at, created_by) values
          ('armed', '0 3 29 2 *', 'UTC', 1, '{}', now() + interval '1 year', 'tester'),
          ('paused', '0 4 29 2 *', 'UTC', 1, '{}', null, 'tester')`,
      );
      expect((await dueMigrations(spec)).map(({ part }) => part)).to.eql(['jobs']);

      const banks = await connect(url);
      const stop = await startFleet(banks);
      await startScheduleJobs(banks);
      await runBank(banks, SHOP);
      expect((await readQueues(banks.host.database.pool)).map(({ queue }) => queue)).to.include('bank');
      await stop();

      expect(await dueMigrations(spec)).to.eql([]);
      expect(await queryOnce(url, `select cron from ${OWN}.schedule`)).to.eql([{ cron: '0 3 29 2 *' }]);
      expect(
        await queryOnce(url, `select from ${OWN}.bam where status <> 'completed'`),
        'indexes to build',
      ).to.eql([]);
      expect(await queryOnce(url, 'select version from daybook_jobs.version')).to.eql([{ version }]);
      expect(await queryOnce(url, 'select from daybook_jobs.job')).to.eql([]);
      await drop();
    });
  }
});
