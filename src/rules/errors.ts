import { inspect } from 'node:util';
import type { Problem } from './parameters/history.js';

/** The bank says no, as it should. A refusal leaves no event and no posting. */
export class Refusal extends Error {
  /** Stable snake_case, for programs. */
  readonly code: string;

  constructor(code: string, detail: string) {
    super(detail);
    this.code = code;
  }
}

/** What someone gave cannot be used. Each line names a place and its cause. */
export class InvalidInput extends Error {
  readonly lines: readonly string[];

  constructor(...lines: readonly string[]) {
    super(lines.join('\n'));
    this.lines = lines;
  }

  /** From zod's issues or Daybook's own problems. */
  static of(problems: readonly (Omit<Problem, 'path'> & { path: readonly PropertyKey[] })[]): InvalidInput {
    const place = (path: readonly PropertyKey[]): string =>
      path.length ? `${path.map(String).join('.')}: ` : '';
    return new InvalidInput(...problems.map(({ path, message }) => place(path) + message));
  }
}

const REASON_LIMIT = 500;

/** Whatever was thrown, as short text that Postgres can store: no NUL, and no half of a surrogate pair. */
export function reasonOf(thrown: unknown): string {
  const said: unknown = thrown instanceof Error ? thrown.message : thrown;
  const text = typeof said === 'string' ? said : inspect(said);
  return text.slice(0, REASON_LIMIT).replaceAll(/\0|\p{Surrogate}/gu, '\uFFFD');
}
