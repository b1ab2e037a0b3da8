/**
 * A simulation's facts must not depend on which accounts were blocked along the way. So a blocked account's
 * continuation keeps its turn at the accounts that it names, and a later one that needs them waits too.
 */

import { sql } from 'slonik';
import { z } from 'zod';
import type { Instant } from '../../values/calendar/day.js';
import { asTimestamp } from '../../postgres/driver/columns.js';
import type { Session } from '../../postgres/driver/pool.js';
import type { Json } from '../../values/json.js';
import { table, type Bank } from '../../postgres/bank.js';
import { isAccountId } from '../../values/names.js';
import { Fault } from '../runner/fault.js';

const Waiting = z.object({ account: z.string(), linked: z.string().nullable(), data: z.custom<Json>() });

export class Turns {
  readonly #bank: Bank;
  /** For each account, the first blocked one that has a turn at it. */
  readonly #holders = new Map<string, string>();

  constructor(bank: Bank) {
    this.#bank = bank;
  }

  /** Keeps the turns of the continuations that earlier batches left waiting. */
  async read(session: Session, now: Instant): Promise<void> {
    const bank = this.#bank;
    if (bank.clock === 'wall') return;
    const waiting = await session.any(sql.type(Waiting)`
      select account, data, (select linked_account from ${table(bank, 'accounts')} where name = e.account) as linked
      from ${table(bank, 'events')} e
      where status = 'pending' and not swept and at <= ${asTimestamp(now)}
        and (select true from ${table(bank, 'blocks')} where account = e.account)`);
    for (const each of waiting) this.keep(each);
  }

  keep({ account, linked, data }: z.infer<typeof Waiting>): void {
    for (const name of [linked, ...namesIn(data)]) {
      if (name !== null && !this.#holderBefore(name, account)) this.#holders.set(name, account);
    }
  }

  /** Throws the asker's Fault if another's turn at the account comes first. */
  check(name: string, asker: string): void {
    const holder = this.#holderBefore(name, asker);
    if (holder) throw new Fault(asker, `it needs ${name} after ${holder}, which is blocked`);
  }

  #holderBefore(name: string, asker: string): string | undefined {
    const holder = this.#holders.get(name);
    return holder && Buffer.compare(Buffer.from(holder), Buffer.from(asker)) < 0 ? holder : undefined;
  }
}

/** A continuation that will pay someone carries their account among its data. */
export function namesIn(data: Json): string[] {
  const values: unknown[] = typeof data === 'object' && data !== null ? Object.values(data) : [];
  return values.filter(isAccountId);
}
