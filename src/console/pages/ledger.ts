/** The books as they were closed: the trial balance, income and arrears, and the way down from each to its postings. */

import { z } from 'zod';
import { day, period, serialId } from '../../operations/input.js';
import { found } from '../../operations/replies.js';
import { OPERATIONS } from '../../operations/table.js';
import type { Bank } from '../../postgres/bank/bank.js';
import { arrearsSheet, journalSheet, ledgerSheet } from '../../postgres/exports/ledger-sheets.js';
import { incomeSheet, trialSheet } from '../../postgres/exports/report-sheets.js';
import { MOST_AGED, readClosedArrears } from '../../postgres/ledger/aged-arrears.js';
import { readLastClosed } from '../../postgres/ledger/close.js';
import { readIncome } from '../../postgres/ledger/income.js';
import { LOOKED_AT, readDayPostings, readLedgerDays } from '../../postgres/ledger/ledger-days.js';
import { WORKED_OUT_AT_CLOSE } from '../../postgres/ledger/ledger-lines.js';
import { isLedgerAccount } from '../../postgres/ledger/ledger-statement.js';
import { readTrialBalance } from '../../postgres/ledger/trial-balance.js';
import { cycleStart } from '../../values/calendar/cycle.js';
import { addMonths, formatDay, type Day } from '../../values/calendar/day.js';
import { InvalidInput } from '../../values/errors.js';
import { accountId, subjectName } from '../../values/names.js';
import { ask } from '../asking.js';
import { draw } from '../charts.js';
import { downloadsOf } from '../downloads.js';
import { boxesFor } from '../forms.js';
import { page, PAGE_SIZE, type Form, type Page } from '../page.js';

const section = 'ledger';

async function lastClosed(bank: Bank): Promise<Day> {
  const last = await readLastClosed(bank.database.pool, bank);
  // A fork begins with its source's last close, which has sums and no accounts or postings.
  if (last === null || last < bank.start) throw new InvalidInput('No day has closed yet');
  return last;
}

interface Span {
  readonly from: Day;
  readonly to: Day;
}

/** The closed days among those asked for. By default they are this month and as many before it as `months` says. */
async function spanOf(
  bank: Bank,
  asked: Partial<Record<keyof Span, Day | undefined>>,
  months: number,
): Promise<Span> {
  const last = await lastClosed(bank);
  if (asked.from !== undefined && asked.from > last)
    throw new InvalidInput(`from: must not be after the last day closed, ${formatDay(last)}`);
  const to = Math.min(asked.to ?? last, last);
  const from = Math.max(asked.from ?? addMonths(cycleStart('monthly', to), -months), bank.start);
  if (to < from) throw new InvalidInput(`to: must not be before ${formatDay(from)}`);
  return { from, to };
}

function shownSpan({ from, to }: Partial<Record<keyof Span, Day | undefined>>): Record<string, string> {
  return {
    ...(from !== undefined && { from: formatDay(from) }),
    ...(to !== undefined && { to: formatDay(to) }),
  };
}

function nameOf(what: string, { from, to }: Span): string {
  return `${what} ${formatDay(from)} to ${formatDay(to)}`;
}

const OnDay = z.object({ day: day.optional() });

const TRIAL_BOXES = boxesFor(OPERATIONS.report_trial_balance);

const trial = page({
  name: 'trial-balance',
  path: '/ledger',
  section,
  asks: OnDay,
  async read({ bank, asked }) {
    const on = asked.day ?? (await readLastClosed(bank.database.pool, bank));
    const typed: Form = on === null ? {} : { day: formatDay(on) };
    return {
      title: 'Trial balance',
      asking: await ask(bank, TRIAL_BOXES, typed, () => readTrialBalance(bank, asked.day)),
    };
  },
});

const IncomeAsked = z.object({ ...period, period: z.enum(['month', 'quarter', 'year']).default('month') });

const INCOME_BOXES = boxesFor(OPERATIONS.report_income);

const INCOME_MONTHS = 11;

const income = page({
  name: 'income',
  path: '/ledger/income',
  section,
  asks: IncomeAsked,
  async read({ bank, asked }) {
    const asking = await ask(bank, INCOME_BOXES, { ...shownSpan(asked), period: asked.period }, async () =>
      readIncome(bank, { ...asked, ...(await spanOf(bank, asked, INCOME_MONTHS)) }),
    );
    const periods = asking.answer?.periods ?? [];
    const chart = {
      title: `Net interest income, ${bank.currency.code}`,
      labels: periods.map((each) => each.period),
      fromZero: true,
      lines: [],
      bars: [
        {
          name: 'Net interest income',
          hue: 1,
          values: periods.map(({ total }) => Number(total.net_interest_income)),
        },
      ],
    };
    return { title: 'Income', asking, charts: periods.length > 1 ? [draw(chart)] : [] };
  },
});

const ArrearsAsked = z.object({ product: subjectName.optional(), skip: serialId.default(0) });

const arrears = page({
  name: 'arrears',
  path: '/ledger/arrears',
  section,
  asks: ArrearsAsked,
  async read({ bank, asked }) {
    const asking = await ask(bank, [], {}, async () =>
      readClosedArrears(bank, await lastClosed(bank), { ...asked, limit: PAGE_SIZE }),
    );
    return { title: 'Arrears', asking, mostAged: MOST_AGED };
  },
});

const Line = z.object({ name: accountId, product: subjectName.optional() });

const LineAsked = Line.extend(period);

const PERIOD_BOXES = INCOME_BOXES.filter(({ name }) => name in period);

const MOST_DAYS = 366;

async function requireLedgerAccount(bank: Bank, name: string): Promise<void> {
  found((await isLedgerAccount(bank, name)) || undefined, 'ledger_account', name);
}

const ledgerAccount = page({
  name: 'ledger-account',
  path: '/ledger/account',
  section,
  asks: LineAsked,
  async read({ bank, asked }) {
    await requireLedgerAccount(bank, asked.name);
    // The trial balance divides only these by product.
    const line = {
      name: asked.name,
      product: WORKED_OUT_AT_CLOSE.includes(asked.name) ? asked.product : undefined,
    };
    const asking = await ask(bank, PERIOD_BOXES, shownSpan(asked), async () => {
      const whole = await spanOf(bank, asked, 1);
      const from = Math.max(whole.from, whole.to - MOST_DAYS + 1);
      const earlier = from > whole.from && shownSpan({ from: whole.from, to: from - 1 });
      return {
        ...shownSpan({ ...whole, from }),
        earlier,
        ...(await readLedgerDays(bank, line, from, whole.to)),
      };
    });
    return { title: asked.name, line, asking };
  },
});

const ledgerDay = page({
  name: 'ledger-day',
  path: '/ledger/postings',
  section,
  asks: Line.extend({ day, after: serialId.optional(), seen: serialId.default(0) }),
  async read({ bank, asked: { name, product, day: on, ...place } }) {
    await requireLedgerAccount(bank, name);
    if (on > (await lastClosed(bank))) throw new InvalidInput(`${formatDay(on)} has not closed yet`);
    const line = { name, product };
    const booked = await readDayPostings(bank, line, on, { ...place, limit: 2 * PAGE_SIZE });
    return { title: `${name} on ${formatDay(on)}`, line, day: formatDay(on), ...booked, lookedAt: LOOKED_AT };
  },
});

export const LEDGER_PAGES: readonly Page[] = [
  trial,
  income,
  arrears,
  ledgerAccount,
  ledgerDay,
  ...downloadsOf(trial, OnDay, async ({ bank, asked }) => {
    const sheet = await readTrialBalance(bank, asked.day);
    return [`trial balance ${sheet.day}`, trialSheet(sheet)];
  }),
  ...downloadsOf({ name: 'journal', path: '/ledger/journal', section }, z.object({}), ({ bank }) =>
    Promise.resolve([`journal of ${bank.name}`, journalSheet(bank)]),
  ),
  ...downloadsOf(income, IncomeAsked, async ({ bank, asked }) => {
    const span = await spanOf(bank, asked, INCOME_MONTHS);
    return [nameOf('income', span), incomeSheet(await readIncome(bank, { ...asked, ...span }), asked.period)];
  }),
  ...downloadsOf(arrears, ArrearsAsked, async ({ bank, asked }) => {
    const last = await lastClosed(bank);
    return [`arrears ${formatDay(last)}`, arrearsSheet(bank, last, asked.product)];
  }),
  ...downloadsOf(ledgerAccount, LineAsked, async ({ bank, asked }) => {
    await requireLedgerAccount(bank, asked.name);
    const span = await spanOf(bank, asked, 1);
    return [nameOf(asked.name, span), await ledgerSheet(bank, asked.name, span)];
  }),
];
