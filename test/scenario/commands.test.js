import { expect } from 'chai';
import { rows } from '../support/bank.js';
import { balanceOf, column, expectVerified } from '../support/facts.js';
import { factsFrom, forkOf, runOn } from '../support/forks.js';
import { expectErrors, load } from '../support/scenario-files.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';

const PAY = { at: '2026-01-02', command: 'pay', to: 'a', amount: '5' };

const reading = (...commands) => load({ commands });

describe("a scenario's commands", () => {
  it('are called by verb or by kind, and name one another in any order of the file', async () => {
    const { commands } = await reading(
      { at: '2026-01-03', command: 'reversal', payment: 'rent' },
      { ...PAY, as: 'rent' },
    );
    expect(commands.map(({ command, earlier }) => [command, earlier])).to.eql([
      ['reversal', { payment: 2 }],
      ['payment', {}],
    ]);
  });

  it("are checked by each command's own schema, with every error at its place", async () => {
    await expectErrors(
      reading(
        { ...PAY, amount: '1.001' },
        { ...PAY, amonut: '1' },
        { at: '2026-01-02', command: 'publish', series: 'base', rate: '1', effective_at: 'soon' },
        { at: '2026-01-02', command: 'reverse' },
      ),
      '(commands.0.amount): "1.001" has more than 2 decimals',
      '(commands.1.amonut): is an unknown key',
      '(commands.2.effective_at)',
      '(commands.3.payment): is required',
    );
    await expectErrors(
      reading({ ...PAY, at: '2025-12-31' }, { ...PAY, command: 'pray' }),
      '(commands.0.at): is before the start',
      '"pray" is not a command; there are pay, reverse,',
    );
    await expectErrors(load({ commands: 'commands.csv' }), '(commands): must be a list');
  });

  it('refer only to a row that runs earlier, by a name that one row has', async () => {
    const reverse = (payment) => ({ at: PAY.at, command: 'reverse', payment });
    await expectErrors(
      reading(
        { ...PAY, as: 'fee' },
        { ...PAY, as: 'fee' },
        reverse('rent'),
        { ...PAY, as: 'rent' },
        reverse(1),
      ),
      '(commands.1.as): "fee" already names a command',
      '(commands.2.payment): no earlier command has "as: rent"',
      '(commands.4.payment): no earlier command has "as: 1"',
    );
  });

  it('count in the fingerprint only where there are any, so that older banks still know their scenarios', async () => {
    const prints = [
      await load({}),
      await reading(),
      await reading(PAY),
      await reading({ ...PAY, amount: '6' }),
    ];
    expect(new Set(prints.map(({ fingerprint }) => fingerprint)).size).to.equal(3);
    expect(prints[1].fingerprint).to.equal(
      '2a35b2031102a3b20b6c03ebed944c94436d2046b6f752480642322844885845',
    );
  });

  describe('on a bank', () => {
    const place = useBanks();
    const on = (day, command, input) => ({ at: `2026-01-0${day}`, command, ...input });
    const SCENARIO = {
      end: '2026-01-08',
      approvals: { settings: true, payments_over: '1' },
      market: { base: { '2025-12-01': '3' } },
      products: {
        saver: { rules: 'savings', rate: { tracks: 'base' } },
        loan: { rules: 'loan', rate: '5', term_months: 12 },
      },
      accounts: [
        { account: 'a', product: 'saver', balance: '1000' },
        { account: 'loan', product: 'loan', balance: '5000', arrears: '200', opened: '2025-10-20' },
      ],
      commands: [
        on(1, 'pay', { from: 'a', amount: '30' }),
        on(1, 'pay', { from: 'a', to: 'loan', amount: '100', as: 'catching-up' }),
        on(1, 'pay', { from: 'a', amount: '9000', as: 'too-much' }),
        on(1, 'set', { product: 'saver', key: 'rate', value: '9', effective_at: '2026-01-07', as: 'rise' }),
        on(1, 'start', { workflow: 'promotion', account: 'a', bonus: '1', days: 30, as: 'offer' }),
        on(5, 'reverse', { payment: 'catching-up' }),
        on(5, 'reverse', { payment: 'too-much' }),
        on(5, 'withdraw', { setting: 'rise' }),
        on(5, 'cancel', { instance: 'offer' }),
        on(6, 'publish', { series: 'base', rate: '4' }),
      ],
    };
    let source, fork, shifted;
    before(async () => {
      source = await settledBank(place.banks, SCENARIO, { until: '2026-01-04' });
      fork = await forkOf(place.banks, source);
      shifted = await forkOf(place.banks, source, { market: { base: { shift: '2' } } });
      await settle(source, SCENARIO.end);
      await runOn(fork, SCENARIO.end);
    });

    it('wait for no approval, and are listed if they are refused', async () => {
      expect(await balanceOf(source, 'a')).to.equal(97_000);
      expect(await rows(source, 'select kind, reason from bank.refusals order by at')).to.eql([
        { kind: 'payment', reason: 'insufficient_funds' },
        { kind: 'reversal', reason: 'unknown_payment' },
      ]);
      await expectVerified(source);
    });

    it('run in a fork as in its source, on results from before the fork', async () => {
      expect(await factsFrom(fork, fork.start)).to.eql(await factsFrom(source, fork.start));
      expect(await column(fork, 'select reason from bank.refusals')).to.eql(['unknown_payment']);
      await expectVerified(fork);
    });

    it("publish at a fork's shifted rates", async () => {
      await runOn(shifted, SCENARIO.end);
      const rates = await column(shifted, 'select rate from bank.publications order by at');
      expect(rates).to.eql([3_000_000n, 5_000_000n, 6_000_000n]);
    });
  });
});
