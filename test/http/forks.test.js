import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { halt, runBank } from '../support/bank.js';
import { SMALL } from '../support/forks.js';
import { save } from '../support/scenario-files.js';
import { client, daybook, outcome, useWeb } from '../support/web.js';

describe('forks and comparisons', () => {
  const { fleet, web } = useWeb();
  let bank, api, root;

  before(async () => {
    bank = await runBank(fleet.banks, SMALL);
    api = await web.as(bank, 'maker');
    root = client(`${web.url}/v1`, await web.token('maker'));
  });

  it('are made, advanced and compared over HTTP, and a repeated request makes nothing more', async () => {
    const asked = { name: 'up', changes: { market: { base: { shift: '3.65' } } } };
    const first = await api.post('/forks', asked, 'key');
    expect([first.status, first.body]).to.eql([
      201,
      {
        bank: 'up',
        source: bank.name,
        at: '2026-01-30T00:00:00.000Z',
        balance_sheet: 'run_off',
        changes: ['market base: +365 basis points'],
      },
    ]);
    expect((await api.post('/forks', asked, 'key')).body).to.eql(first.body);
    expect(outcome(await api.post('/forks', { name: 'other' }, 'key'))).to.equal(
      '422 idempotency_key_reused',
    );
    expect(outcome(await api.post('/forks', asked))).to.equal('409 bank_exists');
    expect(outcome(await root.post('/banks/up/clock/advance', { until: '2026-01-31' }))).to.equal('202');
    const { body } = await api.post('/what-ifs', {
      name: 'set',
      for: '1d',
      keep: true,
      variants: [{ name: 'base' }],
    });
    expect(body).to.deep.include({ banks: ['set.base'], until: '2026-01-31T00:00:00.000Z' });
    for (const name of ['up', 'set.base']) await halt(await fleet.banks.find(name));
    const query = '?bank=set.base&bank=up';
    expect(
      (await root.get(`/comparison${query}`)).body.banks[1].total.difference.net_interest_income,
    ).to.equal('-1.00');
    expect((await root.get(`/comparison.csv${query}`)).body).to.contain('up,GBP,run_off,2026-01,1,quick,');
    expect((await root.get(`/comparison.html${query}`)).body).to.contain('<svg');
  });

  it('never read a path that a request names', async () => {
    const rates = join(dirname(save({}, { 'rates.csv': 'date,rate\n2026-02-01,9\n' })), 'rates.csv');
    const market = { base: rates };
    for (const [path, body] of [
      ['/forks', { name: 'read', changes: { market } }],
      ['/what-ifs', { name: 'read', for: '1d', variants: [{ name: 'a', market }] }],
    ]) {
      expect((await api.post(path, body)).body.detail).to.contain('no file may be named');
    }
    expect(
      outcome(
        await api.post('/what-ifs', { name: 'read', for: '1d', scenario: rates, variants: [{ name: 'a' }] }),
      ),
    ).to.equal('400 invalid_input');
  });

  it('take a token for one bank to no other', async () => {
    const tied = client(`${web.url}/v1`, await web.token('admin', { bank }));
    for (const path of ['forks', 'what-ifs'])
      expect(outcome(await tied.post(`/banks/${bank.name}/${path}`, { name: 'mine' }))).to.equal(
        '403 forbidden',
      );
    for (const other of ['up', 'nowhere'])
      expect(outcome(await tied.get(`/comparison?bank=${bank.name}&bank=${other}`))).to.equal(
        '403 forbidden',
      );
    expect(outcome(await tied.get(`/comparison?bank=${bank.name}`))).to.equal('200');
  });

  it('come from one command, which runs the scenario, reads files beside its own, and writes a page', async () => {
    const variants = {
      scenario: 'source.yaml',
      for: '2d',
      treasury: { cash_rate: '0' },
      variants: [{ name: 'base' }, { name: 'zero', market: { base: 'rates.csv' } }],
    };
    const files = { 'source.yaml': JSON.stringify(SMALL), 'rates.csv': 'date,rate\n2026-01-30,0\n' };
    const path = save(JSON.stringify(variants), files, 'cases.yaml');
    const page = join(dirname(path), 'board.html');
    const { code, stdout, stderr } = await daybook(
      { DATABASE_URL: fleet.url },
      'what-if',
      path,
      '--keep',
      '--workers',
      '0',
      '--output',
      page,
    );
    expect(code, stderr).to.equal(0);
    expect(stdout).to.match(
      /^zero +run-off +GBP +0\.00 +\+4\.00 +\+100\.0% +market base: a new path; .* reaches 2 accounts and the treasury$/m,
    );
    expect(readFileSync(page, 'utf8')).to.contain('+100.0%');
  });
});
