import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { match } from '#src/analysis/reconcile/match.js';
import { command, runBank } from '../support/bank.js';
import { save } from '../support/scenario-files.js';
import { daybook, outcome, SHOP, useWeb } from '../support/web.js';

describe('a settlement account', () => {
  const { fleet, web } = useWeb();
  let bank;
  before(async () => {
    bank = await runBank(fleet.banks, { ...SHOP, ledger_accounts: { scheme: 'cash' } });
    for (const payment of [
      { to: 'a', from_ledger: 'scheme', amount: '50', external_id: 'E1' },
      { from: 'a', to_ledger: 'scheme', amount: '20', external_id: 'E2' },
      { to: 'b', from_ledger: 'scheme', amount: '7', reference: '=gift' },
      { to: 'b', amount: '1000' },
    ])
      await command(bank, 'payment', payment);
  });

  const run = (...words) => daybook({ DATABASE_URL: fleet.url }, ...words, '--bank', bank.name);
  const reconcile = (csv, ...words) =>
    run(
      'reconcile',
      join(dirname(save({}, { 's.csv': csv })), 's.csv'),
      '--ledger-account',
      'scheme',
      ...words,
    );

  it('has a statement in pages, and whole as a file', async () => {
    const api = await web.as(bank, 'viewer');
    const { body } = await api.get('/ledger-accounts/scheme/statement?limit=2');
    expect(body).to.include({ opening_balance: '0.00', closing_balance: '37.00' });
    expect(body.entries[1]).to.include({
      credit: '20.00',
      balance: '30.00',
      account: 'a',
      external_id: 'E2',
    });
    const csv = (await api.get('/ledger-accounts/scheme/statement.csv?limit=2')).body;
    expect(csv).to.include("2026-01-02,2026-01-02,b,saver,payment,7.00,0.00,37.00,'=gift,");
    expect((await run('ledger', 'export', 'scheme')).stdout).to.equal(csv);
    expect((await run('ledger', 'statement', 'scheme')).stdout).to.include(
      'Opening balance 0.00, closing balance 37.00',
    );
    expect((await api.get('/ledger-accounts/scheme/statement.xlsx')).status).to.equal(200);
    expect(outcome(await api.get('/ledger-accounts/schem/statement'))).to.equal('404 unknown_ledger_account');
  });

  it('reconciles with a statement as a bank writes one', async () => {
    const csv = `Date;End-to-end ID;Money out;Money in;Balance
      02/01/2026;NOTPROVIDED;;7,00;137,00
      02/01/2026;E2;20,00;;130,00
      02/01/2026;E1;;50,00;150,00`;
    const { code, stdout, stderr } = await reconcile(csv, '--with', 'date_format: DD/MM/YYYY');
    expect(stdout, stderr).to.include('2 matched by id and 1 by amount and day');
    expect(code).to.equal(0);
  });

  it('lists what differs or is on one side only, and exits 1', async () => {
    const csv = 'date,external_id,amount\n2026-01-02,E1,55\n2026-01-02,E9,-20\n2026-01-02,,7\n';
    const { code, stdout } = await reconcile(csv, '--json');
    expect(
      JSON.parse(stdout).breaks.map((each) => [each.kind, each.external_id, each.statement, each.bank]),
    ).to.eql([
      ['differs', 'E1', '55.00', '50.00'],
      ['only_in_statement', 'E9', '-20.00', null],
      ['only_in_bank', 'E2', null, '-20.00'],
    ]);
    expect(code).to.equal(1);
  });

  it('finds a payment by its id where it settled days later', async () => {
    const { code, stdout } = await reconcile('date,reference,amount\n2026-01-05,E1,50\n');
    expect([code, stdout.includes('1 matched by id')], stdout).to.eql([0, true]);
  });

  it('takes no balance that was brought in for a payment', async () => {
    const csv = 'date,amount\n2026-01-02,1000\n';
    const { code, stdout } = await reconcile(csv, '--ledger-account', 'cash', '--from', '2026-01-01');
    expect(code, stdout).to.equal(0);
  });

  it("refuses a file of two accounts' lines", async () => {
    const { stdout, stderr } = await reconcile('date,account,amount\n2026-01-02,X,50\n2026-01-02,Y,-20\n');
    expect(stderr).to.include('line 3').and.include('is a second account').and.include('--with');
    expect(stdout).to.equal('');
  });
});

describe('matching a statement', () => {
  const line = (amount, externalId = null) => ({ day: 1, amount, externalId, reference: null });
  const posting = (cause, amount, externalId = null, returnedId = null) => ({
    cause,
    amount,
    externalId,
    returnedId,
    bookedOn: 1,
    valueDate: 1,
  });
  const cases = {
    'a line that is repeated is left over': [[line(5n, 'x'), line(5n, 'x')], [posting(1, 5n, 'x')], 1, 0],
    'a payment that was booked twice is left over': [[line(5n)], [posting(1, 5n), posting(2, 5n)], 0, 1],
    'legs match their total': [[line(5n)], [posting(1, 2n), posting(1, 3n)], 0, 0],
    'parts under one id match their total': [[line(2n, 'x'), line(3n, 'x')], [posting(1, 5n, 'x')], 0, 0],
    'money in is not money out': [[line(5n)], [posting(1, -5n)], 1, 1],
    'a return may have an id of its own': [[line(-5n, 'r')], [posting(2, -5n, null, 'x')], 0, 0],
    'a line with no id leaves the payment that another needs': [
      [line(5n), line(5n, 'y')],
      [posting(1, 5n), posting(2, 5n, 'x')],
      0,
      0,
    ],
  };
  for (const [name, [lines, postings, ...left]] of Object.entries(cases)) {
    it(name, () => {
      const found = match(lines, postings, () => true);
      expect([found.lines.length, found.postings.length, found.differing.length]).to.eql([...left, 0]);
    });
  }
});
