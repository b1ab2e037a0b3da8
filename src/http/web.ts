/** What the requests of one web process share. */

import type { Caller } from '../operations/roles.js';
import { Runtime, type Execute } from '../operations/runtime.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { SignIns } from './access/sign-ins.js';
import { Metrics } from './metrics.js';
import { problemOf, unavailable } from './problem.js';
import { Recent } from './recent.js';

/** The size of a web process's pool. */
export const WEB_CONNECTIONS = 12;

export class Web extends Runtime {
  readonly signIns: SignIns;
  readonly metrics = new Metrics();
  readonly #named: Recent<Bank>;

  /** Runs a payment, and counts how long it took. */
  readonly timedExecute: Execute = async (bank, request) => {
    const began = performance.now();
    try {
      return await this.execute(bank, request);
    } finally {
      this.metrics.paymentSeconds.observe({ bank: bank.name }, (performance.now() - began) / 1000);
    }
  };

  constructor(banks: Banks) {
    super(banks);
    this.signIns = new SignIns(banks.host.database.pool);
    this.#named = new Recent(async () => new Map((await banks.list()).map((bank) => [bank.name, bank])));
  }

  /** From a recent copy of the list of banks. */
  override async bankFor(caller: Caller, name: string): Promise<Bank> {
    const named = await this.#named.get();
    let bank = named.get(name);
    if (!bank) {
      bank = await this.find(name);
      if (bank) named.set(name, bank);
    }
    return this.reached(caller, name, bank);
  }

  /** Throws the failure; or a 503 where it came of the bank being dropped or replaced since it was looked up. */
  async failureIn(bank: Bank, error: unknown): Promise<never> {
    if (problemOf(error).status !== 500 || (await this.banks.exists(bank.id))) throw error;
    (await this.#named.get()).delete(bank.name);
    throw unavailable('bank_replaced', `The bank ${bank.name} has just been replaced or dropped`);
  }
}
