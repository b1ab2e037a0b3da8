import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { runBank } from '../../support/bank.js';
import { typing } from '../../support/printed.js';
import { FIRST_DAY } from '../../support/risk.js';
import { save } from '../../support/scenario-files.js';
import { failureOf, until } from '../../support/waiting.js';
import { client, outcome, useWeb } from '../../support/web.js';

const BOOK = {
  ...FIRST_DAY,
  products: { bond: { rules: 'term_deposit', rate: '5', term_months: 6, apply: 'maturity' } },
  accounts: [{ account: 'b', product: 'bond', balance: '36500' }],
};

const FILE = { curve: { '1y': '0' } };

describe('a risk pack', () => {
  const { fleet, web } = useWeb();
  const typed = typing(fleet);
  let bank, api, root;

  before(async () => {
    await startProjections(fleet.banks);
    bank = await runBank(fleet.banks, BOOK);
    api = await web.as(bank, 'maker');
    root = client(`${web.url}/v1`, await web.token('maker'));
  });

  it('is asked for over HTTP, and leads from a figure to its accounts, their flows and why', async () => {
    expect(outcome(await api.post('/risk-packs', { name: 'asked', ...FILE }))).to.equal('202');
    await until(async () => (await root.get('/risk-packs')).body.data[0].status !== 'running');
    expect((await root.get('/risk-packs/asked')).body.eve.base).to.equal('-905.00');
    const { data } = (await root.get('/risk-packs/asked/accounts?figure=gap&bucket=3m-6m')).body;
    expect(data).to.have.length(1);
    expect(data[0]).to.include({ account: 'b', rate: '5', reprices: '2026-07-01', amount: '-36500.00' });
    const flows = (await root.get('/risk-packs/asked/flows?account=b')).body.data;
    expect(flows.map(({ days, interest }) => [days, interest])).to.eql([[181, '-905.00']]);
    const why = await root.get('/what-ifs/asked/why?variant=parallel_up&account=b');
    expect(why.body.postings[0].amount).to.equal('905.00');

    expect((await root.get('/risk-packs/asked/accounts?figure=gap&side=asset')).body.accounts).to.equal(0);
    const headers = { authorization: `Bearer ${await web.token('viewer')}` };
    const saved = async (ending) =>
      (await fetch(`${web.url}/v1/risk-packs/asked.${ending}`, { headers })).text();
    expect(await saved('html')).to.contain('Repricing gap');
    expect(await saved('xlsx')).to.match(/^PK/);

    expect(outcome(await root.get('/risk-packs/asked/flows?account=c'))).to.equal('404 unknown_account');
    expect(outcome(await root.get('/risk-packs/asked/accounts?bucket=3m-6m'))).to.match(/^400/);
    expect(outcome(await root.get('/risk-packs/other'))).to.equal('404 unknown_risk_pack');
    expect(outcome(await api.post('/risk-packs', { name: 'filed', curve: 'curve.csv' }))).to.match(/^400/);
    expect(outcome(await api.post('/risk-packs', { name: 'asked.html', ...FILE }))).to.match(/^400/);
  });

  it('never replaces a what-if of its name', async () => {
    await api.post('/what-ifs', { name: 'taken', for: '2d', variants: [{ name: 'base' }] });
    expect(outcome(await api.post('/risk-packs', { name: 'taken', ...FILE }))).to.equal('409 what_if_exists');
  });

  it('is neither listed as a what-if nor replaced by one, and is cancelled and deleted by its own name', async () => {
    const names = async (path) => (await root.get(path)).body.data.map(({ name }) => name);
    expect(await names('/what-ifs')).to.eql(['taken']);
    for (const keep of [false, true]) {
      const asked = { name: 'asked', for: '2d', keep, variants: [{ name: 'base' }] };
      expect(outcome(await api.post('/what-ifs', asked))).to.equal('409 what_if_exists');
    }
    expect(outcome(await root.post('/risk-packs/taken/delete'))).to.equal('404 unknown_risk_pack');
    for (const verb of ['cancel', 'delete'])
      expect(outcome(await root.post(`/what-ifs/asked/${verb}`))).to.equal('404 unknown_what_if');
    expect((await failureOf(typed('compare taken'))).message).to.contain('variants, as taken.base');
    expect((await root.post('/risk-packs/asked/cancel')).body.status).to.equal('done');
    expect(await names('/risk-packs')).to.eql(['asked']);
    expect(await typed('risk-packs delete asked')).to.contain('Deleted asked.');
    expect(await names('/risk-packs')).to.eql([]);
  });

  it('is printed and written by the command line, and shown again', async () => {
    const path = save(JSON.stringify({ bank: bank.name, ...FILE }), {}, 'typed.yaml');
    const [json, csv] = ['pack.json', 'flows.csv'].map((name) => join(dirname(path), name));
    const printed = await typed('risk --json --workers 0', path, '--output', json, '--cashflows', csv);
    expect(JSON.parse(readFileSync(json, 'utf8'))).to.eql(JSON.parse(printed));
    expect(readFileSync(csv, 'utf8').split('\n')[1]).to.match(
      /^b,bond,liability,2026-07-01,181,3m-6m,-36500.00,-905.00,-37405.00,/,
    );
    expect(await typed('risk-packs show typed --json')).to.equal(printed);
    expect(await typed('risk-packs accounts typed --shock parallel_up')).to.match(
      /b +bond +liability +5 +2026-07-01/,
    );
    expect((await failureOf(typed('risk-packs accounts typed --limit 1001'))).message).to.contain(
      '1 to 1000',
    );
    expect(await typed('risk-packs flows typed b --contractual')).to.contain('-37,405.00');
    expect((await failureOf(typed('risk', path, '--cashflows', json))).message).to.contain(
      'must end in .csv',
    );
  });

  it('is scheduled with a copy of its curve, and stored with each run', async () => {
    const path = save(JSON.stringify({ bank: bank.name, curve: 'curve.csv' }), {
      'curve.csv': 'tenor,rate\n1y,4\n10y,4.5\n',
    });
    await typed('schedule add nightly --cron', '0 3 29 2 *', path);
    const pack = JSON.parse(await typed('schedule run nightly --json --workers 0'));
    expect(pack).to.include({ name: 'nightly.1', as_of: '2026-01-01' });
    expect(pack.curve.source).to.equal('curve.csv');
    expect((await root.get('/schedules/nightly/runs/1')).body.pack).to.eql(pack);
    const wrong = {
      schedule: 'wrong',
      cron: '@daily',
      bank: bank.name,
      risk: { ...FILE, behaviour: { bnod: {} } },
    };
    expect(outcome(await root.post('/schedules', wrong))).to.match(/^400/);
  });
});
