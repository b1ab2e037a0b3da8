/** A request's body, as JSON that is safe to hand to a command. */

import express, { type Request, type Response } from 'express';
import { parse } from 'lossless-json';
import { InvalidInput, reasonOf } from '../rules/errors.js';
import type { Json } from '../rules/json.js';
import { Problem } from './problem.js';

export const BODY_BYTES = { ordinary: 64 * 1024, large: 1024 * 1024 };

const MAX_DEPTH = 16;

const UNSTORABLE = /\0|\p{Surrogate}/u;

const TOO_LONG = Symbol('too long');

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Whatever its content type: a browser cannot be tricked into sending a bearer token. No body is `{}`. */
export function bodyReader(limit: number): (request: Request, response: Response) => Promise<Json> {
  const read = express.raw({ type: () => true, limit });
  return async (request, response) => {
    const error = await new Promise<unknown>((resolve) => {
      read(request, response, resolve);
      // Express reads a long body to its end before it refuses it, however far away that is.
      let length = 0;
      request.on('data', (chunk: Buffer) => {
        length += chunk.length;
        if (length > limit) resolve(TOO_LONG);
      });
    });
    if (error === TOO_LONG || (error instanceof Error && 'limit' in error)) {
      throw new Problem(413, 'body_too_large', `The body is longer than the limit of ${limit} bytes`);
    }
    if (error) throw error;
    const bytes = request.body as Buffer | undefined;
    return bytes?.length ? jsonOf(bytes) : {};
  };
}

function jsonOf(bytes: Buffer): Json {
  let json: Json;
  try {
    json = parse(utf8.decode(bytes), null, exactNumber) as Json;
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep([]);
    throw new Problem(400, 'malformed_json', `The body is not JSON: ${reasonOf(error)}`);
  }
  check(json, []);
  return json;
}

/** A number that a float would not give back digit for digit stays as the text that was sent. */
function exactNumber(text: string): number | string {
  const number = Number(text);
  return String(number) === text ? number : text;
}

function check(json: Json, path: string[]): void {
  if (typeof json === 'string' && UNSTORABLE.test(json))
    throw fault(path, 'holds a NUL or a broken character');
  if (typeof json !== 'object' || json === null) return;
  if (path.length >= MAX_DEPTH) throw tooDeep(path);
  for (const [key, value] of Object.entries(json)) {
    path.push(key);
    if (key === '__proto__' || UNSTORABLE.test(key)) throw fault(path, 'cannot be the name of a field');
    check(value, path);
    path.pop();
  }
}

function tooDeep(path: readonly string[]): InvalidInput {
  return fault(path, `is nested deeper than the limit of ${MAX_DEPTH}`);
}

function fault(path: readonly string[], message: string): InvalidInput {
  return InvalidInput.of([{ path: path.length > 0 ? path : ['body'], message }]);
}
