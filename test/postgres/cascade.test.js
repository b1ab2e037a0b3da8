import { expect } from 'chai';
import { adopt } from '#src/postgres/banks/adoption.js';
import { readSweep, runRootJob } from '#src/postgres/sweep/run.js';
import { accrue, MINOR_UNIT } from '#src/rules/index.js';
import { beginBank, command, rows } from '../support/bank.js';
import { column, postingsOf, statusOf } from '../support/facts.js';
import { custom, listener } from '../support/products.js';
import { rebuilt, settle, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

const earning = (version, each) => custom({ version, day: () => [accrue(each * MINOR_UNIT)] });
const deaf = { ...listener, name: 'learner', parameterChange: undefined };

describe('the parameter-change cascade', () => {
  const place = useBanks({ plugins: [listener, deaf, earning(1, 1n), earning(2, 10n)] });

  /** Two listeners, `a` and `b`, at rest at their first instant. */
  const begin = (scenario = {}, product = {}) =>
    beginBank(
      place.banks,
      {
        market: { base: { '2025-01-01': '1' } },
        products: { p: { rules: 'listener', rate: { tracks: 'base' }, ...product } },
        accounts: ['a', 'b'].map((account) => ({ account, product: 'p' })),
        ...scenario,
      },
      { until: '2026-01-01' },
    ).then(settle);

  /** Each move that an account was told of: when, by how much, and the kind of root that it is credited to. */
  const heard = (bank, account) =>
    column(
      bank,
      `select concat_ws(' ', to_char(p.at, 'DD HH24:MI'), amount, e.kind) from bank.postings p
        join bank.events e on e.id = p.cause_id join bank.accounts a on a.id = account_id
        where name = '${account}' and p.step like 'moved.%' order by p.id`,
    );
  const publish = (bank, rate, at) =>
    command(bank, 'publication', { series: 'base', rate, ...(at && { at }) });
  const setRate = (bank, subject, value, at) =>
    command(bank, 'setting', { ...subject, key: 'rate', value, ...(at && { at }) });

  it('credits each of several pending roots with its own change, whichever job comes first', async () => {
    const bank = await begin();
    const roots = [
      await publish(bank, '2'),
      await publish(bank, '4'),
      await setRate(bank, { product: 'p' }, '8'),
    ];
    const ids = roots.map(({ cause_id }) => cause_id);
    expect(await readSweep(bank, ids[2])).to.equal(undefined);
    for (const id of ids.toReversed()) await runRootJob(bank, id);
    await command(bank, 'payment', { to: 'b', amount: '1' });
    await settle(bank);
    for (const id of [1, 2]) {
      const told = `select cause_id::int, amount from bank.postings where account_id = ${id} and step <> 'payment' order by id`;
      expect(await rows(bank, told)).to.eql(
        [100n, 200n, 400n].map((amount, at) => ({ cause_id: ids[at], amount })),
      );
    }
  });

  it('applies a future setting at its instant, and never one that was withdrawn', async () => {
    const bank = await begin();
    const kept = await setRate(bank, { product: 'p' }, '3', '2026-01-02T09:00');
    const shared = await setRate(bank, { product: 'p' }, '9', '2026-01-02T08:00');
    const own = await setRate(bank, { account: 'a' }, '9', '2026-01-02T07:00');
    for (const { cause_id } of [shared, own]) await command(bank, 'withdrawal', { setting: cause_id });
    expect(await heard(await settle(bank, '2026-01-02T08:59'), 'a')).to.eql([]);
    expect(await statusOf(bank, kept.cause_id)).to.equal('pending');
    expect(await heard(await settle(bank, '2026-01-03'), 'a')).to.eql(['02 09:00 200 setting']);
    const refusalOf = async (setting) => (await failureOf(command(bank, 'withdrawal', { setting }))).code;
    expect(await refusalOf(kept.cause_id)).to.equal('already_effective');
    expect(await refusalOf(shared.cause_id)).to.equal('already_withdrawn');
    expect(await refusalOf(999)).to.equal('unknown_setting');
  });

  it("lets an account's own setting hide the product's changes until it is given up", async () => {
    const bank = await begin();
    await setRate(bank, { account: 'a' }, '5', '2026-01-01T01:00');
    await publish(bank, '2', '2026-01-01T02:00');
    await setRate(bank, { account: 'a' }, null, '2026-01-01T03:00');
    await settle(bank, '2026-01-02');
    expect(await heard(bank, 'a')).to.eql(['01 01:00 400 setting', '01 03:00 -300 setting']);
    expect(await heard(bank, 'b')).to.eql(['01 02:00 100 publication']);
  });

  describe('behind a lag', () => {
    const lagged = { policy: { slow: { tracks: 'base', rises_after_days: 2 } } };
    const tracksSlow = { rate: { tracks: 'slow' } };
    const setLag = (bank, value) =>
      command(bank, 'setting', { policy: 'slow', key: 'rises_after_days', value });

    it('passes on a rise when the lag ends, under its publication, and a cut at once', async () => {
      const bank = await begin(
        { ...lagged, market: { base: { '2025-01-01': '1', '2025-12-31': '2' } } },
        tracksSlow,
      );
      const { cause_id: rise } = await publish(bank, '3', '2026-01-01T06:00');
      await publish(bank, '0', '2026-01-03T07:00');
      expect(await statusOf(await settle(bank, '2026-01-03'), rise)).to.equal('waiting');
      expect(await statusOf(await settle(bank, '2026-01-04'), rise)).to.equal('done');
      expect(await heard(bank, 'a')).to.eql([
        '02 12:00 100 apply',
        '03 06:00 100 publication',
        '03 07:00 -300 publication',
      ]);
    });

    it('moves the end of a running lag when the lag is changed', async () => {
      const bank = await begin(lagged, tracksSlow);
      await publish(bank, '2');
      await setLag(await settle(bank, '2026-01-02'), 3);
      expect(await heard(await settle(bank, '2026-01-05'), 'a')).to.eql(['04 00:00 100 setting']);
    });

    it("ends a lag of an account's own, however the account came by it", async () => {
      const rate = (days) => ({ tracks: 'base', rises_after_days: days });
      const bank = await begin({
        market: { base: { '2025-01-01': '1', '2026-01-01T06:00': '2' } },
        accounts: [
          { account: 'opened_with', product: 'p', rate: rate(1) },
          { account: 'set_before_opening', product: 'p' },
          { account: 'set_later', product: 'p', rate: '1' },
        ],
        settings: [
          { at: '2026-01-01', account: 'set_before_opening', key: 'rate', value: rate(2) },
          { at: '2026-01-02', account: 'set_later', key: 'rate', value: rate(4) },
        ],
      });
      await settle(bank, '2026-01-06');
      expect(await heard(bank, 'opened_with')).to.eql(['02 06:00 100 publication']);
      expect(await heard(bank, 'set_before_opening')).to.eql(['03 06:00 100 publication']);
      expect(await heard(bank, 'set_later')).to.eql(['05 06:00 100 publication']);
    });

    it("ends an account's own lag behind a policy whose lag has since changed", async () => {
      const accounts = [{ account: 'a', product: 'p', rate: { tracks: 'slow', rises_after_days: 1 } }];
      const bank = await begin({ ...lagged, accounts });
      await setLag(bank, 4);
      await publish(await settle(bank), '2', '2026-01-01T06:00');
      expect(await heard(await settle(bank, '2026-01-07'), 'a')).to.eql(['06 06:00 100 publication']);
    });
  });

  describe('when a bank opens', () => {
    const adopted = (bank) =>
      column(
        bank,
        "select to_char(at, 'DD HH24:MI') from bank.events where raised_by = 'adoption' order by at",
      );

    it('gives each upcoming setting with no cause a root at its instant, once', async () => {
      const bank = await begin();
      await rows(
        bank,
        `insert into bank.settings (effective_at, decided_at, decided_by, scope, subject, key, value) values
          ('2026-01-01 05:00Z', now(), 'import', 'product', 'p', 'rate', '"2"'),
          ('2026-01-01 06:00Z', now(), 'import', 'account', 'b', 'rate', '"4"')`,
      );
      await Promise.all([adopt(bank), adopt(bank)]);
      await settle(bank, '2026-01-02');
      expect(await adopted(bank)).to.eql(['01 05:00', '01 06:00']);
      expect(await heard(bank, 'b')).to.eql(['01 05:00 100 setting', '01 06:00 200 setting']);
    });

    it('gives one root to the accounts whose new build answers a change that they missed', async () => {
      const old = await begin({}, { rules: 'learner' });
      await publish(old, '2');
      await adopt(await settle(old, '2026-01-01T09:00'));
      expect(await adopted(old)).to.eql([]);
      const bank = await rebuilt(old, [{ ...listener, name: 'learner' }]);
      await adopt(bank);
      await adopt(await settle(bank));
      expect(await adopted(bank)).to.eql(['01 09:00']);
      for (const name of ['a', 'b']) expect(await heard(bank, name)).to.eql(['01 09:00 100 setting']);
    });
  });

  it('runs versions side by side, and closes the old cycle when a dated setting moves an account', async () => {
    const bank = await begin({}, { rules: 'custom@1' });
    const move = (subject, at) =>
      command(bank, 'setting', { ...subject, key: 'rules', value: 'custom@2', at });
    await move({ account: 'a' }, '2026-01-02');
    await move({ product: 'p' }, '2026-01-04');
    await settle(bank, '2026-01-03');
    expect(await column(bank, 'select rules from bank.accounts order by name')).to.eql([
      'custom@2',
      'custom@1',
    ]);
    await settle(bank, '2026-01-05');
    for (const account of ['a', 'b']) await command(bank, 'closing', { account, outside: true });
    expect(await postingsOf(bank, 'a')).to.eql([
      '2026-01-02 apply 1',
      '2026-01-05 apply 30',
      '2026-01-05 pay_out -31',
    ]);
    expect(await postingsOf(bank, 'b')).to.eql([
      '2026-01-04 apply 3',
      '2026-01-05 apply 10',
      '2026-01-05 pay_out -13',
    ]);
  });
});
