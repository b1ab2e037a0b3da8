/** A variant's `paths`: many futures for a series, drawn around its base path or read from a file. */

import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { PublicationRow } from '../../core/blueprint.js';
import { kindsFor } from '../../rules/kinds.js';
import { section, type Document } from '../../scenario/document.js';
import { Findings, Unreadable } from '../../scenario/files/findings.js';
import { Dice } from '../../scenario/generator/dice.js';
import { FILE, sourceAt } from '../../scenario/sources.js';
import type { Instant } from '../../values/calendar/day.js';
import { anyText, readWith } from '../../values/fields.js';
import { isValues } from '../../values/json.js';
import { parseRate, type Rate } from '../../values/money/rate.js';
import { after } from '../fork/advance.js';
import { restate } from '../fork/market.js';
import type { Setup } from '../projection/variant.js';
import { MAX_PATHS, pathsInFile, type GivenPath } from './paths-file.js';

export interface Drawing {
  /** In percentage points, over a year. */
  readonly volatility: number;
  /** The pull toward the base path, for a year. */
  readonly reversion: number;
  readonly seed: number;
  /** The instants at which a path moves: a month after the fork, and so on. */
  readonly steps: readonly Instant[];
}

/** Where there are several series, they move together. */
export type Paths = { readonly count: number; readonly series: readonly string[] } & (
  | { readonly drawing: Drawing }
  | { readonly given: readonly GivenPath[] }
);

function numberFrom(least: number, most: number): z.ZodType<number, string> {
  return readWith((text) => {
    const value = Number(parseRate(text)) / 1e6;
    if (value >= least && value <= most) return value;
    throw new RangeError(`"${text}" is not from ${least} to ${most}`);
  });
}

const IN_FILE = FILE.pick({
  file: true,
  sheet: true,
  rate_unit: true,
  date_format: true,
  encoding: true,
}).extend({
  series: anyText.optional(),
});

interface Horizon {
  readonly now: Instant;
  readonly until: Instant;
  /** The series that the variant has. */
  readonly known: readonly string[];
}

/** `document` is the variant's. Throws InvalidInput. */
export async function readPaths(document: Document, bank: BankConfig, horizon: Horizon): Promise<Paths> {
  const findings = new Findings();
  try {
    const given = document.values.paths;
    const isFile = typeof given === 'string' || (isValues(given) && Object.hasOwn(given, 'file'));
    const paths = isFile
      ? await fromFile(document, findings, bank, horizon)
      : drawn(document, findings, bank, horizon);
    if (paths) return paths;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    findings.error(error.place, error.message);
  }
  throw findings.failure();
}

function drawn(
  document: Document,
  findings: Findings,
  bank: BankConfig,
  { now, until, known }: Horizon,
): Paths | undefined {
  const kinds = kindsFor(bank.currency);
  const schema = z.strictObject({
    count: kinds.count(1, MAX_PATHS).default(1000),
    volatility: numberFrom(0, 20),
    reversion: numberFrom(0, 50).default(0.1),
    seed: kinds.count(0, Number.MAX_SAFE_INTEGER).default(bank.seed),
    series: z.preprocess((names) => (names === undefined ? [] : [names].flat()), z.array(anyText)),
  });
  const given = section({ document, findings }, ['paths'], schema);
  if (!given) return undefined;
  const steps: Instant[] = [];
  const end = bank.calendar.startOf(bank.calendar.dayOf(until));
  for (let at; (at = after(bank.calendar, now, { months: steps.length + 1, days: 0 })) < end;) steps.push(at);
  if (steps.length === 0)
    throw new Unreadable(
      document.placeOf(['paths']),
      'move once a month, so the what-if must run for longer than that',
    );
  const { count, series, ...drawing } = given;
  return { count, series: seriesAmong(document, series, known), drawing: { ...drawing, steps } };
}

async function fromFile(
  document: Document,
  findings: Findings,
  { calendar }: BankConfig,
  { now, until, known }: Horizon,
): Promise<Paths | undefined> {
  const { paths } = document.values;
  if (isValues(paths) && !section({ document, findings }, ['paths'], IN_FILE)) return undefined;
  const { series, ...options } = isValues(paths) ? paths : { file: paths ?? '' };
  const alone = { ...document, values: { paths: options } };
  const source = await sourceAt({ document: alone, findings }, ['paths'], options);
  if (!('file' in source)) return undefined;
  const given = await pathsInFile(source.file, calendar, now, until);
  return {
    count: given.length,
    series: seriesAmong(document, anyText.array().parse(series ? [series] : []), known),
    given,
  };
}

function seriesAmong(
  document: Document,
  named: readonly string[],
  known: readonly string[],
): readonly string[] {
  const series = named.length === 0 && known.length === 1 ? known : [...new Set(named)];
  const unknown = series.find((name) => !known.includes(name));
  if (series.length > 0 && unknown === undefined) return series;
  const cause = unknown === undefined ? 'is required' : `there is no series "${unknown}"`;
  throw new Unreadable(
    document.placeOf(['paths', 'series']),
    `${cause}; the bank has ${known.join(', ') || 'none'}`,
  );
}

export function nameOfPath(paths: Paths, index: number): string {
  return ('given' in paths ? paths.given[index]?.name : undefined) ?? `path ${index + 1}`;
}

/**
 * How far a path is from the base after each step: an Ornstein-Uhlenbeck process, sampled exactly. Paths come in pairs
 * that mirror each other, so that their mean is the base path. Each pair has its own dice, whatever the count.
 */
export function deviationsOf({ volatility, reversion, seed, steps }: Drawing, index: number): Rate[] {
  const dice = new Dice(seed, 'path', Math.floor(index / 2));
  const kept = Math.exp(-reversion / 12);
  const spread = volatility * Math.sqrt(reversion === 0 ? 1 / 12 : (1 - kept * kept) / (2 * reversion));
  let deviation = 0;
  return steps.map(() => {
    const normal = Math.sqrt(-2 * Math.log(1 - dice.fraction())) * Math.cos(2 * Math.PI * dice.fraction());
    deviation = deviation * kept + spread * normal;
    // To a hundredth of a basis point.
    return BigInt(Math.round(deviation * 1e4)) * (index % 2 === 0 ? 100n : -100n);
  });
}

/** The variant on one of its paths. `published` is all that its source has published of their series, or is to. */
export function onPath(
  setup: Setup,
  paths: Paths,
  index: number,
  published: readonly PublicationRow[],
  now: Instant,
): Setup {
  const isOther = ({ series }: { series: string }): boolean => !paths.series.includes(series);
  const changed = paths.series.map((series) => {
    const base = basePath(setup, series, published, now);
    const rows =
      'given' in paths
        ? [...base.slice(0, 1), ...(paths.given[index]?.rows ?? [])]
        : around(base, paths.drawing.steps, deviationsOf(paths.drawing, index));
    return { series, place: 'paths', publications: rows.map(({ at, rate }) => ({ at, series, rate })) };
  });
  return {
    ...setup,
    changes: { ...setup.changes, market: [...setup.changes.market.filter(isOther), ...changed] },
    market: [...setup.market.filter(isOther), ...restate(published, now, changed)].sort(
      (a, b) => a.at - b.at,
    ),
  };
}

type Step = Pick<PublicationRow, 'at' | 'rate'>;

/** The present rate, and those that follow it. */
function basePath(
  { changes, market }: Setup,
  series: string,
  published: readonly PublicationRow[],
  now: Instant,
): Step[] {
  const isRestated = changes.market.some((each) => each.series === series);
  const rows = [...published.filter(({ at }) => at <= now || !isRestated), ...market].filter(
    (each) => each.series === series,
  );
  return rows.slice(
    Math.max(
      rows.findLastIndex(({ at }) => at <= now),
      0,
    ),
  );
}

function around(base: readonly Step[], steps: readonly Instant[], deviations: readonly Rate[]): Step[] {
  const instants = [...new Set([...base.map(({ at }) => at), ...steps])].sort((a, b) => a - b);
  return instants.map((at) => ({
    at,
    rate:
      (base.findLast((each) => each.at <= at)?.rate ?? 0n) +
      (deviations[steps.findLastIndex((step) => step <= at)] ?? 0n),
  }));
}
