import { expect } from 'chai';
import { verify } from '#src/postgres/audit/verify.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { readPayment } from '#src/postgres/ledger/payment-views.js';
import { notice } from '#src/rules/index.js';
import { beginBank, command } from '../support/bank.js';
import { blocksOf, column } from '../support/facts.js';
import { useProcesses } from '../support/processes.js';
import { seenWith, settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

/** A notice account whose day rule fails for `bad` from 3 January on. */
const fragile = {
  ...notice,
  name: 'fragile',
  day: (facts) =>
    facts.account.id === 'bad' && facts.at >= Date.parse('2026-01-03') ? null : notice.day(facts),
};

const BOOK = {
  products: { p: { rules: 'fragile', rate: '36.5', notice_days: 30 } },
  accounts: ['bad', 'good'].map((account) => ({ account, product: 'p', balance: '1000' })),
};

async function expectSound(bank, lastClose) {
  expect(await blocksOf(bank)).to.eql({});
  expect(await column(bank, 'select max(day)::text from bank.closes')).to.eql([lastClose]);
  const { checks } = await verify(bank, { recompute: true });
  expect(checks.filter(({ ok }) => !ok)).to.eql([]);
}

describe('a blocked account', () => {
  const place = useBanks();
  const start = useProcesses(place);
  const setAside = (bank, account) => command(bank, 'set_aside', { account, reason: 'beyond repair' });

  it('can be frozen and set aside after days of being blocked, and those days then close', async () => {
    let now = Date.parse('2026-01-01T12:00Z');
    const banks = seenWith(place.banks, { plugins: [fragile], wall: () => now });
    const bank = await settle(
      await beginBank(banks, { ...BOOK, clock: 'wall', start: '2026-01-01', end: undefined }),
    );
    const { id } = await command(bank, 'payment', { from: 'bad', amount: '5' });
    now = Date.parse('2026-01-06T12:00Z');
    await settle(bank);
    expect(await blocksOf(bank)).to.have.keys('bad');

    const figures = { balance: '1000.00', accrued: '1.000000', status: 'frozen' };
    expect(await command(bank, 'freeze', { account: 'bad' })).to.include(figures);
    expect(await readAccount(bank, 'bad')).to.include({ ...figures, blocked: true });

    expect((await failureOf(setAside(bank, 'good'))).code).to.equal('not_blocked');
    expect(await setAside(bank, 'bad')).to.include({ amount: '1001.00', ledger_account: 'suspense' });
    await expectSound(await settle(bank), '2026-01-05');
    expect(await readAccount(bank, 'bad')).to.include({ status: 'closed', balance: '0.00', blocked: false });
    expect((await readPayment(bank, id)).status).to.equal('failed');
    now = Date.parse('2026-01-07T12:00Z');
    await expectSound(await settle(bank), '2026-01-06');
    expect(
      await column(bank, "select amount::int4 from bank.close_ledger where ledger_account = 'suspense'"),
    ).to.eql([-100100]);
  });

  it('lets a simulation go on once it is set aside, even if its interest has outgrown any balance', async () => {
    const bank = await settledBank(place.banks, {
      start: '2026-12-01',
      end: '2027-01-02',
      products: { p: { rules: 'savings', rate: '2000', apply: 'daily' } },
      accounts: [{ account: 'bad', product: 'p', balance: '9000000000000', accrued: '9000000000000' }],
      settings: [{ at: '2026-12-02', product: 'p', key: 'bonus_rate', value: '2000' }],
    }).then((begun) => settle(begun, '2027-03-01'));
    expect((await blocksOf(bank)).bad).to.include('overflows the balance');
    await setAside(bank, 'bad');
    await expectSound(await settle(bank), '2027-02-28');
  });

  it('can be set aside when a continuation blocked it, on a day that it had begun', async () => {
    const banks = seenWith(place.banks, { plugins: [{ ...notice, name: 'fragile', resume: () => null }] });
    const payments = [{ at: '2026-01-01T10:00', from: 'bad', amount: '5' }];
    const bank = await settledBank(banks, { ...BOOK, payments, end: '2026-02-02' });
    const { stdout } = await start(['accounts', 'set-aside', 'bad', '--reason', 'stuck', '--bank', bank.name])
      .ended;
    expect(stdout).to.include('with 1,030.00 in suspense');
    await expectSound(await settle(bank), '2026-02-01');
  });
});
