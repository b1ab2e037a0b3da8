/** Every page of a bank. One that is not here does not exist. */

import type { Page } from '../page.js';
import { ACCOUNT_PAGES } from './accounts.js';
import { deliveries } from './deliveries.js';
import { CUSTOMER_PAGES } from './customers.js';
import { EVENT_PAGES } from './events.js';
import { fleet } from './fleet.js';
import { INBOX_PAGES } from './inbox.js';
import { LEDGER_PAGES } from './ledger.js';
import { overview } from './overview.js';
import { PRODUCT_PAGES } from './products.js';
import { RISK_PAGES } from './risk.js';
import { WHAT_IF_PAGES } from './what-if.js';

export const PAGES: readonly Page[] = [
  overview,
  ...EVENT_PAGES,
  ...CUSTOMER_PAGES,
  ...ACCOUNT_PAGES,
  ...PRODUCT_PAGES,
  ...LEDGER_PAGES,
  ...INBOX_PAGES,
  deliveries,
  ...WHAT_IF_PAGES,
  ...RISK_PAGES,
  fleet,
];

const NO_WORKFLOW_PAGE = 'The console has no page for workflows; their questions are in the inbox';
const TAKES_A_FILE = 'Its input is a file';

/** Why each of these changes has no form. Every other is named on a page. */
export const WITHOUT_FORM: Readonly<Record<string, string>> = {
  pay_batch: TAKES_A_FILE,
  apply: TAKES_A_FILE,
  try_apply: TAKES_A_FILE,
  add_schedule: 'The forms `fork` and `measure` can each be sent as a schedule',
  what_if: 'The form `fork` has boxes for each case',
  risk: 'The form `measure` has boxes for each product',
  start_instance: NO_WORKFLOW_PAGE,
  cancel_instance: NO_WORKFLOW_PAGE,
  remove_endpoint: 'It goes with a change to the environment of the workers',
};
