/** TLS on the loopback. */

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Writes a key and a certificate for `localhost`, and gives their paths. */
export function selfSigned(folder) {
  const [key, certificate] = [join(folder, 'server.key'), join(folder, 'server.crt')];
  const words = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', [...words.split(' '), '-keyout', key, '-out', certificate], { stdio: 'ignore' });
  return { key, certificate };
}

/** A proxy that ends TLS in front of `target`, and adds these headers to each request: `{ url, close() }`. */
export async function openTlsProxy(target, added) {
  const folder = mkdtempSync(join(tmpdir(), 'daybook-tls-'));
  const [key, cert] = Object.values(selfSigned(folder)).map((path) => readFileSync(path));
  rmSync(folder, { recursive: true });
  const server = createServer({ key, cert }, (asked, answer) => {
    const options = { method: asked.method, headers: { ...asked.headers, ...added } };
    const onward = request(target + asked.url, options, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    );
    asked.pipe(onward.on('error', () => answer.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `https://localhost:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
