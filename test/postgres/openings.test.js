import { expect } from 'chai';
import { readProducts } from '#src/postgres/parameters/product-views.js';
import { beginBank, command, rows, runBank, useFleet } from '../support/bank.js';
import { failureOf } from '../support/waiting.js';

describe("a scenario's rows", () => {
  const fleet = useFleet();
  const end = '2026-01-03';
  const products = { pot: { rules: 'savings', rate: 0 }, loan: { rules: 'loan' } };
  const loan = { product: 'loan', balance: 100, rate: 0, term_months: 10, linked_account: 'pot' };
  let bank;
  const postedTo = async (name) =>
    (
      await rows(
        bank,
        `select step from bank.postings p join bank.accounts a on a.id = account_id where name = '${name}'`,
      )
    ).map(({ step }) => step);

  before(async () => {
    bank = await runBank(fleet.banks, {
      end,
      products,
      accounts: [
        { account: 'before', ...loan, opened: '2026-01-02', linked_account: 'after' },
        { account: 'after', product: 'pot', opened: '2026-01-02' },
        { account: 'pot', product: 'pot' },
        { account: 'morning', ...loan, opened: '2026-01-01T09:00' },
      ],
      payments: [{ at: '2026-01-02', to: 'pot', amount: 0 }],
    });
  });

  it('pay a loan into an account that opens with it, further down the file', async () => {
    expect(await postedTo('after')).to.eql(['advance.before']);
  });

  it('take a loan opened during the first day as new business', async () => {
    expect(await postedTo('pot')).to.eql(['advance.morning']);
  });

  it('count a payment of nothing as refused', async () => {
    expect(await rows(bank, 'select reason from bank.refusals')).to.eql([{ reason: 'invalid_amount' }]);
  });

  it('may give what their product leaves out, which is no problem for the product', async () => {
    expect((await readProducts(bank))[0]).to.include({ product: 'loan', rate: null, problem: null });
  });

  it('must give what their product leaves out, as must a generated account and a command', async () => {
    const errorOf = async (more) =>
      (await failureOf(beginBank(fleet.banks, { end, products, ...more }))).message;
    const bare = { account: 'a', product: 'loan' };
    expect(await errorOf({ accounts: [bare] })).to.include('rate: is required');
    expect(await errorOf({ generate: { accounts: { loan: 1 } } })).to.include('needs rate on the product');
    expect((await failureOf(command(bank, 'opening', bare))).message).to.include('rate: is required');
  });
});
