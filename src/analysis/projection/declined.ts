/** The what-ifs that this process cannot run, for want of their plugins. It leaves them to the rest of the fleet. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Host } from '../../postgres/bank/bank.js';
import { pause } from '../../postgres/driver/pause.js';
import { codeOf } from '../../rules/plugins.js';
import { failWhatIf, WHAT_IF_RUNS, WHAT_IFS } from './record.js';

/** Longer than it takes for a job to be sent again, so that another process gets it. */
const STAND_BACK_MS = 1200;
/** A what-if fails once it has been left this many times with no process running any. */
const MOST_TIMES_LEFT = 6;

const Code = z.object({ code: z.record(z.string(), z.string()).nullable() });

export class Declined {
  readonly #host: Host;
  readonly #standBackMs: number;
  readonly #whatIfs = new Map<number, { readonly why: string; times: number }>();

  constructor(host: Host, standBackMs = STAND_BACK_MS) {
    this.#standBackMs = standBackMs;
    this.#host = host;
  }

  add(whatIf: number, why: string): void {
    this.#whatIfs.set(whatIf, { why, times: 0 });
  }

  /** Whether this process leaves a job of that what-if alone. It fails one that no other process takes either. */
  async leaves(whatIf: number): Promise<boolean> {
    if (!this.#whatIfs.has(whatIf)) await this.#compareCode(whatIf);
    const declined = this.#whatIfs.get(whatIf);
    if (!declined) return false;
    const { database } = this.#host;
    await pause(this.#standBackMs, database.closing);
    const isFleetBusy = await database.pool.exists(sql.unsafe`
      select from ${WHAT_IF_RUNS} where touched_at > now() - interval '2 seconds'`);
    declined.times = isFleetBusy ? 0 : declined.times + 1;
    if (declined.times < MOST_TIMES_LEFT) return true;
    this.#whatIfs.delete(whatIf);
    await failWhatIf(
      database,
      whatIf,
      `${declined.why}. Process ${process.pid} cannot run it, and no other has taken it`,
    );
    return true;
  }

  async #compareCode(whatIf: number): Promise<void> {
    const { database, catalogue } = this.#host;
    const own = Object.entries(codeOf(catalogue));
    if (own.length === 0) return;
    const asked = await database.pool.maybeOneFirst(sql.type(Code)`
      select details -> 'code' as code from ${WHAT_IFS} where id = ${whatIf}`);
    const [edited] = own.find(([version, digest]) => (asked?.[version] ?? digest) !== digest) ?? [];
    if (edited)
      this.add(whatIf, `The ${edited} has been edited, so every process that was running needs a restart`);
  }
}
