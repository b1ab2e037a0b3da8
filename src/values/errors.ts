import { inspect } from 'node:util';

/** The bank says no, as it should. A refusal leaves no event and no posting. */
export class Refusal extends Error {
  /** Stable snake_case, for programs. */
  readonly code: string;
  /** Which of a payment's legs was refused, from 0. */
  declare readonly leg?: number;

  constructor(code: string, detail: string, leg?: number) {
    // It is an answer and no bug, and taking its stack would cost more than deciding it.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(detail);
    Error.stackTraceLimit = stackTraceLimit;
    this.code = code;
    if (leg !== undefined) this.leg = leg;
  }
}

/** A refusal, as said of one of a payment's legs. */
export function refusalOfLeg({ code, message }: Refusal, leg: number): Refusal {
  return new Refusal(code, `Leg ${leg}: ${message}`, leg);
}

export interface Problem {
  /** The place, such as `['products', 'saver', 'rate']`. */
  readonly path: readonly (string | number)[];
  readonly message: string;
}

/** One of zod's issues, or one of Daybook's own problems. */
type Issue = Omit<Problem, 'path'> & { readonly path: readonly PropertyKey[] };

/** Such as `products.saver.rate: is required`. */
export function wordProblem({ path, message }: Issue): string {
  return path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message;
}

/** What someone gave cannot be used. Each line names a place and its cause. */
export class InvalidInput extends Error {
  readonly lines: readonly string[];

  constructor(...lines: readonly string[]) {
    super(lines.join('\n'));
    this.lines = lines;
  }

  static of(problems: readonly Issue[]): InvalidInput {
    return new InvalidInput(...problems.map(wordProblem));
  }
}

/** The characters that drive a terminal, or reorder the text around them. */
export const CONTROLS = /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

const MAX_LINE_LENGTH = 600;

/** Messages quote the input, which must not reach a reader as control codes or at any length. */
export function fitToShow(line: string): string {
  const half = MAX_LINE_LENGTH / 2;
  const short = line.length > MAX_LINE_LENGTH ? `${line.slice(0, half)}…${line.slice(-half)}` : line;
  return short.replaceAll(CONTROLS, '\uFFFD').replaceAll(/\p{Surrogate}/gu, '\uFFFD');
}

const REASON_LIMIT = 500;

/** Whatever was thrown, as short text that Postgres can store: no NUL, and no half of a surrogate pair. */
export function reasonOf(thrown: unknown): string {
  const said: unknown = thrown instanceof Error ? thrown.message : thrown;
  const text = typeof said === 'string' ? said : inspect(said);
  return text.slice(0, REASON_LIMIT).replaceAll(/\0|\p{Surrogate}/gu, '\uFFFD');
}

/** The request was not judged, and the same one may succeed in a moment. */
export class Unavailable extends Error {
  /** Stable snake_case, for programs. */
  readonly code: string;

  constructor(code: string, detail: string) {
    super(detail);
    this.code = code;
  }
}

export function overloaded(): Unavailable {
  return new Unavailable('overloaded', 'Too many requests are waiting. Nothing was done for this one');
}
