import { expect } from 'chai';
import { readDigest } from '#src/postgres/audit/digest.js';
import { controlClock } from '#src/postgres/timeline/control.js';
import { readStatus } from '#src/postgres/status/status.js';
import { beginBank, halt, rows, runBank } from '../support/bank.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';
import { outcome, useWeb } from '../support/web.js';

const SCENARIO = {
  start: '2026-01-30',
  end: '2026-02-02',
  market: { base: { '2026-01-01': 3, '2026-01-31': 4 } },
  products: {
    saver: { rules: 'savings', rate: { tracks: 'base' } },
    notice: { rules: 'notice', rate: 2, notice_days: 1 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '1000' },
    { account: 'n', product: 'notice', balance: '1000' },
  ],
  settings: [{ at: '2026-01-31', product: 'notice', key: 'rate', value: 3 }],
  payments: [
    { at: '2026-01-31', from: 'a', to: 'n', amount: '10' },
    { at: '2026-01-31', from: 'n', to: 'a', amount: '20' },
  ],
};

describe('control of a simulated clock', () => {
  const place = useBanks();
  const codeOf = async (bank, kind) => (await failureOf(controlClock(bank, { kind }))).code;

  it('runs one event for each step, and ends with the facts of an undisturbed run', async () => {
    const bank = await beginBank(place.banks, SCENARIO);
    await controlClock(bank, { kind: 'pause' });
    const ended = () =>
      rows(bank, "select id, kind from bank.events where status <> 'pending' and at is not null order by id");
    await settle(bank);
    const steps = [];
    for (let step = 0; step < 8; step += 1) {
      const before = (await ended()).map(({ id }) => id);
      await controlClock(bank, { kind: 'step' });
      expect(await codeOf(bank, 'step')).to.equal('step_unfinished');
      await settle(bank);
      steps.push((await ended()).flatMap(({ id, kind }) => (before.includes(id) ? [] : kind)).join());
    }
    expect(steps.join(' ')).to.equal('day setting payment payment publication day continuation day');
    expect(await codeOf(bank, 'step')).to.equal('at_target');
    expect(await readDigest(bank)).to.equal(await readDigest(await settledBank(place.banks, SCENARIO)));
  });

  it('stands while paused, says so without a warning, and goes on when resumed', async () => {
    const bank = await beginBank(place.banks, SCENARIO);
    await controlClock(bank, { kind: 'pause' });
    await settle(bank);
    await controlClock(bank, { kind: 'step' });
    const paused = await readStatus(await settle(bank));
    expect(paused).to.include({ paused: true, waiting_on: 'resume', healthy: true });
    expect(paused.now).to.match(/^2026-01-31T00/);
    await controlClock(bank, { kind: 'resume' });
    const resumed = await readStatus(await settle(bank));
    expect(resumed).to.include({ paused: false, waiting_on: null, now: resumed.target });
  });

  it('keeps a paced clock within its day until the day has had its time on the wall', async () => {
    const bank = await beginBank(place.banks, SCENARIO);
    await controlClock(bank, { kind: 'pace', seconds: 86_400 });
    const today = async () => (await readStatus(await settle(bank))).now.slice(0, 10);
    expect(await today()).to.equal('2026-01-30');
    await rows(bank, "update bank.clock set day_began = now() - interval '5 days'");
    expect(await today()).to.equal('2026-01-31');
  });

  it('is refused for a wall clock', async () => {
    const { products } = SCENARIO;
    const bank = await beginBank(place.banks, {
      clock: 'wall',
      end: undefined,
      start: '2026-01-01',
      products: { notice: products.notice },
    });
    expect(await codeOf(bank, 'pause')).to.equal('wall_clock');
  });

  describe('under a fleet', () => {
    const { fleet, web } = useWeb();

    it('reaches the same facts at a pace that was set over HTTP', async () => {
      const bank = await runBank(fleet.banks, SCENARIO, { until: SCENARIO.start });
      const api = await web.as(bank, 'maker');
      expect(outcome(await api.post('/clock/pace', { seconds_per_day: 0 }))).to.equal('400 invalid_input');
      expect((await api.post('/clock/pace', { seconds_per_day: '0.10' })).body.seconds_per_day).to.equal(0.1);
      await api.post('/clock/advance', { until: SCENARIO.end });
      await halt(bank);
      expect(await readDigest(bank)).to.equal(await readDigest(await runBank(fleet.banks, SCENARIO)));
    });
  });
});
