/**
 * The digest: one value for all of a bank's business facts. Each fact is spelt as Postgres spells a row, with names
 * in place of ids, and the hashes are summed, so that neither the order of rows nor the way the work was divided can
 * change it. Pruned months store their sums, so none of this may ever change: a new kind of fact is a new part, which
 * counts only where a bank has any.
 */

import { hash } from 'node:crypto';

/** How many facts there are of a kind, and the sum of the first 64 bits of their hashes, each read as signed. */
export interface FactSum {
  readonly facts: bigint;
  readonly hashes: bigint;
}

/** In order. Each counts even when it is empty. */
const FIRST_PARTS = [
  'bank',
  'roots',
  'continuations',
  'accounts',
  'positions',
  'postings',
  'payments',
  'settings',
  'publications',
  'gates',
  'messages',
  'refusals',
  'closes',
  'close_products',
  'close_ledger',
] as const;

/** In order. Each counts only where it has facts. */
const LATER_PARTS = ['payment_details', 'holds', 'hold_changes', 'corrections', 'holders'] as const;

export const DIGEST_PARTS = [...FIRST_PARTS, ...LATER_PARTS];

export type DigestPart = (typeof DIGEST_PARTS)[number];

export function digestFrom(sums: Readonly<Record<DigestPart, FactSum>>): string {
  const parts = DIGEST_PARTS.filter((part, index) => index < FIRST_PARTS.length || sums[part].facts > 0n);
  return hash('sha256', parts.map((part) => `${part} ${sums[part].facts} ${sums[part].hashes}\n`).join(''));
}
