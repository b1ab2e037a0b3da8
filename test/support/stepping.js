/** Banks with no fleet: a test takes each step that a coordinator and a worker would, so it can come between them. */

import { askRetry } from '#src/postgres/accounts/blocks.js';
import { Banks } from '#src/postgres/banks/banks.js';
import { planTick, setTarget, tick } from '#src/postgres/timeline/tick.js';
import { readTimeline } from '#src/postgres/timeline/timeline.js';
import { unfinishedRanges } from '#src/postgres/sweep/ranges.js';
import { readSweep, runShardJob } from '#src/postgres/sweep/run.js';
import { runWork } from '#src/fleet/worker.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { beginBank, connect } from './bank.js';
import { freshDatabase } from './database.js';

/** Within a `describe`: a database that no fleet serves, as `{ url, banks }` once its tests begin. */
export function useBanks(options) {
  const place = {};
  let database;
  before(async () => {
    database = await freshDatabase();
    Object.assign(place, { url: database.url, banks: await connect(database.url, options) });
  });
  after(async () => {
    await place.banks.host.database.close();
    await database.drop();
  });
  return place;
}

/** The same banks as another process would see them: with other `plugins`, sizes or `wall`. */
export function seenWith(banks, { plugins, ...host }) {
  return new Banks({ ...banks.host, ...(plugins && { catalogue: new Catalogue(plugins) }), ...host });
}

/** The bank in a build with these plugins, whose blocked accounts are to be tried again. */
export async function rebuilt(bank, plugins) {
  await askRetry(bank.database.pool, bank);
  return { ...bank, catalogue: new Catalogue(plugins) };
}

/** Moves the clock or does the work that is due. False when there is nothing to do but wait out a backoff. */
export async function step(bank) {
  const timeline = await readTimeline(bank.database.pool, bank);
  const { work, move } = planTick(bank, { ...timeline, retry_due: timeline.retry_asked });
  if (move) await tick(bank);
  else for (const each of work) await perform(bank, each);
  return move !== null || work.length > 0;
}

async function perform(bank, work) {
  const sweep = work.kind === 'root' && bank.shardSize && (await readSweep(bank, work.event));
  const ranges = sweep ? await unfinishedRanges(sweep) : [];
  await Promise.all(ranges.map((range) => runShardJob(bank, work.event, range)));
  await runWork(bank, work);
}

const MAX_STEPS = 5000;

/** Takes the bank as far as it can go, which for a simulated one is `until` if that is given. */
export async function settle(bank, until) {
  if (until) await setTarget(bank, bank.calendar.parseInstant(until));
  for (let steps = 0; await step(bank); steps += 1) {
    if (steps > MAX_STEPS) throw new Error('the bank never came to a halt');
  }
  return bank;
}

export async function settledBank(banks, scenario, options) {
  return settle(await beginBank(banks, scenario, options));
}
