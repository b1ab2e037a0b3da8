/** What a user waits for at the command line, each figure including the process's own start. */

import { listAccounts } from '../../src/postgres/accounts/views.js';
import { monthEndBook } from './books.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, type Rig } from './rig.js';

const SIZES = [1000, 1_000_000];

export async function commands(rig: Rig): Promise<void> {
  for (const accounts of SIZES) {
    heading(`Commands, on a mixed book of ${whole(accounts)} accounts`);
    const name = `book-${accounts}`;
    const scenario = rig.save(monthEndBook(accounts, name));
    const time = async (what: string, ...words: string[]): Promise<void> =>
      figure(what, duration(await secondsOf(() => rig.daybook(...words))));
    const read = (...words: string[]): Promise<void> => time(words.join(' '), ...words, '--bank', name);

    await time('--help', '--help');
    await time('check', 'check', scenario);
    await time('run: loading and opening', 'run', scenario, '--until', '2022-01-31', '--workers', '0');
    await time("run: a day's payments, then month-end", 'run', scenario, '--workers', '0');
    const { data } = await listAccounts(await rig.banks.choose(name), { limit: 1 });
    await read('status');
    await read('why', data[0]?.account ?? '');
    await read('report', 'income');
    await read('report', 'trial-balance');
    await read('export', 'balances');
    await read('export', 'postings');
    await read('verify');
    await time('fork', 'fork', name, `${name}-fork`);
    for (const bank of [name, `${name}-fork`]) {
      await rig.daybook('advance', '--bank', bank, '--until', '2022-02-02', '--workers', '0');
    }
    await time('compare', 'compare', name, `${name}-fork`);
  }
}
