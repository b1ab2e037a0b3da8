/** Commands that move money. */

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { post } from '../../rules/intents.js';
import { formatDay, formatInstant, type Day } from '../../values/calendar/day.js';
import { formatAmount, type Amount, type Currency } from '../../values/money/amount.js';
import { accountId, shortText } from '../../values/names.js';
import type { BankConfig } from '../bank.js';
import { underRoot } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import { pay, type Paying, type Reversed } from '../batch/paying.js';
import { ledgerAccountName, requireLedgerAccount } from '../ledger/chart.js';
import type { Leg } from '../record.js';
import { refuseIfFrozen } from '../runner/admission.js';
import { bookDated, checkValueDate } from '../batch/value-dates/correction.js';
import { whyNotDate } from '../batch/value-dates/payments.js';
import { accepted, defineCommand, type Difference, type Sender } from './command.js';
import { areReceipts, movedBy, payingOf, paymentSchema, valueDate, whyNotForce } from './payment-fields.js';

export function isLarge({ approvals }: BankConfig, amount: Amount): boolean {
  return approvals.paymentsOver !== null && amount > approvals.paymentsOver;
}

export const payment = defineCommand({
  kind: 'payment',
  verb: 'pay',
  gathers: true,
  schema: paymentSchema,
  accounts: ({ from, to, legs }) => legs?.flatMap((leg) => [leg.from, leg.to]) ?? [from, to],
  movesMoney: true,
  movement: (_batch, asked) => movedBy(asked),
  meaning: ({ currency }, asked) => shownOf(currency, payingOf(currency, asked)),
  beyondService: (batch, asked, sender) =>
    whyNotDate(batch, asked.value_date, sender.isScheme) ??
    (asked.force ? whyNotForce(sender, asked.legs ?? [asked]) : null),
  needsApproval(batch, asked, { isScheme }) {
    const moved = movedBy(asked);
    const isChecked =
      isLarge(batch.bank, moved.amount) || (asked.value_date !== undefined && batch.bank.approvals.settings);
    return isChecked && !(isScheme && areReceipts(batch, moved.legs ?? [moved]));
  },
  describe(batch, asked) {
    const moved = movedBy(asked);
    const legs = moved.legs ?? [moved];
    return {
      title: `${asked.force ? 'Force' : 'Pay'} ${wordLegs(batch, legs)}${datedAs(asked.value_date)}`,
      changes: movements(batch, legs),
    };
  },
  isAnsweredBy({ currency }, asked, reply) {
    const { from, to, amount, reference, details } = payingOf(currency, asked);
    return (
      reply.from === from &&
      reply.to === to &&
      reply.reference === reference &&
      reply.amount === formatAmount(amount, currency) &&
      ASKED_DETAILS.every(
        (key) => reply[key] === details?.[key] || isDeepStrictEqual(reply[key], details?.[key]),
      )
    );
  },
  run: (batch, asked, sender) => makePayment(batch, payingOf(batch.bank.currency, asked), sender, null),
});

const ASKED_DETAILS = [
  'from_ledger',
  'to_ledger',
  'legs',
  'force',
  'type',
  'external_id',
  'metadata',
  'value_date',
] as const;

function datedAs(day: Day | undefined): string {
  return day === undefined ? '' : `, with value date ${formatDay(day)}`;
}

function shownOf(currency: Currency, { from, to, amount, reference, details }: Paying): Reply {
  return { from, to, amount: formatAmount(amount, currency), reference, ...details };
}

export function wordLegs({ bank }: Batch, legs: readonly Leg[]): string {
  const each = legs.map(({ from, to, amount, from_ledger = 'outside', to_ledger = 'outside' }) => {
    return `${formatAmount(amount, bank.currency)} from ${from ?? from_ledger} to ${to ?? to_ledger}`;
  });
  return each.length === 1 ? each.join('') : `${each.length} legs: ${each.join('; ')}`;
}

/** One change for each account, however many legs it is in. */
export function movements(batch: Batch, legs: readonly Leg[]): Difference[] {
  const net = new Map<string, Amount>();
  for (const { from, to, amount } of legs) {
    if (from !== null) net.set(from, (net.get(from) ?? 0n) - amount);
    if (to !== null) net.set(to, (net.get(to) ?? 0n) + amount);
  }
  return [...net].map(([account, by]) => balanceChange(batch, account, by));
}

export function balanceChange({ accounts, bank }: Batch, subject: string, by: Amount): Difference {
  const { balance } = accounts.get(subject);
  const [before, after] = [formatAmount(balance, bank.currency), formatAmount(balance + by, bank.currency)];
  return { scope: 'account', subject, key: 'balance', before, after };
}

export function makePayment(batch: Batch, row: Paying, sender: Sender, reversed: Reversed | null): Reply {
  const reverses = reversed?.id ?? null;
  const { id, at } = accepted(pay(batch, row, sender, reversed));
  const { from, to, reference, details } = row;
  const amount = formatAmount(row.amount, batch.bank.currency);
  const deferred = batch.changes.payments.at(-1)?.deferred ?? false;
  const reply = { id, cause_id: id, at: formatInstant(at), from, to, amount, reference, deferred, reverses };
  return details ? { ...reply, ...details } : reply;
}

export const adjustment = defineCommand({
  kind: 'adjustment',
  verb: 'adjust',
  schema: (fields) =>
    z.strictObject({
      account: accountId,
      amount: fields.amount
        .refine((value) => value !== 0n, 'must not be zero')
        .describe('Positive credits the account'),
      ledger_account: ledgerAccountName.describe('The other side, such as fee_income or waivers'),
      reason: shortText.refine((text) => text !== '', 'is required').describe('For the record'),
      value_date: valueDate(fields),
    }),
  accounts: ({ account }) => [account],
  movesMoney: true,
  needsApproval: ({ bank }, { amount }) =>
    bank.approvals.settings || isLarge(bank, amount < 0n ? -amount : amount),
  describe: (batch, { account, amount, ledger_account, value_date }) => ({
    title: `Adjust ${account} by ${formatAmount(amount, batch.bank.currency)} against ${ledger_account}${datedAs(value_date)}`,
    changes: [balanceChange(batch, account, amount)],
  }),
  run(batch, { account: name, amount, ledger_account, reason, value_date }, sender) {
    if (value_date !== undefined) checkValueDate(batch, value_date);
    requireLedgerAccount(batch, ledger_account);
    const fields = { kind: 'adjustment', account: name, data: JSON.stringify({ reason }) };
    const { id, at } = accepted(
      underRoot(batch, fields, sender, (context) => {
        const posting = { step: 'adjustment', amount, ledgerAccount: ledger_account, basis: { reason } };
        const account = batch.accounts.getUnclosed(name);
        refuseIfFrozen(account, amount, true);
        if (value_date === undefined || value_date === batch.today)
          return batch.runner.instruct(account, context, [post(posting)]);
        bookDated(
          batch,
          [{ ...posting, kind: 'adjustment', account, other: null }],
          context,
          value_date,
          false,
        );
      }),
    );
    const shown = formatAmount(amount, batch.bank.currency);
    const reply = {
      cause_id: id,
      at: formatInstant(at),
      account: name,
      amount: shown,
      ledger_account,
      reason,
    };
    return value_date === undefined ? reply : { ...reply, value_date: formatDay(value_date) };
  },
});
