/** A proxy on the loopback that lets a statement reach Postgres, and ends the connection in place of its reply. */

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { parse } from 'pg-connection-string';

const COMMIT = /\bcommit\0/i;

/** Gives `{ url, losing, close }`, where `url` leads to the same database through the proxy. */
export async function openLosingProxy(databaseUrl) {
  const { host, port, user, password, database } = parse(databaseUrl);
  const number = Number(port || 5432);
  const address = host.startsWith('/') ? { path: `${host}/.s.PGSQL.${number}` } : { host, port: number };
  let trap = null;
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect(address);
    for (const socket of [client, server]) socket.on('error', () => undefined);
    server.pipe(client);
    client.on('close', () => server.end());
    client.on('data', (bytes) => {
      if (trap?.statement.test(bytes.toString('latin1')) && --trap.nth === 0) {
        trap = null;
        server.unpipe(client);
        server.once('data', () => client.destroy()).resume();
      }
      server.write(bytes);
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const url = new URL(`postgres://127.0.0.1:${listener.address().port}/${database}`);
  Object.assign(url, { username: user, password });
  return {
    url: url.href,
    /** Runs `send`, losing the reply to the nth statement that matches. Adds `isLost`: whether there was one. */
    async losing(send, nth = 1, statement = COMMIT) {
      trap = { statement, nth };
      const reply = await send();
      const isLost = trap === null;
      trap = null;
      return { ...reply, isLost };
    },
    close: () => listener.close(),
  };
}
