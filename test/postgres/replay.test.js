import { expect } from 'chai';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { beginBank, command } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { column, expectSameFacts, factsOf } from '../support/facts.js';
import { restless } from '../support/products.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';

const account = (name, product, more) => ({ account: name, product, balance: '10000', ...more });

const market = { base: { '2026-01-01': '4', '2026-01-31': '5' } };

const restlessBook = (rate) => ({
  products: { p: { rules: 'restless@1', rate } },
  accounts: [account('a', 'p'), account('b', 'p')],
});

/** One instance at the start, whose questions are approved an hour after they are asked. */
const staffed = (instance) => ({
  products: { p: { rules: 'savings', rate: '0' }, loan: { rules: 'loan', rate: '1', term_months: 12 } },
  accounts: [account('a', 'p')],
  workflows: [{ at: '2026-01-31', ...instance }],
  staff: { after: '1 hour' },
});

/**
 * Each row is a scenario that starts on 31 January and ends as February begins, unless it says otherwise.
 * `steps` are those that it must post, so that a row cannot pass by doing nothing. `act` gives it commands
 * once its first instant is at rest. Nothing fails before `quietUntil`. A new rule joins by adding a row.
 */
const TABLE = {
  'a start of day': {
    scenario: { ...restlessBook('1'), end: '2026-02-02' },
    steps: ['fee.2026-01-31', 'fee.2026-02-01'],
  },
  'a publication': {
    scenario: { ...restlessBook({ tracks: 'base' }), market, end: '2026-01-31T14:00' },
    steps: ['fee.1769860800000', 'alarm.1769860800000'],
  },
  "a product's setting, and an account's": {
    scenario: { ...restlessBook('1'), end: '2026-01-31T12:45' },
    act: async (bank) => {
      await command(bank, 'setting', { at: '2026-01-31T12:00', product: 'p', key: 'rate', value: '2' });
      await command(bank, 'setting', { at: '2026-01-31T12:30', account: 'a', key: 'rate', value: '3' });
    },
    steps: ['fee.1769860800000', 'fee.1769862600000'],
  },
  'the end of a lag': {
    scenario: {
      ...restlessBook({ tracks: 'base', rises_after_days: 1 }),
      market,
      end: '2026-02-01T12:30',
    },
    steps: ['fee.1769947200000'],
  },
  'a change of version': {
    scenario: {
      ...restlessBook('1'),
      settings: [{ at: '2026-01-31T12:00', product: 'p', key: 'rules', value: 'restless@2' }],
      end: '2026-01-31T14:00',
    },
    steps: ['leaving', 'fee.arriving', 'alarm.arriving'],
  },
  'savings@1': {
    scenario: {
      products: { p: { rules: 'savings', rate: '3.65', allowance: '20000' } },
      accounts: [account('a', 'p'), account('b', 'p')],
      payments: [
        { at: '2026-01-31T09:00', from: 'a', to: 'b', amount: '10' },
        { at: '2026-01-31T10:00', from: 'a', amount: '99999' },
      ],
    },
    steps: ['payment', 'apply'],
  },
  'current@1': {
    scenario: {
      products: { p: { rules: 'current', rate: '1', overdraft_limit: '20000', overdraft_rate: '20' } },
      accounts: [account('a', 'p'), account('b', 'p', { balance: '-10000' })],
    },
    steps: ['apply', 'charge'],
  },
  'standing orders, paid and unpaid': {
    scenario: {
      products: { p: { rules: 'current', monthly_fee: '3', unpaid_fee: '5' } },
      accounts: [account('a', 'p'), account('b', 'p')],
    },
    act: async (bank) => {
      for (const amount of ['10', '99999'])
        await command(bank, 'standing_order', {
          from: 'a',
          to: 'b',
          amount,
          first: '2026-01-31',
          every: '1 day',
        });
    },
    steps: ['standing_order.1', 'standing_order.2', 'unpaid_fee.1', 'monthly_fee'],
  },
  'notice@1': {
    scenario: {
      products: { p: { rules: 'notice', rate: '3.65', notice_days: 1 } },
      accounts: [account('a', 'p'), account('b', 'p')],
      payments: [{ at: '2026-01-31', from: 'a', to: 'b', amount: '10' }],
    },
    steps: ['apply', 'withdrawal', 'withdrawal.a'],
  },
  'term_deposit@1': {
    scenario: {
      products: { p: { rules: 'term_deposit', rate: '3.65', term_months: 1, apply: 'maturity' } },
      accounts: [
        account('a', 'p', { opened: '2026-01-01' }),
        account('b', 'p', { opened: '2026-01-01', at_maturity: 'roll_over_principal', rate: '7.3' }),
      ],
    },
    steps: ['apply', 'pay_out'],
  },
  'swap@1': {
    scenario: {
      market,
      products: { p: { rules: 'swap', notional: '1000000', pays: '9', receives: { tracks: 'base' } } },
      accounts: [
        { account: 'a', product: 'p', opened: '2026-01-01', term_months: 1 },
        { account: 'b', product: 'p', opened: '2026-01-01', term_months: 2 },
      ],
    },
    steps: ['interest.1', 'settle.1'],
  },
  'loan@1': {
    scenario: {
      market,
      products: {
        p: { rules: 'loan', rate: { tracks: 'base' }, term_months: 12 },
        current: { rules: 'current' },
      },
      accounts: [
        account('a', 'current', { balance: '1000' }),
        account('b', 'p', { opened: '2026-01-01', linked_account: 'a' }),
        account('c', 'p', { opened: '2026-01-01', linked_account: 'a' }),
      ],
    },
    steps: ['interest.1', 'instalment.1', 'instalment.1.b'],
  },
  'every action': {
    scenario: {
      products: {
        p: {
          rules: 'loan',
          rate: '12',
          term_months: 12,
          fixed_rate: '6',
          fixed_months: 6,
          early_repayment_charge: '1',
        },
        bond: { rules: 'term_deposit', rate: '3.65', term_months: 12, break_penalty_days: 30 },
      },
      accounts: [
        account('a', 'p', { opened: '2025-12-01', arrears: '100' }),
        account('b', 'p', { opened: '2026-01-01' }),
        account('c', 'bond', { opened: '2026-01-01' }),
      ],
      commands: [
        { account: 'a', action: 'waive', amount: '40' },
        { account: 'a', action: 'reschedule', instalments: 20, next_payment: '2026-02-01' },
        { account: 'a', action: 'switch', product: 'p' },
        { account: 'a', action: 'holiday', instalments: 1 },
        { account: 'b', action: 'write_off' },
        { account: 'c', action: 'break' },
      ].map((row) => ({ at: '2026-01-31T09:00', command: 'act', ...row })),
      payments: [{ at: '2026-01-31T10:00', to: 'b', amount: '10' }],
    },
    steps: ['waiver', 'early_repayment_charge', 'interest.2', 'write_off', 'recovery.1', 'break_penalty'],
  },
  'the end of days of grace': {
    scenario: {
      end: '2026-02-02',
      products: { p: { rules: 'loan', rate: '12', term_months: 12, collection: 'awaited', grace_days: 1 } },
      accounts: [account('a', 'p', { opened: '2026-01-01' })],
    },
    steps: ['interest.1'],
  },
  "a hold's capture and expiry": {
    scenario: {
      products: { p: { rules: 'savings', rate: '0' } },
      accounts: [account('a', 'p')],
      commands: [
        {
          at: '2026-01-31T09:00',
          command: 'hold',
          as: 'h',
          account: 'a',
          amount: '10000',
          expires_at: '2026-01-31T11:00',
        },
        { at: '2026-01-31T10:00', command: 'capture', hold: 'h', amount: '10', final: false },
      ],
      end: '2026-01-31T12:00',
    },
    steps: ['payment'],
  },
  'a value date': {
    scenario: {
      products: { p: { rules: 'savings', rate: '5' } },
      accounts: [account('a', 'p')],
      commands: [
        { at: '2026-02-01T10:00', command: 'pay', to: 'a', amount: '1000', value_date: '2026-01-31' },
      ],
      end: '2026-02-01T12:00',
    },
    steps: ['payment', 'interest.correction'],
  },
  'kyc@1': {
    scenario: {
      ...staffed({ workflow: 'kyc', account: 'n', product: 'p' }),
      payments: [{ at: '2026-01-31T09:00', to: 'n', amount: '10' }],
      end: '2026-01-31T12:00',
    },
    steps: ['payment'],
  },
  'lending@1': {
    scenario: {
      ...staffed({ workflow: 'lending', account: 'l', product: 'loan', amount: '100', linked_account: 'a' }),
      end: '2026-01-31T12:00',
    },
    steps: ['advance', 'advance.l'],
  },
  'promotion@1': {
    scenario: staffed({ workflow: 'promotion', account: 'a', bonus: '3.65', days: 1 }),
    steps: ['apply'],
  },
  'dormancy@1': {
    scenario: {
      ...staffed({ workflow: 'dormancy', account: 'a', inactive_months: 1, notice_days: 1 }),
      payments: [{ at: '2026-03-01T09:00', from: 'a', amount: '10' }],
      end: '2026-03-01T12:00',
    },
    quietUntil: '2026-02-27T23:00',
    steps: ['payment'],
  },
};

/**
 * Has each row that the bank writes from now on fail its transaction the first time, in turn. The table counts
 * the effects that stand, and the sequence, which no rollback undoes, remembers the furthest that has failed.
 */
function failEachEffect(url, { schema }) {
  return queryOnce(
    url,
    `create schema ${schema}_test;
    set search_path = ${schema}_test;
    create table effects ();
    create sequence failed minvalue 0 start 0;
    create function fail_once() returns trigger language plpgsql set search_path from current as $$
    begin
      insert into effects default values;
      if (select count(*) from effects) <= (select last_value from failed) then return null; end if;
      perform setval('failed', (select count(*) from effects));
      raise exception 'killed after writing to %', tg_table_name;
    end $$;
    do $$ declare name regclass; begin
      for name in select oid from pg_class
        where relnamespace = '${schema}'::regnamespace and relkind in ('r', 'p') and not relispartition
      loop
        execute format('create trigger fail_once after insert or update or delete on %s
          for each row execute function fail_once()', name);
      end loop;
    end $$`,
  );
}

/** Repeats `work` until it is no longer killed. Gives the number of kills. */
async function replay(work, afterKill) {
  for (let kills = 0; ; kills += 1) {
    try {
      await work();
      return kills;
    } catch (error) {
      if (!error.message.includes('killed after writing')) throw error;
      await afterKill?.();
    }
  }
}

const DAY = { start: '2026-01-31', end: '2026-02-01' };

describe('kill and replay', () => {
  const place = useBanks({ plugins: [restless, { ...restless, version: 2 }] });

  it('has a row for every built-in product and workflow', () => {
    expect(TABLE).to.include.keys(new Catalogue().names('product'));
    expect(TABLE).to.include.keys(new Catalogue().names('workflow'));
  });

  for (const [name, { scenario, steps, act, quietUntil }] of Object.entries(TABLE)) {
    it(`gives the facts of an uninterrupted run when ${name} fails after each effect in turn`, async () => {
      const begin = async () => {
        const bank = await beginBank(place.banks, { ...DAY, ...scenario });
        if (!act && !quietUntil) return bank;
        await settle(bank, quietUntil ?? scenario.start ?? DAY.start);
        await act?.(bank);
        await setTarget(bank, bank.calendar.parseInstant(scenario.end ?? DAY.end));
        return bank;
      };
      const undisturbed = await settle(await begin());
      expect(await column(undisturbed, 'select step from bank.postings')).to.include.members(steps);

      const bank = await begin();
      await failEachEffect(place.url, bank);
      const kills = await replay(() => settle(bank));
      const [effects] = await column(bank, `select count(*)::int from ${bank.schema}_test.effects`);
      expect(kills).to.equal(effects).and.be.above(steps.length);
      await expectSameFacts(bank, undisturbed);
    });
  }

  it('leaves the facts untouched when a command fails after any of its effects, or is refused', async () => {
    const bank = await settledBank(place.banks, {
      ...DAY,
      market,
      accounts: [account('a', 'saver'), account('b', 'saver')],
    });
    const paid = await command(bank, 'payment', { to: 'a', amount: '1' });
    const later = { product: 'saver', key: 'rate', value: '2', at: '2026-03-01' };
    const decided = await command(bank, 'setting', later);
    const { id: hold } = await command(bank, 'hold', { account: 'a', amount: '5' });
    await failEachEffect(place.url, bank);
    const commands = [
      ['payment', { from: 'a', to: 'b', amount: '5' }],
      [
        'payment',
        {
          legs: [
            { from: 'a', to: 'b', amount: '2' },
            { from: 'b', to_ledger: 'fee_income', amount: '1' },
          ],
        },
      ],
      ['reversal', { payment: paid.id, amount: '0.40' }],
      ['reversal', { payment: paid.id }],
      ['hold', { account: 'a', amount: '5' }],
      ['hold_adjustment', { hold, amount: '6' }],
      ['capture', { hold, amount: '1', final: false }],
      ['void', { hold }],
      ['adjustment', { account: 'a', amount: '1', ledger_account: 'waivers', reason: 'late' }],
      ['opening', { account: 'c', product: 'saver' }],
      ['freeze', { account: 'a' }],
      ['unfreeze', { account: 'a' }],
      ['link', { account: 'b', linked_account: 'a' }],
      ['closing', { account: 'b', to: 'a' }],
      ['publication', { series: 'base', rate: '6' }],
      ['setting', later],
      ['withdrawal', { setting: decided.cause_id }],
      ['apply', { products: { extra: { rules: 'savings', rate: '1' } } }],
      ['instance', { workflow: 'kyc', account: 'n', product: 'saver' }],
    ];
    for (const [index, [kind, input]] of commands.entries()) {
      const before = await factsOf(bank);
      const untouched = async () => expect(await factsOf(bank), kind).to.eql(before);
      expect(
        await replay(() => command(bank, kind, input, { key: `${kind}-${index}` }), untouched),
      ).to.be.above(1);
      expect(await factsOf(bank)).not.to.eql(before);
    }
    const before = await factsOf(bank);
    const decline = () =>
      command(bank, 'payment', { from: 'c', to: 'a', amount: '1' }, { key: 'k' }).catch((error) => {
        if (error.code !== 'insufficient_funds') throw error;
      });
    await replay(decline, async () => expect(await factsOf(bank)).to.eql(before));
    const { refusals, requests } = await factsOf(bank);
    expect([refusals.length, requests.length]).to.eql([1, before.requests.length + 1]);
    expect(await factsOf(bank)).to.eql({ ...before, refusals, requests });
  });
});
