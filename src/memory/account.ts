import { NO_HOLDERS } from '../core/customers/customer.js';
import type { Opened } from '../core/record.js';
import type { Account } from '../core/runner/account.js';
import type { Day } from '../values/calendar/day.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Position, Positions } from './positions.js';

/** What an account's row has beside the account. */
export interface AccountRow extends Opened {
  readonly firstDay: Day;
  lastDay: Day | null;
  lastActive: Day;
  isFrozenByService: boolean;
}

export class MemoryAccount implements AccountRow {
  readonly position: Position;
  readonly cause: number;
  /** `MemoryCustomers` sets them. */
  holders = NO_HOLDERS;
  readonly accruedIn: Accrual;
  readonly firstDay: Day;
  lastDay: Day | null;
  lastActive: Day;
  isFrozenByService: boolean;
  readonly #positions: Positions;

  constructor(positions: Positions, row: AccountRow) {
    this.#positions = positions;
    this.position = positions.add(row.account);
    this.cause = row.cause;
    this.accruedIn = row.accruedIn;
    this.firstDay = row.firstDay;
    this.lastDay = row.lastDay;
    this.lastActive = row.lastActive;
    this.isFrozenByService = row.isFrozenByService;
  }

  /** As it stands today, only to be read. */
  get account(): Account {
    return this.#positions.current(this.position);
  }
}
