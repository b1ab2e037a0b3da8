import { sql, type IdentifierSqlToken } from 'slonik';
import type { Calendar } from '../values/calendar/calendar.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Database } from './driver/database.js';
import type { Endpoints } from '../gates/outbox/endpoints.js';
import type { Currency } from '../values/money/amount.js';
import type { Catalogue } from '../rules/catalogue.js';
import type { Values } from '../values/json.js';
import type { Approvals } from '../core/blueprint.js';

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
export interface Bank extends Host {
  readonly id: number;
  readonly name: string;
  readonly schema: string;
  readonly currency: Currency;
  readonly calendar: Calendar;
  readonly clock: 'simulated' | 'wall';
  /** Its first day. The close of the day before, which only a fork has, holds what was brought forward. */
  readonly start: Day;
  /** The start of the bank that it descends from, or its own. */
  readonly founded: Day;
  readonly seed: number;
  readonly approvals: Approvals;
  /** A fork: it sends nothing outside, whatever the environment says. */
  readonly inert: boolean;
  /** Some of its idempotency keys were stored in quotes, as the first format did. */
  readonly hasQuotedKeys: boolean;
  readonly simulation: Values;
  readonly fingerprint: string;
}

export function schemaOf(bankId: number): string {
  return `daybook_bank_${bankId}`;
}

/** A table or routine in the bank's schema. No query relies on a search path. */
export function table(bank: Pick<Bank, 'schema'>, name: string): IdentifierSqlToken {
  return sql.identifier([bank.schema, name]);
}
