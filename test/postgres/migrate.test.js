import { expect } from 'chai';
import { dueMigrations, migrateAll } from '#src/postgres/banks/migrate.js';
import { migrationNames } from '#src/postgres/driver/migrations.js';
import { beginBank, connect } from '../support/bank.js';
import { freshDatabase, queryOnce } from '../support/database.js';
import { useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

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

  describe('that another build has migrated', () => {
    const place = useBanks();
    const opened = async (use) => {
      const banks = await connect(place.url);
      return use(banks).finally(() => banks.host.database.close());
    };
    const refusal = async (use) => (await failureOf(opened(use))).message;
    let schema;
    before(async () => ({ schema } = await beginBank(place.banks, { name: 'odd' })));

    for (const part of ['registry', 'bank']) {
      it(`runs beside an additive change to the ${part}, and refuses a breaking or a missing one`, async () => {
        const migrations = `${part === 'bank' ? schema : 'daybook'}.migrations`;
        const rename = (from, to) =>
          queryOnce(place.url, `update ${migrations} set name = $2 where name = $1`, [from, to]);
        const choose = (banks) => banks.choose(undefined);
        await queryOnce(place.url, `insert into ${migrations} (name, run_on) values ('900_more', now())`);
        expect((await opened(choose)).name).to.equal('odd');

        await rename('900_more', '900_less_breaking');
        expect(await refusal(choose)).to.include('Run the newer build');
        await rename('900_less_breaking', '900_more');

        const last = migrationNames(part).at(-1);
        await rename(last, 'set_aside');
        expect(await refusal(choose)).to.include(`lacks ${last}. Run daybook migrate`);
        if (part === 'bank') expect(await opened((banks) => banks.list())).to.eql([]);
        await rename('set_aside', last);
      });
    }
  });
});
