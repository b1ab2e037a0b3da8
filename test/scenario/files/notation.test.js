import { expect } from 'chai';
import { formatInstant } from '#src/values/calendar/day.js';
import { expectErrors, loadFile } from '../../support/scenario-files.js';

async function dates(cells, options) {
  const csv = ['at,to,amount', ...cells.map((cell) => `"${cell}",a,1`)].join('\n');
  const { payments } = await loadFile('payments', csv, options, { start: '1969-01-01' });
  return payments.map(({ at }) => formatInstant(at).replace(/(T00:00)?:00\.000Z$/, ''));
}

async function amounts(cells, { delimiter = ',', currency = 'GBP', ...options } = {}) {
  const rows = [['account', 'product', 'balance'], ...cells.map((cell, n) => [n, 'saver', `"${cell}"`])];
  const csv = rows.map((row) => row.join(delimiter)).join('\n');
  const { openings } = await loadFile('accounts', csv, options, { currency });
  return openings.map(({ balance }) => balance);
}

describe('a column of dates', () => {
  it('reads each usual spelling', async () => {
    const spellings =
      '15 Jan 2026|15-JAN-26|15th January 2026|Jan 15, 2026|Thu, 15 Jan 2026|15.01.2026|15/1/26';
    const cells = [...spellings.split('|'), '2026/1/15', '20260115'];
    expect(await dates(cells)).to.deep.equal(cells.map(() => '2026-01-15'));
  });

  it('reads times and offsets', async () => {
    const cells = [
      '15/01/2026 9:30',
      '15 Jan 2026, 12:05 AM',
      '2026-01-15 1:30 pm UTC',
      '2026-01-15 09:30:00 +0530',
    ];
    const times = ['09:30', '00:05', '13:30', '04:00'];
    expect(await dates(cells)).to.deep.equal(times.map((time) => `2026-01-15T${time}`));
  });

  it('puts two-digit years from 69 in the last century', async () => {
    expect(await dates(['1 Feb 69', '1 Feb 68'])).to.deep.equal(['1969-02-01', '2068-02-01']);
  });

  it('takes its order from any cell, however far down', async () => {
    const unsure = Array.from({ length: 4000 }, () => '01/02/2026');
    expect((await dates([...unsure, '13/02/2026']))[0]).to.equal('2026-02-01');
    expect((await dates([...unsure, '02/13/2026']))[0]).to.equal('2026-01-02');
  });

  it('is refused where it reads both ways, until date_format says which', async () => {
    await expectErrors(
      dates(['01/01/2026', '01/02/2026']),
      'line 3, column 1 (at): "01/02/2026" is ambiguous',
    );
    expect(await dates(['01/02/2026'], { date_format: 'MM/DD/YYYY' })).to.deep.equal(['2026-01-02']);
    expect(await dates(['01/02/2026'], { date_format: '%d/%m/%Y' })).to.deep.equal(['2026-02-01']);
    await expectErrors(dates(['26-01-15']), 'could start or end with its year');
    expect(await dates(['26-01-15'], { date_format: 'YY-MM-DD' })).to.deep.equal(['2026-01-15']);
  });

  it('is refused where it mixes orders, or names no day', async () => {
    await expectErrors(dates(['13/01/2026', '01/13/2026']), 'another order of day and month than line 2 has');
    await expectErrors(dates(['30/02/2026', '46037', '15 Jan 202']), 'no day 30', 'as dates', 'not a date');
  });
});

describe('a column of amounts', () => {
  it('reads symbols, groups and signs', async () => {
    const positive = [
      '£1,234.50',
      'GBP 1234.5',
      "1'234.50",
      '1 234.50',
      '+1234.500',
      '1.2345E+03',
      '1,234.50 CR',
    ];
    const negative = ['-£1,234.50', '£-1,234.50', '(1,234.50)', '1234.50-', '−1234.50', '1,234.50DR'];
    expect(await amounts(positive)).to.deep.equal(positive.map(() => 123450n));
    expect(await amounts(negative)).to.deep.equal(negative.map(() => -123450n));
    expect(await amounts(['12,34,567.00', '9,000,000,000,000.01'])).to.deep.equal([
      123456700n,
      900000000000001n,
    ]);
  });

  it('takes its decimal mark from any cell, however far down', async () => {
    const unsure = Array.from({ length: 5000 }, () => '1.230');
    expect((await amounts([...unsure, '0,50 €'], { currency: 'EUR' }))[0]).to.equal(123000n);
    expect((await amounts([...unsure, '0.50']))[0]).to.equal(123n);
  });

  it('with nothing to go by, takes only the usual reading that fits the currency', async () => {
    expect(await amounts(['1,234'])).to.deep.equal([123400n]);
    expect(await amounts(['1.234'], { currency: 'KWD' })).to.deep.equal([1234n]);
    await expectErrors(amounts(['1.000']), 'give decimal_mark');
    await expectErrors(amounts(['1,234'], { currency: 'KWD' }), 'give decimal_mark');
    await expectErrors(amounts(['1,000'], { delimiter: ';' }), 'give decimal_mark');
    expect(await amounts(['1.000'], { decimal_mark: ',' })).to.deep.equal([100000n]);
  });

  const BAD = {
    10.005: 'more than 2 decimals',
    '10,50': 'another decimal mark than line 2 has',
    '1,23.50': 'not a number',
    '12.': 'cut short',
    $5: 'not in GBP',
    '5k': 'not a number',
    '--5': 'not a number',
    '1.23E+11': 'may have lost digits',
    10000000000000.01: 'beyond the limit',
  };
  for (const [cell, cause] of Object.entries(BAD)) {
    it(`refuses ${cell}`, () => expectErrors(amounts(['1.50', cell]), cause));
  }
});
