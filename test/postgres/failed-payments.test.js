import { expect } from 'chai';
import { readCascade } from '#src/postgres/history/events.js';
import { readPayment } from '#src/postgres/ledger/payment-views.js';
import { beginBank, command, rows } from '../support/bank.js';
import { balanceOf } from '../support/facts.js';
import { settle, useBanks } from '../support/stepping.js';

describe('a payment under notice', () => {
  const place = useBanks();

  it('reads failed with the reason, and is a refusal, if its payee has closed', async () => {
    const scenario = {
      end: '2026-01-05',
      products: {
        notice: { rules: 'notice', rate: '0', notice_days: 2 },
        saver: { rules: 'savings', rate: '0' },
      },
      accounts: [
        { account: 'n', product: 'notice', balance: '100' },
        ...['gone', 'kept'].map((account) => ({ account, product: 'saver' })),
      ],
    };
    const bank = await settle(await beginBank(place.banks, scenario, { until: '2026-01-01' }));
    const lost = await command(bank, 'payment', { from: 'n', to: 'gone', amount: '60' });
    const paid = await command(bank, 'payment', { from: 'n', to: 'kept', amount: '10' });
    await command(bank, 'closing', { account: 'gone' });
    expect(await readPayment(bank, lost.id)).to.include({ status: 'waiting', failure: null });

    await settle(bank, scenario.end);
    expect(await readPayment(bank, paid.id)).to.include({ status: 'done', failure: null });
    const { status, payment } = await readCascade(bank, lost.id);
    expect([status, payment.status]).to.eql(['failed', 'failed']);
    expect(payment.failure).to.eql({ code: 'account_closed', detail: 'gone is closed' });
    expect(await rows(bank, 'select payer, payee, amount::int4, reason from bank.refusals')).to.eql([
      { payer: 'n', payee: 'gone', amount: 6000, reason: 'account_closed' },
    ]);
    expect(await balanceOf(bank, 'n')).to.equal(9000);
  });
});
