/** `npm run chaos:soak` leaves a fleet at work with no faults, and says whether what it uses levels off. */

import { execFileSync } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { wholeNumber } from '../../src/cli/declare/options.js';
import { FIRST_JOB_SCHEMA } from '../../src/postgres/driver/job-schema.js';
import { drawBook } from './book.js';
import { levelOf } from './levels.js';
import { CLOCKS, Rig } from './rig/rig.js';
import { openBanks, Workload } from './workload.js';

const SAMPLES = 30;

/** So that the load is set by the clients, and not by how much of the machine the fleet can get. */
const SLOWNESS = 10;

/** A figure's name, its value, and how far it may rise and mean nothing. */
type Reading = readonly [name: string, value: number, noise: number];

const { minutes, seed } = new Command('npm run chaos:soak --')
  .description('Leave a fleet running, and report whether its memory, job tables and logs level off')
  .option('--minutes <m>', 'how long; the job tables need 40 to show it', wholeNumber(1, 1440), 60)
  .option('--seed <n>', 'for the book and the clients', wholeNumber(0, 2 ** 31), 1)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{ minutes: number; seed: number }>();

async function read(rig: Rig): Promise<Reading[]> {
  const [{ rows = 0, bytes = 0, sessions = 0 } = {}] = await rig.query<Record<string, number>>(`
    select (select count(*)::int from ${FIRST_JOB_SCHEMA}.job) as rows,
      (select count(*)::int from pg_stat_activity where application_name like 'daybook %') as sessions,
      sum(pg_total_relation_size(oid))::float8 as bytes
    from pg_class where relnamespace = '${FIRST_JOB_SCHEMA}'::regnamespace and relkind = 'r'`);
  const memory = rig.members.map(({ role, pid }, n): Reading => {
    const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' }));
    return [`${role} ${n < rig.members.length / 2 ? 1 : 2}, MB`, kilobytes / 1024, 10];
  });
  const logged = rig.lines.splice(0).join('\n').length;
  return [
    ...memory,
    ['jobs kept', rows, 100],
    ['job tables, MB', bytes / 2 ** 20, 1],
    ['sessions', sessions, 8],
    ['logs, KB a minute', logged / 1024 / (minutes / SAMPLES), 10],
  ];
}

// Exiting is what removes the database and ends the fleet.
process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));
// The clients open accounts, so with small shards each day would have more jobs than the last.
const rig = await Rig.start(1, { cutsSmall: false });
const [book, ending] = [drawBook(seed), new AbortController()];
const workloads = CLOCKS.map((clock) => new Workload(rig, seed, clock, book));
await openBanks(rig, book, workloads);
setMaxListeners(0, ending.signal);
const working = Promise.all(workloads.map((workload) => workload.run(ending.signal, SLOWNESS)));

const samples: Reading[][] = [];
for (const start = performance.now(); samples.length < SAMPLES;) {
  const due = ((samples.length + 1) * minutes) / SAMPLES;
  await sleep(Math.max(start + due * 60_000 - performance.now(), 0));
  const readings = await read(rig);
  if (samples.push(readings) === 1) console.log(['minute', ...readings.map(([name]) => name)].join(' | '));
  console.log([due, ...readings.map(([, value]) => value)].map((value) => value.toFixed(1)).join(' | '));
}
ending.abort();
await working;

const answered = workloads.reduce((sum, { journal }) => sum + journal.answered, 0);
console.log(`\n${answered} commands were answered. The peak in each third of the run:`);
const problems = [...rig.deaths, ...workloads.flatMap(({ journal }) => journal.problems)];
for (const [n, [name, , noise]] of (samples[0] ?? []).entries()) {
  const { peaks, isLevel } = levelOf(
    samples.map((readings) => readings[n]?.[1] ?? 0),
    noise,
  );
  console.log(`  ${name}: ${peaks.map((peak) => peak.toFixed(1)).join(', ')}`);
  if (!isLevel) problems.push(`${name} is still growing`);
}
console.log(problems.length > 0 ? problems.join('\n') : 'Everything levelled off.');
await rig.stop();
process.exit(problems.length > 0 ? 1 : 0);
