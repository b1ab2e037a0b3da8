import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { ROUTES } from '#src/http/routes.js';
import { expectWalkThrough } from '../support/walk-through.js';
import { useWeb } from '../support/web.js';

const page = readFileSync('docs/api.md', 'utf8');

describe('docs/api.md', () => {
  const { fleet, web } = useWeb();

  it('has a walk-through that prints what it shows', async () => {
    await expectWalkThrough(page, fleet, web);
  });

  it('names every route', () => {
    for (const { path } of ROUTES) expect(page, path).to.contain(path.match(/\/[^:/][^/]*/g).at(-1));
  });
});
