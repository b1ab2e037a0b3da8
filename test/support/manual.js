/** The pages of the manual, and the examples in them. */

import { readdirSync, readFileSync } from 'node:fs';

export const DOCS = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

export const PAGES = ['README.md', 'CHANGELOG.md', ...DOCS];

/** The text of each block of code in that language, in order. */
export function blocksOf(page, language) {
  const blocks = readFileSync(page, 'utf8').matchAll(/^```(\w*)\n(.*?)\n```$/gms);
  return [...blocks].filter(([, tag]) => tag === language).map(([, , text]) => text);
}
