import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { PAGES } from '#src/console/pages/table.js';
import { consoleRouter } from '#src/console/router.js';
import { readGate } from '#src/postgres/gates/views.js';
import { FIRST_JOB_SCHEMA } from '#src/postgres/driver/job-schema.js';
import { controlClock } from '#src/postgres/timeline/control.js';
import { command, rows } from '../support/bank.js';
import { signedIn, unescaped, visitor, wordsOf } from '../support/console.js';
import { balanceOf } from '../support/facts.js';
import { forkOf } from '../support/forks.js';
import { approve, hold, proposePayment } from '../support/gates.js';
import { openLosingProxy } from '../support/lost-reply.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { client, daybook, openWeb, outcome } from '../support/web.js';

const BOOK = {
  start: '2026-04-01',
  approvals: { payments_over: '500' },
  market: { base: { '2026-01-01': '4' } },
  policy: { savings: { tracks: 'base' } },
  products: {
    saver: { rules: 'savings', rate: '0' },
    bond: { rules: 'term_deposit', rate: '0', term_months: 1, break_penalty_days: 0 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '100000' },
    { account: 'b', product: 'saver' },
    { account: 'c', product: 'saver' },
  ],
};

/** What a browser would send on pressing the page's own button: `[path, fields]`. */
function formOn(html) {
  const [, path, body] = /<main.*?<form method="post" action="([^"]+)">(.*?)<\/form>/s.exec(html);
  const fields = [...body.matchAll(/name="([^"]+)" value="([^"]*)"/g)];
  return [unescaped(path), Object.fromEntries(fields.map(([, name, value]) => [name, unescaped(value)]))];
}

describe('a connection that drops as a change commits', () => {
  let proxy;
  let web;
  let admin;
  let bank;
  let to;
  let made = 0;
  after(async () => {
    await web.stop();
    proxy.close();
  });
  const place = useBanks();
  before(async () => {
    proxy = await openLosingProxy(place.url);
    web = await openWeb(proxy.url, { pages: consoleRouter });
    bank = await settledBank(place.banks, BOOK, { until: '2026-04-01' });
    to = new Links(bank.name);
    admin = await signedIn(web, 'admin');
  });

  const losing = (...given) => proxy.losing(...given);
  const valueOf = async (text) => Number(Object.values((await rows(bank, text))[0])[0]);
  const roots = (kind) => () => valueOf(`select count(*) from bank.events where kind = '${kind}'`);
  const keyed = (schema) => () => valueOf(`select count(*) from ${schema}.requests`);
  const gatesWhere = (test) => () => valueOf(`select count(*) from bank.gates where ${test}`);
  const onClock = (fields = {}) => ({ path: to.overview, fields, count: keyed('bank') });

  async function opened() {
    return (await command(bank, 'opening', { account: `new-${++made}`, product: 'saver' })).account;
  }

  async function added() {
    return (await command(bank, 'customer', { customer: `new-${++made}`, name: 'A name' })).customer;
  }

  async function failedGate() {
    const gate = await proposePayment(bank);
    await command(bank, 'freeze', { account: 'b' });
    await approve(bank, gate);
    await command(bank, 'unfreeze', { account: 'b' });
    expect((await readGate(bank, gate)).outcome).to.equal('failed');
    return to.gate(gate);
  }

  async function onHold(kind, fields) {
    const { id } = await command(bank, 'hold', { account: 'a', amount: '1' });
    return { path: to.hold(id), fields, count: roots(kind) };
  }

  const ORDER = { to: 'b', amount: '1', first: '2030-01-31', every: '1 month' };

  async function onOrder(kind) {
    const { id } = await command(bank, 'standing_order', { from: 'a', ...ORDER });
    return { path: to.page(`standing-orders/${id}`), count: roots(kind) };
  }

  async function onMessage() {
    const [{ id }] = await rows(
      bank,
      `insert into bank.outbox (cause_id, at, account, step, state, once, endpoint, type, data)
      values (1, now(), 'a', 'lost ${++made}', 'failed', false, 'crm', 'letter', '{}') returning id`,
    );
    const count = () => valueOf('select count(*) from bank.outbox where handled_by is not null');
    return { path: to.page('inbox'), fields: { id }, count };
  }

  async function onChange() {
    const endpoint = `app_${++made}`;
    await rows(
      bank,
      `insert into bank.subscriptions (endpoint, types, cursor) values ('${endpoint}', '{*}', 1)`,
    );
    await rows(bank, `insert into bank.deliveries values ('${endpoint}', 1, '{a}', 'failed', 9, now())`);
    return { path: to.page('deliveries'), fields: { endpoint, all: 'on' }, count: keyed('bank') };
  }

  async function onSchedule(count) {
    const schedule = `nightly-${++made}`;
    const what_if = { for: '1d', variants: [{ name: 'base' }] };
    const api = client(web.url, await web.token('admin'));
    await api.post('/v1/schedules', { schedule, cron: '0 0 1 1 *', bank: bank.name, what_if });
    return { path: to.page('what-if'), fields: { schedule }, count };
  }

  async function onWhatIf(counted) {
    const name = `asked-${++made}`;
    await (await web.as(bank)).post('/what-ifs', { name, for: '1d', variants: [{ name: 'base' }] });
    const count = () => valueOf(`select ${counted} from daybook.what_ifs where name = '${name}'`);
    return { path: to.page('what-if'), fields: { what_if: name }, count };
  }

  async function onPack(counted) {
    const { path, fields } = FORMS.measure();
    const { name } = fields;
    const asked = { name, curve: { '1y': '4' }, pass_through: { saver: '0' } };
    const { status } = await (await web.as(bank)).post('/risk-packs', asked);
    expect(status).to.be.below(300);
    const count = () => valueOf(`select ${counted} from daybook.what_ifs where name = '${name}'`);
    return { path, fields: { what_if: name }, count };
  }

  /** Each makes its form ready to send. `count` rises by one each time that the form acts. */
  const FORMS = {
    pay: () => ({
      path: to.account('a'),
      fields: { to: 'b', amount: '1', reference: `"Rent" & <more>` },
      count: async () => (await balanceOf(bank, 'b')) / 100,
    }),
    pay_in: () => ({
      path: to.account('b'),
      fields: { outside: 'on', amount: '1' },
      count: roots('payment'),
    }),
    pay_legs: () => ({
      path: to.page('payment'),
      fields: { from_1: 'a', to_1: 'b', amount_1: '1' },
      count: roots('payment'),
    }),
    hold: () => ({ path: to.account('a'), fields: { to: 'b', amount: '1' }, count: roots('hold') }),
    order: () => ({ path: to.account('a'), fields: ORDER, count: roots('standing_order') }),
    skip_order: () => onOrder('standing_order_skip'),
    cancel_order: () => onOrder('standing_order_cancellation'),
    capture: () => onHold('payment'),
    adjust_hold: () => onHold('hold_adjustment', { amount: '2' }),
    void: () => onHold('void'),
    open_quoted: () => ({
      path: to.page('quote', { product: 'saver', amount: 5 }),
      fields: { account: `new-${++made}` },
      count: roots('opening'),
    }),
    async reverse_instalment() {
      const own = await settledBank(place.banks, {
        ...BOOK,
        end: '2026-04-03',
        products: { loan: { rules: 'loan', rate: '0', term_months: 12 } },
        accounts: [{ account: 'owed', product: 'loan', balance: '120', opened: '2026-03-02' }],
      });
      const count = async () =>
        (await rows(own, "select id from bank.events where kind = 'instalment_reversal'")).length;
      return { path: new Links(own.name).posting(1), fields: { account: 'owed', instalment: '1' }, count };
    },
    freeze: () => ({
      path: to.account('c'),
      count: roots('freeze'),
      undo: () => command(bank, 'unfreeze', { account: 'c' }),
    }),
    async unfreeze() {
      await command(bank, 'freeze', { account: 'c' });
      return { path: to.account('c'), count: roots('unfreeze') };
    },
    open: () => ({
      path: to.page('accounts'),
      fields: { account: `new-${++made}`, product: 'saver' },
      count: roots('opening'),
    }),
    add_customer: () => ({
      path: to.page('customers'),
      fields: { customer: `new-${++made}`, name: 'A name' },
      count: roots('customer'),
    }),
    correct: async () => ({
      path: to.customer(await added()),
      fields: { name: 'Another' },
      count: roots('customer_correction'),
    }),
    async erase() {
      const confirm = await added();
      return { path: to.customer(confirm), fields: { confirm }, count: roots('erasure') };
    },
    holders: async () => ({
      path: to.account('c'),
      fields: { holders: await added() },
      count: roots('holders'),
    }),
    link: async () => ({
      path: to.account(await opened()),
      fields: { linked_account: 'b' },
      count: roots('link'),
    }),
    close: async () => ({ path: to.account(await opened()), count: roots('closing') }),
    async act() {
      const { account } = await command(bank, 'opening', { account: `new-${++made}`, product: 'bond' });
      return { path: to.account(account), fields: { action: 'break' }, count: roots('action') };
    },
    adjust: () => ({
      path: to.account('c'),
      fields: { amount: '1', ledger_account: 'waivers', reason: 'sorry' },
      count: roots('adjustment'),
    }),
    async reverse() {
      const { id } = await command(bank, 'payment', { to: 'c', amount: '1' });
      return { path: to.event(id), count: roots('reversal') };
    },
    async set_aside() {
      const own = await settledBank(place.banks, { ...BOOK, end: '2026-04-02' });
      // A blocked account is one that has a block, and that today's pass has not reached.
      await rows(
        own,
        `insert into bank.blocks (account, reason, retry_at) values ('c', 'It threw', now() + '1 day')`,
      );
      await rows(
        own,
        `delete from bank.positions
        where account_id = (select id from bank.accounts where name = 'c') and day = (select today from bank.clock)`,
      );
      const count = async () =>
        (await rows(own, "select id from bank.events where kind = 'set_aside'")).length;
      return { path: new Links(own.name).account('c'), fields: { reason: 'beyond repair' }, count };
    },
    publish: () => ({
      path: to.page('products'),
      fields: { series: 'base', rate: `4.${++made}` },
      count: roots('publication'),
    }),
    set_policy: () => ({
      path: to.page('products'),
      fields: { policy: 'savings', key: 'spread', value: `0.${++made}` },
      count: roots('setting'),
    }),
    set: () => ({
      path: to.product('saver'),
      fields: { key: 'rate', value: `0.${++made}` },
      count: roots('setting'),
    }),
    async withdraw() {
      const { cause_id } = await command(bank, 'setting', {
        product: 'saver',
        key: 'rate',
        value: '2',
        at: '2027-01-01',
      });
      return { path: to.page('products'), fields: { setting: cause_id }, count: roots('withdrawal') };
    },
    resolve: async () => ({
      path: to.gate(await proposePayment(bank)),
      fields: { intent: 'approve' },
      count: roots('payment'),
    }),
    cancel: async () => ({
      path: to.gate(await proposePayment(bank, '600', { by: 'admin' })),
      count: gatesWhere('cancelled_by is not null'),
    }),
    redeliver: onMessage,
    discard: onMessage,
    redeliver_changes: onChange,
    discard_changes: onChange,
    async enable_endpoint() {
      await rows(bank, `insert into bank.outbox_endpoints values ('crm', now(), now())`);
      return { path: to.page('deliveries'), fields: { endpoint: 'crm' }, count: keyed('bank') };
    },
    retry: async () => ({ path: await failedGate(), count: roots('payment') }),
    give_up: async () => ({ path: await failedGate(), count: gatesWhere('given_up_by is not null') }),
    async acknowledge() {
      const gate = await hold(bank, 'action');
      await rows(
        bank,
        `update bank.gates set status = 'resolved', applied_at = now(), outcome = 'in_doubt' where id = ${gate}`,
      );
      return { path: to.gate(gate), count: gatesWhere('acknowledged_by is not null') };
    },
    async retry_job() {
      const [{ id }] = await rows(
        bank,
        `insert into ${FIRST_JOB_SCHEMA}.job (name, state, data, completed_on, singleton_key)
        values ('bank', 'failed', '{}', now(), 'lost ${++made}') returning id`,
      );
      const count = () =>
        valueOf(`select count(*) from ${FIRST_JOB_SCHEMA}.job where id = '${id}' and state <> 'failed'`);
      return { path: to.page('fleet'), fields: { job: id }, count };
    },
    run_schedule: () => onSchedule(() => valueOf('select count(*) from daybook.schedule_runs')),
    remove_schedule: () => onSchedule(() => valueOf('select count(*) from daybook.schedules where removed')),
    async delete_fork() {
      const { name } = await forkOf(place.banks, bank, {});
      const count = () => valueOf(`select 1 - count(*) from daybook.banks where name = '${name}'`);
      return { path: to.page('what-if'), fields: { fork: name }, count };
    },
    pause_schedule: () => onSchedule(keyed('daybook')),
    resume_schedule: () => onSchedule(keyed('daybook')),
    fork() {
      const name = `rise-${++made}`;
      return {
        path: to.page('what-if'),
        fields: { name, for: '1d', balance_sheet: 'run_off', changes: 'products:\r\n  saver: { rate: 3 }' },
        count: () => valueOf(`select count(*) from daybook.what_ifs where name = '${name}'`),
      };
    },
    measure() {
      const name = `pack-${++made}`;
      return {
        path: to.page('risk'),
        fields: { name, curve: '1y 4', 'pass_through/saver/up': '0' },
        count: () => valueOf(`select count(*) from daybook.what_ifs where name = '${name}'`),
      };
    },
    cancel_what_if: () => onWhatIf("count(*) filter (where stopped = 'cancelled')"),
    delete_what_if: () => onWhatIf('1 - count(*)'),
    cancel_risk_pack: () => onPack("count(*) filter (where stopped = 'cancelled')"),
    delete_risk_pack: () => onPack('1 - count(*)'),
    retry_blocks: () => onClock(),
    pace: () => onClock(),
    resume: () => onClock(),
    pause: () => onClock(),
    async step() {
      // At its target, it also pauses the clock and aims it, each under a key.
      await controlClock(bank, { kind: 'resume' });
      await settle(bank);
      const count = () => valueOf("select count(*) from bank.requests where key !~ ':(pause|advance)$'");
      return { ...onClock(), count };
    },
    // It sets the target and then resumes, each under a key.
    run: () => ({ ...onClock({ until: '2026-06-01' }), count: async () => (await keyed('bank')()) / 2 }),
  };

  it('is tried below for every form that the console has', () => {
    const names = new Set(PAGES.flatMap(({ actions = {} }) => Object.keys(actions)));
    expect(Object.keys(FORMS)).to.have.members([...names]);
  });

  for (const [name, prepare] of Object.entries(FORMS)) {
    it(`has the form ${name} say that the outcome is unknown, and act once when it is sent again`, async () => {
      let unknown = 0;
      // A form may commit several times, and each of its commits is lost in turn.
      for (let nth = 1, isLost = true; isLost; nth += 1) {
        const { path, fields, count, undo } = await prepare();
        const before = await count();
        let reply = await losing(() => admin.post(path, { do: name, ...fields }), nth);
        ({ isLost } = reply);
        if (isLost && reply.status !== 303) {
          expect(wordsOf(reply.html))
            .to.include('The outcome is unknown')
            .and.not.include('Nothing was done');
          unknown += 1;
          const form = formOn(reply.html);
          await admin.post(...form);
          reply = await admin.post(...form);
        }
        expect(reply.status, wordsOf(reply.html)).to.equal(303);
        expect((await count()) - before, `commit ${nth}`).to.equal(1);
        await undo?.();
        await settle(bank);
      }
      expect(unknown).to.be.above(0);
    });
  }

  it('keeps offering the same form while the database stays away', async () => {
    const { path, fields, count } = FORMS.pay();
    const before = await count();
    const first = await losing(() => admin.post(path, { do: 'pay', ...fields }));
    const second = await losing(() => admin.post(...formOn(first.html)), 1, /"sessions"/);
    expect([second.isLost, formOn(second.html)]).to.eql([true, formOn(first.html)]);
    expect((await admin.post(...formOn(second.html))).status).to.equal(303);
    expect((await count()) - before).to.equal(1);
  });

  it('offers signing out again, and signing in again without showing the token', async () => {
    const [person, token] = [visitor(web.url), await web.token('viewer')];
    const signingIn = await losing(() => person.signIn(token), 1, /insert into \S+sessions/);
    expect(signingIn.status).to.equal(503);
    expect(signingIn.html).to.include('name="token"').and.not.include(token);
    await person.signIn(token);
    const signingOut = await losing(() => person.post('/console/sign-out'), 1, /delete from \S+sessions/);
    expect(wordsOf(signingOut.html)).to.include('The outcome is unknown');
    expect((await person.post(...formOn(signingOut.html))).location).to.equal('/console/sign-in');
  });

  it('has the API and the command line say so too, and a repeat under the key act once', async () => {
    const [api, key, before] = [await web.as(bank), randomUUID(), await balanceOf(bank, 'b')];
    const payment = { from: 'a', to: 'b', amount: '1' };
    const lost = await losing(() => api.pay(payment, key));
    expect(outcome(lost)).to.equal('503 database_unavailable');
    expect(lost.body.detail).to.include('unknown');
    expect(outcome(await api.pay(payment, key))).to.equal('201');
    const pay = (...more) =>
      daybook(
        { DATABASE_URL: proxy.url },
        'pay',
        '1',
        '--from',
        'a',
        '--to',
        'b',
        '--bank',
        bank.name,
        ...more,
      );
    expect((await losing(() => pay('--key', 'k'))).stderr).to.match(/outcome is unknown.*same --key/);
    expect((await pay('--key', 'k')).code).to.equal(0);
    expect((await losing(pay)).stderr).to.match(/outcome is unknown.*see whether it did/);
    expect((await balanceOf(bank, 'b')) - before).to.equal(300);
  });
});
