import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { TestBank } from 'daybook/testing';
import { parse } from 'yaml';
import { matchRival, rewardSaver1, rewardSaver2 } from './index.js';

const rules = [matchRival, rewardSaver1, rewardSaver2];

/** 10,000.00 at 3.65% earns 1.00 a day, and as much again in reward. */
function saver(product) {
  const products = { reward: { rate: '3.65', reward_rate: '3.65', ...product } };
  const accounts = [{ account: 'a', product: 'reward', balance: '10000' }];
  return new TestBank({ start: '2026-04-01', products, accounts }, rules);
}

const amounts = (bank, step) => bank.postings('a', step).map(({ amount }) => amount);

describe('the example plugin', () => {
  it('pays the reward for a month with no withdrawal', () => {
    const bank = saver({ rules: 'reward_saver@1' }).runUntil('2026-05-01');
    expect(amounts(bank)).to.deep.equal(['10000.00', '30.00', '30.00']);
  });

  it('withholds the reward after one withdrawal, on version 1', () => {
    const bank = saver({ rules: 'reward_saver@1' }).pay({ from: 'a', amount: '5000' }).runUntil('2026-05-01');
    expect(amounts(bank)).to.deep.equal(['10000.00', '-5000.00', '15.00']);
  });

  it('charges for withdrawals past the free ones, on version 2, and never overdraws', () => {
    const bank = saver({ rules: 'reward_saver', fee: '2.50' }).pay({ from: 'a', amount: '5000' });
    expect(() => bank.pay({ from: 'a', amount: '5000' })).to.throw('and any fee');
    expect(amounts(bank.pay({ from: 'a', amount: '1' }), 'fee')).to.deep.equal(['-2.50']);
  });

  it('runs its scenario: follows the rival a week late, keeps its margin, and changes version', () => {
    const scenario = parse(readFileSync(new URL('scenario.yaml', import.meta.url), 'utf8'));
    const bank = new TestBank(scenario, rules);
    const rates = ['2026-02-09', '2026-02-10', '2026-03-20'].map((day) => bank.runUntil(day).rate('savings'));
    expect(rates).to.deep.equal(['2.5', '3', '2.75']);
    const rewarded = bank.runUntil(scenario.end).postings('restless', 'reward');
    expect(rewarded.map((each) => each.value_date)).to.deep.equal(['2026-02-28', '2026-03-31']);
    expect(bank.account('restless').rules).to.equal('reward_saver@2');
  });
});
