/** Variants that are kept: forks of one bank at one instant, each with its own changes, all sent to one horizon. */

import { askRetry } from '../../postgres/accounts/blocks.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { bankExists, type Banks } from '../../postgres/banks/banks.js';
import { readClock } from '../../postgres/clock/clock.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { controlClock } from '../../postgres/timeline/control.js';
import type { Document } from '../../scenario/document.js';
import type { Instant } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { bankName } from '../../values/names.js';
import { prepareAll } from '../projection/prepare.js';
import { withSnapshot } from '../projection/stored-snapshot.js';
import { beginAdvance, checkHorizon } from './advance.js';
import { NO_CHANGES } from './changes.js';
import { forkWith, hasFingerprint, readMoment } from './fork.js';
import { originOf } from './origin.js';
import { accountsNamedBy, readOutlook } from './outlook.js';
import { hashOf, horizonOf, readSpec, reviewAll, variantsIn, type WhatIfSpec } from './spec.js';
import { wordAfresh } from './wording.js';

export interface VariantSet {
  /** In the order given, each heading for `until`. */
  readonly forks: readonly Bank[];
  readonly until: Instant;
}

export interface SetOptions {
  /** Each fork is named `SET.VARIANT`. */
  readonly set: string;
  /** The forks are found again for as long as this, the source and the variants stay the same; otherwise they are replaced. */
  readonly run: string;
  /** Given a line of progress, or a note on a file. */
  readonly told?: ((text: string) => void) | undefined;
}

/** Makes a fork for each variant, or finds them again. A fleet does the rest. */
export async function beginVariants(
  banks: Banks,
  source: Bank,
  document: Document,
  options: SetOptions,
): Promise<VariantSet> {
  const run = hashOf([source.id, options.run]);
  // A run that is taken up again reads its changes as of its own fork, wherever the source has got to.
  const begun = (await banksOfSet(banks, options.set)).find(({ fingerprint }) => fingerprint.includes(run));
  const present = await readPresent(source.database.pool, source);
  const now = (begun && originOf(begun)?.at) ?? present.now;
  const spec = await readSpec(document, source, now, present.rulebook.parameters);
  for (const note of spec.variants.flatMap(({ changes }) => changes.notes)) options.told?.(`Note: ${note}`);
  const forks = await forkAll(banks, source, spec, `${run} ${spec.digest}`, options);
  return orDropAll(banks, source, options.set, '', async () => {
    const until = horizonOf(source, document, originOf(forks[0] as Bank)?.at ?? now);
    for (const fork of forks) {
      if ((await readClock(fork.database.pool, fork)).now <= until) await beginAdvance(fork, until);
      await askRetry(fork.database.pool, fork);
      await controlClock(fork, { kind: 'resume' });
    }
    return { forks, until };
  });
}

/** Whether the set has forks of these very variants, taken from the source as it now stands. */
export async function isKeptAlready(
  banks: Banks,
  source: Bank,
  document: Document,
  set: string,
): Promise<boolean> {
  const { pool } = source.database;
  const forks = await banksOfSet(banks, set);
  if (forks.length === 0) return false;
  const run = hashOf([source.id, await readMoment(pool, source)]);
  const { now, rulebook } = await readPresent(pool, source);
  const { digest } = await readSpec(document, source, now, rulebook.parameters);
  return forks.some((fork) => hasFingerprint(fork, `${run} ${digest}`));
}

/** Reads and reviews variants against their bank as that stands, and makes nothing. Throws InvalidInput. */
export function checkVariants(source: Bank, document: Document, set: string): Promise<void> {
  return withSnapshot(source, async (snapshot) => {
    const spec = await readSpec(document, source, snapshot.now, snapshot.rulebook.parameters);
    if (variantsIn(document).keep) for (const { name } of spec.variants) forkName(set, name);
    checkHorizon(source.calendar, snapshot.now, spec.until);
    await reviewAgainst(source, spec);
    await prepareAll(snapshot, spec.until, spec.variants);
  });
}

/** The set's banks that exist, in the order of their making, with any snapshot that a crash left. */
export async function banksOfSet(banks: Banks, set: string): Promise<Bank[]> {
  return (await banks.list()).filter((bank) => originOf(bank)?.set === set).sort((a, b) => a.id - b.id);
}

/** Leaves `except`, which a variant of the set may be the source of. */
export async function dropSet(
  banks: Banks,
  set: string,
  except?: number | null,
  told?: SetOptions['told'],
): Promise<void> {
  for (const bank of await banksOfSet(banks, set)) {
    if (bank.id === except) continue;
    await banks.drop(bank);
    told?.(`Dropped the bank ${bank.name}, which the earlier what-if of this name kept`);
  }
}

async function reviewAgainst(source: Bank, spec: WhatIfSpec): Promise<void> {
  const named = accountsNamedBy(spec.variants.map(({ changes }) => changes));
  reviewAll(await readOutlook(source.database.pool, source, named), spec);
}

/** The source may be moving, so every variant is forked from one snapshot of it, which is then dropped. */
async function forkAll(
  banks: Banks,
  source: Bank,
  spec: WhatIfSpec,
  fingerprint: string,
  { set, told }: SetOptions,
): Promise<Bank[]> {
  const snapshotName = forkName(set, '');
  const wanted = spec.variants.map((variant) => ({ ...variant, bank: forkName(set, variant.name) }));
  const owned = new Map((await banksOfSet(banks, set)).map((bank) => [bank.name, bank]));
  for (const name of [snapshotName, ...wanted.map(({ bank }) => bank)])
    if (name === source.name || (!owned.has(name) && (await banks.find(name)))) throw bankExists(name);
  const current = (name: string): Bank | undefined => {
    const bank = owned.get(name);
    return bank && hasFingerprint(bank, fingerprint) ? bank : undefined;
  };
  const forking = {
    fingerprint,
    variant: { set, source: source.name, title: spec.title, size: wanted.length },
  };

  if (!current(snapshotName) && !wanted.every(({ bank }) => current(bank))) {
    await reviewAgainst(source, spec);
    await dropSet(banks, set, source.id, told);
    owned.clear();
    owned.set(snapshotName, await forkWith(banks, source, snapshotName, NO_CHANGES, forking));
  } else told?.(`Taking up the banks that ${set} has kept. ${wordAfresh(set)}`);
  const snapshot = current(snapshotName);
  const forks: Bank[] = [];
  for (const { name, bank, changes } of wanted) {
    if (!current(bank)) told?.(`Forking ${bank}`);
    const make = (): Promise<Bank> => forkWith(banks, snapshot ?? source, bank, changes, forking);
    forks.push(current(bank) ?? (await orDropAll(banks, source, set, `${name}: `, make)));
  }
  if (snapshot) await banks.drop(snapshot);
  return forks;
}

/** A set that is refused leaves no bank. One that is only cut short keeps them, to be taken up again. */
async function orDropAll<T>(
  banks: Banks,
  source: Bank,
  set: string,
  prefix: string,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    await dropSet(banks, set, source.id);
    throw new InvalidInput(...error.lines.map((line) => prefix + line));
  }
}

function forkName(set: string, variant: string): string {
  const { data, error } = bankName.safeParse(`${set}.${variant}`);
  if (error) throw new InvalidInput(`The name ${set}.${variant} ${error.issues[0]?.message}`);
  return data;
}
