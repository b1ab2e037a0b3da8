import { z } from 'zod';
import { bareKey, refusalIn } from '../core/batch/keys.js';
import { COMMANDS } from '../core/commands/kinds.js';
import type { Bank } from '../postgres/bank/bank.js';
import { pageSchema } from '../postgres/bank/page.js';
import type { Paid, PaymentView } from '../postgres/ledger/payment-views.js';
import { Refusal } from '../values/errors.js';
import { counted, grouped } from '../values/wording.js';
import { paging, serialId } from './input.js';
import { command, read, Waiting } from './operation.js';
import { paymentBatch } from './payment-batch.js';
import { Caused, found, ProblemDocument, stamp } from './replies.js';
import { givenText } from '../core/commands/payment-fields.js';
import { standingOf } from './wording/gates.js';

const views = () => import('../postgres/ledger/payment-views.js');

export const idempotencyKey = z
  .string()
  .refine((key) => /^[ -~]{1,255}$/.test(bareKey(key)), 'must be 1 to 255 printable ASCII characters')
  .describe('1 to 255 printable ASCII characters, in double quotes or not');

function sayPaid({ id, at, from, to, amount, deferred, ...more }: z.infer<typeof Paid>): string {
  const verb = deferred ? 'Accepted, to be paid later:' : more.reverses ? 'Paid back' : 'Paid';
  const outside = 'outside the bank';
  const sides = more.legs
    ? `in ${counted(more.legs.length, 'leg')}`
    : `from ${from ?? more.from_ledger ?? outside} to ${to ?? more.to_ledger ?? outside}`;
  const dated = more.value_date === undefined ? '' : `, with value date ${more.value_date}`;
  return `${verb} ${grouped(amount)} ${sides}${dated} (payment ${id}, ${at}).${saySuccessor(more)}`;
}

function saySuccessor({ successor }: { readonly successor?: string | undefined }): string {
  return successor === undefined ? '' : ` The loan had closed, so a new one, ${successor}, owes it.`;
}

async function findPayment(bank: Bank, id: number): Promise<PaymentView> {
  return found(await (await views()).readPayment(bank, id), 'payment', id);
}

const PAYING = ['payment', 'capture', 'reversal'];

async function findByKey(bank: Bank, key: string): Promise<PaymentView | Waiting> {
  const { readPaymentOf } = await views();
  const { readFirstReplies, sourcesOfKey } = await import('../postgres/keys/keys.js');
  for (const source of sourcesOfKey(key)) {
    const made = await readPaymentOf(bank, source);
    if (made) return made;
  }
  const reply = (await readFirstReplies(bank.database.pool, bank, key))[0]?.reply;
  const refusal = refusalIn(reply);
  if (refusal && PAYING.includes(refusal.kind)) throw refusal;
  if (reply && 'data' in reply)
    throw new Refusal('batch_key', `${key} is a batch's key. Send the batch again under it for its results`);
  const { readGate } = await import('../postgres/gates/views.js');
  const waiting = Waiting.safeParse(reply).data;
  // The gate is read first, since a payment may be made as it ends.
  const gate = waiting && (await readGate(bank, waiting.gate.id));
  const payment = waiting && (await readPaymentOf(bank, `gate:${waiting.gate.id}`));
  if (payment || !gate || !PAYING.includes(String(gate.payload.command)))
    return found(payment, 'payment', `with the key ${key}`);
  const mayYetBePaid = gate.status === 'open' || (gate.intent === 'approve' && gate.given_up_by === null);
  if (mayYetBePaid) return waiting;
  throw new Refusal('not_approved', `It will never be paid: gate ${gate.id} was ${standingOf(gate)}`);
}

export const PAYMENT_OPERATIONS = {
  pay: command({
    summary: 'Make a payment',
    command: COMMANDS.payment,
    permission: 'transact',
    route: { path: '/payments', requiresKey: true },
    cli: { words: 'pay', arguments: ['amount'] },
    fields: {
      from: { label: 'From account', help: 'By default, outside the bank' },
      to: { label: 'To account', help: 'By default, outside the bank' },
      amount: { help: 'Such as 12.50' },
      reference: { help: 'Shown on both sides' },
    },
    reply: async () => (await views()).Paid,
    say: sayPaid,
  }),
  pay_batch: {
    ...command({
      summary: 'Make payments in order, each accepted, sent for approval or refused by itself',
      command: paymentBatch,
      permission: 'transact',
      route: { path: '/payments/batch', status: 200, requiresKey: true, hasLargeBody: true },
      cli: { absent: 'A file of payments belongs in a scenario' },
      async reply() {
        const each = z.union([
          (await views()).Paid.extend({ status: z.literal(201) }),
          Waiting.extend({ status: z.literal(202) }),
          ProblemDocument,
        ]);
        const description = 'In order, what each payment would have had as its own reply, with its status';
        return z.object({ data: z.array(each).describe(description) });
      },
      say: ({ data }) =>
        `Made ${grouped(data.filter(({ status }) => status === 201).length)} of ${counted(data.length, 'payment')}.`,
    }),
    // Its payments wait one by one, and the batch never does.
    mayWait: false,
  },
  list_payments: read({
    summary: 'Payments, the newest first',
    route: { path: '/payments' },
    cli: { words: 'payments list' },
    input: z.strictObject({
      external_id: givenText.optional().describe('Only those with this one'),
      ...paging,
    }),
    reply: async () => pageSchema((await views()).PaymentView),
    run: async ({ bank }, input) => (await views()).listPayments(bank, input),
  }),
  get_payment_by_key: read({
    summary:
      'The payment that an idempotency key made, the gate that it waits at, or the refusal that it met',
    route: { path: '/payments/by-key/:key' },
    cli: { words: 'payments by-key', arguments: ['key'] },
    input: z.strictObject({ key: idempotencyKey }),
    reply: async () => (await views()).PaymentView,
    mayWait: true,
    run: ({ bank }, { key }) => findByKey(bank, key),
  }),
  get_payment: read({
    summary: 'A payment, by its id or by a key that is no number',
    route: { path: '/payments/:payment' },
    cli: { words: 'payments show', arguments: ['payment'] },
    input: z.strictObject({ payment: z.union([serialId, idempotencyKey]) }),
    reply: async () => (await views()).PaymentView,
    mayWait: true,
    run: ({ bank }, { payment }) =>
      typeof payment === 'string' ? findByKey(bank, payment) : findPayment(bank, payment),
  }),
  reverse_payment: command({
    summary: 'Reverse a payment, or a part of it',
    command: COMMANDS.reversal,
    permission: 'transact',
    route: {
      path: '/payments/:payment/reversal',
      find: ({ bank }, { payment }) => findPayment(bank, Number(payment)),
    },
    cli: { words: 'reverse', arguments: ['payment'] },
    fields: { payment: { help: 'Its id' } },
    reply: async () => (await views()).Paid,
    say: sayPaid,
  }),
  reverse_instalment: command({
    summary: 'Give back an instalment that a loan collected, which is then arrears from its due date',
    command: COMMANDS.instalment_reversal,
    permission: 'transact',
    route: { path: '/accounts/:account/instalments/:instalment/reversal' },
    cli: { words: 'accounts reverse-instalment', arguments: ['account', 'instalment'] },
    fields: { reason: { help: 'For the record' } },
    reply: Caused.extend({
      account: z.string(),
      to: z.string().nullable().describe('Where it had come from; null is outside the bank'),
      amount: z.string(),
      successor: z.string().optional().describe('The new loan that owes it, if the old one had closed'),
    }),
    say: (reply) =>
      `Gave ${grouped(reply.amount)} back to ${reply.to ?? 'outside'} ${stamp(reply)}.${saySuccessor(reply)}`,
  }),
};
