import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { documentOf } from '#src/http/openapi.js';
import { ROUTES } from '#src/http/routes.js';

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));

describe('the packed package, installed in a project of its own', () => {
  let project;

  /** What the command printed. */
  const run = (command, ...words) =>
    new Promise((resolve, reject) => {
      execFile(command, words, { cwd: project }, (error, stdout, stderr) =>
        error ? reject(new Error(stdout + stderr)) : resolve(stdout),
      );
    });

  before(async function () {
    this.timeout(300_000);
    project = mkdtempSync(join(tmpdir(), 'daybook-packed-'));
    cpSync(pathOf('consumer'), project, { recursive: true });
    const [{ filename }] = JSON.parse(
      await run('npm', 'pack', '--json', '--ignore-scripts', pathOf('../..')),
    );
    await run('npm', 'install', '--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund', filename);
    writeFileSync(join(project, 'api.json'), JSON.stringify(await documentOf(ROUTES)));
    await run('npx', 'openapi-typescript', 'api.json', '--output', 'api.ts');
  });

  after(() => rmSync(project, { recursive: true, force: true }));

  it('has strict types for the library, a generated client and a plugin, which then runs', async () => {
    const strict = ['--strict', '--skipLibCheck', '--declaration', '--module', 'nodenext'];
    expect(await run('npx', 'tsc', ...strict, 'library.ts', 'client.ts', 'plugin.ts')).to.equal('');
    await run(process.execPath, '--input-type=module', '-e', `import 'daybook'; import './plugin.js';`);
  });
});
