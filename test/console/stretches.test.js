import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { runBank } from '../support/bank.js';
import { signedIn, unescaped, wordsOf } from '../support/console.js';
import { until } from '../support/waiting.js';
import { useWeb } from '../support/web.js';

const many = (count, product, prefix, rest = {}) =>
  Array.from({ length: count }, (_, index) => ({
    account: `${prefix}${index}`,
    product,
    balance: '36500',
    ...rest,
  }));

const bookOf = (accounts) => ({
  start: '2026-01-01',
  end: '2026-01-02',
  treasury: { cash_rate: '4' },
  products: {
    saver: { rules: 'savings', rate: '1' },
    bond: { rules: 'term_deposit', rate: '2', term_months: 1 },
    notice: { rules: 'notice', rate: '3', notice_days: 30 },
    loan: { rules: 'loan', rate: '6', term_months: 24 },
  },
  accounts,
});

describe('the accounts behind a figure, on a large book', () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let maker;

  before(async () => {
    await startProjections(fleet.banks);
    maker = await signedIn(web, 'maker');
  });

  /** Each saver costs 1.00 a day, and 2.00 in the rise. */
  async function asked(name, accounts, { span = '1d', ...more } = {}) {
    const bank = await runBank(fleet.banks, { ...bookOf(accounts), ...more });
    const [to, api] = [new Links(bank.name), await web.as(bank)];
    const variants = [{ name: 'base' }, { name: 'rise', products: { saver: { rate: 2 } } }];
    await api.post('/what-ifs', { name, for: span, variants });
    await until(async () => (await maker.read(to.page(`what-ifs/${name}`))).includes('Net interest income'));
    return to;
  }

  async function everyStretch(first) {
    const { html } = await maker.get(first);
    const [, next] = /href="([^"]+)">Next stretch/.exec(html) ?? [];
    return [wordsOf(html), ...(next ? await everyStretch(first.split('?')[0] + unescaped(next)) : [])];
  }

  const sumOf = (pages, pattern) =>
    pages.reduce((sum, each) => sum + Number(pattern.exec(each)[1].replaceAll(',', '')), 0);

  it('come a stretch at a time, which say so and together make the figure', async () => {
    const to = await asked('wide', many(2600, 'saver', 's'));
    const address = to.page('what-ifs/wide/accounts', { variant: 'rise' });
    const pages = await everyStretch(address);
    expect(pages).to.have.length(5 + 1);
    for (const each of pages) expect(each).to.include('This is one stretch of the book');
    expect(sumOf(pages, /All ([\d,]+) accounts in this stretch/)).to.equal(2600);
    expect(sumOf(pages, /accounts in this stretch −[\d,.]+ −([\d,.]+)/)).to.equal(2600);
    expect((await maker.get(`${address}&download=csv`)).html.trim().split('\n')).to.have.length(2601);
    for (const beyond of ['section=3', 'stretch=6'])
      expect((await maker.get(`${address}&${beyond}`)).status).to.equal(400);
    expect(await maker.read(`${address}&product=bond`)).not.to.include('stretch');
    const why = to.page('what-ifs/wide/why', { variant: 'rise', account: 's2599' });
    expect(await maker.read(why)).to.include('s2599 in rise Postings');

    const form = { do: 'measure', name: 'pack', curve: '1y 0', 'pass_through/saver/up': '0' };
    const { location } = await maker.post(to.page('risk'), form);
    await until(async () => (await maker.read(location)).includes('Economic value'));
    const valued = await everyStretch(`${location}/accounts?figure=gap`);
    expect(valued.length).to.be.above(2);
    expect(sumOf(valued, /All [\d,]+ in this stretch −([\d,.]+)/)).to.equal(2600 * 36_500);
  });

  it('have the figures of the whole book, though each stretch is run apart, with the largest balances first', async () => {
    const accounts = [
      ...many(12, 'saver', 's'),
      ...many(1, 'saver', 'rich', { balance: '900000' }),
      ...many(30, 'loan', 'l', { balance: '-40000' }),
      { account: 'paid-by-s0', product: 'loan', balance: '-50000', linked_account: 's0' },
      { account: 'pays-s1', product: 'bond', balance: '50000', linked_account: 's1' },
      ...['gives-notice', 'has-order', 'pays-later'].map((account) => ({
        account,
        product: account === 'gives-notice' ? 'notice' : 'saver',
        balance: '50000',
      })),
    ];
    const at = '2026-01-01T09:00';
    const to = await asked('knots', accounts, {
      span: '60m',
      payments: [
        { at, from: 'gives-notice', to: 's7', amount: '1000' },
        { at: '2026-03-01', from: 'pays-later', to: 's8', amount: '2000' },
      ],
      commands: [
        {
          at,
          command: 'standing_order',
          from: 'has-order',
          to: 's9',
          amount: '10',
          first: '2026-02-01',
          every: '1 month',
        },
      ],
    });
    const address = to.page('what-ifs/knots/accounts', { variant: 'rise' });
    const pages = (await everyStretch(address)).map((each) => each.replaceAll(',', '').replaceAll('−', '-'));
    expect(pages.length).to.be.above(1);
    expect(pages[0]).to.include('rich0').and.not.include(' s6 ');
    const [, ...rows] = (await maker.get(`${address}&download=csv`)).html.trim().split(/\r?\n/);
    expect(rows).to.have.length(accounts.length);
    for (const row of rows) expect(pages.join()).to.include(row.split(',').slice(0, 4).join(' '));
  });

  it('are not run by a page where too many must be run together', async () => {
    const bonds = many(10_000, 'bond', 'b', { linked_account: 'hub0' });
    const to = await asked('knit', [...many(1, 'saver', 'hub'), ...bonds, ...many(2, 'saver', 's')]);
    const [apart, together] = await everyStretch(to.page('what-ifs/knit/accounts', { variant: 'rise' }));
    expect(apart).to.include('All 2 accounts in this stretch −4.00 −2.00');
    expect(together).to.include('These 10,001 accounts pay each other').and.include('were not run');
    const why = await maker.get(to.page('what-ifs/knit/why', { variant: 'rise', account: 'b7' }));
    expect(wordsOf(why.html)).to.include('b7 is among 10,001 accounts that pay each other');
  });
});
