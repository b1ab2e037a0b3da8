/** The engine's benchmarks: the pass, the sequence, cascades, scale and recovery. */

import { formatDay, parseDay } from '../../src/values/calendar/day.js';
import { pause } from '../../src/postgres/driver/pause.js';
import { bareProcedure, durableSteps, plainLedger, textbookLoop } from './baselines.js';
import { book, mixedBook, postingBook, RATE_RISE, savingsBook } from './books.js';
import { duration, figure, heading, percent, times, whole } from './report.js';
import { WORKERS, type Rig } from './rig.js';
import { inRounds, type Measure } from './rounds.js';

const BOOK = 100_000;
const TWELVE_HOURS = 12 * 3600;

function january(date: number): string {
  return `2022-01-${String(date).padStart(2, '0')}`;
}

/** Loads a book and runs it to `since`. Each call then runs some more days, and gives their account-days a second. */
async function passOver(
  rig: Rig,
  scenario: object,
  { accounts = BOOK, days = 3, since = '2022-01-02' } = {},
): Promise<Measure> {
  const bank = await rig.load(scenario, since);
  let day = parseDay(since);
  return async () => (accounts * days) / (await rig.advance(bank, formatDay((day += days))));
}

export async function pass(rig: Rig): Promise<void> {
  heading('The daily pass, in account-days a second (100,000 accounts)');
  const { textbook, limit, savings, mixed, posting, small } = await inRounds({
    textbook: () => textbookLoop(rig),
    limit: await bareProcedure(rig, await rig.load(savingsBook(BOOK), '2022-01-02')),
    savings: await passOver(rig, savingsBook(BOOK)),
    mixed: await passOver(rig, mixedBook(BOOK)),
    posting: await passOver(rig, postingBook(BOOK), { days: 2 }),
    small: await passOver(rig, savingsBook(100), { accounts: 100, days: 100 }),
  });
  const dbos = await durableSteps(rig);
  const beside = (rate: number): string => `${times(rate / textbook)} the textbook loop`;
  figure('textbook loop', whole(textbook));
  figure('DBOS Transact, a durable step for each account', whole(dbos));
  figure('the commit procedure alone', whole(limit), beside(limit));
  figure(
    'Daybook, savings',
    whole(savings),
    beside(savings),
    `${times(savings / dbos)} DBOS`,
    `${percent(savings / limit)} of the procedure`,
  );
  figure('  the same, for each 12 hours', `${whole((savings * TWELVE_HOURS) / 1e6)}M`);
  figure(
    'Daybook, a mixed book with its instalments',
    whole(mixed),
    `${percent(mixed / savings)} of savings`,
  );
  figure('Daybook, every account posting', whole(posting), beside(posting));
  figure('100 accounts, in days a second', whole(small / 100));
}

export async function payments(rig: Rig): Promise<void> {
  heading("A scenario's payments, a second");
  const perDay = 75_000;
  for (const accounts of [10_000, 10]) {
    const plain = await plainLedger(rig, accounts);
    const bank = await rig.load(savingsBook(accounts, { end: '2022-01-03' }, perDay), '2022-01-01');
    const rate = (2 * perDay) / (await rig.advance(bank, '2022-01-03'));
    figure(`plain ledger, ${whole(accounts)} accounts`, whole(plain));
    figure(`Daybook, ${whole(accounts)} accounts`, whole(rate), `${times(rate / plain)} the plain ledger`);
  }
}

export async function cascades(rig: Rig): Promise<void> {
  heading('100,000 tracker mortgages');
  const loans = await rig.load(book({ mortgage: BOOK }, { start: RATE_RISE }), `${RATE_RISE}T11:00`);
  figure('a publication resets every instalment', duration(await rig.advance(loans, `${RATE_RISE}T13:00`)));
}

export async function scale(rig: Rig): Promise<void> {
  heading('The pass as the book grows and ages, in account-days a second');
  await rig.takePeak();
  const few = { accounts: 10_000, days: 5 };
  const { young, old, base, large } = await inRounds({
    young: await passOver(rig, savingsBook(few.accounts), few),
    old: await passOver(rig, savingsBook(few.accounts), { ...few, since: '2023-03-02' }),
    base: await passOver(rig, savingsBook(BOOK)),
    large: await passOver(rig, savingsBook(1_000_000), { accounts: 1_000_000, days: 1 }),
  });
  figure('10,000 accounts', whole(young), percent(young / base));
  figure('100,000 accounts', whole(base));
  figure('1,000,000 accounts', whole(large), percent(large / base));
  figure('10,000 accounts, from day 426', whole(old), `${percent(old / young)} of its first month`);
  figure('largest process', `${whole(await rig.takePeak())} MB`);
}

export async function workers(rig: Rig): Promise<void> {
  heading('The pass by number of workers, in account-days a second');
  const bank = await rig.load(savingsBook(BOOK), '2022-01-02');
  let day = 2;
  for (const count of [1, 2, 4]) {
    await rig.setWorkers(count);
    await rig.advance(bank, january((day += 1)));
    figure(`${count}`, whole((BOOK * 4) / (await rig.advance(bank, january((day += 4))))));
  }
  await rig.setWorkers(WORKERS);
}

export async function recovery(rig: Rig): Promise<void> {
  heading('What losing a worker in mid-pass adds to a day (100,000 accounts, worst of three)');
  await rig.setWorkers(WORKERS + 1);
  const bank = await rig.load(savingsBook(BOOK), '2022-01-02');
  let day = 2;
  const nextDay = (): Promise<number> => rig.advance(bank, january((day += 1)));
  const calm = await nextDay();
  for (const signal of ['SIGKILL', 'SIGSTOP'] as const) {
    let worst = 0;
    for (const share of [0.2, 0.5, 0.85]) {
      const victim = rig.workers.shift();
      const [seconds] = await Promise.all([
        nextDay(),
        pause(calm * share * 1000).then(() => victim?.kill(signal)),
      ]);
      worst = Math.max(worst, seconds - calm);
      await rig.end(victim, 'SIGKILL');
      await rig.setWorkers(WORKERS + 1);
    }
    figure(signal === 'SIGKILL' ? 'killed' : 'frozen', duration(worst));
  }
  await rig.setWorkers(WORKERS);
}
