import { expect } from 'chai';
import { sql } from 'slonik';
import { isTransient } from '#src/postgres/driver/errors.js';
import { dispatch, pipelined, pipelinedOn } from '#src/postgres/driver/pipeline.js';
import { connect } from '../../support/bank.js';
import { holdOpen } from '../../support/held-lock.js';
import { useBanks } from '../../support/stepping.js';
import { failureOf } from '../../support/waiting.js';

describe('a pipelined transaction', () => {
  const place = useBanks();
  let pool;

  beforeEach(async () => {
    ({ pool } = place.banks.host.database);
    await pool.query(sql.unsafe`drop table if exists public.notes`);
    await pool.query(sql.unsafe`create table public.notes (id int primary key)`);
  });

  const note = (transaction, id) =>
    dispatch(transaction, sql.fragment`insert into public.notes values (${id})`);
  const notes = (session = pool) => session.anyFirst(sql.unsafe`select id from public.notes order by id`);

  it('goes on without waiting for a write, and commits only after it', async () => {
    const rival = await holdOpen(place.url, 'insert into public.notes values (1)');
    const order = [];
    const committed = pipelined(pool, async (transaction) => {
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
      const failed = pipelined(pool, async (transaction) => {
        for (const id of [1, 1, 2]) await note(transaction, id);
        return lastly(transaction);
      });
      expect((await failureOf(failed)).constraint).to.equal('notes_pkey');
      expect(await notes()).to.eql([]);
    }
  });

  it('may follow another down its connection, and does not take its error', async () => {
    await pool.connect(async (connection) => {
      let next = Promise.resolve();
      const follow = () => (next = pipelinedOn(connection, (transaction) => note(transaction, 2)));
      const failed = pipelinedOn(connection, (each) => Promise.all([note(each, 1), note(each, 1)]), follow);
      expect((await failureOf(failed)).constraint).to.equal('notes_pkey');
      await next;
    });
    expect(await notes()).to.eql([2]);
  });

  it('gets only a few statements ahead of Postgres', async () => {
    const rival = await holdOpen(place.url, 'insert into public.notes values (1)');
    let sent = 0;
    const committed = pipelined(pool, async (transaction) => {
      while (sent < 50) await note(transaction, ++sent);
    });
    await rival.awaited();
    expect(sent).to.be.within(2, 10);
    await rival.release('rollback');
    await committed;
    expect(await notes()).to.have.length(50);
  });

  it('does not keep its database from closing while it waits for a lock', async () => {
    const { database } = (await connect(place.url)).host;
    const rival = await holdOpen(place.url, 'insert into public.notes values (1)');
    const failed = failureOf(pipelined(database.pool, (transaction) => note(transaction, 1)));
    await rival.awaited();
    await database.close();
    expect(isTransient(await failed)).to.equal(true);
    await rival.release();
  });

  it('leaves nothing of work that throws for the next to commit', async () => {
    const failed = pipelined(pool, async (transaction) => {
      await note(transaction, 1);
      throw new Error('changed its mind');
    });
    expect((await failureOf(failed)).message).to.equal('changed its mind');
    await pipelined(pool, (transaction) => note(transaction, 2));
    expect(await notes()).to.eql([2]);
  });

  it('reports a lost connection as transient, and opens another', async () => {
    const failed = pipelined(pool, async (transaction) => {
      await note(transaction, 1);
      await dispatch(transaction, sql.unsafe`select pg_terminate_backend(pg_backend_pid())`);
    });
    expect(isTransient(await failureOf(failed))).to.equal(true);
    await pipelined(pool, (transaction) => note(transaction, 2));
    expect(await notes()).to.eql([2]);
  });
});
