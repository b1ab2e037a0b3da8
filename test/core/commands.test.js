import { expect } from 'chai';
import { COMMANDS } from '#src/core/commands/kinds.js';
import { execute } from '#src/postgres/batch/writer.js';
import { InvalidInput } from '#src/values/errors.js';
import { beginBank, command, rows } from '../support/bank.js';
import { balanceOf, column, factsOf, postingsOf } from '../support/facts.js';
import { settle, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

/** 10,000.00 of this earns 1.00 a day. */
const saver = { rules: 'savings', rate: '3.65' };

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('commands', () => {
  const place = useBanks();
  const begin = (balances, scenario = {}) =>
    beginBank(
      place.banks,
      {
        start: '2026-04-01',
        market: { base: { '2026-01-01': '4' } },
        products: {
          saver,
          notice: { ...saver, rules: 'notice', notice_days: 30 },
          current: { rules: 'current', overdraft_limit: '100' },
        },
        accounts: Object.entries(balances).map(([account, balance]) => ({
          account,
          product: ['notice', 'current'].includes(account) ? account : 'saver',
          balance,
        })),
        ...scenario,
      },
      { until: '2026-04-01' },
    ).then(settle);

  /** Each reply's outcome, sorted: `accepted`, or its refusal's code. */
  async function atOnce(commands) {
    const results = await Promise.allSettled(commands);
    return results
      .map(({ reason }) => (reason ? (reason.code ?? reason.message) : 'accepted'))
      .sort((a, b) => a.localeCompare(b));
  }

  it('refuses each command that it should, and leaves the facts untouched', async () => {
    const bank = await begin({ a: '10', frozen: '10', closed: '0', notice: '10', current: '-5', spent: '0' });
    await command(bank, 'freeze', { account: 'frozen' });
    await command(bank, 'closing', { account: 'closed', outside: true });
    const pay = async (from, to) => (await command(bank, 'payment', { from, to, amount: '1' })).id;
    const [deferred, spent, reversed] = [
      await pay('notice', 'a'),
      await pay('a', 'spent'),
      await pay(null, 'a'),
    ];
    await pay('spent', null);
    const reversal = (await command(bank, 'reversal', { payment: reversed })).id;
    const adjustment = { account: 'a', amount: '1', ledger_account: 'waivers', reason: 'late' };
    const setting = { product: 'saver', key: 'rate', value: '1' };
    // A code is a refusal's. Any other text is part of a message about the input.
    const table = {
      payment: [
        [{ from: 'a', amount: '9.01' }, 'insufficient_funds'],
        [{ from: 'a', to: 'nobody', amount: '1' }, 'unknown_account'],
        [{ from: 'a', to: '__proto__', amount: '1' }, 'unknown_account'],
        [{ from: 'a', to: 'a', amount: '1' }, 'same_account'],
        [{ from: 'a', to: 'frozen', amount: '1' }, 'account_frozen'],
        [{ from: 'frozen', amount: '1' }, 'account_frozen'],
        [{ from: 'a', to: 'closed', amount: '1' }, 'account_closed'],
        [{ to: 'a', amount: '10000000000000' }, 'balance_limit'],
        [{ to: 'a', amount: '0' }, 'amount: must be more than zero'],
        [{ to: 'a', amount: '0.001' }, 'amount: '],
        [{ to: 'a\0', amount: '1' }, 'to: '],
        [{ amount: '1' }, 'to: is required'],
      ],
      reversal: [
        [{ payment: 9999 }, 'unknown_payment'],
        [{ payment: reversed }, 'already_reversed'],
        [{ payment: reversal }, 'not_reversible'],
        [{ payment: deferred }, 'not_reversible'],
        [{ payment: spent }, 'insufficient_funds'],
      ],
      adjustment: [
        [{ ...adjustment, account: 'closed' }, 'account_closed'],
        [{ ...adjustment, account: 'nobody' }, 'unknown_account'],
        [{ ...adjustment, amount: '0' }, 'amount: must not be zero'],
        [{ ...adjustment, ledger_account: 'transfers' }, 'ledger_account: '],
        [{ ...adjustment, reason: '' }, 'reason: is required'],
      ],
      opening: [
        [{ account: 'closed', product: 'saver' }, 'account_exists'],
        [{ account: 'new', product: 'constructor' }, 'unknown_product'],
        [{ account: 'new', product: 'saver', linked_account: 'closed' }, 'account_closed'],
        [{ account: 'new', product: 'saver', rate: 'high' }, 'rate: '],
        [{ account: 'new', product: 'saver', balance: '5' }, 'balance'],
        [{ account: 'new', product: 'saver', rate: { tracks: 'nothing' } }, 'nothing'],
        [{ account: 'new', product: 'saver', rules: 'missing@1' }, 'missing'],
      ],
      freeze: [[{ account: 'closed' }, 'account_closed']],
      unfreeze: [[{ account: 'nobody' }, 'unknown_account']],
      closing: [
        [{ account: 'closed' }, 'account_closed'],
        [{ account: 'frozen' }, 'account_frozen'],
        [{ account: 'current' }, 'balance_owed'],
        [{ account: 'notice' }, 'notice_required'],
        [{ account: 'a', to: 'frozen' }, 'account_frozen'],
        [{ account: 'a', to: 'a' }, 'same_account'],
      ],
      publication: [
        [{ series: 'bass', rate: '1' }, 'unknown_series'],
        [{ series: 'base', rate: '1', at: '2026-03-31' }, 'in_the_past'],
      ],
      setting: [
        [{ ...setting, product: 'nothing' }, 'unknown_product'],
        [{ policy: 'nothing', key: 'spread', value: '1' }, 'unknown_policy'],
        [{ account: 'nobody', key: 'rate', value: '1' }, 'unknown_account'],
        [{ account: 'closed', key: 'rate', value: '1' }, 'account_closed'],
        [{ account: 'a', key: 'rate', value: 'a\0\uD800' }, 'rate: '],
        [{ account: 'a', key: 'rules', value: 'missing' }, 'missing'],
        [{ ...setting, at: '2026-03-31' }, 'in_the_past'],
        [{ ...setting, key: 'colour' }, 'colour'],
        [{ ...setting, value: null }, 'rate: is required'],
        [{ ...setting, value: { tracks: 'nothing' } }, 'nothing'],
        [{ ...setting, account: 'a' }, 'exactly one of'],
      ],
      withdrawal: [[{ setting: spent }, 'unknown_setting']],
      apply: [
        [{ products: { extra: { rules: 'missing' } } }, 'missing'],
        [{ policy: { x: { tracks: 'y' }, y: { tracks: 'x' } } }, 'policy.'],
        [{ products: { extra: saver }, settings: [{ ...setting, at: '2026-03-01' }] }, 'in_the_past'],
      ],
    };
    const before = await factsOf(bank);
    for (const [kind, cases] of Object.entries(table)) {
      for (const [input, expected] of cases) {
        const label = `${kind} ${JSON.stringify(input)}`;
        const error = await (async () => command(bank, kind, input))().catch((thrown) => thrown);
        if (error instanceof InvalidInput) expect(error.message, label).to.include(expected);
        else expect(error.code, label).to.equal(expected);
      }
    }
    expect(await factsOf(bank)).to.eql(before);
  });

  it('opens, pays, freezes, adjusts and reverses, each under a root that names the person', async () => {
    const bank = await begin({ a: '10' });
    const opened = await command(bank, 'opening', { account: 'b', product: 'saver', rate: '1' });
    expect(opened).to.include({ status: 'open', balance: '0.00', at: '2026-04-01T00:00:00.000Z' });
    expect(await command(bank, 'freeze', { account: 'b', reason: 'stolen card' })).to.include({
      status: 'frozen',
    });
    await command(bank, 'adjustment', {
      account: 'b',
      amount: '-0.5',
      ledger_account: 'fee_income',
      reason: 'card',
    });
    await command(bank, 'unfreeze', { account: 'b' });
    await command(bank, 'payment', { from: 'a', to: 'b', amount: '1' });
    const { id } = await command(bank, 'payment', { from: 'a', to: 'b', amount: '2.5' });
    expect(await command(bank, 'reversal', { payment: id })).to.include({ from: 'b', to: 'a', reverses: id });
    expect([await balanceOf(bank, 'a'), await balanceOf(bank, 'b')]).to.eql([900, 50]);
    const roots = "select kind from bank.events where raised_by = 'tester' and status = 'done' order by id";
    expect((await column(bank, roots)).join(' ')).to.equal(
      'opening freeze adjustment unfreeze payment payment reversal',
    );
  });

  it('applies new products and settings once, and nothing on a dry run', async () => {
    const bank = await begin({ a: '10000' });
    const input = {
      policy: { half: { tracks: 'base', share: '50' } },
      products: { tracker: { rules: 'savings', rate: { tracks: 'half' } } },
      settings: [{ product: 'saver', key: 'rate', value: '7.3', at: '2026-04-02' }],
    };
    const before = await factsOf(bank);
    const planned = await execute(bank, { command: COMMANDS.apply.read(bank, input), by: 'x', dryRun: true });
    expect(await factsOf(bank)).to.eql(before);
    expect((await command(bank, 'apply', input)).changes).to.eql(planned.changes).and.not.be.empty;
    await command(bank, 'opening', { account: 'b', product: 'tracker' });
    await command(bank, 'payment', { to: 'b', amount: '36500' });
    await settle(bank, '2026-04-03');
    expect(await command(bank, 'apply', input)).to.eql({ cause_id: null, changes: [] });
    for (const account of ['a', 'b']) await command(bank, 'closing', { account, outside: true });
    expect(
      await column(bank, "select amount::int from bank.postings where step = 'apply' order by id"),
    ).to.eql([300, 400]);
  });

  it('gives a key its first reply again, refuses it for another request, and pays once for repeats at once', async () => {
    const bank = await begin({ a: '0' });
    const pay = (input, key) => ({ command: COMMANDS.payment.read(bank, input), by: 'tester', key });
    expect((await failureOf(execute(bank, pay({ from: 'a', amount: '10' }, 'out')))).code).to.equal(
      'insufficient_funds',
    );
    const deposit = pay({ to: 'a', amount: '30' }, 'in');
    const [first, second, reused] = await Promise.all([
      execute(bank, deposit),
      execute(bank, deposit),
      failureOf(execute(bank, pay({ to: 'a', amount: '20' }, 'in'))),
    ]);
    expect(second).to.eql(first);
    expect(reused.code).to.equal('idempotency_key_reused');
    expect(await execute(bank, pay({ amount: '30', to: 'a' }, 'in'))).to.eql(first);
    const retries = await Promise.all(
      many(4, () => execute(bank, pay({ from: 'a', amount: '10' }, 'again'))),
    );
    expect(new Set(retries.map(({ id }) => id)).size).to.equal(1);
    expect(await balanceOf(bank, 'a')).to.equal(2000);
  });

  it('accepts exactly ten of twenty debits of 10.00 made at once on 100.00', async () => {
    const bank = await begin({ a: '100' });
    const outcomes = await atOnce(many(20, () => command(bank, 'payment', { from: 'a', amount: '10' })));
    expect(outcomes).to.eql([...many(10, () => 'accepted'), ...many(10, () => 'insufficient_funds')]);
    expect(await balanceOf(bank, 'a')).to.equal(0);
  });

  it('accepts twenty funded payers to one payee at once, and one of two reversals at once', async () => {
    const bank = await begin({ shop: '0', ...Object.fromEntries(many(20, (index) => [`p${index}`, '1'])) });
    const paid = await Promise.all(
      many(20, (index) => command(bank, 'payment', { from: `p${index}`, to: 'shop', amount: '1' })),
    );
    const outcomes = await atOnce(many(2, () => command(bank, 'reversal', { payment: paid[0].id })));
    expect(outcomes).to.eql(['accepted', 'already_reversed']);
    expect(await balanceOf(bank, 'shop')).to.equal(1900);
  });

  it('pays out accrued interest on closing, and accrues nothing after', async () => {
    const bank = await settle(await begin({ a: '10000' }), '2026-04-11');
    expect(await command(bank, 'closing', { account: 'a', outside: true })).to.include({
      status: 'closed',
      accrued: '0.000000',
    });
    await settle(bank, '2026-04-13');
    expect((await postingsOf(bank, 'a')).slice(1)).to.eql([
      '2026-04-11 apply 1000',
      '2026-04-11 pay_out -1001000',
    ]);
    expect(await rows(bank, "select from bank.positions where day > '2026-04-11'")).to.eql([]);
    expect(await column(bank, 'select bool_and(reconciled) from bank.closes')).to.eql([true]);
  });
});
