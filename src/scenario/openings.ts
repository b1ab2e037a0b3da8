/** Opens each of a scenario's accounts by its own rules, in memory, and keeps only the totals and refusals. */

import { isBroughtIn, type OpeningRow } from '../core/blueprint.js';
import { ordinalOf } from '../core/ordinal.js';
import { emptyAccount, ownHistory, type Account } from '../core/runner/account.js';
import type { Rulebook } from '../core/runner/facts.js';
import { Fault, NotLoaded } from '../core/runner/fault.js';
import { particularsOf } from '../core/runner/particulars.js';
import { Runner } from '../core/runner/runner.js';
import type { Catalogue } from '../rules/catalogue.js';
import { pinned } from '../rules/parameters/definitions.js';
import { endOf, type KeyChange } from '../rules/parameters/history.js';
import type { Particulars } from '../rules/product.js';
import type { Day } from '../values/calendar/day.js';
import { listOf } from '../values/collections.js';
import { Refusal } from '../values/errors.js';
import { formatAmount, type Amount } from '../values/money/amount.js';
import { abs, divideHalfEven, formatDecimal } from '../values/money/decimal.js';
import { formatRate } from '../values/money/rate.js';
import { roleOf } from './generator/plan.js';
import type { DraftBlueprint } from './read.js';

const MAX_LISTED = 10_000;

export interface ProductTotals {
  readonly product: string;
  readonly rules: string;
  /** Those that open. The averages are theirs, weighted by the size of each balance. */
  readonly accounts: number;
  readonly balance: string;
  readonly rate: string | null;
  readonly months_left: string | null;
  readonly refused: number;
  readonly refused_balance: string;
}

export interface RefusedOpening {
  readonly account: string;
  readonly product: string;
  readonly code: string;
  readonly detail: string;
}

export interface BookTotals {
  readonly products: readonly ProductTotals[];
  readonly refused: number;
  /** The first `MAX_LISTED` of them. */
  readonly refusals: readonly RefusedOpening[];
}

/** Throws `InvalidInput` if any row cannot be read. */
export async function tryOpenings(blueprint: DraftBlueprint, catalogue: Catalogue): Promise<BookTotals> {
  const { currency, calendar, parameters, definitions } = blueprint;
  const open = parameters && opener({ currency, calendar, catalogue, parameters }, blueprint);
  const tallies = new Map(
    Object.entries(definitions.products).map(([product, { rules }]) => [
      product,
      new Tally((typeof rules === 'string' && catalogue.pin(rules)) || ''),
    ]),
  );
  const refusals: RefusedOpening[] = [];
  for await (const rows of blueprint.openings()) {
    for (const row of open ? rows : []) {
      const [tally, outcome] = [tallies.get(row.product), open?.(row)];
      if (!(outcome instanceof Error)) {
        if (outcome) tally?.add(outcome);
        continue;
      }
      tally?.refuse(row.balance);
      if (refusals.length === MAX_LISTED) continue;
      const code = outcome instanceof Refusal ? outcome.code : 'fault';
      refusals.push({ account: row.account, product: row.product, code, detail: outcome.message });
    }
  }
  const products = [...tallies].map(([product, tally]): ProductTotals => {
    // Rates are in millionths of a percent, and four years have 1,461 days or 48 months.
    const [rate, tenths] = [tally.rate.mean(1n, 100n), tally.daysLeft.mean(480n, 1461n)];
    return {
      product,
      rules: tally.rules,
      accounts: tally.accounts,
      balance: formatAmount(tally.balance, currency),
      rate: rate === null ? null : formatRate(rate * 100n),
      months_left: tenths === null ? null : formatDecimal(tenths, 1),
      refused: tally.refused,
      refused_balance: formatAmount(tally.refusedBalance, currency),
    };
  });
  return { products, refused: products.reduce((sum, { refused }) => sum + refused, 0), refusals };
}

interface Opened {
  readonly balance: Amount;
  readonly day: Day;
  readonly particulars: Particulars;
}

/** Each account opens alone, so that a book of any size fits in memory. */
function opener(
  rulebook: Rulebook,
  blueprint: DraftBlueprint,
): (row: OpeningRow) => Opened | Refusal | Fault {
  const { calendar, catalogue, parameters } = rulebook;
  const bank = { calendar, founded: blueprint.start };
  const settings = new Map<string, KeyChange[]>();
  for (const [serial, setting] of blueprint.settings.entries()) {
    if (setting.scope !== 'account') continue;
    const change = { ...pinned(setting, catalogue), ordinal: ordinalOf('setting', serial), cause: null };
    listOf(settings, setting.subject).push(change);
  }
  const runner = new Runner(rulebook, (name) => {
    throw new NotLoaded(name, () => Promise.resolve());
  });
  const [{ draft }, ordinal] = [runner, ordinalOf('opening')];
  const noEffects = draft.effects.mark();

  function open(row: OpeningRow, linkedAccount: string | null): Opened | Refusal | Fault {
    const { account: name, product, opened, at, balance, accrued } = row;
    const day = calendar.dayOf(at);
    const own = ownHistory(
      row.own && JSON.stringify(row.own),
      (settings.size > 0 && settings.get(name)) || null,
    );
    const rules = parameters.rulesOf(product, endOf(at), own) ?? '';
    const appliedTo = { at, ordinal };
    const account: Account = emptyAccount({
      id: 0,
      name,
      product,
      opened,
      linkedAccount,
      rules,
      status: 'open',
      own,
      appliedTo,
    });
    const context = { cause: 0, event: 0, at, now: at, today: day, ordinal, depth: 0 };
    try {
      const failure = draft.attempt(() =>
        runner.open(account, context, { balance, accrued, broughtIn: isBroughtIn(bank, row) }),
      );
      draft.effects.rewind(noEffects);
      if (failure) return failure;
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      // Its rules accept it and move money to another account. Only the run knows how that one stands by then.
      const alone = linkedAccount === null ? undefined : open(row, null);
      return alone && !(alone instanceof Error) ? alone : { balance, day, particulars: {} };
    }
    const particulars = particularsOf(rulebook, account, at, day);
    return particulars instanceof Fault ? particulars : { balance: account.balance, day, particulars };
  }
  return (row) => open(row, row.linkedAccount);
}

class Tally {
  readonly rules: string;
  accounts = 0;
  balance = 0n;
  readonly rate = new WeightedMean();
  readonly daysLeft = new WeightedMean();
  refused = 0;
  refusedBalance = 0n;

  constructor(rules: string) {
    this.rules = rules;
  }

  add({ balance, day, particulars: { rate, matures } }: Opened): void {
    this.accounts += 1;
    this.balance += balance;
    if (rate !== undefined) this.rate.add(rate, abs(balance));
    if (matures !== undefined) this.daysLeft.add(BigInt(Math.max(matures - day, 0)), abs(balance));
  }

  refuse(balance: Amount): void {
    this.refused += 1;
    this.refusedBalance += roleOf(this.rules) === 'loan' ? -abs(balance) : balance;
  }
}

class WeightedMean {
  #sum = 0n;
  #weight = 0n;

  add(value: bigint, weight: bigint): void {
    this.#sum += value * weight;
    this.#weight += weight;
  }

  /** Scaled by a fraction before it is rounded; null where nothing has any weight. */
  mean(times: bigint, over: bigint): bigint | null {
    return this.#weight === 0n ? null : divideHalfEven(this.#sum * times, this.#weight * over);
  }
}
