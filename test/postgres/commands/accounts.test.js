import { expect } from 'chai';
import { TestBank } from '#src/testing/index.js';
import { advance, runBank } from '../../support/bank.js';
import { daybook, outcome, useWeb } from '../../support/web.js';

const BOOK = {
  start: '2026-01-01',
  products: {
    saver: { rules: 'savings', rate: '0' },
    loan: { rules: 'loan', rate: '12', term_months: 12 },
    bond: { rules: 'term_deposit', rate: '0', term_months: 1 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '1000' },
    { account: 'b', product: 'saver', balance: '200' },
    { account: 'c', product: 'saver', balance: '5', linked_account: 'b' },
    { account: 'loan', product: 'loan', balance: '1200', linked_account: 'a' },
    { account: 'bond', product: 'bond', balance: '700', linked_account: 'a' },
  ],
};

describe('closing and linking accounts', () => {
  const { fleet, web } = useWeb();
  const open = async (more) => {
    const bank = await runBank(fleet.banks, { ...BOOK, end: '2026-01-02', ...more });
    const run = (...words) => daybook({ DATABASE_URL: fleet.url }, ...words, '--bank', bank.name);
    return { bank, run, api: await web.as(bank) };
  };

  it('keeps open the account of a loan or a bond, until each is linked to another', async () => {
    const { bank, api, run } = await open();
    const close = async () => outcome(await api.post('/accounts/a/close', { outside: true }));
    expect(await close()).to.equal('422 account_linked');
    const linked = await api.post('/accounts/bond/link', { linked_account: 'c' });
    expect(linked.body).to.include({ account: 'bond', linked_account: 'c' });
    expect(await close()).to.equal('422 account_linked');
    expect((await run('accounts', 'link', 'loan', 'b')).stdout).to.match(/^loan is linked to b /);
    expect(await close()).to.equal('200');
    await advance(bank, '2026-02-02');
    expect([await api.balance('b'), await api.balance('c')]).to.eql(['93.38', '705.00']);
    expect((await api.get('/verification')).body.ok).to.equal(true);
  });

  it('links only to another open account, and never a frozen one', async () => {
    const { api } = await open();
    const link = async (body) => outcome(await api.post('/accounts/bond/link', body));
    await api.post('/accounts/c/close');
    expect(await link({ linked_account: 'c' })).to.equal('422 account_closed');
    expect(await link({ linked_account: 'bond' })).to.equal('422 same_account');
    expect(await link({ linked_account: 'nobody' })).to.equal('422 unknown_account');
    expect([await link({ linked_account: '' }), await link({})]).to.eql(Array(2).fill('400 invalid_input'));
    await api.post('/instances', { workflow: 'kyc', account: 'new', product: 'saver' });
    expect(await link({ linked_account: 'new' })).to.equal('422 account_pending');
    await api.post('/accounts/bond/freeze');
    expect(await link({ linked_account: 'b' })).to.equal('422 account_frozen');
    expect((await api.get('/accounts/bond')).body.linked_account).to.equal('a');
  });

  it('has a large balance redirected only with approval, and only as the checker was shown', async () => {
    const { bank, api } = await open({ approvals: { payments_over: '500' } });
    const checker = await web.as(bank, 'checker');
    const approve = ({ body }) => checker.post(`/gates/${body.gate.id}/resolution`, { intent: 'approve' });
    const proposed = await api.post('/accounts/bond/link', { linked_account: 'b' });
    expect((await api.get('/accounts/bond')).body.linked_account).to.equal('a');
    await approve(proposed);
    expect((await api.get('/accounts/bond')).body.linked_account).to.equal('b');

    await api.pay({ to: 'c', amount: '500' });
    const closing = await api.post('/accounts/c/close');
    await approve(await api.post('/accounts/c/link', { linked_account: 'a' }));
    await approve(closing);
    expect(await api.balance('b')).to.equal('705.00');
  });

  it('sends money outside only when told to', async () => {
    const { api, run } = await open();
    const close = async (account, body) => outcome(await api.post(`/accounts/${account}/close`, body));
    expect(outcome(await api.pay({ from: '', to: 'b', amount: '1' }))).to.equal('400 invalid_input');
    expect(outcome(await api.pay({ from: 'b', to: ' ', amount: '1' }))).to.equal('400 invalid_input');
    expect((await run('pay', '1', '--from', '', '--to', 'b')).stderr).to.contain('from: is empty');
    expect(await close('b', {})).to.equal('422 payee_required');
    expect(await close('b', { outside: false })).to.equal('422 payee_required');
    expect(await close('b', { to: 'a', outside: true })).to.equal('400 invalid_input');
    expect((await run('accounts', 'close', 'c', '--outside')).code).to.equal(0);
    expect(await api.balance('b')).to.equal('200.00');
    await api.post('/accounts', { account: 'empty', product: 'saver' });
    expect(await close('empty', { to: 'nobody' })).to.equal('422 unknown_account');
    expect(await close('empty', {})).to.equal('200');
  });

  it('is the same in a TestBank', () => {
    const bank = new TestBank(BOOK);
    expect(() => bank.close('a', 'b'))
      .to.throw()
      .with.property('code', 'account_linked');
    expect(() => bank.close('b'))
      .to.throw()
      .with.property('code', 'payee_required');
    bank.close('c').link('loan', 'b').link('bond', 'b').close('a', { outside: true }).runUntil('2026-02-02');
    expect(bank.account('b').balance).to.equal('798.38');
  });
});
