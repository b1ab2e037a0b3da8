import { expect } from 'chai';
import { verify } from '#src/postgres/audit/verify.js';
import { prune } from '#src/postgres/audit/prune.js';
import { asCsv, readExport } from '#src/postgres/exports/exports.js';
import { readStatement } from '#src/postgres/ledger/statement.js';
import { explainAccount } from '#src/postgres/why/explanation.js';
import { parseDay } from '#src/values/calendar/day.js';
import { savings } from '#src/rules/index.js';
import { command, rows } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { column, expectVerified } from '../support/facts.js';
import { holdOpen } from '../support/held-lock.js';
import { rebuilt, seenWith, settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

const SCENARIO = {
  start: '2026-01-29',
  end: '2026-02-02',
  products: { saver: { rules: 'savings', rate: '3.65' } },
  accounts: ['a', 'gone'].map((account) => ({ account, product: 'saver', balance: '10000' })),
};

const ALL = parseDay('2030-01-01');

describe('pruning', () => {
  const place = useBanks();
  const daysOf = (bank, table) => column(bank, `select distinct day::text from bank.${table} order by 1`);

  async function shown(bank) {
    let balances = '';
    for await (const text of asCsv(readExport(bank, 'balances'))) balances += text;
    const { ok, digest } = await verify(bank, { recompute: true });
    return { ok, digest, balances, statement: await readStatement(bank, 'a', { limit: 9 }) };
  }

  it('keeps month-ends, and changes no digest, balance or statement', async () => {
    const bank = await settledBank(place.banks, SCENARIO, { until: '2026-01-30' });
    await command(bank, 'closing', { account: 'gone', outside: true });
    const before = await shown(await settle(bank, SCENARIO.end));
    expect((await prune(bank, parseDay('2026-01-31'))).months).to.eql([]);
    expect(await prune(bank, ALL, { dryRun: true })).to.deep.include({
      held: ['2026-02'],
      pruned_before: null,
    });

    expect((await prune(bank, ALL)).pruned_before).to.equal('2026-02-01');
    expect(await daysOf(bank, 'positions')).to.eql(['2026-02-01', '2026-02-02']);
    expect(await daysOf(bank, 'month_end_positions')).to.eql(['2026-01-31']);
    expect(await shown(bank)).to.eql({ ...before, ok: true });
    const { checks } = await verify(bank);
    expect(checks.find(({ name }) => name === 'positions').note).to.include('before 2026-02-01 were pruned');
    const { interest } = (await explainAccount(bank, 'a', { limit: 1 })).postings[0];
    expect(interest).to.deep.include({ pruned_before: '2026-02-01', brought_forward: '3.000000', runs: [] });

    await rows(bank, "delete from bank.positions where day = '2026-02-01'");
    expect((await verify(bank)).ok).to.equal(false);
  });

  it('lets payments through while it waits for a reader, and finishes after being killed there', async () => {
    const bank = await settledBank(place.banks, SCENARIO);
    const reader = await holdOpen(place.url, `select count(*) from ${bank.schema}.positions`);
    const killed = failureOf(prune(bank, ALL));
    await reader.awaited();
    await command(bank, 'payment', { to: 'a', amount: '1' });
    await queryOnce(
      place.url,
      "select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and query like 'alter table%'",
    );
    await killed;
    await reader.release();
    const between = await shown(bank);
    expect(between.ok).to.equal(true);
    expect((await prune(bank, ALL)).months).to.have.length(1);
    expect(await column(bank, "select to_regclass('bank.positions_2026_01')::text")).to.eql([null]);
    expect(await shown(bank)).to.eql(between);
  });

  it('keeps the month that a blocked account will be caught up from', async () => {
    const fixed = { ...savings, name: 'flaky' };
    const broken = {
      ...fixed,
      day: (facts) => (facts.day >= parseDay('2026-01-30') ? undefined : savings.day(facts)),
    };
    const banks = seenWith(place.banks, { plugins: [broken], wall: () => Date.parse('2026-02-02T09:00Z') });
    const products = { saver: { rules: 'flaky', rate: '1' } };
    const bank = await settledBank(banks, { ...SCENARIO, clock: 'wall', end: undefined, products });
    expect(await prune(bank, ALL)).to.deep.include({ months: [], held: ['2026-01', '2026-02'] });
    const freed = await settle(await rebuilt(bank, [fixed]));
    expect((await prune(freed, ALL)).months).to.have.length(1);
    await expectVerified(freed);
  });
});
