import { expect } from 'chai';
import { sql } from 'slonik';
import { COMMANDS } from '#src/core/commands/kinds.js';
import { runRequestIn } from '#src/postgres/batch/commands.js';
import { refuse } from '#src/rules/index.js';
import { beginBank, command, connect, rows } from '../../support/bank.js';
import { freshDatabase, queryOnce } from '../../support/database.js';
import { balanceOf, column, expectVerified, postingsOf } from '../../support/facts.js';
import { holdBank } from '../../support/held-lock.js';
import { custom } from '../../support/products.js';
import { settle } from '../../support/stepping.js';
import { failureOf, until } from '../../support/waiting.js';

/** How often its rules have been asked about a payment out. */
let asked = 0;

const watched = custom({
  name: 'watched',
  prePosting({ account }, { amount }) {
    if (amount < 0n) asked += 1;
    return account.balance + amount < 0n ? [refuse('insufficient_funds', 'too much')] : [];
  },
});

const outcomeOf = (paying) =>
  paying.then(
    () => 'paid',
    (error) => error.code,
  );

function tally(outcomes) {
  return outcomes.reduce((counts, each) => ({ ...counts, [each]: (counts[each] ?? 0) + 1 }), {});
}

for (const isolation of ['read committed', 'repeatable read', 'serializable']) {
  describe(`the bank's version, with two writers, where the default isolation is ${isolation}`, () => {
    let database, processes, wall, bank, elsewhere;

    before(async () => {
      database = await freshDatabase();
      const [{ name }] = await queryOnce(database.url, 'select current_database() as name');
      await queryOnce(
        database.url,
        `alter database ${name} set default_transaction_isolation = '${isolation}'`,
      );
      processes = [];
      for (const _ of [0, 1])
        processes.push(await connect(database.url, { plugins: [watched], wall: () => wall }));
    });

    after(async () => {
      for (const { host } of processes) await host.database.close();
      await database.drop();
    });

    beforeEach(async () => {
      wall = Date.parse('2026-01-01T12:00Z');
      const scenario = {
        clock: 'wall',
        end: undefined,
        products: { plain: { rules: 'watched' } },
        accounts: [
          { account: 'a', product: 'plain', balance: '80' },
          { account: 'b', product: 'plain' },
          { account: 'c', product: 'plain' },
          { account: 'idle', product: 'plain', balance: '5' },
        ],
      };
      bank = await settle(await beginBank(processes[0], scenario));
      elsewhere = await processes[1].find(bank.name);
      // The first writer comes to trust that it is the only one.
      for (let round = 0; round < 20; round += 1) await command(bank, 'payment', { to: 'a', amount: '1' });
      asked = 0;
    });

    const pay = (input, key) => outcomeOf(command(bank, 'payment', { from: 'a', ...input }, { key }));
    const many = (inputOf) => Promise.all(Array.from({ length: 64 }, (_, index) => pay(...inputOf(index))));

    /** Half of the 64 take the lock, then `between` does, and the rest were decided without knowing of it. */
    async function around(between, inputOf) {
      const lock = await holdBank(database.url, bank);
      const paying = many(inputOf);
      await lock.awaited();
      const interrupting = between();
      const waiting = `select count(*)::int from pg_locks where locktype = 'advisory' and not granted
        and database = (select oid from pg_database where datname = current_database())`;
      await until(async () => (await column(bank, waiting))[0] === 2);
      await lock.release();
      await interrupting;
      return tally(await paying);
    }

    it('refuses a batch that was decided before another writer spent the money', async () => {
      const spend = () => command(elsewhere, 'payment', { from: 'a', amount: '60' });
      expect(await around(spend, () => [{ amount: '1' }])).to.eql({ paid: 40, insufficient_funds: 24 });
      expect(await balanceOf(bank, 'a')).to.equal(0);
      expect(asked, 'some were decided twice').to.be.above(65);
      await expectVerified(bank);
    });

    it('refuses a batch of refusals that was decided before the money came', async () => {
      const deposit = () => command(elsewhere, 'payment', { to: 'a', amount: '1000' });
      expect(await around(deposit, () => [{ amount: '200' }])).to.eql({ paid: 5, insufficient_funds: 59 });
    });

    it("refuses a write from a caller's snapshot that is older than the bank", async () => {
      const request = { command: COMMANDS.payment.read(bank, { from: 'a', amount: '100' }), by: 'tester' };
      const stale = bank.database.pool.transaction(async (transaction) => {
        await transaction.query(sql.unsafe`set transaction isolation level repeatable read`);
        await transaction.query(sql.unsafe`select`);
        await queryOnce(database.url, `update ${bank.schema}.bank_version set version = 1`);
        await runRequestIn(transaction, bank, request);
      }, 0);
      expect((await failureOf(stale)).code).to.equal('40001');
      expect(await balanceOf(bank, 'a')).to.equal(10_000);
    });

    if (isolation !== 'read committed') return;

    it('lets a lone writer decide each payment once, half of them while the rest are stored', async () => {
      expect(tally(await many(() => [{ to: 'b', amount: '1' }]))).to.eql({ paid: 64 });
      const sizes = 'select count(*)::int from bank.payments where payer_id is not null group by xmin::text';
      expect([asked, Math.max(...(await column(bank, sizes)))]).to.eql([64, 32]);
      await expectVerified(bank);
    });

    it('lets a busy writer read accounts ahead, which give way to another writer as any others do', async () => {
      await many((index) => [{ to: index === 63 ? 'c' : 'b', amount: '1' }]);
      await rows(bank, 'alter table bank.accounts rename linked_account to unreadable');
      expect(await pay({ from: 'idle', amount: '2' })).to.equal('paid');
      await rows(bank, 'alter table bank.accounts rename unreadable to linked_account');
      await command(elsewhere, 'payment', { from: 'idle', amount: '3' });
      expect(await pay({ from: 'idle', amount: '1' })).to.equal('insufficient_funds');
      await expectVerified(bank);
    });

    for (const [amount, first, again] of [
      ['100', 'paid', 'paid'],
      ['101', 'insufficient_funds', 'insufficient_funds'],
    ]) {
      it(`refuses a batch that took for new a key that had been ${first}`, async () => {
        expect(await pay({ amount }, 'used')).to.equal(first);
        if (first !== 'paid') await command(bank, 'payment', { to: 'a', amount: '500' });
        const before = await balanceOf(bank, 'a');
        const outcomes = await many((index) =>
          index === 63 ? [{ amount }, 'used'] : [{ from: null, to: 'b', amount: '1' }],
        );
        expect([outcomes.at(-1), await balanceOf(bank, 'a')]).to.eql([again, before]);
      });
    }

    it('refuses a batch that followed one which failed to commit', async () => {
      await rows(
        bank,
        `create constraint trigger poison after insert on bank.payments initially deferred
        for each row when (new.reference = 'poison') execute function bank.refuse_change()`,
      );
      const deposit = { from: null, to: 'a', amount: '900', reference: 'poison' };
      const outcomes = await many((index) => [
        index === 0 ? deposit : { amount: index === 63 ? '500' : '0.01' },
      ]);
      expect(tally(outcomes.slice(1))).to.eql({ paid: 62, insufficient_funds: 1 });
      await expectVerified(bank);
    });

    it('lets no remembered batch pass midnight', async () => {
      wall += 86_400_000;
      const paying = many(() => [{ to: 'b', amount: '1' }]);
      await settle(elsewhere);
      expect(tally(await paying)).to.eql({ paid: 64 });
      expect(new Set(await postingsOf(bank, 'b'))).to.eql(new Set(['2026-01-02 payment 100']));
    });
  });
}
