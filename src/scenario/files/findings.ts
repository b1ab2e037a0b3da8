import { fitToShow, InvalidInput } from '../../values/errors.js';

const MAX_ERRORS = 100;

/** Of errors that differ only in their line and the value quoted, this many are shown and the rest counted. */
const SHOWN_ALIKE = 3;
const MAX_COUNTED = 100_000;
const MAX_EXAMPLES = 10;

const QUOTED = /"[^"]*"/;

/** Errors of one kind in one column. */
interface Alike {
  count: number;
  /** The last that is shown, which the count follows. */
  lastShown: string;
  readonly values: Set<string>;
  /** Values that only the counted ones quote. */
  readonly examples: string[];
}

/** What reading some input turned up: errors, which stop the load, and notes on what was passed over. */
export class Findings {
  readonly #shown = new Set<string>();
  readonly #kinds = new Map<string, Alike>();
  #counted = 0;
  readonly notes: Set<string>;

  constructor(notes = new Set<string>()) {
    this.notes = notes;
  }

  /** Throws once there are too many to be worth reading on. */
  error(place: string, cause: string): void {
    const line = lineOf(place, cause);
    if (this.#shown.has(line)) return;
    const shape = `${place.replace(/: line \d+/, '')} ${cause.replaceAll(/"[^"]*"|\d[\d.]*/g, '')}`;
    const kind = this.#kinds.get(shape) ?? { count: 0, lastShown: line, values: new Set(), examples: [] };
    const shows = kind.count < SHOWN_ALIKE;
    if (shows ? this.#shown.size >= MAX_ERRORS : this.#counted >= MAX_COUNTED) {
      throw new InvalidInput(...this.#lines(), `Stopped after ${this.errors} errors.`);
    }
    this.#kinds.set(shape, kind);
    kind.count += 1;
    if (shows) this.#shown.add((kind.lastShown = line));
    else this.#counted += 1;
    const value = QUOTED.exec(cause)?.[0];
    if (value === undefined || kind.values.has(value) || kind.examples.length === MAX_EXAMPLES) return;
    kind.values.add(value);
    if (!shows) kind.examples.push(value);
  }

  #lines(): string[] {
    const counts = new Map([...this.#kinds.values()].map((kind) => [kind.lastShown, kind]));
    return [...this.#shown].flatMap((line) => {
      const { count = 0, examples = [] } = counts.get(line) ?? {};
      if (count <= SHOWN_ALIKE) return line;
      const among = examples.length > 0 ? `, with values such as ${examples.join(', ')}` : '';
      return [line, lineOf('', `…and ${count - SHOWN_ALIKE} more like that, ${count} in all${among}`)];
    });
  }

  note(place: string, text: string): void {
    this.notes.add(lineOf(place, text));
  }

  get errors(): number {
    return this.#shown.size + this.#counted;
  }

  get failed(): boolean {
    return this.#shown.size > 0;
  }

  /** The errors so far, to throw. */
  failure(): InvalidInput {
    return new InvalidInput(...this.#lines());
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
  // Line 0 stands for the header of a file that has none.
  return `${file}: line ${line || 1}${column === undefined ? '' : `, column ${column}`}${name && ` (${name})`}`;
}

/** A header or a value as it must be typed within a scenario's braces or brackets. */
export function asYaml(text = ''): string {
  const plain = /^[\p{L}\d][\p{L}\d _./()%£€$-]*$/u.test(text) && !/^(?:null|true|false)$/i.test(text);
  return plain ? text : `'${text.replaceAll("'", "''")}'`;
}

function lineOf(place: string, text: string): string {
  return fitToShow(place === '' ? text : `${place}: ${text}`);
}
