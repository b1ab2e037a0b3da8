/** The products and accounts whose rates one publication or setting moved, with their figures before and after. */

import { sql } from 'slonik';
import { z } from 'zod';
import { rulebookOf, type RecordedRulebook } from '../../core/bank.js';
import type { Account } from '../../core/runner/account.js';
import { Fault } from '../../core/runner/fault.js';
import { particularsOf } from '../../core/runner/particulars.js';
import { comparePoints, endOf, type TermsChange, type Point } from '../../rules/parameters/history.js';
import { formatInstant, type Day } from '../../values/calendar/day.js';
import { formatAmount } from '../../values/money/amount.js';
import { formatRate } from '../../values/money/rate.js';
import { readAccounts } from '../accounts/read.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, asTimestamp } from '../driver/columns.js';
import { RATE_KEY } from '../parameters/product-views.js';
import { readPresent } from '../parameters/rulebook.js';

/** Shared among the products, so that the read takes no longer on a large book. */
const LOOKED_AT = 1000;

interface Figures {
  readonly rate: string | null;
  readonly instalment: string | null;
}

export interface ProductReached {
  readonly product: string;
  /** A rate that follows its source after a lag moves at a later instant. */
  readonly rates: readonly { key: string; at: string; before: string; after: string }[];
  readonly accounts: readonly { account: string; before: Figures; after: Figures }[];
  /** Give it as `after` for more of its accounts. */
  readonly next: string | null;
}

export interface ReachFilter {
  readonly product?: string | undefined;
  readonly after?: string | undefined;
  /** How many accounts to list for each product. */
  readonly limit: number;
}

/** The bank's terms as they stood just before a change, and just after it. */
interface Around {
  readonly point: Point;
  readonly before: RecordedRulebook;
  readonly after: RecordedRulebook;
}

/** Undefined unless the root is a change to terms that accounts share, and that stands. One still ahead lists no account. */
export async function readReach(
  bank: Bank,
  root: number,
  filter: ReachFilter,
): Promise<ProductReached[] | undefined> {
  const { now, rulebook } = await readPresent(bank.database.pool, bank);
  const point = [...rulebook.publications, ...rulebook.settings].find(({ cause }) => cause === root);
  if (!point) return undefined;
  const upTo = (isKept: (change: TermsChange) => boolean): RecordedRulebook =>
    rulebookOf(bank, rulebook.settings.filter(isKept), rulebook.publications.filter(isKept));
  const around = {
    point,
    before: upTo((each) => comparePoints(each, point) <= 0 && each.cause !== root),
    after: upTo((each) => comparePoints(each, point) <= 0),
  };
  const products = around.before.parameters
    .products(endOf(point.at))
    .filter((each) => each === (filter.product ?? each));
  if (products.length === 0) return undefined;
  const each = Math.ceil(LOOKED_AT / products.length);
  const names = point.at <= now ? await namesOf(bank, products, point, filter.after ?? '', each) : [];
  const moved = await accountsMoved(bank, around, names.flat());
  return products.flatMap((product, place) => {
    const [rates, own] = [ratesMoved(around, product), names[place] ?? []];
    const all = own.flatMap((name) => moved.get(name) ?? []);
    const accounts = all.slice(0, filter.limit);
    const next =
      all.length > filter.limit ? accounts.at(-1)?.account : own.length === each ? own.at(-1) : null;
    return rates.length + accounts.length > 0 || filter.product
      ? { product, rates, accounts, next: next ?? null }
      : [];
  });
}

function ratesMoved({ point, before, after }: Around, product: string): ProductReached['rates'] {
  const instants = [0, ...after.parameters.lagDays().toSorted((a, b) => a - b)].map((days) =>
    after.calendar.addDays(point.at, days),
  );
  const moves = new Map<string, ProductReached['rates'][number]>();
  try {
    for (const at of instants) {
      const was = before.parameters.productTerms(product, endOf(at));
      for (const [key, is] of Object.entries(after.parameters.productTerms(product, endOf(at)))) {
        const old = was[key];
        if (!RATE_KEY.test(key) || typeof is !== 'bigint' || typeof old !== 'bigint' || is === old) continue;
        if (!moves.has(key))
          moves.set(key, { key, at: formatInstant(at), before: formatRate(old), after: formatRate(is) });
      }
    }
  } catch {
    // This build lacks the product's rules, as the product's own page says.
  }
  return [...moves.values()];
}

/** For each product, the next of its accounts that had been opened by then. */
async function namesOf(
  bank: Bank,
  products: readonly string[],
  { at, ordinal }: Point,
  after: string,
  limit: number,
): Promise<readonly string[][]> {
  return bank.database.pool.anyFirst(sql.type(z.object({ names: z.array(z.string()) }))`
    select to_json(array(
      select name from ${table(bank, 'accounts')} a where product = wanted and name > ${after}
        and coalesce((select (at, ordinal) < (${asTimestamp(at)}, ${ordinal}::int8) from ${table(bank, 'events')} where id = a.cause_id), true)
      order by product, name limit ${limit})) as names
    from unnest(${arrayOf('text', products)}) with ordinality given (wanted, place) order by place`);
}

/** An account is kept once a day, so it is read as the day before left it, and as the change's own day did. */
async function accountsMoved(
  bank: Bank,
  { point: { at }, before, after }: Around,
  names: readonly string[],
): Promise<Map<string, ProductReached['accounts'][number]>> {
  const day = bank.calendar.dayOf(at);
  const readOn = async (on: Day): Promise<Map<string, Account>> => {
    const found = [...(await readAccounts(bank.database.pool, bank, { names }, { day: on }))];
    return new Map(found.filter(({ version }) => version !== null).map((each) => [each.name, each]));
  };
  const figuresOf = (rulebook: RecordedRulebook, account: Account): Figures => {
    // One that has closed since was open then.
    const found = particularsOf(rulebook, { ...account, status: 'open' }, at, day);
    const { rate, instalment } = found instanceof Fault ? {} : found;
    return {
      rate: rate === undefined ? null : formatRate(rate),
      instalment: instalment === undefined ? null : formatAmount(instalment, bank.currency),
    };
  };
  const [earlier, later] = [await readOn(day - 1), await readOn(day)];
  const moved = new Map<string, ProductReached['accounts'][number]>();
  for (const [account, is] of later) {
    const [without, withIt] = [figuresOf(before, is), figuresOf(after, is)];
    if (without.rate === withIt.rate && without.instalment === withIt.instalment) continue;
    const { instalment } = figuresOf(before, earlier.get(account) ?? is);
    moved.set(account, { account, before: { rate: without.rate, instalment }, after: withIt });
  }
  return moved;
}
