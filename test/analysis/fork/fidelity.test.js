import { expect } from 'chai';
import fc from 'fast-check';
import { readTimeline } from '#src/postgres/timeline/timeline.js';
import { readTrialBalance } from '#src/postgres/ledger/trial-balance.js';
import { runShardJob } from '#src/postgres/sweep/run.js';
import { beginBank } from '../../support/bank.js';
import { expectVerified, statusOf } from '../../support/facts.js';
import { factsFrom, forkOf, runOn } from '../../support/forks.js';
import { step, useBanks } from '../../support/stepping.js';

const END = '2026-02-04';

/** A week with a month's end, lags, arrears, maturities, notice, workflows and staff. */
const BUSY = {
  start: '2026-01-28',
  end: END,
  time_zone: 'Europe/London',
  market: { base: { '2025-12-01': '4', '2026-01-29': '5', '2026-02-01': '3' } },
  policy: { lending: { tracks: 'base', spread: '2', rises_after_days: 2, cuts_after_days: 1 } },
  treasury: { cash_rate: { tracks: 'base' } },
  products: {
    current: { rules: 'current', rate: '0' },
    saver: { rules: 'savings', rate: { tracks: 'base', rises_after_days: 3 } },
    notice: { rules: 'notice', rate: '3', notice_days: 4 },
    bond: { rules: 'term_deposit', rate: { tracks: 'base' }, term_months: 1, at_maturity: 'roll_over' },
    loan: { rules: 'loan', rate: { tracks: 'lending' }, term_months: 12 },
  },
  accounts: [
    { account: 'C', product: 'current', balance: '100' },
    { account: 'S', product: 'saver', balance: '5000', accrued: '1.25' },
    { account: 'N', product: 'notice', balance: '9000' },
    { account: 'B', product: 'bond', balance: '7000', opened: '2026-01-02' },
    { account: 'gone', product: 'bond', balance: '70', opened: '2025-12-29', at_maturity: 'pay_out' },
    { account: 'L', product: 'loan', balance: '6000', opened: '2025-10-30', linked_account: 'C' },
    { account: 'late', product: 'loan', balance: '50', opened: '2026-01-31T15:00', linked_account: 'S' },
  ],
  payments: [
    { at: '2026-01-28T10:00', from: 'N', to: 'C', amount: '2000' },
    { at: '2026-01-31T10:00', from: 'S', to: 'L', amount: '10' },
    { at: '2026-02-02T10:00', to: 'gone', amount: '1' },
  ],
  settings: [
    { at: '2026-01-30T09:00', account: 'S', key: 'rate', value: '1' },
    { at: '2026-02-02', product: 'notice', key: 'rate', value: '2' },
  ],
  workflows: [
    { at: '2026-01-28T09:00', workflow: 'kyc', account: 'K', product: 'saver' },
    {
      at: '2026-01-29T09:00',
      workflow: 'lending',
      account: 'L2',
      product: 'loan',
      amount: '500',
      linked_account: 'S',
    },
    { at: '2026-01-29', workflow: 'promotion', account: 'N', bonus: '1', days: 4 },
    { at: '2026-01-30', workflow: 'dormancy', account: 'S', inactive_months: 1 },
  ],
  staff: [{ name: 'clerk', after: '3 days', approves: '100' }],
  generate: { accounts: { current: 3, saver: 3, loan: 2 }, payments_per_day: 3 },
};

describe('a fork with no changes', () => {
  const place = useBanks();
  const [between, halfway] = [[], []];
  let source;

  /** Runs the source to its end, forking it between some steps and inside others. */
  before(async () => {
    source = await beginBank(place.banks, BUSY);
    const chosen = fc.sample(fc.noBias(fc.nat(44)), { seed: 6, numRuns: 3 });
    const sweeps = ['2026-02-01', '2026-02-01T12:00'].map((text) => source.calendar.parseInstant(text));
    for (let taken = 0, more = true; more; taken += 1) {
      if (chosen.includes(taken)) between.push(await forkOf(place.banks, source));
      const { swept, now } = await readTimeline(source.database.pool, source);
      if (swept?.at === now && now === sweeps[halfway.length]) {
        await runShardJob(source, swept.id, { first: 1, last: 7 });
        halfway.push({ sweep: swept.id, fork: await forkOf(place.banks, source) });
      }
      more = await step(source);
    }
    expect([between.length, halfway.length]).to.eql([new Set(chosen).size, sweeps.length]);
  });

  async function expectSameEnd(fork) {
    await runOn(fork, END);
    expect(await factsFrom(fork, fork.start)).to.eql(await factsFrom(source, fork.start));
    expect({ ...(await readTrialBalance(fork)), bank: source.name }).to.eql(await readTrialBalance(source));
    await expectVerified(fork, { recompute: true });
  }

  it('ends where its source does, from whichever step it was taken at, and so does a fork of it', async () => {
    await runOn(between[0], '2026-02-02T11:00');
    for (const fork of [await forkOf(place.banks, between[0]), ...between]) await expectSameEnd(fork);
  });

  it("ends where its source does when taken halfway through a month-end's pass, or through a cascade", async () => {
    for (const { sweep, fork } of halfway) {
      expect(await statusOf(fork, sweep)).to.equal('pending');
      await expectVerified(fork);
      await expectSameEnd(fork);
    }
  });
});
