import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { expect } from 'chai';
import pg from 'pg';
import { examine, readServer } from '#src/postgres/driver/doctor.js';
import { connect } from '../../support/bank.js';
import { freshDatabase, queryOnce } from '../../support/database.js';
import { useProcesses } from '../../support/processes.js';
import { failureOf } from '../../support/waiting.js';

describe('examining a database', () => {
  const place = {};
  const start = useProcesses(place);
  const servers = [];
  before(async () => Object.assign(place, await freshDatabase()));
  after(async () => {
    for (const server of servers) server.close();
    await place.drop();
  });

  /** The database's address by way of a stand-in for a pooler, which is given each client's first message. */
  async function through(greet) {
    const { host, port, user, password, database } = new pg.Client(place.url);
    const upstream = () =>
      createConnection(host.startsWith('/') ? `${host}/.s.PGSQL.${port}` : { host, port });
    const server = createServer((client) => {
      client.on('error', () => undefined).once('data', (startup) => greet(client, startup, upstream));
    });
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `postgres://${user}:${password ?? ''}@127.0.0.1:${server.address().port}/${database}`;
  }

  it('stops a worker at its start behind a pooler that refuses session settings', async () => {
    const url = await through((client) => {
      const fields = 'SFATAL\0C08P01\0Munsupported startup parameter: options\0\0';
      client.end(Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), Buffer.from(fields)]));
    });
    const { status, stderr } = await start(['worker'], { DATABASE_URL: url }).ended;
    expect(status).to.equal(1);
    expect(stderr).to.include("Postgres's direct address");
  });

  it('refuses a pooler that drops them, before anything is written', async () => {
    const url = await through((client, startup, upstream) => {
      const postgres = upstream().on('error', () => undefined);
      postgres.write(startup.toString('latin1').replace('bitmapscan=off', 'bitmapscan=on '), 'latin1');
      client.pipe(postgres).pipe(client);
    });
    expect((await failureOf(connect(url))).message).to.include('It drops session settings');
    expect(await queryOnce(place.url, "select from pg_namespace where nspname like 'daybook%'")).to.eql([]);
  });

  it('names each thing that is wrong with a server, and nothing else', async () => {
    const read = await readServer({ url: place.url, role: 'test' });
    const sound = { ...read, unsafe_settings: null, free_connections: 90, autovacuum: true };
    const troubles = (change) =>
      examine({ ...sound, ...change }).flatMap(({ name, status }) =>
        status === 'ok' ? [] : `${name} ${status}`,
      );
    expect(troubles({})).to.eql([]);
    for (const [change, trouble] of [
      [{ version_number: 130_009 }, 'postgres failed'],
      [{ encoding: 'SQL_ASCII' }, 'postgres failed'],
      [{ may_create: false }, 'privileges failed'],
      [{ foreign_schemas: 'daybook' }, 'privileges failed'],
      [{ free_connections: 5 }, 'connections warning'],
      [{ unsafe_settings: 'fsync' }, 'durability failed'],
      [{ transaction_age: 2 * read.freeze_age }, 'transaction_ids warning'],
      [{ transaction_age: 1_600_000_000 }, 'transaction_ids failed'],
    ]) {
      expect(troubles(change)).to.eql([trouble]);
    }
  });

  it("sees the database's connection limit", async () => {
    const name = new pg.Client(place.url).database;
    await queryOnce(place.url, `alter database ${name} connection limit 9`);
    const { stdout } = await start(['doctor', '--json']).ended;
    const found = Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check.found]));
    expect(found.connections).to.match(/of 9 in use/);
  });
});
