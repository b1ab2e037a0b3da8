import { expect } from 'chai';
import { verify } from '#src/postgres/audit/verify.js';
import { listPayments } from '#src/postgres/ledger/payment-views.js';
import { listOrders, readOrderView } from '#src/postgres/orders/orders.js';
import { readHolidayWarnings } from '#src/postgres/status/holiday-warnings.js';
import { command, rows } from '../support/bank.js';
import { follow, told } from '../support/changes.js';
import { column, expectVerified } from '../support/facts.js';
import { forkOf, runOn } from '../support/forks.js';
import { custom } from '../support/products.js';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { expectEqualToForks } from '../support/projections.js';
import { rebuilt, seenWith, settle, settledBank, useBanks } from '../support/stepping.js';

const BOOK = {
  start: '2027-01-01',
  end: '2027-01-02',
  products: {
    current: { rules: 'current', rate: '1', unpaid_fee: '5', monthly_fee: '1' },
    isa: { rules: 'savings', rate: '3', allowance: '100' },
  },
  accounts: [
    { account: 'a', product: 'current', balance: '100' },
    { account: 'b', product: 'isa' },
    { account: 'c', product: 'current', balance: '10' },
  ],
};

const order = (bank, more, request) =>
  command(
    bank,
    'standing_order',
    { from: 'a', to: 'b', amount: '10', first: '2027-01-04', every: '1 day', ...more },
    request,
  );

const paidTo = (bank, name) =>
  column(
    bank,
    `select booked_on || ' ' || step from bank.postings p join bank.accounts a on a.id = account_id
      where name = '${name}' and step like 'standing%' order by p.id`,
  );

const fussy = (throws) =>
  custom({
    name: 'fussy',
    prePosting() {
      if (throws) throw new Error('not today');
      return [];
    },
  });

describe('standing orders in a stored bank', () => {
  const place = useBanks({ plugins: [fussy(true)] });

  it('pay each date that a week of downtime missed, once and in order', async () => {
    let wall = Date.parse('2027-01-01T12:00Z');
    const banks = seenWith(place.banks, { wall: () => wall });
    const bank = await settledBank(banks, { ...BOOK, clock: 'wall', end: undefined });
    await order(bank, { first: '2027-01-02' });
    wall = Date.parse('2027-01-08T12:00Z');
    expect(await paidTo(await settle(bank), 'b')).to.eql(
      [1, 2, 3, 4, 5, 6, 7].map((number) => `2027-01-0${number + 1} standing_order.${number}`),
    );
    await expectVerified(bank);
  });

  it('make payments that are listed, told and reversed like any other, and tell of one that fails', async () => {
    const bank = await settledBank(place.banks, BOOK);
    const { id } = await order(bank, { amount: '60', count: 2, reference: 'rent', external_id: 'x' });
    await settle(bank, '2027-01-06');
    const changes = await follow(bank, ['payment.*', 'standing_order.*', 'fee.*'])();
    expect(told(changes, 'standing_order', 'amount', 'reference', 'due', 'code')).to.eql([
      `payment.made a ${id} 60.00 rent`,
      `standing_order.failed a ${id} 60.00 2027-01-05 insufficient_funds`,
      'fee.charged a 5.00',
    ]);
    const { data } = await listPayments(bank, { limit: 9, external_id: 'x' });
    await command(bank, 'reversal', { payment: data[0].id });
    // The reversal has given the allowance back.
    await command(bank, 'payment', { to: 'b', amount: '100' });
    expect(await readOrderView(bank, id)).to.include({ status: 'ended', next: null });
    await settle(bank, '2027-02-02');
    expect((await verify(bank, { recompute: true })).checks.filter(({ ok }) => !ok)).to.eql([]);

    await rows(
      bank,
      `update bank.events set data = (data::jsonb || '{"amount":"6.00"}')::json where id = ${id}`,
    );
    expect((await verify(bank)).checks.flatMap(({ ok, name }) => (ok ? [] : name))).to.eql([
      'standing_orders',
    ]);
  });

  it('are listed for both accounts, as skips, cancellations and closings leave them', async () => {
    const bank = await settledBank(place.banks, BOOK);
    const [skipped, cancelled] = [await order(bank, { amount: '500', retry_days: 5 }), await order(bank)];
    await order(bank, { from: null, to: 'c' });
    await order(bank, { from: 'b', to: 'c', first: '2027-03-01' });
    await settle(bank, '2027-01-04T15:00');
    await command(bank, 'standing_order_skip', { standing_order: skipped.id });
    await command(bank, 'standing_order_cancellation', { standing_order: cancelled.id });
    await command(bank, 'closing', { account: 'c', outside: true });
    const listed = async (filter) =>
      (await listOrders(bank, { limit: 9, ...filter })).data.map(({ status, next, retrying }) =>
        `${status} ${next} ${retrying}`.trim(),
      );
    expect(await listed({ account: 'b' })).to.eql([
      'ended null',
      'cancelled null',
      'active 2027-01-06 2027-01-04',
    ]);
    expect(await listed({ status: 'ended' })).to.have.length(2);
    expect(await paidTo(await settle(bank, '2027-01-08'), 'b')).to.have.length(1);
    await expectVerified(bank);
  });

  it("wait for a payee's rules to be mended in a simulation, and then pay once", async () => {
    const products = { ...BOOK.products, isa: { rules: 'fussy', rate: '0' } };
    const bank = await settledBank(place.banks, { ...BOOK, products });
    await order(bank, { count: 2 });
    expect(await paidTo(await settle(bank, '2027-01-09'), 'b')).to.eql([]);
    const mended = await settle(await rebuilt(bank, [fussy(false)]));
    expect(await paidTo(mended, 'b')).to.eql(['2027-01-04 standing_order.1', '2027-01-05 standing_order.2']);
  });

  it("pay the dates that a live account's block kept waiting, and give each its tries", async () => {
    let wall = Date.parse('2027-01-01T12:00Z');
    const products = { ...BOOK.products, current: { rules: 'fussy', rate: '0' } };
    const bank = await settledBank(seenWith(place.banks, { wall: () => wall }), {
      ...BOOK,
      products,
      clock: 'wall',
      end: undefined,
    });
    const { id } = await order(bank, { first: '2027-01-02', amount: '40' });
    wall = Date.parse('2027-01-04T12:00Z');
    const mended = await settle(await rebuilt(await settle(bank), [fussy(false)]));
    expect(await paidTo(mended, 'b')).to.eql(['2027-01-04 standing_order.1', '2027-01-04 standing_order.2']);
    expect(await readOrderView(mended, id)).to.deep.include({ next: '2027-01-05', retrying: ['2027-01-04'] });
    await expectVerified(mended);
  });

  it('move when a holiday is added, which also ends the warning of an unknown year', async () => {
    const bank = await settledBank(place.banks, { ...BOOK, holidays: ['2027-12-27'] });
    const { id } = await order(bank, { first: '2028-01-01', roll: 'following' });
    expect(await readHolidayWarnings(bank.database.pool, bank)).to.have.length(1);
    await command(bank, 'apply', { holidays: ['2028-01-03'] });
    expect((await readOrderView(await settle(bank), id)).next).to.equal('2028-01-04');
    expect(await readHolidayWarnings(bank.database.pool, bank)).to.eql([]);
  });

  it('run in a fork, and alike in a projection whose parts are single accounts', async () => {
    const banks = seenWith(place.banks, { shardSize: 1 });
    const bank = await settledBank(banks, BOOK);
    const { id } = await order(bank, { amount: '30', every: '1 week', roll: 'following' });
    await order(bank, { from: 'c', to: null, amount: '25', retry_days: 9 });
    await order(bank, { from: null, to: 'c', every: '2 days' });
    await settle(bank, '2027-01-05T09:00');

    const fork = await forkOf(banks, bank, {});
    await command(fork, 'standing_order_skip', { standing_order: id });
    await runOn(fork, '2027-01-19');
    expect(await paidTo(fork, 'b')).to.eql(['2027-01-18 standing_order.3']);
    await expectVerified(fork);

    await startProjections(banks);
    await expectEqualToForks(banks, bank, [{}], '2027-02-02');
  });
});
