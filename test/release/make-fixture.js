/**
 * Has the release make the banks that format-1.test.js opens, and writes their dump and what the release says of them.
 * The fixture is committed, so this is run only to cover more. Give it a built checkout of commit f207296:
 *
 *     node test/release/make-fixture.js ../daybook-0.1.0
 */

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { freePort } from '#src/local/throwaway.js';
import { throwawayCluster } from '../support/database.js';
import { postgresTool } from '../support/postgres-tools.js';
import { until } from '../support/waiting.js';

const FIXTURE = fileURLToPath(new URL('format-1', import.meta.url));
const SCENARIO = join(FIXTURE, 'scenario.yaml');
const WALL = '2026-06-29T12:00:00Z';
const TABLES = ['postings', 'balances', 'events', 'refusals'];

const LIVE = {
  name: 'live',
  clock: 'wall',
  currency: 'KWD',
  approvals: { payments_over: '5000' },
  products: { saver: { rules: 'savings', rate: '3.65' } },
  accounts: [{ account: 'a', product: 'saver', balance: '9000', name: 'Second holder' }],
};

const VARIANTS = {
  for: '7d',
  variants: [{ name: 'unchanged' }, { name: 'dearer', products: { saver: { rate: '3' } } }],
};

const release = resolve(process.argv[2], 'dist');
const folder = mkdtempSync(join(tmpdir(), 'daybook-fixture-'));
const cluster = await throwawayCluster();
const port = await freePort();
const env = { ...process.env, DATABASE_URL: cluster.url, PORT: port, CHAOS_WALL: join(folder, 'wall') };
writeFileSync(env.CHAOS_WALL, Float64Array.of(Date.parse(WALL) - Date.now()));
env.NODE_OPTIONS = `--import=${join(release, 'scripts/chaos/rig/wall-preload.js')}`;

const main = join(release, 'src/cli/main.js');
const daybook = (...words) =>
  execFileSync(process.execPath, [main, ...words], { env, encoding: 'utf8' }).trim();

function saved(name, document) {
  writeFileSync(join(folder, name), JSON.stringify(document));
  return join(folder, name);
}

async function request(token, path, body, key) {
  const response = await fetch(`http://127.0.0.1:${port}/v1${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, ...(key && { 'idempotency-key': key }) },
    ...(body && { body: JSON.stringify(body) }),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return path.includes('/exports/') ? (await response.text()).trim().split(/\r?\n/) : response.json();
}

/** Without what only psql reads, or only some versions of Postgres. */
function dump() {
  const options = ['--no-owner', '--no-privileges', '--rows-per-insert=1000', cluster.url];
  return execFileSync(postgresTool('pg_dump'), options, { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .replaceAll(/^(--|\\(un)?restrict |SET transaction_timeout).*\n/gm, '')
    .replaceAll(/\n{2,}/g, '\n')
    .trimStart();
}

daybook('run', SCENARIO, '--until', '2026-03-10');
daybook('prune', '--bank', 'halted', '--before', '2026-02-01');
daybook('fork', 'halted', 'twin');
daybook(
  'schedule',
  'add',
  'yearly',
  saved('variants.json', VARIANTS),
  '--bank',
  'halted',
  '--cron',
  '@yearly',
);
daybook('schedule', 'run', 'yearly');
daybook('run', saved('live.json', LIVE));
const tokens = {
  admin: daybook('token', 'create', 'checker', '--role', 'admin'),
  maker: daybook('token', 'create', 'maker', '--role', 'maker'),
  service: daybook('token', 'create', 'app', '--role', 'service', '--bank', 'live'),
  revoked: daybook('token', 'create', 'leaver', '--role', 'admin'),
};
daybook('token', 'revoke', 'leaver');

const web = spawn(process.execPath, [main, 'web'], { env, stdio: 'ignore' });
try {
  const read = (path) => request(tokens.admin, path);
  await until(() => read('/banks').catch(() => false));

  const keyed = [];
  for (const [key, path, body] of [
    ['single', '/payments', { from: 'a', amount: '12.505' }],
    ['"quoted"', '/payments', { from: 'a', amount: '1' }],
    ['batch', '/payments/batch', { payments: [{ to: 'a', amount: '2' }] }],
    ['opening', '/accounts', { account: 'b', product: 'saver' }],
    ['large', '/payments', { from: 'a', to: 'b', amount: '6000' }],
  ]) {
    keyed.push({ key, path, body, reply: await request(tokens.service, `/banks/live${path}`, body, key) });
  }
  const cursor = (await read('/banks/live/feed')).next;
  const change = { product: 'notice', key: 'rate', value: '3.5', at: '2026-04-10' };
  await request(tokens.maker, '/banks/halted/settings', change);

  const banks = {};
  for (const name of ['halted', 'twin', 'yearly.1.unchanged', 'yearly.1.dearer', 'live']) {
    banks[name] = { digest: (await read(`/banks/${name}/verification`)).digest, exports: {} };
    for (const table of TABLES) banks[name].exports[table] = await read(`/banks/${name}/exports/${table}`);
  }
  const gates = (await read('/banks/halted/gates?status=open')).data.map(({ id }) => id);
  const messages = (await read('/banks/halted/outbox')).data;
  const { comparison } = await read('/schedules/yearly/runs/1');
  writeFileSync(join(FIXTURE, 'dump.sql'), dump());

  for (const gate of gates)
    await request(tokens.admin, `/banks/halted/gates/${gate}/resolution`, { intent: 'approve' });
  daybook('run', SCENARIO);
  daybook('advance', '--bank', 'twin', '--until', '2026-05-01');
  const ends = {};
  for (const name of ['halted', 'twin']) ends[name] = await read(`/banks/${name}/exports/balances`);

  const expected = { wall: WALL, tokens, keyed, cursor, gates, messages, comparison, banks, ends };
  writeFileSync(join(FIXTURE, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
} finally {
  web.kill();
  await once(web, 'exit');
  await cluster.stop();
  rmSync(folder, { recursive: true });
}
