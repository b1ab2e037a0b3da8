import { sql, type FragmentSqlToken, type IdentifierSqlToken } from 'slonik';
import { z } from 'zod';
import { column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { table, type Bank } from '../bank/bank.js';

/** How many of a check's problems are spelt out. */
export const EXAMPLES = 5;

export interface CheckResult {
  readonly name: string;
  /** What holds if the check passes. */
  readonly claim: string;
  readonly ok: boolean;
  readonly problems: number;
  readonly examples: readonly string[];
  /** What the check could not look at. */
  readonly note?: string;
}

/** What a check's query is written with. */
export interface Books {
  readonly bank: Bank;
  readonly of: (name: string) => IdentifierSqlToken;
  /** An account's name from the column that holds its id. */
  readonly nameOf: (id: string) => FragmentSqlToken;
}

export interface Check extends Pick<CheckResult, 'name' | 'claim'> {
  /** It reads daily positions, and so sees less of pruned months. */
  readonly isDaily?: boolean;
  /** One row of text for each thing that is wrong. */
  readonly problems: (books: Books) => FragmentSqlToken;
}

export async function runCheck(snapshot: Session, bank: Bank, check: Check): Promise<CheckResult> {
  const books: Books = {
    bank,
    of: (name) => table(bank, name),
    nameOf(id) {
      const idColumn = sql.identifier([id]);
      return sql.fragment`coalesce((select name from ${table(bank, 'accounts')} where id = ${idColumn}), '#' || ${idColumn})`;
    },
  };
  const rows = await snapshot.any(sql.type(z.object({ problem: z.string(), count: column.number }))`
    select problem, count(*) over () from (${check.problems(books)}) found (problem) order by problem limit ${EXAMPLES}`);
  const { name, claim } = check;
  const examples = rows.map(({ problem }) => problem);
  return { name, claim, ok: rows.length === 0, problems: rows[0]?.count ?? 0, examples };
}
