/** A variant of a snapshot: what a fork with the same changes would decide, and a bank in memory that has decided it. */

import type { BankConfig } from '../../core/bank.js';
import { stagedRow, type PublicationRow, type ScenarioRow, type StagedRow } from '../../core/blueprint.js';
import type { BroughtForward } from '../../core/ledger/close.js';
import type { DayChange } from '../../memory/catch-up.js';
import { restore, type BookImage, type Restored, type SharedImage } from '../../memory/image.js';
import type { Keeps } from '../../memory/store.js';
import { Catalogue } from '../../rules/catalogue.js';
import type { Publication } from '../../rules/parameters/history.js';
import { Calendar } from '../../values/calendar/calendar.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { Memo } from '../../values/memo.js';
import type { Activity } from '../fork/activity.js';
import { amendments } from '../fork/amend.js';
import type { Changes } from '../fork/changes.js';
import type { RowAhead, Snapshot } from './snapshot.js';

/** At an instant, a source's rows run before a variant's own, and those before generated ones, as in a fork. */
export const FIRST_OWN_SERIAL = 2 ** 30;
export const FIRST_GENERATED_SERIAL = 2 ** 32;

/** What every variant and part of a projection shares. */
export interface Frame {
  readonly bank: Omit<BankConfig, 'catalogue' | 'calendar'> & { readonly timeZone: string };
  readonly until: Instant;
  readonly shared: SharedImage;
  readonly sharedRows: readonly RowAhead[];
  readonly before: BroughtForward;
  readonly booked: readonly DayChange[];
  /** The parts that generate payments, and that list what a scenario's commands were refused. */
  readonly generatingPart: number;
  readonly commandingPart: number;
  /** For a risk pack: the products whose literal rates are for life, and those that have a core. */
  readonly cashFlows?:
    | { readonly never: readonly string[]; readonly withCore: readonly string[] }
    | undefined;
}

/** What every part needs to know of one variant. */
export interface Setup extends Activity {
  readonly name: string;
  /** Without its accounts and payments, which go to their parts. */
  readonly changes: Changes;
  readonly market: readonly PublicationRow[];
  /** Those that rows are generated for. A pooled book writes its new business some days `apart`. */
  readonly days: { readonly from: Day; readonly until: Day; readonly apart?: number };
}

export interface Prepared {
  readonly setup: Setup;
  readonly ownRows: readonly RowAhead[];
}

/** A fork's: simulated, inert, and starting at the first day that its source had not closed. */
export function forkedConfig({ bank, start }: Snapshot): Frame['bank'] {
  const { currency, calendar, founded, seed, approvals, retainYears, requiresKyc, simulation } = bank;
  return {
    currency,
    timeZone: calendar.timeZone,
    clock: 'simulated',
    start,
    founded,
    seed,
    approvals,
    retainYears,
    requiresKyc,
    inert: true,
    simulation,
  };
}

/** By zone. Commands' schemas are compiled once for each calendar. */
const CALENDARS = new Memo<string, Calendar>();

export function configOf(
  bank: Frame['bank'],
  catalogue: Catalogue,
  calendar = CALENDARS.get(bank.timeZone, (zone) => new Calendar(zone)),
): BankConfig {
  return { ...bank, catalogue, calendar };
}

export function* numbered(rows: Iterable<ScenarioRow>, firstSerial: number): Generator<StagedRow, void> {
  let serial = firstSerial;
  for (const row of rows) yield stagedRow(row, serial++);
}

/** Whether a variant's market takes the place of something that its source is to publish. */
export function isRestated({ market }: Changes, now: Instant, row: PublicationRow | ScenarioRow): boolean {
  const restates = (name: unknown): boolean =>
    market.some(({ series }) => typeof name === 'string' && series === name.trim());
  if ('command' in row) return row.command === 'publication' && restates(row.input.series);
  return 'series' in row && row.at > now && restates(row.series);
}

/** Some accounts of a snapshot, with the variant's changes decided. Nothing has run. `first` may set the bank up. */
export function amended(
  config: BankConfig,
  shared: SharedImage,
  book: BookImage,
  { changes, market }: Pick<Setup, 'changes' | 'market'>,
  keeps: Keeps,
  first?: (bank: Restored['bank']) => void,
): Restored {
  const isDropped = (each: Publication): boolean => isRestated(changes, shared.now, each);
  const dropped = new Set(shared.publications.filter(isDropped).map(({ cause }) => cause));
  const restored = restore(
    config,
    {
      ...shared,
      publications: shared.publications.filter((each) => !isDropped(each)),
      roots: shared.roots.filter(({ id }) => !dropped.has(id)),
    },
    book,
    keeps,
  );
  first?.(restored.bank);
  for (const work of amendments(changes, market)) restored.bank.decide(work);
  return restored;
}
