/** Work that falls due for a whole book at one instant: instalments, and standing orders beside them. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMANDS } from '../../src/core/commands/kinds.js';
import { execute } from '../../src/postgres/batch/writer.js';
import type { Values } from '../../src/values/json.js';
import { book } from './books.js';
import { figure, heading, times, whole } from './report.js';
import type { Rig } from './rig.js';

const COUNT = 100_000;
const ORDERED_AT_ONCE = 1000;

/** All of it is due as 2 January begins. The next day has none, and stands for the pass alone. */
async function rateOf(
  rig: Rig,
  row: (index: number) => string,
  orderOf?: (index: number) => Values,
): Promise<number> {
  const accounts = join(rig.folder, 'due.csv');
  const rows = Array.from({ length: COUNT }, (_, index) => row(index));
  writeFileSync(accounts, ['account,product,opened,balance', ...rows].join('\n'));
  const bank = await rig.load(book({}, { accounts }), '2022-01-01');
  for (let first = 0; orderOf && first < COUNT; first += ORDERED_AT_ONCE) {
    const commands = Array.from({ length: ORDERED_AT_ONCE }, (_, index) =>
      COMMANDS.standing_order.read(bank, orderOf(first + index)),
    );
    await Promise.all(commands.map((command) => execute(bank, { command, by: 'bench' })));
  }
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
    const orderOf = (index: number): Values => ({
      from: `c${index}`,
      to: isInternal ? `c${(index + 1) % COUNT}` : null,
      amount: '25',
      first: '2022-01-02',
      every: '1 month',
    });
    const rate = await rateOf(rig, (index) => `c${index},current,2020-03-02,1000`, orderOf);
    figure(name, whole(rate), `${times(rate / instalments)} instalments`);
  }
}
