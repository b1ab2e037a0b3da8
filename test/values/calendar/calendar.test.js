import { expect } from 'chai';
import { Calendar } from '#src/values/calendar/calendar.js';
import { cycleStart, CYCLES, endsCycle } from '#src/values/calendar/cycle.js';
import { addMonths, formatDay, formatInstant, monthsSince, parseDay } from '#src/values/calendar/day.js';

describe('days', () => {
  it('have anniversaries that clamp and never drift', () => {
    const anchor = parseDay('2024-01-31');
    const days = [1, 2, 3, 13].map((months) => addMonths(anchor, months));
    expect(days.map(formatDay)).to.deep.equal(['2024-02-29', '2024-03-31', '2024-04-30', '2025-02-28']);
    expect(days.map((day) => monthsSince(anchor, day))).to.deep.equal([1, 2, 3, 13]);
    expect(days.map((day) => monthsSince(anchor, day - 1))).to.deep.equal([0, 1, 2, 12]);
  });

  it('are refused unless the calendar has them', () => {
    for (const text of ['2025-02-29', '2026-13-01', '2026-04-31', '0026-01-01', '2026-1-1']) {
      expect(() => parseDay(text), text).to.throw(RangeError);
    }
  });

  it('fall in calendar cycles', () => {
    const starts = CYCLES.map((cycle) => formatDay(cycleStart(cycle, parseDay('2026-05-17'))));
    expect(starts).to.deep.equal(['2026-05-17', '2026-05-01', '2026-04-01', '2026-01-01']);
    expect(CYCLES.map((cycle) => endsCycle(cycle, parseDay('2026-06-30')))).to.deep.equal([
      true,
      true,
      true,
      false,
    ]);
  });
});

describe('a calendar', () => {
  for (const [what, zone, day, start] of [
    ['in summer time', 'Europe/London', '2026-07-01', '2026-06-30T23:00:00.000Z'],
    ['after a 25-hour day', 'Europe/London', '2026-10-26', '2026-10-26T00:00:00.000Z'],
    ['where midnight is skipped', 'America/Sao_Paulo', '2018-11-04', '2018-11-04T03:00:00.000Z'],
    ['far east', 'Pacific/Kiritimati', '2026-01-01', '2025-12-31T10:00:00.000Z'],
    ['far west', 'Pacific/Pago_Pago', '2026-01-01', '2026-01-01T11:00:00.000Z'],
  ]) {
    it(`starts a day at its first instant ${what}`, () => {
      const calendar = new Calendar(zone);
      const instant = calendar.startOf(parseDay(day));
      expect(formatInstant(instant)).to.equal(start);
      expect([calendar.dayOf(instant), calendar.dayOf(instant - 1) + 1].map(formatDay)).to.deep.equal([
        day,
        day,
      ]);
    });
  }

  const london = new Calendar('Europe/London');

  for (const [text, instant] of [
    ['2026-07-01 09:30', '2026-07-01T08:30:00.000Z'],
    ['2026-07-01T09:30:00.5-05:30', '2026-07-01T15:00:00.500Z'],
    ['2026-03-29T01:30', '2026-03-29T01:30:00.000Z'],
    ['2026-10-25T01:30', '2026-10-25T00:30:00.000Z'],
  ]) {
    it(`reads ${text} in London as ${instant}`, () =>
      expect(formatInstant(london.parseInstant(text))).to.equal(instant));
  }

  it('keeps the local time when it adds days across a change of the clocks', () => {
    const later = (text, days) => formatInstant(london.addDays(london.parseInstant(text), days));
    expect(later('2026-03-20T12:00', 14)).to.equal('2026-04-03T11:00:00.000Z');
    expect(later('2026-10-25T12:00', -1)).to.equal('2026-10-24T11:00:00.000Z');
  });

  it('refuses a zone or a time that does not exist', () => {
    expect(() => new Calendar('Europe/Atlantis')).to.throw(RangeError);
    expect(() => london.parseInstant('2026-01-01T24:00')).to.throw(RangeError);
  });
});
