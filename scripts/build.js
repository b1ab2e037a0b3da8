/**
 * Compiles beside dist, then moves in what changed and removes what has no source. A process that is running
 * from dist never finds a file missing or half written, and a failed build changes nothing.
 */

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function publish(draft) {
  const built = new Set(fs.readdirSync(draft, { recursive: true }));
  for (const name of built) {
    const [from, to] = [join(draft, name), join('dist', name)];
    if (fs.statSync(from).isDirectory()) continue;
    if (fs.existsSync(to) && fs.readFileSync(to).equals(fs.readFileSync(from))) continue;
    fs.mkdirSync(dirname(to), { recursive: true });
    fs.renameSync(from, to);
  }
  for (const name of fs.readdirSync('dist', { recursive: true })) {
    if (!built.has(name)) fs.rmSync(join('dist', name), { recursive: true, force: true });
  }
  const { bin } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  if (fs.existsSync(bin.daybook)) fs.chmodSync(bin.daybook, 0o755);
}

// At the same depth as dist, so that source maps point the right way.
const draft = fs.mkdtempSync('.dist-');
// Ctrl-C ends the compiler; this process stays to remove the draft.
process.on('SIGINT', () => undefined);
try {
  const { status } = spawnSync('node_modules/.bin/tsc', ['--outDir', draft], { stdio: 'inherit' });
  if (status === 0) publish(draft);
  else process.exitCode = status ?? 1;
} finally {
  fs.rmSync(draft, { recursive: true, force: true });
}
