import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { draftScenario } from '#src/scenario/import/draft.js';
import { catalogue, expectErrors, load, loadFile, save } from '../support/scenario-files.js';
import { dated, formatted, workbookOf } from '../support/workbook.js';

async function moves(csv, balance, options) {
  const accounts = [{ account: 'a', product: 'saver', balance }];
  const { payments } = await loadFile(
    'payments',
    csv,
    { defaults: { account: 'a' }, ...options },
    { accounts },
  );
  return payments.map(({ to, amount }) => Number(to ? amount : -amount) / 100);
}

const lines = (...rows) => ['Date,Description,Amount', ...rows.map((row) => `2026-01-05,${row}`)].join('\n');
const book = async (file, options) => (await loadFile('accounts', file, options)).openings;
const one = async (header, cells, options) =>
  (await book(`account,product,${header}\na,${cells}\n`, options))[0];
const sheet = (header, ...cells) =>
  workbookOf({
    Data: [['account', 'product', 'balance', header], ...cells.map((cell, n) => [`a${n}`, 'saver', 1, cell])],
  });
const draft = async (content, options = {}) =>
  (await draftScenario(join(dirname(save({}, { file: content })), 'file'), options, catalogue)).text;

describe('a statement', () => {
  it('pays no stated balance in, and must agree with those at its ends', async () => {
    const csv = (closing) =>
      lines('Rent,-80', 'Balance b/f,100', `Closing balance,${closing}`, 'Available balance,70');
    expect(await moves(csv(20), 100)).to.eql([-80]);
    await expectErrors(moves(csv(25), 100), 'is 25.00, where the 100.00');
    await expectErrors(moves(csv(20), 0), 'give the account balance: 100.00');
    expect(await moves(lines('New Balance Store,-5', 'Balance transfer,9'), 0)).to.eql([-5, 9]);
  });

  it("of a card is not read until its signs' meaning is given", async () => {
    const csv = lines('Fuel,60', 'PAYMENT - THANK YOU,-50', 'Food,5');
    await expectErrors(moves(csv, 0), 'give positive: out');
    expect(await moves(csv, 0, { positive: 'out' })).to.eql([-60, 50, -5]);
    expect(await draft(lines('Fuel,60', 'Food,5'))).to.include('positive: FILL_IN');
  });

  it('with no line that goes out is not taken for deposits, unless its lines read as such', async () => {
    const purchases = lines('Fuel,60', 'Food,5', 'Cinema,12');
    await expectErrors(moves(purchases, 0), 'is positive, as every amount is; give positive: out');
    expect(await moves(purchases, 0, { positive: 'out' })).to.eql([-60, -5, -12]);
    expect(await moves(purchases, 0, { positive: 'in' })).to.eql([60, 5, 12]);
    expect(await moves(lines('Salary,60', 'Gift,5', 'Interest,12'), 0)).to.eql([60, 5, 12]);
    await expectErrors(moves('Date,Merchant,Amount\n15/01/2026,Fuel,60\n', 0), 'give positive: out');
  });

  it('with no header is read by the numbers of its columns', async () => {
    const csv = '15/01/2026,Food,-5.10\n14/01/2026,Pay,20.00\n';
    await expectErrors(moves(csv, 0), 'columns: { at: column N, amount: column N }');
    expect(await moves(csv, 0, { columns: { at: 'column 1', amount: 'column 3' } })).to.eql([20, -5.1]);
    expect(await draft(csv)).to.include('- column 3');
  });
});

describe("a column's unit", () => {
  it('is taken from its header, or refused', async () => {
    const read = (field, header, cell) =>
      one(
        `${field === 'balance' ? '' : 'balance,'}${header}`,
        `mortgage,${field === 'balance' ? '' : '1,'}${cell}`,
        { columns: { [field]: header } },
      );
    expect((await read('term_months', 'Term (Years)', '25')).own).to.eql({ term_months: '300' });
    expect((await read('rate', 'Rate (bps)', '35')).own).to.eql({ rate: '0.35' });
    expect((await read('balance', "Balance (£'000)", '1.5')).balance).to.equal(150_000n);
    expect((await read('balance', 'Balance (£m)', '2')).balance).to.equal(200_000_000n);
    await expectErrors(read('term_months', 'Term (Days)', '91'), 'values: { term_months: { 91: MONTHS } }');
    await expectErrors(read('term_months', 'Remaining Term', '9'), 'months_left: Remaining Term');
  });

  it('is asked for where a title gives one', async () => {
    const csv = 'All balances in £000\naccount,product,balance\na,saver,15\n';
    await expectErrors(book(csv), 'amount_unit: thousands');
    expect((await book(csv, { amount_unit: 'thousands' }))[0].balance).to.equal(1_500_000n);
  });

  it('is asked for where rates may be fractions', async () => {
    await expectErrors(loadFile('market', 'Date,Rate\n2025-05-08,0.0425\n'), 'fraction if it means 4.25%');
    const mixed = await sheet('rate', formatted(0.045, '0.00%'), 0.04);
    await expectErrors(book(mixed), 'has both "4.5%" and "0.04"');
    expect((await book(mixed, { rate_unit: 'fraction' })).map(({ own }) => +own.rate)).to.eql([4.5, 4]);
  });
});

describe('a file of accounts', () => {
  it('has its subtotals and footers left out', async () => {
    const csv =
      'account,product,balance\n1,saver,1\nTotal saver,saver,1\n2,saver,2\n3,saver,3\n2 accounts,saver,5\nEnd of report\n';
    expect((await book(csv)).map(({ account }) => account)).to.eql(['1', '2', '3']);
  });

  it('counts the months left from the start', async () => {
    const { own } = await one('balance,opened,months_left', 'mortgage,1,2025-03-17,12');
    expect(own).to.eql({ term_months: '21' });
  });

  it("works out a loan's interest since its last anniversary", async () => {
    const loan = (accrued) =>
      one('balance,opened,rate', 'mortgage,10000,2025-03-17,3.65', { defaults: { accrued } });
    expect((await loan('worked_out')).accrued).to.equal((await loan('15')).accrued);
  });

  it('joins an id that is in two columns', async () => {
    const csv = 'account,Suffix,product,balance\n1,00,saver,1\n1,40,saver,1\n';
    await expectErrors(book(csv), 'columns: { account_suffix: Suffix }');
    expect((await book(csv, { columns: { account_suffix: 'Suffix' } })).map(({ account }) => account)).to.eql(
      ['1-00', '1-40'],
    );
  });

  it('takes a placeholder for no date, unless that could change a figure', async () => {
    for (const date of ['00/00/0000', '31/12/9999', '01/01/1900'])
      expect((await one('balance,matures', `saver,1,${date}`)).own).to.equal(null);
    await expectErrors(
      one('balance,opened', 'saver,1,1900-01-01'),
      'values: { opened: { 1900-01-01: null } }',
    );
  });

  it('names what a loan lacks', async () => {
    await expectErrors(one('balance,Rate,fixed_until', 'mortgage,1,3,2027-03-31'), 'current_rate: Rate');
    await expectErrors(one('balance,DPD', 'mortgage,1,30'), 'ignore: [DPD]');
  });

  it('is refused where its cells are in another currency, or their dates half converted', async () => {
    const dollars = await workbookOf({
      Data: [
        ['account', 'product', 'balance'],
        ['a', 'saver', formatted(5, '[$$-409]#,##0.00')],
      ],
    });
    await expectErrors(book(dollars), 'is formatted as $');
    expect(await book(dollars, { defaults: { currency: 'GBP' } })).to.have.length(1);
    await expectErrors(
      book(await sheet('opened', dated('2025-02-01'), '14/01/2025')),
      'swapped its day and month',
    );
  });

  it('may be several sheets, each with its own columns', async () => {
    const file = await workbookOf({
      A: [
        ['account', 'product', 'balance'],
        ['a', 'saver', 1],
      ],
      B: [
        ['Current Balance', 'Account No', 'product'],
        [2, 'b', 'saver'],
      ],
    });
    const read = (...sheets) =>
      load({ accounts: sheets.map((name) => ({ file: 'a.xlsx', sheet: name })) }, { 'a.xlsx': file });
    expect((await read('A', 'B')).openings.map(({ balance }) => balance)).to.eql([100n, 200n]);
    await expectErrors(read('A', 'B', 'A'), 'repeated from a.xlsx, sheet A: line 2');
    expect(await draft(file, { sheet: ['A', 'B'] })).to.match(
      /- file: .*\n +sheet: A[^]*- file: .*\n +sheet: B/,
    );
  });
});
