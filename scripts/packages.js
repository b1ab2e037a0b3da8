/** Installs the packages unless node_modules already matches the lock file. */

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function isInstalled([folder, { version, optional }]) {
  const manifest = `${folder}/package.json`;
  // An optional package is a binary for one platform, and most are for others.
  return existsSync(manifest) ? readJson(manifest).version === version : optional;
}

const locked = Object.entries(readJson('package-lock.json').packages).filter(([folder]) => folder);
if (!locked.every(isInstalled)) {
  console.error('Installing packages...');
  // Inside `npm install --global`, npm's settings are inherited; these packages belong here all the same.
  const here = ['--global=false', '--location=project', '--prefix=.', '--include=dev', '--dry-run=false'];
  const quiet = ['--loglevel=error', '--no-audit', '--no-fund', '--no-update-notifier'];
  const { status } = spawnSync('npm', ['ci', '--ignore-scripts', ...here, ...quiet], {
    stdio: ['ignore', 2, 2],
  });
  process.exit(status ?? 1);
}
