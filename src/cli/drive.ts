/** Takes a bank to its target with a fleet of the command's own, showing progress. */

import { SingleBar } from 'cli-progress';
import { readBlocks } from '../bank/accounts/blocks.js';
import type { Bank } from '../bank/bank.js';
import type { Banks } from '../bank/banks.js';
import type { Timeline } from '../bank/clock/timeline.js';
import { readSummary, type Summary } from '../bank/reads/summary.js';
import { formatDay } from '../calendar/day.js';
import { LocalFleet } from '../fleet/local-fleet.js';
import { stopSignal } from '../fleet/process.js';
import { awaitHalt, type Halt } from '../fleet/rest.js';
import type { BankOptions } from './declare/options.js';
import { counted, grouped, show } from './output.js';

const BLOCKS_SHOWN = 20;

export interface DriveOptions extends BankOptions {
  readonly workers: number;
}

/** `prepare` makes or finds the bank and sets its target, while the workers start. */
export async function drive(
  banks: Banks,
  options: DriveOptions,
  prepare: () => Promise<Bank>,
): Promise<void> {
  const fleet = options.workers > 0 ? new LocalFleet(banks, options.workers) : undefined;
  try {
    const bank = await prepare();
    const stopped = stopSignal();
    await fleet?.coordinate(bank);
    const halt = await watch(bank, AbortSignal.any([stopped, ...(fleet ? [fleet.failed] : [])])).catch(
      (error: unknown) => {
        throw stopped.aborted ? new Error('Stopped. Run the same command again to resume.') : error;
      },
    );
    await report(bank, halt, options);
  } finally {
    await fleet?.stop();
  }
}

async function watch(bank: Bank, signal: AbortSignal): Promise<Halt> {
  const bar = new SingleBar({
    format: '{bar} {date}  day {value} of {total}  {duration_formatted}',
    barsize: 30,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    clearOnComplete: true,
  });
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
  for (const { account, reason } of blocked) console.error(`Account ${account} is blocked: ${reason}`);
  if (blocked.length === BLOCKS_SHOWN) console.error('daybook accounts blocked lists them all.');
  if (halt === 'blocked') console.error('Once the rules are fixed, run the same command again to resume.');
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
