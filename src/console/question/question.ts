/** From the what-if form to a file of variants, and from that file's faults back to the form's boxes. */

import { cleanNumber, unitsOf } from '../../scenario/files/numbers.js';
import { readValue } from '../../scenario/yaml.js';
import { InvalidInput } from '../../values/errors.js';
import { isValues, valueAt, withAt, type Json, type Values } from '../../values/json.js';
import type { Currency } from '../../values/money/amount.js';
import type { Form } from '../page.js';
import { EVERY_SERIES, groupsIn, HOW_OFTEN, nameOfCase, type Group } from './boxes.js';
import type { Choice, Offer } from './choices.js';

type Path = readonly string[];

/** One box's value, and where it goes in a variant. */
interface Entry extends Pick<Choice, 'path' | 'around'> {
  readonly box: string;
  readonly value: Json;
}

/** The boxes that fill one place each. */
const PLACES = {
  schedule: 'name',
  treasury: 'cash_rate',
  'paths.series': 'paths_series',
  'paths.reversion': 'reversion',
  'paths.count': 'count',
  paths: 'volatility',
  'seek.between.1': 'seek_to',
  'seek.between': 'seek_from',
  'seek.income_difference': 'seek_difference',
  seek: 'seek',
};

export class Question {
  readonly #form: Form;
  readonly #offer: Offer;
  readonly #currency: Currency;
  /** From a place in the file to the box that filled it, the most exact first. */
  readonly #places = Object.entries(PLACES);

  constructor(form: Form, offer: Offer, currency: Currency) {
    this.#form = form;
    this.#offer = offer;
    this.#currency = currency;
  }

  /** `funded` are the products that have a balance. Throws InvalidInput. */
  file(funded: readonly string[]): Values {
    const { for: length, balance_sheet: sheet = 'run_off', keep } = this.#form;
    const [every, ...cases] = groupsIn(this.#form) as [Group, ...Group[]];
    const shared = this.#laid(this.#rowsOf(every), {}, {}, '');
    const [seek, paths] = [this.#seek(), this.#paths()];
    const finished = (values: Values): Values => withDefaults(values, sheet === 'constant' ? funded : []);
    const variants: Values[] = [{ name: 'base' }];
    for (const group of cases) {
      const { names, number } = group;
      const place = `variants.${variants.length}.`;
      const own = this.#laid(
        [...this.#shiftsOf(group), ...this.#rowsOf(group)],
        this.#othersOf(group),
        shared,
        place,
      );
      const name = this.#form[names.case];
      const isEmpty = Object.keys(own).length === 0;
      if (isEmpty && name === undefined && !(seek && number === 1)) continue;
      if (isEmpty && !seek)
        throw new InvalidInput(`${names.case}: has no change, so there is nothing to compare`);
      this.#places.push([`${place}name`, names.case], [`${place}seek`, 'seek']);
      if (this.#form[names.changes]) this.#places.push([place.slice(0, -1), names.changes]);
      variants.push({ ...finished(own), name: name ?? nameOfCase(number) });
    }
    if (variants.length === 1 && !paths && Object.keys(shared).length === 0)
      throw new InvalidInput('Give a shift or some other change, or there is nothing to compare');
    return {
      ...(length && { for: length }),
      ...(keep && { keep: true }),
      balance_sheet: sheet,
      ...this.#treasury(),
      ...finished(shared),
      ...(seek && { seek }),
      ...(paths && { paths }),
      variants,
    };
  }

  /** A schedule's. Throws InvalidInput. */
  timing(): { cron: string; keep?: number } {
    const { how_often: often = 'daily', time = '02:00', runs } = this.#form;
    const [, hour, minute] = /^([01]?\d|2[0-3])[:.]([0-5]\d)$/.exec(time) ?? [];
    const days = Object.entries(HOW_OFTEN).find(([name]) => name === often)?.[1][1];
    if (!days) throw new InvalidInput('how_often: is not one of the choices');
    if (!hour) throw new InvalidInput('time: must be a time of day, such as 02:00 or 18:30');
    if (runs && !/^([1-9]\d?|100)$/.test(runs)) throw new InvalidInput('runs: must be from 1 to 100');
    return { cron: `${Number(minute)} ${Number(hour)} ${days}`, ...(runs && { keep: Number(runs) }) };
  }

  /** The same faults, each at its box if it has one, and with no advice that is for a file. */
  placed({ lines }: InvalidInput): InvalidInput {
    const worded = lines.map((line) => {
      if (line.includes('the bank has no cash_rate'))
        return 'cash_rate: is required when a series moves, or the figures would leave out what cash earns. Give a series, or a percent';
      const [place = '', ...rest] = line.split(': ');
      const box = this.#places.find(([each]) => `${place}.`.startsWith(`${each}.`))?.[1];
      return box
        ? [box, ...rest].join(': ')
        : line.replace(
            /^.*?: product (.*), for every variant, at the top of the file: .*/,
            'Product $1 under “In every case”',
          );
    });
    return new InvalidInput(...new Set(worded));
  }

  /** The decimal mark is a point, as on every page. */
  #figure(box: string, units: readonly string[] = ['%']): string | undefined {
    const text = this.#form[box];
    try {
      return text && cleanNumber(text, '.', units);
    } catch (error) {
      throw error instanceof RangeError ? new InvalidInput(`${box}: ${error.message}`) : error;
    }
  }

  #valueFor(path: Path, box: string): string {
    const text = this.#form[box];
    if (text === undefined) throw new InvalidInput(`${box}: is required`);
    if (path[0] === 'market' && path[2] === 'over') return /^\d+$/.test(text) ? `${text}m` : text;
    return path[0] === 'pass_through' && path[2] === 'series' ? text : (this.#figure(box) ?? '');
  }

  #chosen(box: string, among: readonly Choice[]): Choice {
    const chosen = among.find(({ value }) => value === this.#form[box]);
    if (!chosen) throw new InvalidInput(`${box}: choose one from the list`);
    return chosen;
  }

  #seriesIn(box: string): readonly string[] {
    const named = this.#form[box] ?? EVERY_SERIES;
    return named === EVERY_SERIES ? this.#offer.series : [named];
  }

  #rowsOf({ rows }: Group): Entry[] {
    return rows.flatMap(([change, box]) => {
      if (this.#form[change] === undefined && this.#form[box] === undefined) return [];
      const { path, around } = this.#chosen(change, this.#offer.changes);
      return { path, around, box, value: this.#valueFor(path, box) };
    });
  }

  #shiftsOf({ names }: Group): Entry[] {
    const keys = this.#form[names.over]
      ? (['shift', 'over'] as const)
      : this.#form[names.shift]
        ? (['shift'] as const)
        : [];
    return this.#seriesIn(names.series).flatMap((series) =>
      keys.map((key) => {
        const path = ['market', series, key];
        return { path, box: names[key], value: this.#valueFor(path, names[key]) };
      }),
    );
  }

  #othersOf({ names: { changes: box } }: Group): Values {
    const others = readValue(box, this.#form[box] ?? '{}') ?? {};
    if (!isValues(others)) throw new InvalidInput(`${box}: must be keys of a variant, such as products`);
    return others;
  }

  /** A case that changes one part of something keeps the other parts that every case has. */
  #laid(entries: readonly Entry[], start: Values, shared: Values, place: string): Values {
    let values = start;
    for (const { path, around, box, value } of entries) {
      const outer = path.slice(0, -1);
      const isTaken = path.some((_, depth) => !isValues(valueAt(values, path.slice(0, depth)) ?? {}));
      const isGiven = valueAt(start, path[0] === 'market' ? outer : path) !== undefined;
      if (isTaken || isGiven || entries.some((each) => each.box !== box && isWithin(each.path, path)))
        throw new InvalidInput(`${box}: another change already says what becomes of this`);
      const isWhole = around !== undefined || path[0] === 'pass_through' || path[0] === 'balance_sheet';
      const others = [valueAt(values, outer), isWhole ? valueAt(shared, outer) : null, around].find((each) =>
        isValues(each ?? null),
      );
      values = withAt(withAt(values, outer, others ?? {}), path, value);
      this.#places.unshift([place + path.join('.'), box]);
      this.#places.push([place + outer.join('.'), box]);
    }
    return values;
  }

  #treasury(): Values {
    const { cash_rate: text } = this.#form;
    if (text === undefined) return {};
    if (this.#offer.series.includes(text)) return { treasury: { cash_rate: { tracks: text } } };
    return { treasury: { cash_rate: readValue('cash_rate', text.replace(/\s*%$/, '')) } };
  }

  #seek(): Values | undefined {
    const { seek, seek_from, seek_to, seek_difference } = this.#form;
    if (!(seek ?? seek_from ?? seek_to ?? seek_difference)) return undefined;
    const [, product = '', ...key] = this.#chosen('seek', this.#offer.rates).path;
    return {
      product,
      key: key.join('.'),
      between: ['seek_from', 'seek_to'].map((box) => this.#valueFor([], box)),
      income_difference: this.#figure('seek_difference', unitsOf(this.#currency)) ?? '0',
    };
  }

  #paths(): Values | undefined {
    const given = ['volatility', 'reversion', 'count'].flatMap((box) => {
      const figure = this.#figure(box);
      return figure === undefined ? [] : [[box, figure] as const];
    });
    return given.length > 0
      ? { ...Object.fromEntries(given), series: [...this.#seriesIn('paths_series')] }
      : undefined;
  }
}

/** A pass-through is the same for a fall unless that is given. Beside a product that grows, those in `held` stay level. */
function withDefaults(values: Values, held: readonly string[]): Values {
  const { pass_through: passing = null, balance_sheet: growth = null } = values;
  const bothWays = ([product, given]: [string, Json]): [string, Json] => [
    product,
    isValues(given) && given.up !== undefined ? { down: given.up, ...given } : given,
  ];
  return {
    ...values,
    ...(isValues(passing) && { pass_through: Object.fromEntries(Object.entries(passing).map(bothWays)) }),
    ...(isValues(growth) && {
      balance_sheet: { ...Object.fromEntries(held.map((product) => [product, '0'])), ...growth },
    }),
  };
}

function isWithin(inner: Path, outer: Path): boolean {
  return outer.every((key, depth) => inner[depth] === key);
}
