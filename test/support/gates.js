/** Banks with gates in them, and a receiver on the loopback for what they send. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { underRoot } from '#src/core/batch/acts.js';
import { readEndpoints } from '#src/postgres/bank/endpoints.js';
import { tickGates } from '#src/gates/tick.js';
import { consequencesOf } from '#src/gates/bank-consequences.js';
import { resolveGate } from '#src/gates/decisions.js';
import { listGates, listMessages } from '#src/postgres/gates/views.js';
import { execute } from '#src/postgres/batch/writer.js';
import { command } from './bank.js';
import { settledBank } from './stepping.js';

export const SECRET = `whsec_${Buffer.alloc(24, 7).toString('base64')}`;

export const CHECKER = { by: 'checker', role: 'checker' };

/** At rest on 1 April 2026, with 1,000.00 in `a` and nothing in `b`. A payment over 500.00 is held. */
export function gatedBank(banks, approvals = {}) {
  const scenario = {
    start: '2026-04-01',
    approvals: { settings: true, payments_over: '500', ...approvals },
    market: { base: { '2026-01-01': '4' } },
    products: { saver: { rules: 'savings', rate: '0' } },
    accounts: [
      { account: 'a', product: 'saver', balance: '1000' },
      { account: 'b', product: 'saver' },
    ],
  };
  return settledBank(banks, scenario, { until: '2026-04-01' });
}

/** The id of the gate that holds a command. */
export async function propose(bank, kind, input, request) {
  return (await command(bank, kind, input, request)).gate.id;
}

export function proposePayment(bank, amount = '600', request = {}) {
  return propose(bank, 'payment', { from: 'a', to: 'b', amount }, request);
}

export function approve(bank, gate, acting = CHECKER) {
  return resolveGate(bank, gate, { intent: 'approve' }, acting);
}

/** One tick, and the outside calls that it started. */
export async function tick(bank) {
  await (
    await tickGates(bank, consequencesOf(bank))
  ).calls;
}

/** Gives `work` a batch's gates and the context of a new root, as a rule's effects have them. */
export function inBatch(bank, work) {
  const run = (batch, sender) => {
    underRoot(batch, { kind: 'test' }, sender, (context) => work(batch.changes.gates, context));
    return {};
  };
  return execute(bank, {
    by: 'tester',
    command: { kind: 'test', accounts: [], needsApproval: () => false, run },
  });
}

/** Opens a `draft` or an `action` that holds one message, and gives its id. */
export async function hold(bank, kind, content = {}) {
  const message = { endpoint: 'post', type: 'letter', data: {}, ...content };
  await inBatch(bank, (gates, context) =>
    gates.open({ kind, context, account: 'a', step: 'write', title: 'A letter', payload: {}, message }),
  );
  return (await listGates(bank, { limit: 1 })).data[0].id;
}

export function queue(bank, count = 1, content = {}) {
  return inBatch(bank, (gates, context) => {
    for (let n = 0; n < count; n += 1)
      gates.send(context, 'a', `write.${n}`, { endpoint: 'post', type: 'letter', data: { n }, ...content });
  });
}

/** The oldest first. */
export async function messagesOf(bank) {
  return (await listMessages(bank, { limit: 1000 })).data.reverse();
}

export async function statesOf(bank) {
  return (await messagesOf(bank)).map(({ state }) => state);
}

/** The bank as a process with these endpoints sees it, and the environment that gives a real one the same. */
export function withEndpoints(bank, endpoints) {
  const given = JSON.stringify({ [bank.name]: endpoints });
  return { ...bank, endpoints: readEndpoints(given), env: { DAYBOOK_ENDPOINTS: given } };
}

/**
 * Within a `describe`: gives `listen(options)`, which starts a receiver as `{ endpoint, calls, answer }`. Each call
 * is checked against its signature. Replace `answer(response, body)` to fail, or to hang.
 */
export function useReceivers() {
  const servers = [];
  afterEach(() => {
    for (const server of servers.splice(0)) server.close().closeAllConnections();
  });
  return async (options = {}) => {
    const receiver = { calls: [], answer: (response) => response.end() };
    const receive = async (request, response) => {
      const sent = await text(request).catch(() => undefined);
      // Its sender was killed.
      if (sent === undefined) return;
      const body = new Webhook(SECRET).verify(sent, request.headers);
      receiver.calls.push({ id: request.headers['webhook-id'], body });
      await receiver.answer(response, body);
    };
    const server = createServer((request, response) => void receive(request, response)).listen(
      0,
      '127.0.0.1',
    );
    servers.push(server);
    await once(server, 'listening');
    receiver.endpoint = { url: `http://127.0.0.1:${server.address().port}/hook`, secret: SECRET, ...options };
    return receiver;
  };
}
