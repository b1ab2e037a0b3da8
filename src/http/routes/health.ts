import { Registry } from 'prom-client';
import { z } from 'zod';
import { readBlocks } from '../../postgres/accounts/blocks.js';
import { retryBlocks } from '../../postgres/timeline/retry-blocks.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { isTransient } from '../../postgres/driver/errors.js';
import { countGates } from '../../postgres/gates/counts.js';
import { pageOf, pageSchema } from '../../postgres/bank/page.js';
import { BlockView, blockView, readStatus, Status } from '../../postgres/status/status.js';
import { formatDay } from '../../values/calendar/day.js';
import { reasonOf } from '../../values/errors.js';
import { accountId } from '../../values/names.js';
import { shown } from '../../values/shown.js';
import { BUILD } from '../build.js';
import {
  bankRoute,
  forEveryBank,
  pageLimit,
  parsed,
  readRoute,
  rootRoute,
  type Call,
  type Route,
} from '../route.js';

const BankView = z.object({
  bank: z.string(),
  currency: z.string(),
  time_zone: z.string(),
  clock: z.enum(['simulated', 'wall']),
  start: shown.day,
});

const Unreadable = z.object({ bank: z.string(), reason: z.string() });

const About = z.object({
  build: z.object({ name: z.string(), version: z.string(), node: z.string() }),
  at_rest: z.boolean().describe('Every bank is'),
  banks: z.array(Status),
  unreadable: z.array(Unreadable).describe('The banks whose status could not be read'),
});

const Retry = z.strictObject({ accounts: z.array(accountId).optional().describe('By default, all') });

/** A bank that is dropped meanwhile is left out. One that is damaged is named, and hides none of the others. */
async function readEach<T>(
  call: Call,
  read: (bank: Bank) => Promise<T>,
): Promise<{ banks: T[]; unreadable: z.infer<typeof Unreadable>[] }> {
  const [banks, unreadable]: [T[], z.infer<typeof Unreadable>[]] = [[], []];
  for (const bank of await call.web.banksOf(call.holder)) {
    try {
      banks.push(await read(bank));
    } catch (error) {
      if (!(await call.web.banks.exists(bank.id))) continue;
      if (isTransient(error)) throw error;
      unreadable.push({ bank: bank.name, reason: reasonOf(error) });
    }
  }
  return { banks, unreadable };
}

const reading = { method: 'get', permission: 'read' } as const;

export const HEALTH_ROUTES: readonly Route[] = [
  readRoute({
    name: 'get_status',
    path: '/status',
    summary: 'The clock, what is owed, and what the bank waits on',
    reply: Status,
    read: ({ bank }) => readStatus(bank),
  }),
  readRoute({
    name: 'list_blocks',
    path: '/blocks',
    summary: 'Blocked accounts, with the reasons',
    query: z.strictObject({ after: accountId.optional(), limit: pageLimit }),
    reply: pageSchema(BlockView),
    async read({ bank, query: { after, limit } }) {
      const blocks = await readBlocks(bank.database.pool, bank, limit + 1, after);
      return pageOf(blocks.map(blockView), limit, ({ account }) => account);
    },
  }),
  bankRoute({
    name: 'retry_blocks',
    method: 'post',
    path: '/blocks/retry',
    summary: 'Have blocked accounts tried again now',
    permission: 'operate',
    body: () => Retry,
    replies: { 202: z.object({ accounts: z.int() }) },
    async handle({ web, bank, body, key }) {
      const { accounts } = parsed(Retry, body);
      const reply = await web.inTurn(() => retryBlocks(bank, accounts, key));
      return { status: 202, body: reply };
    },
  }),
  rootRoute({
    ...reading,
    name: 'list_banks',
    path: '/v1/banks',
    summary: 'The banks that the token is for',
    replies: { 200: pageSchema(BankView) },
    async handle(call) {
      const data = (await call.web.inTurn(() => call.web.banksOf(call.holder))).map((bank) => ({
        bank: bank.name,
        currency: bank.currency.code,
        time_zone: bank.calendar.timeZone,
        clock: bank.clock,
        start: formatDay(bank.start),
      }));
      return { status: 200, body: { data, next: null } };
    },
  }),
  rootRoute({
    ...reading,
    name: 'get_about',
    path: '/about.json',
    summary: 'The build, and the status of each bank that the token is for',
    replies: { 200: About },
    async handle(call) {
      const { banks, unreadable } = await call.web.inTurn(() => readEach(call, readStatus));
      const at_rest = unreadable.length === 0 && banks.every((bank) => bank.at_rest);
      return { status: 200, body: { build: BUILD, at_rest, banks, unreadable } };
    },
  }),
  rootRoute({
    ...reading,
    name: 'get_metrics',
    path: '/metrics',
    summary: 'Prometheus metrics. They cover every bank, so the token must too',
    mediaType: Registry.PROMETHEUS_CONTENT_TYPE,
    replies: { 200: z.string() },
    async handle(call) {
      const { banks, unreadable } = await forEveryBank(call, () =>
        readEach(call, async (bank) => ({ ...(await readStatus(bank)), gates: await countGates(bank) })),
      );
      return { status: 200, body: await call.web.metrics.text(banks, unreadable) };
    },
  }),
];
