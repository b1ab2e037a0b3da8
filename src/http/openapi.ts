/** The OpenAPI document, from the routes' own schemas. */

import { z } from 'zod';
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from 'zod-openapi';
import { idempotencyKey } from '../operations/payments.js';
import { ProblemDocument } from '../operations/replies.js';
import { rolesWith } from '../operations/roles.js';
import { BUILD } from './build.js';
import type { Route } from './route.js';

export async function documentOf(routes: readonly Route[]): Promise<object> {
  const health = { operationId: 'health', summary: 'Liveness', security: [] };
  const paths: ZodOpenApiPathsObject = {
    '/healthz': { get: { ...health, responses: { 200: reply(z.object({ ok: z.literal(true) })) } } },
  };
  for (const route of routes) {
    const path = route.path.replaceAll(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method]: await operationOf(route) };
  }
  return createDocument({
    openapi: '3.1.0',
    info: { title: 'Daybook', version: BUILD.version },
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  });
}

async function operationOf(route: Route): Promise<ZodOpenApiOperationObject> {
  const { name, summary, permission, params, query, requiresKey, mediaType } = route;
  const key = requiresKey ? idempotencyKey : idempotencyKey.optional();
  const { body: schema, replies } = await route.schemas();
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
