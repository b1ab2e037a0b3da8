/** The pass and the cascade of a bank in memory. Each visits only the accounts that it may change. */

import { lagEnds } from '../core/lags.js';
import type { DaySums } from '../core/ledger/close.js';
import { copyOfChangeable, type Account, type Changeable } from '../core/runner/account.js';
import type { Rulebook } from '../core/runner/facts.js';
import { quietDaysOf } from '../core/runner/quiet.js';
import { sweepRuleOf, sweepRunner, versionsPassedOver, type SweepRule } from '../core/sweep.js';
import { isBuiltIn } from '../rules/catalogue.js';
import { underOneTimer } from '../rules/guard.js';
import { comparePoints, endOf, type Point } from '../rules/parameters/history.js';
import type { DatedEvent } from './events.js';
import type { Position } from './positions.js';
import type { MemoryStore } from './store.js';

/** Few enough that their effects are soon let go of, and that sound rules are done long before a timer ends. */
const ACCOUNTS_AT_ONCE = 500;

/** Starts the day of this event, and gives the sums of the one before. */
export function runPass(store: MemoryStore, event: DatedEvent): DaySums {
  const { ledger, positions } = store;
  const { rulebook } = store.terms;
  const sweep = sweepRuleOf(rulebook, event);
  const ended = { day: positions.today, at: event.at, end: endOf(event.at - 1) };
  const booked = ledger.endDay();
  const askPromise = (position: Position): void =>
    position.takePromise(ended.day, quietDaysOf(rulebook, position.account, ended));
  const sums = positions.endDay(ended, {
    askPromises(all) {
      if (store.histories.areKept)
        for (const { account } of all) store.histories.notePosition(ended.day, account);
      for (const some of inGroups(all))
        timed(rulebook, some, () => {
          for (const position of some) askPromise(position);
          return some;
        });
    },
    runDay: (all) => visit(store, sweep, all),
  });
  store.endSwept(event);
  return Object.assign(booked, sums);
}

export function runCascade(store: MemoryStore, event: DatedEvent): void {
  const { positions } = store;
  const { rulebook } = store.terms;
  const sweep = sweepRuleOf(rulebook, event);
  const passedOver = versionsPassedOver(rulebook, event);
  const point = { at: event.at, ordinal: event.ordinal };
  const toTell: Position[] = [];
  for (const position of positions.present) {
    const { account } = position;
    const { status, product, rules, appliedTo } = account;
    if (passedOver.get(product) === rules || status === 'closed') continue;
    if (!appliedTo || comparePoints(appliedTo, point) >= 0) continue;
    if (hasSameTerms(rulebook, account, appliedTo, point)) account.appliedTo = point;
    else toTell.push(position);
  }
  for (const position of toTell) positions.wake(position);
  positions.noteCascade();
  visit(store, sweep, toTell);
  store.events.parkLags(sweep.context, lagEnds(rulebook, store.ownLags, event.at));
  store.endSwept(event);
}

/** Whether an account is sure to have nothing to be told, and so may sleep on. Terms that cannot be read are for its visit to report. */
function hasSameTerms(
  { parameters }: Rulebook,
  { product, rules, own }: Account,
  since: Point,
  point: Point,
): boolean {
  if ((own && own.settings.length > 0) || parameters.rulesOf(product, point, own) !== rules) return false;
  try {
    return parameters.terms(product, rules, since, own) === parameters.terms(product, rules, point, own);
  } catch {
    return false;
  }
}

function visit(store: MemoryStore, sweep: SweepRule, all: readonly Position[]): void {
  const { rulebook } = store.terms;
  for (const some of inGroups(all)) {
    const effects = timed(rulebook, some, () => {
      const runner = sweepRunner(rulebook);
      for (const { account } of some) {
        // A fault ends the run, so nothing has to be undone.
        runner.draft.beginOutright();
        sweep.visit(runner, account);
      }
      return runner.draft.effects;
    });
    for (const id of store.keepEffects(effects).emptied) store.settle(id);
  }
}

/** Runs work that changes only these accounts. If its one timer ends, it is done again with a timer for each rule. */
function timed<T extends object>({ catalogue }: Rulebook, positions: readonly Position[], work: () => T): T {
  if (!catalogue.hasPlugins || positions.every(({ account }) => isBuiltIn(catalogue.product(account.rules))))
    return work();
  const before = positions.map(({ account }): [Account, Changeable] => [account, copyOfChangeable(account)]);
  const result = underOneTimer(work);
  if (result) return result;
  for (const [account, copy] of before) Object.assign(account, copy);
  return work();
}

function* inGroups(all: readonly Position[]): Generator<readonly Position[]> {
  for (let from = 0; from < all.length; from += ACCOUNTS_AT_ONCE)
    yield all.slice(from, from + ACCOUNTS_AT_ONCE);
}
