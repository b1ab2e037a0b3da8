/** A stretch of network between a process and the test server, on the loopback, that can go silent. */

import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import pg from 'pg';

/**
 * `{ url, silence(), cutOff(), mend(), close() }`. After `silence`, nothing passes on the connections that are open,
 * not even their closing. After `cutOff`, nor does it on new ones, until `mend`. With `silenceAt`, the silence falls
 * as a client sends that text.
 */
export async function openNetwork(databaseUrl) {
  const { host, port, user, password, database } = new pg.Client(databaseUrl);
  const sockets = [];
  let [era, isCutOff] = [0, false];
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = createConnection(host.startsWith('/') ? `${host}/.s.PGSQL.${port}` : { host, port });
    const born = isCutOff ? -1 : era;
    sockets.push(near, far);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('error', () => undefined).on('end', () => born === era && to.end());
      from.on('data', (bytes) => {
        if (born !== era) return;
        to.write(bytes);
        if (!network.silenceAt || !bytes.includes(network.silenceAt)) return;
        network.silenceAt = undefined;
        network.silence();
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const network = {
    url: `postgres://${user}:${password ?? ''}@127.0.0.1:${server.address().port}/${database}`,
    silenceAt: undefined,
    silence: () => void (era += 1),
    cutOff() {
      network.silence();
      isCutOff = true;
    },
    mend: () => void (isCutOff = false),
    close: () => {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return network;
}
