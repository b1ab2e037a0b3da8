/** What a run of the tests sets up once. Mocha's workers inherit it through the environment. */

import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { joinCluster } from '#src/local/membership.js';
import { dropDatabasesOfRun } from './database.js';

let folder;
let cluster;

export async function mochaGlobalSetup() {
  folder = mkdtempSync(join(tmpdir(), 'daybook-test-'));
  // A test that forgets to name its database must not reach the user's.
  delete process.env.DATABASE_URL;
  process.env.DAYBOOK_HOME = join(folder, 'home');
  process.env.TEST_RUN = randomBytes(4).toString('hex');
  if (process.env.TEST_DATABASE_URL) return;
  cluster = await joinCluster(join(folder, 'server'), { disposable: true });
  process.env.TEST_DATABASE_URL = cluster.url;
}

export async function mochaGlobalTeardown() {
  await (cluster ? cluster.release() : dropDatabasesOfRun());
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
