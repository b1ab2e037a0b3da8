/** Begins a what-if: checks its variants, stores the snapshot in parts, and wakes the fleet. */

import { sql } from 'slonik';
import { z } from 'zod';
import { Banks } from '../../postgres/banks/banks.js';
import { arrayOf, asTimestamp, commas, selectRows } from '../../postgres/driver/columns.js';
import { LOCKS } from '../../postgres/driver/locks.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';
import { checkHorizon } from '../fork/advance.js';
import type { Variant } from '../fork/spec.js';
import { Round } from '../inquiry/rounds.js';
import type { Inquiry } from '../inquiry/tasks.js';
import { encode } from './encoding.js';
import { COMMANDS_GROUP, GENERATED, LAST } from './parts.js';
import { encodePiece, fingerprintsOf, namesOfPiece, productsOfPiece } from './pieces.js';
import { prepareAll } from './prepare.js';
import { PIECES, readAgain, VARIANTS, WHAT_IF_RUNS, WHAT_IFS, type Projection } from './record.js';
import { CASH_FLOWS, sendOwed } from './runs.js';
import type { Snapshot } from './snapshot.js';
import { group, piecesOf, type Pieces } from './split.js';
import { forkedConfig, type Frame } from './variant.js';

/** Accounts in a part. Fewer would spend longer on what every part repeats; more would leave workers idle at the end. */
const PART_SIZE = 2500;
/** A job takes as many variants of its part as come to this many accounts, and at least one. */
const ACCOUNTS_IN_JOB = 4 * PART_SIZE;
/** With fewer parts than this, each variant has its own job, so that a small book still keeps several workers busy. */
const FEW_PARTS = 6;

const Id = z.object({ id: z.number() });

export interface WantedProjection {
  readonly name: string;
  /** Lets whoever asked for it know it again. */
  readonly fingerprint: string;
  readonly until: Instant;
  readonly variants: readonly Variant[];
  readonly details?: Values;
  /** For a risk pack: each part has one more run, for its cash flows. */
  readonly cashFlows?: Frame['cashFlows'];
}

/** It appears whole or not at all, and replaces any what-if of its name. Throws InvalidInput. */
export async function beginProjection(
  { host }: Banks,
  snapshot: Snapshot,
  wanted: WantedProjection,
): Promise<Projection> {
  const { database, shardSize = PART_SIZE } = host;
  const { name, fingerprint, until, details = {}, cashFlows } = wanted;
  const run = typeof details.run === 'string' ? details.run : null;
  checkHorizon(snapshot.bank.calendar, snapshot.now, until);
  const variants = await prepareAll(snapshot, until, wanted.variants);
  const grouped = await group(snapshot, until, variants, shardSize);
  const { parts, sharedRows, postings } = grouped;
  const { shared, before, booked } = snapshot;
  const lastPart = parts.partOf(LAST);
  const frame: Frame = {
    bank: forkedConfig(snapshot),
    until,
    shared: { ...shared, postings },
    sharedRows,
    before,
    booked,
    generatingPart: parts.has(GENERATED) ? parts.partOf(GENERATED) : lastPart,
    commandingPart: parts.has(COMMANDS_GROUP) ? parts.partOf(COMMANDS_GROUP) : lastPart,
    cashFlows,
  };

  const id = await database.pool.transaction(async (transaction) => {
    await transaction.query(sql.unsafe`set local idle_in_transaction_session_timeout = 0`);
    const made = await transaction.oneFirst(sql.type(Id)`
      insert into ${WHAT_IFS} (source, source_id, fingerprint, at, until, details, frame)
      values (${snapshot.name}, ${snapshot.sourceId}, ${fingerprint}, ${asTimestamp(snapshot.now)}, ${asTimestamp(until)},
        ${JSON.stringify(details)}, ${sql.binary(await encode(frame))})
      returning id`);
    for (const [index, { setup }] of variants.entries()) {
      await transaction.query(sql.unsafe`
        insert into ${VARIANTS} values (${made}, ${index}, ${setup.name}, ${sql.binary(await encode(setup))})`);
    }
    for await (const pieces of piecesOf(snapshot, until, variants, grouped))
      await insertPieces(transaction, made, pieces);
    await insertRuns(transaction, made, parts.sizes, lastPart, variants.length, cashFlows !== undefined);
    if (cashFlows) await new Round(transaction, made, 0).addTask('pack', null);
    for (const [index, { asked }] of wanted.variants.entries()) {
      const published = snapshot.published.filter(({ series }) => asked?.paths?.series.includes(series));
      if (asked)
        await new Round(transaction, made, index).addTask('inquiry', { asked, published } satisfies Inquiry);
    }
    await transaction.query(sql.unsafe`select pg_advisory_xact_lock(${LOCKS.naming}, 0)`);
    // A request that was sent twice must not replace what its first sending has just begun.
    const twin = await transaction.maybeOneFirst(sql.type(Id)`
      select id from ${WHAT_IFS} where name = ${name} and details ->> 'run' = ${run}`);
    if (twin !== null) {
      await transaction.query(sql.unsafe`delete from ${WHAT_IFS} where id = ${made}`);
      return twin;
    }
    await transaction.query(sql.unsafe`delete from ${WHAT_IFS} where name = ${name}`);
    await transaction.query(sql.unsafe`update ${WHAT_IFS} set name = ${name} where id = ${made}`);
    return made;
  }, 0);
  await sendOwed(database);
  return readAgain(database, { id, name });
}

async function insertPieces(
  transaction: Transaction,
  id: number,
  { variant, byPart }: Pieces,
): Promise<void> {
  if (byPart.size === 0) return;
  const rows = await Promise.all(
    [...byPart].map(
      async ([part, piece]) =>
        sql.fragment`(${id}, ${part}, ${variant}, ${sql.binary(await encodePiece(piece))}, ${piece.accounts.length},
          ${arrayOf('text', productsOfPiece(piece))}, ${sql.binary(fingerprintsOf(namesOfPiece(piece)))})`,
    ),
  );
  await transaction.query(
    sql.unsafe`insert into ${PIECES} (what_if_id, part, variant, book, accounts, products, fingerprints) values ${commas(rows)}`,
  );
}

/** Jobs are numbered in the order to run them: by their first variant, so that later ones find the first's totals. */
async function insertRuns(
  transaction: Transaction,
  id: number,
  sizes: readonly number[],
  lastPart: number,
  variants: number,
  hasCashFlows: boolean,
): Promise<void> {
  const runs = sizes.flatMap((size, part) => {
    const isAlone = part === lastPart || sizes.length < FEW_PARTS;
    const together = isAlone ? 1 : Math.max(1, Math.floor(ACCOUNTS_IN_JOB / size));
    return Array.from({ length: variants }, (_, variant) => {
      return { part, variant, job: (variant - (variant % together)) * sizes.length + part };
    });
  });
  // These are the longest, so they go first.
  const flows = hasCashFlows
    ? sizes.map((_, part) => ({ part, variant: CASH_FLOWS, job: part - sizes.length }))
    : [];
  const given = selectRows([...runs, ...flows], {
    part: ['int4', (run) => run.part],
    variant: ['int4', (run) => run.variant],
    job: ['int4', (run) => run.job],
  });
  await transaction.query(sql.unsafe`
    insert into ${WHAT_IF_RUNS} (what_if_id, variant, parts, job, is_last)
    select ${id}, variant, array[part], job, part = ${lastPart} and variant <> ${CASH_FLOWS} from (${given}) given`);
}
