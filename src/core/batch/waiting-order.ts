/**
 * A simulation's facts must not depend on which accounts were blocked along the way. So while a blocked account's
 * continuation waits, it keeps its place in the order at the accounts that it names, and a later one that needs
 * them waits too.
 */

import { compareBytes } from '../../values/collections.js';
import type { Json } from '../../values/json.js';
import { isAccountId } from '../../values/names.js';
import { Fault } from '../runner/fault.js';

/** A continuation that is due, and whose account is blocked. */
export interface WaitingStep {
  readonly account: string;
  readonly linked: string | null;
  readonly data: Json;
}

export class WaitingOrder {
  /** For each account, the first blocked one that is waiting to use it. */
  readonly #first = new Map<string, string>();

  add({ account, linked, data }: WaitingStep): void {
    for (const name of [linked, ...namesIn(data)]) {
      if (name !== null && !this.#aheadOf(account, name)) this.#first.set(name, account);
    }
  }

  /** Throws the asker's Fault if another is waiting to use the account before it. */
  check(name: string, asker: string): void {
    if (this.#first.size === 0) return;
    const ahead = this.#aheadOf(asker, name);
    if (ahead) throw new Fault(asker, `it needs ${name} after ${ahead}, which is blocked`);
  }

  #aheadOf(asker: string, name: string): string | undefined {
    const first = this.#first.get(name);
    return first && compareBytes(first, asker) < 0 ? first : undefined;
  }
}

/** A continuation that will pay someone carries their account among its data. */
export function namesIn(data: Json): string[] {
  const values: unknown[] = typeof data === 'object' && data !== null ? Object.values(data) : [];
  return values.filter(isAccountId);
}
