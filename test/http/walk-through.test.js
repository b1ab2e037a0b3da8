import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { ROUTES } from '#src/http/routes.js';
import { beginRun } from '#src/analysis/run.js';
import { readScenario } from '#src/scenario/read.js';
import { halt } from '../support/bank.js';
import { MAIN, useWeb } from '../support/web.js';

const page = readFileSync('docs/api.md', 'utf8');

describe('docs/api.md', () => {
  const { fleet, web } = useWeb();

  it('has a walk-through that prints what it shows', async () => {
    const [, example] = /^daybook run (\S+)$/m.exec(page);
    await halt(await beginRun(fleet.banks, await readScenario(example, fleet.banks.host.catalogue), {}));
    const lines = [...page.matchAll(/```console\n(.*?)\n```/gs)].flatMap(([, block]) => block.split('\n'));
    const typed = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
    const script = [`daybook() { "${process.execPath}" "${MAIN}" "$@"; }`, ...typed].join('\n');
    const env = { ...process.env, DATABASE_URL: fleet.url, DAYBOOK: web.url, no_proxy: '127.0.0.1' };
    const { stdout } = await promisify(execFile)('bash', ['-ec', script], { env, timeout: 60_000 });
    expect(stdout.trimEnd().split('\n')).to.eql(lines.filter((line) => !line.startsWith('$ ')));
  });

  it('names every route', () => {
    for (const { path } of ROUTES) expect(page, path).to.contain(path.match(/\/[^:/][^/]*/g).at(-1));
  });
});
