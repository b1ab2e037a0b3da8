/**
 * A loan in arrears tries its linked account every day, and nearly always in vain. No built-in product looks at the
 * day or the accrual to refuse a debit, so while both accounts stand as they did, the try need not be made. A change
 * to terms or holidays counts too, since it moves the point up to which a loan has been told.
 */

import { isBuiltIn } from '../../rules/catalogue.js';
import type { Day } from '../../values/calendar/day.js';
import type { Batch } from '../batch/batch.js';
import { copyOfChangeable, standingChanged, type Account, type Changeable } from '../runner/account.js';

export interface VainTry {
  /** The first day on which the loan would answer otherwise of its own accord. */
  readonly until: Day;
  /** A bank in memory changes an account in place. */
  readonly parties: readonly { readonly account: Account; readonly before: Changeable }[];
}

/** Of a continuation that has just been put off. Null unless built-in rules run both accounts. */
export function vainTryOf({ accounts, bank }: Batch, loan: Account, until: Day): VainTry | null {
  const linked = loan.linkedAccount === null ? null : accounts.peek(loan.linkedAccount);
  if (!linked || ![loan, linked].every(({ rules }) => isBuiltIn(bank.catalogue.product(rules)))) return null;
  return {
    until,
    parties: [loan, linked].map((account) => ({ account, before: copyOfChangeable(account) })),
  };
}

export function isVainAgain({ until, parties }: VainTry, today: Day): boolean {
  return today < until && parties.every(standsAsBefore);
}

function standsAsBefore({ account, before }: VainTry['parties'][number]): boolean {
  const { balance, held, state } = before;
  const isSame = account.balance === balance && account.held === held && account.state === state;
  return isSame && !standingChanged(before, account);
}
