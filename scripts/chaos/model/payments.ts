/** Payments, their reversals and holds, from docs/payments.md and docs/holds.md. False is a refusal. */

import type { Account, Ledger } from './account.js';
import { beyond, pence } from './fraction.js';
import type { HoldAct, Payment } from './terms.js';

const DAYS_TO_EXPIRY = 7;

interface Movement {
  readonly payer: Account | undefined;
  readonly payee: Account | undefined;
  amount: bigint;
}

/** A payment, less whatever has been reversed. */
interface Made {
  readonly legs: readonly Movement[];
  readonly valueDay?: number | undefined;
}

interface Hold extends Movement {
  readonly payer: Account;
  captured: bigint;
  status: 'held' | 'captured' | 'lapsed';
}

export class Payments {
  readonly #ledger: Ledger;
  readonly #atExpiry: (at: number, step: () => void) => void;
  readonly #made = new Map<string, Made>();
  readonly #holds = new Map<string, Hold>();

  constructor(ledger: Ledger, atExpiry: (at: number, step: () => void) => void) {
    this.#ledger = ledger;
    this.#atExpiry = atExpiry;
  }

  pay(key: string, { legs, force = false, value_date }: Payment): boolean {
    const ledger = this.#ledger;
    if (legs.some(({ from, to }) => [from, to].some((name) => name && !ledger.find(name)))) return false;
    const movements = legs.map(({ from, to, amount }) => ({
      payer: ledger.find(from),
      payee: ledger.find(to),
      amount: pence(amount),
    }));
    return this.#make(
      key,
      { legs: movements, valueDay: value_date ? Date.parse(value_date) : undefined },
      force,
    );
  }

  reverse(key: string, pounds: string | undefined): boolean {
    const { legs = [], valueDay } = this.#made.get(key) ?? {};
    const back = legs.toReversed().map((leg) => {
      const amount = pounds ? pence(pounds) : leg.amount;
      leg.amount -= amount;
      return { payer: leg.payee, payee: leg.payer, amount };
    });
    if (back.length === 0 || legs.some(({ amount }) => amount < 0n)) return false;
    return this.#move({ legs: back, valueDay }, false, 'payment.reversed');
  }

  hold(act: HoldAct): boolean {
    if (act.kind === 'hold') return this.#place(act);
    const hold = this.#holds.get(act.hold);
    if (!hold) return false;
    if (act.kind === 'capture') return this.#capture(hold, act);
    if (hold.status !== 'held') return false;
    if (act.kind === 'void') return this.#change(hold, { status: 'lapsed' });
    const amount = pence(act.amount);
    if (amount < hold.captured || (amount > hold.amount && !hold.payer.canPay(amount - hold.amount)))
      return false;
    return this.#change(hold, { amount, status: amount === hold.captured ? 'captured' : 'held' });
  }

  #place({ hold: key, account, to, amount: pounds, expires_at }: HoldAct & { kind: 'hold' }): boolean {
    const ledger = this.#ledger;
    const [payer, payee, amount] = [ledger.find(account), ledger.find(to), pence(pounds)];
    if (payer === payee || !payer?.canPay(amount)) return false;
    const hold: Hold = { payer, payee, amount, captured: 0n, status: 'held' };
    this.#holds.set(key, hold);
    payer.held += amount;
    ledger.tell('hold.placed');
    const expiry = expires_at
      ? Date.parse(expires_at)
      : ledger.calendar.daysAfter(ledger.now, DAYS_TO_EXPIRY);
    this.#atExpiry(expiry, () => hold.status === 'held' && this.#change(hold, { status: 'lapsed' }));
    return true;
  }

  #capture(hold: Hold, { payment, amount: pounds, final, force }: HoldAct & { kind: 'capture' }): boolean {
    const amount = pounds ? pence(pounds) : hold.amount - hold.captured;
    const [captured, excess] = [hold.captured + amount, beyond(amount, remainingOf(hold))];
    if (hold.status === 'captured') return false;
    if (!force && (hold.status === 'lapsed' || (excess > 0n && !hold.payer.canPay(excess)))) return false;
    this.#change(hold, { captured, status: final || captured >= hold.amount ? 'captured' : hold.status });
    return this.#make(payment, { legs: [{ payer: hold.payer, payee: hold.payee, amount }] }, true);
  }

  #change(hold: Hold, changes: Partial<Hold>): true {
    const wasHeld = hold.status === 'held';
    hold.payer.held -= remainingOf(hold);
    hold.payer.held += remainingOf(Object.assign(hold, changes));
    if (wasHeld) this.#ledger.tell(hold.status === 'held' ? 'hold.changed' : 'hold.ended');
    return true;
  }

  #make(key: string, made: Made, force: boolean): boolean {
    this.#made.set(key, made);
    return this.#move(made, force, 'payment.made');
  }

  /** A refusal of a later leg leaves the earlier ones made. The bank accepted them all, so the run has failed by then. */
  #move({ legs, valueDay }: Made, force: boolean, type: string): boolean {
    let isDeferred = false;
    // The funds for a value date are judged at each day's end, when all its legs have been made.
    const toCome = (payer: Account, from: number): bigint =>
      legs
        .slice(from)
        .reduce((sum, { payee, amount }) => (payee === payer && valueDay ? sum + amount : sum), 0n);
    for (const [n, { payer, payee, amount }] of legs.entries()) {
      if (payer === payee || amount === 0n || payee?.canReceive(amount) === false) return false;
      const needed = payer ? amount - toCome(payer, n) : 0n;
      if (payer && !(force || needed <= 0n ? payer.isOpen : payer.canPay(needed))) return false;
      if (payer) isDeferred = !payer.pay(amount, payee, valueDay);
      else payee?.receive(amount, valueDay);
    }
    if (valueDay !== undefined)
      for (const { payer, payee } of legs) for (const side of [payer, payee]) side?.correct();
    this.#ledger.tell(isDeferred ? 'payment.deferred' : type);
    return true;
  }
}

function remainingOf({ status, amount, captured }: Hold): bigint {
  return status === 'held' ? amount - captured : 0n;
}
