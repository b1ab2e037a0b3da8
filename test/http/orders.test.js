import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { advance, halt, runBank } from '../support/bank.js';
import { save } from '../support/scenario-files.js';
import { expectWalkThrough } from '../support/walk-through.js';
import { daybook, outcome, SHOP, useWeb } from '../support/web.js';
import { until } from '../support/waiting.js';

const ORDER = { from: 'a', to: 'b', amount: '30', first: '2026-01-05', every: '1 week', reference: 'rent' };

describe('standing orders over HTTP', () => {
  const { fleet, web } = useWeb();

  it('have a walk-through in the manual that prints what it shows', async () => {
    await expectWalkThrough(readFileSync('docs/standing-orders.md', 'utf8'), fleet, web);
  });

  it('are made once for a key, explain their payments, and answer for one that has ended', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const api = await web.as(bank, 'service');
    const { status, body } = await api.post('/standing-orders', ORDER, 'k');
    expect([status, body.next]).to.eql([201, '2026-01-05']);
    expect((await api.post('/standing-orders', ORDER, 'k')).body).to.eql(body);
    await advance(bank, '2026-01-06');
    const { stdout } = await daybook({ DATABASE_URL: fleet.url }, 'why', 'b', '--bank', bank.name);
    expect(stdout).to.include(`from a, reference "rent", by standing order ${body.id}`);
    const listed = await daybook({ DATABASE_URL: fleet.url }, 'standing-orders', 'list', '--bank', bank.name);
    expect(listed.stdout).to.match(/a +b +30\.00 +1 week +active +2026-01-12 +rent/);
    const outcomes = [];
    for (const path of [`${body.id}/skip`, `${body.id}/cancellation`, `${body.id}/skip`, '1/skip'])
      outcomes.push(outcome(await api.post(`/standing-orders/${path}`, {})));
    expect(outcomes).to.eql(['200', '200', '409 standing_order_ended', '404 unknown_standing_order']);
  });

  it('wait for approval when they are made, and then pay without it', async () => {
    const bank = await runBank(fleet.banks, { ...SHOP, approvals: { payments_over: '20' } });
    const [maker, checker] = await Promise.all([web.as(bank, 'maker'), web.as(bank, 'checker')]);
    const { status, body } = await maker.post('/standing-orders', ORDER, 'k');
    const listed = async () => (await maker.get('/standing-orders?account=a')).body.data;
    expect([status, await listed()]).to.eql([202, []]);
    await checker.post(`/gates/${body.gate.id}/resolution`, { intent: 'approve' });
    await until(async () => (await listed()).length === 1);
    await advance(bank, '2026-01-13');
    expect((await maker.get('/accounts/b')).body.balance).to.equal('60.00');
  });

  it('move for a holiday in a file that is applied', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const api = await web.as(bank, 'service');
    const { body } = await api.post('/standing-orders', { ...ORDER, roll: 'following' }, 'k');
    const scenario = save(SHOP, { 'more.yaml': 'holidays: days.csv', 'days.csv': 'date\n2026-01-05\n' });
    await daybook(
      { DATABASE_URL: fleet.url },
      'apply',
      join(dirname(scenario), 'more.yaml'),
      '--bank',
      bank.name,
    );
    await halt(bank);
    expect((await api.get(`/standing-orders/${body.id}`)).body.next).to.equal('2026-01-06');
  });
});
