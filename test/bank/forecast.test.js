import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { recordBlocks } from '#src/postgres/accounts/blocks.js';
import { executeTogether } from '#src/postgres/commands/execute.js';
import { Forecast } from '#src/postgres/commands/forecast.js';
import { COMMANDS } from '#src/core/commands/kinds.js';
import { Intake } from '#src/http/intake.js';
import { refuse, set } from '#src/rules/index.js';
import { beginBank, command, rows } from '../support/bank.js';
import { balanceOf, column, expectVerified, postingsOf } from '../support/facts.js';
import { holdBank } from '../support/held-lock.js';
import { custom } from '../support/products.js';
import { seenWith, settle, useBanks } from '../support/stepping.js';
import { failureOf } from '../support/waiting.js';

/** The amounts that its rules have been asked about. */
const asked = [];

const watched = custom({
  name: 'watched',
  prePosting({ account }, { amount }) {
    asked.push(Number(amount) / 100);
    return account.balance + amount < 0n ? [refuse('insufficient_funds', 'too much')] : [];
  },
  postPosting: (_, { amount }) => (amount === 1300n ? [set('rate', '1')] : []),
});

describe('payments decided on a forecast', () => {
  const place = useBanks({ plugins: [watched] });
  let wall;
  let bank;
  /** The same bank in another process. */
  let elsewhere;
  let keys = 0;

  beforeEach(async () => {
    wall = Date.parse('2026-01-01T12:00Z');
    const [here, there] = [0, 1].map(() => seenWith(place.banks, { wall: () => wall }));
    const products = { plain: { rules: 'watched' }, notice: { rules: 'notice', rate: '0', notice_days: 1 } };
    const accounts = [
      { account: 'a', product: 'plain', balance: '100' },
      { account: 'b', product: 'plain' },
      { account: 'slow', product: 'notice', balance: '5', linked_account: 'b' },
    ];
    bank = await settle(await beginBank(here, { clock: 'wall', end: undefined, products, accounts }));
    elsewhere = await there.find(bank.name);
    await earnTrust();
  });

  const request = (input, key = `key-${++keys}`) => ({
    command: COMMANDS.payment.read(bank, input),
    by: 'tester',
    key,
  });

  async function pay(input, { key, isBusy = true, handOver = isBusy ? () => undefined : undefined } = {}) {
    const [result] = await executeTogether(bank, [request(input, key)], { handOver });
    return result;
  }

  /** Leaves `a` carried over, with its balance as it was. */
  async function earnTrust() {
    for (let round = 0; round < 9; round += 1) {
      await pay({ to: 'a', amount: '1' });
      await pay({ from: 'a', amount: '1' });
    }
    expect(Forecast.of(bank).isTrusted).to.equal(true);
    asked.length = 0;
  }

  /** Whether the rules hear of a payment while someone else has the lock. */
  async function isDecidedAhead() {
    asked.length = 0;
    const lock = await holdBank(place.url, bank);
    const paying = pay({ from: 'a', amount: '7' });
    await lock.awaited();
    const isAhead = asked.includes(-7);
    await lock.release();
    expect(await paying).to.include({ amount: '7.00' });
    return isAhead;
  }

  it('are decided once, before the lock is theirs', async () => {
    expect(await isDecidedAhead()).to.equal(true);
    expect([asked, await balanceOf(bank, 'a')]).to.eql([[-7], 9300]);
    await expectVerified(bank);
  });

  it('are not those that follow a pause, or a payment that set a value', async () => {
    await pay({ to: 'a', amount: '13' });
    expect(await isDecidedAhead()).to.equal(false);
    await earnTrust();
    await setTimeout(1000);
    expect(await isDecidedAhead()).to.equal(false);
  });

  it('are decided again if another process has had the lock, and then wait for it for a while', async () => {
    await command(elsewhere, 'freeze', { account: 'a' });
    expect((await pay({ from: 'a', amount: '100.01' })).code).to.equal('account_frozen');
    for (let round = 0; round < 20; round += 1) await pay({ to: 'b', amount: '1' });
    expect(Forecast.of(bank).isTrusted).to.equal(false);
  });

  describe('are decided again if all else is as foreseen, but', () => {
    /** As another holder of the lock might, were it to take no id. */
    const raiseBalance = () => rows(bank, 'update bank.positions set balance = balance + 5000');

    it('the lock has been held', async () => {
      await raiseBalance();
      await rows(bank, `select nextval('bank.holdings')`);
      expect(await pay({ from: 'a', amount: '150' })).to.include({ amount: '150.00' });
    });

    it('the count of holdings is from another session', async () => {
      await raiseBalance();
      await failureOf(bank.database.pipelines.transaction(() => expect.fail('this closes the connection')));
      expect(await pay({ from: 'a', amount: '150' })).to.include({ amount: '150.00' });
    });

    it('an id has been taken', async () => {
      const [taken] = await column(bank, `select nextval('bank.events_id_seq')::int`);
      expect((await pay({ from: 'a', amount: '1' })).id).to.be.above(taken);
    });

    it('an account has been blocked', async () => {
      await recordBlocks(bank.database.pool, bank, [{ account: 'a', reason: 'it failed', cause: null }]);
      expect((await pay({ from: 'a', amount: '1' })).code).to.equal('account_blocked');
    });

    for (const amount of ['10', '100']) {
      it(`the key has already paid ${amount}`, async () => {
        const first = await pay({ from: 'a', amount }, { key: 'repeated' });
        expect(await pay({ from: 'a', amount }, { key: 'repeated' })).to.eql(first);
        expect(await balanceOf(bank, 'a')).to.equal(10_000 - 100 * amount);
      });
    }

    it('the key has a stored reply', async () => {
      await rows(bank, `insert into bank.requests values ('stored', 'another request', '{}')`);
      expect((await pay({ from: 'a', amount: '1' }, { key: 'stored' })).code).to.equal(
        'idempotency_key_reused',
      );
    });
  });

  it('follow one another, each on the balances that the last will leave', async () => {
    let next = Promise.resolve();
    const first = await pay(
      { to: 'a', amount: '900' },
      { handOver: () => (next = pay({ from: 'a', amount: '1000' })) },
    );
    expect((await next).id).to.equal(first.id + 1);
    expect([asked, await balanceOf(bank, 'a')]).to.eql([[900, -1000], 0]);
    await expectVerified(bank);
  });

  for (const [manner, options] of [
    ['if decided ahead', {}],
    ['if they only follow it', { isBusy: false }],
  ]) {
    it(`never stand on one that fails to commit, nor take its error, ${manner}`, async () => {
      await rows(
        bank,
        `create constraint trigger poison after insert on bank.payments initially deferred
      for each row when (new.reference = 'poison') execute function bank.refuse_change()`,
      );
      let next = Promise.resolve();
      const handOver = () => (next = pay({ from: 'a', amount: '1000' }, options));
      await failureOf(pay({ to: 'a', amount: '900', reference: 'poison' }, { handOver }));
      expect((await next).code).to.equal('insufficient_funds');
      expect(await balanceOf(bank, 'a')).to.equal(10_000);
    });
  }

  it('wait for what this process has parked, or has done to an account, with no false forecast', async () => {
    await pay({ from: 'slow', to: 'b', amount: '5' });
    expect(await pay({ from: 'a', amount: '1' })).to.include({ amount: '1.00' });
    await earnTrust();
    await command(bank, 'freeze', { account: 'a' });
    expect((await pay({ from: 'a', amount: '1' })).code).to.equal('account_frozen');
    await command(bank, 'unfreeze', { account: 'a' });
    await earnTrust();
  });

  it('stop at midnight', async () => {
    wall += 86_400_000;
    const paying = pay({ to: 'b', amount: '1' });
    await settle(elsewhere);
    await paying;
    expect(await postingsOf(bank, 'b')).to.eql(['2026-01-02 payment 100']);
    await expectVerified(bank);
  });

  it('move each payment once for many clients, some of which ask twice', async () => {
    const intake = new Intake(bank);
    const client = async (_, index) => {
      for (let round = 0; round < 10; round += 1) {
        const each = request({ from: 'a', to: 'b', amount: '0.25' });
        const reply = await intake
          .submit(each)
          .catch((error) => expect(error.code).to.equal('insufficient_funds'));
        if (round === 4 && index % 8 === 0) expect(await intake.submit(each)).to.eql(reply);
      }
    };
    await Promise.all(Array.from({ length: 64 }, client));
    expect([await balanceOf(bank, 'a'), await balanceOf(bank, 'b')]).to.eql([0, 10_000]);
    const [first] = await column(
      bank,
      `select count(*)::int from bank.payments where amount = 25 group by xmin::text order by min(cause_id)`,
    );
    expect(first).to.equal(32);
    await expectVerified(bank);
  });
});
