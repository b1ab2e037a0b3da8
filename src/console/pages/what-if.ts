/** Asking what if, and the what-ifs, forks and schedules that there are. */

import { z } from 'zod';
import { forkView, originOf } from '../../analysis/fork/origin.js';
import type { Verb } from '../../analysis/schedules/commands.js';
import { listSchedules } from '../../analysis/schedules/record.js';
import { listAll } from '../../analysis/what-if/what-if.js';
import { givesCashRate } from '../../core/ledger/income.js';
import { parsed } from '../../operations/input.js';
import { NotFound } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { Refusal } from '../../values/errors.js';
import { bankName } from '../../values/names.js';
import { LIVE, page, PAGE_SIZE, type Action, type Form, type Page } from '../page.js';
import { askWhatIf, Lengthening } from '../question/asking.js';
import { layoutOf } from '../question/boxes.js';
import { offerOf } from '../question/choices.js';
import { COMPARISON_PAGES } from './comparisons.js';
import { VARIANT_ACCOUNT_PAGES } from './variant-accounts.js';

/** One that is gone is as the person wanted it, perhaps by this very form. */
export function onWhatIf(operation: `${'cancel' | 'delete'}_${'what_if' | 'risk_pack'}`): Action {
  return {
    permission: 'operate',
    async run({ web, caller, form, key }) {
      const { what_if: name } = parsed(z.object({ what_if: bankName }), form);
      await OPERATIONS[operation].run({ runtime: web, caller, key }, { name }).catch((error: unknown) => {
        if (!(error instanceof NotFound)) throw error;
      });
    },
  };
}

/** Only a fork of this bank, and none that is a what-if's. One that is gone is as the person wanted it. */
const deleteFork: Action = {
  permission: 'operate',
  async run({ web, bank, form }) {
    const { fork: name } = parsed(z.object({ fork: bankName }), form);
    const doomed = await web.inTurn(() => web.banks.find(name));
    if (!doomed) return;
    const origin = originOf(doomed);
    if (origin?.source !== bank.name || origin.set)
      throw new Refusal('not_a_fork', `${name} is not a fork of ${bank.name} that stands by itself`);
    await web.inTurn(() => web.banks.drop(doomed));
  },
};

function onSchedule(verb: Verb): Action {
  return {
    permission: 'operate',
    async run({ web, caller, form, key }) {
      await OPERATIONS[`${verb}_schedule`].run(
        { runtime: web, caller, key },
        { schedule: form.schedule ?? '' },
      );
    },
  };
}

const whatIf = page({
  name: 'what-if',
  path: '/what-if',
  section: 'what-if',
  spansBanks: true,
  asks: Lengthening,
  async read({ web, bank }) {
    const { pool } = bank.database;
    const { rulebook, now } = await readPresent(pool, bank);
    const offer = offerOf(rulebook, now);
    const banks = await web.banks.list();
    const isGone = (name: string): boolean => !banks.some((each) => each.name === name);
    // One whose source is no bank has no page of its own to be listed on.
    const isHere = (source: string): boolean => source === bank.name || isGone(source);
    const schedules = (await listSchedules(pool))
      .filter((each) => isHere(each.bank ?? bank.name))
      .map((each) => ({ ...each, isOrphan: each.bank !== null && isGone(each.bank) }));
    const runs = new Set(
      schedules.flatMap((each) => each.runs.map(({ number }) => `${each.schedule}.${number}`)),
    );
    const forks = banks.filter((each) => {
      const origin = originOf(each);
      return origin?.source === bank.name && !runs.has(origin.set ?? '');
    });
    const all = await listAll(web.banks);
    const whatIfs = all.filter(({ name, source }) => isHere(source) && !runs.has(name));
    let serial = 1;
    while (all.some(({ name }) => name === `what-if-${serial}`)) serial += 1;
    const isRunning = [...whatIfs, ...schedules.flatMap((each) => each.runs)].some(
      ({ status }) => status === 'running',
    );
    return {
      title: 'What-if',
      live: isRunning || schedules.some(({ paused }) => !paused) ? LIVE.idle : undefined,
      name: `what-if-${serial}`,
      series: offer.series,
      layoutOf: (typed: Form, more?: number) => layoutOf(offer, typed, more),
      hasCashRate: givesCashRate(rulebook),
      whatIfs,
      forks: forks
        .sort((a, b) => a.id - b.id)
        .slice(-PAGE_SIZE)
        .map((each) => ({ ...forkView(each), isAlone: !originOf(each)?.set })),
      schedules,
    };
  },
  actions: {
    fork: askWhatIf,
    cancel_what_if: onWhatIf('cancel_what_if'),
    delete_what_if: onWhatIf('delete_what_if'),
    delete_fork: deleteFork,
    remove_schedule: onSchedule('remove'),
    run_schedule: onSchedule('run'),
    pause_schedule: onSchedule('pause'),
    resume_schedule: onSchedule('resume'),
  },
});

export const WHAT_IF_PAGES: readonly Page[] = [whatIf, ...COMPARISON_PAGES, ...VARIANT_ACCOUNT_PAGES];
