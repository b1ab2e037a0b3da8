/** Audits a bank from its stored facts. One snapshot serves every check, so the fleet may go on working. */

import { formatDay, type Day } from '../../values/calendar/day.js';
import type { Session } from '../driver/pool.js';
import { inSnapshot } from '../driver/snapshot.js';
import type { Bank } from '../bank/bank.js';
import { readPrunedBefore } from '../accounts/kept-positions.js';
import { CAUSE_CHECKS } from './cause-checks.js';
import { runCheck, type CheckResult } from './check.js';
import { DAY_CHECKS } from './day-checks.js';
import { digestOf } from './digest.js';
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

export function verify(bank: Bank, { recompute = false } = {}): Promise<Verdict> {
  return inSnapshot(bank.database.pool, (snapshot) => audit(snapshot, bank, recompute));
}

export async function audit(snapshot: Session, bank: Bank, recompute: boolean): Promise<Verdict> {
  const digest = await digestOf(snapshot, bank);
  const prunedBefore = await readPrunedBefore(snapshot, bank);
  const checks: CheckResult[] = [];
  for (const check of recompute ? [...CHECKS, ...INTEREST_CHECKS] : CHECKS) {
    const result = await runCheck(snapshot, bank, check);
    checks.push(check.isDaily ? noted(result, prunedBefore) : result);
  }
  if (recompute) checks.push(noted(await replayDays(snapshot, bank, prunedBefore), prunedBefore));
  return { ok: checks.every(({ ok }) => ok), digest, checks };
}

function noted(result: CheckResult, prunedBefore: Day | null): CheckResult {
  if (prunedBefore === null) return result;
  const pruned = `Daily positions before ${formatDay(prunedBefore)} were pruned`;
  return { ...result, note: result.note ? `${pruned}. ${result.note}` : pruned };
}
