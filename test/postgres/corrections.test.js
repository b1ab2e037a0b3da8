import { expect } from 'chai';
import { resolveGate } from '#src/gates/decisions.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { verify } from '#src/postgres/audit/verify.js';
import { listGates } from '#src/postgres/gates/views.js';
import { savings } from '#src/rules/index.js';
import { command } from '../support/bank.js';
import { blocksOf, column } from '../support/facts.js';
import { seenWith, settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

const BOOK = {
  start: '2026-01-01',
  end: '2026-01-03',
  market: { base: { '2025-01-01': '4' } },
  products: {
    loan: { rules: 'loan', rate: '12', term_months: 12, collection: 'awaited' },
    saver: { rules: 'savings', rate: '0' },
  },
  accounts: [
    { account: 'l', product: 'loan', balance: '1200', name: 'A borrower' },
    { account: 's', product: 'saver', balance: '2000', rate: { tracks: 'base', share: '1000' } },
  ],
};

async function expectSound(bank) {
  expect(await blocksOf(bank)).to.eql({});
  expect((await verify(bank, { recompute: true })).checks.filter(({ ok }) => !ok)).to.eql([]);
}

describe('corrections to a stored bank', () => {
  const place = useBanks();
  let bank;
  before(async () => (bank = await settledBank(place.banks, BOOK)));

  it('pass the debt of a closed loan to a new one when its last payment is reversed', async () => {
    const { id } = await command(bank, 'payment', { from: 's', to: 'l', amount: '1200.78' });
    expect((await readAccount(bank, 'l')).status).to.equal('closed');
    await settle(bank, '2026-01-06');
    expect(await command(bank, 'reversal', { payment: id })).to.include({ successor: 'l-2' });
    await expectSound(await settle(bank, '2026-01-08'));
    const successor = { balance: '-1200.78', name: 'A borrower', opened: '2026-01-01', status: 'open' };
    expect(await readAccount(bank, 'l-2')).to.include(successor);
    expect((await readAccount(bank, 's')).balance).to.equal('2000.00');
  });

  it("refuse a publication that would take an account's own rate beyond the limit", async () => {
    const failure = await failureOf(command(bank, 'publication', { series: 'base', rate: '300' }));
    expect(failure.message).to.include('accounts.s.rate').and.include('3000');
  });

  it('refuse a figure with the approval of a loan, and lend nothing', async () => {
    await command(bank, 'instance', { workflow: 'lending', account: 'new', product: 'loan', amount: '9000' });
    const [{ id }] = (await listGates(bank, { account: 'new', limit: 1 })).data;
    const resolve = (intent, answer) =>
      resolveGate(bank, id, { intent, answer }, { by: 'cy', role: 'checker' });
    for (const [intent, answer] of [
      ['approve', 100],
      ['answer', { approved: true, amount: '100' }],
    ])
      expect((await failureOf(resolve(intent, answer))).message).to.include('only a yes or a no');
    expect((await resolve('approve', 'yes')).outcome).to.equal('succeeded');
  });

  it('let a bank go on from an opening whose rules fail, once it is set aside', async () => {
    const open = (facts, opening) => (facts.account.id === 'bad' ? null : savings.open(facts, opening));
    const stuck = await settledBank(
      seenWith(place.banks, { plugins: [{ ...savings, name: 'fragile', open }] }),
      {
        ...BOOK,
        products: { p: { rules: 'fragile', rate: '1' } },
        accounts: ['bad', 'good'].map((account) => ({ account, product: 'p', balance: '10' })),
      },
    );
    expect(await blocksOf(stuck)).to.have.keys('bad');
    await command(stuck, 'set_aside', { account: 'bad', reason: 'beyond repair' });
    await expectSound(await settle(stuck));
    expect(await column(stuck, 'select name from bank.accounts')).to.eql(['good']);
    expect(await column(stuck, 'select reason from bank.refusals')).to.eql(['rules_failed']);
  });
});
