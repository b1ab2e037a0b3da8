/** Risk packs with no command around them. */

import { expect } from 'chai';
import { startProjections } from '#src/analysis/projection/jobs.js';
import { askRisk, readPack } from '#src/analysis/risk/risk.js';
import { documentOf } from '#src/scenario/document.js';
import { readScenario } from '#src/scenario/read.js';
import { ended } from './projections.js';
import { save } from './scenario-files.js';
import { useBanks } from './stepping.js';

/** On its first day, with Bank Rate at 3.65%. */
export const FIRST_DAY = {
  start: '2026-01-01',
  end: '2026-01-01',
  market: { base: { '2025-01-01': '3.65' } },
  treasury: { cash_rate: { tracks: 'base' } },
};

let made = 0;

/** Within a `describe`. Its `source` is a bank or a scenario's keys, and its `file` has a flat curve of 4% unless it says. */
export function useRisk(options) {
  const place = useBanks(options);
  before(() => startProjections(place.banks));
  async function ask(source, file = {}, banks = place.banks) {
    const from =
      'schema' in source
        ? source
        : await readScenario(save({ ...FIRST_DAY, ...source }), banks.host.catalogue);
    return askRisk(banks, from, documentOf({ curve: { '1y': '4' }, ...file }), { name: `pack-${++made}` });
  }
  async function measure(...asked) {
    const risk = await ask(...asked);
    expect(await ended(place.banks, risk)).to.include({ status: 'done', error: null });
    return { risk, pack: await readPack(place.banks, risk) };
  }
  return { place, ask, measure, packOf: async (...asked) => (await measure(...asked)).pack };
}

/** The buckets that have anything in that column. */
export function filled(buckets, column) {
  return Object.fromEntries(
    buckets.filter((each) => Number(each[column]) !== 0).map((each) => [each.bucket, each[column]]),
  );
}
