import { expect } from 'chai';
import { outlookInMemory, readOutlook } from '#src/analysis/fork/outlook.js';
import { Catalogue } from '#src/rules/catalogue.js';
import { blueprintOf, ScenarioBank } from '#src/testing/scenario.js';
import { settledBank, useBanks } from '../../support/stepping.js';

const LATER = '2026-03-01';
const loan = (account, more) => ({ account, product: 'loan', balance: '100', ...more });
const awaited = { at: LATER, key: 'collection', value: 'awaited' };

describe("a bank's outlook", () => {
  const place = useBanks();

  it('knows of any loan that awaits its instalments, or will, whether the bank is stored or in memory', async () => {
    for (const [more, awaits] of [
      [{}, false],
      [{ settings: [{ ...awaited, product: 'loan' }] }, true],
      [{ settings: [{ ...awaited, account: 'a' }] }, true],
      [{ accounts: [loan('a', { collection: 'awaited' }), loan('b', { collection: 'assumed' })] }, true],
      [{ accounts: [loan('a', { collection: 'awaited', opened: LATER })] }, true],
    ]) {
      const products = { loan: { rules: 'loan', rate: '5', term_months: 12 } };
      const scenario = { start: '2026-01-01', end: LATER, products, accounts: [loan('a')], ...more };
      const catalogue = new Catalogue();
      const memory = new ScenarioBank(blueprintOf(scenario, catalogue), catalogue);
      memory.advance(memory.now);
      const stored = await settledBank(place.banks, scenario, { until: scenario.start });
      const outlooks = [outlookInMemory(memory, []), await readOutlook(stored.database.pool, stored, [])];
      expect(
        outlooks.map((each) => each.awaitsInstalments),
        JSON.stringify(more),
      ).to.eql([awaits, awaits]);
    }
  });
});
