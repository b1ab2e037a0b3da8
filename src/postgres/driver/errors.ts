/** Socket errors, a name that does not resolve, and Postgres's for a lost connection, a shutdown, a start-up and no room. */
const UNREACHABLE_CODES =
  /^(ECONNREFUSED|ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL|ENOTFOUND|EAI_AGAIN|08...|57P0[1235]|53300|25P03)$/;

/** pg and slonik report these with no code. */
const UNREACHABLE_MESSAGES =
  /connection terminated|timeout (expired|exceeded)|not queryable|backend has been terminated|client is (pending destroy|destroyed)|released connection/i;

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** Whether the database went away, so that the same call may work in a moment. It may have committed. */
export function isUnreachable(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const code = codeOf(error);
  const isMissingSocket = code === 'ENOENT' && error.message.includes('.s.PGSQL');
  return (
    UNREACHABLE_CODES.test(code) ||
    isMissingSocket ||
    UNREACHABLE_MESSAGES.test(error.message) ||
    isUnreachable(error.cause)
  );
}

/** The name of the unique key that refused a row, if that is what the error is. */
export function refusingKey(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const isRepeat = codeOf(error) === '23505' && 'constraint' in error;
  return isRepeat ? String(error.constraint) : undefined;
}

/** Whether work that met this error is failing, and was not merely cut off or beaten to a row. */
export function isFailure(error: unknown): boolean {
  return !isUnreachable(error) && !codeOf(error).startsWith('40');
}

/** Postgres's for a conflict, a lack of resources, a cancelled statement, and a standby during a failover. */
const TRANSIENT_CODES = /^(40...|53...|55P03|57014|25006)$/;

/** Whether the fault lies with the database's state, and not with what it was asked. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return isUnreachable(error) || TRANSIENT_CODES.test(codeOf(error)) || isTransient(error.cause);
}

/** A transaction that Daybook itself has given up, under the code that Postgres has for that. */
export class Conflict extends Error {
  readonly code = '40000';
}

/** A deadlock, or a batch that was decided on a version that the bank has left. Deciding again may work at once. */
export function isConflict(error: unknown): boolean {
  return error instanceof Error && (codeOf(error).startsWith('40') || isConflict(error.cause));
}
