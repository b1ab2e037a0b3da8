import { z } from 'zod';
import { refusalIn } from '../../core/batch/keys.js';
import { COMMANDS } from '../../core/commands/kinds.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readFirstReplies, sourcesOfKey } from '../../postgres/keys/keys.js';
import { pageSchema } from '../../postgres/bank/page.js';
import {
  listPayments,
  Paid,
  PaymentView,
  readPayment,
  readPaymentOf,
} from '../../postgres/ledger/payment-views.js';
import { answerOf, commandRoute, Held, submit } from '../command-route.js';
import { readGate, standingOf } from '../../postgres/gates/views.js';
import { Refusal } from '../../values/errors.js';
import { found, Problem } from '../problem.js';
import { bankRoute, idempotencyKey, paging, readRoute, serialId, type Answer, type Route } from '../route.js';
import { BatchBody, BatchReply, readBatch } from './payment-batch.js';

async function findPayment(bank: Bank, id: number): Promise<PaymentView> {
  return found(await readPayment(bank, id), 'payment', id);
}

const PAYING = ['payment', 'reversal'];

async function findByKey(bank: Bank, key: string): Promise<Answer> {
  for (const source of sourcesOfKey(key)) {
    const made = await readPaymentOf(bank, source);
    if (made) return { status: 200, body: made };
  }
  const reply = (await readFirstReplies(bank.database.pool, bank, key))[0]?.reply;
  const refusal = refusalIn(reply);
  if (refusal && PAYING.includes(refusal.kind)) throw refusal;
  if (reply && 'data' in reply)
    throw new Problem(
      409,
      'batch_key',
      `${key} is a batch's key. Send the batch again under it for its results`,
    );
  const held = Held.safeParse(reply).data;
  // The gate is read first, since a payment may be made as it ends.
  const gate = held && (await readGate(bank, held.gate.id));
  const payment = held && (await readPaymentOf(bank, `gate:${held.gate.id}`));
  if (payment || !gate || !PAYING.includes(String(gate.payload.command)))
    return { status: 200, body: found(payment, 'payment', `with the key ${key}`) };
  const mayYetBePaid = gate.status === 'open' || (gate.intent === 'approve' && gate.given_up_by === null);
  if (mayYetBePaid) return { status: 202, body: held };
  throw new Refusal('not_approved', `It will never be paid: gate ${gate.id} was ${standingOf(gate)}`);
}

export const PAYMENT_ROUTES: readonly Route[] = [
  bankRoute({
    name: 'pay',
    method: 'post',
    path: '/payments',
    summary: 'Make a payment',
    permission: 'transact',
    requiresKey: true,
    body: (fields) => COMMANDS.payment.schema(fields),
    replies: { 201: Paid, 202: Held },
    async handle(call) {
      const command = COMMANDS.payment.read(call.bank, call.body);
      const began = performance.now();
      try {
        return answerOf(await submit(call, command));
      } finally {
        call.web.metrics.paymentSeconds.observe({ bank: call.bank.name }, (performance.now() - began) / 1000);
      }
    },
  }),
  bankRoute({
    name: 'pay_batch',
    method: 'post',
    path: '/payments/batch',
    summary: 'Make payments in order, each accepted, held or refused by itself',
    permission: 'transact',
    requiresKey: true,
    hasLargeBody: true,
    body: BatchBody,
    replies: { 200: BatchReply },
    async handle(call) {
      return { status: 200, body: await submit(call, readBatch(call.bank, call.body)) };
    },
  }),
  readRoute({
    name: 'list_payments',
    path: '/payments',
    summary: 'Payments, the newest first',
    query: z.strictObject(paging),
    reply: pageSchema(PaymentView),
    read: ({ bank, query }) => listPayments(bank, query),
  }),
  bankRoute({
    name: 'get_payment_by_key',
    method: 'get',
    path: '/payments/by-key/:key',
    summary:
      'The payment that an Idempotency-Key made, the gate that it was held at, or the refusal that it met',
    permission: 'read',
    params: z.object({ key: idempotencyKey }),
    replies: { 200: PaymentView, 202: Held },
    handle: ({ web, bank, params: { key } }) => web.inTurn(() => findByKey(bank, key)),
  }),
  bankRoute({
    name: 'get_payment',
    method: 'get',
    path: '/payments/:payment',
    summary: 'A payment, by its id or by a key that is no number',
    permission: 'read',
    params: z.object({ payment: z.union([serialId, idempotencyKey]) }),
    replies: { 200: PaymentView, 202: Held },
    handle: ({ web, bank, params: { payment } }) =>
      web.inTurn(async () =>
        typeof payment === 'string'
          ? findByKey(bank, payment)
          : { status: 200, body: await findPayment(bank, payment) },
      ),
  }),
  commandRoute({
    name: 'reverse_payment',
    path: '/payments/:payment/reversal',
    summary: 'Reverse a payment, once only',
    permission: 'transact',
    params: z.object({ payment: serialId }),
    find: ({ bank, params }) => findPayment(bank, params.payment),
    command: COMMANDS.reversal,
    reply: Paid,
  }),
];
