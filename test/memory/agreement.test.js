/** `SEEDS=1-500 npx mocha test/memory/agreement.test.js` runs more, and `SEEDS=17` runs one. */

import { expect } from 'chai';
import { COMMANDS as KINDS } from '#src/core/commands/kinds.js';
import { MemoryBank } from '#src/memory/bank.js';
import { COMMANDS, POLICIES, PRODUCTS, randomScenario, WORKFLOWS } from '../support/random-scenarios.js';
import { catalogue, scenarioOf } from '../support/scenario-files.js';
import { useBanks } from '../support/stepping.js';
import { expectAgreement, runInBoth } from '../support/stores.js';

const [FIRST, LAST = FIRST] = (process.env.SEEDS ?? '1-4').split('-').map(Number);

describe('random scenarios', () => {
  it('cover every built-in product, policy and workflow', () => {
    for (const [kind, table] of Object.entries({ product: PRODUCTS, policy: POLICIES, workflow: WORKFLOWS }))
      expect(Object.keys(table)).to.have.members([...new Set(catalogue.all(kind).map(({ name }) => name))]);
  });

  it('give every kind of command, and give it so that it can be accepted', async () => {
    expect(Object.keys(COMMANDS)).to.have.members(Object.keys(KINDS));
    // Only a blocked account is set aside, and built-in rules block none.
    const accepted = new Set(['set_aside']);
    for (let seed = 1; seed <= 40; seed += 1) {
      const blueprint = await scenarioOf(randomScenario(seed));
      const { store } = (await MemoryBank.load(blueprint, catalogue)).runUntil(blueprint.end);
      for (const [index, { command }] of blueprint.commands.entries())
        if (store.read('rootWithSource', `command:${index + 1}`) !== null) accepted.add(command);
    }
    expect([...accepted]).to.have.members(Object.keys(KINDS));
  });
});

describe('a bank in memory and a stored bank', () => {
  const place = useBanks();

  for (let seed = FIRST; seed <= LAST; seed += 1) {
    it(`have the same digest and income for random scenario ${seed}`, async () => {
      const both = await runInBoth(place.banks, await scenarioOf(randomScenario(seed)));
      await expectAgreement(both);
      await place.banks.drop(both.stored);
    });
  }
});
