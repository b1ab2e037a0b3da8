import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { listGates } from '#src/postgres/gates/views.js';
import { readProducts } from '#src/postgres/parameters/product-views.js';
import { command, rows } from '../support/bank.js';
import { useConsole } from '../support/console.js';
import { forkOf, runOn } from '../support/forks.js';
import { approve, propose, proposePayment } from '../support/gates.js';
import { settle, settledBank } from '../support/stepping.js';
import { outcome } from '../support/web.js';

const BOOK = {
  start: '2026-04-01',
  time_zone: 'Europe/London',
  approvals: { settings: true, payments_over: '500' },
  market: { base: { '2026-01-01': '4' } },
  products: {
    saver: { rules: 'savings', rate: '7.9' },
    tracker: { rules: 'savings', rate: { tracks: 'base' } },
    loan: { rules: 'loan', rate: '5', term_months: 12 },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '2000' },
    { account: 'b', product: 'tracker' },
  ],
};

describe('what the console says of a request', () => {
  const { place, web, maker, checker } = useConsole(['maker', 'checker']);
  let bank;
  let to;
  beforeEach(async () => {
    bank = await settledBank(place.banks, BOOK, { until: '2026-04-01' });
    to = new Links(bank.name);
  });
  const BY_MAKER = { by: 'maker' };
  const proposeRate = (value, at) =>
    propose(bank, 'setting', { product: 'saver', key: 'rate', value, ...(at && { at }) }, BY_MAKER);
  const carriedOut = async (gate) => {
    const { result } = await approve(bank, await gate);
    await settle(bank);
    return result.cause_id;
  };
  const decide = (gate, intent, more) => checker.post(to.gate(gate), { do: 'resolve', intent, ...more });

  it('is what would happen now, and afterwards what did', async () => {
    const gate = await proposeRate('8.5', '2026-06-01');
    await carriedOut(proposeRate('12'));
    for (const path of [to.gate(gate), to.page('inbox')])
      expect(await checker.read(path)).to.include('saver rate 12.00% 8.50% 1 Jun 2026, 00:00');
    await carriedOut(gate);
    await carriedOut(proposeRate('3'));
    expect(await checker.read(to.gate(gate))).to.match(
      /approved by checker, and set.*What it did.*12.00% 8.50%/,
    );
  });

  it("tries an opening as it was proposed, though its holder's name is shown with it", async () => {
    await command(bank, 'customer', { customer: 'c1', name: 'Example Holder' });
    for (const [account, whose] of [
      ['car', { holders: ['c1'] }],
      ['van', { name: 'Example Holder' }],
    ]) {
      const gate = await propose(
        bank,
        'opening',
        { account, product: 'loan', amount: '1200', ...whose },
        BY_MAKER,
      );
      for (const path of [to.gate(gate), to.page('inbox')])
        expect(await checker.read(path))
          .to.include(`${account} instalment none 102.73 GBP`)
          .and.include('Name Example Holder')
          .and.not.include('would fail');
    }
  });

  it("gives a holiday's later instalment, and what it adds to the loan's cost", async () => {
    await carriedOut(propose(bank, 'opening', { account: 'car', product: 'loan', amount: '1200' }, BY_MAKER));
    const gate = await propose(
      bank,
      'action',
      { account: 'car', action: 'holiday', instalments: 2 },
      BY_MAKER,
    );
    for (const path of [to.gate(gate), to.page('inbox')])
      expect(await checker.read(path))
        .to.include('car instalment 102.73 GBP 123.80 GBP 1 Jul 2026, 00:00')
        .and.include('car total payable 1,232.84 GBP 1,238.00 GBP')
        .and.not.include(' 0.00 GBP');
    expect(await checker.read(to.gate(gate))).to.match(/Schedule before.*1 May 2026.*Schedule after.*123.80/);
    await approve(bank, gate);
    expect(await checker.read(to.gate(gate))).to.include('instalment 102.73 GBP nothing at its next date');
  });

  it('warns of an approval that would change nothing, or fail', async () => {
    await carriedOut(proposeRate('12', '2026-04-02'));
    const [stale, short] = [await proposeRate('8.5'), await proposePayment(bank, '2500')];
    await settle(bank, '2026-04-02');
    expect(await checker.read(to.gate(stale))).to.match(/12.00% 8.50%.*has changed since it was proposed/);
    expect(await checker.read(to.gate(short))).to.match(
      /Pay 2,500.00 GBP from a to b.*it would fail: a does not have/,
    );
  });

  it('gives a late approval the instant that it took effect, and a withdrawal the value that stays', async () => {
    const late = await proposeRate('1', '2026-04-02');
    await settle(bank, '2026-04-03');
    await carriedOut(late);
    expect(await checker.read(to.gate(late)))
      .to.include('7.90% 1.00% 3 Apr 2026, 00:00')
      .and.not.include('2 Apr');
    const setting = await carriedOut(proposeRate({ tracks: 'base', spread: '-0.5' }, '2026-06-01'));
    expect(await checker.read(to.gate(await propose(bank, 'withdrawal', { setting })))).to.include(
      'saver rate base − 0.5 points 1.00% 1 Jun 2026',
    );
  });

  it('is never that a rejected or unpaid one succeeded', async () => {
    const [rejected, unpaid] = [await proposePayment(bank), await proposePayment(bank, '9000')];
    await decide(rejected, 'reject');
    await decide(unpaid, 'approve');
    const pages = [
      to.gate(rejected),
      to.gate(unpaid),
      to.page('inbox'),
      to.page('events', { kind: 'proposal' }),
    ];
    const words = await Promise.all(pages.map(checker.read));
    expect(words[0]).to.include('rejected by checker');
    expect(words[1]).to.include('approved by checker, but not paid');
    expect(words[3]).to.match(/9,000.00 GBP .* failed .*600.00 GBP .* rejected/);
    expect(words.join()).not.to.match(/succeeded|insufficient_funds/);
  });

  it('shows an answer to the next checker, and says whether the loan was drawn', async () => {
    const lend = async (account) => {
      await command(bank, 'instance', {
        workflow: 'lending',
        account,
        product: 'loan',
        amount: '1500',
        linked_account: 'b',
      });
      return open();
    };
    const open = async () => (await listGates(bank, { status: 'open', limit: 1 })).data[0].id;
    const first = await lend('one');
    await decide(first, 'answer', { answer: 'payslips are missing' });
    expect(await checker.read(to.gate(first))).to.include('An answer decides nothing');
    for (const path of [to.gate(await open()), to.page('inbox')])
      expect(await checker.read(path)).to.match(/Lend 1,500.00 GBP.*checker answered: payslips are missing/);
    const [drawn, undrawn] = [await open(), await lend('two')];
    await decide(drawn, 'approve');
    await command(bank, 'freeze', { account: 'b' });
    await decide(undrawn, 'approve');
    expect(await checker.read(to.gate(drawn))).to.include('and the loan was drawn');
    expect(await checker.read(to.gate(undrawn))).to.match(/but the loan could not be drawn.*Account frozen/);
  });

  it('lets its maker alone find it and cancel it, wherever it shows', async () => {
    const [rate, payment] = [await proposeRate('2'), await proposePayment(bank, '600', { by: 'MAKER' })];
    expect(await maker.read(to.page('inbox'))).to.match(
      /Your requests.*600.00 GBP.*saver rate to 2.00%.*All gates/,
    );
    for (const path of [to.page('products'), to.product('saver'), to.account('a')])
      expect(await maker.read(path), path).to.match(/Awaiting approval.*Cancel the request/);
    const other = await web.as(bank, 'maker', 'other');
    expect(outcome(await other.post(`/gates/${rate}/cancellation`))).to.equal('403 forbidden');
    for (const gate of [rate, payment]) await maker.post(to.gate(gate), { do: 'cancel' });
    expect(await maker.read(to.gate(rate))).to.include('cancelled by maker');
    expect((await decide(payment, 'approve')).status).to.equal(409);
    expect(await rows(bank, "select from bank.events where status = 'waiting'")).to.eql([]);
  });

  it('shows a market rate that lies ahead, and withdraws it from the bank and its forks', async () => {
    const cause = await carriedOut(
      propose(bank, 'publication', { series: 'base', rate: '9', at: '2026-04-02' }),
    );
    expect(await maker.read(to.page('products'))).to.include('base from 2 Apr 2026, 12:00 Withdraw 9.00%');
    const { location } = await maker.post(to.page('products'), { do: 'withdraw', setting: cause });
    expect(await checker.read(location)).to.include('market base rate 9.00% 4.00%');
    await carriedOut(Number(location.split('/').at(-1)));
    const fork = await runOn(
      await forkOf(place.banks, bank, { market: { base: { shift: '1' } } }),
      '2026-04-03',
    );
    await settle(bank, '2026-04-03');
    const rateIn = async (each) =>
      (await readProducts(each)).find(({ product }) => product === 'tracker').rate;
    expect([await rateIn(bank), await rateIn(fork)]).to.eql(['4', '5']);
  });

  it('leaves no failure out of the inbox, and no failed delivery', async () => {
    for (let made = 0; made < 11; made += 1) await approve(bank, await proposePayment(bank, '9000'));
    await rows(
      bank,
      `insert into bank.outbox (cause_id, at, account, step, state, once, endpoint, type, data, error)
      values (1, now(), 'a', 'letter', 'failed', false, 'crm', 'letter', '{}', 'HTTP 500')`,
    );
    const { html } = await checker.get(to.page('inbox'));
    const [, more] = /href="([^"]+)">More that failed/.exec(html);
    const last = await checker.read(more);
    expect(last.match(/It was approved, but not paid/g)).to.have.length(1);
    expect(last).to.match(/letter for a was not delivered to crm .*HTTP 500 Send again Discard/);
    await checker.post(to.page('inbox'), { do: 'discard', id: '1' });
    expect(await checker.read(more)).not.to.include('Failed deliveries');
  });
});
