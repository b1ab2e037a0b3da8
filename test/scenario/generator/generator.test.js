import { expect } from 'chai';
import { addMonths, parseDay } from '#src/values/calendar/day.js';
import { generatedPayments } from '#src/scenario/generator/payments.js';
import { planIn } from '#src/scenario/generator/plan.js';
import { BASE, expectErrors, load } from '../../support/scenario-files.js';

const BOOK = {
  time_zone: 'Europe/London',
  products: {
    ...BASE.products,
    current: { rules: 'current', rate: 0 },
    bond: { rules: 'term_deposit', rate: 4, term_months: 12 },
  },
  generate: { accounts: { saver: 50, current: 50, bond: 100, mortgage: 100 }, payments_per_day: 20 },
};

describe('a generated book', () => {
  let book;
  before(async () => (book = await load(BOOK)));

  it('has the accounts and payments that were asked for', () => {
    expect(new Set(book.openings.map(({ account }) => account)).size).to.equal(300);
    expect(book.openings.filter(({ product }) => product === 'bond')).to.have.length(100);
    expect(book.payments).to.have.length(20 * 365);
    expect(book.payments.every(({ at }) => at > Date.parse(BASE.start) && at < book.end)).to.equal(true);
  });

  it('depends on the seed, and not on the order of keys', async () => {
    const accounts = Object.fromEntries(Object.entries(BOOK.generate.accounts).reverse());
    const week = { ...BOOK, end: '2026-01-08', generate: { ...BOOK.generate, accounts } };
    expect((await load(week)).openings).to.deep.equal(book.openings);
    const other = await load({ ...week, seed: 2 });
    expect(other.openings[0].balance).not.to.equal(book.openings[0].balance);
    expect(other.payments[0]).not.to.deep.equal(book.payments[0]);
  });

  it('has its terms under way, and ending at spread dates', () => {
    for (const [product, months] of Object.entries({ bond: 12, mortgage: 300 })) {
      const ends = book.openings
        .filter((row) => row.product === product)
        .map(({ opened }) => addMonths(opened, months));
      expect(Math.min(...ends)).to.be.above(parseDay(BASE.start));
      expect(new Set(ends).size).to.be.above(75);
    }
    expect(book.openings.every(({ product, balance }) => balance < 0n === (product === 'mortgage'))).to.equal(
      true,
    );
  });

  it('pays only between accounts that can, and nearly always has the money', () => {
    const liquid = book.openings.filter(({ product }) => product === 'saver' || product === 'current');
    const balances = new Map([
      [null, 10n ** 15n],
      ...liquid.map(({ account, balance }) => [account, balance]),
    ]);
    let refused = 0;
    for (const { from, to, amount } of book.payments) {
      expect(balances.has(from) && balances.has(to) && from !== to && amount > 0n).to.equal(true);
      if (balances.get(from) < amount) refused += 1;
      else balances.set(from, balances.get(from) - amount).set(to, balances.get(to) + amount);
    }
    expect(refused).to.be.below(book.payments.length / 50);
  });

  it('goes on past its end, from what the bank keeps, as if it had never stopped', async () => {
    const { simulation, seed, calendar, payments } = await load({ ...BOOK, end: '2026-01-05' });
    const plan = planIn(JSON.parse(JSON.stringify(simulation)));
    const later = generatedPayments(plan, seed, calendar, plan.until, plan.until + 3);
    expect([...payments, ...later]).to.deep.equal(book.payments.slice(0, 7 * 20));
  });

  it('takes no id that the files have', async () => {
    const generate = { accounts: { saver: 3 } };
    const ids = async (...given) => (await load(...given)).openings.map(({ account }) => account);
    const csv = ['account,product', ...(await ids({ generate })).map((id) => `${id},saver`)].join('\n');
    for (const bytes of [csv, Buffer.from(`\uFEFF${csv}`, 'utf16le')]) {
      expect(new Set(await ids({ generate, accounts: 'a.csv' }, { 'a.csv': bytes })).size).to.equal(6);
    }
  });

  it('pays between the given accounts where it makes none that can', async () => {
    const accounts = ['saver', 'saver', 'mortgage'].map((product, n) => ({
      account: `a${n}`,
      product,
      balance: 500,
    }));
    const { payments } = await load({ accounts, generate: { payments_per_day: 1 } });
    expect(new Set(payments.flatMap(({ from, to }) => [from, to]))).to.deep.equal(
      new Set(['a0', 'a1', null]),
    );
    await expectErrors(
      load({ generate: { accounts: { mortgage: 1 }, payments_per_day: 1 } }),
      'needs accounts',
    );
  });

  it('is only of products that exist', () =>
    expectErrors(
      load({ generate: { accounts: { savr: 1 } } }),
      '(generate.accounts.savr): is not a product',
    ));
});
