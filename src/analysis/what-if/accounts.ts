/** From a figure of a projected comparison down to the accounts that make it. */

import type { Banks } from '../../postgres/banks/banks.js';
import { addMonths, type Day } from '../../values/calendar/day.js';
import { compareBytes } from '../../values/collections.js';
import { InvalidInput } from '../../values/errors.js';
import { formatAmount, type Amount } from '../../values/money/amount.js';
import { abs } from '../../values/money/decimal.js';
import { incomesIn } from '../projection/incomes.js';
import { readFrame } from '../projection/inputs.js';
import type { Projection } from '../projection/record.js';
import { placeOfVariant, refuseUnlessDone } from '../projection/results.js';
import { findStretch, monthsOf, type Covered, type Place } from '../projection/stretches.js';
import { configOf } from '../projection/variant.js';

export interface Figure {
  readonly variant: string;
  /** The variant that differences are from; by default, the first. */
  readonly baseline?: string | undefined;
  readonly product?: string | undefined;
  /** Its first day. */
  readonly month?: Day | undefined;
  /** Of a stretch; by default, the whole book. */
  readonly place?: Place | undefined;
}

interface Share {
  readonly income: string;
  /** Null in the baseline itself. */
  readonly difference: string | null;
}

export interface AccountsBehind {
  readonly currency: string;
  readonly baseline: string;
  readonly covered: Covered | undefined;
  readonly total: Share;
  /** The largest difference first, and then the largest income. One that only the baseline has, has no balance. */
  readonly accounts: readonly (Share & {
    readonly account: string;
    readonly product: string;
    readonly balance: string | null;
  })[];
}

/** Throws InvalidInput, and refuses a what-if that is not done. */
export async function accountsBehind(
  { host }: Banks,
  projection: Projection,
  figure: Figure,
): Promise<AccountsBehind> {
  await refuseUnlessDone(host.database, projection);
  const { variant, baseline = projection.variants[0] ?? '', product, month } = figure;
  const [place, basePlace] = [placeOfVariant(projection, variant), placeOfVariant(projection, baseline)];
  const { calendar, currency } = configOf(
    (await readFrame(host.database, projection.id)).bank,
    host.catalogue,
  );
  const span =
    month === undefined
      ? undefined
      : { from: calendar.startOf(month), until: calendar.startOf(addMonths(month, 1)) };
  if (span && (span.until <= projection.at || span.from >= projection.until))
    throw new InvalidInput(`month: is not one that ${projection.name} runs in`);
  const run = { variants: [place, basePlace], product, months: monthsOf(projection) };
  const within = figure.place && (await findStretch(host, projection.id, { ...figure.place, ...run }));
  const wanted = { product, within, ...span };
  const own = await incomesIn(host, projection, place, wanted);
  const base = place === basePlace ? own : await incomesIn(host, projection, basePlace, wanted);

  const rows = [...new Map([...base, ...own])]
    .map(([account, each]) => {
      const { income = 0n, balance } = own.get(account) ?? {};
      return {
        account,
        product: each.product,
        income,
        balance,
        difference: income - (base.get(account)?.income ?? 0n),
      };
    })
    .filter(({ income, difference, balance }) => income || difference || balance)
    .sort(
      (a, b) =>
        Number(abs(b.difference) - abs(a.difference)) ||
        Number(abs(b.income) - abs(a.income)) ||
        compareBytes(a.account, b.account),
    );
  const shareOf = (income: Amount, difference: Amount): Share => ({
    income: formatAmount(income, currency),
    difference: base === own ? null : formatAmount(difference, currency),
  });
  const sum = (of: 'income' | 'difference'): Amount => rows.reduce((total, row) => total + row[of], 0n);
  return {
    currency: currency.code,
    baseline,
    covered: within?.covered,
    total: shareOf(sum('income'), sum('difference')),
    accounts: rows.map(({ income, difference, balance, ...named }) => ({
      ...named,
      balance: balance === undefined ? null : formatAmount(balance, currency),
      ...shareOf(income, difference),
    })),
  };
}
