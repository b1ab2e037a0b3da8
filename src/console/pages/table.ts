/** Every page of a bank. One that is not here does not exist. */

import type { Page } from '../page.js';
import { ACCOUNT_PAGES } from './accounts.js';
import { EVENT_PAGES } from './events.js';
import { fleet } from './fleet.js';
import { INBOX_PAGES } from './inbox.js';
import { overview } from './overview.js';
import { PRODUCT_PAGES } from './products.js';
import { WHAT_IF_PAGES } from './what-if.js';

export const PAGES: readonly Page[] = [
  overview,
  ...EVENT_PAGES,
  ...ACCOUNT_PAGES,
  ...PRODUCT_PAGES,
  ...INBOX_PAGES,
  ...WHAT_IF_PAGES,
  fleet,
];
