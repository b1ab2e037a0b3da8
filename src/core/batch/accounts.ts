/** The accounts that one batch has touched, each with a copy of how it stood before. */

import type { Catalogue } from '../../rules/catalogue.js';
import { Refusal } from '../../values/errors.js';
import type { Block, Opened } from '../record.js';
import {
  copyOfChangeable,
  positionChanged,
  standingChanged,
  type Account,
  type Changeable,
} from '../runner/account.js';
import { Fault } from '../runner/fault.js';
import { dependsOn, refuseIfClosed } from '../runner/links.js';
import type { AnswerOf, Store } from '../store.js';
import type { Settled } from './changes.js';

export class BatchAccounts {
  /** Accounts that have failed in this batch. */
  readonly blocks: Map<string, Block>;
  readonly #store: Store;
  readonly #opened: Opened[];
  readonly #touched = new Map<string, AnswerOf<'account'>>();
  readonly #read: { readonly account: Account; readonly before: Changeable }[] = [];

  constructor(store: Store, opened: Opened[], blocks: Map<string, Block>) {
    this.#store = store;
    this.#opened = opened;
    this.blocks = blocks;
  }

  get size(): number {
    return this.#touched.size;
  }

  /** Null where there is no such account. It may be blocked, and then its figures are not today's. */
  peek(name: string): AnswerOf<'account'> {
    const touched = this.#touched.get(name);
    if (touched) return touched;
    const account = this.#store.read('account', name);
    if (!account) return null;
    this.#touched.set(name, account);
    this.#read.push({ account, before: copyOfChangeable(account) });
    return account;
  }

  getEvenIfBlocked(name: string): Account {
    const account = this.peek(name);
    if (!account) throw new Refusal('unknown_account', `There is no account ${name}`);
    return account;
  }

  get(name: string): Account {
    const account = this.getEvenIfBlocked(name);
    if (this.isBlocked(name, account)) throw blockedRefusal(name);
    return account;
  }

  getUnclosed(name: string): Account {
    const account = this.get(name);
    refuseIfClosed(account);
    return account;
  }

  isBlocked(name: string, account = this.peek(name)): boolean {
    return account?.blocked === true || (this.blocks.size > 0 && this.blocks.has(name));
  }

  block(block: Block): void {
    if (!this.blocks.has(block.account)) this.blocks.set(block.account, block);
  }

  /** For failed rules that nothing waits on: they refuse what was asked, and block nothing. */
  refuseFor({ account, message }: Fault): Refusal {
    this.blocks.delete(account);
    return new Refusal('rules_failed', message);
  }

  /** An account that moves money through its link to this one. */
  dependantOf(name: string, catalogue: Catalogue): string | null {
    const candidates = [
      ...this.#store.read('dependants', name),
      ...this.#opened.map(({ account }) => account.name),
    ];
    const stillDepends = (candidate: string): boolean => {
      const touched = this.#touched.get(candidate);
      return !touched || dependsOn(catalogue, touched, name);
    };
    return candidates.find(stillDepends) ?? null;
  }

  /** The id of the next account to open. */
  nextId(): number {
    return this.#store.read('lastAccountId', null) + this.#opened.length + 1;
  }

  add(opened: Opened): void {
    this.#opened.push(opened);
    this.#touched.set(opened.account.name, opened.account);
  }

  changed(): Pick<Settled, 'positions' | 'standings'> {
    const [positions, standings]: [Account[], Account[]] = [[], []];
    for (const { account, before } of this.#read) {
      const isStandingChanged = standingChanged(before, account);
      if (isStandingChanged || before.held !== account.held) standings.push(account);
      // Any change that rules can see raises the position's version, which is all that a cascade checks.
      if (isStandingChanged || positionChanged(before, account)) positions.push(account);
    }
    return { positions, standings };
  }
}

export function blockedRefusal(name: string): Refusal {
  return new Refusal('account_blocked', `${name} is blocked until its rules are fixed`);
}
