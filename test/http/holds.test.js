import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { verify } from '#src/postgres/audit/verify.js';
import { advance, rows, runBank } from '../support/bank.js';
import { expectWalkThrough } from '../support/walk-through.js';
import { openWeb, outcome, SHOP, useWeb } from '../support/web.js';

const failures = async (bank) => (await verify(bank)).checks.filter(({ ok }) => !ok);

describe('holds over HTTP', () => {
  const { fleet, web } = useWeb();
  const post = (api, path, body = {}) => api.post(path, body, randomUUID());

  it('have a walk-through in the manual that prints what it shows', async () => {
    const page = readFileSync('docs/holds.md', 'utf8');
    await expectWalkThrough(page, fleet, web);
  });

  it('let exactly one of a capture, a void and the expiry win, across two webs', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const second = await openWeb(fleet.url);
    try {
      const apis = await Promise.all([web, second].map((each) => each.as(bank, 'service')));
      const holds = [];
      for (let index = 0; index < 20; index += 1) {
        const expires_at = `2026-01-02T${String(index + 1).padStart(2, '0')}:00`;
        holds.push((await post(apis[0], '/holds', { account: 'a', to: 'b', amount: '5', expires_at })).body);
      }
      let captures = 0;
      for (const [index, { id, expires_at }] of holds.entries()) {
        const expiry = advance(bank, expires_at);
        // Without a head start, the clock would seldom win.
        if (index % 5 === 4) await expiry;
        const [captured, voided] = await Promise.all([
          post(apis[index % 2], `/holds/${id}/capture`),
          post(apis[1 - (index % 2)], `/holds/${id}/void`),
          expiry,
        ]);
        const { status } = (await apis[0].get(`/holds/${id}`)).body;
        const ended = '409 hold_ended';
        const expected = { captured: ['201', ended], voided: [ended, '200'], expired: [ended, ended] };
        expect([outcome(captured), outcome(voided)]).to.eql(expected[status]);
        if (status === 'captured') captures += 1;
      }
      const left = (100 - 5 * captures).toFixed(2);
      expect((await apis[1].get('/accounts/a')).body).to.include({
        balance: left,
        held: '0.00',
        available: left,
      });
      expect(await failures(bank)).to.eql([]);
    } finally {
      await second.stop();
    }
  });

  it('answer a repeated hold with its first reply, whatever has become of it since', async () => {
    const api = await web.as(await runBank(fleet.banks, SHOP), 'service');
    const asked = { account: 'a', to: 'b', amount: '60', reference: 'hotel' };
    const first = await api.post('/holds', asked, 'once');
    const path = `/holds/${first.body.id}`;
    for (const [step, body] of [
      ['adjustment', { amount: '70' }],
      ['adjustment', { amount: '80' }],
      ['capture', { amount: '10', final: false }],
      ['void', {}],
    ]) {
      expect((await post(api, `${path}/${step}`, body)).status, step).to.be.below(300);
      const again = await api.post('/holds', { ...asked, amount: '60.00' }, 'once');
      expect([again.status, again.body], step).to.eql([201, first.body]);
    }
    const others = [
      { amount: '80' },
      { to: null },
      { reference: 'inn' },
      { expires_at: '2026-03-01' },
      { account: 'b', to: 'a' },
    ];
    for (const other of others)
      expect(outcome(await api.post('/holds', { ...asked, ...other }, 'once'))).to.equal(
        '422 idempotency_key_reused',
      );
    expect(outcome(await api.pay({ from: 'a', to: 'b', amount: '60', reference: 'hotel' }, 'once'))).to.equal(
      '422 idempotency_key_reused',
    );
    expect((await api.get('/holds?account=a')).body.data).to.have.length(1);
  });

  it('answer a repeated capture with its first reply, and name the hold on the payment', async () => {
    const api = await web.as(await runBank(fleet.banks, SHOP), 'service');
    const { id } = (await post(api, '/holds', { account: 'a', amount: '60' })).body;
    const capture = () => api.post(`/holds/${id}/capture`, { amount: '10', final: false }, 'once');
    const [first, again] = [await capture(), await capture()];
    expect([again.status, again.body]).to.eql([201, first.body]);
    expect(outcome(await api.pay({ from: 'a', amount: '10' }, 'once'))).to.equal(
      '422 idempotency_key_reused',
    );
    expect((await api.get('/payments/by-key/once')).body).to.include({ id: first.body.id, hold: id });
    expect((await api.get('/holds?account=a&status=held')).body.data[0].remaining).to.equal('50.00');
    expect(outcome(await post(api, '/holds/999999/void'))).to.equal('404 unknown_hold');
    expect(outcome(await post(api, `/holds/${id}/capture`, { force: true }))).to.equal('403 forbidden');
  });

  it('can be approved whatever else has been held since they were proposed', async () => {
    const bank = await runBank(fleet.banks, { ...SHOP, approvals: { payments_over: '20' } });
    const [api, checker] = [await web.as(bank, 'service'), await web.as(bank, 'checker')];
    const place = async (amount) => (await post(api, '/holds', { account: 'a', amount })).body;
    const { id } = await place('5');
    const waiting = [await place('21'), await place('22')];
    waiting.push((await post(api, `/holds/${id}/adjustment`, { amount: '23' })).body);
    await place('1');
    for (const { gate } of waiting)
      expect(outcome(await checker.post(`/gates/${gate.id}/resolution`, { intent: 'approve' }))).to.equal(
        '200',
      );
    expect((await api.get('/accounts/a')).body.held).to.equal('67.00');
  });

  it('wait for approval when placed and when raised, but not when captured or sent by a scheme', async () => {
    const bank = await runBank(fleet.banks, { ...SHOP, approvals: { payments_over: '20' } });
    const [api, scheme] = [await web.as(bank, 'service'), await web.as(bank, 'scheme')];
    expect(outcome(await post(api, '/holds', { account: 'a', amount: '21' }))).to.equal('202');
    const { id: small } = (await post(api, '/holds', { account: 'a', amount: '15' })).body;
    expect(outcome(await post(api, `/holds/${small}/adjustment`, { amount: '21' }))).to.equal('202');
    expect(outcome(await post(api, `/holds/${small}/capture`, { amount: '36' }))).to.equal('202');
    expect((await api.get('/accounts/a')).body.held).to.equal('15.00');
    const { id: large } = (await post(scheme, '/holds', { account: 'a', amount: '60' })).body;
    expect(outcome(await post(api, `/holds/${large}/adjustment`, { amount: '50' }))).to.equal('200');
    expect(outcome(await post(api, `/holds/${large}/capture`))).to.equal('201');
    await rows(bank, `update bank.accounts set on_hold = 1 where name = 'a'`);
    expect((await failures(bank)).map(({ name }) => name)).to.eql(['holds']);
  });
});
