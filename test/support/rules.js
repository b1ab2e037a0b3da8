/** Short ways to set up and read a bank in memory. */

import { expect } from 'chai';
import { Refusal, TestBank } from '#src/testing/index.js';

/**
 * Account `a` on product `p`, beside an empty account `pot` that earns nothing. The bank starts on
 * 1 April 2026 unless the scenario says otherwise.
 */
export function bankWith(product, account = {}, { pot = {}, ...scenario } = {}, rules = []) {
  const products = { p: product, pot: { rules: 'savings', rate: 0 } };
  const accounts = [
    { account: 'pot', product: 'pot', ...pot },
    { account: 'a', product: 'p', ...account },
  ];
  return new TestBank({ start: '2026-04-01', products, accounts, ...scenario }, rules);
}

/** Account `a`'s postings of one step, each as `value date, space, amount`. */
export function rows(bank, step) {
  return bank.postings('a', step).map(({ value_date, amount }) => `${value_date} ${amount}`);
}

export function amounts(bank, step) {
  return bank.postings('a', step).map(({ amount }) => amount);
}

export function refusalCodes(bank) {
  return bank.refusals.map(({ code }) => code);
}

export function expectRefusal(command, code) {
  expect(command).to.throw(Refusal).with.property('code', code);
}

/** Account `a`'s instalments, each with the split that it records. */
export function splits(bank, step = 'instalment') {
  return bank.postings('a', step).map(({ basis, ...posting }) => ({ ...posting, ...basis }));
}
