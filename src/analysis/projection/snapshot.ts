/** One moment of a bank, as a projection reads it: from Postgres, or from a scenario that has been run in memory. */

import type { BankConfig, RecordedRulebook } from '../../core/bank.js';
import type { PublicationRow, StagedRow } from '../../core/blueprint.js';
import type { BroughtForward } from '../../core/ledger/close.js';
import type { PostingToReverse } from '../../core/store.js';
import { MemoryBank } from '../../memory/bank.js';
import type { DayChange } from '../../memory/catch-up.js';
import type { CustomerImage } from '../../memory/customers.js';
import type { AccountImage, BookImage, SharedImage } from '../../memory/image.js';
import type { Payer } from '../../scenario/generator/plan.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';
import type { Amount } from '../../values/money/amount.js';

/** A staged row. One that the bank's own plan made says so, since a variant may make it again differently. */
export type RowAhead = StagedRow & { readonly generated?: true };

/** The first is an account, and the rest may be the names of others. */
export type Names = readonly [string, ...string[]];

export interface Snapshot {
  readonly name: string;
  /** Null for a scenario. */
  readonly sourceId: number | null;
  readonly bank: BankConfig;
  readonly now: Instant;
  readonly today: Day;
  /** The first day that is not closed. */
  readonly start: Day;
  readonly rulebook: RecordedRulebook;
  /** All that it has published, and is to publish, in order. */
  readonly published: readonly PublicationRow[];
  /** In order of name. */
  readonly products: readonly {
    readonly product: string;
    readonly accounts: number;
    readonly balance: Amount;
  }[];
  /** The bank that a scenario was run in. */
  readonly memory?: MemoryBank;

  /** It was taken before a pass, a cascade or a continuation that is due had finished. */
  readonly hasEventsDue: boolean;
  readonly shared: SharedImage;
  /** The first day with no generated rows, unless that is as the scenario left it. */
  readonly generatedUntil: Day | null;
  /** The last close, and what is already booked on the days since. */
  readonly before: BroughtForward;
  readonly booked: readonly DayChange[];

  /** What few accounts have, or what may be about one that has yet to open. It has no accounts or customers itself. */
  readonly unfinished: BookImage;
  /** All the accounts, some thousands at a time, each with its product's continuations. */
  books(): AsyncIterable<Pick<BookImage, 'accounts' | 'parked'>>;
  /** The rows that are due by an instant, some thousands at a time. It may be called again. */
  rows(until: Instant): AsyncIterable<readonly RowAhead[]>;
  /** Each account that has a linked account, with that one. */
  links(): Promise<readonly Names[]>;
  /** Each account whose product has parked some data, with whatever there could be an account's name. */
  mentions(): Promise<readonly Names[]>;

  accountsNamed(names: readonly string[]): Promise<AccountImage[]>;
  /** Of these names, those that are accounts, or that a staged row will open. */
  known(names: readonly string[]): Promise<ReadonlySet<string>>;
  /** As the store's look-up, but only from the days that are not closed, which are all that a fork has. */
  posting(key: string): Promise<PostingToReverse | null>;
  /** Of these ids, those that are customers. */
  customers(ids: readonly string[]): Promise<CustomerImage[]>;
  /** The own values of a product's newest account. */
  newestOwn(product: string): Promise<Values | null>;
  payers(): Promise<Payer[]>;
}
