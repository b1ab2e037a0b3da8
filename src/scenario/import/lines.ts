/** A scenario's text, line by line, with a comment wherever someone has something to decide. */

import { stringify } from 'yaml';
import { FILL_IN } from '../document.js';

const WIDTH = 100;
const MAX_EXAMPLE_LENGTH = 40;

/** A file's own text can neither end a comment nor start a line. */
function oneLine(text: string): string {
  return text.replaceAll(/[\s\p{Control}]+/gu, ' ').trim();
}

function scalar(text: string): string {
  return stringify(oneLine(text), { lineWidth: 0 }).trimEnd();
}

export function comment(text: string): string[] {
  const lines = oneLine(text).match(new RegExp(`\\S.{0,${WIDTH}}(?= |$)|\\S+`, 'g')) ?? [];
  return lines.map((line) => `# ${line}`);
}

/** A short remark stands beside its line, and a long one above it. */
function remarked(line: string, remark: string | undefined): string[] {
  if (!remark) return [line];
  return line.length + remark.length < WIDTH ? [`${line}  # ${oneLine(remark)}`] : [...comment(remark), line];
}

export function entry(key: string, value: string, remark?: string): string[] {
  return remarked(`${scalar(key)}: ${scalar(value)}`, remark);
}

export function item(value: string, remark?: string): string[] {
  return remarked(`- ${scalar(value)}`, remark);
}

export function question(key: string, remark: string): string[] {
  return entry(key, FILL_IN, remark);
}

/** Nothing, if there is nothing to put under the key. */
export function under(key: string, lines: readonly string[], remark?: string): string[] {
  return lines.length === 0
    ? []
    : [...remarked(`${scalar(key)}:`, remark), ...lines.map((line) => `  ${line}`)];
}

/** The first few of some values, for a comment. */
export function examples(values: Iterable<string>, most = 3): string {
  const all = [...values];
  const shown = all.slice(0, most).map((text) => `"${text.slice(0, MAX_EXAMPLE_LENGTH)}"`);
  return all.length === 0 ? 'empty' : shown.join(', ') + (all.length > most ? ', …' : '');
}
