import { expect } from 'chai';
import { runBank } from '../../support/bank.js';
import { outcome, SHOP, useWeb } from '../../support/web.js';

describe('a service token', () => {
  const { fleet, web } = useWeb();
  let maker;
  let service;
  before(async () => {
    const limits = {
      overdraft_limit: { max: '500' },
      overdraft_rate: [10, 40],
      apply: { one_of: ['daily'] },
    };
    const products = { ...SHOP.products, current: { rules: 'current', service_may_set: limits } };
    const bank = await runBank(fleet.banks, { ...SHOP, products, approvals: { payments_over: '500' } });
    [maker, service] = [await web.as(bank, 'maker'), await web.as(bank, 'service')];
  });

  it('gives an account only the values that its product lists, within their ranges', async () => {
    const open = async (api, own) =>
      outcome(await api.post('/accounts', { account: 'x', product: 'current', ...own }));
    for (const own of [
      { product: 'saver', rate: 99 },
      { rate: 1 },
      { rules: 'savings' },
      { overdraft_limit: '500.01' },
      { overdraft_rate: '9.99' },
      { overdraft_rate: { tracks: 'base' } },
      { apply: 'monthly' },
    ]) {
      expect(await open(service, own), JSON.stringify(own)).to.equal('403 forbidden');
    }
    expect(await open(service, { overdraft_limit: 500, overdraft_rate: '10', apply: 'daily' })).to.equal(
      '201',
    );
    expect(await open(maker, { account: 'y', overdraft_limit: '9000' })).to.equal('201');
    expect(await open(maker, { account: 'z', service_may_set: {} })).to.equal('400 invalid_input');
  });

  it('is limited by a list that must make sense', async () => {
    for (const value of [{ rat: { max: 1 } }, { rate: 5 }, { rate: { min: 2, max: 1 } }, ['rate']]) {
      const { body } = await maker.post('/settings', { product: 'saver', key: 'service_may_set', value });
      expect(body.detail, JSON.stringify(value)).to.contain('products.saver.service_may_set');
    }
  });

  it('lifts only a freeze that no person has made', async () => {
    const unfreezeAfter = async (...freezers) => {
      await maker.post('/accounts/b/unfreeze');
      for (const each of freezers) await each.post('/accounts/b/freeze');
      return outcome(await service.post('/accounts/b/unfreeze'));
    };
    expect(await unfreezeAfter(maker)).to.equal('403 forbidden');
    expect(await unfreezeAfter(maker, service)).to.equal('403 forbidden');
    expect(await unfreezeAfter(service, maker)).to.equal('403 forbidden');
    expect(await unfreezeAfter(service, service)).to.equal('200');
  });

  it('starts a workflow only if it changes no terms unasked', async () => {
    const start = async (body) => outcome(await service.post('/instances', body));
    expect(await start({ workflow: 'kyc', account: 'new', product: 'saver' })).to.equal('201');
    expect(await start({ workflow: 'promotion', account: 'a', bonus: 9, days: 9 })).to.equal('403 forbidden');
  });

  it('cannot pass approval by splitting a payment within a batch', async () => {
    const payments = [
      { from: 'a', to: 'b', amount: '1' },
      { to: 'b', amount: '300' },
      { from: 'a', amount: '500' },
      { to: 'a', amount: '300' },
      { to: 'a', amount: '300' },
      { from: 'b', amount: '300' },
    ];
    const { status, body } = await service.post('/payments/batch', { payments }, 'split');
    expect([status, ...body.data.map((each) => each.status)]).to.eql([200, 202, 201, 202, 202, 202, 201]);
    expect(await service.balance('a')).to.equal('100.00');
  });
});
