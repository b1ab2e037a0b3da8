import { expect } from 'chai';
import { continueAt } from '#src/rules/index.js';
import { beginBank } from '../../support/bank.js';
import { balanceOf, column, expectSameFacts } from '../../support/facts.js';
import { custom, fee } from '../../support/products.js';
import { seenWith, settle, useBanks } from '../../support/stepping.js';

const FIRST = Date.parse('2026-01-02T01:00Z');
const instantOf = (row) => new Date(FIRST + 1000 * row).toISOString();

/** Takes a fee between two rows of the feed. */
const charging = custom({
  name: 'charging',
  open: () => [continueAt(FIRST + 1000 * 20_500 + 500, 'fee')],
  resume: () => [fee('fee', 100n)],
});

describe("a batch that goes on with the feed's payments", () => {
  const place = useBanks({ plugins: [charging] });

  /** Deposits go to `a`, and after the first full batch to `b`, which is as given. */
  async function expectAsInShortBatches(account, payments) {
    const rows = Array.from(
      { length: payments },
      (_, row) => `${instantOf(row)},,${row > 20_000 ? 'b' : 'a'},1`,
    );
    const scenario = {
      end: '2026-01-03',
      products: { saver: { rules: 'savings', rate: '0' }, charged: { rules: 'charging' } },
      accounts: [
        { account: 'a', product: 'saver' },
        { account: 'b', ...account },
      ],
      payments: 'payments.csv',
    };
    const files = { 'payments.csv': ['at,from,to,amount', ...rows].join('\n') };
    const run = async (banks) => settle(await beginBank(banks, scenario, { files }));
    const bank = await run(place.banks);
    await expectSameFacts(bank, await run(seenWith(place.banks, { batchSize: 9000 })));
    return bank;
  }

  it('stops at a continuation that falls among them', async () => {
    const bank = await expectAsInShortBatches({ product: 'charged' }, 21_000);
    expect(await column(bank, `select balance::int from bank.postings where step = 'fee'`)).to.eql([49_900]);
  });

  it('stops at a row of another kind', async () => {
    const bank = await expectAsInShortBatches({ product: 'saver', opened: instantOf(25_500) }, 26_000);
    expect(await balanceOf(bank, 'b')).to.equal(50_000);
  });
});
