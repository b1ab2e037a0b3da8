import { expect } from 'chai';
import { listGates } from '#src/postgres/gates/views.js';
import { readClock } from '#src/postgres/clock/clock.js';
import { readAccount } from '#src/postgres/accounts/views.js';
import { readIncome } from '#src/postgres/ledger/income.js';
import { readStatement } from '#src/postgres/ledger/statement.js';
import { explainAccount } from '#src/postgres/why/explanation.js';
import { forkBank } from '#src/analysis/fork/fork.js';
import { beginBank, command } from '../../support/bank.js';
import { balanceOf, column, expectVerified, postingsOf } from '../../support/facts.js';
import { forkOf, runOn, SMALL } from '../../support/forks.js';
import {
  approve,
  gatedBank,
  hold,
  proposePayment,
  tick,
  useReceivers,
  withEndpoints,
} from '../../support/gates.js';
import { holdBank, holdOpen } from '../../support/held-lock.js';
import { custom } from '../../support/products.js';
import { seenWith, settle, settledBank, useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

describe('a fork', () => {
  const place = useBanks();
  const listen = useReceivers();

  it('starts from a balance brought forward, on which statements, reports and why all work', async () => {
    const fork = await runOn(await forkOf(place.banks, await settledBank(place.banks, SMALL)), '2026-02-01');
    expect(await postingsOf(fork, 'q')).to.eql([
      '2026-01-29 brought_forward 1000000',
      '2026-01-31 apply 300',
    ]);
    expect(await readStatement(fork, 'q', { from: fork.start, limit: 9 })).to.include({
      opening_balance: '10000.00',
      closing_balance: '10003.00',
    });
    const income = await readIncome(fork);
    expect([income.from, income.to, income.total.interest_paid]).to.eql(['2026-01-30', '2026-01-31', '4.00']);
    const [opening, interest] = (await explainAccount(fork, 'q', { limit: 9 })).postings;
    expect(opening.causes.map(({ kind }) => kind)).to.eql(['fork']);
    expect([interest.interest.brought_forward, interest.interest.runs[0].days]).to.eql(['1.000000', 2]);
  });

  it('is one snapshot of a live bank, which neither waits for its lock nor holds up its payments, and takes no keys', async () => {
    let wall = Date.parse('2026-01-29T12:00Z');
    const banks = seenWith(place.banks, { wall: () => wall });
    const live = await settle(await beginBank(banks, { ...SMALL, clock: 'wall', end: undefined }));
    const pay = (bank, key) => command(bank, 'payment', { from: 'q', to: 's', amount: '1' }, { key });
    await pay(live, 'first');
    // The fork stops at this table, after it has taken its snapshot and before it copies the books.
    const barrier = await holdOpen(place.url, `lock ${live.schema}.gate_attempts`);
    const forking = forkOf(banks, live);
    await barrier.awaited();
    await pay(live, 'during');
    const writer = await holdBank(place.url, live);
    wall += 3 * 86_400_000;
    await barrier.release();
    const fork = await forking.finally(() => writer.release());
    expect([fork.clock, (await readClock(fork.database.pool, fork)).now]).to.eql([
      'simulated',
      Date.parse('2026-01-29T12:00Z'),
    ]);
    expect(await balanceOf(fork, 'q')).to.equal(999_900);
    await pay(fork, 'first');
    expect(await balanceOf(fork, 'q')).to.equal(999_800);
    await expectVerified(await runOn(fork, '2026-01-30'));
  });

  it('carries open gates, which are decided apart from the source and send nothing', async () => {
    const source = await gatedBank(place.banks);
    const gates = [await proposePayment(source), await hold(source, 'action')];
    const receiver = await listen();
    const fork = withEndpoints(await forkOf(place.banks, source), { post: receiver.endpoint });
    for (const gate of gates) await approve(fork, gate);
    await tick(fork);
    const states = async (bank) =>
      (await listGates(bank, { limit: 9 })).data.map(({ status, outcome }) => outcome ?? status);
    expect([await states(fork), await states(source)]).to.eql([
      ['succeeded', 'succeeded'],
      ['open', 'open'],
    ]);
    expect([await balanceOf(fork, 'b'), await balanceOf(source, 'b'), receiver.calls]).to.eql([
      60_000,
      0,
      [],
    ]);
    await expectVerified(fork);
  });

  it("remembers an account's last payment for a workflow, and keeps a reversal with its payment", async () => {
    const source = await settledBank(place.banks, {
      ...SMALL,
      end: '2026-01-31',
      payments: [
        { at: '2026-01-30T10:00', to: 'q', amount: '5' },
        { at: '2026-01-29T10:00', to: 's', amount: '5' },
      ],
      workflows: [{ at: '2026-03-01', workflow: 'dormancy', account: 'q', inactive_months: 1 }],
    });
    const [payment] = await column(source, 'select min(cause_id)::int from bank.payments');
    await command(source, 'reversal', { payment });
    const fork = await forkOf(place.banks, source);
    expect(await column(fork, `select active_on::text from bank.accounts order by name`)).to.eql([
      '2026-01-30',
      null,
    ]);
    expect((await failureOf(command(fork, 'reversal', { payment }))).code).to.equal('already_reversed');
    expect((await readAccount(fork, 's')).balance).to.equal('10000.00');
    await expectVerified(fork);
  });

  it('is refused for a bank with a blocked account, and under a name that is taken', async () => {
    const failing = custom({ day: () => JSON.parse('') });
    const banks = seenWith(place.banks, { plugins: [failing] });
    const source = await settledBank(banks, {
      ...SMALL,
      products: { quick: { rules: 'custom' }, slow: { rules: 'custom' } },
    });
    expect((await failureOf(forkBank(banks, source, 'broken'))).code).to.equal('accounts_blocked');
    expect(await banks.find('broken')).to.equal(undefined);
    expect((await failureOf(forkBank(banks, source, source.name))).code).to.equal('bank_exists');
  });
});
