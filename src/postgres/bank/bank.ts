import { sql, type IdentifierSqlToken } from 'slonik';
import type { BankConfig } from '../../core/bank.js';
import type { Endpoints } from './endpoints.js';
import type { Catalogue } from '../../rules/catalogue.js';
import type { Instant } from '../../values/calendar/day.js';
import type { Database } from '../driver/database.js';

/** What a process brings to every bank that it serves. */
export interface Host {
  readonly database: Database;
  readonly catalogue: Catalogue;
  /** The present. Only a wall-clock bank's target comes from here; rules never see it. */
  readonly wall: () => Instant;
  /** Where each bank's messages may go. With none, nothing leaves. */
  readonly endpoints?: Endpoints;
  /** Accounts in a shard, where it should not follow the size of the book. */
  readonly shardSize?: number;
  /** Items in a batch of the sequence. */
  readonly batchSize?: number;
}

/** A bank's address, and the facts about it that never change. */
export interface Bank extends Host, BankConfig {
  readonly id: number;
  readonly name: string;
  readonly schema: string;

  readonly fingerprint: string;
  /** The first format stored idempotency keys with their quotes, and this bank has such keys. */
  readonly hasQuotedKeys: boolean;
}

export function schemaOf(bankId: number): string {
  return `daybook_bank_${bankId}`;
}

/** A table or routine in the bank's schema. No query relies on a search path. */
export function table(bank: Pick<Bank, 'schema'>, name: string): IdentifierSqlToken {
  return sql.identifier([bank.schema, name]);
}
