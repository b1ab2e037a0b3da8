import { expect } from 'chai';
import { TestBank } from '#src/testing/index.js';
import { readDigest } from '#src/postgres/audit/digest.js';
import { readIncome } from '#src/postgres/ledger/income.js';
import { command } from '../support/bank.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

/** A week in which every built-in product does something, across the turn of a tax year. */
const BOOK = {
  start: '2026-03-31',
  time_zone: 'Europe/London',
  market: { base: { '2026-01-01': '4', '2026-03-30': '6' } },
  products: {
    isa: { rules: 'savings', rate: { tracks: 'base' }, allowance: '100' },
    current: { rules: 'current', overdraft_limit: '500', overdraft_rate: '20' },
    notice: { rules: 'notice', rate: '2', notice_days: 3 },
    bond: { rules: 'term_deposit', rate: '5', term_months: 1, at_maturity: 'roll_over_principal' },
    loan: { rules: 'loan', rate: { tracks: 'base', rises_after_days: 2 }, term_months: 12 },
  },
  accounts: [
    { account: 'isa', product: 'isa', balance: '9000' },
    { account: 'current', product: 'current', balance: '-400' },
    { account: 'notice', product: 'notice', balance: '5000' },
    {
      account: 'bond',
      product: 'bond',
      balance: '8000',
      opened: '2026-03-03',
      rate: '9',
      linked_account: 'current',
    },
    { account: 'loan', product: 'loan', balance: '12000', opened: '2026-02-02', linked_account: 'current' },
  ],
  payments: [{ at: '2026-04-01T09:00', from: 'notice', to: 'current', amount: '2000' }],
};

describe('a test bank and a bank on Postgres', () => {
  const place = useBanks();

  it('come to the same digest and income from the same commands, and refuse the same payment', async () => {
    const deposit = { to: 'isa', amount: '100' };
    const bank = await settledBank(place.banks, { ...BOOK, end: '2026-04-05' });
    const give = (kind, input) => command(bank, kind, input, { by: 'scenario' });
    const { id } = await give('payment', deposit);
    await settle(bank, '2026-04-06');
    await give('payment', deposit);
    await give('reversal', { payment: id });
    expect((await failureOf(give('payment', deposit))).code).to.equal('allowance_exceeded');

    const kit = new TestBank(BOOK).runUntil('2026-04-05').pay(deposit).runUntil('2026-04-06').pay(deposit);
    kit.reverse({ ...deposit, at: '2026-04-05' });
    expect(() => kit.pay(deposit)).to.throw('allowance');

    expect(kit.digest()).to.equal(await readDigest(bank));
    expect({ ...kit.income(), bank: bank.name }).to.eql(await readIncome(bank));
    expect(kit.postings('loan', 'instalment')[0].value_date).to.equal('2026-04-05');
  });
});
