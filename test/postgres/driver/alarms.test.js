import { expect } from 'chai';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { readStatus } from '#src/postgres/status/status.js';
import { command, halt, runBank, useFleet } from '../../support/bank.js';
import { queryOnce } from '../../support/database.js';
import { failureOf, until } from '../../support/waiting.js';
import { SHOP } from '../../support/web.js';

describe('trouble that the record cannot show', () => {
  const fleet = useFleet();
  const warned = async (bank) => (await readStatus(bank)).warnings.map(({ code }) => code);

  /** Every insert into one of a bank's tables fails with that error, until the result is called. */
  async function refuseRows({ schema }, table, condition) {
    await queryOnce(
      fleet.url,
      `create function ${schema}.refuse() returns trigger language plpgsql as 'begin raise ${condition}; end';
      create trigger refuse before insert on ${schema}.${table} for each row execute function ${schema}.refuse()`,
    );
    return () =>
      queryOnce(
        fleet.url,
        `create or replace function ${schema}.refuse() returns trigger language plpgsql as 'begin return new; end'`,
      );
  }

  it('is a warning for the bank whose every job fails, until they stop failing', async () => {
    const [bank, other] = await Promise.all([runBank(fleet.banks, SHOP), runBank(fleet.banks, SHOP)]);
    const mend = await refuseRows(bank, 'positions', 'data_corrupted');
    await setTarget(bank, Date.parse('2026-01-03'));
    await until(async () => (await warned(bank)).includes('work_failing'));
    expect(await warned(other)).to.eql([]);
    await mend();
    expect(await halt(bank)).to.equal('at_rest');
    await until(async () => (await readStatus(bank)).healthy);
  });

  it('is a warning for every bank when the disk is full, though nothing is owed', async () => {
    const [bank, other] = await Promise.all([runBank(fleet.banks, SHOP), runBank(fleet.banks, SHOP)]);
    await refuseRows(bank, 'postings', 'disk_full');
    await failureOf(command(bank, 'payment', { to: 'a', amount: '1' }));
    await until(async () => (await warned(other)).includes('disk_full'));
    expect(await readStatus(bank)).to.include({ at_rest: true, healthy: false });
  });
});
