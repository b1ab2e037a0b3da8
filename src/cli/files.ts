/** The files that `--output` names. Each one's ending gives its format. */

import { access, constants, writeFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { asCsv, asJson, type Sheet } from '../postgres/exports/exports.js';
import { asWorkbook } from '../postgres/exports/xlsx.js';
import { InvalidInput } from '../values/errors.js';
import { tell } from './output.js';

export type Content = string | Buffer | AsyncIterable<string>;

/** How to make a file in each format that it may have. */
export type Renderers<T> = Readonly<Record<string, (subject: T) => Content | Promise<Content>>>;

/** The formats of whatever can be laid out as one sheet, which a workbook will call `name`. */
export function sheetRenderers<T>(name: string, sheetOf: (subject: T) => Sheet): Renderers<T> {
  return {
    xlsx: (subject) => asWorkbook({ [name]: sheetOf(subject) }),
    csv: (subject) => asCsv(sheetOf(subject)),
    json: (subject) => asJson(sheetOf(subject)),
  };
}

/** Checks the name first, so that a long run is not lost to a mistyped one, and gives what writes the file. */
export async function prepareOutput<T>(
  file: string,
  renderers: Renderers<T>,
  option = '--output',
): Promise<(subject: T) => Promise<void>> {
  const render = new Map(Object.entries(renderers)).get(extname(file).slice(1).toLowerCase());
  if (!render) {
    const endings = Object.keys(renderers).map((format) => `.${format}`);
    const choices = [endings.slice(0, -1).join(', '), endings.at(-1)].filter(Boolean).join(' or ');
    throw new InvalidInput(`${option}: ${file} must end in ${choices}`);
  }
  await access(dirname(file), constants.W_OK).catch(() => {
    throw new InvalidInput(`${option}: ${dirname(file)} is not a folder that can be written to`);
  });
  return async (subject) => {
    await writeFile(file, await render(subject));
    tell(`Wrote ${file}`);
  };
}

export function jsonText(subject: unknown): string {
  return `${JSON.stringify(subject, null, 2)}\n`;
}
