/** One signed request, as Standard Webhooks describes it. */

import { formatInstant } from '../../calendar/day.js';
import { reasonOf } from '../../rules/errors.js';
import type { Permit } from '../permit.js';
import type { Endpoint } from './endpoints.js';
import { webhookIdOf, type Message } from './messages.js';

/** `refused` is known not to have been accepted. After `unknown`, the receiver may have acted. */
export type Delivery =
  | { readonly result: 'delivered' }
  | { readonly result: 'refused' | 'unknown'; readonly error: string };

/** Failures from before any of the request was sent. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** Follows no redirect and reads no body. An error never holds the URL, whose path may be a secret. */
export async function postWebhook(
  sender: string,
  endpoint: Endpoint,
  message: Message,
  permit: Permit,
): Promise<Delivery> {
  const { Webhook } = await import('standardwebhooks');
  const { type, account, cause_id, data } = message;
  const body = JSON.stringify({
    type,
    timestamp: formatInstant(message.at),
    bank: sender,
    account,
    cause_id,
    data,
  });
  const [id, now] = [webhookIdOf(message), new Date()];
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(endpoint.secret).sign(id, now, body),
  };
  const { signal } = permit;
  if (permit.hasLapsed()) return { result: 'refused', error: 'The process stopped before sending it' };
  try {
    const response = await fetch(endpoint.url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel().catch(() => undefined);
    return response.ok ? { result: 'delivered' } : { result: 'refused', error: `HTTP ${response.status}` };
  } catch (error) {
    if (signal.aborted) return { result: 'unknown', error: 'No answer came in time' };
    const cause = error instanceof Error ? error.cause : undefined;
    const code = cause instanceof Error && 'code' in cause ? String(cause.code) : 'The request failed';
    return { result: NEVER_SENT.test(code) ? 'refused' : 'unknown', error: reasonOf(code) };
  }
}
