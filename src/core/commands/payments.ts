/** Commands that move money. */

import { z } from 'zod';
import { post } from '../../rules/intents.js';
import { formatInstant } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { accountId, shortText } from '../../values/names.js';
import type { BankConfig } from '../bank.js';
import { pay, underRoot, type Reversed } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import type { Reply } from '../batch/keys.js';
import type { PaymentRow } from '../blueprint.js';
import type { PaymentSides } from '../record.js';
import { LEDGER } from '../runner/effects.js';
import { WORD } from '../runner/intent-checks.js';
import type { PastPayment } from '../store.js';
import { accepted, defineCommand, type Change, type Sender } from './command.js';

/** Only an absent or null side is outside the bank, since an empty one is most likely a variable left unset. */
const party = accountId.nullable().default(null).describe('By default, outside the bank');

export function isLarge({ approvals }: BankConfig, amount: Amount): boolean {
  return approvals.paymentsOver !== null && amount > approvals.paymentsOver;
}

export const payment = defineCommand({
  kind: 'payment',
  verb: 'pay',
  gathers: true,
  schema: ({ amount }) =>
    z
      .strictObject({
        from: party,
        to: party,
        amount: amount.refine((value) => value > 0n, 'must be more than zero').describe('Such as 12.50'),
        reference: shortText.nullable().default(null).describe('Shown on both sides'),
      })
      .refine(({ from, to }) => from !== null || to !== null, {
        path: ['to'],
        error: 'is required without from',
      }),
  accounts: ({ from, to }) => [from, to],
  movesMoney: true,
  movement: (_batch, row) => row,
  meaning: ({ currency }, row) => ({ ...row, amount: formatAmount(row.amount, currency) }),
  needsApproval: ({ bank }, { amount }) => isLarge(bank, amount),
  describe: (batch, row) => ({ title: `Pay ${worded(batch, row)}`, changes: movements(batch, row) }),
  isAnsweredBy: ({ currency }, { from, to, amount, reference }, reply) =>
    reply.from === from &&
    reply.to === to &&
    reply.reference === reference &&
    reply.amount === formatAmount(amount, currency),
  run: (batch, row, sender) => makePayment(batch, row, sender, null),
});

function worded({ bank }: Batch, { from, to, amount }: PaymentSides): string {
  return `${formatAmount(amount, bank.currency)} from ${from ?? 'outside'} to ${to ?? 'outside'}`;
}

function movements(batch: Batch, { from, to, amount }: PaymentSides): Change[] {
  return [
    ...(from === null ? [] : [balanceChange(batch, from, -amount)]),
    ...(to === null ? [] : [balanceChange(batch, to, amount)]),
  ];
}

export function balanceChange({ accounts, bank }: Batch, subject: string, by: Amount): Change {
  const { balance } = accounts.get(subject);
  const [before, after] = [formatAmount(balance, bank.currency), formatAmount(balance + by, bank.currency)];
  return { scope: 'account', subject, key: 'balance', before, after };
}

function makePayment(
  batch: Batch,
  row: Omit<PaymentRow, 'at'>,
  sender: Sender,
  reversed: Reversed | null,
): Reply {
  const reverses = reversed?.id ?? null;
  const { id, at } = accepted(pay(batch, row, sender, reversed));
  const { from, to, reference } = row;
  const amount = formatAmount(row.amount, batch.bank.currency);
  const deferred = batch.changes.payments.at(-1)?.deferred ?? false;
  return { id, cause_id: id, at: formatInstant(at), from, to, amount, reference, deferred, reverses };
}

function findOriginal({ store }: Batch, id: number): PastPayment {
  const original = store.read('payment', id);
  if (!original) throw new Refusal('unknown_payment', `There is no payment ${id}`);
  return original;
}

function readOriginal(batch: Batch, id: number): PastPayment {
  const original = findOriginal(batch, id);
  if (original.reversedBy !== null) {
    throw new Refusal('already_reversed', `Payment ${id} was reversed by ${original.reversedBy}`);
  }
  if (!original.reversible)
    throw new Refusal('not_reversible', `Payment ${id} is a reversal, or was deferred`);
  return original;
}

export const reversal = defineCommand({
  kind: 'reversal',
  verb: 'reverse',
  idFields: ['payment'],
  schema: (fields) =>
    z.strictObject({ payment: fields.count(1, Number.MAX_SAFE_INTEGER).describe('Its id') }),
  movesMoney: true,
  movement(batch, input) {
    const { payer: to, payee: from, amount } = findOriginal(batch, input.payment);
    return { from, to, amount };
  },
  needsApproval: (batch, input) => isLarge(batch.bank, readOriginal(batch, input.payment).amount),
  describe(batch, { payment: id }) {
    const { payer: to, payee: from, amount } = readOriginal(batch, id);

    const back = { from, to, amount };
    return {
      title: `Reverse a payment: ${worded(batch, back)}`,
      subject: ['reversal', id],
      changes: movements(batch, back),
    };
  },
  run(batch, input, sender) {
    const { at, payer, payee, amount, reference, ...original } = readOriginal(batch, input.payment);
    const reversed = {
      id: input.payment,
      day: batch.bank.calendar.dayOf(at),
      notedByPayer: original.notedByPayer ?? undefined,
      notedByPayee: original.notedByPayee ?? undefined,
    };
    const openedBefore = batch.changes.opened.length;
    const reply = makePayment(batch, { from: payee, to: payer, amount, reference }, sender, reversed);
    const successor = batch.changes.opened[openedBefore]?.account.name;
    return successor === undefined ? reply : { ...reply, successor };
  },
});

const COMPUTED_LINES = ['customer_balances', 'accrued_interest', 'interest_rounding'];

export const adjustment = defineCommand({
  kind: 'adjustment',
  verb: 'adjust',
  schema: ({ amount }) =>
    z.strictObject({
      account: accountId,
      amount: amount
        .refine((value) => value !== 0n, 'must not be zero')
        .describe('Positive credits the account'),
      ledger_account: z
        .string()
        .regex(WORD, 'must be a snake_case name')
        .refine((name) => name !== LEDGER.transfers, 'is only for movements between accounts')
        .describe('The other side, such as goodwill or fee_income')
        .refine((name) => !COMPUTED_LINES.includes(name), 'is a line that the trial balance works out'),
      reason: shortText.refine((text) => text !== '', 'is required').describe('For the record'),
    }),
  accounts: ({ account }) => [account],
  movesMoney: true,
  needsApproval: ({ bank }, { amount }) =>
    bank.approvals.settings || isLarge(bank, amount < 0n ? -amount : amount),
  describe: (batch, { account, amount, ledger_account }) => ({
    title: `Adjust ${account} by ${formatAmount(amount, batch.bank.currency)} against ${ledger_account}`,
    changes: [balanceChange(batch, account, amount)],
  }),
  run(batch, { account: name, amount, ledger_account, reason }, sender) {
    const fields = { kind: 'adjustment', account: name, data: JSON.stringify({ reason }) };
    const { id, at } = accepted(
      underRoot(batch, fields, sender, (context) => {
        const intent = post({ step: 'adjustment', amount, ledgerAccount: ledger_account, basis: { reason } });
        batch.runner.instruct(batch.accounts.getUnclosed(name), context, [intent]);
      }),
    );
    const shown = formatAmount(amount, batch.bank.currency);
    return { cause_id: id, at: formatInstant(at), account: name, amount: shown, ledger_account, reason };
  },
});
