/** Takes a bank to its target with a fleet of the command's own, showing progress. */

import { SingleBar } from 'cli-progress';
import { awaitProjection } from '../analysis/projection/jobs.js';
import { findWhatIf } from '../analysis/projection/record.js';
import { percentDone } from '../analysis/what-if/view.js';
import { readBlocks } from '../postgres/accounts/blocks.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import type { Timeline } from '../postgres/timeline/timeline.js';
import { readSummary, type Summary } from '../postgres/ledger/summary.js';
import { formatDay } from '../values/calendar/day.js';
import { LocalFleet } from '../fleet/local-fleet.js';
import { stopSignal } from '../fleet/process.js';
import { awaitHalt, type Halt } from '../fleet/rest.js';
import type { BankOptions } from './declare/options.js';
import { counted, grouped, show, tell } from './output.js';

const BLOCKS_SHOWN = 20;

export interface DriveOptions extends BankOptions {
  readonly workers: number;
}

/** `prepare` makes or finds the bank and sets its target, while the workers start. */
export function drive(banks: Banks, options: DriveOptions, prepare: () => Promise<Bank>): Promise<void> {
  return withDriver(banks, options, async (driveAll) => {
    const bank = await prepare();
    const [halt = 'at_rest'] = await driveAll([bank]);
    await report(bank, halt, options);
  });
}

export class BlockedBank extends Error {}

/** Waits until the projection of that name is no longer running. */
type Project = (name: string) => Promise<void>;

/** Gives `work` a way to take banks to their targets together, which throws unless all come to rest. */
export function withFleet<T>(
  banks: Banks,
  options: DriveOptions,
  work: (runAll: (some: readonly Bank[]) => Promise<void>, project: Project) => Promise<T>,
): Promise<T> {
  return withDriver(banks, options, (driveAll, project) =>
    work(async (some) => {
      const blocked = some[(await driveAll(some)).indexOf('blocked')];
      if (blocked)
        throw new BlockedBank(
          `${blocked.name} has blocked accounts. See: daybook accounts blocked --bank ${blocked.name}`,
        );
    }, project),
  );
}

async function withDriver<T>(
  banks: Banks,
  { workers }: DriveOptions,
  work: (driveAll: (some: readonly Bank[]) => Promise<Halt[]>, project: Project) => Promise<T>,
): Promise<T> {
  const fleet = workers > 0 ? new LocalFleet(banks, workers) : undefined;
  let stopped: AbortSignal | undefined;
  const signal = (): AbortSignal =>
    AbortSignal.any([(stopped ??= stopSignal()), ...(fleet ? [fleet.failed] : [])]);
  try {
    return await work(
      async (some) => {
        const stopping = signal();
        for (const bank of some) await fleet?.coordinate(bank);
        const halts: Halt[] = [];
        for (const bank of some) halts.push(await watch(bank, stopping));
        return halts;
      },
      (name) => watchProjection(banks, name, signal()),
    );
  } catch (error) {
    throw stopped?.aborted ? new Error('Stopped. Run the same command again to resume.') : error;
  } finally {
    await fleet?.stop();
  }
}

function barOf(format: string): SingleBar {
  return new SingleBar({
    format,
    barsize: 30,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    clearOnComplete: true,
  });
}

async function watchProjection(
  { host: { database } }: Banks,
  name: string,
  signal: AbortSignal,
): Promise<void> {
  const projection = await findWhatIf(database, name);
  if (projection?.status !== 'running') return;
  const bar = barOf('{bar} {percentage}%  {duration_formatted}');
  bar.start(100, percentDone(projection.done, projection.total));
  try {
    await awaitProjection(database, projection, signal, ({ done, total }) =>
      bar.update(percentDone(done, total)),
    );
  } finally {
    bar.stop();
  }
}

async function watch(bank: Bank, signal: AbortSignal): Promise<Halt> {
  const bar = barOf('{bar} {date}  day {value} of {total}  {duration_formatted}');
  let isStarted = false;
  let wasPaused = false;
  const seen = ({ today, target, pause }: Timeline): void => {
    if (pause && !wasPaused)
      console.error(`\nThe clock is paused. To go on: daybook clock resume --bank ${bank.name}`);
    wasPaused = pause !== null;
    const last = bank.calendar.dayOf(bank.clock === 'wall' ? bank.wall() : target);
    const [value, payload] = [today - bank.start, { date: formatDay(today) }];
    if (isStarted) return bar.update(value, payload);
    isStarted = last > today;
    if (isStarted) bar.start(last - bank.start, value, payload);
  };
  try {
    return await awaitHalt(bank, signal, seen);
  } finally {
    bar.stop();
  }
}

async function report(bank: Bank, halt: Halt, options: BankOptions): Promise<void> {
  const summary = await readSummary(bank);
  const blocks = halt === 'blocked' ? await readBlocks(bank.database.pool, bank, BLOCKS_SHOWN) : [];
  const blocked = blocks.map(({ account, reason }) => ({ account, reason }));
  show(options, { ...summary, at_rest: halt === 'at_rest', blocked }, () => describe(summary, halt));
  for (const { account, reason } of blocked) tell(`Account ${account} is blocked: ${reason}`);
  if (blocked.length === BLOCKS_SHOWN) tell('daybook accounts blocked lists them all.');
  if (halt === 'blocked') tell('Once the rules are fixed, run the same command again to resume.');
  if (halt === 'blocked' || summary.days_broken > 0) process.exitCode = 1;
}

function describe(summary: Summary, halt: Halt): string[] {
  const { bank, now, accounts, days_closed, days_broken, currency } = summary;
  const refusals = Object.entries(summary.refusals).map(([reason, count]) => `${grouped(count)} ${reason}`);
  return [
    `${bank} ${halt === 'at_rest' ? 'is at rest' : 'stands'} at ${now}, with ${counted(accounts, 'account')}.`,
    `Interest paid to customers: ${currency} ${grouped(summary.interest_paid)}. ` +
      `Earned from them: ${currency} ${grouped(summary.interest_earned)}.`,
    ...(refusals.length > 0 ? [`Refused: ${refusals.join(', ')}. See daybook export refusals.`] : []),
    days_broken === 0
      ? `${counted(days_closed, 'day')} closed and reconciled.`
      : `${grouped(days_broken)} of ${counted(days_closed, 'day')} did not reconcile. See daybook verify.`,
  ];
}
