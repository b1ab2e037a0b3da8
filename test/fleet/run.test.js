import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { beginRun } from '#src/analysis/run.js';
import { readScenario } from '#src/scenario/read.js';
import { beginBank, connect, halt, startFleet } from '../support/bank.js';
import { blocksOf, column, expectSameFacts, postingsOf } from '../support/facts.js';
import { useProcesses } from '../support/processes.js';
import { custom, fee } from '../support/products.js';
import { catalogue, save } from '../support/scenario-files.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

const SMALL = { end: '2026-01-03', accounts: [{ account: 'a', product: 'saver', balance: '100' }] };

const CUSTOM = {
  end: '2026-01-03',
  products: { p: { rules: 'custom' } },
  accounts: ['ill', 'well'].map((account) => ({ account, product: 'p' })),
};

const plugin = (firstLine) => `
  import { defineProduct, post } from '${import.meta.resolve('#src/rules/index.js')}';
  export const custom = defineProduct({ name: 'custom', version: 1, parameters: () => ({}), day({ account }) {
    ${firstLine}
    return [post({ step: 'daily', amount: -1n, ledgerAccount: 'fee_income' })];
  } });`;

describe('running a scenario', () => {
  const plugins = [custom({ day: () => [fee('daily')] })];
  const place = useBanks({ plugins });
  const start = useProcesses(place);
  const begin = async (scenario, options) =>
    beginRun(place.banks, await readScenario(save(scenario), catalogue), options);

  it('resumes the same scenario, and refuses a changed one unless told to replace it', async () => {
    const [same, changed] = [
      { ...SMALL, name: 'one' },
      { ...SMALL, name: 'one', seed: 2 },
    ];
    const first = await settle(await begin(same, { until: Date.parse('2026-01-02') }));
    expect((await failureOf(begin(changed))).message).to.include('--replace');
    const resumed = await settle(await begin(same));
    expect(resumed.id).to.equal(first.id);
    expect(await column(resumed, 'select day::text from bank.closes order by day')).to.eql([
      '2026-01-01',
      '2026-01-02',
    ]);
    const replaced = await begin(changed, { replace: true });
    expect(await place.banks.exists(first.id)).to.equal(false);
    expect(await place.banks.find('one')).to.include({ id: replaced.id, seed: 2 });
  });

  it('never replaces a wall-clock bank', async () => {
    const live = { name: 'live', clock: 'wall', end: undefined };
    const { id } = await begin(live);
    expect((await failureOf(begin({ name: 'live' }, { replace: true }))).message).to.include(
      'never replaced',
    );
    expect(await begin(live, { replace: true })).to.include({ id });
    await place.banks.drop(await place.banks.find('live'));
  });

  it('exits 1 naming a blocked account, and once its rules are fixed gives the facts of an undisturbed run', async () => {
    const path = save(
      { ...CUSTOM, name: 'plugged' },
      {
        'broken.mjs': plugin("if (account.id === 'ill') return Promise.reject(new Error('late'));"),
        'fixed.mjs': plugin(''),
      },
    );
    const run = (file) =>
      start(['run', path, '--workers', '1'], { DAYBOOK_PLUGINS: join(dirname(path), file) }).ended;
    const { status, stderr } = await run('broken.mjs');
    expect(stderr).to.include(
      'Account ill is blocked: custom@1 day: a rule must return a list of intents, not a promise',
    );
    expect(status).to.equal(1);
    expect(await run('fixed.mjs')).to.include({ status: 0 });
    await expectSameFacts(await place.banks.find('plugged'), await settledBank(place.banks, CUSTOM));
  });

  it('waits on a fleet that lacks the rules, and goes on unaided when one that has them starts', async () => {
    const withFleet = async (options, use) => {
      const stop = await startFleet(await connect(place.url, options));
      await use().finally(stop);
    };
    const bank = await beginBank(place.banks, CUSTOM);
    await withFleet({}, async () => expect(await halt(bank)).to.equal('blocked'));
    expect((await blocksOf(bank)).ill).to.include('lacks the rules');
    await withFleet({ plugins }, async () => expect(await halt(bank)).to.equal('at_rest'));
    expect(await postingsOf(bank, 'ill')).to.eql(['2026-01-01 daily -1', '2026-01-02 daily -1']);
  });

  it('leaves the work to the fleet that is there with --workers 0', async () => {
    // A worker of the command's own would have these rules, and block the accounts.
    const path = save({ ...CUSTOM, name: 'served' }, { 'idle.mjs': plugin("throw new Error('not here');") });
    const stop = await startFleet(await connect(place.url, { plugins }));
    const env = { DAYBOOK_PLUGINS: join(dirname(path), 'idle.mjs') };
    const { status, stdout } = await start(['run', path, '--workers', '0', '--json'], env).ended.finally(
      stop,
    );
    expect(status).to.equal(0);
    expect(JSON.parse(stdout)).to.include({ at_rest: true, days_closed: 2 });
  });
});
