import { expect } from 'chai';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { checkPromises } from '#src/testing/index.js';
import { amounts, bankWith, expectRefusal, refusalCodes, rows, splits } from '../../support/rules.js';

/** On 30/360 a month at 12% is exactly 1%, and 1,200.00 has an instalment of 106.62. */
const LOAN = { rules: 'loan', rate: '12', term_months: 12, day_count: '30/360' };
const OWED = { balance: '1200' };
const LINKED = { ...OWED, linked_account: 'pot' };
const NEW = { opened: '2026-04-01T10:00' };
const FIX = { ...LOAN, term_months: 60, rate: '12', fixed_rate: '0', fixed_months: 24 };

const dates = (bank) => splits(bank).map(({ due }) => due);
const pence = (text) => BigInt(text.replace('.', ''));

describe("a loan's terms", () => {
  describe('for its dates', () => {
    it('count from the first payment, without drifting after a short month', () => {
      const bank = bankWith({ ...LOAN, term_months: 3, first_payment: '2026-05-31' }, OWED);
      expect(dates(bank.runUntil('2027-01-01'))).to.eql(['2026-05-31', '2026-06-30', '2026-07-31']);
    });

    it('fit whole periods into term_months', () => {
      const bank = bankWith({ ...LOAN, every: '1 week' }, OWED).runUntil('2027-06-01');
      expect(dates(bank)).to.have.length(52);
    });

    it("follow the account's own term_months, where its product gives instalments", () => {
      const product = { rules: 'loan', rate: '12', instalments: 12 };
      const count = (bank) => dates(bank.runUntil('2028-01-01')).length;
      expect(count(bankWith(product, { ...OWED, term_months: 18 }))).to.equal(18);
      const running = bankWith(product, OWED).runUntil('2026-05-10');
      running.set({ account: 'a', key: 'term_months', value: 6 });
      expect(count(running)).to.equal(6);
    });

    it("stay as they were when the product's period changes", () => {
      const settings = [{ at: '2026-04-10', product: 'p', key: 'every', value: '1 week' }];
      const bank = bankWith({ ...LOAN, every: '3 months' }, OWED, { settings }).runUntil('2027-06-01');
      expect(dates(bank)).to.eql(['2026-07-01', '2026-10-01', '2027-01-01', '2027-04-01']);
    });

    it('carry interest that is more than the first instalment into the next', () => {
      const terms = { ...LOAN, rate: '60', first_payment: '2026-09-01' };
      const [first, second] = splits(bankWith(terms, OWED).runUntil('2026-10-02'));
      expect([first.principal, first.interest, second.principal]).to.eql(['0.00', first.amount, '0.00']);
    });
  });

  describe('that cannot be kept', () => {
    for (const own of [
      { first_payment: '2026-04-01' },
      { interest_only_for: 12 },
      { balloon: '1200.01' },
      { fee: '1200' },
      { every: '2 years' },
      { instalment: '300', repayment: 'equal_principal' },
    ]) {
      it(`refuse the opening: ${Object.keys(own)[0]}`, () => {
        const bank = bankWith(LOAN, { ...OWED, ...NEW, ...own }).runUntil('2026-04-02');
        expect(refusalCodes(bank)).to.eql(['invalid_terms']);
      });
    }

    it('are refused as a setting on a running loan', () => {
      const bank = bankWith(LOAN, OWED);
      expect(() => bank.set({ account: 'a', key: 'every', value: '1 week' })).to.throw(/only at the opening/);
    });
  });

  describe('for a fix in months', () => {
    it("follow the account's own, where its product gives a date", () => {
      const product = { ...LOAN, fixed_rate: '0', fixed_until: '2027-01-01' };
      const bank = bankWith(product, { ...OWED, fixed_months: 2 }).runUntil('2026-07-02');
      expect(rows(bank, 'interest')).to.eql(['2026-07-01 -10.00']);
    });

    it('revert when it ends, whatever the product has come to offer', () => {
      const settings = [
        { at: '2026-04-10', product: 'p', key: 'fixed_rate', value: '3' },
        { at: '2026-04-11', product: 'p', key: 'fixed_months', value: 60 },
      ];
      const bank = bankWith({ ...FIX, fixed_months: 2 }, OWED, { settings }).runUntil('2026-07-02');
      expect(rows(bank, 'interest')).to.eql(['2026-07-01 -11.60']);
      expect(amounts(bank, 'instalment')).to.eql(['20.00', '20.00', '26.45']);
    });
  });

  describe('for an overpayment', () => {
    it('keep the shorter term through a change of rate, and give it back if the payment is reversed', () => {
      const terms = { ...LOAN, overpayment: 'shorten_term' };
      const [kept, reversed] = [bankWith(terms, OWED), bankWith(terms, OWED)];
      kept.pay({ to: 'a', amount: '600' });
      kept.set({ account: 'a', key: 'rate', value: '6' });
      expect(dates(kept.runUntil('2027-06-01'))).to.have.length(6);
      reversed.pay({ to: 'a', amount: '600' });
      reversed.reverse({ to: 'a', amount: '600' });
      expect(amounts(reversed.runUntil('2027-03-02'), 'instalment')).to.eql(Array(11).fill('106.62'));
    });
  });

  describe('for fees at the opening', () => {
    it('take a fee from where the advance went, and leave the instalment on the amount', () => {
      const bank = bankWith({ ...LOAN, fee: '50' }, { ...LINKED, ...NEW }).runUntil('2026-04-02');
      expect([bank.account('pot').balance, bank.account('a').balance]).to.eql(['1150.00', '-1200.00']);
      expect(bank.postings('a', 'fee')[0].ledger_account).to.equal('fee_income');
      expect(amounts(bank.runUntil('2026-05-02'), 'instalment')).to.eql(['106.62']);
    });

    for (const fees of [{ fee_added: '200' }, { fee: '200', fee_added: true }]) {
      it(`add one to the balance: ${JSON.stringify(fees)}`, () => {
        const bank = bankWith({ ...LOAN, ...fees }, { ...LINKED, ...NEW, balance: '1000' }).runUntil(
          '2026-05-02',
        );
        expect([amounts(bank, 'advance'), amounts(bank, 'instalment')]).to.eql([['-1000.00'], ['106.62']]);
      });
    }

    it('charge none on a loan that was made elsewhere', () => {
      const bank = bankWith({ ...LOAN, fee: '50', fee_added: '9' }, { ...OWED, opened: '2026-03-15' });
      expect(bank.postings('a').map(({ step }) => step)).to.eql(['open']);
    });
  });

  describe('for a late fee', () => {
    const behind = (terms, scenario) =>
      bankWith({ ...LOAN, ...terms }, LINKED, scenario).runUntil('2026-06-10');

    it('charge it once for each missed instalment, outside arrears and interest, even once it is withdrawn', () => {
      const settings = [{ at: '2026-06-05', product: 'p', key: 'late_fee', value: null }];
      const [charged, free] = [behind({ late_fee: '25' }, { settings }), behind({})];
      for (const bank of [charged, free]) bank.runUntil('2026-08-10');
      expect(rows(charged, 'late_fee')).to.eql(['2026-05-01 -25.00', '2026-06-01 -25.00']);
      expect(amounts(charged, 'interest')).to.eql(amounts(free, 'interest'));
      expect(charged.account('a').arrears).to.equal(free.account('a').arrears);
    });

    it('collect it after the arrears, and never in an instalment', () => {
      const [charged, free] = [behind({ late_fee: '25' }), behind({})];
      for (const bank of [charged, free]) {
        bank.pay({ to: 'pot', amount: '5000' });
        bank.runUntil('2027-05-01');
      }
      expect(rows(charged, 'instalment')).to.eql(rows(free, 'instalment'));
      expect(rows(charged, 'fees')).to.eql(['2026-06-11 50.00']);
      expect(splits(charged)[0]).to.include({
        due: '2026-05-01',
        value_date: '2026-06-11',
        interest: '12.00',
      });
      expect(charged.account('a').status).to.equal('closed');
    });

    it('have a payment go to arrears, then fees, then principal, and its reversal put each back', () => {
      const bank = behind({ late_fee: '25' });
      const owing = () => [bank.account('a').arrears, bank.account('a').state.fees];
      bank.pay({ to: 'a', amount: '223.24' });
      expect(owing()).to.eql(['0.00', '4000']);
      bank.reverse({ to: 'a', amount: '223.24' });
      expect(owing()).to.eql(['213.24', '5000']);
      bank.pay({ to: 'a', amount: '300' });
      expect(owing()).to.eql(['0.00', undefined]);
    });
  });

  describe('for an instalment that is reversed', () => {
    const paid = (terms, until) =>
      bankWith({ ...LOAN, ...terms }, LINKED, { pot: { balance: '2000' } }).runUntil(until);

    it('make it arrears from its due date, with its split and a late fee, though more has been paid', () => {
      const bank = paid({ late_fee: '25' }, '2026-05-20').pay({ to: 'a', amount: '300' });
      bank.command('reverse_instalment', { account: 'a', instalment: 1 });
      expect([bank.account('a').arrears, bank.account('pot').balance]).to.eql(['106.62', '2000.00']);
      const again = splits(bank.runUntil('2026-05-21')).at(-1);
      expect(again).to.include({
        due: '2026-05-01',
        value_date: '2026-05-21',
        interest: '12.00',
        principal: '94.62',
      });
      expect(amounts(bank, 'late_fee')).to.eql(['-25.00']);
    });

    it('put one that closed the loan on a successor', () => {
      const bank = paid({ term_months: 1 }, '2026-05-20');
      const { successor } = bank.command('reverse_instalment', { account: 'a', instalment: 1 });
      expect(bank.account(successor)).to.include({ balance: '-1212.00', arrears: '1212.00' });
    });
  });

  describe('for repaying early', () => {
    const TERMS = { ...FIX, early_repayment_charge: ['3', '2'], free_overpayment: '10' };
    const charges = (bank) => amounts(bank, 'early_repayment_charge');

    it("charge each year's percent on what is above that year's free part, until the fix ends", () => {
      const bank = bankWith(TERMS, { balance: '6000', overpayment: 'shorten_term' });
      for (const [day, amount] of [
        ['2026-04-02', '500'],
        ['2026-04-03', '300'],
        ['2027-05-10', '500.60'],
        ['2028-04-01', '900'],
      ])
        bank.runUntil(day).pay({ to: 'a', amount });
      // The second year begins with 4,006.00 owed.
      expect(charges(bank)).to.eql(['-6.00', '-2.00']);
    });

    it('leave the charge that a smaller payment would have had, when a part is reversed', () => {
      const bank = bankWith(TERMS, { balance: '6000' });
      const { id } = bank.command('payment', { to: 'a', amount: '1000' });
      for (const amount of ['100', '400', '500']) bank.command('reversal', { payment: id, amount });
      // The first 600.00 was free.
      expect(charges(bank)).to.eql(['-12.00', '3.00', '9.00']);
      expect(bank.account('a').balance).to.equal('-6000.00');
    });

    for (const [before, settling] of [
      ['1', '6161.00'],
      ['1000', '5162.36'],
    ]) {
      it(`give a successor the free part that was left after ${before} had been overpaid`, () => {
        const bank = bankWith(TERMS, { balance: '6000' }).pay({ to: 'a', amount: before });
        bank.pay({ to: 'a', amount: settling }).reverse({ to: 'a', amount: settling });
        bank.pay({ to: 'a-2', amount: settling });
        expect(bank.account('a-2')).to.include({ status: 'closed', balance: '0.00' });
      });
    }

    it('put the charge in the figure that settles the loan, and refund it with a reversal', () => {
      const bank = bankWith(TERMS, { balance: '6000' });
      expectRefusal(() => bank.pay({ to: 'a', amount: '6162.01' }), 'more_than_owed');
      bank.pay({ to: 'a', amount: '1000' });
      bank.reverse({ to: 'a', amount: '1000' });
      bank.pay({ to: 'a', amount: '6162' });
      expect(charges(bank)).to.eql(['-12.00', '12.00', '-162.00']);
      expect(bank.account('a')).to.include({ status: 'closed', balance: '0.00' });
    });
  });

  describe('drawn at random', () => {
    function scenarioOf(seed) {
      const generator = xoroshiro128plus(seed);
      const int = (low, high) => uniformInt(generator, low, high);
      const pick = (list) => list[int(0, list.length - 1)];
      const maybe = (values) => (int(0, 2) === 0 ? values : {});
      const instalments = int(2, 14);
      const p = {
        rules: 'loan',
        rate: String(int(0, 6000) / 100),
        instalments,
        day_count: pick(['act/365', 'act/360', 'act/act', '30/360']),
        repayment: pick(['level', 'exact', 'equal_principal', 'interest_only']),
        ...maybe({ every: pick(['3 days', '2 weeks', '1 month', '2 months']) }),
        ...maybe({ first_payment: pick(['2028-01-01', '2028-01-31', '2028-06-30']) }),
        ...maybe({ interest_only_for: int(0, instalments - 1) }),
        ...maybe({ balloon: String(int(1, 400)) }),
        ...maybe({ fixed_rate: String(int(0, 9)), fixed_months: int(1, 5) }),
        ...maybe({ late_fee: '7' }),
      };
      const balance = `${int(500, 90_000)}.${int(10, 99)}`;
      const start = `2027-12-${int(27, 31)}`;
      const isLate = int(0, 1) === 0;
      return {
        start,
        end: '2031-01-01',
        products: { p, pot: { rules: 'savings', rate: 0 } },
        accounts: [
          { account: 'pot', product: 'pot' },
          { account: 'a', product: 'p', balance, linked_account: 'pot' },
        ],
        payments: [{ at: isLate ? '2028-04-11' : `${start}T12:00`, to: 'pot', amount: '900000' }],
      };
    }

    it('repay the advance exactly in their principal parts, and all that was charged in their interest parts', () => {
      for (let seed = 1; seed <= 120; seed += 1) {
        const { products, accounts, ...scenario } = scenarioOf(seed);
        const bank = bankWith(products.p, accounts[1], scenario).runUntil(scenario.end);
        const parts = [...splits(bank), ...splits(bank, 'fees')];
        const sum = (list) => list.reduce((all, each) => all + pence(each), 0n);
        const [principal, interest, fees] = ['principal', 'interest', 'fees'].map((key) =>
          sum(parts.map((each) => each[key])),
        );
        expect([principal, interest, fees, bank.account('a').status], `seed ${seed}`).to.eql([
          pence(accounts[1].balance),
          -sum(amounts(bank, 'interest')),
          -sum(amounts(bank, 'late_fee')),
          'closed',
        ]);
      }
    });

    it('keep the promise of quiet days', () => {
      for (let seed = 1; seed <= 25; seed += 1) checkPromises({ ...scenarioOf(seed), end: '2028-08-01' }, []);
    });
  });
});
