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

  it('take in a collected instalment that is reversed, once, in both stores', async () => {
    const reverse = (at) => ({ at, command: 'reverse_instalment', account: 'l', instalment: 1 });
    const commands = [reverse('2026-04-05'), reverse('2026-04-09'), reverse('2026-04-09T12:00')];
    const both = await runInBoth(place.banks, await scenarioOf({ ...BOOK, commands }));
    await expectAgreement(both);
    await expectVerified(both.stored);
    expect(both.memory.store.refusals.map(({ refusal }) => refusal.code)).to.eql([
      'unknown_payment',
      'already_reversed',
    ]);
  });
});
