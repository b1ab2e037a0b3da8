/** Whatever goes wrong, as an RFC 9457 problem document. */

import { ProblemDocument, problemDocument, refusalDocument } from '../operations/replies.js';
import { CLOCK_BEHIND } from '../postgres/batch/present.js';
import { isTransient } from '../postgres/driver/errors.js';
import { UnusableSchema } from '../postgres/driver/migrations.js';
import { CursorLost } from '../postgres/ledger/horizon.js';
import { InvalidInput, reasonOf, Refusal, Unavailable } from '../values/errors.js';

interface Extras extends Partial<ProblemDocument> {
  /** Seconds. */
  readonly retryAfter?: number;
}

export class Problem extends Refusal {
  readonly status: number;
  readonly extras: Extras;

  constructor(status: number, code: string, detail: string, extras: Extras = {}) {
    super(code, detail);
    this.status = status;
    this.extras = extras;
  }

  get document(): ProblemDocument {
    const { retryAfter: _header, ...fields } = this.extras;
    return { ...problemDocument(this.status, this.code, this.message), ...fields };
  }
}

/** The same request may succeed in a moment. */
export function unavailable(code: string, detail: string): Problem {
  return new Problem(503, code, detail, { retryAfter: 1 });
}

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
    return new Problem(409, error.code, error.message, { resume_after: error.resumeAfter });
  if (error instanceof Refusal && error.code === CLOCK_BEHIND) return unavailable(error.code, error.message);
  if (error instanceof Refusal || error instanceof InvalidInput) {
    const document = refusalDocument(error);
    return new Problem(document.status, document.code, document.detail, document);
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
