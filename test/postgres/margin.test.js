import { expect } from 'chai';
import { why } from '#src/cli/actions/why.js';
import { balanceOf, expectVerified } from '../support/facts.js';
import { forkOf, runOn } from '../support/forks.js';
import { printing } from '../support/printed.js';
import { settledBank, useBanks } from '../support/stepping.js';

const LOAN = { product: 'mortgage', balance: 100_000, opened: '2025-06-15' };

describe('a loan that is brought in at its current rate', () => {
  const place = useBanks();
  const printed = printing(place, { bank: 'margins', limit: 100 });
  let bank;
  before(async () => {
    bank = await settledBank(place.banks, {
      name: 'margins',
      start: '2026-01-10',
      end: '2026-01-17',
      market: { base: { '2025-12-01': 4, '2026-01-12': 6 } },
      products: { mortgage: { rules: 'loan', rate: { tracks: 'base', spread: 1 }, term_months: 120 } },
      accounts: [
        { ...LOAN, account: 'margin', current_rate: 4.5 },
        { ...LOAN, account: 'twin', rate: { tracks: 'base', spread: 0.5 } },
        { ...LOAN, account: 'usual' },
      ],
    });
  });

  it('is repriced by a publication as one with that spread is, and says why', async () => {
    expect(await balanceOf(bank, 'margin')).to.equal(await balanceOf(bank, 'twin'));
    expect(await balanceOf(bank, 'margin')).not.to.equal(await balanceOf(bank, 'usual'));
    expect(await printed(why, 'margin', {}))
      .to.include('mortgage at 7% less 0.5')
      .and.include('series base');
    await expectVerified(bank);
  });

  it("may be added by a fork, and follows the fork's change to its product", async () => {
    const fork = await forkOf(place.banks, bank, {
      products: { mortgage: { rate: 9 } },
      accounts: [
        { ...LOAN, account: 'added', current_rate: 6.5 },
        { ...LOAN, account: 'fixed', rate: 8.5 },
      ],
    });
    await runOn(fork, '2026-02-16');
    expect(await balanceOf(fork, 'added')).to.equal(await balanceOf(fork, 'fixed'));
  });
});
