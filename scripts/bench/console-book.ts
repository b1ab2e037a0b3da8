/** The bank whose pages the console's benchmark times, with something for each page to show. */

import { Links } from '../../src/console/links.js';
import { COMMANDS } from '../../src/core/commands/kinds.js';
import { listAccounts } from '../../src/postgres/accounts/views.js';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { execute } from '../../src/postgres/batch/writer.js';
import { listEvents } from '../../src/postgres/history/events.js';
import { formatDay, formatInstant, parseDay } from '../../src/values/calendar/day.js';
import { mixedBook } from './books.js';
import type { Rig } from './rig.js';
import { ASSUMPTIONS } from './risk.js';

export const NEW_MONTH = parseDay('2022-02-01');

const ACCOUNTS_FOR_EACH_PAYMENT = 1000;

const VARIANTS = [{ name: 'base' }, { name: 'up', market: { base: { shift: '2' } } }];

/** It stands on the day before `NEW_MONTH`. */
export function loadBook(rig: Rig, accounts: number): Promise<Bank> {
  const treasury = { cash_rate: { tracks: 'base' } };
  const more = { start: '2022-01-30', approvals: { settings: true }, treasury };
  return rig.load(
    mixedBook(accounts, more, Math.ceil(accounts / ACCOUNTS_FOR_EACH_PAYMENT)),
    formatDay(NEW_MONTH - 1),
  );
}

/** Runs two what-ifs, a schedule and a risk pack. Gives their addresses, and the heaviest of those behind their figures. */
export async function analysesIn(rig: Rig, bank: Bank, { name: small }: Bank): Promise<string[]> {
  const run = (...words: string[]): Promise<string> => rig.daybook(...words, '--workers', '0');
  const variants = (months: number): string => rig.save({ for: `${months}m`, variants: VARIANTS });
  await run('what-if', variants(1), '--bank', bank.name, '--name', 'month');
  await run('what-if', variants(36), '--bank', small, '--name', 'years');
  await run('risk', rig.save(ASSUMPTIONS), '--bank', small, '--name', 'pack');
  await rig.daybook('schedule', 'add', 'yearly', variants(12), '--bank', small, '--cron', '0 0 29 2 *');
  await run('schedule', 'run', 'yearly');
  const to = new Links(bank.name);
  const product = 'mortgage';
  return [
    ...['month', 'years'].flatMap((name) => [
      to.page(`what-ifs/${name}`),
      to.page(`what-ifs/${name}/accounts`, { variant: 'up', product }),
    ]),
    to.page('schedules/yearly/1'),
    to.page('risk/pack'),
    to.page('risk/pack/accounts', { figure: 'income', shock: 'parallel_up', product }),
    to.page('risk/pack/accounts', { figure: 'ladder', product }),
  ];
}

/** Gives the links a gate, a hold, an order and a customer to find. The addresses are those that take typing, or that are the heaviest of their kind. */
export async function startsIn(bank: Bank): Promise<string[]> {
  const to = new Links(bank.name);
  const first = async (product: string): Promise<string> =>
    (await listAccounts(bank, { product, limit: 1 })).data[0]?.account ?? '';
  const [loan, current] = [await first('mortgage'), await first('current')];
  for (const command of [
    COMMANDS.setting.read(bank, { product: 'saver', key: 'rate', value: '2' }),
    COMMANDS.hold.read(bank, { account: current, amount: '1' }),
    COMMANDS.standing_order.read(bank, { from: current, amount: '1', first: '2022-02-15', every: '1 month' }),
    COMMANDS.customer.read(bank, { customer: 'c1', name: 'A customer' }),
    ...[loan, current].map((account) => COMMANDS.holders.read(bank, { account, holders: ['c1'] })),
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
export async function monthEndOf(bank: Bank): Promise<string[]> {
  const to = new Links(bank.name);
  const { data: days } = await listEvents(bank, { kind: 'day', limit: 100 });
  const root = days.find(({ at }) => at === formatInstant(bank.calendar.startOf(NEW_MONTH)))?.id ?? 0;
  return [to.event(root), to.page('ledger/postings', { name: 'cash', day: formatDay(NEW_MONTH) })];
}
