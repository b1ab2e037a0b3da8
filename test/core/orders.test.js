import { expect } from 'chai';
import { TestBank } from '#src/testing/index.js';
import { InvalidInput, Refusal } from '#src/values/errors.js';

const PRODUCTS = {
  saver: { rules: 'savings', rate: '0' },
  current: { rules: 'current', unpaid_fee: '5' },
  notice: { rules: 'notice', rate: '0', notice_days: 2 },
  loan: { rules: 'loan', rate: '0', term_months: 10 },
};

/** 1 January 2027 is a Friday. `a` has 100, and `b` nothing. */
function bankWith({ accounts = [], ...more } = {}) {
  const usual = [
    { account: 'a', product: 'current', balance: '100' },
    { account: 'b', product: 'saver' },
  ];
  return new TestBank({
    start: '2027-01-01',
    products: PRODUCTS,
    accounts: [...usual, ...accounts],
    ...more,
  });
}

const USUAL = { from: 'a', to: 'b', amount: '1', first: '2027-01-04', every: '1 month' };
const order = (bank, more) => bank.command('standing_order', { ...USUAL, ...more });
const skip = (bank, { id }, date) => bank.command('skip_standing_order', { standing_order: id, date });
const cancel = (bank, { id }) => bank.command('cancel_standing_order', { standing_order: id });
const daysOf = (bank, account = 'b', step = 'standing_order') =>
  bank.postings(account, step).map(({ value_date }) => value_date);
const timesOf = (bank, account = 'b') =>
  bank.postings(account, 'standing_order').map(({ at, step }) => `${at.slice(5, 16)} ${step}`);

describe('standing orders', () => {
  const DATES = {
    'the 31st through short months': [
      { first: '2027-01-31', count: 4 },
      ['2027-01-31', '2027-02-28', '2027-03-31', '2027-04-30'],
    ],
    'the 29th of February each year': [
      { first: '2028-02-29', every: '1 year', count: 5 },
      ['2028-02-29', '2029-02-28', '2030-02-28', '2031-02-28', '2032-02-29'],
    ],
    'a fortnight, up to and on its last day': [
      { every: '2 weeks', until: '2027-02-01' },
      ['2027-01-04', '2027-01-18', '2027-02-01'],
    ],
    'the following business day, without drifting': [
      { first: '2027-01-31', count: 3, roll: 'following' },
      ['2027-02-01', '2027-03-02', '2027-03-31'],
    ],
    'a business day in the same month': [
      { first: '2027-01-31', count: 3, roll: 'modified_following' },
      ['2027-01-29', '2027-02-26', '2027-03-31'],
    ],
    'one day for several dates that roll to it': [
      { first: '2027-01-08', every: '1 day', count: 4, roll: 'preceding' },
      ['2027-01-08', '2027-01-08', '2027-01-08', '2027-01-11'],
    ],
  };
  for (const [name, [terms, days]] of Object.entries(DATES)) {
    it(`pay on ${name}`, () => {
      const bank = bankWith({ holidays: ['2027-03-01'] });
      expect(order(bank, terms).next).to.equal(days[0]);
      expect(daysOf(bank.runUntil('2034-01-01'))).to.eql(days);
    });
  }

  it('pay at once when the first date is today', () => {
    const bank = bankWith().runUntil('2027-01-04T16:00');
    order(bank);
    expect(timesOf(bank)).to.eql(['01-04T16:00 standing_order.1']);
  });

  it('skip a rolled date, which still counts, and go on from the dates as they fall', () => {
    const bank = bankWith();
    const made = order(bank, { first: '2027-01-31', count: 3, roll: 'preceding' });
    expect(() => skip(bank, made, '2027-02-28')).to.throw(Refusal, 'is 2027-01-29');
    expect(skip(bank, made, '2027-01-31')).to.include({ skipped: '2027-01-29', next: '2027-02-26' });
    bank.runUntil('2027-02-27');
    expect(skip(bank, made, '2027-03-31')).to.include({ next: null, status: 'ended' });
    expect(timesOf(bank.runUntil('2027-06-01'))).to.eql(['02-26T00:00 standing_order.2']);
    expect(() => cancel(bank, made)).to.throw(Refusal, 'has ended');
  });

  it('pay after the instalments of their instant, in the order that they were made', () => {
    const loan = { account: 'z', product: 'loan', balance: '600', opened: '2026-12-04', linked_account: 'a' };
    const bank = bankWith({ accounts: [loan] });
    for (const amount of ['30', '20', '10']) order(bank, { amount });
    const paid = bank.runUntil('2027-01-04').postings('a').slice(1);
    expect(paid.map(({ amount }) => amount)).to.eql(['-60.00', '-30.00', '-10.00']);
  });

  it('are tried again at 14:00 by the local clock, and on each of their retry days', () => {
    const bank = bankWith({ time_zone: 'Europe/Paris' });
    order(bank, { amount: '150', retry_days: 2 });
    bank.runUntil('2027-01-04T09:00').pay({ to: 'a', amount: '50' });
    bank.runUntil('2027-02-05T15:00').pay({ to: 'a', amount: '150' }).runUntil('2027-02-20');
    expect(timesOf(bank)).to.eql(['01-04T13:00 standing_order.1', '02-05T23:00 standing_order.2']);
    expect(bank.refusals).to.eql([]);
  });

  it('cost one fee for each date that fails, which takes no more than is free', () => {
    const bank = bankWith();
    bank.command('hold', { account: 'a', amount: '92', expires_at: '2028-01-01' });
    order(bank, { amount: '150', every: '1 day', count: 3, retry_days: 2 });
    const fees = bank.runUntil('2027-02-01').postings('a', 'unpaid_fee');
    expect(fees.map(({ at, amount, ledger_account }) => `${at} ${amount} ${ledger_account}`)).to.eql([
      '2027-01-06T14:00:00.000Z -5.00 fee_income',
      '2027-01-07T14:00:00.000Z -3.00 fee_income',
    ]);
    expect(bank.refusals.map(({ code }) => code)).to.eql(Array(3).fill('insufficient_funds'));
  });

  it("fail with no fee when the payee's side refuses, and go on to the next date", () => {
    const bank = bankWith().freeze('b');
    order(bank);
    bank.runUntil('2027-01-20').unfreeze('b').runUntil('2027-02-20');
    expect(bank.refusals.map(({ code }) => code)).to.eql(['account_frozen']);
    expect([daysOf(bank), bank.account('a').balance]).to.eql([['2027-02-04'], '99.00']);
  });

  it('keep trying an earlier date through a skip, and stop at a cancellation', () => {
    const bank = bankWith();
    const made = order(bank, { amount: '150', every: '1 week', retry_days: 3 });
    expect(skip(bank.runUntil('2027-01-05'), made).retrying).to.eql(['2027-01-04']);
    bank.pay({ to: 'a', amount: '50' }).runUntil('2027-01-19');
    cancel(bank, made);
    bank.pay({ to: 'a', amount: '1000' }).runUntil('2027-03-01');
    expect([daysOf(bank), bank.refusals]).to.eql([['2027-01-05'], []]);
  });

  for (const [closed, other] of ['ab', 'ba']) {
    it(`end with no failure once ${closed} has closed`, () => {
      const bank = bankWith();
      const made = order(bank);
      bank.runUntil('2027-01-10').close(closed, null);
      expect(() => skip(bank, made)).to.throw(Refusal, 'has ended');
      expect([daysOf(bank.runUntil('2027-04-01'), other), bank.refusals]).to.eql([['2027-01-04'], []]);
    });
  }

  it('give notice for each date from a notice account', () => {
    const bank = bankWith({ accounts: [{ account: 'n', product: 'notice', balance: '10' }] });
    order(bank, { from: 'n', every: '1 day', count: 2 });
    expect(daysOf(bank.runUntil('2027-02-01'), 'n', 'withdrawal')).to.eql(['2027-01-06', '2027-01-07']);
  });

  it('count, with their fees, when an earlier payment is value-dated', () => {
    const terms = { product: 'current', balance: '1000', rate: '12', compound: 'daily' };
    const bank = bankWith({ accounts: ['late', 'twin'].map((account) => ({ account, ...terms })) });
    for (const from of ['late', 'twin'])
      for (const amount of ['100', '90000']) order(bank, { from, amount, every: '1 week' });
    bank.runUntil('2027-01-03').pay({ to: 'twin', amount: '5000' }).runUntil('2027-02-10');
    bank.pay({ to: 'late', amount: '5000', value_date: '2027-01-03' }).runUntil('2027-03-02');
    expect(bank.account('late')).to.eql(bank.account('twin'));
  });

  it('are refused where they could never pay', () => {
    const bank = bankWith({ accounts: [{ account: 'gone', product: 'saver' }] }).close('gone');
    for (const [terms, kind, words] of [
      [{ first: '2026-12-31' }, InvalidInput, "before the bank's date"],
      [{ until: '2027-01-03' }, InvalidInput, 'before first'],
      [{ every: '0 days' }, InvalidInput, 'not a period'],
      [{ from: null, to: null }, InvalidInput, 'required'],
      [{ force: true }, InvalidInput, 'force'],
      [{ to: 'a' }, Refusal, 'itself'],
      [{ to: 'nobody' }, Refusal, 'no account'],
      [{ to: 'gone' }, Refusal, 'closed'],
      [{ to: null, to_ledger: 'nowhere' }, Refusal, 'nowhere'],
    ])
      expect(() => order(bank, terms)).to.throw(kind, words);
  });
});

describe('business days', () => {
  const lent = (roll, more) => ({
    account: roll,
    product: 'loan',
    balance: '1200',
    opened: '2026-12-31',
    rate: '12',
    term_months: 3,
    roll,
    ...more,
  });

  it("move a loan's instalments, whose interest runs to the day that they are paid", () => {
    const bank = bankWith({
      accounts: ['none', 'following', 'preceding'].map((roll) => lent(roll)),
    }).runUntil('2027-05-01');
    expect(daysOf(bank, 'following', 'instalment')).to.eql(['2027-02-01', '2027-03-01', '2027-03-31']);
    expect(daysOf(bank, 'preceding', 'instalment')).to.eql(['2027-01-29', '2027-02-26', '2027-03-31']);
    const first = (account) => bank.postings(account, 'interest')[0].amount;
    expect(['preceding', 'none', 'following'].map(first)).to.eql(['-11.05', '-11.84', '-12.23']);
    for (const name of ['following', 'preceding']) expect(bank.account(name).status).to.equal('closed');
  });

  it('are in a quote as the loan then follows them', () => {
    const own = {
      amount: '1200',
      rate: '12',
      every: '1 week',
      instalments: 5,
      first_payment: '2027-01-02',
      roll: 'preceding',
    };
    const bank = bankWith({ holidays: ['2027-01-15'] });
    const { schedule } = bank.quote('loan', own);
    expect(schedule.map(({ date }) => date.slice(8))).to.eql(['04', '08', '14', '22', '29']);
    bank.open({ account: 'l', product: 'loan', ...own }).runUntil('2027-03-01');
    const paid = bank.postings('l', 'instalment').map(({ value_date, amount }) => [value_date, amount]);
    expect(paid).to.eql(schedule.map(({ date, amount }) => [date, amount]));
  });

  it('move what is already waiting when a holiday is added, and take no day that has begun', () => {
    const bank = bankWith({ accounts: [lent('following')] });
    for (const [amount, roll] of [
      ['1', 'following'],
      ['2', 'preceding'],
      ['3', 'none'],
    ])
      order(bank, { amount, roll, first: '2027-02-01', count: 1 });
    const holidays = ['2026-12-25', '2027-01-01', '2027-02-01'];
    expect(bank.command('apply', { holidays }).changes.map(({ after }) => after)).to.eql([['2027-02-01']]);
    expect(bank.command('apply', { holidays }).changes).to.eql([]);
    const paid = bank
      .runUntil('2027-02-10')
      .postings('b')
      .map(({ value_date, amount }) => `${value_date} ${amount}`);
    expect(paid).to.eql(['2027-01-29 2.00', '2027-02-01 3.00', '2027-02-02 1.00']);
    expect(daysOf(bank, 'following', 'instalment')).to.eql(['2027-02-02']);
  });
});

describe("a current account's monthly fee", () => {
  it("is charged at each month's end, whatever its cycle of interest and its balance", () => {
    const terms = { product: 'current', balance: '4', monthly_fee: '3', apply: 'annually' };
    const bank = bankWith({ accounts: [{ account: 'c', ...terms }] }).runUntil('2027-04-01');
    expect(daysOf(bank, 'c', 'monthly_fee')).to.eql(['2027-01-31', '2027-02-28', '2027-03-31']);
    expect(bank.account('c').balance).to.equal('-5.00');
  });
});
