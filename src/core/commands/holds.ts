/** Commands that place, adjust and void holds. */

import { z } from 'zod';
import { formatInstant } from '../../values/calendar/day.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { accountId, shortText } from '../../values/names.js';
import { underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import { changeReserve, findHold, judge, noteChange, placeHold } from '../batch/holds.js';
import type { Reply } from '../batch/keys.js';
import { holdReply, remainingOf, type Hold } from '../holds/hold.js';
import type { Root } from '../record.js';
import { accepted, defineCommand, eventId, type Difference, type Sender } from './command.js';
import { positive } from './payment-fields.js';
import { isLarge } from './payments.js';

const DAYS_TO_EXPIRY = 7;

export function holdEnded({ id, status }: Hold): Refusal {
  return new Refusal('hold_ended', `Hold ${id} is ${status}`);
}

/** Its expiry may be overdue only while its account is blocked, and then nothing can be done to it. */
function liveHold(batch: Batch, id: number): Hold {
  const found = findHold(batch, id);
  if (found.status !== 'held') throw holdEnded(found);
  batch.accounts.get(found.account);
  return found;
}

function replyOf(batch: Batch, id: number, root: Root): Reply {
  return holdReply(findHold(batch, id), batch.bank.currency, root);
}

function heldChange({ accounts, bank }: Batch, subject: string, by: Amount): Difference {
  const { held } = accounts.get(subject);
  const [before, after] = [formatAmount(held, bank.currency), formatAmount(held + by, bank.currency)];
  return { scope: 'account', subject, key: 'held', before, after };
}

export const hold = defineCommand({
  kind: 'hold',
  gathers: true,
  schema: (fields) =>
    z.strictObject({
      account: accountId,
      amount: positive(fields).describe('Such as 12.50'),
      to: accountId.nullable().default(null).describe('Who a capture pays. By default, outside the bank'),
      expires_at: fields.instant().optional().describe(`By default, after ${DAYS_TO_EXPIRY} days`),
      reference: shortText.nullable().default(null).describe('Shown on its captures'),
    }),
  accounts: ({ account, to }) => [account, to],
  movesMoney: true,
  movement: (_batch, { account, to, amount }) => ({ from: account, to, amount }),
  needsApproval: ({ bank }, { amount }, { isScheme }) => !isScheme && isLarge(bank, amount),
  describe: (batch, { account, to, amount }) => ({
    title: `Hold ${formatAmount(amount, batch.bank.currency)} of ${account} for ${to ?? 'outside'}`,
    changes: [heldChange(batch, account, amount)],
  }),
  isAnsweredBy: ({ calendar, currency }, { account, to, amount, reference, expires_at }, reply) =>
    reply.account === account &&
    reply.to === to &&
    reply.reference === reference &&
    reply.amount === formatAmount(amount, currency) &&
    Date.parse(reply.expires_at as string) ===
      (expires_at ?? calendar.addDays(Date.parse(reply.at as string), DAYS_TO_EXPIRY)),
  run(batch, { account, to, amount, reference, expires_at }, sender) {
    const expiresAt = expires_at ?? batch.bank.calendar.addDays(batch.now, DAYS_TO_EXPIRY);
    if (expiresAt <= batch.now)
      throw new InvalidInput(`expires_at: must be after the bank's clock, ${formatInstant(batch.now)}`);
    const root = accepted(placeHold(batch, { account, to, amount, reference, expiresAt }, sender));
    return replyOf(batch, root.id, root);
  },
});

function change(
  batch: Batch,
  kind: 'hold_adjustment' | 'void',
  before: Hold,
  after: Hold,
  sender: Sender,
): Reply {
  const { currency } = batch.bank;
  const data = JSON.stringify(
    kind === 'void'
      ? { released: formatAmount(remainingOf(before), currency) }
      : { before: formatAmount(before.amount, currency), amount: formatAmount(after.amount, currency) },
  );
  const root = accepted(
    underRoot(batch, { kind, account: before.account, data }, sender, (context) => {
      if (after.amount > before.amount) judge(batch, after, remainingOf(before), context);
      changeReserve(batch, before, after);
    }),
  );
  noteChange(batch, before, after, root.id);
  return replyOf(batch, before.id, root);
}

export const holdAdjustment = defineCommand({
  kind: 'hold_adjustment',
  verb: 'adjust_hold',
  gathers: true,
  idFields: ['hold'],
  schema: (fields) =>
    z.strictObject({
      hold: eventId(fields),
      amount: positive(fields).describe('Its new total, with whatever has been captured'),
    }),
  hold: (input) => input.hold,
  movesMoney: true,
  needsApproval: (batch, { hold: id, amount }, { isScheme }) =>
    !isScheme && amount > liveHold(batch, id).amount && isLarge(batch.bank, amount),
  describe(batch, { hold: id, amount }) {
    const before = liveHold(batch, id);
    return {
      title: `Raise a hold on ${before.account} to ${formatAmount(amount, batch.bank.currency)}`,
      subject: ['hold', id],
      changes: [heldChange(batch, before.account, amount - before.amount)],
    };
  },
  run(batch, { hold: id, amount }, sender) {
    const before = liveHold(batch, id);
    if (amount < before.captured) {
      const captured = formatAmount(before.captured, batch.bank.currency);
      throw new Refusal('below_captured', `${captured} of hold ${id} has been captured already`);
    }
    const status = amount === before.captured ? 'captured' : 'held';
    return change(batch, 'hold_adjustment', before, { ...before, amount, status }, sender);
  },
});

export const voiding = defineCommand({
  kind: 'void',
  gathers: true,
  idFields: ['hold'],
  schema: (fields) => z.strictObject({ hold: eventId(fields) }),
  hold: (input) => input.hold,
  describe(batch, input) {
    const before = liveHold(batch, input.hold);
    return {
      title: `Void a hold on ${before.account}`,
      changes: [heldChange(batch, before.account, -remainingOf(before))],
    };
  },
  run(batch, input, sender) {
    const before = liveHold(batch, input.hold);
    return change(batch, 'void', before, { ...before, status: 'voided' }, sender);
  },
});
