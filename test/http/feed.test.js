import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { readPostingFeed } from '#src/postgres/ledger/feed.js';
import { findBinaries } from '#src/local/binaries.js';
import { command, connect, runBank, useFleet } from '../support/bank.js';
import { freshDatabase } from '../support/database.js';
import { holdOpen } from '../support/held-lock.js';
import { postingSql, SHOP } from '../support/web.js';

describe('the feed', () => {
  const fleet = useFleet();
  const deposit = (bank, amount) => command(bank, 'payment', { to: 'b', amount });

  /** Each call gives the amounts that are new since the last. */
  function follow(bank, after = 0) {
    return async () => {
      const { data, next } = await readPostingFeed(bank, { after, limit: 100 });
      after = Number(next);
      return data.map(({ amount }) => amount);
    };
  }

  it('holds back what follows a posting that has not committed, and then gives both', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const news = follow(bank);
    expect(await news()).to.eql(['100.00']);
    const late = await holdOpen(fleet.url, postingSql(bank));
    await deposit(bank, '2');
    expect(await news()).to.eql([]);
    await late.release();
    expect(await news()).to.eql(['0.07', '2.00']);

    const abandoned = await holdOpen(fleet.url, postingSql(bank, 'other'));
    await deposit(bank, '3');
    await abandoned.release('rollback');
    expect(await news()).to.eql(['3.00']);
    expect(await news()).to.eql([]);
  });

  it('goes on from the same cursor after a dump and a restore', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const { next } = await readPostingFeed(bank, { limit: 100 });
    await deposit(bank, '2');
    const copy = await freshDatabase();
    const tool = (name) => join(dirname(realpathSync(join(findBinaries(), 'postgres'))), name);
    const input = execFileSync(tool('pg_dump'), [fleet.url], { maxBuffer: 2 ** 26 });
    execFileSync(tool('psql'), ['-Xq', '-v', 'ON_ERROR_STOP=1', copy.url], { input });
    const banks = await connect(copy.url);
    const restored = await banks.find(bank.name);
    await deposit(restored, '3');
    expect(await follow(restored, Number(next))()).to.eql(['2.00', '3.00']);
    await banks.host.database.close();
    await copy.drop();
  });
});
