import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { parse } from 'yaml';
import { readSpec } from '#src/analysis/fork/spec.js';
import { snapshotOfScenario } from '#src/analysis/projection/memory-snapshot.js';
import { checkRisk } from '#src/analysis/risk/risk.js';
import { readEndpoints } from '#src/postgres/bank/endpoints.js';
import { checkScenario } from '#src/scenario/check.js';
import { documentOf } from '#src/scenario/document.js';
import { TestBank } from 'daybook/testing';
import { cellsOf, SOCIETY } from '../support/extracts.js';
import { blocksOf, PAGES } from '../support/manual.js';
import { catalogue, save, scenarioOf } from '../support/scenario-files.js';
import { workbookOf } from '../support/workbook.js';

const tracking = { rules: 'savings', rate: { tracks: 'base' } };
const loan = { rules: 'loan', rate: { tracks: 'base' }, term_months: '300' };

/** What the examples take for granted. One that is only part of a scenario is laid over this. */
const BANK = {
  start: '2022-01-01',
  end: '2022-01-02',
  market: { base: { '2021-01-01': '1' }, swap5: { '2021-01-01': '2' } },
  treasury: { cash_rate: '0' },
  products: {
    saver: tracking,
    current: { rules: 'current' },
    bond: { rules: 'term_deposit', rate: '2', term_months: '12' },
    mortgage: loan,
    'two-year-fix': loan,
  },
};

const FILES = {
  'bank-rate.csv': readFileSync('examples/bank-rate.csv'),
  'accounts.csv': 'account,product,balance\na,tracker,100\n',
  'holidays.csv': '2026-12-25\n',
  'bank-holidays.json': '{ "division": "england-and-wales", "events": [{ "date": "2026-12-25" }] }',
  'extract.xlsx': await workbookOf({ Accounts: cellsOf(SOCIETY) }),
  'export.xlsx': await workbookOf({
    Mortgages: [
      ['Account', 'Product', 'Saldo', 'Interest Rate', 'Repayment', 'Status', 'Rate Type'],
      ['main', 'SVR', 1000, 5, 'R', 'Live', 'Variable'],
    ],
  }),
  'statement.csv': Buffer.from(
    'Buchungstag;Betrag;Art;Verwendungszweck\n010122;1,50;Haben;Müller\n',
    'latin1',
  ),
};

const read = (text) => parse(text, { schema: 'failsafe' });

async function whole(text) {
  expect((await checkScenario(save(text, FILES), catalogue)).refusals).to.eql([]);
}

function part(text, rest = {}) {
  const given = { ...BANK, ...rest, ...read(text) };
  return whole(JSON.stringify({ ...given, products: { ...rest.products, ...given.products } }));
}

function bankOf(...products) {
  const accounts = products.map((product) => ({ account: product, product, balance: '1000' }));
  return scenarioOf({ ...BANK, accounts });
}

async function whatIf(text) {
  const { bank, now, rulebook } = await snapshotOfScenario(await bankOf('saver'), catalogue, 0);
  const { bank: _, ...file } = { for: '12m', variants: [{ name: 'base' }], ...read(text) };
  await readSpec(documentOf(file), bank, now, rulebook.parameters);
}

async function risk(text) {
  const { bank: _, ...file } = read(text);
  await checkRisk(
    { host: { catalogue, database: { wall: Date } } },
    await bankOf('saver', 'mortgage'),
    documentOf(file),
  );
}

/** By page: how each of its blocks of YAML is checked, in order. */
const CHECKS = {
  'README.md': [whole],
  'docs/csv-files.md': [(text) => part(text, { products: { fixed: loan, variable: loan } })],
  'docs/customers.md': [part],
  'docs/gates.md': [whole],
  'docs/importing.md': [
    (text) => {
      const { products, accounts } = read(text);
      const others = { 'MTG SVR': products['MTG FIX'], EASY: tracking, BOND2: BANK.products.bond };
      const rest = { start: '2026-01-01', end: '2026-01-02', products: others };
      return part(JSON.stringify({ products, accounts }), rest);
    },
  ],
  'docs/ledger.md': [part],
  'docs/products.md': [part, part, (text) => part(JSON.stringify({ products: read(text) }))],
  'docs/risk.md': [risk],
  'docs/scenarios.md': [whole, (text) => whole(`${blocksOf('docs/scenarios.md', 'yaml')[0]}\n${text}`), part],
  'docs/standing-orders.md': [(text) => Promise.all(text.split('\n').map((line) => part(line)))],
  'docs/what-if.md': [whatIf, whatIf, whatIf, whatIf, whatIf],
  'docs/workflows.md': [part],
};

describe("the manual's files", () => {
  for (const page of PAGES)
    for (const [index, text] of blocksOf(page, 'yaml').entries())
      it(`are accepted: block ${index + 1} of ${page}`, async () => {
        expect(CHECKS[page]?.[index], 'its entry in CHECKS').to.be.a('function');
        await CHECKS[page][index](text);
      });

  it('give endpoints that can be read', () => {
    const secret = `whsec_${Buffer.alloc(32).toString('base64')}`;
    const given = [blocksOf('docs/gates.md', 'json')[0], blocksOf('docs/changes.md', 'json')[1]];
    const names = given.map((text) => [...readEndpoints(text.replace('whsec_…', secret)).get('shop').keys()]);
    expect(names).to.eql([['default'], ['app']]);
  });

  it('give legs that can be paid', () => {
    const accounts = ['a', 'b'].map((account) => ({ account, product: 'saver', balance: '100' }));
    const bank = new TestBank({ ...BANK, accounts, ...read(blocksOf('docs/ledger.md', 'yaml')[0]) });
    bank.pay(JSON.parse(blocksOf('docs/payments.md', 'json')[0]));
    expect(['a', 'b'].map((name) => bank.account(name).balance)).to.eql(['0.00', '198.00']);
  });
});
