import { expect } from 'chai';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { defineProduct, refuse } from '#src/rules/index.js';
import { TestBank } from '#src/testing/index.js';
import { Refusal } from '#src/values/errors.js';

/** It knows nothing of holds, and keeps 25.00 back. */
const floored = defineProduct({
  name: 'floored',
  version: 1,
  parameters: () => ({}),
  day: () => [],
  prePosting: ({ account }, { amount }) =>
    amount < 0n && account.balance + amount < 2500n ? [refuse('insufficient_funds', 'Keep 25.00')] : [],
});

const PRODUCTS = {
  saver: { rules: 'savings', rate: '0' },
  current: { rules: 'current', overdraft_limit: '50' },
  notice: { rules: 'notice', rate: '0', notice_days: 30 },
  bond: { rules: 'term_deposit', rate: '0', term_months: 1 },
  loan: { rules: 'loan', rate: '0', term_months: 2 },
  floored: { rules: 'floored' },
};

/** Each product has an account of its name, with 100. */
function bankWith(more = {}, own = {}) {
  const accounts = Object.keys(PRODUCTS).map((name) => ({
    account: name,
    product: name,
    balance: '100',
    ...own[name],
  }));
  return new TestBank({ start: '2026-01-01', products: PRODUCTS, accounts, ...more }, [floored]);
}

function codeOf(work) {
  try {
    work();
    return 'accepted';
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
}

const place = (bank, account, amount, more) => bank.command('hold', { account, amount, ...more }).id;
const tried = (bank, name, input) => codeOf(() => bank.command(name, input));

describe('holds', () => {
  for (const [account, available] of Object.entries({ saver: '40.00', current: '90.00', floored: '15.00' })) {
    it(`leave ${account} exactly what is available to pay with`, () => {
      const bank = bankWith();
      place(bank, account, '60');
      expect(bank.funds(account)).to.eql({ held: '60.00', available });
      expect(bank.account(account).balance).to.equal('100.00');
      const over = (Number(available) + 0.01).toFixed(2);
      expect(tried(bank, 'pay', { from: account, amount: over })).to.equal('insufficient_funds');
      expect(tried(bank, 'hold', { account, amount: over })).to.equal('insufficient_funds');
      expect(bank.pay({ from: account, amount: available }).funds(account).available).to.equal('0.00');
    });
  }

  it('are refused where money cannot leave on demand, and a notice shows in what is available', () => {
    const bank = bankWith();
    for (const account of ['notice', 'bond', 'loan'])
      for (const amount of ['1', '1000'])
        expect(tried(bank, 'hold', { account, amount })).to.equal('hold_not_allowed');
    bank.pay({ from: 'notice', amount: '30' });
    expect(['notice', 'bond', 'loan'].map((name) => bank.funds(name).available)).to.eql([
      '70.00',
      '0.00',
      '0.00',
    ]);
  });

  it("keep money from an instalment and a scenario's payment, up to the instant that they expire", () => {
    const arrearsWith = (expires_at) => {
      const payments = [{ at: '2026-01-15', from: 'saver', amount: '41' }];
      const bank = bankWith({ payments }, { loan: { linked_account: 'saver' } });
      place(bank, 'saver', '60', { expires_at });
      expect(bank.runUntil('2026-02-01').refusals.map(({ code }) => code)).to.eql(['insufficient_funds']);
      return bank.account('loan').arrears;
    };
    expect(arrearsWith('2026-02-01T00:00:00.001')).to.equal('50.00');
    expect(arrearsWith('2026-02-01')).to.equal('0.00');
  });

  it("keep money from the account's own rules", () => {
    const bank = bankWith({}, { bond: { linked_account: 'saver' } });
    bank.freeze('saver').runUntil('2026-02-01').unfreeze('saver');
    const hold = place(bank, 'bond', '60');
    expect(bank.runUntil('2026-02-03').account('bond').balance).to.equal('100.00');
    bank.command('capture', { hold });
    expect(bank.runUntil('2026-02-04').account('saver').balance).to.equal('140.00');
  });

  it('cannot be refused by the payer, unless its freeze is legal, and the payee is judged now', () => {
    const bank = bankWith();
    const hold = place(bank, 'saver', '60', { to: 'current' });
    const part = { hold, amount: '10', final: false };
    bank.adjust({ account: 'saver', amount: '-95', ledger_account: 'fee_income' }).freeze('saver');
    expect(tried(bank, 'capture', part)).to.equal('accepted');
    expect(tried(bank.freeze('current'), 'capture', part)).to.equal('account_frozen');
    bank.unfreeze('current').command('freeze', { account: 'saver', legal: true });
    expect(tried(bank, 'capture', { ...part, force: true })).to.equal('account_frozen');
    expect(bank.holds('saver')[0]).to.include({ status: 'held', captured: '10.00', remaining: '50.00' });
  });

  it('have any excess judged as a new payment', () => {
    const bank = bankWith();
    const hold = place(bank, 'saver', '60');
    place(bank, 'saver', '30');
    expect(tried(bank, 'capture', { hold, amount: '70.01' })).to.equal('insufficient_funds');
    expect(tried(bank.freeze('saver'), 'capture', { hold, amount: '70' })).to.equal('account_frozen');
    bank.unfreeze('saver').command('capture', { hold, amount: '70', final: false });
    expect(bank.holds('saver')[0]).to.include({ status: 'captured', captured: '70.00', remaining: '0.00' });
    expect(bank.funds('saver')).to.eql({ held: '30.00', available: '0.00' });
  });

  it('are adjusted to a new total, but not below what has been captured', () => {
    const bank = bankWith();
    const hold = place(bank, 'saver', '60');
    bank.command('capture', { hold, amount: '20', final: false });
    expect(tried(bank, 'adjust_hold', { hold, amount: '100.01' })).to.equal('insufficient_funds');
    expect(tried(bank, 'adjust_hold', { hold, amount: '19.99' })).to.equal('below_captured');
    expect(bank.command('adjust_hold', { hold, amount: '100' }).remaining).to.equal('80.00');
    expect(bank.command('adjust_hold', { hold, amount: '20' }).status).to.equal('captured');
  });

  it('take nothing more once ended, but one forced capture after a void', () => {
    const bank = bankWith();
    const hold = place(bank, 'saver', '60');
    bank.command('void', { hold });
    for (const [name, more] of [['void'], ['capture'], ['adjust_hold', { amount: '1' }]])
      expect(tried(bank, name, { hold, ...more })).to.equal('hold_ended');
    bank.pay({ from: 'saver', amount: '50' }).command('capture', { hold, force: true });
    expect(bank.funds('saver')).to.eql({ held: '0.00', available: '-10.00' });
    expect(tried(bank, 'capture', { hold, amount: '1', force: true })).to.equal('hold_ended');
  });

  it('keep an account from closing while they are live', () => {
    const bank = bankWith();
    place(bank, 'current', '50');
    bank.pay({ from: 'current', amount: '100' });
    expect(codeOf(() => bank.close('current', null))).to.equal('holds_remain');
    expect(bank.runUntil('2026-01-08').close('current', null).account('current').status).to.equal('closed');
  });

  it('never let what is available go below zero without force or interest', () => {
    const floors = { saver: 0, current: -50, floored: 25 };
    const names = Object.keys(floors);
    for (let seed = 1; seed <= 8; seed += 1) {
      const random = xoroshiro128plus(seed);
      const int = (least, most) => uniformInt(random, least, most);
      const pick = (list) => list[int(0, list.length - 1)];
      const bank = bankWith({}, { loan: { linked_account: pick(names), opened: '2025-12-03' } });
      const [holds, payments] = [
        [place(bank, 'saver', '1')],
        [bank.command('pay', { to: 'saver', amount: 1 }).id],
      ];
      const at = (hours) => new Date(Date.UTC(2026, 0, 1, hours)).toISOString();
      for (let hour = 1; hour <= 100; hour += 1) {
        bank.runUntil(at(hour));
        const [account, other, amount, hold] = [
          pick(names),
          pick([...names, null]),
          int(1, 70),
          pick(holds.slice(-4)),
        ];
        codeOf(
          pick([
            () => holds.push(place(bank, account, amount, { to: other, expires_at: at(hour + int(1, 30)) })),
            () => payments.push(bank.command('pay', { from: account, to: other, amount }).id),
            () => payments.push(bank.command('pay', { to: account, amount }).id),
            () => payments.push(bank.command('capture', { hold, amount, final: pick([true, false]) }).id),
            () => bank.command('reverse', { payment: pick(payments) }),
            () => bank.command('adjust_hold', { hold, amount }),
            () => bank.command('void', { hold }),
          ]),
        );
        for (const name of names) {
          const held = bank.holds(name).reduce((sum, { remaining }) => sum + Number(remaining), 0);
          const available = Number(bank.account(name).balance) - held - floors[name];
          const where = `${name}, seed ${seed}, hour ${hour}`;
          expect(bank.funds(name), where).to.eql({ held: held.toFixed(2), available: available.toFixed(2) });
          expect(available, where).to.be.at.least(0);
        }
      }
    }
  });
});
