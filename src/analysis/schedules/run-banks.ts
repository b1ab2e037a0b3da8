import { sql } from 'slonik';
import { z } from 'zod';
import type { Bank } from '../../postgres/bank/bank.js';
import { bankExists, Banks, type Fill } from '../../postgres/banks/banks.js';
import { RUN_BANKS } from './record.js';

/** The registry as one run uses it: each bank that it makes is recorded in the same commit, and it drops no other. */
export class RunBanks extends Banks {
  readonly #scheduleId: number;
  readonly #number: number;

  constructor({ host }: Banks, scheduleId: number, number: number) {
    super(host);
    this.#scheduleId = scheduleId;
    this.#number = number;
  }

  override create(name: string, fill: Fill): Promise<Bank> {
    return super.create(name, async (transaction, schema, open) => {
      await fill(transaction, schema, open);
      const { id } = await open();
      await transaction.query(
        sql.unsafe`insert into ${RUN_BANKS} values (${id}, ${this.#scheduleId}, ${this.#number})`,
      );
    });
  }

  override async drop(bank: Pick<Bank, 'id' | 'name'>): Promise<void> {
    if (!(await this.madeIds()).includes(bank.id)) throw bankExists(bank.name);
    await super.drop(bank);
  }

  async dropAll(): Promise<void> {
    for (const id of await this.madeIds()) await super.drop({ id });
  }

  madeIds(): Promise<readonly number[]> {
    return this.host.database.pool.anyFirst(sql.type(z.object({ bank_id: z.int() }))`
      select bank_id from ${RUN_BANKS} where schedule_id = ${this.#scheduleId} and number = ${this.#number}`);
  }
}
