/** Divides a section of a what-if's book into stretches: as many accounts as a web page has time to run again. */

import type { Host } from '../../postgres/bank/bank.js';
import { listOf } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import { abs } from '../../values/money/decimal.js';
import { circlesIn, narrowed } from './circles.js';
import { readInputs, readRunInput } from './inputs.js';
import type { RunInput } from './part-run.js';
import type { Projection } from './record.js';
import { CASH_FLOWS, listRuns, type Run } from './runs.js';
import { groupsOf, MOST_RUN_TOGETHER, sectionsOf, type Group } from './sections.js';

/** A stretch's work, in months of a savings account. It takes about 10 ms. */
const MOST_WORK = 7500;
const FEWEST_ACCOUNTS = 10;
/** An account with a step ahead, such as a loan, takes this many times as long. */
const BUSY_WEIGHT = 6;
/** Restoring an account takes as long as running it for so many months. */
const MONTHS_TO_RESTORE = 6;
const MONTH_MS = 30 * 86_400_000;

/** Each counts from 1. */
export interface Place {
  readonly section: number;
  readonly stretch: number;
}

/** How much of a figure an answer covers. */
export interface Covered {
  readonly isWhole: boolean;
  readonly next: Place | undefined;
  /** How many accounts would have to be run together, where that is too many. Then none is run. */
  readonly tooMany: number | undefined;
}

export interface Stretch {
  readonly covered: Covered;
  /** By variant. */
  readonly inputs: ReadonlyMap<number, readonly RunInput[]>;
}

export interface StretchWanted extends Place {
  readonly variants: readonly number[];
  readonly product?: string | undefined;
  /** For how long each account is run. */
  readonly months: number;
}

type Inputs = ReadonlyMap<Run, RunInput>;

/** What is run or left out as one: a circle, or with no names a whole group. */
interface Unit {
  readonly inputs: Inputs;
  readonly names: readonly string[] | null;
  readonly accounts: number;
  readonly weight: number;
  /** The largest of the accounts that are wanted, without its sign. */
  readonly balance: number;
}

/** Within a section, the largest balances come first. The stretches are the same for all these variants. Throws InvalidInput. */
export async function findStretch(host: Host, whatIf: number, wanted: StretchWanted): Promise<Stretch> {
  const { variants, product, section, stretch, months } = wanted;
  const sections = sectionsOf(await groupsOf(host.database, whatIf, variants, product));
  const found = sections[section - 1];
  if (!found) throw new InvalidInput(`section: must be from 1 to ${sections.length}`);
  const tooMany = found.accounts > MOST_RUN_TOGETHER ? found.accounts : undefined;
  const units: Unit[] = [];
  for (const group of tooMany ? [] : found.groups)
    units.push(...unitsOf(group, await readGroup(host, group), product));
  const stretches = packed(units, MOST_WORK / (months + MONTHS_TO_RESTORE) / new Set(variants).size);
  const chosen = stretches[stretch - 1];
  if (!chosen) throw new InvalidInput(`stretch: must be from 1 to ${stretches.length}`);
  const next =
    stretch < stretches.length
      ? { section, stretch: stretch + 1 }
      : sections[section] && { section: section + 1, stretch: 1 };
  const isWhole = !tooMany && sections.length === 1 && stretches.length === 1;
  return { covered: { isWhole, next, tooMany }, inputs: byVariant(chosen) };
}

export function monthsOf({ at, until }: Projection): number {
  return (until - at) / MONTH_MS;
}

/** What each run of a variant is given. With no stretch, of the whole book. */
export async function* inputsOf(
  host: Host,
  { id }: Projection,
  variant: number,
  within?: Stretch,
): AsyncGenerator<RunInput> {
  if (within) return yield* within.inputs.get(variant) ?? [];
  for (const run of await listRuns(host.database, id, variant)) yield await readRunInput(host, run);
}

async function readGroup(host: Host, { runs }: Group): Promise<Inputs> {
  const byParts = new Map<string, Run[]>();
  for (const run of runs) listOf(byParts, String(run.parts)).push(run);
  const inputs = new Map<Run, RunInput>();
  for (const same of byParts.values()) {
    const inputOf = await readInputs(host, same[0] as Run);
    const read = await Promise.all(same.map(inputOf));
    same.forEach((run, index) => inputs.set(run, read[index] as RunInput));
  }
  return inputs;
}

function unitsOf(group: Group, inputs: Inputs, product: string | undefined): Unit[] {
  const all = [...inputs.values()];
  const { book } = all[0] as RunInput;
  // Each account's cash flows are its own, whoever it pays.
  const circles = group.runs.every(({ variant }) => variant === CASH_FLOWS)
    ? book.accounts.map(({ name }) => [name])
    : circlesIn(all);
  if (!circles)
    return [{ inputs, names: null, accounts: group.accounts, weight: group.accounts, balance: 0 }];
  const openings = all
    .flatMap(({ ownRows }) => ownRows)
    .concat(book.rows)
    .flatMap((row) => (row.kind === 'opening' ? { ...row, name: row.account } : []));
  const balances = new Map(
    [...openings, ...book.accounts]
      .filter((each) => each.product === (product ?? each.product))
      .map(({ name, balance }) => [name, Number(abs(balance))]),
  );
  const busy = new Set(book.parked.map(({ account }) => account));
  return circles
    .filter((names) => names.some((name) => balances.has(name)))
    .map((names) => ({
      inputs,
      names,
      accounts: names.length,
      weight: names.reduce((sum, name) => sum + (busy.has(name) ? BUSY_WEIGHT : 1), 0),
      balance: names.reduce((most, name) => Math.max(most, balances.get(name) ?? 0), 0),
    }));
}

/** There is always one. */
function packed(units: readonly Unit[], mostWeight: number): Unit[][] {
  let last = { units: [] as Unit[], accounts: 0, weight: 0 };
  const stretches = [last];
  for (const unit of units.toSorted((a, b) => b.balance - a.balance)) {
    if (unit.weight > 0 && last.accounts >= FEWEST_ACCOUNTS && last.weight + unit.weight > mostWeight)
      stretches.push((last = { units: [], accounts: 0, weight: 0 }));
    last.units.push(unit);
    last.accounts += unit.accounts;
    last.weight += unit.weight;
  }
  return stretches.map((each) => each.units);
}

function byVariant(units: readonly Unit[]): Stretch['inputs'] {
  const chosen = new Map<number, RunInput[]>();
  for (const inputs of new Set(units.map((unit) => unit.inputs))) {
    const own = units.filter((unit) => unit.inputs === inputs);
    const names = own[0]?.names && new Set(own.flatMap((unit) => unit.names ?? []));
    for (const [{ variant }, input] of inputs)
      listOf(chosen, variant).push(names ? narrowed(input, names) : input);
  }
  return chosen;
}
