/** Finishes, for a bank that is being restored, the passes that were under way when its image was taken. */

import { lagEnds } from '../core/lags.js';
import { postedToCash } from '../core/ledger/close.js';
import type { DayFigures } from '../core/ledger/income.js';
import type { Account } from '../core/runner/account.js';
import { dayRoot, sweepRuleOf, sweepRunner } from '../core/sweep.js';
import { comparePoints } from '../rules/parameters/history.js';
import type { Day } from '../values/calendar/day.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';
import { max } from '../values/money/decimal.js';
import { MemoryStore } from './store.js';

/** What something adds to a day's close. */
export interface DayChange {
  readonly day: Day;
  /** The day's own movement, and not the running total. */
  readonly cash: Amount;
  readonly products: DayFigures['products'];
}

/** An account whose figures are those of a day before today. */
export interface Behind {
  readonly account: Account;
  day: Day;
}

/**
 * Runs every pending sweep up to the start of today, for these accounts alone. The changes that it gives are to sums
 * that already count the accounts as they came. Throws a Fault.
 */
export function catchUp(store: MemoryStore, today: Day, behind: readonly Behind[]): DayChange[] {
  const { events, ledger } = store;
  const { rulebook } = store.terms;
  const last = dayRoot(rulebook.calendar, today);
  const changes = behind.map(({ day, account }) => changeOf(day, account, -1n));

  for (
    let event = events.next('swept');
    event && comparePoints(event, last) <= 0;
    event = events.next('swept')
  ) {
    const [sweep, runner] = [sweepRuleOf(rulebook, event), sweepRunner(rulebook)];
    const visit = (account: Account): void => {
      const failure = runner.draft.attempt(() => sweep.visit(runner, account));
      if (failure) throw failure;
    };
    if (sweep.kind === 'pass') {
      const day = sweep.context.today - 1;
      changes.push({ day, cash: postedToCash(rulebook, ledger.endDay().postings), products: [] });
      for (const each of behind.filter((one) => one.day === day)) {
        const position = { ...each.account };
        visit(each.account);
        changes.push(changeOf(day, position, 1n, each.account.earned ?? 0n));
        each.day += 1;
      }
    } else {
      for (const { day, account } of behind)
        if (day === sweep.context.today && comparePoints(account.appliedTo ?? event, event) < 0)
          visit(account);
      events.parkLags(sweep.context, lagEnds(rulebook, store.ownLags, event.at));
    }
    for (const id of store.keepEffects(runner.draft.effects).emptied) store.settle(id);
    store.endSwept(event);
  }
  return changes;
}

function changeOf(
  day: Day,
  { product, balance, arrears }: Account,
  sign: bigint,
  accrual: Accrual = 0n,
): DayChange {
  const interest = { paid: max(accrual, 0n), earned: max(-accrual, 0n) };
  return {
    day,
    cash: 0n,
    products: [{ product, balance: sign * balance, arrears: sign * arrears, ...interest }],
  };
}
