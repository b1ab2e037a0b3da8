/** The OpenAPI document, from the routes' own schemas. */

import { z } from 'zod';
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from 'zod-openapi';
import { fieldsOf } from '../core/commands/command.js';
import { Calendar } from '../values/calendar/calendar.js';
import { currencyOf } from '../values/money/amount.js';
import { rolesWith } from '../operations/roles.js';
import { BUILD } from './build.js';
import { ProblemDocument } from './problem.js';
import { idempotencyKey, type Route } from './route.js';

/** A bank's currency and zone change how a field is read, and not its shape. */
const FIELDS = fieldsOf({ currency: currencyOf('GBP'), calendar: new Calendar('UTC') });

export function documentOf(routes: readonly Route[]): object {
  const health = { operationId: 'health', summary: 'Liveness', security: [] };
  const paths: ZodOpenApiPathsObject = {
    '/healthz': { get: { ...health, responses: { 200: reply(z.object({ ok: z.literal(true) })) } } },
  };
  for (const route of routes) {
    const path = route.path.replaceAll(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method]: operationOf(route) };
  }
  return createDocument({
    openapi: '3.1.0',
    info: { title: 'Daybook', version: BUILD.version },
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  });
}

function operationOf(route: Route): ZodOpenApiOperationObject {
  const { name, summary, permission, params, query, body, requiresKey, replies, mediaType } = route;
  const key = requiresKey ? idempotencyKey : idempotencyKey.optional();
  const schema = body?.(FIELDS);
  return {
    operationId: name,
    summary,
    description: `Roles: ${rolesWith(permission).join(', ')}.`,
    requestParams: {
      path: z.object({ ...(route.scope === 'bank' && { bank: z.string() }), ...params?.shape }),
      ...(query && { query }),
      ...(route.method === 'post' && { header: z.object({ 'Idempotency-Key': key }) }),
    },
    requestBody: schema && {
      required: !schema.safeParse({}).success,
      content: { 'application/json': { schema } },
    },
    responses: {
      ...Object.fromEntries(
        Object.entries(replies).map(([status, each]) => [status, reply(each, mediaType)]),
      ),
      default: { ...reply(ProblemDocument, 'application/problem+json'), description: 'A problem' },
    },
  };
}

interface Reply {
  description: string;
  content: Record<string, { schema: z.ZodType }>;
}

function reply(schema: z.ZodType, mediaType = 'application/json'): Reply {
  return { description: schema.description ?? 'Success', content: { [mediaType]: { schema } } };
}
