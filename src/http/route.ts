/** The routes of an operation. Routing, access, the OpenAPI document and the test of every role all come from these. */

import { z } from 'zod';
import { ANY_BANK, objectOf } from '../operations/input.js';
import {
  isWaiting,
  Waiting,
  type BankCall,
  type FileFormat,
  type Operation,
} from '../operations/operation.js';
import type { Permission } from '../operations/roles.js';
import { XLSX_MEDIA_TYPE } from '../postgres/exports/xlsx.js';
import type { Json, Values } from '../values/json.js';
import type { Web } from './web.js';

export const BANK_PATH = '/v1/banks/:bank';

/** A request from someone who may make it. It has a bank only where the route's scope is `bank`. */
export interface WebCall extends BankCall {
  readonly runtime: Web;
}

export interface Answer {
  readonly status: number;
  readonly body: unknown;
  /** In place of the body, for text too long to keep in memory. */
  readonly stream?: AsyncGenerator<string>;
}

export interface Route {
  /** The operation's id in the OpenAPI document, and its label in metrics and logs. */
  readonly name: string;
  readonly method: 'get' | 'post';
  readonly path: string;
  readonly scope: 'bank' | 'root';
  readonly summary: string;
  readonly permission: Permission;
  readonly params?: z.ZodObject | undefined;
  readonly query?: z.ZodObject | undefined;
  readonly hasLargeBody?: boolean | undefined;
  readonly requiresKey?: boolean | undefined;
  /** Its command counts in the metric of how long payments take. */
  readonly isTimed?: boolean;
  /** Where the replies are not JSON. */
  readonly mediaType?: string;
  /** For the document: the body, and the replies by status. Any other reply is a problem document. */
  schemas(): Promise<{ body?: z.ZodType | undefined; replies: Record<number, z.ZodType> }>;
  /** The input is the path's fields together with the query or the body. */
  run(call: WebCall, input: Json): Promise<unknown>;
  answer(reply: unknown): Answer;
}

const MEDIA_TYPES: Record<FileFormat, string> = {
  csv: 'text/csv; charset=utf-8',
  html: 'text/html; charset=utf-8',
  xlsx: XLSX_MEDIA_TYPE,
};

/** For a route whose `run` gives text, bytes or a stream of text. */
export function asFile(format: FileFormat): Pick<Route, 'mediaType' | 'schemas' | 'answer'> {
  const schema = format === 'xlsx' ? z.string().meta({ format: 'binary' }) : z.string();
  return {
    mediaType: MEDIA_TYPES[format],
    schemas: () => Promise.resolve({ replies: { 200: schema } }),
    answer: (file) =>
      typeof file === 'string' || Buffer.isBuffer(file)
        ? { status: 200, body: file }
        : { status: 200, body: null, stream: file as AsyncGenerator<string> },
  };
}

/** Its own route, and one more for each kind of file that its reply can be. */
export function routesOf(name: string, operation: Operation): Route[] {
  const { route: declared, kind, scope, summary, permission, mayWait, files = {} } = operation;
  if ('absent' in declared) return [];
  const { path, status = kind === 'command' ? 201 : 200, hasLargeBody, requiresKey } = declared;
  const fields = Object.entries(objectOf(operation.input(ANY_BANK)).shape);
  const inPath = fields.filter(([field]) => path.split('/').includes(`:${field}`));
  const others = fields.filter((field) => !inPath.includes(field));
  const method = declared.method ?? (kind === 'read' ? 'get' : 'post');
  const route: Route = {
    name,
    method,
    path: scope === 'bank' ? BANK_PATH + path : path,
    scope: scope === 'bank' ? 'bank' : 'root',
    summary,
    permission,
    params: inPath.length > 0 ? z.object(Object.fromEntries(inPath)) : undefined,
    query: method === 'get' && others.length > 0 ? z.strictObject(Object.fromEntries(others)) : undefined,
    hasLargeBody,
    requiresKey,
    isTimed: name === 'pay',
    async schemas() {
      const replies: Record<number, z.ZodType> = { [status]: await operation.reply() };
      if (mayWait) replies[202] = Waiting;
      if (method === 'get') return { replies };
      const input = (await operation.fullInput?.(ANY_BANK)) ?? operation.input(ANY_BANK);
      return { body: route.params ? without(objectOf(input), route.params) : input, replies };
    },
    run: declared.find
      ? async (call, input) => {
          // Input that cannot be read is a 400, whatever the path names.
          operation.command?.read(call.bank, input);
          await call.runtime.inTurn(async () => declared.find?.(call, input as Values));
          return operation.run(call, input);
        }
      : (call, input) => operation.run(call, input),
    answer: (reply) => ({ status: isWaiting(operation, reply) ? 202 : status, body: reply }),
  };
  const fileRoutes = Object.entries(files).map(([format, file]): Route => ({
    ...route,
    ...asFile(format as FileFormat),
    name: `${name}_${format}`,
    path: `${route.path}.${format}`,
    summary: file.summary,
    run: async (call, input) => file.write(await route.run(call, input), input, call),
  }));
  // A path that ends in a field would match a file's too.
  return [...fileRoutes, route];
}

function without({ shape, def }: z.ZodObject, params: z.ZodObject): z.ZodType {
  const kept = Object.entries(shape).filter(([field]) => !(field in params.shape));
  return z.object(Object.fromEntries(kept)).catchall(def.catchall ?? z.never());
}
