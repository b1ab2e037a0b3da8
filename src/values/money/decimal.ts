/** Decimal text to and from scaled integers. No value passes through a float. */

const DECIMAL = /^([+-]?)(\d{0,40})(?:\.(\d{0,40}))?$/;

/** `"12.5"` at scale 2 is `1250n`. Throws a RangeError that says what is wrong with the text. */
export function parseDecimal(text: string, scale: number): bigint {
  const [, sign = '', whole = '', fraction = ''] = DECIMAL.exec(text) ?? [];
  if (whole === '' && fraction === '') throw new RangeError(`"${text.slice(0, 60)}" is not a decimal number`);
  if (/[1-9]/.test(fraction.slice(scale))) throw new RangeError(`"${text}" has more than ${scale} decimals`);
  return BigInt(sign + (whole || '0') + fraction.slice(0, scale).padEnd(scale, '0'));
}

export function formatDecimal(value: bigint, scale: number): string {
  const digits = String(abs(value)).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return (value < 0n ? '-' : '') + digits.slice(0, point) + (scale > 0 ? `.${digits.slice(point)}` : '');
}

export function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** A size on either side of zero. Unlike `abs`, testing against it makes no new bigint. */
export class Limit {
  readonly #most: bigint;
  readonly #least: bigint;

  constructor(size: bigint) {
    this.#most = size;
    this.#least = -size;
  }

  isPassedBy(value: bigint): boolean {
    return value > this.#most || value < this.#least;
  }
}

export function min(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function max(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

/** The quotient, with a tie going to the even neighbour. */
export function divideHalfEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const over = abs(numerator - quotient * denominator);
  const short = abs(denominator) - over;
  if (over < short || (over === short && quotient % 2n === 0n)) return quotient;
  return numerator < 0n === denominator < 0n ? quotient + 1n : quotient - 1n;
}

/** How many decimals a formatted number was written with. */
export function decimalsIn(text: string): number {
  return text.split('.')[1]?.length ?? 0;
}
