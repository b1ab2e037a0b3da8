import { fileURLToPath } from 'node:url';
import { readScenario } from '#src/scenario/read.js';
import { useBanks } from '../support/stepping.js';
import { expectAgreement, runInBoth } from '../support/stores.js';

describe('a bank in memory', () => {
  const place = useBanks();

  for (const [example, until] of [
    ['branch', '2026-02-04'],
    ['building-society', '2022-01-06'],
  ]) {
    it(`has the stored bank's digest and income for examples/${example}.yaml`, async () => {
      const path = fileURLToPath(new URL(`../../examples/${example}.yaml`, import.meta.url));
      const blueprint = await readScenario(path, place.banks.host.catalogue);
      const end = blueprint.calendar.parseInstant(until);
      await expectAgreement(await runInBoth(place.banks, { ...blueprint, end }));
    });
  }
});
