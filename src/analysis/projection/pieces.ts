/** A piece of a snapshot: some accounts, with their events and rows, as it is stored for a part. */

import { crc32 } from 'node:zlib';
import { BEFORE_ALL } from '../../core/batch/batch.js';
import type { ScenarioRow } from '../../core/blueprint.js';
import type { AccountImage, BookImage, ParkedImage } from '../../memory/image.js';
import type { Point } from '../../rules/parameters/history.js';
import { isAccountId } from '../../values/names.js';
import { decode, encode, fromColumns, toColumns, type Columnar } from './encoding.js';
import type { RowAhead } from './snapshot.js';

export interface Piece extends BookImage {
  readonly rows: readonly RowAhead[];
}

export type OpenPiece = { [Key in keyof Piece]: Piece[Key][number][] };

type Stored = Omit<Piece, 'accounts' | 'parked'> & {
  readonly accounts: Columnar<Omit<AccountImage, 'appliedTo'>>;
  readonly appliedTo: Columnar<Point>;
  readonly parked: Columnar<ParkedImage>;
};

export function emptyPiece(): OpenPiece {
  return {
    accounts: [],
    parked: [],
    roots: [],
    payments: [],
    holds: [],
    settings: [],
    customers: [],
    rows: [],
  };
}

export function encodePiece(piece: Piece): Promise<Buffer> {
  const accounts = toColumns(piece.accounts);
  accounts.columns.appliedTo = [null];
  const appliedTo = toColumns(piece.accounts.map((each) => each.appliedTo ?? BEFORE_ALL));
  return encode({ ...piece, accounts, appliedTo, parked: toColumns(piece.parked) } satisfies Stored);
}

export function decodePiece(stored: Buffer): Piece {
  const { appliedTo, ...piece } = decode(stored) as Stored;
  const [accounts, points] = [fromColumns(piece.accounts) as AccountImage[], fromColumns(appliedTo)];
  accounts.forEach((account, index) => (account.appliedTo = points[index] ?? null));
  return { ...piece, accounts, parked: fromColumns(piece.parked) };
}

export function joinPieces(pieces: readonly Piece[]): Piece {
  return {
    accounts: pieces.flatMap((each) => each.accounts),
    parked: pieces.flatMap((each) => each.parked),
    roots: pieces.flatMap((each) => each.roots),
    payments: pieces.flatMap((each) => each.payments),
    holds: pieces.flatMap((each) => each.holds),
    settings: pieces.flatMap((each) => each.settings),
    customers: pieces.flatMap((each) => each.customers),
    rows: pieces.flatMap((each) => each.rows),
  };
}

/** The accounts that a row is about, whether or not they exist. */
export function accountsOfRow(row: ScenarioRow): string[] {
  switch (row.kind) {
    case 'payment':
      return [row.from, row.to].filter((name) => name !== null);
    case 'opening':
      return row.linkedAccount === null ? [row.account] : [row.account, row.linkedAccount];
    case 'instance':
      return [row.account];
    case 'command':
      return isAccountId(row.input.account) ? [row.input.account] : [];
    case 'publication':
      return [];
  }
}

/** Stands for whatever product a row may yet open. */
export const ANY_PRODUCT = '';

export function productsOfPiece({ accounts, rows }: Piece): string[] {
  const products = new Set<string>();
  for (const { product } of accounts) products.add(product);
  if (rows.some(({ kind }) => kind !== 'payment')) products.add(ANY_PRODUCT);
  return [...products];
}

/** Four bytes for each. Names whose bytes lack another's cannot include it. */
export function fingerprintsOf(names: Iterable<string>): Buffer {
  return Buffer.from(Uint32Array.from([...names], (name) => crc32(name)).buffer);
}

/** The names that are this piece's and no other part's. Some may be of accounts that never open. */
export function* namesOfPiece({ accounts, roots, settings, rows }: Piece): Generator<string> {
  for (const { name } of accounts) yield name;
  for (const { account } of roots) if (account) yield account;
  for (const { subject } of settings) yield subject;
  for (const row of rows) yield* accountsOfRow(row);
}
