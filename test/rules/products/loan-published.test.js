/** Schedules that others have published. Each row is a date, the principal, the interest, and the balance after. */

import { expect } from 'chai';
import { amounts, bankWith, splits } from '../../support/rules.js';

const PUBLISHED = [
  {
    name: 'a short first period',
    source: 'FSharp.Finance.Personal, PaymentScheduleTest_Monthly_0300_fp08_r5',
    start: '2023-12-07',
    balance: '300',
    terms: {
      rate: '291.27',
      first_payment: '2023-12-15',
      instalments: 5,
    },
    rows: [
      '2023-12-15 75.14 19.15 224.86',
      '2024-01-15 38.66 55.63 186.20',
      '2024-02-15 48.23 46.06 137.97',
      '2024-03-15 62.36 31.93 75.61',
      '2024-04-15 75.61 18.70 0.00',
    ],
  },
  {
    name: 'fortnightly',
    source: 'Apache Fineract, EMICalculation.feature',
    start: '2024-01-01',
    balance: '100',
    terms: {
      rate: '9.4822',
      every: '2 weeks',
      instalments: 6,
      day_count: 'act/360',
    },
    rows: [
      '2024-01-15 16.51 0.37 83.49',
      '2024-01-29 16.57 0.31 66.92',
      '2024-02-12 16.63 0.25 50.29',
      '2024-02-26 16.69 0.19 33.60',
      '2024-03-11 16.76 0.12 16.84',
      '2024-03-25 16.84 0.06 0.00',
    ],
  },
  {
    name: 'every two months',
    source: 'Apache Fineract, EMICalculation.feature',
    start: '2024-01-01',
    balance: '100',
    terms: {
      rate: '12',
      every: '2 months',
      instalments: 3,
      day_count: '30/360',
    },
    rows: ['2024-03-01 32.68 2.00 67.32', '2024-05-01 33.33 1.35 33.99', '2024-07-01 33.99 0.68 0.00'],
  },
  {
    name: 'equal principal',
    source: 'Apache Fineract, LoanRepayment.feature RS04',
    start: '2022-11-01',
    balance: '5000',
    terms: {
      rate: '12',
      repayment: 'equal_principal',
      term_months: 18,
      day_count: '30/360',
    },
    rows: [
      '2022-12-01 277.78 50.00 4722.22',
      '2023-01-01 277.78 47.22 4444.44',
      '2023-02-01 277.78 44.44 4166.66',
      '2023-03-01 277.78 41.67 3888.88',
      '2023-04-01 277.78 38.89 3611.10',
      '2023-05-01 277.78 36.11 3333.32',
      '2023-06-01 277.78 33.33 3055.54',
      '2023-07-01 277.78 30.56 2777.76',
      '2023-08-01 277.78 27.78 2499.98',
      '2023-09-01 277.78 25.00 2222.20',
      '2023-10-01 277.78 22.22 1944.42',
      '2023-11-01 277.78 19.44 1666.64',
      '2023-12-01 277.78 16.67 1388.86',
      '2024-01-01 277.78 13.89 1111.08',
      '2024-02-01 277.78 11.11 833.30',
      '2024-03-01 277.78 8.33 555.52',
      '2024-04-01 277.78 5.56 277.74',
      '2024-05-01 277.74 2.78 0.00',
    ],
  },
  {
    name: 'interest only until the last',
    source: 'Apache Fineract, LoanBulletBalloon.feature BL01',
    start: '2024-01-01',
    balance: '100',
    terms: {
      rate: '30',
      interest_only_for: 7,
      term_months: 8,
      day_count: '30/360',
    },
    rows: [
      '2024-02-01 0.00 2.50 100.00',
      '2024-03-01 0.00 2.50 100.00',
      '2024-04-01 0.00 2.50 100.00',
      '2024-05-01 0.00 2.50 100.00',
      '2024-06-01 0.00 2.50 100.00',
      '2024-07-01 0.00 2.50 100.00',
      '2024-08-01 0.00 2.50 100.00',
      '2024-09-01 100.00 2.50 0.00',
    ],
  },
  {
    name: 'weekly',
    source: 'Apache Fineract, ProgressiveEMICalculatorTest',
    start: '2024-01-01',
    balance: '100',
    terms: {
      // Its year has 364 days, which is no day count here, so this is the same daily rate: 9.4822 x 365 / 364.
      rate: '9.50825',
      every: '1 week',
      instalments: 6,
    },
    rows: [
      '2024-01-08 16.59 0.18 83.41',
      '2024-01-15 16.62 0.15 66.79',
      '2024-01-22 16.65 0.12 50.14',
      '2024-01-29 16.68 0.09 33.46',
      '2024-02-05 16.71 0.06 16.75',
      '2024-02-12 16.75 0.03 0.00',
    ],
  },
];

const loanOf = (start, balance, terms) => bankWith({ rules: 'loan', ...terms }, { balance }, { start });

function schedule(bank) {
  bank.runUntil('2025-01-01');
  return splits(bank).map(
    ({ due, principal, interest, balance }) => `${due} ${principal} ${interest} ${balance.replace('-', '')}`,
  );
}

const sum = (row) => (Number(row.split(' ')[1]) + Number(row.split(' ')[2])).toFixed(2);

describe('a published loan schedule', () => {
  for (const { name, source, start, balance, terms, rows } of PUBLISHED) {
    it(`is followed to the penny: ${name} (${source})`, () => {
      expect(schedule(loanOf(start, balance, terms))).to.eql(rows);
    });
  }

  it('is followed until its last interest, which it forces a cent above what accrues (getcorefin/corefin #32)', () => {
    const published = [
      '2024-02-01 163.06 8.49 836.94',
      '2024-03-01 164.90 6.65 672.04',
      '2024-04-01 165.84 5.71 506.20',
      '2024-05-01 167.39 4.16 338.81',
      '2024-06-01 168.67 2.88 170.14',
      '2024-07-01 170.14 1.41 0.00',
    ];
    const ours = schedule(loanOf('2024-01-01', '1000', { rate: '10', repayment: 'exact', term_months: 6 }));
    expect(ours).to.eql([...published.slice(0, -1), '2024-07-01 170.14 1.40 0.00']);
  });

  it('differs where it rounds its instalment to a whole unit (Apache Fineract, LoanRepayment.feature RS05)', () => {
    const published = [
      '2022-12-01 0.00 50.00 5000.00',
      '2023-01-01 0.00 50.00 5000.00',
      '2023-02-01 0.00 50.00 5000.00',
      '2023-03-01 311.00 50.00 4689.00',
    ];
    const terms = { rate: '12', interest_only_for: 3, term_months: 18, day_count: '30/360' };
    const ours = schedule(loanOf('2022-11-01', '5000', terms));
    expect(ours.slice(0, 3)).to.eql(published.slice(0, 3));
    expect([sum(ours[3]), sum(published[3])]).to.eql(['360.62', '361.00']);
  });

  it('is followed whole when that rounded instalment is agreed (Apache Fineract, LoanRepayment.feature RS05)', () => {
    const terms = {
      rate: '12',
      interest_only_for: 3,
      term_months: 18,
      day_count: '30/360',
      instalment: '361',
    };
    expect(schedule(loanOf('2022-11-01', '5000', terms)).at(-1)).to.equal('2024-05-01 351.36 3.51 0.00');
  });

  it('ends two months early after an overpayment (Apache Fineract, EMICalculation.feature, last instalment UC3)', () => {
    const terms = { rate: '7', term_months: 6, day_count: '30/360', overpayment: 'shorten_term' };
    const bank = loanOf('2024-01-01', '100', terms).runUntil('2024-01-15');
    bank.pay({ to: 'a', amount: '34.02' });
    const published = [
      '2024-02-01 16.54 0.47 49.44',
      '2024-03-01 16.72 0.29 32.72',
      '2024-04-01 16.82 0.19 15.90',
      '2024-05-01 15.90 0.09 0.00',
    ];
    // The source weighs the days before the payment as 14/31 of the month, and 30/360 as 14/30: a cent more.
    const ours = schedule(bank);
    expect(ours.map(sum).slice(0, 3)).to.eql(published.map(sum).slice(0, 3));
    expect(ours.slice(3)).to.eql(['2024-05-01 15.91 0.09 0.00']);
  });

  it('has the instalment of a loan with a balloon (European Commission, APRC examples of 2015, example 7)', () => {
    const terms = { rate: '6', term_months: 180, day_count: '30/360', balloon: '142097.69' };
    const paid = amounts(loanOf('2024-01-01', '200000', terms).runUntil('2039-01-02'), 'instalment');
    expect([...new Set(paid.slice(0, 179))]).to.eql(['1199.10']);
    // The report rounds neither its interest nor its instalment from month to month, and a ledger must.
    expect(Number(paid[179])).to.be.closeTo(143296.79, 0.5);
  });
});
