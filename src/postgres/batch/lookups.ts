/** How each thing that the core may ask about is read. Accounts and keys are read by the loader itself. */

import type { AnswerOf, KeyOf, LookupKind } from '../../core/store.js';
import type { Day } from '../../values/calendar/day.js';
import { readHistory } from '../accounts/history.js';
import { readLastPosition } from '../accounts/last-position.js';
import { readProductBalance } from '../accounts/read.js';
import { isFrozenByService, readAccountsOf, readDependants, readOwnTracking } from '../accounts/standing.js';
import { lastAccountId } from '../accounts/write.js';
import type { Bank } from '../bank/bank.js';
import { NO_HOLDINGS } from '../../core/customers/customer.js';
import { readHolders, readHoldings, readStandings } from '../customers/store.js';
import type { Session } from '../driver/pool.js';
import { readRolling } from '../events/continuations.js';
import { readAccountOfInstance, readLastActive, readRunning } from '../events/instances.js';
import { findRootWithSource } from '../events/roots.js';
import { readBlockedOpening } from '../events/staged-rows.js';
import { readHolds, readLiveHolds } from '../holds/holds.js';
import { readCorrected } from '../ledger/corrections.js';
import { isLedgerAccountUsed, readDeferredPayments, readPastPayment } from '../ledger/payments.js';
import { readPastPosting } from '../ledger/postings.js';
import { readOrder } from '../orders/orders.js';
import { readUnchosen } from '../parameters/collection.js';
import { readOwnSettings, readPastSetting } from '../parameters/store.js';

type Reader<Kind extends LookupKind> = (
  session: Session,
  bank: Bank,
  keys: readonly KeyOf<Kind>[],
  today: Day,
) => Promise<(key: KeyOf<Kind>) => AnswerOf<Kind>>;

export type ReadKind = Exclude<LookupKind, 'account' | 'key'>;

export const READERS: { readonly [Kind in ReadKind]: Reader<Kind> } = {
  blockedOpening: singly(readBlockedOpening),
  lastAccountId: singly(lastAccountId),
  earlySettings: together(readOwnSettings, null),
  lastPosition: singly(readLastPosition),
  dependants: singly(readDependants),
  customer: together(readStandings, null),
  holders: singly(readHolders),
  holdings: together(readHoldings, NO_HOLDINGS),
  ownTracking: singly(readOwnTracking),
  isFrozenByService: singly(isFrozenByService),
  lastActive: together(readLastActive, null),
  isLedgerAccountUsed: singly(isLedgerAccountUsed),
  accountsOf: singly(readAccountsOf),
  productBalance: singly(readProductBalance),
  unchosenProducts: singly(readUnchosen),
  instances: together(readRunning, []),
  accountOfInstance: singly(readAccountOfInstance),
  posting: singly(readPastPosting),
  payment: singly(readPastPayment),
  deferredPayments: singly(readDeferredPayments),
  hold: together(readHolds, null),
  liveHolds: singly(readLiveHolds),
  order: singly(readOrder),
  rolling: singly(readRolling),
  setting: singly(readPastSetting),
  corrected: singly(readCorrected),
  history: singly(readHistory),
  rootWithSource: singly(findRootWithSource),
};

type Read<Key, Answer> = (session: Session, bank: Bank, key: Key, today: Day) => Promise<Answer>;

/** For what a batch asks about many of. `otherwise` answers for a key that has no row. */
function together<Key, Answer, Otherwise>(
  read: Read<readonly Key[], ReadonlyMap<Key, Answer>>,
  otherwise: Otherwise,
): Read<readonly Key[], (key: Key) => Answer | Otherwise> {
  return async (...given) => {
    const answers = await read(...given);
    return (key) => answers.get(key) ?? otherwise;
  };
}

/** For what a command asks about one of. */
function singly<Key, Answer>(read: Read<Key, Answer>): Read<readonly Key[], (key: Key) => Answer> {
  return async (session, bank, keys, today) => {
    const answers = new Map<Key, Answer>();
    for (const key of keys) answers.set(key, await read(session, bank, key, today));
    return (key) => answers.get(key) as Answer;
  };
}
