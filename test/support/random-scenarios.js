/**
 * Small scenarios, drawn from a seed: a few accounts through a few days in which much happens. To cover something
 * new, add it to its table here. Each entry is a function of the `Draw` in hand.
 */

import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { ROLLS } from '#src/values/calendar/business-days.js';
import { addMonths, formatDay, parseDay } from '#src/values/calendar/day.js';

const ZONES = [
  'UTC',
  'Europe/London',
  'America/New_York',
  'America/Santiago',
  'Asia/Kolkata',
  'Pacific/Apia',
];

/** Each is just before something: the end of a month, a year or a tax year, a leap day, or a change of the clocks. */
const STARTS = [
  '2026-01-29',
  '2026-03-28',
  '2026-04-03',
  '2026-09-04',
  '2026-10-30',
  '2027-12-29',
  '2028-02-26',
];

const CURRENCIES = { GBP: 2, USD: 2, JPY: 0, KWD: 3 };

const DAY_COUNTS = ['act/365', 'act/360', 'act/act', '30/360'];

/** Text that a row of Postgres has to quote or escape. */
const TEXTS = ['rent', "Zoë O'Neill", 'a, "b" (c)', 'back\\slash', '日本 🏦'];

const CYCLES = ['daily', 'monthly', 'quarterly', 'annually'];

const deposit = (draw) => ({
  apply: draw.pick(CYCLES),
  ...draw.maybe(30, { compound: 'daily' }),
  ...draw.maybe(20, { bonus_rate: draw.percent(2) }),
  ...draw.maybe(25, {
    tiers: [{ from: '1000', rate: draw.rate() }],
    tiering: draw.pick(['whole', 'banded']),
  }),
  ...draw.maybe(25, { allowance: draw.amount(3000) }),
});

/** By their rules: a product's parameters beside its rate and day count. Each product is named for its rules. */
export const PRODUCTS = {
  savings: deposit,
  current: (draw) => ({
    ...deposit(draw),
    overdraft_limit: draw.amount(2000),
    overdraft_rate: draw.rate(),
    ...draw.maybe(50, { monthly_fee: draw.amount(9), unpaid_fee: draw.amount(9) }),
  }),
  notice: (draw) => ({ ...deposit(draw), notice_days: draw.int(0, 3) }),
  term_deposit: (draw) => ({
    term_months: draw.int(1, 2),
    apply: draw.pick([...CYCLES, 'anniversary', 'maturity']),
    ...draw.maybe(30, { compound: 'daily' }),
    ...draw.maybe(80, { break_penalty_days: draw.int(0, 90) }),
    at_maturity: draw.pick(['pay_out', 'roll_over', 'roll_over_principal']),
    funding_days: draw.pick([2, 14, 'term']),
  }),
  loan: (draw) => ({
    term_months: draw.pick([2, 3, 12, 300]),
    repayment: draw.pick(['level', 'level', 'interest_only', 'exact', 'equal_principal']),
    ...draw.maybe(30, { every: draw.pick(['2 days', '1 week']), late_fee: '2', fee_added: '1' }),
    ...draw.maybe(30, { overpayment: 'shorten_term', early_repayment_charge: '2', free_overpayment: '5' }),
    collection: draw.pick(['assumed', 'awaited']),
    grace_days: draw.int(0, 2),
    ...draw.maybe(30, { roll: draw.pick(ROLLS) }),
    ...draw.maybe(25, { fixed_rate: draw.percent(8), fixed_until: draw.date() }),
  }),
  swap: (draw) => ({
    notional: draw.amount(900_000),
    pays: draw.rate(),
    receives: draw.rate(),
    term_months: draw.pick([2, 3, 60]),
  }),
};

/** A swap has two rates, and no `rate`. */
const rateKey = (product) => (product === 'swap' ? 'receives' : 'rate');

export const POLICIES = {
  tracking: (draw) => draw.tracking('base'),
};

const CUSTOMERS = ['c1', 'c2', 'c3'];

export const WORKFLOWS = {
  kyc: (draw) => ({
    account: draw.newAccount(),
    product: draw.pick(['savings', 'current', 'notice']),
    remind_after_days: 1,
    expire_after_days: draw.int(2, 4),
    ...draw.maybe(30, { name: draw.pick(TEXTS) }),
    ...draw.maybe(15, { reviewer: 'staff' }),
  }),
  lending: (draw) => ({
    account: draw.newAccount(),
    product: 'loan',
    amount: draw.amount(5000),
    expire_after_days: draw.int(1, 4),
    drawdown_after_days: draw.int(0, 1),
    ...draw.maybe(60, { linked_account: draw.account() }),
    ...draw.maybe(30, { rate: draw.percent(9) }),
  }),
  dormancy: (draw) => ({
    account: draw.account(),
    inactive_months: 1,
    notice_days: draw.int(1, 2),
    ask_again_days: 1,
  }),
  promotion: (draw) => ({
    account: draw.account(),
    bonus: `1${draw.percent(2).slice(1)}`,
    days: draw.int(1, 4),
  }),
};

const plainPayment = (draw) => ({
  ...draw.pick([
    { from: draw.account() },
    { to: draw.account() },
    { from: draw.account(), to: draw.account() },
  ]),
  amount: draw.amount(draw.pick([50, 500, 8000])),
  ...draw.maybe(30, { reference: draw.pick(TEXTS) }),
});

function leg(draw) {
  const { reference: _, ...sides } = plainPayment(draw);
  const named = draw.pick(['cash', 'cards', 'card_fees', 'fee_income']);
  if (sides.from && sides.to) return sides;
  return { ...sides, ...draw.maybe(50, { [sides.from ? 'to_ledger' : 'from_ledger']: named }) };
}

/** By kind: a command's input. `draw.result(kind)` is the name of an earlier command of that kind. */
export const COMMANDS = {
  payment: (draw) => ({
    ...(draw.chance(25) ? { legs: draw.some(1, 4, () => leg(draw)) } : leg(draw)),
    ...draw.maybe(30, { reference: draw.pick(TEXTS) }),
    ...draw.maybe(25, { force: true }),
    ...draw.maybe(50, { value_date: draw.day(draw.int(0, 2)) }),
    ...draw.maybe(20, {
      type: 'isa_transfer',
      external_id: draw.pick(TEXTS),
      metadata: { note: draw.pick(TEXTS) },
    }),
  }),
  customer: (draw) => ({
    customer: draw.pick(CUSTOMERS),
    name: 'A name',
    ...draw.maybe(30, { metadata: { tier: 1 } }),
  }),
  customer_correction: (draw) => ({ customer: draw.pick(CUSTOMERS), name: 'Another name' }),
  holders: (draw) => ({ account: draw.account(), holders: CUSTOMERS.slice(0, draw.int(1, 2)) }),
  erasure: (draw) => ({ customer: draw.pick(CUSTOMERS) }),
  reversal: (draw) => ({
    payment: draw.result('payment'),
    ...draw.maybe(40, { amount: draw.amount(40), reason: draw.pick(TEXTS) }),
    ...draw.maybe(30, { force: true }),
  }),
  instalment_reversal: (draw) => ({ account: 'loan', instalment: draw.pick(['1', '1', '2']) }),
  hold: (draw) => ({
    account: draw.pick(['savings', 'current', draw.account()]),
    amount: draw.amount(draw.pick([50, 3000])),
    ...draw.maybe(40, { to: draw.account(), reference: draw.pick(TEXTS) }),
    ...draw.maybe(60, { expires_at: draw.instant() }),
  }),
  capture: (draw) => ({
    hold: draw.result('hold'),
    ...draw.maybe(60, { amount: draw.amount(60), final: draw.chance(50) }),
    ...draw.maybe(30, { force: true }),
  }),
  hold_adjustment: (draw) => ({ hold: draw.result('hold'), amount: draw.amount(500) }),
  void: (draw) => ({ hold: draw.result('hold') }),
  standing_order: (draw) => ({
    ...draw.pick([leg(draw), { from: 'current', to: draw.account(), amount: draw.amount(9000) }]),
    first: draw.pick([draw.date(), draw.date(), draw.end.slice(0, 10)]),
    every: draw.pick(['1 day', '1 day', '2 days', '1 month']),
    roll: draw.pick(ROLLS),
    ...draw.maybe(30, { count: draw.int(1, 3), reference: draw.pick(TEXTS) }),
    ...draw.maybe(40, { retry_days: draw.int(1, 2), metadata: { note: draw.pick(TEXTS) } }),
  }),
  standing_order_skip: (draw) => ({ standing_order: draw.result('standing_order') }),
  standing_order_cancellation: (draw) => ({ standing_order: draw.result('standing_order') }),
  adjustment: (draw) => ({
    account: draw.account(),
    amount: draw.pick(['', '-']) + draw.amount(300),
    ledger_account: draw.pick(['cash', 'fee_income', 'interest_expense', 'interest_income']),
    ...draw.maybe(50, { value_date: draw.day(draw.int(0, 2)) }),
    reason: draw.pick(TEXTS),
  }),
  opening: (draw) => ({
    account: draw.newAccount(),
    product: draw.product(),
    ...draw.maybe(30, { rate: draw.rate() }),
    ...draw.maybe(30, { name: draw.pick(TEXTS), linked_account: draw.account() }),
  }),
  freeze: (draw) => ({
    account: draw.account(),
    debits_only: draw.chance(30),
    legal: draw.chance(30),
    ...draw.maybe(50, { reason: draw.pick(TEXTS) }),
  }),
  unfreeze: (draw) => ({ account: draw.account() }),
  link: (draw) => ({ account: draw.account(), linked_account: draw.pick([draw.account(), null]) }),
  closing: (draw) => ({
    account: draw.account(),
    ...draw.pick([{}, { outside: true }, { to: draw.account() }]),
  }),
  action: (draw) => ({
    account: draw.pick(['loan', 'loan', draw.account()]),
    ...draw.pick([
      { action: 'holiday', instalments: draw.int(1, 2) },
      { action: 'waive', amount: '1' },
      { action: 'write_off' },
      { action: 'reschedule', instalments: draw.int(1, 4), ...draw.maybe(60, { next_payment: draw.date() }) },
      { action: 'switch', product: 'loan' },
      { action: 'break', account: 'term_deposit' },
    ]),
  }),
  set_aside: (draw) => ({ account: draw.account(), reason: 'Its rules are lost' }),
  publication: (draw) => ({
    series: 'base',
    rate: draw.percent(8),
    ...draw.maybe(40, { effective_at: draw.instant() }),
  }),
  setting: (draw) => ({
    ...draw.pick([setting(draw), setting(draw), { treasury: true, key: 'cash_rate', value: draw.rate() }]),
    ...draw.maybe(70, { effective_at: draw.pick([draw.instant(), draw.end]) }),
  }),
  withdrawal: (draw) => ({ setting: draw.result(draw.pick(['setting', 'publication'])) }),
  apply: (draw) => ({
    products: { [draw.pick(['savings', 'added'])]: { rules: 'savings', rate: draw.rate() } },
    ...draw.maybe(50, { holidays: draw.some(1, 2, () => draw.date()) }),
    settings: draw.some(0, 2, () => ({ ...setting(draw), at: draw.instant() })),
  }),
  instance,
  cancellation: (draw) => ({
    instance: draw.result('instance'),
    ...draw.maybe(50, { reason: draw.pick(TEXTS) }),
  }),
};

function instance(draw) {
  const workflow = draw.pick(Object.keys(WORKFLOWS));
  return { workflow, ...WORKFLOWS[workflow](draw) };
}

function setting(draw) {
  const product = draw.product();
  return draw.pick([
    { product, key: rateKey(product), value: draw.rate() },
    { product: draw.product(), key: 'day_count', value: draw.pick(DAY_COUNTS) },
    { product: 'savings', key: 'rules', value: draw.pick(['savings', 'current']) },
    { policy: draw.pick(Object.keys(POLICIES)), key: 'spread', value: draw.percent(2) },
    { account: draw.pick(['savings', 'current', 'loan']), key: 'rate', value: draw.rate() },
  ]);
}

/** The scenario's first account of each product has the product's name. */
function opening(draw, product, account) {
  const isNew = account !== product && draw.chance(50);
  // Whole months before one of the scenario's days, so that an instalment or a maturity falls within it.
  const opened = isNew ? draw.instant() : formatDay(addMonths(parseDay(draw.date()), -draw.int(1, 2)));
  if (product === 'swap') return { account, product, opened, ...draw.maybe(30, { starts: draw.date() }) };
  const other = draw.pick(['savings', 'current', 'current', product === 'loan' ? 'savings' : 'notice']);
  return {
    account,
    product,
    opened,
    balance: draw.amount(draw.pick([200, 9000])),
    ...draw.maybe(
      15,
      draw.pick([{ customer: 'c1' }, { customer: 'c2', name: 'A name' }, { name: 'A name' }]),
    ),
    ...draw.maybe(isNew ? 0 : 40, { accrued: `${draw.int(0, 9)}.0625` }),
    ...draw.maybe(product === 'loan' && !isNew ? 30 : 0, { arrears: '1' }),
    ...draw.maybe(other === account ? 0 : 60, { linked_account: other }),
    ...draw.maybe(25, { rate: draw.pick([draw.rate(), { margin: draw.percent(2) }]) }),
    ...draw.maybe(25, { name: draw.pick(TEXTS) }),
  };
}

function staff(draw) {
  return {
    after: draw.pick(['30 minutes', '24 hours', '1 day', '2 days']),
    approves: draw.pick([0, 50, 80, 100]),
    ...draw.maybe(40, { workflow: draw.pick(Object.keys(WORKFLOWS)) }),
  };
}

/** A scenario's keys, with every list in place. `commands` is how many of those it may have, at most. */
export function randomScenario(seed, { commands = 16 } = {}) {
  const draw = new Draw(seed);
  const table = (entries, rest) =>
    Object.fromEntries(
      Object.entries(entries).map(([rules, own]) => [rules, { rules, ...rest(rules), ...own(draw) }]),
    );
  const dated = (least, most, row) => draw.some(least, most, () => ({ at: draw.instant(), ...row(draw) }));
  const history = [draw.day(-400), draw.day(-draw.int(1, 3)), ...draw.some(0, 2, () => draw.date())];
  return {
    name: `seed-${seed}`,
    seed,
    currency: draw.currency,
    time_zone: draw.pick(ZONES),
    start: draw.day(0),
    end: draw.end,
    ...draw.maybe(30, { approvals: { settings: true, payments_over: '100' } }),
    market: { base: Object.fromEntries(history.map((date) => [date, draw.percent(8)])) },
    policy: table(POLICIES, () => ({})),
    treasury: { cash_rate: draw.rate() },
    ledger_accounts: { cards: 'cash', card_fees: 'income' },
    products: table(PRODUCTS, (rules) => ({
      [rateKey(rules)]: draw.rate(),
      day_count: draw.pick(DAY_COUNTS),
    })),
    accounts: [
      ...Object.keys(PRODUCTS).map((product) => opening(draw, product, product)),
      ...draw.some(1, 3, () => opening(draw, draw.product(), draw.newAccount())),
    ],
    ...draw.maybe(25, { generate: { accounts: { current: 2, [draw.product()]: 2 }, payments_per_day: 2 } }),
    settings: dated(0, 2, setting),
    workflows: dated(0, 3, instance),
    staff: draw.some(0, 2, () => staff(draw)),
    payments: dated(2, 8, plainPayment),
    ...(commands > 0 && { commands: draw.commands(commands) }),
  };
}

class Draw {
  #random;
  #start;
  #days;
  #accounts = Object.keys(PRODUCTS);
  #commands = [];
  #instants = [];

  constructor(seed) {
    this.#random = xoroshiro128plus(seed);
    // Near seeds begin alike.
    this.#random.jump();
    this.#start = parseDay(this.pick(STARTS));
    this.#days = this.int(3, 6);
    this.end = this.day(this.#days) + this.pick(['', 'T12:00']);
    this.currency = this.pick(Object.keys(CURRENCIES));
  }

  int(least, most) {
    return uniformInt(this.#random, least, most);
  }

  chance(percent) {
    return this.int(1, 100) <= percent;
  }

  pick(choices) {
    return choices[this.int(0, choices.length - 1)];
  }

  /** To be spread into a map. */
  maybe(percent, keys) {
    return this.chance(percent) ? keys : {};
  }

  some(least, most, make) {
    return Array.from({ length: this.int(least, most) }, make);
  }

  /** Counted from the start. */
  day(offset) {
    return formatDay(this.#start + offset);
  }

  date() {
    return this.day(this.int(0, this.#days - 1));
  }

  /** There are few times of day, so that things often share an instant. */
  instant() {
    return this.date() + this.pick(['', '', 'T09:30:00.250', 'T12:00', 'T23:59:59.999']);
  }

  amount(most) {
    const decimals = CURRENCIES[this.currency];
    return (this.int(10 ** decimals, most * 10 ** decimals) / 10 ** decimals).toFixed(decimals);
  }

  percent(most) {
    return (this.int(0, most * 1000) / 1000).toFixed(3);
  }

  tracking(tracks) {
    return {
      tracks,
      ...this.maybe(50, { share: this.int(50, 150), spread: this.pick(['', '-']) + this.percent(2) }),
      ...this.maybe(20, { floor: '1', cap: '6' }),
      ...this.maybe(35, { rises_after_days: this.int(1, 3) }),
      ...this.maybe(35, { cuts_after_days: this.int(1, 3) }),
    };
  }

  rate() {
    return this.chance(50) ? this.percent(20) : this.tracking(this.pick(['base', ...Object.keys(POLICIES)]));
  }

  product() {
    return this.pick(Object.keys(PRODUCTS));
  }

  /** It may not have opened yet, or ever. */
  account() {
    return this.pick(this.#accounts);
  }

  newAccount() {
    this.#accounts.push(`${this.pick(['A', 'z', 'é ', '0'])}${this.#accounts.length}`);
    return this.#accounts.at(-1);
  }

  /** In order of time. */
  commands(most) {
    this.#instants = this.some(Math.ceil(most / 2), most, () => this.instant()).sort((a, b) =>
      a < b ? -1 : 1,
    );
    while (this.#instants.length > 0) {
      this.#addCommand(this.pick(Object.keys(COMMANDS)));
      this.#instants.shift();
    }
    return this.#commands;
  }

  /** Where there is none of that kind yet, it is added first. */
  result(kind) {
    const earlier = this.#commands.filter(({ command }) => command === kind);
    return (earlier.length > 0 ? this.pick(earlier) : this.#addCommand(kind)).as;
  }

  #addCommand(command) {
    const input = COMMANDS[command](this);
    this.#commands.push({ at: this.#instants[0], command, as: `c${this.#commands.length + 1}`, ...input });
    return this.#commands.at(-1);
  }
}
