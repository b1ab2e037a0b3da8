import { execFile } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { Unreadable } from '#src/scenario/files/findings.js';
import { NO_RESULT, openWorkbook } from '#src/scenario/files/workbook.js';
import { all, save } from '../../support/scenario-files.js';
import { dated, formatted, partsOf, raw, workbookOf, zipOf } from '../../support/workbook.js';

const SHEET = 'xl/worksheets/sheet1.xml';

const pathOf = (bytes) => join(dirname(save({}, { 'book.xlsx': bytes })), 'book.xlsx');
const open = (bytes) => openWorkbook({ path: pathOf(bytes), name: 'book.xlsx' });
const recordsOf = async (bytes, headerLine) => all((await open(await bytes))[0].records(headerLine));

async function expectCells(cases, options) {
  const records = await recordsOf(workbookOf({ Data: cases.map(([cell]) => [cell]) }, options));
  expect(records.map(({ cells }) => cells[0])).to.eql(cases.map(([, text]) => text));
}

async function refusalOf(promise) {
  const error = await promise.then(
    () => expect.fail('it was read'),
    (thrown) => thrown,
  );
  if (!(error instanceof Unreadable)) throw error;
  return `${error.place}: ${error.message}`;
}

/** Reads each workbook in a process with a heap of 64 MB, keeping each row's first cell. */
async function readInSmallHeap(paths) {
  const program = `
    import { openWorkbook } from '#src/scenario/files/workbook.js';
    for (const path of process.argv.slice(1)) {
      try {
        const [ids, [sheet]] = [[], await openWorkbook({ path, name: path })];
        for await (const records of sheet.records()) for (const { cells } of records) ids.push(cells[0]);
        console.log(ids.length, 'rows');
      } catch (error) {
        console.log(error.message);
      }
    }`;
  const flags = ['--max-old-space-size=64', '--input-type=module', '-e', program];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, ...paths]);
  return stdout.trimEnd().split('\n');
}

describe("a workbook's cells", () => {
  it('have the 15 digits that a spreadsheet shows, whatever their format rounds to', () =>
    expectCells([
      [-(0.1 + 0.2) - 29.8, '-30.1'],
      [raw('><v>1234.5599999999999</v>'), '1234.56'],
      [raw('><v>4.4999999999999998E-2</v>'), '0.045'],
      [raw('><v>1E-7</v>'), '0.0000001'],
      [raw('><v>100.0</v>'), '100'],
      [raw('><v>12345678901234567</v>'), '12345678901234567'],
      [formatted(1234.56, '"£"#,##0;[Red]\\-"£"#,##0'), '1234.56'],
      [formatted(36, '0 "months"'), '36'],
      [formatted(4711, '00000000'), '00004711'],
      [formatted(350, '0.00 "DR";0.00 "CR"'), '350 DR'],
      [formatted(-350, '0.00 "DR";0.00 "CR"'), '350 CR'],
    ]));

  it('are percents only where the format multiplies by a hundred', () =>
    expectCells([
      [formatted(0.0435, 10), '4.35%'],
      [formatted(0.07, '0.000%'), '7%'],
      [formatted(4.35, '0.00"%"'), '4.35'],
      [formatted(4.35, '0.00\\%'), '4.35'],
    ]));

  for (const date1904 of [false, true]) {
    it(`are the same dates and times in the ${date1904 ? 1904 : 1900} date system`, () =>
      expectCells(
        [
          [dated('2026-01-05'), '2026-01-05'],
          [dated('1993-03-01', '[$-809]dd\\ mmm\\ yy;@'), '1993-03-01'],
          [dated('2026-01-05T09:30:07', 22), '2026-01-05T09:30:07'],
          [dated('2026-01-05T23:59:59', 'mm/dd/yyyy'), '2026-01-05T23:59:59'],
          [raw(' t="d"><v>2026-01-05T00:00:00Z</v>'), '2026-01-05'],
          [formatted(0.5, 20), '12:00:00'],
          [formatted(0, 14), '0'],
          [formatted(20260105, 14), '20260105'],
        ],
        { date1904 },
      ));
  }

  it("give a formula's saved result, and never take a missing one for nothing", async () => {
    await expectCells([
      [raw('><f>1+2</f><v>3</v>'), '3'],
      [raw('><f>1-1</f><v>0</v>'), '0'],
      [raw(' t="str"><f>A1&amp;"x"</f><v>3x</v>'), '3x'],
      [raw(' t="e"><f>1/0</f><v>#DIV/0!</v>'), '#DIV/0!'],
      [raw('><f>1+2</f><v/>'), NO_RESULT],
    ]);
    await expectCells([[raw('><f>1+2</f><v>0</v>'), NO_RESULT]], {
      properties: '<calcPr fullCalcOnLoad="1"/>',
    });
  });

  for (const inline of [false, true]) {
    it(`keep ${inline ? 'inline' : 'shared'} text whole, across the pieces that it is read in`, () => {
      const names = Array.from({ length: 3000 }, (_, index) => `Zoë <日本> & ${index}`);
      const runs = raw(' t="inlineStr"><is><r><t>An</t></r><r><t>na</t></r><rPh><t>ana</t></rPh></is>');
      const cases = [
        [' 007 ', '007'],
        ['a_x000D_b', 'a\rb'],
        [runs, 'Anna'],
        [raw(' t="b"><v>1</v>'), 'true'],
      ];
      return expectCells([...cases, ...names.map((name) => [name, name])], { inline });
    });
  }
});

describe("a workbook's sheets", () => {
  it('come in order, with blank rows left out and short rows filled', async () => {
    const rows = [['Title'], [], ['a', 'b', 'c'], [null, 1], ['']];
    const sheets = await open(await workbookOf({ 'P&L': rows, Codes: { rows: [], hidden: true } }));
    expect(sheets.map(({ name, hidden }) => [name, hidden])).to.eql([
      ['P&L', false],
      ['Codes', true],
    ]);
    expect(await all(sheets[0].records())).to.eql([
      { line: 1, cells: ['Title'], numbers: [] },
      { line: 3, cells: ['a', 'b', 'c'], numbers: [] },
      { line: 4, cells: ['', '1', ''], numbers: [1] },
    ]);
  });

  it('may have prefixed tags, and rows and cells that give no place', async () => {
    const row = '<x:row><x:c/><x:c><x:v>2</x:v></x:c></x:row>';
    const xml = `\uFEFF<?xml version="1.0"?>\n<x:worksheet xmlns:x="x"><x:sheetData>\n${row}\n${row}</x:sheetData></x:worksheet>`;
    const records = await recordsOf(zipOf({ ...partsOf({ Data: [] }), [SHEET]: xml }));
    expect(records.map(({ line, cells }) => [line, ...cells])).to.eql([
      [1, '', '2'],
      [2, '', '2'],
    ]);
  });

  it('may merge a title, but not a value down the rows that share it', async () => {
    const rows = [['Title'], [], ['account', 'rate'], ['a', 4], ['b']];
    expect(await recordsOf(workbookOf({ Data: { rows, merged: ['A1:B2'] } }), 3)).to.have.length(4);
    expect(await refusalOf(recordsOf(workbookOf({ Data: { rows, merged: ['B4:B5'] } }), 3))).to.include(
      'book.xlsx, sheet Data: line 4, column 2: cells B4:B5 are merged',
    );
  });
});

describe('a large sheet', () => {
  it('leaves none of itself in memory with the ids that its reader keeps', async () => {
    const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
    const row = Buffer.from(`<row>${text('GB00ACCT10000001')}${text('x'.repeat(10_000))}</row>`);
    const sheet = Readable.from(['<a>', ...Array(10_000).fill(row), '</a>']);
    const path = pathOf(await zipOf({ ...partsOf({ Data: [] }), [SHEET]: sheet }, { compressionLevel: 1 }));
    expect(await readInSmallHeap([path])).to.eql(['10000 rows']);
  });
});

describe('a workbook that cannot be read', () => {
  const parts = partsOf({ Data: [['amount'], [1234]] });

  it('is refused if it is cut short, altered or another kind of archive', async () => {
    const stored = await zipOf(parts, { compress: false });
    const altered = Buffer.from(stored.toString('latin1').replace('<v>1234', '<v>9234'), 'latin1');
    expect(await refusalOf(recordsOf(altered))).to.include('is damaged');
    expect(await refusalOf(recordsOf(stored.subarray(0, -40)))).to.include('cannot be read as a workbook');
    const unfinished = zipOf({ ...parts, [SHEET]: parts[SHEET].replace('</sheetData></worksheet>', '') });
    expect(await refusalOf(recordsOf(unfinished))).to.include('cannot be read as a workbook');
    expect(await refusalOf(recordsOf(zipOf({ 'a.csv': 'a' })))).to.include('is not an .xlsx workbook');
  });

  it('is refused past each limit on its size, in a process with a heap of 64 MB', async () => {
    const repeated = (start, piece, mb) =>
      Readable.from([start, ...Array(mb).fill(Buffer.from(piece.repeat(1e6 / piece.length)))]);
    const withPart = (name, part) => zipOf({ ...parts, [name]: part }, { compressionLevel: 1 });
    const declaring = (size, bytes) => {
      // The directory is at the end, and an entry's unpacked size is 22 bytes before its name.
      bytes.writeUInt32LE(size, bytes.lastIndexOf(SHEET) - 22);
      return bytes;
    };
    const packed = pathOf('PK\x03\x04');
    truncateSync(packed, 101e6);
    const cases = [
      [packed, 'limit of 100 MB;'],
      [pathOf(declaring(1.1e9, await zipOf(parts))), '1000 MB for a sheet, unpacked'],
      [pathOf(declaring(1000, await withPart(SHEET, repeated('<a>', '<bc/>', 5)))), 'too many bytes'],
      [
        pathOf(await withPart('xl/sharedStrings.xml', repeated('<sst>', '<si/>', 101))),
        '100 MB for its text',
      ],
      [pathOf(await withPart(SHEET, repeated('<c><v>', '1', 80))), '1 MB for a cell'],
      [pathOf(await withPart(SHEET, repeated('<a>', '<ab>', 80))), 'nested too deeply'],
      [pathOf(await withPart(SHEET, '<a><row r="1048577"/></a>')), '1048576 rows'],
      [pathOf(await withPart(SHEET, '<row><c r="XFD1"><v>1</v></c></row>')), '500 columns'],
    ];
    const outcomes = await readInSmallHeap(cases.map(([path]) => path));
    cases.forEach(([, text], index) => expect(outcomes[index]).to.include(text));
  });
});
