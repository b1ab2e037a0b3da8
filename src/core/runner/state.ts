/**
 * What an account's rules keep. It is stored as JSON text, and a plugin's is always that, so that nothing a plugin
 * does to an object reaches the books. The built-in rules change no object in place and keep only what their
 * schemas allow, so theirs stays an object until someone asks for its text.
 */

import { z } from 'zod';
import { BUILT_IN } from '../../rules/catalogue.js';
import type { Product } from '../../rules/product.js';
import { toJsonText } from '../../values/json.js';
import { boundedJson } from './intent-checks.js';

export type State = string | null | KeptState;

type Fields = Readonly<Record<string, unknown>>;

/** Gives what a built-in schema would parse from an object's text: its keys in order, with their defaults. */
class Form {
  /** What an account that has kept nothing reads. */
  readonly empty: Fields;
  readonly #keys: readonly string[];
  readonly #defaults: readonly unknown[];

  constructor(schema: z.ZodObject) {
    this.empty = schema.parse({});
    this.#keys = Object.keys(schema.shape);
    this.#defaults = this.#keys.map((key) => this.empty[key]);
  }

  read(given: Fields): Fields {
    if (this.#isParsed(given)) return given;
    const parsed: Record<string, unknown> = {};
    this.#keys.forEach((key, index) => {
      const value = given[key] ?? this.#defaults[index];
      if (value !== undefined) parsed[key] = value;
    });
    return parsed;
  }

  #isParsed(given: Fields): boolean {
    const keys = this.#keys;
    let index = 0;
    for (const key in given) {
      for (; keys[index] !== key; index += 1) if (index >= keys.length || this.#isNeeded(index)) return false;
      if (given[key] === undefined) return false;
      index += 1;
    }
    for (; index < keys.length; index += 1) if (this.#isNeeded(index)) return false;
    return true;
  }

  #isNeeded(index: number): boolean {
    return this.#defaults[index] !== undefined;
  }
}

/** A schema that ends by giving its object a fixed shape is of rules that keep only such objects, which need no reading. */
function formOf(schema: z.ZodType): Pick<Form, 'empty' | 'read'> {
  return schema instanceof z.ZodObject
    ? new Form(schema)
    : { empty: schema.parse({}) as Fields, read: (given) => given };
}

const FORMS = new Map(
  BUILT_IN.flatMap((each) =>
    each.kind === 'product' && each.state ? [[each, formOf(each.state)] as const] : [],
  ),
);

class KeptState {
  readonly product: Product;
  readonly given: object;
  /** What the rules will read. */
  readonly value: unknown;

  constructor(product: Product, given: object, value: unknown) {
    this.product = product;
    this.given = given;
    this.value = value;
  }
}

export function stateText(state: State): string | null {
  return state instanceof KeptState ? toJsonText(state.given) : state;
}

/** Throws if these rules could not read it back. */
export function keptBy(product: Product, given: object): State {
  const form = FORMS.get(product);
  if (form) return new KeptState(product, given, form.read(given as Fields));
  const text = boundedJson(given, 'its state');
  readState(product, text);
  return text;
}

/** The same state, for an account that many banks will start from: its text is then parsed only once. */
export function parsedAhead(product: Product | undefined, state: State): State {
  if (!product || !FORMS.has(product) || typeof state !== 'string') return state;
  const given = JSON.parse(state) as object;
  const parsed = product.state?.safeParse(given);
  return parsed?.success ? new KeptState(product, given, parsed.data) : state;
}

export function readState(product: Product, state: State): unknown {
  if (state instanceof KeptState && state.product === product) return state.value;
  const empty = state === null && FORMS.get(product)?.empty;
  if (empty) return empty;
  const stored: unknown = state === null ? {} : JSON.parse(stateText(state) ?? '');
  const parsed = product.state?.safeParse(stored);
  if (!parsed) return stored;
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`its state does not fit its schema (${issue?.path.join('.')}: ${issue?.message})`);
}
