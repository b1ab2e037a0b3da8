import { expect } from 'chai';
import { cashFlowsOf } from '#src/analysis/risk/drill.js';
import { CASES } from '#src/analysis/risk/pack.js';
import { defineProduct, loan, parseDay } from '#src/rules/index.js';
import { addMonths } from '#src/values/calendar/day.js';
import { custom } from '../../support/products.js';
import { filled, useRisk } from '../../support/risk.js';
import { all, expectErrors } from '../../support/scenario-files.js';

const TODAY = parseDay('2026-01-01');
const daysTo = (months) => addMonths(TODAY, months) - TODAY;

/** Sterling's, written out apart from the code under test. */
function shock(name, years) {
  const [near, far] = [4.25 * Math.exp(-years / 4), 2.5 * (1 - Math.exp(-years / 4))];
  const [steepener, flattener] = [0.9 * far - 0.65 * near, 0.8 * near - 0.6 * far];
  return {
    base: 0,
    parallel_up: 2.75,
    parallel_down: -2.75,
    steepener,
    flattener,
    short_up: near,
    short_down: -near,
  }[name];
}

/** `flowsIn(case)` gives `[days, amount]` for each flow, with net cash among them. */
function expectValues(
  pack,
  flowsIn,
  { rateAt = (name, years) => 4 + shock(name, years), within = 0.011 } = {},
) {
  for (const name of CASES) {
    const worth = ([days, amount]) => amount * Math.exp(((-rateAt(name, days / 365) / 100) * days) / 365);
    const value = flowsIn(name).reduce((sum, flow) => sum + worth(flow), 0);
    expect(Number(pack.eve[name]), name).to.be.closeTo(value, within);
  }
}

const one = (product, balance, more) => ({
  products: { p: product },
  accounts: [{ account: 'a', product: 'p', balance, ...more }],
});

const BOND = { rules: 'term_deposit', rate: '5', term_months: 24, apply: 'maturity' };
const BULLET = {
  rules: 'loan',
  rate: '9',
  fixed_rate: '3.65',
  fixed_months: 24,
  term_months: 60,
  repayment: 'interest_only',
};

const PLUGINS = [
  defineProduct({
    ...loan,
    name: 'reset',
    repricing: ({ account }) => ({ fixedUntil: addMonths(account.opened, 6) }),
  }),
  custom({ name: 'silent', particulars: () => ({ matures: parseDay('2027-01-01') }) }),
  custom({ name: 'muddled', repricing: () => ({ fixedUntil: '2027-01-01' }) }),
];

describe("a risk pack's value", () => {
  const { place, ask, measure, packOf } = useRisk({ plugins: PLUGINS });

  it("discounts a fixed loan's instalments until its fix ends, and then its balance, each at its own date", async () => {
    const pack = await packOf(one(BULLET, '10000'), { curve: { '1y': '3', '3y': '5' } });
    const interest = Array.from({ length: 24 }, (_, month) => [
      daysTo(month + 1),
      daysTo(month + 1) - daysTo(month),
    ]);
    const rateAt = (name, years) => Math.max(3, 2 + years) + shock(name, years);
    expectValues(pack, () => [[0, -10_000], ...interest, [730, 10_000]], { rateAt });
    expect(filled(pack.gap, 'net')).to.eql({ overnight: '-10000.00', '18m-2y': '10000.00' });
    expect(filled(pack.ladder, 'assets')).to.eql({ '4y-5y': '10000.00' });
    expect(pack.products[0].defaults).to.eql([
      'reprices when its fix ends',
      'no prepayment',
      'all is retained',
    ]);
  });

  it('ends a term deposit at its maturity, though it would roll over or pay a linked account', async () => {
    const products = {
      rolls: { ...BOND, at_maturity: 'roll_over' },
      pays: BOND,
      pot: { rules: 'savings', rate: '0' },
    };
    const accounts = [
      { account: 'pot', product: 'pot' },
      { account: 'r', product: 'rolls', balance: '1000' },
      { account: 'p', product: 'pays', balance: '3000', linked_account: 'pot' },
    ];
    const pack = await packOf(
      { products, accounts },
      { floor: 'pra', curve: { '1y': '0.5' }, tier_1: '500' },
    );
    const rateAt = (name, years) => Math.max(0.5 + shock(name, years), -1 + 0.05 * years);
    expectValues(
      pack,
      () => [
        [0, 4000],
        [730, -4400],
      ],
      { rateAt },
    );
    expect(filled(pack.ladder, 'interest')).to.eql({ '18m-2y': '-400.00' });
    const loss = (-Number(pack.eve_change.parallel_down)).toFixed(2);
    expect(pack.outliers.eve).to.eql({
      shock: 'parallel_down',
      loss,
      percent: (loss / 5).toFixed(2),
      limit: '15',
      is_outlier: true,
    });
  });

  it('reprices a tracker at once, or when the lags between it and the market have ended', async () => {
    const products = {
      quick: { rules: 'loan', rate: { tracks: 'base' }, term_months: 12 },
      slow: {
        rules: 'notice',
        notice_days: 95,
        apply: 'annually',
        rate: { tracks: 'late', cuts_after_days: 10 },
      },
    };
    const accounts = [
      { account: 'q', product: 'quick', balance: '500' },
      { account: 's', product: 'slow', balance: '10000', rate: { margin: '3.65' } },
    ];
    const pack = await packOf({
      policy: { late: { tracks: 'base', rises_after_days: 30 } },
      products,
      accounts,
    });
    expectValues(pack, () => [
      [0, 10_000],
      [40, -10_080],
    ]);
    expect(filled(pack.gap, 'liabilities')).to.eql({ '1m-3m': '-10000.00' });
    expect(filled(pack.ladder, 'liabilities')).to.eql({ '3m-6m': '-10000.00' });
  });

  it('runs a core off evenly at its average life, and flags one that its pass-through contradicts', async () => {
    const behaviour = { p: { kind: 'retail', core: '69', life_years: '1' } };
    const pack = await packOf(one({ rules: 'savings', rate: '3.65' }, '10000'), {
      behaviour,
      pass_through: { p: '40' },
    });
    const parts = Array.from({ length: 23 }, (_, month) => {
      const interest = (300 * (23 - month) * (daysTo(month + 1) - daysTo(month))) / 10_000;
      return [daysTo(month + 1), -300 - interest];
    });
    expectValues(pack, () => [[0, 6900], ...parts]);
    expect(filled(pack.ladder, 'liabilities')).to.eql({ overnight: '-10000.00' });
    expect(pack.notes.join()).to.contain('above 100 less its pass-through of 40%');
  });

  it("takes prepayment at each month's end, with Basel's multiplier, and earns on what is left each day", async () => {
    const pack = await packOf(one(BULLET, '10000'), { behaviour: { p: { prepayment: '10' } } });
    expectValues(pack, (name) => {
      const multiplier =
        name === 'base' ? 1 : ['parallel_up', 'steepener', 'short_up'].includes(name) ? 0.8 : 1.2;
      const flows = [[0, -10_000]];
      let owed = 10_000;
      for (let month = 1; month <= 24; month += 1) {
        const [before, days] = [owed, daysTo(month) - daysTo(month - 1)];
        owed *= (1 - 0.1 * multiplier) ** (1 / 12);
        flows.push(
          [daysTo(month) - 1, before - owed],
          [daysTo(month), (before * (days - 1) + owed) / 10_000],
        );
      }
      return [...flows, [730, owed]];
    });
    expect(filled(pack.ladder, 'assets')).to.eql({ '4y-5y': '10000.00' });
  });

  it('keeps a literal rate to maturity, or not at all, as the file says', async () => {
    const book = one({ rules: 'loan', rate: '3.65', term_months: 36, repayment: 'interest_only' }, '10000');
    const gapWith = async (reprices) =>
      filled((await packOf(book, { behaviour: { p: { reprices } } })).gap, 'assets');
    expect(await gapWith('never')).to.eql({ '2y-3y': '10000.00' });
    expect(await gapWith('at_once')).to.eql({ overnight: '10000.00' });
  });

  it("sets a swap's legs apart, each with the notional, which is in no balance and no ladder", async () => {
    const swap = {
      rules: 'swap',
      notional: '10000',
      pays: '3.65',
      receives: { tracks: 'base' },
      term_months: 12,
    };
    const pack = await packOf(one(swap, '0'));
    const coupons = Array.from({ length: 12 }, (_, month) => [
      daysTo(month + 1),
      daysTo(month) - daysTo(month + 1),
    ]);
    expectValues(pack, () => [[0, 10_000], ...coupons, [365, -10_000]]);
    expect(filled(pack.gap, 'swaps')).to.eql({ overnight: '10000.00', '9m-1y': '-10000.00' });
    expect(filled(pack.ladder, 'net')).to.eql({});
    expect(pack.balance_sheet.assets).to.equal('0.00');
    expect(pack.products[0].income_change.parallel_up).to.equal('275.00');
  });

  it('takes arrears to be paid today, and every later instalment on its day, even of a frozen loan', async () => {
    const book = one({ ...BULLET, fixed_rate: '0' }, '10000', { opened: '2025-12-01', arrears: '250' });
    const { risk } = await measure({
      ...book,
      commands: [{ at: '2026-01-01', command: 'freeze', account: 'a' }],
    });
    const flows = await all(cashFlowsOf(place.banks, risk));
    expect(flows.map(({ date, amount }) => `${date} ${amount}`)).to.eql([
      '2026-01-01 250.00',
      '2027-12-01 9750.00',
    ]);
  });

  it("asks a plugin's rules when it reprices, and says so where they do not tell", async () => {
    const products = {
      reset: { rules: 'reset', rate: '3', term_months: 60, repayment: 'interest_only' },
      silent: { rules: 'silent' },
    };
    const accounts = Object.keys(products).map((product) => ({ account: product, product, balance: '100' }));
    const pack = await packOf({ products, accounts });
    expect(filled(pack.gap, 'net')).to.eql({ '3m-6m': '100.00', '9m-1y': '-100.00' });
    expect(pack.products[1].defaults).to.include('its rules do not say when it reprices');
    await expectErrors(ask(one({ rules: 'muddled' }, '1')), 'account a: muddled@1 repricing');
  });
});
