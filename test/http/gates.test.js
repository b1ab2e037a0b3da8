import { expect } from 'chai';
import { rows, runBank } from '../support/bank.js';
import { client, outcome, SHOP, useWeb } from '../support/web.js';

const APPROVE = { intent: 'approve' };
const LARGE = { from: 'a', to: 'b', amount: '60' };

describe('gates over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank;
  let maker;
  let checker;

  before(async () => {
    bank = await runBank(fleet.banks, { ...SHOP, approvals: { settings: true, payments_over: '50' } });
    [maker, checker] = await Promise.all([web.as(bank, 'admin'), web.as(bank, 'checker')]);
  });

  it('holds a large payment until another person approves, and then finds it by its key', async () => {
    const held = await maker.pay(LARGE, 'large');
    const path = `/gates/${held.body.gate.id}/resolution`;
    expect([held.status, await maker.balance('a')]).to.eql([202, '100.00']);
    expect(await maker.get('/payments/by-key/large')).to.deep.include({ status: 202, body: held.body });
    expect(outcome(await maker.post(path, APPROVE))).to.equal('403 own_request');
    expect(outcome(await (await web.as(bank, 'maker')).post(path, APPROVE))).to.equal('403 not_awaited');
    const replies = await Promise.all([1, 2, 3].map(() => checker.post(path, APPROVE)));
    expect(replies.map(outcome).sort()).to.eql(['200', '409 already_resolved', '409 already_resolved']);
    expect((await maker.get('/payments/by-key/large')).body).to.include({
      amount: '60.00',
      raised_by: 'admin',
    });
    expect((await maker.pay(LARGE, 'large')).body).to.eql(held.body);
    expect(await maker.balance('a')).to.equal('40.00');
  });

  it("gives a resolution's first reply for its key, even after the gate has moved on", async () => {
    const gate = `/gates/${(await maker.pay(LARGE)).body.gate.id}`;
    const resolve = (body) => checker.post(`${gate}/resolution`, body, 'yes');
    const [first, ...others] = await Promise.all([1, 2, 3].map(() => resolve(APPROVE)));
    expect(first.body).to.include({ outcome: 'failed', resolved_by: 'checker' });
    for (const { body } of others) expect(body).to.eql(first.body);
    const metrics = await client(web.url, await web.token('viewer')).get('/metrics');
    expect(metrics.body).to.contain(`daybook_gates{bank="${bank.name}",state="failed"} 1\n`);
    expect((await checker.get('/gates?outcome=failed')).body.data.map(({ id }) => id)).to.eql([
      first.body.id,
    ]);
    expect(outcome(await checker.post(`${gate}/acknowledge`))).to.equal('409 not_in_doubt');

    await maker.pay({ to: 'a', amount: '20' });
    expect((await checker.post(`${gate}/retry`)).body.outcome).to.equal('succeeded');
    expect((await resolve(APPROVE)).body).to.eql(first.body);
    expect(outcome(await resolve({ intent: 'reject' }))).to.equal('422 idempotency_key_reused');
    expect(await maker.balance('a')).to.equal('0.00');
  });

  it('holds the large payments of a batch, and makes the rest', async () => {
    const payments = [
      { to: 'a', amount: '51' },
      { to: 'b', amount: '5' },
      { to: 'a', amount: '52' },
    ];
    const { data } = (await maker.post('/payments/batch', { payments }, 'mixed')).body;
    expect(data.map(({ status }) => status)).to.eql([202, 201, 202]);
    expect(await maker.balance('a')).to.equal('0.00');
    await checker.post(`/gates/${data[2].gate.id}/resolution`, APPROVE);
    expect(await maker.balance('a')).to.equal('52.00');
  });

  it('holds one payment far into a long batch', async () => {
    const payments = Array(300).fill({ to: 'b', amount: '0.01' }).with(250, { to: 'a', amount: '51' });
    const { data } = (await maker.post('/payments/batch', { payments }, 'long')).body;
    expect(data.map(({ status }) => status)).to.eql(Array(300).fill(201).with(250, 202));
  });

  it('holds every other way to change terms or move a large sum', async () => {
    const { id } = (await maker.get('/payments/by-key/large')).body;
    for (const [path, body] of [
      ['/settings', { product: 'saver', key: 'rate', value: '9' }],
      ['/publications', { series: 'base', rate: '9' }],
      ['/apply', { products: { extra: { rules: 'savings', rate: '9' } } }],
      ['/adjustments', { account: 'a', amount: '1', ledger_account: 'waivers', reason: 'sorry' }],
      ['/accounts', { account: 'special', product: 'saver', rate: '9' }],
      ['/accounts/b/close', { outside: true }],
      ['/accounts/b/link', { linked_account: 'a' }],
      [`/payments/${id}/reversal`],
    ]) {
      expect(outcome(await maker.post(path, body)), path).to.equal('202');
    }
  });

  it('lists a message that failed, and lets a checker send it again or give it up', async () => {
    await rows(
      bank,
      `insert into bank.outbox (cause_id, at, account, step, state, once, endpoint, type, data)
       select 1, now(), 'a', step, 'failed', false, 'mail', 'note', '{}' from unnest(array['one', 'two']) step`,
    );
    const [one, two] = (await checker.get('/outbox?state=failed')).body.data;
    const redelivered = await checker.post(`/outbox/${one.id}/redeliver`, undefined, 'again');
    expect(redelivered.body).to.include({ state: 'queued', handled_by: 'checker' });
    expect((await checker.post(`/outbox/${one.id}/redeliver`, undefined, 'again')).body).to.eql(
      redelivered.body,
    );
    expect((await checker.post(`/outbox/${two.id}/discard`)).body.state).to.equal('discarded');
    expect(outcome(await checker.post(`/outbox/${two.id}/discard`))).to.equal('409 not_failed');
  });
});
