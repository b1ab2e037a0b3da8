import { expect } from 'chai';
import { BusinessDays, ROLLS } from '#src/values/calendar/business-days.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';

const days = new BusinessDays(['2027-03-26', '2027-03-29', '2027-05-31'].map(parseDay));

describe('business days', () => {
  it('roll a date over weekends and holidays by each convention', () => {
    const rolled = (date) => ROLLS.map((roll) => formatDay(days.roll(parseDay(date), roll)).slice(5));
    expect(rolled('2027-03-25')).to.eql(['03-25', '03-25', '03-25', '03-25']);
    expect(rolled('2027-03-27')).to.eql(['03-27', '03-30', '03-25', '03-30']);
    expect(rolled('2027-05-29')).to.eql(['05-29', '06-01', '05-28', '05-28']);
    expect(rolled('1969-12-28')).to.eql(['12-28', '12-29', '12-26', '12-29']);
  });
});
