import { expect } from 'chai';
import { dueMigrations, migrateAll } from '#src/bank/migrate.js';
import { migrationNames } from '#src/db/migrations.js';
import { beginBank, connect } from '../support/bank.js';
import { freshDatabase, queryOnce } from '../support/database.js';

describe('migrating a database', () => {
  it('reports what each part lacks without touching it, and then runs just that', async () => {
    const { url, drop } = await freshDatabase();
    const spec = { url, role: 'test' };
    expect((await dueMigrations(spec)).map(({ part }) => part)).to.eql(['jobs', 'registry']);
    expect(await queryOnce(url, `select from pg_namespace where nspname like 'daybook%'`)).to.eql([]);

    const banks = await connect(url);
    await beginBank(banks, { name: 'current' });
    const { schema } = await beginBank(banks, { name: 'behind' });
    await banks.host.database.close();
    expect(await dueMigrations(spec)).to.eql([]);
    await queryOnce(url, `drop schema ${schema} cascade; select daybook_jobs.delete_queue('bank')`);
    const due = [
      { part: 'jobs', migrations: ['queue bank'] },
      { part: 'bank behind', migrations: migrationNames('bank') },
    ];
    expect(await dueMigrations(spec)).to.eql(due);
    expect(await migrateAll(spec)).to.eql(due);
    expect(await dueMigrations(spec)).to.eql([]);
    await drop();
  });
});
