import { expect } from 'chai';
import { close, defineWorkflow, post, refuse, savings, transfer } from '#src/rules/index.js';
import { command } from '../../support/bank.js';
import { bankWith, expectRefusal } from '../../support/rules.js';
import { seenWith, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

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

const posting = (amount, ledgerAccount, more) => post({ step: 'post', amount, ledgerAccount, ...more });

describe("a workflow, and its account's own rules", () => {
  const place = useBanks();

  for (const [what, product, balance, amount, code] of [
    ['from an empty saver', SAVER, '0', -500_000n, 'insufficient_funds'],
    ['from a bond', BOND, '9000', -500_000n, 'term_not_ended'],
    ['from a notice account', NOTICE, '9000', -500_000n, 'notice_required'],
    ['into a bond that is no longer open', BOND, '1', 100n, 'term_not_open'],
    ['past an allowance', { ...SAVER, allowance: '0.50' }, '0', 100n, 'allowance_exceeded'],
  ]) {
    it(`cannot move money ${what}`, () => {
      for (const intent of [moving(amount, null), moving(amount, 'pot'), posting(amount, 'cash')])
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

  it('cannot take a fee that the account cannot pay, and can always credit goodwill', () => {
    const refused = () => [posting(100n, 'goodwill')];
    const [bank, start] = workflowOn(BOND, {}, posting(-100n, 'fee_income', { refused }));
    start();
    expect(bank.postings('a').map(({ amount, ledger_account }) => [amount, ledger_account])).to.eql([
      ['1.00', 'goodwill'],
    ]);
  });

  it("pays an account's interest when it closes it, and must say where to", () => {
    const emptied = (closing) => workflowOn(SAVER, { balance: '10000' }, moving(-1_000_000n, 'pot'), closing);
    expectRefusal(emptied(close())[1], 'payee_required');
    const [bank, start] = emptied(close({ payee: 'pot' }));
    start();
    expect([bank.account('a').status, bank.account('pot').balance]).to.eql(['closed', '10129.00']);
  });

  it('cannot close an account that has money, is frozen, or pays a loan', async () => {
    expectRefusal(workflowOn(SAVER, { balance: '1' }, close())[1], 'balance_remains');
    const [frozen, start] = workflowOn(SAVER, {}, close());
    frozen.freeze('a');
    expectRefusal(start, 'account_frozen');

    const shut = defineWorkflow({ name: 'shut', version: 1, parameters: () => ({}), start: () => [close()] });
    const bank = await settledBank(seenWith(place.banks, { plugins: [shut] }), {
      end: '2026-01-02',
      products: { saver: SAVER, loan: { rules: 'loan', rate: '1', term_months: 12 } },
      accounts: [
        ...['payer', 'spare'].map((account) => ({ account, product: 'saver' })),
        { account: 'l', product: 'loan', balance: '100', linked_account: 'payer' },
      ],
    });
    const closing = (account) => command(bank, 'instance', { workflow: 'shut', account });
    expect((await failureOf(closing('payer'))).code).to.equal('account_linked');
    await closing('spare');
    expect((await failureOf(command(bank, 'payment', { to: 'spare', amount: '1' }))).code).to.equal(
      'account_closed',
    );
  });
});

describe('a closing', () => {
  it('does not take out money that rules with no close of their own would refuse to pay', () => {
    const locked = { ...savings, name: 'locked', prePosting: () => [refuse('locked', 'It is locked')] };
    const bank = bankWith({ ...SAVER, rules: 'locked' }, { balance: '1' }, {}, [locked]);
    expectRefusal(() => bank.close('a', 'pot'), 'locked');
  });
});
