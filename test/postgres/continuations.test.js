import { expect } from 'chai';
import { runBatch } from '#src/postgres/batch/sequence.js';
import { readClock } from '#src/postgres/clock/clock.js';
import { isAtRest, readOwed } from '#src/postgres/timeline/owed.js';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { cancel, continueAt, keep, set } from '#src/rules/index.js';
import { beginBank, command } from '../support/bank.js';
import { column, expectVerified, postingsOf, statusOf } from '../support/facts.js';
import { custom, fee, HOUR, restless } from '../support/products.js';
import { seenWith, settle, settledBank, step, useBanks } from '../support/stepping.js';

describe('roots and continuations', () => {
  const place = useBanks({ plugins: [restless] });
  const withRules = (rules, accounts, options) =>
    beginBank(
      seenWith(place.banks, { plugins: [custom(rules)], ...options }),
      {
        products: { p: { rules: 'custom' } },
        accounts: accounts.map((account) => ({ account, product: 'p' })),
      },
      { until: '2026-01-01' },
    ).then(settle);
  const owedBy = async (bank) =>
    readOwed(bank.database.pool, bank, await readClock(bank.database.pool, bank));

  it('takes a root from pending, through waiting, to done with its last continuation', async () => {
    const bank = await withRules(
      {
        parameterChange: ({ at }) => [continueAt(at + HOUR, 'first')],
        resume: ({ at }, { step: name }) => [
          fee(name),
          ...(name === 'first' ? [continueAt(at + HOUR, 'last')] : []),
        ],
      },
      ['a'],
    );
    const { cause_id: root } = await command(bank, 'setting', { product: 'p', key: 'rate', value: '1' });
    expect(await statusOf(bank, root)).to.equal('pending');
    expect(await owedBy(bank)).to.include({ events: 1 });
    for (const [until, status] of [
      ['2026-01-01T00:59', 'waiting'],
      ['2026-01-01T01:00', 'waiting'],
      ['2026-01-01T02:00', 'done'],
    ]) {
      expect(await statusOf(await settle(bank, until), root), until).to.equal(status);
      expect(isAtRest(await owedBy(bank)), 'a continuation ahead of the clock is not owed').to.equal(true);
    }
    expect(await column(bank, 'select cause_id::int from bank.postings')).to.eql([root, root]);
  });

  it('owes a day and its accounts from the tick until the pass', async () => {
    const bank = await withRules({}, ['a', 'b']);
    await setTarget(bank, bank.calendar.parseInstant('2026-01-02'));
    await step(bank);
    expect(await owedBy(bank)).to.include({ days: 1, unprojected: 2, events: 0 });
    expect(isAtRest(await owedBy(await settle(bank)))).to.equal(true);
  });

  it('ends a root in the transaction that cancels its last continuation, which never runs', async () => {
    const bank = await withRules(
      {
        postPosting: ({ at }) => [cancel('idle'), continueAt(at + HOUR, 'idle')],
        resume: () => [fee('idle')],
      },
      ['a'],
    );
    const first = await command(bank, 'payment', { to: 'a', amount: '1' });
    expect(await statusOf(bank, first.id)).to.equal('waiting');
    const second = await command(bank, 'payment', { to: 'a', amount: '1' });
    expect(await statusOf(bank, first.id)).to.equal('done');
    await settle(bank, '2026-01-02');
    expect(await column(bank, "select cause_id::int from bank.postings where step = 'idle'")).to.eql([
      second.id,
    ]);
  });

  it('runs one instant as day, publication, setting, continuations by account, opening, payment', async () => {
    const at = '2026-01-02T00:00';
    const product = custom({
      open: (facts) => [fee('open'), continueAt(facts.calendar.startOf(facts.day + 1), 'wake')],
      day: () => [fee('day')],
      parameterChange: () => [fee('change')],
      resume: () => [fee('wake')],
    });
    const bank = await settledBank(seenWith(place.banks, { plugins: [product] }), {
      end: at,
      market: { base: { '2025-01-01': '1', [at]: '2' } },
      products: { p: { rules: 'custom', rate: { tracks: 'base' } } },
      payments: [{ at, to: 'late', amount: '1' }],
      accounts: [
        { account: 'late', product: 'p', opened: at.slice(0, 10) },
        { account: 'a', product: 'p' },
        { account: 'B', product: 'p' },
      ],
      settings: [{ at, product: 'p', key: 'rate', value: '3' }],
    });
    const order = await column(
      bank,
      `select e.kind || ' ' || name from bank.postings p join bank.events e on e.id = event_id
        join bank.accounts a on a.id = account_id where booked_on = '2026-01-02' order by p.id`,
    );
    expect(order.join(', ')).to.equal(
      'day a, day B, publication a, publication B, setting a, setting B, ' +
        'continuation B, continuation a, opening late, payment late',
    );
  });

  it('stores and gives back any text in state, data and a basis', async () => {
    const text = 'a\0\uD800"\\{,}';
    const bank = await withRules(
      {
        open: ({ at }) => [keep({ text }), continueAt(at + HOUR, 'wake', { text })],
        resume: ({ state }, { data }) =>
          state.text === text && data.text === text ? [{ ...fee('same'), basis: { text } }] : [],
      },
      ['a'],
    );
    expect(await column(await settle(bank, '2026-01-02'), 'select basis from bank.postings')).to.eql([
      { text },
    ]);
    await expectVerified(bank);
  });

  it('keeps the value that the later of two continuations at one instant set', async () => {
    const bank = await withRules(
      {
        open: ({ at }) => [
          continueAt(at + HOUR, 'b', { rate: '2' }),
          continueAt(at + HOUR, 'a', { rate: '1' }),
        ],
        resume: (_facts, { data }) => [set('rate', data.rate)],
        day: ({ terms }) => [fee('rate', terms.rate / 1_000_000n)],
      },
      ['a'],
    );
    expect(await postingsOf(await settle(bank, '2026-01-02'), 'a')).to.eql(['2026-01-01 rate -2']);
  });

  it('does not spend a transaction on each account that continues at its own instant', async () => {
    const accounts = Array.from({ length: 20 }, (_, index) => `a${index}`);
    const bank = await withRules(
      {
        open: ({ at }) => [continueAt(at + HOUR, 'first')],
        resume: ({ at }, { name }) => (name === 'first' ? [continueAt(at, 'second')] : [fee('second')]),
      },
      accounts,
    );
    await setTarget(bank, bank.calendar.parseInstant('2026-01-01T01:00'));
    expect([(await runBatch(bank)).ran, (await runBatch(bank)).ran]).to.eql([20, 20]);
  });

  it('collects an instalment due on the day of a takeover from an account later in the file', async () => {
    const bank = await settledBank(place.banks, {
      end: '2026-01-01T01:00',
      accounts: [
        {
          account: 'loan',
          product: 'mortgage',
          opened: '2025-12-01',
          balance: '1000',
          accrued: '3',
          linked_account: 'purse',
        },
        { account: 'purse', product: 'saver', balance: '100' },
      ],
    });
    expect(await postingsOf(bank, 'purse')).to.eql([
      '2026-01-01 open 10000',
      '2026-01-01 instalment.1.loan -528',
    ]);
  });
});
