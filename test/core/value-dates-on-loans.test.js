import { expect } from 'chai';
import fc from 'fast-check';
import { Refusal, TestBank } from '#src/testing/index.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';

const LOAN = { rules: 'loan', rate: '12', term_months: 24, late_fee: '25' };
const figures = (bank, name) =>
  (({ balance, accrued, arrears, status }) => ({ balance, accrued, arrears, status }))(bank.account(name));

function bankOf(loans, more) {
  return new TestBank({
    start: '2026-01-01',
    products: {
      loan: { ...LOAN, collection: 'awaited' },
      fix: { ...LOAN, fixed_rate: '3', fixed_months: 6 },
      current: { rules: 'current' },
    },
    accounts: [
      { account: 'c', product: 'current' },
      ...loans.map((each) => ({ product: 'loan', balance: '10000', ...each })),
    ],
    ...more,
  });
}

describe("a value date before a loan's action", () => {
  const ACTS = [
    ['holiday', { instalments: 2 }],
    ['waive', { amount: '30' }],
    ['reschedule', { instalments: 30, next_payment: '2026-04-20' }],
    ['switch', { product: 'fix' }],
    ['write_off', {}],
    ['link'],
  ];
  for (const [action, input] of ACTS) {
    it(`leaves it as a twin that was paid on time: ${action}`, () => {
      const payments = [
        { at: '2026-01-20', to: 'twin', amount: '70' },
        { at: '2026-02-03', to: 'twin', amount: '200' },
      ];
      const bank = bankOf([{ account: 'late' }, { account: 'twin' }], { payments }).runUntil(
        '2026-03-10T09:00',
      );
      for (const name of ['late', 'twin']) {
        if (input) bank.act(name, action, input);
        else bank.link(name, 'c');
      }
      bank.pay({ to: 'late', amount: '200', value_date: '2026-02-03' });
      bank.runUntil('2026-04-25').pay({ to: 'late', amount: '70', value_date: '2026-01-20' });
      expect(bank.account('late')).to.eql(bank.account('twin'));
      expect(figures(bank.runUntil('2026-10-01'), 'late')).to.eql(figures(bank, 'twin'));
    });
  }

  it('can always run the loan again, after any mix of actions, retries, reversals and dated payments', () => {
    const step = fc.record({
      days: fc.integer({ min: 0, max: 25 }),
      back: fc.integer({ min: 0, max: 60 }),
      what: fc.nat(12),
      amount: fc.integer({ min: 1, max: 700 }),
    });
    const property = fc.property(fc.array(step, { minLength: 10, maxLength: 14 }), (steps) => {
      const bank = bankOf([{ account: 'l', linked_account: 'c' }]).pay({ to: 'c', amount: '500' });
      let today = parseDay('2026-03-05');
      for (const { days, back, what, amount } of steps) {
        const [action, input] = ACTS[what] ?? [];
        bank.runUntil(formatDay((today += days)));
        try {
          if (what > 9) {
            const collected = bank.postings('l', 'instalment').at(9 - what)?.step ?? 'instalment.1';
            bank.command('reverse_instalment', { account: 'l', instalment: collected.slice(11) });
          } else if (!input)
            bank.pay({
              to: what % 2 ? 'c' : 'l',
              amount: String(amount),
              value_date: formatDay(today - back),
            });
          else
            bank.act('l', action, action === 'reschedule' ? { next_payment: formatDay(today + 9) } : input);
        } catch (error) {
          if (!(error instanceof Refusal) || error.message.includes('cannot be run again')) throw error;
        }
      }
      bank.runUntil(formatDay(today + 70));
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('is refused if the action then would have been', () => {
    const bank = bankOf([{ account: 'l' }])
      .runUntil('2026-02-10')
      .act('l', 'waive', { amount: '400' });
    expect(() => bank.pay({ to: 'l', amount: '300', value_date: '2026-02-01' })).to.throw(
      'The action waive of 2026-02-10 would have been refused',
    );
  });
});

describe("a value date before an instalment's reversal", () => {
  /** `late` is paid on 20 February what `twin` was paid on the day. `c` can pay their instalments from `funded`. */
  function reversed(value_date, amount, funded, reversedAt = '2026-02-10') {
    const payments = [
      { at: funded, to: 'c', amount: '5000' },
      { at: value_date, to: 'twin', amount },
    ];
    const loans = ['late', 'twin'].map((account) => ({ account, linked_account: 'c' }));
    const bank = bankOf(loans, { payments }).runUntil(reversedAt);
    for (const account of ['late', 'twin'])
      if (bank.postings(account, 'instalment').length > 0)
        bank.command('reverse_instalment', { account, instalment: 1 });
    bank.pay({ from: 'c', amount: bank.account('c').balance });
    return bank.runUntil('2026-02-20').pay({ to: 'late', amount, value_date });
  }

  it('leaves it as a twin that was paid on time', () => {
    for (const funded of ['2026-01-02', '2026-02-03']) {
      const bank = reversed('2026-02-06', '100', funded);
      expect(bank.account('late')).to.eql(bank.account('twin'));
      expect(figures(bank.runUntil('2026-06-01'), 'late')).to.eql(figures(bank, 'twin'));
    }
  });

  it('leaves in arrears only what the loan would have collected', () => {
    for (const [arrears, ...given] of [
      ['423.66', '2026-01-20', '1000', '2026-01-02'],
      ['423.66', '2026-01-20', '1000', '2026-01-02', '2026-02-01'],
      ['270.73', '2026-02-02', '200', '2026-02-03'],
      ['0.00', '2026-02-02', '470.73', '2026-02-03'],
    ]) {
      const bank = reversed(...given);
      expect([bank.account('late').arrears, bank.account('twin').arrears]).to.eql([arrears, arrears]);
      bank.pay({ to: 'late', amount: '1', value_date: given[0] });
    }
  });

  it('names the instalment by its own number, though the dates have moved', () => {
    const bank = bankOf([{ account: 'l', linked_account: 'c' }]).pay({ to: 'c', amount: '5000' });
    bank.runUntil('2026-04-10').act('l', 'reschedule', { next_payment: '2026-04-20' });
    bank.command('reverse_instalment', { account: 'l', instalment: 1 });
    expect(bank.runUntil('2026-04-11').postings('l', 'instalment').at(-1).step).to.equal(
      'instalment.1-again',
    );
  });
});

describe("an awaited loan's late fee", () => {
  it('is as a payment on the due day would have left it: owed with no days of grace, and not with one', () => {
    const payment = { to: 'l', amount: '470.73' };
    for (const [grace_days, fees] of [
      [0, 25],
      [1, 0],
    ]) {
      const [onTime, late] = ['2026-02-01', '2026-02-10'].map((day) =>
        bankOf([{ account: 'l', grace_days }]).runUntil(day),
      );
      onTime.pay(payment);
      late.pay({ ...payment, value_date: '2026-02-01' });
      expect(figures(late, 'l')).to.eql(figures(onTime.runUntil('2026-02-10'), 'l'));
      const charged = late.postings('l').filter(({ step }) => step.startsWith('late_fee'));
      expect(charged.reduce((sum, { amount }) => sum - amount, 0)).to.equal(fees);
    }
  });
});

describe("a linked loan's late fee", () => {
  const linked = (...names) => bankOf(names.map((account) => ({ account, linked_account: 'c' })));
  const feesOn = (bank, name) => bank.postings(name, 'late_fee').reduce((sum, { amount }) => sum - amount, 0);

  it('is refunded by a payment that is dated its due day, and not a day later, and is back if that is reversed', () => {
    const bank = linked('l', 'm').runUntil('2026-02-10');
    const { id } = bank.command('pay', { to: 'l', amount: '470.73', value_date: '2026-02-01' });
    bank.pay({ to: 'm', amount: '470.73', value_date: '2026-02-02' });
    expect([feesOn(bank, 'l'), feesOn(bank, 'm'), bank.account('l').arrears]).to.eql([0, 25, '0.00']);
    bank.runUntil('2026-02-12').command('reverse', { payment: id });
    expect(figures(bank, 'l')).to.eql(figures(linked('l').runUntil('2026-02-12'), 'l'));
  });

  it('is refunded for each instalment that a dated payment to the linked account would have met', () => {
    for (const [amount, value_date, left] of [
      ['470', '2026-01-30', 50],
      ['500', '2026-02-01', 25],
      ['1000', '2026-02-02', 25],
      ['1000', '2026-01-30', 0],
    ]) {
      const bank = linked('l').runUntil('2026-03-10');
      const { arrears } = bank.account('l');
      const { id } = bank.command('pay', { to: 'c', amount, value_date });
      expect([feesOn(bank, 'l'), bank.account('l').arrears], `${amount} ${value_date}`).to.eql([
        left,
        arrears,
      ]);
      bank.command('reverse', { payment: id });
      expect(feesOn(bank, 'l')).to.equal(50);
    }
  });

  it('is refunded after it was collected, once only, and for no more loans than the money covers', () => {
    const bank = linked('l', 'm')
      .runUntil('2026-02-05')
      .pay({ to: 'c', amount: '1000' })
      .runUntil('2026-02-10');
    bank.pay({ to: 'c', amount: '500', value_date: '2026-01-30' });
    expect([feesOn(bank, 'l'), feesOn(bank, 'm')]).to.eql([0, 25]);
    bank.runUntil('2026-02-11').pay({ to: 'c', amount: '500', value_date: '2026-01-29' });
    bank.runUntil('2026-02-12').pay({ to: 'l', amount: '470.73', value_date: '2026-02-01' });
    expect([feesOn(bank, 'l'), feesOn(bank, 'm')]).to.eql([0, 0]);
  });
});
