import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { InvalidInput } from '#src/values/errors.js';
import { checkScenario } from '#src/scenario/check.js';
import { draftScenario } from '#src/scenario/import/draft.js';
import { readScenario } from '#src/scenario/read.js';
import { useFleet } from '../support/bank.js';
import { cellsOf, csvOf, SOCIETY, STATEMENT, TAPE } from '../support/extracts.js';
import { all, catalogue, errorsOf, expectErrors, save } from '../support/scenario-files.js';
import { daybook } from '../support/web.js';
import { partsOf, workbookOf, zipOf } from '../support/workbook.js';

const pathOf = (name, content) => join(dirname(save({}, { [name]: content })), name);

/** Edits a draft as its reader would. Each answer is for the line with that key, under the key before any dot; null deletes it. */
function settled(draft, answers) {
  const above = [];
  const lines = draft.split('\n').flatMap((line) => {
    const [, indent, key] = /^( *)(?:- )?([^#:]*)/.exec(line);
    above[indent.length] = key;
    if (!/(?:^ *-|^[^#]*:) FILL_IN/.test(line)) return line;
    const answer = [`${above[indent.length - 2]}.${key}`, key.trim()].find((each) =>
      Object.hasOwn(answers, each),
    );
    expect(answer, `an answer to ${line}, in\n${draft}`).to.be.a('string');
    return answers[answer] === null ? [] : line.replace('FILL_IN', answers[answer]);
  });
  return lines.join('\n');
}

const SPAN = { start: '2026-01-01', end: '2026-02-01', FILL_IN: null };

const CASES = {
  society: {
    extract: SOCIETY,
    answers: {
      ...SPAN,
      currency: 'GBP',
      day_count: 'act/365',
      rules: 'loan',
      'EASY.rules': 'savings',
      'BOND2.rules': 'term_deposit',
      rate: '7',
      'EASY.rate': '1.65',
      'BOND2.rate': '4',
      current_rate: 'Int Rate',
      R: 'level',
      I: 'interest_only',
      'Account Status': '[Live]',
    },
    totals: [
      'MTG FIX 2 -200000.00 3',
      'MTG SVR 1 -80000.55 7.25',
      'EASY 2 40000.00 2.15',
      'BOND2 1 20000.00 4.2',
    ],
    // 10,000.00 at 3.65% earns 1.00 a day.
    balances: {
      '00009001': { balance: '10031.00', rate: '3.65' },
      '00009003': { rate: '4.2', matures: '2027-02-17' },
      '00004712': { balance: '-50000.00', rate: '4.5', matures: '2044-06-20', instalment: '191.10' },
      '00004713': { rate: '7.25', arrears: '812.40' },
    },
  },
  tape: {
    extract: TAPE,
    options: { columns: { product: 'PROGRAM' } },
    answers: {
      ...SPAN,
      currency: 'USD',
      rules: 'loan',
      rate: null,
      day_count: '30/360',
      date_format: 'MM/DD/YYYY',
      rate_unit: 'fraction',
      opened: 'FUNDING_DT',
      term_months: 'LOAN_TERM',
      current_rate: 'NOTE_RATE',
      instalment: 'MONTHLY_PMT',
    },
    totals: ['FRM30 2 -460500.12 4.8951', 'FRM15 2 -181000.50 5.1796'],
    // A month of 30/360 at 6% is 410.00, and the rest of the instalment repays the loan.
    balances: { 'L-1004': { balance: '-81650.53', rate: '6', matures: '2039-01-08', instalment: '759.47' } },
  },
  statement: {
    extract: STATEMENT,
    csv: { encoding: 'windows-1252' },
    answers: { ...SPAN, rules: 'current', rate: '0', day_count: 'act/360', balance: '250', debit: 'S' },
    totals: ['account 1 250.00 0'],
    balances: { statement: { balance: '1187.60' } },
  },
};

function saveBeside(file, text) {
  const path = join(dirname(file), 'bank.yaml');
  writeFileSync(path, text);
  return path;
}

describe('from an extract to a running bank', () => {
  const fleet = useFleet();
  const run = (...words) => daybook({ DATABASE_URL: fleet.url }, ...words);

  for (const [name, { extract, options = {}, csv = {}, answers, totals, balances }] of Object.entries(
    CASES,
  )) {
    for (const format of ['csv', 'xlsx']) {
      it(`takes the ${name}, as ${format}, through import, check and run`, async () => {
        const bank = `${name}-${format}`;
        const file = pathOf(
          `${name}.${format}`,
          format === 'csv' ? csvOf(extract) : await workbookOf({ Data: cellsOf(extract) }),
        );
        const flags = [
          ...Object.entries(options.columns ?? {}).flatMap((pair) => ['--column', pair.join('=')]),
          ...(format === 'csv' && csv.encoding ? ['--encoding', csv.encoding] : []),
        ];
        const { code, stdout: draft, stderr } = await run('import', file, ...flags);
        expect(code, stderr).to.equal(0);
        const unsettled = await errorsOf(checkScenario(saveBeside(file, draft), catalogue));
        expect(stderr).to.include(`leaves ${unsettled.length} things to settle`);
        for (const line of unsettled) expect(line).to.include('is still FILL_IN');

        const scenario = saveBeside(file, settled(draft, answers));
        const { products, refused } = await checkScenario(scenario, catalogue);
        expect(
          products.map((each) => `${each.product} ${each.accounts} ${each.balance} ${each.rate}`),
        ).to.eql(totals);
        expect(refused).to.equal(0);
        const ran = await run('run', scenario, '--bank', bank, '--workers', '0');
        expect(ran.code, ran.stderr).to.equal(0);
        const rows = JSON.parse((await run('export', 'balances', '--json', '--bank', bank)).stdout);
        for (const [account, expected] of Object.entries(balances)) {
          expect(
            rows.find((row) => row.account === account),
            account,
          ).to.include(expected);
        }
      });
    }
  }
});

describe('an extract saved as a workbook', () => {
  async function rowsFrom(file, options, answers) {
    const { text } = await draftScenario(file, options, catalogue);
    const blueprint = await readScenario(saveBeside(file, settled(text, answers)), catalogue);
    const openings = await all(blueprint.openings());
    // A workbook stores 812.40 as 812.4.
    const plainly = (own) =>
      JSON.stringify(own).replaceAll(/"(\d+\.\d+)"/g, (_, figure) => `"${Number(figure)}"`);
    return [openings.map((row) => ({ ...row, own: plainly(row.own) })), await all(blueprint.payments())];
  }

  const notes = [
    ['Prepared by', 'Finance'],
    ['Balance', 'is at the close of the day'],
  ];
  const VARIANTS = {
    'with inline text': (extract) => workbookOf({ Data: cellsOf(extract) }, { inline: true }),
    'in the 1904 date system': (extract) => workbookOf({ Data: cellsOf(extract) }, { date1904: true }),
    'with its dates and numbers all as text': (extract) => workbookOf({ Data: cellsOf(extract, () => true) }),
    'with some of them as text': (extract) =>
      workbookOf({ Data: cellsOf(extract, (row, column) => (row + column) % 2 === 0) }),
    'with empty rows, and an empty first column': (extract) =>
      workbookOf({ Data: cellsOf(extract).flatMap((cells) => [[], [null, ...cells]]) }),
    'under a title that is merged': (extract) =>
      workbookOf({ Data: { rows: [['Month end'], [], ...cellsOf(extract)], merged: ['A1:F2'] } }),
    'among other sheets, one of them a hidden copy': (extract) =>
      workbookOf({
        Notes: notes,
        Old: { rows: cellsOf(extract).slice(0, -2), hidden: true },
        Empty: [],
        Data: cellsOf(extract),
      }),
  };

  for (const [variant, make] of Object.entries(VARIANTS)) {
    it(`gives the rows that its CSV does, ${variant}`, async () => {
      for (const { extract, options = {}, csv, answers } of Object.values(CASES)) {
        const expected = await rowsFrom(pathOf('a.csv', csvOf(extract)), { ...options, ...csv }, answers);
        expect(await rowsFrom(pathOf('a.xlsx', await make(extract)), options, answers)).to.eql(expected);
      }
    });
  }

  it('is refused where a rate is merged down the accounts that share it', async () => {
    const rows = [
      ['account', 'product', 'balance', 'rate'],
      ['a', 'saver', 1, 4],
      ['b', 'saver', 2],
    ];
    const files = { 'a.xlsx': await workbookOf({ Data: { rows, merged: ['D2:D3'] } }) };
    await expectErrors(
      checkScenario(save({ accounts: 'a.xlsx' }, files), catalogue),
      'cells D2:D3 are merged',
    );
  });
});

describe('daybook import', () => {
  const draftOf = async (content, options = {}) =>
    draftScenario(pathOf('file', await content), options, catalogue);
  const textOf = async (...given) => (await draftOf(...given)).text;

  it('asks which sheet, where several could be read, and names those that it leaves', async () => {
    const book = workbookOf({ Loans: cellsOf(TAPE), Savers: cellsOf(SOCIETY) });
    await expectErrors(draftOf(book), 'could each be read; choose with --sheet');
    expect(await textOf(book, { sheet: 'Loans' })).to.match(/^ +sheet: Loans$/m);
  });

  it('asks which column is the product, and which of two is the balance', async () => {
    expect(await textOf(csvOf(TAPE))).to.match(/"PROGRAM" \("FRM30",[\s#]+"FRM15"\)[^]*product: FILL_IN/);
    const text = await textOf('Account No,Ledger Balance,Closing Balance\na,1,2\n');
    expect(text).to.match(/"Ledger Balance"[^]*"Closing Balance"[^]*balance: FILL_IN/);
  });

  it('asks for the columns of a file whose names it does not know', async () => {
    const text = await textOf('Liste\nKto;Kapital;Sparte\n1;10,50;A\n2;7,00;B\n');
    expect(text)
      .to.match(/on[\s#]+line[\s#]+2/)
      .and.include('account: FILL_IN')
      .and.include('balance: FILL_IN');
  });

  it("asks about a statement's fees and statuses, and leaves harmless ones for the readers to watch", async () => {
    const statement = (fee, status) =>
      textOf(`Date,Amount,Fee,Status\n2026-01-05,5,0,Completed\n2026-01-06,-2,${fee},${status}\n`);
    expect(await statement('0.30', 'Declined'))
      .to.include('fee: FILL_IN')
      .and.include('Status: FILL_IN');
    expect(await statement('0', 'Completed')).not.to.match(/Fee|Status/);
  });

  it("lets nothing in a file's text become a key of the scenario", async () => {
    const codes = ['007', 'null', 'a: b', '#x', '1e3', '[A]', 'A'];
    const file = pathOf(
      'a.csv',
      `"Title\nclock: wall"\nAccount No,Product Code,Balance,"Odd: #\nseed: 2"\n${codes.map((code, index) => `${index},"${code}",1,"x\nclock: wall"\n`).join('')}`,
    );
    const { text } = await draftScenario(file, {}, catalogue);
    const answers = { ...SPAN, currency: 'GBP', rules: 'savings', rate: '1', day_count: 'act/365' };
    const { products } = await checkScenario(saveBeside(file, settled(text, answers)), catalogue);
    expect(products.map(({ accounts }) => accounts)).to.eql(codes.map(() => 1));
  });

  it('drafts or refuses a damaged workbook, and never crashes', () => {
    const parts = partsOf({ Data: cellsOf(SOCIETY) });
    const junk = fc.constantFrom(
      '',
      '<',
      '>',
      '"',
      '-',
      '9999999999',
      'e999',
      '&#0;',
      ' r="0"',
      '</row>',
      '<c/>',
      ';[',
    );
    const damage = fc.tuple(fc.constantFrom(...Object.keys(parts)), fc.nat(), fc.nat(6), junk);
    const survives = async ([name, place, length, text]) => {
      const at = place % parts[name].length;
      const xml = parts[name].slice(0, at) + text + parts[name].slice(at + length);
      const outcome = await textOf(zipOf({ ...parts, [name]: xml })).catch((error) => error);
      if (!(outcome instanceof InvalidInput)) expect(outcome, outcome.stack).to.be.a('string');
    };
    return fc.assert(fc.asyncProperty(damage, survives), { seed: 1, numRuns: 150 });
  });

  it('names the cause where a file cannot be read', async () => {
    await expectErrors(draftOf(''), 'found no header with rows below it');
    await expectErrors(draftOf(csvOf(STATEMENT)), '--encoding windows-1252');
    await expectErrors(draftOf('PK\x03\x04 and no more'), 'cannot be read as a workbook');
    await expectErrors(draftOf(csvOf(TAPE), { columns: { product: 'Plan' } }), 'has no column "Plan"');
  });
});
