import { expect } from 'chai';
import { verify } from '#src/postgres/audit/verify.js';
import { advance, rows, runBank } from '../support/bank.js';
import { daybook, outcome, SHOP, useWeb } from '../support/web.js';
import { forkOf } from '../support/forks.js';

describe('legs, force and ledger sides over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank, service, scheme, maker;

  before(async () => {
    const ledger_accounts = { cards: 'cash', card_fees: 'income' };
    bank = await runBank(fleet.banks, { ...SHOP, ledger_accounts, approvals: { payments_over: '500' } });
    [service, scheme, maker] = await Promise.all(
      ['service', 'scheme', 'maker'].map((role) => web.as(bank, role)),
    );
  });

  it('lists on the command line who is on each side of the legs', async () => {
    const accounts = ['b', 'c', 'd', 'e'].map((account) => ({ account, product: 'saver' }));
    const own = await runBank(fleet.banks, { ...SHOP, accounts: [SHOP.accounts[0], ...accounts] });
    const api = await web.as(own);
    const legs = accounts.map(({ account: to }) => ({ from: 'a', to, amount: '1' }));
    await api.pay({ legs });
    await api.pay({ legs: [legs[0], { from: 'a', to_ledger: 'fee_income', amount: '2' }] });
    await api.pay({ to: 'c', amount: '5' });
    const { stdout } = await daybook({ DATABASE_URL: fleet.url }, 'payments', 'list', '--bank', own.name);
    expect(stdout)
      .to.match(/ a +b, c, d and 1 more +4\.00/)
      .and.match(/ a +b, \(fee_income\) +3\.00/)
      .and.match(/ \(cash\) +c +5\.00/);
  });

  it('gives a key its legs again, or the refusal with its leg', async () => {
    const fee = { from: 'a', to_ledger: 'card_fees', amount: '2' };
    const asked = {
      legs: [fee, { from: 'a', to: 'b', amount: '8' }],
      external_id: 'x-1',
      metadata: { b: [1], a: 'é' },
    };
    const first = await service.pay(asked, 'legs');
    expect(first.body).to.include({ from: null, to: null, amount: '10.00' });
    expect((await service.pay(asked, 'legs')).body).to.eql(first.body);
    expect(outcome(await service.pay({ ...asked, external_id: 'x-2' }, 'legs'))).to.equal(
      '422 idempotency_key_reused',
    );
    expect((await service.get('/payments?external_id=x-1')).body.data.map(({ id }) => id)).to.eql([
      first.body.id,
    ]);
    expect((await service.get('/payments?external_id=x-2')).body.data).to.eql([]);

    const tooMuch = { legs: [fee, { from: 'a', amount: '89' }] };
    expect((await service.pay(tooMuch, 'no')).body).to.include({ code: 'insufficient_funds', leg: 1 });
    expect((await service.pay(tooMuch, 'no')).body).to.include({ leg: 1, replayed: true });
    expect(outcome(await service.post(`/payments/${first.body.id}/reversal`))).to.equal('201');
    expect(await service.balance('a')).to.equal('100.00');
  });

  it('lets a scheme force only against the outside, and a service never, even in a batch', async () => {
    const out = { from: 'b', to_ledger: 'cards', amount: '1', force: true };
    const within = { from: 'b', to: 'a', amount: '1', force: true };
    expect(outcome(await service.pay(out))).to.equal('403 forbidden');
    expect((await service.post('/payments/batch', { payments: [out] }, 'many')).body.data[0].status).to.equal(
      403,
    );
    expect(outcome(await scheme.pay(within))).to.equal('403 forbidden');
    expect(outcome(await scheme.pay({ legs: [{ from: 'b', to: 'a', amount: '1' }], force: true }))).to.equal(
      '403 forbidden',
    );
    expect([await scheme.pay(out), await maker.pay(within)].map(outcome)).to.eql(['201', '201']);
    expect((await maker.get('/accounts/b')).body).to.include({ balance: '-2.00', arrears: '2.00' });
  });

  it("counts legs and parts together for approval, and has a scheme's receipts wait for none", async () => {
    const [half, receipt] = [
      { to: 'a', amount: '300' },
      { to: 'a', from_ledger: 'cards', amount: '600' },
    ];
    expect(outcome(await service.pay({ legs: [half, { ...half, to: 'b' }] }))).to.equal('202');
    expect(outcome(await service.pay(receipt))).to.equal('202');
    expect(outcome(await scheme.pay({ ...receipt, from_ledger: 'waivers' }))).to.equal('202');
    const { id } = (await scheme.pay(receipt)).body;
    const part = () => service.post(`/payments/${id}/reversal`, { amount: '300', reason: 'recall' });
    expect([await part(), await part()].map(outcome)).to.eql(['201', '202']);
    expect((await service.get(`/payments/${id}`)).body).to.include({ reversed: '300.00', reversed_by: null });
  });

  it('keeps the kind of a freeze, counts all cash and no income as net cash, and verifies', async () => {
    await maker.post('/accounts/b/freeze', { legal: true, debits_only: true });
    await advance(bank, '2026-01-03');
    expect((await maker.get('/accounts/b')).body.freeze).to.eql({ debits_only: true, legal: true });
    expect(outcome(await maker.pay({ from: 'b', amount: '1', force: true }))).to.equal('422 account_frozen');
    expect(outcome(await maker.pay({ to: 'b', from_ledger: 'waivers', amount: '2' }))).to.equal('201');
    await advance(bank, '2026-01-04');
    expect(await rows(bank, 'select net_cash::int from bank.closes order by day desc limit 1')).to.eql([
      { net_cash: 39_900 },
    ]);
    expect((await maker.get('/reports/income')).body.other_income).to.eql({
      lines: [
        { ledger_account: 'card_fees', kind: 'income', amount: '0.00' },
        { ledger_account: 'waivers', kind: 'expense', amount: '-2.00' },
      ],
      net: '-2.00',
    });
    expect((await maker.get('/exports/payments')).body).to.match(/,0,a,,2.00,,card_fees,.*,x-1,/);
    expect((await verify(bank)).checks.filter(({ problems }) => problems > 0)).to.eql([]);
  });

  it('knows in a fork how much of a payment is left, and what a loan made of a leg', async () => {
    const loan = { account: 'loan', product: 'loan', balance: '-1000', opened: '2025-12-01', arrears: '100' };
    const source = await runBank(fleet.banks, {
      ...SHOP,
      end: '2026-01-03',
      products: {
        ...SHOP.products,
        loan: { rules: 'loan', rate: '0', term_months: 11, collection: 'awaited' },
      },
      accounts: [...SHOP.accounts, loan],
      commands: [
        { at: '2026-01-01T10:00', command: 'pay', as: 'rent', to: 'b', amount: '10' },
        {
          at: '2026-01-01T11:00',
          command: 'pay',
          as: 'both',
          legs: [
            { to: 'a', amount: '60' },
            { from: 'a', to: 'loan', amount: '60' },
          ],
        },
        { at: '2026-01-01T12:00', command: 'reverse', payment: 'rent', amount: '3' },
        { at: '2026-01-01T13:00', command: 'reverse', payment: 'rent', amount: '4' },
        { at: '2026-01-04', command: 'reverse', payment: 'rent' },
        { at: '2026-01-04', command: 'reverse', payment: 'both' },
      ],
    });
    const fork = await forkOf(fleet.banks, source);
    await advance(fork, '2026-01-05');
    const api = await web.as(fork);
    expect((await api.get('/accounts/loan')).body).to.include({ balance: '-1000.00', arrears: '100.00' });
    expect(await api.balance('b')).to.equal('0.00');
    expect((await verify(fork)).ok).to.equal(true);
  });

  it('is found by verify where a leg and its postings differ', async () => {
    const other = await runBank(fleet.banks, SHOP);
    await (await web.as(other)).pay({ legs: [{ from: 'a', to: 'b', amount: '1' }] });
    await rows(other, 'alter table bank.payments disable trigger user');
    await rows(other, `update bank.payments set details = replace(details::text, '1.00', '2.00')::json`);
    expect((await verify(other)).checks.flatMap(({ name, problems }) => (problems > 0 ? name : []))).to.eql([
      'payments',
    ]);
  });
});
