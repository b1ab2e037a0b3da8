import { expect } from 'chai';
import { sql } from 'slonik';
import { openPool } from '#src/postgres/driver/pool.js';
import { inSharedSnapshot } from '#src/postgres/driver/snapshot.js';
import { useBanks } from '../../support/stepping.js';

describe('a snapshot that two connections share', () => {
  const place = useBanks();
  let pool;
  let other;
  let free;
  beforeEach(async () => {
    pool = await openPool({ url: place.url, role: 'test' }, 2, { independent: true });
    // Until `free`, the pool has no second connection to give.
    other = await new Promise((resolve) => {
      void pool.connect((connection) => new Promise((end) => ((free = end), resolve(connection))));
    });
  });
  afterEach(() => (free(), pool.end()));

  /** Runs `first`, and then `second` on the connection that joins late. */
  function inTurn(first, second) {
    let joined;
    return inSharedSnapshot(pool, async (snapshot) => {
      if (joined) return second(snapshot).finally(joined);
      await first(snapshot);
      await new Promise((resolve) => ((joined = resolve), free()));
    });
  }

  it('hides from the second what was committed after the first began', async () => {
    await other.query(sql.unsafe`create table public.marks ()`);
    let seen;
    await inTurn(
      () => other.query(sql.unsafe`insert into public.marks default values`),
      async (snapshot) => (seen = await snapshot.exists(sql.unsafe`select from public.marks`)),
    );
    expect(seen).to.equal(false);
  });

  it('fails if the second fails', async () => {
    const failure = await inTurn(
      () => undefined,
      () => Promise.reject(new Error('it broke')),
    ).catch((error) => error);
    expect(failure.message).to.equal('it broke');
  });

  it('leaves all to the first when no other connection is free', async () => {
    let shares = 0;
    await inSharedSnapshot(pool, async () => void (shares += 1));
    expect(shares).to.equal(1);
  });
});
