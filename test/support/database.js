import { randomBytes } from 'node:crypto';
import pg from 'pg';

export { throwawayCluster } from '#src/local/throwaway.js';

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
