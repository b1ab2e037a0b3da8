/**
 * What a bank's next transaction of payments will read, if nothing but the last one has happened: the next holding
 * of the lock, the next ids, nothing due, and keys that are all new.
 */

import type { Bank } from '../bank.js';
import { isSameHolding, nextHolding } from '../clock/clock.js';
import type { Batch } from '../../core/batch/batch.js';
import { isQuiet, planFor, type Start } from './start.js';

/** How many in a row must come true before one is acted on. Where several processes pay, that seldom happens. */
const TRUSTED_AFTER = 16;

/** A false one costs a connection and the accounts that were carried over, so the next is put off for this long. */
const DISTRUSTED_MS = 5000;

/** A coordinator takes the lock to move a wall clock that has stood for a second. */
const FRESH_MS = 800;

const forecasts = new WeakMap<Bank, Forecast>();

export class Forecast {
  readonly #bank: Bank;
  #last: Start | null = null;
  #followedAt = 0;
  #streak = 0;
  #distrustedUntil = 0;

  private constructor(bank: Bank) {
    this.#bank = bank;
  }

  static of(bank: Bank): Forecast {
    const forecast = forecasts.get(bank) ?? new Forecast(bank);
    forecasts.set(bank, forecast);
    return forecast;
  }

  get isTrusted(): boolean {
    return this.#streak >= TRUSTED_AFTER && performance.now() >= this.#distrustedUntil;
  }

  /** Notes where a transaction has left the bank. One that did more than move money leaves no forecast. */
  follow(start: Start, { now, runner, gates, books }: Batch): void {
    const { count, postings } = runner.draft.effects;
    const isPlain = count === postings.length && gates.opened.length + books.blocks.size === 0;
    this.#last = isPlain ? { ...start, timeline: { ...start.timeline, now } } : null;
    this.#followedAt = performance.now();
  }

  /** The forecast for so many payments, if there is one. There is no other until a transaction is followed. */
  take(payments: number): Start | null {
    const last = this.#last;
    this.forget();
    if (!last || performance.now() - this.#followedAt > FRESH_MS) return null;
    const { timeline, holding } = last;
    const plan = planFor(this.#bank, timeline);
    if (typeof plan === 'string' || plan.hasSweeps) return null;
    const nextId = (last.ids.at(-1) ?? 0) + 1;
    return {
      timeline,
      plan,
      holding: nextHolding(holding),
      ids: Array.from({ length: payments }, (_, index) => nextId + index),
      used: { stored: [], paid: [] },
    };
  }

  /** Whether a forecast came true. */
  score(foreseen: Start | null, found: Start): boolean {
    const isTrue = foreseen !== null && bearsOut(found, foreseen);
    this.#streak = isTrue ? this.#streak + 1 : 0;
    return isTrue;
  }

  forget(): void {
    this.#last = null;
  }

  distrust(): void {
    this.forget();
    this.#distrustedUntil = performance.now() + DISTRUSTED_MS;
  }
}

/** The clock is written only under the lock, and the last holder changed no more of it than its instant. */
function bearsOut(found: Start, foreseen: Start): boolean {
  const { holding, ids, used } = found;
  return (
    isSameHolding(holding, foreseen.holding) &&
    isQuiet(found) &&
    ids.every((id, index) => id === foreseen.ids[index]) &&
    used.stored.length + used.paid.length === 0
  );
}
