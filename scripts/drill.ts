/**
 * Kills one build's fleet in the middle of a cascade, migrates, and has another build's fleet finish it. The books
 * must verify, with the digest of a run that nobody disturbed. It uses a Postgres of its own.
 */

import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Command } from 'commander';
import { z } from 'zod';
import { schemaOf } from '../src/postgres/bank/bank.js';
import { failureOf } from '../src/cli/failure.js';
import { wholeNumber } from '../src/cli/declare/options.js';
import { throwawayCluster } from '../src/local/throwaway.js';
import { openClient } from '../src/postgres/driver/pool.js';

const HERE = fileURLToPath(new URL('../..', import.meta.url));
const MAIN = 'dist/src/cli/main.js';
const PATIENCE_MS = 300_000;

const { from, to, accounts } = new Command('scripts/drill')
  .description('restart a fleet onto another build in the middle of a cascade, and verify the books')
  .option('--from <folder>', 'the built checkout that is running', HERE)
  .option('--to <folder>', 'the built checkout that takes over', HERE)
  .option('--accounts <count>', 'tracker mortgages to reprice', wholeNumber(2, 1_000_000), 20_000)
  .parse()
  .opts<{ from: string; to: string; accounts: number }>();

for (const build of [from, to]) {
  if (existsSync(resolve(build, MAIN))) continue;
  console.error(`${build} has no build. Run npm run build there.`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'daybook-drill-'));
const scenario = join(folder, 'drill.json');
const children: ChildProcess[] = [];
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(folder, { recursive: true, force: true });
});
process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));

writeFileSync(
  scenario,
  JSON.stringify({
    start: '2026-01-01',
    end: '2026-01-03',
    market: { base: { '2025-12-01': '3', '2026-01-01': '4' } },
    products: { mortgage: { rules: 'loan', rate: { tracks: 'base', spread: '2' }, term_months: 300 } },
    generate: { accounts: { mortgage: accounts } },
  }),
);

const cluster = await throwawayCluster();
const env = { ...process.env, DATABASE_URL: cluster.url, DAYBOOK_ENDPOINTS: '', LOG_LEVEL: 'warn' };

async function daybook(build: string, ...words: string[]): Promise<unknown> {
  const options = { env, timeout: PATIENCE_MS };
  const running = promisify(execFile)(process.execPath, [resolve(build, MAIN), ...words, '--json'], options);
  children.push(running.child);
  return JSON.parse((await running).stdout);
}

/** Returns what kills it. */
function startFleet(build: string): () => Promise<unknown> {
  const fleet = ['worker', 'coordinator'].map((role) =>
    spawn(process.execPath, [resolve(build, MAIN), role], { env, stdio: ['ignore', 2, 2] }),
  );
  children.push(...fleet);
  const exits = Promise.all(fleet.map((each) => once(each, 'exit')));
  return () => {
    for (const each of fleet) each.kill('SIGKILL');
    return exits;
  };
}

/** Holding one account's row keeps the cascade from ending, however fast it is. Returns how many it had reached. */
async function killInCascade(kill: () => Promise<unknown>): Promise<number> {
  const client = await openClient({ url: cluster.url, role: 'drill' });
  const schema = schemaOf(1);
  try {
    await client.query(
      `begin; select from ${schema}.accounts where id = ${Math.ceil((accounts + 1) / 2)} for update`,
    );
    // It sets the clock going, and is left waiting until the new fleet has finished.
    daybook(from, 'run', scenario, '--workers', '0').catch(() => undefined);
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
      const { rows } = await client.query<{ reached: number }>(`
        select count(*)::int4 as reached from ${schema}.accounts where applied_at >= '2026-01-01T12:00Z' and exists (
          select from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid)))`);
      const reached = rows[0]?.reached ?? 0;
      if (reached > 0) return await kill().then(() => reached);
    }
    throw new Error('The cascade never began.');
  } finally {
    await client.end();
  }
}

const Verdict = z.object({ ok: z.boolean(), digest: z.string() });

try {
  const killOld = startFleet(from);
  await daybook(from, 'run', scenario, '--workers', '0', '--until', '2026-01-01T11:00');
  const reached = await killInCascade(killOld);
  console.log(`Killed the fleet with ${reached} of ${accounts} accounts repriced.`);

  await daybook(to, 'migrate');
  startFleet(to);
  const { at_rest } = z
    .object({ at_rest: z.boolean() })
    .parse(await daybook(to, 'run', scenario, '--workers', '0'));
  const drilled = Verdict.parse(await daybook(to, 'verify', '--recompute'));
  if (!at_rest || !drilled.ok) throw new Error('The new fleet did not bring sound books to rest.');
  console.log('The new fleet brought the bank to rest, and its books verify.');

  await daybook(to, 'run', scenario, '--workers', '0', '--bank', 'undisturbed');
  const { digest } = Verdict.parse(await daybook(to, 'verify', '--bank', 'undisturbed'));
  if (digest !== drilled.digest)
    throw new Error(`The digest is ${drilled.digest}, and an undisturbed run's is ${digest}.`);
  console.log(`The digest is that of an undisturbed run: ${digest}`);
} catch (error) {
  console.error(`The drill failed. ${failureOf(error)}`);
  process.exitCode = 1;
}
// Exiting is what ends the fleet and removes the database.
process.exit();
