import { expect } from 'chai';
import { amounts, bankWith, expectRefusal, refusalCodes, rows } from '../../support/rules.js';

const CURRENT = { rules: 'current', rate: '3.65', overdraft_limit: '10000', overdraft_rate: '10' };

describe('current', () => {
  it('goes down to its limit and no further', () => {
    const bank = bankWith(CURRENT).pay({ from: 'a', amount: '10000' });
    expectRefusal(() => bank.pay({ from: 'a', amount: '0.01' }), 'insufficient_funds');
  });

  it('earns no credit interest while overdrawn', () => {
    const bank = bankWith(CURRENT, { balance: '-10000' }).runUntil('2026-04-02');
    expect(bank.account('a').accrued).to.equal('-2.739726');
  });

  it('posts credit and overdraft interest apart, and carries the fraction of each', () => {
    const bank = bankWith(CURRENT, { balance: '10000' }).runUntil('2026-04-11');
    bank.pay({ from: 'a', amount: '20000' }).runUntil('2026-05-01');
    expect([rows(bank, 'apply'), rows(bank, 'charge')]).to.deep.equal([
      ['2026-04-30 10.00'],
      ['2026-04-30 -54.79'],
    ]);
    bank.pay({ to: 'a', amount: '20044.79' }).runUntil('2026-06-01');
    expect(amounts(bank, 'apply')).to.deep.equal(['10.00', '31.00']);
    expect(bank.account('a').accrued).to.equal('-0.004521');
  });

  it('takes over an account past its limit, with the interest that it owes', () => {
    const bank = bankWith({ ...CURRENT, overdraft_rate: 0 }, { balance: '-10050', accrued: '-12' });
    bank.pay({ to: 'a', amount: '1' }).runUntil('2026-05-01');
    expect([amounts(bank, 'apply'), amounts(bank, 'charge')]).to.deep.equal([[], ['-12.00']]);
  });

  it('opens no new account past its limit', () => {
    const bank = bankWith(CURRENT, { balance: '-10000.01', opened: '2026-04-02' }).runUntil('2026-04-02');
    expect(refusalCodes(bank)).to.deep.equal(['insufficient_funds']);
  });

  it('closes only once the overdraft interest is covered', () => {
    const bank = bankWith(CURRENT, { balance: '-10000' })
      .runUntil('2026-04-02')
      .pay({ to: 'a', amount: '10000' });
    expectRefusal(() => bank.close('a'), 'balance_owed');
    bank.pay({ to: 'a', amount: '3' }).close('a', { outside: true });
    expect([amounts(bank, 'charge'), amounts(bank, 'pay_out')]).to.deep.equal([['-2.73'], ['-0.27']]);
  });

  it('keeps its overdraft interest while it counts an allowance', () => {
    const bank = bankWith({ ...CURRENT, allowance: '20000', rate: 0 }, { balance: '-10000' }).runUntil(
      '2026-04-02',
    );
    bank.pay({ to: 'a', amount: '10000' }).runUntil('2026-05-01');
    expect(amounts(bank, 'charge')).to.deep.equal(['-2.73']);
  });
});
