import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { addSchedule, changeSchedule } from '#src/analysis/schedules/commands.js';
import { define } from '#src/analysis/schedules/definition.js';
import { startScheduleJobs } from '#src/analysis/schedules/jobs.js';
import { findSchedule, listSchedules, readRun } from '#src/analysis/schedules/record.js';
import { tendSchedule } from '#src/analysis/schedules/tend.js';
import { Timing } from '#src/analysis/schedules/timing.js';
import { listAll, lookUp } from '#src/analysis/what-if/what-if.js';
import { readDocument } from '#src/scenario/document.js';
import { beginBank, runBank } from '../../support/bank.js';
import { queryOnce } from '../../support/database.js';
import { holdOpen } from '../../support/held-lock.js';
import { useProcesses } from '../../support/processes.js';
import { save } from '../../support/scenario-files.js';
import { seenWith, settle, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf, until } from '../../support/waiting.js';
import { client, outcome, useWeb } from '../../support/web.js';

/** It earns 1.00 a day. */
const SCENARIO = {
  start: '2026-01-01',
  end: '2026-01-02',
  products: { saver: { rules: 'savings', rate: '3.65' } },
  accounts: [{ account: 'a', product: 'saver', balance: '10000' }],
};

const WHAT_IF = {
  for: '2d',
  variants: [
    { name: 'base' },
    { name: 'dearer', settings: [{ product: 'saver', key: 'rate', value: '7.3' }] },
  ],
};

const NEVER_TODAY = '0 3 29 2 *';
const asker = { by: 'tester' };
const incomes = ({ comparison }) => comparison.banks.map(({ total }) => total.net_interest_income);

describe('a schedule', () => {
  const place = useBanks();
  const start = useProcesses(place);
  const pool = () => place.banks.host.database.pool;
  const view = async ({ id }) => (await listSchedules(pool(), id))[0];
  const bankNames = async (prefix) =>
    (await place.banks.list()).flatMap(({ name }) => (name.startsWith(prefix) ? name : []));
  const comeDue = ({ id }) =>
    queryOnce(place.url, "update daybook.schedules set next_at = now() - interval '3 days' where id = $1", [
      id,
    ]);

  async function add(schedule, path, more) {
    const timing = Timing.parse({ schedule, cron: NEVER_TODAY, ...more });
    await addSchedule(place.banks, await define(place.banks, timing, await readDocument(path)), asker);
    rmSync(dirname(path), { recursive: true });
    return findSchedule(pool(), schedule);
  }

  async function finish({ id }) {
    for (const bank of await tendSchedule(place.banks, id)) await settle(bank);
    await tendSchedule(place.banks, id);
  }

  it('fires once among many workers, skips a firing during a run, and needs none of its files', async () => {
    const files = { 'book.csv': 'account,product,balance\na,saver,10000\n' };
    const schedule = await add('once', save({ ...SCENARIO, accounts: 'book.csv' }, files));
    await comeDue(schedule);
    await Promise.all([1, 2, 3].map(() => tendSchedule(seenWith(place.banks, {}), schedule.id)));
    expect(await view(schedule)).to.nested.include({ skipped: 0, 'runs.length': 1 });

    await comeDue(schedule);
    expect((await failureOf(changeSchedule(place.banks, 'once', 'run', asker))).code).to.equal(
      'run_under_way',
    );
    await finish(schedule);
    expect(await view(schedule)).to.nested.include({ skipped: 1, 'runs.length': 1 });
    expect(incomes(await readRun(pool(), schedule))).to.eql(['-1.00']);
  });

  it("keeps its last runs and its last success, and drops no bank of another's, whatever its name", async () => {
    const schedule = await add('tidy', save(SCENARIO), { keep: 1 });
    const runs = async () => {
      await changeSchedule(place.banks, 'tidy', 'run', asker);
      await finish(schedule);
      return (await view(schedule)).runs.map(({ number, status }) => `${number} ${status}`);
    };
    await beginBank(place.banks, { ...SCENARIO, name: 'tidy.2' });
    await runs();
    expect(await runs()).to.eql(['2 failed', '1 succeeded']);
    expect(await runs()).to.eql(['3 succeeded']);
    expect(await bankNames('tidy')).to.eql(['tidy.2', 'tidy.3']);

    await changeSchedule(place.banks, 'tidy', 'remove', asker);
    await tendSchedule(place.banks, schedule.id);
    expect(await bankNames('tidy')).to.eql(['tidy.2']);
    expect(
      await queryOnce(place.url, 'select from daybook_jobs.schedule where key = $1', [schedule.id]),
    ).to.eql([]);
  });

  it('takes up a run that was cut off after making its forks, with the same forks', async () => {
    await settledBank(place.banks, { ...SCENARIO, name: 'live' });
    const schedule = await add('cut', save(JSON.stringify({ ...WHAT_IF, keep: true })), { bank: 'live' });
    await changeSchedule(place.banks, 'cut', 'run', asker);
    const held = await holdOpen(place.url, 'lock table daybook.schedule_runs in share mode');
    const cut = failureOf(tendSchedule(place.banks, schedule.id));
    await until(async () => {
      const waiting = "wait_event_type = 'Lock' and datname = current_database() and query like '%set plan%'";
      return (
        await queryOnce(place.url, `select pg_cancel_backend(pid) from pg_stat_activity where ${waiting}`)
      ).length;
    });
    await cut;
    await held.release();
    const { id } = await place.banks.find('cut.1.base');

    await finish(schedule);
    expect((await place.banks.find('cut.1.base')).id).to.equal(id);
    expect(incomes(await readRun(pool(), schedule))).to.eql(['-2.00', '-4.00']);
  });

  it('fails a run whose kept what-if is cancelled, so that the next can start', async () => {
    const { id } = await findSchedule(pool(), 'cut');
    await changeSchedule(place.banks, 'cut', 'run', asker);
    await tendSchedule(place.banks, id);
    await (await lookUp(place.banks, 'cut.2')).cancel();
    await tendSchedule(place.banks, id);
    expect((await view({ id })).runs[0]).to.include({ status: 'failed', error: 'Its what-if was cancelled' });
  });

  it('is not failed by a worker that has lost its lock, and clears the files that a killed one left', async () => {
    const files = { 'book.csv': 'account,product,balance\na,saver,10000\n' };
    const schedule = await add('lost', save({ ...SCENARIO, accounts: 'book.csv' }, files));
    const left = mkdtempSync(join(tmpdir(), `daybook-schedule-${schedule.id}-${schedule.created_at}-`));
    await changeSchedule(place.banks, 'lost', 'run', asker);
    const held = await holdOpen(place.url, 'lock table daybook.schedule_banks');
    const lost = failureOf(tendSchedule(place.banks, schedule.id));
    const sessions = (call, which) =>
      queryOnce(
        place.url,
        `select ${call} from pg_stat_activity where datname = current_database() and ${which}`,
      );
    await until(async () => (await sessions('', "wait_event_type = 'Lock'")).length);
    const guards = "pid in (select pid from pg_locks where locktype = 'advisory') and state = 'idle'";
    await sessions('pg_terminate_backend(pid, 5000)', guards);
    await held.release();
    await lost;
    expect([(await view(schedule)).runs[0].status, existsSync(left)]).to.eql(['running', false]);
    await finish(schedule);
    expect(incomes(await readRun(pool(), schedule))).to.eql(['-1.00']);
  });

  it("is left alone by a command's own short-lived workers", async () => {
    const schedule = await add('left', save(SCENARIO));
    await comeDue(schedule);
    const { status } = await start(['run', save({ ...SCENARIO, name: 'brief' }), '--workers', '1']).ended;
    expect([status, (await view(schedule)).runs]).to.eql([0, []]);
  });
});

describe('schedules over HTTP, with a fleet', () => {
  const { fleet, web } = useWeb();
  const body = { schedule: 'nightly', cron: NEVER_TODAY, time_zone: 'Asia/Tokyo', scenario: SCENARIO };
  let api;
  before(async () => {
    api = client(`${web.url}/v1/schedules`, await web.token('maker'));
    await startScheduleJobs(fleet.banks);
    await startProjections(fleet.banks);
  });

  it("is put on pg-boss's cron in its zone, makes up a missed firing, and stops when paused", async () => {
    const added = await api.post('', body, 'key-1');
    expect(added.body.next_at).to.match(/-02-28T18:00/);
    expect((await api.post('', body, 'key-1')).body).to.eql(added.body);
    expect(outcome(await api.post('', { ...body, keep: 2 }, 'key-1'))).to.equal('422 idempotency_key_reused');
    expect(outcome(await api.post('', body))).to.equal('409 schedule_exists');
    const crons = () => queryOnce(fleet.url, 'select cron, timezone from daybook_jobs.schedule');
    expect(await crons()).to.eql([{ cron: NEVER_TODAY, timezone: 'Asia/Tokyo' }]);

    await queryOnce(fleet.url, "update daybook.schedules set next_at = now() - interval '1 hour'");
    await until(async () => (await api.get('')).body.data[0].runs[0]?.ended_at);
    expect(incomes((await api.get('/nightly/runs/1')).body)).to.eql(['-1.00']);

    expect((await api.post('/nightly/pause')).body).to.include({ paused: true, next_at: null });
    expect(await crons()).to.eql([]);
    expect((await api.post('/nightly/resume')).body.next_at).to.equal(added.body.next_at);
  });

  it('projects its variants and deletes them with their run, unless it was stored before projections', async () => {
    const { name: bank } = await runBank(fleet.banks, SCENARIO);
    await api.post('', { schedule: 'light', cron: NEVER_TODAY, keep: 1, bank, what_if: WHAT_IF });
    const whatIfs = async () => (await listAll(fleet.banks)).map(({ name, keep }) => [name, keep]);
    const ran = async (number) => {
      await api.post('/light/run');
      await until(async () => (await api.get(`/light/runs/${number}`)).body.ended_at);
      return (await api.get(`/light/runs/${number}`)).body;
    };
    const first = await ran(1);
    expect([first.banks, incomes(first), await whatIfs()]).to.eql([
      [],
      ['-2.00', '-4.00'],
      [['light.1', false]],
    ]);
    await queryOnce(fleet.url, 'update daybook.schedules set always_forks = default');
    expect((await ran(2)).banks).to.eql(['light.2.base', 'light.2.dearer']);
    await until(async () => (await whatIfs()).length === 1);
    expect(await whatIfs()).to.eql([['light.2', true]]);
  });

  it('refuses a path, a wall clock, a bad account, cron or zone, and a token for one bank', async () => {
    const bank = await runBank(fleet.banks, SCENARIO);
    const path = save(SCENARIO);
    const forking = (variant) => ({
      scenario: undefined,
      bank: bank.name,
      what_if: { for: '1d', variants: [{ name: 'x', ...variant }] },
    });
    const [first] = SCENARIO.accounts;
    const generate = { accounts: { [first.product]: 3 }, payments_per_day: 1 };
    const generating = (rows) => ({ scenario: { ...SCENARIO, generate, ...rows } });
    const setting = (account) => ({ at: SCENARIO.start, account, key: 'rate', value: '1' });
    const settings = [1, 4].map((number) => setting(`gen-${first.product}-00000${number}`));
    for (const [change, cause] of [
      [generating({ accounts: [first, first] }), 'is repeated'],
      [generating({ payments: [{ at: SCENARIO.start, to: first.account, amount: 'ten' }] }), '"ten"'],
      [generating({ settings }), `there is no account "${settings[1].account}"`],
      [{ scenario: { ...SCENARIO, accounts: path } }, 'no file may be named'],
      [forking({ payments: { file: path } }), 'no file may be named'],
      [forking({ accounts: SCENARIO.accounts }), 'the bank already has this account'],
      [{ scenario: { ...SCENARIO, clock: 'wall', end: undefined } }, 'must be simulated'],
      [{ cron: '* * * * * *' }, 'five fields'],
      [{ cron: '61 * * * *' }, 'cron: '],
      [{ cron: '0 0 31 2 *' }, 'cron: '],
      [{ time_zone: 'Mars/Olympus' }, 'time_zone: '],
    ]) {
      const reply = await api.post('', { ...body, schedule: 'bad', ...change });
      expect([reply.status, reply.body.detail.includes(cause)], reply.body.detail).to.eql([400, true]);
      expect(reply.body.detail).not.to.contain(settings[0].account);
    }
    const narrow = client(`${web.url}/v1/schedules`, await web.token('admin', { bank }));
    expect(outcome(await narrow.get(''))).to.equal('403 forbidden');
  });
});
