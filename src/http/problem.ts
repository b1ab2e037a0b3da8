/** Whatever goes wrong, as an RFC 9457 problem document. */

import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import { ReplayedRefusal } from '../core/batch/keys.js';
import { CLOCK_BEHIND } from '../postgres/batch/present.js';
import { isTransient } from '../postgres/driver/errors.js';
import { UnusableSchema } from '../postgres/driver/migrations.js';
import { CursorLost } from '../postgres/ledger/feed.js';
import { InvalidInput, reasonOf, Refusal, Unavailable } from '../values/errors.js';
import { may, rolesWith, type Permission, type Role } from '../operations/roles.js';

export const ProblemDocument = z
  .object({
    type: z.literal('about:blank'),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable, for programs'),
    detail: z.string(),
    errors: z.array(z.string()).optional().describe('Each names a field and what is wrong with it'),
    replayed: z.literal(true).optional().describe('It was decided when this key was first sent'),
    resume_after: z.string().optional().describe('With `cursor_lost`: the cursor to go on from'),
  })
  .meta({ id: 'Problem' });

interface Extras {
  /** Seconds. */
  readonly retryAfter?: number;
  readonly errors?: string[];
  readonly resumeAfter?: string;
  readonly replayed?: boolean;
}

export class Problem extends Refusal {
  readonly status: number;
  readonly extras: Extras;

  constructor(status: number, code: string, detail: string, extras: Extras = {}) {
    super(code, detail);
    this.status = status;
    this.extras = extras;
  }

  get document(): z.infer<typeof ProblemDocument> {
    const { status, code, message: detail, extras } = this;
    const title = STATUS_CODES[status] ?? '';
    return {
      type: 'about:blank',
      title,
      status,
      code,
      detail,
      ...(extras.errors && { errors: extras.errors }),
      ...(extras.resumeAfter && { resume_after: extras.resumeAfter }),
      ...(extras.replayed && { replayed: true }),
    };
  }
}

/** The same request may succeed in a moment. */
export function unavailable(code: string, detail: string): Problem {
  return new Problem(503, code, detail, { retryAfter: 1 });
}

/** Throws a 403 unless the role has the permission. */
export function demand(role: Role, permission: Permission): void {
  if (may(role, permission)) return;
  const roles = rolesWith(permission).join(', ');
  throw new Problem(403, 'forbidden', `The role ${role} may not do this. These may: ${roles}`);
}

/** What a path names, or a 404. */
export function found<T>(thing: T | null | undefined, kind: string, name: string | number): T {
  if (thing === undefined || thing === null) {
    throw new Problem(404, `unknown_${kind}`, `There is no ${kind} ${name}`);
  }
  return thing;
}

const ERRORS_SHOWN = 20;

/** Any other refusal is a 422. */
const REFUSAL_STATUSES = new Map([
  ['forbidden', 403],
  ['own_request', 403],
  ['not_awaited', 403],
  ['unknown_gate', 404],
  ['unknown_message', 404],
  ['already_resolved', 409],
  ['not_failed', 409],
  ['not_in_doubt', 409],
  ['not_running', 409],
  ['account_exists', 409],
  ['schedule_exists', 409],
  ['run_under_way', 409],
  ['unknown_schedule', 404],
  ['bank_exists', 409],
  ['already_reversed', 409],
  ['already_withdrawn', 409],
  ['already_effective', 409],
]);

/** The client's faults that express finds. */
const CODES_BY_STATUS = new Map([
  [400, 'bad_request'],
  [413, 'body_too_large'],
  [415, 'unsupported_encoding'],
]);

/** A failure's own words reach the client only if they were written for it. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof Unavailable) return unavailable(error.code, error.message);
  if (error instanceof CursorLost)
    return new Problem(409, error.code, error.message, { resumeAfter: error.resumeAfter });
  if (error instanceof Refusal) {
    if (error.code === CLOCK_BEHIND) return unavailable(error.code, error.message);
    return new Problem(REFUSAL_STATUSES.get(error.code) ?? 422, error.code, error.message, {
      replayed: error instanceof ReplayedRefusal,
    });
  }
  if (error instanceof InvalidInput) {
    const errors = error.lines.slice(0, ERRORS_SHOWN).map(reasonOf);
    return new Problem(400, 'invalid_input', errors.join('; '), { errors });
  }
  if (error instanceof UnusableSchema) return unavailable('schema_unusable', error.message);
  if (isTransient(error)) {
    const detail =
      'The database did not answer, so the outcome is unknown. A change that had an Idempotency-Key is safe to send again with it';
    return unavailable('database_unavailable', detail);
  }
  const status = error instanceof Error && 'status' in error ? Number(error.status) : 500;
  const code = CODES_BY_STATUS.get(status);
  if (code) return new Problem(status, code, reasonOf(error));
  return new Problem(
    500,
    'internal_error',
    "The request failed, and its outcome is unknown. The server's log has the reason",
  );
}
