import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';

const MAIN = fileURLToPath(new URL('../../dist/scripts/chaos/main.js', import.meta.url));
const MODEL = new URL('../../scripts/chaos/model/', import.meta.url);

describe('the chaos run', () => {
  it('passes a short seed on both clocks', async () => {
    const { error, stdout } = await new Promise((resolve) => {
      execFile(process.execPath, [MAIN, '--seed', '1'], (error, stdout) => resolve({ error, stdout }));
    });
    expect(error, stdout).to.equal(null);
    expect(stdout).to.match(/^seed 1 passed: \d\d faults/);
  });

  it('has a model that imports nothing from outside its folder', () => {
    const sources = readdirSync(MODEL).map((name) => readFileSync(new URL(name, MODEL), 'utf8'));
    const imported = sources.flatMap((source) =>
      [...source.matchAll(/ from '(.+)';/g)].map(([, path]) => path),
    );
    expect(imported).to.not.have.length(0);
    expect(imported.filter((path) => !/^\.\/[\w-]+\.js$/.test(path))).to.eql([]);
  });
});
