/** Every route. One that is not here does not exist. */

import { z } from 'zod';
import { rootRoute, type Route } from '../route.js';
import { ACCOUNT_ROUTES } from './accounts.js';
import { BOOKS_ROUTES } from './books.js';
import { FORK_ROUTES } from './forks.js';
import { CLOCK_ROUTES } from './clock.js';
import { GATE_ROUTES } from './gates.js';
import { HEALTH_ROUTES } from './health.js';
import { INSTANCE_ROUTES } from './instances.js';
import { JOB_ROUTES } from './jobs.js';
import { PAYMENT_ROUTES } from './payments.js';
import { RECORD_ROUTES } from './record.js';
import { SCHEDULE_ROUTES } from './schedules.js';
import { TERMS_ROUTES } from './terms.js';

let document: object | undefined;

/** Express tries them in order, so payments come first. */
export const ROUTES: readonly Route[] = [
  ...PAYMENT_ROUTES,
  ...ACCOUNT_ROUTES,
  ...GATE_ROUTES,
  ...TERMS_ROUTES,
  ...INSTANCE_ROUTES,
  ...RECORD_ROUTES,
  ...CLOCK_ROUTES,
  ...BOOKS_ROUTES,
  ...FORK_ROUTES,
  ...HEALTH_ROUTES,
  ...JOB_ROUTES,
  ...SCHEDULE_ROUTES,
  rootRoute({
    name: 'get_openapi',
    method: 'get',
    path: '/openapi.json',
    summary: 'This document',
    permission: 'read',
    replies: { 200: z.looseObject({ openapi: z.string() }) },
    async handle() {
      document ??= (await import('../openapi.js')).documentOf(ROUTES);
      return { status: 200, body: document };
    },
  }),
];
