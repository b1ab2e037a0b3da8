/** What the requests of one web process share. */

import pLimit from 'p-limit';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { overloaded } from '../values/errors.js';
import { bankName } from '../values/names.js';
import { SignIns } from './access/sign-ins.js';
import { reaches, type Holder } from './access/tokens.js';
import { Metrics } from './metrics.js';
import { found, Problem, problemOf, unavailable } from './problem.js';
import { Recent } from './recent.js';

/** The size of a web process's pool. */
export const WEB_CONNECTIONS = 12;

/** A third of the pool, so that slow reads never keep a command from a connection. */
const TURNS_AT_ONCE = WEB_CONNECTIONS / 3;

const TURNS_WAITING = 1000;

const WHOLE_READS_AT_ONCE = 2;

export class Web {
  readonly banks: Banks;
  readonly signIns: SignIns;
  readonly metrics = new Metrics();
  readonly #named: Recent<Bank>;

  /** A decision may wait seconds for an outside call, so decisions have a line of their own. */
  readonly #lines = { reads: pLimit(TURNS_AT_ONCE), decisions: pLimit(TURNS_AT_ONCE) };
  #wholeReads = 0;

  constructor(banks: Banks) {
    this.banks = banks;
    this.signIns = new SignIns(banks.host.database.pool);
    this.#named = new Recent(async () => new Map((await banks.list()).map((bank) => [bank.name, bank])));
  }

  /** Throws a 403 or a 404. A token for one bank is not told which others exist. */
  async bankFor(holder: Holder, name: string): Promise<Bank> {
    const named = await this.#named.get();
    let bank = named.get(name);
    if (!bank && bankName.safeParse(name).success) {
      bank = await this.inTurn(() => this.banks.find(name));
      if (bank) named.set(name, bank);
    }
    if (!reaches(holder, bank)) throw new Problem(403, 'forbidden', 'This token is for another bank');
    return found(bank, 'bank', name);
  }

  async banksOf(holder: Holder): Promise<Bank[]> {
    return (await this.banks.list()).filter((bank) => reaches(holder, bank));
  }

  /** Throws the failure; or a 503 where it came of the bank being dropped or replaced since it was looked up. */
  async failureIn(bank: Bank, error: unknown): Promise<never> {
    if (problemOf(error).status !== 500 || (await this.banks.exists(bank.id))) throw error;
    (await this.#named.get()).delete(bank.name);
    throw unavailable('bank_replaced', `The bank ${bank.name} has just been replaced or dropped`);
  }

  /** Room for a read of a whole bank, which may take minutes and so is never waited for. Returns its release. */
  claimWholeRead(): () => void {
    if (this.#wholeReads >= WHOLE_READS_AT_ONCE) throw overloaded();
    this.#wholeReads += 1;
    return () => void (this.#wholeReads -= 1);
  }

  /** Runs work that is not a command, a few at a time. Throws a 503 if too much is waiting. */
  inTurn<T>(work: () => Promise<T>, line: 'reads' | 'decisions' = 'reads'): Promise<T> {
    const turns = this.#lines[line];
    return turns.pendingCount < TURNS_WAITING ? turns(work) : Promise.reject(overloaded());
  }
}
