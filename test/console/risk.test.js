import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { runBank } from '../support/bank.js';
import { faultsOn, formOn, signedIn, unescaped, wordsOf } from '../support/console.js';
import { FIRST_DAY } from '../support/risk.js';
import { until } from '../support/waiting.js';
import { client, useWeb } from '../support/web.js';

const BOOK = {
  ...FIRST_DAY,
  products: {
    bond: { rules: 'term_deposit', rate: '5', term_months: 6, apply: 'maturity' },
    'easy.2': { rules: 'savings', rate: '1' },
    personal: { rules: 'loan', rate: '8', term_months: 12 },
  },
  accounts: [
    { account: 'b', product: 'bond', balance: '36500' },
    { account: 's', product: 'easy.2', balance: '1000' },
    { account: 'l', product: 'personal', balance: '1200' },
  ],
};

const [PASS_THROUGH, REPRICES] = ['pass_through/easy%2E2/up', 'behaviour/personal/reprices'];

const FORM = {
  do: 'measure',
  curve: 'Tenor\tRate\r\n1y\t0\r\n10 years, 4.5%',
  tier_1: '1,000',
  'treasury/cash_rate': 'base',
  [PASS_THROUGH]: '40%',
  [REPRICES]: 'never',
};

function linkOn({ html }, text) {
  const link = [...html.matchAll(/<a href="([^"]+)">([^<]*)</g)].find(([, , words]) => words === text);
  expect(link, `a link from ${text}`).to.be.an('array');
  return unescaped(link[1]);
}

describe("the console's risk packs", () => {
  const { fleet, web } = useWeb({ pages: consoleRouter });
  let maker, api, to, address;

  before(async () => {
    await startProjections(fleet.banks);
    to = new Links((await runBank(fleet.banks, BOOK)).name);
    [maker, api] = [await signedIn(web, 'maker'), client(`${web.url}/v1`, await web.token('viewer'))];
    address = (await maker.post(to.page('risk'), { ...FORM, name: 'june', title: '<June>' })).location;
    await until(async () => (await api.get('/risk-packs')).body.data[0].status !== 'running');
  });

  it('measures what the form says, and shows each default beside its figures', async () => {
    const pack = (await api.get('/risk-packs/june')).body;
    expect(pack.curve.points).to.eql([
      { years: 1, rate: 0 },
      { years: 10, rate: 4.5 },
    ]);
    expect(pack.outliers.tier_1).to.equal('1000.00');
    const { html } = await maker.get(address);
    expect(html).to.include('&lt;June&gt;').and.not.include('<June>');
    expect(wordsOf(html))
      .to.include('It takes 40% of a move')
      .and.include('Net cash earns the cash rate in the file, which moves')
      .and.include('When rates can next change')
      .and.match(/easy\.2 [−+\d,. ]+Left to a default: no core: reprices overnight/);
    expect(await maker.read(to.page('risk'))).to.match(/june .* done/i);
  });

  it('leads from a figure to its accounts, their cash flows and their postings', async () => {
    const pack = await maker.get(address);
    const accounts = await maker.get(linkOn(pack, '−37,405.00'));
    expect(wordsOf(accounts.html)).to.include('b bond liability 5.00% 1 Jul 2026 1 Jul 2026 −37,405.00');
    const flows = await maker.get(linkOn(accounts, 'b'));
    expect(wordsOf(flows.html)).to.include('3m-6m −36,500.00 −905.00');
    expect(await maker.read(linkOn(flows, 'Its postings over the year, and why'))).to.include('+905.00');
    expect(wordsOf(accounts.html)).to.not.include("no customer's");
    expect(await maker.read(`${address}/accounts?figure=income&shock=base`)).to.match(
      /new-personal-.*are no customer's/,
    );
    const inGap = await maker.read(linkOn(pack, '−1,000.00').replace('eve', 'gap'));
    expect(inGap).to.include('1 account').and.include('s easy.2 liability');
    expect(await maker.read(`${address}/accounts?figure=income&shock=parallel_up`)).to.include(
      'new-personal-',
    );
  });

  it('downloads the workbook, the page and the cash flows', async () => {
    const pack = await maker.get(address);
    const saved = async (text) => (await maker.get(linkOn(pack, text))).html;
    expect(await saved('the workbook')).to.match(/^PK/);
    expect(await saved('a page to mail')).to.include('Maturity ladder');
    expect(await saved('every cash flow')).to.include('b,bond,liability,2026-07-01');
  });

  it('says beside its box what is wrong or unsaid, and replaces no pack', async () => {
    const faults = async (fields) =>
      faultsOn(await maker.post(to.page('risk'), { ...FORM, name: 'july', ...fields }));
    expect(await faults({ [PASS_THROUGH]: '', [REPRICES]: '' })).to.have.keys(PASS_THROUGH, REPRICES);
    const core = { 'behaviour/easy%2E2/kind': 'retail', 'behaviour/easy%2E2/life_years': '2' };
    const capped = await faults({ ...core, 'behaviour/easy%2E2/core': '80' });
    expect(capped['behaviour/easy%2E2/core']).to.include("Basel's cap of 70");
    for (const curve of ['', '1y', '1y 4\n1y 5', '5 4', '1y 4,5', '1y 400'])
      expect(await faults({ curve }), curve).to.have.keys('curve');
    expect(await faults({ 'shocks/parallel': '2' })).to.have.keys('shocks/short', 'shocks/long');
    expect(await faults({ name: 'june' })).to.have.keys('name');
    expect(await faults({ name: 'no.points', cron: '@daily' })).to.have.keys('name');
  });

  it('fills the form in from a pack, and schedules that question', async () => {
    const { html } = await maker.get(to.page('risk', { like: 'june' }));
    expect(html).to.include('name="behaviour/bond/attrition"').and.not.include('name="behaviour/bond/core"');
    expect(html).to.include('1y 0\n10y 4.5').and.include('value="never" selected');
    const filled = { ...formOn(html, 'measure'), curve: FORM.curve, [REPRICES]: 'never' };
    expect(
      (await maker.post(to.page('risk'), { ...filled, name: 'monthly', cron: '0 2 1 * *' })).status,
    ).to.equal(303);
    expect((await api.get('/schedules')).body.data[0]).to.include({ schedule: 'monthly', cron: '0 2 1 * *' });
    const again = await maker.post(to.page('risk'), { ...filled, name: 'again' });
    expect(again.status).to.equal(303);
    const { body } = await until(async () => {
      const reply = await api.get('/risk-packs/again');
      return reply.status === 200 && reply;
    });
    expect({ ...body, name: 'june' }).to.eql((await api.get('/risk-packs/june')).body);
  });
});
