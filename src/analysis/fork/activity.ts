/** What goes on in a fork by itself: generated rows and behaviour. They are its source's, unless its changes say otherwise. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { arrayOf, asDate, asTimestamp, column } from '../../postgres/driver/columns.js';
import type { Session, Transaction } from '../../postgres/driver/pool.js';
import { writeTogether } from '../../postgres/driver/together.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { MAX_GIVEN_PAYERS, NEEDS_PAYERS } from '../../scenario/generate.js';
import { anyCanPay, canPay, planIn, roleOf, type Payer, type Plan } from '../../scenario/generator/plan.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import type { Changes } from './changes.js';
import { levelsOf } from './balance-sheet.js';
import { behavingOf, type Behaving } from './behaviour.js';
import { balanceSheetWith, originOf, type Level } from './origin.js';

/** What is read from the book, if it is needed. */
export interface ActivityReads {
  /** Each product that has a balance, in order of name, with the own values of its newest account. */
  balances(): Promise<readonly Level[]>;
  payers(): Promise<Payer[]>;
}

export interface Activity extends Behaving {
  readonly plan: Plan | undefined;
  /** Null where the balance sheet runs off. */
  readonly levels: Level[] | null;
  /** The source's generated rows that lie ahead are left out, and made afresh. */
  readonly regenerates: boolean;
}

/** A fork of a fork keeps what it does not change. `start` is the fork's first day, and the parameters are the changed ones. */
export async function activityOf(
  source: BankConfig,
  { start, now, parameters }: { start: Day; now: Instant; parameters: Parameters },
  changes: Changes,
  reads: ActivityReads,
): Promise<Activity> {
  const { balanceSheet, paymentsPerDay, rateShifts } = changes;
  const inherited = originOf(source)?.levels ?? null;
  const isSame = balanceSheet === undefined || balanceSheet === balanceSheetWith(inherited);
  let levels = inherited;
  if (balanceSheet === 'run_off') levels = null;
  else if (!isSame || Object.keys(rateShifts).length > 0)
    levels = levelsOf(await reads.balances(), changes, parameters, now, source.calendar.dayOf(now));
  return {
    levels,
    ...behavingOf(source, changes, levels, parameters, now),
    plan: await planFor(source, start, paymentsPerDay, reads),
    regenerates: paymentsPerDay !== undefined || levels !== inherited,
  };
}

/** A wall-clock bank generates nothing once it is loaded, so neither does its fork, unless asked. */
async function planFor(
  source: BankConfig,
  start: Day,
  paymentsPerDay: number | undefined,
  reads: ActivityReads,
): Promise<Plan | undefined> {
  const known = planIn(source.simulation);
  const payments_per_day = paymentsPerDay ?? (source.clock === 'wall' ? 0 : (known?.payments_per_day ?? 0));
  const hasPayers = known && (known.payers.length > 0 || anyCanPay(known.groups));
  if (hasPayers || payments_per_day === 0) return known && { ...known, payments_per_day };
  const payers = await reads.payers();
  if (payers.length === 0) throw new InvalidInput(`generate.payments_per_day: ${NEEDS_PAYERS}`);
  return { prefix: '', start, until: start, groups: [], payers, payments_per_day };
}

/** The first open accounts that can pay, with their balances on a day. */
export async function readPayers(session: Session, bank: Bank, day: Day): Promise<Payer[]> {
  const accounts = table(bank, 'accounts');
  const versions = await session.anyFirst(
    sql.type(z.object({ rules: z.string() }))`select distinct rules from ${accounts}`,
  );
  const paying = versions.filter((rules) => canPay(roleOf(rules)));
  const payers = await session.any(sql.type(z.object({ account: z.string(), balance: column.number }))`
    select name as account, coalesce((
      select balance from ${table(bank, 'positions')} where day = ${asDate(day)} and account_id = a.id), 0) as balance
    from ${accounts} a where status = 'open' and rules = any (${arrayOf('text', paying)})
    order by id limit ${MAX_GIVEN_PAYERS}`);
  return [...payers];
}

/** Takes the source's generated rows out of the fork's future, so that its next advance makes its own. */
export function forgetGenerated(transaction: Transaction, fork: Bank, now: Instant): Promise<void> {
  return writeTogether(transaction, [
    sql.fragment`delete from ${table(fork, 'feed')} where generated and at > ${asTimestamp(now)}`,
    sql.fragment`update ${table(fork, 'clock')} set generated_until = today`,
  ]);
}
