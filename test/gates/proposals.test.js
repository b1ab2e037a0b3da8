import { expect } from 'chai';
import { acknowledgeGate, resolveGate, retryGate } from '#src/gates/decisions.js';
import { listGates, readGate } from '#src/postgres/gates/views.js';
import { readDigest } from '#src/postgres/audit/digest.js';
import { readCascade } from '#src/postgres/history/events.js';
import { InvalidInput } from '#src/values/errors.js';
import { beginBank, command, rows } from '../support/bank.js';
import { balanceOf, column, factsOf } from '../support/facts.js';
import {
  approve,
  CHECKER,
  gatedBank,
  hold,
  inBatch,
  propose,
  proposePayment,
  statesOf,
  tick,
} from '../support/gates.js';
import { seenWith, settle, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

const codeOf = async (promise) => (await failureOf(promise)).code;
const rate = (value, at) => ({ product: 'saver', key: 'rate', value, ...(at && { at }) });

describe('approvals', () => {
  const place = useBanks();
  const unfinished = (bank) =>
    column(bank, "select kind from bank.events where status in ('pending', 'waiting')");

  it('hold every command that they cover, show before and after, and carry it out for its maker', async () => {
    const bank = await gatedBank(place.banks);
    const held = async (kind, input, changes) => {
      const books = () =>
        rows(bank, 'select (select count(*) from bank.postings), (select count(*) from bank.settings) s');
      const before = await books();
      const id = await propose(bank, kind, input);
      expect(await books(), kind).to.eql(before);
      const { payload, outcome, result } = await approve(bank, id);
      await settle(bank);
      expect(
        payload.changes.map((each) => [each.subject, each.key, each.before, each.after]),
        kind,
      ).to.eql(changes);
      expect(outcome, kind).to.equal('succeeded');
      const origin = { raised_by: 'tester', approval: { gate: id, by: 'checker' } };
      expect(await readCascade(bank, result.cause_id), kind).to.deep.include(origin);
      return result.cause_id;
    };
    const payment = await held('payment', { from: 'a', amount: '600' }, [
      ['a', 'balance', '1000.00', '400.00'],
    ]);
    await held('reversal', { payment }, [['a', 'balance', '400.00', '1000.00']]);
    const adjustment = { account: 'b', amount: '1', ledger_account: 'waivers', reason: 'late' };
    await held('adjustment', adjustment, [['b', 'balance', '0.00', '1.00']]);
    await held('publication', { series: 'base', rate: '5' }, [['base', 'rate', '4', '5']]);
    await held('setting', rate('2'), [['saver', 'rate', '0', '2']]);
    const setting = await held('setting', rate('3', '2026-05-01'), [['saver', 'rate', '2', '3']]);
    await held('withdrawal', { setting }, [['saver', 'rate', '3', '2']]);
    await held('apply', { products: { saver: { rate: '1' } } }, [['saver', 'rate', '2', '1']]);
    await held('opening', { account: 'c', product: 'saver', rate: '9' }, [
      ['c', 'product', null, 'saver'],
      ['c', 'rate', null, '9'],
    ]);
    await held('closing', { account: 'a', outside: true }, [
      ['a', 'status', 'open', 'closed'],
      ['a', 'balance', '1000.00', '0.00'],
    ]);
    expect(await column(bank, 'select distinct decided_by from bank.settings order by 1')).to.eql([
      'checker',
      'scenario',
    ]);
    expect(await unfinished(bank)).to.eql([]);
  });

  it('refuse what could not apply before opening a gate, but judge funds only at approval', async () => {
    const bank = await gatedBank(place.banks);
    const before = await factsOf(bank);
    const refusals = [
      ['payment', { from: 'a', to: 'nobody', amount: '9000' }, 'unknown_account'],
      ['payment', { from: 'a', to: 'a', amount: '9000' }, 'same_account'],
      ['setting', rate('1', '2026-03-01'), 'in_the_past'],
      ['publication', { series: 'bass', rate: '1' }, 'unknown_series'],
      ['opening', { account: 'a', product: 'saver', rate: '1' }, 'account_exists'],
    ];
    for (const [kind, input, code] of refusals)
      expect(await codeOf(command(bank, kind, input))).to.equal(code);
    expect(await failureOf(command(bank, 'setting', rate('high')))).to.be.instanceOf(InvalidInput);
    expect([await factsOf(bank), (await listGates(bank, { limit: 1 })).data]).to.eql([before, []]);

    const gate = await proposePayment(bank, '9000', { key: 'k' });
    expect((await approve(bank, gate)).outcome).to.equal('failed');
    expect(await proposePayment(bank, '9000', { key: 'k' })).to.equal(gate);
    expect(await codeOf(retryGate(bank, gate, { by: 'tester', role: 'admin' }))).to.equal('own_request');
  });

  it('let no maker check their own request, and nobody else who is not awaited', async () => {
    const bank = await gatedBank(place.banks);
    const gate = await proposePayment(bank);
    for (const by of ['tester', 'Tester'])
      expect(await codeOf(approve(bank, gate, { by, role: 'admin' }))).to.equal('own_request');
    for (const role of ['viewer', 'service', 'maker'])
      expect(await codeOf(approve(bank, gate, { by: 'other', role }))).to.equal('not_awaited');
    const { cause_id: cause } = await readGate(bank, gate);
    await inBatch(bank, (gates) =>
      gates.resolve(
        { cause, account: '', step: 'approval' },
        { intent: 'approve', by: 'tester', role: 'admin' },
      ),
    );
    expect(await codeOf(approve(bank, gate + 1))).to.equal('unknown_gate');
    expect(await codeOf(resolveGate(bank, gate, { intent: 'answer', answer: 1 }, CHECKER))).to.equal(
      'not_a_question',
    );
    for (const answer of ['\0', { '\ud800': 1 }, 'x'.repeat(10_000)])
      expect(
        await failureOf(resolveGate(bank, gate, { intent: 'answer', answer }, CHECKER)),
      ).to.be.instanceOf(InvalidInput);
    expect(await codeOf(acknowledgeGate(bank, gate, CHECKER))).to.equal('not_in_doubt');
    const rejected = await resolveGate(bank, gate, { intent: 'reject', note: 'too much' }, CHECKER);
    expect(rejected).to.include({ resolved_by: 'checker', note: 'too much', outcome: 'succeeded' });
    expect([await balanceOf(bank, 'b'), await unfinished(bank)]).to.eql([0, []]);

    for (const change of [
      "update bank.resolutions set intent = 'approve'",
      'delete from bank.gate_attempts',
      "update bank.gates set payload = '{}'",
      "update bank.gates set status = 'open', applied_at = null, outcome = null",
    ])
      expect((await failureOf(rows(bank, change))).message).to.include('append-only');
  });

  it('supersede a gate whose subject changes, and no other', async () => {
    const bank = await gatedBank(place.banks, { deadline: { hours: 1 } });
    const gates = [];
    for (const input of [rate('1'), rate('2'), rate('3', '2026-05-01')])
      gates.push(await propose(bank, 'setting', input));
    const statuses = () => column(bank, 'select status from bank.gates order by id');
    expect(await statuses()).to.eql(['superseded', 'open', 'open']);
    expect(await codeOf(approve(bank, gates[0]))).to.equal('already_resolved');
    await approve(bank, await propose(bank, 'apply', { products: { saver: { rate: '4' } } }));
    expect(await statuses()).to.eql(['superseded', 'superseded', 'open', 'resolved']);
    expect(await unfinished(await settle(bank))).to.have.members(['proposal', 'decision', 'deadline']);
  });

  it('supersede at its approval a proposal whose subject anything else has changed', async () => {
    const bank = await gatedBank(place.banks);
    const stale = [
      await propose(bank, 'setting', rate('1')),
      await propose(bank, 'apply', { products: { saver: { rate: '0', apply: 'daily' } } }),
      await propose(bank, 'closing', { account: 'a', outside: true }),
    ];
    const standing = [
      await proposePayment(bank),
      await propose(bank, 'setting', rate('3', '2026-06-01')),
      await propose(bank, 'publication', { series: 'base', rate: '5', at: '2026-04-01T13:00' }),
    ];
    await approve(bank, await propose(bank, 'setting', rate('2', '2026-04-02')));
    await command(bank, 'payment', { to: 'a', amount: '500' });
    await settle(bank, '2026-04-03');
    for (const gate of stale) {
      expect(await codeOf(approve(bank, gate))).to.equal('already_resolved');
      expect((await readGate(bank, gate)).status).to.equal('superseded');
    }
    for (const gate of standing) expect((await approve(bank, gate)).outcome).to.equal('succeeded');
    expect(await unfinished(await settle(bank))).to.eql(['setting']);
  });

  it('reject at a deadline in bank time, with the same digest whatever ids the gates had', async () => {
    const digests = [];
    for (const firstId of [1, 50]) {
      const bank = await gatedBank(place.banks, { deadline: { hours: 36 } });
      await rows(bank, `alter table bank.gates alter id restart ${firstId}`);
      const [late, timely] = [await proposePayment(bank), await proposePayment(bank, '700')];
      await approve(await settle(bank, '2026-04-02T11:59'), timely);
      await settle(bank, '2026-04-03');
      const expired = { intent: 'reject', resolved_by: 'deadline', resolved_at: '2026-04-02T12:00:00.000Z' };
      expect(await readGate(bank, late)).to.include(expired);
      expect([await balanceOf(bank, 'b'), await unfinished(bank)]).to.eql([700_00, []]);
      digests.push(await readDigest(bank));
    }
    expect(digests[0]).to.equal(digests[1]);
  });

  it('escalate at a deadline, and never approve by silence', async () => {
    const bank = await gatedBank(place.banks, { deadline: { hours: 1, escalate_to: 'admin' } });
    const gate = await proposePayment(bank);
    await settle(bank, '2026-04-03');
    expect(await readGate(bank, gate)).to.include({
      status: 'open',
      escalated_at: '2026-04-01T01:00:00.000Z',
    });
    expect(await codeOf(approve(bank, gate))).to.equal('not_awaited');
    expect((await approve(bank, gate, { by: 'head', role: 'admin' })).result.at).to.equal(
      '2026-04-03T00:00:00.000Z',
    );
  });

  it('on the wall clock, let no decision overtake its deadline, and leave a gate unmarked while the clock is behind', async () => {
    let wall = Date.parse('2026-04-01T09:00Z');
    const scenario = {
      clock: 'wall',
      end: undefined,
      start: '2026-04-01',
      approvals: { payments_over: '0', deadline: { hours: 1 } },
      products: { saver: { rules: 'savings', rate: '0' } },
      accounts: [{ account: 'b', product: 'saver' }],
    };
    const bank = await settle(await beginBank(seenWith(place.banks, { wall: () => wall }), scenario));
    const pay = () => propose(bank, 'payment', { to: 'b', amount: '5' });
    const late = await pay();
    wall += 3_600_000;
    expect(await codeOf(approve(bank, late))).to.equal('already_resolved');
    const { id, cause_id: cause } = await readGate(bank, await pay());
    await inBatch(bank, (gates) =>
      gates.resolve({ cause, account: '', step: 'approval' }, { intent: 'approve', ...CHECKER }),
    );
    wall += 86_400_000;
    await tick(bank);
    expect(await readGate(bank, id)).to.include({ applied_at: null, outcome: null });
    await tick(await settle(bank));
    expect([await balanceOf(bank, 'b'), await unfinished(bank)]).to.eql([5_00, []]);
  });

  it('discard what a withdrawn gate held, whether or not it had been stored', async () => {
    const bank = await gatedBank(place.banks);
    const { cause_id: stored } = await readGate(bank, await hold(bank, 'draft'));
    await inBatch(bank, (gates, context) => {
      const message = { endpoint: 'post', type: 'letter', data: {} };
      const open = (step) =>
        gates.open({ kind: 'draft', context, account: 'a', step, title: '', payload: {}, message });
      gates.withdraw(stored, 'a', null);
      open('write.1');
      gates.withdraw(context.cause, 'a', 'write');
      open('write.2');
    });
    expect(await statesOf(bank)).to.eql(['discarded', 'discarded', 'held']);
    const first = await listGates(bank, { limit: 2 });
    const rest = await listGates(bank, { limit: 2, after: Number(first.next) });
    expect([...first.data, ...rest.data].map(({ status }) => status)).to.eql([
      'open',
      'withdrawn',
      'withdrawn',
    ]);
    expect(await unfinished(bank)).to.have.members(['test', 'decision']);
  });
});
