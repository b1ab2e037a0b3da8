import { expect } from 'chai';
import { dayShare } from '#src/values/calendar/day-count.js';
import { parseDay } from '#src/values/calendar/day.js';
import { YEAR } from '#src/values/money/accrual.js';
import { divideHalfEven, parseDecimal } from '#src/values/money/decimal.js';

// The figures in both tables are from QuantLib's day counter tests. The start counts and the end does not.
const ACT_ACT = [
  ['2003-11-01', '2004-05-01', '0.497724380567'],
  ['1999-02-01', '1999-07-01', '0.410958904110'],
  ['1999-07-01', '2000-07-01', '1.001377348600'],
  ['2002-08-15', '2003-07-15', '0.915068493151'],
  ['2003-07-15', '2004-01-15', '0.504004790778'],
  ['1999-07-30', '2000-01-30', '0.503892506924'],
  ['2000-01-30', '2000-06-30', '0.415300546448'],
];

const BOND_BASIS = [
  ['2006-08-20', '2007-02-20', 180],
  ['2007-02-20', '2007-08-20', 180],
  ['2007-08-20', '2008-02-20', 180],
  ['2008-02-20', '2008-08-20', 180],
  ['2008-08-20', '2009-02-20', 180],
  ['2009-02-20', '2009-08-20', 180],
  ['2006-08-31', '2007-02-28', 178],
  ['2007-02-28', '2007-08-31', 183],
  ['2007-08-31', '2008-02-29', 179],
  ['2008-02-29', '2008-08-31', 182],
  ['2008-08-31', '2009-02-28', 178],
  ['2009-02-28', '2009-08-31', 183],
  ['2006-01-31', '2006-02-28', 28],
  ['2006-01-30', '2006-02-28', 28],
  ['2006-02-28', '2006-03-03', 5],
  ['2006-02-14', '2006-02-28', 14],
  ['2006-09-30', '2006-10-31', 30],
  ['2006-10-31', '2006-11-28', 28],
  ['2007-08-31', '2008-02-28', 178],
  ['2008-02-28', '2008-08-28', 180],
  ['2008-02-28', '2008-08-30', 182],
  ['2008-02-28', '2008-08-31', 183],
  ['2007-02-26', '2008-02-28', 362],
  ['2007-02-26', '2008-02-29', 363],
  ['2008-02-29', '2009-02-28', 359],
  ['2008-02-28', '2008-03-30', 32],
  ['2008-02-28', '2008-03-31', 33],
];

function sharesBetween(dayCount, start, end) {
  let sum = 0n;
  for (let day = parseDay(start); day < parseDay(end); day += 1)
    sum += dayShare(dayCount, day, parseDay(start));
  return sum;
}

describe('day counts', () => {
  it('sum to the published fractions on act/act, to ten decimals', () => {
    for (const [start, end, fraction] of ACT_ACT) {
      const scaled = divideHalfEven(sharesBetween('act/act', start, end) * 10n ** 12n, YEAR);
      expect(Number(scaled - parseDecimal(fraction, 12)), `${start} to ${end}`).to.be.within(-99, 99);
    }
  });

  it('sum to the published days on 30/360', () => {
    for (const [start, end, days] of BOND_BASIS) {
      expect(sharesBetween('30/360', start, end) * 360n, `${start} to ${end}`).to.equal(BigInt(days) * YEAR);
    }
  });

  it('keep their divisor in a leap year on act/365 and act/360', () => {
    expect(sharesBetween('act/365', '2024-01-01', '2025-01-01') * 365n).to.equal(366n * YEAR);
    expect(sharesBetween('act/360', '2024-01-01', '2025-01-01') * 360n).to.equal(366n * YEAR);
  });
});
