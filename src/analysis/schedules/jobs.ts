/** A worker's `schedule` jobs. They have a slot of their own, so making a fork keeps no bank's work waiting. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Banks } from '../../postgres/banks/banks.js';
import { pause } from '../../postgres/driver/pause.js';
import { logTrouble } from '../../postgres/driver/log.js';
import { reasonOf } from '../../values/errors.js';
import { restoreCrons, wakeSchedules } from './commands.js';
import { RUNS, SCHEDULES } from './record.js';
import { EXPIRED_RUNS, tendSchedule } from './tend.js';

const POLL_MS = 1000;

/** pg-boss's cron looks every 30 seconds. A firing later than this lost its job, or came with no worker up. */
const LATE_SECONDS = 45;

const Job = z.object({ schedule: z.int() });

/** Closing the database stops them. */
export async function startScheduleJobs(banks: Banks): Promise<void> {
  const { database } = banks.host;
  const queue = await database.queue();
  await restoreCrons(banks);
  await queue.work('schedule', 1, async (data) => {
    const { schedule } = Job.parse(data);
    await tendSchedule(banks, schedule).catch((error: unknown) => {
      logTrouble('a schedule job', error, { schedule });
      throw new Error(reasonOf(error));
    });
  });
  database.finishBeforeClosing(wakeOwing(banks, database.closing));
}

async function wakeOwing(banks: Banks, closing: AbortSignal): Promise<void> {
  const { pool } = banks.host.database;
  for (; !closing.aborted; await pause(POLL_MS, closing)) {
    try {
      const owing = await pool.anyFirst(sql.type(z.object({ id: z.int() }))`
        select id from ${SCHEDULES} where removed or next_at < now() - make_interval(secs => ${LATE_SECONDS})
        union select schedule_id from ${RUNS} where status = 'running'
        union select schedule_id from (${EXPIRED_RUNS}) expired`);
      await wakeSchedules(pool, banks, owing);
    } catch (error) {
      logTrouble('looking for schedules that are owed', error);
    }
  }
}
