import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { InvalidInput } from '#src/values/errors.js';
import { loadCatalogue } from '#src/rules/plugins.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

describe('plugins', () => {
  const startedIn = process.cwd();
  let project;

  function write(path, text) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  const exporting = (name) => `
    import { savings } from 'daybook/rules';
    export const one = { ...savings, name: '${name}' };
    export const other = 42;
    export default [one, { ...one, version: 2 }];`;

  beforeEach(() => {
    project = mkdtempSync(join(tmpdir(), 'daybook-plugin-'));
    process.chdir(project);
    mkdirSync('node_modules');
    symlinkSync(ROOT, 'node_modules/daybook');
  });

  afterEach(() => {
    process.chdir(startedIn);
    rmSync(project, { recursive: true });
  });

  it('load from paths and packages in the working directory', async () => {
    write('my rules/#1.mjs', exporting('from_path'));
    write('node_modules/acme/package.json', '{ "type": "module", "exports": { "import": "./main.js" } }');
    write('node_modules/acme/main.js', exporting('from_package'));
    const catalogue = await loadCatalogue('my rules/#1.mjs, acme,');
    expect(['from_path', 'from_package'].map((name) => catalogue.pin(name))).to.deep.equal([
      'from_path@2',
      'from_package@2',
    ]);
  });

  for (const [what, text, message] of [
    ['is missing', null, 'cannot load ./rules.mjs'],
    ['throws', 'throw new Error("no licence")', 'cannot load ./rules.mjs: no licence'],
    ['exports no rules', 'export const rate = 1', './rules.mjs exports no rules'],
  ]) {
    it(`are refused by name when one ${what}`, async () => {
      if (text) write('rules.mjs', text);
      const error = await loadCatalogue('./rules.mjs').catch((thrown) => thrown);
      expect(error).to.be.instanceOf(InvalidInput);
      expect(error.message).to.include(message);
    });
  }

  it('work as the tutorial says', () => {
    const page = readFileSync(join(ROOT, 'docs/plugins.md'), 'utf8');
    for (const [, code, path] of page.matchAll(/```js\n(\/\/ (\S+\.mjs)\n.*?)```/gs)) write(path, code);
    const [, printed] = /```text\n(.*?)```/s.exec(page);
    expect(execFileSync(process.execPath, ['try.mjs'], { encoding: 'utf8' })).to.equal(printed);
  });
});
