import { expect } from 'chai';
import { sql } from 'slonik';
import { z } from 'zod';
import { isTransient } from '#src/postgres/driver/errors.js';
import { dispatch } from '#src/postgres/driver/pipeline.js';
import { connect } from '../support/bank.js';
import { holdOpen } from '../support/held-lock.js';
import { useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

describe('a pipelined transaction', () => {
  const place = useBanks();
  let pool;
  let pipelines;

  beforeEach(async () => {
    ({ pool, pipelines } = place.banks.host.database);
    await pool.query(sql.unsafe`drop table if exists public.notes`);
    await pool.query(sql.unsafe`create table public.notes (id int primary key)`);
  });

  const note = (transaction, id) =>
    dispatch(transaction, sql.unsafe`insert into public.notes values (${id})`);
  const notes = (session = pool) => session.anyFirst(sql.unsafe`select id from public.notes order by id`);

  it('answers every kind of read as the pool does', async () => {
    const wide = sql.unsafe`
      select ${2n ** 62n + 1n}::int8 as big, 1e30::numeric as exact, date '2026-01-31' as day,
        timestamptz '2026-01-31 10:00:00.123Z' as at, '{1,2}'::int4[] as list, '{1,2}'::int8[] as bigs,
        '{1e30}'::numeric[] as exacts, array[current_date] as days, '{2026-01-31Z}'::timestamptz[] as ats,
        ${'$1 $slonik_1'}::text as text`;
    const Doubled = z.object({ n: z.number().transform((n) => 2 * n) });
    const counted = (last) => sql.type(Doubled)`select generate_series(1, ${last}::int4) as n`;
    const methods = ['any', 'anyFirst', 'one', 'oneFirst', 'maybeOne', 'maybeOneFirst', 'exists'];
    const asks = methods.flatMap((method) => [0, 1, 2].map((last) => (each) => each[method](counted(last))));
    const outcome = (answer) => answer.catch(() => 'an error');
    for (const ask of [(session) => session.one(wide), ...asks])
      expect(await outcome(pipelines.transaction(ask))).to.eql(await outcome(ask(pool)));
  });

  it('goes on without waiting for a write, and commits only after it', async () => {
    const rival = await holdOpen(place.url, 'insert into public.notes values (1)');
    const order = [];
    const committed = pipelines.transaction(async (transaction) => {
      await note(transaction, 1);
      order.push('went on');
    });
    await rival.awaited();
    order.push('released');
    await rival.release('rollback');
    await committed;
    expect([order, await notes()]).to.eql([['went on', 'released'], [1]]);
  });

  it("fails with the error of a write that it did not wait for, and keeps none of the others'", async () => {
    for (const lastly of [() => undefined, notes]) {
      const failed = pipelines.transaction(async (transaction) => {
        for (const id of [1, 1, 2]) await note(transaction, id);
        return lastly(transaction);
      });
      expect((await failureOf(failed)).constraint).to.equal('notes_pkey');
      expect(await notes()).to.eql([]);
    }
  });

  it('may follow another down its connection, and commits only if that one does', async () => {
    const line = {};
    const backend = (transaction) => transaction.oneFirst(sql.unsafe`select pg_backend_pid()`);
    let next = Promise.resolve();
    const followedBy = (work) => ({
      line,
      committing: () => (next = pipelines.transaction(work, { line, committing: () => undefined })),
    });
    const first = await pipelines.transaction(backend, followedBy(backend));
    expect(await next).to.equal(first);

    const rival = await holdOpen(place.url, 'insert into public.notes values (1)');
    const failed = failureOf(
      pipelines.transaction(
        (transaction) => note(transaction, 1),
        followedBy((transaction) => note(transaction, 2)),
      ),
    );
    await rival.awaited();
    const alsoFailed = failureOf(next);
    await rival.release();
    expect([(await failed).constraint, (await alsoFailed).constraint]).to.eql(['notes_pkey', 'notes_pkey']);
    await pipelines.transaction((transaction) => dispatch(transaction, sql.unsafe`lock table public.notes`));
    expect(await notes()).to.eql([1]);
  });

  it('gives its connection back now and then, however closely it is followed', async () => {
    const line = {};
    const run = [];
    const committing = () => {
      if (run.length < 2000 && pipelines.isOpenToFollow(line)) begin();
    };
    const begin = () => run.push(pipelines.transaction(async () => undefined, { line, committing }));
    begin();
    for (const each of run) await each;
    expect(run).to.have.length(1000);
  });

  it('gets only a few statements ahead of Postgres', async () => {
    const rival = await holdOpen(place.url, 'insert into public.notes values (1)');
    let sent = 0;
    const committed = pipelines.transaction(async (transaction) => {
      while (sent < 50) await note(transaction, ++sent);
    });
    await rival.awaited();
    expect(sent).to.be.within(2, 10);
    await rival.release('rollback');
    await committed;
    expect(await notes()).to.have.length(50);
  });

  it('commits nothing if a write could not even be sent', async () => {
    const unsendable = { toPostgres: () => expect.fail('it has no spelling') };
    const failed = pipelines.transaction(async (transaction) => {
      await note(transaction, 1);
      await dispatch(transaction, {
        ...sql.unsafe`insert into public.notes values (${2})`,
        values: [unsendable],
      });
    });
    expect((await failureOf(failed)).message).to.equal('it has no spelling');
    expect(await notes()).to.eql([]);
  });

  it('does not keep its database from closing while it waits for a lock', async () => {
    const { database } = (await connect(place.url)).host;
    const rival = await holdOpen(place.url, 'insert into public.notes values (1)');
    const failed = failureOf(database.pipelines.transaction((transaction) => note(transaction, 1)));
    await rival.awaited();
    await database.close();
    expect(isTransient(await failed)).to.equal(true);
    await rival.release();
  });

  it('leaves nothing of work that throws for the next to commit', async () => {
    const failed = pipelines.transaction(async (transaction) => {
      await note(transaction, 1);
      throw new Error('changed its mind');
    });
    expect((await failureOf(failed)).message).to.equal('changed its mind');
    await pipelines.transaction((transaction) => note(transaction, 2));
    expect(await notes()).to.eql([2]);
  });

  it('reports a lost connection as transient, and opens another', async () => {
    const failed = pipelines.transaction(async (transaction) => {
      await note(transaction, 1);
      await dispatch(transaction, sql.unsafe`select pg_terminate_backend(pg_backend_pid())`);
    });
    expect(isTransient(await failureOf(failed))).to.equal(true);
    await pipelines.transaction((transaction) => note(transaction, 2));
    expect(await notes()).to.eql([2]);
  });
});
