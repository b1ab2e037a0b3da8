import { expect } from 'chai';
import { setTarget, tick } from '#src/postgres/timeline/tick.js';
import { readStatus, Status } from '#src/postgres/status/status.js';
import { openClient } from '#src/postgres/driver/pool.js';
import { command, rows } from '../../support/bank.js';
import { holdBank, holdOpen } from '../../support/held-lock.js';
import { custom } from '../../support/products.js';
import { seenWith, settle, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf, until } from '../../support/waiting.js';

const accounts = ['a', 'b', 'c'].map((account) => ({ account, product: 'saver', balance: '100' }));
const verdictOf = ({ waiting_on, warnings }) => [waiting_on, ...warnings.map(({ code }) => code)];

describe('status', () => {
  const place = useBanks();
  const sessions = [];
  afterEach(() => Promise.all(sessions.splice(0).map((session) => session.end())));

  /** Sessions that are named as a fleet's are, and do no work. */
  async function connectAs(...roles) {
    for (const role of roles) sessions.push(await openClient({ url: place.url, role }));
  }

  async function midPass() {
    const bank = await settledBank(place.banks, { accounts }, { until: '2026-01-02' });
    await setTarget(bank, bank.calendar.parseInstant('2026-01-03'));
    await tick(bank);
    await command(bank, 'payment', { to: 'a', amount: '1' });
    return bank;
  }

  it('tells a pass with no fleet from one that is only slow, and from rest', async () => {
    const bank = await midPass();
    const alone = Status.parse(await readStatus(bank));
    expect(verdictOf(alone)).to.eql(['workers', 'no_workers', 'no_coordinator']);
    expect(alone).to.deep.include({
      at_rest: false,
      healthy: false,
      owed: { days: 1, unprojected: 2, events: 0, gates: 0 },
    });
    await connectAs('worker', 'worker', 'coordinator');
    const slow = await readStatus(bank);
    expect(verdictOf(slow)).to.eql(['pass']);
    expect(slow).to.include({ workers: 1, coordinators: 1, healthy: true });
    expect(slow.pass).to.include({ day: '2026-01-03', done: 1, accounts: 3 });
    await rows(bank, "update bank.events set raised_at = now() - interval '1 hour'");
    const stuck = await readStatus(bank);
    expect(verdictOf(stuck)).to.eql(['pass', 'overdue']);
    expect(stuck.oldest_owed_seconds).to.be.at.least(3600);
    expect(await readStatus(await settle(bank))).to.include({
      at_rest: true,
      waiting_on: null,
      pass: null,
      oldest_owed_seconds: null,
      healthy: true,
    });
  });

  it('names the session that holds a lock, even one that stops status itself', async () => {
    const bank = await midPass();
    await connectAs('worker', 'coordinator');
    const lock = await holdBank(place.url, bank);
    const table = await holdOpen(place.url, `lock table ${bank.schema}.positions`);
    expect((await failureOf(readStatus(bank))).message).to.match(/session \d+ .* holds a lock/);
    await table.release();
    const status = await until(() => readStatus(bank).then((seen) => !seen.healthy && seen));
    await lock.release();
    expect(verdictOf(status)).to.eql(['lock', 'lock_held']);
    expect(status.warnings[0].next).to.match(/pg_terminate_backend\(\d+\)/);
  });

  it('names a blocked account and its reason', async () => {
    const plugins = [custom({ day: ({ account }) => (account.id === 'b' ? null.fails : []) })];
    const bank = await settledBank(seenWith(place.banks, { plugins }), {
      products: { saver: { rules: 'custom' } },
      accounts,
    });
    await connectAs('worker', 'coordinator');
    const status = await readStatus(bank);
    expect(verdictOf(status)).to.eql(['blocked_accounts', 'accounts_blocked']);
    expect(status.blocked.map(({ account }) => account)).to.eql(['b']);
    expect(status.warnings[0].message).to.include('Account b is blocked: custom@1 day');
  });

  it('warns of a close that did not reconcile', async () => {
    const bank = await midPass();
    await rows(bank, "update bank.positions set balance = 0 where day = '2026-01-02'");
    expect(verdictOf(await readStatus(await settle(bank)))).to.eql([null, 'not_reconciled']);
  });

  it('counts the days that a wall clock has missed, and how long ago', async () => {
    let now = Date.parse('2026-01-01T12:00:00Z');
    const bank = await settledBank(seenWith(place.banks, { wall: () => now }), {
      clock: 'wall',
      end: undefined,
      accounts,
    });
    now = Date.parse('2026-01-03T00:00:00Z');
    const { owed, oldest_owed_seconds, healthy } = await readStatus(bank);
    expect([owed.days, oldest_owed_seconds, healthy]).to.eql([2, 86_400, false]);
  });
});
