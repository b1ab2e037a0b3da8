/**
 * What a sweep has decided, as the arrays that `commit_accounts` takes. An account has a line for each of its
 * effects, or one if it has none. Each is written as it is decided, so that the collector never meets a whole shard.
 */

import type { ValueExpression } from 'slonik';
import { parkedRows } from '../../core/batch/changes.js';
import type { Account } from '../../core/runner/account.js';
import type { Cancellation, Effects } from '../../core/runner/effects.js';
import { POSITION_COLUMNS } from '../accounts/write.js';
import { ColumnArrays, type Columns } from '../driver/columns.js';
import { PARKED_COLUMNS } from '../events/continuations.js';
import { POSTING_COLUMNS } from '../ledger/postings.js';

/** What a cascade stores beside the position. */
export interface Applied {
  /** That of the position to replace, or null where it has not changed. */
  readonly version: number | null;
  readonly rules: string;
}

const APPLIED_COLUMNS: Columns<Applied> = {
  version: ['int4', ({ version }) => version],
  rules: ['text', ({ rules }) => rules],
};

const CANCELLATION_COLUMNS: Columns<Cancellation> = {
  account: ['text', ({ account }) => account],
  step: ['text', ({ step }) => step],
};

const FLAG: Columns<true> = { flag: ['bool', () => true] };

export class ShardRows {
  accounts = 0;
  #next = 0;
  readonly #follows = new ColumnArrays(FLAG);
  readonly #isFollowed = new ColumnArrays(FLAG);
  readonly #positions = new ColumnArrays(POSITION_COLUMNS, ['product', 'arrears']);
  readonly #applied = new ColumnArrays(APPLIED_COLUMNS);
  readonly #postings = new ColumnArrays(POSTING_COLUMNS, [
    'step',
    'value_date',
    'ledger_account',
    'rules',
    'rounding',
  ]);
  readonly #cancellations = new ColumnArrays(CANCELLATION_COLUMNS);
  readonly #parked = new ColumnArrays(PARKED_COLUMNS);

  /** The effects are the account's alone. */
  add(account: Account, effects: Effects, applied: Applied | null): void {
    const first = this.#next;
    if (applied) this.#applied.put(first, applied);
    for (const posting of effects.postings) this.#postings.put(this.#next++, posting);
    for (const cancellation of effects.cancellations) this.#cancellations.put(this.#next++, cancellation);
    if (effects.parked.length > 0) for (const row of parkedRows(effects)) this.#parked.put(this.#next++, row);
    if (this.#next === first) this.#next += 1;
    this.#positions.put(first, account);
    for (let line = first + 1; line < this.#next; line += 1) {
      this.#isFollowed.put(line - 1, true);
      this.#follows.put(line, true);
      this.#positions.put(line, account);
    }
    this.accounts += 1;
  }

  /** In the procedure's order. */
  values(): ValueExpression[] {
    const groups = [this.#follows, this.#isFollowed, this.#positions, this.#applied, this.#postings];
    return [...groups, this.#cancellations, this.#parked].flatMap((group) => group.values());
  }
}
