/** What a run of an account meets, and in what order. */

import { comparePoints, type Point } from '../../../rules/parameters/history.js';
import type { Values } from '../../../values/json.js';
import type { PastContinuation, PastAct } from '../../history.js';
import { lagEnds } from '../../lags.js';
import { ordinalOf } from '../../ordinal.js';
import type { Account } from '../../runner/account.js';
import { cancels, type Effects } from '../../runner/effects.js';
import type { Batch } from '../batch.js';
import type { Past, PastMovement } from './past.js';

/** A continuation, or with no step, a change to terms. */
export interface Due extends Point, Partial<Omit<PastContinuation, keyof Point>> {
  /** It follows at once from a collection that failed, so money that is dated that day comes before it. */
  readonly yields?: boolean;
}

export function lastFirst(a: Due, b: Due): number {
  return comparePoints(b, a);
}

/** The points since `from` at which the account may have been told of new terms. */
export function changesOfTerms({ rulebook, now }: Batch, { own }: Account, from: Point): Point[] {
  const { settings, publications, parameters } = rulebook;
  const isWithin = (point: Point): boolean => comparePoints(point, from) > 0 && point.at <= now;
  const changes = [...settings, ...publications, ...(own?.settings ?? [])].filter(isWithin);
  const ownLags = [
    JSON.parse(own?.opening ?? '{}') as Values,
    ...(own?.settings ?? []).map(({ key, value }) => ({ [key]: value })),
  ].flatMap((values) => parameters.ownLagDays(values));
  const ends = new Set([from, ...changes].flatMap(({ at }) => lagEnds(rulebook, ownLags, at)));
  return [
    ...changes.map(({ at, ordinal }) => ({ at, ordinal })),
    ...[...ends].map((at) => ({ at, ordinal: ordinalOf('lag') })).filter(isWithin),
  ];
}

/** The agenda with what one event has parked, and without what it has cancelled. `failedAt` is when a collection last failed. */
export function afterEffects(agenda: Due[], { parked, cancellations }: Effects, failedAt?: number): Due[] {
  if (parked.length + cancellations.length === 0) return agenda;
  const stays = (step: string | undefined, index: number): boolean =>
    step === undefined ||
    !cancellations.some((each) => index < each.parkedBefore && cancels(each, step, null));
  const added = parked.flatMap(({ at, ordinal, step, data, depth }, index) =>
    at !== null && stays(step, index) ? { at, ordinal, step, data, depth, yields: at === failedAt } : [],
  );
  return [...added.reverse(), ...agenda.filter(({ step }) => stays(step, -1))].sort(lastFirst);
}

/** All that others did to the account. At one instant, what is dated comes first. */
export function inOrder({ movements, acts }: Past): (PastMovement | PastAct)[] {
  const all: (PastMovement | PastAct)[] = movements.toSorted(
    (a, b) => a.at - b.at || Number(b.isDated ?? false) - Number(a.isDated ?? false),
  );
  for (const act of acts) {
    const follows = (each: PastMovement | PastAct): boolean =>
      each.at > act.at ||
      (each.at === act.at && each.cause > act.cause && !('isDated' in each && each.isDated));
    const index = all.findIndex(follows);
    all.splice(index < 0 ? all.length : index, 0, act);
  }
  return all;
}
