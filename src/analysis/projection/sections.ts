/** Divides a what-if's book into sections, each small enough for a web page to read. */

import { sql } from 'slonik';
import { z } from 'zod';
import { column } from '../../postgres/driver/columns.js';
import type { Database } from '../../postgres/driver/database.js';
import { readFrame } from './inputs.js';
import { ANY_PRODUCT } from './pieces.js';
import { PIECES } from './record.js';
import { listRuns, type Run } from './runs.js';

const ACCOUNTS_IN_SECTION = 2500;

/** Accounts that pay each other can only be run together. A page runs no more of them than this. */
export const MOST_RUN_TOGETHER = 10_000;

/** Parts that must be run together, since one of the variants did so. */
export interface Group {
  readonly parts: readonly number[];
  /** Those of every variant that was asked about. */
  readonly runs: readonly Run[];
  /** Of every product, as the what-if began. */
  readonly accounts: number;
}

export interface Section {
  readonly groups: Group[];
  accounts: number;
}

const Part = z.object({ part: z.number(), accounts: column.number, isWanted: z.boolean() });

/** It leaves out those that cannot have the product. */
export async function groupsOf(
  database: Database,
  whatIf: number,
  variants: readonly number[],
  product?: string,
): Promise<Group[]> {
  const [rows, { commandingPart }, ...runs] = await Promise.all([
    database.pool.any(sql.type(Part)`
      select part, sum(accounts) as accounts, bool_or(products && array[${product ?? ANY_PRODUCT}, ${ANY_PRODUCT}]::text[]) as "isWanted"
      from ${PIECES} where what_if_id = ${whatIf} group by part`),
    readFrame(database, whatIf),
    ...[...new Set(variants)].map((variant) => listRuns(database, whatIf, variant)),
  ]);
  const sizes = new Map(rows.map(({ part, accounts }) => [part, accounts]));
  const wanted = new Set(rows.flatMap(({ part, isWanted }) => (isWanted ? part : [])));
  wanted.add(commandingPart);
  const together = new Map<number, Omit<Group, 'accounts'>>();
  for (const run of runs.flat()) {
    const met = [...new Set(run.parts.flatMap((part) => together.get(part) ?? []))];
    const parts = [...new Set([...met.flatMap((each) => each.parts), ...run.parts])];
    const joined = { parts, runs: [...met.flatMap((each) => each.runs), run] };
    for (const part of parts) together.set(part, joined);
    if (run.isLast) for (const part of run.parts) wanted.add(part);
  }
  return [...new Set(together.values())]
    .filter(({ parts }) => product === undefined || parts.some((part) => wanted.has(part)))
    .map((each) => ({
      ...each,
      accounts: each.parts.reduce((sum, part) => sum + (sizes.get(part) ?? 0), 0),
    }));
}

/** There is always one. Large groups are slow to run, so they come last. Parts with no accounts yet go with the one before. */
export function sectionsOf(groups: readonly Group[]): Section[] {
  const rank = ({ accounts }: Group): number =>
    accounts > ACCOUNTS_IN_SECTION ? accounts : Number(accounts === 0);
  let last: Section = { groups: [], accounts: 0 };
  const sections = [last];
  for (const group of groups.toSorted((a, b) => rank(a) - rank(b))) {
    if (last.accounts > 0 && last.accounts + group.accounts > ACCOUNTS_IN_SECTION)
      sections.push((last = { groups: [], accounts: 0 }));
    last.groups.push(group);
    last.accounts += group.accounts;
  }
  return sections;
}
