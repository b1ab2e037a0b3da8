import { expect } from 'chai';
import { tick } from '#src/postgres/timeline/tick.js';
import { Calendar } from '#src/values/calendar/calendar.js';
import { parseDay } from '#src/values/calendar/day.js';
import { command, rows } from '../support/bank.js';
import { seenWith, settle, settledBank, useBanks } from '../support/stepping.js';

describe('processes with different zone data', () => {
  const place = useBanks();
  let wall;
  const turnTo = (time) => (wall = Date.parse(time));
  const starts = async (bank) =>
    (await rows(bank, "select at from bank.events where kind = 'day' order by id")).map(({ at }) =>
      new Date(at).toISOString().slice(0, 13),
    );

  /** A bank in UTC, and the same bank in a process that believes its zone to be another. */
  async function twoViews(belief) {
    turnTo('2026-04-01T12:00Z');
    const bank = await settledBank(seenWith(place.banks, { wall: () => wall }), {
      clock: 'wall',
      start: '2026-04-01',
      end: undefined,
      products: { saver: { rules: 'savings', rate: '3.65' } },
      accounts: [{ account: 'a', product: 'saver', balance: '10000' }],
    });
    return [bank, { ...bank, calendar: new Calendar(belief) }];
  }

  it("take payments until the stored midnight, though one's own has passed", async () => {
    const [bank, early] = await twoViews('Etc/GMT-1');
    turnTo('2026-04-01T23:30Z');
    await command(early, 'payment', { to: 'a', amount: '1' });
    await settle(early);
    expect(await starts(bank)).to.eql(['2026-04-01T00']);
  });

  it("run the pass of the day that was started, though one's own has not begun", async () => {
    const [bank, late] = await twoViews('Etc/GMT+1');
    turnTo('2026-04-02T00:30Z');
    await tick(bank);
    await settle(late);
    expect(await rows(bank, 'select max(day) as day from bank.positions')).to.eql([
      { day: parseDay('2026-04-02') },
    ]);
  });

  it('agree on every past day, whichever of them started it', async () => {
    const [bank, late] = await twoViews('Etc/GMT+1');
    turnTo('2026-04-03T12:00Z');
    await settle(late);
    turnTo('2026-04-05T12:00Z');
    await settle(bank);
    const stored = ['2026-04-01T00', '2026-04-02T00', '2026-04-03T01', '2026-04-04T01', '2026-04-05T00'];
    expect(await starts(bank)).to.eql(stored);
    const opened = await seenWith(place.banks, {}).byId(bank.id);
    for (const { calendar } of [bank, opened])
      expect(calendar.dayOf(Date.parse('2026-04-03T00:30Z'))).to.equal(parseDay('2026-04-02'));
  });
});
