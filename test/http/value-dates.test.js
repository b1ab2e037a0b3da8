import { expect } from 'chai';
import { prune } from '#src/postgres/audit/prune.js';
import { verify } from '#src/postgres/audit/verify.js';
import { parseDay } from '#src/values/calendar/day.js';
import { advance, runBank } from '../support/bank.js';
import { outcome, useWeb } from '../support/web.js';

describe('value dates over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank, service, scheme, maker;

  const figures = async (account) => {
    const { balance, accrued, arrears } = (await maker.get(`/accounts/${account}`)).body;
    return { balance, accrued, arrears };
  };

  before(async function () {
    this.timeout(60_000);
    const pair = (name, product, balance) =>
      [name, `${name}_twin`].map((account) => ({ account, product, balance, opened: '2026-01-25' }));
    bank = await runBank(fleet.banks, {
      start: '2026-01-25',
      end: '2026-03-05',
      approvals: { payments_over: '6000' },
      market: { base: { '2025-12-01': '3.65', '2026-02-05': '4.1' } },
      products: {
        saver: { rules: 'savings', rate: { tracks: 'base' }, tiers: [{ from: '12000', rate: '6' }] },
        notice: { rules: 'notice', rate: '4', notice_days: 10 },
        loan: { rules: 'loan', rate: '9', term_months: 24, late_fee: '25', collection: 'awaited' },
      },
      accounts: [...pair('a', 'saver', '10000'), ...pair('n', 'notice', '900'), ...pair('l', 'loan', '5000')],
      payments: [
        { at: '2026-01-25', to: 'a_twin', amount: '1000' },
        { at: '2026-01-28', to: 'a_twin', amount: '1500' },
        ...['n', 'n_twin'].flatMap((from) =>
          ['2026-01-30', '2026-03-01'].map((at) => ({ at, from, amount: '50' })),
        ),
        { at: '2026-02-10', to: 'a_twin', amount: '700' },
        { at: '2026-02-10', to: 'n_twin', amount: '70' },
        { at: '2026-02-25', to: 'l_twin', amount: '230' },
      ],
    });
    [service, scheme, maker] = await Promise.all(
      ['service', 'scheme', 'maker'].map((role) => web.as(bank, role)),
    );
  });

  it('corrects in pruned months, after earlier corrections and within a batch, and changes no closed day', async () => {
    const closed = (await maker.get('/reports/trial-balance?day=2026-02-15')).body;
    expect((await prune(bank, parseDay('2026-03-01'))).months).to.have.length(2);
    const first = { to: 'a', amount: '1500', value_date: '2026-01-28' };
    const paid = await maker.pay(first, 'late');
    expect(paid.body).to.include({ value_date: '2026-01-28' });
    expect((await maker.pay(first, 'late')).body).to.eql(paid.body);
    expect(outcome(await maker.pay({ ...first, value_date: '2026-01-29' }, 'late'))).to.equal(
      '422 idempotency_key_reused',
    );
    const payments = [
      { to: 'a', amount: '700', value_date: '2026-02-10' },
      { to: 'a', amount: '1000', value_date: '2026-01-25' },
      { to: 'n', amount: '70', value_date: '2026-02-10' },
      { to: 'l', amount: '230', value_date: '2026-02-25' },
    ];
    for (const reply of await Promise.all(payments.map((each) => maker.pay(each))))
      expect(outcome(reply), reply.body.detail).to.equal('201');
    await advance(bank, '2026-03-12');
    for (const name of ['a', 'n', 'l'])
      expect(await figures(name), name).to.eql(await figures(`${name}_twin`));
    expect((await maker.get('/reports/trial-balance?day=2026-02-15')).body).to.eql(closed);
    const { lines } = (await maker.get('/reports/trial-balance')).body;
    const rounding = lines.find(({ ledger_account }) => ledger_account === 'interest_rounding');
    expect(Math.abs((rounding?.debit ?? 0) - (rounding?.credit ?? 0))).to.be.below(0.05);
    expect((await verify(bank, { recompute: true })).checks.filter(({ ok }) => !ok)).to.eql([]);
  });

  it("gives a statement by value date, with its month's interest, and explains the correction", async () => {
    const january = '/accounts/a/statement?by=value_date&to=2026-01-31&limit=3';
    const first = (await maker.get(january)).body;
    const rest = (await maker.get(`${january}&after=${first.next}`)).body;
    expect([...first.postings, ...rest.postings].map(({ step, balance }) => [step, balance])).to.eql([
      ['open', '10000.00'],
      ['payment', '11000.00'],
      ['payment', '12500.00'],
      ['apply', '12507.00'],
    ]);
    expect(rest).to.include({ opening_balance: '0.00', closing_balance: '12507.00', next: null });

    const { postings } = (await maker.get('/accounts/a/statement')).body;
    const { id, amount } = postings.find(({ step }) => step === 'interest.correction');
    const { correction } = (await maker.get(`/postings/${id}`)).body;
    expect(correction).to.include({ value_date: '2026-01-28', to: '2026-03-04', posted: amount });
    expect(correction.would_have_earned - correction.earned).to.be.closeTo(
      Number(correction.difference),
      2e-6,
    );
    expect(Number(amount) + Number(correction.accrued)).to.be.closeTo(Number(correction.difference), 2e-6);
  });

  it('is for a maker, or a scheme within 7 days, and a large one waits for approval', async () => {
    const dated = (value_date, amount = '1') => ({ to: 'a', amount, value_date });
    expect((await service.pay(dated('2026-03-11'))).status).to.equal(403);
    expect((await scheme.pay(dated('2026-03-04'))).status).to.equal(403);
    expect(outcome(await scheme.pay(dated('2026-03-05')))).to.equal('201');
    expect(outcome(await maker.pay(dated('2026-01-24')))).to.equal('422 too_far_back');
    expect((await maker.pay(dated('2026-03-01', '7000'))).status).to.equal(202);
  });
});
