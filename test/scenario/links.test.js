import { expect } from 'chai';
import { TestBank } from '#src/testing/index.js';

const products = {
  loan: { rules: 'loan', rate: '5', term_months: 12 },
  bond: { rules: 'term_deposit', rate: '4', term_months: 12 },
  notice: { rules: 'notice', rate: '4', notice_days: 30 },
};

describe("a scenario's linked accounts", () => {
  const bankOf = (accounts, more) => new TestBank({ start: '2026-04-01', products, accounts, ...more });
  const pair = (from, to, own) => [
    { account: 'b', product: to, balance: '100', ...own },
    { account: 'a', product: from, balance: '100', linked_account: 'b' },
  ];

  for (const [from, to, why] of [
    ['loan', 'notice', 'pays only after notice'],
    ['loan', 'bond', 'is a term deposit'],
    ['bond', 'loan', 'is a loan'],
  ]) {
    it(`are refused as the command refuses them, in either order: a ${from} to a ${to}`, () => {
      expect(() => bankOf(pair(from, to))).to.throw(`accounts.1.linked_account: b ${why}`);
      expect(() => bankOf(pair(from, to).toReversed())).to.throw(`accounts.0.linked_account: b ${why}`);
    });
  }

  it('are judged by what the link is for, and by their own values', () => {
    expect(bankOf(pair('bond', 'notice')).refusals).to.eql([]);
    expect(bankOf(pair('loan', 'notice', { notice_days: 0 })).refusals).to.eql([]);
  });
});
