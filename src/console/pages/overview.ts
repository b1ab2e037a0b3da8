import { originOf } from '../../analysis/fork/origin.js';
import { OPERATIONS } from '../../operations/table.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { readClock } from '../../postgres/clock/clock.js';
import { readClose } from '../../postgres/ledger/close-views.js';
import { readIncome } from '../../postgres/ledger/income.js';
import { readBookTrends, readRateTrends } from '../../postgres/ledger/trends.js';
import type { WaitingOn } from '../../postgres/status/diagnosis.js';
import { readStatus, type Status } from '../../postgres/status/status.js';
import { DUE_COUNTED, SAMPLED } from '../../postgres/timeline/owed.js';
import { addMonths, formatDay, parseDay, type Day } from '../../values/calendar/day.js';
import { Refusal } from '../../values/errors.js';
import { drawTrend, type Drawn } from '../charts.js';
import { formOf } from '../forms.js';
import { LIVE, page, type Submission } from '../page.js';

const WAITING_ON: Record<WaitingOn, [tone: string, words: string]> = {
  lock: ['bad', 'Waiting on a lock'],
  blocked_accounts: ['bad', 'Stalled by blocked accounts'],
  workers: ['bad', 'Waiting for a worker'],
  coordinator: ['busy', 'Running'],
  pass: ['busy', 'Running the pass'],
  cascade: ['busy', 'Running a cascade'],
  sequence: ['busy', 'Running the sequence'],
  gates: ['busy', 'Applying decisions'],
  resume: ['warn', 'Paused'],
};

export function stateOf({ waiting_on, at_rest, coordinators, now, target, warnings }: Status): {
  tone: string;
  words: string;
} {
  const isFailing = warnings.some(({ code }) => code === 'work_failing' || code === 'disk_full');
  if (isFailing && !at_rest) return { tone: 'bad', words: 'Stalled: its work is failing' };
  if (waiting_on === 'coordinator' && at_rest && coordinators === 0)
    return { tone: 'warn', words: 'Stopped: no coordinator is running' };
  // A paced clock is at rest between its strides.
  const isHeading = target !== null && now < target;
  const [tone, words] = waiting_on
    ? WAITING_ON[waiting_on]
    : isHeading
      ? ['busy', 'Running']
      : ['good', 'At rest'];
  return { tone, words };
}

const advance = formOf(OPERATIONS.advance_clock);

const resume = formOf(OPERATIONS.resume_clock);

const pause = formOf(OPERATIONS.pause_clock);

const step = formOf(OPERATIONS.step_clock);

/** A step never passes the clock's target. So at the target, the paused clock is first aimed at the next day. */
async function stepOn(submission: Submission): Promise<void> {
  try {
    await step.run(submission);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'at_target') throw error;
    const { bank, key } = submission;
    const { today } = await readClock(bank.database.pool, bank);
    await pause.run({ ...submission, key: `${key}:pause` });
    await advance.run({ ...submission, form: { until: formatDay(today + 1) }, key: `${key}:advance` });
    await step.run(submission);
  }
}

export const overview = page({
  name: 'overview',
  path: '',
  section: 'overview',
  async read({ bank }) {
    const status = await readStatus(bank, { sampled: SAMPLED });
    const state = stateOf(status);
    const through = status.closed_through === null ? undefined : parseDay(status.closed_through);
    const year = through === undefined ? undefined : { from: addMonths(through + 1, -12), to: through };
    return {
      title: 'Overview',
      live: state.tone === 'busy' ? LIVE.busy : LIVE.idle,
      status,
      state,
      until: formatDay(suggestedEnd(bank, status)),
      isEstimate: (status.pass?.accounts ?? 0) > SAMPLED,
      mayOweMore: status.owed.events >= DUE_COUNTED,
      origin: originOf(bank),
      close: through !== undefined && (await readClose(bank, through)),
      income: year && (await readIncome(bank, year)),
      charts: await chartsOf(bank, through),
    };
  },
  actions: {
    run: {
      ...advance,
      async run(submission) {
        await advance.run(submission);
        await resume.run({ ...submission, form: {}, key: `${submission.key}:resume` });
      },
    },
    pause,
    resume,
    step: { ...step, run: stepOn },
    pace: formOf(OPERATIONS.pace_clock, {
      reads: (form) => ({ seconds_per_day: form.seconds_per_day ?? null }),
    }),
    retry_blocks: formOf(OPERATIONS.retry_blocks, { without: ['accounts'] }),
  },
});

/** Where the clock is already heading, or else a month on. */
function suggestedEnd({ calendar }: Bank, { now, target }: Status): Day {
  const [today, last] = [calendar.dayOf(Date.parse(now)), calendar.dayOf(Date.parse(target ?? now))];
  return last > today ? last : addMonths(today, 1);
}

async function chartsOf(bank: Bank, through: Day | undefined): Promise<Drawn[]> {
  const { market, policy, product } = await readRateTrends(bank);
  const sources = { days: market.days, lines: [...market.lines, ...policy.lines] };
  const rates = [
    ...drawTrend('Market and policy rates, %', sources, { stepped: true, firstHue: 0 }),
    ...drawTrend('Product rates, %', product, { stepped: true }),
  ];
  if (through === undefined) return rates;
  const { balances, income } = await readBookTrends(bank, through);
  const { code } = bank.currency;
  return [
    ...rates,
    ...drawTrend(`Balances, ${code}`, balances),
    ...drawTrend(`Net interest income a day, ${code}`, income),
  ];
}
