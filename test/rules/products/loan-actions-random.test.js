import { expect } from 'chai';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { Refusal } from '#src/testing/index.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { bankWith } from '../../support/rules.js';

const SEEDS = 25;

const START = parseDay('2026-04-01');

function serviced(seed) {
  const random = xoroshiro128plus(seed);
  random.jump();
  const int = (least, most) => uniformInt(random, least, most);
  const pick = (...choices) => choices[int(0, choices.length - 1)];
  const terms = {
    rules: 'loan',
    rate: String(int(0, 30)),
    instalments: int(3, 12),
    repayment: pick('level', 'exact', 'equal_principal', 'interest_only'),
    overpayment: pick('lower_instalment', 'shorten_term'),
    late_fee: pick('0', '5'),
    ...pick({}, { every: '2 weeks' }),
    ...pick({}, { fixed_rate: '4', fixed_months: 4, early_repayment_charge: '2', free_overpayment: '10' }),
  };
  const link = pick({ linked_account: 'pot' }, { collection: 'awaited' });
  const bank = bankWith(terms, { balance: '3000', ...link });
  let day = START;
  for (let count = 0; count < 8; count += 1) {
    bank.runUntil(formatDay((day += int(0, 30))));
    const dates = pick({}, { next_payment: formatDay(day + int(1, 40)) });
    const step = pick(
      () => bank.act('a', 'holiday', { instalments: int(1, 2) }),
      () => bank.act('a', 'waive', { amount: int(1, 200) }),
      () =>
        bank.act('a', 'reschedule', { instalments: int(1, 9), arrears: pick('spread', 'keep'), ...dates }),
      () => bank.act('a', 'switch', { product: 'p' }),
      () => bank.pay({ to: pick('a', 'pot'), amount: int(1, 600) }),
    );
    try {
      step();
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'rules_failed') throw error;
    }
  }
  return { bank, day };
}

describe('a loan that takes random actions', () => {
  it('is repaid to zero, on or before its last date, once its payer has the money', () => {
    for (let seed = 1; seed <= SEEDS; seed += 1) {
      const { bank, day } = serviced(seed);
      if (bank.account('a').status === 'closed') continue;
      bank.pay({ to: 'pot', amount: '9000' }).link('a', 'pot');
      const { matures } = bank.command('act', { account: 'a', action: 'switch', product: 'p' });
      // An awaited instalment may still be in its days of grace.
      bank.runUntil(formatDay(Math.max(parseDay(matures), day) + 6));
      expect(bank.account('a'), `seed ${seed}`).to.include({ status: 'closed', balance: '0.00' });
    }
  });
});
