import { expect } from 'chai';
import { isTakingPayments } from '#src/postgres/sweep/give-way.js';
import { beginBank, command, rows } from '../support/bank.js';
import { settle, useBanks } from '../support/stepping.js';

describe('a sweep', () => {
  const place = useBanks();

  it("gives way to a client's recent payment, and not to an old one or a scenario's", async () => {
    const scenario = {
      start: '2026-01-01',
      products: { p: { rules: 'savings', rate: '1' } },
      accounts: [{ account: 'a', product: 'p' }],
      payments: [{ at: '2026-01-01T09:00', to: 'a', amount: '1' }],
    };
    const bank = await settle(await beginBank(place.banks, scenario, { until: '2026-01-01T10:00' }));
    const whenMade = async (interval) => {
      await rows(bank, `update bank.events set raised_at = now() + interval '${interval}'`);
      return isTakingPayments(bank);
    };
    expect(await rows(bank, 'select from bank.payments')).to.have.length(1);
    expect(await whenMade('1 hour')).to.equal(false);
    await command(bank, 'payment', { to: 'a', amount: '1' });
    expect(await whenMade('1 hour')).to.equal(true);
    expect(await whenMade('-2 seconds')).to.equal(false);
  });
});
