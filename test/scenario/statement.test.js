import { expect } from 'chai';
import { expectErrors, loadFile } from '../support/scenario-files.js';

const read = (csv, options) => loadFile('payments', csv, { defaults: { account: 'a' }, ...options });

/** Each payment in whole pounds, negative where it leaves the account. */
async function moves(csv, options) {
  const { payments } = await read(csv, options);
  expect(payments.map(({ from, to }) => from ?? to)).to.deep.equal(payments.map(() => 'a'));
  return payments.map(({ to, amount }) => Number(to ? amount : -amount) / 100);
}

const two = (header, first, second, amount = '30.00') =>
  `at,amount,${header}\n2026-01-05,100.00,${first}\n2026-01-06,${amount},${second}\n`;

describe("a statement's directions", () => {
  for (const [credit, debit] of [
    ['Credit', 'Debit'],
    ['CR', 'DR'],
    ['C', 'D'],
    ['CRDT', 'DBIT'],
    ['+', '-'],
  ]) {
    it(`are read from a column of ${credit} and ${debit}, whether or not debits have a minus too`, async () => {
      expect(await moves(two('Debit/Credit', credit, debit))).to.deep.equal([100, -30]);
      expect(await moves(two('Details', credit, debit, '-30'))).to.deep.equal([100, -30]);
    });
  }

  it('in other words are an error that shows the option, which then reads them', async () => {
    const csv = two('Art', 'Haben', 'Soll');
    await expectErrors(read(csv), 'sign: { column: Art, debit: [Soll] }');
    await expectErrors(read(two('Flag', '0', '1')), 'sign: { column: Flag, debit: [WORD] }');
    await expectErrors(read(two('Art', 'Soll', 'Soll')), 'sign: { column: Art');
    expect(await moves(csv, { sign: { column: 'Art', debit: ['Soll'] } })).to.deep.equal([100, -30]);
    expect(await moves(csv, { ignore: ['Art'] })).to.deep.equal([100, 30]);
    await expectErrors(read(csv, { sign: { column: 'Art', debit: ['Sol'] } }), 'no row has any of these');
  });

  it('are not looked for in descriptions or dates, nor where signs or a balance settle them', async () => {
    expect(await moves(two('Description', 'pay', 'gift'))).to.deep.equal([100, 30]);
    expect(await moves(two('Cleared', '2026-01-07', '2026-01-08'))).to.deep.equal([100, 30]);
    expect(await moves(two('Type', 'BGC', 'POS', '-30'))).to.deep.equal([100, -30]);
    expect(await moves(two('Type,Balance', 'BGC,100', 'FPI,130'))).to.deep.equal([100, 30]);
  });

  it('are an error where a word and a sign disagree, or a new word comes late', async () => {
    await expectErrors(read(two('Type', 'CR', 'CR', '-30')), 'differs in sign');
    await expectErrors(read(two('Type', 'DR', 'CR', '-30')), 'is negative, yet marked "CR"');
    const late = `at,amount,Type\n${'2026-01-05,1,DR\n'.repeat(60)}2026-01-06,2,FEE\n`;
    await expectErrors(read(late), 'line 62, column 3 (Type): "FEE" is neither');
  });

  it('are an error where only credits are marked, until plain amounts are said to be debits', async () => {
    const csv = 'at,amount\n2026-01-05,100.00 CR\n2026-01-06,30.00\n';
    await expectErrors(read(csv), "sign: { column: amount, debit: [''] }");
    expect(await moves(csv, { sign: { column: 'amount', debit: [''] } })).to.deep.equal([100, -30]);
  });

  it('are not taken from the signs because one line is a reversal', () =>
    expectErrors(read(`${two('Art', 'Haben', 'Soll')}2026-01-07,-5,Haben\n`), 'sign: { column: Art'));

  it('are not lost where the account is given as the payee', () =>
    expectErrors(read(two('Type', 'CR', 'DR'), { defaults: { to: 'a' } }), 'as account, not as to'));
});

describe("a statement's other columns", () => {
  it('stop the load at a payment that was not made, until the rows to take are named', async () => {
    const csv = two('Status', 'COMPLETED', 'DECLINED', '-30');
    await expectErrors(read(csv), 'line 3, column 3 (Status): "DECLINED" may be a payment that was not made');
    await expectErrors(read(two('Outcome', 'fine', 'Reverted', '-30')), 'where: { Outcome: [fine] }');
    expect(await moves(csv, { where: { Status: ['completed'] } })).to.deep.equal([100]);
    expect(await moves(two('Status', 'Posted', 'Cleared'))).to.deep.equal([100, 30]);
    await expectErrors(read(csv, { where: { Status: ['DONE'] } }), 'takes none of the 2 rows');
    await expectErrors(read(csv, { where: { State: ['DONE'] } }), 'has no column "State"');
  });

  it('stop the load at a fee, until it is taken or ignored', async () => {
    const csv = two('Fee,Balance', '0.00,100', '2.00,68', '-30');
    await expectErrors(read(csv), 'columns: { fee: Fee }');
    expect(await moves(csv, { columns: { fee: 'Fee' } })).to.deep.equal([100, -30, -2]);
    expect(await moves(two('Fee', '0.00', '', '-30'))).to.deep.equal([100, -30]);
  });

  it("may have the bank's own number for the account, but not those of two", async () => {
    expect(await moves(two('Account Number', '123', '123'))).to.deep.equal([100, 30]);
    await expectErrors(read(two('Account Number', '123', '456')), 'names the account "456"');
    await expectErrors(read(two('Account', '123', '123')), 'give ignore: [Account]');
  });
});

describe("a statement's lines", () => {
  const FILES = {
    'newest first': 'at,amount\n2026-01-06,-80\n2026-01-06,90\n2026-01-05,10\n',
    'newest first, all on one day':
      'at,amount,Balance\n2026-01-06,-80,20\n2026-01-06,90,100\n2026-01-06,10,10\n',
    'newest day first, and each day oldest first':
      'at,amount,Balance\n2026-01-06,90,100\n2026-01-06,-80,20\n2026-01-05,10,10\n',
    "with a balance on each day's last alone":
      'Date,Paid in,Paid out,Balance\n5 Jan 26,10,,10\n6 Jan 26,90,,\n6 Jan 26,,80,20\n',
    'between balances brought and carried forward, with totals':
      'Date,Details,Money In,Money Out,Balance\n,Balance b/f,,,0\n5 Jan 26,Total,10,,10\n6 Jan 26,x,90,,100\n6 Jan 26,y,,80,20\n7 Jan 26,Closing balance,20,,20\n,Totals,100,80,\n',
    'in German':
      'Wertstellung;Buchungstag;Betrag (£);Saldo\n07.01.26;06.01.26;80,00 S;20,00\n06.01.26;06.01.26;90,00 H;100,00\n05.01.26;05.01.26;10,00 H;10,00\n',
  };
  for (const [form, csv] of Object.entries(FILES)) {
    it(`run in the order that they happened when ${form}`, async () => {
      expect(await moves(csv)).to.deep.equal([10, 90, -80]);
    });
  }

  it('are refused where the running balance or the total disagrees', async () => {
    await expectErrors(
      read(two('Balance', '100', '70')),
      'line 3, column 3 (Balance): is 70.00, where the 100.00 of line 2 and the amounts since make 130.00',
    );
    await expectErrors(
      read(`${two('Memo', 'x', 'y')}Total,150,\n`),
      'says 150.00 where the rows add up to 130.00',
    );
  });

  it('never lose one that lacks its date by taking it for a total', async () => {
    await expectErrors(read('at,amount\n2026-01-05,10\n,10\n'), 'line 3, column 1 (at): is required');
    const csv = 'at,amount\n2026-01-05,10\n2026-01-05,10\n,20\n2026-01-06,1\n';
    await expectErrors(read(csv), 'line 4, column 1 (at): is required');
  });

  it('keep their places among transfers', async () => {
    const csv = 'at,account,to,amount\n2026-01-05,a,,1\n2026-01-05,,a,2\n2026-01-04,a,,3\n';
    expect(await moves(csv, { defaults: {} })).to.deep.equal([1, 2, 3]);
  });

  it('must start from the balance that their account opens with', async () => {
    const from = (balance) =>
      loadFile(
        'payments',
        two('Balance', '600', '630'),
        { defaults: { account: 'a' } },
        { accounts: [{ account: 'a', product: 'saver', balance }] },
      );
    expect([...(await from(500)).notes].join()).to.include('starts from 500.00 and ends at 630.00');
    await expectErrors(from(0), 'starts from 500.00, and "a" opens with 0.00');
  });
});
