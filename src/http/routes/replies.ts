/** The shapes of commands' replies. */

import { z } from 'zod';
import { AccountView } from '../../postgres/accounts/views.js';
import { shown } from '../../values/shown.js';

/** What every command answers: its root, and the instant at which that stands. */
export const Caused = z.object({ cause_id: shown.id, at: shown.instant });

export const AccountChanged = Caused.extend(
  AccountView.pick({ account: true, product: true, status: true, balance: true, accrued: true }).shape,
).meta({ id: 'AccountChanged' });
