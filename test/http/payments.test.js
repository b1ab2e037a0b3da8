import { expect } from 'chai';
import { COMMANDS } from '#src/core/commands/kinds.js';
import { execute, WAITING_LIMIT } from '#src/postgres/batch/writer.js';
import { command, rows, runBank } from '../support/bank.js';
import { holdBank } from '../support/held-lock.js';
import { outcome, SHOP, useWeb } from '../support/web.js';

const times = (count, each) => Promise.all(Array.from({ length: count }, (_, index) => each(index)));

const TEN = { from: 'a', to: 'b', amount: '10.00' };
const PENNY = { ...TEN, amount: '0.01' };

describe('payments over HTTP', () => {
  const { fleet, web } = useWeb();
  let bank;
  let api;
  let accounts = 0;

  before(async () => {
    bank = await runBank(fleet.banks, SHOP);
    api = await web.as(bank, 'service', 'the app');
  });

  /** A payment of 10.00 from a new account that holds 100.00. */
  async function funded() {
    const from = `payer-${++accounts}`;
    await api.post('/accounts', { account: from, product: 'saver' });
    await api.pay({ to: from, amount: '100' });
    return { ...TEN, from };
  }

  it('gives ten concurrent requests with one key the same reply, and moves the money once', async () => {
    const ten = await funded();
    const replies = await times(10, () => api.pay(ten, 'one/key'));
    for (const { status, body } of replies) expect([status, body]).to.eql([201, replies[0].body]);
    expect(outcome(await api.pay({ ...ten, amount: '20' }, 'one/key'))).to.equal(
      '422 idempotency_key_reused',
    );
    expect(await api.balance(ten.from)).to.equal('90.00');
    const stored = {
      ...replies[0].body,
      reversed_by: null,
      raised_by: 'the app',
      status: 'done',
      failure: null,
    };
    for (const path of ['/payments/by-key/one%2Fkey', '/payments/one%2Fkey'])
      expect((await api.get(path)).body).to.eql(stored);
    expect((await api.get(`/payments/${stored.id}`)).body).to.eql(stored);
  });

  it("keeps a payment's key for that payment alone, and gives its first reply even once it is reversed", async () => {
    const sent = { ...(await funded()), reference: 'rent "März"' };
    const first = await api.pay(sent, 'kept');
    await api.post(`/payments/${first.body.id}/reversal`);
    for (const same of [sent, { ...sent, amount: 10 }])
      expect(JSON.stringify((await api.pay(same, 'kept')).body)).to.equal(JSON.stringify(first.body));
    const changes = [{ from: 'a' }, { from: null }, { to: 'a' }, { amount: '10.01' }, { reference: null }];
    await api.post('/accounts', { account: 'keyed', product: 'saver' }, 'opened');
    const admin = await web.as(bank, 'admin', 'root');
    const others = await Promise.all([
      ...changes.map((change) => api.pay({ ...sent, ...change }, 'kept')),
      api.post('/payments/batch', [sent], 'kept'),
      api.post('/accounts', { account: 'never', product: 'saver' }, 'kept'),
      admin.post('/clock/advance', { until: '2026-01-03' }, 'kept'),
      api.pay(sent, 'opened'),
    ]);
    expect(others.map(outcome)).to.eql(Array(others.length).fill('422 idempotency_key_reused'));
    expect(await api.balance(sent.from)).to.equal('100.00');
  });

  it('lets exactly ten of twenty concurrent debits through', async () => {
    const ten = await funded();
    const outcomes = (await times(20, () => api.pay(ten))).map(outcome).sort();
    expect(outcomes).to.eql([...Array(10).fill('201'), ...Array(10).fill('422 insufficient_funds')]);
  });

  it('requires a key', async () => {
    expect(outcome(await api.post('/payments', await funded()))).to.equal('400 idempotency_key_required');
  });

  it('reads a JSON number digit for digit', async () => {
    const pay = (number) => api.pay(`{"to": "b", "amount": ${number}}`);
    expect((await pay('0.10')).body.amount).to.equal('0.10');
    // As floats these are 0.1 and 1.
    for (const number of ['0.10000000000000000001', '0.99999999999999999999']) {
      expect((await pay(number)).body.errors).to.eql([`amount: "${number}" has more than 2 decimals`]);
    }
    const opened = await api.post('/accounts', '{"account": 12345678901234567891, "product": "saver"}');
    expect(opened.body.account).to.equal('12345678901234567891');
  });

  it('reverses a payment once, however many ask at once', async () => {
    const ten = await funded();
    const { id } = (await api.pay(ten)).body;
    const replies = await times(3, () => api.post(`/payments/${id}/reversal`));
    expect(replies.map(outcome).sort()).to.eql(['201', '409 already_reversed', '409 already_reversed']);
    expect(await api.balance(ten.from)).to.equal('100.00');
    expect((await api.get(`/payments/${id}`)).body.reversed_by).to.be.above(id);
    expect(outcome(await api.post('/payments/999999/reversal'))).to.equal('404 unknown_payment');
  });

  it('answers a batch item by item, in order, and the same again for its key', async () => {
    const ten = await funded();
    const payments = [
      { ...ten, amount: '95' },
      ten,
      { ...ten, amount: 'ten' },
      { to: ten.from, amount: '15' },
      ten,
    ];
    const first = await api.post('/payments/batch', { payments }, 'batch');
    expect(first.body.data.map(({ status, code }) => code ?? status)).to.eql([
      201,
      'insufficient_funds',
      'invalid_input',
      201,
      201,
    ]);
    expect((await api.post('/payments/batch', payments, 'batch')).body).to.eql(first.body);
    expect(outcome(await api.post('/payments/batch', [ten], 'batch'))).to.equal('422 idempotency_key_reused');
    expect(await api.balance(ten.from)).to.equal('10.00');
  });

  it('takes a batch of 1,000, and refuses one more', async () => {
    const payments = Array(1000).fill({ ...(await funded()), amount: '0.10' });
    const refused = await api.post('/payments/batch', [...payments, PENNY], 'long');
    expect(refused.body.errors).to.eql(['payments: must hold 1 to 1000 payments']);
    await api.post('/payments/batch', payments, 'long');
    expect(await api.balance(payments[0].from)).to.equal('0.00');
  });

  it('go on in one bank while those of several others wait for their locks', async () => {
    const others = await times(5, () => runBank(fleet.banks, SHOP));
    const locks = await Promise.all(others.map((other) => holdBank(fleet.url, other)));
    const waiting = others.map((other) => command(other, 'payment', PENNY));
    await Promise.all(locks.map((lock) => lock.awaited()));
    expect(outcome(await api.pay(PENNY))).to.equal('201');
    await Promise.all([...locks.map((lock) => lock.release()), ...waiting]);
  });

  describe("a bank's writer", () => {
    const request = (input) => ({ command: COMMANDS.payment.read(bank, input), by: 'tester' });

    it('gathers what arrives during one transaction into the next', async () => {
      const lock = await holdBank(fleet.url, bank);
      const first = execute(bank, request({ ...PENNY, reference: 'gathered' }));
      await lock.awaited();
      const rest = times(50, () => execute(bank, request({ ...PENNY, reference: 'gathered' })));
      await Promise.all([lock.release(), first, rest]);
      const sizes = await rows(
        bank,
        `select count(*)::int from bank.payments where reference = 'gathered' group by xmin::text order by 1`,
      );
      expect(sizes).to.eql([{ count: 1 }, { count: 50 }]);
    });

    it('fails only the request that breaks a transaction', async () => {
      await rows(bank, `alter table bank.payments add check (reference <> 'poison')`);
      const ten = await funded();
      const replies = await times(9, (index) =>
        api.pay({ ...ten, reference: index === 4 ? 'poison' : 'sound' }),
      );
      expect(replies.map(outcome)).to.eql(Array(9).fill('201').with(4, '500 internal_error'));
      expect(replies[4].body.detail).not.to.match(/payments|check|daybook_bank/);
      expect(await api.balance(ten.from)).to.equal('20.00');
      const settled = await Promise.allSettled(
        ['sound', 'poison', 'sound'].map((reference) => execute(bank, request({ ...PENNY, reference }))),
      );
      expect(settled.map(({ status }) => status)).to.eql(['fulfilled', 'rejected', 'fulfilled']);
    });

    it('answers 503 with Retry-After once it is full, and takes more once it has drained', async () => {
      const lock = await holdBank(fleet.url, bank);
      const payments = Array(1000).fill({});
      const sent = Array.from({ length: WAITING_LIMIT / 1000 + 1 }, (_, index) =>
        api.post('/payments/batch', payments, `flood-${index}`),
      );
      const turnedAway = await Promise.race(sent);
      expect([outcome(turnedAway), turnedAway.headers.get('retry-after')]).to.eql(['503 overloaded', '1']);
      expect((await api.get('/accounts/b')).status).to.equal(200);
      await lock.release();
      expect((await Promise.all(sent)).filter(({ status }) => status === 200)).to.have.length(
        sent.length - 1,
      );
      expect(outcome(await api.pay(PENNY))).to.equal('201');
    });
  });
});
