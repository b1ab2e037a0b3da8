/** How long `check` takes over an extract, with every opening run through its rules. */

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asCsv, type Cell, type Sheet } from '../../src/postgres/exports/exports.js';
import { asWorkbook } from '../../src/postgres/exports/xlsx.js';
import { dayFrom, formatDay } from '../../src/values/calendar/day.js';
import { book } from './books.js';
import { duration, figure, heading, times, whole } from './report.js';
import { CLI, runFile, type Rig } from './rig.js';
import { baselineCli, inRounds } from './rounds.js';

const [CSV_ROWS, WORKBOOK_ROWS] = [1_000_000, 200_000];

/** In the shares of the mixed book. */
const PRODUCTS = Object.entries({
  saver: 5,
  tracker: 4,
  current: 5,
  notice: 1,
  bond: 3,
  mortgage: 2,
}).flatMap(([product, share]) => Array<string>(share).fill(product));

/** Loaded before the command, to say what the whole process used. */
const REPORT_USAGE =
  "data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))";

function extract(accounts: number): Sheet {
  const rowOf = (number: number): Cell[] => [
    `A${10_000_000 + number}`,
    PRODUCTS[number % PRODUCTS.length] ?? '',
    formatDay(dayFrom(2012, 1, 1) + ((number * 7) % 3600)),
    `${1000 + (number % 90_000)}.${10 + (number % 90)}`,
    `Customer ${number}`,
  ];
  function* chunks(): Generator<Cell[][]> {
    for (let first = 0; first < accounts; first += 5000)
      yield Array.from({ length: 5000 }, (_, index) => rowOf(first + index));
  }
  return {
    columns: { account: 'text', product: 'text', opened: 'day', balance: 'amount', name: 'text' },
    chunks: chunks(),
  };
}

async function check(
  cli: string,
  scenario: string,
): Promise<{ seconds: number; cpu: number; megabytes: number }> {
  const began = performance.now();
  const { stderr } = await runFile(process.execPath, ['--import', REPORT_USAGE, cli, 'check', scenario]);
  const usage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { seconds: (performance.now() - began) / 1000, cpu, megabytes: usage.maxRSS / 1024 };
}

/** `BENCH_BASELINE` may name another built checkout, to check the same CSV file in turn. */
export async function files(rig: Rig): Promise<void> {
  const scenarioOf = async (name: string, content: Buffer | AsyncIterable<string>): Promise<string> => {
    await writeFile(join(rig.folder, name), content);
    return rig.save(book({}, { generate: undefined, accounts: name }));
  };
  const csv = await scenarioOf('extract.csv', asCsv(extract(CSV_ROWS)));
  const workbook = await scenarioOf('extract.xlsx', await asWorkbook({ accounts: extract(WORKBOOK_ROWS) }));

  heading('Checking an extract of a mixed book');
  for (const [what, scenario] of [
    [`a CSV file of ${whole(CSV_ROWS)} accounts`, csv],
    [`a workbook of ${whole(WORKBOOK_ROWS)} accounts`, workbook],
  ] as const) {
    const { seconds, cpu, megabytes } = await check(CLI, scenario);
    figure(what, duration(seconds), `${duration(cpu)} of processor`, `${whole(megabytes)} MB`);
  }
  const baseline = baselineCli();
  if (!baseline) return;
  const cpuOf = (cli: string) => async (): Promise<number> => (await check(cli, csv)).cpu;
  const { ours, theirs } = await inRounds({
    ours: cpuOf(CLI),
    theirs: cpuOf(baseline),
  });
  figure(
    "the CSV file's processor time, over the baseline's",
    times(ours / theirs),
    `${duration(ours)} to ${duration(theirs)}`,
  );
}
