import { expect } from 'chai';
import { baselSizes, bucketEnds, bucketOf, BUCKETS, floored, shockAt } from '#src/analysis/risk/basel.js';
import { SHOCKS } from '#src/analysis/risk/pack.js';
import { parseDay } from '#src/values/calendar/day.js';

describe("Basel's shocks", () => {
  it("give the standard's worked example at 3.5 years (SRP31.92)", () => {
    const inBasisPoints = (name) => (100 * shockAt(baselSizes('JPY'), name, 3.5)).toFixed(1);
    expect(SHOCKS.map(inBasisPoints)).to.eql(['100.0', '-100.0', '25.4', '-1.6', '41.7', '-41.7']);
  });

  it('stop at a floor that rises to zero, and leave a rate that is already below it', () => {
    expect(floored('none', 1, -3, 10)).to.equal(-3);
    expect(floored('eu', 1, -3, 10)).to.be.closeTo(-2.2, 1e-12);
    expect(floored('pra', 1, -3, 10)).to.equal(-1.5);
    expect(floored('pra', 1, -3, 30)).to.equal(-1);
    expect([-3, 0, 0.25].map((move) => floored('pra', -2, move, 1))).to.eql([0, 0, 0.25]);
  });

  it('have 19 buckets, each of which includes its last day', () => {
    const ends = bucketEnds(parseDay('2026-01-31'));
    const days = [
      '2026-01-31',
      '2026-02-01',
      '2026-02-02',
      '2026-02-28',
      '2026-03-01',
      '2046-01-31',
      '2046-02-01',
    ];
    expect(BUCKETS).to.have.length(19);
    expect(days.map((day) => BUCKETS[bucketOf(ends, parseDay(day))].name)).to.eql([
      'overnight',
      'overnight',
      '1d-1m',
      '1d-1m',
      '1m-3m',
      '15y-20y',
      'over-20y',
    ]);
  });
});
