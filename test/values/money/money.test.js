import { expect } from 'chai';
import fc from 'fast-check';
import {
  accrualOf,
  formatAccrual,
  MINOR_UNIT,
  parseAccrual,
  roundAccrual,
} from '#src/values/money/accrual.js';
import { currencyOf, formatAmount, MAX_AMOUNT, parseAmount } from '#src/values/money/amount.js';
import { annuity } from '#src/values/money/annuity.js';
import { abs, divideHalfEven } from '#src/values/money/decimal.js';
import { formatRate, parseRate } from '#src/values/money/rate.js';

const [GBP, JPY, KWD] = ['GBP', 'JPY', 'KWD'].map((code) => currencyOf(code));
const SEEDED = { seed: 1, numRuns: 300 };

describe('amounts', () => {
  it("have their currency's decimals", () => {
    expect([GBP, JPY, KWD].map((currency) => parseAmount('12', currency))).to.deep.equal([
      1200n,
      12n,
      12000n,
    ]);
    expect([GBP, JPY, KWD].map((currency) => formatAmount(-5n, currency))).to.deep.equal([
      '-0.05',
      '-5',
      '-0.005',
    ]);
  });

  it('survive being written and read, up to the limit', () => {
    const amounts = fc.bigInt(-1n * MAX_AMOUNT, MAX_AMOUNT);
    const property = fc.property(amounts, fc.constantFrom(GBP, JPY, KWD), (amount, currency) => {
      expect(parseAmount(formatAmount(amount, currency), currency)).to.equal(amount);
    });
    fc.assert(property, SEEDED);
  });

  for (const [text, cause] of [
    ['1.001', 'more than 2 decimals'],
    ['10000000000000.01', 'beyond the limit'],
    ...['', '.', '-', '1e3', '0x10', '1,000', 'NaN'].map((text) => [text, 'not a decimal number']),
  ]) {
    it(`refuse "${text}": ${cause}`, () => expect(() => parseAmount(text, GBP)).to.throw(RangeError, cause));
  }
});

describe('rates', () => {
  it('keep six decimals and drop trailing zeros', () => {
    const written = ['0', '100', '1.50', '-0.000001'].map((text) => formatRate(parseRate(text)));
    expect(written).to.deep.equal(['0', '100', '1.5', '-0.000001']);
    expect(() => parseRate('0.0000001')).to.throw('more than 6 decimals');
  });
});

describe('rounding', () => {
  it('gives the nearest quotient, and the even one of two, in every sign', () => {
    const divisors = fc.bigInt(-8n, 8n).filter((each) => each !== 0n);
    const property = fc.property(fc.bigInt(-99n, 99n), divisors, (numerator, denominator) => {
      const quotient = divideHalfEven(numerator, denominator);
      const twiceError = 2n * abs(numerator - quotient * denominator);
      return twiceError < abs(denominator) || (twiceError === abs(denominator) && quotient % 2n === 0n);
    });
    fc.assert(property, SEEDED);
  });

  it('takes an accrual toward zero in either sign', () => {
    const almostTwo = 2n * MINOR_UNIT - 1n;
    expect([almostTwo, -almostTwo].map((each) => roundAccrual(each, 'toward_zero'))).to.deep.equal([1n, -1n]);
  });

  it('reads and shows an accrual exactly', () => {
    expect(parseAccrual('12.34', GBP)).to.equal(accrualOf(1234n));
    expect(formatAccrual(parseAccrual('-0.0000025', GBP), GBP)).to.equal('-0.000002');
  });
});

describe('an annuity', () => {
  for (const [principal, rate, months, payment] of [
    ['100000', '4.5', 60, '1864.30'],
    ['200000', '6', 360, '1199.10'],
    ['1000', '12', 1, '1010.00'],
    ['100', '0', 3, '33.33'],
    ['0.50', '12', 1, '0.50'],
    ['1.50', '12', 1, '1.52'],
    ['1000', '-12', 2, '492.51'],
  ]) {
    it(`on ${principal} at ${rate}% over ${months} months is ${payment}`, () => {
      expect(formatAmount(annuity(parseAmount(principal, GBP), parseRate(rate), months), GBP)).to.equal(
        payment,
      );
    });
  }

  it('is the exact fraction, rounded once, for any rate and term', () => {
    const rates = fc.oneof(
      fc.bigInt(1n, 20n),
      fc.bigInt(1n, 20_000_000n),
      fc.bigInt(1n, 2_000_000_000n),
      fc.bigInt(-20_000_000n, -1n),
    );
    const principals = fc.oneof(
      fc.bigInt(0n, 10n ** 9n),
      fc.bigInt(0n, 10n ** 13n),
      fc.bigInt(0n, MAX_AMOUNT),
    );
    const check = (principal, rate, months) => {
      const [twelve, count] = [1_200_000_000n, BigInt(months)];
      const grown = (twelve + rate) ** count;
      const exact = divideHalfEven(principal * rate * grown, twelve * (grown - twelve ** count));
      expect(annuity(principal, rate, months)).to.equal(exact);
    };
    fc.assert(fc.property(principals, rates, fc.integer({ min: 1, max: 600 }), check), SEEDED);
    // Each of these is a tie, which no estimate can settle.
    for (const principal of [50n, 150n, 250n, 123_450n]) check(principal, 12_000_000n, 1);
  });
});
