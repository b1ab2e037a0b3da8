import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { command, runBank } from '../support/bank.js';
import { signedIn } from '../support/console.js';
import { SHOP, useWeb } from '../support/web.js';

describe("the console's account page", () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let bank;
  let page;
  before(async () => {
    bank = await runBank(fleet.banks, SHOP);
    page = new Links(bank.name).account('a');
  });

  it('pays outside the bank only when that is ticked, and no payee is named', async () => {
    const maker = await signedIn(web, 'maker');
    const pay = async (fields) => (await maker.post(page, { do: 'pay', amount: '10', ...fields })).status;
    expect([await pay({ to: '' }), await pay({ to: 'b', outside: 'on' })]).to.eql([400, 400]);
    expect(await pay({ to: '', outside: 'on' })).to.equal(303);
    expect(await (await web.as(bank)).balance('a')).to.equal('90.00');
  });

  it('opens, links, adjusts and closes an account by the forms that its pages show, and reverses a payment', async () => {
    const [maker, to, api] = [await signedIn(web, 'maker'), new Links(bank.name), await web.as(bank)];
    const send = async (path, name, fields = {}) => {
      const shown = (await maker.get(path)).html
        .split('<form')
        .find((form) => form.includes(`name="do" value="${name}"`));
      for (const field of Object.keys(fields)) expect(shown, name).to.include(`name="${field}"`);
      const { status, location } = await maker.post(path, { do: name, ...fields });
      expect([status, typeof shown], name).to.eql([303, 'string']);
      return location;
    };
    const own = to.account('new');
    await send(to.page('accounts'), 'open', { account: 'new', product: 'saver' });
    await send(own, 'link', { linked_account: 'b' });
    expect(await maker.read(own)).to.include('linked to b');
    expect((await maker.post(own, { do: 'link' })).status).to.equal(400);
    await send(own, 'link', { none: 'on' });
    await send(own, 'adjust', { amount: '7', ledger_account: 'waivers', reason: 'sorry' });
    const payment = await send(own, 'pay', { to: 'b', amount: '2' });
    await send(payment, 'reverse');
    expect(await maker.read(payment)).to.not.include('Reverse the payment');
    expect(await api.balance('new')).to.equal('7.00');
    await send(own, 'close', { outside: 'on' });
    expect(await maker.read(own))
      .to.include('new closed')
      .and.not.include('Close the account');
  });

  it('says on a payment how much of it has been reversed, and on its reversal why', async () => {
    const [maker, to, api] = [await signedIn(web, 'maker'), new Links(bank.name), await web.as(bank)];
    const paid = { to: 'b', amount: '10', reference: 'Gift', external_id: 'X-9', metadata: { till_no: 4 } };
    const payment = to.event((await api.pay(paid)).body.id);
    const { location } = await maker.post(payment, { do: 'reverse', amount: '4', reason: 'Sent twice' });
    expect(await maker.read(location)).to.include('Reason Sent twice');
    expect(await maker.read(payment))
      .to.include('from outside to b partly reversed')
      .and.include('Outside id X-9 Metadata { till_no: 4 } Reversed so far 4.00 GBP');
    expect(await maker.read(to.page('search', { q: 'gift' }))).to.include('Gift partly reversed');
    await maker.post(payment, { do: 'reverse' });
    expect(await maker.read(payment)).to.include('from outside to b reversed');
  });

  it('gives a statement as a workbook', async () => {
    const viewer = await signedIn(web, 'viewer');
    const { headers, html } = await viewer.get(new Links(bank.name).page('statement.xlsx', { id: 'a' }));
    expect(headers.get('content-type')).to.include('spreadsheetml');
    expect(html).to.match(/^PK/).and.include('xl/workbook.xml');
  });

  it("lets no service token lift a person's freeze", async () => {
    await command(bank, 'freeze', { account: 'a' });
    const service = await signedIn(web, 'service');
    expect((await service.post(page, { do: 'unfreeze' })).status).to.equal(403);
  });
});
