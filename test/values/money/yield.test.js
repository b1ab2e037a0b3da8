import { expect } from 'chai';
import { addMonths, parseDay } from '#src/values/calendar/day.js';
import { effectiveApr, formatYield, intervalOf, nominalApr, ratePerPeriod } from '#src/values/money/yield.js';

/** 12 CFR 1026, Appendix J, as transcribed in the tests of FSharp.Finance.Personal. Payments are [count, amount]. */
const REGULATION_Z = [
  ['(c)(1)(i)', 5000, '1978-01-10', '1978-02-10', { months: 1 }, [[24, 230.0]], '9.69'],
  ['(c)(1)(iv)', 10000, '1978-05-23', '1978-10-01', { months: 3 }, [[40, 385.0]], '8.97'],
  ['(c)(1)(v)', 500, '1978-03-20', '1978-04-21', { days: 7 }, [[30, 17.6]], '14.96'],
  [
    '(c)(2)(i)',
    5000,
    '1978-01-10',
    '1978-02-10',
    { months: 1 },
    [
      [1, 250.0],
      [23, 230.0],
    ],
    '10.08',
  ],
  [
    '(c)(2)(ii)',
    400,
    '1978-03-18',
    '1978-04-20',
    { days: 28 },
    [
      [1, 39.5],
      [11, 38.31],
    ],
    '28.50',
  ],
  [
    '(c)(3)(i)',
    5000,
    '1978-01-10',
    '1978-02-10',
    { months: 1 },
    [
      [23, 230.0],
      [1, 280.0],
    ],
    '10.50',
  ],
  [
    '(c)(3)(ii)',
    200,
    '1978-04-03',
    '1978-04-11',
    { days: 14 },
    [
      [19, 9.5],
      [1, 30.0],
    ],
    '12.22',
  ],
  [
    '(c)(4)(i)',
    5000,
    '1978-01-10',
    '1978-02-10',
    { months: 1 },
    [
      [1, 250.0],
      [22, 230.0],
      [1, 280.0],
    ],
    '10.90',
  ],
  [
    '(c)(4)(ii)',
    8000,
    '1978-01-10',
    '1978-03-01',
    { months: 2 },
    [
      [1, 449.36],
      [18, 465.0],
      [1, 200.0],
    ],
    '7.30',
  ],
];

/**
 * The European Commission's examples of the APRC (January 2015): 200,000 lent, with a fee of 4,000. Where an example
 * gives only its first interval, the dates here are chosen to have it.
 */
const COMMISSION = [
  ['1', '2015-01-01', '2015-02-01', 1, [[240, 1432.86]], '6.434412'],
  ['2.1', '2012-01-12', '2012-02-15', 1, [[240, 1433.57]], '6.434185'],
  ['2.2', '2013-01-12', '2013-02-15', 1, [[240, 1433.56]], '6.434111'],
  ['2.3', '2012-01-12', '2012-02-15', 12, [[20, 16541.86]], '6.282070'],
  ['3', '2015-01-01', '2015-02-01', 1, [[240, 1449.53]], '6.588554'],
  ['4', '2015-01-01', '2015-02-01', 1, [[240, 1599.53]], '7.946625'],
  [
    '6',
    '2015-01-01',
    '2015-02-01',
    1,
    [
      [239, 1432.86],
      [1, 1532.86],
    ],
    '6.436359',
  ],
  [
    '7',
    '2015-01-01',
    '2015-02-01',
    1,
    [
      [179, 1199.1],
      [1, 143296.79],
    ],
    '6.409523',
  ],
  [
    '8',
    '2015-01-01',
    '2015-02-01',
    1,
    [
      [239, 1166.67],
      [1, 201166.67],
    ],
    '7.430479',
  ],
  [
    '11',
    '2015-01-01',
    '2015-02-01',
    1,
    [
      [220, 1500.0],
      [1, 407.7],
    ],
    '6.452756',
  ],
  ['18.1', '2015-01-01', '2015-01-15', 1, [[240, 1429.01]], '6.435937'],
  [
    '20',
    '2015-01-01',
    '2015-02-01',
    1,
    [
      [24, 1319.91],
      [216, 1423.41],
    ],
    '6.190654',
  ],
];

/** The Commission's guidelines on Directive 2008/48/EC, SWD(2012) 128: months, odd days, and the length of their year. */
const INTERVALS = [
  ['2012-01-12', '2012-03-15', [2, 3, 365]],
  ['2013-01-12', '2013-02-15', [1, 3, 366]],
  ['2013-02-25', '2013-03-28', [1, 3, 366]],
  ['2013-02-26', '2013-03-29', [1, 2, 366]],
  ['2012-02-26', '2012-03-29', [1, 3, 366]],
  ['2012-12-01', '2013-02-02', [2, 1, 366]],
];

function flowsOf(first, { months, days }, runs) {
  const from = parseDay(first);
  return runs
    .flatMap(([count, amount]) => Array(count).fill(amount))
    .map((amount, index) => ({
      day: months ? addMonths(from, index * months) : from + index * days,
      amount,
    }));
}

const on = (day, amount) => ({ day: parseDay(day), amount });

describe('yearly rates', () => {
  it("give Regulation Z's published APRs", () => {
    for (const [name, advance, day, first, period, runs, apr] of REGULATION_Z)
      expect(formatYield(nominalApr(on(day, advance), flowsOf(first, period, runs))), name).to.equal(apr);
  });

  it('give its example (c)(1)(iii) once told the times, since no loan here is paid twice a month', () => {
    const flows = Array.from({ length: 24 }, (_, periods) => ({ periods, fraction: 6 / 15, amount: 219.17 }));
    expect(formatYield(24 * ratePerPeriod(5000, flows))).to.equal('10.34');
  });

  it("give the Commission's published APRCs, to six decimals", () => {
    for (const [name, day, first, months, runs, apr] of COMMISSION)
      expect(formatYield(effectiveApr(on(day, 196_000), flowsOf(first, { months }, runs)), 6), name).to.equal(
        apr,
      );
  });

  it("count intervals as the Commission's guidelines do", () => {
    for (const [from, to, expected] of INTERVALS)
      expect(Object.values(intervalOf(parseDay(from), parseDay(to), { months: 1 })), from).to.eql(expected);
  });

  it('give the second example of the curo library, whose fee comes with the first payment', () => {
    const flows = flowsOf('2026-02-05', { months: 1 }, [
      [1, 1757],
      [5, 1707],
    ]);
    expect(formatYield(effectiveApr(on('2026-01-05', 10_000), flows))).to.equal('10.45');
  });

  it('differ from the first example for Directive 98/7/EC, which counted 546 days where today we count 18 months', () => {
    expect(formatYield(ratePerPeriod(1000, [{ periods: 546 / 365, amount: 1200 }]))).to.equal('12.96');
    expect(formatYield(effectiveApr(on('1994-01-01', 1000), [on('1995-07-01', 1200)]))).to.equal('12.92');
  });

  it('are zero for free credit, and absent where nothing is repaid', () => {
    const flows = flowsOf('2026-02-28', { months: 1 }, [[10, 100]]);
    expect(formatYield(effectiveApr(on('2026-01-31', 1000), flows))).to.equal('0.00');
    expect(effectiveApr(on('2026-01-31', 1000), [])).to.equal(null);
  });
});
