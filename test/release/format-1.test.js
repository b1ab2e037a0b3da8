/**
 * Opens what the first release stored, so every later migration is tested here. All but the digest goes through the command line and
 * HTTP. make-fixture.js says how the banks were made.
 */

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { parse } from 'csv-parse/sync';
import { digestOf } from '#src/postgres/audit/digest.js';
import { Wall } from '../../dist/scripts/chaos/rig/wall.js';
import { connect } from '../support/bank.js';
import { freshDatabase, queryOnce } from '../support/database.js';
import { useReceivers } from '../support/gates.js';
import { expectJournalToSum } from '../support/journal.js';
import { useProcesses } from '../support/processes.js';
import { until } from '../support/waiting.js';
import { client, daybook, outcome, spawnWeb } from '../support/web.js';

const DAY_MS = 86_400_000;

const fixture = (name) => fileURLToPath(new URL(`format-1/${name}`, import.meta.url));
const release = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

/** `now` with only the fields that `then` has, since later builds may add more. */
function cutTo(then, now) {
  if (Array.isArray(then) && Array.isArray(now)) return now.map((each, index) => cutTo(then[index], each));
  if (!then || !now || typeof then !== 'object') return now;
  return Object.fromEntries(Object.keys(then).map((key) => [key, cutTo(then[key], now[key])]));
}

/** The release's digest had each account's name in its row, where a bank now has its holders' ids apart. */
async function digestWithNames(url, name) {
  const banks = await connect(url);
  const { database } = banks.host;
  const bank = await banks.find(name);
  const holder = `(select name from ${bank.schema}.holdings join ${bank.schema}.customers using (customer) where account_id = a.id)`;
  const asThen = ({ sql }) =>
    sql
      .replace('linked_account, null::text', `linked_account, ${holder}`)
      .replace('where until is null', 'where false');
  const session = {
    query: () => undefined,
    one: (query) => database.pool.one(Object.freeze({ ...query, sql: asThen(query) })),
  };
  return digestOf(session, bank).finally(() => database.close());
}

describe('banks that the first release stored', () => {
  const database = {};
  const start = useProcesses(database);
  const listen = useReceivers();
  let folder, wall, env, web;

  const api = (path, token = release.tokens.admin) => client(`${web.url}/v1${path}`, token);

  async function run(...words) {
    const { code, stdout, stderr } = await daybook(env, ...words);
    expect(code, `${words.join(' ')}: ${stdout}${stderr}`).to.equal(0);
    return stdout;
  }

  async function expectExport(bank, table, lines) {
    const then = parse(lines.join('\n'));
    const now = parse((await api(`/banks/${bank}`).get(`/exports/${table}`)).body);
    expect(
      now.map((row) => row.slice(0, then[0].length)),
      `${bank}'s ${table}`,
    ).to.eql(then);
  }

  before(async () => {
    Object.assign(database, await freshDatabase());
    await queryOnce(database.url, readFileSync(fixture('dump.sql'), 'utf8'));
    folder = mkdtempSync(join(tmpdir(), 'daybook-format-1-'));
    // The wall is put back to when the banks were made, or the live one would have ever more days to catch up.
    wall = new Wall(join(folder, 'wall'));
    wall.set(Date.parse(release.wall) + DAY_MS / 24);
    env = {
      DATABASE_URL: database.url,
      DAYBOOK_SCHEDULES: 'off',
      CHAOS_WALL: wall.path,
      NODE_OPTIONS: `--import=${import.meta.resolve('../../dist/scripts/chaos/rig/wall-preload.js')}`,
    };
    await run('migrate');
    await run('migrate', '--check');
    web = await spawnWeb(env, 'web');
  });

  after(async () => {
    web?.child.kill();
    await web?.exited;
    wall.close();
    rmSync(folder, { recursive: true });
    await database.drop();
  });

  for (const [bank, { digest, exports }] of Object.entries(release.banks)) {
    it(`open whole: ${bank} verifies, with the same facts and exports`, async () => {
      await run('verify', '--bank', bank, '--recompute');
      expect(await digestWithNames(database.url, bank)).to.equal(digest);
      for (const [table, lines] of Object.entries(exports)) await expectExport(bank, table, lines);
    });

    it(`have a journal: ${bank}'s sums to its trial balance on each day`, async () => {
      const { get } = api(`/banks/${bank}`);
      const journal = parse((await get('/exports/journal')).body, { columns: true });
      if (journal.length === 0) {
        expect(JSON.stringify((await get('/reports/trial-balance')).body)).to.include(
          'No day has closed yet',
        );
        return;
      }
      await expectJournalToSum(journal, async (day) => (await get(`/reports/trial-balance?day=${day}`)).body);
    });
  }

  it('keep their tokens, each with its bank and role, and a revoked one stays revoked', async () => {
    const { service, revoked } = release.tokens;
    expect(outcome(await api('/banks/live', service).get('/accounts/a'))).to.equal('200');
    expect((await api('/banks/halted', service).get('/accounts/main')).status).to.be.oneOf([403, 404]);
    expect(outcome(await api('/banks/live', service).post('/adjustments', {}))).to.equal('403 forbidden');
    expect(outcome(await api('/banks/live', revoked).get('/accounts/a'))).to.equal('401 unauthenticated');
  });

  it('give each idempotency key its first reply, and do nothing again', async () => {
    for (const { key, path, body, reply } of release.keyed) {
      const again = await api('/banks/live', release.tokens.service).post(path, body, key);
      expect(cutTo(reply, again.body), key).to.eql(reply);
    }
    await expectExport('live', 'postings', release.banks.live.exports.postings);
  });

  it("keep a schedule's last comparison, and run it again", async () => {
    const stored = (await api('/schedules').get('/yearly/runs/1')).body.comparison;
    expect(cutTo(release.comparison, stored)).to.eql(release.comparison);
    expect(await run('schedule', 'show', 'yearly')).to.include('dearer');
    await run('schedule', 'run', 'yearly', '--workers', '1');
    const totals = ({ banks }) => banks.map(({ total }) => total);
    const { comparison } = (await api('/schedules').get('/yearly/runs/2')).body;
    expect(cutTo(totals(stored), totals(comparison))).to.eql(totals(stored));
  });

  it('run on, through their open gates, workflows and arrears, to where the release ends', async () => {
    for (const gate of release.gates) {
      const { body } = await api('/banks/halted').post(`/gates/${gate}/resolution`, { intent: 'approve' });
      expect(body.outcome, JSON.stringify(body)).to.equal('succeeded');
    }
    await run('run', fixture('scenario.yaml'), '--workers', '1');
    await run('advance', '--bank', 'twin', '--until', '2026-05-01', '--workers', '1');
    for (const [bank, balances] of Object.entries(release.ends)) {
      await expectExport(bank, 'balances', balances);
      await run('verify', '--bank', bank, '--recompute');
    }
  });

  it('take the new actions on a loan', async () => {
    const [maker, checker] = [api('/banks/twin', release.tokens.maker), api('/banks/twin')];
    const take = async (action, input) => {
      const { gate } = (await maker.post(`/accounts/late/actions/${action}`, input)).body;
      return (await checker.post(`/gates/${gate.id}/resolution`, { intent: 'approve' })).body.result;
    };
    expect(await take('reschedule', { instalments: 20 })).to.include({ arrears: '0.00' });
    expect(await take('holiday', { instalments: 1 })).to.include({ instalment: '0.00' });
    expect(await take('switch', { product: 'mortgage' })).to.not.include({ rate: '12' });
    expect(await take('write_off')).to.include({ balance: '0.00' });
    expect(await take('waive', { amount: '1' })).to.include({ action: 'waive' });
  });

  it('send the messages that were queued, under the ids that they had', async () => {
    const { endpoint, calls } = await listen();
    const queued = release.messages
      .filter(({ state }) => state === 'queued')
      .map(({ webhook_id }) => webhook_id);
    expect(queued).to.not.have.length(0);
    start(['worker'], { ...env, DAYBOOK_ENDPOINTS: JSON.stringify({ halted: endpoint }) });
    await until(() => queued.every((id) => calls.some((call) => call.id === id)));
  });

  it("go on with the wall, and a feed's cursor gives just what follows it", async () => {
    const live = api('/banks/live');
    const { gate } = release.keyed.find(({ key }) => key === 'large').reply;
    await live.post(`/gates/${gate.id}/resolution`, { intent: 'approve' });
    wall.set(Date.parse(release.wall) + 2 * DAY_MS);
    start(['worker'], env);
    start(['coordinator'], env);
    const news = async () => (await live.get(`/feed?after=${release.cursor}`)).body.data;
    await until(async () => (await news()).length >= 4);
    // Two days at 3.65% earn 0.02% of 2,988.495 and of 6,000.000, rounded down.
    expect((await news()).map(({ account, amount }) => `${account} ${amount}`)).to.have.members([
      'a -6000.000',
      'b 6000.000',
      'a 0.597',
      'b 1.200',
    ]);
    await run('verify', '--bank', 'live', '--recompute');
  });
});
