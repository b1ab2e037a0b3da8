/** YAML or JSON text as plain values, with every number exactly as it was written. */

import { Composer, isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, Parser } from 'yaml';
import type { CST, Node, Scalar, YAMLMap } from 'yaml';
import { InvalidInput } from '../values/errors.js';
import { isValues, type Json, type Values } from '../values/json.js';
import { withoutExponent } from './files/numbers.js';

export const MAX_DEPTH = 32;
/** Every word, space and mark is a token, and the parser's memory follows their number. */
const MAX_TOKENS = 1_000_000;
const MAX_TOKEN_LENGTH = 65_536;
const MAX_ALIASED_VALUES = 200_000;
const MAX_ALIASED_CHARACTERS = 50 * MAX_ALIASED_VALUES;

export type Path = readonly PropertyKey[];

export interface Position {
  readonly line: number;
  readonly col: number;
}

/** Text that cannot be read as values at all. */
export class Malformed extends RangeError {
  readonly position: Position;

  constructor(position: Position, cause: string) {
    super(cause);
    this.position = position;
  }
}

export interface Parsed {
  readonly value: Json;
  /** Of the key or item at a path, or of the nearest one above it that is there. */
  readonly positionOf: (path: Path) => Position;
}

type Fail = (offset: number, cause: string) => never;

/** Throws `Malformed`. */
export function parseYaml(text: string): Parsed {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const fail: Fail = (offset, cause) => {
    throw new Malformed(lines.linePos(offset), cause);
  };
  // The library's check of keys takes time by the square of their number.
  const composer = new Composer({ schema: 'core', uniqueKeys: false, resolveKnownTags: false });
  stopAtFirstFault(composer, fail);
  const [document, second] = composer.compose(tokensOf(text, lines, fail), true, text.length);
  const [fault] = [...(document?.errors ?? []), ...(document?.warnings ?? [])];
  if (fault) fail(fault.pos[0], fault.message);
  if (second) fail(second.range[0], 'a second document starts here; a file holds one');
  const root = document?.contents ?? null;
  return {
    value: new Conversion(fail).valueOf(root, 0),
    positionOf: (path) => lines.linePos(offsetOf(root, path)),
  };
}

/** A value as a scenario would have it, so `2.5`, `null` and `{ tracks: base }` all read as they do there. */
export function readValue(name: string, text: string): Json {
  try {
    return parseYaml(text).value;
  } catch (error) {
    throw error instanceof Malformed ? new InvalidInput(`${name}: ${error.message}`) : error;
  }
}

/** Text as it is, unless it is written as a map or a list. */
export function readTextOrNested(name: string, text: string): Json {
  return isNested(text) ? readValue(name, text) : text;
}

export function isNested(text: string): boolean {
  return /^[[{]/.test(text);
}

/** Left alone, the composer keeps an Error for every fault: a gigabyte, for a megabyte of commas. */
function stopAtFirstFault(composer: Composer, fail: Fail): void {
  let first: Parameters<Fail> | undefined;
  const onError = (source: number | number[] | { offset: number }, _code: string, message: string): never => {
    const offset = typeof source === 'number' ? source : Array.isArray(source) ? source[0] : source.offset;
    // Each enclosing collection catches this and reports it again.
    first ??= [offset ?? 0, message];
    return fail(...first);
  };
  Object.assign(composer, { onError });
}

function* tokensOf(text: string, lines: LineCounter, fail: Fail): Generator<CST.Token> {
  let count = 0;
  for (const { length } of new Lexer().lex(text)) {
    if (length > MAX_TOKEN_LENGTH)
      fail(0, `holds a value or comment longer than ${MAX_TOKEN_LENGTH} characters`);
    if (++count > MAX_TOKENS)
      fail(0, `holds more than the limit of ${MAX_TOKENS} tokens; move long lists to CSV files`);
  }
  const parser = new Parser(lines.addNewLine);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') fail(token.offset, token.message);
      yield token;
    }
    if (parser.stack.length > MAX_DEPTH) fail(parser.offset, `is nested more than ${MAX_DEPTH} deep`);
  }
  yield* parser.end();
}

function textOf(node: Scalar): string {
  return typeof node.value === 'string' ? node.value : (node.source ?? '');
}

function offsetOf(root: unknown, path: Path): number {
  let node = root;
  let marked = root;
  for (const key of path) {
    if (isMap(node)) {
      const pair = node.items.find((each) => isScalar(each.key) && textOf(each.key) === String(key));
      if (!pair) break;
      [marked, node] = [pair.key, pair.value];
    } else if (isSeq(node) && node.items[Number(key)]) marked = node = node.items[Number(key)];
    else break;
  }
  return (isNode(marked) && marked.range?.[0]) || 0;
}

interface Size {
  values: number;
  characters: number;
}

/** Nodes to values. An alias shares its anchor's value, and is charged as if it were written out. */
class Conversion {
  readonly #fail: Fail;
  readonly #anchors = new Map<string, Size & { value: Json }>();
  readonly #total: Size = { values: 0, characters: 0 };
  readonly #aliased: Size = { values: 0, characters: 0 };

  constructor(fail: Fail) {
    this.#fail = fail;
  }

  valueOf(node: unknown, outer: number): Json {
    if (!isNode(node)) return null;
    const offset = node.range?.[0] ?? outer;
    if (isAlias(node)) return this.#follow(node.source, offset);
    const { values, characters } = this.#total;
    this.#total.values += 1;
    const value = this.#written(node, offset);
    if (node.anchor) {
      const size = { values: this.#total.values - values, characters: this.#total.characters - characters };
      this.#anchors.set(node.anchor, { ...size, value });
    }
    return value;
  }

  #written(node: Node, offset: number): Json {
    if (isMap(node)) return this.#map(node, offset);
    if (isSeq(node)) return node.items.map((item) => this.valueOf(item, offset));
    const { value } = node as Scalar;
    if (value === null || typeof value === 'boolean') return value;
    const text = textOf(node as Scalar);
    this.#total.characters += text.length;
    if (typeof value !== 'number') return text;
    return withoutExponent(text) ?? (String(value) === text ? value : text);
  }

  #map(node: YAMLMap, offset: number): Values {
    const merged: [string, Json][] = [];
    const own = new Map<string, Json>();
    for (const pair of node.items) {
      const at = (isNode(pair.key) && pair.key.range?.[0]) || offset;
      if (!isScalar(pair.key)) this.#fail(at, 'a key must be plain text');
      const key = textOf(pair.key as Scalar);
      if (own.has(key)) this.#fail(at, `the key "${key}" is given twice`);
      this.#total.characters += key.length;
      const value = this.valueOf(pair.value, at);
      if (key !== '<<') own.set(key, value);
      else {
        const maps = [value].flat().reverse();
        if (!maps.every(isValues)) return this.#fail(at, 'only maps can be merged');
        for (const each of maps.flatMap((map) => Object.entries(map))) merged.push(each);
      }
    }
    return Object.fromEntries([...merged, ...own]);
  }

  #follow(name: string, offset: number): Json {
    const anchor = this.#anchors.get(name) ?? this.#fail(offset, `no anchor &${name} ends before this alias`);
    for (const size of [this.#total, this.#aliased]) {
      size.values += anchor.values;
      size.characters += anchor.characters;
    }
    if (this.#aliased.values > MAX_ALIASED_VALUES || this.#aliased.characters > MAX_ALIASED_CHARACTERS) {
      this.#fail(offset, `aliases expand past the limit of ${MAX_ALIASED_VALUES} values or 10 MB`);
    }
    return anchor.value;
  }
}
