import { expect } from 'chai';
import { readScenario } from '#src/scenario/read.js';
import { TestBank } from '#src/testing/index.js';
import { catalogue, save, scenarioOf } from '../support/scenario-files.js';
import { useBanks } from '../support/stepping.js';
import { expectAgreement, runInBoth } from '../support/stores.js';

describe("a scenario's customers", () => {
  const place = useBanks();

  const BOOK = {
    start: '2026-01-01',
    end: '2026-01-02',
    products: { saver: { rules: 'savings', rate: '1' } },
  };

  it("come from an extract's column, unless that is said to have names", async () => {
    const files = { 'a.csv': 'Account,Product,Balance,Customer\na,saver,1,007\nb,saver,1,\n' };
    const read = async (columns) => {
      const blueprint = await readScenario(
        save({ ...BOOK, accounts: { file: 'a.csv', columns } }, files),
        catalogue,
      );
      const holders = [];
      for await (const rows of blueprint.openings())
        holders.push(...rows.map((row) => [row.customer, row.name]));
      return holders;
    };
    expect(await read({})).to.eql([
      ['007', null],
      [undefined, null],
    ]);
    expect(await read({ name: 'Customer' })).to.eql([
      [undefined, '007'],
      [undefined, null],
    ]);
  });

  it('can be erased in a test on the day that their retention ends, and not before', () => {
    const accounts = [{ account: 'a', product: 'saver', customer: 'c1', name: 'A name' }];
    const bank = new TestBank({ ...BOOK, retain_years: 1, accounts }).close('a');
    const erase = () => bank.command('erase', { customer: 'c1' });
    bank.runUntil('2026-12-31T23:00');
    expect(erase).to.throw('until 2027-01-01');
    expect(bank.customer('c1')).to.deep.include({ name: 'A name', accounts: ['a'] });
    bank.runUntil('2027-01-01');
    erase();
    expect(bank.customer('c1')).to.include({ name: null, erased: true });
  });

  it('pay no monthly fee while their account waits for KYC, and a value date knows that they did not', async () => {
    const kyc = { at: '2026-01-20', workflow: 'kyc', product: 'current', name: 'A name' };
    const scenario = {
      start: '2026-01-01',
      end: '2026-03-03',
      products: { current: { rules: 'current', monthly_fee: '5' } },
      workflows: [
        { ...kyc, account: 'approved' },
        { ...kyc, account: 'expired', expire_after_days: 12 },
      ],
      staff: [{ name: 'reviewer', after: '13 days' }],
      commands: [
        { at: '2026-03-02', command: 'pay', to: 'approved', amount: '20', value_date: '2026-02-01' },
      ],
    };
    const bank = new TestBank(scenario).runUntil('2026-03-03');
    expect(bank.account('expired')).to.include({ status: 'closed', balance: '0.00' });
    expect(bank.postings('approved').map(({ step, amount }) => `${step} ${amount}`)).to.eql([
      'monthly_fee -5.00',
      'payment 20.00',
    ]);
    await expectAgreement(await runInBoth(place.banks, await scenarioOf(scenario)));
  });

  it('are judged alike in memory and in Postgres, and their names are no part of the digest', async () => {
    const at = '2026-01-03';
    const scenario = (name) => ({
      start: '2026-01-01',
      end: '2026-01-04',
      require_kyc: true,
      products: {
        saver: { rules: 'savings', rate: '1' },
        loan: { rules: 'loan', rate: '5', term_months: 12 },
      },
      accounts: [
        { account: 'a', product: 'saver', customer: '007', name },
        { account: 'b', product: 'saver', name },
      ],
      workflows: [
        { at: '2026-01-01', workflow: 'kyc', customer: '007' },
        { at: '2026-01-01', workflow: 'kyc', account: 'c', product: 'saver', name },
        { at, workflow: 'lending', account: 'l', product: 'loan', amount: '5', name },
      ],
      staff: [{ name: 'reviewer', after: '1 day' }],
      commands: [
        { at, command: 'customer', customer: 'new', name },
        { at, command: 'open', account: 'd', product: 'saver', holders: ['007', 'new'] },
        { at, command: 'open', account: 'd', product: 'saver', holders: ['007', 'account:c'] },
        { at, command: 'erase', customer: 'account:b' },
        { at, command: 'holders', account: 'b', holders: ['007'] },
        { at, command: 'erase', customer: 'account:b' },
        { at, command: 'correct', customer: 'account:b', name },
        { at, command: 'apply', require_kyc: false, retain_years: 1 },
        { at, command: 'holders', account: 'b', holders: ['new'] },
        { at, command: 'holders', account: 'b', holders: ['007'] },
        { at, command: 'erase', customer: 'new' },
      ],
    });
    const digests = [];
    for (const name of ['One', 'Other']) {
      const both = await runInBoth(place.banks, await scenarioOf({ ...scenario(name), name }));
      await expectAgreement(both);
      expect(both.memory.store.refusals.map(({ kind, refusal }) => `${kind} ${refusal.code}`)).to.eql([
        'instance kyc_required',
        'opening kyc_required',
        'erasure accounts_open',
        'customer_correction customer_erased',
        'erasure retention_period',
      ]);
      digests.push(both.memory.digest());
    }
    expect(digests[0]).to.equal(digests[1]);
  });
});
