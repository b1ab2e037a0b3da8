/** Postgres's own programs, from the installation that the tests' server is from. */

import { exec } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { findBinaries } from '#src/local/binaries.js';

export function postgresTool(name) {
  return join(dirname(realpathSync(join(findBinaries(), 'postgres'))), name);
}

/** Dumps one database and restores it into another, with the commands that docs/operations.md gives. */
export async function dumpAndRestore(from, to, between = () => Promise.resolve()) {
  const runbook = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
  const cwd = mkdtempSync(join(tmpdir(), 'daybook-dump-'));
  const PATH = dirname(postgresTool('pg_dump')) + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, DATABASE_URL: from, EMPTY_DATABASE_URL: to };
  const run = (command) => promisify(exec)(command.exec(runbook)[0], { cwd, env });
  try {
    await run(/^pg_dump .*/m);
    await between();
    await run(/^pg_restore .*/m);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
