import { expect } from 'chai';
import { rows } from '../support/bank.js';
import { expectVerified } from '../support/facts.js';
import { scenarioOf } from '../support/scenario-files.js';
import { useBanks } from '../support/stepping.js';
import { expectAgreement, runInBoth } from '../support/stores.js';

/** 100.00 falls due on 3 April and 10 April, and there is money for one of them from the 7th. */
const BOOK = {
  start: '2026-04-01',
  end: '2026-04-15',
  products: {
    loan: { rules: 'loan', rate: '0', instalments: 12, every: '1 week', late_fee: '5' },
    pot: { rules: 'savings', rate: '0' },
  },
  accounts: [
    { account: 'pot', product: 'pot' },
    { account: 'l', product: 'loan', opened: '2026-03-27', balance: '1200', linked_account: 'pot' },
  ],
  payments: [{ at: '2026-04-07T12:00', to: 'pot', amount: '100' }],
};

const SHRINKING = { balance: '100', rate: '-36.5', instalments: 1, late_fee: '0' };

describe("a loan's arrears in a bank", () => {
  const place = useBanks();

  it('are missed once and tried daily under one event, in both stores', async () => {
    const both = await runInBoth(place.banks, await scenarioOf(BOOK));
    await expectAgreement(both);
    const events = await rows(
      both.stored,
      `select step || ' ' || to_char(at at time zone 'UTC', 'MM-DD') || ' ' || status as line from bank.events
       where step ~ '^(missed|retry)' order by at`,
    );
    await place.banks.drop(both.stored);
    expect(events.map(({ line }) => line)).to.eql([
      'missed.1 04-03 done',
      'retry.2026-04-04 04-08 done',
      'missed.2 04-10 done',
      'retry.2026-04-11 04-16 pending',
    ]);
  });

  it('are collected on the same day in both stores, whatever it is that frees the money', async () => {
    const payers = {
      paid: { product: 'pot' },
      held: { product: 'pot', balance: '100' },
      frozen: { product: 'pot', balance: '100' },
      lent: { product: 'current' },
      own: { product: 'current' },
      never: { product: 'pot' },
      // Its loan's only instalment shrinks each day, at a negative rate.
      short: { product: 'pot', balance: '99.45' },
      // Its money is under notice until the payment fails, since the payee has closed.
      noticed: { product: 'notice', balance: '100' },
    };
    const accounts = Object.entries(payers).flatMap(([account, payer]) => [
      { account, ...payer },
      {
        ...BOOK.accounts[1],
        account: `${account}-loan`,
        linked_account: account,
        ...(account === 'short' && SHRINKING),
      },
    ]);
    const both = await runInBoth(
      place.banks,
      await scenarioOf({
        ...BOOK,
        end: '2026-04-11',
        products: {
          ...BOOK.products,
          current: { rules: 'current', rate: '0' },
          notice: { rules: 'notice', rate: '0', notice_days: 0 },
        },
        accounts: [{ account: 'gone', product: 'pot' }, ...accounts],
        payments: [
          { at: '2026-04-06T12:00', to: 'paid', amount: '100' },
          { at: '2026-04-02T12:00', from: 'noticed', to: 'gone', amount: '100' },
        ],
        settings: [
          { at: '2026-04-08', product: 'current', key: 'overdraft_limit', value: '100' },
          { at: '2026-04-07', account: 'own', key: 'overdraft_limit', value: '100' },
          { at: '2026-04-02', account: 'noticed', key: 'notice_days', value: 4 },
          { at: '2026-04-03', account: 'noticed', key: 'notice_days', value: 0 },
        ],
        commands: [
          { at: '2026-04-02', command: 'hold', account: 'held', amount: '1', expires_at: '2026-04-06T12:00' },
          { at: '2026-04-02', command: 'freeze', account: 'frozen' },
          { at: '2026-04-03', command: 'close', account: 'gone' },
          { at: '2026-04-06T12:00', command: 'unfreeze', account: 'frozen' },
        ],
      }),
    );
    await expectAgreement(both);
    const ended = await rows(
      both.stored,
      `select account || to_char(at at time zone 'UTC', ' DD') as line from bank.events
       where step = 'retry.2026-04-04' order by at, account`,
    );
    await place.banks.drop(both.stored);
    expect(ended.map(({ line }) => line)).to.eql([
      ...['frozen', 'held', 'noticed', 'own', 'paid', 'short'].map((payer) => `${payer}-loan 07`),
      'lent-loan 08',
      'never-loan 09',
    ]);
  });

  it('take in a collected instalment that is reversed, once, and a payment dated before that, in both stores', async () => {
    const reverse = (at) => ({ at, command: 'reverse_instalment', account: 'l', instalment: 1 });
    const commands = [
      reverse('2026-04-05'),
      reverse('2026-04-09'),
      reverse('2026-04-09T12:00'),
      { at: '2026-04-11', command: 'pay', to: 'l', amount: '30', value_date: '2026-04-06' },
    ];
    const both = await runInBoth(place.banks, await scenarioOf({ ...BOOK, commands }));
    await expectAgreement(both);
    await expectVerified(both.stored);
    expect(both.memory.store.refusals.map(({ refusal }) => refusal.code)).to.eql([
      'unknown_payment',
      'already_reversed',
    ]);
  });
});
