/** The constant balance sheet: each product with a term is topped up, at every day's end, to its balance at the fork. */

import { sql } from 'slonik';
import type { BankConfig } from '../../core/bank.js';
import type { ScenarioRow } from '../../core/blueprint.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import type { Session } from '../../postgres/driver/pool.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import { canPay, roleOf } from '../../scenario/generator/plan.js';
import { formatDay, type Day, type Instant } from '../../values/calendar/day.js';
import { Level } from './origin.js';

/** Leaves room in an account's id for the rest. */
const PRODUCT_CHARACTERS = 80;

const NEW_BUSINESS = 'new-';

/** Whether a top-up could have this name. */
export function isNewBusiness(account: string): boolean {
  return account.startsWith(NEW_BUSINESS);
}

/** Of a fork that has just been copied, whose postings therefore sum to its balances. */
export async function readLevels(
  session: Session,
  fork: Bank,
  parameters: Parameters,
  now: Instant,
): Promise<Level[]> {
  const products = await session.any(sql.type(Level)`
    select product, balance::text, (
        select own from ${table(fork, 'accounts')} where product = p.product order by opened desc, name limit 1)
    from (select product, sum(amount) as balance from ${table(fork, 'postings')} group by 1) p
    where balance <> 0 order by 1`);
  return levelsOf(products, parameters, now);
}

/** `products` are those with a balance, in order of name, each with the own values of its newest account. */
export function levelsOf(products: readonly Level[], parameters: Parameters, now: Instant): Level[] {
  const point = endOf(now);
  return products
    .filter(({ product }) => !canPay(roleOf(parameters.rulesOf(product, point, null) ?? '')))
    .map(({ product, balance, own }) => {
      const lacking = parameters.ownProblems(product, point, {}).map(({ path }) => path[0]);
      const borrowed = Object.entries(own ?? {}).filter(([key]) => lacking.includes(key));
      return { product, balance, own: borrowed.length > 0 ? Object.fromEntries(borrowed) : null };
    });
}

/** A day earns on its closing balance, so what is replaced at its last instant loses no interest. */
export function* topUps(
  { calendar }: BankConfig,
  levels: readonly Level[],
  from: Day,
  until: Day,
): Generator<ScenarioRow> {
  for (let day = from; day < until; day += 1) {
    const at = calendar.startOf(day + 1) - 1;
    if (calendar.dayOf(at) !== day) continue;
    for (const [index, { product, balance, own }] of levels.entries()) {
      const label = product.length > PRODUCT_CHARACTERS ? `product-${index + 1}` : product;
      const account = { account: `${NEW_BUSINESS}${label}-${formatDay(day)}`, product, opened: day, own };
      const figures = { balance: BigInt(balance), accrued: 0n };
      yield { kind: 'opening', at, ...account, ...figures, linkedAccount: null, name: null, topsUp: true };
    }
  }
}
