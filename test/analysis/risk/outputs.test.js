import { expect } from 'chai';
import { packPage } from '#src/analysis/risk/outputs/page.js';
import { packWorkbook } from '#src/analysis/risk/outputs/workbook.js';
import { riskSummary } from '#src/cli/risk-summary.js';
import { openWorkbook } from '#src/scenario/files/workbook.js';
import { useRisk } from '../../support/risk.js';
import { all, save } from '../../support/scenario-files.js';

const TITLE = '=1+1 <script>alert(1)</script>';

const BOOK = {
  products: {
    saver: { rules: 'savings', rate: { tracks: 'base' } },
    bond: { rules: 'term_deposit', rate: '5', term_months: 24, apply: 'maturity' },
  },
  accounts: [
    { account: 's', product: 'saver', balance: '100000' },
    { account: 'b', product: 'bond', balance: '400000' },
  ],
};

const REFUSAL = {
  case: 'short_up',
  kind: 'payment',
  reason: 'insufficient_funds',
  count: 3,
  amount: '12.50',
  example: 's',
};

/** Each sheet's rows, as maps from header to text. */
async function sheetsOf(pack) {
  const path = save(await packWorkbook(pack), {}, 'pack.xlsx');
  const sheets = {};
  for (const sheet of await openWorkbook({ path, name: 'pack.xlsx' })) {
    const [header, ...rows] = await all(sheet.records());
    sheets[sheet.name] = rows.map(({ cells }) =>
      Object.fromEntries(header.cells.map((name, index) => [name, cells[index]])),
    );
  }
  return sheets;
}

/** The text of each group of a page's rows: a row of figures, and whatever is said beside it. */
function rowsOf(page) {
  return [...page.matchAll(/<tbody>(.*?)<\/tbody>/gs)].map(([, row]) =>
    row.replaceAll(/(?:<[^>]*>|\s)+/g, ' ').trim(),
  );
}

describe("a risk pack's outputs", () => {
  const { packOf } = useRisk();
  let pack;

  before(async () => {
    pack = await packOf(BOOK, {
      title: TITLE,
      curve: { '1y': '0' },
      tier_1: '100000',
      behaviour: { bond: { attrition: 0 } },
    });
  });

  it('give the figures of the pack in a workbook', async () => {
    const sheets = await sheetsOf(pack);
    expect(sheets.Summary[0]).to.include({ Case: 'Base', 'Economic value': '-40000' });
    expect(Number(sheets.Summary[2]['Change in value'])).to.equal(Number(pack.eve_change.parallel_down));
    // 440,000 is due in two years, and 2.75 points less makes that 24,877.87 dearer.
    expect(sheets['Outlier tests'][0]).to.include({
      'Worst shock': 'Parallel down',
      Loss: '24877.87',
      Result: 'Outlier',
    });
    expect(sheets['Gap by product'].at(-1)).to.include({
      Bucket: '18m-2y',
      Principal: '-400000',
      Interest: '-40000',
    });
    expect([sheets.Gap.length, sheets.Ladder.length, sheets.Bridge.length]).to.deep.equal([19, 19, 6]);
    expect(sheets.Curve[0]).to.include({ Tenor: '1y', 'Parallel up (%)': '2.75' });
  });

  it('say beside a figure which of its assumptions were left to a default, and only those', async () => {
    const sheets = await sheetsOf(pack);
    const beside = (sheet, product) =>
      sheets[sheet].find((row) => row.Product === product)['Left to a default'];
    expect(beside('Value by product', 'saver')).to.include('reprices overnight');
    expect(beside('Value by product', 'bond')).to.equal('');
    expect(beside('Income by product', 'saver')).not.to.include('overnight');
    expect(sheets.Gap[0]['Left to a default']).to.match(/saver \(.*reprices overnight/);
    expect(rowsOf(packPage(pack)).find((row) => row.startsWith('saver'))).to.match(
      /Left to a default: .*overnight$/,
    );
    const lines = riskSummary(pack);
    expect(lines[lines.findIndex((line) => line.startsWith('saver')) + 1]).to.include('reprices overnight');
  });

  it('list every assumption, note and refusal', async () => {
    const full = { ...pack, refusals: [REFUSAL], notes: ['Mind the gap.'] };
    const [sheets, page] = [await sheetsOf(full), packPage(full)];
    expect(sheets.Assumptions.map((row) => row.Assumption)).to.deep.equal(
      pack.assumptions.map(({ text }) => text),
    );
    for (const { text } of pack.assumptions) expect(page.replaceAll('&#39;', "'")).to.include(text);
    expect(sheets.Refusals[0]).to.include({ Case: 'Short up', Count: '3', Amount: '12.5' });
    for (const shown of [JSON.stringify(sheets), page, riskSummary(full).join('\n')])
      expect(shown).to.include('Mind the gap.').and.include('insufficient_funds');
  });

  it("make a page that loads and runs nothing, and keep a user's text as text", async () => {
    const page = packPage(pack);
    expect(page.match(/<svg/g)).to.have.length(7);
    expect(page).not.to.match(/<script|\b(?:src|href)=|NaN|undefined/);
    expect(page).to.include('&lt;script&gt;');
    expect((await sheetsOf(pack)).About[0].Detail).to.equal(TITLE);
  });

  it('show a bank with no accounts and no tier 1', async () => {
    const empty = await packOf({ products: BOOK.products });
    expect(packPage(empty))
      .to.include('no outlier tests')
      .and.not.to.match(/NaN|undefined/);
    expect(await sheetsOf(empty)).not.to.have.property('Outlier tests');
    expect(riskSummary(empty).join('\n')).not.to.include('Outlier');
  });
});
