import { expect } from 'chai';
import { readDigest } from '#src/postgres/audit/digest.js';
import { readClock } from '#src/postgres/clock/clock.js';
import { formatInstant } from '#src/values/calendar/day.js';
import { MINOR_UNIT } from '#src/values/money/accrual.js';
import { beginAdvance, endOfDuration, duration } from '#src/analysis/fork/advance.js';
import { command } from '../../support/bank.js';
import { balanceOf, column, expectVerified } from '../../support/facts.js';
import { forkOf, runOn, SMALL } from '../../support/forks.js';
import { expectErrors } from '../../support/scenario-files.js';
import { settle, settledBank, step, useBanks } from '../../support/stepping.js';

/** What a product paid on each of the fork's days, in whole minor units. */
function paid(bank, product) {
  return column(
    bank,
    `select round(interest_paid / ${MINOR_UNIT})::int from bank.close_products
      where product = '${product}' and day >= (select start from bank.bank) order by day`,
  );
}

describe("a fork's changes", () => {
  const place = useBanks();
  let source;
  const ran = async (changes, until = '2026-02-03') =>
    runOn(await forkOf(place.banks, source, changes), until);

  before(async () => {
    source = await settledBank(place.banks, { ...SMALL, start: '2026-01-28', approvals: { settings: true } });
  });

  it("shift a series' present and future, and a lag holds the shift back like any rise", async () => {
    const fork = await ran({ market: { base: { shift: '3.65' } } });
    expect(await paid(fork, 'quick')).to.eql([200, 200, 300, 300]);
    expect(await paid(fork, 'slow')).to.eql([100, 200, 200, 300]);
    const publishers = `select raised_by from bank.events where kind = 'publication' and at > '2026-01-29' order by at`;
    expect(await column(fork, publishers)).to.eql(['fork', 'fork']);
    await expectVerified(fork);
  });

  it("replace a series' whole future, even what was published ahead by command", async () => {
    const early = await settledBank(place.banks, SMALL);
    await command(early, 'publication', { series: 'base', rate: '36.5', at: '2026-02-02' });
    const fork = await forkOf(place.banks, early, { market: { base: { '2026-01-31': '0' } } });
    expect(await paid(await runOn(fork, '2026-02-03'), 'quick')).to.eql([100, 0, 0, 0]);
    await expectVerified(fork);
  });

  it('alter terms and add payments with no approval, and leave the source as it was', async () => {
    const digest = await readDigest(source);
    const fork = await ran(
      {
        market: { rival: { '2026-06-01': '7.3' } },
        policy: { slow: { share: '200' } },
        products: { quick: { rate: { tracks: 'rival' } } },
        treasury: { cash_rate: '1' },
        settings: [{ at: '2026-01-31', account: 'q', key: 'rate', value: '0' }],
        payments: [{ at: '2026-01-31T09:00', to: 's', amount: '10000' }],
      },
      '2026-02-01',
    );
    expect([await paid(fork, 'quick'), await paid(fork, 'slow')]).to.eql([
      [200, 0],
      [200, 400],
    ]);
    expect(await column(fork, 'select cash_rate::int from bank.closes order by day')).to.eql([0, 1e6, 1e6]);
    expect(await readDigest(source)).to.equal(digest);
    await expectVerified(fork);
  });

  it('open accounts, paying out a new loan and bringing in an older one', async () => {
    const loan = { product: 'loan', balance: '100', linked_account: 'q' };
    const products = { loan: { rules: 'loan', rate: '0', term_months: 12 } };
    const accounts = [
      { account: 'new', ...loan },
      { account: 'old', ...loan, opened: '2026-01-29' },
    ];
    const fork = await ran({ products, accounts }, '2026-01-30');
    expect(await Promise.all(['new', 'old', 'q'].map((name) => balanceOf(fork, name)))).to.eql([
      -10_000, -10_000, 1_010_000,
    ]);
    const unfit = [{ ...loan, account: 's', linked_account: 'nobody', term_months: 0 }];
    await expectErrors(
      forkOf(place.banks, source, { products, accounts: unfit }),
      'already has',
      'no account "nobody"',
      'term_months',
    );
  });

  it('that do not fit are named, may name no file, and leave no bank', async () => {
    const count = (await place.banks.list()).length;
    const refuses = (changes, ...texts) => expectErrors(forkOf(place.banks, source, changes), ...texts);
    await refuses(
      {
        end: '2027-01-01',
        market: { base: 'rates.csv' },
        payments: { file: 'payments.csv' },
        balance_sheet: 'flat',
      },
      'end: is an unknown key',
      'market.base: must be given in full',
      'payments: must be given in full',
      'balance_sheet: must be one of',
    );
    await refuses(
      { payments: [{ at: '2026-01-29', to: 'q', amount: '1' }] },
      'payments.0.at: 2026-01-29 is before',
    );
    await refuses(
      { market: { bass: { shift: 1 } } },
      'market.bass: there is no such series to shift; there are base',
    );
    await refuses({ products: { quick: { rate: { tracks: 'nothing' } } } }, 'products.quick.rate');
    expect(await place.banks.list()).to.have.length(count);
  });

  describe('to generated payments', () => {
    const generated = { ...SMALL, generate: { accounts: { quick: 4 }, payments_per_day: 5 } };

    it('leave those given, and replace those staged', async () => {
      const payments = [{ at: '2026-01-30T20:00', to: 'q', amount: '7', reference: 'given' }];
      const busy = await settledBank(
        place.banks,
        { ...generated, payments, end: '2026-02-01' },
        { until: '2026-01-30' },
      );
      const fork = await runOn(
        await forkOf(place.banks, busy, { generate: { payments_per_day: 2 } }),
        '2026-02-01',
      );
      expect(
        await column(fork, `select count(*)::int from bank.payments group by reference = 'given' order by 1`),
      ).to.eql([1, 4]);
      const quiet = await ran({ generate: { payments_per_day: 3 } }, '2026-01-31');
      expect(await column(quiet, 'select count(*)::int from bank.payments')).to.eql([3]);
    });

    it('are not needed to go past the end: a bank advanced in stages is the bank run straight through', async () => {
      const staged = await settledBank(place.banks, generated);
      await runOn(await runOn(staged, '2026-01-30T15:00'), '2026-02-01');
      expect(await readDigest(staged)).to.equal(
        await readDigest(await settledBank(place.banks, { ...generated, end: '2026-02-01' })),
      );
    });
  });

  it('can hold products at their totals, replacing each day what matured or was repaid, at the rate then', async () => {
    const lender = await settledBank(place.banks, {
      ...SMALL,
      products: {
        ...SMALL.products,
        bond: { rules: 'term_deposit', rate: { tracks: 'base' }, term_months: 1, apply: 'maturity' },
        loan: { rules: 'loan', rate: '5', term_months: 12 },
      },
      accounts: [
        ...SMALL.accounts,
        { account: 'B', product: 'bond', balance: '10000', opened: '2026-01-01' },
        { account: 'L', product: 'loan', balance: '6000', opened: '2025-10-31' },
      ],
      payments: [{ at: '2026-01-30T10:00', from: 'q', to: 'L', amount: '100' }],
    });
    const balances = (bank, product) =>
      column(
        bank,
        `select balance::int from bank.close_products where product = '${product}' and day >= '2026-01-30' order by day`,
      );
    const fork = await runOn(
      await forkOf(place.banks, lender, {
        balance_sheet: { loan: 0, bond: 0 },
        behaviour: { bond: { retention: 0 } },
      }),
      '2026-02-02',
    );
    expect([await balances(fork, 'loan'), await balances(fork, 'bond')]).to.eql([
      Array(3).fill(-600_000),
      Array(3).fill(1e6),
    ]);
    expect(await paid(fork, 'bond')).to.eql([100, 100, 200]);
    expect(
      await column(
        fork,
        `select account from bank.events where raised_by = 'balance_sheet' and parent_id is null order by id`,
      ),
    ).to.eql(['new-loan-2026-01-30', 'new-loan-2026-01-31', 'new-bond-2026-02-01']);
    expect([await balanceOf(fork, 'new-loan-2026-01-30'), (await balances(fork, 'quick'))[0]]).to.eql([
      -10_000, 990_000,
    ]);
    await expectVerified(fork);
    const runOff = await runOn(await forkOf(place.banks, lender), '2026-02-02');
    expect(await balances(runOff, 'bond')).to.eql([1e6, 1e6, 0]);
  });

  it('leave an advance by a length with its end until it is finished, so that asking again resumes it', async () => {
    const fork = await forkOf(place.banks, source);
    const end = async () => formatInstant(await endOfDuration(fork, duration.parse('2d'))).slice(0, 10);
    await beginAdvance(fork, await endOfDuration(fork, duration.parse('2d')));
    while ((await readClock(fork.database.pool, fork)).today === fork.start) await step(fork);
    expect(await end()).to.equal('2026-02-01');
    await settle(fork);
    expect(await end()).to.equal('2026-02-03');
  });
});
