import { expect } from 'chai';
import fc from 'fast-check';
import { bridgeOf, splitOf } from '#src/analysis/compare/bridge.js';
import { NO_CHANGES } from '#src/analysis/fork/changes.js';
import { PASS_THROUGH } from '#src/analysis/fork/pass-through.js';
import { underShock } from '#src/analysis/fork/shock.js';
import { beginProjection } from '#src/analysis/projection/begin.js';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { snapshotOfScenario } from '#src/analysis/projection/memory-snapshot.js';
import { findWhatIf } from '#src/analysis/projection/record.js';
import { runAccount } from '#src/analysis/projection/results.js';
import { ask, comparisonOf, lookUp } from '#src/analysis/what-if/what-if.js';
import { incomeOf } from '#src/core/ledger/income.js';
import { monthlyShare } from '#src/rules/behaviour.js';
import { documentOf } from '#src/scenario/document.js';
import { readScenario } from '#src/scenario/read.js';
import { formatDay, parseDay } from '#src/values/calendar/day.js';
import { YEAR } from '#src/values/money/accrual.js';
import { parseRate } from '#src/values/money/rate.js';
import { expectVerified } from '../../support/facts.js';
import { forkOf, runOn } from '../../support/forks.js';
import { begin, ended, figuresOf, figuresOfFork } from '../../support/projections.js';
import { save } from '../../support/scenario-files.js';
import { seenWith, settledBank, useBanks } from '../../support/stepping.js';

const FRAME = {
  start: '2026-01-01',
  end: '2026-01-01',
  market: { base: { '2025-12-01': '4' } },
  treasury: { cash_rate: { tracks: 'base' } },
};

const PRODUCTS = {
  saver: { rules: 'savings', rate: '2' },
  notice: { rules: 'notice', rate: { tracks: 'base', share: '50' }, notice_days: 30 },
  bond: { rules: 'term_deposit', rate: '5', term_months: 12, apply: 'maturity' },
  fixed: { rules: 'loan', rate: '8', fixed_rate: '6', fixed_months: 24, term_months: 300 },
  flat: { rules: 'loan', rate: '0', term_months: 300, repayment: 'interest_only' },
};

const book = (accounts, more = {}) => ({ ...FRAME, products: PRODUCTS, accounts, ...more });
const lineOf = ({ closes }, product, date) =>
  closes.find(({ day }) => formatDay(day) === date).products.find((each) => each.product === product);
const balanceOn = (...asked) => Number(lineOf(...asked).balance) / 100;
/** In percent, to four decimals, as a day's interest shows it. */
function rateOn(...asked) {
  const { balance, paid, earned } = lineOf(...asked);
  return Number((paid - earned) / (balance * (YEAR / 365n)) / 100n) / 10_000;
}

describe('a variant', () => {
  const place = useBanks();
  /** Parts of two accounts, so that even these books are split. */
  let banks;

  before(async () => {
    banks = seenWith(place.banks, { shardSize: 2 });
    await startProjections(banks);
  });

  const blueprintOf = (scenario) => readScenario(save(scenario), banks.host.catalogue);
  const snapshotOf = async (scenario) =>
    snapshotOfScenario(await blueprintOf(scenario), banks.host.catalogue, 0);
  const projected = async (scenario, variants, until) =>
    figuresOf(banks, await begin(banks, await snapshotOf(scenario), variants, until));
  async function compared(scenario, question) {
    await ask(banks, await blueprintOf(scenario), documentOf({ for: '2m', ...question }), { name: 'asked' });
    await ended(banks, await findWhatIf(banks.host.database, 'asked'));
    return comparisonOf(await lookUp(banks, 'asked'));
  }
  const refusalOf = (...asked) =>
    compared(...asked).then(
      () => 'accepted',
      ({ lines }) => lines.join('\n'),
    );

  const SAVER = [{ account: 's', product: 'saver', balance: '10000' }];

  it('ramps a series in equal monthly steps, on top of its own moves', async () => {
    const market = { base: { '2025-12-01': '4', '2026-02-15': '3' } };
    const [{ closes }] = await projected(
      book(SAVER, { market }),
      [{ market: { base: { shift: '3', over: '3m' } } }],
      '2026-06-01',
    );
    const rates = ['01-31', '02-01', '02-15', '03-01', '04-01', '05-31'].map(
      (date) => closes.find(({ day }) => formatDay(day) === `2026-${date}`).cashRate,
    );
    expect(rates).to.eql(['4', '5', '4', '5', '6', '6'].map(parseRate));
  });

  describe('with a pass-through', () => {
    const market = { base: { '2026-01-10': '5', '2026-01-12': '4', '2026-01-14': '0', '2026-01-16': '1' } };

    it('starts at the rate that stands, takes its percent of each move, and stops at the floor', async () => {
      const variants = [
        { pass_through: { saver: 40 } },
        { market, pass_through: { saver: { up: 40, down: 80 } } },
        { market: { base: { shift: 1 } }, pass_through: { saver: 40 } },
      ];
      const [still, moving, shifted] = await projected(book(SAVER), variants, '2026-01-20');
      const dates = ['01', '10', '12', '14', '16'].map((date) => `2026-01-${date}`);
      expect(dates.map((date) => rateOn(still, 'saver', date))).to.eql([2, 2, 2, 2, 2]);
      expect(dates.map((date) => rateOn(moving, 'saver', date))).to.eql([2, 2.4, 1.6, 0, 0.4]);
      expect(rateOn(shifted, 'saver', dates[0])).to.equal(2.4);
    });

    it('reaches only the new deals of a fixed product', async () => {
      const accounts = [
        { account: 'b', product: 'bond', balance: '1000', opened: '2025-02-01' },
        { account: 'f', product: 'fixed', balance: '1000', opened: '2024-02-01' },
      ];
      const variant = {
        market: { base: { shift: 2 } },
        pass_through: { bond: 50, fixed: 100 },
        behaviour: { bond: { retention: 100 }, fixed: { retention: 100 } },
      };
      const [figures] = await projected(book(accounts), [variant], '2026-02-03');
      const rates = (date) => ['bond', 'fixed'].map((product) => rateOn(figures, product, date));
      expect([rates('2026-01-31'), rates('2026-02-01')]).to.eql([
        [5, 6],
        [6, 8],
      ]);
    });

    it('is named where the variants of a comparison differ in it', async () => {
      const variants = [{ name: 'base' }, { name: 'same' }, { name: 'low', pass_through: { saver: 10 } }];
      const { notes, banks: sides } = await compared(book(SAVER), { pass_through: { saver: 40 }, variants });
      expect(sides[2].fork.changes).to.eql(['pass-through saver: 10% of base']);
      expect(notes.join()).to.include(
        'base, same (pass-through saver: 40% of base), against low (pass-through saver: 10%',
      );
    });
  });

  describe('with behaviour', () => {
    it('takes 1 − (1 − p)^(1/12) each month, to twelve decimals', () => {
      const shares = ['0', '10', '100'].map((percent) => monthlyShare(parseRate(percent)));
      expect(shares).to.eql([0n, 8_741_610_955n, 10n ** 12n]);
    });

    it("leaves nine tenths after a year at 10%, from each month's last instant, past any notice, term or charge", async () => {
      const products = { ...PRODUCTS };
      for (const name of ['saver', 'notice', 'bond']) products[name] = { ...PRODUCTS[name], rate: '0' };
      products.flat = { ...PRODUCTS.flat, fixed_rate: '0', fixed_months: 60, early_repayment_charge: '5' };
      const names = ['saver', 'notice', 'bond', 'flat'];
      const accounts = names.map((product) => ({ account: product, product, balance: '1000000' }));
      const behaviour = Object.fromEntries(
        names.map((name) => [name, { [name === 'flat' ? 'prepayment' : 'attrition']: 10 }]),
      );
      const [figures] = await projected(book(accounts, { products }), [{ behaviour }], '2027-01-01');
      for (const name of names) {
        const left = (date) => Math.abs(balanceOn(figures, name, date));
        expect([left('2026-01-30'), left('2026-01-31')], name).to.eql([1_000_000, 991_258.39]);
        expect(left('2026-12-31'), name).to.be.closeTo(900_000, 0.06);
      }
    });

    it('renews what is retained when a fix or a term ends, and the rest leaves the bank that day', async () => {
      const accounts = [
        ...SAVER,
        {
          account: 'b',
          product: 'bond',
          balance: '1000',
          opened: '2025-01-15',
          rate: '0',
          linked_account: 's',
        },
        {
          account: 'f',
          product: 'fixed',
          balance: '1000',
          opened: '2024-01-15',
          fixed_rate: '0',
          repayment: 'interest_only',
        },
      ];
      const retaining = (retention) => ({ behaviour: { bond: { retention }, fixed: { retention } } });
      const [contract, most, none] = await projected(
        book(accounts),
        [{}, retaining(60), retaining(0)],
        '2026-01-17',
      );
      const after = (figures) =>
        ['saver', 'bond', 'fixed'].map((product) => balanceOn(figures, product, '2026-01-15'));
      expect([contract, most, none].map(after)).to.eql([
        [11_000, 0, -1000],
        [10_000, 600, -600],
        [10_000, 0, 0],
      ]);
      expect([contract, most].map((figures) => rateOn(figures, 'fixed', '2026-01-15'))).to.eql([8, 6]);
      expect(rateOn(most, 'bond', '2026-01-15')).to.equal(5);
    });

    it('is refused where it could have no effect', async () => {
      const refused = (behaviour) => refusalOf(book(SAVER), { variants: [{ name: 'v', behaviour }] });
      expect(await refused({ savr: { attrition: 5 } })).to.include(
        'behaviour.savr: there is no such product',
      );
      expect(await refused({ saver: { attrition: 101 } })).to.include('is not a percent from 0 to 100');
      expect(await refused({ saver: { retention: 50 } })).to.include('the product has neither');
      expect(await refused({ bond: { attrition: 5 } })).to.include('reaches no account');
    });
  });

  describe('with a balance sheet that is held', () => {
    const BOND = {
      account: 'b',
      product: 'bond',
      balance: '1000000',
      opened: '2025-01-15',
      rate: '1.5',
      linked_account: 's',
    };

    it("keeps a bond's money from the saver that it pays into, and renews it at today's rate", async () => {
      for (const balance_sheet of ['constant', { bond: 0 }]) {
        const [figures] = await projected(book([...SAVER, BOND]), [{ balance_sheet }], '2026-01-17');
        expect(['saver', 'bond'].map((product) => balanceOn(figures, product, '2026-01-16'))).to.eql([
          10_000, 1_000_000,
        ]);
        expect(rateOn(figures, 'bond', '2026-01-16')).to.equal(5);
      }
    });

    it('grows a product by its percent in a year, and lets the others run off', async () => {
      const accounts = [...SAVER, BOND, { account: 'f', product: 'fixed', balance: '100000' }];
      const [figures] = await projected(
        book(accounts),
        [{ balance_sheet: { fixed: 5, saver: -10 } }],
        '2027-01-01',
      );
      expect(['fixed', 'saver', 'bond'].map((product) => balanceOn(figures, product, '2026-12-31'))).to.eql([
        -105_000, 9000, 0,
      ]);
    });

    it('writes new loans that ignore a first payment and an end of fix that have passed', async () => {
      const fixed = { ...PRODUCTS.fixed, first_payment: '2024-01-20', fixed_until: '2025-01-01', fee: '999' };
      const accounts = [{ account: 'f', product: 'fixed', balance: '100000', opened: '2024-01-01' }];
      const snapshot = await snapshotOf(book(accounts, { products: { fixed } }));
      const whatIf = await begin(banks, snapshot, [{ balance_sheet: 'constant' }], '2026-02-22');
      expect((await figuresOf(banks, whatIf))[0].refusals).to.eql({});
      const { postings } = await runAccount(banks, whatIf, 'v0', 'new-fixed-2026-01-20');
      const interest = postings.find((each) => each.interest);
      expect([formatDay(interest.valueDate), interest.interest.rate]).to.eql(['2026-02-20', parseRate('6')]);
    });

    it('refuses a product with no terms for new business, and names the keys to give', async () => {
      const products = {
        bond: { rules: 'term_deposit', term_months: 12 },
        fixed: { rules: 'loan', rate: '8', term_months: 300 },
      };
      const accounts = [
        { ...BOND, linked_account: undefined },
        { account: 'f', product: 'fixed', balance: '1000', fixed_rate: '2', fixed_until: '2027-01-01' },
      ];
      const question = { balance_sheet: 'constant', variants: [{ name: 'base' }] };
      const refusal = await refusalOf(book(accounts, { products }), question);
      expect(refusal).to.include('products: { bond: { rate: … } }');
      expect(refusal).to.include('products: { fixed: { fixed_rate: …, fixed_months: … } }');
      const given = { bond: { rate: 4 }, fixed: { fixed_rate: 5, fixed_months: 24 } };
      expect(await refusalOf(book(accounts, { products }), { ...question, products: given })).to.equal(
        'accepted',
      );
    });
  });

  it('under a shock moves series, new deals and literal rates, each by the size at its length', async () => {
    const products = {
      ...PRODUCTS,
      life: { ...PRODUCTS.flat, rate: '3', term_months: 120, repayment: 'level' },
    };
    const accounts = [
      ...SAVER,
      { account: 'n', product: 'notice', balance: '1000' },
      { account: 'b', product: 'bond', balance: '1000', opened: '2025-01-15' },
      { account: 'f', product: 'fixed', balance: '1000', opened: '2024-01-15', repayment: 'interest_only' },
      { account: 'own', product: 'flat', balance: '1000', rate: '7' },
      { account: 'l', product: 'life', balance: '1000' },
    ];
    const snapshot = await snapshotOf(book(accounts, { products }));
    const assumed = {
      tenors: { base: 5 },
      passThrough: PASS_THROUGH.parse({ saver: 40 }),
      behaviour: {},
      neverReprices: ['life'],
    };
    const variants = [
      { name: 'plain', changes: { ...NO_CHANGES, balanceSheet: 'constant' } },
      { name: 'zero', changes: underShock(snapshot, assumed, () => 0) },
      { name: 'up', changes: underShock(snapshot, assumed, (years) => 1 + years / 10) },
    ];
    const until = snapshot.bank.calendar.parseInstant('2026-02-03');
    const whatIf = await beginProjection(banks, snapshot, {
      name: 'shock',
      fingerprint: '',
      until,
      variants,
    });
    const [plain, zero, up] = await figuresOf(banks, whatIf);
    expect(zero).to.eql(plain);
    const rates = ['saver', 'notice', 'bond', 'fixed', 'flat', 'life'].map((product) =>
      rateOn(up, product, '2026-01-20'),
    );
    expect(rates).to.eql([2.4, 2.75, 6.1, 7.2, 8, 3]);
    const { account } = await runAccount(banks, whatIf, 'up', 'new-life-2026-02-01');
    expect(JSON.parse(account.own.opening)).to.eql({ rate: '5' });
  });

  describe('of a random book', () => {
    const percent = fc.integer({ min: 0, max: 100 });
    const account = fc.record({
      product: fc.constantFrom('saver', 'notice', 'bond', 'fixed'),
      pence: fc.integer({ min: 10_000, max: 90_000_000 }),
      endsIn: fc.integer({ min: 26, max: 36 }),
      isLinked: fc.boolean(),
    });
    const cases = fc.record({
      rows: fc.array(account, { minLength: 8, maxLength: 10 }),
      percents: fc.array(percent, { minLength: 6, maxLength: 6 }),
    });

    /** Its fixes and terms end around the end of January. */
    function caseOf(seed) {
      const [{ rows, percents }] = fc.sample(fc.noBias(cases), { seed, numRuns: 1 });
      const every = Object.keys(PRODUCTS)
        .slice(0, 4)
        .map((product) => ({ product, pence: 5e6, endsIn: 30 }));
      const accounts = [...every, ...rows].map(({ product, pence, endsIn, isLinked }, index) => ({
        account: `a${index}`,
        product,
        balance: (pence / 100).toFixed(2),
        opened: formatDay(parseDay(product === 'fixed' ? '2024-01-01' : '2025-01-01') + endsIn),
        ...(isLinked && ['bond', 'fixed'].includes(product) && { linked_account: 'a0' }),
      }));
      const [a, b, c, d, e, f] = percents;
      return {
        scenario: book(accounts, {
          start: '2026-01-27',
          end: '2026-01-28',
          generate: { payments_per_day: 4 },
          seed,
        }),
        variant: {
          market: { base: { shift: '1.25' } },
          pass_through: { saver: a, bond: b },
          behaviour: {
            saver: { attrition: c },
            notice: { attrition: d },
            bond: { attrition: e, retention: f },
            fixed: { prepayment: a, retention: c },
          },
        },
      };
    }

    for (const seed of [1, 2]) {
      it(`is projected as its kept fork runs, and as a fork of that fork does (seed ${seed})`, async () => {
        const { scenario, variant } = caseOf(seed);
        const changes = { ...variant, balance_sheet: seed % 2 ? 'constant' : { fixed: 20, saver: 5 } };
        const source = await settledBank(place.banks, scenario);
        const [figures] = await figuresOf(banks, await begin(banks, source, [changes], '2026-02-03'));
        const fork = await runOn(await forkOf(place.banks, source, changes), '2026-01-30');
        const again = { behaviour: { saver: { attrition: '99' } } };
        const [same, changed] = await figuresOf(banks, await begin(banks, fork, [{}, again], '2026-02-03'));
        expect(changed).to.eql(await figuresOfFork(await forkOf(place.banks, fork, again), '2026-02-03'));
        expect(figures).to.eql(await figuresOfFork(fork, '2026-02-03'));
        expect(same.closes).to.eql(figures.closes.slice(2));
        await expectVerified(fork);
      });
    }

    for (const seed of [3, 4, 5, 6]) {
      it(`holds each product's total when constant, and has a bridge that leaves nothing over (seed ${seed})`, async () => {
        const { scenario, variant } = caseOf(seed);
        const snapshot = await snapshotOf(scenario);
        const variants = [
          { ...variant, balance_sheet: 'constant' },
          variant,
          { balance_sheet: { fixed: seed } },
        ];
        const [held, ...others] = await figuresOf(
          banks,
          await begin(banks, snapshot, variants, '2026-06-01'),
        );
        for (const { products } of held.closes)
          expect(products.map(({ balance }) => balance)).to.eql(
            snapshot.products.map(({ balance }) => balance),
          );

        const pence = (text) => BigInt(text.replace('.', ''));
        const { currency } = snapshot.bank;
        const incomes = ({ closes }) => {
          const { total, products } = incomeOf({ currency }, closes);
          return [
            total.net_interest_income,
            ...products.map((each) => each.net_interest_income),
            total.treasury,
          ].map(pence);
        };
        for (const other of others) {
          const bridge = bridgeOf(currency, [splitOf(held.closes, other.closes)]);
          const sums = [bridge, ...bridge.products].map(
            ({ volume, mix, rate }) => pence(volume) + pence(mix) + pence(rate),
          );
          expect(sums).to.eql(incomes(other).map((income, index) => income - incomes(held)[index]));
        }
      });
    }
  });

  it('has a difference that is all volume, all mix or all rate where only that differs', async () => {
    const products = {
      a: { rules: 'savings', rate: '3.65', apply: 'annually' },
      b: { rules: 'savings', rate: '0' },
    };
    const accounts = ['a', 'b'].map((product) => ({ account: product, product, balance: '10000' }));
    const payment = (from, to) => ({ at: '2026-01-01', from, to, amount: '10000' });
    const variants = [
      { name: 'base' },
      { name: 'volume', payments: [payment(undefined, 'a'), payment(undefined, 'b')] },
      { name: 'mix', payments: [payment('b', 'a')] },
      { name: 'rate', products: { a: { rate: '7.3' } } },
    ];
    const scenario = book(accounts, { products, treasury: { cash_rate: '0' } });
    const { banks: sides } = await compared(scenario, JSON.parse(JSON.stringify({ variants })));
    expect(sides.slice(1).map(({ bridge: { volume, mix, rate } }) => [volume, mix, rate])).to.eql([
      ['-59.00', '0.00', '0.00'],
      ['0.00', '-59.00', '0.00'],
      ['0.00', '0.00', '-59.00'],
    ]);
  });
});
