import { expect } from 'chai';
import { defineWorkflow, transfer } from '#src/rules/index.js';
import { bankWith, expectRefusal } from '../../support/rules.js';

const SAVER = { rules: 'savings', rate: '3.65' };
const BOND = { rules: 'term_deposit', rate: '1', term_months: 12 };
const NOTICE = { rules: 'notice', rate: '1', notice_days: 30 };

/** A bank a month old, and a function that has a workflow return these intents for its account `a`. */
function workflowOn(product, account, ...intents) {
  const act = defineWorkflow({ name: 'act', version: 1, parameters: () => ({}), start: () => intents });
  const bank = bankWith(product, account, { pot: { balance: '100' } }, [act]).runUntil('2026-04-30');
  return [bank, () => bank.start({ workflow: 'act', account: 'a' })];
}

const moving = (amount, counterparty, more) => transfer({ step: 'move', amount, counterparty, ...more });

describe("a workflow, and its account's own rules", () => {
  for (const [what, product, balance, amount, code] of [
    ['from an empty saver', SAVER, '0', -500_000n, 'insufficient_funds'],
    ['from a bond', BOND, '9000', -500_000n, 'term_not_ended'],
    ['from a notice account', NOTICE, '9000', -500_000n, 'notice_required'],
    ['into a bond that is no longer open', BOND, '1', 100n, 'term_not_open'],
    ['past an allowance', { ...SAVER, allowance: '0.50' }, '0', 100n, 'allowance_exceeded'],
  ]) {
    it(`cannot move money ${what}`, () => {
      for (const intent of [moving(amount, null), moving(amount, 'pot')])
        expectRefusal(workflowOn(product, { balance }, intent)[1], code);
    });
  }

  it('cannot pay into a frozen account', () => {
    const [bank, start] = workflowOn(SAVER, {}, moving(100n, 'pot'));
    bank.freeze('a');
    expectRefusal(start, 'account_frozen');
  });

  it('hears of a refusal, and may go another way', () => {
    const refused = () => [moving(-100n, 'pot')];
    const [bank, start] = workflowOn(SAVER, { balance: '1' }, moving(-200n, 'pot', { refused }));
    start();
    expect([bank.account('a').balance, bank.account('pot').balance]).to.eql(['0.00', '101.00']);
  });

  it('tells them of what it has moved, so that it counts against an allowance', () => {
    const [bank, start] = workflowOn({ ...SAVER, allowance: '1' }, {}, moving(100n, 'pot'));
    start();
    expectRefusal(() => bank.pay({ to: 'a', amount: '0.01' }), 'allowance_exceeded');
  });
});
