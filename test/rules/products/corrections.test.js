import { expect } from 'chai';
import { amounts, bankWith, expectRefusal, refusalCodes, rows } from '../../support/rules.js';

/** 100.00 falls due on the first of each month, from 1 May. */
const FREE = { rules: 'loan', rate: '0', term_months: 12 };
const AWAITED = { ...FREE, collection: 'awaited' };
const OWED = { balance: '1200' };
const LINKED = { ...OWED, linked_account: 'pot' };
const FUNDED = { pot: { balance: '5000' } };

const paid = (amount) => ({ to: 'a', amount });
const adjusted = (amount) => ({ account: 'a', amount, ledger_account: 'fee_income' });
const setting = (at, key, value) => ({ at, account: 'a', key, value });
const arrearsOn = (bank, at, account = 'a') => bank.runUntil(at).account(account).arrears;

describe('a payment to a loan that is reversed', () => {
  for (const [when, day] of [
    ['early', '2026-04-20'],
    ['in the days of grace', '2026-05-02'],
    ['in arrears', '2026-05-10'],
  ]) {
    it(`is made good by a second one ${when}, until that is reversed too`, () => {
      const bank = bankWith(AWAITED, OWED).runUntil(day).pay(paid('100')).pay(paid('110'));
      expect(arrearsOn(bank.reverse(paid('100')), '2026-05-20')).to.equal('0.00');
      expect(bank.reverse(paid('110')).account('a').arrears).to.equal('100.00');
      expect(arrearsOn(bank, '2026-06-20')).to.equal('200.00');
    });
  }

  it('is not collected again from the linked account when it was paid twice', () => {
    const bank = bankWith(FREE, LINKED).runUntil('2026-05-10').pay(paid('100')).pay(paid('100'));
    bank.runUntil('2026-05-11').reverse(paid('100')).pay({ to: 'pot', amount: '500' });
    expect(rows(bank.runUntil('2026-06-02'), 'instalment')).to.eql(['2026-06-01 100.00']);
  });

  it('is not made good by an overpayment from before it', () => {
    const bank = bankWith(AWAITED, OWED).pay(paid('320')).runUntil('2026-06-10').pay(paid('80'));
    expect(bank.reverse(paid('80')).account('a').arrears).to.equal('80.00');
  });

  it('leaves an agreed instalment as it was', () => {
    const bank = bankWith(FREE, { ...LINKED, instalment: '150' }, FUNDED)
      .pay(paid('10'))
      .pay(paid('20'));
    bank.reverse(paid('10')).reverse(paid('20')).runUntil('2026-05-02');
    expect(amounts(bank, 'instalment')).to.eql(['150.00']);
  });

  it('is owed on a new loan with the same dates, if the old one has closed', () => {
    const bank = bankWith(AWAITED, OWED).runUntil('2026-05-10').pay(paid('1200'));
    bank.runUntil('2026-05-14').reverse(paid('1200'));
    expect(bank.account('a')).to.include({ status: 'closed', balance: '0.00' });
    expect(bank.account('a-2')).to.include({ balance: '-1200.00', arrears: '100.00' });
    expect(arrearsOn(bank, '2026-06-06', 'a-2')).to.equal('200.00');
  });
});

describe("a loan's link", () => {
  it('leaves the instalments awaited once it is removed', () => {
    const bank = bankWith(FREE, LINKED).link('a', null);
    expect(arrearsOn(bank, '2026-05-10')).to.equal('100.00');
  });

  it("has arrears collected from the next day's start, and an instalment when its grace ends", () => {
    const bank = bankWith(AWAITED, OWED, FUNDED).runUntil('2026-06-02').link('a', 'pot');
    expect(rows(bank.runUntil('2026-06-20'), 'instalment')).to.eql([
      '2026-06-03 100.00',
      '2026-06-06 100.00',
    ]);
  });

  it('is tried each day for an instalment whose grace has ended', () => {
    const bank = bankWith(AWAITED, OWED).runUntil('2026-05-02').link('a', 'pot').runUntil('2026-05-08');
    bank.pay({ to: 'pot', amount: '100' }).runUntil('2026-05-20');
    expect(rows(bank, 'instalment')).to.eql(['2026-05-09 100.00']);
  });

  for (const other of [
    { rules: 'notice', notice_days: 5 },
    { rules: 'term_deposit', term_months: 6 },
    FREE,
  ]) {
    it(`cannot be to a ${other.rules} account`, () => {
      const bank = bankWith(FREE, OWED, { ...FUNDED, products: { p: FREE, pot: { rate: '0', ...other } } });
      expectRefusal(() => bank.link('a', 'pot'), 'link_not_allowed');
      const proposal = {
        workflow: 'lending',
        account: 'b',
        product: 'p',
        amount: '5',
        linked_account: 'pot',
      };
      expectRefusal(() => bank.start(proposal), 'link_not_allowed');
    });
  }

  it('cannot be opened to an account that may yet be turned down', () => {
    const bank = bankWith({ rules: 'term_deposit', rate: '1', term_months: 6 });
    bank.start({ workflow: 'kyc', account: 'new', product: 'pot' });
    const bond = { workflow: 'kyc', account: 'b', product: 'p', linked_account: 'new' };
    expectRefusal(() => bank.start(bond), 'account_pending');
  });

  it('collects nothing while the loan is frozen', () => {
    const bank = bankWith(FREE, LINKED, FUNDED).freeze('a').runUntil('2026-05-04').unfreeze('a');
    expect(rows(bank.runUntil('2026-05-10'), 'instalment')).to.eql(['2026-05-05 100.00']);
  });
});

describe("a loan's settings", () => {
  const withSettings = (...settings) => bankWith(AWAITED, OWED, { settings });

  it('move the end of the days of grace that are running', () => {
    const longer = withSettings(setting('2026-05-03', 'grace_days', 20));
    expect([arrearsOn(longer, '2026-05-20'), arrearsOn(longer, '2026-05-21')]).to.eql(['0.00', '100.00']);
    expect(arrearsOn(withSettings(setting('2026-05-03', 'grace_days', 1)), '2026-05-03')).to.equal('100.00');
  });

  it('take a fixed rate only with its end', () => {
    const [rate, until] = [
      setting('2026-04-05', 'fixed_rate', '3'),
      setting('2026-04-05', 'fixed_until', '2027-01-01'),
    ];
    expect(() => withSettings(rate)).to.throw('needs a fixed_until');
    expect(() => withSettings(until)).to.throw('needs a fixed_rate');
    expect(() => withSettings(rate, { ...until, value: '2026-04-02' })).to.throw('needs a fixed_until');
    expect(withSettings(rate, until).runUntil('2026-05-02').account('a').balance).to.equal('-1202.56');
  });

  it('give arrears only to a loan that is brought in', () => {
    expect(() => bankWith({ ...FREE, arrears: '5' }, OWED)).to.throw('not its product');
    const bank = bankWith(FREE, { ...OWED, arrears: '5', opened: '2026-04-03' });
    expect(refusalCodes(bank.runUntil('2026-04-04'))).to.eql(['invalid_terms']);
  });
});

describe('an adjustment', () => {
  it('cannot put a loan in credit', () => {
    expect(() => bankWith(FREE, OWED).adjust(adjusted('1300'))).to.throw('1200.00 settles a');
  });

  it('leaves a bond that it overdraws able to be repaid and closed', () => {
    const bank = bankWith({ rules: 'term_deposit', rate: '0', term_months: 1 }, { balance: '1000' });
    bank.adjust(adjusted('-2000')).runUntil('2026-06-01');
    expect(() => bank.close('a')).to.throw('owes 1000.00');
    expect(bank.pay(paid('1000')).close('a').account('a').status).to.equal('closed');
  });

  it('leaves an account with no allowance left able to be repaid', () => {
    const bank = bankWith({ rules: 'savings', rate: '0', allowance: '10' }).pay(paid('10'));
    expect(bank.adjust(adjusted('-60')).pay(paid('50')).account('a').balance).to.equal('0.00');
  });

  it('never has a payment under notice paid in part', () => {
    const bank = bankWith({ rules: 'notice', rate: '0', notice_days: 10 }, { balance: '1000' });
    bank.pay({ from: 'a', to: 'pot', amount: '1000' }).adjust(adjusted('-300')).runUntil('2026-04-20');
    expect([bank.account('a').balance, ...refusalCodes(bank)]).to.eql(['700.00', 'insufficient_funds']);
  });

  it('cannot be against a line that the trial balance works out', () => {
    const against = { ...adjusted('1'), ledger_account: 'customer_balances' };
    expect(() => bankWith(FREE, OWED).adjust(against)).to.throw('trial balance');
  });
});
