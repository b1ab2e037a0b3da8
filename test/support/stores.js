/** Runs a scenario in memory and in Postgres, and says where the two differ. */

import { expect } from 'chai';
import { sql } from 'slonik';
import { beginRun } from '#src/analysis/run.js';
import { MemoryBank } from '#src/memory/bank.js';
import { factsOfMemory } from '#src/memory/digest.js';
import { rowText } from '#src/memory/row-text.js';
import { factsOf, readDigest } from '#src/postgres/audit/digest.js';
import { inSnapshot } from '#src/postgres/driver/snapshot.js';
import { readIncome } from '#src/postgres/ledger/income.js';
import { compareBytes } from '#src/values/collections.js';
import { settle } from './stepping.js';

const SHOWN_ROWS = 4;

/** Gives `{ stored, memory }`, each at the blueprint's end. */
export async function runInBoth(banks, blueprint) {
  const memory = await MemoryBank.load(blueprint, banks.host.catalogue, { withDigest: true });
  memory.runUntil(blueprint.end);
  return { memory, stored: await settle(await beginRun(banks, blueprint)) };
}

export async function expectAgreement({ stored, memory }) {
  if (memory.digest() !== (await readDigest(stored))) {
    const lines = await differencesOf(stored, memory);
    expect.fail(
      ['the digests differ', ...(lines.length > 0 ? lines : ['in the positions alone'])].join('\n'),
    );
  }
  expect({ ...memory.income(), bank: stored.name }).to.eql(await readIncome(stored));
}

/** The first few rows of each kind that only one store has. */
function differencesOf(stored, memory) {
  return inSnapshot(stored.database.pool, async (snapshot) => {
    const lines = [];
    for (const [part, rows] of Object.entries(factsOfMemory(memory, memory.store))) {
      const surplus = new Map();
      const count = (text, by) => surplus.set(text, (surplus.get(text) ?? 0) + by);
      for (const row of rows) count(rowText(row), 1);
      const query = sql.unsafe`select fact::text from (${factsOf(stored)[part]}) fact`;
      for (const text of await snapshot.anyFirst(query)) count(text, -1);
      for (const [store, sign] of Object.entries({ memory: 1, Postgres: -1 })) {
        const only = [...surplus.keys()].filter((text) => surplus.get(text) * sign > 0).sort(compareBytes);
        lines.push(...only.slice(0, SHOWN_ROWS).map((text) => `${part}, only in ${store}: ${text}`));
      }
    }
    return lines;
  });
}
