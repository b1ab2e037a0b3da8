import { expect } from 'chai';
import { consequencesOf } from '#src/gates/bank-consequences.js';
import { acknowledgeGate, resolveGate, retryGate } from '#src/gates/decisions.js';
import { listGates, readGate } from '#src/postgres/gates/views.js';
import { readStatus } from '#src/postgres/status/status.js';
import { applyOnce } from '#src/gates/consequence.js';
import { recordResolution } from '#src/postgres/gates/decisions.js';
import { deliverDue } from '#src/outbox/delivery.js';
import { call, defineWorkflow, send } from '#src/rules/index.js';
import { command, rows } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { balanceOf, column } from '../support/facts.js';
import {
  approve,
  CHECKER,
  gatedBank,
  hold,
  messagesOf,
  proposePayment,
  queue,
  statesOf,
  tick,
  useReceivers,
  withEndpoints,
} from '../support/gates.js';
import { holdOpen } from '../support/held-lock.js';
import { useProcesses } from '../support/processes.js';
import { settle, useBanks } from '../support/stepping.js';
import { failureOf, until } from '../support/waiting.js';

const writes = defineWorkflow({
  name: 'writes',
  version: 1,
  parameters: () => ({}),
  unchecked: () => ({}),
  start: () => [
    call({ step: 'check', type: 'check', endpoint: 'post' }),
    send({ step: 'write', type: 'letter', endpoint: 'post', draft: true, atOnce: true }),
  ],
});

describe("a gate's consequence", () => {
  const place = useBanks({ plugins: [writes] });
  const start = useProcesses(place);
  const listen = useReceivers();

  const resolver = (bank, gate) =>
    start(['gates', 'approve', gate, '--bank', bank.name, '--by', 'checker'], bank.env);
  const deliver = (bank) => deliverDue(bank, bank.endpoints.get(bank.name).get('post'));
  const startKyc = async (bank) => {
    await command(bank, 'instance', { workflow: 'kyc', account: 'new', product: 'saver' });
    return (await listGates(bank, { limit: 1 })).data[0].id;
  };
  const doubtsOf = async (bank) =>
    (await readStatus(bank)).warnings.filter(({ code }) => code === 'gate_in_doubt');
  const noLocksAreHeld = async () =>
    (
      await queryOnce(
        place.url,
        `select from pg_locks where locktype = 'advisory'
      and database = (select oid from pg_database where datname = current_database())`,
      )
    ).length === 0;

  /** Has a real process approve a gate, and stops it with its consequence done but for the mark. */
  async function stallBeforeMark(bank, gate) {
    const lock = await holdOpen(place.url, `lock table ${bank.schema}.gate_attempts in exclusive mode`);
    const process = resolver(bank, gate);
    await lock.awaited();
    return { process, release: lock.release };
  }

  async function crashBeforeMark(bank, gate) {
    const { process, release } = await stallBeforeMark(bank, gate);
    await process.kill();
    await release();
    await until(noLocksAreHeld);
    expect(await readGate(bank, gate)).to.include({ status: 'resolved', applied_at: null, outcome: null });
  }

  /** Has a real process approve a gate, and kills it while the receiver keeps its first call waiting. */
  async function crashInCall(bank, gate, receiver) {
    const [before, answer] = [receiver.calls.length, receiver.answer];
    receiver.answer = () => undefined;
    const process = resolver(bank, gate);
    await until(() => receiver.calls.length > before);
    await tick(bank);
    expect((await readGate(bank, gate)).outcome, 'while its process lives').to.equal(null);
    await process.kill();
    await until(noLocksAreHeld);
    receiver.answer = answer;
  }

  async function sendingBank(options) {
    const receiver = await listen(options);
    return { receiver, bank: withEndpoints(await gatedBank(place.banks), { post: receiver.endpoint }) };
  }

  it('that a crash interrupted runs at the next tick, and holds a simulated clock until then', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await proposePayment(bank);
    await crashBeforeMark(bank, gate);
    await settle(bank, '2026-04-03');
    expect(await readStatus(bank)).to.deep.include({
      now: '2026-04-01T00:00:00.000Z',
      at_rest: false,
      owed: { days: 0, unprojected: 0, events: 0, gates: 1 },
    });
    start(['worker']);
    await until(async () => (await readGate(bank, gate)).outcome === 'succeeded');
    expect(await balanceOf(bank, 'b')).to.equal(600_00);
    expect(await readStatus(await settle(bank))).to.include({
      now: '2026-04-03T00:00:00.000Z',
      at_rest: true,
    });
  });

  it('in flight in another process is left alone by the tick', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await proposePayment(bank);
    const { process, release } = await stallBeforeMark(bank, gate);
    await tick(bank);
    expect((await readGate(bank, gate)).applied_at).to.equal(null);
    await release();
    expect(await process.ended).to.include({
      status: 0,
      stdout: `Gate ${gate}: approved by checker, and paid.\n`,
    });
    expect(await balanceOf(bank, 'b')).to.equal(600_00);
  });

  it('that failed is not retried by the tick, only by a person, and each attempt is recorded', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await proposePayment(bank, '1200');
    expect(await approve(bank, gate)).to.include({ outcome: 'failed', decided_at: null });
    await command(bank, 'payment', { to: 'a', amount: '200' });
    await tick(bank);
    expect(await balanceOf(bank, 'b')).to.equal(0);
    const { attempts } = await retryGate(bank, gate, { by: 'other', role: 'checker' });
    expect(attempts.map(({ retried_by, outcome, error }) => [retried_by, outcome, error])).to.eql([
      [null, 'failed', 'insufficient_funds: a does not have that much available'],
      ['other', 'succeeded', null],
    ]);
    expect(await balanceOf(bank, 'b')).to.equal(1200_00);
    expect((await failureOf(retryGate(bank, gate, CHECKER))).code).to.equal('not_failed');
  });

  it('sends a draft approved before a crash once after it', async () => {
    const { bank, receiver } = await sendingBank();
    const gate = await hold(bank, 'draft');
    await crashBeforeMark(bank, gate);
    await deliver(bank);
    expect(receiver.calls).to.have.length(0);
    for (let replay = 0; replay < 2; replay += 1) {
      await tick(bank);
      await deliver(bank);
      await unmark(bank);
    }
    expect(receiver.calls).to.have.length(1);
    await tick(bank);
  });

  it('applies a proposal decided before a crash once', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await proposePayment(bank, '500.01');
    await crashBeforeMark(bank, gate);
    expect((await readGate(bank, gate)).decided_at).to.equal(null);
    await tick(bank);
    await command(bank, 'payment', { to: 'a', amount: '500' });
    await unmark(bank);
    await tick(bank);
    expect(await readGate(bank, gate)).to.include({
      outcome: 'succeeded',
      decided_at: '2026-04-01T00:00:00.000Z',
    });
    expect(await balanceOf(bank, 'b')).to.equal(500_01);
  });

  it('brings a question answered before a crash to its workflow once', async () => {
    const bank = await gatedBank(place.banks);
    await crashBeforeMark(bank, await startKyc(bank));
    for (let replay = 0; replay < 2; replay += 1) {
      await tick(bank);
      await settle(bank);
      await unmark(bank);
    }
    await tick(bank);
    expect((await messagesOf(bank)).map(({ type }) => type)).to.eql(['kyc.approved']);
    expect(await column(bank, "select status from bank.accounts where name = 'new'")).to.eql(['open']);
  });

  it('is not changed by repeating the decision', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await proposePayment(bank);
    const first = await approve(bank, gate, { ...CHECKER, key: 'k' });
    expect(await approve(bank, gate, { ...CHECKER, key: 'k' })).to.eql(first);
    for (const intent of ['approve', 'reject'])
      expect((await failureOf(resolveGate(bank, gate, { intent }, CHECKER))).code).to.equal(
        'already_resolved',
      );
    expect(await readGate(bank, gate)).to.eql(first);
    expect(await balanceOf(bank, 'b')).to.equal(600_00);
  });

  it('never delivers a second answer to one gate', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await startKyc(bank);
    const answers = await Promise.allSettled(
      ['one', 'two', 'three'].map((answer) => resolveGate(bank, gate, { intent: 'answer', answer }, CHECKER)),
    );
    await settle(bank);
    const accepted = answers.flatMap(({ value }) => value?.answer ?? []);
    expect(accepted).to.have.length(1);
    expect(await column(bank, "select answer ->> 'value' from bank.events where answer is not null")).to.eql(
      accepted,
    );
  });

  it('that is once is marked and begun before it runs', async () => {
    const { bank, receiver } = await sendingBank();
    const gate = await hold(bank, 'action');
    let during;
    receiver.answer = async (response) => {
      during = await readGate(bank, gate);
      response.end();
    };
    expect(await approve(bank, gate)).to.include({
      outcome: 'succeeded',
      begun_at: null,
      applied_at: during.applied_at,
    });
    expect([during.applied_at, during.begun_at]).to.not.include(null);
    expect(during.outcome).to.equal(null);
  });

  it('sends a held round at most once across a replay', async () => {
    const { bank, receiver } = await sendingBank({ daily_cap: 1 });
    await queue(bank, 3);
    await deliver(bank);
    const [round] = (await listGates(bank, { limit: 1 })).data;
    await crashInCall(bank, round.id, receiver);
    await tick(bank);
    await deliver(bank);
    expect(receiver.calls.map(({ body }) => body.data.n)).to.eql([0, 1]);
    expect(await statesOf(bank)).to.eql(['delivered', 'in_doubt', 'failed']);
  });

  for (const [what, kind] of [
    ['a gated action', 'action'],
    ['a draft sent at once', 'draft'],
  ]) {
    it(`makes ${what} happen at most once across a replay`, async () => {
      const { bank, receiver } = await sendingBank();
      await command(bank, 'instance', { workflow: 'writes', account: 'a' });
      const [{ id: gate }] = (await listGates(bank, { kind, limit: 1 })).data;
      await crashInCall(bank, gate, receiver);
      await tick(bank);
      await deliver(bank);
      expect((await failureOf(retryGate(bank, gate, CHECKER))).code).to.equal('not_failed');
      expect(receiver.calls).to.have.length(1);
    });
  }

  it('that is once and that a stop cut is reported after the restart, once, until it is acknowledged', async () => {
    const { bank, receiver } = await sendingBank();
    const gate = await hold(bank, 'action');
    await crashInCall(bank, gate, receiver);
    const worker = start(['worker'], bank.env);
    await until(async () => (await doubtsOf(bank)).length > 0);
    await worker.kill();
    await tick(bank);
    const { warnings } = await readStatus(bank);
    expect(warnings).to.have.length(1);
    expect(warnings[0].message).to.include(`gate ${gate} `);
    const { attempts, acknowledged_by } = await acknowledgeGate(bank, gate, CHECKER);
    expect([attempts.map(({ outcome }) => outcome), acknowledged_by]).to.eql([['in_doubt'], 'checker']);
    expect((await readStatus(bank)).warnings).to.eql([]);
    expect(receiver.calls).to.have.length(1);
  });

  it('that is once is not run by a process that lost its lock, nor by one that listed it too early', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await hold(bank, 'action');
    await bank.database.pool.transaction((transaction) =>
      recordResolution(transaction, bank, gate, { intent: 'approve', ...CHECKER }, 0),
    );
    let calls = 0;
    const frozen = async (stillRunning) => {
      // What the server does to the session of a process that stays frozen.
      await queryOnce(
        place.url,
        `select pg_terminate_backend(pid, 5000) from pg_locks where locktype = 'advisory'
        and database = (select oid from pg_database where datname = current_database())`,
      );
      await tick(bank);
      await stillRunning();
      calls += 1;
      return { outcome: 'succeeded' };
    };
    await applyOnce(bank, gate, { run: frozen }, consequencesOf(bank));
    await applyOnce(bank, gate, { run: () => (calls += 1) }, consequencesOf(bank));
    expect([calls, (await readGate(bank, gate)).outcome]).to.eql([0, 'in_doubt']);
  });

  it('that is once fails if it was refused, and is in doubt if no answer came', async () => {
    const { bank, receiver } = await sendingBank();
    const gate = await hold(bank, 'action');
    receiver.answer = (response) => response.writeHead(503).end();
    expect(await approve(bank, gate)).to.include({ outcome: 'failed', error: 'HTTP 503', begun_at: null });
    receiver.answer = (response) => response.destroy();
    expect((await retryGate(bank, gate, CHECKER)).outcome).to.equal('in_doubt');
    expect(receiver.calls.map(({ id }) => id)).to.eql([receiver.calls[0].id, receiver.calls[0].id]);
  });

  it('that is once is left to a worker by a resolver that has no endpoints', async () => {
    const { bank, receiver } = await sendingBank();
    const gate = await hold(bank, 'action');
    receiver.answer = (response) => response.writeHead(503).end();
    const approving = approve({ ...bank, endpoints: undefined }, gate);
    const woken = "select from daybook_jobs.job where name = 'gate-tick' and singleton_key = $1";
    await until(async () => (await queryOnce(place.url, woken, [String(bank.id)])).length);
    await tick(bank);
    expect(await approving).to.include({ outcome: 'failed', error: 'HTTP 503' });
  });

  it('is ordinary where the endpoint deduplicates', async () => {
    const { bank, receiver } = await sendingBank({ deduplicates: true });
    expect((await approve(bank, await hold(bank, 'action'))).messages).to.eql({ queued: 1 });
    await deliver(bank);
    expect(receiver.calls).to.have.length(1);
  });
});

/** Makes every gate owed again, so that only its receiver's own proof can stop a repeat. */
function unmark(bank) {
  return rows(bank, 'update bank.gates set applied_at = null, outcome = null, attempt = attempt + 1');
}
