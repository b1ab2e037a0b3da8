import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { runBank } from '../support/bank.js';
import { launchChromium } from '../support/console.js';
import { openTlsProxy } from '../support/tls.js';
import { SHOP, useWeb } from '../support/web.js';

describe('the console behind a proxy that ends TLS', () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let browser;
  let proxy;

  before(async function () {
    browser = await launchChromium();
    if (!browser) this.skip();
  });
  afterEach(() => proxy?.close());
  after(() => browser?.close());

  const PROXIES = { 'says so': { 'x-forwarded-proto': 'https' }, 'says nothing': {} };
  for (const [how, headers] of Object.entries(PROXIES)) {
    it(`has the browser keep a Secure cookie, and takes its forms, when the proxy ${how}`, async () => {
      const bank = await runBank(fleet.banks, SHOP);
      proxy = await openTlsProxy(web.url, headers);
      // The certificate is the test's own.
      const page = await browser.newPage({ baseURL: proxy.url, ignoreHTTPSErrors: true });
      page.setDefaultTimeout(60_000);
      const account = new Links(bank.name).account('a');
      await page.goto(account);
      await page.getByLabel('Token').fill(await web.token('maker'));
      await page.keyboard.press('Enter');
      await page.waitForURL(proxy.url + account);
      const cookies = await page.context().cookies();
      expect(cookies).to.have.length(1);
      expect(cookies[0]).to.include({ secure: true, httpOnly: true, sameSite: 'Lax' });

      await page.getByRole('button', { name: 'Sign out' }).click();
      await page.waitForURL(`${proxy.url}/console/sign-in`);
      await page.goto(account);
      expect(page.url()).to.include('/console/sign-in?next=');
    });
  }
});
