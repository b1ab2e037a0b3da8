/**
 * What a process remembers of a bank from its last batch of commands: the version that the batch left, and the
 * accounts and the timeline at that version. Every batch is refused unless the bank is at the version that it was
 * decided on, so remembering is never wrong, only wasted.
 */

import type { CommandRequest } from '../../core/commands/requests.js';
import { earlier, endOf } from '../../rules/parameters/history.js';
import type { Day } from '../../values/calendar/day.js';
import type { Bank } from '../bank/bank.js';
import { countAllRoots, keysOf, type CommandPlan } from './commands.js';
import { addUnasked } from './loader.js';
import { planAtPresent } from './present.js';
import { StoredBatch } from './stored-batch.js';

/** About 40 MB of them. Past it, the process starts afresh. */
const MAX_ACCOUNTS = 100_000;

/** A bank that is paid less often than this gains nothing, and gives its memory back. */
const KEPT_MS = 5000;

/** How many batches in a row must have found the bank as the last one left it, before the next presumes as much. */
const TRUSTED_AFTER = 16;

/** How many more accounts a busy writer reads whenever it lacks one. */
const READ_AHEAD = 100;

/** A batch that follows another has to wait for that one whenever it takes ids, so it takes enough for several. */
const BATCHES_OF_IDS = 10;
const FEWEST_SPARE_IDS = 1000;

export class Remembered {
  readonly #bank: Bank;
  #last: Pick<CommandPlan, 'clock' | 'loaded'> | null = null;
  #streak = 0;
  #isShared = false;
  /** The accounts up to this id have been read ahead. */
  #readTo = 0;
  readonly #expiry = setTimeout(() => this.forget(), KEPT_MS).unref();

  constructor(bank: Bank) {
    this.#bank = bank;
  }

  /** Whether nobody else seems to be changing the bank. Where several processes pay it, that seldom lasts. */
  get isTrusted(): boolean {
    return this.#streak >= TRUSTED_AFTER;
  }

  /** The day of the last batch, while someone else keeps changing the bank, so that the next must read its accounts. */
  get dayToRead(): Day | null {
    return this.#isShared ? (this.#last?.clock.today ?? null) : null;
  }

  /** A plan that was read under the lock, with the remembered accounts if they are of its version. */
  addTo(plan: CommandPlan): CommandPlan {
    const last = this.#take();
    const isSame = last?.clock.version === plan.clock.version && isQuiet(plan);
    this.#streak = isSame ? this.#streak + 1 : 0;
    if (last) this.#isShared = !isSame || (this.#isShared && !this.isTrusted);
    if (!isSame) {
      this.#readTo = 0;
      return plan;
    }
    addUnasked(last.loaded, plan.loaded.accounts.values());
    return { ...plan, loaded: { ...plan.loaded, accounts: last.loaded.accounts } };
  }

  /** A plan that reads nothing: it presumes that the last batch commits, that nobody follows it, and that the keys are new. */
  presume(requests: readonly CommandRequest[]): CommandPlan | null {
    const last = this.#last;
    const plan = last && planAtPresent(this.#bank, last.clock);
    if (!last || !plan || typeof plan === 'string' || plan.hasSweeps) return null;
    this.#take();
    const spareIds = Math.max(BATCHES_OF_IDS * countAllRoots(requests), FEWEST_SPARE_IDS);
    return { ...plan, ...last, presumedKeys: keysOf(requests), spareIds };
  }

  /**
   * For a presumed batch. A read has to wait for the batch before it, which ends their overlap. So where all of a
   * bank's accounts can be remembered, each such wait brings in some more.
   */
  async readAhead(
    { loaded }: CommandPlan,
    { loader }: StoredBatch,
    wanted: readonly string[],
  ): Promise<void> {
    if (this.#readTo >= MAX_ACCOUNTS || wanted.every((name) => loaded.accounts.has(name))) return;
    await loader.load('lastAccountId', [null]);
    const [first, count] = [this.#readTo + 1, loader.read('lastAccountId', null)];
    this.#readTo += READ_AHEAD;
    if (first > count || count > MAX_ACCOUNTS) this.#readTo = MAX_ACCOUNTS;
    else await loader.readAhead(first, this.#readTo);
  }

  /** Notes how a batch leaves the bank, unless it has set going something that changes accounts without the lock. */
  keep(plan: CommandPlan, { core, version }: StoredBatch): void {
    const { now, barrier, accounts } = core;
    const { clock, loaded } = plan;
    const isPlain = core.reaches(endOf(now)) && accounts.blocks.size === 0;
    if (!isPlain || !isQuiet(plan) || loaded.accounts.size > MAX_ACCOUNTS) return;
    this.#last = { loaded, clock: { ...clock, version, now, event: earlier(clock.event, barrier) } };
    this.#expiry.refresh();
  }

  forget(): void {
    this.#last = null;
    this.#streak = 0;
  }

  /** A batch changes accounts in place, so nothing is remembered while it is being decided. */
  #take(): Pick<CommandPlan, 'clock' | 'loaded'> | null {
    const last = this.#last;
    this.#last = null;
    return last;
  }
}

/** Whether an account can change only with the bank's version: sweeps write without the lock. */
function isQuiet({ hasSweeps, clock }: CommandPlan): boolean {
  return !hasSweeps && !clock.blocked;
}
