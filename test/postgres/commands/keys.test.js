import { expect } from 'chai';
import { command, rows, runBank } from '../../support/bank.js';
import { daybook, outcome, SHOP, useWeb } from '../../support/web.js';

describe('idempotency keys', () => {
  const { fleet, web } = useWeb();
  const shop = async (more) => {
    const bank = await runBank(fleet.banks, { ...SHOP, ...more });
    return { bank, api: await web.as(bank) };
  };
  const listed = async (api) => (await api.get('/exports/refusals')).body.trim().split('\n').slice(1);

  it('give a declined payment the same refusal after a deposit, and leave it no root', async () => {
    const { bank, api } = await shop();
    const first = await api.pay({ from: 'b', amount: 10 }, 'late');
    expect([outcome(first), first.body.replayed]).to.eql(['422 insufficient_funds', undefined]);
    await api.pay({ to: 'b', amount: '50' });
    const replayed = { ...first.body, replayed: true };
    expect((await api.pay({ from: 'b', to: null, amount: '10.00' }, 'late')).body).to.eql(replayed);
    expect((await api.get('/payments/by-key/late')).body).to.eql(replayed);
    expect(outcome(await api.pay({ from: 'b', amount: '9' }, 'late'))).to.equal('422 idempotency_key_reused');
    const words = ['pay', '10', '--from', 'b', '--key', 'late', '--bank', bank.name, '--json'];
    const { stdout } = await daybook({ DATABASE_URL: fleet.url }, ...words);
    expect(JSON.parse(stdout)).to.include({ code: 'insufficient_funds', replayed: true });
    expect(await api.balance('b')).to.equal('50.00');
    expect(await listed(api)).to.eql(['2026-01-02T00:00:00.000Z,b,,10.00,insufficient_funds']);
    expect(await rows(bank, `select id from bank.events where source = 'key:late'`)).to.eql([]);
  });

  it('list each refusal once, when repeats and approvals share a transaction', async () => {
    const { api } = await shop({ approvals: { payments_over: '500' } });
    const sent = Array.from({ length: 40 }, (_, n) =>
      api.pay(n % 2 ? { from: 'b', amount: '1' } : { from: 'a', to: 'nobody', amount: '600' }, `k${n % 10}`),
    );
    const replies = await Promise.all(sent);
    expect(replies.filter(({ status }) => status === 422)).to.have.length(40);
    expect(replies.filter(({ body }) => body.replayed)).to.have.length(30);
    await api.post(
      '/payments/batch',
      [
        { from: 'b', amount: '2' },
        { from: 'b', amount: '3' },
      ],
      'batch',
    );
    expect(await listed(api)).to.have.length(12);
  });

  it('remember a refused reversal and a refused closing too', async () => {
    const { api } = await shop();
    const { id } = (await api.pay({ from: 'a', to: 'b', amount: '5' })).body;
    await api.post('/accounts/b/freeze');
    const send = async () => [
      outcome(await api.post(`/payments/${id}/reversal`, {}, 'back')),
      outcome(await api.post('/accounts/b/close', { to: 'a' }, 'close')),
    ];
    const first = await send();
    await api.post('/accounts/b/unfreeze');
    expect([...first, ...(await send())]).to.eql(Array(4).fill('422 account_frozen'));
    expect(await listed(api)).to.eql(['2026-01-02T00:00:00.000Z,b,a,5.00,account_frozen']);
  });

  it('decide afresh what met a blocked account, or could not be read', async () => {
    const { bank, api } = await shop();
    const pay = () =>
      command(bank, 'payment', { from: 'a', amount: '1' }, { key: 'k' }).catch(({ code }) => code);
    expect(outcome(await api.pay({ from: 'a', amount: 'one' }, 'k'))).to.equal('400 invalid_input');
    await rows(bank, `update bank.accounts set blocked = true where name = 'a'`);
    expect(await pay()).to.equal('account_blocked');
    await rows(bank, 'update bank.accounts set blocked = false');
    // Another command has the lock in between, so that the account is read again.
    await api.post('/accounts/b/freeze');
    expect(await pay()).to.include({ amount: '1.00' });
    expect(await listed(api)).to.eql([]);
  });

  it('are the same in quotes and without', async () => {
    const { api } = await shop();
    const ids = [];
    for (const key of ['"k\\"1"', 'k"1', '"k\\"1"'])
      ids.push((await api.pay({ to: 'b', amount: '1' }, key)).body.id);
    ids.push((await api.get(`/payments/by-key/${encodeURIComponent('"k\\"1"')}`)).body.id);
    expect(new Set(ids).size).to.equal(1);
    const opening = { account: 'c', product: 'saver' };
    for (const key of ['open', '"open"'])
      expect(outcome(await api.post('/accounts', opening, key))).to.equal('201');
    expect(outcome(await api.pay({ to: 'b', amount: '1' }, '""'))).to.equal('400 invalid_input');
    expect(await api.balance('b')).to.equal('1.00');
  });
});
