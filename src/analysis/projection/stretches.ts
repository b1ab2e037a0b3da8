/** Divides a what-if's book into stretches, each small enough for a web page to run its accounts again. */

import { sql } from 'slonik';
import { z } from 'zod';
import { column } from '../../postgres/driver/columns.js';
import type { Database } from '../../postgres/driver/database.js';
import { InvalidInput } from '../../values/errors.js';
import { readFrame } from './inputs.js';
import { ANY_PRODUCT } from './pieces.js';
import { PIECES } from './record.js';
import { listRuns, type Run } from './runs.js';

const ACCOUNTS_IN_STRETCH = 2500;

/** Accounts that pay each other can only be run together. A page runs no more of them than this. */
export const MOST_RUN_TOGETHER = 10_000;

export interface Stretch {
  readonly parts: readonly number[];
  /** Of every product, as the what-if began. */
  readonly accounts: number;
}

/** How much of a figure an answer covers. */
export interface Covered extends Stretch {
  /** From 1. */
  readonly stretch: number;
  readonly stretches: number;
  /** Then none of its parts is run. */
  readonly isTooLarge: boolean;
}

export interface StretchWanted {
  readonly variants: readonly number[];
  readonly product?: string | undefined;
  readonly stretch: number;
}

const Part = z.object({ part: z.number(), accounts: column.number, isWanted: z.boolean() });

/** The stretches are the same for all these variants, and leave out parts that cannot have the product. Throws InvalidInput. */
export async function findStretch(
  database: Database,
  whatIf: number,
  { variants, product, stretch }: StretchWanted,
): Promise<Covered> {
  const stretches = packed(await groupsOf(database, whatIf, variants, product));
  const found = stretches[stretch - 1];
  if (!found) throw new InvalidInput(`stretch: must be from 1 to ${stretches.length}`);
  const isTooLarge = found.accounts > MOST_RUN_TOGETHER;
  return { ...found, ...(isTooLarge && { parts: [] }), stretch, stretches: stretches.length, isTooLarge };
}

/** The parts that must be run together, since one of the variants did so. */
export async function groupsOf(
  database: Database,
  whatIf: number,
  variants: readonly number[],
  product?: string,
): Promise<Stretch[]> {
  const rows = await database.pool.any(sql.type(Part)`
    select part, sum(accounts) as accounts, bool_or(products && array[${product ?? ANY_PRODUCT}, ${ANY_PRODUCT}]::text[]) as "isWanted"
    from ${PIECES} where what_if_id = ${whatIf} group by part`);
  const sizes = new Map(rows.map(({ part, accounts }) => [part, accounts]));
  const wanted = new Set(rows.flatMap(({ part, isWanted }) => (isWanted ? part : [])));
  const { commandingPart } = await readFrame(database, whatIf);
  const together = new Map<number, number[]>();
  for (const variant of variants) {
    for (const { parts, isLast } of await listRuns(database, whatIf, variant)) {
      const joined = [...new Set(parts.flatMap((part) => together.get(part) ?? part))];
      for (const part of joined) together.set(part, joined);
      if (isLast) for (const part of parts) wanted.add(part);
    }
  }
  return [...new Set(together.values())]
    .filter(
      (parts) => product === undefined || parts.some((part) => wanted.has(part) || part === commandingPart),
    )
    .map((parts) => ({ parts, accounts: parts.reduce((sum, part) => sum + (sizes.get(part) ?? 0), 0) }));
}

/** There is always one. Parts with no accounts yet go with the first, and any that is too large comes last. */
function packed(groups: readonly Stretch[]): Stretch[] {
  const rank = ({ accounts }: Stretch): number => (accounts > MOST_RUN_TOGETHER ? 2 : Math.sign(accounts));
  let last = { parts: [] as number[], accounts: 0 };
  const stretches = [last];
  for (const { parts, accounts } of groups.toSorted((a, b) => rank(a) - rank(b))) {
    if (last.accounts > 0 && last.accounts + accounts > ACCOUNTS_IN_STRETCH)
      stretches.push((last = { parts: [], accounts: 0 }));
    last.parts.push(...parts);
    last.accounts += accounts;
  }
  return stretches;
}

/** With no stretch, every run is. */
export function isWithin(stretch: Stretch | undefined, { parts }: Run): boolean {
  return !stretch || parts.some((part) => stretch.parts.includes(part));
}
