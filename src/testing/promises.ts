/** Checks that products' promises of quiet days are true, by running a scenario with them and without. */

import { stateText } from '../core/runner/state.js';
import type { MemoryStore } from '../memory/store.js';
import { Catalogue, type Definition } from '../rules/catalogue.js';
import type { Facts, Product } from '../rules/product.js';
import { formatDay } from '../values/calendar/day.js';
import { formatAccrual } from '../values/money/accrual.js';
import { formatAmount } from '../values/money/amount.js';
import { Memo } from '../values/memo.js';
import { blueprintOf, ScenarioBank, type TestScenario } from './scenario.js';

/** The same rules, with every day run. */
class WithoutPromises extends Catalogue {
  readonly #products = new Memo<Product, Product>();

  override product(rules: string): Product | undefined {
    const product = super.product(rules);
    return (
      product &&
      this.#products.get(product, () => ({ ...product, day: (facts: Facts) => product.day(facts) }))
    );
  }
}

/**
 * Runs a scenario to its `end` twice, skipping the days that products promise are quiet and running them all.
 * Throws an Error that names the first account and day on which the two differ.
 */
export function checkPromises(
  scenario: TestScenario & { readonly end: string },
  rules: readonly Definition[] = [],
): void {
  const catalogue = new Catalogue(rules);
  const blueprint = blueprintOf(scenario, catalogue);
  const skipping = new ScenarioBank(blueprint, catalogue);
  const running = new ScenarioBank(blueprint, new WithoutPromises(rules));
  const { calendar, start } = blueprint;
  const last = calendar.dayOf(calendar.parseInstant(scenario.end));
  for (let day = start; day <= last; day += 1) {
    for (const bank of [skipping, running]) bank.advance(calendar.startOf(day));
    for (const [name, { account }] of running.store.accounts) {
      const promised = figuresOf(skipping.store, name);
      for (const [what, figure] of Object.entries(figuresOf(running.store, name))) {
        if (figure === promised[what]) continue;
        throw new Error(
          `${account.rules} breaks its promise on ${formatDay(day - 1)}: ${name} has ${what} ${figure} ` +
            `when every day is run, and ${promised[what] ?? 'none'} when quiet days are skipped`,
        );
      }
    }
  }
}

/** Reading these does not wake the account, so a promise is tested to its end. */
function figuresOf(store: MemoryStore, name: string): Record<string, string | number> {
  const account = store.accounts.get(name)?.account;
  if (!account) return {};
  const { currency } = store.terms.rulebook;
  const parked = store.events.parkedOn(name).map(({ step, at, data }) => JSON.stringify([step, at, data]));
  return {
    balance: formatAmount(account.balance, currency),
    accrued: formatAccrual(account.accrued, currency),
    'an exact accrual of': String(account.accrued),
    arrears: formatAmount(account.arrears, currency),
    state: stateText(account.state) ?? '{}',
    'a count of postings of': store.postings.kept.get(account.name)?.length ?? 0,
    continuations: `[${parked.sort().join(',')}]`,
  };
}
