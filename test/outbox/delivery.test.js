import { expect } from 'chai';
import { resolveGate } from '#src/gates/decisions.js';
import { endpointsOf } from '#src/postgres/gates/jobs.js';
import { listGates } from '#src/postgres/gates/views.js';
import { readDigest } from '#src/postgres/audit/digest.js';
import { readStatus } from '#src/postgres/status/status.js';
import { BACKOFF, deliverDue } from '#src/outbox/delivery.js';
import { handleMessage } from '#src/postgres/gates/messages.js';
import { connect, rows, startFleet } from '../support/bank.js';
import { column } from '../support/facts.js';
import {
  approve,
  CHECKER,
  gatedBank,
  hold,
  inBatch,
  messagesOf,
  queue,
  statesOf,
  useReceivers,
  withEndpoints,
} from '../support/gates.js';
import { useBanks } from '../support/stepping.js';
import { failureOf, until } from '../support/waiting.js';

describe('the outbox', () => {
  const place = useBanks();
  const listen = useReceivers();
  let shared;
  let made = 0;
  before(async () => (shared = await gatedBank(place.banks)));
  beforeEach(() => rows(shared, "update bank.outbox set state = 'discarded'"));

  const deliver = (bank) =>
    Promise.all([...endpointsOf(bank).values()].map((each) => deliverDue(bank, each)));
  const makeDue = (bank) => rows(bank, 'update bank.outbox set due_at = now()');

  /** An endpoint with a name of its own, so that tests can share a bank. */
  async function sending(options) {
    const [receiver, endpoint] = [await listen(options), `post${++made}`];
    const bank = withEndpoints(shared, { [endpoint]: receiver.endpoint });
    const messages = async () => (await messagesOf(bank)).filter((each) => each.endpoint === endpoint);
    const states = async () => (await messages()).map(({ state }) => state);
    return { receiver, bank, endpoint, messages, states };
  }

  it("writes a message only if its effect's transaction commits", async () => {
    const before = await messagesOf(shared);
    const twice = inBatch(shared, (gates, context) => {
      for (const n of [1, 2])
        gates.send(context, 'a', 'write', { endpoint: 'post', type: 'letter', data: n });
    });
    await failureOf(twice);
    expect(await messagesOf(shared)).to.eql(before);
  });

  it('delivers each message once however many processes try, signed, and changes no business fact', async () => {
    const { bank, receiver, endpoint, messages } = await sending();
    await queue(bank, 30, { endpoint });
    const digest = await readDigest(bank);
    const other = await connect(place.url, { endpoints: bank.endpoints });
    await Promise.all([bank, await other.byId(bank.id)].map(deliver));
    await other.host.database.close();
    const written = await messages();
    expect(receiver.calls.map(({ id }) => id)).to.have.members(written.map(({ webhook_id }) => webhook_id));
    expect(receiver.calls.find(({ id }) => id === written[0].webhook_id).body).to.eql({
      type: 'letter',
      timestamp: '2026-04-01T00:00:00.000Z',
      bank: bank.name,
      account: 'a',
      cause_id: written[0].cause_id,
      data: { n: 0 },
    });
    expect(await readDigest(bank)).to.equal(digest);
  });

  it('backs off, fails, warns, and redelivers under the same id', async () => {
    const { bank, receiver, endpoint, messages, states } = await sending();
    receiver.answer = (response) => response.writeHead(500).end();
    await queue(bank, 1, { endpoint });
    for (const seconds of BACKOFF) {
      await deliver(bank);
      const [wait] = await column(
        bank,
        "select date_part('epoch', due_at - now()) from bank.outbox where state = 'queued'",
      );
      expect(wait).to.be.within(seconds - 5, seconds * 1.2);
      await makeDue(bank);
    }
    await deliver(bank);
    const [failed] = await messages();
    expect(failed).to.include({ state: 'failed', error: 'HTTP 500', attempts: BACKOFF.length + 1 });
    expect((await readStatus(bank)).warnings.map(({ code }) => code)).to.eql(['delivery_failed']);
    receiver.answer = (response) => response.end();
    const redeliver = () =>
      handleMessage(bank.database.pool, bank, failed.id, { by: 'clerk', state: 'queued' });
    await redeliver();
    await deliver(bank);
    expect(await states()).to.eql(['delivered']);
    expect(new Set(receiver.calls.map(({ id }) => id))).to.eql(new Set([failed.webhook_id]));
    expect((await readStatus(bank)).warnings).to.eql([]);
    expect((await failureOf(redeliver())).code).to.equal('not_failed');
  });

  it('follows no redirect, and does not wait for a body that never ends', async () => {
    const { bank, receiver, endpoint, messages } = await sending();
    const elsewhere = await listen();
    receiver.answer = (response) => response.writeHead(307, { location: elsewhere.endpoint.url }).end();
    await queue(bank, 1, { endpoint });
    await deliver(bank);
    expect([(await messages())[0].error, elsewhere.calls]).to.eql(['HTTP 307', []]);
    receiver.answer = (response) => response.write('and so on');
    await makeDue(bank);
    await deliver(bank);
    expect((await messages())[0].state).to.equal('delivered');
  });

  it('sends again after a stop, unless that could make an action happen twice', async () => {
    const { bank, receiver, endpoint, states } = await sending();
    await queue(bank, 1, { endpoint });
    await queue(bank, 1, { endpoint, once: true });
    await rows(bank, "update bank.outbox set state = 'sending', attempts = 1 where state = 'queued'");
    await deliver(bank);
    expect([await states(), receiver.calls.length]).to.eql([['delivered', 'in_doubt'], 1]);
  });

  it('holds what is over the daily cap in one round, released together, and counts afresh the next day', async () => {
    const { bank, receiver, endpoint, states } = await sending({ daily_cap: 2, deduplicates: true });
    const send = (count) => queue(bank, count, { endpoint }).then(() => deliver(bank));
    const openRounds = async () => (await listGates(bank, { kind: 'round', status: 'open', limit: 9 })).data;
    await send(3);
    await send(1);
    const [round, ...others] = await openRounds();
    expect([await states(), others]).to.eql([['delivered', 'delivered', 'held', 'held'], []]);
    await approve(bank, round.id);
    await send(1);
    await resolveGate(bank, (await openRounds())[0].id, { intent: 'reject' }, CHECKER);
    await rows(bank, 'update bank.outbox_quotas set day = day - 1');
    await send(1);
    expect((await states()).slice(2)).to.eql(['delivered', 'delivered', 'discarded', 'delivered']);
    expect(receiver.calls).to.have.length(5);
  });

  it('sends nothing for a bank that the environment does not name, nor for an inert one that it does', async () => {
    const { bank, receiver, endpoint, states } = await sending();
    await queue(bank, 1, { endpoint });
    for (const other of [
      { ...bank, name: 'restored' },
      { ...bank, inert: true },
    ]) {
      await approve(other, await hold(other, 'action', { endpoint }));
      await deliver(other);
    }
    // A process that knows no endpoint for the bank leaves the approved call for a worker that may.
    expect([await states(), receiver.calls]).to.eql([['queued', 'held', 'queued'], []]);
  });

  it('lets no endpoint that hangs delay another, a gate or a stop', async () => {
    const [dead, live] = [await listen(), await listen()];
    dead.answer = () => undefined;
    const bank = await gatedBank(place.banks);
    const { endpoints } = withEndpoints(bank, { dead: dead.endpoint, post: live.endpoint });
    await queue(bank, 20, { endpoint: 'dead' });
    const banks = await connect(place.url, { endpoints });
    const stop = await startFleet(banks);
    await until(() => dead.calls.length === 8);
    const served = await banks.byId(bank.id);
    await approve(served, await hold(served, 'draft'));
    await until(async () => (await statesOf(bank)).at(-1) === 'delivered');
    await stop();
    expect(dead.calls).to.have.length(8);
    expect(await statesOf(bank)).to.not.include('sending');
  });
});
