import { expect } from 'chai';
import { checkPromises } from '#src/testing/index.js';
import { amounts, bankWith, expectRefusal, rows } from '../../support/rules.js';

const DAILY = { rules: 'savings', compound: 'daily' };

/** What the account has gained after so many days, posted or not. */
function gained(terms, balance, days, steps = []) {
  const date = (day) => new Date(Date.UTC(2026, 3, 1 + day)).toISOString().slice(0, 10);
  const settings = steps.map(([day, value]) => ({ at: date(day), product: 'p', key: 'rate', value }));
  const account = bankWith({ ...DAILY, ...terms }, { balance }, { settings })
    .runUntil(date(days))
    .account('a');
  return (Number(account.balance) - Number(balance) + Number(account.accrued)).toFixed(2);
}

describe('compound: daily', () => {
  const tiers = [
    { from: '2500.01', rate: '5.5' },
    { from: '15000.01', rate: '5.75' },
  ];

  // The figures are from Regulation DD, 12 CFR 1030, Appendix A, part I, which rounds the total to the nearest cent.
  it("earns the interest in Regulation DD's examples", () => {
    expect(gained({ rate: '6' }, '1000', 182)).to.equal('30.37');
    expect(gained({ rate: '5' }, '1000', 183, [[91, '5.5']])).to.equal('26.68');
    expect(gained({ rate: '7' }, '1000', 365, [[91, '5']])).to.equal('56.52');
    // It rounds the first year's interest too, and so has 133.13.
    expect(gained({ rate: '6' }, '1000', 730, [[365, '6.5']])).to.equal('133.14');
    expect(gained({ rate: '5', compound: 'applied', apply: 'annually' }, '1000', 30)).to.equal('4.11');
    const tiered = ['1000', '8000', '20000'].map((balance) => gained({ rate: '5.25', tiers }, balance, 365));
    expect(tiered).to.deep.equal(['53.90', '452.29', '1183.61']);
  });

  // Its method B compounds each slice of the deposit by itself.
  it('pays the highest band reached on interest, so more than method B of that appendix', () => {
    const published = [
      ['1000', '53.90'],
      ['2500.01', '134.75'],
      ['15000', '841.45'],
      ['15000.01', '841.45'],
      ['100000', '5871.79'],
      ['1000000', '59134.22'],
    ];
    const more = published.map(([balance, interest]) =>
      (gained({ rate: '5.25', tiers, tiering: 'banded' }, balance, 365) - interest).toFixed(2),
    );
    expect(more).to.eql(['0.00', '0.17', '1.23', '1.23', '1.23', '1.23']);
  });

  it('is the same on every deposit product, and leaves an overdraft alone', () => {
    const others = [
      { rules: 'current' },
      { rules: 'notice', notice_days: 1 },
      { rules: 'term_deposit', term_months: 12, apply: 'maturity' },
    ];
    for (const terms of others) expect(gained({ ...terms, rate: '6' }, '1000', 182)).to.equal('30.37');
    expect(gained({ rules: 'current', rate: '6', overdraft_rate: '36.5' }, '-1000', 20)).to.equal('-20.00');
  });

  it('keeps its promise of quiet days', () => {
    const bond = { rules: 'term_deposit', term_months: 14, apply: 'anniversary', at_maturity: 'roll_over' };
    const products = {
      savings: { ...DAILY, rate: '5', apply: 'annually' },
      negative: { ...DAILY, rate: '-2' },
      current: { ...DAILY, rules: 'current', rate: '5', overdraft_rate: '20', overdraft_limit: '9000' },
      compounding: { ...DAILY, ...bond, rate: '5' },
      simple: { ...bond, rate: '5', day_count: '30/360' },
    };
    const accounts = Object.keys(products).flatMap((product) =>
      ['7', '4000'].map((balance) => ({ account: product + balance, product, balance })),
    );
    const payments = [
      { at: '2026-02-10', from: 'current7', amount: '100' },
      { at: '2026-02-15', to: 'current7', amount: '130' },
    ];
    expect(() =>
      checkPromises({ start: '2026-01-31', end: '2027-05-01', products, accounts, payments }),
    ).not.to.throw();
  });
});

describe("a term deposit's anniversaries and breaking", () => {
  const BOND = { rules: 'term_deposit', rate: '3.65', term_months: 24, apply: 'anniversary' };
  const PLACED = { balance: '10000', linked_account: 'pot' };

  it('applies interest on each anniversary, and at maturity', () => {
    const bank = bankWith({ ...BOND, rate: '10', day_count: '30/360' }, PLACED).runUntil('2028-04-01');
    expect(rows(bank, 'apply')).to.deep.equal(['2027-04-01 1000.00', '2028-04-01 1100.00']);
  });

  it('is brought in with what it has earned since its last anniversary', () => {
    expect(bankWith(BOND, { ...PLACED, opened: '2025-03-22' }).account('a').accrued).to.equal('10.000000');
    expect(amounts(bankWith(BOND, { ...PLACED, opened: '2024-04-01' }), 'apply')).to.deep.equal(['365.00']);
  });

  it('is broken for so many days of interest, even out of its principal', () => {
    const bank = bankWith({ ...BOND, break_penalty_days: 90 }, PLACED)
      .runUntil('2026-05-01')
      .act('a', 'break');
    expect(['apply', 'break_penalty', 'pay_out'].flatMap((step) => amounts(bank, step))).to.deep.equal([
      '30.00',
      '-90.00',
      '-9940.00',
    ]);
    expect(bank.runUntil('2028-05-01').account('a').status).to.equal('closed');
  });

  it('stays whole if it has no penalty among its terms, or cannot be paid out', () => {
    expectRefusal(() => bankWith(BOND, PLACED).act('a', 'break'), 'term_not_ended');
    const bank = bankWith({ ...BOND, break_penalty_days: 90 }, PLACED).freeze('pot');
    expectRefusal(() => bank.act('a', 'break'), 'account_frozen');
    expect(bank.account('a')).to.include({ status: 'open', balance: '10000.00' });
  });
});
