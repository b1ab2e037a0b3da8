/**
 * Finds connections that have gone silent, as they do when a firewall forgets them or a server vanishes with no reset.
 * No time limit can tell that from a long statement. So when an answer is slow, a new connection asks Postgres whether
 * the session is working, and the wait goes on for as long as it is.
 */

import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { clientConfig, type ConnectionSpec } from './settings.js';

export interface Watched {
  readonly connection: pg.Connection;
  /** Its session's process id. */
  readonly backend: number;
  /** Postgres owes it an answer. */
  readonly isWaiting: boolean;
  /** Has Postgres owe it an answer, so that silence shows on an idle connection too. */
  ping(): void;
}

/** Time is counted in ticks, so that a process that was itself too busy to listen does not blame the network. */
const TICK_MS = 1000;

/** With nothing heard for this long, an idle connection pings, and a waiting one is asked after. */
const QUIET_TICKS = 3;

/** How long Postgres has to answer the question, or to take in a large statement. */
const PATIENT_TICKS = 10;

/** Time for an answer to arrive that was on its way as the question was asked. */
const IN_FLIGHT_MS = 500;

const SESSIONS = `pg_stat_activity where pid = any ($1) and datname = current_database() and application_name like 'daybook %'`;

interface Quiet {
  readonly bytesRead: number;
  readonly isWaiting: boolean;
  ticks: number;
}

/** By URL, so that a process asks after all its connections at once. */
const watches = new Map<string, Watch>();

/** Returns the function that stops watching. */
export function watchForSilence(spec: ConnectionSpec, watched: Watched): () => void {
  const watch = watches.get(spec.url) ?? new Watch(spec);
  watches.set(spec.url, watch);
  watch.add(watched);
  return () => watch.remove(watched);
}

class Watch {
  readonly #spec: ConnectionSpec;
  readonly #quiet = new Map<Watched, Quiet>();
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  #inquiry: { readonly client: pg.Client; ticks: number } | undefined;

  constructor(spec: ConnectionSpec) {
    this.#spec = spec;
  }

  add(watched: Watched): void {
    this.#quiet.set(watched, quietFromNow(watched));
  }

  remove(watched: Watched): void {
    this.#quiet.delete(watched);
    if (this.#quiet.size > 0) return;
    clearInterval(this.#timer);
    watches.delete(this.#spec.url);
    this.#inquiry?.client.connection.stream.destroy();
  }

  #tick(): void {
    const slow = new Map<Watched, Quiet>();
    for (const [watched, quiet] of this.#quiet) {
      const limit = socketOf(watched).writableLength > 0 ? PATIENT_TICKS : QUIET_TICKS;
      if (!isStill(watched, quiet)) this.add(watched);
      else if ((quiet.ticks += 1) < limit) continue;
      else if (quiet.isWaiting) slow.set(watched, quiet);
      else watched.ping();
    }
    if (!this.#inquiry) {
      // If it cannot so much as try, as when a certificate's file has gone, the next tick tries again.
      if (slow.size > 0) this.#askAfter(slow).catch(() => undefined);
    } else if ((this.#inquiry.ticks += 1) >= PATIENT_TICKS) this.#inquiry.client.connection.stream.destroy();
  }

  /** Cuts each connection whose session is not working, and ends that session so that its locks are freed. */
  async #askAfter(slow: ReadonlyMap<Watched, Quiet>): Promise<void> {
    const client = new pg.Client(clientConfig({ ...this.#spec, role: 'watch' })).on('error', () => undefined);
    this.#inquiry = { client, ticks: 0 };
    try {
      const backends = [...slow.keys()].map(({ backend }) => backend);
      const working = await workingAmong(client, backends);
      await sleep(IN_FLIGHT_MS);
      const silent: number[] = [];
      for (const [watched, quiet] of slow) {
        quiet.ticks = 0;
        if (working.includes(watched.backend) || !isStill(watched, quiet)) continue;
        silent.push(watched.backend);
        const error = new Error('the connection to the database went silent');
        socketOf(watched).destroy(Object.assign(error, { code: 'ETIMEDOUT' }));
      }
      if (silent.length > 0)
        await client.query(`select pg_terminate_backend(pid) from ${SESSIONS}`, [silent]);
    } finally {
      await client.end();
      this.#inquiry = undefined;
    }
  }
}

/** A session that waits for a lock is working. One that waits for its client is not, nor is one out of reach. */
async function workingAmong(client: pg.Client, backends: number[]): Promise<number[]> {
  try {
    await client.connect();
    const { rows } = await client.query<{ pid: number }>(
      `select pid from ${SESSIONS} and wait_event_type is distinct from 'Client'`,
      [backends],
    );
    return rows.map(({ pid }) => pid);
  } catch (error) {
    // A server that turns the question away, as when it has no room, is alive and may well be working.
    return error instanceof pg.DatabaseError ? backends : [];
  }
}

function socketOf({ connection }: Watched): Socket {
  return connection.stream as Socket;
}

function quietFromNow(watched: Watched): Quiet {
  return { bytesRead: socketOf(watched).bytesRead, isWaiting: watched.isWaiting, ticks: 0 };
}

function isStill(watched: Watched, { bytesRead, isWaiting }: Quiet): boolean {
  return socketOf(watched).bytesRead === bytesRead && watched.isWaiting === isWaiting;
}
