/** An exact rational number. */
export class Fraction {
  static readonly ZERO = new Fraction(0n);
  readonly top: bigint;
  readonly bottom: bigint;

  /** `bottom` must be positive. */
  constructor(top: bigint, bottom = 1n) {
    let [a, b] = [top < 0n ? -top : top, bottom];
    while (b !== 0n) [a, b] = [b, a % b];
    this.top = top / a;
    this.bottom = bottom / a;
  }

  static of(decimal: string): Fraction {
    const [whole = '', places = ''] = decimal.split('.');
    return new Fraction(BigInt(whole + places), 10n ** BigInt(places.length));
  }

  plus({ top, bottom }: Fraction): Fraction {
    return new Fraction(this.top * bottom + top * this.bottom, this.bottom * bottom);
  }

  times(top: bigint, bottom = 1n): Fraction {
    return new Fraction(this.top * top, this.bottom * bottom);
  }

  isBelow({ top, bottom }: Fraction): boolean {
    return this.top * bottom < top * this.bottom;
  }

  towardZero(): bigint {
    return this.top / this.bottom;
  }

  halfEven(): bigint {
    if (this.top < 0n) return -this.times(-1n).halfEven();
    const [whole, twiceRest] = [this.top / this.bottom, 2n * (this.top % this.bottom)];
    return twiceRest > this.bottom || (twiceRest === this.bottom && whole % 2n === 1n) ? whole + 1n : whole;
  }
}

export function pence(pounds: string): bigint {
  return Fraction.of(pounds).times(100n).towardZero();
}

export function least(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

/** How far `amount` passes `part`, if it does. */
export function beyond(amount: bigint, part: bigint): bigint {
  return amount - least(amount, part);
}
