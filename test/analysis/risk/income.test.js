import { expect } from 'chai';
import { forkOf } from '../../support/forks.js';
import { filled, FIRST_DAY, useRisk } from '../../support/risk.js';
import { settle, settledBank } from '../../support/stepping.js';

const SHOCKS = { parallel: '2', short: '3', long: '1' };
const shortAt = (years) => 3 * Math.exp(-years / 4);

/** One account of 100,000 in each product, which has its name. */
function book(products, more) {
  return {
    products,
    accounts: Object.keys(products).map((product) => ({ account: product, product, balance: '100000' })),
    ...more,
  };
}

const changeOf = (pack, product, shock) =>
  Number(pack.products.find((each) => each.product === product).income_change[shock]);

const BULLET = { rules: 'loan', term_months: 120, repayment: 'interest_only' };

describe("a risk pack's income", () => {
  const { place, packOf } = useRisk();

  it('assumes of a fork only what the file says', async () => {
    const source = await settledBank(place.banks, {
      ...FIRST_DAY,
      ...book({ loan: { ...BULLET, rate: '3.65' } }),
    });
    const fork = await settle(
      await forkOf(place.banks, source, { behaviour: { loan: { prepayment: '50' } } }),
    );
    const pack = await packOf(fork, { behaviour: { loan: { reprices: 'never' } } });
    expect(filled(pack.gap, 'assets')).to.eql({ '9y-10y': '100000.00' });
    expect(changeOf(pack, 'loan', 'parallel_up')).to.equal(0);
  });

  it("holds today's rates, and leaves out what the source has ahead", async () => {
    const pack = await packOf(
      book(
        { saver: { rules: 'savings', rate: { tracks: 'base', spread: '-1' }, apply: 'annually' } },
        {
          market: { base: { '2025-01-01': '3.65', '2026-03-01': '9' } },
          settings: [{ at: '2026-02-01', product: 'saver', key: 'rate', value: '7' }],
        },
      ),
    );
    expect(pack.products[0].income.base).to.equal('-2650.00');
    expect(pack.treasury.income.base).to.equal('3650.00');
    expect(pack.notes.join()).to.contain('2 changes dated ahead');
    expect(pack.months).to.have.length(12);
  });

  it('moves each series at its tenor, a literal loan in full, a new term at its length and a deposit by its pass-through', async () => {
    const products = {
      long: { ...BULLET, rate: { tracks: 'swap5' } },
      svr: { ...BULLET, rate: '5' },
      life: { ...BULLET, rate: '5' },
      bond: { rules: 'term_deposit', rate: '0', term_months: 6, apply: 'maturity' },
      saver: { rules: 'savings', rate: '0.5', apply: 'annually' },
    };
    const pack = await packOf(
      book(products, { market: { base: { '2025-01-01': '3.65' }, swap5: { '2025-01-01': '4' } } }),
      {
        shocks: SHOCKS,
        series: { base: '1d', swap5: '5y' },
        pass_through: { saver: '40' },
        behaviour: { svr: { reprices: 'at_once' }, life: { reprices: 'never' } },
      },
    );
    expect(changeOf(pack, 'long', 'short_up')).to.be.closeTo(1000 * shortAt(5), 0.02);
    expect(changeOf(pack, 'svr', 'short_up')).to.be.closeTo(1000 * shortAt(1 / 365), 0.02);
    expect(changeOf(pack, 'life', 'short_up')).to.equal(0);
    expect(changeOf(pack, 'bond', 'short_up')).to.be.closeTo((-1000 * shortAt(0.5) * 184) / 365, 0.02);
    expect(changeOf(pack, 'saver', 'parallel_up')).to.equal(-800);
    expect(changeOf(pack, 'saver', 'parallel_down')).to.equal(500);
    for (const { shock, volume, mix, rate } of pack.bridge)
      expect((Number(volume) + Number(mix) + Number(rate)).toFixed(2)).to.equal(pack.income_change[shock]);
  });

  it('has every instalment paid, though a linked account is empty or the loan is frozen', async () => {
    const products = {
      loan: { rules: 'loan', rate: { tracks: 'base' }, fixed_rate: '2', fixed_months: 24, term_months: 24 },
      current: { rules: 'current', overdraft_limit: '9000', overdraft_rate: '20' },
    };
    const incomeWith = async (loan, commands) => {
      const accounts = [
        { account: 'payer', product: 'current', balance: '10' },
        { account: 'loan', product: 'loan', balance: '100000', opened: '2025-12-10', ...loan },
      ];
      return (await packOf({ products, accounts, commands })).income;
    };
    const frozen = [{ at: '2026-01-01', command: 'freeze', account: 'loan' }];
    const paid = await incomeWith();
    expect(await incomeWith({ linked_account: 'payer' })).to.eql(paid);
    expect(await incomeWith({}, frozen)).to.eql(paid);
  });

  it('says that a shock reaches nobody, and that no cash rate was given, until the file gives one', async () => {
    const source = book({ saver: { rules: 'savings', rate: '0' } }, { treasury: undefined });
    const file = { shocks: SHOCKS, pass_through: { saver: '0' } };
    const silent = await packOf(source, file);
    expect(silent.notes.join())
      .to.contain('No cash_rate')
      .and.contain("No shock moves any product's value or income");
    expect(silent.assumptions.filter(({ is_default }) => is_default).map(({ key }) => key)).to.eql([
      'floor',
      'series',
      'treasury',
      'core',
    ]);
    const told = await packOf(source, { ...file, treasury: { cash_rate: { tracks: 'base' } } });
    expect(told.income).to.include({ base: '3650.00', parallel_up: '5650.00' });
  });
});
