/** Results go to standard output; progress and logs go to standard error. */

import type { BankOptions } from './declare/options.js';

/** Prints a result as JSON if that was asked for, and otherwise as `lines` words it. */
export function show<T>(options: BankOptions, result: T, lines: (result: T) => readonly string[]): void {
  console.log(options.json ? JSON.stringify(result, null, 2) : lines(result).join('\n'));
}

/** Thousands marked, for people to read. Takes a count or a decimal string. */
export function grouped(value: number | string): string {
  return String(value).replace(/\d+/, (digits) => digits.replaceAll(/\B(?=(\d{3})+$)/g, ','));
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}
