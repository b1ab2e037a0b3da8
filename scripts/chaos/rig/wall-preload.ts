/** Loaded before each of a rig's processes, to give Daybook the rig's wall clock. */

import { openSync, readSync } from 'node:fs';
import { replaceWall } from '../../../src/postgres/driver/wall.js';

const file = openSync(process.env.CHAOS_WALL ?? '', 'r');
const offset = new Float64Array(1);

replaceWall(() => {
  readSync(file, offset, 0, 8, 0);
  return Date.now() + (offset[0] ?? 0);
});
