import { expect } from 'chai';
import { sql } from 'slonik';
import { readDigest } from '#src/postgres/audit/digest.js';
import { Audit, verify } from '#src/postgres/audit/verify.js';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { MINOR_UNIT } from '#src/values/money/accrual.js';
import { savings } from '#src/rules/index.js';
import { beginBank, command } from '../../support/bank.js';
import { holdOpen } from '../../support/held-lock.js';
import { MIXED_BOOK } from '../../support/mixed-book.js';
import { rebuilt, seenWith, settle, settledBank, step, useBanks } from '../../support/stepping.js';

const SAVER = "(select id from bank.accounts where name = 'saver')";
const TRANSFER = '(select min(cause_id) from bank.payments)';
const APPLIED = `step = 'apply' and account_id = ${SAVER}`;
const [CLOSED, TODAY] = ["day = '2026-01-29'", "day = '2026-02-04'"];

/** The check that must fail, what has happened, and how it is done. */
const CORRUPTIONS = [
  [
    'movements',
    'one side of a transfer lost',
    `delete from bank.postings where cause_id = ${TRANSFER} and amount < 0`,
  ],
  ['running_balances', 'a running balance changed', `update bank.postings set balance = 1 where ${APPLIED}`],
  ['balances', "today's balance changed", `update bank.positions set balance = 1 where ${TODAY}`],
  ['daily_balances', 'an old balance changed', `update bank.positions set balance = 1 where ${CLOSED}`],
  [
    'payments',
    "a payment's amount changed",
    `update bank.payments set amount = 1 where cause_id = ${TRANSFER}`,
  ],
  ['payments', 'a payment lost', `delete from bank.payments where cause_id = ${TRANSFER}`],
  ['payments', 'a false reversal', `update bank.payments set reverses = ${TRANSFER} where deferred`],
  [
    'holds',
    'a hold that reserves nothing and never expires',
    `insert into bank.holds values (${TRANSFER}, 1, 0, now(), 'held', 'saver')`,
  ],
  [
    'standing_orders',
    "a standing order with a loan's instalment parked under it",
    "update bank.events set kind = 'standing_order', data = '{}' where kind = 'opening'",
  ],
  [
    'corrections',
    'a correction of a payment that has no value date',
    `insert into bank.corrections values (${TRANSFER}, ${SAVER}, '2026-02-04', '2026-02-01', 0, 'saver', 0, 0, 0, 0)`,
  ],
  ['causes', "a payment's root lost", `delete from bank.events where id = ${TRANSFER}`],
  [
    'causes',
    'a continuation named as a cause',
    "update bank.postings set cause_id = event_id where step = 'instalment.1'",
  ],
  ['causes', 'a setting with no root', 'update bank.settings set cause_id = -1'],
  ['continuations', 'a parent lost', "delete from bank.events where step = 'instalment.1'"],
  [
    'continuations',
    "a posting under another root's step",
    `update bank.postings set event_id = ${TRANSFER} where ${APPLIED}`,
  ],
  ['statuses', 'a root done too soon', "update bank.events set status = 'done' where kind = 'opening'"],
  [
    'statuses',
    'a root that waits for nothing',
    `update bank.events set status = 'waiting' where id = ${TRANSFER}`,
  ],
  ['days', "a day's root lost", "delete from bank.events where source = 'day:2026-01-28'"],
  ['days', 'a close lost', `delete from bank.closes where ${CLOSED}`],
  ['positions', 'a day skipped', `delete from bank.positions where ${CLOSED} and account_id = ${SAVER}`],
  [
    'positions',
    'an account left behind',
    `delete from bank.positions where ${TODAY} and account_id = ${SAVER}`,
  ],
  ['positions', 'an account lost', "delete from bank.accounts where name = 'notice'"],
  ['reconciliation', 'a close that broke', `update bank.closes set reconciled = false where ${CLOSED}`],
  [
    'reconciliation',
    'control totals made to agree',
    'update bank.close_products set control = control + 1, balance = balance + 1',
  ],
  [
    'closed_positions',
    "a close's interest changed",
    `update bank.close_products set interest_paid = 1 where ${CLOSED}`,
  ],
  [
    'closed_postings',
    'a ledger account changed',
    `update bank.postings set ledger_account = 'fees' where ${APPLIED}`,
  ],
  [
    'treasury',
    'net cash changed',
    `update bank.closes set net_cash = 0, treasury_interest = 0 where ${CLOSED}`,
  ],
  ['treasury', 'an accrual brought in changed', 'update bank.accounts set accrued_in = 0'],
  [
    'interest',
    'interest that is not its accrual',
    `update bank.postings set accrual = accrual * 2 where ${APPLIED}`,
  ],
  [
    'accruals',
    'an accrual from nowhere',
    `update bank.positions set accrued = accrued + ${MINOR_UNIT} where ${TODAY}`,
  ],
  [
    'day_rule',
    'interest that the rule does not give',
    `update bank.positions set earned = earned + 1 where ${TODAY}`,
  ],
];

const RECOMPUTED = ['interest', 'accruals', 'corrections', 'day_rule'];

const failed = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);

/** The verdict on a change that is made with the triggers off, and then undone. */
function verdictAfter(bank, change, recompute = false) {
  const statement = { ...sql.unsafe`select`, sql: change.replaceAll(/\bbank\./g, `${bank.schema}.`) };
  return bank.database.pool.transaction(async (transaction) => {
    await transaction.query(sql.unsafe`set local session_replication_role = replica`);
    await transaction.query(sql.unsafe`savepoint whole`);
    expect((await transaction.query(Object.freeze(statement))).rowCount).to.be.above(0);
    const audit = new Audit(bank, recompute);
    await audit.runIn(transaction);
    await transaction.query(sql.unsafe`rollback to whole`);
    return audit.verdict;
  });
}

describe('verify', () => {
  const place = useBanks();
  let bank;
  let whole;
  before(async () => {
    bank = await settledBank(place.banks, MIXED_BOOK);
    whole = await verify(bank, { recompute: true });
  });

  it('passes whole books, and each of its checks has a corruption below', () => {
    expect(failed(whole)).to.eql([]);
    expect(CORRUPTIONS.map(([name]) => name)).to.include.members(whole.checks.map(({ name }) => name));
  });

  for (const [check, what, change] of CORRUPTIONS) {
    it(`catches ${what}, which also changes the digest`, async () => {
      const verdict = await verdictAfter(bank, change, RECOMPUTED.includes(check));
      expect(failed(verdict)).to.include(check);
      expect(verdict.ok).to.equal(false);
      expect(verdict.digest).to.not.equal(whole.digest);
    });
  }

  it('passes after every step of a run, and gives one digest however the work was divided', async () => {
    const other = await beginBank(seenWith(place.banks, { shardSize: 2, batchSize: 1 }), MIXED_BOOK, {
      until: '2026-01-30T09:30:00Z',
    });
    await settle(other);
    await setTarget(other, other.calendar.parseInstant('2026-02-01'));
    while (await step(other)) expect(failed(await verify(other))).to.eql([]);
    expect(await readDigest(await settle(other, MIXED_BOOK.end))).to.equal(whole.digest);
  });

  it('leaves operational columns out of the digest', async () => {
    const change = `with p as (update bank.positions set version = 9), c as (update bank.clock set target = now()),
      e as (update bank.events set raised_at = now(), done_at = now(), ordinal = 0)
      update bank.accounts set has_settings = true, applied_at = now()`;
    expect((await verdictAfter(bank, change)).digest).to.equal(whole.digest);
  });

  it('sees one moment, though a payment commits while it reads', async () => {
    const lock = await holdOpen(place.url, `lock table ${bank.schema}.close_ledger`);
    const verifying = verify(bank);
    await lock.awaited();
    await command(bank, 'payment', { to: 'saver', amount: '1' });
    await lock.release();
    expect(await verifying).to.include({ ok: true, digest: whole.digest });
    expect(await readDigest(bank)).to.not.equal(whole.digest);
  });

  it('passes with a blocked account, and says which rules it could not replay', async () => {
    const day = (facts) =>
      facts.account.id === 'a' && facts.account.accrued > 0n ? null.fails : savings.day(facts);
    const blocked = await settledBank(
      seenWith(place.banks, { plugins: [{ ...savings, name: 'fragile', day }] }),
      {
        products: { p: { rules: 'fragile', rate: '1' } },
        accounts: ['a', 'b'].map((account) => ({ account, product: 'p', balance: '100' })),
      },
    );
    expect(failed(await verify(blocked, { recompute: true }))).to.eql([]);
    const { ok, checks } = await verify(await rebuilt(blocked, []), { recompute: true });
    expect([ok, checks.at(-1).note]).to.eql([
      true,
      'Not replayed, since this build lacks the rules: fragile@1',
    ]);
  });
});
