/** Many rate paths over a large book, timed from the start of the command to its end. */

import type { Comparison } from '../../src/analysis/compare/comparison.js';
import { mixedBook } from './books.js';
import { duration, figure, heading, whole } from './report.js';
import { secondsOf, WORKERS, type Rig } from './rig.js';

const BOOK = 200_000;
const PATHS = 1000;

const SCENARIO = {
  name: 'on-paths',
  end: '2022-01-02',
  market: { base: { '2021-12-16': '3.75', '2022-05-05': '4', '2022-11-03': '3.5' } },
  treasury: { cash_rate: { tracks: 'base' } },
};

const CASES = {
  'a balance sheet that runs off': {},
  'a constant one, with pass-through and behaviour': {
    balance_sheet: 'constant',
    pass_through: { saver: { up: '40', down: '80' }, bond: '90' },
    behaviour: { mortgage: { prepayment: '10' }, bond: { retention: '70' } },
  },
};

export async function paths(rig: Rig): Promise<void> {
  heading(
    `${whole(PATHS)} rate paths over 12 months, with the exact runs that check them (${whole(BOOK)} accounts)`,
  );
  await rig.daybook('run', rig.save(mixedBook(BOOK, SCENARIO)));
  for (const [what, assumed] of Object.entries(CASES)) {
    const question = {
      bank: SCENARIO.name,
      for: '12m',
      paths: { count: PATHS, volatility: '1' },
      ...assumed,
    };
    const file = rig.save({ ...question, variants: [{ name: 'base' }] });
    let printed = '';
    const seconds = await secondsOf(async () => {
      printed = await rig.daybook(
        'what-if',
        file,
        '--json',
        '--workers',
        String(WORKERS - rig.workers.length),
      );
    });
    const error = (JSON.parse(printed) as Comparison).banks[0]?.paths?.pooling.error_percent;
    figure(what, duration(seconds), `pooling error at the tails ${error}%`);
  }
  await rig.dropBanks();
}
