/** Published loans whose lenders round or count days in ways of their own. No figure is altered to fit. */

import { expect } from 'chai';
import { amounts, bankWith, splits } from '../../support/rules.js';

/** From Apache Fineract. Each row is a date, the principal, the interest, and the balance after. `cents` is the most by which ours differ. */
const FINERACT = [
  {
    name: 'three months of interest alone',
    source: 'LoanRepayment.feature RS05',
    differs: 'It rounds its instalment to a whole unit',
    start: '2022-11-01',
    balance: '5000',
    terms: { rate: '12', interest_only_for: 3, term_months: 18, day_count: '30/360', instalment: '361' },
    cents: 0,
    rows: [
      '2022-12-01 0.00 50.00 5000.00',
      '2023-01-01 0.00 50.00 5000.00',
      '2023-02-01 0.00 50.00 5000.00',
      '2023-03-01 311.00 50.00 4689.00',
      '2023-04-01 314.11 46.89 4374.89',
      '2023-05-01 317.25 43.75 4057.64',
      '2023-06-01 320.42 40.58 3737.22',
      '2023-07-01 323.63 37.37 3413.59',
      '2023-08-01 326.86 34.14 3086.73',
      '2023-09-01 330.13 30.87 2756.60',
      '2023-10-01 333.43 27.57 2423.17',
      '2023-11-01 336.77 24.23 2086.40',
      '2023-12-01 340.14 20.86 1746.26',
      '2024-01-01 343.54 17.46 1402.72',
      '2024-02-01 346.97 14.03 1055.75',
      '2024-03-01 350.44 10.56 705.31',
      '2024-04-01 353.95 7.05 351.36',
      '2024-05-01 351.36 3.51 0.00',
    ],
  },
  {
    name: 'fortnightly, in a year of 364 days',
    source: 'ProgressiveEMICalculatorTest',
    differs: 'It moves its instalment by a cent toward the last one',
    start: '2024-01-01',
    balance: '100',
    terms: { rate: '9.50825', every: '2 weeks', instalments: 3, instalment: '33.57' },
    cents: 0,
    rows: ['2024-01-15 33.21 0.36 66.79', '2024-01-29 33.33 0.24 33.46', '2024-02-12 33.46 0.12 0.00'],
  },
  {
    name: 'nothing to pay at first',
    source: 'LoanRepayment.feature RS07',
    differs: 'Its holiday is a long first period, and its instalment is a whole unit',
    start: '2022-11-01',
    balance: '5000',
    terms: {
      rate: '12',
      first_payment: '2023-03-01',
      interest_only_for: 3,
      instalments: 15,
      day_count: '30/360',
      instalment: '444',
    },
    cents: 0,
    rows: [
      '2023-03-01 0.00 200.00 5000.00',
      '2023-04-01 0.00 50.00 5000.00',
      '2023-05-01 0.00 50.00 5000.00',
      '2023-06-01 394.00 50.00 4606.00',
      '2023-07-01 397.94 46.06 4208.06',
      '2023-08-01 401.92 42.08 3806.14',
      '2023-09-01 405.94 38.06 3400.20',
      '2023-10-01 410.00 34.00 2990.20',
      '2023-11-01 414.10 29.90 2576.10',
      '2023-12-01 418.24 25.76 2157.86',
      '2024-01-01 422.42 21.58 1735.44',
      '2024-02-01 426.65 17.35 1308.79',
      '2024-03-01 430.91 13.09 877.88',
      '2024-04-01 435.22 8.78 442.66',
      '2024-05-01 442.66 4.43 0.00',
    ],
  },
  {
    name: 'a payment day that is moved',
    source: 'EMICalculation.feature, reschedule',
    differs: 'It keeps its instalment, and counts the odd days as 17/29 of a month where 30/360 has 17/30',
    start: '2024-01-01',
    balance: '100',
    terms: {
      rate: '9.4822',
      first_payment: '2024-02-18',
      instalments: 6,
      day_count: '30/360',
      instalment: '17.13',
    },
    cents: 1,
    rows: [
      '2024-02-18 15.88 1.25 84.12',
      '2024-03-18 16.47 0.66 67.65',
      '2024-04-18 16.60 0.53 51.05',
      '2024-05-18 16.73 0.40 34.32',
      '2024-06-18 16.86 0.27 17.46',
      '2024-07-18 17.46 0.14 0.00',
    ],
  },
  {
    name: 'a first due date that is put off',
    source: 'LoanReschedule.feature',
    differs: 'It keeps its instalment',
    start: '2024-01-01',
    balance: '100',
    terms: {
      rate: '7',
      term_months: 6,
      day_count: '30/360',
      first_payment: '2024-03-01',
      instalment: '17.01',
    },
    cents: 0,
    rows: [
      '2024-03-01 15.84 1.17 84.16',
      '2024-04-01 16.52 0.49 67.64',
      '2024-05-01 16.62 0.39 51.02',
      '2024-06-01 16.71 0.30 34.31',
      '2024-07-01 16.81 0.20 17.50',
      '2024-08-01 17.50 0.10 0.00',
    ],
  },
  {
    name: 'a later due date that is put off',
    source: 'LoanReschedule.feature',
    differs: 'It keeps its instalment',
    start: '2024-01-01',
    balance: '100',
    terms: { rate: '7', term_months: 6, day_count: '30/360' },
    meanwhile: (bank) =>
      bank
        .runUntil('2024-02-10')
        .act('a', 'reschedule', { next_payment: '2024-04-15' })
        .set({ account: 'a', key: 'instalment', value: '17.01' }),
    cents: 0,
    rows: [
      '2024-02-01 16.43 0.58 83.57',
      '2024-04-15 15.81 1.20 67.76',
      '2024-05-15 16.61 0.40 51.15',
      '2024-06-15 16.71 0.30 34.44',
      '2024-07-15 16.81 0.20 17.63',
      '2024-08-15 17.63 0.10 0.00',
    ],
  },
  {
    name: 'an instalment that is paid two weeks late',
    source: 'EMICalculation.feature, late repayment UC2',
    differs: 'It counts the late days as 14/29 of a month, on the principal alone',
    start: '2024-01-01',
    balance: '100',
    terms: { rate: '7', term_months: 6, day_count: '30/360' },
    meanwhile: (bank) =>
      bank.runUntil('2024-02-01').command('reverse_instalment', { account: 'a', instalment: '1' }) &&
      bank.runUntil('2024-02-15').pay({ to: 'a', amount: '17.01' }),
    cents: 0,
    rows: [
      '2024-02-01 16.43 0.58 83.57',
      '2024-03-01 16.48 0.53 67.09',
      '2024-04-01 16.62 0.39 50.47',
      '2024-05-01 16.72 0.29 33.75',
      '2024-06-01 16.81 0.20 16.94',
      '2024-07-01 16.94 0.10 0.00',
    ],
  },
  {
    name: 'an overpayment that lowers the instalment',
    source: 'LoanRepayment.feature RP08',
    differs: 'It rounds its new instalment to a whole unit',
    start: '2022-11-01',
    balance: '5000',
    terms: { rate: '12', term_months: 6, instalment: '1500' },
    meanwhile: (bank) => bank.runUntil('2022-12-01').set({ account: 'a', key: 'instalment', value: '731' }),
    cents: 0,
    rows: [
      '2022-12-01 1450.68 49.32 3549.32',
      '2023-01-01 694.83 36.17 2854.49',
      '2023-02-01 701.91 29.09 2152.58',
      '2023-03-01 711.18 19.82 1441.40',
      '2023-04-01 716.31 14.69 725.09',
      '2023-05-01 725.09 7.15 0.00',
    ],
  },
  {
    name: 'the loan whose payments are dated and reversed below',
    source: 'EMICalculation.feature, partial repayment UC5',
    differs: 'None',
    start: '2024-01-01',
    balance: '75',
    terms: { rate: '5', term_months: 5, day_count: '30/360' },
    cents: 0,
    rows: [
      '2024-02-01 14.88 0.31 60.12',
      '2024-03-01 14.94 0.25 45.18',
      '2024-04-01 15.00 0.19 30.18',
      '2024-05-01 15.06 0.13 15.12',
      '2024-06-01 15.12 0.06 0.00',
    ],
  },
];

const loanOf = (start, balance, terms) => bankWith({ rules: 'loan', ...terms }, { balance }, { start });
const inCents = (figure) => Math.abs(Math.round(figure * 100));
const sum = (figures) => figures.reduce((total, each) => total + Number(each), 0);
const MONTHLY = { day_count: '30/360' };

describe('a published loan with a convention of its own', () => {
  for (const { name, source, differs, start, balance, terms, meanwhile, cents, rows } of FINERACT) {
    it(`is followed to within ${cents} cents: ${name} (Apache Fineract, ${source})`, () => {
      const bank = loanOf(start, balance, terms);
      meanwhile?.(bank);
      const ours = splits(bank.runUntil('2025-01-01'));
      const published = rows.map((row) => row.split(' '));
      expect(ours.map(({ due }) => due)).to.eql(published.map(([due]) => due));
      const gaps = ours.flatMap(({ principal, interest, balance: after }, index) =>
        [principal, interest, after].map((figure, column) =>
          Math.abs(inCents(figure) - inCents(published[index][column + 1])),
        ),
      );
      expect(Math.max(...gaps), differs).to.equal(cents);
    });
  }

  it('is paid late with a value date, and loses its first payment (Apache Fineract, EMICalculation.feature UC5)', () => {
    const bank = loanOf('2024-01-01', '75', { ...MONTHLY, rate: '5', term_months: 5, collection: 'awaited' });
    bank.runUntil('2024-02-01').pay({ to: 'a', amount: '10' });
    bank.runUntil('2024-02-15').pay({ to: 'a', amount: '5.19', value_date: '2024-02-01' });
    expect(bank.account('a')).to.include({ balance: '-60.12', arrears: '0.00' });
    // The source has 69.81 of principal, and keeps the 0.31 of interest apart.
    bank.runUntil('2024-02-16').reverse({ to: 'a', amount: '10' });
    expect(inCents(bank.account('a').balance)).to.equal(6981 + 31);
  });

  it('has the instalment after an odd first period (European Commission, APRC examples of 2015)', () => {
    const instalment = (start, first_payment, terms) =>
      loanOf(start, '200000', { ...MONTHLY, rate: '6', instalments: 240, first_payment, ...terms }).quote(
        'p',
        { amount: '200000' },
      ).schedule[0].amount;
    // The dates are chosen to give its first periods. The report counts odd days over 365 or 366, where 30/360 counts them over 360.
    const examples = {
      2.1: ['1433.57', instalment('2012-01-12', '2012-02-15')],
      2.2: ['1433.56', instalment('2013-01-12', '2013-02-15')],
      2.3: ['16541.86', instalment('2012-01-12', '2012-02-15', { every: '1 year', instalments: 20 })],
      18.1: ['1429.01', instalment('2012-01-18', '2012-02-02')],
      18.2: ['1437.54', instalment('2013-01-12', '2013-03-02')],
    };
    const gaps = Object.values(examples).map(([published, ours]) => inCents(ours) - inCents(published));
    expect(gaps).to.eql([0, 1, -147, 5, 7]);
  });

  it('ends a fixed payment with its 221st (European Commission, APRC examples of 2015, example 11)', () => {
    const bank = loanOf('2024-01-01', '200000', {
      ...MONTHLY,
      rate: '6',
      term_months: 240,
      instalment: '1500',
    });
    // The report rounds no month's interest, and so has 407.70.
    expect(amounts(bank.runUntil('2044-01-02'), 'instalment').slice(219)).to.eql(['1500.00', '407.63']);
  });

  it('has the figures of Frappe Lending, which shows whole units and rounds its instalment up (test_loan.py)', () => {
    const paid = (terms) =>
      splits(loanOf('2024-01-01', '280000', { ...MONTHLY, rate: '8.4', ...terms }).runUntil('2026-06-01'));
    const whole = ({ principal, interest, balance }) =>
      [principal, interest, balance].map((each) => Math.round(Math.abs(each)));
    const interestOf = (rows) => Math.round(sum(rows.map(({ interest }) => interest)));
    expect(Math.ceil(paid({ term_months: 20 })[0].amount)).to.equal(15052);
    const [level, fixed] = [
      paid({ term_months: 20, instalment: '15052' }),
      paid({ term_months: 24, instalment: '14000' }),
    ];
    expect([whole(level[3]), whole(level[19]), interestOf(level)]).to.eql([
      [13369, 1683, 227080],
      [14941, 105, 0],
      21034,
    ]);
    expect([fixed.length, interestOf(fixed)]).to.eql([22, 22712]);
  });

  it("has QuantLib's thirty-year instalments, which are for 100 to nine decimals (amortizingbond.cpp)", () => {
    const instalment = (rate) =>
      amounts(
        loanOf('2024-01-01', '1000000000', { rate, term_months: 360 }).runUntil('2024-02-01'),
        'instalment',
      )[0];
    expect(['0', '1', '6', '12'].map((rate) => (instalment(rate) / 1e7).toFixed(9))).to.eql([
      '0.277777778',
      '0.321639520',
      '0.599550525',
      '1.028612597',
    ]);
  });
});
