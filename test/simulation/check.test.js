import { expect } from 'chai';
import { checkScenario } from '#src/simulation/check.js';
import { catalogue, expectErrors, save } from '../support/scenario-files.js';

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
        { product: 'saver', rules: 'savings@1', accounts: 1, balance: '10.50' },
        { product: 'mortgage', rules: 'loan@1', accounts: 2, balance: '-300.00' },
      ],
      payments: {
        count: 2,
        amount: '3.00',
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
