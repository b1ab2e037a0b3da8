import type { Status } from '../../rules/intents.js';
import { LAST_READ, type KeyChange, type OwnHistory, type Point } from '../../rules/parameters/history.js';
import type { Day } from '../../values/calendar/day.js';
import type { Accrual } from '../../values/money/accrual.js';
import type { Amount } from '../../values/money/amount.js';
import type { State } from './state.js';

export type { Status };

/** False is no freeze, and true an ordinary one. */
export type Freeze = boolean | 'debits_only' | 'legal' | 'legal_debits_only';

/** An account with its position, as the runner reads and changes it in memory. */
export interface Account {
  readonly id: number;
  /** What users call it. */
  readonly name: string;
  readonly product: string;
  readonly opened: Day;
  linkedAccount: string | null;
  /** The version that runs it, such as `savings@1`. */
  rules: string;
  status: Status;
  /** Apart from the status, so that unfreezing cannot lift some other restriction. */
  frozen: Freeze;
  own: OwnHistory | null;
  /** The point up to which its rules have been told of changes; null where it was not read. */
  appliedTo: Point | null;
  balance: Amount;
  /** What its live holds reserve. Its rules never see this, so it is no part of its position. */
  held: Amount;
  accrued: Accrual;
  /** The interest of the day before, once the day rule has run. */
  earned: Accrual | null;
  arrears: Amount;
  /** `stateText` gives it as it is stored. */
  state: State;
}

/** An account as it stands before its rules have opened it. */
export function emptyAccount(
  given: Pick<
    Account,
    'id' | 'name' | 'product' | 'opened' | 'linkedAccount' | 'rules' | 'status' | 'own' | 'appliedTo'
  >,
): Account {
  const { id, name, product, opened, linkedAccount, rules, status, own, appliedTo } = given;
  return {
    id,
    name,
    product,
    opened,
    linkedAccount,
    rules,
    status,
    frozen: false,
    own,
    appliedTo,
    balance: 0n,
    held: 0n,
    accrued: 0n,
    earned: null,
    arrears: 0n,
    state: null,
  };
}

/** Users are shown a freeze in place of the status. */
export function shownStatus({ status, frozen }: Account): Status | 'frozen' {
  return frozen && status !== 'closed' ? 'frozen' : status;
}

/** What may change in an account. */
export type Changeable = Omit<Account, 'id' | 'name' | 'product' | 'opened'>;

/** Spelt out, since a spread of accounts that come in several shapes costs more than most rules do. */
export function copyOfChangeable(account: Account): Changeable {
  const {
    linkedAccount,
    rules,
    status,
    frozen,
    own,
    appliedTo,
    balance,
    held,
    accrued,
    earned,
    arrears,
    state,
  } = account;
  return {
    linkedAccount,
    rules,
    status,
    frozen,
    own,
    appliedTo,
    balance,
    held,
    accrued,
    earned,
    arrears,
    state,
  };
}

export function standingChanged(before: Changeable, after: Account): boolean {
  const { rules, status, frozen, linkedAccount, own, appliedTo } = before;
  return (
    rules !== after.rules ||
    status !== after.status ||
    frozen !== after.frozen ||
    linkedAccount !== after.linkedAccount ||
    own !== after.own ||
    appliedTo !== after.appliedTo
  );
}

export function positionChanged(before: Changeable, after: Account): boolean {
  const { balance, accrued, arrears, state } = before;
  return (
    balance !== after.balance ||
    accrued !== after.accrued ||
    arrears !== after.arrears ||
    state !== after.state
  );
}

const NO_SETTINGS: readonly KeyChange[] = [];

export function ownHistory(opening: string | null, settings: readonly KeyChange[] | null): OwnHistory | null {
  return opening === null && settings === null
    ? null
    : { opening, settings: settings ?? NO_SETTINGS, [LAST_READ]: undefined };
}
