/** The table of routes, on express. Nothing but `/healthz` is answered without a token. */

import express, {
  type Express,
  type NextFunction,
  type Request,
  type RequestHandler,
  type Response,
} from 'express';
import { NOTHING, parsed } from '../operations/input.js';
import { idempotencyKey } from '../operations/payments.js';
import { demand } from '../operations/roles.js';
import { log } from '../postgres/driver/log.js';
import { InvalidInput } from '../values/errors.js';
import type { Json, Values } from '../values/json.js';
import type { Bearer } from './access/tokens.js';
import { BODY_BYTES, readBody } from './body.js';
import { API_HEADERS } from './headers.js';
import { Problem } from './problem.js';
import { Replier } from './replier.js';
import type { Answer, Route, WebCall } from './route.js';
import type { Web } from './web.js';

/** Pages that are served beside the API, and guard themselves. */
export type Pages = (web: Web, replier: Replier) => RequestHandler;

export function createApp(web: Web, routes: readonly Route[], stopping: AbortSignal, pages?: Pages): Express {
  const replier = new Replier(web.metrics, stopping, API_HEADERS);
  const app = express().disable('x-powered-by');
  for (const route of routes) {
    app[route.method](route.path, async (request, response) => {
      try {
        const answer = await answerTo(web, route, request);
        if (answer.stream) await replier.stream(response, route, answer.stream);
        else replier.answer(response, route, answer);
      } catch (error) {
        replier.fail(response, route, error, request.params.bank);
      }
    });
  }
  app.get('/healthz', (_request, response) =>
    replier.answer(response, { name: 'health' }, { status: 200, body: { ok: true } }),
  );
  // After the API's routes, so that a payment never passes through them.
  if (pages) app.use(pages(web, new Replier(web.metrics, stopping)));
  for (const [path, methods] of methodsByPath(routes)) {
    app.all(path, async (request, response) => {
      await signIn(web, request);
      response.setHeader('Allow', methods);
      throw new Problem(405, 'method_not_allowed', `This path takes ${methods}`);
    });
  }
  app.use(async (request) => {
    await signIn(web, request);
    throw new Problem(404, 'unknown_route', 'There is no such route. /openapi.json lists them');
  });
  return app.use((error: unknown, _request: Request, response: Response, _next: NextFunction) =>
    replier.fail(response, { name: 'none' }, error),
  );
}

/** Who, whether they may, and in which bank; only then is anything that they sent read. */
async function answerTo(web: Web, route: Route, request: Request): Promise<Answer> {
  const caller = await signIn(web, request);
  demand(caller.role, route.permission);
  const bank = route.scope === 'bank' ? await web.bankFor(caller, String(request.params.bank)) : undefined;
  const isPost = route.method === 'post';
  const params = route.params && (parsed(route.params, request.params) as Values);
  const query = request.url.includes('?') ? queryOf(request) : undefined;
  if (query && !route.query) parsed(NOTHING, query);
  const key = isPost ? keyOf(request, route) : undefined;
  const call = {
    runtime: web,
    caller,
    bank,
    key,
    execute: route.isTimed ? web.timedExecute : undefined,
  } as WebCall;
  const rest = isPost
    ? await readBody(request, route.hasLargeBody ? BODY_BYTES.large : BODY_BYTES.ordinary)
    : (query ?? {});
  const input = params ? withParams(rest, params) : rest;
  if (!bank) return route.answer(await route.run(call, input));
  try {
    const answer = route.answer(await route.run(call, input));
    // Payments come by the thousand, and the record already has each with its person.
    if (isPost) logChange(route.requiresKey ? 'debug' : 'info', route.name, bank.name, caller, answer);
    return answer;
  } catch (error) {
    return web.failureIn(bank, error);
  }
}

function signIn(web: Web, request: Request): Promise<Bearer> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  return web.signIns.callerOf(token, request.socket.remoteAddress);
}

/** An empty value is none, so that a client may begin a list with `?after=`. */
function queryOf({ query }: Request): Values {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== '')) as Values;
}

function withParams(rest: Json, params: Values): Json {
  if (typeof rest !== 'object' || Array.isArray(rest)) throw new InvalidInput('body: must be an object');
  const repeated = Object.keys(params).find((name) => Object.hasOwn(rest ?? {}, name));
  if (repeated)
    throw new InvalidInput(`${repeated}: is given by the path, so leave it out of the body and the query`);
  return { ...(rest as Values | null), ...params };
}

function keyOf(request: Request, { requiresKey }: Route): string | undefined {
  const given = request.headers['idempotency-key'];
  if (given === undefined) {
    if (!requiresKey) return undefined;
    throw new Problem(400, 'idempotency_key_required', 'Idempotency-Key: this header is required');
  }
  const { data, error } = idempotencyKey.safeParse(given);
  if (error)
    throw InvalidInput.of(error.issues.map(({ message }) => ({ path: ['Idempotency-Key'], message })));
  return data;
}

function logChange(
  level: 'debug' | 'info',
  route: string,
  bank: string,
  { person }: Bearer,
  answer: Answer,
): void {
  if (!log.isLevelEnabled(level)) return;
  const { cause_id: cause, gate } = answer.body as { cause_id?: number; gate?: { id: number } };
  log[level]({ route, bank, person, status: answer.status, cause, gate: gate?.id }, 'request');
}

function methodsByPath(routes: readonly Route[]): Map<string, string> {
  const methods = new Map<string, string>();
  for (const { path, method } of routes) {
    methods.set(path, [methods.get(path) ?? [], method.toUpperCase()].flat().join(', '));
  }
  return methods;
}
