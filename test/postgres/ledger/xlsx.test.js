import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'csv-parse/sync';
import { asWorkbook } from '#src/postgres/exports/xlsx.js';
import { openWorkbook } from '#src/scenario/files/workbook.js';
import { rows, runBank } from '../../support/bank.js';
import { MIXED_BOOK } from '../../support/mixed-book.js';
import { all, save } from '../../support/scenario-files.js';
import { failureOf } from '../../support/waiting.js';
import { daybook, useWeb } from '../../support/web.js';

const folder = dirname(save({}));

async function recordsOf(bytes) {
  const path = join(folder, 'read.xlsx');
  writeFileSync(path, bytes);
  return all((await openWorkbook({ path, name: path }))[0].records());
}

describe('a workbook that Daybook writes', () => {
  it('has numbers and dates as such, and text as it was given', async () => {
    const columns = { id: 'id', amount: 'amount', rate: 'rate', day: 'day', at: 'instant', text: 'text' };
    const texts = ['007', '=1+1', '1E5', '2026-01-02', '<a & "b">', 'x\u0001y\r\nz', '_x0041_', '💷'];
    const figures = [7, '-1234.50', '4.25', '2026-01-31', '2026-01-31T09:30:00.123Z'];
    const chunks = [texts.map((text) => [...figures, text]), [[null, null, null, '1899-05-01', null, null]]];
    const [header, ...records] = await recordsOf(await asWorkbook({ test: { columns, chunks } }));
    expect(header.cells).to.eql(Object.keys(columns));
    expect(records.pop()).to.deep.include({ cells: ['', '', '', '1899-05-01', '', ''], numbers: [] });
    expect(records.map(({ cells }) => cells)).to.eql(
      texts.map((text) => ['7', '-1234.5', ...figures.slice(2), text]),
    );
    for (const { numbers } of records) expect(numbers).to.eql([0, 1, 2, 3, 4]);
  });

  it('is refused, and not cut short, where the rows outgrow a sheet as they come', async () => {
    const columns = { id: 'id' };
    const long = asWorkbook({ long: { columns, chunks: [[[1]], Array(1_048_575).fill([1])] } });
    expect((await failureOf(long)).message).to.include('more than the 1,048,575 rows that fit in a sheet');
  });
});

describe('exports and reports as workbooks', () => {
  const { fleet, web } = useWeb();
  const run = (...words) => daybook({ DATABASE_URL: fleet.url }, ...words, '--bank', 'mixed');
  const download = async (path) =>
    fetch(`${web.url}/v1/banks/mixed${path}`, {
      headers: { authorization: `Bearer ${await web.token('viewer')}` },
    });
  const same = (cell) => (/^-?[\d.]+$/.test(cell) ? Number(cell) : cell.replace(/^'/, ''));
  let bank;
  before(async () => {
    bank = await runBank(fleet.banks, { ...MIXED_BOOK, name: 'mixed' });
  });

  for (const [words, path] of [
    ['export postings', '/exports/postings.xlsx'],
    ['export balances', '/exports/balances.xlsx'],
    ['report income --period quarter', '/reports/income.xlsx?period=quarter'],
    ['report trial-balance', '/reports/trial-balance.xlsx'],
  ]) {
    it(`${words} has the cells of its CSV, on the command line and over HTTP`, async () => {
      const [csv, xlsx] = ['out.csv', 'out.xlsx'].map((name) => join(folder, name));
      await Promise.all([csv, xlsx].map((file) => run(...words.split(' '), '--output', file)));
      const expected = parse(readFileSync(csv)).map((cells) => cells.map(same));
      expect(expected).to.have.length.above(5);
      for (const bytes of [readFileSync(xlsx), Buffer.from(await (await download(path)).arrayBuffer())]) {
        expect((await recordsOf(bytes)).map(({ cells }) => cells.map(same))).to.eql(expected);
      }
    });
  }

  it("gives each account's terms as its rules have them today", async () => {
    const balances = JSON.parse((await run('export', 'balances', '--json')).stdout);
    const terms = Object.fromEntries(
      balances.map((row) => [row.account, [row.rate, row.matures, row.instalment]]),
    );
    // The bond keeps the rate that it opened at, though its series has since doubled.
    expect(terms).to.deep.include({ bond: ['3.65', '2027-01-28', null], current: ['36.5', null, null] });
    expect(terms.loan.slice(0, 2)).to.eql(['14.6', '2027-01-02']);
    expect(terms.loan[2]).to.equal('900.70');
  });

  it('refuses a table that no sheet can take, and writes nothing', async () => {
    await rows(
      bank,
      "insert into bank.refusals (at, ordinal, amount, kind, reason, detail) select now(), n, 1, 'payment', 'no', '' from generate_series(1, 1048575) n",
    );
    const file = join(folder, 'long.xlsx');
    const { code, stderr } = await run('export', 'refusals', '--output', file);
    expect([code, existsSync(file)]).to.eql([2, false]);
    expect(stderr).to.include('refusals has more than the 1,048,575 rows that fit in a sheet; ask for CSV');
    expect((await download('/exports/refusals.xlsx')).status).to.equal(400);
  });
});
