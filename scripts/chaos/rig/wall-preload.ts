/** Loaded before each of a rig's processes. The wall jumps and never races, so that polls keep their pace. */

import { openSync, readSync } from 'node:fs';

const file = openSync(process.env.CHAOS_WALL ?? '', 'r');
const offset = new Float64Array(1);
const machineNow = Date.now.bind(Date);

Date.now = (): number => {
  readSync(file, offset, 0, 8, 0);
  return machineNow() + (offset[0] ?? 0);
};
