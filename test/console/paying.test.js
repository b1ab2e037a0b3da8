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

  it("lets no service token lift a person's freeze", async () => {
    await command(bank, 'freeze', { account: 'a' });
    const service = await signedIn(web, 'service');
    expect((await service.post(page, { do: 'unfreeze' })).status).to.equal(403);
  });
});
