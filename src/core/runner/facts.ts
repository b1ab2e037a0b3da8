import type { BusinessDays } from '../../values/calendar/business-days.js';
import type { Calendar } from '../../values/calendar/calendar.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import type { Currency } from '../../values/money/amount.js';
import type { Catalogue } from '../../rules/catalogue.js';
import { endOf } from '../../rules/parameters/history.js';
import type { Parameters } from '../../rules/parameters/parameters.js';
import type { AccountFacts, Facts, Product, Terms } from '../../rules/product.js';
import type { Account } from './account.js';
import type { Behaviour } from './behaviour.js';
import { readState, type State } from './state.js';

/** All that rules run against, apart from the accounts. */
export interface Rulebook {
  readonly currency: Currency;
  readonly calendar: Calendar;
  readonly catalogue: Catalogue;
  readonly parameters: Parameters;
  /** Only a fork or a projection has any. */
  readonly behaviour?: Behaviour | undefined;
}

/** A copy, so that nothing a rule does to its facts reaches the books. */
export function accountFacts(account: Account): AccountFacts {
  return {
    id: account.name,
    product: account.product,
    opened: account.opened,
    linkedAccount: account.linkedAccount,
    balance: account.balance,
    accrued: account.accrued,
    arrears: account.arrears,
  };
}

export class RuleFacts implements Facts {
  readonly at: Instant;
  readonly day: Day;
  readonly calendar: Calendar;
  readonly currency: Currency;
  readonly account: AccountFacts;
  readonly terms: Terms;
  readonly #parameters: Parameters;
  readonly #account: Account;
  readonly #product: Product;
  readonly #kept: State;
  #state: unknown;

  constructor(rulebook: Rulebook, product: Product, account: Account, terms: Terms, at: Instant, day: Day) {
    this.at = at;
    this.day = day;
    this.calendar = rulebook.calendar;
    this.currency = rulebook.currency;
    this.account = accountFacts(account);
    this.terms = terms;
    this.#parameters = rulebook.parameters;
    this.#account = account;
    this.#product = product;
    this.#kept = account.state;
  }

  get businessDays(): BusinessDays {
    return this.#parameters.businessDays();
  }

  get isPending(): boolean {
    return this.#account.status === 'pending';
  }

  termsOn(day: Day): Terms {
    const { product, rules, own } = this.#account;
    const then = Math.min(this.calendar.startOf(day), this.at);
    return this.#parameters.terms(product, rules, endOf(this.at), own, endOf(then));
  }

  hasKept(key: string): boolean {
    const kept = this.#kept;
    if (typeof kept === 'string') return kept.includes(`"${key}"`);
    return kept !== null;
  }

  get state(): unknown {
    return (this.#state ??= readState(this.#product, this.#kept));
  }
}
