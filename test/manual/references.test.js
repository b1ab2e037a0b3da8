import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { programFor } from '#src/cli/program.js';
import { DOCS, PAGES } from '../support/manual.js';

const read = (path) => readFileSync(path, 'utf8');
const proseOf = (path) => read(path).replaceAll(/```.*?```/gs, '');
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);

function anchorsOf(path) {
  return found(proseOf(path), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

/** The words and options of a command line that the program does not know. */
async function unknownIn(line) {
  const given = line.replaceAll(/"[^"]*"|'[^']*'/g, 'TEXT').split(/[\s[\]]+/);
  let command = await programFor(given);
  const known = ['--help'];
  for (const word of given) {
    if (command.commands.length === 0 || !/^[a-z][a-z-]*$/.test(word)) break;
    command = command.commands.find((each) => each.name() === word);
    if (!command) return [word];
  }
  for (const each of [command, ...command.commands]) known.push(...each.options.map(({ long }) => long));
  return given.filter((word) => /^--[a-z-]+$/.test(word) && !known.includes(word));
}

describe('the manual', () => {
  it('links only to files and headings that exist', () => {
    const broken = PAGES.flatMap((page) =>
      found(proseOf(page), /\]\((?!https?:)([^)]+)\)/g)
        .filter((link) => {
          const [file, anchor] = link.split('#');
          const path = file === '' ? page : join(dirname(page), file);
          return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
        })
        .map((link) => `${page}: ${link}`),
    );
    expect(broken).to.eql([]);
  });

  it('has every page linked from the README', () => {
    expect(DOCS.filter((page) => !read('README.md').includes(`](${page})`))).to.eql([]);
  });

  it('shows only commands and options that exist', async () => {
    const unknown = [];
    for (const page of PAGES)
      for (const line of found(read(page), /(?:^|`|\$ |\$\(|npx )daybook ([^`|>)#\n]+)/gm))
        for (const word of await unknownIn(line)) unknown.push(`${page}: ${word} in daybook ${line}`);
    expect(unknown).to.eql([]);
  });

  it('names only source files that exist', () => {
    const files = readdirSync('src', { recursive: true }).map((file) => `/src/${file}`);
    const missing = PAGES.flatMap((page) =>
      found(proseOf(page), /`([\w/-]+\.ts)`/g).filter(
        (name) => !files.some((file) => file.endsWith(`/${name}`)),
      ),
    );
    expect(missing).to.eql([]);
  });

  it('lists every table of the database in the architecture', () => {
    const migrations = readdirSync('migrations', { recursive: true }).filter((name) => name.endsWith('.sql'));
    const tables = migrations.flatMap((name) =>
      found(read(join('migrations', name)), /^create table (\w+)/gm),
    );
    expect(tables).to.include('postings');
    expect(tables.filter((name) => !read('docs/architecture.md').includes(`\`${name}\``))).to.eql([]);
  });
});
