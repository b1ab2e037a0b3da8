import { expect } from 'chai';
import { readCurve } from '#src/analysis/risk/curve-input.js';
import { discountFactor, formatTenor, parseTenor, zeroRate } from '#src/analysis/risk/curve.js';
import { documentOf, readDocument } from '#src/scenario/document.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { save } from '../../support/scenario-files.js';
import { dated, workbookOf } from '../../support/workbook.js';

async function read(curve, files = {}, day = '2026-05-06') {
  return readCurve(await readDocument(save(JSON.stringify({ curve }), files)), parseDay(day));
}

const readCsv = (csv, options = {}) => read({ file: 'c.csv', ...options }, { 'c.csv': csv });
const pairs = ({ points }) => points.map(({ years, rate }) => `${formatTenor(years)} ${rate}`).join(', ');
const failure = (reading) => reading.then(pairs, (error) => error.lines.join('\n'));

describe('a curve', () => {
  it('is linear between its tenors, and flat beyond them', async () => {
    const curve = await read({ '10y': 4.5, '1y': 4, '5y': '3.6' });
    const rates = [0, 1, 3, 5, 7.5, 10, 40].map((years) => Number(zeroRate(curve, years).toFixed(12)));
    expect(rates).to.deep.equal([4, 4, 3.8, 3.6, 4.05, 4.5, 4.5]);
    expect(zeroRate(await read({ '2y': -0.5 }), 30)).to.equal(-0.5);
  });

  it('compounds continuously', () => {
    expect(discountFactor(4, 5)).to.be.closeTo(0.818730753, 1e-9);
  });

  it('counts a month as a twelfth of a year, and a day as a 365th', () => {
    const tenors = ['O/N', '1d', '2w', '6M', '18 months', '1.5y', '30 Yr'].map((text) => parseTenor(text));
    expect(tenors.map(formatTenor)).to.deep.equal(['1d', '1d', '14d', '6m', '18m', '18m', '30y']);
  });

  for (const [curve, cause] of [
    [undefined, "must be a file's name, or a map"],
    [{}, "must be a file's name, or a map"],
    [{ 5: 4 }, '"5" is not a tenor'],
    [{ '1y': 'high' }, '"high" is not a number'],
    [{ '1y': 425 }, 'give the rate in percent'],
    [{ '1y': 4, '12m': 5 }, 'the tenor 1y already has the rate 4'],
    ['absent.csv', 'does not exist'],
    [{ file: 'c.csv', where: { a: 'b' } }, 'is an unknown key'],
  ]) {
    it(`refuses ${JSON.stringify(curve)}`, async () => {
      expect(await failure(read(curve))).to.include(cause);
    });
  }

  it('may name no file in a request', async () => {
    expect(await failure(readCurve(documentOf({ curve: 'c.csv' }), 0))).to.include('no file may be named');
  });
});

describe('a curve in a file', () => {
  for (const [form, csv, options] of [
    ['with a header', 'tenor,rate\n6m,4\n10y,4.5\n'],
    ['with none', '10y,4.5\n6m,4'],
    [
      'under a title, with a footnote',
      'Sterling curve\nAs of,2026-05-01\n\nTerm,Zero rate\n6m,4%\n\n10y,4.5%\nSource: treasury\n',
    ],
    ['with semicolons and decimal commas', 'Jahre;Zins\n0,5;4,0\n10;4,5\n'],
    ['with the rate first', 'rate,months\n4,6\n4.5,120\n'],
    ['in plain years', 'tenor,rate\n0.5,4\n10,4.5\n'],
    ['beside other rates', 'tenor,par rate,zero rate,discount factor\n6m,3.9,4,0.98\n10y,4.4,4.5,0.64\n'],
    ['in basis points', 'tenor,rate (bps)\n6m,400\n10y,450\n'],
    ['in fractions, once told', 'tenor,rate\n6m,0.04\n10y,0.045\n', { rate_unit: 'fraction' }],
    ['with its date last, after remarks', 'Remarks,6m,10y,Date\nfinal,4,4.5,2026-05-05\n'],
    ['with a row for each day', 'Date,6 Mo,10 Yr\n13/05/2026,5,5\n05/05/2026,4,4.5\n01/05/2026,3,3\n'],
  ]) {
    it(`is read ${form}`, async () => {
      expect(pairs(await readCsv(csv, options))).to.equal('6m 4, 10y 4.5');
    });
  }

  for (const [csv, cause] of [
    ['tenor,rate\n1,4\n12,4.5\n', 'line 2: the tenor "1" has no unit'],
    ['tenor,rate\n1y,0.04\n10y,0.045\n', 'give rate_unit: fraction if it means 4.5%'],
    ['tenor,rate\n1y,\n5y,4\n', 'line 2: has no rate'],
    ['tenor,rate\n1y,4\n5x,4\n', 'line 3: "5x" is not a tenor'],
    ['tenor,rate\n1y,4\n5y,4,5\n', 'line 3: has more cells'],
    ['tenor,forward rate\n1y,4\n', 'a curve needs zero (spot) rates'],
    ['tenor,GBP,EUR\n1y,4,2\n', 'cannot tell which columns'],
    ['Date,1y,2y\n04/05/2026,4,5\n', 'is ambiguous'],
    ['tenor,rate\n', 'found no row with a tenor and a rate'],
  ]) {
    it(`says "${cause}"`, async () => {
      expect(await failure(readCsv(csv))).to.include(cause);
    });
  }
});

describe("a workbook laid out as the Bank of England's", () => {
  const sheet = (title, tenors, rate) => [
    [null, title],
    ['Maturity'],
    ...tenors,
    ['#VALUE!'],
    [dated('2026-05-01'), null, rate, rate + 0.25],
    [dated('2026-05-04')],
    [dated('2026-05-05'), rate + 1, rate + 1.25, rate + 1.5],
  ];
  const short = [
    ['months:', 1, 2, 3],
    ['years:', 0.08333333, 0.16666666, 0.24999999],
  ];
  const whole = [['years:', 0.5, 1, 1.5]];
  async function readOn(day, options) {
    const book = await workbookOf({
      info: [['Bank of England UK yield curve data']],
      '1. fwds, short end': sheet('UK instantaneous nominal forward curve, short end', short, 1),
      '2. fwd curve': sheet('UK instantaneous nominal forward curve', whole, 2),
      '3. spot, short end': sheet('UK nominal spot curve, short end', short, 3),
      '4. spot curve': sheet('UK nominal spot curve', whole, 4),
    });
    return read({ file: 'glc.xlsx', ...options }, { 'glc.xlsx': book }, day);
  }

  it("gives the spot curve of the bank's day", async () => {
    const curve = await readOn('2026-05-05');
    expect(pairs(curve)).to.equal('6m 5, 1y 5.25, 18m 5.5');
    expect(curve.source).to.match(/glc\.xlsx, sheet 4\. spot curve$/);
  });

  it('gives the last curve before a holiday, without the tenors that it lacks', async () => {
    const curve = await readOn('2026-05-04');
    expect([formatDay(curve.day), pairs(curve)]).to.deep.equal(['2026-05-01', '1y 4, 18m 4.25']);
  });

  it('never gives a later curve', async () => {
    expect(await failure(readOn('2026-04-30'))).to.include('2026-04-30; its first is for 2026-05-01');
  });

  it('gives the short end when asked, but never forward rates', async () => {
    expect(pairs(await readOn('2026-05-05', { sheet: '3. spot, short end' }))).to.equal(
      '1m 4, 2m 4.25, 3m 4.5',
    );
    expect(await failure(readOn('2026-05-05', { sheet: '2. fwd curve' }))).to.include(
      'needs zero (spot) rates',
    );
  });
});
