/** What a new bank has on record before its first day begins. */

import { Catalogue } from '../rules/catalogue.js';
import { pinned, settingsOf } from '../rules/parameters/definitions.js';
import type { Publication } from '../rules/parameters/history.js';
import type { Instant } from '../values/calendar/day.js';
import type { BankConfig } from './bank.js';
import type { Blueprint, Chunks, PublicationRow, ScenarioRow, SettingRow } from './blueprint.js';
import { ordinalOf } from './ordinal.js';
import type { DecidedSetting, Root } from './record.js';

export const BY_SCENARIO = 'scenario';

/** The bank's first root, which causes its first terms, and the rates that were published before it. */
export function founding(
  {
    calendar,
    start,
    definitions,
    publications,
  }: Pick<Blueprint, 'calendar' | 'start' | 'definitions' | 'publications'>,
  catalogue: Catalogue,
  id: number,
): { root: Root; settings: DecidedSetting[]; publications: Publication[] } {
  const at = calendar.startOf(start);
  const decision = { at, ordinal: 0, cause: id, decidedAt: at, decidedBy: BY_SCENARIO };
  return {
    root: { id, kind: 'apply', at, ordinal: 0, status: 'waiting', raisedBy: BY_SCENARIO, source: 'start' },
    settings: settingsOf(definitions, catalogue).map((each) => ({ ...each, ...decision })),
    publications: historyOf(publications, at),
  };
}

/** What was published before the start. A series that begins later is taken to have stood at its first value. */
function historyOf(publications: readonly PublicationRow[], start: Instant): Publication[] {
  const seen = new Set<string>();
  return publications.flatMap(({ at, series, rate }) => {
    if (at >= start && seen.has(series)) return [];
    seen.add(series);
    return [{ at: Math.min(at, start - 1), ordinal: ordinalOf('publication'), cause: null, series, rate }];
  });
}

/** A scenario's dated setting, under a root of its own that stands at its effective instant. `serial` counts from 1. */
export function scenarioSetting(
  { calendar, start, catalogue }: BankConfig,
  row: SettingRow,
  id: number,
  serial: number,
): { root: Root; setting: DecidedSetting } {
  const point = { at: row.at, ordinal: ordinalOf('setting', id) };
  const account = row.scope === 'account' ? row.subject : null;
  const origin = { raisedBy: BY_SCENARIO, source: `setting:${serial}` };
  const decision = { cause: id, decidedAt: calendar.startOf(start), decidedBy: BY_SCENARIO };
  return {
    root: { ...point, ...origin, id, kind: 'setting', status: 'pending', swept: account === null, account },
    setting: { ...pinned(row, catalogue), ...point, ...decision },
  };
}

/** Rows of one kind, and the serial of the first. */
export interface RowChunk {
  readonly rows: readonly ScenarioRow[];
  readonly firstSerial: number;
}

const CHUNK = 5000;

/** All of a blueprint's rows, some thousands at a time. */
export async function* rowsOf(blueprint: Blueprint): AsyncGenerator<RowChunk> {
  yield* listedRowsOf(blueprint);
  yield* streamedRowsOf(blueprint);
}

/** Its accounts and payments, which are read as they are asked for. */
export async function* streamedRowsOf(blueprint: Blueprint): AsyncGenerator<RowChunk> {
  yield* numbered(blueprint.openings(), (row) => ({ kind: 'opening', ...row }));
  yield* numbered(blueprint.payments(), (row) => ({ kind: 'payment', ...row }));
}

/** The rest, which it has in hand. */
export function* listedRowsOf({
  calendar,
  start,
  publications,
  instances,
  commands,
}: Pick<Blueprint, 'calendar' | 'start' | 'publications' | 'instances' | 'commands'>): Generator<RowChunk> {
  const ahead = publications.filter(({ at }) => at >= calendar.startOf(start));
  const lists: ScenarioRow[][] = [
    ahead.map((row) => ({ kind: 'publication', ...row })),
    instances.map((row) => ({ kind: 'instance', ...row })),
    commands.map((row) => ({ kind: 'command', ...row })),
  ];
  for (const list of lists) {
    for (let first = 0; first < list.length; first += CHUNK)
      yield { rows: list.slice(first, first + CHUNK), firstSerial: first + 1 };
  }
}

async function* numbered<Row>(
  chunks: Chunks<Row>,
  withKind: (row: Row) => ScenarioRow,
): AsyncGenerator<RowChunk> {
  let firstSerial = 1;
  for await (const chunk of chunks) {
    yield { rows: chunk.map(withKind), firstSerial };
    firstSerial += chunk.length;
  }
}
