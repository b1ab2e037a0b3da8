/** Commands that make, skip and cancel standing orders. */

import { z } from 'zod';
import { ROLLS } from '../../values/calendar/business-days.js';
import { formatDay, formatInstant, type Instant } from '../../values/calendar/day.js';
import { formatPeriod, parsePeriod } from '../../values/calendar/period.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { readWith } from '../../values/fields.js';
import { formatAmount } from '../../values/money/amount.js';
import { shownDay } from '../../values/shown.js';
import { underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import { hasClosedSide, parkRun, stepOfRun } from '../batch/orders.js';
import { detailsFrom } from '../batch/paying.js';
import { requireLedgerAccount } from '../ledger/chart.js';
import { accountOf, dateOf, nextOf, retryingOf, type Order, type OrderTerms } from '../orders/order.js';
import { sameAccount } from '../runner/admission.js';
import { ORDER_RETRY, ORDER_RUN, type EventContext } from '../runner/effects.js';
import { refuseIfClosed } from '../runner/links.js';
import { accepted, defineCommand, eventId, type Fields, type Sender } from './command.js';
import { checkSides, clientFields, movementFields } from './payment-fields.js';
import { isLarge, wordLegs } from './payments.js';

const MAX_RUNS = 100_000;
const MAX_RETRY_DAYS = 30;

// oxlint-disable-next-line typescript/explicit-function-return-type -- What a caller may write is inferred from it.
function orderSchema(fields: Fields) {
  return z
    .strictObject({
      ...movementFields(fields),
      first: fields.day.describe('The first date, from which the others count'),
      every: readWith(parsePeriod).describe('Such as 1 month or 2 weeks'),
      count: fields.count(1, MAX_RUNS).optional().describe('How many dates it has, paid or not'),
      until: fields.day.optional().describe('No date is later than this, before it is rolled'),
      roll: z.enum(ROLLS).default('none').describe('Where a date moves if it is no business day'),
      retry_days: fields
        .count(0, MAX_RETRY_DAYS)
        .default(0)
        .describe('For how many more days a refused payment is tried'),
      ...clientFields,
    })
    .check(checkSides);
}

function termsOf({ bank }: Batch, asked: z.output<ReturnType<typeof orderSchema>>): OrderTerms {
  const { from, to, reference, roll, retry_days, from_ledger, to_ledger, type, external_id, metadata } =
    asked;
  return {
    from,
    to,
    amount: formatAmount(asked.amount, bank.currency),
    reference,
    first: formatDay(asked.first),
    every: formatPeriod(asked.every),
    count: asked.count ?? null,
    until: shownDay(asked.until ?? null),
    roll,
    retry_days,
    ...detailsFrom({ from_ledger, to_ledger, type, external_id, metadata }),
  };
}

function dayOf({ bank }: Batch, at: Instant | undefined): string | null {
  return at === undefined ? null : formatDay(bank.calendar.dayOf(at));
}

export const standingOrder = defineCommand({
  kind: 'standing_order',
  gathers: true,
  schema: orderSchema,
  accounts: ({ from, to }) => [from, to],
  needsApproval: ({ bank }, { amount }) => isLarge(bank, amount),
  describe(batch, asked) {
    const { every, first, count, until } = termsOf(batch, asked);
    const ending = (count === null ? '' : `, ${count} in all`) + (until === null ? '' : `, until ${until}`);
    return { title: `Pay ${wordLegs(batch, [asked])} every ${every} from ${first}${ending}`, changes: [] };
  },
  run(batch, asked, sender) {
    const { from, to, first, until = first } = asked;
    if (first < batch.today)
      throw new InvalidInput(`first: is before the bank's date, ${formatDay(batch.today)}`);
    if (until < first) throw new InvalidInput('until: is before first');
    for (const name of [from, to]) if (name !== null) refuseIfClosed(batch.accounts.getEvenIfBlocked(name));
    if (from !== null && from === to) throw sameAccount(from);
    const ledgerAccount = asked.from_ledger ?? asked.to_ledger;
    if (ledgerAccount !== undefined) requireLedgerAccount(batch, ledgerAccount);

    const terms = termsOf(batch, asked);
    const fields = { kind: 'standing_order', account: accountOf(terms), data: JSON.stringify(terms) };
    let next: Instant | undefined;
    const { id, at } = accepted(
      underRoot(batch, fields, sender, (context) => (next = parkRun(batch, context, terms, 1))),
    );
    return {
      id,
      ...terms,
      status: 'active',
      next: dayOf(batch, next),
      retrying: [],
      cause_id: id,
      at: formatInstant(at),
    };
  },
});

function activeOrder(batch: Batch, id: number): Order {
  const order = batch.store.read('order', id);
  if (!order) throw new Refusal('unknown_standing_order', `There is no standing order ${id}`);
  if (order.parked.length === 0 || hasClosedSide(batch, order.terms))
    throw new Refusal('standing_order_ended', `Standing order ${id} has ended`);
  return order;
}

function change(
  batch: Batch,
  kind: string,
  order: Order,
  sender: Sender,
  work: (context: EventContext) => void,
): Reply {
  const fields = {
    kind,
    account: accountOf(order.terms),
    data: JSON.stringify({ standing_order: order.id }),
  };
  const { id, at } = accepted(underRoot(batch, fields, sender, work));
  return { id: order.id, ...order.terms, cause_id: id, at: formatInstant(at) };
}

export const orderSkip = defineCommand({
  kind: 'standing_order_skip',
  verb: 'skip_standing_order',
  idFields: ['standing_order'],
  schema: (fields) =>
    z.strictObject({
      standing_order: eventId(fields),
      date: fields.day
        .optional()
        .describe('Refuse unless this is its next date, as it falls or as it is rolled'),
    }),
  run(batch, { standing_order: id, date }, sender) {
    const order = activeOrder(batch, id);
    const { terms, parked } = order;
    const coming = nextOf(parked);
    if (!coming) throw new Refusal('nothing_to_skip', `Standing order ${id} has no date ahead`);
    const [{ number }, skipped] = [coming.run, dayOf(batch, coming.at)];
    if (date !== undefined && formatDay(date) !== skipped && date !== dateOf(terms, number))
      throw new Refusal('not_next_date', `The next date of standing order ${id} is ${skipped}`);
    let next: Instant | undefined;
    const reply = change(batch, 'standing_order_skip', order, sender, (context) => {
      batch.runner.draft.cancel(accountOf(terms), stepOfRun(number), id);
      next = parkRun(batch, { ...context, cause: id, event: id }, terms, number + 1);
    });
    const retrying = retryingOf(parked);
    const status = next === undefined && retrying.length === 0 ? 'ended' : 'active';
    return { ...reply, status, next: dayOf(batch, next), retrying, skipped };
  },
});

export const orderCancellation = defineCommand({
  kind: 'standing_order_cancellation',
  verb: 'cancel_standing_order',
  idFields: ['standing_order'],
  schema: (fields) => z.strictObject({ standing_order: eventId(fields) }),
  run(batch, { standing_order: id }, sender) {
    const order = activeOrder(batch, id);
    const reply = change(batch, 'standing_order_cancellation', order, sender, () => {
      for (const step of [ORDER_RUN, ORDER_RETRY])
        batch.runner.draft.cancel(accountOf(order.terms), step, id);
    });
    return { ...reply, status: 'cancelled', next: null, retrying: [] };
  },
});
