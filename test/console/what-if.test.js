import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { startScheduleJobs } from '#src/analysis/schedules/jobs.js';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { runBank } from '../support/bank.js';
import { faultsOn, launchChromium, signedIn, unescaped, wordsOf } from '../support/console.js';
import { until } from '../support/waiting.js';
import { client, useWeb } from '../support/web.js';

/** In a day, a point on `big` is 10.00, and on `small` 1.00. */
const BOOK = {
  start: '2026-01-01',
  end: '2026-01-01',
  time_zone: 'Europe/London',
  market: { base: { '2025-12-01': '4' } },
  products: {
    saver: { rules: 'savings', rate: '2', apply: 'annually' },
    mortgage: { rules: 'loan', rate: { tracks: 'base', spread: '1' }, term_months: 120 },
    bond: { rules: 'term_deposit', term_months: 12 },
  },
  accounts: [
    { account: 'small', product: 'saver', balance: '36500' },
    { account: 'big', product: 'saver', balance: '365000' },
    { account: 'home', product: 'mortgage', balance: '200000', accrued: '12.5' },
    { account: 'locked', product: 'bond', balance: '1000', rate: '3' },
  ],
};

describe('asking what if, in the console', () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let to;
  let maker;
  let api;
  let made = 0;

  before(async () => {
    to = new Links((await runBank(fleet.banks, BOOK)).name);
    [maker, api] = [await signedIn(web, 'maker'), client(web.url, await web.token('admin'))];
    await startProjections(fleet.banks);
    await startScheduleJobs(fleet.banks);
  });

  const send = (fields) =>
    maker.post(to.page('what-if'), {
      do: 'fork',
      name: `asked-${++made}`,
      for: '40d',
      cash_rate: 'base',
      ...fields,
    });
  /** Each is `[change, to]`. */
  const rows = (number, ...changes) =>
    Object.fromEntries(
      changes.flatMap(([change, value], row) => [
        [`change_${number}_${row + 1}`, change],
        [`to_${number}_${row + 1}`, value],
      ]),
    );
  async function answered(fields) {
    const { location, html } = await send(fields);
    expect(location, wordsOf(html)).to.be.a('string');
    await until(async () => (await maker.read(location)).includes('Net interest income'));
    return location;
  }
  const comparisonOf = async (name) => (await api.get(`/v1/what-ifs/${name}/comparison`)).body;

  it('gives the figures of the same question in a file, with no YAML typed', async () => {
    await answered({
      name: 'by-form',
      balance_sheet: 'constant',
      rows: '4,1,0,3',
      ...rows(
        0,
        ['pass_through.saver.up', '40%'],
        ['behaviour.mortgage.prepayment', '10'],
        ['products.bond.rate', '3'],
        ['balance_sheet.saver', '2'],
      ),
      case: 'ramp',
      series: 'base',
      shift: '−2',
      over: '2',
      ...rows(1, ['pass_through.saver.down', '80']),
      ...rows(
        3,
        ['products.mortgage.rate.spread', '1.5'],
        ['balance_sheet.mortgage', '5'],
        ['behaviour.saver.attrition', '20'],
      ),
    });
    await api.post(`${to.overview.replace('/console', '/v1')}/what-ifs`, {
      name: 'by-file',
      for: '40d',
      treasury: { cash_rate: { tracks: 'base' } },
      balance_sheet: { saver: '2', mortgage: '0', bond: '0' },
      pass_through: { saver: '40' },
      behaviour: { mortgage: { prepayment: '10' } },
      products: { bond: { rate: '3' } },
      variants: [
        { name: 'base' },
        {
          name: 'ramp',
          market: { base: { shift: '-2', over: '2m' } },
          pass_through: { saver: { up: '40', down: '80' } },
        },
        {
          name: 'changed-3',
          products: { mortgage: { rate: { tracks: 'base', spread: '1.5' } } },
          balance_sheet: { mortgage: '5' },
          behaviour: { saver: { attrition: '20' } },
        },
      ],
    });
    await until(async () => (await comparisonOf('by-file')).banks);
    const figuresOf = async (name) =>
      (await comparisonOf(name)).banks.map(({ label, months }) => ({ label, months }));
    expect(await figuresOf('by-form')).to.eql(await figuresOf('by-file'));
  });

  it('puts each refusal beside its box, and gives no advice that is for a file', async () => {
    const refusals = [
      [{ shift: 'one' }, 'shift', 'is not a number'],
      [{ over: '6' }, 'shift', 'is required'],
      [{ shift: '1', over: '10d' }, 'over', 'months or years'],
      [{ shift: '1', cash_rate: '' }, 'cash_rate', 'is required when a series moves'],
      [{ shift: '1', for: 'ever' }, 'for', ''],
      [{ shift: '1', case: 'base' }, 'case', ''],
      [{ case: 'idle' }, 'case', 'has no change'],
      [{ to_1_1: '3' }, 'change_1_1', 'Choose one'],
      [rows(1, ['pass_through.saver.up', '900']), 'to_1_1', 'from 0 to 200'],
      [{ rows: '1,0,1', ...rows(2, ['behaviour.saver.attrition', '101']) }, 'to_2_1', 'from 0 to 100'],
      [
        { rows: '1,2', ...rows(1, ['products.saver.rate', '1'], ['products.saver.rate', '2']) },
        'to_1_1',
        'Another change',
      ],
      [{ shift: '1', changes: 'market: { base: { shift: 2 } }' }, 'shift', 'Another change'],
      [{ count: '50' }, 'volatility', 'is required'],
      [{ seek: 'products.saver.rate', seek_from: '1', seek_to: '1' }, 'seek_from', 'two different values'],
      [{ shift: '1', schedule: 'yes', time: '25:00' }, 'time', 'time of day'],
    ];
    for (const [fields, box, words] of refusals) {
      const faults = faultsOn(await send(fields));
      expect(faults, JSON.stringify(fields)).to.have.keys(box);
      expect(faults[box]).to.include(words);
    }
    expect(wordsOf((await send({ shift: '1', balance_sheet: 'constant' })).html)).to.match(
      /Nothing was done. Product bond: [^{]*Give rate under “In every case”. Name/,
    );
  });

  it('leads from each figure to the accounts that sum to it, and from those to their postings', async () => {
    const location = await answered(rows(1, ['products.saver.rate', '3']));
    const { html } = await maker.get(location);
    const figures = [...html.matchAll(/<td class="n"><a href="([^"]*\/accounts\?[^"]*)">([^<]*)</g)];
    expect(figures).to.have.length(2 * (3 + 2));
    const amountIn = (text) => Number(text.replace('−', '-').replaceAll(',', ''));
    const { banks } = await comparisonOf(`asked-${made}`);
    for (const [, href, figure] of figures) {
      const { variant, month } = Object.fromEntries(new URL(unescaped(href), web.url).searchParams);
      const treasury = banks
        .find(({ label }) => label === variant)
        .months.find((each) => each.month === month)?.total.treasury;
      const [, sum] = /\d accounts? (−?[\d,]+\.\d\d)/.exec(await maker.read(unescaped(href)));
      expect(amountIn(sum) + Number(treasury ?? 0), href).to.be.closeTo(amountIn(figure), 0.03);
    }
    const february = `${location}/accounts?variant=changed&product=saver&month=2026-02`;
    expect(await maker.read(february)).to.include(
      'big saver 365,000.00 −270.00 −90.00 small saver 36,500.00 −27.00 −9.00',
    );
    expect((await maker.get(`${february}&download=csv`)).html).to.include(
      'big,saver,365000.00,-270.00,-90.00',
    );
    expect((await maker.get(february.replace('2026-02', '2027-02'))).status).to.equal(400);
    const [, why] = /href="([^"]*\/why\?[^"]*)"/.exec(
      (await maker.get(`${location}/accounts?variant=base&product=mortgage`)).html,
    );
    expect(await maker.read(unescaped(why))).to.match(
      /home in base.*12.500000 brought forward −200,000.00 × 5(.00)?% × 31\/365/,
    );
  });

  it('schedules the same question, whose runs lead to their accounts too', async () => {
    const seek = { seek: 'products.saver.rate', seek_from: '0', seek_to: '1' };
    const timing = { schedule: 'yes', how_often: 'monthly', time: '6:30', runs: '3' };
    expect((await send({ name: 'monthly', for: '2d', shift: '1', ...seek, ...timing })).status).to.equal(303);
    expect((await api.get('/v1/schedules')).body.data[0]).to.include({
      cron: '30 6 1 * *',
      keep: 3,
      time_zone: 'Europe/London',
    });
    expect(faultsOn(await send({ name: 'monthly', shift: '2', ...timing })).name).to.include(
      'already a schedule',
    );
    await maker.post(to.page('what-if'), { do: 'run_schedule', schedule: 'monthly' });
    await until(async () => /Run 1 .* succeeded/.test(await maker.read(to.page('what-if'))));
    const { html } = await maker.get(to.page('schedules/monthly/1'));
    expect(html).to.match(/note warn">In changed, there is no answer between 0 and 1/);
    expect(await maker.read(unescaped(/href="([^"]*\/accounts\?[^"]*)"/.exec(html)[1]))).to.include(
      'All 4 accounts',
    );
  });

  it('takes more cases, paths and a seek in a browser with no script, and draws the fan and the bridge', async function () {
    const browser = await launchChromium();
    if (!browser) this.skip();
    try {
      const page = await browser.newPage({
        baseURL: web.url,
        javaScriptEnabled: false,
        viewport: { width: 380, height: 700 },
      });
      page.setDefaultTimeout(60_000);
      await page.goto(to.page('what-if'));
      await page.getByLabel('Token').fill(await web.token('maker'));
      await page.keyboard.press('Enter');
      const [first, second] = [1, 2].map((number) => page.getByRole('group', { name: `Case ${number}` }));
      await page.getByLabel('Name', { exact: true }).fill('typed');
      await page.getByLabel('Run for').fill('2m');
      await page.getByLabel('Cash earns').fill('base');
      await first.getByLabel('By percentage points').fill('1');
      await page.getByRole('button', { name: 'Add a case' }).click();
      await second.getByRole('button', { name: 'Add a change' }).click();
      await page.waitForURL(/more=2#case-2/);
      await second.locator('[name=change_2_2]').selectOption({ label: 'mortgage: prepayment, % a year' });
      await second.getByLabel('To', { exact: true }).nth(1).fill('50');
      await page.getByText('Run on many rate paths').click();
      await page.getByLabel('Volatility').fill('1');
      await page.getByLabel('Number of paths').fill('4');
      await page.getByText('Seek a rate').click();
      await page.getByLabel('Find the value of').selectOption({ label: 'saver: rate, %' });
      await page.getByLabel('Between').fill('0');
      await page.getByLabel('And', { exact: true }).fill('5');
      await page.keyboard.press('Enter');
      await page.waitForURL(/what-ifs\/typed$/);
    } finally {
      await browser.close();
    }
    const path = to.page('what-ifs/typed');
    await until(async () => (await maker.read(path)).includes('Net interest income'));
    const { html } = await maker.get(path);
    expect(wordsOf(html)).to.match(
      /In changed, saver rate at 3.00\d* gives.*In changed-2, saver rate at 1\.9.*pooling error.*99th percentile/,
    );
    expect(html)
      .to.include('<polygon')
      .and.match(/<text[^>]*>Volume, mix and rate/);
    const workbook = await maker.get(`${path}?download=xlsx`);
    expect(workbook.headers.get('content-disposition')).to.include('typed.xlsx');
    expect(workbook.html).to.match(/^PK/).and.include('sheet3.xml');
  });
});
