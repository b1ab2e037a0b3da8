import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { parse } from 'csv-parse/sync';
import { asCsv } from '#src/postgres/exports/exports.js';
import { chartSvg } from '#src/analysis/charts/chart.js';
import { comparisonSvg } from '#src/analysis/compare/charts.js';
import { compareBanks, Comparison } from '#src/analysis/compare/comparison.js';
import { comparisonPage } from '#src/analysis/compare/page.js';
import { comparisonSheet } from '#src/analysis/compare/sheet.js';
import { readIncome } from '#src/postgres/ledger/income.js';
import { command } from '../../support/bank.js';
import { forkOf, runOn, SMALL } from '../../support/forks.js';
import { expectErrors } from '../../support/scenario-files.js';
import { settledBank, useBanks } from '../../support/stepping.js';

describe('a comparison', () => {
  const place = useBanks();
  let source, up;

  before(async () => {
    source = await settledBank(place.banks, { ...SMALL, treasury: { cash_rate: '3.65' } });
    const changes = {
      market: { base: { shift: '3.65' } },
      products: { extra: { rules: 'savings', rate: '1' } },
    };
    up = await runOn(await forkOf(place.banks, source, changes), '2026-02-02');
    await expectErrors(
      compareBanks([source, up]),
      'no day in common',
      '2026-01-29 to 2026-01-29',
      '2026-01-30 to 2026-02-01',
    );
    await runOn(source, '2026-02-03');
  });

  it('gives each month and product with its difference, over the shared days alone, and says which months are partial', async () => {
    const comparison = await compareBanks([source, up]);
    expect(Comparison.parse(JSON.parse(JSON.stringify(comparison)))).to.eql(comparison);
    const { from, to, months, notes, banks } = comparison;
    expect([from, to]).to.eql(['2026-01-30', '2026-02-01']);
    expect(months).to.eql([
      { month: '2026-01', days: 2, partial: true },
      { month: '2026-02', days: 1, partial: true },
    ]);
    expect(notes.join(' '))
      .to.contain('2026-02 is a partial month')
      .and.contain(`There are more in: ${source.name}.`);
    const january = banks.map((bank) =>
      bank.months[0].products.map((line) => [
        line.product,
        line.net_interest_income,
        line.difference?.net_interest_income,
      ]),
    );
    expect(january).to.eql([
      [
        ['quick', '-2.00', undefined],
        ['slow', '-2.00', undefined],
      ],
      [
        ['quick', '-4.00', '-2.00'],
        ['slow', '-3.00', '-1.00'],
      ],
    ]);
    expect(banks[1].total.difference).to.include({
      net_interest_income: '-5.00',
      closing_balance: '3.00',
      treasury: '0.00',
    });
    const rows = parse(await text(asCsv(comparisonSheet(comparison))), { columns: true });
    const cents = rows
      .filter(({ bank }) => bank === up.name)
      .map((row) => Number(row.net_interest_income.replace('.', '')));
    expect(cents).to.eql([-400, -300, 400, -300, -200, 200]);
  });

  it('says when forks were taken from different states of their source, even at one instant', async () => {
    const moving = await settledBank(place.banks, SMALL);
    const [first, twin] = [await forkOf(place.banks, moving), await forkOf(place.banks, moving)];
    await command(moving, 'payment', { to: 'q', amount: '500' });
    const later = await forkOf(place.banks, moving);
    for (const each of [first, twin, later]) await runOn(each, '2026-01-31');
    const { notes } = await compareBanks([first, twin, later]);
    expect(notes.filter((note) => note.includes('different states'))).to.eql([
      `These forks may have been taken from different states, so the difference includes anything that differed between those: ${first.name}, and ${later.name}.`,
    ]);
  });

  it('says, as the income report does, when nobody has given a cash rate', async () => {
    const plain = await settledBank(place.banks, SMALL);
    const note = 'No cash_rate is given, so net cash earns and costs nothing';
    expect((await compareBanks([source, plain])).notes).to.include(`${note}, in: ${plain.name}.`);
    expect([(await readIncome(plain)).notes, (await readIncome(source)).notes]).to.eql([[`${note}.`], []]);
  });

  it('gives no difference between currencies, and zero for a product that a bank lacks', async () => {
    const accounts = [{ account: 'y', product: 'yen', balance: '10000' }];
    const yen = await settledBank(place.banks, {
      ...SMALL,
      currency: 'JPY',
      products: { yen: SMALL.products.quick },
      accounts,
    });
    const comparison = await compareBanks([source, yen]);
    expect(comparison.banks[1].products.map((line) => [line.closing_balance, line.difference])).to.eql([
      ['0', null],
      ['0', null],
      ['10000', null],
    ]);
    expect(comparisonPage(comparison))
      .to.contain('so no difference is given')
      .and.not.to.match(/NaN|undefined/);
  });

  it("keeps users' names as text in the page, the chart and the spreadsheet, and loads nothing", async () => {
    const hostile = '=<script>"&';
    const comparison = await compareBanks([source, up], { title: hostile, labels: [hostile, `${hostile}2`] });
    for (const markup of [comparisonPage(comparison), comparisonSvg(comparison)]) {
      expect(markup)
        .to.contain('=&lt;script&gt;&quot;&amp;')
        .and.not.to.match(/<script|\b(src|href)=|NaN|undefined/);
    }
    expect(parse(await text(asCsv(comparisonSheet(comparison))))[1][0]).to.equal(`'${hostile}`);
  });
});

describe('a line chart', () => {
  it('keeps every point in its frame, with ticks that differ, whatever the spread', () => {
    for (const values of [[0], [5, 5], [-0.01, 0.02], [1e13, 1e13 + 1], [-4e9, 7], [9_950_000, 10_020_000]]) {
      const svg = chartSvg({ title: 'A chart', labels: values.map(String), lines: [{ name: 'a', values }] });
      const height = Number(/viewBox="0 0 \d+ (\d+)"/.exec(svg)[1]);
      const heights = [...svg.matchAll(/cy="([^"]*)"/g)].map(([, y]) => Number(y));
      expect(heights).to.have.length(values.length);
      for (const y of heights) expect(y).to.be.within(60, height - 30);
      const ticks = [...svg.matchAll(/text-anchor="end"[^>]*>([^<]*)/g)].map(([, label]) => label);
      expect(new Set(ticks).size, ticks.join(' ')).to.equal(ticks.length).and.be.within(2, 8);
    }
  });
});
