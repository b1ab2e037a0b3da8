/** What the replies of many operations share, and how a refusal is told as a problem document of RFC 9457. */

import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { ReplayedRefusal } from '../core/batch/keys.js';
import { InvalidInput, reasonOf, Refusal } from '../values/errors.js';
import { shown } from '../values/shown.js';

/** What every command answers: its root, and the instant at which that stands. */
export const Caused = z.object({ cause_id: shown.id, at: shown.instant });

/** What a command's sentence ends with. */
export function stamp({ cause_id, at }: z.infer<typeof Caused>): string {
  return `(event ${cause_id}, ${at})`;
}

/** The very thing that an operation was asked about is not there. */
export class NotFound extends Refusal {}

/** Throws NotFound if there is no such thing. */
export function found<T>(thing: T | null | undefined, kind: string, name: string | number): T {
  if (thing === undefined || thing === null)
    throw new NotFound(`unknown_${kind}`, `There is no ${kind} ${name}`);
  return thing;
}

export const ProblemDocument = z
  .object({
    type: z.literal('about:blank'),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable, for programs'),
    detail: z.string(),
    errors: z.array(z.string()).optional().describe('Each names a field and what is wrong with it'),
    leg: z.int().optional().describe("Which of a payment's legs was refused, from 0"),
    replayed: z.literal(true).optional().describe('It was decided when this key was first sent'),
    resume_after: z.string().optional().describe('With `cursor_lost`: the cursor to go on from'),
  })
  .meta({ id: 'Problem' });

export type ProblemDocument = z.infer<typeof ProblemDocument>;

export function problemDocument(status: number, code: string, detail: string): ProblemDocument {
  return { type: 'about:blank', title: STATUS_CODES[status] ?? '', status, code, detail };
}

const ERRORS_SHOWN = 20;

/** Any other refusal is a 422. */
const REFUSAL_STATUSES = new Map([
  ['forbidden', 403],
  ['own_request', 403],
  ['not_awaited', 403],
  ['unknown_gate', 404],
  ['unknown_hold', 404],
  ['unknown_standing_order', 404],
  ['unknown_message', 404],
  ['unknown_schedule', 404],
  ['already_resolved', 409],
  ['not_failed', 409],
  ['not_in_doubt', 409],
  ['not_running', 409],
  ['hold_ended', 409],
  ['standing_order_ended', 409],
  ['account_exists', 409],
  ['customer_exists', 409],
  ['schedule_exists', 409],
  ['run_under_way', 409],
  ['bank_exists', 409],
  ['what_if_exists', 409],
  ['batch_key', 409],
  ['already_reversed', 409],
  ['already_withdrawn', 409],
  ['already_effective', 409],
]);

/** This is no matter of the API's alone: a batch of payments stores one of these for each that it refuses. */
export function refusalDocument(error: Refusal | InvalidInput): ProblemDocument {
  if (error instanceof InvalidInput) {
    const errors = error.lines.slice(0, ERRORS_SHOWN).map(reasonOf);
    return { ...problemDocument(400, 'invalid_input', errors.join('; ')), errors };
  }
  const status = error instanceof NotFound ? 404 : (REFUSAL_STATUSES.get(error.code) ?? 422);
  const { code, message, leg } = error;
  const document = { ...problemDocument(status, code, message), ...(leg !== undefined && { leg }) };
  return error instanceof ReplayedRefusal ? { ...document, replayed: true } : document;
}
