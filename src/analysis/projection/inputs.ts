/** Reads what a run needs from its what-if's snapshot. */

import { setImmediate } from 'node:timers/promises';
import { sql } from 'slonik';
import { z } from 'zod';
import type { DayFigures } from '../../core/ledger/income.js';
import type { Host } from '../../postgres/bank/bank.js';
import { arrayOf, column } from '../../postgres/driver/columns.js';
import { Database } from '../../postgres/driver/database.js';
import { type Run, findRun, readOtherTotals, readTotals } from './runs.js';
import type { TermsUsed } from './reuse.js';
import { type Frame, configOf, type Setup } from './variant.js';
import { isNewBusiness } from '../fork/balance-sheet.js';
import { decode } from './encoding.js';
import type { RunInput } from './part-run.js';
import {
  accountsOfRow,
  decodePiece,
  fingerprintsOf,
  joinPieces,
  namesOfPiece,
  type Piece,
} from './pieces.js';
import { PIECES, VARIANTS, WHAT_IF_RUNS, WHAT_IFS } from './record.js';
import { Totals, type Refusals, type StoredTotals } from './totals.js';

/** What a run that is not the last stores. */
export interface PartResult {
  readonly totals: StoredTotals;
  readonly termsUsed: TermsUsed | null;
}

export interface VariantResult {
  readonly closes: DayFigures[];
  readonly refusals: Refusals[];
}

/** What a variant's last run stores. */
export interface LastResult extends VariantResult {
  /** Where it makes new business, the other parts' totals, encoded, so that it can be run again without adding them up. */
  readonly others: Buffer | null;
}

/** In the order of the variants, once each has ended. */
export async function readResults(
  { pool }: Database,
  whatIf: number,
): Promise<(VariantResult & { readonly setup: Setup })[]> {
  const rows = await pool.any(sql.type(z.record(z.enum(['setup', 'totals']), column.bytes))`
    select setup, totals from ${VARIANTS} join ${WHAT_IF_RUNS} using (what_if_id, variant)
    where what_if_id = ${whatIf} and is_last and not is_trial order by variant`);
  return rows.map(({ setup, totals }) => {
    const { closes, refusals } = decode(totals) as LastResult;
    return { setup: decode(setup) as Setup, closes, refusals };
  });
}

export async function readFrame({ pool }: Database, whatIf: number): Promise<Frame> {
  const frame = await pool.oneFirst(
    sql.type(z.object({ frame: column.bytes }))`select frame from ${WHAT_IFS} where id = ${whatIf}`,
  );
  return decode(frame) as Frame;
}

export async function readSetup({ pool }: Database, whatIf: number, variant: number): Promise<Setup> {
  const setup = await pool.oneFirst(sql.type(z.object({ setup: column.bytes }))`
    select setup from ${VARIANTS} where what_if_id = ${whatIf} and variant = ${variant}`);
  return decode(setup) as Setup;
}

/** With a null variant, the snapshot's own pieces. */
async function readPieces(
  { pool }: Database,
  whatIf: number,
  parts: readonly number[],
  variant: number | null,
): Promise<Piece> {
  const stored = await pool.anyFirst(sql.type(z.object({ book: column.bytes }))`
    select book from ${PIECES}
    where what_if_id = ${whatIf} and part = any (${arrayOf('int4', parts)}) and variant is not distinct from ${variant}::int4`);
  const pieces: Piece[] = [];
  for (const each of stored) {
    pieces.push(decodePiece(each));
    await setImmediate();
  }
  return joinPieces(pieces);
}

const Place = z.object({ part: z.number(), variant: z.number().nullable() });

/** Of the snapshot's pieces and a variant's own. With a name, only of those that may have it. */
function placesOf(
  { pool }: Database,
  whatIf: number,
  variant: number,
  name?: string,
): Promise<readonly z.infer<typeof Place>[]> {
  const mayHave =
    name === undefined
      ? sql.fragment`true`
      : sql.fragment`position(${sql.binary(fingerprintsOf([name]))} in fingerprints) > 0`;
  return pool.any(sql.type(Place)`
    select distinct part, variant from ${PIECES}
    where what_if_id = ${whatIf} and coalesce(variant, ${variant}) = ${variant} and ${mayHave} order by 1`);
}

/** The whole snapshot with a variant's own rows, a part at a time. */
export async function* readEveryPiece(
  database: Database,
  whatIf: number,
  variant: number,
  name?: string,
): AsyncGenerator<Piece & { readonly part: number }> {
  for (const { part, variant: of } of await placesOf(database, whatIf, variant, name))
    yield { part, ...(await readPieces(database, whatIf, [part], of)) };
}

/** The parts that have any of these names under a variant. */
export async function partsWith(
  database: Database,
  whatIf: number,
  variant: number,
  names: readonly string[],
): Promise<number[]> {
  const wanted = new Set(names);
  const found = new Set<number>();
  for await (const piece of readEveryPiece(
    database,
    whatIf,
    variant,
    names.length === 1 ? names[0] : undefined,
  )) {
    for (const name of namesOfPiece(piece)) if (wanted.delete(name)) found.add(piece.part);
    if (wanted.size === 0) break;
  }
  const last = [...wanted].some(isNewBusiness) ? await findRun(database, whatIf, variant, null) : null;
  return [...found, ...(last?.parts ?? [])];
}

/** Reads a run's accounts once. The function that it gives reads the rest, for any run of the same parts. */
export async function readInputs(
  { database, catalogue }: Host,
  { whatIf, parts }: Run,
): Promise<(run: Run) => Promise<RunInput>> {
  const [frame, book] = await Promise.all([
    readFrame(database, whatIf),
    readPieces(database, whatIf, parts, null),
  ]);
  const config = configOf(frame.bank, catalogue);
  const names = new Set(namesOfPiece(book));
  return async (run) => {
    const [setup, { rows: ownRows }] = await Promise.all([
      // Cash flows change nothing, as the first variant of a risk pack does not.
      readSetup(database, whatIf, Math.max(run.variant, 0)),
      readPieces(database, whatIf, parts, run.variant),
    ]);
    const others = run.isLast
      ? await readOthers(database, run, setup, new Totals(config, frame.until))
      : null;
    return { config, frame, setup, parts, book, names, ownRows, others };
  };
}

/** The same, for one run. */
export async function readRunInput(host: Host, run: Run): Promise<RunInput> {
  return (await readInputs(host, run))(run);
}

/** The same, for the run that has an account. Null if none can have it. */
export async function readInputWith(
  host: Host,
  whatIf: number,
  variant: number,
  name: string,
): Promise<RunInput | null> {
  const { database } = host;
  for (const { part } of await placesOf(database, whatIf, variant, name)) {
    const run = await findRun(database, whatIf, variant, part);
    const input = run && (await readRunInput(host, run));
    if (input?.names.has(name) || input?.ownRows.some((row) => accountsOfRow(row).includes(name)))
      return input;
  }
  const last = isNewBusiness(name) && (await findRun(database, whatIf, variant, null));
  return last ? readRunInput(host, last) : null;
}

/** Null for a run that has ended and did not depend on them. */
async function readOthers(
  database: Database,
  last: Run,
  { levels }: Setup,
  sum: Totals,
): Promise<Totals | null> {
  const ended = await readTotals(database, last);
  if (ended) {
    const others = levels && (decode(ended) as LastResult).others;
    if (!others) return null;
    sum.addAll(decode(others) as StoredTotals);
  } else {
    for await (const stored of readOtherTotals(database, last))
      sum.addAll((decode(stored) as PartResult).totals);
  }
  return sum;
}
