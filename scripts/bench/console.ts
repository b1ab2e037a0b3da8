/** Every page of the console, through a real web process: at rest, and while a month's end posts to the book. */

import { setTimeout as sleep } from 'node:timers/promises';
import { Links } from '../../src/console/links.js';
import { beginSession } from '../../src/console/sessions.js';
import { COMMANDS } from '../../src/core/commands/kinds.js';
import { createToken, hashOf } from '../../src/http/access/tokens.js';
import { freePort } from '../../src/local/throwaway.js';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { execute } from '../../src/postgres/batch/writer.js';
import { listAccounts } from '../../src/postgres/accounts/views.js';
import { listEvents, readCascade } from '../../src/postgres/history/events.js';
import { mixedBook } from './books.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, type Rig } from './rig.js';
import { median } from './rounds.js';

const LOADS = 5;

type Load = (path: string) => Promise<number>;

export async function consolePages(rig: Rig, accounts = 1_000_000): Promise<void> {
  heading(`The console's pages, on ${whole(accounts)} accounts: the median of ${LOADS} loads`);
  const port = await freePort();
  const web = rig.spawn('web', { PORT: String(port) });
  const book = mixedBook(accounts, { start: '2022-01-30', approvals: { settings: true } }, 1000);
  const bank = await rig.load(book, '2022-01-31');
  const load = await signIn(bank, `http://127.0.0.1:${port}`);
  const to = new Links(bank.name);

  await load(to.overview);
  const live = { overview: to.overview, events: to.page('events'), fleet: to.page('fleet') };
  const during = await loadsDuring(rig.advance(bank, '2022-02-01'), Object.values(live), load);
  await rig.advance(bank, '2022-02-02');

  for (const [name, path] of Object.entries(await pagesOf(bank, to))) {
    const seconds: number[] = [];
    while (seconds.length < LOADS) seconds.push(await load(path));
    report(name, seconds);
  }
  for (const [name, path] of Object.entries(live))
    report(`${name}, in the month-end pass`, during.get(path) ?? []);
  await rig.end(web);
}

function report(name: string, seconds: readonly number[]): void {
  figure(name, duration(median(seconds)), `the slowest ${duration(Math.max(...seconds))}`);
}

/** Each page about once a second, as an open tab would ask. */
async function loadsDuring(
  work: Promise<unknown>,
  paths: string[],
  load: Load,
): Promise<Map<string, number[]>> {
  const loads = new Map(paths.map((path): [string, number[]] => [path, []]));
  const ended = work.then(() => true);
  do {
    for (const [path, seconds] of loads) seconds.push(await load(path));
  } while (!(await Promise.race([ended, sleep(1000, false)])));
  return loads;
}

async function signIn({ database: { pool } }: Bank, url: string): Promise<Load> {
  const grant = { person: 'bench', role: 'admin' } as const;
  const { token } = await createToken(pool, grant);
  const cookie = `daybook_session=${await beginSession(pool, { ...grant, hash: hashOf(token), bank_id: null })}`;
  while (!(await fetch(`${url}/healthz`).catch(() => undefined))) await sleep(100);
  return (path) =>
    secondsOf(async () => {
      const response = await fetch(url + path, { headers: { cookie }, redirect: 'manual' });
      await response.text();
      if (response.status !== 200) throw new Error(`${path} answered ${response.status}`);
    });
}

async function pagesOf(bank: Bank, to: Links): Promise<Record<string, string>> {
  const command = COMMANDS.setting.read(bank, { product: 'saver', key: 'rate', value: '2' });
  const { gate } = (await execute(bank, { command, by: 'maker' })) as { gate: { id: number } };
  const monthEnd = (await listEvents(bank, { kind: 'day', limit: 2 })).data[1]?.id ?? 0;
  const [posting] = (await readCascade(bank, monthEnd, 1))?.postings ?? [];
  const [loan] = (await listAccounts(bank, { product: 'mortgage', limit: 1 })).data;
  if (!posting || !loan) throw new Error('The book has no interest posting, or no loan');
  return {
    overview: to.overview,
    events: to.page('events'),
    'events of one kind': to.page('events', { kind: 'publication' }),
    "a month-end's root": to.event(monthEnd),
    "a loan's root": to.event(loan.cause_id),
    accounts: to.page('accounts'),
    'a search': to.page('accounts', { prefix: 'gen-tracker-0', product: 'tracker' }),
    'a search that finds nothing': to.page('accounts', { prefix: 'gen-saver', product: 'tracker' }),
    'an account': to.account(posting.account),
    'its statement, as CSV': to.page('statement.csv', { id: posting.account }),
    'an interest posting': to.posting(posting.id),
    products: to.page('products'),
    'a product': to.product('tracker'),
    inbox: to.page('inbox'),
    'a gate': to.gate(gate.id),
    'what-if': to.page('what-if'),
    'a comparison': to.page('comparison', { of: [bank.name, bank.name] }),
    fleet: to.page('fleet'),
  };
}
