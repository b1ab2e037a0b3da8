/** Loaded before each of a rig's processes, to give Daybook the rig's wall clock. */

import { openSync, readSync } from 'node:fs';
import { replaceWall } from '../../../src/postgres/driver/wall.js';

const file = openSync(process.env.CHAOS_WALL ?? '', 'r');
const numbers = new Float64Array(3);

replaceWall(() => {
  readSync(file, numbers, 0, numbers.byteLength, 0);
  const [offset = 0, skewed, skew = 0] = numbers;
  const database = Date.now() + offset;
  return [skewed === process.pid ? database + skew : database, database];
});
