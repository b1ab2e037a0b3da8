import { expect } from 'chai';
import { forkBank } from '#src/analysis/fork/fork.js';
import { bankClient } from '#src/library/methods.js';
import { Runtime } from '#src/operations/runtime.js';
import { deliverChanges, MOST_UNDELIVERED } from '#src/outbox/changes.js';
import { BACKOFF } from '#src/outbox/delivery.js';
import { recordRestore } from '#src/postgres/banks/restores.js';
import { subscribeAll, subscribersOf } from '#src/postgres/changes/subscriptions.js';
import { readStatus } from '#src/postgres/status/status.js';
import { command, rows } from '../support/bank.js';
import { follow, told } from '../support/changes.js';
import { useReceivers, withEndpoints } from '../support/gates.js';
import { settledBank, useBanks } from '../support/stepping.js';
import { failureOf, until } from '../support/waiting.js';
import { daybook } from '../support/web.js';

const ACCOUNTS = ['a', 'b', 'c'].map((account) => ({ account, product: 'saver', balance: '100' }));

describe('changes as webhooks', () => {
  const place = useBanks();
  const listen = useReceivers();
  const newBank = () => settledBank(place.banks, { accounts: ACCOUNTS }, { until: '2026-01-01' });

  /** The bank as a process that starts with these endpoints has it. */
  async function started(bank, endpoints) {
    const seen = withEndpoints(bank, endpoints);
    await subscribeAll(seen);
    return seen;
  }

  /** A bank whose endpoint `app` takes its payments from now on. */
  async function subscribed(options = {}) {
    const receiver = await listen({ types: ['payment.*'], ...options });
    const bank = await started(await newBank(), { app: receiver.endpoint });
    const client = bankClient(new Runtime(place.banks), { by: 'checker', role: 'checker' }, bank);
    return { bank, receiver, client };
  }

  const deliver = (bank) => Promise.all(subscribersOf(bank).map((each) => deliverChanges(bank, each)));
  const pay = (bank, reference, to, from = null) =>
    command(bank, 'payment', { from, to, amount: '1', reference });
  const got = (receiver) => receiver.calls.splice(0).map(({ body }) => body.data.reference);
  const makeDue = (bank) => rows(bank, 'update bank.deliveries set due_at = now() returning 1 as done');
  const warningsOf = async (bank) => (await readStatus(bank)).warnings.map(({ code }) => code);

  function refuse(receiver, reference, status = 500) {
    receiver.answer = (response, { data }) =>
      response.writeHead(data.reference === reference ? status : 200).end();
  }

  it('start from now, are of the types asked for, and say what the feed says', async () => {
    const { bank, receiver } = await subscribed({ types: ['payment.*', 'account.frozen'] });
    await pay(bank, 'one', 'a');
    await command(bank, 'freeze', { account: 'a' });
    await command(bank, 'unfreeze', { account: 'a' });
    await deliver(bank);
    await deliver(bank);
    const changes = await follow(bank, ['payment.*', 'account.frozen'])();
    expect(told(changes)).to.eql(['payment.made a', 'account.frozen a']);
    expect(receiver.calls.map(({ body }) => body)).to.eql(
      changes.map((change) => ({ ...change, timestamp: change.at, bank: bank.name })),
    );
    expect((await readStatus(bank)).endpoints[0]).to.include({ endpoint: 'app', backlog: 0 });
  });

  it('start from a cursor that is given, once for each cursor, and never skip for one that is lost', async () => {
    const [bank, receiver] = [await newBank(), await listen({ types: ['payment.made'] })];
    for (const reference of ['one', 'two']) await pay(bank, reference, 'a');
    const [first] = await follow(bank, ['payment.made'])();
    const from = async (after) => {
      await deliver(await started(bank, { app: { ...receiver.endpoint, after } }));
      return got(receiver);
    };
    expect(await from(String(first.id))).to.eql(['two']);
    expect(await from(String(first.id))).to.eql([]);
    expect(await from(0)).to.eql(['one', 'two']);
    expect(await from(first.id + 1000)).to.eql([]);
    await pay(bank, 'three', 'a');
    expect(await from(undefined)).to.eql(['three']);
  });

  it('start at the beginning of a bank that is made while the worker runs', async () => {
    const receiver = await listen({ types: ['account.opened'] });
    const { endpoints } = withEndpoints({ name: 'later' }, { app: receiver.endpoint });
    const bank = await settledBank(
      place.banks,
      { name: 'later', accounts: ACCOUNTS },
      { until: '2026-01-01' },
    );
    await deliver({ ...bank, endpoints });
    expect(receiver.calls.map(({ body }) => body.account)).to.have.members(['a', 'b', 'c']);
  });

  it("hold back only the later changes of a failed one's accounts, and retry it under the same id", async () => {
    const { bank, receiver, client } = await subscribed();
    refuse(receiver, 'bad');
    await pay(bank, 'bad', 'a');
    await pay(bank, 'to a', 'a', 'b');
    await pay(bank, 'to c', 'c');
    await deliver(bank);
    const { id } = receiver.calls.find(({ body }) => body.data.reference === 'bad');
    expect(got(receiver)).to.have.members(['bad', 'to c']);
    await pay(bank, 'to b', 'b');
    await pay(bank, 'to c again', 'c');
    await rows(
      bank,
      `update bank.deliveries set due_at = now() + '1h' where attempts > 0 returning 1 as done`,
    );
    await deliver(bank);
    expect(got(receiver)).to.eql(['to c again']);

    await pay(bank, 'unread', 'b');
    expect((await client.listEndpoints()).data[0]).to.include({ backlog: 4, retrying: 1, error: 'HTTP 500' });
    expect(await warningsOf(bank)).to.include('endpoint_behind');
    refuse(receiver, 'none');
    expect(await client.redeliverChanges({ endpoint: 'app', all: true })).to.include({ changes: 1 });
    await deliver(bank);
    expect(receiver.calls[0].id).to.equal(id);
    expect(got(receiver)).to.eql(['bad', 'to a', 'to b', 'unread']);
    expect(await warningsOf(bank)).not.to.include('endpoint_behind');
  });

  it("fail after the outbox's last attempt, and then wait for a person to redeliver or discard", async () => {
    const { bank, receiver, client } = await subscribed();
    refuse(receiver, 'bad');
    await pay(bank, 'bad', 'a');
    await pay(bank, 'next', 'a');
    for (let turn = 0; turn < BACKOFF.length + 2; turn += 1) {
      await deliver(bank);
      await makeDue(bank);
    }
    expect(got(receiver)).to.eql(Array(BACKOFF.length + 1).fill('bad'));
    expect(await warningsOf(bank)).to.include('delivery_failed');
    const { data } = await client.listDeliveries({ endpoint: 'app' });
    expect(data.map(({ change, state }) => `${change.data.reference} ${state}`)).to.eql([
      'bad failed',
      'next queued',
    ]);

    const shown = async (...words) =>
      (await daybook({ DATABASE_URL: place.url }, 'endpoints', ...words, '--bank', bank.name)).stdout;
    const [endpoints, deliveries] = await Promise.all([shown(), shown('deliveries', 'app')]);
    expect(endpoints).to.match(/app +payment\.\* +\d+ +2 +0 +1 +HTTP 500/);
    expect(deliveries).to.match(/payment\.made +a +failed +9 +HTTP 500/);

    const change = data[0].change.id;
    await client.redeliverChanges({ endpoint: 'app', change });
    await deliver(bank);
    expect(got(receiver)).to.eql(['bad']);
    const discard = (input) => client.discardChanges({ endpoint: 'app', ...input });
    expect((await failureOf(discard({}))).message).to.contain('name one, or else give all');
    expect((await failureOf(discard({ all: true }))).code).to.equal('not_failed');
    expect((await failureOf(discard({ endpoint: 'other', change }))).code).to.equal('unknown_endpoint');
    await discard({ change });
    await deliver(bank);
    expect(got(receiver)).to.eql(['next']);
    expect(
      (await client.listDeliveries({ endpoint: 'app', state: 'discarded' })).data[0].handled_by,
    ).to.equal('checker');
    expect(await warningsOf(bank)).not.to.include('delivery_failed');
  });

  it('go to one endpoint, and payments go on, while another does not answer; and one worker sends at a time', async () => {
    const [dead, live] = [await listen({ types: ['*'] }), await listen({ types: ['*'] })];
    const bank = await started(await newBank(), { dead: dead.endpoint, live: live.endpoint });
    const [toDead, toLive] = subscribersOf(bank);
    const waiting = [];
    dead.answer = (response) => waiting.push(response);
    await pay(bank, 'one', 'a');
    const hanging = deliverChanges(bank, toDead);
    await until(() => waiting.length > 0);
    await pay(bank, 'two', 'b');
    await deliverChanges(bank, toDead);
    await deliverChanges(bank, toLive);
    expect(new Set([...dead.calls, ...live.calls].map(({ id }) => id)).size).to.equal(3);
    expect([got(dead), got(live).toSorted()]).to.eql([['one'], ['one', 'two']]);
    expect((await readStatus(bank)).endpoints.map(({ backlog }) => backlog)).to.eql([2, 0]);
    waiting[0].end();
    await hanging;
  });

  it('stop at a 410 until the endpoint is enabled, in a copy until it is confirmed, and in a fork for good', async () => {
    const { bank, receiver, client } = await subscribed();
    refuse(receiver, 'one', 410);
    await pay(bank, 'one', 'a');
    await deliver(bank);
    refuse(receiver, 'none');
    await pay(bank, 'two', 'a');
    await makeDue(bank);
    await deliver(bank);
    expect(got(receiver)).to.eql(['one']);
    await client.enableEndpoint({ endpoint: 'app' });
    await recordRestore(bank, null);
    await deliver(bank);
    expect(got(receiver)).to.eql([]);
    expect(await warningsOf(bank)).to.include('restore_unconfirmed');
    await recordRestore(bank, 'admin');
    await pay(bank, 'three', 'a');
    await deliver(bank);
    await deliver(bank);
    expect(got(receiver)).to.eql(['one', 'two', 'three']);
    const fork = await forkBank(place.banks, bank, 'twin');
    expect(subscribersOf(withEndpoints(fork, { app: receiver.endpoint }))).to.eql([]);
    expect((await readStatus(fork)).endpoints).to.eql([]);
  });

  it('store only so many as undelivered, warn when nobody sends the rest, and can be removed', async () => {
    const { bank, receiver, client } = await subscribed();
    await rows(
      bank,
      `insert into bank.deliveries select 'app', -n, '{x}', 'queued', 0, now() + '1h'
       from generate_series(1, ${MOST_UNDELIVERED}) n returning 1 as done`,
    );
    await pay(bank, 'one', 'a');
    await deliver(bank);
    expect(got(receiver)).to.eql([]);
    await rows(
      bank,
      `update bank.subscriptions set caught_up_at = now() - interval '2 minutes' returning 1 as done`,
    );
    expect(await warningsOf(bank)).to.include('endpoint_behind');
    await client.removeEndpoint({ endpoint: 'app' });
    expect((await readStatus(bank)).endpoints).to.eql([]);
    await deliver(bank);
    await pay(bank, 'two', 'a');
    await deliver(bank);
    expect(got(receiver)).to.eql(['two']);
  });
});
