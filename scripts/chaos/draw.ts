import { hash } from 'node:crypto';

/** A seeded stream of choices. Each name has its own, so one client's pace never changes another's draws. */
export class Draw {
  readonly #name: string;
  #drawn = 0;

  constructor(seed: number, name: string) {
    this.#name = `${seed} ${name}`;
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    const bits = hash('sha256', `${this.#name} ${this.#drawn++}`, 'buffer').readUIntBE(0, 6);
    return low + (bits % (high - low + 1));
  }

  percent(chance: number): boolean {
    return this.between(1, 100) <= chance;
  }

  /** With two decimals. */
  decimal(low: number, high: number): string {
    return `${this.between(low, high - 1)}.${String(this.between(1, 99)).padStart(2, '0')}`;
  }

  oneOf<T>(choices: readonly T[]): T {
    if (choices.length === 0) throw new Error('there is nothing to choose from');
    return choices[this.between(0, choices.length - 1)] as T;
  }

  /** Each name as many times as its count, shuffled. */
  deck<Name extends string>(counts: Readonly<Record<Name, number>>): Name[] {
    return (Object.keys(counts) as Name[])
      .flatMap((name) =>
        Array.from({ length: counts[name] }, () => ({ name, place: this.between(0, 2 ** 30) })),
      )
      .sort((a, b) => a.place - b.place)
      .map(({ name }) => name);
  }
}
