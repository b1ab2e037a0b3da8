import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { MOST_AGED } from '#src/postgres/ledger/aged-arrears.js';
import { LOOKED_AT } from '#src/postgres/ledger/ledger-days.js';
import { readTrialBalance } from '#src/postgres/ledger/trial-balance.js';
import { command, rows } from '../support/bank.js';
import { faultsOn, unescaped, useConsole, wordsOf } from '../support/console.js';
import { forkOf } from '../support/forks.js';
import { seenWith, settle, settledBank } from '../support/stepping.js';

const BOOK = {
  start: '2026-01-02',
  end: '2026-03-10',
  products: {
    saver: { rules: 'savings', rate: '3.65' },
    loan: { rules: 'loan', rate: '12', term_months: 12 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '10000' },
    { account: 'empty', product: 'saver' },
    { account: '=behind', product: 'loan', balance: '1200', linked_account: 'empty' },
  ],
  payments: Array.from({ length: 120 }, () => ({ at: '2026-03-05T09:00', to: 'a', amount: '1' })),
};

describe("the console's ledger", () => {
  const { place, viewer } = useConsole(['viewer']);
  let bank;
  let to;
  before(async () => {
    bank = await settledBank(place.banks, BOOK);
    to = new Links(bank.name);
  });

  async function follow(path, text) {
    const links = [...(await viewer.get(path)).html.matchAll(/<a href="([^"]+)"[^>]*>([^<]*)</g)];
    const link = links.find(([, , words]) => words === text);
    return link && unescaped(link[1]);
  }

  it('leads from a line of the trial balance to each of its postings', async () => {
    const day = await follow(await follow(to.page('ledger'), 'Cash'), '120 postings');
    const pages = [await viewer.read(day), await viewer.read(await follow(day, 'Later postings'))];
    expect(pages[0]).to.include("120 postings, which changed customers' balances by +120.00 GBP");
    expect(pages.map((words) => words.match(/\+1\.00/g).length)).to.eql([100, 20]);
    expect(pages[1]).not.to.include('Later postings');
  });

  it("ends each ledger account's page on its figure in the trial balance", async () => {
    const { lines } = await readTrialBalance(bank);
    expect(lines.length).to.be.above(5);
    for (const { ledger_account, product, debit, credit } of lines) {
      const words = await viewer.read(to.ledgerAccount(ledger_account, { product }));
      const figure = Number(debit) > 0 ? `${debit} Dr` : `${credit} Cr`;
      expect(words.replaceAll(',', ''), ledger_account).to.include(`At 9 Mar 2026 ${figure}`);
    }
  });

  it('goes on looking for postings that lie far apart', async () => {
    const own = await settledBank(place.banks, { ...BOOK, payments: [], end: '2026-01-03' });
    await rows(own, `select setval('${own.schema}.postings_id_seq', ${LOOKED_AT + 50})`);
    await command(own, 'payment', { to: 'a', amount: '7' });
    await settle(own, '2026-01-04');
    const day = new Links(own.name).page('ledger/postings', { name: 'cash', day: '2026-01-03' });
    expect(await viewer.read(day)).to.include('None is among the next');
    expect(await viewer.read(await follow(day, 'Later postings'))).to.match(/a Payment .* \+7.00/);
  });

  it('shows income for the days asked, and says beside its box what is wrong with one', async () => {
    const january = to.page('ledger/income', { from: '2026-01-02', to: '2026-01-31' });
    expect(await viewer.read(january)).to.include('saver 10,000.00 0.00 30.00 −30.00');
    expect(await viewer.read(await follow(january, '30.00'))).to.include('At 31 Jan 2026 30.00 Dr');
    expect(faultsOn(await viewer.get(to.page('ledger/income', { from: '2027-01-01' })))).to.eql({
      from: 'This must not be after the last day closed, 9 Mar 2026.',
    });
    expect(await viewer.read(to.page('ledger', { day: '2027-01-01' }))).to.include(
      'The last day closed is 9 Mar 2026',
    );
  });

  it('ages arrears from the list that the close made, and without one', async () => {
    const expected = /1 account had 213.24 GBP in arrears.*30-59 1 213.24.*=behind loan 35 213.24/;
    expect(await rows(bank, 'select product, cardinality(accounts) from bank.close_arrears')).to.eql([
      { product: 'loan', cardinality: 1 },
    ]);
    expect(await viewer.read(to.page('ledger/arrears'))).to.match(expected);
    const fork = await forkOf(place.banks, bank, {});
    expect(await viewer.read(new Links(fork.name).page('ledger/arrears'))).to.include(
      'No day has closed yet',
    );
    await rows(bank, 'delete from bank.close_arrears');
    expect(await viewer.read(to.page('ledger/arrears'))).to.match(expected);
  });

  it('leaves the ageing of very many accounts to the download', async () => {
    const accounts = Array.from({ length: MOST_AGED + 1 }, (_, place) => {
      return { account: `loan-${place}`, product: 'loan', balance: '1200', arrears: '10' };
    });
    const own = new Links(
      (
        await settledBank(seenWith(place.banks, { shardSize: 500 }), {
          ...BOOK,
          accounts,
          payments: [],
          end: '2026-01-03',
        })
      ).name,
    );
    expect(await viewer.read(own.page('ledger/arrears')))
      .to.include('1,001 accounts had 10,010.00 GBP')
      .and.include('The download has the age');
    expect(await viewer.read(own.page('ledger/arrears', { skip: MOST_AGED }))).not.to.include(
      'More accounts',
    );
    expect((await viewer.get(own.page('ledger/arrears.csv'))).html.match(/,loan-\d+,/g)).to.have.length(1001);
  });

  it('downloads each report under a name that says what it is, with text that stays text', async () => {
    const FILES = {
      ledger: ['trial balance 2026-03-09', 'customer_balances,saver'],
      'ledger/journal': [`journal of ${bank.name}`, '2026-03-05,cash,,120.00'],
      'ledger/income': ['income 2026-01-02 to 2026-03-09', '2026-01,saver,10000.00'],
      'ledger/arrears': ['arrears 2026-03-09', "'=behind"],
      'ledger/account': ['cash 2026-02-01 to 2026-03-09', ',a,saver,payment,1.00'],
    };
    for (const [path, [name, line]] of Object.entries(FILES)) {
      const { headers, html } = await viewer.get(to.page(`${path}.csv`, { name: 'cash' }));
      expect(headers.get('content-disposition')).to.include(`${name}.csv`);
      expect(html, path).to.include(line);
      expect((await viewer.get(to.page(`${path}.xlsx`, { name: 'cash' }))).html, path).to.match(/^PK/);
    }
  });

  it('says that nothing has closed in a new bank', async () => {
    const own = new Links((await settledBank(place.banks, BOOK, { until: '2026-01-02' })).name);
    for (const path of [
      own.page('ledger'),
      own.page('ledger/income'),
      own.page('ledger/arrears'),
      own.ledgerAccount('cash'),
    ])
      expect(wordsOf((await viewer.get(path)).html), path).to.include('No day has closed yet');
  });
});
