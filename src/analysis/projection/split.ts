/** Reads a snapshot twice: to learn which accounts touch each other, and then to hand each to its part. */

import { setImmediate } from 'node:timers/promises';
import { namesIn } from '../../core/batch/waiting-order.js';
import type { ScenarioRow } from '../../core/blueprint.js';
import { postingsNeededBy } from '../../core/commands/instalment-reversal.js';
import { Parts, COMMANDS_GROUP, GENERATED, LAST } from './parts.js';
import { withoutName } from '../../core/customers/customer.js';
import type { Root } from '../../core/record.js';
import type { InstanceData } from '../../core/workflows/instances.js';
import type { CustomerImage } from '../../memory/customers.js';
import type { ParkedImage } from '../../memory/image.js';
import type { Instant } from '../../values/calendar/day.js';
import { entryOf, listOf } from '../../values/collections.js';
import type { Json } from '../../values/json.js';
import { paymentsAfter } from '../fork/advance.js';
import { excessAccounts, isNewBusiness } from '../fork/balance-sheet.js';
import { keyOfCustomer, NamedCustomers, withoutDetails } from './customers.js';
import { accountsOfRow, emptyPiece, type OpenPiece, type Piece } from './pieces.js';
import type { Names, RowAhead, Snapshot } from './snapshot.js';
import type { Prepared } from './variant.js';
import type { PastPayment, PostingToReverse } from '../../core/store.js';

/** The commands that may change terms which accounts share. */
const SHARED_COMMANDS = ['publication', 'setting', 'withdrawal', 'apply'];
const PAYMENTS_BETWEEN_PAUSES = 20_000;

/** An account with a step ahead, such as a loan, keeps more in memory, so fewer of them fit the processor's cache. */
const BUSY_WEIGHT = 2.5;

/** Every part runs such a row. */
export function isShared(row: ScenarioRow): boolean {
  if (row.kind !== 'command') return row.kind === 'publication';
  return SHARED_COMMANDS.includes(row.command) && row.input.account === undefined;
}

export interface Grouped {
  readonly parts: Parts;
  readonly sharedRows: RowAhead[];
  readonly customers: readonly CustomerImage[];
  readonly postings: ReadonlyMap<string, PostingToReverse>;
}

export async function group(
  snapshot: Snapshot,
  until: Instant,
  variants: readonly Prepared[],
  partSize: number,
): Promise<Grouped> {
  const { bank, unfinished, now } = snapshot;
  const parts = new Parts(partSize, snapshot.products);
  const sharedRows: RowAhead[] = [];
  const mentions: Names[] = [...(await snapshot.mentions())];
  const named = new NamedCustomers();
  const hasNewBusiness = variants.some(({ setup }) => setup.levels);
  /** Among the values of commands' fields are the ids of the roots that they are about. */
  const inCommands = new Set<Json>();
  const postingKeys: string[] = [];

  const joinRow = (row: ScenarioRow): void => {
    const names = keysOfRow(row);
    // New business makes up what a product lacks at a day's last instant, so it must see what else happens then.
    const meetsNewBusiness =
      hasNewBusiness &&
      (names.some(isNewBusiness) || bank.calendar.dayOf(row.at + 1) > bank.calendar.dayOf(row.at));
    parts.join(meetsNewBusiness ? [LAST, ...names] : names);
    if (row.kind === 'command') for (const value of Object.values(row.input)) inCommands.add(value);
    postingKeys.push(...postingsNeededBy(row));
    if ('input' in row) mentions.push([names[0], ...namesIn(row.input)]);
    named.noteRow(names[0], row);
  };
  const mention = (account: string, data: Json): void => {
    mentions.push([account, ...namesIn(data)]);
    named.note(account, data);
  };
  parts.join([LAST, ...variants.flatMap(({ setup }) => excessAccounts(setup.levels))]);
  for (const link of await snapshot.links()) parts.join(link);
  for (const { subject } of unfinished.settings) parts.join([subject]);
  for (const { account, data } of unfinished.parked) mention(account, JSON.parse(data ?? 'null') as Json);
  for await (const rows of snapshot.rows(until)) {
    for (const row of rows.map(withoutDetails)) {
      if (isShared(row)) sharedRows.push(row);
      if (!isShared(row) || row.kind === 'command') joinRow(row);
    }
  }
  for (const { ownRows } of variants) ownRows.forEach(joinRow);

  const isCommands = ({ id, source }: Root): boolean => source?.startsWith('command:') || inCommands.has(id);
  const joinRoot = (root: Root, accounts: readonly (string | null | undefined)[]): void => {
    const [first = LAST, ...rest] = accounts.filter((name) => typeof name === 'string');
    parts.join(isCommands(root) ? [first, ...rest, COMMANDS_GROUP] : [first, ...rest]);
  };
  for (const root of unfinished.roots) {
    joinRoot(root, [root.account]);
    if (root.kind === 'instance')
      mention(root.account ?? '', (JSON.parse(root.data ?? '') as InstanceData).input);
  }
  for (const { root, payer, payee, details } of unfinished.payments)
    joinRoot(root, [payer, payee, ...(details?.legs?.flatMap(({ from, to }) => [from, to]) ?? [])]);
  // Only a command can capture a hold, and so pay its payee.
  for (const { root, hold } of unfinished.holds)
    joinRoot(root, [hold.account, isCommands(root) ? hold.to : null]);

  const plans = new Map(
    variants.map(({ setup: { plan, days } }) => [JSON.stringify([plan, days]), { plan, days }]),
  );
  let generated = 0;
  for (const { plan, days } of plans.values()) {
    for (const row of plan ? paymentsAfter(now, bank, plan, days.from, days.until) : []) {
      parts.join([GENERATED, ...accountsOfRow(row)]);
      if (++generated % PAYMENTS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  }

  const known = await snapshot.known(
    [...new Set(mentions.flatMap(([, ...names]) => names))].filter((name) => !parts.has(name)),
  );
  for (const [account, ...names] of mentions)
    parts.join([account, ...names.filter((name) => parts.has(name) || known.has(name))]);
  const customers = await named.joinIn(parts, snapshot);
  return { parts, sharedRows, customers, postings: await postingsIn(snapshot, postingKeys) };
}

/** The first says which part a row belongs to. */
function keysOfRow(row: ScenarioRow): Names {
  const [first, ...rest] = accountsOfRow(row);
  if (row.kind === 'command') return [COMMANDS_GROUP, ...accountsOfRow(row)];
  return [first ?? LAST, ...rest];
}

function firstAccountOf({ payer, payee, details }: PastPayment): string | null | undefined {
  return payer ?? payee ?? details?.legs?.[0]?.from ?? details?.legs?.[0]?.to;
}

export async function postingsIn(
  snapshot: Snapshot,
  keys: readonly string[],
): Promise<Map<string, PostingToReverse>> {
  const postings = new Map<string, PostingToReverse>();
  for (const key of keys) {
    const found = await snapshot.posting(key);
    if (found) postings.set(key, found);
  }
  return postings;
}

/** Pieces by part. `variant` is null, except for a variant's own rows. */
export interface Pieces {
  readonly variant: number | null;
  readonly byPart: ReadonlyMap<number, Piece>;
}

export async function* piecesOf(
  snapshot: Snapshot,
  until: Instant,
  variants: readonly Prepared[],
  { parts, customers }: Grouped,
): AsyncGenerator<Pieces> {
  let byPart = new Map<number, OpenPiece>();
  const pieceOf = (name: string): OpenPiece => entryOf(byPart, parts.partOf(name), emptyPiece);
  const take = (variant: number | null = null): Pieces => {
    const taken = { variant, byPart };
    byPart = new Map();
    return taken;
  };

  for await (const { accounts, parked } of snapshot.books()) {
    const parkedOn = new Map<string, ParkedImage[]>();
    for (const each of parked) listOf(parkedOn, each.account).push(each);
    for (const account of accounts) {
      const weight = parkedOn.has(account.name) ? BUSY_WEIGHT : 1;
      const piece = entryOf(byPart, parts.partFor(account.name, account.product, weight), emptyPiece);
      piece.accounts.push(account);
      for (const each of parkedOn.get(account.name) ?? []) piece.parked.push(each);
    }
    yield take();
  }

  const { parked, roots, payments, holds, settings } = snapshot.unfinished;
  for (const each of parked) pieceOf(each.account).parked.push(each);
  for (const each of roots) pieceOf(each.account ?? LAST).roots.push(each);
  for (const each of payments) pieceOf(firstAccountOf(each) ?? LAST).payments.push(each);
  for (const each of holds) pieceOf(each.hold.account).holds.push(each);
  for (const each of settings) pieceOf(each.subject).settings.push(each);
  for (const each of customers) pieceOf(keyOfCustomer(each.customer)).customers.push(each);
  yield take();

  for await (const rows of snapshot.rows(until)) {
    for (const row of rows) if (!isShared(row)) pieceOf(keysOfRow(row)[0]).rows.push(withoutDetails(row));
    yield take();
  }
  for (const [variant, { ownRows }] of variants.entries()) {
    for (const row of ownRows)
      pieceOf(keysOfRow(row)[0]).rows.push(withoutName(snapshot.bank, row, () => undefined));
    yield take(variant);
  }
}
