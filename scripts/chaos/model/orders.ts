/** Standing orders that count in days and do not roll, from docs/standing-orders.md. False is a refusal. */

import type { Ledger } from './account.js';
import { DAY_MS } from './calendar.js';
import type { Payments } from './payments.js';
import type { OrderAct } from './terms.js';

const SECOND_TRY_MS = 14 * 3_600_000;

type Order = (OrderAct & { kind: 'order' }) & {
  readonly seniority: number;
  /** How many of its dates have come, or been skipped. */
  passed: number;
  isCancelled: boolean;
};

/** Parks a step. Those of one instant run in the order of their `rank`. */
type Park = (at: number, rank: string, step: () => void) => void;

export class Orders {
  readonly #orders = new Map<string, Order>();

  constructor(
    private readonly ledger: Ledger,
    private readonly payments: Payments,
    private readonly park: Park,
  ) {}

  apply(act: OrderAct): boolean {
    if (act.kind === 'order') {
      const order = { ...act, seniority: this.#orders.size, passed: 0, isCancelled: false };
      this.#orders.set(act.order, order);
      this.#awaitDate(order);
      return Date.parse(act.first) >= this.ledger.today;
    }
    const order = this.#orders.get(act.order);
    if (!order || order.isCancelled) return false;
    if (act.kind === 'cancel_order') return (order.isCancelled = true);
    order.passed += 1;
    this.#awaitDate(order);
    return order.passed <= order.count;
  }

  #awaitDate(order: Order): void {
    const { passed, first, days, count } = order;
    const date = Date.parse(first) + passed * days * DAY_MS;
    if (passed >= count) return;
    this.#at(Math.max(this.ledger.calendar.instantOf(date), this.ledger.now), order, date, () => {
      if (order.passed !== passed) return;
      order.passed += 1;
      this.#awaitDate(order);
      this.#tryToPay(order, date);
    });
  }

  #tryToPay(order: Order, date: number): void {
    const { ledger } = this;
    const { calendar, now, today } = ledger;
    if (this.payments.pay('', { legs: [order] })) return;
    const second = calendar.instantOf(today + SECOND_TRY_MS);
    if (now < second || today < date + order.retry_days * DAY_MS)
      return this.#at(now < second ? second : calendar.midnightAfter(now), order, date, () =>
        this.#tryToPay(order, date),
      );
    ledger.tell('standing_order.failed');
    ledger.find(order.from)?.chargeUnpaid();
  }

  #at(at: number, order: Order, date: number, step: () => void): void {
    const rank = `${date} ${order.from} ${String(order.seniority).padStart(9, '0')}`;
    this.park(at, rank, () => order.isCancelled || step());
  }
}
