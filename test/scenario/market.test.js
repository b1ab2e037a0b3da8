import { expect } from 'chai';
import { formatInstant } from '#src/values/calendar/day.js';
import { formatRate } from '#src/values/money/rate.js';
import { expectErrors, load, loadFile } from '../support/scenario-files.js';

const shown = ({ publications }) =>
  publications.map(({ at, rate }) => `${formatInstant(at)} ${formatRate(rate)}`);

describe('a market series', () => {
  const FILES = {
    'newest first, quoted, with two-digit years':
      '"Changed","Rate"\n"03 Feb 25","-0.50"\n"20 Jan 25","4.125"',
    'with a row for every day': 'day,X1\r\n2025-01-20,4.125\r\n2025-01-21,4.125\r\n2025-02-03,-0.5\r\n',
    'with missing values':
      'DATE,X\n2025-01-01,.\n2025-01-20,4.125\n2025-01-21,\n2025-01-22,#N/A\n2025-02-03,-.5\n',
    'with no header': '2025-01-20,4.125\n2025-02-03,-0.5\n',
    'under titles, in German':
      'Zinsen\nStand;01.03.2025\n\nSatz;Datum\n4,125 %;20.01.2025\n-0,5 %;03.02.2025\n',
    'among other columns': 'id,area,period,value\n1,UK,2025-01-20,4.125\n2,UK,2025-02-03,-0.5\n',
  };
  for (const [form, csv] of Object.entries(FILES)) {
    it(`loads from a file ${form}`, async () => {
      expect(shown(await loadFile('market', csv))).to.deep.equal([
        '2025-01-20T12:00:00.000Z 4.125',
        '2025-02-03T12:00:00.000Z -0.5',
      ]);
    });
  }

  it("publishes a bare date at noon in the bank's zone", async () => {
    const market = { base: { '2026-07-01': 2, '2026-06-01T09:00': 1, '2026-08-01': '2.0' } };
    expect(shown(await load({ market, time_zone: 'Europe/London' }))).to.deep.equal([
      '2026-06-01T08:00:00.000Z 1',
      '2026-07-01T11:00:00.000Z 2',
    ]);
  });

  it('asks which of several columns is the rate', async () => {
    const csv = 'date,bid,offer\n2025-01-20,4,5\n';
    await expectErrors(loadFile('market', csv), 'give columns: { rate: HEADER }');
    expect((await loadFile('market', csv, { columns: { rate: 'Offer' } })).publications[0].rate).to.equal(
      5_000_000n,
    );
  });

  it('never takes a bad first row for a title', async () => {
    await expectErrors(loadFile('market', 'date,rate\n2025-01-20,four\n2025-02-03,5\n'), 'line 2, column 2');
    await expectErrors(loadFile('market', 'date,rate\nsoon,4\n2025-02-03,5\n'), 'line 2, column 1');
  });

  it('refuses two rates at one instant', () =>
    expectErrors(loadFile('market', 'date,rate\n2025-01-20,4\n2025-01-20,5\n'), 'line 3, column 2'));

  it('must have a value by the start, and is blamed once if unreadable', async () => {
    const products = { tracker: { rules: 'savings', rate: { tracks: 'base' } } };
    await load({ products, market: { base: { '2026-01-01': 1 } } });
    await expectErrors(load({ products, market: { base: { '2026-01-02': 1 } } }), 'no value by 2026-01-01');
    await expectErrors(load({ products, market: { base: 'lost.csv' } }), 'lost.csv does not exist');
  });
});
