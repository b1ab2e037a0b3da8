import { execFile } from 'node:child_process';
import { inspect, promisify } from 'node:util';
import { expect } from 'chai';
import { forkBank } from '#src/analysis/fork/fork.js';
import { decode } from '#src/analysis/projection/encoding.js';
import { verify } from '#src/postgres/audit/verify.js';
import { openClient } from '#src/postgres/driver/pool.js';
import { advance, rows, runBank } from '../support/bank.js';
import { postgresTool } from '../support/postgres-tools.js';
import { save } from '../support/scenario-files.js';
import { until } from '../support/waiting.js';
import { daybook, outcome, SHOP, useWeb } from '../support/web.js';

const ids = ({ body }) => body.data.map(({ customer }) => customer);

describe('customers over HTTP', () => {
  const { fleet, web } = useWeb();

  async function open(scenario, ...customers) {
    const bank = await runBank(fleet.banks, { ...SHOP, ...scenario });
    const api = await web.as(bank);
    for (const customer of customers) await api.post('/customers', { customer, name: `Name of ${customer}` });
    return { bank, api };
  }

  async function resolve(bank, gate, intent = 'approve') {
    return (await (await web.as(bank, 'checker')).post(`/gates/${gate}/resolution`, { intent })).body;
  }

  /** The whole database as text, with what-ifs' snapshots unpacked. */
  async function everything() {
    const { stdout } = await promisify(execFile)(postgresTool('pg_dump'), [fleet.url], {
      maxBuffer: 2 ** 28,
    });
    const packed = await openClient(fleet.banks.host.database.spec);
    const { rows: stored } = await packed.query(`
      select frame as bytes from daybook.what_ifs union all select setup from daybook.what_if_variants
      union all select book from daybook.what_if_pieces union all select totals from daybook.what_if_runs where totals is not null`);
    await packed.end();
    const unpacked = stored.map(({ bytes }) =>
      inspect(decode(bytes), { depth: null, maxArrayLength: null, maxStringLength: null }),
    );
    return [stdout, ...unpacked].join('\n').toLowerCase();
  }

  it('are erased from the bank, its forks and its what-ifs, however their names came', async () => {
    const scenario = {
      approvals: { settings: true },
      products: { ...SHOP.products, loan: { rules: 'loan', rate: '5', term_months: 12 } },
      accounts: [
        ...SHOP.accounts,
        { account: 'row', product: 'saver', name: 'Secret Row' },
        { account: 'later', product: 'saver', name: 'Secret Later', opened: '2026-01-05' },
        { account: 'stays', product: 'saver', customer: 'kept', name: 'Still Here' },
      ],
      workflows: [
        {
          at: '2026-01-04',
          workflow: 'kyc',
          account: 'checked',
          product: 'saver',
          name: 'Secret Check',
          expire_after_days: 1,
        },
      ],
      commands: [
        {
          at: '2026-01-03',
          command: 'customer',
          customer: 'c2',
          name: 'Secret Staged',
          metadata: { mail: 'secret@' },
        },
        { at: '2026-01-03', command: 'open', account: 'told', product: 'saver', name: 'Secret Told' },
        { at: '2026-03-01', command: 'correct', customer: 'c2', name: 'Secret Ahead' },
      ],
    };
    const { bank, api } = await open(scenario);
    const first = { customer: 'c1', name: 'Secret First', metadata: { born: 'secret day' } };
    await api.post('/customers', first, 'key-1');
    await api.post('/customers/c1', { name: 'Secret Corrected' }, 'key-2');
    await api.post('/accounts', { account: 'held', product: 'saver', holders: ['c1'] }, 'key-3');
    await api.post('/accounts', { account: 'named', product: 'saver', name: 'Secret Named' }, 'key-4');
    const proposal = await api.post('/accounts', {
      account: 'asked',
      product: 'saver',
      rate: '1',
      name: 'Secret Asked',
    });
    expect((await api.get(`/gates/${proposal.body.gate.id}`)).body.payload.input.name).to.equal(
      'Secret Asked',
    );
    await api.post('/instances', {
      workflow: 'lending',
      account: 'lent',
      product: 'loan',
      amount: '9',
      name: 'Secret Lent',
    });
    await api.post('/instances', { workflow: 'kyc', customer: 'c1' });
    const checker = await web.as(bank, 'checker');
    const [question] = (await api.get('/gates?account=customer:c1')).body.data;
    const decide = async ({ id }) =>
      (await checker.post(`/gates/${id}/resolution`, { intent: 'reject' }, `gate-${id}`)).body.payload;
    expect((await decide(question)).details.name).to.equal('Secret Corrected');
    expect((await decide(proposal.body.gate)).input.name).to.equal('Secret Asked');
    const fork = await forkBank(fleet.banks, bank, 'copy');
    const second = await forkBank(fleet.banks, fork, 'copy of copy');
    expect((await (await web.as(second)).get('/accounts/held')).body.name).to.equal('Secret Corrected');
    expect(
      outcome(await api.post('/what-ifs', { name: 'ahead', for: '3m', variants: [{ name: 'base' }] })),
    ).to.match(/^20/);
    await advance(bank, '2026-01-06');
    for (const account of ['row', 'later', 'told', 'held', 'named'])
      expect(outcome(await api.post(`/accounts/${account}/close`, { outside: true })), account).to.equal(
        '200',
      );
    expect(await everything()).to.include('secret corrected');

    const everyone = ids(await api.get('/customers?search=secret'));
    expect(everyone).to.have.length(9);
    for (const customer of everyone) {
      const { gate } = (await api.post(`/customers/${customer}/erasure`)).body;
      expect((await resolve(bank, gate.id)).outcome, customer).to.equal('succeeded');
    }
    const left = await everything();
    expect(left.match(/.{0,80}secret.{0,40}/g)).to.equal(null);
    expect(left).to.include('still here');
    expect((await decide(question)).details).to.eql({ name: null, customer: 'c1' });
    expect((await api.post('/customers', first, 'key-1')).body).to.include({ name: null, metadata: null });
    expect((await api.get('/customers/c1')).body).to.include({ erased: true, name: null });
    expect(outcome(await api.post('/customers/c1', { name: 'Back' }))).to.equal('422 customer_erased');
    expect(outcome(await api.post('/accounts/a/holders', { holders: ['c1'] }))).to.equal(
      '422 customer_erased',
    );
    for (const each of [bank, fork]) expect((await verify(each)).ok).to.equal(true);
  });

  it('are not left in a fork that was being made as they were erased', async () => {
    const { bank, api } = await open({}, 'c1');
    const blocker = await openClient(bank.database.spec);
    await blocker.query(`begin; lock table ${bank.schema}.corrections`);
    const forking = forkBank(fleet.banks, bank, 'overtaken');
    const waits = `select from pg_locks where not granted and relation = '${bank.schema}.corrections'::regclass`;
    await until(async () => (await rows(bank, waits)).length > 0);
    expect(outcome(await api.post('/customers/c1/erasure'))).to.equal('200');
    await blocker.end();
    expect((await (await web.as(await forking)).get('/customers/c1')).body.name).to.equal(null);
  });

  it('are kept while they hold an open account, and for the years of retention after', async () => {
    const { api } = await open({ retain_years: 1, accounts: [] }, 'c1', 'c2', 'c3');
    const erase = async (customer) => outcome(await api.post(`/customers/${customer}/erasure`));
    await api.post('/accounts', { account: 'a', product: 'saver', holders: ['c1', 'c2'] });
    expect([await erase('c2'), await erase('c3'), await erase('c4')]).to.eql([
      '422 accounts_open',
      '200',
      '404 unknown_customer',
    ]);
    await api.post('/accounts/a/holders', { holders: ['c1'] });
    await api.post('/accounts/a/close');
    expect([await erase('c1'), await erase('c2')]).to.eql(['422 retention_period', '422 retention_period']);
    expect((await api.post('/customers/c1/erasure')).body.detail).to.include('until 2027-01-02');
  });

  it("give an app its home screen in one call, with a joint account on each holder's", async () => {
    const { api } = await open({}, 'c2');
    const made = await api.post('/customers', { customer: 'c1', name: 'One', metadata: { tier: 1 } });
    expect([made.status, made.body.name]).to.eql([201, 'One']);
    await api.post('/accounts', { account: 'own', product: 'saver', holders: ['c1'] });
    expect(outcome(await api.post('/accounts/a/holders', { holders: ['c2', 'c1'] }))).to.equal('200');
    await api.post('/holds', { account: 'a', amount: '30' }, 'hold');
    expect((await api.post('/customers/c1', { name: 'Uno' })).body).to.deep.include({
      name: 'Uno',
      metadata: { tier: 1 },
    });
    const { accounts } = (await api.get('/customers/c1')).body;
    expect(
      accounts.map(({ account, name, holders, balance, available }) => [
        account,
        name,
        holders,
        balance,
        available,
      ]),
    ).to.eql([
      ['a', 'Name of c2 & Uno', ['c2', 'c1'], '100.00', '70.00'],
      ['own', 'Uno', ['c1'], '0.00', '0.00'],
    ]);
    await api.post('/accounts/a/holders', { holders: ['c1'] });
    expect((await api.get('/customers/c2')).body.accounts).to.eql([]);
  });

  it('are told of in the feed of changes, by id alone', async () => {
    const { api } = await open({}, 'c1', 'c2');
    await api.post('/accounts/a/holders', { holders: ['c1'] });
    await api.post('/customers/c2', { name: 'Another' });
    await api.post('/customers/c2/erasure');
    expect((await api.post('/customers/c2/erasure')).status, 'a second erasure').to.equal(200);
    await api.post('/customers/c1', { name: 'Last' });
    const read = async () => (await api.get('/changes?type=customer.*,account.holders_changed')).body.data;
    await until(async () => (await read()).length >= 6);
    expect((await read()).map(({ type, data }) => [type, data])).to.eql([
      ['customer.added', { customer: 'c1' }],
      ['customer.added', { customer: 'c2' }],
      ['account.holders_changed', { holders: ['c1'] }],
      ['customer.corrected', { customer: 'c2' }],
      ['customer.erased', { customer: 'c2' }],
      ['customer.corrected', { customer: 'c1' }],
    ]);
  });

  it('refuse what names nobody, or somebody twice', async () => {
    const { api } = await open({}, 'c1');
    const opening = { account: 'new', product: 'saver' };
    const cases = [
      ['/customers', { customer: 'c1', name: 'Again' }, '409 customer_exists'],
      ['/customers', { customer: 'account:a', name: 'Taken' }, '400 invalid_input'],
      ['/customers', { customer: 'c2', name: ' ' }, '400 invalid_input'],
      ['/customers/c1', {}, '400 invalid_input'],
      ['/customers/c2', { name: 'Nobody' }, '404 unknown_customer'],
      ['/accounts', { ...opening, holders: ['c2'] }, '422 unknown_customer'],
      ['/accounts', { ...opening, holders: ['c1', 'c1'] }, '400 invalid_input'],
      ['/accounts', { ...opening, holders: ['c1'], name: 'Both' }, '400 invalid_input'],
      ['/accounts/a/holders', { holders: [] }, '400 invalid_input'],
      ['/accounts/new/holders', { holders: ['c1'] }, '404 unknown_account'],
      ['/instances', { workflow: 'kyc', customer: 'c2' }, '422 unknown_customer'],
      ['/instances', { workflow: 'kyc', account: 'a', product: 'saver', name: 'Late' }, '409 account_exists'],
    ];
    for (const [path, body, expected] of cases)
      expect(outcome(await api.post(path, body)), JSON.stringify(body)).to.equal(expected);
    expect(ids(await api.get('/customers'))).to.eql(['c1']);
  });

  it('are found by any part of a name or an id, in any case, in a bank and in its fork', async () => {
    const { bank, api } = await open({});
    const names = {
      'K-1': "Émile O'Hara",
      'k-2': 'ΟΔΟΣ 100%',
      z9: 'back\\slash & co',
      n: 'Zoë  O’Neil-Weiß',
    };
    for (const [customer, name] of Object.entries(names)) await api.post('/customers', { customer, name });
    const expected = {
      'k-': 'K-1 k-2',
      émi: 'K-1',
      "LE o'h": 'K-1',
      οδος: 'k-2',
      '%': 'k-2',
      _: '',
      'K\\S': 'z9',
      9: 'z9',
      CO: 'z9',
      '1 é': '',
      'h & c': 'z9',
      emile: 'K-1',
      'o’hara': 'K-1',
      "zoe o'neil": 'n',
      WEISS: 'n',
    };
    for (const each of [api, await web.as(await forkBank(fleet.banks, bank, 'searched'))])
      for (const [search, found] of Object.entries(expected))
        expect(
          ids(await each.get(`/customers?${new URLSearchParams({ search })}`)).join(' '),
          search,
        ).to.equal(found);
    const page = await api.get('/customers?search=k-&limit=1');
    expect(ids(await api.get(`/customers?search=k-&after=${page.body.next}`))).to.eql(['k-2']);
  });

  it('must pass KYC before they hold an account, where the bank requires it', async () => {
    const { bank, api } = await open({ require_kyc: true }, 'c1', 'c2');
    const opening = async (more) =>
      outcome(await api.post('/accounts', { account: 'new', product: 'saver', ...more }));
    const check = async (input, intent) => {
      expect(outcome(await api.post('/instances', { workflow: 'kyc', ...input }))).to.equal('201');
      const [gate] = (await api.get('/gates?status=open')).body.data;
      expect(gate.payload.details).to.include({
        customer: input.customer,
        name: `Name of ${input.customer}`,
      });
      await resolve(bank, gate.id, intent);
      await until(async () => (await api.get('/instances?running=true')).body.data.length === 0);
      return (await api.get(`/customers/${input.customer}`)).body.verified;
    };
    for (const more of [{}, { name: 'Unchecked' }, { holders: ['c1'] }])
      expect(await opening(more)).to.equal('422 kyc_required');
    expect(await check({ customer: 'c1' }, 'reject')).to.equal(false);
    expect(await check({ customer: 'c1' }, 'approve')).to.equal(true);
    expect(await opening({ holders: ['c1'] })).to.equal('201');
    expect(outcome(await api.post('/accounts/new/holders', { holders: ['c1', 'c2'] }))).to.equal(
      '422 kyc_required',
    );
    expect(await check({ customer: 'c2', account: 'own', product: 'saver' }, 'approve')).to.equal(true);
    expect((await api.get('/accounts/own')).body).to.deep.include({ status: 'open', holders: ['c2'] });
    const checks = async () => (await api.get('/changes?type=customer.checked')).body.data;
    await until(async () => (await checks()).length === 3);
    expect((await checks()).map(({ data }) => data)).to.eql([
      { customer: 'c1', verified: false },
      { customer: 'c1', verified: true },
      { customer: 'c2', verified: true },
    ]);
    expect((await verify(bank)).ok).to.equal(true);
  });

  it('are held to the retention and the KYC that are applied to a running bank, once approved', async () => {
    const { bank, api } = await open({ approvals: { settings: true } }, 'c1');
    const opening = async (account, client = api) =>
      outcome(await client.post('/accounts', { account, product: 'saver', holders: ['c1'] }));
    const file = save('retain_years: 2\nrequire_kyc: true');
    const apply = async (...more) =>
      JSON.parse(
        (await daybook({ DATABASE_URL: fleet.url }, 'apply', file, '--bank', bank.name, '--json', ...more))
          .stdout,
      );
    const { gate } = await apply();
    expect(await opening('early')).to.equal('201');
    const { payload } = await resolve(bank, gate.id);
    expect(payload.changes.map(({ key, before, after }) => [key, before, after])).to.eql([
      ['retain_years', 0, 2],
      ['require_kyc', false, true],
    ]);
    expect(await opening('late')).to.equal('422 kyc_required');
    expect((await api.post('/apply/dry-run', { retain_years: '2', require_kyc: true })).body.changes).to.eql(
      [],
    );
    expect(outcome(await api.post('/apply', { retain_years: -1 }))).to.equal('400 invalid_input');
    await api.post('/accounts/early/close');
    expect((await api.post('/customers/c1/erasure')).body.detail).to.include('until 2028-01-02');
    const fork = await forkBank(fleet.banks, bank, 'stricter');
    expect(await opening('late', await web.as(fork))).to.equal('422 kyc_required');
    expect((await verify(bank)).ok).to.equal(true);
  });

  it('have a certificate of interest that shares a joint account to the penny, among those who held it then', async () => {
    // 3.65% of 1,001.00 is 0.1001 a day: 1.20 for the last 12 days of March, and 3.00 for April.
    const saver = { product: 'saver', balance: '1001' };
    const { bank, api } = await open({
      start: '2026-03-20',
      end: '2026-06-02',
      products: { saver: { rules: 'savings', rate: '3.65' } },
      accounts: [
        { ...saver, account: 'a', customer: 'c1', name: '=One' },
        { ...saver, account: 'b', customer: 'c2' },
      ],
      commands: [{ at: '2026-05-01', command: 'holders', account: 'a', holders: ['c2', 'c1'] }],
    });
    const posted = (await api.get('/accounts/a/statement?from=2026-04-01')).body.postings.map(
      ({ amount }) => amount,
    );
    expect(posted).to.eql(['1.20', '3.00', '3.12']);
    const paid = async (query) =>
      (await api.get(`/reports/interest?${query}`)).body.data.map((each) => each.interest_paid);
    expect(await paid('tax_year=2025')).to.eql(['1.20', '1.20']);
    expect(await paid('tax_year=2026')).to.eql(['4.56', '7.68']);
    expect(await paid('tax_year=2026&starts=01-01&customer=c1')).to.eql(['5.76']);
    expect(outcome(await api.get('/reports/interest?tax_year=2026&customer=c3'))).to.equal(
      '404 unknown_customer',
    );
    const { stdout } = await daybook(
      { DATABASE_URL: fleet.url },
      ...`report interest --tax-year 2026 --format csv --bank ${bank.name}`.split(' '),
    );
    expect(stdout).to.include("c1,'=One,2026-04-06,2027-04-05,4.56,0.00");
  });
});
