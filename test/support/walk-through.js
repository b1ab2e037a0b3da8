/** Runs the commands that a page of the manual shows, in a shell, against the bank that the page makes. */

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { beginRun } from '#src/analysis/run.js';
import { readScenario } from '#src/scenario/read.js';
import { halt } from './bank.js';
import { MAIN } from './web.js';

export async function expectWalkThrough(page, fleet, web) {
  const [, example] = /^daybook run (\S+)$/m.exec(page);
  await halt(await beginRun(fleet.banks, await readScenario(example, fleet.banks.host.catalogue), {}));
  const lines = [...page.matchAll(/```console\n(.*?)\n```/gs)].flatMap(([, block]) => block.split('\n'));
  const typed = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  const script = [`daybook() { "${process.execPath}" "${MAIN}" "$@"; }`, ...typed].join('\n');
  const env = { ...process.env, DATABASE_URL: fleet.url, DAYBOOK: web.url, no_proxy: '127.0.0.1' };
  const { stdout } = await promisify(execFile)('bash', ['-ec', script], { env, timeout: 60_000 });
  expect(stdout.trimEnd().split('\n')).to.eql(lines.filter((line) => !line.startsWith('$ ')));
}
