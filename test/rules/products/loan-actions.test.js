import { expect } from 'chai';
import { InvalidInput } from '#src/testing/index.js';
import { amounts, bankWith, expectRefusal, rows } from '../../support/rules.js';

/** One percent a month, so that each figure can be checked by hand. */
const LOAN = { rules: 'loan', rate: '12', day_count: '30/360', term_months: 6 };
const LENT = { balance: '1000', linked_account: 'pot' };
const FUNDED = { pot: { balance: '5000' } };

const paying = (terms = {}) => bankWith({ ...LOAN, ...terms }, LENT, FUNDED);
/** It has missed two instalments of 172.55. */
const behind = (terms = {}) => bankWith({ ...LOAN, ...terms }, LENT).runUntil('2026-06-16');

describe("a loan's holiday", () => {
  it('skips instalments, and spreads their interest over the rest of the same term', () => {
    const bank = paying().act('a', 'holiday', { instalments: 2 }).runUntil('2026-10-02');
    // The annuity on 1,020.10 over four months.
    expect(rows(bank, 'instalment').slice(0, 3)).to.deep.equal([
      '2026-07-01 261.43',
      '2026-08-01 261.43',
      '2026-09-01 261.43',
    ]);
    expect(rows(bank, 'instalment')[3]).to.match(/^2026-10-01 261.4/);
    expect(bank.postings('a', 'instalment')[0].basis).to.include({ interest: '30.30' });
    expect(bank.account('a').status).to.equal('closed');
  });

  it('spreads the interest of an interest-only loan too', () => {
    const bank = paying({ repayment: 'interest_only' }).act('a', 'holiday', { instalments: 1 });
    expect(amounts(bank.runUntil('2026-10-02'), 'instalment')).to.deep.equal([
      '12.10',
      '12.08',
      '12.06',
      '12.04',
      '1012.02',
    ]);
  });

  it('still collects arrears, and adds none', () => {
    const bank = behind().act('a', 'holiday', { instalments: 2 }).runUntil('2026-07-05');
    expect(bank.account('a').arrears).to.equal('345.10');
    bank.pay({ to: 'pot', amount: '2000' }).runUntil('2026-08-31');
    expect(amounts(bank, 'instalment')).to.deep.equal(['172.55', '172.55']);
  });

  it('follows one that is running, and never takes the last instalment', () => {
    const bank = paying().act('a', 'holiday', { instalments: 3 });
    expectRefusal(() => bank.act('a', 'holiday', { instalments: 3 }), 'holiday_too_long');
    bank.act('a', 'holiday', { instalments: 2 }).runUntil('2026-10-02');
    expect(rows(bank, 'instalment')).to.deep.equal(['2026-10-01 1061.52']);
  });
});

describe("a loan's waiver", () => {
  it('forgives fees, then arrears, and no more', () => {
    const bank = behind({ late_fee: '10' }).act('a', 'waive', { amount: '25' });
    expect(bank.postings('a', 'waiver')[0].basis).to.deep.equal({ fees: '20.00', arrears: '5.00' });
    expect(bank.account('a').arrears).to.equal('340.10');
    expectRefusal(() => bank.act('a', 'waive', { amount: '340.11' }), 'more_than_owed');
    expect(() => bank.act('a', 'waive', { amount: '0' })).to.throw(InvalidInput, 'amount');
    expect(bank.act('a', 'waive', { amount: '340.10' }).account('a').arrears).to.equal('0.00');
  });
});

describe("a loan's write-off", () => {
  it('takes the balance and its accrual, and stops interest and collection', () => {
    const bank = behind().act('a', 'write_off').pay({ to: 'pot', amount: '5000' }).runUntil('2027-01-01');
    expect(amounts(bank, 'write_off')).to.deep.equal(['1025.20']);
    expect(bank.account('a')).to.include({
      status: 'open',
      balance: '0.00',
      arrears: '0.00',
      accrued: '0.000000',
    });
    expect(bank.account('pot').balance).to.equal('5000.00');
    for (const [action, input] of [
      ['write_off'],
      ['holiday', { instalments: 1 }],
      ['reschedule'],
      ['switch', { product: 'p' }],
    ])
      expectRefusal(() => bank.act('a', action, input), 'written_off');
  });

  it('takes recoveries up to what was written off, and closes only once nothing is left', () => {
    const bank = behind().act('a', 'write_off').pay({ to: 'a', amount: '1000' });
    expectRefusal(() => bank.pay({ to: 'a', amount: '25.21' }), 'more_than_owed');
    bank.reverse({ to: 'a', amount: '1000' }).pay({ to: 'a', amount: '1025' });
    expect(amounts(bank, 'recovery')).to.deep.equal(['-1000.00', '1000.00', '-1025.00']);
    expectRefusal(() => bank.close('a'), 'balance_owed');
    bank.act('a', 'waive', { amount: '0.20' }).close('a').reverse({ to: 'a', amount: '1025' });
    expect(bank.runUntil('2026-09-01').account('a-2')).to.include({ balance: '0.00', accrued: '0.000000' });
    expectRefusal(() => bank.pay({ to: 'a-2', amount: '1025.01' }), 'more_than_owed');
  });

  it('grows by an earlier payment that is reversed', () => {
    const bank = paying()
      .pay({ to: 'a', amount: '100' })
      .act('a', 'write_off')
      .reverse({ to: 'a', amount: '100' });
    expect(amounts(bank, 'write_off')).to.deep.equal(['900.00', '100.00']);
    expect(bank.pay({ to: 'a', amount: '1000' }).account('a').balance).to.equal('0.00');
  });
});

describe('rescheduling a loan', () => {
  it('spreads the arrears over a new term', () => {
    for (const term of [{ instalments: 10 }, { term_months: 12 }]) {
      const bank = behind().act('a', 'reschedule', term);
      expect(bank.account('a').arrears).to.equal('0.00');
      bank.pay({ to: 'pot', amount: '5000' }).runUntil('2027-04-02');
      // The annuity on 1,020.10 over ten months.
      expect(rows(bank, 'instalment')).to.have.length(10).and.include('2026-07-01 107.70');
      expect(bank.account('a').status).to.equal('closed');
    }
  });

  it('moves the dates, and may keep the arrears', () => {
    const bank = behind().act('a', 'reschedule', { next_payment: '2026-07-20', arrears: 'keep' });
    expect(bank.account('a').arrears).to.equal('345.10');
    bank.pay({ to: 'pot', amount: '5000' }).runUntil('2026-11-01');
    const days = rows(bank, 'instalment').map((row) => row.slice(5, 10));
    expect(days).to.deep.equal(['06-17', '06-17', '07-20', '08-20', '09-20', '10-20']);
    expect(bank.account('a').status).to.equal('closed');
  });

  it('refuses a term that is over, a date that is past, and two terms at once', () => {
    const bank = behind();
    for (const input of [
      { term_months: 2 },
      { next_payment: '2026-06-16' },
      { term_months: 9, instalments: 9 },
    ])
      expectRefusal(() => bank.act('a', 'reschedule', input), 'invalid_terms');
  });
});

describe("switching a loan's deal", () => {
  const FIXED = { ...LOAN, term_months: 12, fixed_rate: '6', fixed_months: 3, early_repayment_charge: '2' };
  const products = {
    p: FIXED,
    next: { ...LOAN, rate: { tracks: 'base' }, fixed_rate: '3', fixed_months: 2 },
    variable: { ...LOAN, rate: '9' },
    pot: { rules: 'savings', rate: 0 },
  };
  const market = { base: { '2026-01-01': '7', '2026-07-01': '8' } };
  const fixed = () => bankWith(FIXED, LENT, { ...FUNDED, products, market });
  const rates = (bank) =>
    bank
      .runUntil('2026-08-02')
      .postings('a', 'instalment')
      .map(({ basis }) => Number(basis.rate));

  it('charges for leaving a fix, locks the new one, and then reverts to the new rate', () => {
    const bank = fixed().act('a', 'switch', { product: 'next' });
    expect(amounts(bank, 'early_repayment_charge')).to.deep.equal(['-20.00']);
    bank.set({ product: 'next', key: 'fixed_rate', value: '1' }).pay({ to: 'a', amount: '100' });
    expect(rates(bank)).to.deep.equal([3, 3, 7, 8]);
    expect(amounts(bank, 'early_repayment_charge')).to.have.length(1);
  });

  it('ends the fix where the product has none', () => {
    expect(rates(fixed().act('a', 'switch', { product: 'variable' }))).to.deep.equal([9, 9, 9, 9]);
  });

  it('ends a fix of its own, and can still be given a rate', () => {
    const own = { ...LENT, product: 'variable', fixed_rate: '6', fixed_months: 3 };
    const bank = bankWith(FIXED, own, { ...FUNDED, products, market });
    bank.act('a', 'switch', { product: 'variable' }).runUntil('2026-06-01');
    expect(rates(bank.set({ account: 'a', key: 'rate', value: '4' }))).to.deep.equal([9, 9, 4, 4]);
  });

  it("starts a new fix at its own product's present rate, free once the old has ended", () => {
    const bank = fixed().set({ product: 'p', key: 'fixed_rate', value: '5' }).runUntil('2026-07-01');
    expect(rates(bank.act('a', 'switch', { product: 'p' }))).to.deep.equal([6, 6, 6, 5]);
    expect(amounts(bank, 'early_repayment_charge')).to.deep.equal([]);
  });

  it('refuses a product that is not a loan', () => {
    for (const product of ['pot', 'none'])
      expectRefusal(() => fixed().act('a', 'switch', { product }), 'unknown_product');
  });
});
