import { expect } from 'chai';
import { amounts, bankWith, expectRefusal, refusalCodes, rows } from '../../support/rules.js';

/** A point is 100.00 a day. */
const SWAP = { rules: 'swap', notional: '3650000', pays: '4', receives: { tracks: 'base' }, term_months: 2 };
const market = { base: { '2026-01-01': '3', '2026-03-21': '2', '2026-04-21': '6' } };

const swapWith = (account = {}, scenario = {}) => bankWith(SWAP, account, { market, ...scenario });

describe('swap', () => {
  it('accrues the net, settles it each month through cash, and closes at its end', () => {
    const bank = swapWith().runUntil('2026-04-11');
    expect(bank.account('a')).to.include({ balance: '0.00', accrued: '2000.000000' });
    bank.runUntil('2026-07-01');
    // April is 20 days at 2 points against the bank, and 10 at 2 points for it.
    expect(rows(bank, 'interest')).to.deep.equal(['2026-05-01 2000.00', '2026-06-01 -6200.00']);
    expect(rows(bank, 'settle')).to.deep.equal(['2026-05-01 -2000.00', '2026-06-01 6200.00']);
    expect(bank.account('a')).to.include({ status: 'closed', balance: '0.00' });
  });

  it('counts in income, and is not on the balance sheet', () => {
    const { total } = swapWith().runUntil('2026-07-01').income();
    expect(total).to.include({ net_interest_income: '4200.00', average_balance: '0.00' });
  });

  it('earns nothing before it starts, and its dates never drift', () => {
    const bank = swapWith({ starts: '2026-05-31' }).runUntil('2026-09-01');
    expect(rows(bank, 'settle')).to.deep.equal(['2026-06-30 6000.00', '2026-07-31 6200.00']);
  });

  it('settles a twelfth of a year on 30/360', () => {
    const bank = swapWith({ day_count: '30/360', notional: '1200000', starts: '2026-05-15' });
    expect(amounts(bank.runUntil('2026-08-01'), 'settle')).to.deep.equal(['2000.00', '2000.00']);
  });

  it('is taken over with what it has accrued since its last anniversary, at the rates of those days', () => {
    const bank = swapWith({ opened: '2026-02-11' });
    expect(bank.account('a').accrued).to.equal('3200.000000');
    expect(rows(bank.runUntil('2026-05-01'), 'settle')).to.deep.equal(['2026-04-11 -5200.00']);
  });

  it('settles an accrual that is brought in on an anniversary', () => {
    const bank = swapWith({ opened: '2026-02-01', accrued: '-12.345' }).runUntil('2026-04-02');
    expect([rows(bank, 'settle'), bank.account('a').status]).to.deep.equal([['2026-04-01 12.34'], 'closed']);
  });

  it('amortises by a setting of its notional', () => {
    const settings = [{ at: '2026-05-01', account: 'a', key: 'notional', value: '365000' }];
    expect(amounts(swapWith({}, { settings }).runUntil('2026-06-01'), 'settle')[1]).to.equal('620.00');
  });

  it('keeps its dates when its product changes', () => {
    const settings = [{ at: '2026-04-05', product: 'p', key: 'term_months', value: 12 }];
    expect(swapWith({}, { settings }).runUntil('2026-06-01').account('a').status).to.equal('closed');
  });

  it('settles what has accrued when it is closed early', () => {
    const bank = swapWith().runUntil('2026-04-11').close('a').runUntil('2026-07-01');
    expect([rows(bank, 'settle'), bank.account('a').status]).to.deep.equal([
      ['2026-04-11 -2000.00'],
      'closed',
    ]);
  });

  it('takes no payment, adjustment or hold', () => {
    const bank = swapWith();
    expectRefusal(() => bank.pay({ to: 'a', amount: '1' }), 'payment_not_allowed');
    expectRefusal(() => bank.pay({ from: 'a', amount: '1', force: true }), 'payment_not_allowed');
    expectRefusal(
      () => bank.adjust({ account: 'a', amount: '1', ledger_account: 'cash' }),
      'payment_not_allowed',
    );
    expectRefusal(() => bank.command('hold', { account: 'a', amount: '1' }), 'hold_not_allowed');
  });

  it('refuses to open with a balance, with an accrual before it starts, or after its end', () => {
    const openings = [{ balance: '5' }, { starts: '2026-05-01', accrued: '1' }, { opened: '2026-02-01' }];
    expect(openings.flatMap((account) => refusalCodes(swapWith(account)))).to.deep.equal([
      'invalid_terms',
      'invalid_terms',
      'term_ended',
    ]);
  });
});
