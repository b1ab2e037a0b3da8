/** One signed request, as Standard Webhooks describes it. */

import http from 'node:http';
import https from 'node:https';
import type * as StandardWebhooks from 'standardwebhooks';
import type { Endpoint } from '../postgres/bank/endpoints.js';
import { webhookIdOf, type Delivery, type FailedDelivery, type Message } from '../postgres/gates/messages.js';
import { formatInstant } from '../values/calendar/day.js';
import { reasonOf } from '../values/errors.js';
import type { Permit } from './permit.js';

/** The statuses after which Standard Webhooks has a sender slow down, even with no `Retry-After`. */
const OVERLOADED = new Set([429, 502, 504]);
const OVERLOAD_PAUSE_SECONDS = 5;

/** So that one mistaken header cannot stop an endpoint's messages for good. */
const MAX_PAUSE_SECONDS = 86_400;

/** Failures from before any of the request was sent. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$|CERT/;

let signing: Promise<typeof StandardWebhooks> | undefined;

export function postWebhook(
  sender: string,
  endpoint: Endpoint,
  message: Message,
  permit: Permit,
): Promise<Delivery> {
  const { type, account, cause_id, data } = message;
  const content = { type, timestamp: formatInstant(message.at), bank: sender, account, cause_id, data };
  return postSigned(endpoint, webhookIdOf(message), content, permit);
}

/** Follows no redirect and reads no body. An error never holds the URL, whose path may be a secret. */
export async function postSigned(
  endpoint: Endpoint,
  id: string,
  content: object,
  permit: Permit,
): Promise<Delivery> {
  const { Webhook } = await (signing ??= import('standardwebhooks'));
  const [body, now] = [JSON.stringify(content), new Date()];
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'daybook',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': endpoint.secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(' '),
  };
  const { signal } = permit;
  if (permit.hasLapsed()) return { result: 'refused', error: 'The process stopped before sending it' };
  try {
    const { statusCode: status = 0, headers: answered } = await post(
      new URL(endpoint.url),
      { headers, signal },
      body,
    );
    return status >= 200 && status < 300
      ? { result: 'delivered' }
      : failureBy(status, answered['retry-after']);
  } catch (error) {
    if (signal.aborted) return { result: 'unknown', error: 'No answer came in time' };
    const code = error instanceof Error && 'code' in error ? String(error.code) : 'The request failed';
    return { result: NEVER_SENT.test(code) ? 'refused' : 'unknown', error: reasonOf(code) };
  }
}

/** Not `fetch`, which takes three times the processor for each request. */
function post(url: URL, options: http.RequestOptions, body: string): Promise<http.IncomingMessage> {
  return new Promise((resolve, reject) => {
    const answered = (response: http.IncomingMessage): void => {
      response.resume();
      // A body that came with the headers has gone by now, and the connection can be used again.
      setImmediate(() => resolve(response.complete ? response : response.destroy()));
      request.removeListener('error', reject).on('error', () => undefined);
    };
    const request = (url.protocol === 'https:' ? https : http).request(
      url,
      { ...options, method: 'POST' },
      answered,
    );
    request.on('error', reject).end(body);
  });
}

function failureBy(status: number, retryAfter = ''): FailedDelivery {
  // A server can fail after it has acted, and so can a gateway in front of it. Only 503 says that it took nothing on.
  const mayHaveActed = status >= 500 && status !== 503;
  const asked = secondsIn(retryAfter);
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
