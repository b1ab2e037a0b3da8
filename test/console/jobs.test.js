import { expect } from 'chai';
import { createToken } from '#src/http/access/tokens.js';
import { freePort } from '#src/local/throwaway.js';
import { connect, runBank } from '../support/bank.js';
import { launchChromium } from '../support/console.js';
import { freshDatabase } from '../support/database.js';
import { until } from '../support/waiting.js';
import { spawnWeb } from '../support/web.js';

const SOCIETY = {
  start: '2026-01-29',
  end: '2026-01-30',
  approvals: { payments_over: '1000' },
  products: {
    saver: { rules: 'savings', rate: '3.65' },
    loan: { rules: 'loan', rate: '12', term_months: 12 },
  },
};

/** One story, in order. The browser runs no script, and `serve` is a real process that is restarted halfway. */
describe('whole jobs in the console, from an empty database', () => {
  const pages = {};
  let banks;
  let browser;
  let database;
  let env;
  let server;

  const serve = async () => (server = await spawnWeb(env, 'serve', '--workers', '1'));
  async function stop() {
    server.child.kill();
    await server.exited;
  }

  before(async function () {
    browser = await launchChromium();
    if (!browser) this.skip();
    database = await freshDatabase();
    env = { DATABASE_URL: database.url, PORT: String(await freePort()) };
    await serve();
    banks = await connect(database.url);
  });
  after(async () => {
    await browser?.close();
    if (server) await stop();
    await banks?.host.database.close();
    await database?.drop();
  });

  /** Each role has a browser of its own, which keeps its session. */
  async function as(role) {
    if (!pages[role]) {
      const { token } = await createToken(banks.host.database.pool, { person: `the-${role}`, role });
      pages[role] = await browser.newPage({ baseURL: server.url, javaScriptEnabled: false });
      pages[role].setDefaultTimeout(60_000);
      await pages[role].goto('/console');
      await pages[role].getByLabel('Token').fill(token);
      await pages[role].getByRole('button', { name: 'Sign in' }).click();
    }
    const page = pages[role];
    await page.goto('/console');
    const says = async (text) =>
      (await page.locator('main').innerText()).replaceAll(/\s+/g, ' ').includes(text);
    return {
      page,
      async follow(...names) {
        for (const name of names) await page.getByRole('link', { name, exact: true }).first().click();
      },
      /** Fills in the form that has this button, and presses that or another. */
      async send(button, boxes = {}, press = button) {
        const form = page
          .locator('form', { has: page.getByRole('button', { name: button, exact: true }) })
          .first();
        for (const [label, value] of Object.entries(boxes)) {
          const box = form.getByLabel(new RegExp(`^\\s*${label}`)).first();
          await (value === true ? box.check() : box.fill(value));
        }
        await form.getByRole('button', { name: press, exact: true }).click();
      },
      unfold: (heading) => page.locator('summary', { hasText: heading }).click(),
      sees: (text) => page.locator('main', { hasText: text }).waitFor(),
      // A reload fails if it meets the end of the last form's redirect.
      comesToSee: (text) => until(async () => (await page.reload().catch(() => null)) && says(text)),
    };
  }

  it('lets an admin see that there is no bank, and then the first one', async () => {
    const admin = await as('admin');
    await admin.sees('There is no bank yet');
    const bank = await runBank(banks, SOCIETY);
    await admin.page.reload();
    await admin.follow(bank.name, 'Fleet');
    await admin.sees('Workers');
  });

  it('lets a service open an account and fund it, and place and capture a hold', async () => {
    const service = await as('service');
    await service.follow('Accounts', 'Quote first', 'saver');
    await service.send('Quote', { Amount: '1,000' });
    await service.sees('AER');
    await service.send('Open the account', { Id: 'savings' });
    await service.send('Pay in', { 'Outside the bank': true });
    await service.follow('savings');
    await service.unfold('Place the hold');
    await service.send('Place the hold', { Amount: '80', 'Outside the bank': true, Reference: 'Hotel' });
    await service.send('Capture', { Amount: '60' }, 'Preview');
    await service.sees('940.00 GBP');
    await service.send('Capture');
    await service.sees('60.00 GBP from savings to outside');
  });

  it('lets a maker quote a loan and ask to open it, with a form that outlives a restart', async () => {
    const maker = await as('maker');
    await maker.follow('Products', 'loan', 'a quote');
    await maker.send('Quote', { Amount: '£1,200' });
    await maker.sees('106.62');
    await maker.send('Open the account', { Id: 'car', 'Linked account': 'savings' }, 'Preview');
    await maker.sees("It would wait for a checker's approval");
    await stop();
    await serve();
    await maker.send('Open the account');
    await maker.sees('your own request');
  });

  it('lets a checker approve it', async () => {
    const checker = await as('checker');
    await checker.follow(/^Inbox/);
    await checker.sees('2,140.00 GBP');
    await checker.send('Approve');
    await checker.comesToSee('Carried out as');
  });

  it('lets the maker run the clock, and settle the loan early', async () => {
    const maker = await as('maker');
    await maker.send('Run', { 'Run until': '2026-02-03' });
    await maker.comesToSee('3 Feb 2026 00:00 At rest');
    await maker.follow('Accounts', 'car', /^Its schedule/, /^Pay .* today/);
    await maker.send('Pay in', { 'From account': 'savings' });
    await maker.sees('your own request');
    await (await as('checker')).follow(/^Inbox/);
    await pages.checker.getByRole('button', { name: 'Approve' }).click();
    await maker.comesToSee('Carried out as');
    await maker.follow('Accounts', 'car');
    await maker.sees('Closed 3 Feb 2026');
  });

  it('lets a viewer follow the trial balance down to a posting, and download it', async () => {
    const viewer = await as('viewer');
    await viewer.follow('Ledger');
    await viewer.sees('balanced');
    const [download] = await Promise.all([viewer.page.waitForEvent('download'), viewer.follow('CSV')]);
    expect(download.suggestedFilename()).to.equal('trial balance 2026-02-02.csv');
    await viewer.follow('Interest expense, saver', '1 posting', /^Interest$/);
    await viewer.sees('2,140.00 × 3.65%');
  });
});
