/** Every route: those of the operations, and the few that mean something only over HTTP. */

import { Registry } from 'prom-client';
import { z } from 'zod';
import { demandEveryBank } from '../operations/roles.js';
import { NAMED_OPERATIONS } from '../operations/table.js';
import type { Bank } from '../postgres/bank/bank.js';
import { isTransient } from '../postgres/driver/errors.js';
import { asCsv, readExport } from '../postgres/exports/exports.js';
import { asWorkbook } from '../postgres/exports/xlsx.js';
import { countGates } from '../postgres/gates/counts.js';
import { readStatus, Status } from '../postgres/status/status.js';
import { reasonOf } from '../values/errors.js';
import { BUILD } from './build.js';
import { asFile, BANK_PATH, routesOf, type Route, type WebCall } from './route.js';

const Unreadable = z.object({ bank: z.string(), reason: z.string() });

const About = z.object({
  build: z.object({ name: z.string(), version: z.string(), node: z.string() }),
  at_rest: z.boolean().describe('Every bank is'),
  banks: z.array(Status),
  unreadable: z.array(Unreadable).describe('The banks whose status could not be read'),
});

const Table = z.object({
  table: z.enum(['postings', 'balances', 'events', 'payments', 'refusals', 'holds', 'journal']),
});

const exporting = { method: 'get', scope: 'bank', permission: 'read', params: Table } as const;

function reading(reply: z.ZodType): Pick<Route, 'method' | 'scope' | 'permission' | 'schemas' | 'answer'> {
  return {
    method: 'get',
    scope: 'root',
    permission: 'read',
    schemas: () => Promise.resolve({ replies: { 200: reply } }),
    answer: (body) => ({ status: 200, body }),
  };
}

/** A bank that is dropped meanwhile is left out. One that is damaged is named, and hides none of the others. */
function readEach<T>(
  { runtime, caller }: WebCall,
  read: (bank: Bank) => Promise<T>,
): Promise<{ banks: T[]; unreadable: z.infer<typeof Unreadable>[] }> {
  return runtime.inTurn(async () => {
    const [banks, unreadable]: [T[], z.infer<typeof Unreadable>[]] = [[], []];
    for (const bank of await runtime.banksOf(caller)) {
      try {
        banks.push(await read(bank));
      } catch (error) {
        if (!(await runtime.banks.exists(bank.id))) continue;
        if (isTransient(error)) throw error;
        unreadable.push({ bank: bank.name, reason: reasonOf(error) });
      }
    }
    return { banks, unreadable };
  });
}

async function* streamExport(
  { runtime, bank }: WebCall,
  { table }: z.infer<typeof Table>,
): AsyncGenerator<string> {
  const release = runtime.claimWholeRead();
  try {
    yield* asCsv(readExport(bank, table));
  } finally {
    release();
  }
}

let document: Promise<object> | undefined;

/** Express tries them in order. */
export const ROUTES: readonly Route[] = [
  ...NAMED_OPERATIONS.flatMap(([name, operation]) => routesOf(name, operation)),
  {
    ...exporting,
    ...asFile('xlsx'),
    name: 'export_xlsx',
    path: `${BANK_PATH}/exports/:table.xlsx`,
    summary: 'A whole table as a workbook, from one snapshot',
    run({ runtime, bank }, input) {
      const { table } = Table.parse(input);
      const release = runtime.claimWholeRead();
      return asWorkbook({ [table]: readExport(bank, table) }).finally(release);
    },
  },
  {
    ...exporting,
    ...asFile('csv'),
    name: 'export',
    path: `${BANK_PATH}/exports/:table`,
    summary: 'A whole table as CSV, from one snapshot',
    run: (call, input) => Promise.resolve(streamExport(call, Table.parse(input))),
  },
  {
    ...reading(About),
    name: 'get_about',
    path: '/about.json',
    summary: 'The build, and the status of each bank that the token is for',
    async run(call) {
      const { banks, unreadable } = await readEach(call, readStatus);
      const at_rest = unreadable.length === 0 && banks.every((bank) => bank.at_rest);
      return { build: BUILD, at_rest, banks, unreadable };
    },
  },
  {
    ...reading(z.string()),
    name: 'get_metrics',
    path: '/metrics',
    summary: 'Prometheus metrics. They cover every bank, so the token must too',
    mediaType: Registry.PROMETHEUS_CONTENT_TYPE,
    async run(call) {
      demandEveryBank(call.caller);
      const { banks, unreadable } = await readEach(call, async (bank) => ({
        ...(await readStatus(bank)),
        gates: await countGates(bank),
      }));
      return call.runtime.metrics.text(banks, unreadable);
    },
  },
  {
    ...reading(z.looseObject({ openapi: z.string() })),
    name: 'get_openapi',
    path: '/openapi.json',
    summary: 'This document',
    run: () => (document ??= import('./openapi.js').then(({ documentOf }) => documentOf(ROUTES))),
  },
];
