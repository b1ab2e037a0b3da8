import { expect } from 'chai';
import { keep, termDeposit } from '#src/rules/index.js';
import { amounts, bankWith, expectRefusal, rows } from '../../support/rules.js';

const BOND = { rules: 'term_deposit', rate: '3.65', term_months: 1, apply: 'maturity' };
const HELD = { balance: '10000', linked_account: 'pot' };
const DOUBLED = { settings: [{ at: '2026-04-10', product: 'p', key: 'rate', value: '7.3' }] };

describe('term_deposit', () => {
  it('keeps its rate for the term, then applies, pays out and closes', () => {
    const bank = bankWith(BOND, HELD, DOUBLED).runUntil('2026-05-01');
    expect(bank.postings('a').map(({ step, amount }) => `${step} ${amount}`)).to.deep.equal([
      'open 10000.00',
      'apply 30.00',
      'pay_out -10030.00',
    ]);
    expect([bank.account('a').status, bank.account('pot').balance]).to.deep.equal(['closed', '10030.00']);
  });

  it('is brought in at what its tracking rate came to when its term began', () => {
    const market = { base: { '2024-01-01': '1', '2025-04-01': '3.65', '2026-01-01': '9' } };
    const bond = { ...BOND, rate: { tracks: 'base' }, term_months: 12, at_maturity: 'roll_over' };
    const bank = bankWith(bond, { ...HELD, opened: '2024-06-01' }, { market }).runUntil('2026-04-02');
    expect(bank.account('a').accrued).to.equal('305.000000');
  });

  it('lets nothing out in a term, except a deposit that is reversed', () => {
    const bank = bankWith(BOND, HELD).pay({ to: 'a', amount: '5' }).reverse({ to: 'a', amount: '5' });
    expectRefusal(() => bank.pay({ from: 'a', amount: '1' }), 'term_not_ended');
    expectRefusal(() => bank.close('a'), 'term_not_ended');
  });

  for (const terms of [
    {},
    { apply: 'maturity' },
    { apply: 'daily', day_count: '30/360' },
    { compound: 'daily' },
  ]) {
    it(`takes back what a reversed deposit has earned, on ${JSON.stringify(terms)}`, () => {
      const deposit = { to: 'a', amount: '50000' };
      const paidOut = (bank) => Number(amounts(bank.runUntil('2027-04-02'), 'pay_out')[0] ?? 0);
      for (const balance of ['0', '10000']) {
        const bond = () =>
          bankWith({ ...BOND, term_months: 12, ...terms }, { balance }).runUntil('2026-04-05');
        const bank = bond().pay(deposit).runUntil('2026-07-20').reverse(deposit, { amount: '20000' });
        bank.runUntil('2026-09-09').reverse(deposit);
        expect(amounts(bank, 'interest_forfeited')).to.have.length(2);
        expect(bank.account('a').arrears).to.equal('0.00');
        expect(paidOut(bank)).to.be.closeTo(paidOut(bond()), 0.025);
      }
    });
  }

  it('takes deposits for the first 14 days of each term', () => {
    const bank = bankWith({ ...BOND, at_maturity: 'roll_over' }, HELD);
    const deposit = () => bank.pay({ to: 'a', amount: '1000000' });
    for (const month of ['04', '05']) {
      bank.runUntil(`2026-${month}-14T23:59`);
      deposit().runUntil(`2026-${month}-15`);
      expectRefusal(deposit, 'term_not_open');
    }
    expect(amounts(bank, 'payment')).to.have.length(2);
  });

  it('takes deposits for as long as its funding_days say', () => {
    const deposit = (funding_days) =>
      bankWith({ ...BOND, funding_days }, HELD)
        .runUntil('2026-04-30')
        .pay({ to: 'a', amount: '1' });
    expectRefusal(() => deposit('29'), 'term_not_open');
    for (const days of [30, 'term']) expect(deposit(days).account('a').balance).to.equal('10001.00');
    expect(() => deposit('ever')).to.throw('funding_days: must be term');
  });

  it('sets no limit on a term that began before there was one, and limits the next', () => {
    const withoutLimit = (intent) =>
      intent.kind === 'keep' ? keep({ ...intent.state, limited: undefined }) : intent;
    const old = {
      ...termDeposit,
      name: 'old',
      open: (...given) => termDeposit.open(...given).map(withoutLimit),
    };
    const bank = bankWith({ ...BOND, rules: 'old', at_maturity: 'roll_over' }, HELD, {}, [old]);
    bank.runUntil('2026-04-30').pay({ to: 'a', amount: '1' }).runUntil('2026-05-30');
    expectRefusal(() => bank.pay({ to: 'a', amount: '1' }), 'term_not_open');
  });

  for (const [what, terms, opened, applied] of [
    ['from the start of its term', {}, '2025-05-01', '2026-05-01 4500.00'],
    ['on 30/360', { day_count: '30/360' }, '2025-05-31', '2026-05-31 4500.00'],
    ['from the start of a later term', { at_maturity: 'roll_over' }, '2020-05-01', '2026-05-01 4500.00'],
    ['for a whole term that ends today', {}, '2025-04-01', '2026-04-01 4500.00'],
    ['from when it was last applied', { apply: 'annually' }, '2025-05-01', '2026-05-01 1479.45'],
  ]) {
    it(`works out an accrual that was not brought in with it, ${what}`, () => {
      const bond = { ...BOND, rate: '4.5', term_months: 12, ...terms };
      const bank = bankWith(bond, { ...HELD, balance: '100000', opened });
      expect(rows(bank.runUntil(applied.slice(0, 10)), 'apply')).to.deep.equal([applied]);
    });
  }

  it("rolls over at the product's rate, even from a rate of its own", () => {
    const bank = bankWith({ ...BOND, at_maturity: 'roll_over' }, { ...HELD, rate: '36.5' }, DOUBLED);
    expect(rows(bank.runUntil('2026-06-01'), 'apply')).to.deep.equal([
      '2026-05-01 300.00',
      '2026-06-01 63.86',
    ]);
  });

  it('rolls over at its own rate, if the product has none', () => {
    const bond = { ...BOND, rate: undefined, at_maturity: 'roll_over' };
    const bank = bankWith(bond, { ...HELD, rate: '36.5' }).runUntil('2026-06-01');
    expect(rows(bank, 'apply')).to.deep.equal(['2026-05-01 300.00', '2026-06-01 319.30']);
  });

  it('rolls over on anniversaries that never drift', () => {
    const bank = bankWith({ ...BOND, at_maturity: 'roll_over_principal' }, HELD, { start: '2024-01-31' });
    expect(rows(bank.runUntil('2024-05-01'), 'pay_out')).to.deep.equal([
      '2024-02-29 -29.00',
      '2024-03-31 -31.00',
      '2024-04-30 -30.00',
    ]);
  });

  it('pays out interest that was applied during the term, when only the principal rolls', () => {
    const terms = { ...BOND, term_months: 2, apply: 'monthly', at_maturity: 'roll_over_principal' };
    const bank = bankWith(terms, HELD).runUntil('2026-06-01');
    expect([bank.account('a').balance, bank.account('pot').balance]).to.deep.equal(['10000.00', '61.09']);
  });

  it('rolls the interest too, if it cannot be paid out', () => {
    const bank = bankWith({ ...BOND, at_maturity: 'roll_over_principal' }, HELD)
      .freeze('pot')
      .runUntil('2026-05-02');
    expect(bank.account('a').balance).to.equal('10030.00');
  });

  it('offers a refused pay-out again each day, earning nothing meanwhile', () => {
    const bank = bankWith(BOND, HELD).freeze('pot').runUntil('2026-05-03T12:00');
    expectRefusal(() => bank.pay({ to: 'a', amount: '1' }), 'term_ended');
    bank.pay({ from: 'a', amount: '30' }).unfreeze('pot').runUntil('2026-05-10');
    expect(rows(bank, 'pay_out')).to.deep.equal(['2026-05-04 -10000.00']);
    expect(bank.account('a').status).to.equal('closed');
  });

  it('earns a whole year in a year on 30/360, whenever it starts', () => {
    const terms = { ...BOND, rate: '5', term_months: 12, day_count: '30/360' };
    const bank = bankWith(terms, HELD, { start: '2026-03-31' }).runUntil('2027-03-31');
    expect(amounts(bank, 'apply')).to.deep.equal(['500.00']);
  });

  for (const [what, at_maturity, account, applied] of [
    ['in its term', 'pay_out', { opened: '2025-04-11', accrued: '355' }, '2026-04-11 365.00'],
    ['after it matured', 'pay_out', { opened: '2025-01-01', accrued: '365' }, '2026-04-01 365.00'],
    ['in a later term', 'roll_over', { opened: '2019-04-11', accrued: '355' }, '2026-04-11 365.00'],
    ['as a term ends', 'roll_over', { opened: '2024-04-01', accrued: '365' }, '2026-04-01 365.00'],
    ['just rolled over', 'roll_over', { opened: '2024-04-01' }, '2027-04-01 365.00'],
  ]) {
    it(`is taken over ${what}`, () => {
      const bank = bankWith({ ...BOND, term_months: 12, at_maturity }, { ...HELD, ...account });
      expect(rows(bank.runUntil(applied.slice(0, 10)), 'apply')).to.deep.equal([applied]);
    });
  }
});
