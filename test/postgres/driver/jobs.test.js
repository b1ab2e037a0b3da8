import { expect } from 'chai';
import { sendWork } from '#src/postgres/bank/jobs.js';
import { listJobs, readJob, readQueues, retryJob } from '#src/postgres/driver/jobs.js';
import { beginBank } from '../../support/bank.js';
import { useBanks } from '../../support/stepping.js';
import { failureOf, until } from '../../support/waiting.js';

describe('inspecting the queue', () => {
  const place = useBanks();

  it('follows a job from queued through active and failed to a retry that completes', async () => {
    const bank = await beginBank(place.banks, { name: 'watched' });
    const { database } = bank;
    const { pool } = database;
    await sendWork(pool, bank, [{ kind: 'shard', event: 7, first: 1, last: 5000 }]);
    const depth = async () => (await readQueues(pool)).find(({ queue }) => queue === 'bank');
    const shard = (state) =>
      until(async () =>
        (await listJobs(pool, { states: [state], limit: 9 })).find(({ kind }) => kind === 'shard'),
      );
    expect(await depth()).to.include({ queued: 2, active: 0, failed: 0, oldest_active_seconds: null });
    const queued = await shard('queued');
    expect(queued).to.deep.include({ bank: 'watched', event_id: 7, accounts: { first: 1, last: 5000 } });
    expect(await listJobs(pool, { states: ['queued'], bankId: bank.id + 1, limit: 9 })).to.eql([]);
    expect((await failureOf(retryJob(database, queued))).code).to.equal('not_failed');

    let outcome = Promise.withResolvers();
    await (await database.queue()).work('bank', 1, async ({ kind }) => kind === 'shard' && outcome.promise);
    await shard('active');
    expect(await depth()).to.include({ queued: 0, active: 1 });
    outcome.reject(new Error('out of tea'));
    const failed = await shard('failed');
    expect(await readJob(pool, failed.id)).to.include({ id: queued.id, error: 'out of tea' });

    outcome = { promise: Promise.resolve() };
    await retryJob(database, failed);
    expect((await shard('completed')).id).to.equal(queued.id);
    expect(await readJob(pool, 'not an id')).to.equal(undefined);
  });
});
