import { expect } from 'chai';
import iconv from 'iconv-lite';
import { errorsOf, expectErrors, load, loadFile } from '../../support/scenario-files.js';

const CLEAN = 'account,product,balance,name\na,saver,1234.50,Café One\nb,saver,20,Two\n';

const accounts = async (csv, options) => (await loadFile('accounts', csv, options)).openings;

describe('a CSV file as people save it', () => {
  const SAVED = {
    'a byte-order mark': `\uFEFF${CLEAN}`,
    'UTF-16 with tabs': iconv.encode(CLEAN.replaceAll(',', '\t'), 'utf-16le', { addBOM: true }),
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    'bare carriage returns': CLEAN.replaceAll('\n', '\r'),
    'mixed line ends': CLEAN.replace('\n', '\r\n'),
    'no last newline': CLEAN.trimEnd(),
    semicolons: CLEAN.replaceAll(',', ';').replace('1234.50', '1.234,50'),
    "Excel's separator line": `sep=;\n${CLEAN.replaceAll(',', ';')}`,
    'headers in any case, with units': CLEAN.replace(/.*/, 'ACCOUNT,Product,Balance (£),Name '),
    'titles above the header': `Account list; 5" binder, draft\nProduct,saver\n\n${CLEAN}`,
    'blank rows': CLEAN.replaceAll('\n', '\n\n  \n,,,\n'),
    padding: CLEAN.replaceAll(',', ' , ').replace('Two', '"Two\u00A0"  '),
    'trailing separators': CLEAN.replaceAll('\n', ',\n'),
    'trailing separators on the rows alone': CLEAN.replaceAll(/(One|Two)\n/g, '$1,\n'),
    'a formatted amount': CLEAN.replace('1234.50', '"£1,234.50"'),
    'a name over two lines': CLEAN.replace('Café One', '"Café\r\nOne"'),
    'the usual names': CLEAN.replace(/.*/, 'Account No,Product Code,Current Balance,name'),
    'a row of totals': `${CLEAN}Total,,1254.50\n`,
    'a bare total': `${CLEAN},,1254.50,\n`,
    'subtotals and a grand total':
      CLEAN.replace('One\n', 'One\nSubtotal,,1234.50,\n') + ',,20,Saver total\nGrand Total,,1254.50,',
    'an index column': ',name,balance,product,account\n0,Café One,1234.5,saver,a\n1,Two,20.00,saver,b\n',
  };
  for (const [form, csv] of Object.entries(SAVED)) {
    it(`gives the clean file's rows with ${form}`, async () => {
      const rows = (await accounts(csv)).map(({ account, balance, name }) => [account, balance, name]);
      expect(rows).to.deep.equal([
        ['a', 123450n, 'Café One'],
        ['b', 2000n, 'Two'],
      ]);
    });
  }

  it('is never read in the wrong encoding unawares', async () => {
    const csv = iconv.encode(CLEAN.replace('Two', '€'), 'windows-1252');
    await expectErrors(accounts(csv), 'line 2, column 4 (name): is not UTF-8', 'line 3, column 4');
    const rows = await accounts(csv, { encoding: 'windows-1252' });
    expect(rows.map(({ name }) => name)).to.deep.equal(['Café One', '€']);
  });

  it('takes its columns and defaults from the scenario', async () => {
    const options = { columns: { account: 'account_id', balance: 'Saldo' }, defaults: { product: 'saver' } };
    const rows = await accounts('Account ID,saldo,product\n007,5,\n008,6,mortgage\n', options);
    expect(rows.map(({ account, product, balance }) => [account, product, balance])).to.deep.equal([
      ['007', 'saver', 500n],
      ['008', 'mortgage', 600n],
    ]);
  });

  it('counts lines as an editor does', async () => {
    const csv = 'Title\r\n\r\naccount,product,balance,name\r\na,saver,1,"x\r\ny"\r\n\r\nb,saver,?,z\r\n';
    await expectErrors(accounts(csv), 'accounts.csv: line 7, column 3 (balance): "?" is not a number');
  });
});

describe('a CSV file that cannot be trusted', () => {
  const BAD = {
    'a row cut short': [
      `${CLEAN}c,saver`,
      'line 4, column 3 (balance): the header has 4 cells and this row 2',
    ],
    'a quote cut short': [`${CLEAN}c,saver,1,"Thr`, 'line 4, column 4: a quote is never closed'],
    'a quote that swallows a row': [
      `${CLEAN}c,saver,1,"C\nd,saver,2,"D"\n`,
      'line 4, column 4: a quote is not closed',
    ],
    'an amount split at its comma': [`${CLEAN}c,saver,1,234.50,C\n`, 'line 4, column 5'],
    'a split amount before an empty cell': [`${CLEAN}c,saver,£1,234.50,\n`, 'quote any cell'],
    'a total that the rows do not make': [
      `${CLEAN}Total,,1354.50,\n`,
      'line 4, column 3 (balance): is a row of totals, and says 1354.50 where the rows add up to 1254.50',
    ],
    'no rows at all': ['\n', 'the file is empty'],
    'a missing column': ['id,product,balance\n', 'line 1: the header has no column for account'],
    'a column twice': ['account,product,balance,Balance\n', 'column 4 (Balance): is a second column'],
    'a workbook cut short': ['PK\x03\x04\x14\x00', 'cannot be read as a workbook'],
    'an old workbook': [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'save it as .xlsx'],
    'a column in another currency': ['account,product,Balance (EUR)\n', 'is in EUR'],
    'two usual names for a field': [
      'account,product,Ledger Balance,Curr Bal\n',
      'columns: { balance: Curr Bal }',
    ],
    'a control character': [`${CLEAN}c,saver,1,\x1b[31m\n`, 'line 4, column 4 (name): holds a control'],
  };
  for (const [fault, [csv, error]] of Object.entries(BAD)) {
    it(`is refused for ${fault}`, () => expectErrors(accounts(csv), error));
  }

  it('has a repeated error shown three times and then counted', async () => {
    const rows = Array.from({ length: 200 }, (_, n) => `a${n},saver,${n < 199 ? 'x' : 'y'}`);
    await expectErrors(
      accounts(['account,product,balance', ...rows, 'short'].join('\n')),
      'line 2, column 3',
      'line 3, column 3',
      'line 4, column 3',
      'and 197 more like that, 200 in all, with values such as "y"',
      'line 202, column 2',
    );
  });

  it('has its errors listed up to the limit', async () => {
    const accounts = Array.from({ length: 150 }, (_, n) => ({ account: n, product: 'saver', balance: 'x' }));
    const lines = await errorsOf(load({ accounts }));
    expect(lines.pop()).to.equal('Stopped after 100 errors.');
    expect(lines).to.have.length(100);
  });
});

describe('an unknown column', () => {
  const MEANT = {
    Rtae: 'rate',
    'Interest Rate': 'current_rate',
    whenOpened: 'opened',
    'Loan Start': 'opened',
    'Final Maturity': 'matures',
    'Product End Dt': 'fixed_until',
    acrued: 'accrued',
    term: 'term_months',
  };
  for (const [header, field] of Object.entries(MEANT)) {
    it(`is an error where, like ${header}, it may be a field`, () =>
      expectErrors(accounts(`account,product,balance,${header}\n`), `may be meant as ${field};`));
  }

  it('is an error where the balance or one side of a payment is missing', async () => {
    await expectErrors(accounts('account,product,Saldo\na,saver,5\n'), 'may be meant as balance');
    await expectErrors(loadFile('payments', 'at,payer,to,amount\n'), 'may be meant as from');
  });

  it('is otherwise ignored with a note', async () => {
    const { openings, notes } = await loadFile(
      'accounts',
      'account,product,balance,Branch Name\na,saver,5,x\n',
    );
    expect(openings).to.have.length(1);
    expect([...notes].join()).to.include('column 4 (Branch Name): is not a known column');
  });

  it('is ignored in silence when the scenario says so, as is a known one', async () => {
    const csv = 'account,product,balanse,rate\na,saver,5,high\n';
    const { openings, notes } = await loadFile('accounts', csv, { ignore: ['balanse', 'rate'] });
    expect(openings[0]).to.include({ balance: 0n, own: null });
    expect(notes.size).to.equal(0);
  });
});
