import { expect } from 'chai';
import { z } from 'zod';
import { defineProduct, post } from '#src/rules/index.js';
import { TestBank } from '#src/testing/index.js';

/** 10,000.00 of this earns 1.00 a day. */
const saver = { rules: 'savings', rate: '3.65' };

const PRODUCTS = {
  saver,
  isa: { ...saver, allowance: '100' },
  notice: { ...saver, rules: 'notice', notice_days: 2 },
  bond: { rules: 'term_deposit', rate: '0', term_months: 12 },
  loan: { rules: 'loan', rate: '0', term_months: 10, collection: 'awaited' },
};

function bankWith(balances, more = {}, rules = []) {
  const products = { ...PRODUCTS, ...more.products };
  const accounts = Object.entries(balances).map(([account, balance]) => {
    return { account, product: account in products ? account : 'saver', balance };
  });
  const ledger_accounts = { cards: 'cash', card_fees: 'income' };
  return new TestBank({ start: '2026-04-01', ledger_accounts, ...more, products, accounts }, rules);
}

function refusalOf(act) {
  try {
    act();
  } catch (error) {
    return error;
  }
  return expect.fail('it was accepted');
}

const codeOf = (act) => refusalOf(act).code;
const balances = (bank, ...names) => names.map((name) => bank.account(name).balance);

describe('the legs of a payment', () => {
  const fee = { from: 'a', to_ledger: 'card_fees', amount: '2' };

  it('are made in order and all or none, and a refusal names its leg', () => {
    const bank = bankWith({ a: '100', b: '0', notice: '50' });
    expect(refusalOf(() => bank.pay({ legs: [fee, { from: 'a', to: 'b', amount: '99' }] }))).to.include({
      code: 'insufficient_funds',
      leg: 1,
    });
    expect(refusalOf(() => bank.pay({ legs: [fee, fee, { from: 'notice', amount: '1' }] }))).to.include({
      code: 'notice_required',
      leg: 2,
    });
    expect(refusalOf(() => bank.pay({ legs: [{ to: 'nobody', amount: '1' }] }))).to.include({
      code: 'unknown_account',
      leg: 0,
    });
    expect(balances(bank.runUntil('2026-04-05'), 'a', 'b', 'notice')).to.eql(['100.00', '0.00', '50.00']);

    const { id } = bank.command('pay', {
      legs: [fee, { from: 'a', to: 'b', amount: '98' }, { from: 'b', amount: '8' }],
    });
    expect(balances(bank, 'a', 'b')).to.eql(['0.00', '90.00']);
    expect(codeOf(() => bank.command('reverse', { payment: id, amount: '2' }))).to.equal('not_reversible');
    bank.command('reverse', { payment: id });
    expect(balances(bank, 'a', 'b')).to.eql(['100.00', '0.00']);
    expect(bank.postings('a').at(-1)).to.include({ step: 'reversal.0', ledger_account: 'card_fees' });
  });

  it('may each bring the same step from the rules of one account', () => {
    const charging = defineProduct({
      name: 'charging',
      version: 1,
      parameters: () => ({}),
      state: z.object({}),
      day: () => [],
      postPosting: (_facts, { type, reference }) =>
        type === 'card' && reference === 'shop'
          ? [post({ step: 'fee', amount: -1n, ledgerAccount: 'fee_income' })]
          : [],
    });
    const bank = bankWith({ charging: '10' }, { products: { charging: { rules: 'charging' } } }, [charging]);
    const leg = { from: 'charging', amount: '1' };
    bank.pay({ legs: [leg, leg], type: 'card', reference: 'shop' });
    expect(bank.postings('charging', 'fee').map(({ step }) => step)).to.eql(['fee', 'fee.leg1']);
  });

  it('are refused where the request is malformed', () => {
    const bank = bankWith({ a: '100' });
    for (const [input, problem] of [
      [{ legs: [] }, 'legs: must have 1 to 100 legs'],
      [{ legs: Array.from({ length: 101 }, () => fee) }, 'legs: must have 1 to 100 legs'],
      [{ legs: [fee], amount: '2' }, 'amount: cannot be given with legs'],
      [{ legs: [fee, { amount: '1' }] }, 'legs.1.to: is required without from'],
      [{ from: 'a' }, 'amount: is required'],
      [{ ...fee, metadata: { '\0': 1 } }, 'metadata'],
      [{ ...fee, from_ledger: 'cards' }, 'from_ledger: cannot be given with from'],
      [{ ...fee, to_ledger: 'transfers' }, 'to_ledger: is only for movements between accounts'],
      [
        { ...fee, metadata: { text: 'x'.repeat(4000) } },
        'metadata: is longer than the limit of 4000 characters',
      ],
    ])
      expect(() => bank.pay(input)).to.throw(problem);
  });
});

describe('a forced payment', () => {
  it('overdraws a saver, which accrues nothing and is in arrears until it is repaid', () => {
    const bank = bankWith({ a: '10000' }).runUntil('2026-04-03');
    bank.pay({ from: 'a', amount: '10050', force: true });
    expect(bank.account('a')).to.include({ balance: '-50.00', arrears: '50.00' });
    expect(bank.runUntil('2026-05-02').account('a')).to.include({ balance: '-48.00', arrears: '48.00' });
    expect(Number(bank.account('a').accrued)).to.equal(0);
    expect(bank.pay({ to: 'a', amount: '50' }).account('a')).to.include({ balance: '2.00', arrears: '0.00' });
  });

  it('never passes a closing, a notice, a term, an allowance or a legal freeze', () => {
    const bank = bankWith({ gone: '0', notice: '10', bond: '10', isa: '0', seized: '10', frozen: '10' });
    bank.close('gone').freeze('seized', { legal: true }).freeze('seized').freeze('frozen');
    const forced = (sides) => codeOf(() => bank.pay({ ...sides, amount: '200', force: true }));
    expect(
      [
        { from: 'gone' },
        { from: 'notice' },
        { from: 'bond' },
        { to: 'isa' },
        { from: 'seized' },
        { to: 'seized' },
      ].map(forced),
    ).to.eql([
      'account_closed',
      'notice_required',
      'term_not_ended',
      'allowance_exceeded',
      'account_frozen',
      'account_frozen',
    ]);
    expect(balances(bank.pay({ from: 'frozen', amount: '200', force: true }), 'frozen')).to.eql(['-190.00']);
  });
});

describe('an adjustment', () => {
  it('passes any freeze but a legal one', () => {
    const bank = bankWith({ frozen: '10', seized: '10', garnished: '10' });
    bank.freeze('frozen').freeze('seized', { legal: true });
    bank.freeze('garnished', { legal: true, debits_only: true });
    const adjust = (account, amount) => bank.adjust({ account, amount, ledger_account: 'cash' });
    expect(codeOf(() => adjust('seized', '-1'))).to.equal('account_frozen');
    expect(codeOf(() => adjust('seized', '3'))).to.equal('account_frozen');
    expect(codeOf(() => adjust('garnished', '-1'))).to.equal('account_frozen');
    adjust('garnished', '3');
    adjust('frozen', '-1');
    expect(balances(bank, 'frozen', 'seized', 'garnished')).to.eql(['9.00', '10.00', '13.00']);
  });
});

describe('a freeze of debits only', () => {
  it('lets money in, and does not loosen a freeze that stands', () => {
    const bank = bankWith({ a: '10', b: '10' })
      .freeze('a', { debits_only: true })
      .pay({ to: 'a', amount: '1' });
    expect(codeOf(() => bank.pay({ from: 'a', amount: '1' }))).to.equal('account_frozen');
    bank.freeze('b').freeze('b', { debits_only: true });
    expect(codeOf(() => bank.pay({ to: 'b', amount: '1' }))).to.equal('account_frozen');
  });
});

describe('the chart of ledger accounts', () => {
  it('admits only names that are declared, built in or used, and never changes a kind', () => {
    const bank = bankWith({ a: '10' });
    const adjust = (ledger_account) => bank.adjust({ account: 'a', amount: '1', ledger_account });
    expect(codeOf(() => adjust('goodwill'))).to.equal('unknown_ledger_account');
    expect(codeOf(() => bank.pay({ from: 'a', to_ledger: 'constructor', amount: '1' }))).to.equal(
      'unknown_ledger_account',
    );
    bank.command('apply', { ledger_accounts: { goodwill: 'expense', cards: 'cash' } });
    expect(balances(adjust('goodwill'), 'a')).to.eql(['11.00']);
    expect(codeOf(() => bank.command('apply', { ledger_accounts: { cards: 'other' } }))).to.equal(
      'ledger_kind_fixed',
    );
    expect(() => bank.command('apply', { ledger_accounts: { cash: 'other' } })).to.throw('is built in');
  });

  it('is kept by a payment under notice until it is paid, as is its type', () => {
    const bank = bankWith({ notice: '500', isa: '0' });
    bank.pay({ from: 'notice', to_ledger: 'cards', amount: '5' });
    bank.pay({ from: 'notice', to: 'isa', amount: '400', type: 'isa_transfer' });
    expect(
      bank
        .runUntil('2026-04-04')
        .postings('notice', 'withdrawal')
        .map((each) => each.ledger_account),
    ).to.eql(['cards', 'transfers']);
    expect(balances(bank, 'isa')).to.eql(['400.00']);
  });
});

describe('an ISA transfer', () => {
  it('uses no allowance, and its reversal restores none', () => {
    const bank = bankWith({ isa: '0' }).pay({ to: 'isa', amount: '500', type: 'isa_transfer' });
    bank.pay({ to: 'isa', amount: '100' }).reverse({ to: 'isa', amount: '500' });
    expect(codeOf(() => bank.pay({ to: 'isa', amount: '1' }))).to.equal('allowance_exceeded');
  });
});

describe('a reversal in parts', () => {
  it('returns no more than the whole, and needs force once the money has gone', () => {
    const paid = { to: 'a', amount: '10' };
    const bank = bankWith({ a: '0' })
      .pay(paid)
      .reverse(paid, { amount: '4' })
      .pay({ from: 'a', amount: '5' });
    expect(codeOf(() => bank.reverse(paid, { amount: '6.01', force: true }))).to.equal('exceeds_payment');
    expect(codeOf(() => bank.reverse(paid))).to.equal('insufficient_funds');
    expect(balances(bank.reverse(paid, { force: true }), 'a')).to.eql(['-5.00']);
  });

  it('leaves a loan as a smaller payment would have', () => {
    const inArrears = () => bankWith({ loan: '-1000' }).runUntil('2026-06-10');
    const paid = { to: 'loan', amount: '450' };
    const [bank, twin] = [inArrears().pay(paid), inArrears().pay({ ...paid, amount: '150' })];
    bank.reverse(paid, { amount: '120' }).reverse(paid, { amount: '180' });
    const standing = (each, day) => {
      const { balance, arrears, state } = each.runUntil(day).account('loan');
      return { balance, arrears, instalment: state.instalment, since: state.unpaid[0].at(-1) };
    };
    for (const day of ['2026-06-11', '2026-08-15']) expect(standing(bank, day)).to.eql(standing(twin, day));
  });
});
