/** Listening, and draining. */

import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Express } from 'express';
import type { Banks } from '../postgres/banks/banks.js';
import { untilAborted } from '../fleet/process.js';
import { InvalidInput, reasonOf } from '../values/errors.js';
import { createApp, type Pages } from './app.js';
import { ROUTES } from './routes.js';
import { Web } from './web.js';

const DEFAULT_PORT = 3000;

const MAX_CONNECTIONS = 10_000;

const TIMEOUTS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 5000,
  // Longer than load balancers keep an idle connection, so that none sends a request down one that is closing.
  keepAliveTimeout: 95_000,
};

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface Listening {
  readonly url: string;
  /** Resolves after the stop signal, once every request in hand has had its reply. */
  readonly drained: Promise<void>;
}

export function addressFrom({ HOST, PORT }: NodeJS.ProcessEnv): Address {
  if (PORT && !(/^\d+$/.test(PORT) && Number(PORT) <= 65_535)) {
    throw new InvalidInput('PORT must be a whole number from 0 to 65535');
  }
  return { host: HOST || '127.0.0.1', port: PORT ? Number(PORT) : DEFAULT_PORT };
}

export async function startWeb(
  banks: Banks,
  { host, port }: Address,
  stopping: AbortSignal,
  pages?: Pages,
): Promise<Listening> {
  const web = new Web(banks);
  const server = serverFor(createApp(web, ROUTES, stopping, pages));
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen({ port, host, backlog: MAX_CONNECTIONS }), 'listening').catch((error: unknown) => {
    throw new Error(`Cannot listen where HOST and PORT say: ${reasonOf(error)}`);
  });
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  const drained = untilAborted(stopping).then(async () => {
    await once(server.close(), 'close');
    web.signIns.close();
  });
  return { url, drained };
}

/**
 * Express sets the prototype of each request and response, which throws V8 off its fast paths all through
 * Node's HTTP code. Made with those prototypes to begin with, they are left as they are.
 */
function serverFor(app: Express): Server {
  class Request extends IncomingMessage {}
  class Response extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return createServer({ ...TIMEOUTS, IncomingMessage: Request, ServerResponse: Response }, app);
}
