/** Commands that move money. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import { formatInstant } from '../../values/calendar/day.js';
import { column } from '../../postgres/driver/columns.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { Refusal } from '../../values/errors.js';
import { post, type Basis } from '../../rules/intents.js';
import { table, type Bank } from '../../postgres/bank.js';
import type { PaymentRow } from '../blueprint.js';
import { accountId, shortText } from '../../values/names.js';
import type { Account } from '../runner/account.js';
import { LEDGER } from '../runner/effects.js';
import { WORD } from '../runner/intent-checks.js';
import { refuseIfClosed } from '../runner/links.js';
import { pay, underRoot, type Reversed } from '../batch/acts.js';
import type { Batch } from '../batch/batch.js';
import {
  accepted,
  defineCommand,
  type Change,
  type Command,
  type Movement,
  type Reply,
  type Sender,
} from './command.js';

/** Only an absent or null side is outside the bank, since an empty one is most likely a variable left unset. */
const party = accountId.nullable().default(null);

export function isLarge({ approvals }: Bank, amount: Amount): boolean {
  return approvals.paymentsOver !== null && amount > approvals.paymentsOver;
}

/**
 * Those of one request's payments that need approval, so that splitting a large one gains nothing. A payer's count
 * together. The outside is many payers, so what comes from there counts by its payee.
 */
export async function largeTogether(batch: Batch, payments: readonly Command[]): Promise<Set<Command>> {
  if (batch.bank.approvals.paymentsOver === null) return new Set();
  const groups = new Map<string, { total: Amount; members: Command[] }>();
  for (const each of payments) {
    if (!each.movement) continue;
    const { from, to, amount } = await each.movement(batch);
    const name = from === null ? `to ${to}` : `from ${from}`;
    const group = groups.get(name) ?? { total: 0n, members: [] as Command[] };
    group.total += amount;
    group.members.push(each);
    groups.set(name, group);
  }
  return new Set(
    [...groups.values()].flatMap(({ total, members }) => (isLarge(batch.bank, total) ? members : [])),
  );
}

export const payment = defineCommand({
  kind: 'payment',
  gathers: true,
  schema: ({ amount }) =>
    z
      .strictObject({
        from: party,
        to: party,
        amount: amount.refine((value) => value > 0n, 'must be more than zero'),
        reference: shortText.nullable().default(null),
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

function worded({ bank }: Batch, { from, to, amount }: Movement): string {
  return `${formatAmount(amount, bank.currency)} from ${from ?? 'outside'} to ${to ?? 'outside'}`;
}

function movements(batch: Batch, { from, to, amount }: Movement): Change[] {
  return [
    ...(from === null ? [] : [balanceChange(batch, from, -amount)]),
    ...(to === null ? [] : [balanceChange(batch, to, amount)]),
  ];
}

export function balanceChange({ books, bank }: Batch, subject: string, by: Amount): Change {
  const { balance } = books.get(subject);
  const [before, after] = [formatAmount(balance, bank.currency), formatAmount(balance + by, bank.currency)];
  return { scope: 'account', subject, key: 'balance', before, after };
}

async function makePayment(
  batch: Batch,
  row: Omit<PaymentRow, 'at'>,
  sender: Sender,
  reversed: Reversed | null,
): Promise<Reply> {
  const reverses = reversed?.id ?? null;
  const { id, at } = await accepted(pay(batch, row, sender, reversed));
  const { from, to, reference } = row;
  const amount = formatAmount(row.amount, batch.bank.currency);
  const deferred = batch.payments.at(-1)?.deferred ?? false;
  return { id, cause_id: id, at: formatInstant(at), from, to, amount, reference, deferred, reverses };
}

const Original = z.object({
  at: column.instant,
  payer: z.string().nullable(),
  payee: z.string().nullable(),
  amount: z.bigint(),
  reference: z.string().nullable(),
  reversible: z.boolean(),
  reversed_by: column.number.nullable(),
  noted_by_payer: z.custom<Basis>().nullable(),
  noted_by_payee: z.custom<Basis>().nullable(),
});

async function findOriginal({ transaction, bank }: Batch, id: number): Promise<z.infer<typeof Original>> {
  const [payments, accounts] = [table(bank, 'payments'), table(bank, 'accounts')];
  const notedBy = (account: FragmentSqlToken): FragmentSqlToken => sql.fragment`(
    select basis from ${table(bank, 'postings')} where cause_id = p.cause_id and account_id = ${account} and step = 'payment')`;
  const original = await transaction.maybeOne(sql.type(Original)`
    select (select name from ${accounts} where id = p.payer_id) as payer,
      (select name from ${accounts} where id = p.payee_id) as payee,
      (select at from ${table(bank, 'events')} where id = p.cause_id) as at,
      amount, reference, not deferred and reverses is null as reversible,
      (select cause_id from ${payments} where reverses = p.cause_id) as reversed_by,
      ${notedBy(sql.fragment`p.payer_id`)} as noted_by_payer, ${notedBy(sql.fragment`p.payee_id`)} as noted_by_payee
    from ${payments} p where cause_id = ${id}`);
  if (!original) throw new Refusal('unknown_payment', `There is no payment ${id}`);
  return original;
}

async function readOriginal(batch: Batch, id: number): Promise<z.infer<typeof Original>> {
  const original = await findOriginal(batch, id);
  if (original.reversed_by !== null) {
    throw new Refusal('already_reversed', `Payment ${id} was reversed by ${original.reversed_by}`);
  }
  if (!original.reversible)
    throw new Refusal('not_reversible', `Payment ${id} is a reversal, or was deferred`);
  return original;
}

export const reversal = defineCommand({
  kind: 'reversal',
  schema: (fields) => z.strictObject({ payment: fields.count(1, Number.MAX_SAFE_INTEGER) }),
  movesMoney: true,
  async movement(batch, input) {
    const { payer: to, payee: from, amount } = await findOriginal(batch, input.payment);
    return { from, to, amount };
  },
  needsApproval: async (batch, input) =>
    isLarge(batch.bank, (await readOriginal(batch, input.payment)).amount),
  async describe(batch, { payment: id }) {
    const { payer: to, payee: from, amount } = await readOriginal(batch, id);
    await batch.books.load([from, to].filter((name) => name !== null));
    const back = { from, to, amount };
    return {
      title: `Reverse a payment: ${worded(batch, back)}`,
      subject: ['reversal', id],
      changes: movements(batch, back),
    };
  },
  async run(batch, input, sender) {
    const { at, payer, payee, amount, reference, ...original } = await readOriginal(batch, input.payment);
    const reversed = {
      id: input.payment,
      day: batch.bank.calendar.dayOf(at),
      notedByPayer: original.noted_by_payer ?? undefined,
      notedByPayee: original.noted_by_payee ?? undefined,
    };
    return makePayment(batch, { from: payee, to: payer, amount, reference }, sender, reversed);
  },
});

export const adjustment = defineCommand({
  kind: 'adjustment',
  schema: ({ amount }) =>
    z.strictObject({
      account: accountId,
      amount: amount.refine((value) => value !== 0n, 'must not be zero'),
      ledger_account: z
        .string()
        .regex(WORD, 'must be a snake_case name')
        .refine((name) => name !== LEDGER.transfers, 'is only for movements between accounts'),
      reason: shortText.refine((text) => text !== '', 'is required'),
    }),
  accounts: ({ account }) => [account],
  movesMoney: true,
  needsApproval: ({ bank }, { amount }) =>
    bank.approvals.settings || isLarge(bank, amount < 0n ? -amount : amount),
  describe: (batch, { account, amount, ledger_account }) => ({
    title: `Adjust ${account} by ${formatAmount(amount, batch.bank.currency)} against ${ledger_account}`,
    changes: [balanceChange(batch, account, amount)],
  }),
  async run(batch, { account: name, amount, ledger_account, reason }, sender) {
    const fields = { kind: 'adjustment', account: name, data: JSON.stringify({ reason }) };
    const { id, at } = await accepted(
      underRoot(batch, fields, sender, (occasion) => {
        const intent = post({ step: 'adjustment', amount, ledgerAccount: ledger_account, basis: { reason } });
        batch.runner.instruct(stillOpen(batch, name), occasion, [intent]);
      }),
    );
    const shown = formatAmount(amount, batch.bank.currency);
    return { cause_id: id, at: formatInstant(at), account: name, amount: shown, ledger_account, reason };
  },
});

export function stillOpen(batch: Batch, name: string): Account {
  const account = batch.books.get(name);
  refuseIfClosed(account);
  return account;
}
