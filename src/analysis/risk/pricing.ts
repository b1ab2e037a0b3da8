/** When each account's rate can next change: what its rules say, and what its terms track. */

import { inspect } from 'node:util';
import type { RecordedRulebook } from '../../core/bank.js';
import type { Account } from '../../core/runner/account.js';
import { productOf } from '../../core/runner/call.js';
import { RuleFacts } from '../../core/runner/facts.js';
import { Fault } from '../../core/runner/fault.js';
import { isDay, particularsOf } from '../../core/runner/particulars.js';
import { kindsFor } from '../../rules/kinds.js';
import { Derivation } from '../../rules/parameters/derivation.js';
import { epochAt, NO_VALUES, ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf, type Point } from '../../rules/parameters/history.js';
import type { Formula } from '../../rules/parameters/rates.js';
import { marginIn, trackingIn } from '../../rules/parameters/values.js';
import type { Leg, Pricing, Repricing } from '../../rules/repricing.js';
import { DAY_COUNTS, type DayCount } from '../../values/calendar/day-count.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { entryOf } from '../../values/collections.js';
import { reasonOf } from '../../values/errors.js';
import type { Json } from '../../values/json.js';
import type { Rate } from '../../values/money/rate.js';

export interface Priced {
  readonly side: 'asset' | 'liability';
  /** Undefined where its rules do not show one. */
  readonly rate: Rate | undefined;
  readonly dayCount: DayCount;
  /** The day on which its rate can next change, and that by which its contract repays it. Neither is before today. */
  readonly reprices: Day;
  readonly repaid: Day;
  readonly hasTerm: boolean;
  /** A fix or a term is running. */
  readonly isLocked: boolean;
  /** What gives its rate when that is not locked. `unstated` is the rules' own default. */
  readonly follows: 'tracking' | 'literal' | 'unstated';
  readonly lagDays: number;
  /** Its rules have no `repricing`. */
  readonly isSilent: boolean;
  readonly legs: readonly PricedLeg[] | undefined;
}

export interface PricedLeg {
  readonly leg: Leg;
  readonly reprices: Day;
  readonly repaid: Day;
}

type Following = Pick<Priced, 'follows' | 'lagDays'>;

const RATE = ['rate'];

export class Pricer {
  /** The market series that whatever it has been asked about tracks, directly or through policies. */
  readonly series = new Set<string>();
  readonly #rulebook: RecordedRulebook;
  readonly #derivation: Derivation;
  readonly #point: Point;
  readonly #today: Day;
  readonly #never: readonly string[];
  readonly #lags = new Map<Formula, number>();

  /** `never` are the products whose literal rates are for life. */
  constructor(rulebook: RecordedRulebook, now: Instant, today: Day, never: readonly string[]) {
    this.#rulebook = rulebook;
    this.#derivation = new Derivation(rulebook, kindsFor(rulebook.currency, 'fork'));
    this.#point = endOf(now);
    this.#today = today;
    this.#never = never;
  }

  /** Undefined for an account that has nothing to value. Throws a Fault. */
  price(account: Account): Priced | undefined {
    if (account.status === 'closed') return undefined;
    const today = this.#today;
    const { said, isSilent, dayCount } = this.#ask(account);
    if (account.balance === 0n && account.accrued === 0n && !said.legs?.length) return undefined;
    const particulars = particularsOf(this.#rulebook, account, this.#point.at, today);
    if (particulars instanceof Fault) throw particulars;
    const matures = said.legs ? undefined : particulars.matures;
    const side = (account.balance || account.accrued) < 0n ? 'asset' : 'liability';
    const { follows, lagDays } = this.#following(account, said);

    const isForLife =
      follows !== 'tracking' && (side === 'asset' ? this.#never.includes(account.product) : isSilent);
    const fixedUntil = (isForLife ? matures : undefined) ?? said.fixedUntil ?? today;
    const repaid = Math.max(matures ?? today + (said.noticeDays ?? 0), today);
    const reprices = Math.min(
      Math.max(fixedUntil, today + lagDays),
      matures === undefined ? Infinity : repaid,
    );
    return {
      side,
      rate: particulars.rate,
      dayCount,
      reprices,
      repaid,
      hasTerm: matures !== undefined,
      isLocked: fixedUntil > today,
      follows,
      lagDays,
      isSilent,
      legs: said.legs?.map((leg) => this.#priceLeg(account, leg)),
    };
  }

  /** The longest that a move of the market takes to reach the tracking rates in a value. Undefined if it has none. */
  lagOf(value: Json): number | undefined {
    const trackers = typeof value === 'object' ? trackingIn(value) : [];
    if (trackers.length === 0) return undefined;
    return Math.max(...trackers.map((each) => this.#lagThrough(this.#derivation.rates.tracker(each))));
  }

  #priceLeg(account: Account, leg: Leg): PricedLeg {
    const { follows, lagDays } = this.#following(account, leg);
    const repaid = Math.max(leg.settles.at(-1) ?? 0, this.#today);
    const floats = Math.max(this.#today + lagDays, leg.starts, leg.fixedUntil ?? 0);
    return { leg, repaid, reprices: follows === 'tracking' ? Math.min(floats, repaid) : repaid };
  }

  #following({ product, own }: Account, { follows: keys = RATE }: Pricing): Following {
    const shared = this.#rulebook.parameters.valuesOf('product', product, this.#point);
    const mine = own ? ownValuesAt(own, this.#point) : NO_VALUES;
    let found: Following = { follows: 'unstated', lagDays: 0 };
    for (const key of keys) {
      const value = (marginIn(mine[key]) === undefined ? mine[key] : null) ?? shared[key] ?? null;
      const lag = this.lagOf(value);
      if (lag !== undefined) found = { follows: 'tracking', lagDays: Math.max(lag, found.lagDays) };
      else if (value !== null && found.follows === 'unstated') found = { follows: 'literal', lagDays: 0 };
    }
    return found;
  }

  #lagThrough(formula: Formula): number {
    const { rates, subjects } = this.#derivation;
    return entryOf(this.#lags, formula, () => {
      const lags = formula.sources.map(
        ({ source: { name, risesAfterDays = 0, cutsAfterDays = 0, daysAgo = 0 } }) => {
          const policy = epochAt(subjects.policy.get(name), this.#point);
          if (!policy) this.series.add(name);
          const further = policy ? this.#lagThrough(rates.formula(policy)) : 0;
          return Math.max(risesAfterDays, cutsAfterDays) + daysAgo + further;
        },
      );
      return Math.max(0, ...lags);
    });
  }

  #ask(account: Account): { said: Repricing; isSilent: boolean; dayCount: DayCount } {
    const rulebook = this.#rulebook;
    const product = productOf(rulebook, account);
    try {
      const terms = rulebook.parameters.terms(account.product, account.rules, this.#point, account.own);
      const said = product.repricing?.(
        new RuleFacts(rulebook, product, account, terms, this.#point.at, this.#today),
      );
      const dayCount = DAY_COUNTS.find((each) => each === terms.day_count) ?? 'act/365';
      return { said: said ? checked(said) : {}, isSilent: !said, dayCount };
    } catch (error) {
      throw new Fault(account.name, `${account.rules} repricing: ${reasonOf(error)}`);
    }
  }
}

const MOST_NOTICE_DAYS = 36_600;

function checked(said: Repricing): Repricing {
  const { noticeDays = 0, legs = [] } = said;
  const isPricing = ({ fixedUntil = 0, follows = RATE }: Pricing): boolean =>
    isDay(fixedUntil) && Array.isArray(follows);
  const isLeg = (leg: Leg): boolean =>
    isPricing(leg) &&
    ['receives', 'pays'].includes(leg.side) &&
    typeof leg.notional === 'bigint' &&
    [leg.starts, ...leg.settles].every(isDay) &&
    typeof leg.interestBy(leg.starts) === 'bigint';
  const isNotice = Number.isInteger(noticeDays) && noticeDays >= 0 && noticeDays <= MOST_NOTICE_DAYS;
  if (isPricing(said) && isNotice && legs.every(isLeg)) return said;
  throw new Error(`it must give days, a list of keys and whole legs, not ${inspect(said)}`);
}
