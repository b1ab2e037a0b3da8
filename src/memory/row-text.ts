/** Facts spelt as Postgres spells them, so that a bank in memory has the digest of a stored one. */

import { hash } from 'node:crypto';
import type { FactSum } from '../core/ledger/digest.js';
import type { Instant } from '../values/calendar/day.js';

/** A date or an instant is given as text, from `formatDay` or `timestampText`. */
export type Field = string | number | bigint | boolean | null | undefined;

const NEEDS_QUOTES = /^$|[(),"\\ \t\n\v\f\r]/;

/** As `row::text` gives it. */
export function rowText(fields: readonly Field[]): string {
  return `(${fields.map(fieldText).join(',')})`;
}

function fieldText(field: Field): string {
  if (field === null || field === undefined) return '';
  if (typeof field === 'boolean') return field ? 't' : 'f';
  const text = String(field);
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll(/["\\]/g, '$&$&')}"` : text;
}

/** A `timestamptz` in UTC, such as `2026-01-31 09:30:00.25+00`. */
export function timestampText(at: Instant | null | undefined): string | null {
  if (at === null || at === undefined) return null;
  return new Date(at)
    .toISOString()
    .replace('T', ' ')
    .replace(/\.?0{0,3}Z$/, '+00');
}

/** A running `FactSum`. */
export class RowHashes implements FactSum {
  facts = 0n;
  hashes = 0n;

  copy(): RowHashes {
    return Object.assign(new RowHashes(), this);
  }

  add(fields: readonly Field[]): this {
    this.facts += 1n;
    this.hashes += hash('sha256', rowText(fields), 'buffer').readBigInt64BE();
    return this;
  }
}
