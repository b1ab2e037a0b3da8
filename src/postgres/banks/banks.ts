/** The registry: which banks a database holds. */

import { sql, type DatabasePool } from 'slonik';
import { z } from 'zod';
import { Calendar } from '../../values/calendar/calendar.js';
import { column, commas } from '../driver/columns.js';
import { isTransient, refusingKey } from '../driver/errors.js';
import { LOCKS } from '../driver/locks.js';
import { logTrouble } from '../driver/log.js';
import {
  migrateSchema,
  missingMigrations,
  inRegistry,
  REGISTRY_SCHEMA,
  UnusableSchema,
} from '../driver/migrations.js';
import { openClient, type Session, type Transaction } from '../driver/pool.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import type { Values } from '../../values/json.js';
import { schemaOf, table, type Bank, type Host } from '../bank/bank.js';
import { learnDayStarts } from '../clock/day-starts.js';

const BANKS = inRegistry('banks');

/** A transaction locks all that it drops, and by default Postgres has room for only 64 locks for each connection. */
const TABLES_DROPPED_AT_ONCE = 8;

const Id = z.object({ id: z.number() });
const Entry = Id.extend({ name: z.string() });

const BankRow = z.object({
  currency: z.string(),
  decimals: z.number(),
  time_zone: z.string(),
  clock: z.enum(['simulated', 'wall']),
  start: column.day,
  founded: column.day,
  seed: column.number,
  approve_settings: z.boolean(),
  approve_payments_over: z.bigint().nullable(),
  approve_within_hours: z.number().nullable(),
  approve_escalate_to: z.string().nullable(),
  retain_years: z.number(),
  require_kyc: z.boolean(),
  inert: z.boolean(),
  has_quoted_keys: z.boolean(),
  simulation: z.custom<Values>(),
  fingerprint: z.string(),
});

/** Fills a new bank's schema, starting with its `bank` row. `open` gives the bank once that row is there. */
export type Fill = (transaction: Transaction, schema: string, open: () => Promise<Bank>) => Promise<void>;

export function bankExists(name: string): Refusal {
  return new Refusal('bank_exists', `There is already a bank named ${name}`);
}

export class Banks {
  readonly host: Host;
  readonly #known = new Map<number, Bank>();

  constructor(host: Host) {
    this.host = host;
  }

  /**
   * Leaves out, and logs, a bank that cannot be opened, so that it stops no other. With `strict`, throws at one that
   * needs a migration or a newer build.
   */
  async list({ strict = false } = {}): Promise<Bank[]> {
    const entries = await this.#entries();
    const ids = new Set(entries.map(({ id }) => id));
    for (const id of this.#known.keys()) if (!ids.has(id)) this.#known.delete(id);
    const banks: Bank[] = [];
    for (const entry of entries) {
      try {
        banks.push(await this.#open(entry));
      } catch (error) {
        if (!(await this.exists(entry.id))) continue;
        if (isTransient(error) || (strict && error instanceof UnusableSchema)) throw error;
        logTrouble('serving a bank', error, { bank: entry.name });
      }
    }
    return banks;
  }

  /** May give a bank that has since been dropped; `exists` says for certain. */
  async byId(id: number): Promise<Bank | undefined> {
    const known = this.#known.get(id);
    if (known) return known;
    const entry = await this.#pool.maybeOne(
      sql.type(Entry)`select id, name from ${BANKS} where id = ${id} and name is not null`,
    );
    return entry ? this.#open(entry) : undefined;
  }

  async exists(id: number): Promise<boolean> {
    const found = await this.#pool.exists(
      sql.unsafe`select from ${BANKS} where id = ${id} and name is not null`,
    );
    if (!found) this.#known.delete(id);
    return found;
  }

  /** Without opening the bank, which may be damaged. */
  entryOf(name: string): Promise<z.infer<typeof Entry> | null> {
    return this.#pool.maybeOne(sql.type(Entry)`select id, name from ${BANKS} where name = ${name}`);
  }

  async find(name: string): Promise<Bank | undefined> {
    const entry = await this.entryOf(name);
    return entry ? this.#open(entry) : undefined;
  }

  /** The bank of that name, or with no name, the only one. */
  async choose(name: string | undefined): Promise<Bank> {
    const found = name === undefined ? undefined : await this.find(name);
    if (found) return found;
    const banks = await this.#entries();
    const [only, another] = banks;
    if (name === undefined && only && !another) return this.#open(only);
    if (!only) throw new InvalidInput('There is no bank yet. Make one with: daybook run SCENARIO');
    const problem = name === undefined ? 'Name a bank with --bank' : `There is no bank named ${name}`;
    throw new InvalidInput(`${problem}. The banks are: ${banks.map((bank) => bank.name).join(', ')}`);
  }

  /**
   * Makes a bank that appears whole or not at all. With `replaces`, that bank gives up its name in the same
   * commit, so a load that fails costs nothing.
   */
  async create(name: string, fill: Fill, replaces?: Bank): Promise<Bank> {
    const guard = await openClient(this.host.database.spec);
    try {
      // The session lock tells a bank that is still being made from one whose maker was killed.
      const { rows } = await guard.query<{ id: number }>(
        `insert into ${REGISTRY_SCHEMA}.banks default values returning id, pg_advisory_lock($1, id)`,
        [LOCKS.making],
      );
      const { id } = Id.parse(rows[0]);
      await migrateSchema(this.host.database.spec, 'bank', schemaOf(id));
      await this.#pool.transaction(async (transaction) => {
        await transaction.query(sql.unsafe`set local idle_in_transaction_session_timeout = 0`);
        await fill(transaction, schemaOf(id), () => this.#read(transaction, { id, name }));
        await this.#name(transaction, id, name, replaces);
      }, 0);
      return await this.#open({ id, name });
    } finally {
      await guard.end();
      await this.#sweep();
    }
  }

  async drop(bank: Pick<Bank, 'id'>): Promise<void> {
    await this.#pool.query(sql.unsafe`update ${BANKS} set name = null where id = ${bank.id}`);
    await this.#remove(bank.id);
    await this.#sweep();
  }

  get #pool(): DatabasePool {
    return this.host.database.pool;
  }

  #entries(): Promise<readonly z.infer<typeof Entry>[]> {
    return this.#pool.any(
      sql.type(Entry)`select id, name from ${BANKS} where name is not null order by name`,
    );
  }

  async #name(transaction: Transaction, id: number, name: string, replaces?: Bank): Promise<void> {
    await transaction.query(sql.unsafe`select pg_advisory_xact_lock(${LOCKS.naming}, 0)`);
    if (replaces)
      await transaction.query(sql.unsafe`update ${BANKS} set name = null where id = ${replaces.id}`);
    // The key decides, since a fork's snapshot would not see a name that was taken while it copied.
    await transaction
      .query(sql.unsafe`update ${BANKS} set name = ${name} where id = ${id}`)
      .catch((error: unknown) => {
        throw refusingKey(error) ? bankExists(name) : error;
      });
  }

  /** Removes each bank that has no name. One that cannot be removed is left for next time, and stops nothing. */
  async #sweep(): Promise<void> {
    for (const id of await this.#pool.anyFirst(sql.type(Id)`select id from ${BANKS} where name is null`)) {
      await this.#remove(id).catch((error: unknown) => logTrouble('removing a bank', error, { bank: id }));
    }
  }

  /** Removes a nameless bank's schema, unless someone is making it. Its months go first, a few in each commit. */
  async #remove(id: number): Promise<void> {
    this.#known.delete(id);
    const schema = schemaOf(id);
    const removeSome = async (transaction: Transaction): Promise<'more' | 'done'> => {
      const isFree = sql.unsafe`select where pg_try_advisory_xact_lock(${LOCKS.making}, ${id})`;
      const isNameless = sql.unsafe`select from ${BANKS} where id = ${id} and name is null`;
      if (!(await transaction.exists(isFree)) || !(await transaction.exists(isNameless))) return 'done';
      const months = await transaction.anyFirst(sql.type(z.object({ name: z.string() }))`
        select relname::text as name from pg_inherits join pg_class on oid = inhrelid
        where inhparent = to_regclass(${`${schema}.positions`}) limit ${TABLES_DROPPED_AT_ONCE}`);
      if (months.length > 0) {
        await transaction.query(
          sql.unsafe`drop table ${commas(months.map((name) => table({ schema }, name)))}`,
        );
        return 'more';
      }
      await transaction.query(sql.unsafe`delete from ${BANKS} where id = ${id}`);
      await transaction.query(sql.unsafe`drop schema if exists ${sql.identifier([schema])} cascade`);
      return 'done';
    };
    while ((await this.#pool.transaction(removeSome)) === 'more');
  }

  async #open(entry: z.infer<typeof Entry>): Promise<Bank> {
    const bank = this.#known.get(entry.id) ?? (await this.#read(this.#pool, entry));
    this.#known.set(entry.id, bank);
    return bank;
  }

  async #read(session: Session, { id, name }: z.infer<typeof Entry>): Promise<Bank> {
    const schema = schemaOf(id);
    const missing = await missingMigrations(session, 'bank', schema);
    if (missing.length > 0) throw UnusableSchema.behind(`The bank ${name}`, missing);
    const row = await session.one(sql.type(BankRow)`select * from ${table({ schema }, 'bank')}`);
    const calendar = new Calendar(row.time_zone);
    await learnDayStarts(session, { schema, calendar });
    const { approve_within_hours: hours, approve_escalate_to: escalateTo } = row;
    return {
      ...this.host,
      id,
      name,
      schema,
      currency: { code: row.currency, decimals: row.decimals },
      calendar,
      clock: row.clock,
      start: row.start,
      founded: row.founded,
      seed: row.seed,
      approvals: {
        settings: row.approve_settings,
        paymentsOver: row.approve_payments_over,
        ...(hours !== null && { deadline: { hours, escalateTo } }),
      },
      retainYears: row.retain_years,
      requiresKyc: row.require_kyc,
      inert: row.inert,
      hasQuotedKeys: row.has_quoted_keys,
      simulation: row.simulation,
      fingerprint: row.fingerprint,
    };
  }
}
