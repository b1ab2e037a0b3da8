/** The account whose postings are being explained, with what its terms were at any point. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { BankConfig, RecordedRulebook } from '../../core/bank.js';
import { ownHistory } from '../../core/runner/account.js';
import type { KeyChange, OwnHistory, Point } from '../../rules/parameters/history.js';
import type { Terms } from '../../rules/product.js';
import type { Day } from '../../values/calendar/day.js';
import { table, type Bank } from '../bank/bank.js';
import { column, millisecondsOf } from '../driver/columns.js';
import { readRulebook } from '../parameters/rulebook.js';
import { ownSettingsOf } from '../parameters/store.js';
import { readPrunedBefore } from '../accounts/kept-positions.js';

const Row = z.object({
  id: z.number(),
  name: z.string(),
  product: z.string(),
  first_day: column.day,
  opening: z.string().nullable(),
  settings: z.custom<KeyChange[]>().nullable(),
  revision: column.number,
  milestones: z.array(z.number()),
});

/** Stored or in memory. */
export interface Explained {
  readonly bank: BankConfig;
  readonly product: string;
  readonly rulebook: RecordedRulebook;
  readonly own: OwnHistory | null;
  readonly prunedBefore: Day | null;
  /** When it was opened, and when each continuation of its opening ran: the latest first. */
  readonly milestones: readonly number[];
}

export interface Subject extends Explained, Pick<z.infer<typeof Row>, 'id' | 'name' | 'first_day'> {
  readonly bank: Bank;
}

/** `which` is a condition on `accounts`. */
export async function readSubject(bank: Bank, which: FragmentSqlToken): Promise<Subject | undefined> {
  const { pool } = bank.database;
  const events = table(bank, 'events');
  const row = await pool.maybeOne(sql.type(Row)`
    select id, name, product, first_day, own::text as opening, ${ownSettingsOf(bank, sql.fragment`a.name`)} as settings,
      (select revision from ${table(bank, 'clock')}),
      to_json(array(
        select ${millisecondsOf(sql.fragment`at`)} from (
          select at from ${events} where id = a.cause_id
          union all
          select at from ${events}
          where root_id = a.cause_id and account = a.name and parent_id is not null and status = 'done'
        ) reached order by at desc)) as milestones
    from ${table(bank, 'accounts')} a where ${which}`);
  if (!row) return undefined;
  const { opening, settings, revision, ...account } = row;
  return {
    ...account,
    bank,
    own: ownHistory(opening, settings),
    prunedBefore: await readPrunedBefore(pool, bank),
    rulebook: await readRulebook(pool, bank, revision),
  };
}

/** None where this build lacks the rules, or cannot read their values. The stored facts are still shown. */
export function termsAt({ rulebook, product, own }: Explained, rules: string, point: Point): Terms {
  try {
    return rulebook.parameters.terms(product, rules, point, own);
  } catch {
    return {};
  }
}
