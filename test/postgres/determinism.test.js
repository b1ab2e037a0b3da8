import { expect } from 'chai';
import fc from 'fast-check';
import { cancel, continueAt, savings, set, transfer } from '#src/rules/index.js';
import { column, expectSameFacts } from '../support/facts.js';
import { fee } from '../support/products.js';
import { seenWith, settledBank, useBanks } from '../support/stepping.js';

const QUARTER_HOUR = 900_000;

/** A deposit parks a sweep to the linked account, in place of any before it, and perhaps at its own instant. */
const sweeper = {
  ...savings,
  name: 'sweeper',
  postPosting: ({ at }, { amount, kind }) =>
    kind === 'payment' && amount > 0n
      ? [cancel('sweep'), continueAt(at + Number((amount / 100n) % 4n) * 3 * QUARTER_HOUR, 'sweep')]
      : [],
  resume: ({ at, account }, { name }) =>
    name === 'reprice'
      ? [set('rate', String(account.balance % 7n))]
      : [
          transfer({
            step: 'sweep',
            amount: -account.balance / 2n,
            counterparty: account.linkedAccount,
            refused: () => [],
          }),
          continueAt(at, 'reprice'),
        ],
  parameterChange: ({ at, terms }) => [fee(`repriced.${at}.${terms.rate}`)],
};

const PRODUCTS = {
  saver: { rules: 'savings', rate: { tracks: 'base' } },
  sweeper: { rules: 'sweeper', rate: { tracks: 'base', rises_after_days: 1 } },
  notice: { rules: 'notice', rate: '2', notice_days: 1 },
  bond: { rules: 'term_deposit', rate: '4', term_months: 1, at_maturity: 'roll_over_principal' },
  loan: { rules: 'loan', rate: { tracks: 'base', spread: '2' }, term_months: 1 },
};

const ACCOUNTS = ['saver', 'sweeper', 'sweeper', 'sweeper', 'notice', 'bond', 'loan'].map(
  (product, index) => ({
    account: `a${index}`,
    product,
    opened: '2026-01-01',
    balance: product === 'saver' ? '100' : '90',
    ...(index > 0 && { linked_account: index === 2 ? 'a1' : 'a0' }),
  }),
);

/** Few instants, on either side of a month's end, so that rows meet each other and what they park. */
const instant = fc
  .integer({ min: -10, max: 6 })
  .map((quarters) => new Date(Date.parse('2026-02-01') + quarters * QUARTER_HOUR).toISOString());

const party = fc.constantFrom(...ACCOUNTS.map(({ account }) => account), 'late');
const rate = fc.integer({ min: 1, max: 9 }).map(String);
const several = (fields, count) => fc.array(fc.record(fields), { minLength: count, maxLength: count });

const scenarios = fc
  .record({
    payments: several(
      {
        at: instant,
        from: fc.option(party, { nil: '', freq: 2 }),
        to: party,
        amount: fc.integer({ min: 1, max: 60 }).map(String),
      },
      30,
    ),
    settings: several(
      { at: instant, account: fc.constantFrom('a1', 'a6'), key: fc.constant('rate'), value: rate },
      2,
    ),
    published: fc.tuple(instant, rate),
  })
  .map(({ published: [at, percent], ...rows }) => ({
    ...rows,
    start: '2026-01-31',
    end: '2026-02-02T03:00',
    products: PRODUCTS,
    market: { base: { '2026-01-01': '0.5', [at]: percent } },
    accounts: [...ACCOUNTS, { account: 'late', product: 'sweeper', opened: '2026-02-01' }],
  }));

describe('the same scenario', () => {
  const place = useBanks({ plugins: [sweeper] });

  it('gives the same facts in batches of any size as one item at a time, and in shards of any size', async () => {
    const sizes = fc.record({
      batchSize: fc.integer({ min: 2, max: 9 }),
      shardSize: fc.integer({ min: 1, max: 5 }),
    });
    const seen = new Set();
    const property = fc.asyncProperty(scenarios, sizes, async (scenario, small) => {
      const [single, ...others] = await Promise.all(
        [{ batchSize: 1 }, {}, small].map((host) => settledBank(seenWith(place.banks, host), scenario)),
      );
      expect(await column(single, 'select reason from bank.blocks')).to.eql([]);
      for (const other of others) await expectSameFacts(other, single);
      for (const status of await column(single, "select status from bank.events where step = 'sweep'"))
        seen.add(status);
    });
    await fc.assert(property, { seed: 1, numRuns: 2, endOnFailure: true });
    expect([...seen]).to.include.members(['done', 'cancelled']);
  });
});
