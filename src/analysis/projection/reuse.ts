/** A part that a variant does not reach has the totals that it had under the first variant, and need not run again. */

import { isDeepStrictEqual } from 'node:util';
import { mayTrack } from '../../rules/parameters/epochs.js';
import { trackingIn } from '../../rules/parameters/values.js';
import type { Json, Values } from '../../values/json.js';
import { PartRun, type RunInput } from './part-run.js';
import type { Setup } from './variant.js';

/** What a part's accounts took from the bank's terms, in the whole of a run. Rules see the market only through terms. */
export interface TermsUsed {
  readonly products: readonly string[];
  /** An account's own value may have followed a series or a policy. */
  readonly tracks: boolean;
}

/** Null where that is not known for certain. */
export function termsUsedBy({ bank }: PartRun, { frame, book, ownRows }: RunInput): TermsUsed | null {
  // A command, a workflow or an opening may read the terms of a product, and leave no account on it.
  const isPlain =
    frame.sharedRows.every(({ kind }) => kind === 'publication') &&
    book.rows.every(({ kind }) => kind === 'payment') &&
    book.parked.every(({ workflow }) => workflow === null);
  if (!isPlain || ownRows.length > 0) return null;
  const products = new Set<string>();
  let tracks = false;
  for (const { position } of bank.store.accounts.values()) {
    const { product, own } = position.account;
    products.add(product);
    tracks ||= own !== null && mayTrack(own);
  }
  return { products: [...products], tracks };
}

/** Whether a part would do under one variant just what it did under another, where it used these terms. */
export function isUnreached(used: TermsUsed, first: Setup, input: RunInput): boolean {
  const { frame, setup, parts, book, names, ownRows } = input;
  if (ownRows.length > 0) return false;
  const generates = parts.includes(frame.generatingPart) || book.rows.some((row) => row.generated);
  const generation = ({ plan, days, regenerates }: Setup): unknown => generates && [plan, days, regenerates];

  const changesTo = ({ changes }: Setup, product: string): [Values, Values[]] => [
    changes.definitions.products[product] ?? {},
    changes.settings
      .filter(({ scope, subject }) => scope === 'product' && subject === product)
      .map(({ at, key, value }) => ({ at: at ?? null, key, value })),
  ];
  const terms = (each: Setup): unknown => [
    used.products.map((product) => changesTo(each, product)),
    used.products.map((product) => [
      each.behaviour?.products[product],
      each.changes.rateShifts[product]?.own,
    ]),
    each.changes.settings.filter(({ scope, subject }) => scope === 'account' && names.has(subject)),
  ];

  const values: Json[] = [
    ...frame.shared.settings
      .filter(({ scope, subject }) => scope === 'product' && used.products.includes(subject))
      .map(({ value }) => value),
    ...used.products.map((product) => changesTo(setup, product)),
  ];
  const tracks = used.tracks || trackingIn(values).length > 0;
  const market = ({ market: rows, changes }: Setup): unknown =>
    tracks && [
      rows,
      changes.market.map(({ series }) => series),
      changes.definitions.policy,
      changes.settings.filter(({ scope }) => scope === 'policy'),
    ];
  return [generation, terms, market].every((aspect) => isDeepStrictEqual(aspect(first), aspect(setup)));
}
