/**
 * Sole use of a client that belongs to a program which uses the library. A COMMIT or a ROLLBACK between two statements
 * of a command would keep half of it, or have the rest commit by itself. So while a command has the client, the
 * client's `query` makes whatever else is sent wait its turn.
 */

import type pg from 'pg';

export type Send = pg.ClientBase['query'];

class Line {
  readonly #client: pg.ClientBase;
  readonly #own: PropertyDescriptor | undefined;
  readonly #send: Send;
  #last: Promise<void> = Promise.resolve();

  constructor(client: pg.ClientBase) {
    this.#client = client;
    this.#own = Object.getOwnPropertyDescriptor(client, 'query');
    this.#send = client.query.bind(client);
    const query = (...given: unknown[]): unknown => {
      const sent = this.join(async (send) => Reflect.apply(send, client, given) as unknown);
      // pg gives a cursor or a stream straight back.
      return typeof (given[0] as Partial<pg.Submittable> | undefined)?.submit === 'function'
        ? given[0]
        : sent;
    };
    Object.assign(client, { query });
    lines.set(client, this);
  }

  join<T>(work: (send: Send) => Promise<T>): Promise<T> {
    const result = this.#last.then(() => work(this.#send));
    const leave = (): void => {
      if (this.#last === last) this.#end();
    };
    const last = result.then(leave, leave);
    this.#last = last;
    return result;
  }

  #end(): void {
    lines.delete(this.#client);
    if (this.#own) Object.defineProperty(this.#client, 'query', this.#own);
    else Reflect.deleteProperty(this.#client, 'query');
  }
}

const lines = new WeakMap<pg.ClientBase, Line>();

/** It takes its place at once, so `work` comes before anything that is sent after this call. */
export function aloneOn<T>(client: pg.ClientBase, work: (send: Send) => Promise<T>): Promise<T> {
  return (lines.get(client) ?? new Line(client)).join(work);
}
