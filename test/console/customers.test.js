import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { command, runBank } from '../support/bank.js';
import { faultsOn, formOn, signedIn } from '../support/console.js';
import { SHOP, useWeb } from '../support/web.js';

describe("the console's search and customers", () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let bank, to, admin;

  before(async () => {
    const accounts = [
      { account: 'sav-1', product: 'saver', balance: '1000', customer: 'c1', name: 'Holder <b>Bold</b>' },
      { account: 'sav-2', product: 'saver', balance: '250.50', customer: 'c1' },
    ];
    bank = await runBank(fleet.banks, { ...SHOP, accounts });
    [to, admin] = [new Links(bank.name), await signedIn(web, 'admin')];
  });

  it('find a name, an account, a reference and an outside id from the box on any page', async () => {
    const { id } = await command(bank, 'payment', {
      from: 'sav-1',
      to: 'sav-2',
      amount: '5',
      reference: 'March Rent, École',
      external_id: 'X-77',
    });
    for (const path of [to.overview, to.page('inbox'), to.account('sav-1')])
      expect((await admin.get(path)).html).to.include(`action="${to.page('search')}"`);
    const leadsTo = {
      ' bold': to.customer('c1'),
      'sav-2': to.account('sav-2'),
      rent: to.event(id),
      écOLE: to.event(id),
      'X-77': to.event(id),
    };
    for (const [q, link] of Object.entries(leadsTo)) {
      const { html } = await admin.get(to.page('search', { q }));
      expect(html, q).to.include(`href="${link}"`).and.not.include('<b>');
    }
    expect(await admin.read(to.page('search', { q: '%' }))).to.include(
      'No customer, account or payment matches',
    );
    expect(await admin.read(to.page('search', { q: '' }))).to.include('Type any part');
  });

  it("show a customer's accounts together, and offer a viewer no form", async () => {
    const words = await (await signedIn(web, 'viewer')).read(to.customer('c1'));
    expect(words)
      .to.match(/sav-1 .* sav-2 .* Together 1,250.50 1,250.50/)
      .and.not.match(/Correct|Erase/);
    expect(await admin.read(to.customer('c1'))).to.include('Their accounts must be closed first');
    expect((await admin.get(to.account('sav-2'))).html).to.include(`href="${to.customer('c1')}"`);
    expect((await admin.get(to.customer('nobody'))).status).to.equal(404);
  });

  it('add, correct and erase a customer, the last only once their id has been typed', async () => {
    const added = await admin.post(to.page('customers'), {
      do: 'add_customer',
      customer: 'c2',
      name: 'Misspelt',
      metadata: '{ tier: gold }',
    });
    const path = to.customer('c2');
    expect(added.location).to.include(path);
    await admin.post(path, { ...formOn((await admin.get(path)).html, 'correct'), name: 'Corrected' });
    expect(await admin.read(path))
      .to.include('Corrected')
      .and.include('tier gold')
      .and.not.include('Misspelt');
    expect(faultsOn(await admin.post(path, { do: 'erase', confirm: 'c1' }))).to.have.keys('confirm');
    expect(await admin.read(path)).to.include('Corrected');
    expect((await admin.post(path, { do: 'erase', confirm: 'c2' })).status).to.equal(303);
    expect(await admin.read(path))
      .to.include('have been erased')
      .and.not.match(/Corrected|gold/);
  });
});
