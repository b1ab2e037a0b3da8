/** The contract of a policy version: other rates in, one of the bank's own rates out. */

import type { z } from 'zod';
import type { Rate } from '../values/money/rate.js';
import type { Kinds } from './kinds.js';
import type { Terms, TermsOf } from './product.js';

export const MAX_LAG_DAYS = 3660;

/** A way to read a market series or another policy. Lags are declared, so the bank knows when each ends. */
export interface Source {
  readonly name: string;
  /** A rise counts once it has lasted this many calendar days. */
  readonly risesAfterDays?: number;
  readonly cutsAfterDays?: number;
  /** Reads the rate as it stood this many calendar days before. */
  readonly daysAgo?: number;
}

/** A policy's rate, and its sources' at the time. */
export interface Move<Key extends string = string> {
  readonly rate: Rate;
  readonly rates: Readonly<Record<Key, Rate>>;
}

export interface PolicyRules<T = Terms, Key extends string = string> {
  /** What a policy's `rules` names; `name@version` picks one version. */
  readonly name: string;
  readonly version: number;
  /** What is wrong with these terms taken together, if anything. */
  check?(terms: T): string | undefined;
  sources(terms: T): Readonly<Record<Key, Source>>;
  /** Given each source's rate, under the key that `sources` chose; and from the second move under these terms, the one before. */
  rate(terms: T, rates: Readonly<Record<Key, Rate>>, before?: Move<Key>): Rate;
  /** The arithmetic in a few words, for `why`. */
  describe?(terms: T, rates: Readonly<Record<Key, Rate>>): string;
}

export interface Policy<T = Terms, Key extends string = string> extends PolicyRules<T, Key> {
  readonly kind: 'policy';
  readonly parameters: (kinds: Kinds) => z.ZodRawShape;
}

/** Declares a policy version, and types its rules from its parameters and sources. */
export function definePolicy<Declared extends z.ZodRawShape, Key extends string>(
  policy: { readonly parameters: (kinds: Kinds) => Declared } & PolicyRules<TermsOf<Declared>, Key>,
): Policy<TermsOf<Declared>, Key> {
  return { kind: 'policy', ...policy };
}
