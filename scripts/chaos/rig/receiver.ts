/** The outside: takes the banks' webhooks. */

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface Call {
  readonly id: string;
  readonly bank: string;
  readonly isOnce: boolean;
}

export class Receiver {
  calls: Call[] = [];
  /** A call that cannot be deduplicated is answered when this ends. */
  onOnce: (() => Promise<unknown>) | undefined;
  readonly #server = createServer((request, response) => {
    // A sender that dies part-way has sent nothing.
    this.#receive(request, response).catch(() => response.destroy());
  });

  /** Gives a bank's endpoints. */
  async listen(address: string): Promise<object> {
    await once(this.#server.listen(0, address), 'listening');
    const origin = `http://${address}:${(this.#server.address() as AddressInfo).port}`;
    const secret = randomBytes(24).toString('base64');
    return {
      default: { url: `${origin}/default`, secret, deduplicates: true },
      once: { url: `${origin}/once`, secret },
    };
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { bank } = (await json(request)) as { bank: string };
    const isOnce = request.url === '/once';
    this.calls.push({ id: String(request.headers['webhook-id']), bank, isOnce });
    if (isOnce) await this.onOnce?.();
    response.end();
  }
}
