/** What-ifs, timed from the start of the command to its end. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { counted } from '../../src/values/wording.js';
import { book, mixedBook } from './books.js';
import { duration, figure, heading, percent, whole } from './report.js';
import { CLI, secondsOf, WORKERS, type Rig } from './rig.js';

const BOOK = 100_000;
const MONTHS = 36;

const VARIANTS = [
  { name: 'base' },
  { name: 'up', market: { base: { shift: '2' } } },
  { name: 'down', market: { base: { shift: '-0.2' } } },
  { name: 'cut', products: { saver: { rate: '1.25' } } },
];

/** Bank Rate moves each quarter, and the treasury's cash earns it. */
const MARKET = {
  market: {
    base: Object.fromEntries([
      ['2021-12-16', '0.25'],
      ...Array.from({ length: 12 }, (_, quarter) => {
        const month = String((quarter % 4) * 3 + 2).padStart(2, '0');
        return [`${2022 + Math.floor(quarter / 4)}-${month}-05`, String(1 + ((quarter * 7) % 12) / 4)];
      }),
    ]) as Record<string, string>,
  },
  treasury: { cash_rate: { tracks: 'base' } },
  end: '2022-01-02',
};

/** A savings product that promises no quiet days, so that its day rule runs every day. */
const NO_PROMISE = `
import { defineProduct, savings } from '${new URL('../../src/rules/index.js', import.meta.url).href}';
export default [defineProduct({ ...savings, name: 'plain', day: (facts) => savings.day(facts) })];
`;

export async function projection(rig: Rig): Promise<void> {
  heading(`A what-if of ${MONTHS} months, in account-months a second for each variant (100,000 accounts)`);
  const env: Record<string, string> = {};
  const time = async (
    what: string,
    scenario: object,
    accounts: number,
    count: number,
    base?: number,
  ): Promise<number> => {
    await rig.command(CLI, ['run', rig.save({ name: 'projected', ...scenario })], env);
    const file = rig.save({ bank: 'projected', for: `${MONTHS}m`, variants: VARIANTS.slice(0, count) });
    const workers = String(WORKERS - rig.workers.length);
    const seconds = await secondsOf(() =>
      rig.command(CLI, ['what-if', file, '--format', 'csv', '--workers', workers], env),
    );
    await rig.dropBanks();
    const rate = (accounts * MONTHS * count) / seconds;
    figure(
      what,
      whole(rate),
      `${counted(count, 'variant')} in ${duration(seconds)}`,
      ...(base ? [`${percent(rate / base)} of the mixed book`] : []),
    );
    return rate;
  };
  const listed = (header: string, row: (index: number) => string, more: object = {}): object => {
    const path = join(rig.folder, 'projected.csv');
    writeFileSync(path, [header, ...Array.from({ length: BOOK }, (_, index) => row(index))].join('\n'));
    return book({}, { ...MARKET, accounts: path, ...more });
  };
  const opened = (index: number): string => `2020-03-${String((index % 28) + 1).padStart(2, '0')}`;

  await rig.takePeak();
  const mixed = await time('a mixed book', mixedBook(BOOK, MARKET), BOOK, 4);
  await time('  1,000,000 accounts', mixedBook(10 * BOOK, MARKET), 10 * BOOK, 4, mixed);
  figure('  largest worker', `${whole(await rig.takePeak())} MB`);
  await time('  joined by 1,000 generated payments a day', mixedBook(BOOK, MARKET, 1000), BOOK, 2, mixed);
  await time('tracker mortgages', book({ mortgage: BOOK }, MARKET), BOOK, 2, mixed);

  // One loan in ten collects from an account that is empty.
  const loans = listed('account,product,opened,balance,linked_account', (index) =>
    index % 10 === 0
      ? `a${index},saver,${opened(index)},0,`
      : `a${index},mortgage,${opened(index)},150000,${index % 10 === 1 ? `a${index - 1}` : ''}`,
  );
  await time('  a tenth of them in arrears', loans, BOOK, 2, mixed);
  const own = listed(
    'account,product,opened,balance,rate',
    (index) => `a${index},saver,${opened(index)},5000,${(1 + index / BOOK).toFixed(5)}`,
  );
  await time('savers that each have their own rate', own, BOOK, 1, mixed);

  const plugin = join(rig.folder, 'plain.mjs');
  writeFileSync(plugin, NO_PROMISE);
  const products = { plain: { rules: 'plain', rate: { tracks: 'base' } } };
  const plain = listed('account,product,opened,balance', (index) => `a${index},plain,${opened(index)},5000`, {
    products,
    generate: undefined,
  });
  // Each process reads its plugins as it starts.
  await rig.setWorkers(0);
  env.DAYBOOK_PLUGINS = plugin;
  await time('a plugin that promises nothing', plain, BOOK, 1, mixed);
  await rig.setWorkers(WORKERS);
}
