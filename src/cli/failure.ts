import { isUnreachable } from '../postgres/driver/errors.js';
import { InvalidInput, reasonOf, Refusal } from '../values/errors.js';
import { printableLines } from './printable.js';

/** A login that is turned down, and a database that is not there. */
const MISADDRESSED = /^(28...|3D000)$/;

/** What to tell someone of an error that ended their command. It never quotes DATABASE_URL, which holds a password. */
export function failureOf(error: unknown): string {
  return printableLines(wordsFor(error));
}

function wordsFor(error: unknown): string {
  if (error instanceof InvalidInput) return error.message;
  if (error instanceof Refusal) return `Refused (${error.code}): ${error.message}`;
  const cause = firstCause(error);
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : '';
  if (!isUnreachable(error) && !MISADDRESSED.test(code)) return reasonOf(error);
  const advice = process.env.DATABASE_URL
    ? 'Check DATABASE_URL, and that Postgres is running.'
    : 'Try again.';
  return `Cannot reach the database: ${reasonOf(cause) || code}. ${advice}`;
}

function firstCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? firstCause(error.cause) : error;
}
