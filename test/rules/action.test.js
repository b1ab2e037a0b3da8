import { expect } from 'chai';
import { Catalogue } from '#src/rules/catalogue.js';
import { defineAction, post, savings } from '#src/rules/index.js';
import { amounts, bankWith, expectRefusal } from '../support/rules.js';

const club = (actions) => ({ ...savings, name: 'club', actions });

const reward = defineAction({
  summary: 'Pay a reward',
  input: (kinds) => ({ amount: kinds.limit }),
  run: (_facts, { amount }) => [post({ step: 'reward', amount, ledgerAccount: 'rewards' })],
});

const clubBank = (actions, scenario = {}) =>
  bankWith({ rules: 'club', rate: '0' }, {}, scenario, [club(actions)]);

describe("a plugin's action", () => {
  it('is taken by a scenario or a test, with its input read', () => {
    const commands = [{ at: '2026-04-01', command: 'act', account: 'a', action: 'reward', amount: '2' }];
    const bank = clubBank({ reward }, { commands }).act('a', 'reward', { amount: '1.5' });
    expect(amounts(bank, 'reward')).to.deep.equal(['2.00', '1.50']);
    expectRefusal(() => bank.act('pot', 'reward'), 'unknown_action');
  });

  it('is refused, and blocks nothing, if it returns nonsense', () => {
    const bank = clubBank({ reward, broken: { summary: 'Fail', run: () => [{ kind: 'post' }] } });
    expectRefusal(() => bank.act('a', 'broken'), 'rules_failed');
    expect(bank.act('a', 'reward', { amount: '1' }).account('a').balance).to.equal('1.00');
  });

  it('is not loaded without a rule, or with a field that a command has already', () => {
    expect(() => new Catalogue([club({ reward: { summary: 'Nothing' } })])).to.throw('actions.reward.run');
    const clashing = { ...reward, input: (kinds) => ({ account: kinds.limit }) };
    expect(() => new Catalogue([club({ clashing })])).to.throw('account: is reserved');
  });
});
