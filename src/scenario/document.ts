/** A scenario or a fragment of one, from a file or from a request, and the places within it. */

import { readFile, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { parseShortText } from '../values/names.js';
import { InvalidInput } from '../values/errors.js';
import { isValues, type Json, type Values } from '../values/json.js';
import { Findings, placeIn } from './files/findings.js';
import { Malformed, MAX_DEPTH, parseYaml, type Path } from './yaml.js';

const MAX_DOCUMENT_BYTES = 8 * 2 ** 20;

/** What `daybook import` writes wherever a file leaves something for a person to decide. */
export const FILL_IN = 'FILL_IN';

export interface Document {
  readonly values: Values;
  /** What its paths are relative to. Null where it may name no file, as in a request. */
  readonly folder: string | null;
  /** Where a file that it names is, in place of looking from the folder. */
  readonly locate?: (file: string) => string;
  placeOf(path: Path): string;
}

export function locateIn({ folder, locate }: Document, file: string): string {
  return locate?.(file) ?? (isAbsolute(file) ? file : join(folder ?? '', file));
}

const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read',
};

/** Why a path cannot be read as a file, if so. A device or a pipe might never end, nor be read twice. */
export async function faultOfFile(path: string, limit = Infinity): Promise<string | undefined> {
  try {
    const found = await stat(path);
    if (!found.isFile()) return 'is not a file';
    return found.size > limit
      ? `is larger than the limit of ${limit / 2 ** 20} MiB; move long lists to CSV files`
      : undefined;
  } catch (error) {
    return causeOf(error);
  }
}

export function causeOf(fileError: unknown): string {
  const { code = '', message } = fileError as NodeJS.ErrnoException;
  return FILE_FAULTS[code] ?? `cannot be read: ${message}`;
}

export async function readDocument(path: string): Promise<Document> {
  const fault = await faultOfFile(path, MAX_DOCUMENT_BYTES);
  if (fault) throw new InvalidInput(`${path}: ${fault}`);
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new InvalidInput(`${path}: ${causeOf(error)}`);
  });
  try {
    const { value, positionOf } = parseYaml(textOf(bytes));
    return checked(value, dirname(path), (within) => {
      const { line, col } = positionOf(within);
      return placeIn(path, line, col, nameOf(within));
    });
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const findings = new Findings();
    findings.error(placeIn(path, error.position.line, error.position.col), error.message);
    throw findings.failure();
  }
}

/** From JSON that is already parsed. It can make nobody read a file. */
export function documentOf(json: unknown): Document {
  return checked(json as Json, null, nameOf);
}

function textOf(bytes: Buffer): string {
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\0')) throw new Malformed({ line: 1, col: 1 }, 'is not UTF-8 text; save it as that');
  return text.replaceAll(/\r\n?/g, '\n');
}

function nameOf(path: Path): string {
  return path.map(String).join('.');
}

function checked(value: Json, folder: string | null, placeOf: Document['placeOf']): Document {
  const findings = new Findings();
  if (!isValues(value)) findings.error(placeOf([]), 'must be a map of keys, such as start and products');
  else findFaults(value, [], (path, cause) => findings.error(placeOf(path), cause));
  findings.throwIfFailed();
  return { values: value as Values, folder, placeOf };
}

/** Reports what no value may hold, wherever it stands: a bank could not store it, or read it back the same. */
export function findFaults(value: Json, path: Path, report: (path: Path, cause: string) => void): void {
  if (typeof value === 'string') {
    const fault = faultOfText(value);
    if (fault) report(path, fault);
  }
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= MAX_DEPTH) return report(path, `is nested more than ${MAX_DEPTH} deep`);
  for (const [key, each] of Object.entries(value)) {
    const fault = key === '__proto__' ? 'is not allowed as a key' : faultOfText(key);
    if (fault) report([...path, key], fault);
    else findFaults(each, [...path, key], report);
  }
}

function faultOfText(text: string): string | undefined {
  if (text === FILL_IN) return `is still ${FILL_IN}; replace it as its comment says`;
  if (text.includes('\uFFFD')) return 'is not UTF-8 text; save the file as that';
  try {
    parseShortText(text.trim());
    return undefined;
  } catch (error) {
    return (error as RangeError).message;
  }
}

/** The value at a path, or undefined once its errors are reported. A key with no value is absent. */
export function section<T>(
  { document, findings }: { readonly document: Document; readonly findings: Findings },
  path: Path,
  schema: z.ZodType<T>,
): T | undefined {
  const value = path.reduce<unknown>(
    (outer, key) => (outer as Values | undefined)?.[String(key)],
    document.values,
  );
  return valueAs(schema, value ?? undefined, findings, (within) => document.placeOf([...path, ...within]));
}

/** What a schema makes of a value, or undefined once its errors are reported at their places within it. */
export function valueAs<T>(
  schema: z.ZodType<T>,
  value: unknown,
  findings: Findings,
  placeOf: Document['placeOf'],
): T | undefined {
  const { data, error } = schema.safeParse(value, { error: plainly });
  for (const issue of error?.issues ?? []) {
    if (issue.code === 'unrecognized_keys') {
      for (const key of issue.keys) findings.error(placeOf([...issue.path, key]), issue.message);
    } else {
      const { message } = issue.code === 'invalid_key' ? (issue.issues[0] ?? issue) : issue;
      findings.error(placeOf(issue.path), message);
    }
  }
  return data;
}

/** A value that must be there, for a reader with nothing else to check. Throws InvalidInput. */
export function soundSection<T>(document: Document, path: Path, schema: z.ZodType<T>): T {
  const findings = new Findings();
  const value = section({ document, findings }, path, schema);
  if (value === undefined) throw findings.failure();
  return value;
}

const SHAPES: Readonly<Record<string, string>> = {
  object: 'a map of keys',
  record: 'a map of keys',
  array: 'a list',
  boolean: 'true or false',
  string: 'text',
};

function plainly(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    return unknownKey(Object.keys(issue.inst.shape));
  }
  if (issue.code === 'invalid_value') return `must be one of: ${issue.values.map(String).join(' ')}`;
  if (issue.code !== 'invalid_type') return undefined;
  return issue.input === undefined ? 'is required' : `must be ${SHAPES[issue.expected] ?? issue.expected}`;
}

export function unknownKey(known: Iterable<string>): string {
  return `is an unknown key; here there are ${[...known].join(', ')}`;
}

export function rejectUnknownKeys(document: Document, known: readonly string[], findings: Findings): void {
  for (const key of Object.keys(document.values)) {
    if (!known.includes(key)) findings.error(document.placeOf([key]), unknownKey(known));
  }
}
