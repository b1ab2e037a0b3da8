import { expect } from 'chai';
import { amounts, bankWith } from '../../support/rules.js';

/** On 30/360 a month at 12% is exactly 1%. */
const LOAN = { rules: 'loan', rate: '12', term_months: 12, day_count: '30/360' };
const OWED = { balance: '1200' };
const LINKED = { ...OWED, linked_account: 'pot' };

const own = (at, key, value) => ({ at, account: 'a', key, value });

/** The textbook formula, in floats, which is exact to the penny for figures of this size. */
const annuity = (principal, months, rate = 0.01) =>
  ((principal * rate) / (1 - (1 + rate) ** -months)).toFixed(2);

const notYetDue = (bank) => -bank.account('a').balance - bank.account('a').arrears;

describe("a loan's instalment", () => {
  describe('in arrears', () => {
    it('is set on the balance less arrears, so that they are collected once', () => {
      const scenario = { start: '2026-01-02', settings: [own('2026-03-10', 'rate', '11.9')] };
      const bank = bankWith({ ...LOAN, day_count: 'act/365' }, LINKED, scenario).runUntil('2026-03-10');
      bank.pay({ to: 'pot', amount: '2000' }).runUntil('2026-04-03');
      expect(amounts(bank, 'instalment')).to.eql(['106.62', '106.62', '106.61']);
    });

    it('leaves out arrears that are brought in', () => {
      const bank = bankWith(LOAN, { balance: '1500', arrears: '300' }).runUntil('2026-05-01');
      expect(amounts(bank, 'instalment')).to.eql(['106.62']);
    });

    it('is set again each year while they stand', () => {
      const bank = bankWith({ ...LOAN, term_months: 36 }, LINKED).runUntil('2027-04-01');
      const { arrears } = bank.account('a');
      expect(arrears).to.equal((12 * annuity(1200, 36)).toFixed(2));
      const next = annuity(notYetDue(bank), 24);
      expect(Number(next)).to.be.above(annuity(1200, 36) * 1.02);
      expect((bank.runUntil('2027-05-01').account('a').arrears - arrears).toFixed(2)).to.equal(next);
    });

    for (const [how, to] of [
      ['are collected', 'pot'],
      ['are paid directly', 'a'],
    ]) {
      it(`is set again when they ${how}, so that their interest is not left for the last`, () => {
        const bank = bankWith(LOAN, LINKED).runUntil('2026-12-01');
        const next = annuity(notYetDue(bank), 4);
        bank.pay({ to, amount: bank.account('a').arrears }).pay({ to: 'pot', amount: '1000' });
        const rest = amounts(bank.runUntil('2027-04-01'), 'instalment').slice(-4);
        expect(rest.slice(0, 3)).to.eql([next, next, next]);
        expect(Number(rest[3])).to.be.closeTo(Number(next), 0.5);
      });
    }

    it('stands after a late payment on which no interest has been charged', () => {
      const bank = bankWith(LOAN, { ...LINKED, instalment: '150' }).runUntil('2026-05-10');
      bank.pay({ to: 'pot', amount: '300' }).runUntil('2026-06-01');
      expect(amounts(bank, 'instalment')).to.eql(['150.00', '150.00']);
    });
  });

  describe('on an anniversary', () => {
    const FREE = { ...LOAN, rate: '0' };
    const at = '2026-06-01';
    for (const [what, terms, settings, third] of [
      ['the end of a fix', { ...LOAN, fixed_rate: '0', fixed_until: at }, [], annuity(1000, 10)],
      ['a new rate', FREE, [own(at, 'rate', '12')], annuity(1000, 10)],
      ["the product's new rate", FREE, [{ at, product: 'p', key: 'rate', value: '12' }], annuity(1000, 10)],
      ['a longer term', FREE, [own(at, 'term_months', 22)], '50.00'],
      ['a term that ends that day', FREE, [own(at, 'term_months', 2)], '1000.00'],
      ['an agreed instalment', FREE, [own(at, 'instalment', '70')], '70.00'],
      ['two settings', FREE, [own(at, 'rate', '12'), own(at, 'repayment', 'interest_only')], '10.00'],
    ]) {
      it(`is not moved by ${what}, which first changes the next one`, () => {
        const bank = bankWith(terms, OWED, { settings }).runUntil('2026-07-01');
        expect(amounts(bank, 'instalment')).to.eql(['100.00', '100.00', third]);
      });
    }
  });

  it('can be agreed again at the figure that it had before an overpayment', () => {
    const scenario = { settings: [own('2026-04-20', 'instalment', '150')] };
    const bank = bankWith(LOAN, { ...OWED, instalment: '150' }, scenario).pay({ to: 'a', amount: '600' });
    expect(amounts(bank.runUntil('2026-05-01'), 'instalment')).to.eql(['150.00']);
  });
});

describe("a loan's fixed rate", () => {
  const FIXED = {
    ...LOAN,
    repayment: 'interest_only',
    fixed_rate: { tracks: 'swap' },
    fixed_until: '2027-01-01',
  };
  const market = { swap: { '2025-01-01': '1', '2026-03-01': '3', '2026-04-10': '6' } };
  const interest = (account, settings = []) =>
    amounts(
      bankWith(FIXED, { ...OWED, ...account }, { market, settings }).runUntil('2026-06-20'),
      'interest',
    );

  it('is locked at the opening, whatever the series does', () => {
    expect(interest({})).to.eql(['-3.00', '-3.00']);
    expect(interest({ opened: '2026-04-15' })).to.eql(['-6.00', '-6.00']);
  });

  it('is what the series gave when a loan that is brought in was opened', () => {
    expect(interest({ opened: '2026-02-01' })).to.eql(['-1.00', '-1.00']);
  });

  it("is not moved by a change to the product's, which is for new loans", () => {
    const settings = [{ at: '2026-04-12', product: 'p', key: 'fixed_rate', value: '9' }];
    expect(interest({}, settings)).to.eql(['-3.00', '-3.00']);
    expect(interest({ opened: '2026-04-15' }, settings)).to.eql(['-9.00', '-9.00']);
  });

  it("is locked afresh by a setting of the loan's own", () => {
    expect(interest({}, [own('2026-05-01', 'fixed_rate', { tracks: 'swap' })])).to.eql(['-3.00', '-6.00']);
  });
});
