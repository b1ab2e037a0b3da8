import { expect } from 'chai';
import { defineWorkflow, post, set } from '#src/rules/index.js';
import { custom } from '../../support/products.js';
import { bankWith, expectRefusal } from '../../support/rules.js';

const LOAN = { rules: 'loan', rate: '12', term_months: 12 };
const BOND = { rules: 'term_deposit', rate: '4', term_months: 12 };
const ISA = { rules: 'savings', rate: '0', allowance: '1000' };

const workflow = (...intents) =>
  defineWorkflow({ name: 'act', version: 1, parameters: () => ({}), start: () => intents });

describe("a setting of an open account's own", () => {
  const plugin = custom({ checkSetting: (key) => (key === 'rate' ? 'is agreed once' : undefined) });
  const setting = (product, key, value, at = '2026-04-02') =>
    bankWith(product, { balance: '100' }, { settings: [{ at, account: 'a', key, value }] }, [plugin]);

  for (const [product, key, value, why] of [
    [LOAN, 'arrears', '10', 'is read only at the opening'],
    [LOAN, 'instalment', '0', 'must be more than zero'],
    [{ ...LOAN, repayment: 'interest_only' }, 'instalment', '10', 'is not used'],
    [ISA, 'allowance_used', '10', 'is read only at the opening'],
    [{ ...ISA, rules: 'current' }, 'allowance_used', '10', 'is read only at the opening'],
    [{ ...ISA, rules: 'notice', notice_days: 1 }, 'allowance_used', '10', 'is read only at the opening'],
    [{ ...BOND, at_maturity: 'roll_over' }, 'rate', '9', 'is fixed for the term'],
    [BOND, 'term_months', 24, 'is fixed for the term'],
    [{ rules: 'custom' }, 'rate', '1', 'is agreed once'],
  ]) {
    it(`is refused where it could take no effect: ${key} ${value} on ${product.rules}`, () => {
      expect(() => setting(product, key, value)).to.throw(`${key}: ${why}`);
    });
  }

  it('takes effect if it is in force at the opening, or is for a later term', () => {
    expect(setting(LOAN, 'arrears', '10', '2026-04-01').account('a').arrears).to.equal('10.00');
    const bank = setting({ ...BOND, at_maturity: 'roll_over' }, 'term_months', 1).runUntil('2027-04-02');
    expect(() => bank.pay({ from: 'a', amount: '1' })).to.throw('matures on 2027-05-01');
  });

  it('is refused where the loan as it stands could not take it', () => {
    const bank = bankWith(LOAN, { balance: '1000' }).runUntil('2026-10-02');
    const setting = (key, value) => () => bank.set({ account: 'a', key, value });
    expect(setting('balloon', '600')).to.throw('balloon: is more than the');
    expect(setting('interest_only_for', 12)).to.throw('interest_only_for must be fewer');
    setting('balloon', '400')();
    setting('interest_only_for', 9)();
    expect(setting('term_months', 9)).to.throw('interest_only_for must be fewer');
    bank.act('a', 'write_off');
    expect(setting('rate', '1')).to.throw('a has been written off');
  });

  it('is refused at an opening where it could take no effect', () => {
    const opening = (own) => () =>
      bankWith(LOAN, { balance: '1' }).open({ account: 'b', product: 'p', amount: '900', ...own });
    expect(opening({ repayment: 'interest_only', instalment: '50' })).to.throw(
      'has an instalment, which is not used',
    );
    expect(opening({ repayment: 'interest_only', balloon: '50' })).to.throw(
      'has a balloon, which is not used',
    );
    expect(opening({ term_months: 6, instalments: 9 })).to.throw('term_months: is not used');
    expect(() => bankWith({ ...LOAN, instalments: 9 }, { balance: '1' })).to.throw(
      'term_months: is not used',
    );
    opening({ instalments: 9 })()
      .open({ account: 'c', product: 'p', amount: '9', term_months: 6 })
      .act('c', 'reschedule', { instalments: 9 })
      .set({ account: 'c', key: 'rate', value: '1' });
  });

  it('is refused to a workflow too', () => {
    const bank = bankWith(LOAN, { balance: '100' }, {}, [workflow(set('arrears', '10'))]);
    expect(() => bank.start({ workflow: 'act', account: 'a' })).to.throw('is read only at the opening');
  });
});

describe("an account's rules, told of an adjustment", () => {
  const adjusted = (product, ledger_account) =>
    bankWith(product).adjust({ account: 'a', amount: '600', ledger_account });

  it('count it against an allowance, unless it is interest', () => {
    expectRefusal(() => adjusted(ISA, 'cash').pay({ to: 'a', amount: '401' }), 'allowance_exceeded');
    const corrected = adjusted(ISA, 'interest_expense').pay({ to: 'a', amount: '1000' });
    expect(corrected.account('a').balance).to.equal('1600.00');
  });

  it('need notice for it, in a notice account that was about to close', () => {
    const bank = bankWith({ rules: 'notice', rate: '0', notice_days: 1 }, { balance: '5' });
    bank.pay({ from: 'a', amount: '5' }).runUntil('2026-04-03');
    bank.adjust({ account: 'a', amount: '600', ledger_account: 'cash' });
    expectRefusal(() => bank.close('a', 'pot'), 'notice_required');
  });

  it("hear of a workflow's posting in the same way", () => {
    const forgive = workflow(post({ step: 'forgive', amount: 4000n, ledgerAccount: 'write_offs' }));
    const bank = bankWith(LOAN, { balance: '100', arrears: '40' }, {}, [forgive]);
    expect(bank.start({ workflow: 'act', account: 'a' }).account('a').arrears).to.equal('0.00');
  });
});
