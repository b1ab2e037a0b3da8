/** What the operations of one process share: its banks, and the limits on how much runs at once. */

import pLimit from 'p-limit';
import type { Reply } from '../core/batch/keys.js';
import type { CommandRequest } from '../core/commands/requests.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Banks } from '../postgres/banks/banks.js';
import { execute } from '../postgres/batch/writer.js';
import { overloaded, Refusal } from '../values/errors.js';
import { bankName } from '../values/names.js';
import { found } from './replies.js';
import { reaches, type Caller } from './roles.js';

export type Execute = (bank: Bank, request: CommandRequest) => Promise<Reply>;

/** A third of a web process's pool, so that slow reads never keep a command from a connection. */
const TURNS_AT_ONCE = 4;

const TURNS_WAITING = 1000;

const WHOLE_READS_AT_ONCE = 2;

export class Runtime {
  readonly banks: Banks;
  readonly execute: Execute = execute;

  /** A decision may wait seconds for an outside call, so decisions have a queue of their own. */
  readonly #queues = { reads: pLimit(TURNS_AT_ONCE), decisions: pLimit(TURNS_AT_ONCE) };
  #wholeReads = 0;

  constructor(banks: Banks) {
    this.banks = banks;
  }

  /** Throws `forbidden` or NotFound. A caller who has one bank is not told which others exist. */
  async bankFor(caller: Caller, name: string): Promise<Bank> {
    return this.reached(caller, name, await this.find(name));
  }

  async banksOf(caller: Caller): Promise<Bank[]> {
    return (await this.banks.list()).filter((bank) => reaches(caller, bank));
  }

  /** Room for a read of a whole bank, which may take minutes and so is never waited for. Returns its release. */
  claimWholeRead(): () => void {
    if (this.#wholeReads >= WHOLE_READS_AT_ONCE) throw overloaded();
    this.#wholeReads += 1;
    return () => void (this.#wholeReads -= 1);
  }

  /** Runs work that is not a command, a few at a time. Throws Unavailable if too much is waiting. */
  inTurn<T>(work: () => Promise<T>, queue: 'reads' | 'decisions' = 'reads'): Promise<T> {
    const turns = this.#queues[queue];
    return turns.pendingCount < TURNS_WAITING ? turns(work) : Promise.reject(overloaded());
  }

  protected async find(name: string): Promise<Bank | undefined> {
    return bankName.safeParse(name).success ? this.inTurn(() => this.banks.find(name)) : undefined;
  }

  protected reached(caller: Caller, name: string, bank: Bank | undefined): Bank {
    if (!reaches(caller, bank)) throw new Refusal('forbidden', 'This token is for another bank');
    return found(bank, 'bank', name);
  }
}
