/** Reads what a run needs from its what-if's snapshot. */

import { setImmediate } from 'node:timers/promises';
import { sql } from 'slonik';
import { z } from 'zod';
import { parsedAhead } from '../../core/runner/state.js';
import type { Host } from '../../postgres/bank/bank.js';
import { arrayOf } from '../../postgres/driver/columns.js';
import { Database } from '../../postgres/driver/database.js';
import { type Run, findRun, readOtherTotals } from './runs.js';
import type { Reach } from './reuse.js';
import { type Frame, configOf, type Setup } from './variant.js';
import { isNewBusiness } from '../fork/balance-sheet.js';
import { decode } from './encoding.js';
import type { RunInput } from './part-run.js';
import { decodePiece, fingerprintsOf, joinPieces, namesOfPiece, type Piece } from './pieces.js';
import { PIECES, VARIANTS, WHAT_IFS } from './record.js';
import { Totals, type StoredTotals } from './totals.js';

const bytes = z.instanceof(Buffer);

/** What a run that is not the last stores. */
export interface PartResult {
  readonly totals: StoredTotals;
  readonly reach: Reach | null;
}

export async function readFrame({ pool }: Database, whatIf: number): Promise<Frame> {
  const frame = await pool.oneFirst(
    sql.type(z.object({ frame: bytes }))`select frame from ${WHAT_IFS} where id = ${whatIf}`,
  );
  return decode(frame) as Frame;
}

export async function readSetup({ pool }: Database, whatIf: number, variant: number): Promise<Setup> {
  const setup = await pool.oneFirst(sql.type(z.object({ setup: bytes }))`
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
  const stored = await pool.anyFirst(sql.type(z.object({ book: bytes }))`
    select book from ${PIECES}
    where what_if_id = ${whatIf} and part = any (${arrayOf('int4', parts)}) and variant is not distinct from ${variant}::int4`);
  const pieces: Piece[] = [];
  for (const each of stored) {
    pieces.push(decodePiece(each));
    await setImmediate();
  }
  return joinPieces(pieces);
}

/** The whole snapshot with a variant's own rows, a part at a time. With a name, only the parts that may have it. */
export async function* readEveryPiece(
  database: Database,
  whatIf: number,
  variant: number,
  name?: string,
): AsyncGenerator<Piece & { readonly part: number }> {
  const mayHave =
    name === undefined
      ? sql.fragment`true`
      : sql.fragment`position(${sql.binary(fingerprintsOf([name]))} in fingerprints) > 0`;
  const places = await database.pool.any(sql.type(
    z.object({ part: z.number(), variant: z.number().nullable() }),
  )`
    select distinct part, variant from ${PIECES}
    where what_if_id = ${whatIf} and coalesce(variant, ${variant}) = ${variant} and ${mayHave} order by 1`);
  for (const { part, variant: of } of places)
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
  const frame = await readFrame(database, whatIf);
  const config = configOf(frame.bank, catalogue);
  const book = await readPieces(database, whatIf, parts, null);
  for (const each of book.accounts) each.state = parsedAhead(catalogue.product(each.rules), each.state);
  const names = new Set(namesOfPiece(book));
  return async (run) => {
    const others = run.isLast ? new Totals(config, frame.until) : null;
    if (others)
      for await (const stored of readOtherTotals(database, run))
        others.addAll((decode(stored) as PartResult).totals);
    // Cash flows change nothing, as the first variant of a risk pack does not.
    const setup = await readSetup(database, whatIf, Math.max(run.variant, 0));
    const { rows: ownRows } = await readPieces(database, whatIf, parts, run.variant);
    return { config, frame, setup, parts, book, names, ownRows, others };
  };
}
