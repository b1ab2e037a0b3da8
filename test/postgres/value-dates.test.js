import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { verify } from '#src/postgres/audit/verify.js';
import { readAccountDetail } from '#src/postgres/quotes/account-detail.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { documentOf } from '#src/scenario/document.js';
import { soundBlueprint } from '#src/scenario/read.js';
import { command } from '../support/bank.js';
import { forkOf, runOn } from '../support/forks.js';
import { expectEqualToForks } from '../support/projections.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { expectAgreement, runInBoth } from '../support/stores.js';
import { failureOf } from '../support/waiting.js';

const BOOK = {
  start: '2026-01-25',
  products: {
    saver: { rules: 'savings', rate: '36.5' },
    bond: { rules: 'term_deposit', rate: '36.5', term_months: 6 },
    loan: { rules: 'loan', rate: '12', every: '4 days', instalments: 10, late_fee: '5' },
    cheap: { rules: 'loan', rate: '2', term_months: 12 },
  },
  accounts: [
    { account: 'a', product: 'saver' },
    { account: 'twin', product: 'saver' },
    { account: 'b', product: 'bond' },
    { account: 'l', product: 'loan', balance: '1000', opened: '2026-01-25', linked_account: 'a' },
  ],
};

describe('value dates in a stored bank', () => {
  const place = useBanks();
  const expectSound = async (bank) => expect((await verify(bank)).checks.filter(({ ok }) => !ok)).to.eql([]);

  it("take a loan's actions again and refund its fees, as in memory", async () => {
    const act = (at, action, more) => ({ at, command: 'act', account: 'l', action, ...more });
    const pay = (at, to, amount, value_date) => ({ at, command: 'pay', to, amount, value_date });
    const commands = [
      { at: '2026-01-26', command: 'pay', as: 'in', to: 'b', amount: '1000' },
      act('2026-01-30', 'switch', { product: 'cheap' }),
      act('2026-02-03', 'waive', { amount: '2' }),
      { at: '2026-02-03', command: 'reverse', payment: 'in' },
      pay('2026-02-03', 'a', '150', '2026-01-28'),
      act('2026-02-04', 'reschedule', { instalments: 12 }),
      pay('2026-02-05', 'l', '50', '2026-01-27'),
    ];
    const blueprint = soundBlueprint(
      documentOf({ ...BOOK, end: '2026-02-07', commands }),
      'dated',
      new Catalogue(),
    );
    const both = await runInBoth(place.banks, blueprint);
    expect(both.memory.store.refusals).to.eql([]);
    await expectAgreement(both);
    await expectSound(both.stored);
    expect(await readAccountDetail(both.stored, 'l')).to.include({ waived: '2.00', switched_to: 'cheap' });
    const other = both.memory
      .income()
      .periods.map(({ other_income }) =>
        other_income.lines.map(({ ledger_account, amount }) => `${ledger_account} ${amount}`),
      );
    // February has two late fees, the refund of January's, and the 8.01 that the bond gave up.
    expect(other).to.eql([['fee_income 5.00'], ['fee_income 13.01', 'waivers -2.00']]);
  });

  it('reach back in a fork to the day after it began, and in a projection just as in a fork', async () => {
    await startProjections(place.banks);
    const payments = [{ at: '2026-01-29', to: 'twin', amount: '1000' }];
    const commands = [
      { at: '2026-02-02', command: 'pay', to: 'a', amount: '1000', value_date: '2026-01-29' },
    ];
    const scenario = { ...BOOK, accounts: BOOK.accounts.slice(0, 2), end: '2026-02-05', payments, commands };
    const bank = await settledBank(place.banks, scenario, { until: '2026-01-27' });
    await expectEqualToForks(place.banks, bank, [{}], '2026-02-04');

    const fork = await runOn(await forkOf(place.banks, bank), '2026-02-03');
    const { balance, accrued } = await readAccount(fork, 'twin');
    expect(await readAccount(fork, 'a')).to.include({ balance, accrued });
    const dated = (value_date) => command(fork, 'payment', { to: 'a', amount: '1', value_date });
    expect(await failureOf(dated('2026-01-27'))).to.include({ code: 'too_far_back' });
    await dated('2026-01-28');
    await expectSound(await settle(fork));
    expect((await readAccount(bank, 'a')).balance).to.equal('0.00');
  });
});
