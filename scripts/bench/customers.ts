/** Searches among a million customers, who come from an extract. `CUSTOMERS` gives another count. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCustomerDetail } from '../../src/postgres/accounts/customer-detail.js';
import type { Bank } from '../../src/postgres/bank/bank.js';
import { listCustomers } from '../../src/postgres/customers/views.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, type Rig } from './rig.js';

const COUNT = Number(process.env.CUSTOMERS ?? 1_000_000);
const TRIES = 11;

const SYLLABLES =
  'an ber cor da el fin gar hol is jo kel lo mar ne ov pet qui ros sta ton ul ver wil yor zan'.split(' ');

/** A made-up word, with each of `length` syllables taken from a digit of the number. */
function word(number: number, length: number): string {
  const base = SYLLABLES.length;
  return Array.from({ length }, (_, place) => SYLLABLES[Math.floor(number / base ** place) % base]).join('');
}

function nameOf(index: number): string {
  return `${word(index * 31, 2)} ${word(Math.floor(index / 7) * 7919, 3)}`;
}

export async function customers(rig: Rig): Promise<void> {
  heading(`A search among ${whole(COUNT)} customers`);
  const accounts = join(rig.folder, 'customers.csv');
  const lines = Array.from(
    { length: COUNT },
    (_, index) => `a${index},saver,10,c${index},${nameOf(index)}\n`,
  );
  writeFileSync(accounts, `account,product,balance,customer,name\n${lines.join('')}`);
  const products = { saver: { rules: 'savings', rate: '2' } };
  let bank!: Bank;
  const loading = await secondsOf(async () => {
    bank = await rig.load({ name: 'customers', start: '2026-01-01', end: '2026-01-01', products, accounts });
  });
  figure('loading them, with an account each', duration(loading));

  const medianOf = async (work: () => Promise<unknown>): Promise<string> => {
    const seconds: number[] = [];
    for (let tried = 0; tried < TRIES; tried += 1) seconds.push(await secondsOf(work));
    return duration(seconds.sort((a, b) => a - b)[TRIES >> 1] ?? 0);
  };
  const last = nameOf(COUNT - 1);
  const searches = {
    'a whole name': last.toUpperCase(),
    'a surname': last.split(' ')[1],
    'a part that one in 200 have': 'marver',
    'a common part': 'mar',
    'the start of a tenth of the ids': 'c9',
    'two letters that nobody has': 'qz',
  };
  for (const [what, search] of Object.entries(searches))
    figure(what, await medianOf(() => listCustomers(bank, { search, limit: 100 })), 'goal: under 100 ms');
  figure('one customer with their accounts', await medianOf(() => readCustomerDetail(bank, `c${COUNT - 1}`)));
}
