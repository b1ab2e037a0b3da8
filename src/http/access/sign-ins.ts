/** From a token to its caller, with a limit on how often one address may fail. */

import { ipKeyGenerator, MemoryStore, type Options } from 'express-rate-limit';
import type { Session } from '../../postgres/driver/pool.js';
import { Problem } from '../problem.js';
import { Recent } from '../recent.js';
import { hashOf, readBearers, type Bearer } from './tokens.js';

const FAILURES_ALLOWED = 20;
const WINDOW_SECONDS = 60;

export class SignIns {
  readonly #session: Session;
  readonly #bearers: Recent<Bearer>;
  readonly #failures = new MemoryStore();

  constructor(session: Session) {
    this.#session = session;
    this.#bearers = new Recent(
      async () => new Map((await readBearers(session)).map((caller) => [caller.hash, caller])),
    );
    this.#failures.init({ windowMs: WINDOW_SECONDS * 1000 } as Options);
  }

  /**
   * Throws a 401 or a 429. A good token is never held to the limit: behind a proxy every client has one
   * address, and a stranger's failures would otherwise shut them all out.
   */
  async callerOf(token: string | undefined, address = ''): Promise<Bearer> {
    if (token === undefined) {
      throw new Problem(401, 'unauthenticated', 'Send a token, as Authorization: Bearer TOKEN');
    }
    const bearers = await this.#bearers.get();
    const hash = hashOf(token);
    const known = bearers.get(hash);
    if (known) return known;
    const client = ipKeyGenerator(address);
    if ((await this.#failures.increment(client)).totalHits > FAILURES_ALLOWED) {
      throw new Problem(429, 'too_many_failures', 'Too many unknown tokens have come from this address', {
        retryAfter: WINDOW_SECONDS,
      });
    }
    // It may be newer than the copy.
    const [found] = await readBearers(this.#session, hash);
    if (!found) throw new Problem(401, 'unauthenticated', 'The token is unknown, or has been revoked');
    await this.#failures.decrement(client);
    bearers.set(hash, found);
    return found;
  }

  close(): void {
    this.#failures.shutdown();
  }
}
