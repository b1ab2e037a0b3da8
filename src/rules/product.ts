/** The contract of a product version: facts in, intents out, and no I/O. */

import type { z } from 'zod';
import type { BusinessDays } from '../values/calendar/business-days.js';
import type { Calendar } from '../values/calendar/calendar.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount, Currency } from '../values/money/amount.js';
import type { Rate } from '../values/money/rate.js';
import type { Action } from './action.js';
import type { Leaving, NewBusiness, Renewal } from './behaviour.js';
import type { Basis, Intent } from './intents.js';
import type { Json, Values } from '../values/json.js';
import type { ProductKinds } from './kinds.js';
import type { Repricing } from './repricing.js';

export interface AccountFacts {
  readonly id: string;
  readonly product: string;
  /** The contractual date, which may be before the bank's start. */
  readonly opened: Day;
  readonly linkedAccount: string | null;
  readonly balance: Amount;
  readonly accrued: Accrual;
  readonly arrears: Amount;
}

/** Parameters as rules see them: the account's own over the product's, with tracking rates resolved. */
export type Terms = Readonly<Record<string, unknown>>;

export interface Facts<T = Terms, S = unknown> {
  readonly at: Instant;
  /** The day of `at`; for the day rule, the day that has just ended. */
  readonly day: Day;
  readonly calendar: Calendar;
  readonly businessDays: BusinessDays;
  readonly currency: Currency;
  readonly account: AccountFacts;
  /** A workflow has opened the account and has yet to approve it, so it takes no payments. */
  readonly isPending: boolean;
  readonly terms: T;
  /** What the rules last kept, or their schema's defaults. Parsed when first read. */
  readonly state: S;
  /** False only if the state lacks that key. It parses nothing, so `day` can ask before it reads `state`. */
  hasKept(key: string): boolean;
  /** Today's terms, with each tracking rate as it stood when an earlier day began. */
  termsOn(day: Day): T;
}

export interface Opening {
  /** As given, in either sign; the rules post it. */
  readonly balance: Amount;
  readonly accrued: Accrual;
  /** Part of the book at the bank's start, as opposed to new business. */
  readonly broughtIn: boolean;
}

export interface Movement {
  /** Positive credits this account. */
  readonly amount: Amount;
  /** The other account; null is outside the bank. */
  readonly counterparty: string | null;
  /** Only a `payment` can be deferred. A `transfer` comes from another account's rules, or its closing. */
  readonly kind: 'payment' | 'transfer' | 'reversal' | 'adjustment';
  /** Today; for a reversal, the day of the payment that it takes back. */
  readonly madeOn: Day;
  /** For a reversal, what the account's rules noted on the payment that it takes back. */
  readonly noted?: Basis | undefined;
  /** The other side, where that is neither an account nor `cash`. */
  readonly ledgerAccount?: string | undefined;
  /** The client's own, from the payment, or from the one that a reversal takes back. */
  readonly type?: string | undefined;
  readonly reference?: string | undefined;
  /** For a reversal of less than the whole: the payment's amount, and how much of it was taken back before. */
  readonly part?: { readonly of: Amount; readonly before: Amount } | undefined;
}

export interface Continuation {
  /** The step up to its first dot. */
  readonly name: string;
  readonly step: string;
  readonly data: Json;
}

/** What an account's terms come to today, for `check` and `export balances`. Leave out what does not apply. */
export interface Particulars {
  /** What its present balance earns or is charged, taken as a whole. */
  readonly rate?: Rate | undefined;
  /** The day on which its term ends. */
  readonly matures?: Day | undefined;
  /** The regular repayment, as a positive amount. */
  readonly instalment?: Amount | undefined;
  /** The day on which the oldest of its arrears fell due. */
  readonly pastDueSince?: Day | undefined;
  /** What has fallen due and is unpaid, but is not yet arrears. */
  readonly inGrace?: Amount | undefined;
  /** The payment that would close it now, where that is not simply its balance and accrual. */
  readonly settlement?: Amount | undefined;
  /** What has been written off, and how much of that has since been paid. */
  readonly writtenOff?: Amount | undefined;
  readonly recovered?: Amount | undefined;
  /** All that has been forgiven. */
  readonly waived?: Amount | undefined;
  /** The other product whose deal it has taken. */
  readonly switchedTo?: string | undefined;
}

/**
 * A promise that, on each day from the one in the facts, `day` will only add the same accrual. It lapses if anything
 * else happens to the account or its terms, so it need foresee only the calendar.
 */
export interface QuietDays {
  /** The first day that is not promised. It may be `Infinity`. */
  readonly until: Day;
  /** Each day's. */
  readonly accrual: Accrual;
  /** Where those days also keep a state: what the last of so many days keeps. */
  readonly stateAfter?: ((days: number) => object) | undefined;
}

/** `collects` takes money from the linked account, `pays` only sends money there, and `none` does neither. */
export type LinkUse = 'collects' | 'pays' | 'none';

type Intents = readonly Intent[];

type QuietRule<T, S> = {
  /** Given the facts that `day` would get. A bank in memory skips the days that this promises. */
  quiet?(this: void, facts: Facts<T, S>): QuietDays | undefined;
};

export interface ProductRules<T = Terms, S = unknown> {
  /** What a product's `rules` names; `name@version` picks one version. */
  readonly name: string;
  readonly version: number;
  /** Must parse `{}`, which is the state before anything is kept. */
  readonly state?: z.ZodType<S>;
  /** What its rules do with a linked account, which cannot be closed unless this is `none`. Default: `pays`. */
  readonly link?: LinkUse;
  /** False if no hold may be placed on it, even where a payment could be made. */
  readonly holds?: boolean;
  /** Parameters that describe one account, and so are refused on a product. */
  readonly accountOnly?: readonly string[];
  /** Two ways to say one thing: an account's own value for a key sets aside its product's for the optional parameter named. */
  readonly inPlaceOf?: Readonly<Record<string, string>>;
  /** Why another account that `collects` or `pays` cannot be linked to one on these terms, if it cannot. */
  checkLink?(use: LinkUse, terms: T): string | undefined;
  /** What is wrong with these terms taken together, if anything. */
  check?(terms: T): string | undefined;
  /**
   * Why an open account's own `key` cannot be set, if that could take no effect. `terms` are as they would be.
   * `day` is when it would. A workflow sets values one by one, so there is none for those: more may follow.
   */
  checkSetting?(key: string, terms: T, day?: Day): string | undefined;
  /** As `checkSetting`, for a command, and given how the account stands now with its terms as they would be. */
  checkChange?(facts: Facts<T, S>, key: string): string | undefined;
  /** Default: posts the balance from cash as step `open`, and takes over the accrual. */
  open?(facts: Facts<T, S>, opening: Opening): Intents;
  /** Before money moves; the place to refuse. Default: refuses to go below zero. */
  prePosting?(facts: Facts<T, S>, movement: Movement): Intents;
  /** Before an adjustment, to refuse one that the rules could not go on from. Default: accepts it. */
  preAdjustment?(facts: Facts<T, S>, movement: Movement): Intents;
  /** After it has moved, and after an adjustment, which `prePosting` is not asked about. */
  postPosting?(facts: Facts<T, S>, movement: Movement): Intents;
  /** The fee for a standing order's date that fails for lack of funds. No more is taken than the account has. Default: none. */
  unpaidFee?(facts: Facts<T, S>): Amount;
  /** Once for each day, on its closing balance and the terms in force at its end. Touches only its account. */
  day(facts: Facts<T, S>): Intents;
  /**
   * When a publication or setting changes the account's terms. `own` names the values of its own that have just
   * been set, even to what they were. Touches only its account.
   */
  parameterChange?(facts: Facts<T, S>, before: T, own: readonly string[]): Intents;
  /** When someone has changed its linked account, which was `before`. */
  linkChange?(facts: Facts<T, S>, before: string | null): Intents;
  /**
   * In place of `open`, for a new account that already owes a payment which was reversed after the account that
   * took it had closed. Default: such a reversal is refused.
   */
  succeed?(facts: Facts<T, S>, reversal: Movement): Intents;
  /** When one of the account's continuations falls due. */
  resume?(facts: Facts<T, S>, continuation: Continuation): Intents;
  /** As the account leaves this version. Default: posts the accrual's whole minor units as step `apply`. */
  closeCycle?(facts: Facts<T, S>): Intents;
  /** As the account comes to this version from the one named, whose state is carried over. */
  changeVersion?(facts: Facts<T, S>, from: { rules: string; state: Json }): Intents;
  /** When someone closes the account, before its balance is paid out. Default: as `closeCycle`'s default. */
  close?(facts: Facts<T, S>): Intents;
  /** By name: what a maker may do to one of its accounts. */
  readonly actions?: Readonly<Record<string, Action<NoInfer<T>, NoInfer<S>>>>;
  /** In a what-if: a share of its balance leaves, free of charge. Default: that is moved as any transfer is. */
  leave?(facts: Facts<T, S>, leaving: Leaving): Intents;
  /** In a what-if: when its fix or term ends, if it has one. `renew` is then asked, before any continuation of its own. */
  dealEnds?(facts: Facts<T, S>): Instant | undefined;
  /** In a what-if: it takes a new deal. What is not retained leaves afterwards. */
  renew?(facts: Facts<T, S>, renewal: Renewal<T>): Intents;
  /** In a what-if: the own values of an account that stands for a day's new business. Default: none. */
  newBusiness?(terms: Partial<T>, business: NewBusiness): Values;
  /** For reports; it changes nothing. Default: nothing is shown. */
  particulars?(facts: Facts<T, S>): Particulars;
  /** For the risk pack; it changes nothing. Default: it follows `rate`, and is fixed until it `matures` if that tracks nothing. */
  repricing?(facts: Facts<T, S>): Repricing;
}

export interface Product<T = Terms, S = unknown, Declared = z.ZodRawShape> extends ProductRules<T, S> {
  readonly kind: 'product';
  readonly parameters: (kinds: ProductKinds) => Declared;
  /** The promise is on the rule that it is about, so a product that replaces the rule does not inherit it. */
  readonly day: ProductRules<T, S>['day'] & QuietRule<T, S>;
}

export type TermsOf<Declared extends z.ZodRawShape> = z.output<z.ZodObject<Declared>>;

/** Declares a product version, and types its rules from its parameters and state. */
export function defineProduct<Declared extends z.ZodRawShape, S = unknown>(
  product: { readonly parameters: (kinds: ProductKinds) => Declared } & ProductRules<TermsOf<Declared>, S> &
    QuietRule<TermsOf<Declared>, S>,
): Product<TermsOf<Declared>, S, Declared> {
  const { quiet, ...rules } = product;
  // The catalogue says what is wrong with a product that has no day rule.
  if (quiet === undefined || typeof rules.day !== 'function') return { kind: 'product', ...rules };
  return { kind: 'product', ...rules, day: Object.assign(rules.day.bind(product), { quiet }) };
}

/** The name that the books record for a version, such as `savings@1`. */
export function versionName(rules: { readonly name: string; readonly version: number }): string {
  return `${rules.name}@${rules.version}`;
}

/** The schemas that give these terms, for parameters that several products share. */
export type Shape<T> = { readonly [Key in keyof T]-?: z.ZodType<T[Key]> };
