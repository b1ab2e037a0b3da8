import { expect } from 'chai';
import fc from 'fast-check';
import { amounts, bankWith, rows } from '../../support/rules.js';

/** 100.00 falls due on the first of each month, from 1 May. */
const FREE = { rules: 'loan', rate: '0', term_months: 12 };
const AWAITED = { ...FREE, collection: 'awaited' };
const OWED = { balance: '1200' };
const LINKED = { ...OWED, linked_account: 'pot' };

const paid = (amount) => ({ to: 'a', amount });
const credit = (amount) => ({ account: 'a', amount, ledger_account: 'write_offs' });
const arrearsOn = (bank, at) => bank.runUntil(at).account('a').arrears;

describe('a loan with no linked account', () => {
  it('keeps arrears that were brought in until they are paid, while its instalments are assumed', () => {
    const bank = bankWith(FREE, { balance: '1450', arrears: '250' });
    expect(arrearsOn(bank, '2026-06-10')).to.equal('250.00');
    expect(rows(bank, 'instalment')).to.eql(['2026-05-01 100.00', '2026-06-01 100.00']);
    expect(bank.runUntil('2027-08-01').account('a')).to.include({ balance: '-250.00', arrears: '250.00' });
    expect(bank.pay(paid('250')).account('a').status).to.equal('closed');
  });

  describe('whose instalments are awaited', () => {
    it('takes no money that has not arrived, and is in arrears once the days of grace end', () => {
      const bank = bankWith(AWAITED, OWED);
      expect(arrearsOn(bank, '2026-05-05T23:59')).to.equal('0.00');
      expect(arrearsOn(bank, '2026-05-06')).to.equal('100.00');
      expect(bank.runUntil('2027-06-01').account('a')).to.include({
        balance: '-1200.00',
        arrears: '1200.00',
      });
    });

    it('takes its days of grace from its terms', () => {
      expect(arrearsOn(bankWith({ ...AWAITED, grace_days: 0 }, OWED), '2026-05-01')).to.equal('100.00');
      const long = bankWith({ ...AWAITED, grace_days: 45 }, OWED);
      expect([arrearsOn(long, '2026-06-14'), arrearsOn(long, '2026-06-15')]).to.eql(['0.00', '100.00']);
    });

    it('counts what is paid in the days of grace, and only the rest becomes arrears', () => {
      const bank = bankWith(AWAITED, OWED).runUntil('2026-05-03').pay(paid('70'));
      expect(arrearsOn(bank, '2026-05-10')).to.equal('30.00');
    });

    it('counts early money toward the next instalment alone, and the rest lowers those after it', () => {
      const bank = bankWith(AWAITED, OWED).runUntil('2026-04-20').pay(paid('320'));
      expect([arrearsOn(bank, '2026-05-10'), arrearsOn(bank, '2026-06-10')]).to.eql(['0.00', '80.00']);
    });

    it("counts early money toward a month's interest, where that is all that is due", () => {
      const terms = { ...AWAITED, rate: '12', day_count: '30/360', repayment: 'interest_only' };
      const bank = bankWith(terms, OWED).runUntil('2026-04-29').pay(paid('12'));
      expect(arrearsOn(bank, '2026-05-10')).to.equal('0.00');
    });

    it('closes when each instalment is paid, early or late', () => {
      const bank = bankWith({ ...AWAITED, term_months: 2 }, OWED)
        .runUntil('2026-04-28')
        .pay(paid('600'));
      expect(bank.runUntil('2026-06-03').pay(paid('600')).account('a').status).to.equal('closed');
    });

    for (const [when, paidOn, reversedOn, arrearsThen] of [
      ['early and reversed before it is due', '2026-04-20', '2026-04-25', '0.00'],
      ['early and reversed in the days of grace', '2026-04-20', '2026-05-02', '0.00'],
      ['early and reversed after them', '2026-04-20', '2026-05-08', '100.00'],
      ['and reversed in the days of grace', '2026-05-02', '2026-05-03', '0.00'],
      ['in the days of grace and reversed after them', '2026-05-02', '2026-05-08', '100.00'],
    ]) {
      it(`owes an instalment again that was paid ${when}`, () => {
        const bank = bankWith(AWAITED, OWED).runUntil(paidOn).pay(paid('100')).runUntil(reversedOn);
        expect(bank.reverse(paid('100')).account('a').arrears).to.equal(arrearsThen);
        expect([arrearsOn(bank, '2026-05-10'), arrearsOn(bank, '2026-06-10')]).to.eql(['100.00', '200.00']);
      });
    }

    it('assumes from a change to assumed on, and its arrears stay', () => {
      const settings = [{ at: '2026-06-03', product: 'p', key: 'collection', value: 'assumed' }];
      const bank = bankWith(AWAITED, OWED, { settings });
      expect(arrearsOn(bank, '2026-07-10')).to.equal('100.00');
      expect(rows(bank, 'instalment')).to.eql(['2026-06-06 100.00', '2026-07-01 100.00']);
    });
  });
});

describe('a reversal to a loan', () => {
  it('restores what its own payment cleared, in whichever order', () => {
    const payments = fc.uniqueArray(fc.integer({ min: 1, max: 150 }), { minLength: 2, maxLength: 5 });
    const orders = payments.chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
    );
    const loans = fc.constantFrom([FREE, LINKED], [AWAITED, OWED]);
    const property = fc.property(loans, orders, ([terms, account], [made, reversed]) => {
      const bank = bankWith(terms, account).runUntil('2026-06-10');
      for (const amount of made) bank.pay(paid(amount));
      for (const amount of reversed) bank.reverse(paid(amount));
      expect([bank.account('a').arrears, arrearsOn(bank, '2026-07-10')]).to.eql(['200.00', '300.00']);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('does not take an overpayment for an earlier payment of the same amount', () => {
    const bank = bankWith(FREE, LINKED).runUntil('2026-05-10').pay(paid('100')).pay(paid('100'));
    expect(bank.reverse(paid('100')).account('a').arrears).to.equal('0.00');
    expect(bank.reverse(paid('100')).account('a').arrears).to.equal('100.00');
  });
});

describe('an adjustment to a loan', () => {
  const behind = () => bankWith({ ...FREE, rate: '12', day_count: '30/360' }, LINKED).runUntil('2026-06-16');

  it('forgives arrears, which are then not collected', () => {
    const bank = behind().adjust(credit('213.24')).pay({ to: 'pot', amount: '500' }).runUntil('2026-06-30');
    expect([bank.account('a').arrears, bank.account('pot').balance]).to.eql(['0.00', '500.00']);
  });

  it('closes it when all that it owes is forgiven', () => {
    // 1,224.12, and half a month's interest on that.
    expect(behind().adjust(credit('1230.24')).account('a')).to.include({ status: 'closed', balance: '0.00' });
  });

  it('spreads a charge over the term', () => {
    const bank = bankWith(FREE, OWED).adjust(credit('-120')).runUntil('2026-05-01');
    expect(amounts(bank, 'instalment')).to.eql(['110.00']);
  });
});
