/**
 * A snapshot may be taken in the middle of a pass, or before other work that is due. This does that work in memory.
 * The accounts that it connects run together. All the others run a few thousand at a time, whenever they are read.
 */

import { postingsNeededBy } from '../../core/commands/instalment-reversal.js';
import type { InstanceData } from '../../core/workflows/instances.js';
import { Fault } from '../../core/runner/fault.js';
import { restore, type AccountImage, type ParkedImage } from '../../memory/image.js';
import { compareBytes } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import type { Json } from '../../values/json.js';
import type { Amount } from '../../values/money/amount.js';
import type { Level } from '../fork/origin.js';
import { customersIn } from './customers.js';
import { newestFirst, openingValuesOf, snapshotOf } from './memory-snapshot.js';
import { wordFault } from './part-run.js';
import { accountsOfRow, emptyPiece, type Piece } from './pieces.js';
import type { RowAhead, Snapshot } from './snapshot.js';
import { isShared, postingsIn } from './split.js';
import { Totals } from './totals.js';

/** Each variant of a what-if may ask. */
const finished = new WeakMap<Snapshot, Promise<Snapshot>>();

/** The bank as it will stand once all that is due is done, without the rows that are dated ahead. Throws InvalidInput. */
export function atRest(snapshot: Snapshot): Promise<Snapshot> {
  const found = finished.get(snapshot) ?? finish(snapshot);
  finished.set(snapshot, found);
  return found;
}

/** Each product that has a balance once what is already due has been posted, with the own values of its newest account. */
export async function balancesIn(snapshot: Snapshot): Promise<Level[]> {
  const rested = await atRest(snapshot);
  const levels: Level[] = [];
  for (const { product, balance } of rested.products) {
    if (balance !== 0n)
      levels.push({ product, balance: String(balance), own: await rested.newestOwn(product) });
  }
  return levels;
}

async function finish(snapshot: Snapshot): Promise<Snapshot> {
  const { now, unfinished } = snapshot;
  const rows: RowAhead[] = [];
  for await (const some of snapshot.rows(now)) rows.push(...some);
  const isDue = ({ at }: ParkedImage): boolean => at !== null && at <= now;
  if (!snapshot.hasEventsDue && rows.length === 0 && !unfinished.parked.some(isDue))
    return { ...snapshot, rows: noRows };

  const inputs = [
    ...rows.map((row) => ('input' in row ? row.input : null)),
    ...unfinished.parked.map(({ data }) => JSON.parse(data ?? 'null') as Json),
    ...unfinished.roots.map(({ kind, data }) =>
      kind === 'instance' ? (JSON.parse(data ?? '') as InstanceData).input : null,
    ),
  ];
  const customers = await snapshot.customers([...new Set(inputs.flatMap(customersIn))]);
  const connected = new Set([
    ...rows.flatMap(accountsOfRow),
    ...customers.flatMap(({ open }) => open),
    ...[...unfinished.parked, ...unfinished.roots].flatMap(({ account }) => account ?? []),
    ...unfinished.payments.flatMap(({ payer, payee }) => [payer ?? [], payee ?? []].flat()),
    ...unfinished.holds.map(({ hold }) => hold.account),
  ]);
  for await (const { parked } of snapshot.books())
    for (const { account } of parked.filter(isDue)) connected.add(account);
  const named = [...(await snapshot.links()), ...(await snapshot.mentions())];
  for (const name of named.filter((names) => names.some((each) => connected.has(each))).flat())
    connected.add(name);

  const shared = { ...snapshot.shared, postings: await postingsIn(snapshot, rows.flatMap(postingsNeededBy)) };
  const work = new DueWork({ ...snapshot, shared }, { ...unfinished, customers, rows }, connected);
  for (;;) {
    const done = await work.attempt();
    if (done) return done;
  }
}

async function* noRows(): AsyncGenerator<RowAhead[]> {
  yield [];
}

type Book = Pick<Piece, 'accounts' | 'parked'>;

class DueWork {
  readonly #snapshot: Snapshot;
  /** What runs with the connected accounts. */
  readonly #due: Piece;
  readonly #connected: Set<string>;

  constructor(snapshot: Snapshot, due: Piece, connected: Set<string>) {
    this.#snapshot = snapshot;
    this.#due = due;
    this.#connected = connected;
  }

  /** Null if a rule asked for an account that did not run with it. The two are connected for the next attempt. */
  async attempt(): Promise<Snapshot | null> {
    const sums = new Sums(this.#snapshot);
    const books: Book[] = [];
    let isWhole = true;
    for await (const book of this.#snapshot.books()) {
      books.push(only(book, (name) => this.#connected.has(name)));
      const apart = await this.#run(this.#apart(book));
      if (apart) await sums.add(apart);
      else isWhole = false;
    }
    if (!isWhole) return null;
    const [accounts, parked] = [books.flatMap((each) => each.accounts), books.flatMap((each) => each.parked)];
    const together = await this.#run(
      { ...this.#due, accounts, parked: [...parked, ...this.#due.parked] },
      sums,
    );
    if (!together) return null;
    await sums.add(together);
    return this.#joined(together, sums);
  }

  #apart(book: Book): Piece {
    const rows = this.#due.rows.filter(isShared);
    return { ...emptyPiece(), ...only(book, (name) => !this.#connected.has(name)), rows };
  }

  /** Gives those accounts after the work. Its `booked` has only what the work has added. */
  async #run(piece: Piece, others?: Sums): Promise<Snapshot | null> {
    const { bank: config, shared, now } = this.#snapshot;
    const missing = new Set<string>();
    let outcome: Snapshot | Fault;
    try {
      const { bank, caughtUp } = restore(config, shared, piece, 'closes');
      bank.store.elsewhere = {
        noteMissing: (name) => missing.add(name),
        balanceOf: (product) => others?.products.get(product)?.balance ?? 0n,
      };
      for (const row of piece.rows) bank.stageAt(row);
      const after = snapshotOf(bank.runUntil(now));
      outcome = { ...after, booked: [...caughtUp, ...after.booked] };
    } catch (error) {
      // The rule may have failed only for want of an account.
      if (!(error instanceof Fault)) throw error;
      outcome = error;
    }
    const reached = missing.size > 0 ? await this.#snapshot.accountsNamed([...missing]) : [];
    const before = this.#connected.size;
    if (reached.length > 0) for (const { name } of [...piece.accounts, ...reached]) this.#connected.add(name);
    if (this.#connected.size > before) return null;
    if (outcome instanceof Fault) throw new InvalidInput(wordFault(outcome));
    return outcome;
  }

  #joined(together: Snapshot, sums: Sums): Snapshot {
    const snapshot = this.#snapshot;
    const runApart = async (book: Book): Promise<Snapshot> =>
      (await this.#run(this.#apart(book))) as Snapshot;
    return {
      ...snapshot,
      hasEventsDue: false,
      rulebook: together.rulebook,
      products: [...sums.products.values()].sort((a, b) => compareBytes(a.product, b.product)),
      shared: { ...together.shared, idsSkipped: snapshot.shared.idsSkipped, firstId: sums.firstId },
      booked: [...snapshot.booked, ...sums.booked.changes],
      unfinished: together.unfinished,
      async *books() {
        for await (const book of snapshot.books()) yield* (await runApart(book)).books();
        yield* together.books();
      },
      rows: noRows,
      links: async () => [...(await snapshot.links()), ...(await together.links())],
      mentions: async () => [...(await snapshot.mentions()), ...(await together.mentions())],
      async accountsNamed(names) {
        const apart = await runApart({ accounts: await snapshot.accountsNamed(names), parked: [] });
        return [...(await apart.accountsNamed(names)), ...(await together.accountsNamed(names))];
      },
      known: async (names) => new Set([...(await snapshot.known(names)), ...(await together.known(names))]),
      async customers(ids) {
        const all = [...(await snapshot.customers(ids)), ...(await together.customers(ids))];
        return [...new Map(all.map((each) => [each.customer, each])).values()];
      },
      newestOwn: async (product) => openingValuesOf(sums.newest.get(product)),
    };
  }
}

function only({ accounts, parked }: Book, isWanted: (name: string) => boolean): Book {
  return {
    accounts: accounts.filter(({ name }) => isWanted(name)),
    parked: parked.filter(({ account }) => isWanted(account)),
  };
}

/** What a snapshot says of its whole book. */
class Sums {
  readonly products = new Map<string, { product: string; accounts: number; balance: Amount }>();
  readonly newest = new Map<string, AccountImage>();
  readonly booked: Totals;
  firstId = 0;

  constructor({ bank, start, today }: Snapshot) {
    this.booked = new Totals({ ...bank, start }, bank.calendar.startOf(today + 1));
  }

  async add(some: Snapshot): Promise<void> {
    for (const { product, accounts, balance } of some.products) {
      const known = this.products.get(product) ?? { accounts: 0, balance: 0n };
      this.products.set(product, {
        product,
        accounts: known.accounts + accounts,
        balance: known.balance + balance,
      });
    }
    for await (const { accounts } of some.books())
      for (const account of accounts)
        if (newestFirst(account, this.newest.get(account.product) ?? account) <= 0)
          this.newest.set(account.product, account);
    for (const change of some.booked) this.booked.add(change);
    this.firstId = Math.max(this.firstId, some.shared.firstId);
  }
}
