/** Puts answers and problems on the wire. */

import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { log, logTrouble } from '../postgres/driver/log.js';
import { reasonOf } from '../values/errors.js';
import type { Metrics } from './metrics.js';
import { problemOf, type Problem } from './problem.js';
import type { Answer } from './route.js';

/** A download holds a snapshot of the database, so a client that stops reading is cut off. */
const STALL_MS = 120_000;

/** What a reply is counted and logged under, and its media type if that is not JSON. */
export interface Label {
  readonly name: string;
  readonly mediaType?: string;
}

export class Replier {
  readonly #metrics: Metrics;
  readonly #stopping: AbortSignal;
  readonly #headers: readonly string[];

  /** Once `stopping` aborts, each reply closes its connection. `headers` are names and values, for every reply. */
  constructor(metrics: Metrics, stopping: AbortSignal, headers: readonly string[] = []) {
    this.#headers = [...headers, 'Cache-Control', 'no-store'];
    this.#metrics = metrics;
    this.#stopping = stopping;
  }

  answer(response: ServerResponse, { name, mediaType }: Label, { status, body }: Answer): void {
    const content = mediaType ? (body as string | Buffer) : JSON.stringify(body);
    this.#begin(response, { name, mediaType }, status, Buffer.byteLength(content)).end(content);
  }

  /** A failure before the first chunk is still a problem document. A later one cuts the reply short. */
  async stream(response: ServerResponse, label: Label, chunks: AsyncGenerator<string>): Promise<void> {
    const first = await chunks.next();
    this.#begin(response, label, 200).setTimeout(STALL_MS);
    if (!first.done) response.write(first.value);
    try {
      await pipeline(chunks, response);
    } catch (error) {
      logTrouble('a download', error, { route: label.name });
    } finally {
      await chunks.return(undefined);
    }
  }

  fail(response: ServerResponse, { name }: Label, error: unknown, bank?: unknown): void {
    const { status, extras, document } = report(error, { route: name, bank });
    if (status === 401) response.setHeader('WWW-Authenticate', 'Bearer');
    if (extras.retryAfter) response.setHeader('Retry-After', extras.retryAfter);
    const label = { name, mediaType: 'application/problem+json' };
    this.answer(response, label, { status, body: JSON.stringify(document) });
  }

  #begin(
    response: ServerResponse,
    { name, mediaType }: Label,
    status: number,
    length?: number,
  ): ServerResponse {
    this.#metrics.replies.inc({ route: name, status });
    if (this.#stopping.aborted) response.setHeader('Connection', 'close');
    const headers = [...this.#headers, 'Content-Type', mediaType ?? 'application/json'];
    if (length !== undefined) headers.push('Content-Length', String(length));
    return response.writeHead(status, headers);
  }
}

/** The problem for the client. What is the server's own goes to the log, as its message and stack alone. */
export function report(error: unknown, fields: object): Problem {
  const problem = problemOf(error);
  if (problem.status === 503 || problem.status === 429)
    logTrouble(`a request (${problem.code})`, error, fields);
  if (problem.status === 500) {
    const { stack, cause } = error instanceof Error ? error : new Error();
    log.error(
      { ...fields, reason: reasonOf(cause instanceof Error ? cause : error), stack },
      'a request failed',
    );
  }
  return problem;
}
