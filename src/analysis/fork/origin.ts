/** What a fork records of where it came from. It is plain JSON, kept in the bank's `simulation`. */

import { z } from 'zod';
import type { Bank } from '../../postgres/bank/bank.js';
import { formatInstant } from '../../values/calendar/day.js';
import type { Values } from '../../values/json.js';
import { shown } from '../../values/shown.js';

export const BalanceSheet = z.enum(['run_off', 'constant', 'growth']);

export type BalanceSheet = z.infer<typeof BalanceSheet>;

export const Level = z.object({
  product: z.string(),
  /** In minor units, with a loan's sign. */
  balance: z.string(),
  /** Values that the product leaves to its accounts. */
  own: z.custom<Values>().nullable(),
  /** In percent a year, from the start of the day `since`. Absent where the whole balance sheet is constant. */
  growth: z.string().optional(),
  since: z.int().optional(),
});

/** The balance at which a product is held. */
export type Level = z.infer<typeof Level>;

const Caution = z.object({ day: z.int(), text: z.string() });

/** Something that a comparison says, if it reaches this day. */
export type Caution = z.infer<typeof Caution>;

export const Reached = z.object({ accounts: z.int(), treasury: z.boolean() });

/** A fork that an earlier build made has only `changes`. */
export const Description = z.object({
  /** What was changed, in words. */
  changes: z.array(z.string()),
  /** Whose terms follow the changes. Null where no terms and no series were changed. */
  reached: Reached.nullable().optional(),
  cautions: z.array(Caution).optional(),
  /** Its pass-through, in words. */
  passThrough: z.array(z.string()).optional(),
  /** The first and last days of its own settings, accounts and payments, which a comparison may end before. */
  dated: z.array(z.object({ kind: z.string(), first: z.int(), last: z.int() })).optional(),
});

export type Description = z.infer<typeof Description>;

const Origin = Description.extend({
  source: z.string(),
  at: z.number(),
  /** Null where the balance sheet runs off. */
  levels: z.array(Level).nullable(),
  /** Tells the state that the source was in from any other at the same instant. */
  moment: z.string().optional(),
  /** The ranges of ordinals of the accounts and payments that its changes added. */
  ownRows: z.array(z.tuple([z.number(), z.number()])).optional(),
  /** The set of variants that made it, and so may replace it. */
  set: z.string().nullable(),
  /** The set's. */
  title: z.string().optional(),
  /** How many variants the set was made with. */
  setSize: z.int().optional(),
});

export type Origin = z.infer<typeof Origin>;

/** Undefined for a bank that is no fork. */
export function originOf({ simulation }: Pick<Bank, 'simulation'>): Origin | undefined {
  return Origin.optional().parse(simulation.fork);
}

export function balanceSheetOf(bank: Pick<Bank, 'simulation'>): BalanceSheet {
  return balanceSheetWith(originOf(bank)?.levels);
}

export function balanceSheetWith(levels: readonly Level[] | null | undefined): BalanceSheet {
  if (!levels) return 'run_off';
  return levels.some(({ growth }) => growth !== undefined) ? 'growth' : 'constant';
}

export const ForkView = z
  .object({
    bank: z.string(),
    source: z.string(),
    at: shown.instant,
    balance_sheet: BalanceSheet,
    changes: z.array(z.string()),
  })
  .meta({ id: 'Fork' });

export function forkView(fork: Bank): z.infer<typeof ForkView> {
  const { source, at, changes } = Origin.parse(fork.simulation.fork);
  return { bank: fork.name, source, at: formatInstant(at), balance_sheet: balanceSheetOf(fork), changes };
}
