/** Audits a bank from its stored facts. One snapshot serves every check, so the fleet may go on working. */

import type { Session } from '../../db/pool.js';
import { inSnapshot } from '../../db/snapshot.js';
import type { Bank } from '../bank.js';
import { CAUSE_CHECKS } from './cause-checks.js';
import { runCheck, type CheckResult } from './check.js';
import { DAY_CHECKS } from './day-checks.js';
import { digestOf } from './digest.js';
import { MONEY_CHECKS } from './money-checks.js';
import { INTEREST_CHECKS, replayDays } from './recompute.js';

export interface Verdict {
  readonly ok: boolean;
  readonly digest: string;
  readonly checks: readonly CheckResult[];
}

const CHECKS = [...MONEY_CHECKS, ...CAUSE_CHECKS, ...DAY_CHECKS];

export function verify(bank: Bank, { recompute = false } = {}): Promise<Verdict> {
  return inSnapshot(bank.database.pool, (snapshot) => audit(snapshot, bank, recompute));
}

export async function audit(snapshot: Session, bank: Bank, recompute: boolean): Promise<Verdict> {
  const digest = await digestOf(snapshot, bank);
  const checks: CheckResult[] = [];
  for (const check of recompute ? [...CHECKS, ...INTEREST_CHECKS] : CHECKS)
    checks.push(await runCheck(snapshot, bank, check));
  if (recompute) checks.push(await replayDays(snapshot, bank));
  return { ok: checks.every(({ ok }) => ok), digest, checks };
}
