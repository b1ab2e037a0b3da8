/**
 * How a process tells `status` of trouble that only it can see. An alarm is a shared advisory lock, on a session that
 * is open only while the process has one. So it can be raised on a full disk, and it ends with its process.
 */

import type pg from 'pg';
import { sql } from 'slonik';
import { z } from 'zod';
import { openClient } from './connection.js';
import { isFailure } from './errors.js';
import { pause } from './pause.js';
import { LOCKS } from './locks.js';
import { logTrouble } from './log.js';
import type { Session } from './pool.js';
import type { ConnectionSpec } from './settings.js';

const ALARMS = ['diskFull', 'clockGap', 'workFailing'] as const;

export type Alarm = (typeof ALARMS)[number];

/** An alarm lasts this long after it was last raised. Work that fails is sent again far sooner. */
const LASTS_MS = 10_000;

const ROUND_MS = 1000;

/** In place of a bank's id. */
const EVERY_BANK = 0;

interface Raised {
  readonly keys: [lock: number, bankId: number];
  until: number;
  /** The session that has its lock. */
  shownOn?: pg.Client;
}

export class Alarms {
  readonly #spec: ConnectionSpec;
  readonly #closing: AbortSignal;
  readonly #raised = new Map<string, Raised>();
  #showing: Promise<void> | undefined;

  constructor(spec: ConnectionSpec, closing: AbortSignal) {
    this.#spec = spec;
    this.#closing = closing;
  }

  raise(alarm: Alarm, bankId = EVERY_BANK): void {
    if (this.#closing.aborted) return;
    const name = `${alarm} ${bankId}`;
    const raised = this.#raised.get(name) ?? { keys: [LOCKS[alarm], bankId], until: 0 };
    raised.until = performance.now() + LASTS_MS;
    this.#raised.set(name, raised);
    this.#showing ??= this.#show();
  }

  /** Logs that some of a bank's work ended in an error, and raises the alarm unless it was only interrupted. */
  reportError(
    what: string,
    error: unknown,
    fields: { readonly bank?: number; readonly cause?: number },
  ): void {
    logTrouble(what, error, fields);
    if (isFailure(error)) this.raise('workFailing', fields.bank);
  }

  /** Resolves soon after `closing` aborts. */
  async ended(): Promise<void> {
    await this.#showing;
  }

  async #show(): Promise<void> {
    let client: pg.Client | undefined;
    while (this.#raised.size > 0 && !this.#closing.aborted) {
      try {
        await this.#update((client ??= await openClient(this.#spec)));
      } catch (error) {
        logTrouble('reporting trouble to daybook status', error);
        await client?.end();
        client = undefined;
      }
      await pause(ROUND_MS, this.#closing);
    }
    this.#showing = undefined;
    await client?.end();
  }

  async #update(client: pg.Client): Promise<void> {
    // A session that was lost has lost its locks.
    await client.query('select');
    for (const [name, raised] of this.#raised) {
      const isShown = raised.shownOn === client;
      if (performance.now() > raised.until) {
        this.#raised.delete(name);
        if (isShown) await client.query('select pg_advisory_unlock_shared($1, $2)', raised.keys);
      } else if (!isShown) {
        await client.query('select pg_advisory_lock_shared($1, $2)', raised.keys);
        raised.shownOn = client;
      }
    }
  }
}

const Sounding = z.object({ lock: z.int(), process: z.string() });

/** The processes that have raised each alarm that bears on a bank, such as `daybook worker 4711`. */
export async function readAlarms(session: Session, bankId: number): Promise<Record<Alarm, string[]>> {
  const locks = ALARMS.map((alarm) => LOCKS[alarm]);
  const rows = await session.any(sql.type(Sounding)`
    select distinct classid::int4 as lock, concat_ws(' at ', application_name, host(client_addr)) as process
    from pg_locks join pg_stat_activity using (pid)
    where locktype = 'advisory' and objsubid = 2 and datname = current_database()
      and classid = any (${sql.array(locks, 'oid')}) and objid in (${EVERY_BANK}, ${bankId})
    order by process`);
  const raisers = (alarm: Alarm): string[] =>
    rows.filter(({ lock }) => lock === LOCKS[alarm]).map(({ process }) => process);
  return {
    diskFull: raisers('diskFull'),
    clockGap: raisers('clockGap'),
    workFailing: raisers('workFailing'),
  };
}
