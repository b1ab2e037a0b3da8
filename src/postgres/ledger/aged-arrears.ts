/** Arrears as the last close left them. Unlike the report of the present, it reads only the accounts that are behind. */

import { formatDay, type Day } from '../../values/calendar/day.js';
import { formatAmount, total } from '../../values/money/amount.js';
import { readAccounts } from '../accounts/read.js';
import type { Bank } from '../bank/bank.js';
import { readListedArrears, readNames } from './close-arrears.js';
import { readPresent } from '../parameters/rulebook.js';
import { agedOf, daysPastDue, shownBehind, type ArrearsReport, type InArrears } from '../quotes/arrears.js';

/** An account's age comes from its rules, so only this many are sorted into bands. */
export const MOST_AGED = 1000;

export interface ClosedArrears {
  readonly day: string;
  readonly products: readonly {
    readonly product: string;
    readonly accounts: number;
    readonly arrears: string;
  }[];
  /** Of the product that was asked for, or of all. */
  readonly count: number;
  readonly arrears: string;
  /** Undefined past `MOST_AGED` accounts. */
  readonly aged: ArrearsReport['total'] | undefined;
  readonly accounts: ArrearsReport['accounts'];
}

async function readBehind(bank: Bank, day: Day, ids: readonly number[]): Promise<InArrears[]> {
  if (ids.length === 0) return [];
  const { pool } = bank.database;
  const { rulebook } = await readPresent(pool, bank);
  const end = bank.calendar.startOf(day + 1) - 1;
  const accounts = await readAccounts(pool, bank, { names: await readNames(bank, ids) }, { day });
  const byId = new Map([...accounts].map((account) => [account.id, account]));
  return ids
    .flatMap((id) => byId.get(id) ?? [])
    .map((account) => {
      const { name, product, arrears, balance } = account;
      return {
        account: name,
        product,
        arrears,
        balance: -balance,
        days: daysPastDue(rulebook, account, end, day),
      };
    });
}

/** The accounts are by product and then in order of opening, or else the oldest arrears first where all are aged. */
export async function readClosedArrears(
  bank: Bank,
  day: Day,
  {
    product,
    skip,
    limit,
  }: { readonly product?: string | undefined; readonly skip: number; readonly limit: number },
): Promise<ClosedArrears> {
  const listed = await readListedArrears(bank, day);
  const chosen = only(product, listed);
  const ids = chosen.flatMap((each) => each.ids);
  const all = ids.length <= MOST_AGED ? await readBehind(bank, day, ids) : undefined;
  const shown =
    all?.toSorted((a, b) => (b.days ?? -1) - (a.days ?? -1)).slice(skip, skip + limit) ??
    (await readBehind(bank, day, ids.slice(skip, skip + limit)));
  return {
    day: formatDay(day),
    products: listed.map((each) => {
      return {
        product: each.product,
        accounts: each.ids.length,
        arrears: formatAmount(each.arrears, bank.currency),
      };
    }),
    count: ids.length,
    arrears: formatAmount(total(chosen.map(({ arrears }) => arrears)), bank.currency),
    aged: all && agedOf(bank, all),
    accounts: shown.map((row) => shownBehind(bank, row)),
  };
}

/** Every account, however many. */
export async function* readAllBehind(bank: Bank, day: Day, product?: string): AsyncGenerator<InArrears[]> {
  const ids = only(product, await readListedArrears(bank, day)).flatMap((each) => each.ids);
  for (let first = 0; first < ids.length; first += MOST_AGED)
    yield await readBehind(bank, day, ids.slice(first, first + MOST_AGED));
}

function only<Row extends { product: string }>(product: string | undefined, rows: readonly Row[]): Row[] {
  return rows.filter((each) => each.product === (product ?? each.product));
}
