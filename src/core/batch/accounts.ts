/** The accounts that one batch has in hand: caught up, locked if need be, and read once. */

import type { Day } from '../../values/calendar/day.js';
import type { Transaction } from '../../postgres/driver/pool.js';
import { Refusal } from '../../values/errors.js';
import type { KeyChange } from '../../rules/parameters/history.js';
import type { Block } from '../../postgres/accounts/blocks.js';
import { readAccounts } from '../../postgres/accounts/read.js';
import {
  lastAccountId,
  lockPositions,
  positionChanged,
  standingChanged,
  type Opened,
} from '../../postgres/accounts/write.js';
import type { Bank } from '../../postgres/bank.js';
import { readOwnSettings } from '../../postgres/parameters/store.js';
import type { Account } from '../runner/account.js';
import { NotLoaded, type Fault } from '../runner/fault.js';
import { commitAccounts } from '../../postgres/sweep/commit.js';
import { blocksForRepeats, decide, type Decided } from '../../postgres/sweep/shard.js';
import type { Sweep } from '../../postgres/sweep/sweep.js';

export interface DueSweeps {
  /** Those unfinished that come before the batch, in order. */
  readonly sweeps: readonly Sweep[];
  /** Another is due that comes after it. */
  readonly cascadeFollows: boolean;
}

export class OpenBooks {
  readonly opened: Opened[] = [];
  /** Accounts that have failed in this batch. */
  readonly blocks = new Map<string, Block>();
  readonly #transaction: Transaction;
  readonly #bank: Bank;
  readonly #today: Day;
  readonly #due: DueSweeps;
  /** Null is a name that no account has. */
  readonly #accounts = new Map<string, Account | null>();
  readonly #asRead = new Map<Account, Account>();
  readonly #blockedBefore = new Set<string>();
  /** Blocked before their day began. A position written for one would claim that its rules had run. */
  readonly #withoutPosition = new Set<Account>();
  #earlySettings = new Map<string, KeyChange[]>();
  #lastId: number | undefined;

  constructor(transaction: Transaction, bank: Bank, today: Day, due: DueSweeps) {
    this.#transaction = transaction;
    this.#bank = bank;
    this.#today = today;
    this.#due = due;
  }

  get size(): number {
    return this.#accounts.size;
  }

  async load(wanted: Iterable<string>, withAppliedTo = false): Promise<void> {
    const names = [...new Set(wanted)].filter((name) => !this.#accounts.has(name));
    if (names.length === 0) return;
    await this.#catchUp(names);
    for (const name of names) this.#accounts.set(name, null);
    const reading = { day: this.#today, withAppliedTo };
    for (const account of await readAccounts(this.#transaction, this.#bank, { names }, reading)) {
      this.hold(account);
      if (account.version === null) this.#withoutPosition.add(account);
      if (account.blocked) this.#blockedBefore.add(account.name);
      else if (account.version === null && account.status !== 'closed' && !this.blocks.has(account.name)) {
        this.block({ account: account.name, reason: 'its position for today is missing', cause: null });
      }
    }
  }

  /** Takes in hand an account that is known to stand as it is stored. */
  hold(account: Account): void {
    if (this.#accounts.get(account.name)) return;
    this.#accounts.set(account.name, account);
    this.#asRead.set(account, { ...account });
  }

  /** Those that were there before the batch, as they stand now. */
  held(): Iterable<Account> {
    return this.#asRead.keys();
  }

  /** Books with copies of these accounts as they stand here, on which anything may be tried. */
  copy(names: readonly string[]): OpenBooks {
    const copy = new OpenBooks(this.#transaction, this.#bank, this.#today, this.#due);
    for (const name of names) {
      const account = this.peek(name);
      copy.#accounts.set(name, account && { ...account });
      if (this.isBlocked(name)) copy.#blockedBefore.add(name);
    }
    return copy;
  }

  /** Reads what opening the named accounts will need. */
  async prepareOpenings(names: readonly string[]): Promise<void> {
    if (names.length === 0) return;
    await this.load(names);
    this.#lastId ??= await lastAccountId(this.#transaction, this.#bank);
    const settings = await readOwnSettings(this.#transaction, this.#bank, names);
    this.#earlySettings = new Map([...this.#earlySettings, ...settings]);
  }

  /** Null where there is no such account. It may be blocked, and then its figures are not today's. */
  peek(name: string): Account | null {
    const account = this.#accounts.get(name);
    if (account === undefined) throw new NotLoaded(name);
    return account;
  }

  getEvenIfBlocked(name: string): Account {
    const account = this.peek(name);
    if (!account) throw new Refusal('unknown_account', `There is no account ${name}`);
    return account;
  }

  get(name: string): Account {
    const account = this.getEvenIfBlocked(name);
    if (this.isBlocked(name)) throw blockedRefusal(name);
    return account;
  }

  isBlocked(name: string): boolean {
    return this.#blockedBefore.has(name) || this.blocks.has(name);
  }

  block(block: Block): void {
    if (!this.blocks.has(block.account)) this.blocks.set(block.account, block);
  }

  /** For failed rules that nothing waits on: they refuse what was asked, and block nothing. */
  refuseFor({ account, message }: Fault): Refusal {
    this.blocks.delete(account);
    return new Refusal('rules_failed', message);
  }

  /** The id and the settings for the next account to be opened under this name. */
  slotFor(name: string): { id: number; settings: KeyChange[] | null } {
    if (this.#lastId === undefined) throw new Error('prepareOpenings must come before an opening');
    return { id: this.#lastId + this.opened.length + 1, settings: this.#earlySettings.get(name) ?? null };
  }

  add(opened: Opened): void {
    this.opened.push(opened);
    this.#accounts.set(opened.account.name, opened.account);
  }

  /** The accounts whose position must be written, and those whose own row must. */
  changed(): { positions: Account[]; standings: Account[] } {
    const [positions, standings]: [Account[], Account[]] = [[], []];
    for (const [account, before] of this.#asRead) {
      const isStandingChanged = standingChanged(before, account);
      if (isStandingChanged) standings.push(account);
      if (this.#withoutPosition.has(account)) continue;
      // Any change raises the position's version, which is all that a cascade checks.
      if (isStandingChanged || positionChanged(before, account)) positions.push(account);
    }
    return { positions: [...positions, ...this.opened.map(({ account }) => account)], standings };
  }

  /** Does for these accounts what the unfinished sweeps would, through the same code, so that none is waited for. */
  async #catchUp(names: readonly string[]): Promise<void> {
    // Only a cascade updates positions beside the sequence, so with none due there is nothing to lock.
    const lock = (): Promise<void> => lockPositions(this.#transaction, this.#bank, this.#today, names);
    for (const sweep of this.#due.sweeps) {
      if (sweep.kind === 'cascade') await lock();
      const decided = await this.#decide(sweep, names);
      await commitAccounts(this.#transaction, sweep, decided.lines, 'in_transaction');
    }
    if (this.#due.cascadeFollows) await lock();
  }

  /** A repeated step is looked for beforehand, since the key that refuses it would end the whole batch. */
  async #decide(sweep: Sweep, names: readonly string[]): Promise<Decided> {
    const healthy = names.filter((name) => !this.blocks.has(name));
    const decided = await decide(this.#transaction, sweep, { names: healthy });
    const repeats = await blocksForRepeats(this.#transaction, sweep, decided);
    for (const block of [...decided.blocks, ...repeats]) this.block(block);
    return repeats.length > 0 ? this.#decide(sweep, names) : decided;
  }
}

export function blockedRefusal(name: string): Refusal {
  return new Refusal('account_blocked', `${name} is blocked until its rules are fixed`);
}
