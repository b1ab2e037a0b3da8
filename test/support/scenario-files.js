import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { expect } from 'chai';
import { Catalogue } from '#src/rules/catalogue.js';
import { InvalidInput } from '#src/values/errors.js';
import { documentOf } from '#src/scenario/document.js';
import { readScenario, soundBlueprint } from '#src/scenario/read.js';

export const catalogue = new Catalogue();

export const BASE = {
  start: '2026-01-01',
  end: '2027-01-01',
  products: {
    saver: { rules: 'savings', rate: '1.5' },
    mortgage: { rules: 'loan', rate: '4', term_months: 300 },
  },
};

const root = mkdtempSync(join(tmpdir(), 'daybook-scenarios-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** Writes a scenario and its files to a new folder. Text is written as it is, and keys are added to `BASE`. */
export function save(scenario, files = {}, name = 'bank.yaml') {
  const folder = mkdtempSync(join(root, 'case-'));
  const asItIs = typeof scenario === 'string' || Buffer.isBuffer(scenario);
  const text = asItIs ? scenario : JSON.stringify({ ...BASE, ...scenario }, null, 1);
  for (const [file, content] of Object.entries({ ...files, [name]: text })) {
    writeFileSync(join(folder, file), content);
  }
  return join(folder, name);
}

export async function all(chunks) {
  const rows = [];
  for await (const chunk of chunks) rows.push(...chunk);
  return rows;
}

/** The blueprint, with all its rows read. */
export async function load(scenario, files) {
  const blueprint = await readScenario(save(scenario, files), catalogue);
  return {
    ...blueprint,
    openings: await all(blueprint.openings()),
    payments: await all(blueprint.payments()),
  };
}

/** A scenario as a request brings it: parsed JSON. */
export async function scenarioOf(json) {
  return soundBlueprint(documentOf(json), 'bank', catalogue);
}

/** Loads one section from a CSV file. */
export function loadFile(section, csv, options = {}, scenario = {}) {
  const file = `${section}.csv`;
  const source = { file, ...options };
  return load({ ...scenario, [section]: section === 'market' ? { base: source } : source }, { [file]: csv });
}

/** The lines of the `InvalidInput` that a promise must fail with, without the folder in their paths. */
export async function errorsOf(promise) {
  const error = await promise.then(
    () => expect.fail('the input was accepted'),
    (thrown) => thrown,
  );
  if (!(error instanceof InvalidInput)) throw error;
  return error.lines.map((line) => line.replaceAll(root + sep, '').replaceAll(/case-\w+[/\\]/g, ''));
}

/** There is one error for each of the texts, in order, and each holds its text. */
export async function expectErrors(promise, ...texts) {
  const lines = await errorsOf(promise);
  expect(lines, lines.join('\n')).to.have.length(texts.length);
  texts.forEach((text, index) => expect(lines[index]).to.include(text));
}
