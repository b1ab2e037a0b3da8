import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { setTarget, tick } from '#src/postgres/timeline/tick.js';
import { readSweep } from '#src/postgres/sweep/run.js';
import { runShard } from '#src/postgres/sweep/shard.js';
import { Server } from '#src/local/server.js';
import { freePort } from '#src/local/throwaway.js';
import { deliverDue } from '#src/outbox/delivery.js';
import { forkBank } from '#src/analysis/fork/fork.js';
import { advance, command, connect, rows, runBank, startFleet } from '../support/bank.js';
import { freshDatabase, queryOnce, throwawayCluster } from '../support/database.js';
import { approve, hold, queue, statesOf, useReceivers, withEndpoints } from '../support/gates.js';
import { dumpAndRestore, postgresTool } from '../support/postgres-tools.js';
import { useProcesses } from '../support/processes.js';
import { failureOf, until } from '../support/waiting.js';
import { client, daybook, openWeb, outcome, SHOP, spawnWeb } from '../support/web.js';

const deposit = async (api, amount) => (await api.pay({ to: 'b', amount })).body.id;
const feed = (api, after = 0) => api.get(`/feed?after=${after}`);
const amounts = ({ body }) => body.data.map(({ amount }) => amount);

describe('a bank that has lost its latest work', () => {
  const place = {};
  const start = useProcesses(place);
  const listen = useReceivers();
  const endings = [];
  afterEach(async () => {
    for (const end of endings.splice(0).reverse()) await end();
  });

  async function emptyDatabase() {
    const { url, drop } = await freshDatabase();
    endings.push(drop);
    return url;
  }

  /** A fleet and a web server on a database, with the shop, which is made if it is not there. */
  async function serve(url) {
    const banks = await connect(url);
    endings.push(await startFleet(banks));
    const bank = (await banks.find('shop')) ?? (await runBank(banks, { ...SHOP, name: 'shop' }));
    const web = await openWeb(url);
    endings.push(() => web.stop());
    return { url, banks, bank, api: await web.as(bank) };
  }

  async function restore({ url }, between) {
    const copy = await emptyDatabase();
    await dumpAndRestore(url, copy, between);
    return serve(copy);
  }

  async function run({ url }, ...words) {
    const { code, stdout, stderr } = await daybook({ DATABASE_URL: url }, ...words);
    expect(code, stdout + stderr).to.equal(0);
  }

  it('gives no id twice after a restore, and tells a cursor from the lost future where to resume', async () => {
    const original = await serve(await emptyDatabase());
    const early = (await feed(original.api)).body.next;
    await deposit(original.api, '1');
    const [{ kept }] = await rows(original.bank, 'select max(id)::text as kept from bank.postings');
    let lost, cursor;
    const restored = await restore(original, async () => {
      lost = await deposit(original.api, '2');
      cursor = (await feed(original.api)).body.next;
    });
    const made = await deposit(restored.api, '3');
    expect(made).to.be.within(lost + 1, Number.MAX_SAFE_INTEGER);
    expect(outcome(await restored.api.get(`/payments/${lost}`))).to.equal('404 unknown_payment');
    expect((await restored.api.get(`/payments/${made}`)).body.amount).to.equal('3.00');

    const refused = await feed(restored.api, cursor);
    expect([outcome(refused), refused.body.resume_after]).to.eql(['409 cursor_lost', kept]);
    expect(amounts(await feed(restored.api, kept))).to.eql(['3.00']);
    expect(amounts(await feed(restored.api, early))).to.eql(['1.00', '3.00']);

    // A second restore, from the same original, loses what the first one did.
    const { next } = (await feed(restored.api)).body;
    const again = await restore(original);
    expect(await deposit(again.api, '4')).to.be.above(made);
    expect(outcome(await feed(again.api, next))).to.equal('409 cursor_lost');
  });

  it('keeps the order of an instant once its ids have jumped, and so does its fork', async () => {
    const original = await serve(await emptyDatabase());
    const at = '2026-01-03T09:00';
    const setRate = (bank, value) => command(bank, 'setting', { product: 'saver', key: 'rate', value, at });
    await setRate(original.bank, '1');
    const restored = await restore(original);
    // The refusal's transaction is undone, after it has moved the sequences.
    await failureOf(command(restored.bank, 'payment', { from: 'b', amount: '1' }));
    await setRate(restored.bank, '2');
    await run(restored, 'restored');
    await setRate(restored.bank, '3');
    const fork = await forkBank(restored.banks, restored.bank, 'twin');
    await setRate(fork, '365');
    const settings = await rows(
      fork,
      `select value #>> '{}' as rate, (ordinal >> 40)::int4 as rank from bank.settings
       where effective_at > '2026-01-03' order by ordinal`,
    );
    expect(settings).to.eql(['1', '2', '3', '365'].map((rate) => ({ rate, rank: 2 })));
    await advance(fork, '2026-02-01');
    // 29 days at 1% a day, on 100.00.
    expect((await rows(fork, `select amount from bank.postings where step = 'apply'`))[0].amount).to.equal(
      2900n,
    );
    await run(restored, 'verify', '--bank', 'twin', '--recompute');
  });

  it('takes the ids of a disk snapshot past the lost ones when told, by daybook restored', async () => {
    const shop = await serve(await emptyDatabase());
    const before = await deposit(shop.api, '1');
    const { next } = (await feed(shop.api)).body;
    const ahead = Number(next) + 5;
    expect((await feed(shop.api, ahead)).body).to.include({ code: 'cursor_lost', resume_after: next });
    await run(shop, 'restored', '--confirm');
    expect(await deposit(shop.api, '2')).to.be.above(before + 1_000_000);
    expect((await feed(shop.api, ahead)).body).to.include({ code: 'cursor_lost', resume_after: next });
    expect(amounts(await feed(shop.api, next))).to.eql(['2.00']);
  });

  it('stores no shard that was begun before the move', async () => {
    const url = await emptyDatabase();
    const shop = await serve(url);
    await endings.pop()();
    await endings.pop()();
    const banks = await connect(url);
    endings.push(() => banks.host.database.close());
    const bank = await banks.find('shop');
    await setTarget(bank, Date.parse('2026-01-03'));
    const [{ event }] = await tick(bank);
    const stale = await readSweep(bank, event);
    await run(shop, 'restored');
    const positions = () => rows(bank, `select from bank.positions where day = '2026-01-03'`);
    expect((await failureOf(runShard(stale, { first: 1, last: 2 }))).message).to.include('restored');
    expect(await positions()).to.have.length(0);
    await runShard(await readSweep(bank, event), { first: 1, last: 2 });
    expect(await positions()).to.have.length(2);
  });

  it('sends nothing from a restored dump until someone confirms that it is the bank', async () => {
    const original = await serve(await emptyDatabase());
    const { endpoint, calls } = await listen();
    await queue(original.bank, 2);
    // With no endpoint to call, this one's approval only queues it. The original may since have sent it.
    await approve(original.bank, await hold(original.bank, 'action'));
    const action = await hold(original.bank, 'action');
    const restored = await restore(original);
    const sender = withEndpoints(restored.bank, { post: endpoint });
    const warnings = async () => (await restored.api.get('/status')).body.warnings.map(({ code }) => code);
    expect(await warnings()).to.eql(['restore_unconfirmed']);

    await approve(sender, action);
    await deliverDue(sender, sender.endpoints.get('shop').get('post'));
    expect(calls).to.eql([]);

    await run(restored, 'restored', '--confirm');
    place.url = restored.url;
    start(['worker'], sender.env);
    await until(
      async () => (await statesOf(restored.bank)).join() === 'delivered,delivered,in_doubt,delivered',
    );
    expect([calls.length, await warnings()]).to.eql([3, ['delivery_failed']]);
  });

  it('fails over to a replica that is behind, under a web process that stays up', async () => {
    const primary = await throwawayCluster();
    endings.push(() => primary.stop());
    const banks = await connect(primary.url);
    const stopFleet = await startFleet(banks);
    const bank = await runBank(banks, { ...SHOP, name: 'shop' }).finally(stopFleet);
    const env = { DATABASE_URL: primary.url };
    const token = (await daybook(env, 'token', 'create', 'app', '--role', 'service')).stdout.trim();
    const web = await spawnWeb(env, 'web');
    endings.push(() => web.child.kill('SIGKILL') && web.exited);
    const api = client(`${web.url}/v1/banks/shop`, token);

    const folder = mkdtempSync('/tmp/daybook-replica-');
    endings.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    const backup = ['-d', primary.url, '-D', join(folder, 'data'), '-R', '--checkpoint=fast', '--no-sync'];
    await promisify(execFile)(postgresTool('pg_basebackup'), backup);
    const address = Object.assign(new URL(primary.url), { port: await freePort() });
    let replica = new Server(folder, { port: Number(address.port), disposable: true });
    endings.push(() => replica.crash());
    await replica.start();
    const streamed = await deposit(api, '1');
    const kept = (await feed(api)).body.next;
    const payment = `select from ${bank.schema}.payments where cause_id = ${streamed}`;
    await until(async () => (await queryOnce(address.href, payment)).length > 0);
    await queryOnce(address.href, 'alter system reset primary_conninfo');
    await replica.stop();

    // More than the ids that a sequence logs ahead, which a promotion would skip in any case.
    const payments = Array.from({ length: 100 }, () => ({ to: 'b', amount: '2' }));
    await api.post('/payments/batch', { payments }, 'lost');
    const lost = await deposit(api, '2');
    const cursor = (await api.get('/feed?limit=1000')).body.next;
    await primary.crash();
    replica = new Server(folder, { port: Number(new URL(primary.url).port), disposable: true });
    await replica.start();
    // The web process connects while it is still a standby, so no new connection marks the promotion.
    await until(async () => (await api.get('/accounts/b')).status === 200);
    const pay = () => api.pay({ to: 'b', amount: '3' }, 'after');
    expect(outcome(await pay())).to.equal('503 database_unavailable');
    await queryOnce(primary.url, 'select pg_promote()');

    expect(await until(async () => (await pay()).body.id)).to.be.above(lost);
    expect(await api.balance('b')).to.equal('4.00');
    expect((await feed(api, cursor)).body).to.include({ code: 'cursor_lost', resume_after: kept });
    expect(amounts(await feed(api, kept))).to.eql(['3.00']);
    expect(await queryOnce(primary.url, `select ${bank.schema}.may_send()`)).to.eql([{ may_send: true }]);
    await run(primary, 'verify');
  });
});
