import { InvalidInput } from '../../rules/errors.js';

const MAX_ERRORS = 100;

const MAX_LINE_LENGTH = 600;

/** What reading some input turned up: errors, which stop the load, and notes on what was passed over. */
export class Findings {
  readonly #errors = new Set<string>();
  readonly notes: Set<string>;

  constructor(notes = new Set<string>()) {
    this.notes = notes;
  }

  /** Throws once there are too many to be worth reading on. */
  error(place: string, cause: string): void {
    if (this.#errors.size >= MAX_ERRORS) {
      throw new InvalidInput(...this.#errors, `Stopped after ${MAX_ERRORS} errors.`);
    }
    this.#errors.add(lineOf(place, cause));
  }

  note(place: string, text: string): void {
    this.notes.add(lineOf(place, text));
  }

  get errors(): number {
    return this.#errors.size;
  }

  get failed(): boolean {
    return this.#errors.size > 0;
  }

  /** The errors so far, to throw. */
  failure(): InvalidInput {
    return new InvalidInput(...this.#errors);
  }

  throwIfFailed(): void {
    if (this.failed) throw this.failure();
  }
}

/** A fault after which no more of a file can be read. */
export class Unreadable extends Error {
  readonly place: string;

  constructor(place: string, cause: string) {
    super(cause);
    this.place = place;
  }
}

export function placeIn(file: string, line: number, column?: number, name = ''): string {
  return `${file}: line ${line}${column === undefined ? '' : `, column ${column}`}${name && ` (${name})`}`;
}

/** Messages quote the input, which must not reach a terminal as control codes or at any length. */
function lineOf(place: string, text: string): string {
  const line = place === '' ? text : `${place}: ${text}`;
  const half = MAX_LINE_LENGTH / 2;
  const short = line.length > MAX_LINE_LENGTH ? `${line.slice(0, half)}…${line.slice(-half)}` : line;
  return short.replaceAll(/[\p{Control}\p{Surrogate}]/gu, '\uFFFD');
}
