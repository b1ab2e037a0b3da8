import { expect } from 'chai';
import { advance, command, halt, runBank } from '../support/bank.js';
import { expectVerified } from '../support/facts.js';
import { save } from '../support/scenario-files.js';
import { daybook, outcome, useWeb } from '../support/web.js';

const BEHIND = { product: 'loan', balance: '5000', opened: '2025-08-01', term_months: 24, arrears: '300' };

describe('quotes, schedules and arrears over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank, api;
  const get = async (path) => (await api.get(path)).body;

  before(async () => {
    bank = await runBank(fleet.banks, {
      start: '2026-01-01',
      end: '2026-01-02',
      approvals: { payments_over: '20000' },
      products: {
        current: { rules: 'current', rate: '0' },
        saver: { rules: 'savings', rate: '5.8' },
        loan: {
          rules: 'loan',
          rate: '9',
          term_months: 3,
          fee: '25',
          service_may_set: { amount: { max: '500' } },
        },
      },
      settings: [{ at: '2026-02-10', product: 'loan', key: 'rate', value: '12' }],
      accounts: [
        { account: 'c', product: 'current', balance: '9000' },
        { account: 's', product: 'saver', balance: '1000' },
        { account: 'b29', ...BEHIND, days_past_due: 28 },
        { account: 'b30', ...BEHIND, days_past_due: 29 },
        { account: 'b90', ...BEHIND, days_past_due: 89 },
      ],
    });
    api = await web.as(bank);
  });

  it('ages arrears by product and by account', async () => {
    const { products, accounts, next } = await get('/reports/arrears?limit=2');
    expect(
      products.map(({ product, arrears, bands }) => [product, arrears, bands.map((each) => each.accounts)]),
    ).to.eql([['loan', '900.00', [1, 1, 0, 1]]]);
    expect([accounts.map((each) => each.days_past_due), next]).to.eql([[29, 30], 'b30']);
    expect(await get('/accounts/b90')).to.include({ days_past_due: 90, apr: null, rate: '9' });
    const { schedule } = await get('/accounts/b90/schedule');
    expect([schedule[0].date, schedule[0].amount, schedule.at(-1).balance]).to.eql([
      '2026-01-02',
      '300.00',
      '0.00',
    ]);
    const { stdout } = await daybook({ DATABASE_URL: fleet.url }, 'report', 'arrears', '--bank', bank.name);
    expect(stdout).to.match(/^loan +3 +300.00 +300.00 +0.00 +300.00 +900.00/m);
  });

  it("shows a deposit's rate, and refuses what it cannot answer", async () => {
    expect(await get('/accounts/s')).to.include({ rate: '5.8', aer: '5.96', apr: null, next_payment: null });
    const replies = [
      await api.get('/accounts/s/schedule'),
      await api.get('/accounts/nobody/settlement'),
      await api.get('/accounts/b30/settlement?on=2025-01-01'),
      await api.post('/products/none/quote', { amount: '1' }),
      await api.post('/products/loan/quote', { amount: '100', colour: 'red' }),
      await api.post('/accounts', { account: 'free', product: 'saver', amount: '100' }),
      await api.get('/accounts/free'),
    ];
    expect(replies.map(outcome)).to.eql([
      '422 not_a_loan',
      '404 unknown_account',
      '400 invalid_input',
      '404 unknown_product',
      '400 invalid_input',
      '422 not_a_loan',
      '404 unknown_account',
    ]);
  });

  it("lends only within a service's limit, and a large sum only once approved", async () => {
    const service = await web.as(bank, 'service');
    const lend = async (who, account, amount) =>
      (await who.post('/accounts', { account, product: 'loan', amount })).status;
    const statuses = [
      await lend(service, 'x', '500.01'),
      await lend(service, 'x', '500'),
      await lend(api, 'y', '20000.01'),
    ];
    expect(statuses).to.eql([403, 201, 202]);
  });

  it('pays a loan out, follows its quote, keeps its APR, and closes on its settlement figure', async () => {
    const viewer = await web.as(bank, 'viewer');
    const { body: quote } = await viewer.post('/products/loan/quote', { amount: '2500' });
    await api.post('/accounts', { account: 'l', product: 'loan', linked_account: 'c', amount: '2500' });
    expect(await api.balance('c')).to.equal('11475.00');
    expect((await get('/accounts/l/schedule')).schedule).to.eql(quote.schedule);

    await api.post('/settings', { product: 'loan', key: 'fee', value: '90' });
    await halt(bank);
    await advance(bank, '2026-02-03');
    const { date, amount } = quote.schedule[1];
    expect(await get('/accounts/l')).to.deep.include({
      apr: quote.apr,
      next_payment: { date, amount },
      days_past_due: 0,
    });
    expect((await get('/accounts/l/schedule')).schedule).to.eql(quote.schedule.slice(1));

    await api.post('/settings', { account: 'l', key: 'rate', value: '20', at: '2026-02-20' });
    const figure = await get('/accounts/l/settlement?on=2026-03-04');
    await advance(bank, '2026-03-04');
    expect((await api.pay({ to: 'l', amount: figure.amount })).status).to.equal(201);
    expect(await get('/accounts/l')).to.include({ status: 'closed', balance: '0.00', next_payment: null });
    expect((await get('/accounts/l/schedule')).schedule).to.eql([]);
    await expectVerified(bank);
  });

  it('keeps the APR of an opening, though a change that it counted on is withdrawn', async () => {
    const { body: rise } = await api.post('/settings', {
      product: 'loan',
      key: 'rate',
      value: '30',
      at: '2026-06-01',
    });
    const { body: quote } = await api.post('/products/loan/quote', { amount: '2000' });
    await api.post('/accounts', { account: 'kept', product: 'loan', amount: '2000' });
    await command(bank, 'withdrawal', { setting: rise.cause_id });
    expect((await api.post('/products/loan/quote', { amount: '2000' })).body.apr).to.not.equal(quote.apr);
    expect((await get('/accounts/kept')).apr).to.equal(quote.apr);
  });

  it('asks for an instalment before its days of grace end, and for what will fall due while there are arrears', async () => {
    const terms = { product: 'loan', balance: '1000', opened: '2025-12-03', instalment: '300' };
    const behind = await runBank(fleet.banks, {
      start: '2026-01-01',
      end: '2026-01-05',
      products: { loan: { rules: 'loan', rate: '36.5', term_months: 12, collection: 'awaited' } },
      accounts: [
        { account: 'grace', ...terms },
        { account: 'last', ...terms, term_months: 1 },
        { account: 'arrears', ...terms, grace_days: 0 },
      ],
    });
    const reader = await web.as(behind);
    const read = async (path) => (await reader.get(`/accounts/${path}`)).body;
    for (const [name, amount] of [
      ['grace', '300.00'],
      ['last', '1004.00'],
    ]) {
      expect((await read(name)).next_payment).to.eql({ date: '2026-01-05', amount });
      expect((await read(`${name}/schedule`)).schedule[0]).to.include({ date: '2026-01-05', amount });
    }
    expect((await read('last/schedule')).schedule[0]).to.include({ interest: '4.00', principal: '1000.00' });
    await advance(behind, '2026-02-05');
    expect(await read('arrears')).to.deep.include({
      arrears: '600.00',
      next_payment: { date: '2026-03-03', amount: '300.00' },
    });
    await advance(behind, '2026-03-03');
    expect((await read('arrears')).arrears).to.equal('900.00');
  });

  it('quotes from a scenario on the command line, with no database', async () => {
    const words = ['quote', 'mortgage', '1200', 'rate=0', 'term_months=2', '--scenario', save({})];
    const { stdout, stderr } = await daybook({ DATABASE_URL: 'no database' }, ...words);
    expect(stdout, stderr).to.match(
      /2026-03-01 +600.00 +0.00 +600.00 +0.00\n\nTotal payable: 1,200.00\nAPR: 0.00%/,
    );
  });
});
