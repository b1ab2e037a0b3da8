/**
 * The expected values are from QuantLib 1.29, on a `ZeroCurve` of continuous rates with linear interpolation and Actual/365.
 * Its parallel shocks are a `ZeroSpreadedTermStructure`, and its steepener has a node for every day. Dates are unadjusted.
 */

import { expect } from 'chai';
import { useRisk } from '../../support/risk.js';

const CASES = ['base', 'parallel_up', 'parallel_down', 'steepener'];

const fixedLoan = (fixed_rate, months, more) => ({
  rules: 'loan',
  rate: { tracks: 'base' },
  fixed_rate,
  fixed_months: months,
  term_months: months,
  ...more,
});

/** Each is named for what QuantLib was given. A swap's floating leg there is a monthly index that the same curve forecasts. */
const CONTRACTS = {
  'FixedRateBond, part of the way through': {
    product: fixedLoan('5', 60, { repayment: 'interest_only' }),
    account: { balance: '1000000', opened: '2025-06-15' },
    values: [1_030_889.45, 924_434.83, 1_150_563.17, 1_010_757.75],
    // The rules round each payment to a penny, and QuantLib rounds none. Here most round up.
    within: 0.2,
  },
  'AmortizingFixedRateBond with level payments': {
    product: fixedLoan('6', 120, { day_count: '30/360' }),
    account: { balance: '250000' },
    values: [268_682.3, 237_170.09, 306_274.25, 256_701.22],
    within: 0.1,
  },
  'AmortizingFixedRateBond with equal principal': {
    product: fixedLoan('7.25', 36, { repayment: 'equal_principal', day_count: 'act/360' }),
    account: { balance: '360000' },
    values: [377_930.31, 363_156.53, 393_526.97, 382_740.94],
  },
  'FixedRateBond with one coupon, sold': {
    product: { rules: 'term_deposit', rate: '4.5', term_months: 36, apply: 'maturity', day_count: 'act/360' },
    account: { balance: '400000', opened: '2025-09-01' },
    values: [-408_705.54, -380_188.11, -439_362.01, -412_453.92],
  },
  'ZeroCouponBond compounded annually, sold': {
    product: { rules: 'term_deposit', rate: '4', term_months: 60, apply: 'anniversary', day_count: '30/360' },
    account: { balance: '100000' },
    values: [-98_115.33, -85_504.44, -112_586.18, -94_195.97],
  },
  'VanillaSwap that pays fixed': {
    product: { rules: 'swap', pays: '4.1', receives: { tracks: 'base' }, term_months: 60 },
    account: { notional: '5000000' },
    values: [42_672.26, 620_609.49, -617_371.38, 202_396.86],
  },
  'VanillaSwap that receives fixed, and starts later': {
    product: { rules: 'swap', receives: '4.6', pays: { tracks: 'base' }, term_months: 84 },
    account: { notional: '2000000', starts: '2026-07-31' },
    values: [4783.86, -287_074.72, 365_532.44, -181_699.54],
  },
};

describe('economic value', () => {
  const { packOf } = useRisk();
  const contracts = Object.entries(CONTRACTS).map(([name, contract], index) => ({
    name,
    id: `p${index}`,
    ...contract,
  }));
  let pack;

  before(async () => {
    const book = {
      start: '2026-01-15',
      end: '2026-01-15',
      products: Object.fromEntries(contracts.map(({ id, product }) => [id, product])),
      accounts: contracts.map(({ id, account }) => ({ account: id, product: id, ...account })),
    };
    pack = await packOf(book, { curve: { '1y': 3.8, '2y': 4, '5y': 4.3, '10y': 4.75 } });
  });

  for (const { name, id, values, within = 0.011 } of contracts) {
    it(`agrees with QuantLib's ${name}`, () => {
      const { eve } = pack.products.find(({ product }) => product === id);
      for (const [index, each] of CASES.entries())
        expect(Number(eve[each]), each).to.be.closeTo(values[index], within);
    });
  }
});
