import { expect } from 'chai';
import { forkBank } from '#src/analysis/fork/fork.js';
import { readChanges } from '#src/postgres/changes/feed.js';
import { command, connect, rows, runBank } from '../support/bank.js';
import { follow, told } from '../support/changes.js';
import { freshDatabase } from '../support/database.js';
import { holdOpen } from '../support/held-lock.js';
import { dumpAndRestore } from '../support/postgres-tools.js';
import { failureOf } from '../support/waiting.js';
import { daybook, outcome, SHOP, useWeb } from '../support/web.js';

describe('the feed of changes', () => {
  const { fleet, web } = useWeb();
  const deposit = (bank, amount) => command(bank, 'payment', { to: 'b', amount });

  it('pages through one batch in the order that it was decided, by any type, family or list', async () => {
    const count = 250;
    const accounts = Array.from({ length: count }, (_, n) => ({
      account: `a${n}`,
      product: 'saver',
      balance: '1',
    }));
    const bank = await runBank(fleet.banks, { ...SHOP, accounts });
    const expected = accounts.flatMap(({ account }) => [
      `account.opened ${account}`,
      `transfer.made ${account}`,
    ]);
    expect(told(await follow(bank, ['*'], 77)())).to.eql(expected);

    const api = await web.as(bank, 'viewer');
    const { next } = (await api.get('/changes?after=now')).body;
    await command(bank, 'freeze', { account: 'a1' });
    await command(bank, 'payment', { to: 'a2', amount: '1' });
    const read = async (query) => told((await api.get(`/changes?after=${next}&${query}`)).body.data);
    expect(await read('type=payment.*')).to.eql(['payment.made a2']);
    expect(await read('type=payment.made,account.*')).to.eql(['account.frozen a1', 'payment.made a2']);
    const { body: none } = await api.get('/changes?type=hold.*');
    expect([none.data, none.has_more, Number(none.next)]).to.eql([[], false, Number(next) + 2]);
    for (const query of ['type=payment', 'type=payment.paid', 'after=soon'])
      expect(outcome(await api.get(`/changes?${query}`)), query).to.equal('400 invalid_input');

    const words = ['changes', '--bank', bank.name, '--type', 'account.frozen', '--limit', '9000'];
    const { stdout } = await daybook({ DATABASE_URL: fleet.url }, ...words);
    expect(stdout).to.match(/account\.frozen +a1[^]*--after \d+/);
  });

  it('costs a payment no row of its own', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const announced = () => rows(bank, 'select id from bank.announcements');
    const before = await announced();
    await command(bank, 'payment', { from: 'a', to: 'b', amount: '1' });
    expect(await announced()).to.eql(before);
  });

  it('holds back what follows a change that has not committed, and never shows one that is rolled back', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const news = follow(bank);
    await news();
    const thaw = `insert into ${bank.schema}.announcements (cause_id, at, type, account, data)
      values (1, now(), 'account.unfrozen', 'a', '{}')`;
    const late = await holdOpen(fleet.url, thaw);
    await deposit(bank, '2');
    expect(await news()).to.eql([]);
    expect(outcome(await (await web.as(bank)).get('/changes?after=now'))).to.equal('503 busy');
    await late.release();
    expect(told(await news())).to.eql(['account.unfrozen a', 'payment.made b']);

    const abandoned = await holdOpen(fleet.url, thaw);
    await deposit(bank, '3');
    await abandoned.release('rollback');
    expect(told(await news(), 'amount')).to.eql(['payment.made b 3.00']);
  });

  it('tells a cursor from the future that a restore lost where to resume', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    await command(bank, 'freeze', { account: 'a' });
    const cursor = async () => Number((await readChanges(bank, { limit: 100 })).next);
    const copy = await freshDatabase();
    let kept;
    await dumpAndRestore(fleet.url, copy.url, async () => {
      kept = await cursor();
      await command(bank, 'unfreeze', { account: 'a' });
    });
    const banks = await connect(copy.url);
    try {
      const restored = await banks.find(bank.name);
      await command(restored, 'closing', { account: 'b' });
      const lost = await failureOf(readChanges(restored, { after: await cursor(), limit: 100 }));
      expect(lost).to.include({ code: 'cursor_lost', resumeAfter: String(kept) });
      expect(told((await readChanges(restored, { after: kept, limit: 100 })).data)).to.eql([
        'account.closed b',
      ]);
    } finally {
      await banks.host.database.close();
      await copy.drop();
    }
  });

  it("begins a fork's where it left its source", async () => {
    const bank = await runBank(fleet.banks, SHOP);
    await deposit(bank, '2');
    const fork = await forkBank(fleet.banks, bank, 'twin');
    await deposit(fork, '3');
    expect(told(await follow(fork)(), 'amount')).to.eql(['payment.made b 3.00']);
  });
});
