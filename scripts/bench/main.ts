/** `npm run bench [-- NAME…]`. Every figure is beside others from the same run; docs/performance.md has the method. */

import { availableParallelism, cpus } from 'node:os';
import { commands } from './commands.js';
import { consolePages } from './console.js';
import { due } from './due.js';
import { customers } from './customers.js';
import { cascades, pass, payments, recovery, scale, workers } from './engine.js';
import { files } from './files.js';
import { http } from './http.js';
import { memory } from './memory.js';
import { monthEnd } from './month-end.js';
import { paths } from './paths.js';
import { projection } from './projection.js';
import { release } from './release.js';
import { Rig } from './rig.js';
import { risk } from './risk.js';
import { valueDates } from './value-dates.js';
import { webhooks } from './webhooks.js';

const BENCHMARKS = new Map(
  Object.entries({
    pass,
    payments,
    'value-dates': valueDates,
    cascades,
    due,
    memory,
    scale,
    projection,
    paths,
    risk,
    workers,
    recovery,
    http,
    webhooks,
    commands,
    customers,
    files,
    console: consolePages,
    release,
    'month-end': monthEnd,
  }),
);

const names = process.argv.length > 2 ? process.argv.slice(2) : [...BENCHMARKS.keys()];
if (!names.every((name) => BENCHMARKS.has(name))) {
  console.error(`The benchmarks are: ${[...BENCHMARKS.keys()].join(', ')}`);
  process.exit(2);
}

// Exiting is what removes the database and ends the fleet.
process.once('SIGINT', () => process.exit(130));
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, shared with Postgres; Node ${process.version}`,
);
const rig = await Rig.start();
try {
  for (const name of names) {
    await BENCHMARKS.get(name)?.(rig);
    await rig.dropBanks();
  }
} finally {
  await rig.stop();
}
