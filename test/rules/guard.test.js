import { expect } from 'chai';
import { guarded } from '#src/rules/guard.js';
import { continueAt, definePolicy, defineWorkflow, transfer } from '#src/rules/index.js';
import { runningRule } from '#src/rules/running-rule.js';
import { command } from '../support/bank.js';
import { balanceOf, blocksOf, expectSameFacts } from '../support/facts.js';
import { custom, fee, HOUR } from '../support/products.js';
import { bankWith } from '../support/rules.js';
import { rebuilt, seenWith, settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

function forever() {
  for (;;);
}

const STOPPED = 'it did not return in time';

describe("a plugin's rule that never returns", () => {
  const place = useBanks();
  const run = (plugin) =>
    settledBank(seenWith(place.banks, { plugins: [plugin] }), {
      end: '2026-01-02',
      products: { p: { rules: 'custom' } },
      accounts: ['a', 'stuck', 'z'].map((account) => ({ account, product: 'p', balance: '100' })),
    });
  const stuck = (rule) => (facts) => (facts.account.id === 'stuck' ? forever() : rule(facts));

  it('blocks its own account in the pass, and leaves no trace once it is fixed', async () => {
    const day = () => [fee('daily')];
    const bank = await run(custom({ day: stuck(day) }));
    expect(await blocksOf(bank)).to.eql({ stuck: `custom@1 day: ${STOPPED}, and was stopped` });
    expect([await balanceOf(bank, 'a'), await balanceOf(bank, 'z')]).to.eql([9999, 9999]);
    await expectSameFacts(await settle(await rebuilt(bank, [custom({ day })])), await run(custom({ day })));
  });

  it('refuses the payment that called it, which moves nothing, and the next is paid', async () => {
    const bank = await run(custom({ postPosting: stuck(() => []) }));
    const refusal = await failureOf(command(bank, 'payment', { from: 'a', to: 'stuck', amount: '1' }));
    expect(refusal.code).to.equal('account_blocked');
    await command(bank, 'payment', { from: 'a', to: 'z', amount: '2' });
    expect(await balanceOf(bank, 'a')).to.equal(9800);
  });

  it("is stopped in a transfer's callback", () => {
    const plugin = custom({
      open: ({ at }) => [continueAt(at + HOUR, 'wake')],
      resume: () => [transfer({ step: 'in', amount: 1n, counterparty: null, accepted: forever })],
    });
    expect(() => bankWith({ rules: 'custom' }, {}, {}, [plugin]).runUntil('2026-04-02')).to.throw(STOPPED);
  });

  it("is watched in a transfer's basis too", () => {
    const basis = () => ({ running: runningRule.read()?.rule });
    const plugin = custom({ open: () => [transfer({ step: 'in', amount: 1n, counterparty: null, basis })] });
    const [posting] = bankWith({ rules: 'custom' }, {}, {}, [plugin]).postings('a');
    expect(posting.basis).to.eql({ running: 'custom@1 open' });
  });

  it("is watched in a leg's interest too", () => {
    const interestBy = () => runningRule.read()?.rule;
    const { repricing } = guarded({ repricing: () => ({ legs: [{ interestBy }] }) }, 'custom@1');
    expect(repricing({}).legs[0].interestBy(0)).to.equal('custom@1 repricing');
  });

  it('is stopped in a workflow', () => {
    const plugin = defineWorkflow({ name: 'spin', version: 1, parameters: () => ({}), start: forever });
    const bank = bankWith({ rules: 'savings', rate: 0 }, {}, {}, [plugin]);
    expect(() => bank.start({ workflow: 'spin', account: 'a' })).to.throw(STOPPED);
  });

  it('is stopped each time, however often it has been before', () => {
    const plugin = defineWorkflow({ name: 'spin', version: 1, parameters: () => ({}), start: forever });
    const spin = guarded(plugin, 'spin@1');
    for (let stops = 0; stops < 6; stops++) expect(() => spin.start({})).to.throw(STOPPED);
  });

  it('is stopped in a policy', () => {
    const plugin = definePolicy({
      name: 'spin',
      version: 1,
      parameters: () => ({}),
      sources: () => ({}),
      rate: forever,
    });
    const policy = { spun: { rules: 'spin' } };
    expect(() => bankWith({ rules: 'savings', rate: 0 }, {}, { policy }, [plugin])).to.throw(STOPPED);
  });
});
