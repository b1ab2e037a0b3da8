import { expect } from 'chai';
import { TestBank } from '#src/testing/index.js';
import { expectRefusal } from '../../support/rules.js';

const products = {
  saver: { rules: 'savings', rate: '3.65' },
  bond: { rules: 'term_deposit', rate: '4', term_months: 12 },
  loan: { rules: 'loan', rate: '0', term_months: 12 },
};

/** Account `a` earns 1.00 a day. */
function bankWith(instance, own = {}, scenario = {}) {
  const accounts = [
    { account: 'a', product: 'saver', balance: '10000', ...own },
    { account: 'b', product: 'bond', balance: '1' },
  ];
  return new TestBank({ start: '2026-04-01', products, accounts, ...scenario }).start(instance);
}

const sent = (bank, account) => bank.messages(account).map(({ at, type }) => `${at.slice(0, 10)} ${type}`);

const asked = (bank, account) => bank.questions(account).map(({ step }) => step);

describe('kyc', () => {
  const kyc = { workflow: 'kyc', account: 'n', product: 'saver' };

  it('takes no payment until it is approved, and then neither reminds nor expires', () => {
    const bank = bankWith(kyc);
    expectRefusal(() => bank.pay({ to: 'n', amount: 1 }), 'account_pending');
    bank.runUntil('2026-04-03').answer('n', 'approve').pay({ to: 'n', amount: 1 }).runUntil('2026-06-01');
    expect(bank.account('n').status).to.equal('open');
    expect(sent(bank, 'n')).to.eql(['2026-04-03 kyc.approved']);
  });

  it('reminds, then closes the account and withdraws the question, if nobody answers', () => {
    const bank = bankWith(kyc).runUntil('2026-06-01');
    expect(sent(bank, 'n')).to.eql(['2026-04-08 kyc.reminder', '2026-05-01 kyc.expired']);
    expect([bank.account('n').status, asked(bank, 'n')]).to.eql(['closed', []]);
  });

  it('asks again after a reply that is neither yes nor no', () => {
    const bank = bankWith(kyc).answer('n', 'waiting for a passport');
    expect([bank.account('n').status, asked(bank, 'n')]).to.eql(['pending', ['review.2']]);
    expect(bank.answer('n', 'No').account('n').status).to.equal('closed');
  });

  it('blocks nothing when it turns down an account that an adjustment has put money in', () => {
    const bank = bankWith(kyc)
      .adjust({ account: 'n', amount: 5, ledger_account: 'cash' })
      .runUntil('2026-06-01');
    expect(sent(bank, 'n').slice(1)).to.eql(['2026-05-01 kyc.expired', '2026-05-01 kyc.not_closed']);
    expect([bank.account('n').status, asked(bank, 'n')]).to.eql(['pending', []]);
    const { balance } = bank.account('n');
    bank.adjust({ account: 'n', amount: `-${balance}`, ledger_account: 'cash' });
    expect(bank.runUntil('2026-06-02').account('n').status).to.equal('closed');
  });

  it('never takes over an account that exists', () => {
    expectRefusal(() => bankWith({ ...kyc, account: 'a' }), 'account_exists');
  });
});

describe('lending', () => {
  const proposal = {
    workflow: 'lending',
    account: 'l',
    product: 'loan',
    amount: '1200',
    linked_account: 'a',
  };

  it('pays nothing before its decision, then draws down on the terms proposed', () => {
    const bank = bankWith({ ...proposal, term_months: 6, drawdown_after_days: 2 }, { rate: 0 });
    bank.runUntil('2026-04-03').answer('l', 'approve');
    expect(bank.account('a').balance).to.equal('10000.00');
    expect(bank.runUntil('2026-04-05').account('a').balance).to.equal('11200.00');
    expect(bank.runUntil('2026-05-05').account('l').balance).to.equal('-1000.00');
  });

  it('takes silence for a no, at the first deadline however often it asks', () => {
    const bank = bankWith(proposal)
      .runUntil('2026-04-20')
      .answer('l', 'need payslips')
      .runUntil('2026-06-01');
    expect(sent(bank, 'l')).to.eql(['2026-05-01 lending.expired']);
    expectRefusal(() => bank.account('l'), 'unknown_account');
  });

  it('ends, and opens nothing, if the money can no longer be paid in', () => {
    const bank = bankWith(proposal).freeze('a').answer('l', 'approve');
    expect(bank.messages('l').at(-1).data).to.eql({ amount: '1200.00', reason: 'account_frozen' });
    expectRefusal(() => bank.account('l'), 'unknown_account');
  });

  for (const [code, change] of Object.entries({
    not_a_loan: { product: 'saver' },
    unknown_product: { product: 'constructor' },
    unknown_account: { linked_account: 'nobody' },
    account_exists: { account: 'b' },
  })) {
    it(`troubles nobody with a proposal that would meet ${code}`, () => {
      expectRefusal(() => bankWith({ ...proposal, ...change }), code);
    });
  }
});

describe('dormancy', () => {
  const dormancy = { workflow: 'dormancy', account: 'a', inactive_months: 2, notice_days: 10 };

  it('writes, restricts, and lets money out again only when someone approves', () => {
    const bank = bankWith(dormancy).runUntil('2026-06-20');
    expectRefusal(() => bank.pay({ from: 'a', amount: 1 }), 'account_restricted');
    bank.answer('a', 'reject').runUntil('2026-09-18').answer('a', 'approve').runUntil('2026-11-18');
    expect(bank.account('a').status).to.equal('open');
    expect(sent(bank, 'a')).to.eql([
      '2026-06-01 dormancy.letter',
      '2026-06-11 dormancy.restricted',
      '2026-09-18 dormancy.reactivated',
      '2026-11-18 dormancy.letter',
    ]);
  });

  it('counts from the last payment, and a payment after the letter averts the restriction', () => {
    const payments = ['2026-05-10', '2026-07-15'].map((at) => ({ at, to: 'a', amount: 1 }));
    const bank = bankWith(dormancy, {}, { payments }).runUntil('2026-09-15');
    expect(sent(bank, 'a')).to.eql(['2026-07-10 dormancy.letter', '2026-09-15 dormancy.letter']);
  });

  it('restricts an account that has fallen quiet again since it was reactivated', () => {
    const bank = bankWith(dormancy).runUntil('2026-06-20').answer('a', 'yes').runUntil('2026-08-30');
    expect(sent(bank, 'a').slice(-2)).to.eql([
      '2026-08-20 dormancy.letter',
      '2026-08-30 dormancy.restricted',
    ]);
  });

  it('lifts no restriction by being cancelled, and asks again when restarted', () => {
    const bank = bankWith(dormancy).runUntil('2026-06-20').cancel('a', 'dormancy');
    expect([bank.account('a').status, asked(bank, 'a')]).to.eql(['restricted', []]);
    expect(asked(bank.start(dormancy), 'a')).to.eql(['reactivate.1']);
  });
});

describe('promotion', () => {
  const promotion = { workflow: 'promotion', account: 'a', bonus: '3.65', days: 10 };
  const aprilOf = (bank) => bank.runUntil('2026-05-01').postings('a', 'apply')[0].amount;

  it('pays its bonus for exactly its days', () => {
    expect(aprilOf(bankWith(promotion))).to.equal('40.00');
  });

  it("adds to the account's own bonus, and puts that back", () => {
    expect(aprilOf(bankWith(promotion, { bonus_rate: '3.65' }))).to.equal('70.00');
  });

  it('leaves alone a bonus that someone has set meanwhile', () => {
    const settings = [{ at: '2026-04-06', account: 'a', key: 'bonus_rate', value: '7.3' }];
    expect(aprilOf(bankWith(promotion, {}, { settings }))).to.equal('85.00');
  });

  it('refuses to overlap another, but may follow it at once', () => {
    const bank = bankWith(promotion).runUntil('2026-04-10');
    expectRefusal(() => bank.start(promotion), 'already_running');
    expect(aprilOf(bank.runUntil('2026-04-11').start(promotion))).to.equal('50.00');
  });

  it('ends when it is cancelled', () => {
    expect(aprilOf(bankWith(promotion).runUntil('2026-04-04').cancel('a', 'promotion'))).to.equal('33.00');
  });

  it('refuses an account that has no bonus rate', () => {
    expectRefusal(() => bankWith({ ...promotion, account: 'b' }), 'no_bonus_rate');
  });
});
