/** A fork's market: series shifted, or given another future. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { CommandRow, PublicationRow } from '../../core/blueprint.js';
import { fieldsOf } from '../../core/commands/command.js';
import { publication } from '../../core/commands/terms.js';
import { MemoryBank } from '../../memory/bank.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { column } from '../../postgres/driver/columns.js';
import type { Session } from '../../postgres/driver/pool.js';
import { stagedAhead } from '../../postgres/events/staged-rows.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { divideHalfEven } from '../../values/money/decimal.js';
import { formatRate, parseRate } from '../../values/money/rate.js';
import type { SeriesChange, Shift } from './changes.js';

const Publication = z.object({ at: column.instant, series: z.string(), rate: z.bigint() });

/** All that a bank has published, and has staged to publish, in order. */
export async function readPublished(session: Session, bank: Bank): Promise<readonly PublicationRow[]> {
  const published = await session.any(sql.type(Publication)`
    select at, series, rate from (
      select at, ordinal, 0 as staged, series, rate from ${table(bank, 'publications_standing')}
      union all select at, ordinal, 1, subject, amount from ${stagedAhead(bank)} and kind = 'publication'
    ) p order by at, staged, ordinal`);
  const commands = await session.any(sql.type(z.object({ at: column.instant, input: z.custom<Values>() }))`
    select at, details -> 'input' as input from ${stagedAhead(bank)} and kind = 'command' and subject = 'publication'
    order by at, ordinal`);
  return [...published, ...commanded(bank, commands)].sort((a, b) => a.at - b.at);
}

/** The same, of a bank in memory. */
export function publishedIn(memory: MemoryBank): PublicationRow[] {
  const rows = memory.rowsAhead();
  const commands = rows
    .filter((row) => row.kind === 'command')
    .filter(({ command }) => command === 'publication');
  return [
    ...memory.store.terms.rulebook.publications,
    ...rows.filter((row) => row.kind === 'publication'),
    ...commanded(memory.config, commands),
  ]
    .map(({ at, series, rate }) => ({ at, series, rate }))
    .sort((a, b) => a.at - b.at);
}

/** What a scenario's `publish` commands have yet to publish. A fork that restates their series leaves them out. */
function commanded(
  bank: BankConfig,
  commands: readonly Pick<CommandRow, 'at' | 'input'>[],
): PublicationRow[] {
  const schema = publication.schema(fieldsOf(bank)) as z.ZodType<
    Omit<PublicationRow, 'at'> & { at?: Instant }
  >;
  const rows = commands.map(({ at, input }) => ({ given: at, input: schema.parse(input) }));
  return rows.flatMap(({ given, input: { series, rate, at = given } }) =>
    // One that is dated before the day that it is given will be refused.
    bank.calendar.dayOf(at) < bank.calendar.dayOf(given) ? [] : { at: Math.max(at, given), series, rate },
  );
}

/**
 * What the fork publishes of each changed series, from `now` on, in order of time. The past is never rewritten, so
 * a new present rate is a publication at the fork, and a lag holds it back like any other.
 */
export function restate(
  known: readonly PublicationRow[],
  now: Instant,
  changes: readonly SeriesChange[],
): PublicationRow[] {
  const restated = changes.flatMap((change) => {
    const before = known.filter(({ series }) => series === change.series);
    if ('shift' in change && before.length === 0) {
      const names = [...new Set(known.map(({ series }) => series))].join(', ') || 'none';
      throw new InvalidInput(`${change.place}: there is no such series to shift; there are ${names}`);
    }
    return from(now, before, 'shift' in change ? shifted(before, change) : change.publications);
  });
  return restated.sort((a, b) => a.at - b.at);
}

/** A ramp's steps are publications of their own, between the series' own moves. */
function shifted(
  rows: readonly PublicationRow[],
  { shift, steps, place }: SeriesChange & Shift,
): PublicationRow[] {
  const stepped = (steps ?? []).flatMap((at) => {
    const standing = rows.findLast((row) => row.at <= at);
    return standing && standing.at < at ? { ...standing, at } : [];
  });
  const shiftAt = (at: Instant): bigint =>
    steps
      ? divideHalfEven(shift * BigInt(steps.findLastIndex((step) => step <= at) + 1), BigInt(steps.length))
      : shift;
  try {
    return [...rows, ...stepped]
      .sort((a, b) => a.at - b.at)
      .map((row) => ({ ...row, rate: parseRate(formatRate(row.rate + shiftAt(row.at))) }));
  } catch (error) {
    throw new InvalidInput(`${place}: once shifted, ${(error as RangeError).message}`);
  }
}

/** A path that begins after `now` leaves the present rate as it is, unless the series is new and has none. */
function from(
  now: Instant,
  before: readonly PublicationRow[],
  path: readonly PublicationRow[],
): PublicationRow[] {
  const standing = before.findLast(({ at }) => at <= now);
  const present = path.findLast(({ at }) => at <= now) ?? standing ?? path[0];
  const rows = [...(present ? [{ ...present, at: now }] : []), ...path.filter(({ at }) => at > now)];
  return rows.filter(({ rate }, index) => rate !== (rows[index - 1] ?? standing)?.rate);
}
