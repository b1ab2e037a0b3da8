import { expect } from 'chai';
import { Links } from '#src/console/links.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { readStatement } from '#src/postgres/ledger/statement.js';
import { command } from '../support/bank.js';
import { faultsOn, formOn, unescaped, useConsole, wordsOf } from '../support/console.js';
import { settledBank } from '../support/stepping.js';

const BOOK = {
  start: '2026-01-02',
  end: '2026-02-10',
  products: {
    saver: { rules: 'savings', rate: '0' },
    bond: { rules: 'term_deposit', rate: '4', term_months: 12 },
    loan: { rules: 'loan', rate: '12', term_months: 12 },
  },
  accounts: [
    ...['card', 'split', 'payer'].map((account) => ({ account, product: 'saver', balance: '1000' })),
    ...['shop', 'empty', 'b'].map((account) => ({ account, product: 'saver' })),
    { account: 'dated', product: 'saver', rate: '3.65' },
    { account: 'paid', product: 'loan', balance: '1200', linked_account: 'payer' },
    { account: 'behind', product: 'loan', balance: '1200', linked_account: 'empty' },
  ],
};

describe('serving an account from the console', () => {
  const { place, maker } = useConsole();
  let bank;
  let to;
  before(async () => {
    bank = await settledBank(place.banks, BOOK);
    to = new Links(bank.name);
  });

  const balance = async (name) => (await readAccount(bank, name))?.balance;
  const preview = async (path, fields) =>
    wordsOf((await maker.post(path, { ...fields, ':preview': 'yes' })).html);
  const send = async (path, fields) => {
    const reply = await maker.post(path, fields);
    expect(reply.status, JSON.stringify(faultsOn(reply))).to.equal(303);
    return reply.location;
  };

  it('places, captures and voids a hold, and shows what is available against the balance', async () => {
    const placing = { do: 'hold', amount: '300', reference: 'Hotel' };
    expect(faultsOn(await maker.post(to.account('card'), placing))).to.have.keys('to');
    const hold = await send(to.account('card'), { ...placing, to: 'shop' });
    expect(await maker.read(to.account('card'))).to.match(
      /Balance 1,000.00.*Available 700.00.*Hotel shop .* 300.00/,
    );
    await send(hold, { do: 'capture', amount: '100' });
    expect(await maker.read(hold)).to.include('Still reserved 200.00 Captured 100.00');
    expect(await preview(hold, { do: 'void' })).to.include('card held 200.00 GBP 0.00 GBP');
    await send(hold, { do: 'void' });
    expect(await maker.read(hold))
      .to.include('voided')
      .and.not.include('Void the hold');
    expect(await maker.read(to.account('card'))).to.include('Available 900.00');
    expect(await balance('shop')).to.equal('100.00');
  });

  it('pays in legs, all or none, with each fault beside its own leg', async () => {
    const path = to.page('payment');
    const first = { do: 'pay_legs', from_1: 'split', to_1: 'b', amount_1: '£100' };
    const faults = async (more) => faultsOn(await maker.post(path, { ...first, ...more }));
    expect(await faults({ from_3: 'split', amount_3: '5' })).to.have.keys('to_3');
    expect(await faults({ from_3: 'split', to_3: 'b' })).to.eql({ amount_3: 'This is required.' });
    expect(await faults({ from_3: 'split', to_3: 'b', amount_3: '-5' })).to.have.keys('amount_3');
    const both = { ...first, from_3: 'split', to_outside_3: 'on' };
    expect((await maker.post(path, { ...both, amount_3: '901' })).status).to.equal(422);
    expect(await preview(path, { ...both, amount_3: '5' }))
      .to.include('split balance 1,000.00 GBP 895.00 GBP')
      .and.include('Leg 5');
    await send(path, { ...both, amount_3: '5' });
    expect([await balance('split'), await balance('b')]).to.eql(['895.00', '100.00']);
  });

  it('previews the interest that a value date brings, and takes money from outside only by choice', async () => {
    const paying = { do: 'pay_in', amount: '1000', value_date: '2026-01-22' };
    expect(faultsOn(await maker.post(to.account('dated'), paying))).to.have.keys('from');
    expect(await preview(to.account('dated'), { ...paying, outside: 'on' }))
      .to.include('0.00 GBP 1,001.00 GBP')
      .and.include('dated accrued 0.000000 GBP 0.900900 GBP');
    await send(to.account('dated'), { ...paying, outside: 'on' });
    expect(await balance('dated')).to.equal('1001.00');
  });

  it("shows a loan's schedule and arrears, and settles it for the figure shown", async () => {
    const path = to.page('loan', { id: 'behind' });
    expect(await maker.read(path))
      .to.include('Arrears 106.62 8 days past due')
      .and.include('Still owed, GBP')
      .and.include('2 Mar 2026 106.62');
    expect(faultsOn(await maker.get(`${path}&on=2026-01-05`)).on).to.include('be from 10 Feb 2026');
    const [, link] = /href="([^"#]*pay_in[^"#]*)/.exec((await maker.get(path)).html);
    const { amount } = formOn((await maker.get(unescaped(link))).html, 'pay_in');
    await send(to.account('behind'), { do: 'pay_in', amount, outside: 'on' });
    expect(await readAccount(bank, 'behind')).to.include({ status: 'closed', balance: '0.00' });
    expect(await maker.read(to.page('loan', { id: 'b' }))).to.include('b is not a loan');
  });

  it('says what a freeze stops, before it is made and after', async () => {
    await command(bank, 'opening', { account: 'iced', product: 'saver' });
    const path = to.account('iced');
    await send(path, { do: 'freeze', debits_only: 'on' });
    expect(await maker.read(path)).to.include(
      'Its freeze: no money out. Adjustments, captures and forced payments still pass',
    );
    expect(await preview(path, { do: 'freeze', legal: 'on' })).to.include(
      'iced freeze no money out legal, no money in or out',
    );
    await send(path, { do: 'freeze', legal: 'on' });
    expect(await maker.read(path)).to.include('Its freeze: legal, no money in or out. No adjustment');
    expect(await preview(path, { do: 'unfreeze' })).to.include('iced freeze legal, no money in or out none');
  });

  it('suggests the ledger accounts that an adjustment may name', async () => {
    expect((await maker.get(to.account('b'))).html)
      .to.include('<option value="waivers">')
      .and.not.include('<option value="transfers">');
  });

  it('does not say that nothing is owed on a loan that was written off', async () => {
    await command(bank, 'opening', { account: 'lost', product: 'loan', amount: '500' });
    await send(to.account('lost'), { do: 'act', action: 'write_off' });
    await send(to.account('lost'), { do: 'pay_in', amount: '120', outside: 'on' });
    await send(to.account('lost'), { do: 'act', action: 'waive', amount: '30' });
    expect(await maker.read(to.account('lost'))).to.include('120.00 recovered · 30.00 waived');
    expect(await maker.read(to.page('loan', { id: 'lost' })))
      .to.match(/Written off 500.00 120.00 recovered · 30.00 waived Settlement figure 350.00/)
      .and.not.match(/Owed Nothing|Still to pay/);
  });

  it('gives an instalment back from its posting', async () => {
    const { postings } = await readStatement(bank, 'paid', { limit: 10 });
    const path = to.posting(postings.find(({ step }) => step === 'instalment.1').id);
    await send(path, formOn((await maker.get(path)).html, 'reverse_instalment'));
    expect((await readAccount(bank, 'paid')).arrears).to.equal('106.62');
    expect(await balance('payer')).to.equal('1000.00');
  });

  it('opens a loan on the terms that were quoted, and pays it outside only by choice', async () => {
    const path = to.page('quote', { product: 'loan', amount: '2,400', term_months: 24, rate: '6%' });
    const [, first] = /First payment ([\d.]+)/.exec(await maker.read(path));
    expect(first).to.equal('106.37');
    const opening = { do: 'open_quoted', account: 'car' };
    expect(faultsOn(await maker.post(path, opening))).to.have.keys('linked_account');
    const plain = { do: 'open', account: 'car', product: 'loan', amount: '5' };
    expect(faultsOn(await maker.post(to.page('accounts'), plain))).to.have.keys('linked_account');
    expect((await maker.post(`${path}&opened=2026-03-01`, { ...opening, outside: 'on' })).status).to.equal(
      400,
    );
    await command(bank, 'opening', { account: 'buyer', product: 'saver' });
    const account = await send(path, { ...opening, linked_account: 'buyer' });
    expect(await maker.read(account)).to.match(/Rate 6.00%.*Next instalment 106.37/);
    expect(await balance('buyer')).to.equal('2400.00');
    const { html } = await maker.get(to.account('buyer'));
    expect(html).to.include('>Advance from car<');
    const [, cause] = /href="([^"]+)">opening \d+/.exec(html);
    expect(await maker.read(cause)).to.include('Opening of car opened');
  });

  it('opens a quoted deposit empty, and offers to pay its amount in', async () => {
    const path = to.page('quote', { product: 'bond', amount: '1000' });
    expect(await maker.read(path)).to.match(/AER 4.0\d%.*matures on 10 Feb 2027/);
    const account = await send(path, { do: 'open_quoted', account: 'nest' });
    expect(formOn((await maker.get(account)).html, 'pay_in').amount).to.equal('1000');
    expect(await balance('nest')).to.equal('0.00');
  });

  it("puts a quote's refusal beside its field", async () => {
    const faults = async (query) =>
      faultsOn(await maker.get(to.page('quote', { product: 'loan', amount: 5, ...query })));
    expect(await faults({ amount: '10,50' })).to.have.keys('amount');
    expect(await faults({ term_months: 'long' })).to.have.keys('term_months');
    expect((await maker.get(to.page('quote', { product: 'none' }))).status).to.equal(404);
  });
});
