import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { findWhatIf } from '#src/analysis/projection/record.js';
import { readProjected, runAccount } from '#src/analysis/projection/results.js';
import { continueAt, transfer } from '#src/rules/index.js';
import { formatDay } from '#src/values/calendar/day.js';
import { command, rows } from '../../support/bank.js';
import { custom, HOUR } from '../../support/products.js';
import { begin, ended, expectEqualToForks, figuresOf } from '../../support/projections.js';
import { seenWith, settledBank, useBanks } from '../../support/stepping.js';

/** Pays to an account that only its rules know of. */
const giver = custom({
  name: 'giver',
  day: ({ at, day }) => [continueAt(at + HOUR, `give.${day}`)],
  resume: (_facts, { step }) => [transfer({ step, amount: -100n, counterparty: 'charity' })],
});

let daysRun = 0;

/** Counts its days, and fails at a rate of 13%. */
const counter = custom({
  name: 'counter',
  prePosting({ terms }) {
    if (terms.rate === 14_000_000n) throw new Error('no gifts');
    return [];
  },
  day({ terms }) {
    daysRun += 1;
    if (terms.rate === 13_000_000n) throw new Error('unlucky');
    return [];
  },
});

const BOOK = {
  start: '2026-01-29',
  end: '2026-01-30',
  market: { base: { '2025-12-01': '3.65' } },
  treasury: { cash_rate: '1' },
  products: {
    saver: { rules: 'savings', rate: '3.65' },
    counter: { rules: 'counter' },
    giver: { rules: 'giver' },
  },
};

const UNTIL = '2026-02-02';

const account = (name, product, more) => ({ account: name, product, balance: '10000', ...more });

describe("a projection's parts", () => {
  const place = useBanks({ plugins: [giver, counter] });
  /** Each account is a part. */
  let banks;
  let plain;

  before(async () => {
    banks = seenWith(place.banks, { shardSize: 1 });
    await startProjections(banks);
    const accounts = [
      account('s', 'saver'),
      account('own', 'saver', { rate: { tracks: 'base' } }),
      account('c', 'counter'),
    ];
    plain = await settledBank(place.banks, { ...BOOK, accounts });
  });

  it('are joined where a rule reaches from one into another', async () => {
    const accounts = [
      account('g1', 'giver'),
      account('charity', 'saver'),
      account('apart', 'saver'),
      account('g2', 'giver'),
    ];
    const source = await settledBank(place.banks, { ...BOOK, accounts });
    const { whatIf } = await expectEqualToForks(banks, source, [{}], UNTIL);
    const runs = await rows(
      source,
      `select cardinality(parts) as size from daybook.what_if_runs where what_if_id = ${whatIf.id} order by 1`,
    );
    expect(runs.map(({ size }) => size)).to.eql([1, 1, 3]);
  });

  it('keep with its account each hold that a client placed', async () => {
    const accounts = ['a', 'b', 'c'].map((name) => account(name, 'saver'));
    const source = await settledBank(place.banks, { ...BOOK, accounts });
    for (const name of ['a', 'c'])
      await command(source, 'hold', { account: name, to: 'b', amount: '9000', expires_at: '2026-02-01' });
    const payments = ['2026-01-31', '2026-02-01T12:00'].map((at) => ({ at, from: 'a', amount: '5000' }));
    const { figures } = await expectEqualToForks(banks, source, [{ payments }], UNTIL);
    expect(Object.values(figures[0].refusals).map(([count]) => count)).to.eql([1]);
  });

  it('are not run again for a variant that does not reach them, and are for one that does', async () => {
    const variants = [
      { market: { base: { shift: '1' } } },
      { products: { saver: { rate: '1' } } },
      { settings: [{ account: 's', key: 'rate', value: '9' }] },
      { payments: [{ at: '2026-01-31', to: 's', amount: '5000' }] },
      { generate: { payments_per_day: 0 } },
    ];
    const alone = [];
    for (const each of variants)
      alone.push(...(await figuresOf(banks, await begin(place.banks, plain, [each], UNTIL))));

    daysRun = 0;
    await figuresOf(banks, await begin(place.banks, plain, [{}], UNTIL));
    const once = daysRun;
    expect(once).to.be.above(0);
    daysRun = 0;
    expect((await figuresOf(banks, await begin(banks, plain, [{}, ...variants], UNTIL))).slice(1)).to.eql(
      alone,
    );
    expect(daysRun).to.equal(once);
  });

  it('name the account and the variant of a rule that fails, and that fails no other what-if', async () => {
    const failing = await begin(banks, plain, [{}, { products: { counter: { rate: '13' } } }], UNTIL);
    const sound = await begin(banks, plain, [{}], UNTIL);
    const { status, error } = await ended(banks, failing);
    expect(status).to.equal('failed');
    expect(error).to.match(/^v1: account c: .*unlucky/);
    expect(await readProjected(banks, failing).catch(({ code }) => code)).to.equal('not_done');
    expect(await figuresOf(banks, sound)).to.have.length(1);
  });

  it('name them too where the rule failed in an account of another part', async () => {
    const source = await settledBank(place.banks, {
      ...BOOK,
      accounts: [account('g', 'giver'), account('charity', 'counter')],
    });
    const { error } = await ended(
      banks,
      await begin(banks, source, [{}, { products: { counter: { rate: '14' } } }], UNTIL),
    );
    expect(error).to.match(/^v1: account charity: .*no gifts/);
  });

  it('are not stored at all if a variant is refused', async () => {
    const variants = [{}, { accounts: [account('s', 'saver')] }];
    const refusal = await begin(banks, plain, variants, UNTIL, 'refused').catch(({ message }) => message);
    expect(refusal).to.match(/^v1: .*already has this account/);
    expect(await findWhatIf(banks.host.database, 'refused')).to.equal(null);
  });

  it("count what is refused, with a variant's own rows told apart", async () => {
    const payments = ['7', '8'].map((amount) => ({ at: '2026-01-31', from: 's', to: 'nobody', amount }));
    const whatIf = await ended(banks, await begin(banks, plain, [{}, { payments }], UNTIL));
    const [base, other] = await readProjected(banks, whatIf);
    expect(base.refusals).to.eql([]);
    expect(other.refusals).to.have.length(1);
    expect(other.refusals[0]).to.include({
      kind: 'payment',
      code: 'unknown_account',
      own: true,
      count: 2,
      amount: 1500n,
    });
  });

  it("give one account again, with a variant's postings and days", async () => {
    const whatIf = await ended(
      banks,
      await begin(banks, plain, [{}, { market: { base: { shift: '3.65' } } }], UNTIL),
    );
    const { postings, days } = await runAccount(banks, whatIf, 'v1', 'own');
    expect(postings.map(({ amount }) => amount)).to.eql([500n]);
    expect(days.map(({ day, balance }) => [formatDay(day), balance])).to.eql([
      ['2026-01-30', 1_000_000n],
      ['2026-01-31', 1_000_000n],
      ['2026-02-01', 1_000_500n],
    ]);
    expect(days[0].earned)
      .to.equal(2n * (await runAccount(banks, whatIf, 'v0', 'own')).days[0].earned)
      .and.not.equal(0n);
    expect(await runAccount(banks, whatIf, 'v1', 'nobody').catch(({ message }) => message)).to.match(
      /no account nobody/,
    );
  });
});
