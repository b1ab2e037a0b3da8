/** A capture is a payment that a hold has reserved the money for. */

import { z } from 'zod';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { formatAmount, MAX_AMOUNT, type Amount } from '../../values/money/amount.js';
import { max } from '../../values/money/decimal.js';
import type { Batch } from '../batch/batch.js';
import { changeReserve, findHold, noteChange, rehearse } from '../batch/holds.js';
import { remainingOf, type Hold } from '../holds/hold.js';
import type { PaymentSides } from '../record.js';
import type { EventContext } from '../runner/effects.js';
import { defineCommand, eventId } from './command.js';
import { holdEnded } from './holds.js';
import { payingOf, paymentSchema, positive, whyNotForce } from './payment-fields.js';
import { balanceChange, isLarge, makePayment } from './payments.js';

interface Asked {
  readonly hold: number;
  readonly amount?: Amount | undefined;
  readonly force?: boolean | undefined;
}

function sidesOf(batch: Batch, { hold, amount }: Asked): PaymentSides {
  const { account, to, amount: total, captured } = findHold(batch, hold);
  return { from: account, to, amount: amount ?? max(total - captured, 0n) };
}

/** `excess` is the part that the hold does not cover. Throws unless the hold can be captured. */
function captureOf(batch: Batch, asked: Asked): { hold: Hold; amount: Amount; excess: Amount } {
  const [hold, { amount }] = [findHold(batch, asked.hold), sidesOf(batch, asked)];
  if (hold.status === 'captured' || (hold.status !== 'held' && !asked.force)) throw holdEnded(hold);
  return { hold, amount, excess: max(amount - remainingOf(hold), 0n) };
}

export const capture = defineCommand({
  kind: 'capture',
  gathers: true,
  idFields: ['hold'],
  schema(fields) {
    const { force, to_ledger, type, external_id, metadata } = paymentSchema(fields).shape;
    return z.strictObject({
      hold: eventId(fields),
      amount: positive(fields).optional().describe('By default, all that remains'),
      final: z.boolean().default(true).describe('Whether to release the rest'),
      force,
      to_ledger,
      type,
      external_id,
      metadata,
    });
  },
  hold: (asked) => asked.hold,
  movesMoney: true,
  movement: sidesOf,
  beyondService: (batch, asked, sender) =>
    asked.force ? whyNotForce(sender, [sidesOf(batch, asked)]) : null,
  needsApproval: (batch, asked, { isScheme }) =>
    !isScheme && isLarge(batch.bank, captureOf(batch, asked).excess),
  describe(batch, asked) {
    const { hold, amount, excess } = captureOf(batch, asked);
    const [paid, over] = [amount, excess].map((each) => formatAmount(each, batch.bank.currency));
    const verb = asked.force ? 'Force a capture of' : 'Capture';
    return {
      title: `${verb} ${paid} from ${hold.account} to ${hold.to ?? 'outside'}, of which ${over} is not held`,
      changes: [balanceChange(batch, hold.account, -amount)],
    };
  },
  run(batch, asked, sender) {
    const { hold, amount, excess } = captureOf(batch, asked);
    const { account: from, to, reference } = hold;
    if (to !== null && asked.to_ledger !== undefined)
      throw new InvalidInput(`to_ledger: cannot be given, since hold ${hold.id} pays ${to}`);
    const captured = hold.captured + amount;
    if (captured > MAX_AMOUNT)
      throw new Refusal('invalid_amount', `Hold ${hold.id} would pass the largest amount`);
    const after: Hold = {
      ...hold,
      captured,
      status: asked.final || captured >= hold.amount ? 'captured' : hold.status,
    };
    const capturing = (context: EventContext): void => {
      const manner = { force: asked.force, type: asked.type, reference: reference ?? undefined };
      if (excess > 0n) rehearse(batch, hold, excess, context, manner);
      changeReserve(batch, hold, after);
    };
    const paying = payingOf(batch.bank.currency, { ...asked, from, to, amount, reference });
    const reply = makePayment(batch, { ...paying, capturing }, sender, null);
    noteChange(batch, hold, after, reply.id as number);
    return { ...reply, hold: hold.id };
  },
});
