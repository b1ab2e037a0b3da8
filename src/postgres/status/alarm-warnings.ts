/** Warnings of what the record cannot show: a full disk, work that fails, and clocks that disagree. */

import type { Bank } from '../bank/bank.js';
import type { Warning } from '../bank/warning.js';
import { readAlarms } from '../driver/alarms.js';
import { gapInWords } from '../driver/wall.js';

export async function readAlarmWarnings({ id, clock, database }: Bank): Promise<Warning[]> {
  const { diskFull, workFailing, clockGap } = await readAlarms(database.pool, id);
  const warnings: Warning[] = [];
  if (diskFull.length > 0) {
    warnings.push({
      code: 'disk_full',
      message: `Postgres has no room on its disk, and has just refused writes from ${named(diskFull)}.`,
      next: 'Give the database more disk. The bank then catches up by itself.',
    });
  }
  if (workFailing.length > 0) {
    warnings.push({
      code: 'work_failing',
      message: `The bank's work has just failed in ${named(workFailing)}.`,
      next: "It is tried again by itself. daybook queue shows the failed jobs' errors, and the process's log has the rest.",
    });
  }
  if (clock !== 'wall') return warnings;
  const gap = await database.wall.measureGap(database.pool);
  if (gap !== 0 || clockGap.length > 0) {
    warnings.push({
      code: 'clock_gap',
      message:
        gap === 0
          ? `The clock of ${named(clockGap)} disagrees with Postgres's.`
          : `This machine's clock is ${gapInWords(gap)}.`,
      next: 'Set the wrong clock right. Meanwhile each process goes by the earlier of the two.',
    });
  }
  return warnings;
}

function named([first, ...others]: readonly string[]): string {
  return others.length > 0 ? `${first} and ${others.length} more` : `${first}`;
}
