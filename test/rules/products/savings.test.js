import { expect } from 'chai';
import { amounts, bankWith, expectRefusal, refusalCodes, rows } from '../../support/rules.js';

/** 10,000.00 at this rate earns 1.00 a day. */
const STANDARD = { rules: 'savings', rate: '3.65' };
const TEN_THOUSAND = { balance: '10000' };

describe('savings', () => {
  const tiers = [
    { from: '20000', rate: '10.95' },
    { from: '10000', rate: '7.3' },
  ];

  for (const [what, terms, account, applied] of [
    ['a month of interest', {}, TEN_THOUSAND, '30.00'],
    ['its own rate', {}, { ...TEN_THOUSAND, rate: '7.3' }, '60.00'],
    ['a bonus on top', { bonus_rate: '3.65' }, TEN_THOUSAND, '60.00'],
    ['a negative rate', { rate: '-3.65' }, TEN_THOUSAND, '-30.00'],
    [
      'interest that it was brought in with',
      {},
      { ...TEN_THOUSAND, opened: '2019-01-01', accrued: '5.5' },
      '35.50',
    ],
    ['the plain rate below the first tier', { tiers }, { balance: '9999.99' }, '29.99'],
    ["a tier's rate from its first penny", { tiers }, TEN_THOUSAND, '60.00'],
    ["the top tier's rate on the whole balance", { tiers }, { balance: '30000' }, '270.00'],
    ['each band its own rate', { tiers, tiering: 'banded' }, { balance: '30000' }, '180.00'],
    [
      'the bonus in every band',
      { tiers, tiering: 'banded', bonus_rate: '3.65' },
      { balance: '30000' },
      '270.00',
    ],
  ]) {
    it(`applies ${what}`, () => {
      const bank = bankWith({ ...STANDARD, ...terms }, account).runUntil('2026-05-01');
      expect(rows(bank, 'apply')).to.deep.equal([`2026-04-30 ${applied}`]);
    });
  }

  for (const [day_count, applied] of [
    ['act/365', '501.36'],
    ['act/act', '500.00'],
    ['act/360', '508.33'],
    ['30/360', '500.00'],
  ]) {
    it(`earns ${applied} at 5% through a leap year on ${day_count}`, () => {
      const terms = { ...STANDARD, rate: '5', apply: 'annually', day_count };
      const bank = bankWith(terms, TEN_THOUSAND, { start: '2024-01-01' }).runUntil('2025-01-01');
      expect(amounts(bank, 'apply')).to.deep.equal([applied]);
    });
  }

  it('loses nothing to daily rounding', () => {
    const bank = bankWith(
      { ...STANDARD, rate: '1', apply: 'annually' },
      { balance: '100' },
      { start: '2025-01-01' },
    );
    expect(amounts(bank.runUntil('2026-01-01'), 'apply')).to.deep.equal(['1.00']);
  });

  it('carries what is under a penny, and posts no zero', () => {
    const bank = bankWith({ ...STANDARD, apply: 'daily' }, { balance: '40' }).runUntil('2026-04-05');
    expect(rows(bank, 'apply')).to.deep.equal(['2026-04-03 0.01']);
    expect(bank.account('a').accrued).to.equal('0.006001');
  });

  it('never reprices earlier days', () => {
    const settings = [{ at: '2026-04-16', product: 'p', key: 'rate', value: '5' }];
    const bank = bankWith({ ...STANDARD, rate: '3', apply: 'annually' }, TEN_THOUSAND, { settings });
    expect(bank.runUntil('2026-05-01').account('a').accrued).to.equal('32.876712');
  });

  it('earns on the closing balance, by the local midnight', () => {
    const bank = bankWith(STANDARD, {}, { time_zone: 'Europe/London' });
    bank.runUntil('2026-04-01T22:59:00Z').pay({ to: 'a', amount: '10000' });
    bank.runUntil('2026-04-01T23:01:00Z').pay({ to: 'a', amount: '10000' });
    expect(bank.account('a').accrued).to.equal('1.000000');
    expect(bank.runUntil('2026-04-03').account('a').accrued).to.equal('3.000000');
  });

  it('pays accrued interest on closing, then accrues nothing', () => {
    const bank = bankWith(STANDARD, TEN_THOUSAND)
      .runUntil('2026-04-11')
      .close('a', 'pot')
      .runUntil('2026-05-02');
    expect(bank.account('pot').balance).to.equal('10010.00');
    expect(bank.account('a')).to.include({ status: 'closed', balance: '0.00', accrued: '0.000000' });
  });

  it('never goes below zero', () => {
    const bank = bankWith(STANDARD, { balance: '100' }).pay({ from: 'a', amount: '100' });
    expectRefusal(() => bank.pay({ from: 'a', amount: '0.01' }), 'insufficient_funds');
    expect(refusalCodes(bankWith(STANDARD, { balance: '-1' }))).to.deep.equal(['negative_balance']);
  });

  describe('with an allowance', () => {
    const ISA = { ...STANDARD, allowance: '1000' };
    const deposit = (bank, amount) => () => bank.pay({ to: 'a', amount });

    it('counts what was used before the takeover, until the tax year turns', () => {
      const bank = bankWith(ISA, { ...TEN_THOUSAND, allowance_used: '900' }).pay({ to: 'a', amount: '100' });
      expectRefusal(deposit(bank.runUntil('2026-04-05T23:59'), '0.01'), 'allowance_exceeded');
      bank.runUntil('2026-04-06').pay({ to: 'a', amount: '1000' });
      expectRefusal(deposit(bank.runUntil('2027-01-01'), '0.01'), 'allowance_exceeded');
    });

    it('is restored by a reversal, but not by a withdrawal', () => {
      const bank = bankWith(ISA).pay({ to: 'a', amount: '1000' }).pay({ from: 'a', amount: '300' });
      expectRefusal(deposit(bank, '300'), 'allowance_exceeded');
      bank.reverse({ from: 'a', amount: '300' }).reverse({ to: 'a', amount: '1000' });
      expect(deposit(bank, '1000')().account('a').balance).to.equal('1000.00');
    });

    it("gains nothing from reversing last year's deposit", () => {
      const bank = bankWith(ISA).pay({ to: 'a', amount: '1000' }).runUntil('2026-04-07');
      bank.pay({ to: 'a', amount: '1000' }).reverse({ to: 'a', amount: '1000', at: '2026-04-01' });
      expectRefusal(deposit(bank, '0.01'), 'allowance_exceeded');
    });

    it("counts a new account's opening balance", () => {
      const opened = (balance) => bankWith(ISA, { balance, opened: '2026-04-02' }).runUntil('2026-04-02');
      expectRefusal(deposit(opened('600'), '400.01'), 'allowance_exceeded');
      expect(refusalCodes(opened('1000.01'))).to.deep.equal(['allowance_exceeded']);
    });

    it('refuses a start of the tax year that some years lack', () => {
      for (const text of ['02-29', '13-01', '6 April']) {
        expect(() => bankWith({ ...ISA, tax_year_starts: text })).to.throw('not a month and day');
      }
    });
  });
});
