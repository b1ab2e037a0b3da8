/** The columns of a file of accounts. */

import type { CellKind, Layout } from './files/rows.js';
import { ACCOUNT_HEADERS } from './files/vocabulary.js';
import { needs } from './sources.js';

export const FIELDS: ReadonlyMap<string, CellKind> = new Map([
  ['account', 'text'],
  ['account_suffix', 'text'],
  ['product', 'text'],
  ['opened', 'date'],
  ['balance', 'amount'],
  ['accrued', 'accrual'],
  ['linked_account', 'text'],
  ['name', 'text'],
  ['customer', 'text'],
  ['currency', 'text'],
  ['matures', 'day'],
  ['months_left', 'months'],
  ['current_rate', 'rate'],
]);

const LAYOUT: Omit<Layout, 'fields'> = {
  headers: ACCOUNT_HEADERS,
  // A column called Suffix may as well be part of a name.
  onlyIfMapped: ['account_suffix'],
  totals: { key: 'account', summed: ['balance'] },
  lacks: needs('account', 'product'),
  expects: needs('balance'),
  spares: (has) => [
    ...(has('rate') || has('current_rate') ? ['rate', 'current_rate'] : []),
    ...(has('matures') || has('months_left') ? ['term_months', 'months_left'] : []),
    ...(has('term_months') && has('opened') ? ['months_left'] : []),
  ],
  direction: (has) => has('balance'),
};

/** For accounts whose products have these parameters. */
export function accountsLayout(parameters: Iterable<readonly [string, CellKind]>): Layout {
  return { ...LAYOUT, fields: new Map([...FIELDS, ...[...parameters].filter(([key]) => !FIELDS.has(key))]) };
}
