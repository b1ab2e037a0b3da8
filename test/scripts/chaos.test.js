import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { filesWithout, GUARDS } from '../../dist/scripts/chaos/guard-table.js';
import { levelOf } from '../../dist/scripts/chaos/levels.js';

const MAIN = fileURLToPath(new URL('../../dist/scripts/chaos/main.js', import.meta.url));
const MODEL = new URL('../../scripts/chaos/model/', import.meta.url);

describe('the chaos run', () => {
  it('passes a short seed on both clocks', async () => {
    const { error, stdout } = await new Promise((resolve) => {
      execFile(process.execPath, [MAIN, '--seed', '1'], (error, stdout) => resolve({ error, stdout }));
    });
    expect(error, stdout).to.equal(null);
    expect(stdout).to.match(/^seed 1 passed: \d\d faults/);
  }).timeout(600_000);

  it('knows where each guard is in the code', () => {
    const root = fileURLToPath(new URL('../../', import.meta.url));
    for (const guard of Object.values(GUARDS)) expect(filesWithout(guard, root).size).to.be.above(0);
  });

  it('tells a figure that keeps growing from one that warms up, or rises and falls', () => {
    const shapes = [(n) => 100 + 5 * n, (n) => 100 + 20 * Math.min(n, 8), (n) => 100 + 30 * (n % 7)];
    const levels = shapes.map((shape) => levelOf([...Array(30).keys()].map(shape), 10).isLevel);
    expect(levels).to.eql([false, true, true]);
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
