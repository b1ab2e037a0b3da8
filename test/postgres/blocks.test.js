import { expect } from 'chai';
import { close, continueAt, keep, post, set, transfer, z } from '#src/rules/index.js';
import { beginBank, command, rows } from '../support/bank.js';
import { balanceOf, blocksOf, column, expectSameFacts, postingsOf } from '../support/facts.js';
import { custom, fee, HOUR, listener } from '../support/products.js';
import { rebuilt, seenWith, settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

const throwing = (thrown) => () => {
  throw thrown;
};

/** What any rule can get wrong, by the name of the account that it does so for; and the reason to be shown. */
const BAD_RULES = {
  throws: [throwing(new Error('out of tea')), 'out of tea'],
  throws_nul: [throwing(new Error('a\0b')), 'a\uFFFDb'],
  throws_surrogate: [throwing(new Error('a\uD800b')), 'a\uFFFDb'],
  throws_null: [throwing(null), 'null'],
  nothing: [() => undefined, 'must return a list of intents'],
  promise: [async () => [], 'must return a list of intents'],
  rejected_promise: [() => Promise.reject(new Error('late')), 'must return a list of intents'],
  no_step: [() => [post({ amount: 1n, ledgerAccount: 'cash' })], 'needs a step'],
  repeated_step: [() => [fee('twice'), fee('twice')], 'step twice is repeated'],
  fraction: [() => [post({ step: 'fee', amount: 0.5, ledgerAccount: 'cash' })], 'must be a whole number'],
  past: [({ at }) => [fee('fee'), continueAt(at - 1, 'back')], 'would continue in the past'],
};

const payTo = (counterparty, more) => [transfer({ step: 'out', amount: -1n, counterparty, ...more })];

const BAD_CONTINUATIONS = {
  ...BAD_RULES,
  nul_counterparty: [() => payTo('a\0b'), 'a counterparty must be an account'],
  surrogate_counterparty: [() => payTo('a\uD800b'), 'a counterparty must be an account'],
  unknown_counterparty: [() => payTo('nobody'), 'There is no account nobody'],
  silent_callback: [() => payTo(null, { accepted() {} }), 'must return a list of intents'],
  bad_key: [() => [set('a\0b', '1')], 'a key must be'],
  unknown_key: [() => [set('colour', 'red')], 'cannot set colour'],
  closes_with_money: [() => [close()], 'has a balance'],
  posts_step_again: [() => [fee('first')], 'step first is repeated'],
  parks_step_again: [({ at }) => [continueAt(at + HOUR, 'wake')], 'step wake is repeated'],
};

const accountsNamed = (names, product = 'p') =>
  names.map((account) => ({ account, product, balance: '100' }));

const SCENARIO = { end: '2026-01-03', products: { p: { rules: 'custom' } } };

describe('an account whose rules fail', () => {
  const place = useBanks();
  const run = (plugins, scenario) =>
    settledBank(seenWith(place.banks, { plugins }), { ...SCENARIO, ...scenario });

  async function expectBlocked(bank, table) {
    const blocks = await blocksOf(bank);
    expect(blocks).to.have.all.keys(Object.keys(table));
    for (const [name, [, reason]] of Object.entries(table)) expect(blocks[name], name).to.include(reason);
  }

  /** Once tried again unfixed, it is still blocked. Once fixed, nothing shows that it ever was. */
  async function expectRecovery(bank, broken, fixed, scenario) {
    const blocks = await blocksOf(bank);
    expect(await blocksOf(await settle(await rebuilt(bank, broken)))).to.eql(blocks);
    await expectSameFacts(await settle(await rebuilt(bank, fixed)), await run(fixed, scenario));
  }

  it('is blocked in the pass with its reason, while the others go on and the clock stands', async () => {
    const table = { ...BAD_RULES, reaches_out: [() => payTo('well'), 'day may not return a transfer'] };
    const day = () => [fee('daily')];
    const broken = custom({ day: (facts) => (table[facts.account.id]?.[0] ?? day)(facts) });
    const scenario = { accounts: accountsNamed([...Object.keys(table), 'well']) };
    const bank = await run([broken], scenario);
    await expectBlocked(bank, table);
    expect(await column(bank, "select step from bank.postings where step <> 'open'")).to.eql(['daily']);
    expect(await balanceOf(bank, 'well')).to.equal(9999);
    expect(await column(bank, "select source from bank.events where status = 'pending'")).to.eql([
      'day:2026-01-02',
    ]);
    const refusal = await failureOf(command(bank, 'payment', { to: 'throws', amount: '1' }));
    expect(refusal.code).to.equal('account_blocked');
    await expectRecovery(bank, [broken], [custom({ day })], scenario);
  });

  it('is blocked in a continuation with its reason, while those of other accounts run', async () => {
    const open = ({ at }, { balance }) => [fee('first', -balance), continueAt(at + HOUR, 'wake')];
    const resume = () => [fee('woken')];
    const broken = custom({
      open,
      resume: (facts) => (BAD_CONTINUATIONS[facts.account.id]?.[0] ?? resume)(facts),
    });
    const scenario = {
      accounts: accountsNamed([...Object.keys(BAD_CONTINUATIONS), 'well']),
      payments: [{ at: '2026-01-01T01:00', to: 'throws', amount: '1' }],
    };
    const bank = await run([broken], scenario);
    await expectBlocked(bank, BAD_CONTINUATIONS);
    expect(await column(bank, "select step from bank.postings where step <> 'first'")).to.eql(['woken']);
    await expectRecovery(bank, [broken], [custom({ open, resume })], scenario);
  });

  it('is blocked by an endless chain at one instant, even one that branches', async () => {
    const branching = custom({
      state: z.object({ count: z.int().default(0) }),
      open: ({ at }) => [continueAt(at + HOUR, 'again')],
      resume: ({ at, state: { count } }) => [
        keep({ count: count + 1 }),
        ...['left', 'right'].map((side) => continueAt(at, `again.${1000 + count}.${side}`)),
      ],
    });
    const bank = await run([branching], { accounts: accountsNamed(['a']) });
    expect((await blocksOf(bank)).a).to.include('continuations at one instant');
  });

  it('is blocked when the end of a lag repeats the step that its publication posted', async () => {
    const broken = { ...listener, parameterChange: () => [fee('moved')] };
    const scenario = {
      market: { base: { '2025-01-01': '1', '2026-01-01': '2' } },
      policy: { late: { tracks: 'base', rises_after_days: 1 } },
      products: { p: { rules: 'listener', rate: { tracks: 'base' }, other: { tracks: 'late' } } },
      accounts: accountsNamed(['a']),
    };
    const parameters = ({ rate }) => ({ rate, other: rate });
    const bank = await run([{ ...broken, parameters }], scenario);
    expect((await blocksOf(bank)).a).to.include('step moved is repeated');
    await settle(await rebuilt(bank, [{ ...broken, parameters }]));
    expect(await column(bank, 'select attempts from bank.blocks')).to.eql([2]);
    const fixed = { ...broken, parameters, parameterChange: ({ at }) => [fee(`moved.${at}`)] };
    await settle(await rebuilt(bank, [fixed]));
    expect(await blocksOf(bank)).to.eql({});
    expect(await postingsOf(bank, 'a')).to.have.length(3);
  });

  for (const hook of ['open', 'prePosting', 'postPosting']) {
    it(`holds a simulation's feed at the row for which ${hook} fails, and loses no row`, async () => {
      const sound = { open: () => [], prePosting: () => [], postPosting: () => [] };
      const broken = custom({ ...sound, [hook]: ({ account }) => (account.id === 'b' ? undefined : []) });
      const scenario = {
        accounts: accountsNamed(['a', 'b', 'c']),
        payments: ['a', 'b', 'c'].map((to, hour) => ({ at: `2026-01-01T0${hour}:00`, to, amount: '1' })),
      };
      const bank = await run([broken], scenario);
      expect((await blocksOf(bank)).b).to.include(`custom@1 ${hook}:`);
      expect(await rows(bank, 'select from bank.refusals')).to.eql([]);
      await expectRecovery(bank, [broken], [custom(sound)], scenario);
    });
  }

  it('keeps its turn at an account that a later continuation would also draw on', async () => {
    const open = ({ at }) => [continueAt(at + HOUR, 'collect')];
    const resume = ({ account }) => [
      transfer({ step: 'collect', amount: 10000n, counterparty: account.linkedAccount, refused: () => [] }),
    ];
    const broken = custom({ open, resume: (facts) => (facts.account.id === 'a' ? null : resume(facts)) });
    const scenario = {
      products: { ...SCENARIO.products, saver: { rules: 'savings', rate: '0' } },
      accounts: [
        ...accountsNamed(['purse'], 'saver'),
        ...['a', 'b'].map((account) => ({ account, product: 'p', linked_account: 'purse' })),
      ],
    };
    const bank = await run([broken], scenario);
    await expectRecovery(bank, [broken], [custom({ open, resume })], scenario);
    expect(await balanceOf(bank, 'a')).to.equal(10000);
  });

  it("hears, once fixed, of each change at its instant under that change's own root", async () => {
    const broken = { ...listener, day: throwing(new Error('no')) };
    const scenario = {
      market: { base: { '2025-01-01': '1', '2026-01-02T00:00': '2' } },
      products: { p: { rules: 'listener', rate: { tracks: 'base' } } },
      settings: [{ at: '2026-01-02', product: 'p', key: 'rate', value: '5' }],
      accounts: accountsNamed(['a']),
    };
    await expectRecovery(await run([broken], scenario), [broken], [listener], scenario);
  });

  it('waits for a build that has its rules', async () => {
    const scenario = { ...SCENARIO, accounts: accountsNamed(['a']) };
    const plugins = [custom({ day: () => [fee('daily')] })];
    const bank = await beginBank(seenWith(place.banks, { plugins }), scenario, { until: '2026-01-01' });
    await settle(await rebuilt(await settle(bank), []), SCENARIO.end);
    expect((await blocksOf(bank)).a).to.include('this build lacks the rules custom@1');
    await expectRecovery(bank, [], plugins, scenario);
  });
});
