import { randomUUID } from 'node:crypto';
import { expect } from 'chai';
import { advance, runBank } from '../support/bank.js';
import { daybook, SHOP, useWeb } from '../support/web.js';

describe("a card issuer's records", () => {
  const { fleet, web } = useWeb();
  let bank, maker, hold, capture, late, refund;
  const post = async (path, body) => (await maker.post(path, body, randomUUID())).body;

  before(async () => {
    bank = await runBank(fleet.banks, { ...SHOP, approvals: {}, ledger_accounts: { cards: 'cash' } });
    maker = await web.as(bank, 'maker');
    await advance(bank, '2026-01-05');
    hold = await post('/holds', { account: 'a', amount: '20' });
    capture = await post(`/holds/${hold.id}/capture`, { to_ledger: 'cards', external_id: 'C1' });
    refund = await post(`/payments/${capture.id}/reversal`, { amount: '5' });
    late = await post('/payments', { to: 'a', amount: '7', value_date: '2026-01-03' });
  });

  it("export a payment's value date, and the hold that it captures", async () => {
    const [header, ...lines] = (await maker.get('/exports/payments')).body.trim().split(/\r?\n/);
    const ending = (line) => line.split(',').slice(-2);
    const of = ({ id }) => ending(lines.find((line) => line.startsWith(`${id},`)));
    expect(ending(header)).to.eql(['value_date', 'hold']);
    expect([capture, refund, late].map(of)).to.eql([
      ['', String(hold.id)],
      ['', ''],
      ['2026-01-03', ''],
    ]);
    expect((await maker.get('/exports/payments.xlsx')).status).to.equal(200);
  });

  it("show a refund under its payment's external id, on the settlement account's statement", async () => {
    const { entries } = (await maker.get('/ledger-accounts/cards/statement')).body;
    expect(entries.map((entry) => [entry.cause_id, entry.external_id])).to.eql([
      [capture.id, 'C1'],
      [refund.id, 'C1'],
    ]);
  });

  it('give the value date when the command line makes a late payment', async () => {
    const words = ['pay', '1', '--to', 'a', '--value-date', '2026-01-04', '--bank', bank.name];
    const { stdout, stderr } = await daybook({ DATABASE_URL: fleet.url }, ...words);
    expect(stdout, stderr).to.include('to a, with value date 2026-01-04 (payment');
  });

  it('say that a freeze is legal when it stops a forced payment', async () => {
    await post('/accounts/b/freeze', { legal: true });
    expect(await post('/payments', { from: 'b', amount: '1', force: true })).to.include({
      code: 'account_frozen',
      detail: 'b is under a legal freeze',
    });
  });
});
