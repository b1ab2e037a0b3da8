/** A circle is an account with all those that it pays or is paid by. It can be run without the rest of its part. */

import { namesIn } from '../../core/batch/waiting-order.js';
import { listOf } from '../../values/collections.js';
import type { Json } from '../../values/json.js';
import type { RunInput } from './part-run.js';
import { Parts } from './parts.js';
import { accountsOfRow, type Piece } from './pieces.js';

type Named = readonly (string | null | undefined)[];

const inData = (data?: string | null): string[] => (data ? namesIn(JSON.parse(data) as Json) : []);

/** For each thing in a piece, the accounts that it may touch. The first that it gives is its own. */
const NAMED: { readonly [Key in keyof Piece]: (each: Piece[Key][number]) => Named } = {
  accounts: ({ name, linkedAccount }) => [name, linkedAccount],
  parked: ({ account, data }) => [account, ...inData(data)],
  roots: ({ account, data }) => [account, ...inData(data)],
  payments: ({ payer, payee, details }) => [
    payer,
    payee,
    ...(details?.legs?.flatMap(({ from, to }) => [from, to]) ?? []),
  ],
  holds: ({ hold }) => [hold.account, hold.to],
  settings: ({ subject }) => [subject],
  customers: ({ open }) => open,
  rows: accountsOfRow,
};

const LISTS = Object.keys(NAMED) as (keyof Piece)[];

/**
 * Whether the snapshot shows every way in which these accounts can touch. It does not where a plugin's rule, a workflow
 * or a command may name any account or customer, or where payments or new business are made up as the run goes.
 */
function isDivisible({ config, frame, parts, book, ownRows, setup }: RunInput): boolean {
  return (
    !config.catalogue.hasPlugins &&
    parts.length === 1 &&
    !(setup.plan && parts.includes(frame.generatingPart)) &&
    book.customers.length === 0 &&
    book.roots.every(({ kind }) => kind !== 'instance') &&
    [...book.rows, ...ownRows].every(({ kind }) => kind === 'payment' || kind === 'opening')
  );
}

/** The names in each circle that holds under all of these runs of one part. Null if the part can only be run whole. */
export function circlesIn(inputs: readonly RunInput[]): string[][] | null {
  const [first] = inputs;
  if (!first || !inputs.every((each) => isDivisible(each) && !each.others)) return null;
  const book = { ...first.book, rows: [...first.book.rows, ...inputs.flatMap(({ ownRows }) => ownRows)] };
  const known = new Set([...first.names, ...book.rows.flatMap(accountsOfRow)]);
  const joined = new Parts(1, []);
  for (const list of LISTS)
    for (const each of book[list]) joined.join(namesOf(list, each).filter((name) => known.has(name)));
  const circles = new Map<number, string[]>();
  for (const name of known) listOf(circles, joined.partFor(name, '', 1)).push(name);
  return [...circles.values()];
}

/** The run of some circles alone. */
export function narrowed(input: RunInput, names: ReadonlySet<string>): RunInput {
  const within = <Key extends keyof Piece>(list: Key, all: Piece[Key]): Piece[Key][number][] =>
    all.filter((each) => names.has(namesOf(list, each)[0] ?? ''));
  const book = Object.fromEntries(LISTS.map((list) => [list, within(list, input.book[list])]));
  return {
    ...input,
    book: book as unknown as Piece,
    names: new Set([...names].filter((name) => input.names.has(name))),
    ownRows: within('rows', input.ownRows),
  };
}

/** As much of a run as one account needs. */
export function around(input: RunInput, name: string): RunInput {
  const circle = circlesIn([input])?.find((names) => names.includes(name));
  return circle ? narrowed(input, new Set(circle)) : input;
}

function namesOf<Key extends keyof Piece>(list: Key, each: Piece[Key][number]): string[] {
  return NAMED[list](each).filter((name) => typeof name === 'string');
}
