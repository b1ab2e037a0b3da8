/** The first release kept names in its record. Its dump is given one in each place that could have one, and migrated. */

import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { readAccount } from '#src/postgres/accounts/views.js';
import { migrateAll } from '#src/postgres/banks/migrate.js';
import { listCustomers } from '#src/postgres/customers/views.js';
import { listGates } from '#src/postgres/gates/views.js';
import { listInstances } from '#src/postgres/history/instances.js';
import { connect, rows } from '../support/bank.js';
import { freshDatabase, queryOnce } from '../support/database.js';
import { postgresTool } from '../support/postgres-tools.js';

const dump = readFileSync(new URL('format-1/dump.sql', import.meta.url), 'utf8')
  .replaceAll('"input":{"product":"saver"}', '"input":{"product":"saver","name":"Zébulon Checked"}')
  .replaceAll(
    '"details":{"product":"saver","name":null}',
    '"details":{"product":"saver","name":"Zébulon Checked"}',
  );

const PROPOSAL = {
  command: 'opening',
  input: { account: 'main', product: 'saver', name: 'ÉTRANGE  D’Øß' },
  changes: [],
};

describe('names that the first release stored', () => {
  let database, banks, halted;

  before(async () => {
    database = await freshDatabase();
    await queryOnce(database.url, dump);
    const [{ id }] = await queryOnce(database.url, "select id from daybook.banks where name = 'halted'");
    await queryOnce(
      database.url,
      `insert into daybook_bank_${id}.gates (opened_at, kind, title, payload) values (now(), 'proposal', 'Open', '${JSON.stringify(PROPOSAL)}');
      insert into daybook_bank_${id}.feed (at, ordinal, amount, generated, kind, subject, details)
      values ('2026-04-20', 1, 0, false, 'opening', 'later', '["saver",20563,"0",null,"Zébulon Later",null]');
      insert into daybook_bank_${id}.requests (key, fingerprint, reply)
      select id || e'\\nreply', '', json_build_object('id', id, 'payload', payload) from daybook_bank_${id}.gates`,
    );
    await migrateAll({ url: database.url, role: 'test' });
    banks = await connect(database.url);
    halted = await banks.find('halted');
  });

  after(async () => {
    await banks?.host.database.close();
    await database.drop();
  });

  it('still read where they did, and each is a customer who can be found', async () => {
    expect(await readAccount(halted, 'main')).to.deep.include({
      name: 'First holder',
      holders: ['account:main'],
    });
    const [instance] = (await listInstances(halted, { workflow: 'kyc', limit: 1 })).data;
    expect(instance.input).to.include({ name: 'Zébulon Checked', customer: 'account:new' });
    const { data: gates } = await listGates(halted, { limit: 9 });
    expect(gates.map(({ payload }) => (payload.input ?? payload.details).name)).to.include.members([
      'Zébulon Checked',
      'ÉTRANGE  D’Øß',
    ]);
    const found = async (search) =>
      (await listCustomers(halted, { search, limit: 9 })).data.map(({ customer }) => customer);
    expect([await found('ZÉB'), await found("etrange d'oss")]).to.eql([
      ['account:later', 'account:new'],
      ['account:main:2'],
    ]);
  });

  it('are not erased from a fork by an erasure in another fork of the same bank', async () => {
    const [first, second] = [await banks.find('yearly.1.unchanged'), await banks.find('yearly.1.dearer')];
    await rows(first, `select bank.erase_customer('account:main', ${first.id})::text`);
    const names = [first, second].map(async (fork) => (await readAccount(fork, 'main')).name);
    expect(await Promise.all(names)).to.eql([null, 'First holder']);
  });

  it('are nowhere else, and an erasure reaches the forks that the release made', async () => {
    for (const { customer } of await rows(halted, 'select customer from bank.customers'))
      await rows(halted, `select bank.erase_customer('${customer}', ${halted.id})::text`);
    const { stdout } = await promisify(execFile)(postgresTool('pg_dump'), [database.url], {
      maxBuffer: 2 ** 28,
    });
    expect(stdout.match(/.{0,80}(Z[eé]bulon|[eé]trange|First holder).{0,40}/gi)).to.equal(null);
    expect(stdout).to.include('Second holder');
  });
});
