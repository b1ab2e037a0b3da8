/** What a test reads back: decimal strings and ISO dates, under the names that exports use. */

import { stateText } from '../core/runner/state.js';
import type { Account, Status } from '../core/runner/account.js';
import type { Posting } from '../core/runner/effects.js';
import { formatDay, formatInstant } from '../values/calendar/day.js';
import { formatAccrual } from '../values/money/accrual.js';
import { formatAmount, type Currency } from '../values/money/amount.js';
import type { Json } from '../values/json.js';

export interface AccountView {
  readonly status: Status;
  readonly rules: string;
  readonly balance: string;
  readonly accrued: string;
  readonly arrears: string;
  /** As stored: bigints are text. */
  readonly state: Json;
}

export interface CustomerView {
  readonly name: string | null;
  readonly metadata: Json;
  readonly verified: boolean;
  readonly erased: boolean;
  /** The ids of those that they hold. */
  readonly accounts: readonly string[];
}

export interface PostingView {
  readonly at: string;
  readonly value_date: string;
  readonly step: string;
  readonly amount: string;
  readonly balance: string;
  readonly ledger_account: string;
  /** The figures that its rules recorded, if any, such as an instalment's split. */
  readonly basis?: Json;
}

export interface RefusalView {
  readonly at: string;
  readonly code: string;
  readonly detail: string;
}

export interface QuestionView {
  readonly step: string;
  readonly question: string;
  readonly details: Json;
}

export interface MessageView {
  readonly at: string;
  readonly type: string;
  readonly data: Json;
  /** `draft` or `action`, where a real bank would hold it for approval. */
  readonly held_as: string | null;
}

export function accountView(account: Account, currency: Currency): AccountView {
  return {
    status: account.status,
    rules: account.rules,
    balance: formatAmount(account.balance, currency),
    accrued: formatAccrual(account.accrued, currency),
    arrears: formatAmount(account.arrears, currency),
    state: JSON.parse(stateText(account.state) ?? '{}') as Json,
  };
}

export function postingView(posting: Posting, currency: Currency): PostingView {
  return {
    at: formatInstant(posting.context.now),
    value_date: formatDay(posting.valueDate),
    step: posting.step,
    amount: formatAmount(posting.amount, currency),
    balance: formatAmount(posting.balance, currency),
    ledger_account: posting.ledgerAccount,
    ...(posting.basis !== null && { basis: JSON.parse(posting.basis) as Json }),
  };
}
