import { expect } from 'chai';
import { blockAccounts } from '#src/postgres/sweep/shard.js';
import { set } from '#src/rules/index.js';
import { beginBank, command, rows } from '../../support/bank.js';
import { balanceOf, column, expectVerified } from '../../support/facts.js';
import { holdBank } from '../../support/held-lock.js';
import { custom, listener } from '../../support/products.js';
import { seenWith, settle, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

/** Each deposit raises its own rate by a point. */
const climber = custom({
  name: 'climber',
  postPosting: ({ terms }) => [set('rate', String(terms.rate / 1_000_000n + 1n))],
});

describe('accounts that a writer remembers from one batch to the next', () => {
  const place = useBanks({ plugins: [listener, climber] });
  let wall;
  let bank;
  /** The same bank in another process. */
  let elsewhere;

  beforeEach(async () => {
    wall = Date.parse('2026-01-01T12:00Z');
    const [here, there] = [0, 1].map(() => seenWith(place.banks, { wall: () => wall }));
    const products = {
      saver: { rules: 'savings', rate: '0' },
      told: { rules: 'listener', rate: '1' },
      climbing: { rules: 'climber' },
    };
    const accounts = Object.keys(products).map((product) => ({ account: product, product }));
    bank = await settle(await beginBank(here, { clock: 'wall', end: undefined, products, accounts }));
    elsewhere = await there.find(bank.name);
    await deposit('saver', '100');
  });

  const deposit = (to, amount, where = bank) => command(where, 'payment', { to, amount });
  const withdraw = (amount, where = bank, more = {}) =>
    command(where, 'payment', { from: 'saver', amount, ...more });
  /** From then on, the writer reads a batch's accounts with its plan. */
  const share = async () => {
    for (const where of [bank, elsewhere, bank]) await deposit('saver', '1', where);
  };
  const refusalOf = async (payment) => (await failureOf(payment)).code;

  it('are not read again, and a refusal leaves them as they were', async () => {
    await rows(bank, 'alter table bank.accounts rename linked_account to unreadable');
    expect(await refusalOf(withdraw('100.01'))).to.equal('insufficient_funds');
    await withdraw('40');
    await withdraw('60');
    await rows(bank, 'alter table bank.accounts rename unreadable to linked_account');
    expect(await balanceOf(bank, 'saver')).to.equal(0);
    await expectVerified(bank);
  });

  it('give way to whatever another process has done', async () => {
    await withdraw('70', elsewhere);
    expect(await refusalOf(withdraw('70'))).to.equal('insufficient_funds');
    await command(elsewhere, 'freeze', { account: 'saver' });
    expect(await refusalOf(withdraw('1'))).to.equal('account_frozen');
  });

  it('give way to a payment that was ahead in the queue for the lock', async () => {
    const lock = await holdBank(place.url, bank);
    const payments = [withdraw('70', elsewhere)];
    await lock.awaited();
    payments.push(refusalOf(withdraw('70')));
    await lock.release();
    expect((await Promise.all(payments))[1]).to.equal('insufficient_funds');
  });

  it('keep nothing of a transaction that failed', async () => {
    await rows(bank, `alter table bank.payments add check (reference <> 'poison')`);
    await failureOf(withdraw('70', bank, { reference: 'poison' }));

    await withdraw('100');
    await expectVerified(bank);
  });

  it('give way when a restore has set the bank back, and it has gone on from there', async () => {
    const [version] = await column(bank, 'select version from bank.bank_version');
    expect(await refusalOf(withdraw('100.01'))).to.equal('insufficient_funds');
    await rows(bank, `update bank.bank_version set version = ${version}`);
    await withdraw('70', elsewhere);
    expect(await refusalOf(withdraw('70'))).to.equal('insufficient_funds');
  });

  for (const isShared of [false, true])
    it(`are caught up with a change that has fallen due meanwhile, in a bank with ${isShared ? 'two writers' : 'one writer'}`, async () => {
      await command(bank, 'setting', { product: 'told', key: 'rate', value: '3', at: '2026-01-01T13:00' });
      if (isShared) await share();
      await deposit('told', '10');
      wall += 2 * 3_600_000;
      await deposit('told', '10');
      await settle(bank);
      const steps = `select step from bank.postings where product = 'told' order by id`;
      expect(await column(bank, steps)).to.eql(['payment', 'moved.1', 'payment']);
    });

  it("give way to a new day's positions, in a bank with two writers", async () => {
    await share();
    wall += 86_400_000;
    await settle(bank);
    await withdraw('70', elsewhere);
    expect(await refusalOf(withdraw('70'))).to.equal('insufficient_funds');
  });

  it('give way to a block, which a late shard records', async () => {
    await blockAccounts(bank, [{ account: 'saver', reason: 'it failed', cause: null }]);
    expect(await refusalOf(withdraw('1'))).to.equal('account_blocked');
  });

  it('have the values that their own rules set', async () => {
    for (const _ of [1, 2, 3]) await deposit('climbing', '1');
    const rates = `select value from bank.settings where subject = 'climbing' and scope = 'account' order by id`;
    expect(await column(bank, rates)).to.eql(['1', '2', '3']);
  });
});
