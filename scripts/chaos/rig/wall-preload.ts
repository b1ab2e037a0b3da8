/** Loaded before each of a rig's processes, to give Daybook the rig's wall clock. */

import { openSync, readSync } from 'node:fs';

const file = openSync(process.env.CHAOS_WALL ?? '', 'r');
const offset = new Float64Array(1);
const machineNow = Date.now.bind(Date);

/** Libraries keep the machine's time, or every jump would age their connections and end their waits. */
function now(): number {
  const trace = { stack: '' };
  Error.captureStackTrace(trace, now);
  if (trace.stack.split('\n')[1]?.includes('node_modules')) return machineNow();
  readSync(file, offset, 0, 8, 0);
  return machineNow() + (offset[0] ?? 0);
}

Date.now = now;
