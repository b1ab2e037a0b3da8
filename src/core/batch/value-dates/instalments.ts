/** The reversal of a collected instalment, as a run of its loan takes it again. */

import type { Basis } from '../../../rules/intents.js';
import { formatDay, type Instant } from '../../../values/calendar/day.js';
import type { Amount } from '../../../values/money/amount.js';
import { min } from '../../../values/money/decimal.js';
import type { PostingToReverse } from '../../store.js';
import type { Past, PastMovement } from './past.js';

/** What the rules are told of it. Version 0.1.0 did not record when an instalment fell due. */
export function notedOnInstalment(instalment: string, { day, basis }: PostingToReverse): Basis {
  return { instalment, due: formatDay(day), ...basis };
}

interface Excess {
  readonly amount: Amount;
  readonly noted: Basis | undefined;
  takenBack: Amount;
}

/** By instant: money that was really collected, but that a run did not ask for, and so took as a credit. */
export class Excesses {
  readonly #kept = new Map<Instant, Excess>();

  keep(at: Instant, amount: Amount, noted: Basis | undefined): void {
    if (amount > 0n) this.#kept.set(at, { amount, noted, takenBack: 0n });
  }

  /** What the run asked for is owed again as an instalment. The rest undoes the credit. */
  partsOf(reversal: PastMovement, collectedAt: Instant | undefined): PastMovement[] {
    const excess = collectedAt === undefined ? undefined : this.#kept.get(collectedAt);
    if (!excess) return [reversal];
    const { amount: of, noted, takenBack: before } = excess;
    const undone = min(of - before, -reversal.amount);
    excess.takenBack += undone;
    return [
      { ...reversal, amount: reversal.amount + undone },
      { ...reversal, amount: -undone, noted, part: undone < of ? { of, before } : undefined },
    ].filter(({ amount }) => amount !== 0n);
  }
}

/**
 * For an instalment's reversal, when that was collected, if money that was booked after the reversal counts from
 * before then. Otherwise nothing has changed since the reversal, which left all of the instalment owed.
 */
export function overtakenAt({ movements, ownMoney }: Past, reversal: PastMovement): Instant | undefined {
  if (reversal.noted?.instalment === undefined) return undefined;
  const at = ownMoney.findLast(({ step }) => `reversal.${step}` === reversal.step)?.at;
  const later = movements.slice(movements.indexOf(reversal));
  return at !== undefined && later.some((each) => each.isDated && each.at <= at) ? at : undefined;
}

/** Tells the reversal of an instalment what it took back. Any other movement is left as it is. */
export function withItsInstalment(
  reversal: PastMovement,
  find: (step: string) => PostingToReverse | null,
): PastMovement {
  const instalment = /^reversal\.instalment\.(.+)/.exec(reversal.step)?.[1];
  const collected = instalment !== undefined && reversal.amount < 0n && find(`instalment.${instalment}`);
  if (!collected) return reversal;
  return { ...reversal, madeOn: collected.day, noted: notedOnInstalment(instalment, collected) };
}
