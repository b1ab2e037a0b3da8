import { expect } from 'chai';
import { halt, runBank } from '../support/bank.js';
import { outcome, SHOP, useWeb } from '../support/web.js';

const SAVERS = Array.from({ length: 150 }, (_, index) => `s${String(index).padStart(3, '0')}`);

describe('commands and reads over HTTP', () => {
  const { fleet, web } = useWeb();

  async function everyPage(api, path, field = 'data') {
    const all = [];
    for (let after = ''; after !== null;) {
      const { body } = await api.get(`${path}&after=${encodeURIComponent(after)}`);
      all.push(...body[field]);
      after = body.next;
    }
    return all;
  }

  describe('on a bank that has run over a month end', () => {
    let api;

    before(async () => {
      const bank = await runBank(fleet.banks, {
        start: '2026-01-29',
        end: '2026-02-03',
        market: { base: { '2025-12-01': '4', '2026-02-02': '5' } },
        policy: { slow: { tracks: 'base', rises_after_days: 14 } },
        products: {
          saver: { rules: 'savings', rate: '3.65' },
          tracker: { rules: 'savings', rate: { tracks: 'slow', spread: '-1' } },
          mortgage: { rules: 'loan', rate: '4', term_months: 12 },
        },
        accounts: [
          ...SAVERS.map((account) => ({ account, product: 'saver', balance: '10000' })),
          { account: 't_1', product: 'tracker' },
          { account: 'tx1', product: 'tracker' },
          { account: 'loan', product: 'mortgage', balance: '1200' },
        ],
        payments: [
          { at: '2026-01-30T09:00', from: 's000', to: 't_1', amount: '5000', reference: 'rent' },
          { at: '2026-01-30T10:00', from: 's001', amount: '1' },
          { at: '2026-02-02T09:00', to: 's000', amount: '7' },
        ],
      });
      api = await web.as(bank);
    });

    it('pages through accounts, each once, by product and by prefix', async () => {
      const names = async (query) =>
        (await everyPage(api, `/accounts?${query}`)).map(({ account }) => account);
      expect(await names('limit=51')).to.eql(['loan', ...SAVERS, 't_1', 'tx1']);
      expect(await names('limit=1&product=tracker')).to.eql(['t_1', 'tx1']);
      expect(await names('prefix=t_')).to.eql(['t_1']);
      expect((await api.get('/accounts/s002')).body).to.include({ balance: '10003.00', accrued: '2.000600' });
    });

    it('pages through events and payments, the newest first', async () => {
      const events = await everyPage(api, '/events?limit=60');
      expect(events.map(({ id }) => id)).to.eql(
        [...new Set(events.map(({ id }) => id))].sort((a, b) => b - a),
      );
      for (const kind of ['day', 'payment', 'publication', 'continuation']) {
        const expected = events.filter((event) => event.kind === kind);
        expect(await everyPage(api, `/events?limit=2&kind=${kind}`)).to.eql(expected).and.not.be.empty;
      }
      const payments = await everyPage(api, '/payments?limit=2');
      expect(payments.map(({ amount }) => amount)).to.eql(['7.00', '1.00', '5000.00']);
    });

    it('gives, for every period, a statement whose postings lead from one balance to the other', async () => {
      const booked = { '01-29': 10_000, '01-30': -5000, '02-01': 2, '02-02': 7 };
      const days = ['01-28', '01-29', '01-30', '01-31', '02-01', '02-02', '02-09'];
      const where = (test) => Object.entries(booked).flatMap(([day, amount]) => (test(day) ? amount : []));
      const total = (test) => where(test).reduce((sum, amount) => sum + amount, 0);
      for (const from of days) {
        for (const to of days.filter((day) => day >= from)) {
          const { body } = await api.get(`/accounts/s000/statement?from=2026-${from}&to=2026-${to}`);
          const figures = [
            body.opening_balance,
            ...body.postings.map(({ amount }) => amount),
            body.closing_balance,
          ];
          expect(figures.map(Number), `${from} to ${to}`).to.eql([
            total((day) => day < from),
            ...where((day) => day >= from && day <= to),
            total((day) => day <= to),
          ]);
        }
      }
      const postings = await everyPage(api, '/accounts/s000/statement?limit=1', 'postings');
      expect(postings.map(({ balance }) => balance)).to.eql(['10000.00', '5000.00', '5002.00', '5009.00']);
      expect(postings[1]).to.include({ counterparty: 't_1', reference: 'rent', cause_kind: 'payment' });
      expect((await api.get('/accounts/tx1/statement')).body).to.deep.include({
        postings: [],
        closing_balance: '0.00',
      });
    });

    it("totals a day's effects, and lists only the first of them", async () => {
      const days = (await api.get('/events?kind=day')).body.data;
      const { body } = await api.get(`/events/${days.find(({ at }) => at.startsWith('2026-02-01')).id}`);
      expect(body.postings).to.have.length(100);
      expect(body.totals.postings).to.eql([
        { product: 'saver', step: 'apply', count: 150, amount: '448.99' },
        { product: 'tracker', step: 'apply', count: 1, amount: '0.82' },
      ]);
    });

    it('explains a posting, and reports income and the ledger', async () => {
      const { postings } = (await api.get('/accounts/s002/statement?from=2026-02-01')).body;
      const { interest, causes } = (await api.get(`/postings/${postings[0].id}`)).body;
      expect([interest.accrual, causes.at(-1).kind]).to.eql(['3.000000', 'day']);
      const { periods } = (await api.get('/reports/income?from=2026-02-01&period=quarter')).body;
      expect(periods.map(({ period, days }) => [period, days])).to.eql([['2026-Q1', 2]]);
      const ledger = await api.get('/reports/trial-balance?day=2026-01-31');
      expect(ledger.body).to.include({ day: '2026-01-31', balanced: true });
    });

    it('shows a root with what is parked under it', async () => {
      const { cause_id } = (await api.get('/accounts/loan')).body;
      const { body } = await api.get(`/events/${cause_id}`);
      expect(body).to.include({ kind: 'opening', status: 'waiting' });
      expect(body.continuations.map(({ at }) => at)).to.eql(['2026-02-28T00:00:00.000Z']);
      expect((await api.get(`/events/${body.continuations[0].id}`)).body).to.deep.include({ postings: [] });
    });

    it('shows the rates to come from a lag and from a setting, until that is withdrawn', async () => {
      const coming = async (product) =>
        (await api.get(`/products/${product}`)).body.upcoming.map(({ at, rate }) => `${at} ${rate}`);
      const set = await api.post('/settings', {
        product: 'saver',
        key: 'rate',
        value: 2.5,
        at: '2026-03-01',
      });
      const { data } = (await api.get('/products')).body;
      expect(data.map(({ product, rate }) => `${product} ${rate}`)).to.eql([
        'mortgage 4',
        'saver 3.65',
        'tracker 3',
      ]);
      expect(await coming('tracker')).to.eql(['2026-02-16T12:00:00.000Z 4']);
      expect(await coming('saver')).to.eql(['2026-03-01T00:00:00.000Z 2.5']);
      expect((await api.get(`/events/${set.body.cause_id}`)).body.settings).to.have.length(1);
      const settings = (await api.get('/settings')).body.data;
      expect([settings[0].value, await everyPage(api, '/settings?limit=2')]).to.eql([2.5, settings]);
      expect((await api.get('/settings?upcoming=true')).body.data.map(({ value }) => value)).to.eql([2.5]);
      expect(outcome(await api.post(`/settings/${set.body.cause_id}/withdrawal`))).to.equal('201');
      expect(await coming('saver')).to.eql([]);
    });
  });

  describe('on a small bank', () => {
    let bank;
    let api;

    before(async () => {
      bank = await runBank(fleet.banks, SHOP);
      api = await web.as(bank, 'maker', 'Maker One');
    });

    it('opens, adjusts, freezes and closes an account, with the person on each event', async () => {
      const adjustment = { account: 'c/1', amount: '5', ledger_account: 'waivers', reason: 'sorry' };
      const replies = [
        await api.post('/accounts', { account: 'c/1', product: 'saver' }),
        await api.post('/adjustments', adjustment),
        await api.post('/accounts/c%2F1/freeze'),
        await api.post('/accounts/c%2F1/unfreeze', { reason: 'cleared' }),
        await api.post('/accounts/c%2F1/close', { to: 'b' }),
      ];
      expect(replies.map(({ status, body }) => `${status} ${body.status}`)).to.eql([
        '201 open',
        '201 undefined',
        '200 frozen',
        '200 open',
        '200 closed',
      ]);
      for (const { body } of replies) {
        expect((await api.get(`/events/${body.cause_id}`)).body.raised_by).to.equal('Maker One');
      }
      expect(await api.balance('b')).to.equal('5.00');
      expect(outcome(await api.post('/accounts', { account: 'a', product: 'saver' }))).to.equal(
        '409 account_exists',
      );
    });

    it('publishes once for a key, and applies nothing in a dry run', async () => {
      const publish = () => api.post('/publications', { series: 'base', rate: '4.25' }, 'rate');
      const { body } = await publish();
      expect((await publish()).body).to.eql(body);
      expect((await api.get(`/events/${body.cause_id}`)).body.publication).to.eql({
        series: 'base',
        rate: '4.25',
      });
      const products = { extra: { rules: 'savings', rate: '1' } };
      expect((await api.post('/apply/dry-run', { products })).body.changes).to.have.length(2);
      expect(outcome(await api.get('/products/extra'))).to.equal('404 unknown_product');
      expect(outcome(await api.post('/apply', { products }))).to.equal('201');
      expect((await api.get('/products/extra')).body.rate).to.equal('1');
    });

    it('advances the clock, and a late repeat of an old request does not stop it', async () => {
      const first = await api.post('/clock/advance', { until: '2026-01-03' }, 'first');
      await api.post('/clock/advance', { until: '2026-01-06' });
      const again = await api.post('/clock/advance', { until: '2026-01-03' }, 'first');
      expect([again.status, again.body]).to.eql([202, first.body]);
      await halt(bank);
      expect((await api.pay({ to: 'b', amount: '1' })).body.at).to.equal('2026-01-06T00:00:00.000Z');
      expect(outcome(await api.post('/clock/advance', { until: '2026-01-05' }))).to.equal('422 in_the_past');
      expect((await api.get('/accounts/c%2F1')).body).to.include({ status: 'closed', closed: '2026-01-02' });
    });
  });
});
