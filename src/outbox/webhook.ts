/** One signed request, as Standard Webhooks describes it. */

import type { Endpoint } from '../postgres/bank/endpoints.js';
import { webhookIdOf, type Delivery, type Message, type Undelivered } from '../postgres/gates/messages.js';
import { formatInstant } from '../values/calendar/day.js';
import { reasonOf } from '../values/errors.js';
import type { Permit } from './permit.js';

/** The statuses after which Standard Webhooks has a sender slow down, even with no `Retry-After`. */
const OVERLOADED = new Set([429, 502, 504]);
const OVERLOAD_PAUSE_SECONDS = 5;

/** So that one mistaken header cannot stop an endpoint's messages for good. */
const MAX_PAUSE_SECONDS = 86_400;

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
    'webhook-signature': endpoint.secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(' '),
  };
  const { signal } = permit;
  if (permit.hasLapsed()) return { result: 'refused', error: 'The process stopped before sending it' };
  try {
    const response = await fetch(endpoint.url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel().catch(() => undefined);
    return response.ok ? { result: 'delivered' } : undeliveredBy(response);
  } catch (error) {
    if (signal.aborted) return { result: 'unknown', error: 'No answer came in time' };
    const cause = error instanceof Error ? error.cause : undefined;
    const code = cause instanceof Error && 'code' in cause ? String(cause.code) : 'The request failed';
    return { result: NEVER_SENT.test(code) ? 'refused' : 'unknown', error: reasonOf(code) };
  }
}

function undeliveredBy({ status, headers }: Response): Undelivered {
  // A server can fail after it has acted, and so can a gateway in front of it. Only 503 says that it took nothing on.
  const mayHaveActed = status >= 500 && status !== 503;
  const asked = secondsIn(headers.get('retry-after') ?? '');
  const least = OVERLOADED.has(status) ? OVERLOAD_PAUSE_SECONDS : 0;
  return {
    result: mayHaveActed ? 'unknown' : 'refused',
    error: `HTTP ${status}`,
    pauseSeconds: Math.min(Math.max(asked, least), MAX_PAUSE_SECONDS),
    isGone: status === 410,
  };
}

/** `Retry-After` is a number of seconds or a date. Anything else asks for no wait. */
function secondsIn(retryAfter: string): number {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  return Math.ceil((Date.parse(retryAfter) - Date.now()) / 1000) || 0;
}
