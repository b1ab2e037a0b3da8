/** Work that falls due for a whole book at one instant: instalments, and standing orders beside them. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { book } from './books.js';
import { figure, heading, times, whole } from './report.js';
import type { Rig } from './rig.js';

const COUNT = 100_000;

/** All of it is due as 2 January begins. The next day has none, and stands for the pass alone. */
async function rateOf(rig: Rig, row: (index: number) => string, more: object = {}): Promise<number> {
  const accounts = join(rig.folder, 'due.csv');
  const rows = Array.from({ length: COUNT }, (_, index) => row(index));
  writeFileSync(accounts, ['account,product,opened,balance', ...rows].join('\n'));
  const bank = await rig.load(book({}, { accounts, ...more }), '2022-01-01');
  const withThem = await rig.advance(bank, '2022-01-02');
  return COUNT / (withThem - (await rig.advance(bank, '2022-01-03')));
}

export async function due(rig: Rig): Promise<void> {
  heading(`${whole(COUNT)} due at one instant, a second`);
  const instalments = await rateOf(rig, (index) => `m${index},mortgage,2020-03-02,${100_000 + index}`);
  figure('instalments', whole(instalments));
  for (const [name, isInternal] of [
    ['standing orders to outside', false],
    ['standing orders between accounts', true],
  ] as const) {
    const commands = Array.from({ length: COUNT }, (_, index) => ({
      at: '2022-01-01',
      command: 'standing_order',
      from: `c${index}`,
      to: isInternal ? `c${(index + 1) % COUNT}` : null,
      amount: '25',
      first: '2022-01-02',
      every: '1 month',
    }));
    const rate = await rateOf(rig, (index) => `c${index},current,2020-03-02,1000`, { commands });
    figure(name, whole(rate), `${times(rate / instalments)} instalments`);
  }
}
