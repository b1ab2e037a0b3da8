/** A worker's `gate-tick` and `outbox` jobs. */

import { z } from 'zod';
import { deliverDue, hasDueMessages } from '../outbox/delivery.js';
import { selectUnsettled, tickGates } from '../gates/tick.js';
import { consequencesOf } from '../gates/bank-consequences.js';
import { endpointsOf, wakeGateTick, wakeOutbox } from '../postgres/gates/jobs.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { catchUp } from '../postgres/batch/present.js';
import { pause } from '../postgres/driver/pause.js';
import { logTrouble } from '../postgres/driver/log.js';

const TICK_MS = 2000;

/** With no bank, a tick looks for the banks that owe something. */
const Job = z.object({ bank: z.number().optional() });

/** Resolves once the first tick has been sent. Closing the database stops the rest. */
export async function startGateJobs(banks: Banks): Promise<void> {
  const { database } = banks.host;
  const queue = await database.queue();
  const handling = (name: string, handle: (bank: Bank) => Promise<void> | void) => async (data: unknown) => {
    const { bank: id } = Job.parse(data);
    try {
      const bank = id === undefined ? await findOwing(banks) : await banks.byId(id);
      if (bank) await handle(bank);
    } catch (error) {
      if (id === undefined || (await banks.exists(id).catch(() => true)))
        database.alarms.reportError(`a ${name} job`, error, { bank: id });
    }
  };
  await queue.work('gate-tick', 1, handling('gate-tick', runGateTick));
  await queue.work('outbox', 1, handling('outbox', startDeliveries));
  const sendTick = (): Promise<void> =>
    queue
      .send(database.pool, 'gate-tick', [{ key: 'all', data: {} }])
      .catch((error: unknown) => logTrouble('sending the gate tick', error));
  await sendTick();
  database.finishBeforeClosing(repeat(sendTick, database.closing));
}

async function repeat(task: () => Promise<void>, signal: AbortSignal): Promise<void> {
  for (await pause(TICK_MS, signal); !signal.aborted; await pause(TICK_MS, signal)) await task();
}

async function findOwing(banks: Banks): Promise<undefined> {
  const { pool } = banks.host.database;
  for (const bank of await banks.list()) {
    try {
      if (await pool.exists(selectUnsettled(bank, 0))) await wakeGateTick(pool, bank);
      for (const endpoint of endpointsOf(bank).values()) {
        if (await hasDueMessages(bank, endpoint)) await wakeOutbox(pool, bank);
      }
    } catch (error) {
      if (await banks.exists(bank.id)) logTrouble('a gate-tick job', error, { bank: bank.id });
    }
  }
}

/** A bank with much owed hands back the slot in time for the next tick, which carries on. */
async function runGateTick(bank: Bank): Promise<void> {
  const deadline = performance.now() + TICK_MS;
  while ((await tickGates(bank, consequencesOf(bank), deadline)).postponed) {
    if (!(await catchUp(bank))) return;
  }
}

/** The job ends at once, and the deliveries go on in their lanes. */
function startDeliveries(bank: Bank): void {
  for (const endpoint of endpointsOf(bank).values()) void deliverDue(bank, endpoint);
}
