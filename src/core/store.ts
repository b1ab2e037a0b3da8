/**
 * What the core asks of a store. Every answer is synchronous: a store that has yet to read one throws `NotLoaded`,
 * the piece of work in hand is undone, and it is tried again once the store has the answer.
 */

import type { Basis } from '../rules/intents.js';
import type { UndatedSetting } from '../rules/parameters/definitions.js';
import type { KeyChange, Point } from '../rules/parameters/history.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Json, Values } from '../values/json.js';
import type { Amount } from '../values/money/amount.js';
import type { OpeningRow } from './blueprint.js';
import type { CustomerStanding, Holdings } from './customers/customer.js';
import type { Hold } from './holds/hold.js';
import type { Order, Rolling } from './orders/order.js';
import type { PaymentDetails } from './record.js';
import type { Account } from './runner/account.js';
import { NotLoaded } from './runner/fault.js';
import type { Instance } from './runner/instance.js';
import type { Corrected, History } from './history.js';

/** By kind, what is asked about and what the answer is. An answer says how things stood when the batch began. */
export interface Lookups {
  /** It stands at the present. The core changes it in place. */
  account: [name: string, (Account & { readonly blocked?: boolean }) | null];
  /** The scenario's next row, if that opens this account and is blocked. */
  blockedOpening: [account: string, (OpeningRow & Point) | null];
  lastAccountId: [null, number];
  /** The settings that already stand for an account which has yet to open. */
  earlySettings: [account: string, readonly KeyChange[] | null];
  /** A blocked account's days stop, so its figures are those of the last day that its rules ran. */
  lastPosition: [account: string, Pick<Account, 'balance' | 'accrued'> & { readonly day: Day }];
  /** The accounts that move money through their links to this one, in order of name. */
  dependants: [account: string, readonly string[]];
  customer: [id: string, CustomerStanding | null];
  holders: [account: string, readonly string[]];
  holdings: [customer: string, Holdings];
  /** Each set of values with a tracking rate that unclosed accounts have been given, with the first that has it. */
  ownTracking: [null, readonly { readonly account: string; readonly own: Values }[]];
  isFrozenByService: [account: string, boolean];
  /** The day of its last payment, or with none its first day. Null where there is no such account. */
  lastActive: [account: string, Day | null];
  /** Whether anything has been posted against it. */
  isLedgerAccountUsed: [ledgerAccount: string, boolean];
  /** The names of those that are not closed. */
  accountsOf: [product: string, readonly string[]];
  productBalance: [product: string, Amount];
  /** A live bank's products that assume their instalments only because they did before the choice existed. */
  unchosenProducts: [null, readonly string[]];
  instances: [account: string, readonly Running[]];
  accountOfInstance: [id: number, string | null];
  /** An account's latest posting of a step. The key is the step, a space, and the account. */
  posting: [stepAndAccount: string, PostingToReverse | null];
  payment: [id: number, PastPayment | null];
  /** Those that an account's rules have accepted, and have yet to pay. */
  deferredPayments: [payer: string, readonly number[]];
  hold: [id: number, Hold | null];
  liveHolds: [account: string, readonly Hold[]];
  order: [id: number, Order | null];
  /** The continuations that roll to a business day and are due at any of these instants, which have spaces between. */
  rolling: [instants: string, readonly Rolling[]];
  /** The value dates that have been corrected for. */
  corrected: [account: string, readonly Corrected[]];
  /** Its key is a day, a space and an account. Null where nothing is kept from before that day. */
  history: [key: string, History | null];
  setting: [id: number, PastSetting | null];
  rootWithSource: [source: string, number | null];
  /** What was first answered to an idempotency key, under each way that the key may be stored. */
  key: [key: string, readonly FirstReply[]];
}

export type LookupKind = keyof Lookups;
export type KeyOf<Kind extends LookupKind> = Lookups[Kind][0];
export type AnswerOf<Kind extends LookupKind> = Lookups[Kind][1];

/** A payment, as its reversal needs to know it. */
export interface PastPayment {
  readonly at: Instant;
  readonly payer: string | null;
  readonly payee: string | null;
  readonly amount: Amount;
  readonly reference: string | null;
  /** It is no reversal, and was not deferred. */
  readonly reversible: boolean;
  readonly details: PaymentDetails | null;
  /** How much of it has been taken back, and the reversal that took the last of it. */
  readonly reversed: Amount;
  readonly reversedBy: number | null;
  /** What each side's rules noted on its posting. */
  readonly notedByPayer: Basis | null;
  readonly notedByPayee: Basis | null;
  /** The same for legs, by step and side, such as `payment.0 payee`. */
  readonly notedOnLegs: Readonly<Record<string, Basis>> | null;
}

/** A posting, as its reversal needs to know it. */
export interface PostingToReverse {
  readonly amount: Amount;
  readonly counterparty: string | null;
  /** Its value date. */
  readonly day: Day;
  readonly basis: Basis | null;
}

/** A step has no space in it, and an account may. */
export function stepAndAccountIn(key: string): [step: string, account: string] {
  const space = key.indexOf(' ');
  return [key.slice(0, space), key.slice(space + 1)];
}

/** The root of a dated setting, with what it sets. */
export interface PastSetting {
  readonly at: Instant;
  readonly isWithdrawn: boolean;
  readonly values: readonly UndatedSetting[];
}

/** An instance of a workflow that has steps still to run. */
export interface Running {
  readonly instance: Instance;
  /** In order of step. Each has its event's id once it is stored. */
  readonly steps: readonly { readonly id?: number; readonly step: string; readonly data: Json }[];
}

/** A payment that was made has no fingerprint, since its reply says what was asked. */
export interface FirstReply {
  readonly key: string;
  readonly fingerprint?: string;
  readonly reply: Values;
}

/** Ids in rising order. Each method throws `NotLoaded` if the store has too few in hand. */
export interface Ids {
  reserve(count: number): void;
  peek(): number;
  take(): number;
}

export interface Store {
  read<Kind extends LookupKind>(kind: Kind, key: KeyOf<Kind>): AnswerOf<Kind>;
  readonly eventIds: Ids;
  readonly gateIds: Ids;
  /** False where only the sums of postings are kept. */
  readonly keepsPostings?: boolean;
  /** True where the bank has a feed of changes. */
  readonly keepsAnnouncements?: boolean;
}

/** Ids that are simply counted. */
export class Counter implements Ids {
  #next: number;

  constructor(first = 1) {
    this.#next = first;
  }

  reserve(): void {}

  peek(): number {
    return this.#next;
  }

  take(): number {
    return this.#next++;
  }
}

/**
 * Many pieces of work, decided in order. It stops to hand its store whatever a piece lacks, and now and then with
 * `pause`, where the store may send on what has been decided so far.
 */
export type Deciding<Result> = Generator<NotLoaded | 'pause', Result, void>;

/** One piece of work, tried until it lacks nothing. It must change nothing before its last look-up. */
export function* onceLoaded<Result>(work: () => Result): Deciding<Result> {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      yield error;
    }
  }
}
