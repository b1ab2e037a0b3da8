/** Hands what a sweep has decided to the procedure `commit_accounts`, in one round trip. */

import { sql } from 'slonik';
import { arrayOf, arraysOf, asDate, asTimestamp, commas, type Columns } from '../../db/columns.js';
import type { Session } from '../../db/pool.js';
import { POSITION_COLUMNS } from '../accounts/write.js';
import { table } from '../bank.js';
import { PARKED_COLUMNS, parkedRows, type ParkedRow } from '../events/continuations.js';
import { POSTING_COLUMNS } from '../ledger/postings.js';
import type { Account } from '../runner/account.js';
import type { Cancellation, Effects, Posting } from '../runner/effects.js';
import type { Sweep } from './sweep.js';

export interface Decisions {
  readonly accounts: readonly Account[];
  /** For a cascade: the version of each position to replace, or null where it has not changed. */
  readonly versions: readonly (number | null)[];
  /** In the accounts' order. */
  readonly effects: Effects;
}

/**
 * `alone` and `beside_others` commit after each account. `alone` is the quicker, and may throw at a position
 * that someone else has written. `in_transaction` joins the session's own.
 */
export type Manner = 'alone' | 'beside_others' | 'in_transaction';

const CANCELLATION_COLUMNS: Columns<Cancellation> = {
  account: ['text', ({ account }) => account],
  step: ['text', ({ step }) => step],
};

/** Resolves to the number of accounts. */
export function commitAccounts(
  session: Session,
  { bank, kind, occasion }: Sweep,
  decisions: Decisions,
  manner: Manner,
): Promise<number> {
  const count = decisions.accounts.length;
  if (count === 0) return Promise.resolve(0);
  const lines = linesOf(decisions);
  const isPass = kind === 'pass';
  const arrays = [
    arrayOf('bool', lines.follows),
    arrayOf('bool', lines.follows.slice(1)),
    ...arraysOf(lines.accounts, POSITION_COLUMNS),
    arrayOf('int4', lines.versions),
    arrayOf('text', isPass ? [] : lines.accounts.map(({ rules }) => rules)),
    ...arraysOf(lines.postings, POSTING_COLUMNS),
    ...arraysOf(lines.cancellations, CANCELLATION_COLUMNS),
    ...arraysOf(lines.parked, PARKED_COLUMNS),
  ];
  const { cause, event, at, today, ordinal } = occasion;
  const call = sql.unsafe`
    call ${table(bank, 'commit_accounts')}(${manner !== 'in_transaction'}, ${isPass && manner === 'alone'},
      ${cause}, ${event}, ${asTimestamp(at)}, ${asDate(today)}, ${isPass ? null : ordinal}, ${commas(arrays)})`;
  return session.query(call).then(() => count);
}

/** An account has a line for each of its effects, or one if it has none. Each list stops at its last use. */
class Lines {
  readonly accounts: Account[] = [];
  /** True on every line of an account but its first. */
  readonly follows: (true | null)[] = [];
  readonly versions: (number | null)[] = [];
  readonly postings: (Posting | null)[] = [];
  readonly cancellations: (Cancellation | null)[] = [];
  readonly parked: (ParkedRow | null)[] = [];

  add<Effect>(account: Account, list: (Effect | null)[], effect: Effect): void {
    if (this.accounts.at(-1) === account) this.note(this.follows, true);
    this.note(list, effect);
    this.accounts.push(account);
  }

  /** Puts a value on the line that comes next. */
  note<Value>(list: (Value | null)[], value: Value): void {
    while (list.length < this.accounts.length) list.push(null);
    list.push(value);
  }
}

function linesOf({ accounts, versions, effects }: Decisions): Lines {
  const lines = new Lines();
  const placers = [
    placer(lines, lines.postings, effects.postings, ({ account }) => account.name),
    placer(lines, lines.cancellations, effects.cancellations, ({ account }) => account),
    placer(lines, lines.parked, parkedRows(effects), ({ account }) => account),
  ];
  accounts.forEach((account, index) => {
    const version = versions[index] ?? null;
    if (version !== null) lines.note(lines.versions, version);
    for (const place of placers) place(account);
    if (lines.accounts.at(-1) !== account) lines.accounts.push(account);
  });
  return lines;
}

/** A function that gives lines to an account's effects of one kind, when called for each account in turn. */
function placer<Effect>(
  lines: Lines,
  list: (Effect | null)[],
  effects: readonly Effect[],
  nameOf: (effect: Effect) => string,
): (account: Account) => void {
  let next = 0;
  return (account) => {
    for (let effect = effects[next]; effect && nameOf(effect) === account.name; effect = effects[++next])
      lines.add(account, list, effect);
  };
}
