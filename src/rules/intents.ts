/** What a rule may ask for. The runner carries intents out in order, and all of them or none. */

import type { Day, Instant } from '../values/calendar/day.js';
import type { Accrual, Rounding } from '../values/money/accrual.js';
import type { Amount } from '../values/money/amount.js';
import type { Rate } from '../values/money/rate.js';
import type { Json, Values } from '../values/json.js';
import type { ChangeData } from '../values/change-types.js';

/** A pending account takes no payments, and a restricted one makes none. */
export type Status = 'pending' | 'open' | 'restricted' | 'closed';

/** The values behind an amount, recorded on its posting and shown by `why`. */
export type Basis = Readonly<Record<string, string | number>>;

interface Stepped {
  /** Names the effect under its cause, so it must not repeat there. Number a recurring one: `instalment.7`. */
  readonly step: string;
  /** Default: the day that the rule was given. */
  readonly valueDate?: Day;
  readonly basis?: Basis;
}

export interface Post extends Stepped {
  /** Positive credits the account. */
  readonly amount: Amount;
  /** The other side, such as `cash` or `fee_income`. */
  readonly ledgerAccount: string;
  /** In a workflow, whose posting the account's own rules may refuse: as for a transfer. */
  readonly accepted?: Transfer['accepted'];
  readonly refused?: Transfer['refused'];
}

export interface PostInterest extends Stepped {
  /** The part of the account's accrual to post. */
  readonly accrual: Accrual;
  readonly rounding: Rounding;
  /** What becomes of the fraction that rounding leaves. */
  readonly remainder: 'carry' | 'drop';
  /** The rate in force, for the record. */
  readonly rate?: Rate;
}

export interface Transfer extends Omit<Stepped, 'basis'> {
  /** A function is called only where the posting will be kept, which spares a projection the work. */
  readonly basis?: Basis | (() => Basis);
  /** Positive brings money into the account, negative pays it out. */
  readonly amount: Amount;
  /** Another account, whose own rules may refuse; null is outside the bank. */
  readonly counterparty: string | null;
  /** To pay a deferred payment as it was asked for: its movement's `ledgerAccount` and `type`. */
  readonly ledgerAccount?: string | undefined;
  readonly type?: string | undefined;
  readonly accepted?: () => readonly Intent[];
  /** Without this, a refusal refuses the command under way, or blocks the account where there is none. */
  readonly refused?: (code: string, detail: string) => readonly Intent[];
}

export interface Ask {
  readonly step: string;
  readonly question: string;
  /** Shown beside the question. */
  readonly details?: Values;
  /** Only this person may answer. Otherwise anyone with the role may. */
  readonly person?: string;
  /** Default: `checker`. */
  readonly role?: 'checker' | 'admin';
  /** When silence rejects it. */
  readonly until?: Instant;
  /** Given back to `resume`. */
  readonly data?: object;
}

export interface Message {
  /** Names the message under its cause, as a posting's step does. */
  readonly step: string;
  /** What its receiver tells it by, such as `kyc.reminder`. */
  readonly type: string;
  /** A name in `DAYBOOK_ENDPOINTS`. Default: `default`. */
  readonly endpoint?: string;
  readonly data?: object;
}

export interface Send extends Message {
  /** Held as a draft until someone approves it. */
  readonly draft?: boolean;
  /** An approved draft goes straight out, past the queue and the daily cap, and never arrives twice. */
  readonly atOnce?: boolean;
}

export interface Open extends Pick<Transfer, 'accepted' | 'refused'> {
  readonly product: string;
  /** Who holds it. */
  readonly customer?: string;
  /** In place of that, the name of a new customer. */
  readonly name?: string;
  readonly linkedAccount?: string;
  /** Given to the product's `open`. */
  readonly balance?: Amount;
  /** Its own parameter values. */
  readonly values?: Values;
  readonly status?: Exclude<Status, 'closed'>;
}

/** What a workflow may say of a closing. */
export interface Close extends Pick<Transfer, 'accepted' | 'refused'> {
  /** Where the interest that the closing posts goes; null is outside the bank. Default: the linked account. */
  readonly payee?: string | null;
}

/** The changes that only a product can know of. */
export const PRODUCT_CHANGES = ['instalment.paid', 'instalment.missed', 'deposit.matured'] as const;

type ProductChange = (typeof PRODUCT_CHANGES)[number];

export type Intent =
  | { readonly kind: 'announce'; readonly type: ProductChange; readonly data: ChangeData<ProductChange> }
  | ({ readonly kind: 'ask' } & Ask)
  | ({ readonly kind: 'send' } & Send)
  | ({ readonly kind: 'call' } & Message)
  | ({ readonly kind: 'open' } & Open)
  | { readonly kind: 'status'; readonly status: Exclude<Status, 'closed'> }
  | { readonly kind: 'verified'; readonly customer: string; readonly isSo: boolean }
  | { readonly kind: 'accrue'; readonly accrual: Accrual }
  | ({ readonly kind: 'post' } & Post)
  | ({ readonly kind: 'post_interest' } & PostInterest)
  | ({ readonly kind: 'transfer' } & Transfer)
  | { readonly kind: 'refuse'; readonly code: string; readonly detail: string }
  | { readonly kind: 'defer' }
  | { readonly kind: 'note'; readonly basis: Basis }
  | { readonly kind: 'fail_payment'; readonly code: string; readonly detail: string }
  | { readonly kind: 'keep'; readonly state: object }
  | { readonly kind: 'arrears'; readonly amount: Amount }
  | { readonly kind: 'set'; readonly key: string; readonly value: Json }
  | { readonly kind: 'continue'; readonly at: Instant; readonly step: string; readonly data: object | null }
  | Postpone
  | { readonly kind: 'cancel'; readonly step: string }
  | ({ readonly kind: 'close' } & Close);

export interface Postpone {
  readonly kind: 'postpone';
  readonly at: Instant;
  /** For the built-in rules: each day before this, it would be put off to the next while the linked account refuses. */
  readonly vainUntil?: Day | undefined;
}

/** Adds to the account's accrual. From the day rule, it is that day's interest. */
export function accrue(accrual: Accrual): Intent {
  return { kind: 'accrue', accrual };
}

/** Moves money between the account and a ledger account. A zero is never posted. */
export function post(posting: Post): Intent {
  return { kind: 'post', ...posting };
}

/** Moves accrued interest into the balance, against interest expense or income. */
export function postInterest(posting: PostInterest): Intent {
  // Spelled out, since a spread would be the dearest step of a month's end.
  const { step, valueDate, basis, accrual, rounding, remainder, rate } = posting;
  return { kind: 'post_interest', step, valueDate, basis, accrual, rounding, remainder, rate };
}

/** Moves money between the account and another, or the outside. */
export function transfer(movement: Transfer): Intent {
  const { step, valueDate, basis, amount, counterparty, ledgerAccount, type, accepted, refused } = movement;
  return {
    kind: 'transfer',
    step,
    valueDate,
    basis,
    amount,
    counterparty,
    ledgerAccount,
    type,
    accepted,
    refused,
  };
}

/** Refuses the opening, payment or closing under way. `code` is stable snake_case; `detail` is for people. */
export function refuse(code: string, detail: string): Intent {
  return { kind: 'refuse', code, detail };
}

/** Accepts a payment out of the account without moving it: the rule pays it later, from a continuation. */
export function defer(): Intent {
  return { kind: 'defer' };
}

/** Records that the deferred payment which parked this continuation will never be paid, and why. */
export function failPayment(code: string, detail: string): Intent {
  return { kind: 'fail_payment', code, detail };
}

/** Adds to the basis of the movement's own posting. If a payment is reversed, its rules get this back as `noted`. */
export function note(basis: Basis): Intent {
  return { kind: 'note', basis };
}

/** Adds a change to the bank's feed. Money that a step `instalment.N` brings in needs none. */
export function announce<Type extends ProductChange>(type: Type, data: ChangeData<Type>): Intent {
  return { kind: 'announce', type, data };
}

/** Replaces the account's state. It is stored as JSON, with bigints as text. */
export function keep(state: object): Intent {
  return { kind: 'keep', state };
}

/** States how much is overdue, for reports. */
export function arrears(amount: Amount): Intent {
  return { kind: 'arrears', amount };
}

/** Gives the account its own value for a parameter from now on; null returns it to the product's, unless it needs its own. */
export function set(key: string, value: Json): Intent {
  return { kind: 'set', key, value };
}

/** Has `resume` called at an instant, under the present cause. */
export function continueAt(at: Instant, step: string, data: object | null = null): Intent {
  return { kind: 'continue', at, step, data };
}

/** Has the continuation that is running, and has done nothing, run again later. It stays one event however often. */
export function postpone(at: Instant): Intent {
  return { kind: 'postpone', at };
}

/** Cancels the account's parked continuations of that step; `retry` also covers `retry.1`, `retry.2`. */
export function cancel(step: string): Intent {
  return { kind: 'cancel', step };
}

/**
 * Closes an account whose balance is zero, and cancels its continuations. From a product it drops the accrual.
 * From a workflow it asks the account's rules, which post their interest and may refuse.
 */
export function close(closing: Close = {}): Intent {
  return { kind: 'close', ...closing };
}

/** Puts a question to a person or a role. The workflow's `resume` gets the answer, once. */
export function ask(question: Ask): Intent {
  return { kind: 'ask', ...question };
}

/** Writes a message about the account to the outbox. */
export function send(message: Send): Intent {
  return { kind: 'send', ...message };
}

/** Asks for an outside call, which is made only if someone approves it. */
export function call(message: Message): Intent {
  return { kind: 'call', ...message };
}

/** Opens the account that a workflow's instance is about. */
export function open(opening: Open): Intent {
  return { kind: 'open', ...opening };
}

/** Records whether a customer has passed KYC. */
export function setVerified(customer: string, isSo = true): Intent {
  return { kind: 'verified', customer, isSo };
}

export function setStatus(status: Exclude<Status, 'closed'>): Intent {
  return { kind: 'status', status };
}
