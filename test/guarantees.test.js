import { readFileSync } from 'node:fs';
import { expect } from 'chai';

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

describe('docs/guarantees.md', () => {
  it('names only tests that exist', () => {
    const cited = [...read('docs/guarantees.md').matchAll(/\| `(test\/\S+)` +\| (.+?) +\|$/gm)];
    expect(cited).to.not.have.length(0);
    expect(cited.filter(([, file, words]) => !read(file).includes(words)).map(([row]) => row)).to.eql([]);
  });
});
