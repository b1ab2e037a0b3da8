import { expect } from 'chai';
import fc from 'fast-check';
import { amounts, bankWith, expectRefusal, refusalCodes, rows } from '../../support/rules.js';

/** On 30/360 a month at 12% is exactly 1%. */
const LOAN = { rules: 'loan', rate: '12', term_months: 4, day_count: '30/360' };
const FREE = { ...LOAN, rate: '0' };
const OWED = { balance: '1000' };
const LINKED = { ...OWED, linked_account: 'pot' };
const ENDED = { status: 'closed', balance: '0.00', arrears: '0.00' };

const setting = (at, key, value) => ({ settings: [{ at, account: 'a', key, value }] });
const instalments = (bank) => amounts(bank.runUntil('2026-12-01'), 'instalment');

describe('loan', () => {
  it("follows a schedule from Apache Fineract's tests", () => {
    const bank = bankWith({ ...LOAN, rate: '24' }, { balance: '12000' }, { start: '2011-09-20' }).runUntil(
      '2012-01-20',
    );
    expect(amounts(bank, 'interest')).to.deep.equal(['-240.00', '-181.77', '-122.38', '-61.79']);
    expect(amounts(bank, 'instalment')).to.deep.equal(['3151.49', '3151.49', '3151.49', '3151.47']);
  });

  it('ends with no pennies left', () => {
    const bank = bankWith({ ...LOAN, rate: '4.5', term_months: 60 }, { balance: '100000' }).runUntil(
      '2031-04-01',
    );
    expect(amounts(bank, 'instalment')).to.deep.equal([...Array(59).fill('1864.30'), '1864.43']);
    expect(bank.account('a')).to.include(ENDED);
  });

  it('falls due on anniversaries that never drift', () => {
    const bank = bankWith({ ...FREE, term_months: 3 }, { balance: '300' }, { start: '2024-01-31' });
    expect(rows(bank.runUntil('2024-05-01'), 'instalment')).to.deep.equal([
      '2024-02-29 100.00',
      '2024-03-31 100.00',
      '2024-04-30 100.00',
    ]);
  });

  it('advances a new loan to its linked account, but not one that is taken over', () => {
    const pot = (opened) =>
      bankWith(LOAN, { ...LINKED, opened })
        .runUntil('2026-04-02')
        .account('pot').balance;
    expect([pot('2026-04-02'), pot('2026-04-01')]).to.deep.equal(['1000.00', '0.00']);
  });

  for (const [what, terms, account, scenario, expected] of [
    ['level', LOAN, {}, {}, '256.28 256.28 256.28 256.29'],
    ['interest only', LOAN, { repayment: 'interest_only' }, {}, '10.00 10.00 10.00 1010.00'],
    [
      'reset by a rate change',
      FREE,
      {},
      setting('2026-06-01T12:00', 'rate', '12'),
      '250.00 250.00 253.76 253.75',
    ],
    [
      'reset when a fixed period ends',
      LOAN,
      { fixed_rate: '0', fixed_until: '2026-06-16' },
      {},
      '250.00 250.00 253.76 251.23',
    ],
    [
      'unmoved by a change under a fixed rate',
      LOAN,
      { fixed_rate: '0', fixed_until: '2030-01-01', instalment: '200' },
      setting('2026-05-10', 'rate', '5'),
      '200.00 200.00 200.00 400.00',
    ],
    ['as agreed, until the loan is repaid', FREE, { instalment: '400' }, {}, '400.00 400.00 200.00'],
    ['as later agreed', FREE, {}, setting('2026-05-10', 'instalment', '100'), '250.00 100.00 100.00 550.00'],
    [
      'spread over a longer term',
      FREE,
      {},
      setting('2026-05-10', 'term_months', 6),
      '250.00 150.00 150.00 150.00 150.00 150.00',
    ],
    ['over what is left of the term', FREE, { opened: '2026-01-15', balance: '-1000' }, {}, '500.00 500.00'],
    [
      'with interest accrued before the takeover',
      FREE,
      { opened: '2025-12-15', accrued: '7.50' },
      {},
      '1007.50',
    ],
    ['from next month, if taken over just after one', FREE, { opened: '2026-02-01' }, {}, '500.00 500.00'],
    [
      'from today, if taken over just before one',
      FREE,
      { opened: '2026-02-01', accrued: '-2' },
      {},
      '333.33 333.33 335.34',
    ],
  ]) {
    it(`has instalments ${what}`, () => {
      const bank = bankWith(terms, { ...OWED, ...account }, scenario);
      expect(instalments(bank).join(' ')).to.equal(expected);
      expect(bank.account('a')).to.include(ENDED);
    });
  }

  for (const [code, account] of [
    ['no_amount', { balance: '0' }],
    ['term_ended', { opened: '2025-01-01' }],
    ['invalid_terms', { arrears: '1000.01' }],
    ['invalid_terms', { fixed_rate: '2' }],
    ['invalid_terms', { fixed_until: '2027-01-01' }],
  ]) {
    it(`refuses to open with ${JSON.stringify(account)}`, () => {
      expect(refusalCodes(bankWith(LOAN, { ...OWED, ...account }))).to.deep.equal([code]);
    });
  }

  it('gives up an agreed instalment when its fixed period ends, even at the same rate', () => {
    const fixed = { ...OWED, instalment: '100', fixed_rate: '0', fixed_until: '2026-05-15' };
    expect(instalments(bankWith(FREE, fixed))).to.deep.equal(['100.00', '300.00', '300.00', '300.00']);
  });

  describe('when paid directly', () => {
    it('lowers the instalment, and raises it again if the payment is reversed', () => {
      const bank = bankWith(FREE, OWED).pay({ to: 'a', amount: '600' }).runUntil('2026-05-02');
      expect(instalments(bank.reverse({ to: 'a', amount: '600' }))).to.deep.equal([
        '100.00',
        '300.00',
        '300.00',
        '300.00',
      ]);
    });

    it('closes on its balance and interest, and takes no more than that', () => {
      const bank = bankWith(LOAN, OWED).runUntil('2026-04-16');
      expect(() => bank.pay({ to: 'a', amount: '1005.01' })).to.throw('1005.00 settles a');
      expect(bank.pay({ to: 'a', amount: '1005' }).account('a')).to.include(ENDED);
      expect(instalments(bank)).to.deep.equal([]);
    });

    it('collects the last interest at the next anniversary, once the balance alone is repaid', () => {
      const bank = bankWith(LOAN, OWED).runUntil('2026-04-16').pay({ to: 'a', amount: '1000' });
      expectRefusal(() => bank.close('a'), 'balance_owed');
      expect(instalments(bank)).to.deep.equal(['5.00']);
      expect(bank.account('a')).to.include(ENDED);
    });

    it('lends nothing more', () => {
      expectRefusal(() => bankWith(LOAN, OWED).pay({ from: 'a', amount: '1' }), 'withdrawal_not_allowed');
    });
  });

  describe('in arrears', () => {
    const twoMissed = (scenario) => bankWith(FREE, LINKED, scenario).runUntil('2026-06-10T12:00');

    it('collects whole instalments, oldest first, at the start of the day after the money comes', () => {
      const bank = twoMissed().pay({ to: 'pot', amount: '499.99' }).runUntil('2026-06-20');
      expect(bank.postings('a', 'instalment')).to.have.length(1);
      expect(bank.postings('a', 'instalment')[0]).to.include({
        step: 'instalment.1',
        value_date: '2026-06-11',
      });
      expect([bank.account('a').arrears, bank.account('pot').balance]).to.deep.equal(['250.00', '249.99']);
    });

    it('spreads only what has not fallen due over a longer term', () => {
      const bank = twoMissed(setting('2026-06-05', 'term_months', 7)).pay({ to: 'pot', amount: '1000' });
      expect(instalments(bank)).to.deep.equal(['250.00', '250.00', ...Array(5).fill('100.00')]);
      expect(bank.account('a')).to.include(ENDED);
    });

    it('puts a direct payment to them first, and restores them if it is reversed', () => {
      const bank = twoMissed().pay({ to: 'a', amount: '500' }).runUntil('2026-06-15');
      expect(bank.account('a').arrears).to.equal('0.00');
      expect(bank.reverse({ to: 'a', amount: '500' }).account('a').arrears).to.equal('500.00');
      expect(bank.pay({ to: 'pot', amount: '500' }).runUntil('2026-06-16').account('a').balance).to.equal(
        '-500.00',
      );
    });

    it('is taken over with its missed instalments', () => {
      const account = { ...LINKED, opened: '2026-01-15', instalment: '250', arrears: '500' };
      const bank = bankWith(FREE, account, { pot: { balance: '300' } });
      expect(bank.account('a').arrears).to.equal('500.00');
      expect(rows(bank.runUntil('2026-04-10'), 'instalment')).to.deep.equal(['2026-04-02 250.00']);
    });

    it('stays open past its term, charging interest up to the day it is paid', () => {
      const bank = bankWith({ ...LOAN, term_months: 1 }, LINKED).runUntil('2026-06-15T12:00');
      expect(bank.account('a').arrears).to.equal('1020.10');
      bank.pay({ to: 'pot', amount: '2000' }).runUntil('2026-08-01');
      expect(rows(bank, 'instalment')).to.deep.equal(['2026-06-16 1025.20']);
      expect(bank.account('a')).to.include(ENDED);
    });
  });

  it('ends at zero whatever is paid, reversed or repriced on the way', () => {
    const event = fc.record({
      days: fc.integer({ min: 0, max: 40 }),
      to: fc.constantFrom('a', 'pot'),
      amount: fc.integer({ min: 1, max: 600 }),
      reversed: fc.boolean(),
    });
    const terms = fc.record({
      rate: fc.integer({ min: -2, max: 30 }),
      repayment: fc.constantFrom('level', 'interest_only'),
      arrears: fc.constantFrom(0, 300, 1000),
    });
    const property = fc.property(terms, fc.array(event, { maxLength: 6 }), (own, events) => {
      const bank = bankWith(LOAN, { ...LINKED, ...own }, setting('2026-05-20', 'rate', '7'));
      let now = Date.parse('2026-04-01');
      for (const { days, reversed, ...payment } of events) {
        bank.runUntil(new Date((now += days * 86_400_000)).toISOString());
        try {
          bank.pay(payment);
          if (reversed) bank.reverse(payment);
        } catch (error) {
          expect(error.code, error.message).to.be.oneOf(['more_than_owed', 'account_closed']);
        }
      }
      expect(bank.pay({ to: 'pot', amount: '2000' }).runUntil('2027-01-02').account('a')).to.include(ENDED);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
