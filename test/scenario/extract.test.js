import { expect } from 'chai';
import { formatDay } from '#src/values/calendar/day.js';
import { amounts, bankWith, refusalCodes } from '../support/rules.js';
import { BASE, expectErrors, load, loadFile } from '../support/scenario-files.js';
import { dated, formatted, raw, workbookOf } from '../support/workbook.js';

const SCENARIO = {
  market: { base: { '2025-01-01': 4 } },
  products: {
    ...BASE.products,
    tracker: { rules: 'savings', rate: { tracks: 'base', spread: -1 } },
    bond: { rules: 'term_deposit', rate: 4, term_months: 12 },
    rolling: { rules: 'term_deposit', rate: 4, term_months: 12, at_maturity: 'roll_over' },
    tiered: { rules: 'savings', rate: 1, tiers: [{ from: 100, rate: 2 }] },
  },
};

const read = async (csv, options) => (await loadFile('accounts', csv, options, SCENARIO)).openings;

/** Accounts of 100, each from its product and its other cells. */
const rows = (header, ...lines) =>
  [`account,balance,product,${header}`, ...lines.map((line, n) => `a${n},100,${line}`)].join('\n');

const owns = async (csv, options) => (await read(csv, options)).map(({ own }) => own);

describe('an extract from a core system', () => {
  it("never has its customers' names suggested as their ids, which could not be erased", async () => {
    expect(await read(rows('Customer Name,Customer Type', 'saver,A Holder,Retail'))).to.have.length(1);
    await expectErrors(read(rows('Customer ID', 'saver,c1')), 'may be meant as customer');
  });

  it('has its usual headers, codes and zeros read', async () => {
    const csv = `Account No,Product Code,Current Balance,Start Date,Maturity Date,Deal End Date,Fixed Rate,Repay Type,Arrears,DPD
1,M1,1000,15/03/2016,15/03/2036,31/03/2027,2.5,I,50,40 days
2,m1,1000,Dec-2011,Dec-2036,N/A,,Repayment,0,0
3,S1,5,15/03/2016,,,,,0.00,0`;
    const values = { product: { M1: 'mortgage', S1: 'saver' }, repayment: { I: 'interest_only' } };
    const openings = await read(csv, { values });
    expect(openings.map(({ opened }) => formatDay(opened))).to.eql([
      '2016-03-15',
      '2011-12-01',
      '2016-03-15',
    ]);
    expect(openings.map(({ own }) => own)).to.eql([
      {
        term_months: '240',
        fixed_until: '2027-03-31',
        fixed_rate: '2.5',
        repayment: 'interest_only',
        arrears: '50',
        days_past_due: '40',
      },
      { repayment: 'level', arrears: '0', days_past_due: '0' },
      null,
    ]);
    await expectErrors(read(csv, { values: { product: values.product } }), 'values: { repayment:');
  });

  it('has terms read with their units', async () => {
    expect(await owns(rows('term_months', 'bond, 36 months', 'bond,2 years'))).to.eql([
      { term_months: '36' },
      { term_months: '24' },
    ]);
    await expectErrors(read(rows('term_months', 'bond,90 days')), 'is not a whole number');
  });

  it('has dates with no separators read where one order fits, or the format is given', async () => {
    const opened = async (cells, date_format) =>
      (await read(rows('opened', ...cells.map((cell) => `saver,${cell}`)), { date_format })).map((row) =>
        formatDay(row.opened),
      );
    expect(await opened(['050101', '930101'])).to.eql(['2005-01-01', '1993-01-01']);
    expect(await opened(['5012020', '20200105'], 'DDMMYYYY')).to.eql(['2020-01-05', '2020-01-05']);
    await expectErrors(opened(['050102']), 'give date_format: YYMMDD or DDMMYY or MMDDYY');
  });

  it('has a loan end in the month that it matures, and a deposit on the day', async () => {
    const csv = rows(
      'opened,matures',
      'mortgage,2020-03-15,2030-03-31',
      'mortgage,2020-03-01,2030-02-28',
      'bond,,2026-05-31',
      'bond,,2028-05-31',
      'rolling,2020-06-10,2026-06-10',
    );
    expect((await read(csv)).map(({ opened, own }) => `${formatDay(opened)} ${own?.term_months}`)).to.eql([
      '2020-03-15 120',
      '2020-03-01 120',
      '2025-05-31 undefined',
      '2025-12-31 29',
      '2020-06-10 undefined',
    ]);
    await expectErrors(
      read(
        rows(
          'opened,matures,term_months',
          'bond,2025-06-10,2026-06-20,',
          'saver,,2027-01-01,',
          'mortgage,2020-01-01,2040-01-01,168',
        ),
      ),
      'not a whole number of months',
      'no term',
      'term_months is 168',
    );
  });

  it('never has rates in fractions taken for percents', async () => {
    const csv = rows('rate', 'mortgage,0.045', 'mortgage,0');
    await expectErrors(read(csv), 'give rate_unit: fraction if it means 4.5%');
    expect((await owns(csv, { rate_unit: 'fraction' }))[0]).to.eql({ rate: '4.5' });
    expect((await owns(csv, { rate_unit: 'percent' }))[0]).to.eql({ rate: '0.045' });
    for (const sound of [['saver,0.2'], ['saver,0.01%'], ['saver,0.01', 'saver,0.3']])
      expect(await read(rows('rate', ...sound))).to.have.length(sound.length);
  });

  it('never stops an account tracking unasked', async () => {
    const csv = rows('rate', 'tracker,2.5');
    await expectErrors(read(csv), 'columns: { current_rate: rate }');
    expect(await owns(csv, { rates: 'own' })).to.eql([{ rate: '2.5' }]);
    expect(await owns(csv, { columns: { current_rate: 'rate' } })).to.eql([{ rate: { margin: '-0.5' } }]);
  });

  it("takes a current rate as a fix's or a term's while one runs", async () => {
    const csv = rows(
      'current_rate,fixed_until',
      'mortgage,2,2027-01-01',
      'mortgage,5,2025-01-01',
      'bond,5,',
      'tracker,3,',
      'tiered,2,',
    );
    expect(await owns(csv)).to.eql([
      { fixed_until: '2027-01-01', fixed_rate: '2' },
      { fixed_until: '2025-01-01', rate: { margin: '1' } },
      { rate: '5' },
      null,
      null,
    ]);
    await expectErrors(read(rows('current_rate', 'tiered,3')), 'tier');
  });

  it('never has a loan in credit taken as owed, nor an overdraft as money', async () => {
    const loans = (...cells) =>
      `account,product,balance\n${cells.map((cell, n) => `${n},mortgage,${cell}\n`).join('')}`;
    await expectErrors(read(loans('900.00 DR', '350.00 CR')), 'line 3, column 3 (balance): "350.00 CR"');
    await expectErrors(read(loans('900.00', '350.00 CR')), 'marked as a credit');
    await expectErrors(read(loans('900.00', '-350.00')), 'differs in sign');
    const signed = await read(rows('Dr/Cr', 'saver,CR', 'saver,DR'));
    expect(signed.map(({ balance }) => balance)).to.eql([10000n, -10000n]);
    await expectErrors(read(rows('Side', ...Array(60).fill('saver,'), 'saver,DR')), 'sign: { column: Side');
  });

  it('stops at accounts that have ended, until the rows to take are named', async () => {
    const csv = `${rows('Status', 'saver,Live', 'saver,Closed')}\nTotal,200,,`;
    await expectErrors(read(csv), 'where: { Status: [Live] }');
    expect(await read(csv, { where: { Status: 'Live' } })).to.have.length(1);
  });
});

describe('an account at a margin', () => {
  it("follows its product's rate, whatever moves it, and stops at zero", () => {
    const set = (at, value) => ({ at, product: 'p', key: 'rate', value });
    const bank = bankWith(
      { rules: 'savings', rate: { tracks: 'base' }, day_count: '30/360' },
      { balance: '1200', rate: { margin: '-2' } },
      { market: { base: { '2026-01-01': 2, '2026-05-01T00:00': 5 } }, settings: [set('2026-06-01', 1)] },
    );
    expect(amounts(bank.runUntil('2026-07-02'), 'apply')).to.eql(['3.00']);
  });
});

describe('a loan that comes with days past due', () => {
  const LOAN = { rules: 'loan', rate: 0, term_months: 12 };
  const collected = (days_past_due) => {
    const account = {
      opened: '2025-10-20',
      balance: 700,
      arrears: 200,
      instalment: 100,
      linked_account: 'pot',
    };
    const bank = bankWith(LOAN, { ...account, days_past_due }, { pot: { balance: 500 } }).runUntil(
      '2026-04-03',
    );
    return bank.postings('a', 'instalment').map(({ step, amount }) => `${step} ${amount}`);
  };

  it('has its oldest arrears dated by them', () => {
    expect(collected(0)).to.eql(['instalment.4 100.00', 'instalment.5 100.00']);
    expect(collected(102)).to.eql(['instalment.2 100.00', 'instalment.5 100.00']);
    expect(collected(12)).to.eql(['instalment.5 200.00']);
  });

  it('is refused without its arrears', () => {
    const bank = bankWith(LOAN, { opened: '2025-10-20', balance: 700, days_past_due: 12 });
    expect(refusalCodes(bank.runUntil('2026-04-02'))).to.eql(['invalid_terms']);
  });
});

describe('a workbook of accounts', () => {
  const BOOK = [
    ['Book at year end'],
    ['Account No', 'Product', 'Balance', 'Start Date', 'Rate'],
    [1001, 'saver', 1234.5, dated('2020-02-01'), formatted(0.002, '0.00%')],
    [1002, 'saver', '2.000,25', dated('2020-02-03'), null, null, 'checked'],
    ['Total', null, 3234.75],
  ];
  const open = async (sheets, options) =>
    (await load({ accounts: { file: 'a.xlsx', ...options } }, { 'a.xlsx': await workbookOf(sheets) }))
      .openings;

  it('is read from the only sheet with the needed columns, whatever decimal mark its text has', async () => {
    const openings = await open({
      Notes: [['Account', 'means the number']],
      Old: { rows: BOOK, hidden: true },
      Book: BOOK,
    });
    expect(
      openings.map(({ account, balance, opened, own }) => [account, balance, formatDay(opened), own]),
    ).to.eql([
      ['1001', 123450n, '2020-02-01', { rate: '0.2' }],
      ['1002', 200025n, '2020-02-03', null],
    ]);
  });

  it("has a formula's rate rounded, and its error refused even as an id", async () => {
    const book = (account) => ({
      Book: [
        ['account', 'product', 'rate'],
        [account, 'saver', 13 / 3],
      ],
    });
    expect((await open(book('a')))[0].own).to.eql({ rate: '4.333333' });
    await expectErrors(
      open(book(raw(' t="e"><v>#REF!</v>'))),
      'sheet Book: line 2, column 1 (account): has no value',
    );
  });

  it('asks which sheet where several would do', async () => {
    const sheets = { Savers: BOOK, Loans: BOOK.slice(0, 3) };
    await expectErrors(open(sheets), 'several sheets have the needed columns (Savers, Loans)');
    expect(await open(sheets, { sheet: 'loans' })).to.have.length(1);
    await expectErrors(open(sheets, { sheet: 'Bonds' }), 'has no sheet "Bonds"; it has Savers, Loans');
  });
});
