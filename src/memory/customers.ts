/** The customers of a bank in memory, and the accounts that each has held. */

import type {
  CustomerChange,
  CustomerDetails,
  CustomerStanding,
  Holdings,
} from '../core/customers/customer.js';
import type { Day } from '../values/calendar/day.js';
import { compareBytes, entryOf } from '../values/collections.js';
import type { MemoryAccount } from './account.js';

/** All that decisions may ask of a customer, which is nothing personal. */
export interface CustomerImage extends CustomerStanding, Holdings {
  readonly customer: string;
}

export class MemoryCustomers {
  readonly all = new Map<string, CustomerChange>();
  /** By customer, in a restored bank: the `lastDay` of their holdings when its image was taken. */
  readonly #lastDays = new Map<string, Day | null>();
  /** By customer: each account, with the day on which it ceased to be theirs. */
  readonly #held = new Map<string, Map<MemoryAccount, Day | null>>();

  standingOf(customer: string): CustomerStanding | null {
    return this.all.get(customer) ?? null;
  }

  imageOf(customer: string): CustomerImage | undefined {
    const known = this.all.get(customer);
    return (
      known && { customer, verified: known.verified, erased: known.erased, ...this.holdingsOf(customer) }
    );
  }

  /** Their open accounts come back through `setHolders`. */
  restore({ customer, verified, erased, lastDay }: CustomerImage): void {
    this.all.set(customer, { customer, verified, erased });
    this.#lastDays.set(customer, lastDay);
  }

  /** One that a scenario's row gives. The first name stands. */
  introduce({ customer, name }: CustomerDetails): void {
    const known = this.all.get(customer) ?? { customer, verified: false, erased: false };
    if (!known.erased && known.name === undefined) this.all.set(customer, { ...known, name });
  }

  keep({ name, metadata, ...standing }: CustomerChange): void {
    const before = this.all.get(standing.customer);
    const details = { name: name ?? before?.name, metadata: metadata ?? before?.metadata };
    this.all.set(standing.customer, standing.erased ? standing : { ...standing, ...details });
  }

  setHolders(account: MemoryAccount, holders: readonly string[], today: Day): void {
    for (const customer of account.holders) this.#held.get(customer)?.set(account, today);
    for (const customer of holders) entryOf(this.#held, customer, () => new Map()).set(account, null);
    account.holders = holders;
  }

  accountsOf(customer: string): string[] {
    return [...(this.#held.get(customer) ?? [])].flatMap(([row, leftOn]) =>
      leftOn === null ? row.account.name : [],
    );
  }

  holdingsOf(customer: string): Holdings {
    const open: string[] = [];
    let lastDay = this.#lastDays.get(customer) ?? null;
    for (const [row, leftOn] of this.#held.get(customer) ?? []) {
      const ended = leftOn ?? row.lastDay;
      if (ended === null) open.push(row.account.name);
      else lastDay = Math.max(lastDay ?? ended, ended);
    }
    return { open: open.sort(compareBytes), lastDay };
  }
}
