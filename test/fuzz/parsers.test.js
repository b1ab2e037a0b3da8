/** `FUZZ_RUNS=50000 FUZZ_SEED=7 npx mocha test/fuzz --timeout 0` is a longer run. */

import { Worker } from 'node:worker_threads';
import { expect } from 'chai';

const [runs, seed] = [Number(process.env.FUZZ_RUNS ?? 500), Number(process.env.FUZZ_SEED ?? 1)];

const MEMORY_MB = 200;

/** No input takes a second, so one that takes this long has hung, however busy the machine. */
const HUNG_MS = 60_000;

/** Gives what went wrong, or else how many inputs were read and how many refused. */
function fuzz(worker, kind) {
  const { promise, resolve } = Promise.withResolvers();
  let input;
  const watchdog = setTimeout(() => resolve({ failure: `${input} hung` }), HUNG_MS);
  worker.removeAllListeners('message').removeAllListeners('error');
  worker.on('error', (error) => resolve({ failure: `${input} ended the thread: ${error.stack}` }));
  worker.on('message', (message) => {
    if (typeof message !== 'string') return resolve(message);
    input = message;
    watchdog.refresh();
  });
  worker.postMessage({ kind, runs, seed });
  return promise.finally(() => clearTimeout(watchdog));
}

describe('mangled input, under caps on memory and time,', () => {
  let worker;
  after(() => worker?.terminate());

  for (const kind of ['dates', 'amounts', 'periods', 'headers', 'curves']) {
    it(`is read soundly or gets a clear error: ${kind}`, async () => {
      const resourceLimits = { maxOldGenerationSizeMb: MEMORY_MB };
      worker ??= new Worker(new URL('thread.js', import.meta.url), { resourceLimits });
      const { failure, read, refused } = await fuzz(worker, kind);
      if (failure) {
        await worker.terminate();
        worker = undefined;
        expect.fail(failure);
      }
      expect(Math.min(read, refused), 'the rarer of the two outcomes').to.be.above(0);
    });
  }
});
