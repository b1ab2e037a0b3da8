/** The snapshot of a stored bank: one read-only transaction, which takes none of the bank's locks. */

import { AsyncResource } from 'node:async_hooks';
import { sql } from 'slonik';
import { z } from 'zod';
import { NO_HOLDINGS } from '../../core/customers/customer.js';
import { postedToCash } from '../../core/ledger/close.js';
import type { DayChange } from '../../memory/catch-up.js';
import type { CustomerImage } from '../../memory/customers.js';
import type { AccountImage, BookImage } from '../../memory/image.js';
import { readAccounts, type Selection } from '../../postgres/accounts/read.js';
import { lastAccountId } from '../../postgres/accounts/write.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { readHoldings, readStandings } from '../../postgres/customers/store.js';
import { asDate, asTimestamp, column, packed, unpack, unpacker } from '../../postgres/driver/columns.js';
import { openPool, type Session } from '../../postgres/driver/pool.js';
import { inSnapshot } from '../../postgres/driver/snapshot.js';
import { stagedAhead, readStagedRows } from '../../postgres/events/staged-rows.js';
import { readContinuations } from '../../postgres/events/parked.js';
import { sumDay, tallyDay } from '../../postgres/ledger/close.js';
import { readPastPosting } from '../../postgres/ledger/postings.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import type { Point } from '../../rules/parameters/history.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { readPayers } from '../fork/activity.js';
import { readPublished } from '../fork/market.js';
import { readKnown } from '../fork/openings.js';
import type { Names, RowAhead, Snapshot } from './snapshot.js';
import { readActivity, readMentions, readUnfinished } from './stored-events.js';
import { readUsedLedgerAccounts } from '../../postgres/ledger/payments.js';

const ACCOUNTS_AT_ONCE = 10_000;
const ROWS_AT_ONCE = 20_000;

/** The snapshot can be read for as long as `use` runs. Refuses a bank that has blocked accounts. */
export async function withSnapshot<T>(
  source: Bank,
  use: (snapshot: Snapshot, session: Session) => Promise<T>,
): Promise<T> {
  // It is read while another transaction writes, so it has a connection apart, and `use` does not count as inside it.
  const pool = await openPool(source.database.spec, 1, { independent: true });
  const outside = AsyncResource.bind(use);
  return inSnapshot(pool, async (session) => {
    return outside(await readSnapshot(session, source), session);
  }).finally(() => pool.end());
}

/** A fork's first day: the first that its source has not closed. Refuses a source whose books are not whole. */
export async function readForkStart(session: Session, source: Bank): Promise<Day> {
  const { blocked, start } = await session.one(sql.type(
    z.object({ blocked: column.number, start: column.day }),
  )`
    select (select count(*) from ${table(source, 'blocks')}) as blocked,
      coalesce((select max(day) + 1 from ${table(source, 'closes')}), ${asDate(source.start)}) as start`);
  if (blocked === 0) return start;
  throw new Refusal(
    'accounts_blocked',
    `${source.name} has blocked accounts (${blocked}), so its books are not whole. daybook accounts blocked lists them`,
  );
}

const Counters = z.object({ generatedUntil: column.day.nullable(), firstId: column.number });

/** `session` is a transaction that sees one moment throughout. */
export async function readSnapshot(session: Session, bank: Bank): Promise<Snapshot> {
  // Most of these reads go by an index, and with nested loops forbidden their plans would seem dear enough to compile.
  await session.query(
    sql.unsafe`select set_config('enable_nestloop', 'on', true), set_config('jit', 'off', true)`,
  );
  const start = await readForkStart(session, bank);
  const { now, today, rulebook, own_lags, ids_skipped } = await readPresent(session, bank);
  const { generatedUntil, firstId } = await session.one(sql.type(Counters)`
    select generated_until as "generatedUntil", (select max(id) + 1 from ${table(bank, 'events')}) as "firstId"
    from ${table(bank, 'clock')}`);
  const { sharedRoots, lags, approved, book } = await readUnfinished(session, bank, now);
  const { before, booked, products } = await readOpenDays(session, bank, rulebook, start, today);
  const reader = new AccountReader(session, bank, start, today);
  const { settings, publications } = rulebook;
  return {
    name: bank.name,
    sourceId: bank.id,
    bank,
    now,
    today,
    start,
    rulebook,
    published: await readPublished(session, bank),
    products,
    hasEventsDue: await hasEventsDue(session, bank, now),
    shared: {
      name: bank.name,
      now,
      today,
      ownLags: own_lags,
      usedLedgerAccounts: await readUsedLedgerAccounts(session, bank),
      idsSkipped: ids_skipped,
      firstId,
      settings,
      publications,
      roots: sharedRoots,
      lags,
    },
    generatedUntil,
    before,
    booked,
    unfinished: book,
    books: () => reader.all(),
    rows: (until) => readRows(session, bank, until, approved),
    links: () => readLinks(session, bank),
    mentions: () => readMentions(session, bank),
    accountsNamed: (names) => reader.read({ names }),
    known: (names) => readKnown(session, bank, names),
    async posting(key) {
      const found = await readPastPosting(session, bank, key);
      return found && found.day >= start ? found : null;
    },
    customers: (ids) => readCustomers(session, bank, ids),
    newestOwn: (product) =>
      session.maybeOneFirst(sql.type(z.object({ own: z.custom<Values | null>() }))`
        select own from ${table(bank, 'accounts')} where product = ${product} order by opened desc, name limit 1`),
    payers: () => readPayers(session, bank, start),
  };
}

function hasEventsDue(session: Session, bank: Bank, now: Instant): Promise<boolean> {
  const due = sql.fragment`select from ${table(bank, 'events')} where status = 'pending' and at <= ${asTimestamp(now)}`;
  return session.oneFirst(sql.type(z.object({ has: z.boolean() }))`
    select exists (${due} and swept) or exists (${due} and not swept) as has`);
}

/** Today's positions are left out, since the accounts bring them. */
async function readOpenDays(
  session: Session,
  bank: Bank,
  rulebook: Snapshot['rulebook'],
  start: Day,
  today: Day,
): Promise<Pick<Snapshot, 'before' | 'booked' | 'products'>> {
  const { before } = await tallyDay(session, bank, start + 1);
  const balances = new Map(before.products.map(({ product, control }) => [product, control]));
  const booked: DayChange[] = [];
  for (let day = start; day <= today; day += 1) {
    const { positions, postings } = await sumDay(session, bank, day);
    for (const { product, amount } of postings) balances.set(product, (balances.get(product) ?? 0n) + amount);
    const { interest, corrections } = await tallyDay(session, bank, day + 1);
    const sums = [...(day < today ? [...positions, ...interest] : []), ...corrections];
    const products = sums.map((each) => ({ balance: 0n, arrears: 0n, paid: 0n, earned: 0n, ...each }));
    booked.push({ day, cash: postedToCash(rulebook, postings), products });
  }
  const counts = await session.any(sql.type(z.object({ product: z.string(), accounts: column.number }))`
    select product, count(*) filter (where status <> 'closed') as accounts from ${table(bank, 'accounts')} group by 1 order by 1`);
  return {
    before,
    booked,
    products: counts.map((each) => ({ ...each, balance: balances.get(each.product) ?? 0n })),
  };
}

class AccountReader {
  readonly #session: Session;
  readonly #bank: Bank;
  readonly #start: Day;
  readonly #today: Day;

  constructor(session: Session, bank: Bank, start: Day, today: Day) {
    this.#session = session;
    this.#bank = bank;
    this.#start = start;
    this.#today = today;
  }

  async *all(): AsyncGenerator<Pick<BookImage, 'accounts' | 'parked'>> {
    const [session, bank] = [this.#session, this.#bank];
    const [last, activity] = [await lastAccountId(session, bank), await readActivity(session, bank)];
    const readFrom = (first: number): Promise<Pick<BookImage, 'accounts' | 'parked'>> => {
      const range = { first, last: first + ACCOUNTS_AT_ONCE - 1 };
      const reading = Promise.all([this.read(range, activity), readContinuations(session, bank, range)]).then(
        ([accounts, parked]) => ({ accounts, parked }),
      );
      // It may fail while the reader is busy, or has gone.
      reading.catch(() => undefined);
      return reading;
    };
    // Postgres reads the next range while this one is put away.
    let ahead = readFrom(1);
    for (let first = 1; first <= last; first += ACCOUNTS_AT_ONCE) {
      const book = await ahead;
      if (first + ACCOUNTS_AT_ONCE <= last) ahead = readFrom(first + ACCOUNTS_AT_ONCE);
      yield book;
    }
    await ahead;
  }

  /** Each as of the last day that it has a position for. */
  async read(selection: Selection, activity?: ReadonlyMap<string, Day>): Promise<AccountImage[]> {
    const images: AccountImage[] = [];
    let wanted = selection;
    for (let day = this.#today; ; day -= 1) {
      const behind: string[] = [];
      for (const account of await readAccounts(this.#session, this.#bank, wanted, {
        day,
        withAppliedTo: true,
      })) {
        if (account.version === null && account.status !== 'closed') behind.push(account.name);
        else
          images.push(
            Object.assign(account, { day, lastActive: activity?.get(account.name) ?? this.#start }),
          );
      }
      if (behind.length === 0) return images;
      if (day <= this.#start) throw new Error(`${behind[0]} has no position. See daybook verify`);
      wanted = { names: behind };
    }
  }
}

/** `approved` are commands that a checker has agreed to, and that have yet to be carried out. */
async function* readRows(
  session: Session,
  bank: Bank,
  until: Instant,
  approved: readonly RowAhead[],
): AsyncGenerator<readonly RowAhead[]> {
  yield approved;
  for (let after: Point | undefined; ;) {
    const rows = await readStagedRows(session, bank, until, ROWS_AT_ONCE, after);
    if (rows.length === 0) return;
    const flags = await session.oneFirst(sql.type(z.object({ flags: z.string() }))`
      select string_agg(generated::int4::text, '') as flags
      from (select generated from ${stagedAhead(bank, after)} order by at, ordinal limit ${rows.length}) f`);
    yield rows.map((row, index) =>
      flags[index] === '1' ? Object.assign(row, { generated: true as const }) : row,
    );
    after = rows.at(-1);
  }
}

async function readCustomers(session: Session, bank: Bank, ids: readonly string[]): Promise<CustomerImage[]> {
  const [standings, holdings] = [
    await readStandings(session, bank, ids),
    await readHoldings(session, bank, ids),
  ];
  return [...standings].map(([customer, standing]) => ({
    customer,
    ...standing,
    ...(holdings.get(customer) ?? NO_HOLDINGS),
  }));
}

async function readLinks(session: Session, bank: Bank): Promise<Names[]> {
  const { names, linked } = await session.one(sql.type(
    z.record(z.enum(['names', 'linked']), z.string().nullable()),
  )`
    select ${packed(sql.fragment`name`)} as names, ${packed(sql.fragment`linked_account`)} as linked
    from ${table(bank, 'accounts')} where linked_account is not null and status <> 'closed'`);
  const nextLinked = unpacker(linked);
  return unpack(names).map((name) => [name, nextLinked()]);
}
