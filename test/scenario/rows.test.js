import { expect } from 'chai';
import { parseDay } from '#src/values/calendar/day.js';
import { accrualOf } from '#src/values/money/accrual.js';
import { readScenario } from '#src/scenario/read.js';
import { catalogue, expectErrors, load, loadFile, save } from '../support/scenario-files.js';

const START = Date.parse('2026-01-01');

describe("a scenario's accounts", () => {
  it('join at the start, or later as they are opened', async () => {
    const { openings } = await load({
      accounts: [
        {
          account: 'old',
          product: 'saver',
          opened: '2020-05-01',
          balance: 10,
          accrued: '0.25',
          linked_account: 'new',
        },
        { account: 'new', product: 'saver', opened: '2026-03-01T09:00', name: 'Holder' },
      ],
    });
    const rest = { product: 'saver', own: null };
    expect(openings).to.deep.equal([
      {
        ...rest,
        account: 'old',
        at: START,
        opened: parseDay('2020-05-01'),
        balance: 1000n,
        accrued: accrualOf(25n),
        linkedAccount: 'new',
        name: null,
      },
      {
        ...rest,
        account: 'new',
        at: Date.parse('2026-03-01T09:00Z'),
        opened: parseDay('2026-03-01'),
        balance: 0n,
        accrued: 0n,
        linkedAccount: null,
        name: 'Holder',
      },
    ]);
  });

  it("have their own values respelled by each parameter's kind", async () => {
    const csv = `account;product;balance;Fixed Rate;fixed_until;instalment;term_months;repayment;rate
m;mortgage;200.000,00;4,5%;15/01/2028;1.234,50;240,0;Level;
s;saver;1;;;;;;{ tracks: base, spread: 0.10 }
plain;saver;1;;;;;;`;
    const { openings } = await loadFile('accounts', csv, {}, { market: { base: { '2025-01-01': 1 } } });
    expect(openings.map(({ own }) => own)).to.deep.equal([
      {
        fixed_rate: '4.5',
        fixed_until: '2028-01-15',
        instalment: '1234.50',
        term_months: '240',
        repayment: 'level',
      },
      { rate: { tracks: 'base', spread: '0.10' } },
      null,
    ]);
  });

  it('have a limit respelled as an amount', async () => {
    const products = { current: { rules: 'current', rate: 0 } };
    const csv = 'account,product,overdraft_limit\na,current,"£1,500.00"\n';
    const { openings } = await loadFile('accounts', csv, {}, { products });
    expect(openings[0].own).to.deep.equal({ overdraft_limit: '1500.00' });
  });

  it('are each checked against the products and one another', () => {
    const csv = `account,product,balance,apply,term_months,linked_account,currency
a,saver,1,,,,gbp
a,saver,1,,,,
b,savr,1,,,,
c,saver,1,weekly,,,
d,saver,1,,12,,
e,saver,1,,,e,
f,saver,1,,,,EUR
g,saver,1,,,nobody,`;
    return expectErrors(
      loadFile('accounts', csv),
      'line 3, column 1 (account): "a" is repeated from accounts.csv: line 2',
      'line 4, column 2 (product): there is no product "savr"',
      'line 5, column 4 (apply)',
      'line 6, column 5 (term_months): is not a parameter here',
      'line 7, column 6 (linked_account): is the account itself',
      `line 8, column 7 (currency): "EUR" is not the bank's currency`,
      'line 9, column 6 (linked_account): there is no account "nobody"',
    );
  });

  it('stream in chunks, and can be read again', async () => {
    const rows = Array.from({ length: 5001 }, (_, n) => `a${n},saver\n`).join('');
    const blueprint = await readScenario(
      save({ accounts: 'a.csv' }, { 'a.csv': `account,product\n${rows}` }),
      catalogue,
    );
    const sizes = [];
    for await (const chunk of blueprint.openings()) sizes.push(chunk.length);
    for await (const chunk of blueprint.openings()) sizes.push(chunk.length);
    expect(sizes).to.deep.equal([5000, 1, 5000, 1]);
  });
});

describe("a scenario's payments", () => {
  const moves = async (csv) =>
    (await loadFile('payments', csv)).payments.map(({ from, to, amount }) => [from, to, amount]);

  it('reach the bank even if it will refuse them', async () => {
    expect(await moves('at,from,to,amount\n2026-02-01,a,a,1\n2026-01-01,,nobody,2\n')).to.deep.equal([
      ['a', 'a', 100n],
      [null, 'nobody', 200n],
    ]);
  });

  const STATEMENTS = {
    'signed amounts': 'at,account,amount\n2026-01-01,a,-5\n2026-01-01,a,0.00\n2026-01-01,a,7\n',
    'debits and credits': 'at,account,debit,credit\n2026-01-01,a,5,\n2026-01-01,a,0.00,7\n',
    'negative debits': 'at,account,debit,credit\n2026-01-01,a,-5,\n2026-01-01,a,,7\n',
  };
  for (const [form, csv] of Object.entries(STATEMENTS)) {
    it(`load from a statement of ${form}`, async () => {
      expect(await moves(csv)).to.deep.equal([
        ['a', null, 500n],
        [null, 'a', 700n],
      ]);
    });
  }

  it('may leave out a side beside a column of remarks, but not beside one that could be that side', async () => {
    expect(await moves('at,to,amount,Memo\n2026-01-01,a,5,rent\n')).to.deep.equal([[null, 'a', 500n]]);
    await expectErrors(moves('at,to,amount,Payer\n2026-01-01,a,5,b\n'), 'may be meant as from');
  });

  it("may have a dash on a statement's unused side", async () => {
    expect(await moves('at,account,debit,credit\n2026-01-01,a,-,5\n')).to.deep.equal([[null, 'a', 500n]]);
  });

  it('must be from the start on, not negative, and touch the bank', () =>
    expectErrors(
      moves(
        'at,from,to,amount\n2025-12-31T23:59,a,b,1\n2026-01-01,a,b,0\n2026-01-01,a,b,-1\n2026-01-01,,,1\n',
      ),
      'line 2, column 1 (at): 2025-12-31T23:59 is before the start',
      'swap from and to',
      'line 5, column 3 (to): a payment needs from, to or both',
    ));

  it('are refused where a statement leaves their direction in doubt', () =>
    expectErrors(
      moves(
        'at,account,debit,credit\n2026-01-01,a,5,\n2026-01-01,a,-5,\n2026-01-01,a,5,5\n2026-01-01,a,,-5\n2026-01-01,a,,\n',
      ),
      'differs in sign',
      'not both',
      'is negative',
      'a debit or a credit is required',
    ));
});

describe("a scenario's settings", () => {
  const accounts = [{ account: 'a', product: 'saver' }];
  const set = (...settings) =>
    load({ accounts, settings: settings.map((each) => ({ at: '2026-06-01', ...each })) });

  it('come in order of time, with those from before the start in force at it', async () => {
    const csv = `at;product;account;key;value
01.06.2026;;a;rate;2,25%
01.12.2025;saver;;rate;3
01.11.2025;saver;;apply;Daily
01.07.2026;;;cash_rate;1`;
    expect((await loadFile('settings', csv, {}, { accounts })).settings).to.deep.equal([
      { at: START, scope: 'product', subject: 'saver', key: 'apply', value: 'daily' },
      { at: START, scope: 'product', subject: 'saver', key: 'rate', value: '3' },
      { at: Date.parse('2026-06-01'), scope: 'account', subject: 'a', key: 'rate', value: '2.25' },
      { at: Date.parse('2026-07-01'), scope: 'treasury', subject: '', key: 'cash_rate', value: '1' },
    ]);
  });

  const BAD = {
    'an unknown product': [
      { product: 'constructor', key: 'rate', value: 1 },
      '(settings.0.product): there is no product',
    ],
    'an unknown policy': [
      { policy: 'p', key: 'spread', value: 1 },
      '(settings.0.policy): there is no policy',
    ],
    'an unknown account': [
      { account: 'b', key: 'rate', value: 1 },
      '(settings.0.account): there is no account',
    ],
    'an unknown key': [
      { product: 'saver', key: 'rat', value: 1 },
      '(settings.0.value): products.saver.rat: is not',
    ],
    "a product's bad value": [
      { product: 'saver', key: 'rate', value: 'x' },
      '(settings.0.value): products.saver.rate',
    ],
    "an account's bad value": [{ account: 'a', key: 'apply', value: 'x' }, '(settings.0.value): apply'],
    'two scopes': [{ product: 'saver', account: 'a', key: 'rate', value: 1 }, 'only one of'],
    'no value': [{ product: 'saver', key: 'rate' }, '(settings.0.value): is required'],
  };
  for (const [fault, [setting, error]] of Object.entries(BAD)) {
    it(`are refused, at their row, for ${fault}`, () => expectErrors(set(setting), error));
  }

  it('are blamed for their own bad value even at the start', () =>
    expectErrors(set({ at: '2026-01-01', product: 'saver', key: 'rate', value: 'x' }), '(settings.0.value)'));
});
