import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { retryBlocks } from '#src/postgres/timeline/retry-blocks.js';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { beginBank, halt } from '../support/bank.js';
import { balanceOf, blocksOf } from '../support/facts.js';
import { useProcesses } from '../support/processes.js';
import { custom } from '../support/products.js';
import { save } from '../support/scenario-files.js';
import { seenWith, settle, useBanks } from '../support/stepping.js';
import { until } from '../support/waiting.js';

/** A plugin whose day rule takes a fee, and does this first for the account `greedy`. */
function pluginThat(code) {
  const source = `export const custom = { kind: 'product', name: 'custom', version: 1, parameters: () => ({}),
    day({ account }) {
      if (account.id === 'greedy') { ${code} }
      return [{ kind: 'post', step: 'fee', amount: -1n, ledgerAccount: 'fee_income' }];
    } };`;
  return join(dirname(save({}, { 'plugin.mjs': source })), 'plugin.mjs');
}

/** The machine kills a process that takes too much. Doing so here needs no memory, and no race with the timer. */
const DIES = `const end = Date.now() + 500; while (Date.now() < end); process.kill(process.pid, 'SIGKILL');`;

describe("a plugin's rule that ends its process", () => {
  const place = useBanks();
  const start = useProcesses(place);

  it('has its account named and blocked within three restarts, until someone asks for a retry', async () => {
    const scenario = {
      end: '2026-01-02',
      products: { p: { rules: 'custom' } },
      accounts: ['greedy', 'modest'].map((account) => ({ account, product: 'p', balance: '100' })),
    };
    const banks = seenWith(place.banks, { plugins: [custom()] });
    const bank = await settle(await beginBank(banks, scenario, { until: '2026-01-01' }));
    await setTarget(bank, bank.calendar.parseInstant(scenario.end));
    const env = { DAYBOOK_PLUGINS: pluginThat(DIES) };
    start(['coordinator'], env);
    let [worker, starts] = [null, 0];
    await until(async () => {
      if (!worker) {
        starts += 1;
        worker = start(['worker'], env);
        void worker.ended.then(() => (worker = null));
      }
      return (await blocksOf(bank)).greedy;
    });
    expect(starts).to.be.within(2, 4);
    expect((await blocksOf(bank)).greedy).to.include('custom@1 day: processes died while it ran');
    await until(async () => (await balanceOf(bank, 'modest')) === 9999);

    await worker.kill();
    await retryBlocks(bank, ['greedy']);
    start(['worker'], { DAYBOOK_PLUGINS: pluginThat('') });
    await until(async () => (await halt(bank)) === 'at_rest');
    expect(await balanceOf(bank, 'greedy')).to.equal(9999);
  });
});
