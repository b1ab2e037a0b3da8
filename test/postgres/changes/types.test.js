import { expect } from 'chai';
import { resolveGate } from '#src/gates/decisions.js';
import { command } from '../../support/bank.js';
import { follow, told } from '../../support/changes.js';
import { approve, CHECKER, gatedBank, proposePayment } from '../../support/gates.js';
import { settle, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

const PRODUCTS = {
  saver: { rules: 'savings', rate: '0' },
  slow: { rules: 'notice', rate: '0', notice_days: 1 },
  loan: { rules: 'loan', rate: '0', term_months: 2, late_fee: '5' },
};

describe('the types of change', () => {
  const place = useBanks();

  /** At rest on 1 January, with 100.00 in `a` and nothing in `b`. `news` gives what follows. */
  async function shop(keys = {}) {
    const accounts = [
      { account: 'a', product: 'saver', balance: '100' },
      { account: 'b', product: 'saver' },
    ];
    const scenario = { ...keys, products: { ...PRODUCTS, ...keys.products }, accounts };
    const bank = await settledBank(place.banks, scenario, { until: '2026-01-01' });
    const news = follow(bank);
    await news();
    return { bank, news, send: (kind, input) => command(bank, kind, input) };
  }

  it("tell an account's life in order, and nothing of what was refused or changed nothing", async () => {
    const { news, send } = await shop();
    const { cause_id } = await send('opening', { account: 'c', product: 'saver' });
    await send('payment', { to: 'c', amount: '5' });
    await failureOf(send('payment', { from: 'c', amount: '6' }));
    await failureOf(send('opening', { account: 'd', product: 'saver', amount: '1' }));
    await send('freeze', { account: 'c', debits_only: true, reason: 'A private matter' });
    await send('freeze', { account: 'c', debits_only: true });
    await send('unfreeze', { account: 'c' });
    await send('adjustment', { account: 'c', amount: '1', ledger_account: 'waivers', reason: 'Goodwill' });
    await send('closing', { account: 'c', to: 'b' });
    const changes = await news();
    expect(told(changes, 'amount', 'to', 'debits_only')).to.eql([
      'account.opened c',
      'payment.made c 5.00 c',
      'account.frozen c true',
      'account.unfrozen c',
      'adjustment.posted c 1.00',
      'transfer.made c 6.00 b',
      'account.closed c',
    ]);
    expect(changes[0]).to.include({ cause_id, at: '2026-01-01T00:00:00.000Z' });
    expect(JSON.stringify(changes)).not.to.contain('private');
  });

  it('give one for a payment, whatever its sides or legs, and leave it as it was once it is reversed', async () => {
    const { bank, news, send } = await shop();
    // This account's name is also the end of a leg's step.
    await send('opening', { account: '0', product: 'saver' });
    const plain = await send('payment', {
      from: 'a',
      to: 'b',
      amount: '10',
      reference: 'Rent',
      external_id: 'x',
    });
    const legs = [
      { from: 'a', to: '0', amount: '2' },
      { from: '0', amount: '1' },
    ];
    const split = await send('payment', { legs });
    const before = await news();
    await send('reversal', { payment: plain.id, amount: '4' });
    await send('reversal', { payment: split.id });
    expect(told(before.slice(1), 'amount')).to.eql(['payment.made a 10.00', 'payment.made a 3.00']);
    expect(before[1].data).to.eql({
      payment: plain.id,
      from: 'a',
      to: 'b',
      amount: '10.00',
      reference: 'Rent',
      external_id: 'x',
    });
    expect(told(await news(), 'amount', 'reverses')).to.eql([
      `payment.reversed b 4.00 ${plain.id}`,
      `payment.reversed 0 3.00 ${split.id}`,
    ]);
    expect(await follow(bank)()).to.include.deep.members(before);
  });

  it('say that a deferred payment is made only when its money moves, or else that it failed', async () => {
    const { bank, news, send } = await shop();
    await send('opening', { account: 'n', product: 'slow' });
    await send('payment', { to: 'n', amount: '10' });
    await news();
    await send('payment', { from: 'n', to: 'a', amount: '3' });
    await send('payment', { from: 'n', to: 'b', amount: '4' });
    await send('closing', { account: 'b' });
    await settle(bank, '2026-01-03');
    expect(told(await news(), 'amount', 'code')).to.eql([
      'payment.deferred n 3.00',
      'payment.deferred n 4.00',
      'account.closed b',
      'payment.made n 3.00',
      'payment.failed n 4.00 account_closed',
    ]);
  });

  it('end each hold once, after the payment that captured it', async () => {
    const { bank, news, send } = await shop();
    const place = async (amount) =>
      (await send('hold', { account: 'a', amount, expires_at: '2026-01-02T12:00' })).id;
    const [captured, voided] = [await place('10'), await place('20'), await place('30')];
    await send('capture', { hold: captured, amount: '4', final: false });
    await send('capture', { hold: captured });
    await send('void', { hold: voided });
    await send('capture', { hold: voided, force: true });
    await settle(bank, '2026-01-03');
    expect(told(await news(), 'amount', 'status')).to.eql([
      'hold.placed a 10.00',
      'hold.placed a 20.00',
      'hold.placed a 30.00',
      'payment.made a 4.00',
      'hold.changed a 10.00',
      'payment.made a 6.00',
      'hold.ended a 10.00 captured',
      'hold.ended a 20.00 voided',
      'payment.made a 20.00',
      'hold.ended a 30.00 expired',
    ]);
  });

  it('follow each instalment, whether it is collected, missed, paid late or paid ahead', async () => {
    const { bank, news, send } = await shop();
    const awaited = { product: 'loan', amount: '20', collection: 'awaited', grace_days: 0 };
    await send('opening', { account: 'collected', product: 'loan', amount: '20', linked_account: 'a' });
    await send('opening', { account: 'early', ...awaited });
    await send('opening', { account: 'late', ...awaited });
    await send('payment', { to: 'early', amount: '10' });
    await settle(bank, '2026-02-02');
    await send('payment', { to: 'late', amount: '4' });
    await send('payment', { from: 'a', to: 'late', amount: '6' });
    await settle(bank, '2026-03-01');
    const changes = await news();
    const of = (loan) =>
      told(
        changes.filter(({ account }) => account === loan),
        'amount',
        'due',
        'from',
      );
    expect(of('collected')).to.eql([
      'account.opened collected',
      'transfer.made collected 20.00 collected',
      'instalment.paid collected 10.00 2026-02-01 a',
      'instalment.paid collected 10.00 2026-03-01 a',
      'account.closed collected',
    ]);
    expect(of('early').slice(2, 4)).to.eql([
      'payment.made early 10.00',
      'instalment.paid early 10.00 2026-02-01',
    ]);
    expect(of('late').slice(2, 6)).to.eql([
      'instalment.missed late 10.00 2026-02-01',
      'fee.charged late 5.00',
      'payment.made late 4.00',
      'instalment.paid late 6.00 2026-02-01 a',
    ]);
    expect(of('a')).to.eql(['payment.made a 6.00 a']);
  });

  it('tell of an instalment that a back-dated payment clears, and of none twice', async () => {
    const { bank, news, send } = await shop();
    await send('opening', {
      account: 'l',
      product: 'loan',
      amount: '20',
      collection: 'awaited',
      grace_days: 0,
    });
    await settle(bank, '2026-02-05');
    await news();
    await send('payment', { to: 'l', amount: '10', value_date: '2026-02-03' });
    await send('payment', { to: 'l', amount: '1', value_date: '2026-01-20' });
    expect(told(await news(), 'amount')).to.eql([
      'payment.made l 10.00',
      'instalment.paid l 10.00',
      'payment.made l 1.00',
    ]);
  });

  it("tell of a deposit's interest, its maturity, its paying out and its closing, in that order", async () => {
    const { bank, news, send } = await shop({
      products: { bond: { rules: 'term_deposit', rate: '3.65', term_months: 1, apply: 'maturity' } },
    });
    await send('opening', { account: 't', product: 'bond', linked_account: 'b' });
    await send('payment', { to: 't', amount: '100' });
    await news();
    await settle(bank, '2026-02-01');
    expect(told(await news(), 'amount', 'rate', 'to')).to.eql([
      'interest.posted t 0.31 3.65',
      'deposit.matured t 100.31',
      'transfer.made t 100.31 b',
      'account.closed t',
    ]);
  });

  it('give a rate when it takes effect: for its series, each product that follows it, or one account', async () => {
    const { bank, news, send } = await shop({
      market: { base: { '2025-01-01': '4' } },
      products: {
        prompt: { rules: 'savings', rate: { tracks: 'base', spread: '-1' } },
        tardy: { rules: 'savings', rate: { tracks: 'base', rises_after_days: 2 } },
      },
    });
    const rates = async () => told(await news(), 'scope', 'subject', 'before', 'rate');
    await send('publication', { series: 'base', rate: '5' });
    await settle(bank);
    await send('setting', { product: 'saver', key: 'rate', value: '2', at: '2026-01-04' });
    await settle(bank);
    expect(await rates()).to.eql(['rate.changed series base 4 5', 'rate.changed product prompt 3 4']);
    await settle(bank, '2026-01-04');
    await send('setting', { account: 'a', key: 'rate', value: '7' });
    await settle(bank);
    expect(await rates()).to.eql([
      'rate.changed product tardy 4 5',
      'rate.changed product saver 0 2',
      'rate.changed a account a 2 7',
    ]);
  });

  it("open and resolve gates around what they hold, with no customer's name", async () => {
    const bank = await gatedBank(place.banks);
    const news = follow(bank);
    await news();
    const gate = await proposePayment(bank);
    await approve(bank, gate);
    await command(bank, 'instance', {
      workflow: 'kyc',
      account: 'k',
      product: 'saver',
      name: 'Quillfeather',
    });
    const changes = await news();
    await resolveGate(bank, changes.at(-1).data.gate, { intent: 'approve' }, CHECKER);
    await settle(bank);
    for (const value of ['1', '2']) await command(bank, 'setting', { product: 'saver', key: 'rate', value });
    changes.push(...(await news()));
    expect(told(changes, 'kind', 'intent', 'status')).to.have.members([
      'gate.opened proposal',
      'gate.resolved proposal approve',
      'payment.made a',
      'account.opened k pending',
      'gate.opened k question',
      'gate.resolved k question approve',
      'customer.checked',
      'account.status_changed k open',
      'gate.opened proposal',
      'gate.withdrawn proposal superseded',
      'gate.opened proposal',
    ]);
    expect(told(changes).slice(0, 3)).to.eql(['gate.opened', 'gate.resolved', 'payment.made a']);
    expect(JSON.stringify(changes)).not.to.contain('Quillfeather');
  });
});
