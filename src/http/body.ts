/** A request's body, as JSON that is safe to hand to a command. */

import type { IncomingMessage } from 'node:http';
import { parse } from 'lossless-json';
import { InvalidInput, reasonOf } from '../values/errors.js';
import type { Json } from '../values/json.js';
import { Problem } from './problem.js';

export const BODY_BYTES = { ordinary: 64 * 1024, large: 1024 * 1024 };

const MAX_DEPTH = 16;

const UNSTORABLE = /\0|\p{Surrogate}/u;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Whatever its content type: a browser cannot be tricked into sending a bearer token. No body is `{}`. */
export function readBody(request: IncomingMessage, limit: number): Promise<Json> {
  if ((request.headers['content-encoding'] ?? 'identity').toLowerCase() !== 'identity')
    throw new Problem(415, 'unsupported_encoding', 'Content-Encoding: send the body uncompressed');
  if (request.readableEnded)
    throw new Problem(500, 'body_already_read', 'Mount Daybook’s handler before any body parser');
  return bytesOf(request, limit).then((bytes) => (bytes.length > 0 ? jsonOf(bytes) : {}));
}

/** Express's own reader would take a long body to its end before refusing it, however far away that is. */
function bytesOf(request: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const cutShort = (): void => reject(new Problem(400, 'bad_request', 'The body was cut short'));
    if (request.destroyed) return cutShort();
    const chunks: Buffer[] = [];
    let room = limit;
    request.on('error', cutShort).on('end', () => resolve(Buffer.concat(chunks)));
    request.on('data', (chunk: Buffer) => {
      if (room < 0) return;
      room -= chunk.length;
      if (room >= 0) chunks.push(chunk);
      else reject(new Problem(413, 'body_too_large', `The body is longer than the limit of ${limit} bytes`));
    });
  });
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
