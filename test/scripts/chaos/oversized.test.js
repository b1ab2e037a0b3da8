import { spawnSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { save } from '../../support/scenario-files.js';

const HEAP_MB = 128;

/** Buffers lie outside the heap, so the whole process is measured too. */
const RESIDENT_MB = 300;

const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

/** Stretches one of a scenario's files to a gigabyte, with a hole that takes no room on the disk. */
function stretched(scenario, file) {
  truncateSync(join(dirname(scenario), file), 2 ** 30);
  return scenario;
}

const LONG = 'x'.repeat(200_000);

const aliases = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);

const INPUTS = {
  'a scenario of a gigabyte': [() => stretched(save(`name: ${LONG}`), 'bank.yaml'), 'larger than the limit'],
  'an account of a gigabyte': [
    () => stretched(save({ accounts: 'a.csv' }, { 'a.csv': `account,product\n${LONG}` }), 'a.csv'),
    'longer than the limit',
  ],
  'a series of one line of a gigabyte': [
    () => stretched(save({ market: { base: 'm.csv' } }, { 'm.csv': LONG }), 'm.csv'),
    'longer than the limit',
  ],
  'deep nesting': [() => save(`a: ${'['.repeat(400_000)}`), 'nested more than'],
  'aliases that multiply': [() => save(['k0: &k0 x', ...aliases].join('\n')), 'aliases expand past'],
  'an absurd generate and end': [
    () => save({ end: '2125-01-01', generate: { accounts: { saver: 9e6 }, payments_per_day: 1e6 } }),
    'payments in all',
  ],
};

describe('oversized input, under a cap on memory', () => {
  for (const [excess, [make, reason]] of Object.entries(INPUTS)) {
    it(`is refused for ${excess}`, () => {
      const flags = [`--max-old-space-size=${HEAP_MB}`, '--import', REPORT_PEAK];
      const words = [...flags, 'dist/src/cli/main.js', 'check', make()];
      const { status, stdout, stderr } = spawnSync(process.execPath, words, { encoding: 'utf8' });
      expect(status, stderr).to.equal(2);
      expect(stderr).to.include(reason);
      expect(Number(stdout) / 1024).to.be.within(1, RESIDENT_MB);
    });
  }
});
