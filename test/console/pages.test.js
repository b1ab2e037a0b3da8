import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { sql } from 'slonik';
import { listTroubled } from '#src/postgres/gates/inbox.js';
import { listGates, readGate } from '#src/postgres/gates/views.js';
import { readClock } from '#src/postgres/clock/clock.js';
import { countForDay, DUE_COUNTED, readOwed, SAMPLED } from '#src/postgres/timeline/owed.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { listEvents, readCascade } from '#src/postgres/history/events.js';
import { readProducts } from '#src/postgres/parameters/product-views.js';
import { readStatement } from '#src/postgres/ledger/statement.js';
import { readStatus } from '#src/postgres/status/status.js';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { startScheduleJobs } from '#src/analysis/schedules/jobs.js';
import { beginBank, command, halt, runBank } from '../support/bank.js';
import { signedIn, wordsOf } from '../support/console.js';
import { queryOnce } from '../support/database.js';
import { approve, hold, proposePayment } from '../support/gates.js';
import { until } from '../support/waiting.js';
import { client, useWeb } from '../support/web.js';

const BOOK = {
  start: '2026-03-30',
  end: '2026-04-02',
  time_zone: 'Europe/London',
  approvals: { settings: true, payments_over: '500' },
  market: { base: { '2026-01-01': '4' } },
  policy: { savings: { tracks: 'base', spread: '-0.35' } },
  products: {
    saver: { rules: 'savings', rate: { tracks: 'savings' } },
    loan: { rules: 'loan', rate: '5', term_months: 12 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '10000' },
    { account: 'b', product: 'saver' },
    { account: '..', product: 'saver' },
    { account: 'owed', product: 'loan', balance: '1200', opened: '2026-03-01' },
  ],
  payments: [{ at: '2026-04-01T09:00', to: '..', amount: '5', reference: '=1+1' }],
  settings: [{ at: '2026-06-01', product: 'loan', key: 'rate', value: '6' }],
};

describe("the console's pages", () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let bank;
  let to;
  let maker;
  let checker;
  const balance = async (account) => (await readAccount(bank, account)).balance;
  const newBank = async (more) => {
    const made = await runBank(fleet.banks, { ...BOOK, ...more });
    return [made, new Links(made.name)];
  };

  /** Every page of one bank that links lead to. */
  async function crawl(overview) {
    const paths = new Set([overview]);
    for (const path of paths) {
      const { status, html } = await maker.get(path);
      expect(status, path).to.equal(200);
      expect(html, path).not.to.match(/undefined|NaN|\[object|style=|<style/);
      for (const [, href] of html.matchAll(/href="(\/console[^"]*)"/g))
        if (href.startsWith(overview)) paths.add(href.replaceAll('&amp;', '&'));
    }
    return [...paths];
  }

  before(async () => {
    [bank, to] = await newBank();
    [maker, checker] = [await signedIn(web, 'maker'), await signedIn(web, 'checker')];
  });

  it('has no link that leads nowhere, and no page with a hole or an inline style', async () => {
    await approve(bank, await proposePayment(bank, '600', { by: 'clerk' }));
    expect(await crawl(to.overview)).to.include.members([
      to.account('..'),
      to.product('loan'),
      to.gate(1),
      to.posting((await readStatement(bank, 'a', { limit: 1 })).postings[0].id),
    ]);
  });

  it("shows the clock in the bank's own time, and what the closes say", async () => {
    expect(await maker.read(to.overview))
      .to.include('2 Apr 2026 00:00 At rest')
      .and.include('Deposits 10,007.00')
      .and.include('Closed through 1 Apr 2026');
  });

  it("shows an interest posting's arithmetic, and its rate back to the market", async () => {
    const [, day] = (await listEvents(bank, { kind: 'day', limit: 2 })).data;
    const [posting] = (await readCascade(bank, day.id)).postings;
    expect(await maker.read(to.posting(posting.id)))
      .to.include('30 Mar 2026 to 31 Mar 2026 10,000.00 × 3.65% × 2 /365 2.000000')
      .and.match(/Product saver 3.65%.*Policy savings 3.65%.*Market base 4.00%/);
  });

  it("shows what lies ahead, and a loan's root as a tree", async () => {
    expect(await maker.read(to.page('events'))).to.match(
      /Ahead .* Instalment 2 of owed 1 May 2026.*loan: rate set to 6.00% 1 Jun/,
    );
    expect(await maker.read(to.account('owed'))).to.include('Scheduled Instalment 2 1 May 2026');
    expect(await maker.read(to.event((await readAccount(bank, 'owed')).cause_id))).to.match(
      /Cascade Opening of owed.*−1,200.00 Instalment 1 of owed paid.*owed interest 1 .*Instalment 2 of owed pending/,
    );
  });

  it("shows a continuation's own postings, however many of its root's come before or after", async () => {
    const [own, links] = await newBank();
    const root = (await readAccount(own, 'owed')).cause_id;
    const first = (await readCascade(own, root)).continuations[0].id;
    await queryOnce(
      fleet.url,
      `insert into ${own.schema}.events (root_id, parent_id, ordinal, kind, status, raised_by, account, step)
      select ${root}, ${root}, 0, 'continuation', 'done', 'rules', 'a', 'later.' || n from generate_series(1, 50) n;
      insert into ${own.schema}.postings (cause_id, event_id, at, amount, balance, account_id, booked_on,
        value_date, step, product, ledger_account, rules)
      select ${root}, ${root}, now(), 0, 0, a.id, '2026-03-30', '2026-03-30', 'other.' || n, 'loan', 'cash', 'loan@1'
      from generate_series(1, 2000) n, ${own.schema}.accounts a where name = 'a'`,
    );
    expect(await maker.read(links.event(first))).to.match(
      /Cascade .*Instalment 1 of owed paid.*owed interest 1 /,
    );
  });

  it("shows a product's settings, however many the others have", async () => {
    const [own, links] = await newBank();
    await queryOnce(
      fleet.url,
      `insert into ${own.schema}.settings (effective_at, decided_at, decided_by, scope, subject, key, value)
      select '2027-01-01', now(), 'other', 'product', 'saver', 'rate', '"1"' from generate_series(1, 1000)`,
    );
    expect(await maker.read(links.product('loan')))
      .to.match(/Latest settings .*1 Jun 2026, 00:00 rate 6/)
      .and.not.include('1 Jan 2027');
    expect(await maker.read(links.page('products'))).to.match(/Settings of policies .*savings spread/);
  });

  it('counts a backlog only so far', async () => {
    const [own] = await newBank();
    const clock = await readClock(own.database.pool, own);
    const undone = new Error('rolled back, so that the fleet never sees these');
    const counts = [];
    const counting = own.database.pool.transaction(async (session) => {
      await session.query(sql.unsafe`
        insert into ${sql.identifier([own.schema, 'feed'])} (at, ordinal, amount, generated, kind)
        select '2026-04-01T20:00Z', n, 1, false, 'payment' from generate_series(0, ${DUE_COUNTED}::int) n`);
      for (const sampled of [undefined, SAMPLED])
        counts.push((await readOwed(session, own, clock, sampled)).events);
      throw undone;
    });
    expect(await counting.catch((error) => error)).to.equal(undone);
    expect(counts).to.eql([DUE_COUNTED + 1, DUE_COUNTED]);
  });

  it('downloads a statement whose text no spreadsheet will run', async () => {
    const { headers, html } = await maker.get(to.page('statement.csv', { id: '..' }));
    expect(headers.get('content-type')).to.equal('text/csv; charset=utf-8');
    expect(html.split('\n')[2]).to.include("2026-04-01,payment,,'=1+1,5.00,5.00,");
  });

  it('acts once on a form that is sent twice, together or later, and again on one that was edited', async () => {
    const before = Number(await balance('b'));
    const pay = (amount) => maker.post(to.account('a'), { do: 'pay', copy: 'one', to: 'b', amount });
    const replies = [...(await Promise.all([pay('10'), pay('10')])), await pay('10')];
    expect(new Set(replies.map(({ status, location }) => `${status} ${location}`)).size).to.equal(1);
    await pay('1');
    expect(Number(await balance('b'))).to.equal(before + 11);
  });

  it('holds for approval whatever the bank holds from any other route', async () => {
    const [before, terms] = [await balance('a'), await readProducts(bank)];
    const [setting] = (await listEvents(bank, { kind: 'setting', limit: 1 })).data;
    for (const [path, form] of [
      [to.account('a'), { do: 'pay', to: 'b', amount: '500.01' }],
      [to.product('saver'), { do: 'set', key: 'rate', value: '2.5 %' }],
      [to.product('loan'), { do: 'withdraw', setting: setting.id }],
      [to.page('products'), { do: 'publish', series: 'base', rate: '5%' }],
      [to.page('products'), { do: 'set_policy', policy: 'savings', key: 'spread', value: '0' }],
    ]) {
      const { location } = await maker.post(path, form);
      expect(await maker.read(location), form.do).to.include('waits on checker');
    }
    expect([await balance('a'), await readProducts(bank)]).to.eql([before, terms]);
    expect(await maker.read(to.page('inbox'))).to.include('No request is waiting for your decision');
    expect(await checker.read(to.page('inbox')))
      .to.include('Inbox 5')
      .and.include('market base rate 4.00% 5.00% On approval');
  });

  it('keeps what was typed when a form is refused, and says why', async () => {
    const { status, html } = await maker.post(to.product('saver'), {
      do: 'set',
      key: 'rate',
      value: '"><b>',
    });
    expect(status).to.equal(400);
    expect(html).to.include('value="&quot;&gt;&lt;b&gt;"');
    expect(wordsOf(html)).to.include('Nothing was done.');
  });

  it('says what to do about an address that is wrong', async () => {
    const statuses = {
      [to.account('nobody')]: 404,
      [to.event(999_999)]: 404,
      [to.account('\0')]: 400,
      [to.page('gates/x')]: 400,
      [to.account('a', { from: 'May' })]: 400,
      '/console/banks/%E0': 400,
    };
    for (const [path, expected] of Object.entries(statuses)) {
      const { status, html } = await maker.get(path);
      expect([status, wordsOf(html).includes(' Check ')], path).to.eql([expected, true]);
    }
  });

  it('offers a failed consequence to retry, and one in doubt to acknowledge', async () => {
    const failing = await proposePayment(bank, '20000');
    await checker.post(to.gate(failing), { do: 'resolve', intent: 'approve' });
    expect(await checker.read(to.page('inbox'))).to.include('It was approved, but not paid');
    await approve(bank, (await command(bank, 'payment', { to: 'a', amount: '20000' })).gate.id);
    await checker.post(to.gate(failing), { do: 'retry' });
    expect(await checker.read(to.gate(failing))).to.include('Retried by checker paid');

    const doubted = await hold(bank, 'action');
    await approve(bank, doubted);
    await queryOnce(fleet.url, `update ${bank.schema}.gates set outcome = 'in_doubt' where id = ${doubted}`);
    await approve(bank, await proposePayment(bank, '90000'));
    expect((await listTroubled(bank, { limit: 1 })).data.map(({ id }) => id)).to.eql([doubted]);
    expect(await checker.read(to.page('inbox'))).to.include('may or may not have been made');
    await checker.post(to.gate(doubted), { do: 'acknowledge' });
    expect((await readGate(bank, doubted)).acknowledged_by).to.equal('checker');
    expect(await checker.read(to.page('inbox'))).not.to.include('may or may not');
  });

  it("takes the answer to a workflow's question as it was typed", async () => {
    await client(`${web.url}/v1/banks/${bank.name}`, await web.token('maker')).post('/instances', {
      workflow: 'kyc',
      account: 'new',
      product: 'saver',
    });
    const [{ id }] = (await listGates(bank, { kind: 'question', limit: 1 })).data;
    expect((await checker.get(to.gate(id))).html).to.include('name="answer"');
    await checker.post(to.gate(id), { do: 'resolve', intent: 'answer', answer: 'seen: passport #1' });
    expect((await readGate(bank, id)).answer).to.equal('seen: passport #1');
  });

  it('pauses, paces, steps and runs a simulated clock', async () => {
    const [own, links] = await newBank({ end: '2026-03-31' });
    const send = async (form) =>
      expect((await maker.post(links.overview, form)).status, form.do).to.equal(303);
    await send({ do: 'pace', seconds_per_day: '3600' });
    await send({ do: 'run', until: '2026-04-02' });
    await send({ do: 'pause' });
    expect(await readStatus(own)).to.include({ paused: true, seconds_per_day: 3600 });
    await send({ do: 'step' });
    await until(async () => (await maker.read(links.overview)).includes('1 Apr 2026 00:00 Paused'));
    await send({ do: 'pace' });
    await send({ do: 'resume' });
    await until(async () => (await maker.read(links.overview)).includes('2 Apr 2026 00:00 At rest'));
  });

  it('shows a wall-clock bank with no clock controls, and its blocked accounts with a way to retry', async () => {
    const start = new Date().toISOString().slice(0, 10);
    const { products, market, policy, accounts } = BOOK;
    const wall = await runBank(fleet.banks, {
      clock: 'wall',
      start,
      end: undefined,
      products,
      market,
      policy,
      accounts: [accounts[0]],
    });
    const { overview } = new Links(wall.name);
    await queryOnce(
      fleet.url,
      `insert into ${wall.schema}.blocks (account, reason, retry_at) values ('a', 'It threw', now() + '1 day')`,
    );
    expect(await maker.read(overview))
      .to.include('1 blocked account Retry now')
      .and.include('a It threw')
      .and.not.include('Run until');
    await maker.post(overview, { do: 'retry_blocks' });
    await until(async () => !(await maker.read(overview)).includes('blocked'));
    await crawl(overview);
  });

  it('shows a failed job with its error, and queues it again', async () => {
    await queryOnce(
      fleet.url,
      `update daybook_jobs.job set state = 'failed', singleton_key = 'broken', output = '{"message":"It broke"}'
      where id = (select id from daybook_jobs.job where name = 'bank' and state = 'completed' limit 1)`,
    );
    const { html } = await maker.get(to.page('fleet'));
    expect(wordsOf(html)).to.include('It broke Retry');
    await maker.post(to.page('fleet'), { do: 'retry_job', job: /name="job" value="([^"]+)"/.exec(html)[1] });
    expect(await maker.read(to.page('fleet'))).to.include('No work is failing');
  });

  it('asks what if, compares, deletes, and never replaces an earlier what-if', async () => {
    await startProjections(fleet.banks);
    const form = {
      do: 'fork',
      copy: 'one',
      name: 'rise',
      for: '2d',
      balance_sheet: 'run_off',
      series: 'base',
      shift: '1',
      cash_rate: '0',
    };
    const { location } = await maker.post(to.page('what-if'), form);
    await until(async () => (await maker.read(location)).includes('Net interest income'));
    expect(await maker.read(location)).to.match(
      /changed market base: \+100 basis points; treasury: cash_rate 0; reaches \d+ accounts? and the treasury run off .* GBP −\d/,
    );
    expect(await maker.read(`${location}?baseline=changed`)).to.match(/Difference changed market base/);
    expect((await maker.get(`${location}?download=html`)).headers.get('content-disposition')).to.equal(
      'attachment; filename=rise.html',
    );
    const kept = await maker.post(to.page('what-if'), { ...form, name: 'kept', keep: 'true' });
    for (const name of ['kept.base', 'kept.changed']) await halt(await fleet.banks.find(name));
    expect(await maker.read(kept.location)).to.include('Net interest income');
    await crawl(new Links('kept.changed').overview);
    await maker.post(to.page('what-if'), { do: 'delete_what_if', what_if: 'kept' });
    expect(await maker.read(to.page('what-if')))
      .to.include('rise')
      .and.not.include('kept.base');
    expect((await maker.post(to.page('what-if'), { ...form, name: 'empty', shift: '' })).html).to.include(
      'nothing to compare',
    );
    expect((await maker.post(to.page('what-if'), form)).location).to.equal(location);
    expect((await maker.post(to.page('what-if'), { ...form, shift: '2' })).html).to.include(
      'already a what-if named rise',
    );
  });

  it('runs a schedule, and shows what the run found', async () => {
    await startScheduleJobs(fleet.banks);
    const what_if = { for: '1d', variants: [{ name: 'base' }] };
    await client(web.url, await web.token('admin')).post('/v1/schedules', {
      schedule: 'nightly',
      cron: '0 0 1 1 *',
      bank: bank.name,
      what_if,
    });
    await maker.post(to.page('what-if'), { do: 'run_schedule', schedule: 'nightly' });
    await until(async () => /Run 1 .* succeeded/.test(await maker.read(to.page('what-if'))));
    expect(await maker.read(to.page('schedules/nightly/1'))).to.include(
      'Net interest income 2 Apr 2026 to 2 Apr 2026',
    );
  });

  it("summarises a large day's root, and estimates its pass to within a stride", async () => {
    const accounts = SAMPLED + 501;
    const large = await beginBank(fleet.banks, {
      start: '2026-03-31',
      end: '2026-04-01',
      products: { saver: { rules: 'savings', rate: '1000' } },
      generate: { accounts: { saver: accounts } },
    });
    await halt(large);
    const [day] = (await listEvents(large, { kind: 'day', limit: 1 })).data;
    const { html } = await maker.get(new Links(large.name).event(day.id));
    expect(wordsOf(html)).to.include('Interest postings saver 2,501');
    expect(html).not.to.include('/postings/');
    expect((await readCascade(large, day.id, 100)).totals.postings[0].count).to.equal(100);
    for (const rows of ['accounts', 'positions']) {
      const estimate = await large.database.pool.oneFirst(
        sql.unsafe`select ${countForDay(large, rows, large.start, SAMPLED)}`,
      );
      expect(Number(estimate)).to.equal(accounts - 1);
    }
  });
});
