/** Every operation, by its name. One that is not here is on no surface. */

import { ACCOUNT_OPERATIONS } from './accounts.js';
import { ACTION_OPERATIONS } from './actions.js';
import { BANK_OPERATIONS } from './banks.js';
import { BOOKS_OPERATIONS } from './books.js';
import { CHANGE_OPERATIONS } from './changes.js';
import { CLOCK_OPERATIONS } from './clock.js';
import { CUSTOMER_OPERATIONS } from './customers.js';
import { FORK_OPERATIONS } from './forks.js';
import { GATE_OPERATIONS } from './gates.js';
import { HOLD_OPERATIONS } from './holds.js';
import { INSTANCE_OPERATIONS } from './instances.js';
import { LEDGER_OPERATIONS } from './ledger.js';
import type { Operation } from './operation.js';
import { ORDER_OPERATIONS } from './orders.js';
import { OUTBOX_OPERATIONS } from './outbox.js';
import { PAYMENT_OPERATIONS } from './payments.js';
import { QUOTE_OPERATIONS } from './quotes.js';
import { RISK_OPERATIONS } from './risk.js';
import { SCHEDULE_OPERATIONS } from './schedules.js';
import { TERMS_OPERATIONS } from './terms.js';
import { WHAT_IF_OPERATIONS } from './what-ifs.js';

export type Operations = typeof PAYMENT_OPERATIONS &
  typeof HOLD_OPERATIONS &
  typeof ORDER_OPERATIONS &
  typeof ACCOUNT_OPERATIONS &
  typeof CUSTOMER_OPERATIONS &
  typeof ACTION_OPERATIONS &
  typeof QUOTE_OPERATIONS &
  typeof GATE_OPERATIONS &
  typeof OUTBOX_OPERATIONS &
  typeof CHANGE_OPERATIONS &
  typeof TERMS_OPERATIONS &
  typeof INSTANCE_OPERATIONS &
  typeof CLOCK_OPERATIONS &
  typeof BOOKS_OPERATIONS &
  typeof LEDGER_OPERATIONS &
  typeof FORK_OPERATIONS &
  typeof WHAT_IF_OPERATIONS &
  typeof RISK_OPERATIONS &
  typeof BANK_OPERATIONS &
  typeof SCHEDULE_OPERATIONS;

/** The API tries their routes in order, so payments come first. */
export const OPERATIONS: Operations = {
  ...PAYMENT_OPERATIONS,
  ...HOLD_OPERATIONS,
  ...ORDER_OPERATIONS,
  ...ACCOUNT_OPERATIONS,
  ...CUSTOMER_OPERATIONS,
  ...ACTION_OPERATIONS,
  ...QUOTE_OPERATIONS,
  ...GATE_OPERATIONS,
  ...OUTBOX_OPERATIONS,
  ...CHANGE_OPERATIONS,
  ...TERMS_OPERATIONS,
  ...INSTANCE_OPERATIONS,
  ...CLOCK_OPERATIONS,
  ...BOOKS_OPERATIONS,
  ...LEDGER_OPERATIONS,
  ...FORK_OPERATIONS,
  ...WHAT_IF_OPERATIONS,
  ...RISK_OPERATIONS,
  ...BANK_OPERATIONS,
  ...SCHEDULE_OPERATIONS,
};

/** For a surface that treats them all alike. */
export const NAMED_OPERATIONS: readonly (readonly [name: string, operation: Operation])[] =
  Object.entries(OPERATIONS);
