import { expect } from 'chai';
import { z } from 'zod';
import { Links } from '#src/console/links.js';
import { consoleRouter } from '#src/console/router.js';
import { defineAction, defineProduct, post } from '#src/rules/index.js';
import { rows, runBank } from '../support/bank.js';
import { faultsOn, formOn, signedIn, wordsOf } from '../support/console.js';
import { queryOnce } from '../support/database.js';
import { balanceOf } from '../support/facts.js';
import { useWeb } from '../support/web.js';

const gifts = defineProduct({
  name: 'gifts',
  version: 1,
  parameters: () => ({}),
  day: () => [],
  actions: {
    give: defineAction({
      summary: 'Give a gift',
      input: (kinds) => ({
        each: kinds.amount,
        times: z.int(),
        on: kinds.day.optional(),
        doubled: z.boolean().default(true),
      }),
      run: (_facts, { each, times, doubled }) => [
        post({ step: 'gift', amount: each * BigInt(doubled ? 2 * times : times), ledgerAccount: 'waivers' }),
      ],
    }),
  },
});

const BOOK = {
  start: '2026-06-01',
  end: '2026-06-02',
  time_zone: 'America/New_York',
  approvals: { payments_over: '5000' },
  market: { base: { '2026-01-01': '4' } },
  products: {
    saver: { rules: 'savings', rate: '0' },
    loan: { rules: 'loan', rate: '12', term_months: 12 },
    gifts: { rules: 'gifts' },
  },
  accounts: [
    { account: 'a', product: 'saver', balance: '4000' },
    { account: 'b', product: 'saver' },
    { account: 'g', product: 'gifts' },
    { account: 'owed', product: 'loan', balance: '1200' },
  ],
};

describe("the console's forms", () => {
  const { fleet, web } = useWeb({ pages: consoleRouter, plugins: [gifts] });
  let bank;
  let to;
  let maker;
  beforeEach(async () => {
    bank = await runBank(fleet.banks, BOOK);
    to = new Links(bank.name);
    maker = await signedIn(web, 'maker');
  });
  const pay = (fields, headers) => maker.post(to.account('a'), { do: 'pay', to: 'b', ...fields }, headers);

  it('read an amount as people write it, and guess at none', async () => {
    for (const amount of ['1,000.00', '£1,000', '1 000'])
      expect((await pay({ amount })).status).to.equal(303);
    for (const amount of ['10,50', '1.000,00', '$5', '1,00'])
      expect(faultsOn(await pay({ amount })), amount).to.have.keys('amount');
    expect(await balanceOf(bank, 'b')).to.equal(300_000);
  });

  it("put a refusal beside its field, with no path and in the bank's zone", async () => {
    const set = async (fields) => faultsOn(await maker.post(to.product('saver'), { do: 'set', ...fields }));
    expect(faultsOn(await pay({ amount: '4,001' }))).to.eql({
      amount: 'a does not have that much available.',
    });
    expect(faultsOn(await pay({ amount: '1', to: 'bb' }))).to.eql({ to: 'There is no account bb.' });
    expect(faultsOn(await pay({ amount: '0' }))).to.eql({ amount: 'This must be more than zero.' });
    expect(await set({ key: 'rate', value: 'lots' })).to.eql({
      value: '"lots" is not a decimal number (from 2 Jun 2026).',
    });
    expect(await set({ key: 'raet', value: '1' })).to.have.keys('key');
    expect(await set({ key: 'rate', value: '1', at: '2026-05-01' })).to.eql({
      at: "The bank's clock is at 2 Jun 2026, 00:00, and nothing is backdated.",
    });
  });

  it('say once why they were refused, even where the page no longer has the form', async () => {
    const { html } = await maker.post(to.product('saver'), { do: 'withdraw', setting: '999' });
    expect(wordsOf(html).match(/Nothing was done. There is no setting 999./g)).to.have.length(1);
  });

  it('preview a result and leave no trace of it', async () => {
    const traces = () =>
      rows(
        bank,
        'select version, last_value, (select count(*) from bank.postings) from bank.bank_version, bank.events_id_seq',
      );
    const before = await traces();
    const preview = async (reply) => wordsOf((await reply).html);
    expect(await preview(pay({ amount: '1,500', ':preview': 'yes' })))
      .to.include('a balance 4,000.00 GBP 2,500.00 GBP At once')
      .and.include('b payment +1,500.00');
    expect(await preview(pay({ amount: '6000', ':preview': 'yes' }))).to.match(
      /would wait for a checker.*does not have that much/,
    );
    expect(faultsOn(await pay({ amount: '4500', ':preview': 'yes' }))).to.have.keys('amount');
    const holiday = { do: 'act', action: 'holiday', instalments: '1', ':preview': 'yes' };
    expect(await preview(maker.post(to.account('owed'), holiday))).to.match(
      /Schedule before.*Schedule after/,
    );
    expect(await traces()).to.eql(before);
  });

  it("give a plugin's action its boxes, its reading and its preview", async () => {
    const { html } = await maker.get(to.account('g'));
    expect(wordsOf(html)).to.include('Give a gift Each, GBP Times On Doubled Give Preview');
    expect(html).to.include('type="date" name="on"').and.include('name="doubled" checked');
    const give = (more) =>
      maker.post(to.account('g'), { do: 'act', action: 'give', each: '1,000', times: '2', ...more });
    expect(wordsOf((await give({ doubled: 'on', ':preview': 'yes' })).html)).to.include('g gift +4,000.00');
    expect(faultsOn(await give({ times: 'twice' }))).to.have.keys('times');
    await give();
    expect(await balanceOf(bank, 'g')).to.equal(200_000);
  });

  it('keep what was typed through an expired session and a wrong token, and act only when sent again', async () => {
    await queryOnce(fleet.url, 'update daybook.sessions set expires_at = now()');
    const typed = { amount: '12.50', reference: '"Rent" & <more>', copy: 'mine' };
    let reply = await pay(typed);
    for (const token of ['daybook_wrong', await web.token('maker')]) {
      expect([reply.status, reply.html.includes('daybook_wrong')]).to.eql([401, false]);
      reply = await maker.post(to.account('a'), { ...formOn(reply.html, 'pay'), ':token': token });
      expect(reply.html).not.to.include(token);
    }
    expect(wordsOf(reply.html)).to.include('Your session had ended, so this was not sent');
    expect(formOn(reply.html, 'pay')).to.include({ ...typed, to: 'b' });
    expect(await balanceOf(bank, 'b')).to.equal(0);
    await maker.post(to.account('a'), formOn(reply.html, 'pay'));
    expect(await balanceOf(bank, 'b')).to.equal(1250);
  });

  it('keep, and never act on, one from before a sign-in in another tab', async () => {
    const { html } = await pay({ amount: '7', csrf: 'earlier' }, { 'sec-fetch-site': 'same-origin' });
    expect(formOn(html, 'pay')).to.include({ amount: '7' });
    expect(await balanceOf(bank, 'b')).to.equal(0);
  });
});
