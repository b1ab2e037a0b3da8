/** `npm run chaos`. docs/guarantees.md has the method. */

import { randomInt } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from '../../src/cli/declare/options.js';
import { KINDS, type Kind } from './faults/faults.js';
import { enterOwnNetwork } from './rig/hosts.js';
import { Rig } from './rig/rig.js';
import { Trial, type Report } from './trial.js';

const PROBLEMS_SHOWN = 3;

function readMinutes(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) > 60)
    throw new InvalidArgumentError('Give a number from 0 to 60.');
  return Number(text);
}

const {
  seed,
  seeds,
  minutes,
  jobs,
  hosts,
  faults: kinds,
} = new Command('npm run chaos --')
  .description('Run a seeded workload under faults, and audit it against an independent model')
  .option('--seed <n>', 'the first seed; by default a random one', wholeNumber(0, 2 ** 31))
  .option('--seeds <count>', 'how many to run, counting up from it', wholeNumber(1, 1_000_000), 1)
  .option('--minutes <m>', "how long each seed's faults go on; 0 is a short seed", readMinutes, 0)
  .option('--jobs <n>', 'how many to run at a time', wholeNumber(1, 64), 1)
  .option(
    '--hosts <n>',
    '2 puts half the fleet behind a network that can part; Linux only',
    wholeNumber(1, 2),
    1,
  )
  .addOption(new Option('--faults <kinds...>', 'inflict only these').choices(KINDS))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{ seed?: number; seeds: number; minutes: number; jobs: number; hosts: number; faults?: Kind[] }>();

if (hosts > 1) await enterOwnNetwork();

function sum(tallies: readonly Report['counts'][]): Record<string, number> {
  const sums: Record<string, number> = {};
  for (const [name, count] of tallies.flatMap((tally) => Object.entries(tally)))
    sums[name] = (sums[name] ?? 0) + count;
  return sums;
}

function worded(tally: Report['counts']): string {
  return Object.entries(tally)
    .map(([name, count]) => `${count} ${name.replaceAll('_', ' ')}`)
    .join(', ');
}

function summary(reports: readonly Report[]): string {
  const faults = reports
    .flatMap((report) => Object.values(report.faults))
    .reduce((all, count) => all + count, 0);
  const rest = reports.reduce((longest, { restSeconds }) => Math.max(longest, restSeconds), 0);
  return `${faults} faults, ${worded(sum(reports.map(({ counts }) => counts)))}; rest within ${rest.toFixed(1)} s`;
}

function showFailure(failed: number, problems: readonly string[], { lines }: Rig): void {
  const log = join(mkdtempSync(join(tmpdir(), `daybook-seed-${failed}-`)), 'log');
  writeFileSync(log, [...lines, ...problems].join('\n'));
  const options = `--minutes ${minutes} --hosts ${hosts}${kinds ? ` --faults ${kinds.join(' ')}` : ''}`;
  console.log(`seed ${failed} FAILED: npm run chaos -- --seed ${failed} ${options}; the log is ${log}`);
  const shown: string[] = [];
  for (const problem of problems) {
    const [check = ''] = problem.split(':');
    shown.push(check);
    if (shown.filter((each) => each === check).length <= PROBLEMS_SHOWN) console.log(`  ${problem}`);
  }
}

const first = seed ?? randomInt(2 ** 30);
const waiting = Array.from({ length: seeds }, (_, n) => first + n);
const reports: Report[] = [];
const failures: number[] = [];
let passed = 0;

/** A rig on which a seed has failed is trusted with no other. */
async function runSeeds(): Promise<void> {
  let rig: Rig | undefined;
  for (let next = waiting.shift(); next !== undefined; next = waiting.shift()) {
    rig ??= await Rig.start(hosts);
    const report = await new Trial(rig, next)
      .run(minutes, kinds ?? KINDS)
      .catch((error: unknown) => `harness: ${String(error)}`);
    const problems = typeof report === 'string' ? [report] : report.problems;
    if (typeof report !== 'string') reports.push(report);
    if (typeof report !== 'string' && problems.length === 0) {
      passed += 1;
      console.log(`seed ${next} passed: ${summary([report])}`);
      continue;
    }
    failures.push(next);
    showFailure(next, problems, rig);
    await rig.stop();
    rig = undefined;
  }
  await rig?.stop();
}

// Exiting is what removes the databases and ends the fleets.
process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));
await Promise.all(Array.from({ length: jobs }, runSeeds));
console.log(`\n${passed} passed, ${failures.length} failed: ${summary(reports)}`);
console.log(`Faults: ${worded(sum(reports.map(({ faults }) => faults)))}`);
console.log(`Took effect: ${worded(sum(reports.map(({ acts }) => acts)))}`);
if (failures.length > 0) console.log(`Failed seeds: ${failures.join(', ')}`);
process.exit(failures.length > 0 ? 1 : 0);
