/** The facts that one batch has read from Postgres. To the core it is the store. */

import type { Block } from '../../core/record.js';
import { NotLoaded } from '../../core/runner/fault.js';
import type { AnswerOf, Ids, KeyOf, LookupKind, Store } from '../../core/store.js';
import type { Day } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import { readAccounts, type StoredAccount } from '../accounts/read.js';
import { lockPositions } from '../accounts/write.js';
import type { Bank } from '../bank/bank.js';
import type { Transaction } from '../driver/pool.js';
import { takeEventIds } from '../events/roots.js';
import { takeGateIds } from '../gates/store.js';
import type { FirstReplies } from '../keys/keys.js';
import { commitAccounts } from '../sweep/commit.js';
import { blocksForRepeats, visitShard, type Visited } from '../sweep/shard.js';
import type { Sweep } from '../sweep/sweep.js';
import { READERS, type ReadKind } from './lookups.js';

/** What a batch starts with, and leaves for a later one that finds the bank at the version that it left. */
export interface Loaded {
  readonly accounts: Map<string, StoredAccount>;
  /** Ids that have been taken from the sequence, the next one last. */
  readonly eventIds: number[];
}

/**
 * Adds accounts that were read with no sweep to catch up. One that lacks its position is left out, so that it is
 * blocked only if it is asked for.
 */
export function addUnasked({ accounts }: Loaded, found: Iterable<StoredAccount>): void {
  for (const account of found)
    if (account.version !== null && !accounts.has(account.name)) accounts.set(account.name, account);
}

export interface Loading extends Loaded {
  readonly today: Day;
  /** Those unfinished that come before the batch, in order. */
  readonly sweeps: readonly Sweep[];
  /** Another is due that comes after it. */
  readonly cascadeFollows: boolean;
  readonly firstReplies: FirstReplies;
  /** How many ids to take beyond those that are lacking. */
  readonly spareIds: number;
}

export class Loader implements Store {
  readonly eventIds: ReservedIds;
  readonly gateIds: ReservedIds;
  readonly keepsAnnouncements = true;
  /** Accounts that have failed in this batch. */
  readonly blocks = new Map<string, Block>();
  readonly #transaction: Transaction;
  readonly #bank: Bank;
  readonly #loading: Loading;
  /** Names that no account has. */
  readonly #unknown = new Set<string>();
  readonly #answers = new Map<LookupKind, Map<unknown, unknown>>();

  constructor(transaction: Transaction, bank: Bank, loading: Loading) {
    this.#transaction = transaction;
    this.#bank = bank;
    this.#loading = loading;
    const { eventIds, spareIds } = loading;
    this.eventIds = new ReservedIds(eventIds, (count) => takeEventIds(transaction, bank, count + spareIds));
    this.gateIds = new ReservedIds([], (count) => takeGateIds(transaction, bank, count));
  }

  read<Kind extends LookupKind>(kind: Kind, key: KeyOf<Kind>): AnswerOf<Kind> {
    const answer = this.#known(kind, key);
    if (answer !== undefined) return answer as AnswerOf<Kind>;
    throw new NotLoaded(`${kind} ${key}`, () =>
      kind === 'account' ? this.loadAccounts([key as string]) : this.load(kind as ReadKind, [key]),
    );
  }

  #known(kind: LookupKind, key: unknown): unknown {
    const name = key as string;
    if (kind === 'account')
      return this.#loading.accounts.get(name) ?? (this.#unknown.has(name) ? null : undefined);
    return kind === 'key' ? this.#loading.firstReplies(name) : this.#answers.get(kind)?.get(key);
  }

  async load<Kind extends ReadKind>(kind: Kind, wanted: readonly KeyOf<Kind>[]): Promise<void> {
    const answers = entryOf(this.#answers, kind, () => new Map<unknown, unknown>());
    const keys = [...new Set(wanted)].filter((key) => !answers.has(key));
    if (keys.length === 0) return;
    const answerTo = await READERS[kind](this.#transaction, this.#bank, keys, this.#loading.today);
    for (const key of keys) answers.set(key, answerTo(key));
  }

  /** Brings the accounts up to the present, and reads them. */
  async loadAccounts(wanted: readonly string[], withAppliedTo = false): Promise<void> {
    const { accounts, today } = this.#loading;
    const names = [...new Set(wanted.filter((name) => !accounts.has(name) && !this.#unknown.has(name)))];
    if (names.length === 0) return;
    await this.#catchUp(names);

    const found = await readAccounts(this.#transaction, this.#bank, { names }, { day: today, withAppliedTo });
    for (const account of found) {
      accounts.set(account.name, account);
      if (account.version === null && account.status !== 'closed' && !account.blocked)
        this.#block({ account: account.name, reason: 'its position for today is missing', cause: null });
    }
    for (const name of names) if (!accounts.has(name)) this.#unknown.add(name);
  }

  /** Reads accounts that nobody has asked for yet, by their ids. Only for a batch with no sweeps to catch up. */
  async readAhead(first: number, last: number): Promise<void> {
    const day = this.#loading.today;
    addUnasked(this.#loading, await readAccounts(this.#transaction, this.#bank, { first, last }, { day }));
  }

  /** Does for these accounts what the unfinished sweeps would, through the same code, so that none is waited for. */
  async #catchUp(names: readonly string[]): Promise<void> {
    const { sweeps, cascadeFollows, today } = this.#loading;
    // Only a cascade updates positions beside the sequence, so with none due there is nothing to lock.
    const lock = (): Promise<void> => lockPositions(this.#transaction, this.#bank, today, names);
    for (const sweep of sweeps) {
      if (sweep.kind === 'cascade') await lock();
      const { lines } = await this.#sweep(sweep, names);
      await commitAccounts(this.#transaction, sweep, lines, 'in_transaction');
    }
    if (cascadeFollows) await lock();
  }

  /** A repeated step is looked for beforehand, since the key that refuses it would end the whole batch. */
  async #sweep(sweep: Sweep, names: readonly string[]): Promise<Visited> {
    const healthy = names.filter((name) => !this.blocks.has(name));
    const visited = await visitShard(this.#transaction, sweep, { names: healthy });
    const repeats = await blocksForRepeats(this.#transaction, sweep, visited);
    for (const block of [...visited.blocks, ...repeats]) this.#block(block);
    return repeats.length > 0 ? this.#sweep(sweep, names) : visited;
  }

  #block(block: Block): void {
    if (!this.blocks.has(block.account)) this.blocks.set(block.account, block);
  }
}

/** Ids that have been taken from a sequence. One that goes unused leaves a gap, and nothing else. */
class ReservedIds implements Ids {
  /** The next one last. */
  readonly #ids: number[];
  readonly #takeMore: (count: number) => Promise<readonly number[]>;

  constructor(ids: number[], takeMore: (count: number) => Promise<readonly number[]>) {
    this.#ids = ids;
    this.#takeMore = takeMore;
  }

  /** Sees that so many are in hand. */
  async load(count: number): Promise<void> {
    if (this.#ids.length < count) this.add(await this.#takeMore(count - this.#ids.length));
  }

  /** In rising order, and above any in hand. */
  add(ids: readonly number[]): void {
    const inHand = this.#ids.splice(0);
    for (const id of [...ids.toReversed(), ...inHand]) this.#ids.push(id);
  }

  reserve(count: number): void {
    if (this.#ids.length < count) throw new NotLoaded('an id', () => this.load(count));
  }

  peek(): number {
    this.reserve(1);
    return this.#ids.at(-1) as number;
  }

  take(): number {
    this.reserve(1);
    return this.#ids.pop() as number;
  }
}
