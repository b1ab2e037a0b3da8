import { expect } from 'chai';
import { atRest } from '#src/analysis/projection/at-rest.js';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { snapshotOfScenario } from '#src/analysis/projection/memory-snapshot.js';
import { withSnapshot } from '#src/analysis/projection/stored-snapshot.js';
import { readClock } from '#src/postgres/clock/clock.js';
import { recordResolution } from '#src/postgres/gates/decisions.js';
import { command, rows } from '../../support/bank.js';
import { forkOf } from '../../support/forks.js';
import { approve, CHECKER, propose, tick } from '../../support/gates.js';
import { begin, expectEqualToForks, figuresOf, figuresOfFork } from '../../support/projections.js';
import { catalogue, scenarioOf } from '../../support/scenario-files.js';
import { seenWith, settle, settledBank, useBanks } from '../../support/stepping.js';

const UNTIL = '2026-04-08';

const BOOK = {
  start: '2026-03-30',
  end: '2026-03-31',
  approvals: { settings: true, payments_over: '500' },
  products: {
    saver: { rules: 'savings', rate: '3' },
    other: { rules: 'savings', rate: '7' },
    loan: { rules: 'loan', rate: '9', instalments: 12, every: '1 week' },
  },
  accounts: [
    ...['a', 'b', 'c', 'd'].map((account) => ({ account, product: 'saver', balance: '50000' })),
    ...['x', 'y', 'z'].map((account) => ({ account, product: 'other', balance: '50000' })),
    { account: 'owed', product: 'loan', balance: '9000', opened: '2026-03-19', linked_account: 'd' },
  ],
};

describe('a projection does as a fork does', () => {
  const place = useBanks();
  /** Each account is a part. */
  let banks;

  before(async () => {
    banks = seenWith(place.banks, { shardSize: 1 });
    await startProjections(banks);
  });

  it("with a scenario's commands that take back what was paid before the snapshot, or after it", async () => {
    const commands = [
      { at: '2026-03-30T10:00', command: 'pay', from: 'a', to: 'x', amount: '100', as: 'rent' },
      { at: '2026-04-04', command: 'reverse', payment: 'rent' },
      { at: '2026-04-05', command: 'reverse_instalment', account: 'owed', instalment: 2 },
      { at: '2026-04-10', command: 'reverse_instalment', account: 'owed', instalment: 3 },
      { at: '2026-04-10T12:00', command: 'reverse_instalment', account: 'owed', instalment: 3 },
    ];
    const [scenario, until] = [{ ...BOOK, end: '2026-04-12', commands }, '2026-04-12'];
    const source = await settledBank(place.banks, scenario, { until: '2026-04-02T09:00' });
    const { figures } = await expectEqualToForks(banks, source, [{}], until);
    expect(Object.keys(figures[0].refusals).map((key) => key.split(' ')[2])).to.eql(['already_reversed']);

    const blueprint = await scenarioOf(scenario);
    const stopped = { ...blueprint, end: blueprint.calendar.parseInstant('2026-04-02T09:00') };
    const inMemory = await snapshotOfScenario(stopped, catalogue, 0);
    expect(await figuresOf(banks, await begin(banks, inMemory, [{}], until))).to.eql(figures);
  });

  it('with a value date on the day of the snapshot, for accounts that opened on that day', async () => {
    const dated = (to, value_date) => ({ at: '2026-04-01', command: 'pay', to, amount: '9000', value_date });
    const commands = [
      { at: '2026-03-30T15:00', command: 'open', account: 'late', product: 'saver' },
      ...['a', 'late'].flatMap((to) => [dated(to, '2026-03-30'), dated(to, '2026-03-31')]),
    ];
    const scenario = { ...BOOK, end: '2026-04-02', commands };
    const source = await settledBank(place.banks, scenario, { until: '2026-03-30T09:00' });
    const { figures } = await expectEqualToForks(banks, source, [{}], scenario.end);
    expect(Object.values(figures[0].refusals).map(([count]) => count)).to.eql([2]);
  });

  it('with what a checker has approved, and the fleet has yet to carry out', async () => {
    const source = await settledBank(place.banks, BOOK);
    await approve(source, await propose(source, 'payment', { from: 'a', to: 'x', amount: '700' }));
    const [paid] = await rows(source, 'select cause_id::int4 as id from bank.payments');
    const missed = { product: 'saver', key: 'rate', value: '4', at: '2026-04-01' };
    const gates = [await propose(source, 'setting', missed)];
    await settle(source, '2026-04-02T09:00');
    const held = await command(source, 'hold', { account: 'b', to: 'y', amount: '100' });
    const proposals = {
      payment: {
        legs: [
          { from: 'c', to: 'z', amount: '600' },
          { from: 'y', to: 'a', amount: '40' },
        ],
      },
      reversal: { payment: paid.id },
      capture: { hold: held.id, amount: '900', force: true },
      instalment_reversal: { account: 'owed', instalment: 2 },
      standing_order: { from: 'c', to: 'y', amount: '800', first: '2026-04-03', every: '2 days' },
      adjustment: { account: 'z', amount: '650', ledger_account: 'waivers', reason: 'A complaint' },
      setting: { product: 'other', key: 'rate', value: '8' },
    };
    for (const [kind, input] of Object.entries(proposals)) gates.push(await propose(source, kind, input));
    const loan = { account: 'lent', product: 'loan', amount: '2000', linked_account: 'a' };
    await command(source, 'instance', { workflow: 'lending', ...loan, drawdown_after_days: 2 });
    await settle(source);
    const [question] = await rows(source, "select id::int4 from bank.gates where kind = 'question'");
    const { pool } = source.database;
    const { now } = await readClock(pool, source);
    for (const gate of [...gates, question.id])
      await pool.transaction((each) =>
        recordResolution(each, source, gate, { intent: 'approve', ...CHECKER }, now),
      );

    const [projected] = await figuresOf(banks, await begin(banks, source, [{}], UNTIL));
    // A risk pack, and the levels of a constant balance sheet, start from here.
    const [rested] = await withSnapshot(source, async (each) => (await atRest(each)).accountsNamed(['owed']));
    const fork = await forkOf(place.banks, source);
    // Some leave work due, which the next must wait for.
    for (const _gate of gates) await tick(await settle(fork));
    expect(
      await rows(fork, "select title from bank.gates where outcome is distinct from 'succeeded'"),
    ).to.eql([]);
    const [reversal] = await rows(
      fork,
      "select amount::text, balance::text from bank.postings where step = 'reversal.instalment.2' and amount < 0",
    );
    expect([rested.balance, rested.arrears]).to.eql([BigInt(reversal.balance), -BigInt(reversal.amount)]);
    expect(projected).to.eql(await figuresOfFork(fork, UNTIL));
  });
});
