/** What a bank's books hold, read straight from its tables with no surrogate id or wall time. */

import { expect } from 'chai';
import { readDigest } from '#src/postgres/audit/digest.js';
import { verify } from '#src/postgres/audit/verify.js';
import { rows } from './bank.js';

/** A root by what it stands for, and a continuation by its root, account and step. */
const NAMED = `with named as (
  select e.id, concat_ws(' ', r.kind, r.at, r.source, e.account, e.step) as name
  from bank.events e join bank.events r on r.id = e.root_id)`;

const nameOf = (id) => `(select name from named where id = ${id})`;

const FACTS = {
  clock: 'select now, today, feed_at from bank.clock',
  events: `select ${nameOf('e.id')}, ${nameOf('e.parent_id')} as parent, kind, at, status, raised_by, data,
      workflow, answer
    from bank.events e`,
  accounts: 'select name, product, rules, status, frozen, blocked, first_day, last_day from bank.accounts',
  positions: `select name, day, balance, arrears, accrued::text, earned::text, state
    from bank.positions join bank.accounts on id = account_id`,
  postings: `select a.name, row_number() over (partition by account_id order by p.id) as place, step, at, booked_on,
      value_date, amount, balance, ledger_account, p.rules, accrual::text, rate, basis, ${nameOf('event_id')} as event
    from bank.postings p join bank.accounts a on a.id = account_id`,
  payments: `select ${nameOf('cause_id')}, amount, deferred, reference from bank.payments`,
  settings: `select ${nameOf('cause_id')}, effective_at, scope, subject, key, value from bank.settings`,
  publications: `select ${nameOf('cause_id')}, at, series, rate from bank.publications`,
  refusals: 'select at, kind, payer, payee, amount, reason from bank.refusals',
  gates: `select ${nameOf('event_id')}, kind, status, opened_at, closed_at, outcome, intent, resolved_by
    from bank.gates left join bank.resolutions on gate_id = id`,
  outbox: `select ${nameOf('cause_id')}, at, account, step, type, data, state from bank.outbox`,
  requests: 'select key from bank.requests',
  closes: 'select day, net_cash, cash_rate, treasury_interest::text, reconciled from bank.closes',
  close_products: 'select * from bank.close_products',
  close_ledger: 'select * from bank.close_ledger',
};

/** Each table as sorted lines, so that two banks compare with a readable difference. */
export async function factsOf(bank) {
  const tables = Object.entries(FACTS).map(
    ([name, query]) => `array(select row_to_json(f)::text from (${query}) f order by 1) as ${name}`,
  );
  const [facts] = await rows(bank, `${NAMED} select ${tables.join(', ')}`);
  return facts;
}

/** Gives the digest. */
export async function expectVerified(bank, options) {
  const { checks, digest } = await verify(bank, options);
  expect(checks.filter(({ ok }) => !ok)).to.eql([]);
  return digest;
}

export async function expectSameFacts(bank, other) {
  if ((await expectVerified(bank)) === (await readDigest(other))) return;
  expect(await factsOf(bank)).to.eql(await factsOf(other));
  expect.fail('the digests differ');
}

/** The first column of each row. */
export async function column(bank, query) {
  return (await rows(bank, query)).map((row) => Object.values(row)[0]);
}

/** An account's postings in order, each as `value-date step amount`, in minor units. */
export function postingsOf(bank, account) {
  return column(
    bank,
    `select concat_ws(' ', value_date, step, amount) from bank.postings
      where account_id = (select id from bank.accounts where name = '${account}') order by id`,
  );
}

/** The account's latest, in minor units. */
export async function balanceOf(bank, account) {
  const [balance] = await column(
    bank,
    `select balance from bank.positions
      where account_id = (select id from bank.accounts where name = '${account}') order by day desc limit 1`,
  );
  return Number(balance);
}

/** Each blocked account's reason, by its name. */
export async function blocksOf(bank) {
  const blocks = await rows(bank, 'select account, reason from bank.blocks');
  return Object.fromEntries(blocks.map(({ account, reason }) => [account, reason]));
}

export async function statusOf(bank, eventId) {
  return (await column(bank, `select status from bank.events where id = ${eventId}`))[0];
}
