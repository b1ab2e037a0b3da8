/** Users' text, made unable to drive a terminal or to reorder the line around it. */

import { CONTROLS } from '../values/errors.js';

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function printable(line: string): string {
  return line.replaceAll(CONTROLS, escaped);
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** JSON leaves some controls bare. Escaped, they still parse to the same value. */
export function printableJson(value: unknown, indent = 0): string {
  return printableLines(JSON.stringify(value, null, indent));
}
