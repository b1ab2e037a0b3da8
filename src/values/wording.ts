/** Figures as people read them, on a terminal or a page. */

/** Thousands marked, for people to read. Takes a count or a decimal string. */
export function grouped(value: number | string): string {
  return String(value).replace(/\d+/, (digits) => digits.replaceAll(/\B(?=(\d{3})+$)/g, ','));
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Of a decimal string. */
export function isZero(amount: string): boolean {
  return !/[1-9]/.test(amount);
}
