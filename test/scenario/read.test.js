import { expect } from 'chai';
import { Calendar } from '#src/values/calendar/calendar.js';
import { currencyOf } from '#src/values/money/amount.js';
import { readFragment } from '#src/scenario/fragment.js';
import { readScenario } from '#src/scenario/read.js';
import { all, BASE, catalogue, expectErrors, load, save, scenarioOf } from '../support/scenario-files.js';

const HEAD = 'start: 2026-01-01\nend: 2027-01-01\n';
const SAVER = `${HEAD}products:\n  saver: { rules: savings, rate: 1.5 }\n`;

describe('a scenario', () => {
  it("has the contract's defaults, and its file's name", async () => {
    const blueprint = await readScenario(save(HEAD, {}, 'Q1 plan (v2.1).yaml'), catalogue);
    expect(blueprint).to.deep.include({
      name: 'Q1 plan (v2.1)',
      currency: { code: 'GBP', decimals: 2 },
      clock: 'simulated',
      end: Date.parse('2027-01-01'),
      approvals: { settings: false, paymentsOver: null },
    });
    expect(blueprint.calendar.timeZone).to.equal('UTC');
  });

  it('keeps every number as it was written', async () => {
    const { openings } = await load(`${SAVER}accounts:
  - { account: 007, product: saver, balance: 9007199254740.93, rate: 1e-05 }
  - { account: 12345678901234567890, product: saver, balance: 1.5E+3 }
  - { account: 12e3, product: saver, name: 0x1F }`);
    expect(openings.map(({ account, balance, name, own }) => [account, balance, name, own])).to.deep.equal([
      ['007', 900719925474093n, null, { rate: '0.00001' }],
      ['12345678901234567890', 150000n, null, null],
      ['12e3', 0n, '0x1F', null],
    ]);
    const tooFine = `${SAVER}accounts: [{ account: a, product: saver, balance: 0.1000000000000000001 }]`;
    await expectErrors(load(tooFine), 'more than 2 decimals');
  });

  it('may share values by anchors and merges', async () => {
    const { definitions } = await load(
      `${HEAD}products:\n  a: &a { rules: savings, rate: 1 }\n  b: { rate: 2, <<: *a }`,
    );
    expect(definitions.products.b).to.deep.equal({ rules: 'savings', rate: 2 });
  });

  it('has all its errors listed, each with its line, column and key', () =>
    expectErrors(
      load(
        `${HEAD}sead: 3\napprovals: { setings: true }\nproducts:\n  saver:\n    rules: savings\n    rate: { tracks: none }\n    aply: daily\npayments: lost.csv`,
      ),
      'bank.yaml: line 3, column 1 (sead): is an unknown key',
      'bank.yaml: line 4, column 14 (approvals.setings): is an unknown key',
      'bank.yaml: line 9, column 5 (products.saver.aply): is not a parameter',
      'bank.yaml: line 8, column ',
      'bank.yaml: line 10, column 1 (payments): lost.csv does not exist',
    ));

  const BAD = {
    'no end': ['start: 2026-01-01', '(end): is required'],
    'an end before its start': [{ end: '2025-01-01' }, '(end): is before the start'],
    'an end on the wall clock': [{ clock: 'wall' }, 'has no end'],
    'a start in mid-day': [{ start: '2026-01-01T09:00' }, '(start): must be a date'],
    'an unknown currency': [{ currency: 'ABC' }, 'not an ISO 4217 currency'],
    'an unknown zone': [{ time_zone: 'Europe/Londn' }, 'not a time zone'],
    'a key given twice': [`${HEAD}end: 2028-01-01`, 'line 3, column 1: the key "end" is given twice'],
    'a second document': [`${HEAD}---\nseed: 2`, 'a second document'],
    'a key that would set a prototype': [`${HEAD}products: { __proto__: {} }`, 'not allowed as a key'],
    'text that a bank cannot store': [{ name: 'a\0' }, '(name): holds a control character'],
    'a misspelt field in a list': [
      { accounts: [{ account: 'a', product: 'saver', balanse: 1 }] },
      '(accounts.0.balanse)',
    ],
    'a folder for a file': [{ accounts: '.' }, 'is not a file'],
  };
  for (const [fault, [scenario, error]] of Object.entries(BAD)) {
    it(`is refused for ${fault}`, () => expectErrors(load(scenario), error));
  }

  it('that came as JSON may name no file, in any section', async () => {
    const file = save('date,rate\n2025-01-01,1\n');
    const naming = { ...BASE, market: { base: file }, settings: file, accounts: { file }, payments: file };
    await expectErrors(scenarioOf(naming), ...Array(4).fill('no file may be named'));
    const blueprint = await scenarioOf({ ...BASE, accounts: [{ account: 'a', product: 'saver' }] });
    expect(await all(blueprint.openings())).to.have.length(1);
  });
});

describe("a scenario's fingerprint", () => {
  const CSV = 'not even, a file of accounts';
  const SCENARIO = `${SAVER}accounts: a.csv\n`;
  const print = async (...saved) => (await readScenario(save(...saved), catalogue)).fingerprint;

  it('ignores its path, formatting and comments, and parses no accounts', async () => {
    const respelled = `# The same.\n{ "accounts": { "file": "b.csv" }, "currency": "GBP", "end": "2027-01-01T00:00Z",
      "products": { "saver": { "rate": "1.50", "rules": "savings" } }, "start": "2026-01-01" }`;
    expect(await print(respelled, { 'b.csv': CSV }, 'other.json')).to.equal(
      await print(SCENARIO, { 'a.csv': CSV }),
    );
  });

  it("changes with its meaning and its files' bytes", async () => {
    const scenarios = [
      SCENARIO,
      SCENARIO.replace('1.5', '15'),
      SCENARIO.replace('2027', '2028'),
      SCENARIO.replace('a.csv', '{ file: a.csv, date_format: DD/MM/YYYY }'),
      SCENARIO.replace('accounts', 'payments'),
      ...['seed: 2', 'time_zone: Asia/Tokyo', 'currency: EUR', 'approvals: { settings: true }'].map(
        (key) => SCENARIO + key,
      ),
      `${SCENARIO}market: { base: { 2026-01-01: 1 } }`,
      `${SCENARIO}settings: [{ at: 2026-02-01, product: saver, key: rate, value: 1 }]`,
      `${SCENARIO}generate: { accounts: { saver: 1 } }`,
    ];
    const prints = await Promise.all(scenarios.map((each) => print(each, { 'a.csv': CSV })));
    prints.push(await print(SCENARIO, { 'a.csv': `${CSV}.` }));
    expect(new Set(prints).size).to.equal(prints.length);
  });
});

describe('a fragment', () => {
  const target = { currency: currencyOf('GBP'), calendar: new Calendar('Europe/London'), catalogue };

  it("is plain JSON, with its dates in the bank's zone", async () => {
    const text = `products: { isa: { rules: savings, rate: 2.50 } }
settings:
  - { at: 2026-06-01, product: saver, key: rate, value: 2 }
  - { account: a, key: rate, value: null }`;
    expect(await readFragment(save(text), target)).to.deep.equal({
      treasury: {},
      policy: {},
      products: { isa: { rules: 'savings', rate: '2.50' } },
      settings: [
        { at: '2026-05-31T23:00:00.000Z', product: 'saver', key: 'rate', value: 2 },
        { account: 'a', key: 'rate', value: null },
      ],
    });
  });

  it('holds only what can be applied', () =>
    expectErrors(readFragment(save('accounts: []'), target), '(accounts): is an unknown key'));
});
