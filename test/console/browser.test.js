import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { advance, runBank } from '../support/bank.js';
import { launchChromium } from '../support/console.js';
import { proposePayment } from '../support/gates.js';
import { useWeb } from '../support/web.js';

const MARKUP = '<script>alert(1)</script>"><img src=x>';

describe('the console in Chromium', () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  const complaints = [];
  let browser;
  let bank;
  let to;
  let page;

  before(async function () {
    browser = await launchChromium();
    if (!browser) this.skip();
    bank = await runBank(fleet.banks, {
      start: '2026-03-29',
      end: '2026-03-30',
      approvals: { settings: true, payments_over: '500' },
      products: { saver: { rules: 'savings', rate: '0' } },
      accounts: [
        { account: 'a', product: 'saver', balance: '10000' },
        { account: 'b', product: 'saver' },
        { account: MARKUP, name: MARKUP, product: 'saver', balance: '10' },
      ],
    });
    to = new Links(bank.name);
    page = await browser.newPage({ baseURL: web.url });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('dialog', () => complaints.push('a script ran'));
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && complaints.push(message.text()),
    );
  });
  afterEach(() => expect(complaints).to.eql([]));
  after(() => browser?.close());

  const link = (name) => page.getByRole('link', { name }).first();
  const button = (name) => page.getByRole('button', { name, exact: true });
  const shown = (text) => page.getByText(text).first().waitFor();

  async function signIn(role, person, path) {
    await page.context().clearCookies();
    await page.goto(path);
    await page.getByLabel('Token').fill(await web.token(role, { person }));
    await page.keyboard.press('Enter');
    await button('Sign out').waitFor();
  }

  it('leads from an interest posting back to the rate that a maker proposed and a checker approved', async () => {
    await signIn('maker', 'pricing', to.product('saver'));
    await page.getByLabel('Value').fill('3.65');
    await button('Propose').click();
    await shown('your own request');
    expect(await button('Approve').count()).to.equal(0);
    const gate = page.url();
    const csrf = await page.locator('[name=csrf]').first().inputValue();
    const forced = await page.request.post(gate, {
      form: { csrf, copy: '1', do: 'resolve', intent: 'approve' },
    });
    expect(forced.status()).to.equal(403);

    await signIn('checker', 'risk', to.page('inbox'));
    expect(await page.locator('del, ins').allTextContents()).to.eql(['0.00%', '3.65%']);
    await page.getByLabel('Note').fill('As the board agreed');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await shown('approved by risk, and set');

    await signIn('maker', 'pricing', to.overview);
    await page.getByLabel('Run until').fill('2026-04-01');
    await button('Run').click();
    await page.getByRole('heading', { name: '1 Apr 2026 00:00 At rest' }).waitFor();
    await page.goto(to.account('a'));
    await link('Interest').click();
    await shown('10,000.00 × 3.65% × 2/365');
    await shown('by pricing, approved by risk at gate 1');
    await link('gate 1').click();
    await shown('As the board agreed');
    expect(page.url()).to.equal(gate);
  });

  it('follows the clock without losing the focus or what has been typed', async () => {
    await signIn('maker', 'pricing', to.overview);
    await page.clock.install();
    await page.reload();
    await page.getByLabel('Run until').fill('2030-01-01');
    await page.getByLabel('Seconds a day').fill('1');
    await advance(bank, '2026-04-02');
    await page.clock.fastForward(5000);
    await page.getByRole('heading', { name: '2 Apr 2026' }).waitFor();
    await page.keyboard.type('5');
    expect(await page.getByLabel('Seconds a day').inputValue()).to.equal('15');
    expect(await page.getByLabel('Run until').inputValue()).to.equal('2030-01-01');
  });

  it('keeps an account named with markup as text', async () => {
    await signIn('viewer', 'auditor', to.page('accounts', { prefix: '<script>' }));
    await link(MARKUP).click();
    await page.getByRole('heading', { name: MARKUP }).waitFor();
    await link('Open').click();
    await link(`Opening of ${MARKUP}`).click();
    await page.getByRole('heading', { name: `Opening of ${MARKUP}` }).waitFor();
    expect(await page.locator('main script, main img').count()).to.equal(0);
  });

  it('offers a viewer nothing to change, on pages that fit a narrow screen', async () => {
    const gate = await proposePayment(bank);
    await signIn('viewer', 'auditor', to.overview);
    await page.setViewportSize({ width: 380, height: 700 });
    const sections = ['events', 'products', 'inbox', 'what-if', 'fleet'].map((name) => to.page(name));
    for (const path of [to.overview, to.account(MARKUP), to.product('saver'), to.gate(gate), ...sections]) {
      await page.goto(path);
      const seen = await page.evaluate(() => [
        document.querySelectorAll('main form[method=post]').length,
        document.documentElement.scrollWidth,
      ]);
      expect(seen, path).to.eql([0, 380]);
    }
  });
});
