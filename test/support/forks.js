import { formatDay } from '#src/values/calendar/day.js';
import { beginAdvance } from '#src/analysis/fork/advance.js';
import { forkBank } from '#src/analysis/fork/fork.js';
import { rows } from './bank.js';
import { settle } from './stepping.js';

let made = 0;

export function forkOf(banks, source, changes) {
  return forkBank(banks, source, `fork-${++made}`, changes);
}

/** With no fleet. */
export async function runOn(bank, until) {
  await beginAdvance(bank, bank.calendar.parseInstant(until));
  return settle(bank);
}

/** What a bank holds from a day on, with no id, as sorted lines. */
export async function factsFrom(bank, first) {
  const day = `date '${formatDay(first)}'`;
  const facts = {
    accounts: 'select name, product, rules, status, frozen, first_day, last_day from bank.accounts',
    positions: `select name, day, balance, arrears, accrued::text, earned::text, state
      from bank.positions join bank.accounts on id = account_id where day >= ${day}`,
    postings: `select name, row_number() over (partition by account_id order by p.id), p.step, p.at, value_date, amount,
        balance, ledger_account, accrual::text, rate, e.kind, e.at as caused_at
      from bank.postings p join bank.accounts a on a.id = account_id join bank.events e on e.id = p.cause_id
      where booked_on >= ${day}`,
    unfinished: `select kind, at, account, step, status, data from bank.events where status in ('pending', 'waiting')`,
    gates: `select kind, account, step, title, opened_at, deadline_at from bank.gates where status = 'open'`,
    settings: 'select effective_at, scope, subject, key, value from bank.settings',
    publications: 'select at, series, rate from bank.publications',
    closes: `select day, net_cash, treasury_interest::text, reconciled from bank.closes where day >= ${day}`,
    products: `select * from bank.close_products where day >= ${day}`,
    ledger: `select * from bank.close_ledger where day >= ${day}`,
  };
  const tables = Object.entries(facts).map(
    ([name, query]) => `array(select row_to_json(f)::text from (${query}) f order by 1) as ${name}`,
  );
  return (await rows(bank, `select ${tables.join(', ')}`))[0];
}

/** At rest at the start of 30 January 2026. Each of its 10,000.00 earns 1.00 a day. */
export const SMALL = {
  start: '2026-01-29',
  end: '2026-01-30',
  market: { base: { '2025-12-01': '3.65', '2026-02-01': '7.3' } },
  policy: { slow: { tracks: 'base', rises_after_days: 1 } },
  products: {
    quick: { rules: 'savings', rate: { tracks: 'base' } },
    slow: { rules: 'savings', rate: { tracks: 'slow' } },
  },
  accounts: [
    { account: 'q', product: 'quick', balance: '10000' },
    { account: 's', product: 'slow', balance: '10000' },
  ],
};
