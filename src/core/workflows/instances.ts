/** The running instances that one batch has touched, kept as true as if each item had been stored at once. */

import type { Day } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import type { Json, Values } from '../../values/json.js';
import type { Payment } from '../record.js';
import type { Account } from '../runner/account.js';
import { cancels, Effects, type Mark } from '../runner/effects.js';
import { isSameWorkflow, type Instance } from '../runner/instance.js';
import type { Running, Store } from '../store.js';

/** A root's `data`. */
export interface InstanceData {
  readonly input: Values;
  /** It came from a scenario, or through a gate. */
  readonly approved: boolean;
}

export class Instances {
  readonly #store: Store;
  readonly #today: Day;
  readonly #byAccount = new Map<string, Map<number, Running>>();
  /** The accounts that the batch's payments have used. */
  readonly #active = new Set<Account | null>();
  #paymentsSeen = 0;

  constructor(store: Store, today: Day) {
    this.#store = store;
    this.#today = today;
  }

  /** Those that run on an account, by id. */
  on(account: string): Map<number, Running> {
    return entryOf(this.#byAccount, account, () => {
      return new Map(this.#store.read('instances', account).map((each) => [each.instance.id, each]));
    });
  }

  get(account: string, id: number): Running | undefined {
    return this.on(account).get(id);
  }

  isRunning(account: string, workflow: string): boolean {
    return [...this.on(account).values()].some(({ instance }) => isSameWorkflow(instance.workflow, workflow));
  }

  /** `payments` are all that the batch has accepted so far. */
  lastActive(account: Account, payments: readonly Payment[]): Day {
    for (const payment of payments.slice(this.#paymentsSeen))
      for (const each of activeIn(payment)) this.#active.add(each);
    this.#paymentsSeen = payments.length;
    return this.#active.has(account)
      ? this.#today
      : (this.#store.read('lastActive', account.name) ?? this.#today);
  }

  /** Takes in one turn: the step that ran, and the effects since `mark`. */
  note(instance: Instance, ran: string | null, { parked, cancellations }: Effects, mark: Mark): void {
    const { id, account } = instance;
    const since = cancellations.slice(mark.cancellations).filter((each) => each.account === account);
    const stands = (step: string, index: number): boolean =>
      !since.some((each) => index < each.parkedBefore && cancels(each, step, id));

    const steps = (this.get(account, id)?.steps ?? []).filter(({ step }) => step !== ran && stands(step, -1));
    parked.slice(mark.parked).forEach(({ workflow, step, data }, index) => {
      if (workflow === null || !stands(step, mark.parked + index)) return;
      steps.push({ step, data: JSON.parse(data ?? 'null') as Json });
    });
    if (steps.length > 0) this.on(account).set(id, { instance, steps });
    else this.on(account).delete(id);
  }
}

/** The accounts for which a payment counts as activity. */
export function activeIn({ payer, payee, deferred, reverses, parties }: Payment): readonly Account[] {
  if (reverses !== null) return [];
  return parties ?? [payer, deferred ? null : payee].filter((account) => account !== null);
}
