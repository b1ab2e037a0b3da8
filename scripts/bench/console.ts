/** Every page of the console, through a real web process: at rest, and during passes, of which the first is a month's end. */

import { setTimeout as sleep } from 'node:timers/promises';
import { beginSession } from '../../src/console/sessions.js';
import { createToken, hashOf } from '../../src/http/access/tokens.js';
import { freePort } from '../../src/local/throwaway.js';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { formatDay } from '../../src/values/calendar/day.js';
import { sizeOr } from './books.js';
import { analysesIn, loadBook, monthEndOf, NEW_MONTH, startsIn } from './console-book.js';
import { crawl, unreached, type Found, type Read } from './crawl.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, type Rig } from './rig.js';
import { median } from './rounds.js';

/** How many addresses of each shape are followed. */
const SAMPLED = 3;

const LOADS = 3;

/** One pass is too short to load every address several times. */
const MOST_PASSES = 20;

/** The size of the bank for the analyses that would take many minutes on a million accounts. */
const MOST_ANALYSED = 10_000;

/** Between loads during a pass, so that they measure it and do not starve it. */
const PAUSE_MS = 20;

const AIM_SECONDS = 0.2;

/** By address. */
type Times = Map<string, number[]>;

export async function consolePages(rig: Rig): Promise<void> {
  const accounts = sizeOr(1_000_000);
  const analysed = Math.min(accounts, MOST_ANALYSED);
  heading(
    `The console's pages, on ${whole(accounts)} accounts: the median load of each one's slowest address`,
  );
  console.log(
    `  One what-if is of this bank, for a month. The risk pack, the scheduled run and a what-if of three years are of ${whole(analysed)} accounts.`,
  );
  const port = await freePort();
  const web = rig.spawn('web', { PORT: String(port) }, { detached: true });
  const bank = await loadBook(rig, accounts);
  const read = await signIn(bank, `http://127.0.0.1:${port}`);
  const starts = [...(await analysesIn(rig, bank, await loadBook(rig, analysed))), ...(await startsIn(bank))];
  const pages = async (more: string[] = []): Promise<Found[]> =>
    (await crawl(read, [...starts, ...more], SAMPLED)).filter(({ isDownload }) => !isDownload);

  const before = await pages();
  const during = await timeInPasses(rig, bank, read, before);

  const after = await pages(await monthEndOf(bank));
  const atRest: Times = new Map();
  for (const { path } of after) for (let load = 0; load < LOADS; load += 1) await time(read, path, atRest);
  await rig.end(web);
  report(after, atRest, before, during);
  const missed = unreached([...before, ...after]);
  if (missed.length > 0) throw new Error(`These pages have no address to time: ${missed.join(', ')}`);
}

async function timeInPasses(rig: Rig, bank: Bank, read: Read, found: readonly Found[]): Promise<Times> {
  const times: Times = new Map();
  let turn = 0;
  // The month's end is closed by the second pass.
  for (let day = 0; day < 2 || (day < MOST_PASSES && turn < LOADS * found.length); day += 1) {
    const pass = { isOver: false };
    const passing = rig.advance(bank, formatDay(NEW_MONTH + day)).finally(() => (pass.isOver = true));
    for (; !pass.isOver; turn += 1) {
      await time(read, found[turn % found.length]?.path ?? '', times);
      await sleep(PAUSE_MS);
    }
    await passing;
  }
  return times;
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
    const inPass = busy === 0 ? 'not loaded in a pass' : `${duration(busy)} in a pass`;
    figure(name, duration(resting), inPass + (Math.max(resting, busy) > AIM_SECONDS ? ': too slow' : ''));
  }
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
