/**
 * `npm run chaos:guards [-- NAME…]` shows that the chaos run can fail. It removes each guard in turn from a scratch
 * copy of the build, and runs seeds there until the check that should notice does.
 */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { filesWithout, GUARDS, type Guard } from './guard-table.js';

const ROOT = fileURLToPath(new URL('../../../', import.meta.url));

const MOST_SEEDS = 10;

/** A seed that is not short deals every kind at least once. */
const MINUTES = '0.3';

const stopping = new AbortController();
process.once('SIGINT', () => stopping.abort()).once('SIGTERM', () => stopping.abort());

function copyWithout(guard: Guard, folder: string): void {
  for (const name of ['dist', 'migrations', 'templates', 'package.json'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const [file, content] of filesWithout(guard, ROOT)) writeFileSync(join(folder, file), content);
}

async function isCaught(name: string, guard: Guard): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'daybook-guard-'));
  try {
    copyWithout(guard, folder);
    for (let seed = 1; seed <= MOST_SEEDS; seed += 1) {
      const words = [
        join(folder, 'dist/scripts/chaos/main.js'),
        '--seed',
        String(seed),
        '--minutes',
        MINUTES,
      ];
      if (guard.faults) words.push('--faults', ...guard.faults);
      // The failure's log goes with the copy.
      const env = { ...process.env, TMPDIR: folder };
      const run = spawn(process.execPath, words, {
        env,
        signal: stopping.signal,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const [output] = await Promise.all([text(run.stdout), once(run, 'exit')]);
      const lines = output.split('\n').map((line) => line.trim());
      const harm = lines.find((line) => guard.harm.test(line));
      console.log(
        `${name}, seed ${seed}: ${harm ? `caught by ${harm}` : `not caught. ${lines[1] || 'It passed.'}`}`,
      );
      if (harm) return true;
    }
    return false;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const names = process.argv.slice(2);
if (!names.every((name) => Object.hasOwn(GUARDS, name))) {
  console.error(`The guards are: ${Object.keys(GUARDS).join(', ')}`);
  process.exit(2);
}
for (const [name, guard] of Object.entries(GUARDS)) {
  if ((names.length === 0 || names.includes(name)) && !(await isCaught(name, guard))) process.exitCode = 1;
}
