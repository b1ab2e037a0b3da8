/** Rows moved from a source's schema to its fork's, inside Postgres and inside the fork's one snapshot. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { arrayOf, commas } from '../../postgres/driver/columns.js';
import type { Transaction } from '../../postgres/driver/pool.js';

/** An expression in place of the source's column. Null leaves the column to its default. */
type Overrides = Readonly<Record<string, FragmentSqlToken | null>>;

export class Copy {
  readonly transaction: Transaction;
  readonly source: Bank;
  readonly #fork: Pick<Bank, 'schema'>;

  constructor(transaction: Transaction, source: Bank, schema: string) {
    this.transaction = transaction;
    this.source = source;
    this.#fork = { schema };
  }

  /** The source's table. */
  from(name: string): ReturnType<typeof table> {
    return table(this.source, name);
  }

  /** The fork's table. */
  to(name: string): ReturnType<typeof table> {
    return table(this.#fork, name);
  }

  async run(statement: FragmentSqlToken): Promise<void> {
    await this.transaction.query(sql.unsafe`${statement}`);
  }

  /**
   * `rows` is what follows `from`, and calls the source's row `r`. The columns are read from the catalogue, so
   * that one which a migration adds is never silently left behind.
   */
  async rows(name: string, rows: FragmentSqlToken, overrides: Overrides = {}): Promise<void> {
    const all = await this.transaction.anyFirst(sql.type(z.object({ attname: z.string() }))`
      select attname::text from pg_attribute
      where attrelid = ${this.#nameOf(name)}::regclass and attnum > 0 and not attisdropped order by attnum`);
    const columns = all.filter((each) => overrides[each] !== null);
    await this.run(sql.fragment`
      insert into ${this.to(name)} (${commas(columns.map((each) => sql.identifier([each])))}) overriding system value
      select ${commas(columns.map((each) => overrides[each] ?? sql.identifier(['r', each])))} from ${rows}`);
  }

  /** The source's rows whose `key` is among `values`, each found by its index, so that history is never scanned. */
  among(name: string, key: string, values: FragmentSqlToken): FragmentSqlToken {
    return sql.fragment`(select distinct * from (${values}) given order by 1) wanted (value),
      lateral (select * from ${this.from(name)} where ${sql.identifier([key])} = wanted.value offset 0) r`;
  }

  /** Has the fork's ids go on from the source's, so that what is new sorts after all that was copied. */
  async continueIds(...names: string[]): Promise<void> {
    for (const sequence of names.map((name) => `${name}_id_seq`)) {
      await this.run(
        sql.fragment`select setval(${this.#nameOf(sequence)}, last_value, is_called) from ${this.from(sequence)}`,
      );
    }
  }

  /** Builds the tables' indexes once, after `load`, which is several times faster than keeping them up row by row. */
  async unindexed(names: readonly string[], load: () => Promise<void>): Promise<void> {
    const tables = arrayOf(
      'text',
      names.map((name) => this.#nameOf(name)),
    );
    const indexes = await this.transaction.any(sql.type(
      z.object({ remove: z.string(), restore: z.string() }),
    )`
      select case when c.oid is null then format('drop index %s', indexrelid::regclass)
          else format('alter table %s drop constraint %I', indrelid::regclass, conname) end as remove,
        case when c.oid is null then pg_get_indexdef(indexrelid)
          else format('alter table %s add constraint %I %s', indrelid::regclass, conname, pg_get_constraintdef(c.oid))
        end as restore
      from pg_index left join pg_constraint c on conindid = indexrelid and conrelid = indrelid
      where indrelid = any (${tables}::regclass[]) order by indexrelid`);
    await this.#script(indexes.map(({ remove }) => remove));
    await load();
    await this.#script(indexes.map(({ restore }) => restore));
  }

  /** Statements that Postgres itself wrote. */
  async #script(statements: readonly string[]): Promise<void> {
    const body = `begin ${statements.join('; ')}; end`;
    await this.run(sql.fragment`do ${sql.literalValue(body)}`);
  }

  #nameOf(name: string): string {
    return `${this.#fork.schema}.${name}`;
  }
}
