import { expect } from 'chai';
import { setTimeout } from 'node:timers/promises';
import { Recovery } from '#src/fleet/recovery.js';
import { runBatch } from '#src/postgres/batch/sequence.js';
import { LOCKS } from '#src/postgres/driver/locks.js';
import { openClient } from '#src/postgres/driver/pool.js';
import { readSummary } from '#src/postgres/ledger/summary.js';
import { commitAccounts } from '#src/postgres/sweep/commit.js';
import { finishSweep } from '#src/postgres/sweep/finish.js';
import { readSweep, runRootJob } from '#src/postgres/sweep/run.js';
import { runShard, visitShard } from '#src/postgres/sweep/shard.js';
import { setTarget, tick } from '#src/postgres/timeline/tick.js';
import { continueAt, transfer } from '#src/rules/index.js';
import { beginBank, command, rows } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { balanceOf, column, factsOf, postingsOf } from '../support/facts.js';
import { custom, listener, restless } from '../support/products.js';
import { settle, useBanks } from '../support/stepping.js';
import { failureOf, until } from '../support/waiting.js';

const EVERYONE = { first: 1, last: 100 };

const WAITING =
  "select from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()";

/** Passes each deposit on to `a`, by a continuation at the same instant. */
const relay = custom({
  name: 'relay',
  postPosting: ({ at }) => [continueAt(at, 'relay')],
  resume: ({ account }) => [transfer({ step: 'relay', amount: -account.balance, counterparty: 'a' })],
});

describe('what the database guards', () => {
  const place = useBanks({ plugins: [listener, relay, restless] });
  const begin = (rules, more = []) =>
    beginBank(
      place.banks,
      {
        start: '2026-01-31',
        products: { p: { rules, rate: '3.65' }, relay: { rules: 'relay' } },
        accounts: [{ account: 'a', product: 'p', balance: '10000' }, ...more],
      },
      { until: '2026-01-31' },
    ).then(settle);

  /** What a worker has decided, as a function that writes it whenever that worker wakes. */
  async function stalledAttempt(bank, event) {
    const sweep = await readSweep(bank, event);
    const { lines } = await visitShard(bank.database.pool, sweep, EVERYONE);
    expect(lines.accounts).to.be.above(0);
    return async () => commitAccounts(await bank.database.replayable(), sweep, lines, 'beside_others');
  }

  async function nextDay(bank) {
    await setTarget(bank, bank.calendar.parseInstant('2026-02-01'));
    return (await tick(bank))[0].event;
  }

  const change = async (bank) =>
    (await command(bank, 'setting', { product: 'p', key: 'rate', value: '4.65' })).cause_id;

  for (const [name, raise] of Object.entries({ pass: nextDay, cascade: change })) {
    it(`lets an old attempt at a ${name} write nothing beside its retry, or after a payment`, async () => {
      const bank = await begin('restless');
      const event = await raise(bank);
      const wake = await stalledAttempt(bank, event);
      await Promise.all([wake(), runRootJob(bank, event), wake()]);
      await command(bank, 'payment', { to: 'a', amount: '1' });
      const facts = await factsOf(bank);
      await wake();
      expect(await factsOf(bank)).to.eql(facts);
      expect(await balanceOf(bank, 'a')).to.equal(1_000_099);
    });
  }

  it('goes on past a position that someone else writes while the pass is writing it', async () => {
    const others = ['b', 'c'].map((account) => ({ account, product: 'p', balance: '10000' }));
    const [calm, raced] = [await begin('savings', others), await begin('savings', others)];
    await settle(calm, '2026-02-01');
    const event = await nextDay(raced);
    const sweep = await readSweep(raced, event);
    const { pool } = raced.database;
    const second = await visitShard(pool, sweep, { first: 2, last: 2 });
    const written = Promise.withResolvers();
    const rival = pool.transaction(async (transaction) => {
      written.resolve(await commitAccounts(transaction, sweep, second.lines, 'in_transaction'));
      await until(async () => (await queryOnce(place.url, WAITING)).length === 1);
    });
    await Promise.all([rival, written.promise.then(() => runShard(sweep, EVERYONE))]);
    expect(
      await column(raced, "select account_id from bank.positions where day = '2026-02-01'"),
    ).to.have.length(3);
    expect(await factsOf(await settle(raced))).to.eql(await factsOf(calm));
  });

  it("does not let a cascade's write undo a payment that came after its read", async () => {
    const bank = await begin('listener', [{ account: 'r', product: 'relay' }]);
    const wake = await stalledAttempt(bank, await change(bank));
    await command(bank, 'payment', { to: 'r', amount: '5' });
    await runBatch(bank);
    await wake();
    await settle(bank);
    expect((await postingsOf(bank, 'a')).slice(1)).to.eql([
      '2026-01-31 relay.r 500',
      '2026-01-31 moved.1 100',
    ]);
    expect(await balanceOf(bank, 'a')).to.equal(1_000_600);
  });

  it('starts a day once when coordinators tick together', async () => {
    const bank = await begin('savings');
    await setTarget(bank, bank.calendar.parseInstant('2026-02-05'));
    // Each tick gets as far as it can before either may move the clock.
    const holder = await openClient(bank.database.spec);
    await holder.query(`begin; select from ${bank.schema}.clock for update`);
    const ticks = Promise.all([tick(bank), tick(bank)]);
    await until(async () => (await rows(bank, WAITING)).length === 2);
    await holder.end();
    expect((await ticks).flat()).to.have.length(1);
    expect(await column(bank, "select source from bank.events where status = 'pending'")).to.eql([
      'day:2026-02-01',
    ]);
  });

  it('refuses a second copy of any fact, and any change to what is append-only', async () => {
    const bank = await begin('restless');
    await command(bank, 'payment', { to: 'a', amount: '1' }, { key: 'k' });
    await settle(bank, '2026-02-01');
    const refusalOf = (text) => failureOf(queryOnce(place.url, `set search_path = ${bank.schema}; ${text}`));
    const copy = (table, where, changes) =>
      `create temp table twin as select * from ${table} where ${where} limit 1; update twin set ${changes};
        insert into ${table} overriding system value select * from twin`;
    const doubles = {
      positions_2026_02_pkey: copy('positions', "day = '2026-02-01'", 'balance = 0'),
      postings_effect: copy('postings', 'true', 'id = 999'),
      events_continuation: copy('events', 'parent_id is not null', 'id = 999'),
      events_source: copy('events', "kind = 'day'", 'id = 999, root_id = 999'),
    };
    for (const [key, text] of Object.entries(doubles))
      expect((await refusalOf(text)).constraint).to.equal(key);
    const changed = {
      postings: 'amount',
      postings_before: 'id',
      payments: 'amount',
      settings: 'key',
      publications: 'rate',
      requests: 'reply',
      closes: 'net_cash',
      close_products: 'balance',
      close_ledger: 'amount',
    };
    const changes = Object.entries(changed).flatMap(([table, field]) => [
      `update ${table} set ${field} = ${field}`,
      `delete from ${table}`,
      `truncate ${table}`,
    ]);
    for (const text of [...changes, 'delete from events'])
      expect((await refusalOf(text)).message, text).to.include('append-only');
  });

  it('closes a day although the connections that would sum it are never free', async () => {
    const bank = await begin('savings');
    const sweep = await readSweep(bank, await nextDay(bank));
    await runShard(sweep, EVERYONE);
    const others = await bank.database.replayable();
    expect(await others.connect(() => others.connect(() => finishSweep(sweep)))).to.equal(true);
    expect(await column(bank, "select reconciled from bank.closes where day = '2026-01-31'")).to.eql([true]);
  });

  it('does not send a sweep again while someone is finishing it, however long that takes', async () => {
    const bank = await begin('savings');
    const work = [{ kind: 'root', event: await nextDay(bank) }];
    const recovery = new Recovery(bank);
    recovery.sent(work);
    const finishing = await openClient({ url: place.url, role: 'test' });
    try {
      await finishing.query('select pg_advisory_lock($1, $2)', [LOCKS.finishing, bank.id]);
      await setTimeout(1550);
      expect(await recovery.toSend(work, {})).to.eql([]);
      await finishing.query('select pg_advisory_unlock_all()');
      expect(await recovery.toSend(work, {})).to.eql(work);
    } finally {
      await finishing.end();
    }
  });

  it('shows a break in the close, on its day and every day after', async () => {
    const bank = await settle(await begin('savings'), '2026-02-01');
    await rows(bank, "update bank.positions set balance = balance + 1 where day = '2026-02-01'");
    await settle(bank, '2026-02-03');
    expect(await column(bank, 'select reconciled from bank.closes order by day')).to.eql([
      true,
      false,
      false,
    ]);
    expect(await readSummary(bank)).to.include({ days_broken: 2 });
  });
});
