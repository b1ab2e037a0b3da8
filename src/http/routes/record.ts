import { z } from 'zod';
import { beginAdvance } from '../../analysis/fork/advance.js';
import { fieldsOf, type Fields } from '../../core/commands/command.js';
import { Cascade, EventView, listEvents, readCascade } from '../../postgres/history/events.js';
import { pageSchema } from '../../postgres/bank/page.js';
import { FeedPage, readPostingFeed } from '../../postgres/ledger/feed.js';
import type { Instant } from '../../values/calendar/day.js';
import { accountId } from '../../values/names.js';
import { shown } from '../../values/shown.js';
import { found } from '../problem.js';
import { bankRoute, idParams, paging, parsed, readRoute, type Route } from '../route.js';

const Advance = (fields: Fields): z.ZodType<{ until: Instant }> =>
  z.strictObject({ until: fields.instant() });

export const RECORD_ROUTES: readonly Route[] = [
  readRoute({
    name: 'list_events',
    path: '/events',
    summary: 'Events, the newest first',
    query: z.strictObject({ kind: accountId.optional(), ...paging }),
    reply: pageSchema(EventView),
    read: ({ bank, query }) => listEvents(bank, query),
  }),
  readRoute({
    name: 'get_event',
    path: '/events/:id',
    summary: 'A root with its cascade, or a continuation with what it did',
    params: idParams,
    reply: Cascade,
    read: async ({ bank, params: { id } }) => found(await readCascade(bank, id), 'event', id),
  }),
  readRoute({
    name: 'read_feed',
    path: '/feed',
    summary: 'Every posting, once, in order',
    query: z.strictObject(paging),
    reply: FeedPage,
    read: ({ bank, query }) => readPostingFeed(bank, query),
  }),
  bankRoute({
    name: 'advance_clock',
    method: 'post',
    path: '/clock/advance',
    summary: 'Have the fleet run a simulated bank forward',
    permission: 'operate',
    body: Advance,
    replies: { 202: z.object({ now: shown.instant, until: shown.instant }) },
    async handle({ web, bank, body, key }) {
      const { until } = parsed(Advance(fieldsOf(bank)), body);
      return { status: 202, body: await web.inTurn(() => beginAdvance(bank, until, key)) };
    },
  }),
];
