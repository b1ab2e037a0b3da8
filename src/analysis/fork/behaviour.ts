/** A variant's `behaviour`: how it is written, and what a fork or a projection records of it for the core. */

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { Batch } from '../../core/batch/batch.js';
import { beginBehaviour, type Beginning } from '../../core/batch/behaviour.js';
import { recordedBehaviour, type RecordedBehaviour } from '../../core/runner/behaviour.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import type { Instant } from '../../values/calendar/day.js';
import { readWith } from '../../values/fields.js';
import type { Values } from '../../values/json.js';
import { formatRate, HUNDRED_PERCENT, parseRate, type Rate } from '../../values/money/rate.js';
import type { Changes } from './changes.js';
import type { Level } from './origin.js';

export function percentFrom(least: bigint, most: bigint): z.ZodType<Rate, string> {
  return readWith((text) => {
    const percent = parseRate(text.replace(/\s*%$/, ''));
    if (percent * 100n >= least * HUNDRED_PERCENT && percent * 100n <= most * HUNDRED_PERCENT) return percent;
    throw new RangeError(`"${text}" is not a percent from ${least} to ${most}`);
  });
}

const percent = percentFrom(0n, 100n).optional();

const HABITS = z
  .strictObject({ prepayment: percent, attrition: percent, retention: percent })
  .refine((given) => Object.keys(given).length > 0, 'needs one of prepayment, attrition and retention');

export type Habits = z.output<typeof HABITS>;

export const BEHAVIOUR = z.record(z.string(), HABITS).default({});

export interface Behaving {
  /** Undefined where there is none, and the source had none. */
  readonly behaviour: RecordedBehaviour | undefined;
  /** The products whose accounts have yet to begin it. */
  readonly beginning: readonly Beginning[];
}

/** A fork of a fork keeps whatever it does not say again. The parameters are the changed ones. */
export function behavingOf(
  { simulation, catalogue }: BankConfig,
  { behaviour: given, rateShifts }: Changes,
  levels: readonly Level[] | null,
  parameters: Parameters,
  now: Instant,
): Behaving {
  const before = recordedBehaviour(simulation);
  const products = new Map<string, RecordedBehaviour['products'][string]>();
  for (const [product, { isHeld: _, ...habits }] of Object.entries(before?.products ?? {}))
    if (Object.keys(habits).length > 0) products.set(product, habits);
  for (const [product, habits] of Object.entries(given)) {
    const percents = Object.entries(habits).flatMap(([key, value]) =>
      value === undefined ? [] : [[key, formatRate(value)] as const],
    );
    products.set(product, { ...products.get(product), ...Object.fromEntries(percents) });
  }
  for (const { product } of levels ?? [])
    if (catalogue.product(parameters.rulesOf(product, endOf(now), null) ?? '')?.dealEnds)
      products.set(product, { ...products.get(product), isHeld: true });

  const shifts = new Map(
    Object.entries(rateShifts).flatMap(([product, { own }]) => (own ? [[product, own]] : [])),
  );
  const recorded = Object.fromEntries(products);
  if (shifts.size === 0 && isDeepStrictEqual(recorded, before?.products ?? {}))
    return { behaviour: before, beginning: [] };
  return {
    behaviour: { generation: (before?.generation ?? 0) + 1, products: recorded },
    beginning: [...new Set([...products.keys(), ...shifts.keys()])].map((product) => ({
      product,
      shift: shifts.get(product),
    })),
  };
}

export function simulationWith(simulation: Values, { behaviour }: Behaving): Values {
  return behaviour ? { ...simulation, behaviour: behaviour as Values } : simulation;
}

/** The last of what a fork decides at its first instant. */
export function begin(batch: Batch, { behaviour, beginning }: Behaving): void {
  if (behaviour) beginBehaviour(batch, behaviour, beginning);
}

export function wordBehaviour({ behaviour }: Changes): string[] {
  return Object.entries(behaviour).map(([product, habits]) => {
    const parts = Object.entries(habits).map(
      ([key, value]) => `${key} ${formatRate(value)}%${key === 'retention' ? '' : ' a year'}`,
    );
    return `behaviour ${product}: ${parts.join(', ')}`;
  });
}
