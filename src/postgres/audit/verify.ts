/** Audits a bank from its stored facts. One snapshot serves every check, so the fleet may go on working. */

import { formatDay, type Day } from '../../values/calendar/day.js';
import type { Session } from '../driver/pool.js';
import { inSharedSnapshot } from '../driver/snapshot.js';
import type { Bank } from '../bank/bank.js';
import { readPrunedBefore } from '../accounts/kept-positions.js';
import { CAUSE_CHECKS } from './cause-checks.js';
import { runCheck, type Check, type CheckResult } from './check.js';
import { DAY_CHECKS } from './day-checks.js';
import { Digest } from './digest.js';
import { HOLD_CHECKS } from './hold-checks.js';
import { INTEREST_CHECKS } from './interest-checks.js';
import { MONEY_CHECKS } from './money-checks.js';
import { ORDER_CHECKS } from './order-checks.js';
import { replayDays } from './recompute.js';

export interface Verdict {
  readonly ok: boolean;
  readonly digest: string;
  readonly checks: readonly CheckResult[];
}

const CHECKS = [...MONEY_CHECKS, ...CAUSE_CHECKS, ...DAY_CHECKS, ...HOLD_CHECKS, ...ORDER_CHECKS];

export async function verify(bank: Bank, { recompute = false } = {}): Promise<Verdict> {
  const audit = new Audit(bank, recompute);
  await inSharedSnapshot(bank.database.pool, (snapshot) => audit.runIn(snapshot));
  return audit.verdict;
}

/** Connections that see one moment may share the work, each taking the next check that is left. */
export class Audit {
  readonly #bank: Bank;
  readonly #digest: Digest;
  readonly #left: Iterable<[number, Check | 'day_rule']>;
  readonly #checks: CheckResult[] = [];

  constructor(bank: Bank, recompute: boolean) {
    this.#bank = bank;
    this.#digest = new Digest(bank);
    this.#left = (recompute ? [...CHECKS, ...INTEREST_CHECKS, 'day_rule' as const] : CHECKS).entries();
  }

  /** Once every `runIn` has ended. */
  get verdict(): Verdict {
    return { ok: this.#checks.every(({ ok }) => ok), digest: this.#digest.value, checks: this.#checks };
  }

  async runIn(snapshot: Session): Promise<void> {
    const bank = this.#bank;
    await this.#digest.sumIn(snapshot);
    const prunedBefore = await readPrunedBefore(snapshot, bank);
    for (const [index, check] of this.#left) {
      const isReplay = check === 'day_rule';
      const result = await (isReplay
        ? replayDays(snapshot, bank, prunedBefore)
        : runCheck(snapshot, bank, check));
      this.#checks[index] = isReplay || check.isDaily ? noted(result, prunedBefore) : result;
    }
  }
}

function noted(result: CheckResult, prunedBefore: Day | null): CheckResult {
  if (prunedBefore === null) return result;
  const pruned = `Daily positions before ${formatDay(prunedBefore)} were pruned`;
  return { ...result, note: result.note ? `${pruned}. ${result.note}` : pruned };
}
