import { expect } from 'chai';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { accrue, postInterest } from '#src/rules/intents.js';
import { defineProduct } from '#src/rules/product.js';
import { TestBank } from '#src/testing/test-bank.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { MINOR_UNIT } from '#src/values/money/accrual.js';

const START = '2026-01-01';
const day = (offset) => formatDay(parseDay(START) + offset);
const MARKET = { base: { '2025-12-01': '3.65', '2026-02-05': '4.1', '2026-04-20': '2' } };

/** Two accounts that start alike. `twin` has `onTime`, and `late` is given them later. */
function twins(terms, { onTime = [], both = [], balance = '10000', ...rest } = {}) {
  const paymentTo = (account, { amount, ...payment }) => ({
    [amount < 0 ? 'from' : 'to']: account,
    amount: String(Math.abs(amount)),
    ...payment,
  });
  const bank = new TestBank({
    start: START,
    market: MARKET,
    products: { p: terms },
    accounts: ['late', 'twin'].map((account) => ({ account, product: 'p', balance, opened: START })),
    payments: [
      ...onTime.map((each) => paymentTo('twin', each)),
      ...both.flatMap((each) => [paymentTo('late', each), paymentTo('twin', each)]),
    ],
    ...rest,
  });
  const pay = (amount, value_date, more) =>
    bank.command('pay', paymentTo('late', { amount, value_date, ...more }));
  return { bank, pay };
}

function expectAlike(bank, message) {
  const [late, twin] = ['late', 'twin'].map((name) => ({ ...bank.account(name), account: '' }));
  expect(late, message).to.eql(twin);
}

function codeOf(work) {
  try {
    work();
  } catch (error) {
    return error.code ?? error.message;
  }
  return 'accepted';
}

describe('a value date', () => {
  const saver = { rules: 'savings', rate: { tracks: 'base' } };
  const tiers = { tiers: [{ from: '10500', rate: '6' }] };

  it('leaves any deposit account as its twin, whatever the mix and order of payments', () => {
    const products = [
      { ...saver, ...tiers, tiering: 'whole', allowance: '90000' },
      { ...saver, ...tiers, tiering: 'banded', apply: 'daily' },
      { ...saver, apply: 'quarterly', day_count: '30/360', rate: { tracks: 'base', cuts_after_days: 9 } },
      { rules: 'current', rate: '1', overdraft_rate: '19', overdraft_limit: '90000' },
      { rules: 'notice', rate: '4', notice_days: 20 },
      { rules: 'term_deposit', rate: '5', term_months: 2, funding_days: 'term', at_maturity: 'roll_over' },
    ];
    for (let seed = 0; seed < 18; seed += 1) {
      const random = xoroshiro128plus(seed);
      random.jump();
      const int = (least, most) => uniformInt(random, least, most);
      const terms = products[seed % products.length];
      const least = { savings: -800, current: -9000 }[terms.rules] ?? 1;
      const drawn = () => ({ day: int(0, 120), amount: int(least, 3000) || 1 });
      const dated = Array.from({ length: 8 }, drawn).map((each) => ({
        ...each,
        booked: each.day + int(0, 90),
      }));
      const staged = ({ day: offset, amount }) => ({ at: day(offset), amount });
      const both = [
        drawn(),
        drawn(),
        ...(terms.rules === 'notice' ? [{ day: int(0, 150), amount: -70 }] : []),
      ];
      const { bank, pay } = twins(terms, { onTime: dated.map(staged), both: both.map(staged) });
      for (const each of dated.toSorted((a, b) => a.booked - b.booked)) {
        bank.runUntil(`${day(each.booked)}T12:00`);
        pay(each.amount, day(each.day));
      }
      for (const until of [211, 280]) expectAlike(bank.runUntil(day(until)), `seed ${seed}`);
    }
  });

  it('posts the interest that was already applied, and is income of the day that it is booked', () => {
    const { bank, pay } = twins({ rules: 'savings', rate: '3.65' }, { balance: '0' });
    bank.runUntil('2026-02-11');
    pay(1000, '2026-01-22');
    const postings = bank.postings('late').map(({ step, amount, value_date }) => [step, amount, value_date]);
    expect(postings).to.eql([
      ['payment', '1000.00', '2026-01-22'],
      ['interest.correction', '1.00', '2026-02-11'],
    ]);
    expect(bank.account('late').accrued).to.equal('1.001000');
    const { periods } = bank.runUntil('2026-02-12').income();
    expect(periods.map(({ total }) => total.interest_paid)).to.eql(['0.00', '2.10']);
  });

  it('corrects again when it is reversed, in parts or whole', () => {
    const { bank, pay } = twins({ ...saver, ...tiers });
    bank.runUntil('2026-03-11');
    const { id } = pay(5000, '2026-01-20');
    bank.runUntil('2026-04-11').command('reverse', { payment: id, amount: '2000' });
    bank.runUntil('2026-05-11').command('reverse', { payment: id });
    expectAlike(bank);
  });

  it('dates an adjustment, and both sides of each leg', () => {
    const onTime = [{ at: '2026-01-20', amount: 30 }];
    const { bank } = twins(saver, { onTime });
    bank.runUntil('2026-03-11');
    const value_date = '2026-01-20';
    bank.adjust({ account: 'late', amount: '1030', ledger_account: 'waivers', value_date });
    const legs = [
      { from: 'late', to: 'twin', amount: '700' },
      { from: 'twin', amount: '200' },
      { from: 'late', amount: '300' },
      { from: 'twin', amount: '500' },
    ];
    expectAlike(bank.pay({ legs, value_date }));
  });

  it('needs funds on every day since, unless it is forced', () => {
    const both = [
      { at: '2026-01-20', amount: -9500 },
      { at: '2026-01-25', amount: 9500 },
    ];
    const { bank, pay } = twins(saver, { both });
    bank.runUntil('2026-02-10');
    expect(() => pay(-501, '2026-01-10')).to.throw('did not have that much on 2026-01-20');
    expectAlike(bank);
    expect(codeOf(() => pay(-500, '2026-01-10'))).to.equal('accepted');
    expect(codeOf(() => pay(-1, '2026-01-10', { force: true }))).to.equal('accepted');
    bank.command('hold', { account: 'late', amount: '9000' });
    expect(codeOf(() => pay(-600, '2026-02-01'))).to.equal('insufficient_funds');
  });

  it('is refused in the future, before the first day, and over 366 days back', () => {
    const { bank, pay } = twins(saver);
    bank.runUntil('2026-01-10').open({ account: 'new', product: 'p' }).runUntil('2027-01-04');
    expect(codeOf(() => pay(1, '2026-01-02'))).to.equal('too_far_back');
    expect(codeOf(() => pay(1, '2026-01-03'))).to.equal('accepted');
    expect(() => pay(1, '2027-01-05')).to.throw('value_date: is after today');
    expect(codeOf(() => bank.pay({ to: 'new', amount: '1', value_date: '2026-01-09' }))).to.equal(
      'too_far_back',
    );
    expect(codeOf(() => bank.pay({ to: 'new', amount: '1', value_date: '2026-01-10' }))).to.equal('accepted');
  });

  it('is judged by the rules as they stood on its day, and may not undo what they took since', () => {
    const bond = twins({ rules: 'term_deposit', rate: '5', term_months: 12 });
    bond.bank.runUntil('2026-03-01');
    expect(codeOf(() => bond.pay(100, '2026-01-10'))).to.equal('accepted');
    expect(codeOf(() => bond.pay(100, '2026-02-10'))).to.equal('term_not_open');
    const notice = twins({ rules: 'notice', rate: '5', notice_days: 30 });
    notice.bank.runUntil('2026-03-01');
    expect(codeOf(() => notice.pay(-1, '2026-01-10', { force: true }))).to.equal('notice_required');
    const isa = twins(
      { ...saver, allowance: '1000' },
      { balance: '0', both: [{ at: '2026-02-01', amount: 800 }] },
    );
    isa.bank.runUntil('2026-05-01');
    expect(() => isa.pay(300, '2026-01-10')).to.throw('moved on 2026-02-01 would have been refused');
  });

  describe('on a loan', () => {
    const loan = {
      rules: 'loan',
      rate: { tracks: 'base' },
      term_months: 24,
      late_fee: '25',
      collection: 'awaited',
    };

    it('dates the arrears that it clears, and refunds the late fee; a reversal brings both back', () => {
      const { bank, pay } = twins(loan, { onTime: [{ at: '2026-02-01', amount: 440 }] });
      const unpaid = twins(loan).bank.runUntil('2026-04-20').account('late');
      bank.runUntil('2026-02-20');
      const { id } = pay(440, '2026-02-01');
      expect(bank.postings('late', 'late_fee.correction').map(({ amount }) => amount)).to.eql(['25.00']);
      expectAlike(bank);
      expectAlike(bank.runUntil('2026-04-03'));
      bank.command('reverse', { payment: id });
      const { balance, accrued, arrears } = unpaid;
      expect(bank.runUntil('2026-04-20').account('late')).to.include({ balance, accrued, arrears });
    });

    it('closes it, if it would have settled it on that day', () => {
      const { bank, pay } = twins({ ...loan, rate: '3.65' });
      bank.runUntil('2026-03-20');
      expect(codeOf(() => pay(10010.01, '2026-01-11'))).to.equal('more_than_owed');
      pay(10010, '2026-01-11');
      expect(bank.runUntil('2026-05-01').account('late')).to.include({ status: 'closed', balance: '0.00' });
    });

    it('lets the instalments that were collected stand', () => {
      const bank = new TestBank({
        start: START,
        products: { loan: { ...loan, rate: '12' }, current: { rules: 'current' } },
        accounts: [
          { account: 'c', product: 'current', balance: '15000' },
          { account: 'l', product: 'loan', balance: '10000', opened: START, linked_account: 'c' },
        ],
      }).runUntil('2026-04-10');
      const collected = bank.postings('c');
      const owed = Number(bank.account('l').balance);
      bank.pay({ to: 'l', amount: '2000', value_date: '2026-02-10' });
      expect(bank.postings('c')).to.eql(collected);
      const [{ amount }] = bank.postings('l', 'interest.correction');
      // 19 days on 2,000, and then 31 days on that and its interest.
      expect(Number(amount)).to.be.closeTo(12.49 + 20.51, 0.02);
      expect(Number(bank.account('l').balance)).to.be.closeTo(owed + 2000 + Number(amount), 0.001);
      bank.runUntil('2026-06-10').pay({ to: 'l', amount: '100', value_date: '2026-03-10' });
      expect(bank.runUntil('2028-01-02').account('l').status).to.equal('closed');
    });
  });

  // The figures are those of Apache Fineract's integration tests for savings, at commit 4198b0b, and its PR 4904.
  // Fineract keeps four decimals, so every amount here is a hundred times theirs.
  describe("agrees with Fineract's figures", () => {
    const tenPercent = (name, dayRule) =>
      defineProduct({ name, version: 1, parameters: () => ({}), prePosting: () => [], day: dayRule });
    const rules = [
      tenPercent('posted_daily', ({ account }) => {
        const accrual = (account.balance * MINOR_UNIT) / 3650n;
        return [
          accrue(accrual),
          postInterest({ step: 'apply', accrual, rounding: 'half_even', remainder: 'drop' }),
        ];
      }),
      tenPercent('compounded', ({ account }) => [
        accrue((account.balance * MINOR_UNIT + account.accrued) / 3650n),
      ]),
    ];
    const after = (days, terms) => {
      const accounts = [{ account: 'a', product: 'p', balance: '0' }];
      const bank = new TestBank({ start: START, products: { p: terms }, accounts }, rules).runUntil(
        day(days),
      );
      const pay = (amount, offset) =>
        bank.command('pay', {
          [amount < 0 ? 'from' : 'to']: 'a',
          amount: String(Math.abs(amount) * 100),
          value_date: day(offset),
        });
      return { bank, pay, figure: (key, decimals = 4) => (bank.account('a')[key] / 100).toFixed(decimals) };
    };

    it('for a payment and its reversal, after interest has been posted', () => {
      for (const [first, second, balance, reversed] of [
        [100, -200, '-100.0822', '100.1370'],
        [-100, 200, '100.0822', '-100.1370'],
      ]) {
        const { bank, pay, figure } = after(5, { rules: 'posted_daily' });
        pay(first, 0);
        const { id } = pay(second, 1);
        expect(figure('balance')).to.equal(balance);
        bank.command('reverse', { payment: id });
        expect(figure('balance')).to.equal(reversed);
      }
    });

    it('for a withdrawal before interest has been posted', () => {
      const { pay, figure } = after(6, { rules: 'savings', rate: '10' });
      pay(10000, 0);
      const before = figure('accrued', 8);
      pay(-1000, 5);
      expect((figure('accrued', 8) - (before * 5) / 6).toFixed(4)).to.equal('2.4658');
    });

    it('for a first deposit that is dated 2, 47 and 121 days back', () => {
      const [one, two, some] = [1, 2, 47].map((days) => after(days, { rules: 'posted_daily' }));
      for (const { pay } of [one, two, some]) pay(10000, 0);
      expect((two.figure('balance') - one.figure('balance')).toFixed(4)).to.equal('2.7405');
      expect(some.figure('balance', 3)).to.equal('10129.582');
      const { pay, figure } = after(121, { rules: 'compounded' });
      pay(1000, 0);
      expect(figure('accrued')).to.equal('33.7016');
    });
  });
});
