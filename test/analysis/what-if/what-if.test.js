import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { command, runBank } from '../../support/bank.js';
import { SMALL } from '../../support/forks.js';
import { typing } from '../../support/printed.js';
import { save } from '../../support/scenario-files.js';
import { until } from '../../support/waiting.js';
import { client, daybook, outcome, useWeb } from '../../support/web.js';

const CASH = { treasury: { cash_rate: '0' } };
const UP = { market: { base: { shift: '3.65' } } };

/** At rest on 30 January. `m` follows its product at a margin, and `o` has a rate of its own. */
const BOOK = {
  ...SMALL,
  products: {
    ...SMALL.products,
    flat: { rules: 'savings', rate: '3.65' },
    fixed: { rules: 'savings', rate: '1' },
  },
  accounts: [
    ...SMALL.accounts,
    { account: 'm', product: 'flat', balance: '10000', rate: { margin: '3.65' } },
    { account: 'o', product: 'fixed', balance: '10000', rate: '3.65' },
  ],
  settings: [{ at: '2026-02-02', product: 'flat', key: 'rate', value: '0' }],
  payments: [{ at: '2026-01-31T09:00', from: 'q', amount: '50000' }],
  end: '2026-03-01',
};

describe('a what-if', () => {
  const { fleet, web } = useWeb();
  let bank, api, root;
  const question = (changes, more) => ({
    for: '4d',
    variants: [{ name: 'base' }, { name: 'x', ...changes }],
    ...more,
  });
  const ask = (name, changes, more) => api.post('/what-ifs', { name, ...question(changes, more) });
  const run = (...words) => daybook({ DATABASE_URL: fleet.url }, ...words);

  async function answer(name, changes, more = CASH) {
    expect(outcome(await ask(name, changes, more))).to.equal('202');
    await until(async () => (await root.get(`/what-ifs/${name}`)).body.status !== 'running');
    return (await root.get(`/what-ifs/${name}/comparison`)).body;
  }

  before(async () => {
    await startProjections(fleet.banks);
    bank = await runBank(fleet.banks, BOOK, { until: '2026-01-30' });
    api = await web.as(bank, 'maker');
    root = client(`${web.url}/v1`, await web.token('maker'));
  });

  it('is refused, leaving nothing, if it moves a series with no cash rate or changes what reaches nobody', async () => {
    const unused = { policy: { spare: { tracks: 'base' } } };
    for (const [changes, more, cause] of [
      [UP, {}, 'x: moves a series, and the bank has no cash_rate'],
      [UP, { keep: true }, 'x: moves a series, and the bank has no cash_rate'],
      [
        { market: { bsae: { '2026-02-01': '6' } } },
        CASH,
        'x: market bsae: reaches no account and not the treasury',
      ],
      [{ products: { fixed: { rate: '5' } } }, {}, 'since every account has its own rate'],
      [{ products: { spare: { rules: 'savings', rate: '5' } } }, {}, 'since the product has no accounts'],
      [unused, {}, 'x: policy spare: reaches no account'],
      [{ generate: { payments_per_day: 100_000 } }, { keep: true, for: '90y' }, 'past the limit'],
    ])
      expect((await ask('refused', changes, more)).body.detail).to.include(cause);
    expect(
      [(await root.get('/what-ifs')).body.data, await fleet.banks.list()].map(({ length }) => length),
    ).to.eql([0, 1]);
  });

  it('says whom it reached, what was refused, and where its terms are not as they were given', async () => {
    const changes = {
      market: { base: { shift: '-5' } },
      settings: [{ at: '2026-01-01', product: 'flat', key: 'rate', value: '7.3' }],
      payments: [{ at: '2026-01-31T10:00', to: 'nobody', amount: '5' }],
    };
    const projected = await answer('frank', changes);
    const [, { fork, refusals }] = projected.banks;
    expect(fork.reached).to.eql({ accounts: 3, treasury: true });
    expect(fork.changes).to.include('product flat: rate 7.3 from 2026-01-30');
    expect(refusals.map(({ own, reason, count, amount }) => [own, reason, count, amount])).to.eql([
      [true, 'unknown_account', 1, '5.00'],
      [false, 'insufficient_funds', 1, '50000.00'],
    ]);
    expect(projected.notes.join('\n'))
      .to.include('In x, product flat rate is as given only until 2026-02-02')
      .and.include('In x, a rate of quick goes below zero, to -1.35% on 2026-01-30')
      .and.include('base refused: 1 payment of GBP 50,000.00 (insufficient_funds).');

    const kept = await answer('kept', changes, { ...CASH, keep: true });
    const unnamed = ({ banks, ...rest }) => ({
      ...rest,
      banks: banks.map((each) => ({ ...each, bank: '' })),
    });
    expect(unnamed(kept)).to.eql(unnamed(projected));
    const { code, stdout } = await run('what-ifs', 'show', 'frank');
    expect([code, stdout.includes('nobody')]).to.eql([1, true]);
  });

  it("explains a projected account as its kept fork's is explained", async () => {
    const told = async (name) => {
      const { postings } = (await root.get(`/what-ifs/${name}/why?variant=x&account=m&from=2026-01-30`)).body;
      return postings.map(({ value_date, amount, balance, interest, rates, causes }) => {
        const chains = rates.map(({ chain }) => chain.map((link) => [link.arithmetic, link.raised_by]));
        return { value_date, amount, balance, interest, chains, causes: causes.map(({ kind }) => kind) };
      });
    };
    const projected = await told('frank');
    expect(projected).to.eql(await told('kept'));
    expect(projected[0].interest.runs[0]).to.include({ rate: '10.95', days: 2 });
    const { stdout } = await run('why', 'm', '--what-if', 'frank', '--variant', 'x');
    expect(stdout).to.include('10,000.00 at 10.95% for 2 days');
    expect(stdout).not.to.match(/by null|1970/);
    expect(outcome(await root.get('/what-ifs/frank/why?variant=y&account=m'))).to.equal('400 invalid_input');
  });

  it('says who approved a projected loan, and names assumed behaviour in words', async () => {
    const lender = await runBank(fleet.banks, {
      start: '2026-01-29',
      end: '2026-01-30',
      accounts: [{ account: 'old', product: 'mortgage', balance: '100' }],
      staff: [{ name: 'underwriting', after: '2 days' }],
      workflows: [
        { at: '2026-01-29', workflow: 'lending', account: 'l', product: 'mortgage', amount: '9000' },
      ],
    });
    const variants = [{ name: 'x', behaviour: { mortgage: { prepayment: '10' } } }];
    const typed = typing(fleet);
    await typed(
      'what-if --workers 0 --name lent --bank',
      lender.name,
      save(JSON.stringify({ for: '3d', variants })),
    );
    const told = await typed('why l --what-if lent --variant x');
    await typed('what-ifs delete lent');
    await fleet.banks.drop(lender);
    expect(told).to.include('decision.1 of l, approved by underwriting');
    expect(told).to.include('caused by assumed behaviour of l (');
  });

  it('is listed, compared with any variant or bank, replaced under its name, and deleted with its banks', async () => {
    const listed = async () =>
      (await root.get('/what-ifs')).body.data.map(({ name, banks }) => [name, banks]);
    expect(await listed()).to.eql([
      ['frank', []],
      ['kept', ['kept.base', 'kept.x']],
    ]);
    const { banks } = (await root.get('/what-ifs/frank/comparison?baseline=x')).body;
    expect(banks.map(({ label }) => label)).to.eql(['x', 'base']);
    const across = (await root.get('/comparison?bank=kept.x&bank=frank.x')).body;
    expect(across.banks[1].total.difference.net_interest_income).to.equal('0.00');
    expect(across.notes.join()).not.to.include('different states');
    const tied = client(`${web.url}/v1`, await web.token('admin', { bank }));
    for (const path of ['/what-ifs', '/what-ifs/frank', '/comparison?bank=frank.x'])
      expect(outcome(await tied.get(path))).to.equal('403 forbidden');

    await ask('kept', {});
    expect(outcome(await root.post('/what-ifs/frank/delete'))).to.equal('200');
    expect([await listed(), (await fleet.banks.list()).length]).to.eql([[['kept', []]], 1]);
    expect(outcome(await root.get('/what-ifs/frank'))).to.equal('404 unknown_what_if');
  });

  it('never shows the figures of an earlier question, or of a bank that has since moved', async () => {
    const closing = async (changes) => (await answer('again', changes)).banks[1].total.closing_balance;
    const paying = (amount) => ({ payments: [{ at: '2026-02-02T10:00', to: 'o', amount }] });
    const first = Number(await closing(paying('100')));
    expect(Number(await closing(paying('300'))) - first).to.equal(200);
    await command(bank, 'payment', { to: 'o', amount: '1' });
    expect(Number(await closing(paying('300'))) - first).to.equal(201);
  });

  it('tells one question from another whatever its products are called', async () => {
    const paid = async (rate) => {
      const products = { notes: { rules: 'savings', rate } };
      const accounts = [{ account: 'n', product: 'notes', balance: '10000' }];
      const { banks } = await answer('again', { products, accounts });
      return banks[1].products.find(({ product }) => product === 'notes').interest_paid;
    };
    expect([await paid('3.65'), await paid('7.3')]).to.eql(['4.00', '8.00']);
  });

  it('runs a scenario again once its decimals have changed', async () => {
    const asked = (decimals) => {
      const file = JSON.stringify({ scenario: 'book.yaml', ...question(UP, CASH) });
      const book = JSON.stringify({ ...BOOK, name: 'fine', decimals, payments: [], end: '2026-01-30' });
      return run('what-if', save(file, { 'book.yaml': book }, 'fine.yaml'), '--workers', '0');
    };
    await asked(2);
    expect((await asked(3)).stdout).to.match(/\d\.\d{3}\b/);
  });

  it('keeps its banks when asked again without --keep, and says when one is missing or dropped', async () => {
    const asked = (changes, ...more) => {
      const file = JSON.stringify({ scenario: 'book.yaml', ...question(changes, CASH) });
      const book = JSON.stringify({ ...BOOK, name: 'staying', payments: [], end: '2026-01-30' });
      const path = save(file, { 'book.yaml': book }, 'stay.yaml');
      return run('what-if', path, '--workers', '0', ...more);
    };
    const kept = async () => (await fleet.banks.list()).filter(({ name }) => name.startsWith('stay.'));
    await asked(UP, '--keep');
    const forks = await kept();
    const again = await asked(UP);
    expect([again.code, forks.length], again.stderr).to.eql([0, 2]);
    expect((await kept()).map(({ id }) => id)).to.eql(forks.map(({ id }) => id));
    await fleet.banks.drop(forks.find(({ name }) => name === 'stay.x'));
    expect((await root.get('/what-ifs/stay')).body.status).to.equal('incomplete');
    expect((await asked({})).stderr).to.include('Dropped the bank stay.base');
    expect((await asked({})).stderr).to.include('daybook what-ifs delete stay');
  });

  it('keeps its banks when the same is asked again over HTTP, with or without keep', async () => {
    const asked = async (key, more) => {
      await api.post('/what-ifs', { name: 'same', ...question(UP, { ...CASH, ...more }) }, key);
      return (await fleet.banks.list()).filter(({ name }) => name.startsWith('same.')).map(({ id }) => id);
    };
    const first = await asked('first', { keep: true });
    expect(first).to.have.length(2);
    expect([await asked('second', { keep: true }), await asked('third')]).to.eql([first, first]);
  });

  it('says when changes come after its last day or move nothing, and when the days asked for are not its own', async () => {
    const { notes } = await answer('late', {
      settings: [{ at: '2027-01-01', product: 'flat', key: 'rate', value: '9' }],
      payments: [{ at: '2027-01-01', to: 'o', amount: '9' }],
    });
    expect(notes.join('\n'))
      .to.include('In x, all of the added settings are dated after 2026-02-02')
      .and.include('In x, all of the added payments are dated after 2026-02-02')
      .and.include('The changes make no difference in these days, in: x.');
    const { body } = await root.get('/what-ifs/late/comparison?from=2027-01-01');
    expect(JSON.stringify(body)).to.include('within the from and to').and.include('2026-01-30 to 2026-02-02');
  });

  it('takes 100 variants, or 12 that are kept', async () => {
    const variants = (length) => Array.from({ length }, (_, index) => ({ name: `v${index}` }));
    expect((await ask('many', {}, { variants: variants(100) })).body.variants).to.have.length(100);
    expect((await run('what-ifs', 'delete', 'many')).stdout).to.equal('Deleted many.\n');
    expect((await ask('many', {}, { variants: variants(101) })).body.detail).to.include('limit of 100');
    expect((await ask('many', {}, { variants: variants(13), keep: true })).body.detail).to.include(
      'limit of 12',
    );
  });

  it('runs its scenario in memory, and judges its changes there as for a stored bank', async () => {
    const count = (await fleet.banks.list()).length;
    const asked = (changes) => {
      const file = JSON.stringify({ scenario: 'book.yaml', ...question(changes, CASH) });
      const path = save(
        file,
        { 'book.yaml': JSON.stringify({ ...BOOK, payments: [], end: '2026-01-30' }) },
        'own.yaml',
      );
      return run('what-if', path, '--workers', '0');
    };
    const [good, bad] = await Promise.all([asked(UP), asked({ products: { fixed: { rate: '5' } } })]);
    expect(good.stdout, good.stderr).to.match(
      /reaches 2 accounts and the treasury$[^]*^quick .* -4\.00\nslow .* -3\.00$/m,
    );
    expect([bad.code, bad.stderr.includes('its own rate')]).to.eql([2, true]);
    expect(await fleet.banks.list()).to.have.length(count);
  });
});
