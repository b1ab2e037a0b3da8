import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'chai';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { LOCKS } from '#src/postgres/driver/locks.js';
import { openClient } from '#src/postgres/driver/pool.js';
import { beginBank, halt } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { column, expectSameFacts } from '../support/facts.js';
import { MONTH_END } from '../support/month-end.js';
import { useProcesses } from '../support/processes.js';
import { save } from '../support/scenario-files.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { until } from '../support/waiting.js';

describe('SIGKILL', () => {
  const place = useBanks();
  const start = useProcesses(place);
  let undisturbed;
  before(async () => (undisturbed = await settledBank(place.banks, MONTH_END)));

  /** Takes a lock, and gives a function that kills a process once something waits for it, then lets it go. */
  async function trap(statement) {
    const holder = await openClient(place.banks.host.database.spec);
    await holder.query(`begin; set local idle_in_transaction_session_timeout = 0; ${statement}`);
    const waiting = `select from pg_locks where not granted and ${holder.processID} = any (pg_blocking_pids(pid))`;
    return async (victim) => {
      await until(async () => (await queryOnce(place.url, waiting)).length > 0);
      const ended = victim.kill();
      // Otherwise a dead process's statement would go on to its end.
      await queryOnce(place.url, waiting.replace('select', 'select pg_terminate_backend(pid)'));
      await holder.end();
      await ended;
    };
  }

  it('of workers in a pass and in a batch, and of a coordinator in a tick, changes no fact', async () => {
    const bank = await settle(await beginBank(place.banks, MONTH_END, { until: '2026-01-31T23:59' }));
    const worker = (size) => start(['worker'], { DAYBOOK_SHARD_SIZE: size });
    const inTick = await trap(`lock table ${bank.schema}.positions in share update exclusive mode`);
    const inPass = await trap(`lock table ${bank.schema}.postings in share mode`);
    const inBatch = await trap(`lock table ${bank.schema}.payments in share mode`);
    await setTarget(bank, bank.calendar.parseInstant(MONTH_END.end));
    const first = worker('7');
    await inTick(start(['coordinator']));
    start(['coordinator']);
    await inPass(first);
    expect(
      await column(bank, "select source from bank.events where status = 'pending' and kind = 'day'"),
    ).to.eql(['day:2026-02-01']);
    await inBatch(worker('25'));
    worker('11');
    worker('11');
    expect(await halt(bank)).to.equal('at_rest');
    await expectSameFacts(bank, undisturbed);
  });

  it('of daybook run leaves no bank while it loads, and no worker; run again, it ends with the same facts', async () => {
    const run = (workers) => start(['run', save({ ...MONTH_END, name: 'killed' }), '--workers', workers]);
    const schemas = async () =>
      (await queryOnce(place.url, "select from pg_namespace where nspname ~ '^daybook_bank_'")).length;
    const before = await schemas();
    const inLoad = await trap(`select pg_advisory_xact_lock(${LOCKS.naming}, 0)`);
    await inLoad(run('0'));
    expect(await place.banks.find('killed')).to.equal(undefined);
    expect(await schemas()).to.equal(before + 1);

    const bank = await beginBank(place.banks, { ...MONTH_END, name: 'killed' }, { until: MONTH_END.start });
    expect(await schemas(), 'the orphan went as the next bank came').to.equal(before + 1);
    const inClose = await trap(`lock table ${bank.schema}.closes in share mode`);
    await inClose(run('1'));
    expect(await run('2').ended).to.include({ status: 0 });
    await expectSameFacts(bank, undisturbed);
  });

  it('of its parent ends a worker that was still starting', async () => {
    const env = { ...process.env, DATABASE_URL: place.url };
    const worker = fork('dist/workers/worker.js', {
      env,
      stdio: 'ignore',
      timeout: 20_000,
      killSignal: 'SIGKILL',
    });
    worker.disconnect();
    expect(await once(worker, 'exit')).to.eql([0, null]);
  });
});
