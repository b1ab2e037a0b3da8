import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { advance, runBank } from '../support/bank.js';
import { signedIn } from '../support/console.js';
import { SHOP, useWeb } from '../support/web.js';

describe("the console's standing orders", () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });

  it('are made from an account, shown on both, skipped once and cancelled, and say what was paid', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const [maker, to] = [await signedIn(web, 'maker'), new Links(bank.name)];
    expect(await maker.read(to.account('a'))).to.include('Make a standing order');
    const terms = {
      to: 'b',
      amount: '60',
      first: '2026-01-05',
      every: '1 week',
      retry_days: '2',
      reference: '<rent>',
    };
    const { location: page } = await maker.post(to.account('a'), { do: 'order', ...terms });
    await advance(bank, '2026-01-13');
    expect(await maker.read(to.account('a'))).to.match(
      /To b &lt;rent&gt; 1 week 19 Jan 2026 not yet paid for 12 Jan 2026/,
    );
    expect(await maker.read(to.account('b'))).to.include('From a &lt;rent&gt;');
    expect(await maker.read(to.event(page.split('/').at(-1))))
      .to.include('Standing order of a active')
      .and.include('First 5 Jan 2026')
      .and.match(/Payment 1 of a standing order on a paid/)
      .and.match(/Payment 2 of a standing order on a not paid/);

    const skip = async () => (await maker.post(page, { do: 'skip_order', date: '2026-01-19' })).status;
    expect(await maker.read(page)).to.include('Skip 19 Jan 2026');
    expect([await skip(), await skip()]).to.eql([303, 422]);
    expect(await maker.read(page)).to.include('Skip 26 Jan 2026');
    await maker.post(page, { do: 'cancel_order' });
    expect(await maker.read(page))
      .to.include('cancelled')
      .and.not.include('Cancel the order');
    expect(await maker.read(to.account('a'))).to.not.include('To b &lt;rent&gt;');
  });
});
