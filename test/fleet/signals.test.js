import { expect } from 'chai';
import { readGate } from '#src/postgres/gates/views.js';
import { setTarget, tick } from '#src/postgres/timeline/tick.js';
import { sendWork } from '#src/postgres/bank/jobs.js';
import { readStatus } from '#src/postgres/status/status.js';
import { LOCKS } from '#src/postgres/driver/locks.js';
import { openClient } from '#src/postgres/driver/pool.js';
import { recordResolution } from '#src/postgres/gates/decisions.js';
import { beginBank, connect, halt, startFleet } from '../support/bank.js';
import { queryOnce } from '../support/database.js';
import { expectSameFacts } from '../support/facts.js';
import { CHECKER, gatedBank, hold, useReceivers, withEndpoints } from '../support/gates.js';
import { holdOpen } from '../support/held-lock.js';
import { MONTH_END } from '../support/month-end.js';
import { useProcesses } from '../support/processes.js';
import { settle, settledBank, useBanks } from '../support/stepping.js';
import { until } from '../support/waiting.js';

describe('a worker that is signalled', () => {
  const place = useBanks();
  const start = useProcesses(place);
  const listen = useReceivers();
  let undisturbed;
  before(async () => (undisturbed = await settledBank(place.banks, MONTH_END)));

  /** A bank whose next job will stop where the lock on `table` is first in its way, and that lock. */
  async function trapped(at, table, mode = 'share') {
    const bank = await settle(await beginBank(place.banks, MONTH_END, { until: at }));
    await queryOnce(place.url, 'delete from daybook_jobs.job where data ->> $1 = $2', ['bank', bank.id]);
    const lock = await holdOpen(place.url, `lock table ${bank.schema}.${table} in ${mode} mode`);
    await setTarget(bank, bank.calendar.parseInstant(MONTH_END.end));
    await tick(bank);
    return { bank, lock };
  }

  const inPass = () => trapped('2026-01-31T23:59', 'postings');

  async function finishElsewhere(...banks) {
    const stop = await startFleet(await connect(place.url));
    const halts = await Promise.all(banks.map(halt)).finally(stop);
    expect(halts).to.eql(banks.map(() => 'at_rest'));
  }

  it('with SIGSTOP, with the bank lock or without, is overtaken, and changes nothing when it wakes', async () => {
    const [pass, batch] = [await inPass(), await trapped('2026-02-01', 'accounts', 'access exclusive')];
    await sendWork(batch.bank.database.pool, batch.bank, [{ kind: 'sequence' }]);
    const zombie = start(['worker']);
    await Promise.all([pass.lock.awaited(), batch.lock.awaited()]);
    void zombie.kill('SIGSTOP');
    await Promise.all([pass.lock.release(), batch.lock.release()]);
    const holdingLock = `select from pg_stat_activity join pg_locks using (pid)
      where datname = current_database() and state = 'idle in transaction' and locktype = 'advisory'`;
    await until(async () => (await queryOnce(place.url, holdingLock)).length > 0);
    await finishElsewhere(pass.bank, batch.bank);

    void zombie.kill('SIGCONT');
    expect(await zombie.kill('SIGTERM')).to.include({ status: 0 });
    await expectSameFacts(pass.bank, undisturbed);
    await expectSameFacts(batch.bank, undisturbed);
  });

  it('with SIGSTOP part-way through a statement or its answer loses the bank lock too', async () => {
    const banks = [await beginBank(place.banks, MONTH_END), await beginBank(place.banks, MONTH_END)];
    const [sending, reading] = await Promise.all(
      banks.map(async ({ id }) => {
        const client = await openClient({ url: place.url, role: 'worker' });
        await client.query(
          `begin; set tcp_user_timeout = 0; select pg_advisory_xact_lock(${LOCKS.bank}, ${id})`,
        );
        return client;
      }),
    );
    sending.connection.parse({ text: 'select' });
    reading.connection.stream.pause();
    reading.connection.query(`select repeat('x', 50000000)`);
    await finishElsewhere(...banks).finally(() =>
      [sending, reading].forEach(({ connection }) => connection.stream.destroy()),
    );
    for (const bank of banks) await expectSameFacts(bank, undisturbed);
  });

  it('with SIGTERM hands over its pass, and reports in doubt a once call that gets no answer', async () => {
    const receiver = await listen();
    receiver.answer = () => undefined;
    const caller = withEndpoints(await gatedBank(place.banks), { post: receiver.endpoint });
    const gate = await hold(caller, 'action');
    await caller.database.pool.transaction((transaction) =>
      recordResolution(transaction, caller, gate, { intent: 'approve', ...CHECKER }, 0),
    );
    const { bank, lock } = await inPass();
    const worker = start(['worker'], caller.env);
    await Promise.all([lock.awaited(), until(() => receiver.calls.length > 0)]);
    const ended = worker.kill('SIGTERM');
    await until(async () => (await readGate(caller, gate)).outcome === 'in_doubt');
    await lock.release();
    expect(await ended).to.include({ status: 0 });

    await finishElsewhere(bank);
    await expectSameFacts(bank, undisturbed);
    expect((await readStatus(caller)).warnings.map(({ code }) => code)).to.eql(['gate_in_doubt']);
    expect(receiver.calls).to.have.length(1);
  });
});
