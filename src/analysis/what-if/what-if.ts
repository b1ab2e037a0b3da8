/** A what-if, whether it is projected or kept as banks. One name belongs to one what-if. */

import type { Bank } from '../../postgres/bank/bank.js';
import type { Banks } from '../../postgres/banks/banks.js';
import { readClock } from '../../postgres/clock/clock.js';
import type { Explanations, Narrowing } from '../../postgres/why/explanation.js';
import type { Document } from '../../scenario/document.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { checkCompared, compareSides, type CompareOptions, type Comparison } from '../compare/comparison.js';
import { sideOf, type Side } from '../compare/side.js';
import { readMoment } from '../fork/fork.js';
import { originOf } from '../fork/origin.js';
import { isMadeFrom } from '../run.js';
import { variantsIn } from '../fork/spec.js';
import { banksOfSet, beginVariants, dropSet, isKeptAlready } from '../fork/variants.js';
import { deleteWhatIf, findWhatIf, isRisk, listWhatIfs } from '../projection/record.js';
import { placeOfVariant } from '../projection/results.js';
import { keptWhatIf } from './kept.js';
import { project, projectedWhatIf, type Source } from './projected.js';
import type { WhatIfView } from './view.js';

export interface WhatIf {
  /** As it stood when it was looked up. */
  readonly view: WhatIfView;
  /** The banks of one that is kept. */
  readonly forks: readonly Bank[];
  /** In the order of its variants. Wants it done. */
  sides(): Promise<Side[]>;
  /** Undefined where the variant has no such account. */
  explain(variant: string, account: string, narrowing: Narrowing): Promise<Explanations | undefined>;
  /** Asking it again takes it up from there. */
  cancel(): Promise<void>;
  delete(): Promise<void>;
}

export interface Asking {
  readonly name: string;
  /** Lets a request or a scheduled run that was cut short know its own what-if again, wherever the source has got to. */
  readonly run?: string | undefined;
  /** Given a line of progress, or a note on a file. */
  readonly told?: (text: string) => void;
}

/**
 * Begins a what-if, which a fleet then runs. It takes up the one of that name if the question and the source are as
 * they were, and otherwise replaces it. A question that is refused replaces nothing.
 */
export async function ask(banks: Banks, source: Source, document: Document, asking: Asking): Promise<WhatIf> {
  const { database } = banks.host;
  const { name, told } = asking;
  const known = await findWhatIf(database, name);
  if (known && isRisk(known))
    throw new Refusal(
      'what_if_exists',
      `There is a risk pack named ${name}. Give the what-if another name, or delete that`,
    );
  const bank = 'schema' in source ? source : undefined;
  const keeping = await keptFrom(banks, source, document, name);
  if (keeping || (bank && variantsIn(document).keep)) {
    const from = (keeping ?? bank) as Bank;
    const run = (keeping ? undefined : asking.run) ?? (await readMoment(database.pool, from));
    const { forks } = await beginVariants(banks, from, document, { set: name, run, told });
    const projected = await findWhatIf(database, name);
    if (projected) await deleteWhatIf(database, projected);
    return keptWhatIf(banks, name, forks);
  }
  const projection = await project(banks, source, document, asking);
  await dropSet(banks, name, bank?.id, told);
  return projectedWhatIf(banks, projection);
}

/** The bank whose forks already answer a question that leaves out `keep`. They may have been worked on, so they stay. */
async function keptFrom(
  banks: Banks,
  source: Source,
  document: Document,
  name: string,
): Promise<Bank | undefined> {
  if (variantsIn(document).keep) return undefined;
  const bank = 'schema' in source ? source : await banks.find(source.name);
  if (!bank || !isMadeFrom(bank, source)) return undefined;
  // A scenario's bank that has been sent past its end no longer stands for the scenario.
  if (!('schema' in source) && (await readClock(bank.database.pool, bank)).now !== source.end)
    return undefined;
  return (await isKeptAlready(banks, bank, document, name)) ? bank : undefined;
}

export async function lookUp(banks: Banks, name: string): Promise<WhatIf | undefined> {
  const projection = await findWhatIf(banks.host.database, name);
  if (projection) return projectedWhatIf(banks, projection);
  const forks = await banksOfSet(banks, name);
  return forks.length > 0 ? keptWhatIf(banks, name, forks) : undefined;
}

/** In order of name, without the risk packs. */
export async function listAll(banks: Banks): Promise<WhatIfView[]> {
  const views = (await listWhatIfs(banks.host.database))
    .filter((each) => !isRisk(each))
    .map((each) => projectedWhatIf(banks, each).view);
  const all = (await banks.list()).sort((a, b) => a.id - b.id);
  for (const set of new Set(all.flatMap((bank) => originOf(bank)?.set ?? []))) {
    const forks = all.filter((bank) => originOf(bank)?.set === set);
    if (!views.some(({ name }) => name === set)) views.push((await keptWhatIf(banks, set, forks)).view);
  }
  return views.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export interface WhatIfComparing extends Omit<CompareOptions, 'labels'> {
  /** The variant that the rest are compared with; by default, the first. */
  readonly baseline?: string | undefined;
}

export async function comparisonOf(whatIf: WhatIf, options: WhatIfComparing = {}): Promise<Comparison> {
  const { title, variants } = whatIf.view;
  const first = options.baseline === undefined ? 0 : placeOfVariant(whatIf.view, options.baseline);
  const ordered = <T>(each: readonly T[]): T[] => [each[first] as T, ...each.toSpliced(first, 1)];
  return compareSides(ordered(await sidesOf(whatIf)), {
    ...options,
    title: options.title ?? title ?? undefined,
    labels: ordered(variants),
  });
}

/** Each name is a bank's, or else `WHAT-IF.VARIANT`. `bankFor` throws for one that is neither. */
export async function sidesNamed(
  banks: Banks,
  names: readonly string[],
  bankFor: (name: string) => Promise<Bank>,
): Promise<Side[]> {
  checkCompared(names);
  const projections = await listWhatIfs(banks.host.database);
  const read = new Map<string, Side[]>();
  const sides: Side[] = [];
  for (const name of names) {
    const whole = projections.find((each) => each.name === name);
    if (whole && !(await banks.entryOf(name)))
      throw new InvalidInput(
        `${name} is a what-if. Name one of its variants, as ${name}.${whole.variants[0]}`,
      );
    const isNamed = (set: string) => (variant: string) => `${set}.${variant}` === name;
    const projection = projections.find((each) => each.variants.some(isNamed(each.name)));
    if (!projection || (await banks.entryOf(name))) sides.push(await sideOf(await bankFor(name)));
    else {
      const all = read.get(projection.name) ?? (await sidesOf(projectedWhatIf(banks, projection)));
      read.set(projection.name, all);
      sides.push(all[projection.variants.findIndex(isNamed(projection.name))] as Side);
    }
  }
  return sides;
}

export function explainIn(
  whatIf: WhatIf,
  variant: string,
  account: string,
  narrowing: Narrowing,
): Promise<Explanations | undefined> {
  placeOfVariant(whatIf.view, variant);
  return whatIf.explain(variant, account, narrowing);
}

export function sidesOf(whatIf: WhatIf): Promise<Side[]> {
  const { name, status, percent, error } = whatIf.view;
  if (status === 'done') return whatIf.sides();
  const state = {
    running: `is running, and is ${percent}% done`,
    incomplete: 'has not all its banks. If it was stopped, or one was dropped, ask it again',
    cancelled: 'was cancelled. Ask it again to resume it',
    failed: `failed: ${error}`,
  };
  throw new Refusal('not_done', `The what-if ${name} ${state[status]}`);
}
