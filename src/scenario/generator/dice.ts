import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

const STREAMS = { account: 1, day: 2, path: 3 };

/** The finaliser of MurmurHash3, so that neighbouring keys give unrelated states. */
function scramble(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** The random numbers of one account, one day or one path of rates, which depend on no other's. */
export class Dice {
  readonly #generator: RandomGenerator;

  constructor(seed: number, stream: keyof typeof STREAMS, key: number) {
    const a = scramble(scramble(seed / 2 ** 32 + STREAMS[stream] * 2 ** 24) ^ seed);
    const b = scramble(a ^ scramble(key + 1));
    const c = scramble(b + a + 1);
    this.#generator = xoroshiro128plusFromState([b, c, scramble(c + 1), scramble(c + b) | 1]);
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return uniformInt(this.#generator, low, high);
  }

  /** From 0 up to 1. */
  fraction(): number {
    return uniformFloat32(this.#generator);
  }

  /** A whole number from a distribution given by its evenly spaced quantiles. */
  from(quantiles: readonly number[]): number {
    const band = this.between(0, quantiles.length - 2);
    return this.between(quantiles[band] ?? 0, quantiles[band + 1] ?? 0);
  }
}
