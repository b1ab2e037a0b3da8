import { expect } from 'chai';
import { readScenario } from '#src/scenario/read.js';
import { catalogue, save } from '../support/scenario-files.js';

const EASTER = ['2026-04-03', '2026-04-06'];

const division = (name, dates) => ({
  division: name,
  events: dates.map((date) => ({ title: 'A holiday', date, notes: '', bunting: true })),
});
const GOV_UK = JSON.stringify({
  'england-and-wales': division('england-and-wales', EASTER),
  scotland: division('scotland', ['2026-04-03']),
});

const read = (holidays, files) =>
  readScenario(save({ holidays }, files), catalogue).then(
    ({ definitions }) => definitions.holidays,
    ({ message }) => message,
  );

describe("a scenario's holidays", () => {
  it('are the same from a list, a table and the JSON of GOV.UK', async () => {
    const ways = [
      [[...EASTER.toReversed(), EASTER[0]]],
      ['h.csv', { 'h.csv': 'date\n2026-04-03\n2026-04-06\n' }],
      ['h.txt', { 'h.txt': '2026-04-03\n2026-04-06\n' }],
      ['h.csv', { 'h.csv': 'Bank holidays\n\nName;Date\nGood Friday;3 Apr 2026\nEaster Monday;6 Apr 2026' }],
      [{ file: 'h.csv', date_format: 'DD/MM/YYYY' }, { 'h.csv': 'Date\n03/04/2026\n06/04/2026' }],
      [{ file: 'h.json', division: 'England and Wales' }, { 'h.json': GOV_UK }],
      ['h.json', { 'h.json': JSON.stringify(division('england-and-wales', EASTER)) }],
    ];
    for (const [given, files] of ways) expect(await read(given, files), JSON.stringify(files)).to.eql(EASTER);
  });

  it('are refused with the cause, where they could be misread', async () => {
    const faults = [
      [['2026-02-30'], {}, 'no day 30'],
      ['h.json', { 'h.json': GOV_UK }, 'england-and-wales, scotland'],
      [{ file: 'h.json', division: 'wales' }, { 'h.json': GOV_UK }, 'needs a division'],
      ['h.json', { 'h.json': '{' }, 'is not JSON'],
      ['h.json', { 'h.json': '[1]' }, 'is not as GOV.UK publishes it'],
      ['h.csv', { 'h.csv': 'date\n' }, 'has no dates'],
      ['h.csv', { 'h.csv': 'date\n03/04/2026\n' }, 'date_format'],
      ['none.json', {}, 'does not exist'],
    ];
    for (const [given, files, cause] of faults) expect(await read(given, files)).to.include(cause);
  });
});
