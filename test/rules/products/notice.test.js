import { expect } from 'chai';
import { bankWith, expectRefusal, rows } from '../../support/rules.js';

const NOTICE = { rules: 'notice', rate: '3.65', notice_days: 10 };

function withNotice(amount, terms = {}) {
  const bank = bankWith({ ...NOTICE, ...terms }, { balance: '10000' }).runUntil('2026-04-01T09:00');
  return bank.pay({ from: 'a', to: 'pot', amount });
}

describe('notice', () => {
  it('pays when the notice ends, and earns until then', () => {
    const bank = withNotice('10000').runUntil('2026-04-11T08:59');
    expect(bank.account('pot').balance).to.equal('0.00');
    bank.runUntil('2026-05-01');
    expect([rows(bank, 'withdrawal'), rows(bank, 'apply')]).to.deep.equal([
      ['2026-04-11 -10000.00'],
      ['2026-04-30 10.00'],
    ]);
    expect(bank.account('pot').balance).to.equal('10000.00');
  });

  it('lets no money be promised twice, or taken back once promised', () => {
    const bank = withNotice('6000').pay({ to: 'a', amount: '0.01' }).pay({ from: 'a', amount: '4000.01' });
    expectRefusal(() => bank.pay({ from: 'a', amount: '0.01' }), 'insufficient_funds');
    expectRefusal(() => bank.reverse({ to: 'a', amount: '0.01' }), 'insufficient_funds');
    expect(bank.runUntil('2026-04-12').account('a').balance).to.equal('0.00');
  });

  it('pays at once where the notice is no days', () => {
    expect(withNotice('5', { notice_days: 0 }).account('pot').balance).to.equal('5.00');
  });

  it('holds a withdrawal while either account is frozen', () => {
    const bank = withNotice('100').freeze('pot').runUntil('2026-04-12T12:00').unfreeze('pot').freeze('a');
    bank.runUntil('2026-04-13T12:00').unfreeze('a').runUntil('2026-04-20');
    expect(rows(bank, 'withdrawal')).to.deep.equal(['2026-04-14 -100.00']);
  });

  it('releases the money if the payee has closed', () => {
    const bank = withNotice('10000').close('pot').runUntil('2026-04-12');
    expectRefusal(() => bank.close('a'), 'notice_required');
    expect(rows(bank.pay({ from: 'a', amount: '10000' }).runUntil('2026-04-22'), 'withdrawal')).to.deep.equal(
      ['2026-04-22 -10000.00'],
    );
  });

  it('pays nothing where it would be more than a negative rate has left', () => {
    const bank = withNotice('10000', { rate: '-3.65', notice_days: 30 }).runUntil('2026-05-02');
    expect(rows(bank, 'withdrawal')).to.deep.equal([]);
    expect(bank.refusals.map(({ code }) => code)).to.eql(['insufficient_funds']);
  });

  it('closes only once notice on the whole balance has been served', () => {
    const bank = withNotice('10000');
    expectRefusal(() => bank.close('a'), 'notice_required');
    expect(bank.runUntil('2026-05-01').close('a', 'pot').account('pot').balance).to.equal('10010.00');
    const refilled = withNotice('10000').runUntil('2026-05-01').pay({ to: 'a', amount: '50' });
    expectRefusal(() => refilled.close('a'), 'notice_required');
  });

  it("gives nothing to another account's rules without notice", () => {
    const loan = { rules: 'loan', rate: 0, term_months: 10 };
    const products = { p: loan, pot: { ...NOTICE, notice_days: 0 } };
    const settings = [{ at: '2026-04-02', product: 'pot', key: 'notice_days', value: 30 }];
    const bank = bankWith(
      loan,
      { balance: '1000', linked_account: 'pot' },
      { products, settings, pot: { balance: '500' } },
    );
    expect(bank.runUntil('2026-05-02').account('a').arrears).to.equal('100.00');
  });
});
