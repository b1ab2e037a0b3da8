/** The whole risk pack, timed from the start of the command to its end. */

import { mixedBook } from './books.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, WORKERS, type Rig } from './rig.js';

const BOOK = Number(process.env.BENCH_RISK_ACCOUNTS ?? 200_000);

export const ASSUMPTIONS = {
  curve: { '1y': '4', '10y': '4.5' },
  floor: 'pra',
  tier_1: '100000000',
  pass_through: { saver: '40', notice: '60', current: '0' },
  behaviour: {
    saver: { kind: 'retail', core: '60', life_years: '4' },
    current: { kind: 'transactional', core: '80', life_years: '4' },
    mortgage: { prepayment: '10' },
  },
};

export async function risk(rig: Rig): Promise<void> {
  heading(`The risk pack of a mixed book (${whole(BOOK)} accounts)`);
  const book = mixedBook(BOOK, { treasury: { cash_rate: { tracks: 'base' } }, end: '2022-01-02' });
  await rig.daybook('run', rig.save({ name: 'measured', ...book }));
  const file = rig.save({ bank: 'measured', ...ASSUMPTIONS });
  const workers = String(WORKERS - rig.workers.length);
  const seconds = await secondsOf(() => rig.daybook('risk', file, '--json', '--workers', workers));
  figure('value, income, gap and ladder', duration(seconds), `${whole(BOOK / seconds)} accounts a second`);
}
