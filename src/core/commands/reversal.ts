/** Takes a payment back: all of it, or parts that come to no more than the whole. */

import { z } from 'zod';
import { Refusal } from '../../values/errors.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import type { Batch } from '../batch/batch.js';
import { detailsFrom, legsOf, shownLeg } from '../batch/paying.js';
import type { Leg } from '../record.js';
import type { PastPayment } from '../store.js';
import { defineCommand, eventId, type Moved } from './command.js';
import { areReceipts, force, givenText, positive, whyNotForce } from './payment-fields.js';
import { isLarge, makePayment, movements, wordLegs } from './payments.js';

interface Asked {
  readonly payment: number;
  readonly amount?: Amount | undefined;
}

function findOriginal({ store }: Batch, id: number): PastPayment {
  const original = store.read('payment', id);
  if (!original) throw new Refusal('unknown_payment', `There is no payment ${id}`);
  return original;
}

/** Throws unless that much of it can be taken back. */
function readOriginal(batch: Batch, { payment: id, amount }: Asked): PastPayment {
  const original = findOriginal(batch, id);
  if (original.reversedBy !== null)
    throw new Refusal('already_reversed', `Payment ${id} was reversed by ${original.reversedBy}`);
  if (!original.reversible)
    throw new Refusal('not_reversible', `Payment ${id} is a reversal, or was deferred`);
  const left = original.amount - original.reversed;
  if (amount !== undefined && amount > left) {
    const shown = formatAmount(left, batch.bank.currency);
    throw new Refusal('exceeds_payment', `Only ${shown} of payment ${id} is left to reverse`);
  }
  if (original.details?.legs && (amount ?? left) !== left)
    throw new Refusal('not_reversible', `Payment ${id} has legs, so it is reversed whole or not at all`);
  return original;
}

/** The movement that takes it back; by default, all that is left of it. */
function wayBack({ bank }: Batch, original: PastPayment, asked: Asked): Moved & Leg {
  const { payer, payee, details } = original;
  const amount = asked.amount ?? original.amount - original.reversed;
  const mirrored = legsOf(bank.currency, { from: payer, to: payee, amount }, details).map((leg) => {
    return {
      from: leg.to,
      to: leg.from,
      amount: leg.amount,
      from_ledger: leg.to_ledger,
      to_ledger: leg.from_ledger,
    };
  });
  return { from: payee, to: payer, amount, ...(details?.legs ? { legs: mirrored } : mirrored[0]) };
}

function legsBack(batch: Batch, asked: Asked): readonly Leg[] {
  const back = wayBack(batch, readOriginal(batch, asked), asked);
  return back.legs ?? [back];
}

export const reversal = defineCommand({
  kind: 'reversal',
  verb: 'reverse',
  idFields: ['payment'],
  schema: (fields) =>
    z.strictObject({
      payment: eventId(fields),
      amount: positive(fields).optional().describe('By default, all that is left of it'),
      reason: givenText.optional().describe('For the record'),
      force,
    }),
  movesMoney: true,
  movement: (batch, asked) => wayBack(batch, findOriginal(batch, asked.payment), asked),
  beyondService: (batch, asked, sender) => (asked.force ? whyNotForce(sender, legsBack(batch, asked)) : null),
  needsApproval(batch, asked, { isScheme }) {
    const { amount, reversed } = readOriginal(batch, asked);
    // Parts count together, so that splitting a large reversal gains nothing.
    const total = asked.amount === undefined ? amount : reversed + asked.amount;
    return isLarge(batch.bank, total) && !(isScheme && areReceipts(batch, legsBack(batch, asked)));
  },
  describe(batch, asked) {
    const legs = legsBack(batch, asked);
    return {
      title: `Reverse a payment${asked.force ? ' by force' : ''}: ${wordLegs(batch, legs)}`,
      // One part does not supersede another, since both may be meant.
      ...(asked.amount === undefined && { subject: ['reversal', asked.payment] }),
      changes: movements(batch, legs),
    };
  },
  run(batch, asked, sender) {
    const { currency, calendar } = batch.bank;
    const original = readOriginal(batch, asked);
    const { from, to, amount, legs, from_ledger, to_ledger } = wayBack(batch, original, asked);
    // A closed account's debt passes to a successor, which has no past to correct.
    const isFromClosed = (legs ?? [{ from }]).some(
      (leg) => leg.from !== null && batch.accounts.peek(leg.from)?.status === 'closed',
    );
    const details = detailsFrom({
      from_ledger,
      to_ledger,
      legs: legs?.map((leg) => shownLeg(currency, leg)),
      force: asked.force || undefined,
      type: original.details?.type,
      value_date: isFromClosed ? undefined : original.details?.value_date,
      reason: asked.reason,
    });
    const reversed = {
      id: asked.payment,
      day: calendar.dayOf(original.at),
      notedByPayer: original.notedByPayer ?? undefined,
      notedByPayee: original.notedByPayee ?? undefined,
      notedOnLegs: original.notedOnLegs,
      part: amount < original.amount ? { of: original.amount, before: original.reversed } : undefined,
    };
    const openedBefore = batch.changes.opened.length;
    const reply = makePayment(
      batch,
      { from, to, amount, reference: original.reference, details },
      sender,
      reversed,
    );
    const successor = batch.changes.opened[openedBefore]?.account.name;
    return successor === undefined ? reply : { ...reply, successor };
  },
});
