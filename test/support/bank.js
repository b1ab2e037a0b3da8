/** Banks on a real database, with the fleet in this process. */

import { sql } from 'slonik';
import { beginRun } from '#src/analysis/run.js';
import { COMMANDS } from '#src/core/commands/kinds.js';
import { runCoordinator } from '#src/fleet/coordinator.js';
import { awaitHalt } from '#src/fleet/rest.js';
import { startWorker, WORKER_SLOTS } from '#src/fleet/worker.js';
import { Banks } from '#src/postgres/banks/banks.js';
import { execute } from '#src/postgres/batch/writer.js';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { Database } from '#src/postgres/driver/database.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { readScenario } from '#src/scenario/read.js';
import { freshDatabase } from './database.js';
import { save } from './scenario-files.js';

const LIMIT_MS = 60_000;

let made = 0;

/** One process's view of a database. `host` may give `wall`, `shardSize` and `batchSize`. */
export async function connect(url, { plugins = [], connections, ...host } = {}) {
  const database = await Database.open({ url, role: 'test', slots: WORKER_SLOTS, connections });
  return new Banks({ database, catalogue: new Catalogue(plugins), wall: database.wall.now, ...host });
}

/** A worker and a coordinator. Stopping them closes the connections that `banks` has. */
export async function startFleet(banks) {
  const stopping = new AbortController();
  await startWorker(banks);
  const coordinating = runCoordinator(banks, stopping.signal);
  return async () => {
    stopping.abort();
    await coordinating;
    await banks.host.database.close();
  };
}

/** Within a `describe`: a database with a fleet on it, as `{ url, banks }` once its tests begin. */
export function useFleet(options) {
  const fleet = {};
  let database;
  let stop;
  before(async () => {
    database = await freshDatabase();
    Object.assign(fleet, { url: database.url, banks: await connect(database.url, options) });
    stop = await startFleet(fleet.banks);
  });
  after(async () => {
    await stop();
    await database.drop();
  });
  return fleet;
}

/** Makes a bank from a scenario's keys, which are laid over `BASE`, and sets its target. */
export async function beginBank(banks, scenario, { files, until } = {}) {
  const blueprint = await readScenario(
    save({ name: `bank-${++made}`, ...scenario }, files),
    banks.host.catalogue,
  );
  return beginRun(banks, blueprint, { until: until && blueprint.calendar.parseInstant(until) });
}

/** Waits for the fleet: `at_rest` or `blocked`. */
export function halt(bank) {
  return awaitHalt(bank, AbortSignal.timeout(LIMIT_MS));
}

export async function runBank(banks, scenario, options) {
  const bank = await beginBank(banks, scenario, options);
  await halt(bank);
  return bank;
}

export async function advance(bank, until) {
  await setTarget(bank, bank.calendar.parseInstant(until));
  return halt(bank);
}

/** The command's reply. Throws its refusal. */
export function command(bank, kind, input, request = {}) {
  return execute(bank, { command: COMMANDS[kind].read(bank, input), by: 'tester', ...request });
}

/** Rows from SQL in which `bank.` stands for the bank's schema. */
export function rows(bank, text) {
  const query = { ...sql.unsafe`select`, sql: text.replaceAll(/\bbank\./g, `${bank.schema}.`) };
  return bank.database.pool.any(Object.freeze(query));
}
