import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import pg from 'pg';
import { Server, signalIfAlive, socketUrl, SUPERUSER } from '#src/db/cluster/server.js';

/** The rows of one statement, on a connection of its own. */
export async function queryOnce(url, text, values) {
  const client = new pg.Client(url);
  client.on('error', () => undefined);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

const onTestServer = (text, values) => queryOnce(process.env.TEST_DATABASE_URL, text, values);
const runPrefix = () => `daybook_test_${process.env.TEST_RUN}_`;

async function dropDatabase(name) {
  await onTestServer(`drop database if exists ${name} with (force)`);
}

/** A new, empty database on the test server: `{ url, drop() }`. The end of the run drops any that are left. */
export async function freshDatabase() {
  if (!process.env.TEST_RUN) throw new Error('Only mocha has a test server. Use throwawayCluster().');
  const name = runPrefix() + randomBytes(4).toString('hex');
  await onTestServer(`create database ${name} template template0 encoding 'UTF8'`);
  const url = process.env.TEST_DATABASE_URL.replace(/^(\w+:\/\/[^/?]*)[^?]*/, `$1/${name}`);
  return { url, drop: () => dropDatabase(name) };
}

export async function dropDatabasesOfRun() {
  const left = await onTestServer('select datname from pg_database where starts_with(datname, $1)', [
    runPrefix(),
  ]);
  await Promise.all(left.map(({ datname }) => dropDatabase(datname)));
}

/**
 * A running server of the caller's own, on loopback: `{ url, crash(), start(), stop() }`. After `crash`,
 * `start` recovers it at the same address. `stop` ends it for good and deletes its data, as exiting does.
 * It waits for the disk only if `durable`, which a benchmark wants and a crash of Postgres alone does not need.
 */
export async function throwawayCluster({ durable = false } = {}) {
  const folder = mkdtempSync('/tmp/daybook-throwaway-');
  const port = await freePort();
  const server = new Server(folder, { port, disposable: !durable });
  const discard = () => {
    process.off('exit', discard);
    const pidFile = join(folder, 'data/postmaster.pid');
    if (existsSync(pidFile)) signalIfAlive(Number.parseInt(readFileSync(pidFile, 'utf8')), 'SIGQUIT');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on('exit', discard);
  await server.start();
  // Every user of the machine can reach loopback.
  const password = randomBytes(16).toString('hex');
  await queryOnce(socketUrl(folder, port), `alter role ${SUPERUSER} password '${password}'`);
  return {
    url: `postgres://${SUPERUSER}:${password}@127.0.0.1:${port}/postgres`,
    crash: () => server.crash(),
    start: () => server.start(),
    stop: () => server.crash().then(discard),
  };
}

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}
