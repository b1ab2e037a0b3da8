/** The engine's benchmarks: the pass, the sequence, cascades, scale and recovery. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pause } from '../../src/db/listener.js';
import { bareProcedure, durableSteps, plainLedger, textbookLoop } from './baselines.js';
import { book, mixedBook, postingBook, RATE_RISE, savingsBook } from './books.js';
import { duration, figure, heading, percent, times, whole } from './report.js';
import { WORKERS, type Rig } from './rig.js';

const BOOK = 100_000;
const TWELVE_HOURS = 12 * 3600;

function january(date: number): string {
  return `2022-01-${String(date).padStart(2, '0')}`;
}

/** Account-days a second over ordinary days, after one to warm up. */
async function passRate(rig: Rig, scenario: object, accounts: number, days: number): Promise<number> {
  const bank = await rig.load(scenario, '2022-01-02');
  return (accounts * days) / (await rig.advance(bank, january(2 + days)));
}

export async function pass(rig: Rig): Promise<void> {
  heading('The daily pass, in account-days a second (100,000 accounts)');
  const textbook = await textbookLoop(rig);
  const beside = (rate: number): string => `${times(rate / textbook)} the textbook loop`;
  figure('textbook loop', whole(textbook));
  const dbos = await durableSteps(rig);
  figure('DBOS Transact, a durable step for each account', whole(dbos));
  const bank = await rig.load(savingsBook(BOOK), '2022-01-02');
  const savings = (BOOK * 8) / (await rig.advance(bank, '2022-01-10'));
  const limit = await bareProcedure(rig, bank);
  figure('the commit procedure alone', whole(limit), beside(limit));
  figure(
    'Daybook, savings',
    whole(savings),
    beside(savings),
    `${times(savings / dbos)} DBOS`,
    `${percent(savings / limit)} of the procedure`,
  );
  figure('  the same, for each 12 hours', `${whole((savings * TWELVE_HOURS) / 1e6)}M`);
  const mixed = await passRate(rig, mixedBook(BOOK), BOOK, 8);
  figure(
    'Daybook, a mixed book with its instalments',
    whole(mixed),
    `${percent(mixed / savings)} of savings`,
  );
  const posting = await passRate(rig, postingBook(BOOK), BOOK, 4);
  figure('Daybook, every account posting', whole(posting), beside(posting));
  const small = await rig.load(savingsBook(100), '2022-01-02');
  figure('100 accounts, in days a second', whole(365 / (await rig.advance(small, '2023-01-02'))));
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
  const path = join(rig.folder, 'loans.csv');
  const rows = Array.from({ length: BOOK }, (_, n) => `m${n},mortgage,2020-03-02,${100_000 + n}`);
  writeFileSync(path, ['account,product,opened,balance', ...rows].join('\n'));
  const together = await rig.load(book({}, { accounts: path }), '2022-01-01');
  const withThem = await rig.advance(together, '2022-01-02');
  const seconds = withThem - (await rig.advance(together, '2022-01-03'));
  figure('instalments due at one instant, a second', whole(BOOK / seconds));
}

export async function scale(rig: Rig): Promise<void> {
  heading('The pass as the book grows and ages, in account-days a second');
  rig.peakMegabytes = 0;
  const base = await passRate(rig, savingsBook(BOOK), BOOK, 5);
  const row = (what: string, rate: number, against: number): void =>
    figure(what, whole(rate), percent(rate / against));
  const young = await rig.load(savingsBook(10_000), '2022-01-02');
  const early = (10_000 * 25) / (await rig.advance(young, '2022-01-27'));
  row('10,000 accounts', early, base);
  row('100,000 accounts', base, base);
  row('1,000,000 accounts', await passRate(rig, savingsBook(1_000_000), 1_000_000, 2), base);
  await rig.advance(young, '2023-02-04');
  row('10,000 accounts, from day 400', (10_000 * 23) / (await rig.advance(young, '2023-02-27')), early);
  figure('largest process', `${whole(rig.peakMegabytes)} MB`);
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
