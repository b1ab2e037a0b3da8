/** The pages that show a comparison: of a what-if's variants, of banks, or of a scheduled run. */

import { z } from 'zod';
import { compareBanks, MAX_COMPARED } from '../../analysis/compare/comparison.js';
import { originOf } from '../../analysis/fork/origin.js';
import { runName } from '../../analysis/schedules/definition.js';
import { findSchedule, readRun } from '../../analysis/schedules/record.js';
import { scheduleName } from '../../analysis/schedules/timing.js';
import { comparisonOf, lookUp } from '../../analysis/what-if/what-if.js';
import { serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readStatus } from '../../postgres/status/status.js';
import { InvalidInput } from '../../values/errors.js';
import { bankName } from '../../values/names.js';
import { comparisonFile, comparisonView, Format, inBank, inWhatIf } from '../compared.js';
import { LIVE, page, type Page } from '../page.js';
import { stateOf } from './overview.js';

const download = Format.optional();

const names = z.preprocess(
  (given) => [given ?? []].flat(),
  z.array(bankName).min(1, 'tick the forks to compare').max(MAX_COMPARED, `compare at most ${MAX_COMPARED}`),
);

const comparison = page({
  name: 'comparison',
  path: '/comparison',
  section: 'what-if',
  spansBanks: true,
  asks: z.object({ of: names, baseline: bankName.optional(), download }),
  async read({ web, asked }) {
    const banks: Bank[] = [];
    const runs = [];
    const order = asked.of.toSorted((a, b) => Number(b === asked.baseline) - Number(a === asked.baseline));
    for (const name of order) {
      const bank = found(await web.banks.find(name), 'bank', name);
      // This page does not show a pass's progress.
      const status = await readStatus(bank, { sampled: 1 });
      banks.push(bank);
      runs.push({
        status,
        state: stateOf(status),
        from: originOf(bank)?.at ?? bank.calendar.startOf(bank.start),
      });
    }
    const isRunning = runs.some(({ state }) => state.tone === 'busy');
    // Until each has closed a day that the others have, there is nothing to compare.
    const compared = await compareBanks(banks).catch((error: unknown) => {
      if (error instanceof InvalidInput) return null;
      throw error;
    });
    if (compared && asked.download)
      return comparisonFile(compared, order.slice(0, 2).join('-and-'), asked.download);
    return {
      title: 'Comparison',
      live: isRunning ? LIVE.busy : LIVE.idle,
      runs,
      isRunning,
      ...comparisonView(compared, inBank),
    };
  },
});

const scheduledRun = page({
  name: 'scheduled-run',
  path: '/schedules/:schedule/:number',
  section: 'what-if',
  spansBanks: true,
  asks: z.object({ schedule: scheduleName, number: serialId, download }),
  async read({ web, to, bank: { database }, asked: { schedule: name, number, download: format } }) {
    const schedule = found(await findSchedule(database.pool, name), 'schedule', name);
    const run = found(await readRun(database.pool, schedule, number), 'run', number);
    if (run.comparison && format) return comparisonFile(run.comparison, `${name}.${number}`, format);
    const live = run.status === 'running' ? LIVE.idle : undefined;
    const whatIf = await lookUp(web.banks, runName(name, number));
    const behind = whatIf ? inWhatIf(to, whatIf.view) : undefined;
    return { title: `${name}, run ${number}`, live, run, ...comparisonView(run.comparison, behind) };
  },
});

const variants = page({
  name: 'variants',
  path: '/what-ifs/:name',
  section: 'what-if',
  spansBanks: true,
  asks: z.object({ name: bankName, baseline: bankName.optional(), download }),
  async read({ web, to, asked: { name, baseline, download: format } }) {
    const whatIf = found(await lookUp(web.banks, name), 'what_if', name);
    const { status } = whatIf.view;
    const compared = status === 'done' ? await comparisonOf(whatIf, { baseline }) : null;
    if (compared && format) return comparisonFile(compared, name, format);
    const live = status === 'running' || status === 'incomplete' ? LIVE.busy : undefined;
    return {
      title: name,
      live,
      whatIf: whatIf.view,
      ...comparisonView(compared, inWhatIf(to, whatIf.view, baseline)),
    };
  },
});

export const COMPARISON_PAGES: readonly Page[] = [variants, comparison, scheduledRun];
