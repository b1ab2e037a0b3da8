import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { readDigest } from '#src/postgres/audit/digest.js';
import { setTarget } from '#src/postgres/timeline/tick.js';
import { findBinaries, serverOwner } from '#src/local/binaries.js';
import { connect, halt, startFleet } from '../support/bank.js';
import { freshDatabase } from '../support/database.js';
import { expectVerified } from '../support/facts.js';
import { settle, settledBank, step, useBanks } from '../support/stepping.js';

const run = promisify(execFile);

describe('an upgrade in the middle of a cascade', () => {
  it('ends with the digest of an undisturbed run', async () => {
    const { stdout } = await run(fileURLToPath(new URL('../../scripts/drill', import.meta.url)), [
      '--accounts',
      '20',
    ]);
    expect(stdout).to.include('with 10 of 20 accounts repriced').and.include('that of an undisturbed run');
  });
});

describe('a backup taken with a pass pending', () => {
  const place = useBanks();

  it('restores to the same digest, and runs on to the same facts', async () => {
    const scenario = {
      end: '2026-01-04',
      generate: { accounts: { saver: 5, mortgage: 2 }, payments_per_day: 3 },
    };
    const bank = await settledBank(place.banks, scenario, { until: '2026-01-01T23:59:59.999' });
    await setTarget(bank, bank.calendar.parseInstant(scenario.end));
    await step(bank);

    const binaries = dirname(realpathSync(join(findBinaries(serverOwner()), 'postgres')));
    const copy = await freshDatabase();
    const dump = await run(join(binaries, 'pg_dump'), ['--format=custom', place.url], { encoding: 'buffer' });
    const restoring = run(join(binaries, 'pg_restore'), [
      '--no-owner',
      '--single-transaction',
      '--dbname',
      copy.url,
    ]);
    restoring.child.stdin.end(dump.stdout);
    await restoring;

    const banks = await connect(copy.url);
    const restored = await banks.find(bank.name);
    expect(await readDigest(restored)).to.equal(await readDigest(bank));
    const stop = await startFleet(banks);
    try {
      await halt(restored);
      await expectVerified(restored);
      expect(await readDigest(restored)).to.equal(await readDigest(await settle(bank)));
    } finally {
      await stop();
      await copy.drop();
    }
  });
});
