import { readClock } from '../../postgres/clock/clock.js';
import { prune as pruneBefore } from '../../postgres/audit/prune.js';
import { addMonths } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { readDay } from '../arguments.js';
import type { BankOptions } from '../declare/options.js';
import { grouped, show } from '../output.js';
import { withBank } from '../with-bank.js';

interface Options extends BankOptions {
  readonly before?: string;
  readonly keepMonths?: number;
  readonly dryRun?: boolean;
}

export async function prune(options: Options): Promise<void> {
  const { keepMonths, dryRun } = options;
  const day = readDay('--before', options.before);
  if (day === undefined && keepMonths === undefined)
    throw new InvalidInput('Say what to prune, with --before DATE or --keep-months COUNT.');
  const result = await withBank(options, async (bank) => {
    const { today } = await readClock(bank.database.pool, bank);
    return pruneBefore(bank, Math.min(today, day ?? addMonths(today, -(keepMonths ?? 0))), { dryRun });
  });
  show(options, result, ({ months, held }) => [
    ...months.map(
      ({ month, bytes }) =>
        `${dryRun ? 'Would prune' : 'Pruned'} ${month}: ${grouped(Math.ceil(bytes / 1024))} KiB.`,
    ),
    ...(months.length === 0 ? ['There is nothing to prune.'] : []),
    ...(held.length > 0
      ? [`Kept ${held.join(', ')}: a day is not closed, or did not reconcile. See daybook status.`]
      : []),
  ]);
}
