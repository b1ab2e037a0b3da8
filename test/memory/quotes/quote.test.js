import { expect } from 'chai';
import fc from 'fast-check';
import { fieldsOf } from '#src/core/commands/command.js';
import { MemoryBank } from '#src/memory/bank.js';
import { decidedIn, Previewed, previewOf } from '#src/memory/quotes/preview.js';
import { quote } from '#src/memory/quotes/quote.js';
import { settlementOf } from '#src/memory/quotes/schedule.js';
import { quoteInput } from '#src/memory/quotes/input.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { accrue, continueAt, post, transfer } from '#src/rules/intents.js';
import { defineProduct } from '#src/rules/product.js';
import { savings } from '#src/rules/products/savings.js';
import { documentOf } from '#src/scenario/document.js';
import { soundBlueprint } from '#src/scenario/read.js';
import { TestBank } from '#src/testing/index.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { formatAmount } from '#src/values/money/amount.js';

const START = '2026-01-01';

function bankOf(scenario, catalogue = new Catalogue()) {
  const given = documentOf({ start: START, end: '2100-01-01', ...scenario });
  const bank = new MemoryBank(soundBlueprint(given, 'quoted', catalogue), catalogue);
  return bank.runUntil(bank.now);
}

function quoteIn(bank, given) {
  return quote(decidedIn(bank), quoteInput(fieldsOf(bank.config)).parse({ product: 'p', ...given }));
}

const quoted = (p, amount, more) => quoteIn(bankOf({ products: { p } }), { amount, ...more });
const pence = (text) => Math.round(Number(text) * 100);

const loans = fc.record(
  {
    rate: fc.constantFrom('0', '4.75', '29.9', { tracks: 'slow', spread: '2' }),
    instalments: fc.integer({ min: 3, max: 20 }),
    day_count: fc.constantFrom('act/365', 'act/360', 'act/act', '30/360'),
    repayment: fc.constantFrom('level', 'exact', 'equal_principal', 'interest_only'),
    every: fc.constantFrom('1 week', '1 month', '3 months'),
    first_payment: fc.constantFrom('2026-01-09', '2026-01-31', '2026-03-15'),
    interest_only_for: fc.constantFrom(1, 2),
    fee_added: fc.constant('35'),
    early_repayment_charge: fc.constant('3'),
  },
  { requiredKeys: ['rate', 'instalments'] },
);

/** A rise is still in its lag at the start, and a change of the policy is already decided. */
const drawn = fc
  .tuple(loans, fc.boolean(), fc.integer({ min: 10_000, max: 50_000_000 }))
  .map(([terms, isFixed, amount]) => ({
    amount: (amount / 100).toFixed(2),
    scenario: {
      start: START,
      market: { base: { '2025-06-01': '3', '2025-12-25': '4' } },
      policy: { slow: { tracks: 'base', rises_after_days: 20 } },
      settings: [{ at: '2026-03-10T12:00', policy: 'slow', key: 'spread', value: '1.5' }],
      products: {
        p: { rules: 'loan', ...terms, ...(isFixed && { fixed_rate: '2', fixed_months: 4 }) },
        current: { rules: 'current', rate: '0' },
      },
    },
  }));

describe('a quote', () => {
  it('is exactly what a loan that is left alone collects', () => {
    const property = fc.property(drawn, ({ scenario, amount }) => {
      const { schedule } = quoteIn(bankOf(scenario), { amount });
      const bank = new TestBank({
        ...scenario,
        accounts: [{ account: 'c', product: 'current', balance: '9000000' }],
      });
      bank.command('opening', { account: 'l', product: 'p', linked_account: 'c', amount });
      bank.runUntil(schedule.at(-1).date);
      expect(bank.postings('l', 'instalment').map((each) => [each.value_date, each.amount])).to.eql(
        schedule.map((row) => [row.date, row.amount]),
      );
      expect(bank.account('l')).to.include({ status: 'closed', balance: '0.00' });
      expect(schedule.reduce((sum, { principal }) => sum + pence(principal), 0)).to.equal(
        pence(amount) + pence(scenario.products.p.fee_added ?? 0),
      );
    });
    fc.assert(property, { seed: 19, numRuns: 25 });
  });

  it('has a settlement figure that closes the loan at zero, even one that has missed instalments', () => {
    const property = fc.property(drawn, fc.nat(19), fc.boolean(), ({ scenario, amount }, days, isAwaited) => {
      const opening = { account: 'l', product: 'p', amount, ...(isAwaited && { collection: 'awaited' }) };
      const on = parseDay(START) + days * (isAwaited ? 9 : 1);
      const bank = bankOf(scenario);
      const ahead = previewOf(decidedIn(bank), undefined, false);
      for (const each of [bank, ahead]) each.execute('opening', opening, 'tester');
      const figure = formatAmount(settlementOf(new Previewed(ahead, 'l'), on), bank.config.currency);
      const real = new Previewed(
        bank.runUntil(bank.config.calendar.parseInstant(`${formatDay(on)}T15:00`)),
        'l',
      );
      if (real.account.status === 'closed') expect(figure).to.equal('0.00');
      else bank.execute('payment', { to: 'l', amount: figure }, 'tester');
      expect(real.account).to.include({ status: 'closed', balance: 0n });
    });
    fc.assert(property, { seed: 19, numRuns: 25 });
  });

  it("counts fees in its APR, as the European Commission's first example of 2015 does", () => {
    const terms = { rules: 'loan', rate: '6', term_months: 240, day_count: '30/360' };
    const { apr, schedule, total_payable } = quoted({ ...terms, fee: '4000' }, '200000');
    expect([apr, schedule[0].amount, schedule.at(-1).balance]).to.eql(['6.43', '1432.86', '0.00']);
    expect(pence(total_payable)).to.equal(schedule.reduce((sum, row) => sum + pence(row.amount), 400_000));
    expect(quoted(terms, '200000').apr).to.equal('6.17');
    expect(quoted({ ...terms, apr_method: 'us' }, '200000').apr).to.equal('6.00');
  });

  it('may open on another day, earlier or later', () => {
    const terms = { rules: 'loan', rate: '5', term_months: 2 };
    const dates = (opened) => quoted(terms, '100', { opened }).schedule.map(({ date }) => date);
    expect(dates('1978-01-31')).to.eql(['1978-02-28', '1978-03-31']);
    expect(dates('2027-05-10')).to.eql(['2027-06-10', '2027-07-10']);
  });

  it("comes from a plugin's own rules, and is refused if they never repay", () => {
    const bullet = defineProduct({
      name: 'bullet',
      version: 1,
      parameters: (kinds) => ({ days: kinds.count(0, 999) }),
      open: ({ calendar, day, terms }, { balance }) => [
        transfer({ step: 'out', amount: 0n - balance, counterparty: null }),
        ...(terms.days ? [continueAt(calendar.startOf(day + terms.days), 'due')] : []),
      ],
      prePosting: () => [],
      day: () => [accrue(0n)],
      quiet: () => ({ until: Infinity, accrual: 0n }),
      resume: ({ account }) => [
        post({ step: 'charge', amount: account.balance / 10n, ledgerAccount: 'fee_income' }),
        transfer({ step: 'in', amount: (account.balance * -11n) / 10n, counterparty: null }),
      ],
    });
    const bank = bankOf({ products: { p: { rules: 'bullet', days: 365 } } }, new Catalogue([bullet]));
    expect(quoteIn(bank, { amount: '1000' })).to.include({ apr: '10.00', total_payable: '1100.00' });
    expect(() => quoteIn(bank, { amount: '1000', days: 0 })).to.throw('would not repay');
  });
});

describe("a deposit's quote", () => {
  const daily = { rules: 'savings', compound: 'daily' };
  const bond = (rate, term_months, more) => ({
    rules: 'term_deposit',
    rate,
    term_months,
    apply: 'maturity',
    ...more,
  });
  const stepped = (p, at, value) =>
    quoteIn(bankOf({ products: { p }, settings: [{ at, product: 'p', key: 'rate', value }] }), {
      amount: '1000',
    });

  it('gives the yields of 12 CFR 1030, Appendix A', () => {
    const tiers = [
      { from: '2500.01', rate: '5.5' },
      { from: '15000.01', rate: '5.75' },
    ];
    const yields = (tiering, amounts) =>
      amounts.map((amount) => quoted({ ...daily, rate: '5.25', tiers, tiering }, amount).aer);
    expect(yields('whole', ['1000', '8000', '20000'])).to.eql(['5.39', '5.65', '5.92']);
    // The appendix compounds each band alone, and so has 5.61 for 15,000. Here its interest earns in the band above.
    expect(yields('banded', ['1000', '15000', '100000', '1000000'])).to.eql(['5.39', '5.62', '5.87', '5.91']);
    expect(stepped({ ...daily, rate: '7' }, '2026-04-02', '5').aer).to.equal('5.65');
    const halfYear = quoted(bond('6', 6, { compound: 'daily' }), '1000', { opened: '2028-01-01' });
    expect(halfYear).to.include({ aer: '6.18', matures: '2028-07-01' });
  });

  it('gives the AERs of the practice note of UK Finance and the Building Societies Association', () => {
    const products = [{ rules: 'savings', rate: '5.8' }, bond('6', 6), bond('5.5', 8), bond('7', 24)];
    expect(products.map((p) => quoted(p, '1000').aer)).to.eql(['5.96', '6.09', '5.55', '6.77']);
  });

  it('gives their yields for stepped rates', () => {
    const over = (p, ...steps) => {
      const settings = steps.map(([at, value]) => ({ at, product: 'p', key: 'rate', value }));
      const rules = [{ ...savings, name: 'held', particulars: () => ({ matures: parseDay(p.until) }) }];
      const products = { p: { rules: 'held', ...p.terms } };
      return new TestBank({ start: START, products, settings }, rules).quote('p', { amount: '1000' }).aer;
    };
    const [compounded, yearly] = [{ compound: 'daily' }, { apply: 'annually' }];
    expect(
      over({ until: '2026-07-03', terms: { ...compounded, rate: '5' } }, ['2026-04-02', '5.5']),
    ).to.equal('5.39');
    expect(
      over({ until: '2028-01-01', terms: { ...compounded, rate: '6' } }, ['2027-01-01', '6.5']),
    ).to.equal('6.45');
    expect(
      over(
        { until: '2028-12-31', terms: { ...yearly, rate: '5' } },
        ['2027-01-01', '6'],
        ['2028-01-01', '7'],
      ),
    ).to.equal('6.00');
    expect(over({ until: '2028-01-01', terms: { ...yearly, rate: '10' } }, ['2027-01-01', '11'])).to.equal(
      '10.50',
    );
    // The note pays 5.5% for eight months and 5% for four, half-yearly, which is a cycle only of a term that rolls over.
    expect(quoted(bond('5.333333', 6, { day_count: '30/360' }), '1000').aer).to.equal('5.40');
  });

  // The appendix gives only each account's interest and days, so the rate here is the one that earns just that.
  it('gives the yields that the appendix works out from interest earned', () => {
    const yieldOf = (amount, interest, months, opened, days) =>
      quoted(bond(((interest / amount) * (36500 / days) + 1e-6).toFixed(6), months), String(amount), {
        opened,
      }).aer;
    expect([
      yieldOf(1000, 61.68, 12, START, 365),
      yieldOf(1000, 5.25, 1, '2026-09-01', 30),
      yieldOf(1500, 6.5, 1, '2026-09-01', 30),
      yieldOf(2000, 21, 3, '2026-09-01', 91),
      quoted({ rules: 'savings', rate: '5', apply: 'annually' }, '1000').aer,
    ]).to.eql(['6.17', '6.58', '5.40', '4.28', '5.00']);
  });

  // A quote is for one deposit, so it does not give the note's AER of 10.59 for these two.
  it("comes to the note's end value for two deposits", () => {
    const bank = new TestBank({
      start: START,
      products: { p: { rules: 'savings', rate: '10', apply: 'annually' } },
      accounts: [{ account: 'a', product: 'p', balance: '100' }],
      settings: [{ at: '2027-01-01', product: 'p', key: 'rate', value: '11' }],
      payments: [{ at: '2027-01-01', to: 'a', amount: '50' }],
    });
    expect(bank.runUntil('2028-01-01').account('a').balance).to.equal('177.60');
  });

  it('says what it comes to, and its rate without a bonus', () => {
    expect(quoted(bond('7', 24), '1000')).to.include({ at_maturity: '1140.00', matures: '2028-01-01' });
    expect(quoted(bond('7', 24, { at_maturity: 'roll_over' }), '1000').at_maturity).to.equal('1140.00');
    expect(quoted({ rules: 'savings', rate: '2', bonus_rate: '1', apply: 'annually' }, '1000')).to.eql({
      aer: '3.00',
      aer_without_bonus: '2.00',
      at_maturity: '1030.00',
      matures: null,
    });
  });
});
