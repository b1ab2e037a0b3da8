import { z } from 'zod';
import { comparisonCharts } from '../../analysis/compare/charts.js';
import { compareBanks, MAX_COMPARED, type Comparison } from '../../analysis/compare/comparison.js';
import { comparisonPage } from '../../analysis/compare/page.js';
import { comparisonSheet, linesOf, shareOfFirst } from '../../analysis/compare/sheet.js';
import { forkView, originOf } from '../../analysis/fork/origin.js';
import { banksOfSet } from '../../analysis/fork/variants.js';
import { changeSchedule, type Verb } from '../../analysis/schedules/commands.js';
import { scheduleName } from '../../analysis/schedules/definition.js';
import { findSchedule, listSchedules, readRun } from '../../analysis/schedules/record.js';
import { parsed, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { asCsv } from '../../postgres/exports/exports.js';
import { rememberAfter } from '../../postgres/keys/keyed.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { readStatus } from '../../postgres/status/status.js';
import { readValue } from '../../scenario/yaml.js';
import { InvalidInput, Refusal } from '../../values/errors.js';
import { isValues, type Values } from '../../values/json.js';
import { bankName } from '../../values/names.js';
import { draw } from '../charts.js';
import { LIVE, page, PAGE_SIZE, type Action, type Download, type Form, type Page } from '../page.js';
import { stateOf } from './overview.js';

/** What the form's shift and its fragment come to together. */
function changesOf({ series, shift, changes: fragment = '{}' }: Form): Values {
  const changes = readValue('changes', fragment) ?? {};
  if (!isValues(changes)) throw new InvalidInput('changes: must be keys of a scenario, such as products');
  if (series === undefined || shift === undefined) return changes;
  const { market = {} } = changes;
  if (!isValues(market) || Object.hasOwn(market, series))
    throw new InvalidInput(`shift: the other changes already say what becomes of ${series}`);
  return { ...changes, market: { ...market, [series]: { shift } } };
}

const fork: Action = {
  permission: 'operate',
  async run(submission) {
    const { web, caller, bank, to, form, key } = submission;
    const { name, ...set } = parsed(
      z.object({ name: bankName, for: z.string(), balance_sheet: z.string() }),
      form,
    );
    const variants = [{ name: 'base' }, { ...changesOf(form), name: 'changed' }];
    // The API replaces a set of the same name. On a form, that is more likely a slip. That the name was free is
    // remembered, so that a form sent again is not refused for the banks that it made the first time.
    await rememberAfter(bank, `${key}:name`, { kind: 'what_if_name', input: name }, async () => {
      if ((await banksOfSet(web.banks, name)).length === 0) return {};
      throw new Refusal('bank_exists', `There is already a what-if named ${name}. Choose another name`);
    });
    const { banks } = await OPERATIONS.what_if.run(
      { runtime: web, caller, bank, key },
      { name, ...set, variants },
    );
    return to.page('comparison', { of: banks });
  },
};

function onSchedule(verb: Verb): Action {
  return {
    permission: 'operate',
    async run({ web, caller, form, key }) {
      const { schedule } = parsed(z.object({ schedule: scheduleName }), form);
      await web.inTurn(() => changeSchedule(web.banks, schedule, verb, { by: caller.person, key }));
    },
  };
}

const whatIf = page({
  name: 'what-if',
  path: '/what-if',
  section: 'what-if',
  spansBanks: true,
  async read({ web, bank }) {
    const { pool } = bank.database;
    const { publications } = (await readPresent(pool, bank)).rulebook;
    const banks = await web.banks.list();
    const schedules = (await listSchedules(pool)).filter((each) => (each.bank ?? bank.name) === bank.name);
    const scheduled = new Set(schedules.flatMap(({ runs }) => runs.flatMap((run) => run.banks)));
    const forks = banks.filter((each) => originOf(each)?.source === bank.name && !scheduled.has(each.name));
    const sets = new Set(banks.map((each) => originOf(each)?.set));
    let serial = 1;
    while (sets.has(`what-if-${serial}`)) serial += 1;
    return {
      title: 'What-if',
      live: schedules.some(({ runs }) => runs[0]?.status === 'running') ? LIVE.idle : undefined,
      name: `what-if-${serial}`,
      series: [...new Set(publications.map(({ series }) => series))],
      forks: forks
        .sort((a, b) => a.id - b.id)
        .slice(-PAGE_SIZE)
        .map(forkView),
      schedules,
    };
  },
  actions: {
    fork,
    run_schedule: onSchedule('run'),
    pause_schedule: onSchedule('pause'),
    resume_schedule: onSchedule('resume'),
  },
});

const download = z.enum(['csv', 'html']).optional();

function downloadOf(comparison: Comparison, format: 'csv' | 'html'): Download {
  async function* whole(): AsyncGenerator<string> {
    yield comparisonPage(comparison);
  }
  return {
    filename: `comparison.${format}`,
    chunks: format === 'csv' ? asCsv(comparisonSheet(comparison)) : whole(),
  };
}

function viewOf(comparison: Comparison | null): object {
  if (!comparison) return { comparison };
  return {
    comparison,
    charts: comparisonCharts(comparison).map(draw),
    shares: comparison.banks.map((each) => shareOfFirst(comparison, each)),
    lines: comparison.banks.map(linesOf),
  };
}

const names = z.preprocess(
  (given) => [given ?? []].flat(),
  z.array(bankName).min(1, 'tick the forks to compare').max(MAX_COMPARED, `compare at most ${MAX_COMPARED}`),
);

const comparison = page({
  name: 'comparison',
  path: '/comparison',
  section: 'what-if',
  spansBanks: true,
  asks: z.object({ of: names, download }),
  async read({ web, asked }) {
    const banks: Bank[] = [];
    const runs = [];
    for (const name of asked.of) {
      const bank = found(await web.banks.find(name), 'bank', name);
      const status = await readStatus(bank, { isEstimate: true });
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
    if (compared && asked.download) return downloadOf(compared, asked.download);
    return {
      title: 'Comparison',
      live: isRunning ? LIVE.busy : LIVE.idle,
      runs,
      isRunning,
      ...viewOf(compared),
    };
  },
});

const scheduledRun = page({
  name: 'scheduled-run',
  path: '/schedules/:schedule/:number',
  section: 'what-if',
  spansBanks: true,
  asks: z.object({ schedule: scheduleName, number: serialId, download }),
  async read({ bank: { database }, asked: { schedule: name, number, download: format } }) {
    const schedule = found(await findSchedule(database.pool, name), 'schedule', name);
    const run = found(await readRun(database.pool, schedule, number), 'run', number);
    if (run.comparison && format) return downloadOf(run.comparison, format);
    const live = run.status === 'running' ? LIVE.idle : undefined;
    return { title: `${name}, run ${number}`, live, run, ...viewOf(run.comparison) };
  },
});

export const WHAT_IF_PAGES: readonly Page[] = [whatIf, comparison, scheduledRun];
