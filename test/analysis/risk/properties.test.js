import { expect } from 'chai';
import fc from 'fast-check';
import { forkBank } from '#src/analysis/fork/fork.js';
import { originOf } from '#src/analysis/fork/origin.js';
import { accountsBehind, cashFlowsOf } from '#src/analysis/risk/drill.js';
import { CASES } from '#src/analysis/risk/pack.js';
import { runShardJob } from '#src/postgres/sweep/run.js';
import { readTimeline } from '#src/postgres/timeline/timeline.js';
import { TestBank } from '#src/testing/index.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { beginBank } from '../../support/bank.js';
import { minorUnits } from '../../support/journal.js';
import { FIRST_DAY, useRisk } from '../../support/risk.js';
import { all } from '../../support/scenario-files.js';
import { seenWith, settle, step } from '../../support/stepping.js';

/** To try more: RISK_SEEDS=100-200. */
const [FIRST, LAST] = (process.env.RISK_SEEDS ?? '1-2').split('-').map(Number);

const PRODUCTS = {
  current: { rules: 'current', rate: '0.1', overdraft_limit: '900000', overdraft_rate: '19.9' },
  saver: { rules: 'savings', rate: '1.5', day_count: '30/360' },
  notice: { rules: 'notice', rate: { tracks: 'base', share: '60', rises_after_days: 45 }, notice_days: 35 },
  bond: { rules: 'term_deposit', rate: '4', term_months: 30, at_maturity: 'roll_over_principal' },
  fix: {
    rules: 'loan',
    rate: { tracks: 'base', spread: '3' },
    fixed_rate: '4.2',
    fixed_months: 36,
    term_months: 90,
  },
  personal: { rules: 'loan', rate: '8', term_months: 40, repayment: 'equal_principal', day_count: 'act/act' },
};

const FILE = {
  curve: { '3m': '-1.4', '2y': '1', '10y': '4' },
  floor: 'pra',
  pass_through: { current: '0', saver: '30' },
  behaviour: {
    current: { kind: 'transactional', core: '77', life_years: '3.3' },
    notice: { kind: 'retail', core: '33.3', life_years: '2' },
    bond: { attrition: '7' },
    fix: { prepayment: '12', retention: '60' },
    personal: { prepayment: '90', reprices: 'never' },
  },
};

function bookOf(seed) {
  const account = fc.record({
    pennies: fc.integer({ min: 1, max: 2 ** 26 }),
    age: fc.nat(700),
    isOverdrawn: fc.boolean(),
  });
  const [{ days, some }] = fc.sample(
    fc.record({ days: fc.nat(45), some: fc.array(account, { minLength: 18, maxLength: 18 }) }),
    { seed, numRuns: 1 },
  );
  const start = parseDay(FIRST_DAY.start);
  const accounts = some.map(({ pennies, age, isOverdrawn }, index) => {
    const product = Object.keys(PRODUCTS)[index % 6];
    const balance = `${product === 'current' && isOverdrawn ? '-' : ''}${(pennies / 100).toFixed(2)}`;
    return {
      account: `a${index}`,
      product,
      balance,
      opened: formatDay(start - age),
      ...(index === 4 && { linked_account: 'a1' }),
    };
  });
  return { ...FIRST_DAY, end: formatDay(start + days), products: PRODUCTS, accounts };
}

const sum = (amounts) => amounts.reduce((total, amount) => total + minorUnits(amount), 0n);

describe('any risk pack', () => {
  const { place, measure, packOf } = useRisk();

  for (let seed = FIRST; seed <= LAST; seed += 1) {
    it(`has a gap, a ladder and cash flows that sum to the balance sheet (seed ${seed})`, async () => {
      const book = bookOf(seed);
      const bank = new TestBank(book).runUntil(book.end);
      const { risk, pack } = await measure(book, FILE);
      const flows = await all(cashFlowsOf(place.banks, risk));
      const balances = book.accounts.map(({ account }) => bank.account(account).balance);
      const postings = book.accounts.flatMap(({ account }) => bank.postings(account));
      const cash = sum(
        postings.filter(({ ledger_account }) => ledger_account === 'cash').map(({ amount }) => amount),
      );

      for (const [index, { account }] of book.accounts.entries())
        expect(
          sum(flows.filter((each) => each.account === account).map(({ principal }) => principal)),
          account,
        ).to.equal(-minorUnits(balances[index]));
      for (const buckets of [pack.gap, pack.ladder]) {
        expect(sum(buckets.map(({ assets }) => assets))).to.equal(
          -sum(balances.filter((each) => each.startsWith('-'))),
        );
        expect(sum(buckets.map(({ net }) => net))).to.equal(cash - sum(balances));
        expect(buckets.at(-1).cumulative).to.equal(pack.balance_sheet.net);
      }
      const worth = flows.reduce(
        (total, { present_value }) => total + Number(present_value),
        Number(cash) / 100,
      );
      expect(worth).to.be.closeTo(Number(pack.eve.base), 0.04);
    });

    it(`is not changed by a shock of no size (seed ${seed})`, async () => {
      const pack = await packOf(bookOf(seed), { ...FILE, shocks: { parallel: '0', short: '0', long: '0' } });
      for (const { eve_change, income_change } of [pack, pack.treasury, ...pack.products])
        for (const name of CASES)
          expect([eve_change[name], income_change[name]], name).to.eql(['0.00', '0.00']);
    });
  }

  it('has accounts behind each figure, which add up to it', async () => {
    const { risk, pack } = await measure(bookOf(FIRST), FILE);
    const behind = (query) => accountsBehind(place.banks, risk, { shock: 'base', limit: 2, ...query });
    for (const { product, eve, eve_change, income } of pack.products) {
      const value = await behind({ figure: 'eve', shock: 'steepener', product });
      expect(value, product).to.include({ accounts: 3, amount: eve.steepener });
      expect(Number(value.change)).to.be.closeTo(Number(eve_change.steepener), 0.011);
      expect(Math.abs(value.data[0].change)).to.be.at.least(Math.abs(value.data[1].change));
      expect(Number((await behind({ figure: 'income', product })).amount), product).to.be.closeTo(
        Number(income.base),
        0.5,
      );
    }
    for (const figure of ['gap', 'ladder']) {
      const { bucket, net } = pack[figure][6];
      expect(Number((await behind({ figure, bucket })).amount)).to.be.closeTo(Number(net), 0.07);
    }
  });

  it('is the same from a scenario and from its stored bank in small parts, at rest and halfway through a pass', async () => {
    const end = '2026-02-01';
    const book = { ...bookOf(FIRST), start: '2026-01-30', end };
    // An instalment, a rollover, a rate, an opening and payments fall due as the pass begins.
    book.market = { base: { '2025-01-01': '3.65', [end]: '5' } };
    book.payments = [{ at: end, to: 'payer', amount: '700' }];
    book.commands = [{ at: end, command: 'pay', from: 'payer', to: 'new', amount: '40' }];
    book.accounts.push(
      { account: 'payer', product: 'current', balance: '5000' },
      { account: 'new', product: 'saver', balance: '300', opened: end },
      { account: 'due', product: 'fix', balance: '90000', opened: '2025-06-01', linked_account: 'payer' },
      { account: 'ends', product: 'bond', balance: '50000', opened: '2023-08-01', linked_account: 'a1' },
    );
    const figures = ({ name: _name, title: _title, source: _source, ...rest }) => rest;
    const expected = figures(await packOf(book, FILE));
    const split = seenWith(place.banks, { shardSize: 4 });
    const bank = await beginBank(split, book);
    for (;;) {
      const { swept, today } = await readTimeline(bank.database.pool, bank);
      if (swept && today === parseDay(book.end)) {
        await runShardJob(bank, swept.id, { first: 1, last: 7 });
        break;
      }
      await step(bank);
    }
    expect(figures(await packOf(bank, FILE, split)), 'halfway').to.eql(expected);
    const levels = async (name) =>
      originOf(await forkBank(place.banks, bank, name, { balance_sheet: 'constant' })).levels;
    const held = await levels('halfway');
    expect(figures(await packOf(await settle(bank), FILE, split))).to.eql(expected);
    expect(held, 'the levels of a fork').to.eql(await levels('at-rest'));
  });
});
