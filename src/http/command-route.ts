/** A route that runs one of the bank's commands. */

import { z } from 'zod';
import type { Reply } from '../core/batch/keys.js';
import type { Command, CommandKind, Fields } from '../core/commands/command.js';
import { execute } from '../postgres/batch/writer.js';
import { InvalidInput } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import { bankRoute, type Answer, type BankCall, type Description, type Route } from './route.js';

export const Held = z
  .object({ gate: z.object({ id: z.int() }) })
  .meta({ id: 'Held', description: 'It waits for approval at this gate, and has reserved nothing' });

interface Commanding<Params> extends Omit<Description, 'method' | 'replies' | 'body' | 'query'> {
  readonly command: CommandKind;
  /** The command's fields that the path gives, under the same names. */
  readonly params?: z.ZodObject & z.ZodType<Params>;
  /** Throws a 404 unless what the path names is there. */
  readonly find?: (call: BankCall<Params>) => Promise<unknown>;
  readonly status?: 200 | 201;
  readonly reply: z.ZodType;
}

export function commandRoute<Params extends Values>(route: Commanding<Params>): Route {
  const { command, find, status = 201, reply, ...description } = route;
  return bankRoute<Params, unknown>({
    ...description,
    method: 'post',
    body: (fields) => bodySchema(command, fields, route.params),
    replies: { [status]: reply, 202: Held },
    async handle(call) {
      const read = command.read(call.bank, route.params ? withParams(call.body, call.params) : call.body);
      if (find) await call.web.inTurn(() => find(call));
      return answerOf(await submit(call, read), status);
    },
  });
}

export function submit({ bank, holder, key }: BankCall, command: Command): Promise<Reply> {
  return execute(bank, { command, by: holder.person, key, isService: holder.role === 'service' });
}

export function answerOf(reply: Reply, status = 201): Answer {
  return { status: 'gate' in reply ? 202 : status, body: reply };
}

function bodySchema(command: CommandKind, fields: Fields, params: z.ZodObject | undefined): z.ZodType {
  const schema = command.schema(fields);
  if (!params || !(schema instanceof z.ZodObject)) return schema;
  return z.strictObject(
    Object.fromEntries(Object.entries(schema.shape).filter(([name]) => !(name in params.shape))),
  );
}

function withParams(body: Json, params: Values): Json {
  if (typeof body !== 'object' || Array.isArray(body)) throw new InvalidInput('body: must be an object');
  const repeated = Object.keys(params).find((name) => Object.hasOwn(body ?? {}, name));
  if (repeated) throw new InvalidInput(`${repeated}: is given by the path, so leave it out of the body`);
  return { ...(body as Values | null), ...params };
}
