import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { readStatement } from '#src/postgres/ledger/statement.js';
import { command, rows } from '../support/bank.js';
import { useConsole } from '../support/console.js';
import { settle, settledBank } from '../support/stepping.js';

const tiers = [{ from: '1000', rate: '2' }];
const tracking = { rules: 'loan', term_months: 12, rate: { tracks: 'base', spread: '8' } };

const BOOK = {
  start: '2026-07-28',
  end: '2026-08-01',
  time_zone: 'Europe/London',
  market: { base: { '2026-01-01': '4' } },
  products: {
    saver: { rules: 'savings', rate: '4' },
    tiered: { rules: 'savings', rate: '1', tiers },
    banded: { rules: 'savings', rate: '1', tiers, tiering: 'banded' },
    bond: { rules: 'savings', rate: '3.6', day_count: '30/360' },
    notice: { rules: 'notice', rate: '0', notice_days: 30 },
    slow: { rules: 'savings', rate: { tracks: 'base', rises_after_days: 14 } },
    loan: tracking,
  },
  accounts: [
    ...['saver', 'tiered', 'banded', 'bond', 'notice'].map((product) => ({
      account: product,
      product,
      balance: '3650',
    })),
    { account: 'empty', product: 'saver' },
    { account: 'floats', product: 'loan', balance: '1200' },
    { account: 'fixed', product: 'loan', balance: '1200', rate: '6' },
    { account: 'behind', product: 'loan', balance: '1200', opened: '2026-06-29', linked_account: 'empty' },
  ],
  settings: [
    { at: '2026-07-29', product: 'saver', key: 'rate', value: '5' },
    { at: '2026-07-30', product: 'saver', key: 'rate', value: '4' },
    { at: '2026-07-29', product: 'tiered', key: 'rate', value: '2' },
  ],
  payments: Array.from({ length: 120 }, () => ({ at: '2026-08-01T00:00', to: 'saver', amount: '1' })),
};

describe('what the console says of the books', () => {
  const { place, maker } = useConsole();
  let bank;
  let to;
  before(async () => {
    bank = await settledBank(place.banks, BOOK);
    to = new Links(bank.name);
  });

  async function interestOf(account) {
    const { postings } = await readStatement(bank, account, { limit: 5 });
    return maker.read(to.posting(postings.find(({ step }) => step === 'apply').id));
  }

  it('gives a rate that came back a reason for each time', async () => {
    expect(await interestOf('saver')).to.match(
      /Why 4.00% 28 Jul 2026 .*Why 5.00% 29 Jul 2026 .*Why 4.00% 30 Jul 2026 to 31 Jul 2026 .*30 Jul 2026, 00:00/,
    );
  });

  it("credits a tier's rate to the tier, though another rate is the same", async () => {
    expect(await interestOf('tiered'))
      .to.include('Its tier from 1,000.00 pays 2%')
      .and.not.include('Set to 2%');
  });

  it('gives each band its own sum and its own reason', async () => {
    expect(await interestOf('banded')).to.match(
      /1,000.00 × 1.00% × 4 \/365 0.109589 .* 2,650.00 × 2.00% × 4 \/365 0.580822 .*Why 1.00%.*Why 2.00%/,
    );
  });

  it('counts days as 30/360 does, so that the sum gives its result', async () => {
    expect(await interestOf('bond')).to.include(
      '28 Jul 2026 to 31 Jul 2026 3,650.00 × 3.60% × 3 /360 1.095000',
    );
  });

  it('calls an unpaid instalment missed, once, however many tries an older version recorded', async () => {
    const root = (await readAccount(bank, 'behind')).cause_id;
    await rows(
      bank,
      `insert into bank.events (root_id, parent_id, at, ordinal, kind, status, raised_by, account, step)
      select ${root}, ${root}, '2026-07-30', 0, 'continuation', 'done', 'rules', 'behind', 'retry.old' || n
      from generate_series(1, 242) n`,
    );
    const [tree] = /Cascade.*Summary/.exec(await maker.read(to.event(root)));
    expect(tree).to.include('Instalment 1 of behind missed');
    expect([tree.match(/missed/gi).length, tree.match(/A try/g).length]).to.eql([1, 1]);
  });

  it('has each page of a statement add up, and reads two days that are the wrong way round', async () => {
    const path = to.account('saver', { from: '2026-08-02', to: '2026-08-01' });
    expect(await maker.read(path)).to.match(
      /have been swapped.*Opening balance 3,650.00 .*Carried forward 3,750.70/,
    );
    const [, later] = /href="([^"]+)">Later postings/.exec((await maker.get(path)).html);
    expect(await maker.read(later.replaceAll('&amp;', '&'))).to.match(
      /Brought forward 3,750.70 .*Closing balance 3,771.70/,
    );
  });

  it("downloads a statement in the bank's zone, with its booked days and both balances", async () => {
    const { html } = await maker.get(to.page('statement.csv', { id: 'saver', from: '2026-08-01' }));
    const lines = html.trim().split(/\r?\n/);
    expect(lines[1]).to.equal(',,,,,,3650.00,,,2026-08-01,Opening balance');
    expect(lines[3]).to.match(/^2026-08-01T00:00:00\+01:00,.*,1.00,3652.70,.*,2026-08-01,Payment$/);
    expect(lines.at(-1)).to.equal(',,,,,,3771.70,,,2026-08-01,Closing balance');
  });

  it("shows a loan's rate and next instalment, and money under notice", async () => {
    expect(await maker.read(to.account('fixed'))).to.match(
      /Rate 6.00% .*Next instalment 103.28 On 28 Aug 2026/,
    );
    await command(bank, 'payment', { from: 'notice', to: 'bond', amount: '1000' });
    expect(await maker.read(to.account('notice'))).to.match(
      /1,000.00 under notice.*To bond due 31 Aug 2026, 00:00 1,000.00 GBP/,
    );
  });

  it('names the products and loans that a publication reached, with their rates and instalments', async () => {
    const own = await settledBank(place.banks, { ...BOOK, payments: [], end: '2026-07-28' });
    const { cause_id } = await command(own, 'publication', { series: 'base', rate: '5' });
    await settle(own);
    await command(own, 'opening', { account: 'later', product: 'loan', amount: '100' });
    await command(own, 'publication', { series: 'base', rate: '5' });
    expect(await maker.read(new Links(own.name).event(cause_id)))
      .to.match(/loan 12.00% → 13.00% .*floats 12.00% → 13.00% 106.62 → 107.18/)
      .and.include('slow from 11 Aug 2026, 00:00 4.00% → 5.00%')
      .and.not.match(/fixed|later|saver/);
  });
});
