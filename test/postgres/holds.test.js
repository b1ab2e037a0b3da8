import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { verify } from '#src/postgres/audit/verify.js';
import { listHolds, readHold } from '#src/postgres/holds/views.js';
import { savings } from '#src/rules/products/savings.js';
import { command } from '../support/bank.js';
import { forkOf, runOn } from '../support/forks.js';
import { expectEqualToForks } from '../support/projections.js';
import { seenWith, settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';
import { SHOP } from '../support/web.js';

async function expectSound(bank) {
  expect((await verify(bank)).checks.filter(({ ok }) => !ok)).to.eql([]);
}

describe('holds in a stored bank', () => {
  const place = useBanks();
  let now;

  function liveBank(more, plugins) {
    now = Date.parse('2026-01-01T12:00Z');
    const banks = seenWith(place.banks, { wall: () => now, plugins });
    return settledBank(banks, { ...SHOP, clock: 'wall', start: '2026-01-01', end: undefined, ...more });
  }

  it('read as expired from their instant, before any worker has run', async () => {
    const bank = await liveBank();
    const { id } = await command(bank, 'hold', {
      account: 'a',
      amount: '60',
      expires_at: '2026-01-01T13:00',
    });
    const seen = async () => [
      (await readHold(bank, id)).status,
      (await listHolds(bank, { status: 'held', limit: 9 })).data.length,
      (await readAccount(bank, 'a')).available,
    ];
    now = Date.parse('2026-01-01T12:59:59.999Z');
    expect(await seen()).to.eql(['held', 1, '40.00']);
    now += 1;
    expect(await seen()).to.eql(['expired', 0, '100.00']);
    expect((await failureOf(command(bank, 'capture', { hold: id }))).code).to.equal('hold_ended');
    await command(bank, 'payment', { from: 'a', amount: '100' });
    await expectSound(bank);
  });

  it('are voided when their account is set aside, which a legal freeze stops', async () => {
    const broken = { ...savings, name: 'broken', day: () => null };
    const bank = await liveBank({ products: { saver: { rules: 'broken', rate: '0' } } }, [broken]);
    const { id } = await command(bank, 'hold', { account: 'a', amount: '60' });
    now = Date.parse('2026-01-02T12:00Z');
    const setAside = () => command(bank, 'set_aside', { account: 'a', reason: 'beyond repair' });
    await command(await settle(bank), 'freeze', { account: 'a', legal: true });
    expect((await failureOf(setAside())).code).to.equal('account_frozen');
    await command(bank, 'unfreeze', { account: 'a' });
    await setAside();
    expect((await readHold(bank, id)).status).to.equal('voided');
    await expectSound(await settle(bank));
  });

  it('go on in a fork, and in a projection just as in a fork', async () => {
    const banks = seenWith(place.banks, { shardSize: 1 });
    await startProjections(banks);
    const bank = await settledBank(banks, {
      ...SHOP,
      products: { saver: { rules: 'savings', rate: '36.5' } },
      commands: [
        { at: '2026-01-01', command: 'hold', as: 'named', account: 'a', to: 'b', amount: '30' },
        { at: '2026-01-01', command: 'capture', hold: 'named', amount: '10', final: false },
        { at: '2026-01-03', command: 'capture', hold: 'named' },
      ],
    });
    const { id } = await command(bank, 'hold', { account: 'a', amount: '60', expires_at: '2026-01-04' });
    await command(bank, 'capture', { hold: id, amount: '5', final: false });
    const payments = ['2026-01-03T12:00', '2026-01-04'].map((at) => ({ at, from: 'a', amount: '50' }));
    const { figures } = await expectEqualToForks(banks, bank, [{ payments }], '2026-01-05');
    expect(Object.values(figures[0].refusals).map(([count]) => count)).to.eql([1]);

    const fork = await forkOf(banks, bank);
    expect(await readAccount(fork, 'a')).to.include({ held: '75.00', available: '10.00' });
    await expectSound(fork);
    expect(await readAccount(await runOn(fork, '2026-01-04'), 'a')).to.include({
      held: '0.00',
      balance: '65.00',
    });
    await expectSound(fork);
    expect((await readHold(bank, id)).status).to.equal('held');
  });
});
