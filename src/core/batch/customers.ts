/** The customers that one batch has touched, and what it has done to them. */

import { Refusal } from '../../values/errors.js';
import type { Store } from '../store.js';
import {
  customerNamedAfter,
  type CustomerChange,
  type CustomerDetails,
  type CustomerStanding,
} from '../customers/customer.js';

export class BatchCustomers {
  /** By id. Each has all that the batch has done to that customer. */
  readonly changed = new Map<string, CustomerChange>();
  readonly #store: Store;
  /** During an attempt: how each change was before it, in order. */
  #undo: [string, CustomerChange | undefined][] | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  peek(customer: string): CustomerStanding | null {
    return this.changed.get(customer) ?? this.#store.read('customer', customer);
  }

  getEvenIfErased(customer: string): CustomerStanding {
    const standing = this.peek(customer);
    if (!standing) throw new Refusal('unknown_customer', `There is no customer ${customer}`);
    return standing;
  }

  get(customer: string): CustomerStanding {
    const standing = this.getEvenIfErased(customer);
    if (standing.erased) throw new Refusal('customer_erased', `Customer ${customer} has been erased`);
    return standing;
  }

  /** Throws unless these may hold an account. */
  checkHolders(holders: readonly string[], needsKyc = false): void {
    const unverified = holders.filter((customer) => !this.get(customer).verified);
    if (!needsKyc) return;
    if (holders.length === 0)
      throw new Refusal('kyc_required', 'An account here needs a holder who has passed KYC');
    if (unverified.length > 0)
      throw new Refusal('kyc_required', `${unverified.join(', ')} must pass KYC first`);
  }

  /** A customer for a name that came with this account, under the first id that is free. It is not yet added. */
  namedAfter(account: string, name: string): CustomerDetails {
    let number = 1;
    while (this.peek(customerNamedAfter(account, number))) number += 1;
    return { customer: customerNamedAfter(account, number), name };
  }

  /** Adds a customer, or changes one. It must have been looked up. */
  put(change: CustomerDetails & Partial<CustomerStanding>): void {
    const { customer } = change;
    const before = this.changed.get(customer);
    const standing = this.peek(customer);
    this.#undo?.push([customer, before]);
    this.changed.set(customer, {
      customer,
      name: change.name ?? before?.name,
      metadata: change.metadata ?? before?.metadata,
      verified: change.verified ?? standing?.verified ?? false,
      erased: change.erased ?? standing?.erased ?? false,
    });
  }

  /** Undoes what `work` has put, if it throws or returns a failure. */
  attempt<Failure>(work: () => Failure | undefined): Failure | undefined {
    const undo: [string, CustomerChange | undefined][] = (this.#undo = []);
    try {
      const failure = work();
      if (!failure) undo.length = 0;
      return failure;
    } finally {
      this.#undo = undefined;
      for (const [customer, before] of undo.reverse()) {
        if (before) this.changed.set(customer, before);
        else this.changed.delete(customer);
      }
    }
  }
}
