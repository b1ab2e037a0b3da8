/** The payments of a bank in memory, by their causes, with what a reversal needs to know of each. */

import type { Settled } from '../core/batch/changes.js';
import { ordinalOf } from '../core/ordinal.js';
import type { Payment, RefusalRow } from '../core/record.js';
import type { FailedPayment } from '../core/runner/effects.js';
import type { PastPayment } from '../core/store.js';
import type { Basis } from '../rules/intents.js';
import { Refusal } from '../values/errors.js';
import type { Amount } from '../values/money/amount.js';
import type { MemoryEvents } from './events.js';

interface MemoryPayment extends Payment {
  reversed: Amount;
  reversedBy: number | null;
  notedOnLegs: Record<string, Basis> | null;
  notedByPayer: string | null;
  notedByPayee: string | null;
}

function isPaid(step: string): boolean {
  return step.startsWith('payment') || step.startsWith('standing_order.');
}

export class MemoryPayments extends Map<number, MemoryPayment> {
  keep({ payments, postings }: Settled): void {
    for (const payment of payments) {
      const untouched = {
        reversed: 0n,
        reversedBy: null,
        notedOnLegs: null,
        notedByPayer: null,
        notedByPayee: null,
      };
      this.set(payment.cause, Object.assign(untouched, payment));
      const original = payment.reverses === null ? undefined : this.get(payment.reverses);
      if (original) original.reversed += payment.amount;
      if (original && original.reversed === original.amount) original.reversedBy = payment.cause;
    }
    for (const { context, step, account, amount, basis } of postings) {
      const payment = basis !== null && isPaid(step) && this.get(context.cause);
      if (!payment) continue;
      if (step === 'payment' || !step.startsWith('payment'))
        payment[account === payment.payer ? 'notedByPayer' : 'notedByPayee'] = basis;
      else
        (payment.notedOnLegs ??= {})[`${step} ${amount < 0n ? 'payer' : 'payee'}`] = JSON.parse(
          basis,
        ) as Basis;
    }
  }

  /** A deferred payment that fails is listed among the refusals. */
  refusalsFor(failures: readonly FailedPayment[]): RefusalRow[] {
    return failures.flatMap(({ payment: id, payer, at, code, detail }): RefusalRow[] => {
      const payment = this.get(id);
      if (!payment?.deferred) return [];
      const movement = { from: payer.name, to: payment.payee?.name ?? null, amount: payment.amount };
      const point = { at, ordinal: ordinalOf('continuation', id) };
      return [{ ...point, ...movement, kind: 'payment', refusal: new Refusal(code, detail) }];
    });
  }

  past(id: number, events: MemoryEvents): PastPayment | null {
    const payment = this.get(id);
    if (!payment) return null;
    const { payer, payee, amount, reference, deferred, reverses, reversedBy } = payment;
    return {
      at: events.get(id).at ?? 0,
      payer: payer?.name ?? null,
      payee: payee?.name ?? null,
      amount,
      reference,
      reversible: !deferred && reverses === null,
      details: payment.details ?? null,
      reversed: payment.reversed,
      reversedBy,
      notedOnLegs: payment.notedOnLegs,
      notedByPayer: JSON.parse(payment.notedByPayer ?? 'null') as Basis | null,
      notedByPayee: JSON.parse(payment.notedByPayee ?? 'null') as Basis | null,
    };
  }
}
