import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { readDigest } from '#src/postgres/audit/digest.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { readStatus } from '#src/postgres/status/status.js';
import { forkView } from '#src/analysis/fork/origin.js';
import { beginBank, command } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { expectVerified } from '../support/facts.js';
import { forkOf, runOn } from '../support/forks.js';
import { seenWith, settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

/** 100.00 falls due on the third of each month, from 3 April, with 200.00 of arrears beside it. */
const BOOK = {
  start: '2026-04-01',
  end: '2026-04-02',
  products: { loan: { rules: 'loan', rate: '0', term_months: 12, grace_days: 1 } },
  accounts: [{ account: 'l', product: 'loan', opened: '2026-03-03', balance: '1400', arrears: '200' }],
};

async function standing(bank) {
  const { balance, arrears } = await readAccount(bank, 'l');
  return `${balance} ${arrears}`;
}

describe('loans in a bank', () => {
  const place = useBanks();
  const pay = (bank, amount) => command(bank, 'payment', { to: 'l', amount });
  const reverse = (bank, { id }) => command(bank, 'reversal', { payment: id });

  it('know a reversed payment by its id, though another has the same amount and instant', async () => {
    const bank = await settledBank(place.banks, BOOK);
    const [first, second] = [await pay(bank, '150'), await pay(bank, '150')];
    await reverse(bank, first);
    expect(await standing(bank)).to.equal('-1250.00 50.00');
    await reverse(bank, second);
    expect(await standing(bank)).to.equal('-1400.00 200.00');
    await expectVerified(await settle(bank));
  });

  it('are told of an adjustment, which may close one', async () => {
    const bank = await settledBank(place.banks, BOOK);
    const forgive = (amount) =>
      command(bank, 'adjustment', {
        account: 'l',
        amount,
        ledger_account: 'interest_income',
        reason: 'waived',
      });
    await forgive('200');
    expect(await standing(bank)).to.equal('-1200.00 0.00');
    await forgive('1200');
    expect((await readAccount(bank, 'l')).status).to.equal('closed');
    await expectVerified(await runOn(bank, '2026-04-04'));
  });

  it('refuse a setting that could take no effect, by command, apply and scenario', async () => {
    const bank = await settledBank(place.banks, BOOK);
    const setting = { account: 'l', key: 'arrears', value: '5' };
    for (const attempt of [
      () => command(bank, 'setting', setting),
      () => command(bank, 'apply', { settings: [setting] }),
      () => beginBank(place.banks, { ...BOOK, settings: [{ ...setting, at: '2026-04-02' }] }),
    ])
      expect((await failureOf(attempt())).message).to.include('arrears: is read only at the opening');
  });

  it('go on from the state that version 0.1.0 kept, and its last payment can be reversed', async () => {
    const bank = await settledBank(place.banks, BOOK);
    const payment = await pay(bank, '150');
    const state = { charged: 0, instalment: '10000', rate: '0', unpaid: [['0', '5000']] };
    const cleared = { by: '15000', amount: '15000' };
    await queryOnce(
      place.url,
      `set session_replication_role = replica; update ${bank.schema}.postings set basis = null;
       update ${bank.schema}.positions set state = '${JSON.stringify({ ...state, cleared })}';
       update ${bank.schema}.bank_version set version = 1`,
    );
    await reverse(bank, payment);
    expect(await standing(await runOn(bank, '2026-04-04'))).to.equal('-1300.00 200.00');
  });

  describe('on the wall clock', () => {
    let wall;
    const turnTo = (bank, day) => ((wall = Date.parse(`${day}T12:00Z`)), settle(bank));
    async function live() {
      wall = Date.parse('2026-04-01T12:00Z');
      const banks = seenWith(place.banks, { wall: () => wall });
      return settle(await beginBank(banks, { ...BOOK, clock: 'wall', end: undefined }));
    }

    it('await their instalments; a fork assumes future ones, says so, and keeps the arrears', async () => {
      const bank = await turnTo(await live(), '2026-04-02');
      const fork = await forkOf(place.banks, bank);
      expect(await standing(await turnTo(bank, '2026-04-04'))).to.equal('-1400.00 300.00');
      expect(await standing(await runOn(fork, '2026-04-05'))).to.equal('-1300.00 200.00');
      for (const each of [fork, await forkOf(place.banks, fork)])
        expect(forkView(each).changes).to.eql(['awaited loans: future instalments are assumed to be paid']);
      const awaiting = forkOf(place.banks, bank, {
        settings: [{ product: 'loan', key: 'collection', value: 'awaited' }],
      });
      expect((await failureOf(awaiting)).message).to.include('a fork always assumes');
    });

    for (const [kind, choice] of [
      ['setting', { product: 'loan', key: 'collection', value: 'assumed' }],
      ['apply', { products: { loan: { ...BOOK.products.loan, collection: 'assumed' } } }],
    ]) {
      it(`go on assuming after the upgrade, with a warning until a ${kind} chooses`, async () => {
        const made = await live();
        const digest = await readDigest(made);
        const migration = new URL('../../migrations/bank/005_loan_collection_breaking.sql', import.meta.url);
        await queryOnce(place.url, `set search_path = ${made.schema}; ${readFileSync(migration, 'utf8')}`);
        expect(await readDigest(made)).to.equal(digest);
        // A process reads the terms afresh when it starts.
        const bank = await seenWith(place.banks, { wall: () => wall }).choose(made.name);
        const warned = async () => (await readStatus(bank)).warnings.map(({ code }) => code);
        expect(await standing(await turnTo(bank, '2026-04-04'))).to.equal('-1300.00 200.00');
        expect(await warned()).to.include('collection_not_chosen');
        await command(bank, kind, choice);
        expect(await warned()).to.not.include('collection_not_chosen');
        await expectVerified(await settle(bank));
      });
    }
  });
});
