/** Every page of the console, through a real web process: at rest, and while a month's end posts to the book. */

import { setTimeout as sleep } from 'node:timers/promises';
import { Links } from '../../src/console/links.js';
import { beginSession } from '../../src/console/sessions.js';
import { COMMANDS } from '../../src/core/commands/kinds.js';
import { createToken, hashOf } from '../../src/http/access/tokens.js';
import { freePort } from '../../src/local/throwaway.js';
import { listAccounts } from '../../src/postgres/accounts/views.js';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { execute } from '../../src/postgres/batch/writer.js';
import { listEvents } from '../../src/postgres/history/events.js';
import { mixedBook } from './books.js';
import { crawl, unreached, type Found, type Read } from './crawl.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, type Rig } from './rig.js';
import { median } from './rounds.js';

/** How many addresses of each shape are followed. */
const SAMPLED = 3;

const LOADS = 3;

/** Between loads during a pass, so that they measure it and do not starve it. */
const PAUSE_MS = 20;

const AIM_SECONDS = 0.2;

/** By address. */
type Times = Map<string, number[]>;

export async function consolePages(rig: Rig, accounts = 1_000_000): Promise<void> {
  heading(
    `The console's pages, on ${whole(accounts)} accounts: the median load of each one's slowest address`,
  );
  const port = await freePort();
  const web = rig.spawn('web', { PORT: String(port) });
  const book = mixedBook(accounts, { start: '2022-01-30', approvals: { settings: true } }, 1000);
  const bank = await rig.load(book, '2022-01-31');
  const read = await signIn(bank, `http://127.0.0.1:${port}`);
  const starts = await startsIn(bank);
  const pages = async (more: string[] = []): Promise<Found[]> =>
    (await crawl(read, [...starts, ...more], SAMPLED)).filter(({ isDownload }) => !isDownload);

  const before = await pages();
  const during: Times = new Map();
  const pass = { isOver: false };
  const passing = rig.advance(bank, '2022-02-01').finally(() => (pass.isOver = true));
  for (let turn = 0; !pass.isOver; turn += 1) {
    await time(read, before[turn % before.length]?.path ?? '', during);
    await sleep(PAUSE_MS);
  }
  await passing;
  await rig.advance(bank, '2022-02-02');

  const after = await pages(await monthEndOf(bank));
  const atRest: Times = new Map();
  for (const { path } of after) for (let load = 0; load < LOADS; load += 1) await time(read, path, atRest);
  report(after, atRest, before, during);
  await rig.end(web);
}

async function time(read: Read, path: string, times: Times): Promise<void> {
  times.set(path, [...(times.get(path) ?? []), await secondsOf(() => read(path))]);
}

function report(after: readonly Found[], atRest: Times, before: readonly Found[], during: Times): void {
  const slowest = (name: string, found: readonly Found[], times: Times): number => {
    const own = found.filter(({ page, path }) => page.name === name && times.has(path));
    return Math.max(0, ...own.map(({ path }) => median(times.get(path) ?? [])));
  };
  for (const name of new Set([...before, ...after].map(({ page }) => page.name))) {
    const [resting, busy] = [slowest(name, after, atRest), slowest(name, before, during)];
    const inPass = busy === 0 ? 'not loaded in the pass' : `${duration(busy)} in the month-end pass`;
    figure(name, duration(resting), inPass + (Math.max(resting, busy) > AIM_SECONDS ? ': too slow' : ''));
  }
  console.log(`No link led to: ${unreached([...before, ...after]).join(', ') || 'none'}`);
}

async function signIn({ database: { pool } }: Bank, url: string): Promise<Read> {
  const grant = { person: 'bench', role: 'admin' } as const;
  const { token } = await createToken(pool, grant);
  const cookie = `daybook_session=${await beginSession(pool, { ...grant, hash: hashOf(token), bank_id: null })}`;
  while (!(await fetch(`${url}/healthz`).catch(() => undefined))) await sleep(100);
  return async (path) => {
    const response = await fetch(url + path, { headers: { cookie } });
    const html = await response.text();
    if (response.status !== 200) throw new Error(`${path} answered ${response.status}`);
    return html;
  };
}

/** Gives the links a gate and a hold to find. The addresses are those that take typing, or that are the heaviest of their kind. */
async function startsIn(bank: Bank): Promise<string[]> {
  const to = new Links(bank.name);
  const first = async (product: string): Promise<string> =>
    (await listAccounts(bank, { product, limit: 1 })).data[0]?.account ?? '';
  const [loan, current] = [await first('mortgage'), await first('current')];
  for (const command of [
    COMMANDS.setting.read(bank, { product: 'saver', key: 'rate', value: '2' }),
    COMMANDS.hold.read(bank, { account: current, amount: '1' }),
  ])
    await execute(bank, { command, by: 'maker' });
  return [
    to.overview,
    to.account(loan),
    to.account(current),
    to.page('accounts', { prefix: 'gen-tracker-0', product: 'tracker' }),
    to.page('accounts', { prefix: 'gen-saver', product: 'tracker' }),
    to.page('search', { q: 'gen-tracker-0' }),
    to.page('search', { q: 'nothing has this' }),
    to.page('quote', { product: 'mortgage', amount: 250_000 }),
    to.page('comparison', { of: [bank.name, bank.name] }),
  ];
}

/** The root that posted a month's interest, and a ledger account with few postings among those. */
async function monthEndOf(bank: Bank): Promise<string[]> {
  const to = new Links(bank.name);
  const root = (await listEvents(bank, { kind: 'day', limit: 2 })).data[1]?.id ?? 0;
  return [to.event(root), to.page('ledger/postings', { name: 'cash', day: '2022-02-01' })];
}
