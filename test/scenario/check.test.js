import { expect } from 'chai';
import { Catalogue } from '#src/rules/catalogue.js';
import { defineProduct, refuse } from '#src/rules/index.js';
import { checkScenario } from '#src/scenario/check.js';
import { BASE, catalogue, expectErrors, save } from '../support/scenario-files.js';

const NONE_REFUSED = { refused: 0, refused_balance: '0.00' };

describe('checking a scenario', () => {
  it('totals its products, payments and series', async () => {
    const path = save({
      market: { base: { '2025-01-01': 1, '2026-02-01': 2.5 } },
      accounts: [
        { account: 'a', product: 'saver', balance: '10.50' },
        { account: 'm', product: 'mortgage', balance: 100 },
        { account: 'n', product: 'mortgage', balance: -200 },
      ],
      payments: [
        { at: '2026-03-01', to: 'a', amount: 1 },
        { at: '2026-02-01', from: 'a', amount: 2 },
      ],
    });
    expect(await checkScenario(path, catalogue)).to.deep.include({
      products: [
        {
          product: 'saver',
          rules: 'savings@1',
          accounts: 1,
          balance: '10.50',
          rate: '1.5',
          months_left: null,
          ...NONE_REFUSED,
        },
        {
          product: 'mortgage',
          rules: 'loan@1',
          accounts: 2,
          balance: '-300.00',
          rate: '4',
          months_left: '300.0',
          ...NONE_REFUSED,
        },
      ],
      payments: {
        count: 2,
        amount: '3.00',
        paid_in: '1.00',
        paid_out: '2.00',
        first: '2026-02-01T00:00:00.000Z',
        last: '2026-03-01T00:00:00.000Z',
      },
      series: [
        {
          series: 'base',
          publications: 2,
          first: '2025-01-01T12:00:00.000Z',
          last: '2026-02-01T12:00:00.000Z',
          last_rate: '2.5',
        },
      ],
    });
  });

  it("weights each product's rate and remaining term by balance, as its rules give them", async () => {
    const path = save({
      products: {
        banded: { rules: 'savings', rate: 1, tiering: 'banded', tiers: [{ from: 1000, rate: 5 }] },
        bond: { rules: 'term_deposit', rate: 4, term_months: 24 },
      },
      accounts: [
        { account: 'a', product: 'banded', balance: 4000 },
        { account: 'b', product: 'bond', balance: 3000, opened: '2025-01-01' },
        { account: 'c', product: 'bond', balance: 1000 },
      ],
      settings: [{ at: '2026-01-01', account: 'c', key: 'rate', value: 2 }],
    });
    const { products } = await checkScenario(path, catalogue);
    expect(products.map(({ rate, months_left }) => [rate, months_left])).to.eql([
      ['4', null],
      ['3.5', '15.0'],
    ]);
  });

  it('lists each opening that its rules would refuse or fail on, apart from the totals', async () => {
    const picky = defineProduct({
      name: 'picky',
      version: 1,
      parameters: () => ({}),
      day: () => [],
      open: ({ account }) => (account.id === 'refused' ? [refuse('not_today', 'No')] : []),
      particulars: () => ({ rate: 1.5 }),
    });
    const path = save({
      products: { ...BASE.products, picky: { rules: 'picky' } },
      accounts: [
        { account: 'overdrawn', product: 'saver', balance: -5 },
        { account: 'ended', product: 'mortgage', balance: 700, opened: '1999-01-01' },
        { account: 'new', product: 'mortgage', balance: 200, opened: '2026-02-01', linked_account: 'pot' },
        { account: 'pot', product: 'saver' },
        { account: 'refused', product: 'picky' },
        { account: 'faulty', product: 'picky' },
      ],
    });
    const { products, refusals } = await checkScenario(path, new Catalogue([picky]));
    expect(refusals.map(({ account, code }) => `${account} ${code}`)).to.eql([
      'overdrawn negative_balance',
      'ended term_ended',
      'refused not_today',
      'faulty fault',
    ]);
    expect(products[1]).to.include({
      accounts: 1,
      balance: '-200.00',
      refused: 1,
      refused_balance: '-700.00',
    });
  });

  it('lists the errors of the scenario and of all its files at once', () => {
    const scenario = {
      products: { saver: { rules: 'savings', rate: 'high' } },
      market: { base: 'm.csv' },
      accounts: 'a.csv',
      payments: 'p.csv',
    };
    const path = save(scenario, {
      'm.csv': 'date,rate\n2025-01-01,1\n2025-02-30,2\n',
      'a.csv': 'account,product,balance\na,saver,x\n',
      'p.csv': 'at,to,amount\nsoon,a,1\n',
    });
    return expectErrors(
      checkScenario(path, catalogue),
      'm.csv: line 3',
      'products.saver.rate',
      'a.csv: line 2',
      'p.csv: line 2',
    );
  });

  it('passes the example', async () => {
    const { products, notes } = await checkScenario('examples/building-society.yaml', catalogue);
    expect(products.every(({ accounts }) => accounts > 0)).to.equal(true);
    expect(notes).to.deep.equal([]);
  });
});
