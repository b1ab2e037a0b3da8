/** Every page of a bank. One that is not here does not exist. */

import type { Page } from '../page.js';
import { ACCOUNT_PAGES } from './accounts.js';
import { EVENT_PAGES } from './events.js';
import { INBOX_PAGES } from './inbox.js';
import { overview } from './overview.js';
import { PRODUCT_PAGES } from './products.js';

export const PAGES: readonly Page[] = [
  overview,
  ...EVENT_PAGES,
  ...ACCOUNT_PAGES,
  ...PRODUCT_PAGES,
  ...INBOX_PAGES,
];
