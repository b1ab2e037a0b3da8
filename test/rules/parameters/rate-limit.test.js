import { expect } from 'chai';
import { Calendar } from '#src/values/calendar/calendar.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { Parameters } from '#src/rules/parameters/parameters.js';
import { command } from '../../support/bank.js';
import { bankWith } from '../../support/rules.js';
import { settledBank, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

const BEYOND = 'beyond the limit of 2000%';
const SAVER = { rules: 'savings', rate: '1' };
const TENFOLD = { tracks: 'base', share: '1000' };
const market = { base: { '2026-01-01': '1', '2026-06-01': '201' } };

describe('the limit on rates', () => {
  const place = useBanks();

  it('is 2,000% either side of zero', () => {
    for (const rate of ['2000', '-2000']) bankWith({ ...SAVER, rate });
    for (const rate of ['2000.000001', '-2001', '100000'])
      expect(() => bankWith({ ...SAVER, rate })).to.throw(BEYOND);
  });

  for (const [what, product, account, more] of [
    ['a tier', { tiers: [{ from: '1', rate: '2001' }] }],
    ["an account's own rate", {}, { rate: '2001' }],
    ['a series', {}, {}, { market: { base: { '2026-01-01': '2001' } } }],
    ['a rate that is derived from the start', { rate: { tracks: 'base', spread: '2000' } }],
    ["a product's tracking rate, later on", { rate: TENFOLD }],
    ["an account's tracking rate, later on", {}, { rate: TENFOLD }],
    ['a policy, later on', {}, {}, { policy: { steep: TENFOLD } }],
    ["the treasury's rate, later on", {}, {}, { treasury: { cash_rate: TENFOLD } }],
  ]) {
    it(`refuses a scenario for ${what}`, () => {
      expect(() => bankWith({ ...SAVER, ...product }, account, { market, ...more })).to.throw(BEYOND);
    });
  }

  it('refuses a setting, an opening, and a publication that would take a product beyond it', async () => {
    const bank = await settledBank(place.banks, {
      end: '2026-01-02',
      market: { base: { '2025-01-01': '1' } },
      products: { p: { ...SAVER, rate: TENFOLD } },
      accounts: [],
    });
    for (const [kind, input] of [
      ['setting', { product: 'p', key: 'rate', value: '100000' }],
      ['opening', { account: 'a', product: 'p', rate: '2001' }],
      ['publication', { series: 'base', rate: '2001' }],
      ['publication', { series: 'base', rate: '201' }],
    ]) {
      const failure = await failureOf((async () => command(bank, kind, input))());
      expect(failure.message).to.include(BEYOND);
    }
    await command(bank, 'publication', { series: 'base', rate: '200' });
  });

  it('does not stop a rate that a bank had already stored', () => {
    const point = { at: 0, ordinal: 0 };
    const settings = Object.entries({ rules: 'savings@1', rate: '5000' }).map(([key, value]) => {
      return { ...point, cause: null, scope: 'product', subject: 'p', key, value };
    });
    const frame = {
      currency: { code: 'GBP', decimals: 2 },
      calendar: new Calendar('UTC'),
      catalogue: new Catalogue(),
    };
    const parameters = new Parameters({ ...frame, settings, publications: [] });
    expect(parameters.terms('p', 'savings@1', point, null).rate).to.equal(5_000_000_000n);
  });
});
