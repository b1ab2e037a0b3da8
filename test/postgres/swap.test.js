import { expect } from 'chai';
import { why } from '#src/cli/actions/why.js';
import { expectVerified } from '../support/facts.js';
import { printing } from '../support/printed.js';
import { settledBank, useBanks } from '../support/stepping.js';

describe('a swap in a stored bank', () => {
  const place = useBanks();
  const printed = printing(place, { bank: 'hedged', limit: 100 });

  it('verifies, and explains its settlement by its notional and both of its rates', async () => {
    const bank = await settledBank(place.banks, {
      name: 'hedged',
      start: '2026-01-10',
      end: '2026-01-16',
      market: { base: { '2025-12-01': 4, '2026-01-12': 6 } },
      products: { hedge: { rules: 'swap', receives: { tracks: 'base' }, term_months: 12 } },
      accounts: [{ account: 's', product: 'hedge', notional: 3_650_000, pays: 4.5, opened: '2025-12-15' }],
    });
    await expectVerified(bank);
    expect(await printed(why, 's', {}))
      .to.include('3,650,000.00 at 0.5% for 2 days')
      .and.include('3,650,000.00 at -1.5% for 3 days')
      .and.include('pays: set to 4.5%')
      .and.include('series base: published at 6%');
  });
});
