/** A set of variants: forks of one bank at one instant, each with its own changes, all sent to one horizon. */

import { hash } from 'node:crypto';
import { sql } from 'slonik';
import { z } from 'zod';
import { askRetry } from '../../postgres/accounts/blocks.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { bankExists, type Banks } from '../../postgres/banks/banks.js';
import { readClock } from '../../postgres/clock/clock.js';
import { instantIn } from '../../rules/kinds.js';
import { documentOf, soundSection, type Document } from '../../scenario/document.js';
import { values } from '../../scenario/sources.js';
import { formatInstant, type Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { anyText } from '../../values/fields.js';
import type { Json, Values } from '../../values/json.js';
import { bankName, shortText } from '../../values/names.js';
import { after, beginAdvance, duration } from './advance.js';
import { NO_CHANGES, readChanges, type Changes } from './changes.js';
import { forkWith, hasFingerprint } from './fork.js';
import { BalanceSheet, originOf } from './origin.js';

const MAX_VARIANTS = 12;

/** It leaves each value as it was written, so that what it gives can be stored and read again. */
export const Variants = z
  .strictObject({
    title: shortText.optional(),
    for: anyText.optional().describe('How far to run, such as 12m; or give `until`'),
    until: anyText.optional(),
    balance_sheet: BalanceSheet.optional().describe('For each variant that does not say'),
    variants: z
      .array(z.object({ name: bankName }).catchall(z.unknown()))
      .min(1, 'needs at least one variant')
      .max(MAX_VARIANTS, `has more than the limit of ${MAX_VARIANTS}`)
      .describe('Each has a name, and the keys of a fork. The rest are compared with the first'),
  })
  .superRefine((set, context) => {
    const report = (message: string, ...path: (string | number)[]): void =>
      context.addIssue({ code: 'custom', path, message });
    if ((set.for === undefined) === (set.until === undefined)) report('give one of for and until', 'for');
    for (const { message } of duration.optional().safeParse(set.for).error?.issues ?? [])
      report(message, 'for');
    for (const [index, { name }] of set.variants.entries())
      if (set.variants.findIndex((each) => each.name === name) < index)
        report('is given twice', 'variants', index, 'name');
  });

export type Variants = z.infer<typeof Variants>;

export interface VariantSet {
  readonly title: string | undefined;
  /** In the order given, each heading for `until`. */
  readonly forks: readonly Bank[];
  /** The variants' names, in the same order. */
  readonly labels: readonly string[];
  readonly until: Instant;
}

export interface SetOptions {
  /** Each fork is named `SET.VARIANT`. */
  readonly set: string;
  /** The forks are found again for as long as this, the source and the variants stay the same; otherwise they are replaced. */
  readonly run: string;
  /** Given a line of progress, or a note on a file. */
  readonly told?: (text: string) => void;
}

/** `variants` is parsed JSON, which can make nobody read a file. A fleet does the rest. */
export function beginVariants(
  banks: Banks,
  source: Bank,
  variants: Json,
  options: SetOptions,
): Promise<VariantSet> {
  return beginVariantsIn(banks, source, documentOf(variants), options);
}

export async function beginVariantsIn(
  banks: Banks,
  source: Bank,
  document: Document,
  options: SetOptions,
): Promise<VariantSet> {
  const given = variantsIn(document);
  // A run that is taken up again reads its changes as of its own fork, wherever the source has got to.
  const begun = await banks.find(forkName(options.set, given.variants[0]?.name ?? ''));
  const begunAt = begun?.fingerprint.includes(runOf(source, options)) ? originOf(begun)?.at : undefined;
  const now = begunAt ?? (await readClock(source.database.pool, source)).now;
  const wanted = await readWanted(source, document, options.set, now);
  for (const note of wanted.flatMap(({ changes }) => changes.notes)) options.told?.(`Note: ${note}`);
  const forks = await forkAll(
    banks,
    source,
    wanted,
    `${runOf(source, options)} ${digest([given.for, given.until, wanted.map((each) => undated(each, now))])}`,
    options,
  );
  const until = horizonOf(source, given, document, originOf(forks[0] as Bank)?.at ?? now);
  for (const fork of forks) {
    if ((await readClock(fork.database.pool, fork)).now <= until) await beginAdvance(fork, until);
    await askRetry(fork.database.pool, fork);
  }
  return { title: given.title, forks, labels: given.variants.map(({ name }) => name), until };
}

/** Throws InvalidInput. Each variant's changes are read later, against its bank. */
export function variantsIn(document: Document): Variants {
  return soundSection(document, [], Variants);
}

/** A `run` that stays the same until anything happens in the bank. */
export function readMoment(bank: Bank): Promise<string> {
  return bank.database.pool.oneFirst(sql.type(z.object({ moment: z.string() }))`
    select concat_ws(' ', now, revision, (select max(id) from ${table(bank, 'events')}),
      (select max(id) from ${table(bank, 'postings')}), (select count(*) from ${table(bank, 'resolutions')})) as moment
    from ${table(bank, 'clock')}`);
}

/** Reads a set against its bank as that stands, and forks nothing. Throws InvalidInput. */
export async function checkVariants(source: Bank, document: Document, set: string): Promise<void> {
  await readWanted(source, document, set, (await readClock(source.database.pool, source)).now);
}

/** The set's banks that exist, with any snapshot that a crash left. */
export async function banksOfSet(banks: Banks, set: string): Promise<Bank[]> {
  return (await banks.list()).filter((bank) => originOf(bank)?.set === set);
}

interface Wanted {
  readonly name: string;
  readonly changes: Changes;
}

/** Each variant's fork and changes, as of `now`. Throws InvalidInput, also for a horizon that it has passed. */
async function readWanted(source: Bank, document: Document, set: string, now: Instant): Promise<Wanted[]> {
  const given = variantsIn(document);
  horizonOf(source, given, document, now);
  const wanted: Wanted[] = [];
  for (const [index, { name }] of given.variants.entries()) {
    wanted.push({
      name: forkName(set, name),
      changes: await readChanges(variantIn(document, index, given), source, now),
    });
  }
  return wanted;
}

/** The source may be moving, so every variant is forked from one snapshot of it, which is then dropped. */
async function forkAll(
  banks: Banks,
  source: Bank,
  wanted: readonly Wanted[],
  fingerprint: string,
  options: SetOptions,
): Promise<Bank[]> {
  const { set, told } = options;
  const snapshotName = forkName(set, '');
  const owned = new Map((await banksOfSet(banks, set)).map((bank) => [bank.name, bank]));
  for (const name of [snapshotName, ...wanted.map((each) => each.name)])
    if (name === source.name || (!owned.has(name) && (await banks.find(name)))) throw bankExists(name);
  const current = (name: string): Bank | undefined => {
    const bank = owned.get(name);
    return bank && hasFingerprint(bank, fingerprint) ? bank : undefined;
  };
  const make = (from: Bank, { name, changes }: Wanted): Promise<Bank> =>
    forkWith(banks, from, name, changes, { fingerprint, variant: { set, source: source.name } });

  if (!current(snapshotName) && !wanted.every(({ name }) => current(name))) {
    for (const stale of owned.values()) if (stale.id !== source.id) await banks.drop(stale);
    owned.clear();
    owned.set(snapshotName, await make(source, { name: snapshotName, changes: NO_CHANGES }));
  }
  const snapshot = current(snapshotName);
  const forks: Bank[] = [];
  for (const each of wanted) {
    if (!current(each.name)) told?.(`Forking ${each.name}`);
    try {
      forks.push(current(each.name) ?? (await make(snapshot ?? source, each)));
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      for (const made of await banksOfSet(banks, set)) if (made.id !== source.id) await banks.drop(made);
      throw new InvalidInput(...error.lines.map((line) => `${each.name.slice(set.length + 1)}: ${line}`));
    }
  }
  if (snapshot) await banks.drop(snapshot);
  return forks;
}

function forkName(set: string, variant: string): string {
  const { data, error } = bankName.safeParse(`${set}.${variant}`);
  if (error) throw new InvalidInput(`The name ${set}.${variant} ${error.issues[0]?.message}`);
  return data;
}

/** An account with no date opens at whatever the clock read, which must not make a second reading another set. */
function undated({ name, changes }: Wanted, now: Instant): unknown {
  const accounts = changes.accounts.map((row) => (row.at === now ? { ...row, at: null } : row));
  return [name, { ...changes, accounts }];
}

function runOf(source: Bank, { run }: SetOptions): string {
  return digest([source.id, run]);
}

function digest(value: unknown): string {
  const plain = (key: string, each: unknown): unknown =>
    key === 'place' || key === 'notes' ? null : typeof each === 'bigint' ? String(each) : each;
  return hash('sha256', JSON.stringify(value, plain));
}

function variantIn(document: Document, index: number, { balance_sheet }: Variants): Document {
  const { name: _, ...changes } = values.parse((document.values.variants as Json[])[index]);
  return {
    ...document,
    values: { ...(balance_sheet && { balance_sheet }), ...changes } as Values,
    placeOf: (path) => document.placeOf(['variants', index, ...path]),
  };
}

function horizonOf({ calendar }: Bank, given: Variants, document: Document, now: Instant): Instant {
  const isDuration = given.for !== undefined;
  const schema = isDuration
    ? duration.transform((length) => after(calendar, now, length))
    : instantIn(calendar);
  const closesDay = (at: Instant): boolean => calendar.dayOf(at) > calendar.dayOf(now);
  return soundSection(
    document,
    [isDuration ? 'for' : 'until'],
    schema.refine(closesDay, `must reach a day after the bank's clock, ${formatInstant(now)}`),
  );
}
