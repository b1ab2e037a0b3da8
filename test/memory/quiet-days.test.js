import { expect } from 'chai';
import fc from 'fast-check';
import { Catalogue } from '#src/rules/catalogue.js';
import {
  accrue,
  continueAt,
  CYCLES,
  DAY_COUNTS,
  defineProduct,
  formatDay,
  parseDay,
  savings,
} from '#src/rules/index.js';
import { checkPromises, TestBank } from '#src/testing/index.js';
import { blueprintOf, ScenarioBank } from '#src/testing/scenario.js';
import { randomScenario } from '../support/random-scenarios.js';

const START = parseDay('2027-11-20');

function bankOf(scenario, { rules = [], ...options } = {}) {
  const catalogue = new Catalogue(rules);
  const blueprint = blueprintOf(scenario, catalogue);
  const bank = new ScenarioBank(blueprint, catalogue, options);
  bank.advance(blueprint.end);
  return bank;
}

const custom = (rules) =>
  defineProduct({ name: 'custom', version: 1, parameters: () => ({}), day: () => [], ...rules });

const twoAccounts = (product = { rules: 'custom' }) => ({
  start: '2026-01-01',
  end: '2026-04-01',
  products: { it: product },
  accounts: ['sound', 'odd'].map((account) => ({ account, product: 'it', balance: 1000 })),
});

/** One account of each product, over the start of a leap year and its February. */
function bookOf({ day_count, apply, tiering, age, fix, moved, lag, paid }) {
  const [on, rate] = [(days) => formatDay(START + days), { tracks: 'base', rises_after_days: lag }];
  const deposit = { rate, day_count, apply, tiering, tiers: [{ from: 900, rate: '4.1' }] };
  const account = (product, more) => ({
    account: product,
    product,
    balance: 1000,
    opened: on(-age),
    ...more,
  });
  return {
    start: on(0),
    end: on(135),
    market: { base: { [on(-500)]: '3', [on(moved)]: '4.5', [on(moved + 40)]: '-0.5' } },
    products: {
      savings: { rules: 'savings', ...deposit },
      notice: { rules: 'notice', notice_days: 10, ...deposit },
      current: { rules: 'current', overdraft_limit: 5000, overdraft_rate: rate, ...deposit },
      bond: { rules: 'term_deposit', rate, day_count, apply, term_months: 3, at_maturity: 'roll_over' },
      lump: { rules: 'term_deposit', rate, day_count, apply: 'maturity', term_months: 15 },
      loan: { rules: 'loan', rate, day_count, term_months: 60 },
    },
    accounts: [
      ...['savings', 'notice', 'bond', 'lump'].map((product) => account(product)),
      account('current', { balance: -700 }),
      account('loan', { fixed_rate: '2.2', fixed_until: on(fix) }),
      account('savings', {
        account: 'own',
        balance: 500,
        rate: { tracks: 'base', rises_after_days: lag + 3 },
      }),
    ],
    payments: [{ at: on(paid), from: 'notice', to: 'current', amount: 800 }],
  };
}

describe('quiet days', () => {
  it('come to the same when skipped as when run, for every product, day count and cycle', () => {
    const days = (max) => fc.integer({ min: 1, max });
    const drawn = {
      tiering: fc.constantFrom('whole', 'banded'),
      age: days(400),
      fix: days(130),
      moved: days(90),
      lag: days(20),
      paid: days(130),
    };
    for (const [seed, [day_count, apply]] of DAY_COUNTS.flatMap((count) =>
      CYCLES.map((cycle) => [count, cycle]),
    ).entries())
      fc.assert(
        fc.property(fc.record(drawn), (given) => checkPromises(bookOf({ day_count, apply, ...given }))),
        { seed, numRuns: 1 },
      );
  });

  it('come to the same through random commands, and so does state that is kept as an object', () => {
    const [first, last = first] = (process.env.SEEDS ?? '1-3').split('-').map(Number);
    for (let seed = first; seed <= last; seed += 1) checkPromises(randomScenario(seed));
  });

  it('are skipped until the promise ends or money moves', () => {
    const ran = [];
    const product = custom({
      day: ({ account, day }) => (
        account.id === 'odd' && ran.push(formatDay(day)),
        [accrue(account.balance)]
      ),
      quiet: ({ account, day }) => ({
        accrual: account.balance,
        until: day < parseDay('2026-03-01') ? parseDay('2026-03-01') : Infinity,
      }),
    });
    const payments = [{ at: '2026-01-11', to: 'odd', amount: 1000 }];
    const { store } = bankOf({ ...twoAccounts(), payments }, { rules: [product] });
    expect(ran).to.eql(['2026-03-01']);
    expect(store.accounts.get('odd').account.accrued).to.equal(10n * 100_000n + 80n * 200_000n);
  });

  it('are not promised for a day rule that replaces the one which promised them', () => {
    let days = 0;
    const day = (facts) => ((days += 1), savings.day(facts));
    const mine = { ...savings, name: 'custom', day };
    for (const product of [mine, defineProduct(mine)])
      bankOf(twoAccounts({ rules: 'custom', rate: 1 }), { rules: [product] });
    expect(days).to.equal(2 * 2 * 90);
  });

  it('that are falsely promised are found, with the account and the day', () => {
    const product = custom({
      day: ({ account, day }) => [accrue(account.id === 'odd' && formatDay(day) === '2026-02-14' ? 2n : 1n)],
      quiet: () => ({ accrual: 1n, until: Infinity }),
    });
    expect(() => checkPromises(twoAccounts(), [product])).to.throw(
      'custom@1 breaks its promise on 2026-02-14: odd has',
    );
  });

  it('fault the account whose promise is malformed', () => {
    const product = custom({ quiet: () => ({ accrual: 1, until: Infinity }) });
    expect(() => new TestBank(twoAccounts(), [product]).runUntil('2026-01-03'))
      .to.throw('custom@1 quiet: until must be a day, and accrual a bigint')
      .with.property('account', 'sound');
  });
});

describe('a bank that keeps only its closes', () => {
  it('has the closes and refusals of one that keeps everything', () => {
    for (let seed = 1; seed <= 6; seed += 1) {
      const [whole, lean] = ['everything', 'closes'].map(
        (keeps) => bankOf(randomScenario(seed), { keeps }).store,
      );
      expect(lean.ledger.closes, `seed ${seed}`).to.eql(whole.ledger.closes);
      expect(lean.refusals.map(({ refusal }) => refusal.code)).to.eql(
        whole.refusals.map(({ refusal }) => refusal.code),
      );
    }
  });

  it('keeps no more events, payments or postings after three years than after one', () => {
    const keptBy = (end) => {
      const { store } = bankOf(
        {
          ...twoAccounts({ rules: 'loan', rate: 5, term_months: 120 }),
          end,
          payments: ['2026', '2028'].map((year) => ({ at: `${year}-06-01`, to: 'odd', amount: 1 })),
        },
        { keeps: 'closes' },
      );
      return [store.events.all.size, store.payments.size, store.postings.kept.size];
    };
    expect(keptBy('2029-01-01')).to.eql(keptBy('2027-01-01'));
  });
});

describe('a rule that never returns, in a bank in memory', () => {
  const runaway = ({ account }) => {
    while (account.id === 'odd');
    return [accrue(1n)];
  };
  const open = ({ at }) => [continueAt(at + 1000, 'later')];

  for (const [rule, rules] of Object.entries({ day: { day: runaway }, resume: { open, resume: runaway } })) {
    it(`is stopped in ${rule} and named with its account, and the others have run once`, function () {
      this.timeout(20_000);
      const bank = bankOf({ ...twoAccounts(), end: '2026-01-01' }, { rules: [custom(rules)] });
      expect(() => bank.advance(bank.now + 2 * 86_400_000))
        .to.throw(`custom@1 ${rule}: it did not return in time`)
        .with.property('account', 'odd');
      expect(bank.store.accounts.get('sound').account.accrued).to.equal(1n);
    });
  }
});
