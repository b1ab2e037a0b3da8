import axe from 'axe-core';
import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { startScheduleJobs } from '#src/analysis/schedules/jobs.js';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { crawl } from '../../dist/scripts/bench/crawl.js';
import { command, runBank } from '../support/bank.js';
import { launchChromium, signedIn } from '../support/console.js';
import { proposePayment } from '../support/gates.js';
import { until } from '../support/waiting.js';
import { client, useWeb } from '../support/web.js';

/** A little of everything, so that links lead to every kind of page. */
const BOOK = {
  start: '2026-01-28',
  end: '2026-02-04',
  approvals: { payments_over: '500' },
  market: { base: { '2026-01-01': '4' } },
  treasury: { cash_rate: '4' },
  products: {
    saver: { rules: 'savings', rate: { tracks: 'base', spread: '-1' } },
    loan: { rules: 'loan', rate: '12', term_months: 6 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '10000', name: 'A holder' },
    { account: 'b', product: 'saver' },
    { account: 'owed', product: 'loan', balance: '1200', opened: '2026-01-01', linked_account: 'b' },
  ],
  payments: [{ at: '2026-01-30T09:00', to: 'a', amount: '5' }],
};

const PHONE = { width: 380, height: 700 };

describe('every page of the console', () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let browser;
  let page;
  let to;
  let found;

  before(async function () {
    browser = await launchChromium();
    if (!browser) this.skip();
    const bank = await runBank(fleet.banks, BOOK);
    to = new Links(bank.name);
    await command(bank, 'hold', { account: 'a', amount: '20' });
    await command(bank, 'standing_order', { from: 'a', amount: '5', first: '2030-01-31', every: '1 month' });
    await proposePayment(bank);
    await startProjections(fleet.banks);
    const api = await web.as(bank);
    const variants = [{ name: 'base' }, { name: 'cut', products: { saver: { rate: 1 } } }];
    await api.post('/what-ifs', { name: 'cut', for: '2m', variants });
    const admin = await signedIn(web, 'admin');
    await until(async () => (await admin.read(to.page('what-ifs/cut'))).includes('Net interest income'));
    const measured = {
      do: 'measure',
      name: 'pack',
      curve: '1y 4',
      tier_1: '1000',
      'behaviour/loan/reprices': 'never',
    };
    const { location: pack } = await admin.post(to.page('risk'), measured);
    await until(async () => (await admin.read(pack)).includes('Outlier tests'));
    await startScheduleJobs(fleet.banks);
    const nightly = {
      schedule: 'nightly',
      cron: '0 0 1 1 *',
      bank: bank.name,
      what_if: { for: '1d', variants },
    };
    await client(web.url, await web.token('admin')).post('/v1/schedules', nightly);
    await admin.post(to.page('what-if'), { do: 'run_schedule', schedule: 'nightly' });
    await until(async () => /Run 1 .* succeeded/.test(await admin.read(to.page('what-if'))));
    const read = async (path) => {
      const { status, html } = await admin.get(path);
      expect(status, path).to.equal(200);
      return html;
    };
    const starts = [
      to.overview,
      to.account('a'),
      to.account('owed'),
      to.page('search', { q: 'a' }),
      to.page('comparison', { of: [bank.name, bank.name] }),
      to.page('quote', { product: 'loan', amount: 900 }),
    ];
    found = (await crawl(read, starts, 1)).filter(({ isDownload }) => !isDownload);
    page = await browser.newPage({ baseURL: web.url });
    page.setDefaultTimeout(60_000);
    const [name, value] = admin.cookie.split('=');
    await page.context().addCookies([{ name, value, url: web.url }]);
    await page.addInitScript(axe.source);
  });
  after(() => browser?.close());

  const violations = (options) =>
    page.evaluate(async (given) => {
      for (const folded of document.querySelectorAll('details')) folded.open = true;
      const results = await window.axe.run({ resultTypes: ['violations'], ...given });
      return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    }, options);

  /** In the light on a wide screen, then in the dark on a phone for what those can change. */
  async function problems() {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.emulateMedia({ colorScheme: 'light' });
    const wide = await violations({});
    await page.setViewportSize(PHONE);
    await page.emulateMedia({ colorScheme: 'dark' });
    const narrow = await violations({ runOnly: ['color-contrast', 'scrollable-region-focusable'] });
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    return [...wide, ...narrow, ...(width > PHONE.width ? ['it is wider than a phone'] : [])];
  }

  it('passes the accessibility checker and fits a phone', async function () {
    this.timeout(300_000);
    const firsts = found.filter(
      (each, place) => found.findIndex((other) => other.page === each.page) === place,
    );
    expect(firsts.map((each) => each.page.name)).to.include.members([
      'hold',
      'loan',
      'ledger-day',
      'gate',
      'posting',
      'risk-pack',
      'risk-accounts',
      'risk-flows',
      'variant-accounts',
      'variant-account',
    ]);
    const all = {};
    for (const path of [
      ...firsts.map((each) => each.path),
      to.account('owed'),
      '/console/banks',
      '/console/none',
    ]) {
      await page.goto(path);
      const own = await problems();
      if (own.length > 0) all[path] = own;
    }
    expect(all).to.eql({});
  });

  it('passes with a refusal or a preview in a form, and at signing in', async () => {
    await page.goto(to.page('payment'));
    await page.getByLabel('From account').first().fill('a');
    await page.getByRole('button', { name: 'Preview' }).click();
    await page.getByText('Nothing was done').waitFor();
    expect(await problems()).to.eql([]);
    await page.getByLabel('To account').first().fill('b');
    await page.getByLabel('Amount').first().fill('1');
    await page.getByRole('button', { name: 'Preview' }).click();
    await page.getByText('What it would do now').waitFor();
    expect(await problems()).to.eql([]);
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByLabel('Token').waitFor();
    expect(await problems()).to.eql([]);
  });
});
