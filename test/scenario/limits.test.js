import { expect } from 'chai';
import * as fc from 'fast-check';
import { InvalidInput } from '#src/values/errors.js';
import { all, BASE, expectErrors, load, loadFile, scenarioOf } from '../support/scenario-files.js';

const HEADER = 'account,product,balance\n';

describe('input past a limit', () => {
  const bomb = Array.from(
    { length: 12 },
    (_, n) =>
      `k${n}: &k${n} [${Array(9)
        .fill(n ? `*k${n - 1}` : 'x')
        .join()}]`,
  );
  const SCENARIOS = {
    'a huge scenario': [`#${' '.repeat(8 * 2 ** 20)}`, 'larger than the limit'],
    'very many values': [`a: [${'1,'.repeat(600_000)}]`, 'tokens'],
    'a long value': [`name: |\n${' a\n'.repeat(30_000)}`, 'a value or comment longer than'],
    'deep lists': [`a: ${'['.repeat(20_000)}`, 'nested more than 32 deep'],
    'deep blocks': ['- '.repeat(20_000), 'nested more than 32 deep'],
    'aliases that multiply': [bomb.join('\n'), 'aliases expand past the limit'],
    'an alias inside its anchor': ['a: &a [*a]', 'no anchor &a ends before'],
    'a distant end': [{ end: '2126-01-02' }, 'limit of 100 years'],
    'an end beyond the calendar': [{ end: '9999-01-01' }, 'outside 1600 to 2250'],
    'too many accounts': [
      { generate: { accounts: { saver: 9e6, mortgage: 9e6 } } },
      'limit of 10000000 accounts',
    ],
    'too many payments': [{ generate: { accounts: { saver: 1 }, payments_per_day: 1e6 } }, 'payments in all'],
  };
  for (const [excess, [scenario, error]] of Object.entries(SCENARIOS)) {
    it(`is refused for ${excess}`, () => expectErrors(load(scenario), error));
  }

  const FILES = {
    'a long cell': [HEADER + 'x'.repeat(200_000), 'line 2, column 1: the row is longer than the limit'],
    'a long row of empty cells': [HEADER + ','.repeat(200_000), 'line 2: the row is longer than the limit'],
    'a long first line': ['x'.repeat(200_000), 'line 1, column 1: the row is longer than the limit'],
    'many columns': [HEADER.trim() + ','.repeat(500), 'limit of 500 columns'],
    'a long id': [`${HEADER}${'x'.repeat(101)},saver,1`, 'limit of 100 characters'],
  };
  for (const [excess, [csv, error]] of Object.entries(FILES)) {
    it(`is refused for ${excess}`, () => expectErrors(loadFile('accounts', csv), error));
  }

  it('is refused for deep JSON that was already parsed', () => {
    const deep = JSON.parse(`{"name":${'['.repeat(20_000)}${']'.repeat(20_000)}}`);
    return expectErrors(scenarioOf(deep), 'nested more than 32 deep');
  });
});

describe('malformed input', () => {
  const SOUND = {
    ...BASE,
    end: '2026-01-03',
    name: 'bank',
    currency: 'GBP',
    time_zone: 'UTC',
    seed: 1,
    market: { base: { '2025-01-01': 1 } },
    policy: { lending: { tracks: 'base', spread: 2, cuts_after_days: 14 } },
    treasury: { cash_rate: { tracks: 'lending' } },
    accounts: [
      { account: 'a', product: 'saver', opened: '2025-01-01', balance: 1, tiers: [{ from: 5, rate: 2 }] },
    ],
    payments: [{ at: '2026-01-01', from: 'a', amount: 1, reference: 'x' }],
    settings: [
      { at: '2026-01-02', account: 'a', key: 'rate', value: 2 },
      { at: '2026-01-02', product: 'saver', key: 'rate', value: 2 },
    ],
    generate: { accounts: { saver: 2, mortgage: 1 }, payments_per_day: 1 },
    approvals: { settings: true, payments_over: 5 },
  };
  const TEXTS = {
    'bank.yaml': `start: 2026-01-01\nend: 2026-01-03\nmarket: { base: m.csv }\nproducts:
  saver: &s { rules: savings, rate: { tracks: base } }\n  twin: *s\naccounts: { file: a.csv, encoding: utf8, rates: own }\npayments: p.csv\n`,
    'm.csv': 'Rates\ndate,rate\n18 Dec 25,3.75\n01/13/2026,"4,5%"\n',
    'a.csv':
      'account;product;balance;opened;rate\na;saver;1.234,50;15.01.2020;{ tracks: base }\n"b";twin;(5);;2\n',
    'p.csv': 'at,account,debit,credit\n2026-01-02 9:30 pm,a,"£1,000.00",\n2026-01-01T00:00+00:00,b,,5\n',
  };
  const odd = fc.constantFrom(
    ...'"\',;:\t\n\r\0{}[]&*!|>#%-.?0 é\uFEFF'.split(''),
    '<<: ',
    '---\n',
    '9999',
    'e+99',
    '__proto__',
    'constructor',
  );

  const pathsIn = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
      : [];

  /** Returns how many of the inputs were refused. */
  async function refusals(inputs, read, numRuns) {
    let refused = 0;
    const onlyInvalid = (error) => {
      if (!(error instanceof InvalidInput)) throw error;
      expect(error.lines).not.to.be.empty;
      expect(error.lines.join('')).not.to.match(/\p{Control}/u);
      refused += 1;
    };
    const property = fc.asyncProperty(inputs, (input) => read(input).then(() => true, onlyInvalid));
    await fc.assert(property, { seed: 1, numRuns });
    return refused;
  }

  it('in the shape of a scenario only ever gives InvalidInput', async () => {
    const read = async ([path, value]) => {
      const scenario = structuredClone(SOUND);
      path.slice(0, -1).reduce((outer, key) => outer[key], scenario)[path.at(-1)] = value;
      const blueprint = await scenarioOf(scenario);
      await all(blueprint.openings());
      await all(blueprint.payments());
    };
    await read([['seed'], 2]);
    const value = fc.oneof(
      odd,
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(null, '', -1, [], {}, [null], '1600-01-01'),
    );
    expect(await refusals(fc.tuple(fc.constantFrom(...pathsIn(SOUND)), value), read, 200)).to.be.within(
      100,
      199,
    );
  });

  it('in the text of its files only ever gives InvalidInput', async () => {
    const read = (edits) => {
      const texts = { ...TEXTS };
      for (const [name, position, cut, added] of edits) {
        const at = position % texts[name].length;
        texts[name] = texts[name].slice(0, at) + added + texts[name].slice(at + cut);
      }
      return load(texts['bank.yaml'], texts);
    };
    await read([]);
    const edit = fc.tuple(fc.constantFrom(...Object.keys(TEXTS)), fc.noBias(fc.nat(999)), fc.nat(6), odd);
    expect(await refusals(fc.array(edit, { minLength: 1, maxLength: 2 }), read, 80)).to.be.within(40, 79);
  });
});
