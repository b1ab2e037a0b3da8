import { expect } from 'chai';
import { beginBank, rows, runBank, useFleet } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { failureOf } from '../support/waiting.js';

describe('making a bank', () => {
  const fleet = useFleet();
  const schemas = async () =>
    (await queryOnce(fleet.url, "select from pg_namespace where nspname like 'daybook\\_bank\\_%'")).length;

  it('leaves nothing behind when the last row of a file cannot be read', async () => {
    const before = await schemas();
    const files = { 'accounts.csv': 'account,product,balance\na,saver,1\nb,saver,lots\n' };
    const error = await failureOf(beginBank(fleet.banks, { accounts: 'accounts.csv' }, { files }));
    expect(error.message).to.include('lots');
    expect(await schemas()).to.equal(before);
  });

  it('never gives a new bank the schema of one that was dropped', async () => {
    const scenario = {
      name: 'again',
      end: '2026-01-02',
      accounts: [{ account: 'a', product: 'saver', balance: '5' }],
    };
    const first = await runBank(fleet.banks, scenario);
    await fleet.banks.drop(first);
    const second = await runBank(fleet.banks, scenario);
    expect(second.schema).not.to.equal(first.schema);
    expect(await rows(second, 'select amount from bank.postings')).to.eql([{ amount: 500n }]);
  });
});
