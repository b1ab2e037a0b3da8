import { expect } from 'chai';
import fc from 'fast-check';
import { Calendar } from '#src/values/calendar/calendar.js';
import { DAY_MS } from '#src/values/calendar/day.js';
import { currencyOf } from '#src/values/money/amount.js';
import { formatRate, parseRate } from '#src/values/money/rate.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { InvalidInput } from '#src/values/errors.js';
import { definePolicy, savings } from '#src/rules/index.js';
import { pinned, settingsOf } from '#src/rules/parameters/definitions.js';
import { endOf } from '#src/rules/parameters/history.js';
import { Parameters } from '#src/rules/parameters/parameters.js';

const lastMonth = definePolicy({
  name: 'last_month',
  version: 1,
  parameters: () => ({}),
  sources: () => ({ before: { name: 'base', daysAgo: 30 } }),
  rate: (_terms, { before }) => (before < 0n ? 0.5 : before),
});
const savings2 = { ...savings, version: 2, parameters: (kinds) => ({ rate: kinds.rate, fee: kinds.limit }) };
const catalogue = new Catalogue([lastMonth, savings2]);
const calendar = new Calendar('UTC');

const on = (day) => endOf(day * DAY_MS);
const saver = (rate, more) => ({ p: { rules: 'savings@1', rate, ...more } });

/** Defined on day 0. `base` is `[day, percent]` pairs; each `dated` is `[day, scope, subject, key, value]`. */
function parametersOf({ base = [[-100, 2]], dated = [], ...definitions }) {
  const defined = settingsOf({ treasury: {}, policy: {}, products: {}, ...definitions }, catalogue);
  const settings = [
    ...defined.map((each) => ({ ...each, at: 0, ordinal: 0, cause: null })),
    ...dated.map(([day, scope, subject, key, value], index) => {
      const place = { at: day * DAY_MS, ordinal: 100 + index, cause: 100 + index };
      return pinned({ scope, subject, key, value, ...place }, catalogue);
    }),
  ];
  const publications = base.map(([day, rate], index) => {
    return { series: 'base', rate: parseRate(String(rate)), at: day * DAY_MS, ordinal: index, cause: index };
  });
  return new Parameters({ currency: currencyOf('GBP'), calendar, catalogue, settings, publications });
}

const ratesOf = (parameters, name, days) =>
  days.map((day) => formatRate(parameters.rateOf(name, on(day)))).join(' ');

describe('a tracking rate', () => {
  for (const [source, terms, rate] of [
    ['2', { share: '80', spread: '-0.25' }, '1.35'],
    ['0.000001', { share: '50' }, '0'],
    ['0.000001', { share: '50', spread: '0.000001' }, '0.000002'],
    ['-0.5', {}, '-0.5'],
    ['-0.5', { floor: 0 }, '0'],
    ['9', { spread: 1, cap: 7 }, '7'],
  ]) {
    it(`on ${source} with ${JSON.stringify(terms)} is ${rate}`, () => {
      const parameters = parametersOf({ base: [[0, source]], policy: { x: { tracks: 'base', ...terms } } });
      expect(ratesOf(parameters, 'x', [0])).to.equal(rate);
    });
  }

  it('follows the plain definition of its lags, on any history', () => {
    const history = fc.array(fc.tuple(fc.integer({ min: 0, max: 4 }), fc.integer({ min: -2, max: 5 })), {
      minLength: 1,
      maxLength: 12,
    });
    const lag = fc.integer({ min: 0, max: 8 });
    const property = fc.property(history, lag, lag, (moves, rises, cuts) => {
      let published = -10;
      const base = [[-11, 1], ...moves.map(([gap, rate]) => [(published += gap), rate])];
      const policy = { x: { tracks: 'base', rises_after_days: rises, cuts_after_days: cuts } };
      const parameters = parametersOf({ base, policy });
      const window = (day, days) =>
        Array.from(
          { length: days + 1 },
          (_, back) => (base.findLast(([at]) => at <= day - back) ?? base[0])[1],
        );
      for (let day = -12, held = 1; day < 50; day += 1) {
        held = Math.min(Math.max(held, Math.min(...window(day, rises))), Math.max(...window(day, cuts)));
        expect(ratesOf(parameters, 'x', [day]), `day ${day}`).to.equal(String(held));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('ends a lag at the very instant, and looks back before the start', () => {
    const parameters = parametersOf({
      base: [
        [-100, 1],
        [-3, 2],
      ],
      policy: { x: { tracks: 'base', spread: 1 }, y: { tracks: 'x', rises_after_days: 14 } },
    });
    expect(ratesOf(parameters, 'y', [-200, 0, 10.999, 11])).to.equal('2 2 2 3');
  });

  it('is not held down by a rate that was replaced within its instant', () => {
    const parameters = parametersOf({
      policy: { x: { tracks: 'base' }, y: { tracks: 'x', rises_after_days: 14 } },
      dated: [
        [5, 'policy', 'x', 'share', 50],
        [5, 'policy', 'x', 'spread', 1],
      ],
    });
    expect(ratesOf(parameters, 'y', [4, 5, 6])).to.equal('2 2 2');
  });

  it("lists the days on which lags may end, along chains, with plugins' and accounts' own", () => {
    const parameters = parametersOf({
      policy: { x: { tracks: 'base', rises_after_days: 14 }, late: { rules: 'last_month' } },
      products: saver(1),
      dated: [[9, 'product', 'p', 'tiers', [{ from: 1, rate: { tracks: 'x', cuts_after_days: 3 } }]]],
    });
    expect(parameters.lagDays()).to.deep.equal([3, 14, 17, 30]);
    expect(parameters.lagDays({ rate: { tracks: 'late', rises_after_days: 1 } })).to.deep.equal([
      1, 3, 14, 17, 30, 31,
    ]);
  });

  it("is still known before the point where this build lacks a policy's version", () => {
    const parameters = parametersOf({
      policy: { x: { tracks: 'base' }, y: { tracks: 'x', rises_after_days: 2 } },
      products: saver({ tracks: 'y' }),
      dated: [[9, 'policy', 'x', 'rules', 'future@1']],
    });
    expect(parameters.terms('p', 'savings@1', on(8), null).rate).to.equal(parseRate('2'));
    expect(() => parameters.terms('p', 'savings@1', on(9), null)).to.throw('no policy rules "future@1"');
  });
});

describe('terms', () => {
  const parameters = parametersOf({
    base: [
      [-100, -1],
      [3, -2],
      [6, 2],
    ],
    treasury: { cash_rate: { tracks: 'base' } },
    products: saver(
      { tracks: 'base', floor: 0 },
      { tiers: [{ from: 10, rate: { tracks: 'base', floor: 1 } }] },
    ),
    dated: [
      [9, 'product', 'p', 'fee', 1],
      [10, 'product', 'p', 'rules', 'savings'],
      [20, 'product', 'later', 'rules', 'current'],
    ],
  });
  const terms = (point, own = null) => parameters.terms('p', 'savings@1', point, own);

  it('are one object until something changes, and follow each tracking rate within them', () => {
    expect(terms(on(5))).to.equal(terms(on(0)));
    expect(terms(on(6)).tiers).to.deep.equal([{ from: 1000n, rate: parseRate('2') }]);
  });

  it('count the changes at or before a point, within an instant too', () => {
    expect([1, 2].map((ordinal) => formatRate(terms({ at: 6 * DAY_MS, ordinal }).rate))).to.deep.equal([
      '0',
      '2',
    ]);
  });

  it("take an account's own values, until it gives them up", () => {
    const change = (day, value) => ({ at: day * DAY_MS, ordinal: 0, cause: 1, key: 'rate', value });
    const own = {
      opening: '{"rate":"5"}',
      settings: [change(7, { tracks: 'base', spread: 1 }), change(8, null)],
    };
    expect([6, 7, 8].map((day) => formatRate(terms(on(day), own).rate))).to.deep.equal(['5', '3', '2']);
  });

  it('cannot be changed by one account for another', () => {
    const own = { opening: '{"tiers":[{"from":1,"rate":1}]}', settings: [] };
    expect(() => (terms(on(0)).rate = 1n)).to.throw(TypeError);
    expect(() => (terms(on(0)).tiers[0].rate = 1n)).to.throw(TypeError);
    expect(() => terms(on(0), own).tiers.pop()).to.throw(TypeError);
    terms(on(0), own).rate = 1n;
    expect(terms(on(0), own).rate).to.equal(0n);
  });

  it('are read by versions side by side', () => {
    const stays = { opening: '{"rules":"savings@1"}', settings: [] };
    expect([9, 10].map((day) => parameters.rulesOf('p', on(day), null))).to.deep.equal([
      'savings@1',
      'savings@2',
    ]);
    expect(parameters.rulesOf('p', on(10), stays)).to.equal('savings@1');
    expect(parameters.terms('p', 'savings@2', on(10), null)).to.deep.equal({
      rate: parseRate('2'),
      fee: 100n,
    });
    expect(terms(on(10))).not.to.have.property('fee');
    expect(() => parameters.terms('p', 'savings@3', on(10), null)).to.throw(
      'this build has no rules "savings@3"',
    );
  });

  it('exist for a product only once it is defined', () => {
    expect([19, 20].map((day) => parameters.products(on(day)))).to.deep.equal([['p'], ['later', 'p']]);
    expect(parameters.rulesOf('constructor', on(20), null)).to.equal(undefined);
  });

  it("give the treasury's rate, or zero", () => {
    expect([parameters, parametersOf({})].map((each) => each.treasuryRate(on(6)))).to.deep.equal([
      2_000_000n,
      0n,
    ]);
  });
});

describe('an explanation', () => {
  const parameters = parametersOf({
    base: [
      [-100, 1],
      [1, 2],
      [10, 3],
    ],
    policy: { x: { tracks: 'base', share: 80, rises_after_days: 14 } },
    products: saver(1),
    dated: [[2, 'product', 'p', 'rate', { tracks: 'x', spread: '-0.1', floor: 0 }]],
  });
  const chain = (day, own = null) =>
    parameters
      .explain('p', 'savings@1', on(day), own)
      .map((link) => [link.name, formatRate(link.rate), link.arithmetic, link.cause]);

  it('leads to the publication that decides a lagged rate, not the latest', () => {
    expect(chain(16)).to.deep.equal([
      ['p', '1.5', 'x at 1.6% less 0.1, at least 0%', 100],
      ['x', '1.6', '80% of base at 2%, rises after 14 days', null],
      ['base', '2', 'published at 2%', 1],
    ]);
  });

  it('ends at a rate that was simply set', () => {
    expect(chain(1)).to.deep.equal([['p', '1', 'set to 1%', null]]);
    expect(chain(16, { opening: '{"rate":4}', settings: [] })).to.deep.equal([
      ['rate', '4', 'set to 4%', null],
    ]);
  });
});

describe('problems', () => {
  const lines = (problems) => InvalidInput.of(problems).message;
  const deep = JSON.parse('['.repeat(40) + ']'.repeat(40));
  const chain = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`x${n}`, { tracks: `x${n + 1}` }]));

  for (const [definitions, line] of [
    [{ products: { p: {} } }, 'products.p.rules: is required'],
    [{ products: { p: { rules: 'saving' } } }, 'products.p.rules: "saving" is not a version'],
    [{ products: saver(1, { rte: 1 }) }, 'products.p.rte: is not a parameter'],
    [{ products: saver(1, { constructor: 1 }) }, 'products.p.constructor: is not a parameter'],
    [
      { products: { p: { rules: 'loan', rate: { tracks: 'bass' } } } },
      'products.p.rate: there is no market series',
    ],
    [
      {
        products: { p: { rules: 'loan' } },
        dated: [
          [1, 'product', 'p', 'rate', '1'],
          [2, 'product', 'p', 'rate', null],
        ],
      },
      'products.p.rate: is required (from 1970-01-03)',
    ],
    [{ products: saver('high') }, 'products.p.rate: "high" is not a decimal number'],
    [{ products: saver(1, { allowance: -1 }) }, 'products.p.allowance: "-1" is below zero'],
    [{ products: saver(1, { tiers: deep }) }, 'is nested more than 16 deep'],
    [
      {
        products: saver(1, {
          tiers: [
            { from: 1, rate: 1 },
            { from: 1, rate: 2 },
          ],
        }),
      },
      'two tiers start at one amount',
    ],
    [
      { products: saver(1, { tiers: [{ from: 1, rate: { tracks: 'bass' } }] }) },
      'products.p.tiers.0.rate: there is no market series or policy named "bass"',
    ],
    [{ products: saver({ tracks: 'base', sprad: 1 }) }, 'products.p.rate.sprad: is not a parameter'],
    [{ products: saver({ tracks: 'base', floor: 2, cap: 1 }) }, 'products.p.rate: floor is above cap'],
    [
      { products: saver({ tracks: 'base' }), base: [[1, 2]] },
      'products.p.rate: "base" has no value by 1970-01-01',
    ],
    [
      { products: saver(1), dated: [[31, 'product', 'p', 'rules', 'savings@2']] },
      'products.p.fee: is required (from 1970-02-01)',
    ],
    [
      { products: saver(1, { term_months: 1 }), dated: [[1, 'product', 'p', 'rules', 'loan']] },
      'cannot move from savings@1 to loan@1',
    ],
    [{ policy: { base: { tracks: 'base' } } }, 'policy.base: is also the name of a market series'],
    [{ policy: { x: { tracks: 'y' }, y: { tracks: 'x' } } }, 'in a cycle: x > y > x'],
    [{ policy: chain }, 'chained more than 32 deep'],
    [
      { policy: { x: { tracks: 'base', rises_after_days: 1.5 } } },
      'policy.x.rises_after_days: "1.5" is not a whole number',
    ],
    [
      {
        policy: { x: { rules: 'last_month' } },
        base: [
          [-100, 1],
          [50, -1],
        ],
      },
      'policy.x: last_month@1 must give its rate as a bigint',
    ],
    [{ treasury: { rate: 1 } }, 'treasury.rate: is not a parameter'],
  ]) {
    it(`include ${line}`, () => expect(lines(parametersOf(definitions).problems())).to.include(line));
  }

  it("leave out a later version's keys, and a series that starts during the first day", () => {
    const dated = [[1, 'product', 'p', 'rules', 'savings@2']];
    expect(
      parametersOf({ base: [[0.5, 1]], products: saver({ tracks: 'base' }, { fee: 1 }), dated }).problems(),
    ).to.deep.equal([]);
  });

  it("include an account's own value that its product's next version cannot read", () => {
    const dated = [[31, 'product', 'p', 'rules', 'savings@2']];
    const parameters = parametersOf({ products: saver(1, { fee: 1 }), dated });
    expect(lines(parameters.ownProblems('p', on(0), { fee: -1 }))).to.equal(
      'fee: "-1" is below zero (from 1970-02-01)',
    );
  });

  it("are found in an account's own values", () => {
    const parameters = parametersOf({ products: saver(1) });
    const own = (values, product = 'p') => lines(parameters.ownProblems(product, on(0), values));
    expect(own({ rate: '2', apply: 'daily' })).to.equal('');
    expect(own({ rules: 'savings@2', fee: 1 })).to.equal('');
    expect(own({ rate: 'x' })).to.equal('rate: "x" is not a decimal number');
    expect(own({ rate: { tracks: 'bass' } })).to.include('rate: there is no market series');
    expect(own(JSON.parse('{"__proto__":1}'))).to.include('__proto__: is not a parameter');
    expect(own({}, 'q')).to.equal('product: there is no product "q"');
  });
});
