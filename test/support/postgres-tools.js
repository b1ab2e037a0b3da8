/** Postgres's own programs, from the installation that the tests' server is from. */

import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findBinaries } from '#src/db/cluster/binaries.js';

export function postgresTool(name) {
  return join(dirname(realpathSync(join(findBinaries(), 'postgres'))), name);
}
