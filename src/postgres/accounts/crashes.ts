/** The rules in which processes have died. A definition serves every bank, so they are counted for the database. */

import { sql } from 'slonik';
import { z } from 'zod';
import { arrayOf } from '../driver/columns.js';
import { inRegistry } from '../driver/migrations.js';
import type { Session } from '../driver/pool.js';
import type { RuleCall } from '../../rules/running-rule.js';

const CRASHES = inRegistry('rule_crashes');

/** One death may be a coincidence. */
const TOO_MANY = 2;

/** Counts a call that is still running as a crash, since a process that dies can record nothing. */
export async function presumeCrash(session: Session, { rule, account }: RuleCall): Promise<void> {
  await session.query(sql.unsafe`
    insert into ${CRASHES} as c values (${rule}, ${account}, 1)
    on conflict (rule, account) do update set crashes = c.crashes + 1`);
}

/** The call has ended after all. */
export async function withdrawCrash(session: Session, { rule, account }: RuleCall): Promise<void> {
  await session.query(sql.unsafe`
    update ${CRASHES} set crashes = crashes - 1 where rule = ${rule} and account = ${account}`);
  await session.query(sql.unsafe`delete from ${CRASHES} where crashes <= 0`);
}

export function readCrashes(session: Session): Promise<readonly RuleCall[]> {
  return session.any(sql.type(z.object({ rule: z.string(), account: z.string() }))`
    select rule, account from ${CRASHES} where crashes >= ${TOO_MANY}`);
}

/** Lets the rules of these accounts, or of all, be run again; and with them those that are about no one account. */
export async function forgetCrashes(session: Session, accounts?: readonly string[]): Promise<void> {
  const which = accounts
    ? sql.fragment`account = any (${arrayOf('text', ['', ...accounts])})`
    : sql.fragment`true`;
  await session.query(sql.unsafe`delete from ${CRASHES} where ${which}`);
}
