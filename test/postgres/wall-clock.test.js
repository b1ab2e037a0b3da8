import { expect } from 'chai';
import { readClock } from '#src/postgres/clock/clock.js';
import { readOwed } from '#src/postgres/timeline/owed.js';
import { tick } from '#src/postgres/timeline/tick.js';
import { continueAt, savings } from '#src/rules/index.js';
import { beginBank, command, connect, halt, runBank, startFleet } from '../support/bank.js';
import { freshDatabase } from '../support/database.js';
import {
  balanceOf,
  blocksOf,
  column,
  expectVerified,
  factsOf,
  postingsOf,
  statusOf,
} from '../support/facts.js';
import { fee, HOUR, listener } from '../support/products.js';
import { rebuilt, seenWith, settle, settledBank, step, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

/** 10,000.00 of this earns 1.00 a day. */
const saver = { rules: 'savings', rate: '3.65' };

const standard = (account, more) => ({ account, product: 'saver', balance: '10000', ...more });

describe('a bank on the wall clock', () => {
  const place = useBanks({ plugins: [listener] });
  let wall;
  const turnTo = (time) => (wall = Date.parse(time));

  /** At rest at noon UTC on its first day. */
  function begin(start, scenario, plugins) {
    turnTo(`${start}T12:00Z`);
    const banks = seenWith(place.banks, { wall: () => wall, plugins });
    const live = { clock: 'wall', start, end: undefined, products: { saver }, accounts: [standard('a')] };
    return beginBank(banks, { ...live, ...scenario }).then(settle);
  }

  const deposit = (bank, to, amount) => command(bank, 'payment', { to, amount });

  /** What the account earned on each day that has ended, in minor units. */
  const earnings = (bank, account) =>
    column(
      bank,
      `select round(earned / 160308000000000)::int from bank.positions join bank.accounts on id = account_id
        where name = '${account}' and earned is not null order by day`,
    );

  it('counts a payment just before midnight for that day, and one during the pass for the next', async () => {
    const bank = await begin('2026-04-29', { accounts: [standard('a'), standard('idle')] });
    turnTo('2026-04-29T23:59:59.999Z');
    await command(bank, 'opening', { account: 'late', product: 'saver' });
    await deposit(bank, 'late', '10000');
    turnTo('2026-04-30T00:01Z');
    const [paid, [pass]] = await Promise.all([deposit(bank, 'a', '10000'), tick(bank)]);
    expect(paid.at).to.equal('2026-04-30T00:01:00.000Z');
    expect(await statusOf(bank, pass.event), 'the payment did not wait for the pass').to.equal('pending');
    await settle(bank);
    turnTo('2026-05-01T00:01Z');
    const [monthEnd] = await tick(bank);
    await command(bank, 'payment', { from: 'a', amount: '20003' });
    await settle(bank);
    expect([await earnings(bank, 'a'), await earnings(bank, 'late')]).to.eql([
      [100, 200],
      [100, 100],
    ]);
    expect(await column(bank, "select cause_id::int from bank.postings where step = 'apply'")).to.eql(
      Array(3).fill(monthEnd.event),
    );
    expect(await column(bank, 'select reconciled from bank.closes')).to.eql([true, true]);
  });

  it("starts each day at the bank's own midnight across a change of daylight saving", async () => {
    const bank = await begin('2026-03-28', { time_zone: 'Europe/London' });
    for (const time of ['2026-03-28T23:59Z', '2026-03-29T22:59Z', '2026-03-29T23:00Z']) {
      turnTo(time);
      await Promise.all([deposit(bank, 'a', '10000'), settle(bank)]);
    }
    await settle(bank);
    const days = "select to_char(at, 'DD HH24:MI') from bank.events where kind = 'day' order by at";
    expect(await column(bank, days)).to.eql(['28 00:00', '29 00:00', '29 23:00']);
    expect(await earnings(bank, 'a')).to.eql([200, 300]);
    expect((await postingsOf(bank, 'a')).at(-1)).to.equal('2026-03-30 payment 1000000');
  });

  it("steps through three days' downtime over a month's end as a simulation does, refusing payments meanwhile", async () => {
    const book = {
      market: { base: { '2026-01-01': '3', '2026-03-02': '5' } },
      products: {
        saver,
        bond: { rules: 'term_deposit', rate: { tracks: 'base' }, term_months: 1, at_maturity: 'roll_over' },
        loan: { rules: 'loan', rate: { tracks: 'base' }, term_months: 12 },
      },
      accounts: [
        standard('a'),
        standard('bond', { product: 'bond', opened: '2026-02-01' }),
        standard('loan', { product: 'loan', opened: '2026-02-03', linked_account: 'a' }),
      ],
    };
    const bank = await begin('2026-02-28', book);
    turnTo('2026-03-03T09:00Z');
    const { pool } = bank.database;
    expect(await readOwed(pool, bank, await readClock(pool, bank))).to.include({ days: 3 });
    const twin = settledBank(place.banks, { ...book, start: '2026-02-28', end: '2026-03-03T09:00' });
    expect((await failureOf(deposit(bank, 'a', '1'))).code).to.equal('clock_behind');
    expect(await factsOf(await settle(bank))).to.eql(await factsOf(await twin));
    const parked = "select at::date::text from bank.events where step = 'maturity.2'";
    expect(await column(bank, parked), 'the new term starts on 1 March').to.eql(['2026-04-01']);
  });

  it('takes payments while a pass and a cascade run beside them, and loses none', async () => {
    const names = Array.from({ length: 12 }, (_, index) => `n${index}`);
    const product = { ...listener, day: () => [fee('daily')] };
    const accounts = names.map((name) => standard(name));
    const scenario = { accounts, products: { saver: { rules: 'listener' } } };
    const bank = { ...(await begin('2026-04-01', scenario, [product])), shardSize: 5 };
    const payRound = async () => {
      for (const [index, from] of names.entries())
        await command(bank, 'payment', { from, to: names.at(index - 5), amount: '1' });
    };
    turnTo('2026-04-02T00:00:01Z');
    await Promise.all([payRound(), settle(bank)]);
    await command(bank, 'setting', { product: 'saver', key: 'rate', value: '1' });
    await Promise.all([payRound(), settle(bank)]);
    await settle(bank);
    const balances = "select balance::int from bank.positions where day = '2026-04-02'";
    expect(await column(bank, balances)).to.eql(names.map(() => 1_000_000 - 1 + 100));
    await expectVerified(bank);
  });

  it('runs a continuation as its instant passes, and before any later payment', async () => {
    const notice = { ...saver, rules: 'notice', notice_days: 1 };
    const accounts = [standard('n', { product: 'notice' }), standard('a', { balance: '0' })];
    const bank = await begin('2026-04-01', { products: { saver, notice }, accounts });
    for (const time of ['2026-04-01T13:00Z', '2026-04-01T14:00Z']) {
      turnTo(time);
      await command(bank, 'payment', { from: 'n', to: 'a', amount: '5' });
    }
    turnTo('2026-04-02T12:59:59.999Z');
    expect(await balanceOf(await settle(bank), 'a')).to.equal(0);
    turnTo('2026-04-02T13:00Z');
    expect(await step(bank)).to.equal(true);
    expect(await balanceOf(bank, 'a')).to.equal(500);
    turnTo('2026-04-02T15:00Z');
    await command(bank, 'payment', { from: 'a', amount: '10' });
    const times = "select to_char(at, 'HH24:MI') from bank.postings where account_id = 2 order by id";
    expect(await column(bank, times)).to.eql(['13:00', '14:00', '15:00']);
  });

  it('goes on past a blocked account, and after the fix writes its days and changes under their own causes', async () => {
    const fixed = {
      ...savings,
      name: 'flaky',
      open: (facts, opening) => [...savings.open(facts, opening), continueAt(facts.at + 50 * HOUR, 'review')],
      parameterChange: () => [fee('repriced')],
      resume: () => [fee('review')],
    };
    const broken = { ...fixed, day: (facts) => (facts.account.id === 'a' ? null : fixed.day(facts)) };
    const products = { saver: { ...saver, rules: 'flaky' } };
    const bank = await begin('2026-04-29', { products, accounts: [standard('a'), standard('well')] }, [
      broken,
    ]);
    turnTo('2026-05-01T09:00Z');
    await command(await settle(bank), 'setting', { product: 'saver', key: 'rate', value: '7.3' });
    turnTo('2026-05-02T09:00Z');
    await deposit(await settle(bank), 'well', '1');
    expect(await blocksOf(bank)).to.have.all.keys('a');
    expect((await failureOf(deposit(bank, 'a', '1'))).code).to.equal('account_blocked');
    expect(await earnings(bank, 'well')).to.eql([100, 100, 200]);
    expect(await column(bank, 'select day from bank.closes')).to.eql([]);

    await settle(await rebuilt(await settle(await rebuilt(bank, [broken])), [fixed]));
    expect(await earnings(bank, 'a')).to.eql([100, 100, 200]);
    const booked = `select concat_ws(' ', booked_on, p.step, amount, e.kind) from bank.postings p
      join bank.events e on e.id = cause_id where account_id = 1 order by p.id offset 1`;
    expect(await column(bank, booked)).to.eql([
      '2026-05-01 apply 200 day',
      '2026-05-01 repriced -1 setting',
      '2026-05-02 review -1 opening',
    ]);
    expect(await column(bank, 'select reconciled from bank.closes')).to.eql([true, true, true]);
    expect(await column(bank, "select kind from bank.events where status <> 'done'")).to.eql([]);
    await expectVerified(bank);
  });

  it('waits for its rules, and refuses no account, while it is taking over its book', async () => {
    turnTo('2026-04-01T12:00Z');
    const scenario = {
      clock: 'wall',
      start: '2026-04-01',
      end: undefined,
      accounts: [standard('a'), standard('b')],
    };
    const banks = seenWith(place.banks, { wall: () => wall });
    const bank = await beginBank(banks, { ...scenario, products: { saver: { rules: 'listener' } } });
    expect((await blocksOf(await settle(await rebuilt(bank, [])))).a).to.include('lacks the rules');
    await settle(await rebuilt(bank, [listener]));
    expect([await balanceOf(bank, 'a'), await balanceOf(bank, 'b')]).to.eql([1_000_000, 1_000_000]);
  });

  it('refuses a later opening whose rules fail, with their reason, and blocks no account that is not there', async () => {
    const broken = { ...listener, open: () => null };
    const products = { saver, late: { rules: 'listener' } };
    const accounts = [standard('b', { product: 'late', opened: '2026-04-01T13:00' })];
    const bank = await begin('2026-04-01', { products, accounts }, [broken]);
    turnTo('2026-04-01T14:00Z');
    expect(await blocksOf(await settle(bank))).to.eql({});
    const [refusal] = await column(bank, "select reason || ': ' || detail from bank.refusals");
    expect(refusal).to.match(/^rules_failed: .*listener/);
  });

  it('pays a withdrawal whose notice ends while its payee is blocked once the payee is freed', async () => {
    const broken = { ...listener, day: () => null };
    const products = { saver: { ...saver, rules: 'notice', notice_days: 1 }, payee: { rules: 'listener' } };
    const accounts = [standard('n'), { account: 'a', product: 'payee' }];
    const bank = await begin('2026-04-01', { products, accounts }, [broken]);
    await command(bank, 'payment', { from: 'n', to: 'a', amount: '5' });
    turnTo('2026-04-02T13:00Z');
    const fixed = await settle(await rebuilt(await settle(bank), [listener]));
    turnTo('2026-04-03T01:00Z');
    expect(await balanceOf(await settle(fixed), 'a')).to.equal(500);
  });

  it('is followed by a fleet with no prompting', async () => {
    const notice = { ...saver, rules: 'notice', notice_days: 1 };
    const { url, drop } = await freshDatabase();
    turnTo('2026-04-30T12:00Z');
    const banks = await connect(url, { wall: () => wall });
    const stop = await startFleet(banks);
    try {
      const scenario = { clock: 'wall', start: '2026-04-30', end: undefined, products: { saver: notice } };
      const bank = await runBank(banks, { ...scenario, accounts: [standard('a')] });
      await command(bank, 'payment', { from: 'a', amount: '5' });
      turnTo('2026-05-01T12:00Z');
      expect(await halt(bank)).to.equal('at_rest');
      expect((await postingsOf(bank, 'a')).slice(1)).to.eql([
        '2026-04-30 apply 100',
        '2026-05-01 withdrawal -500',
      ]);
    } finally {
      await stop().finally(drop);
    }
  });
});
