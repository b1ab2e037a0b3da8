/**
 * Decides a batch that calls on plugins under one timer, since a timer for each call would cost more than the rules.
 * A timer may stop the work anywhere, so nothing of the store changes under it but accounts, which can be put back.
 */

import type { Batch } from '../core/batch/batch.js';
import { isRow, runItems, type Item } from '../core/due/items.js';
import { copyOfChangeable, type Account, type Changeable } from '../core/runner/account.js';
import { NotLoaded } from '../core/runner/fault.js';
import type { AnswerOf, KeyOf, LookupKind, Store } from '../core/store.js';
import { isBuiltIn } from '../rules/catalogue.js';
import { underOneTimer } from '../rules/guard.js';
import type { MemoryStore } from './store.js';

/** Undefined where no item seems to need a plugin, or the timer ended. The accounts are then as they were. */
export function decideUnderOneTimer(
  store: MemoryStore,
  begin: (store: Store) => Batch,
  items: readonly Item[],
): { batch: Batch; ran: number } | undefined {
  const { catalogue } = store.terms.rulebook;
  const accounts = items.flatMap(namesIn).flatMap((name) => (name && store.read('account', name)) || []);
  if (!items.some(mayRunAnyRules) && accounts.every(({ rules }) => isBuiltIn(catalogue.product(rules))))
    return undefined;
  for (const { linkedAccount } of accounts) if (linkedAccount !== null) store.read('account', linkedAccount);

  const before = new Map<Account, Changeable>();
  let asleep = '';
  function read<Kind extends LookupKind>(kind: Kind, key: KeyOf<Kind>): AnswerOf<Kind> {
    const position = kind === 'account' ? store.accounts.get(key as string)?.position : undefined;
    if (position?.isAsleep) throw new NotLoaded((asleep = position.account.name), () => Promise.resolve());
    if (position && !before.has(position.account))
      before.set(position.account, copyOfChangeable(position.account));
    return store.read(kind, key);
  }

  const batch = begin({ read, eventIds: store.eventIds, gateIds: store.gateIds });
  const deciding = runItems(batch, items);
  for (let step; (step = underOneTimer(() => deciding.next()));) {
    if (step.done) return { batch, ran: step.value };
    store.read('account', asleep);
  }
  for (const [account, copy] of before) Object.assign(account, copy);
  return undefined;
}

/** The accounts that an item is sure to need. */
function namesIn(item: Item): (string | null)[] {
  if (item.kind === 'payment') return [item.from, item.to];
  return 'account' in item ? [item.account] : [];
}

function mayRunAnyRules(item: Item): boolean {
  return isRow(item) ? item.kind === 'opening' || item.kind === 'instance' : item.workflow !== null;
}
