/** All that a new bank is made from. A scenario file is read into one. */

import type { Status } from '../rules/intents.js';
import type { Definitions, Point, Scope } from '../rules/parameters/history.js';
import type { Calendar } from '../values/calendar/calendar.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Json, Values } from '../values/json.js';
import type { Accrual } from '../values/money/accrual.js';
import type { Amount, Currency } from '../values/money/amount.js';
import type { Rate } from '../values/money/rate.js';
import { AFTER_ITS_LINK, ordinalOf } from './ordinal.js';

/** The local time of a publication that gives only its date: noon. */
export const PUBLISHED_AT = 12 * 3_600_000;

export interface PublicationRow {
  readonly at: Instant;
  readonly series: string;
  readonly rate: Rate;
  /** Where that is not the scenario. */
  readonly raisedBy?: string | undefined;
}

export interface SettingRow {
  readonly at: Instant;
  readonly scope: Scope;
  readonly subject: string;
  readonly key: string;
  readonly value: Json;
}

export interface OpeningRow {
  /** When the account joins the books: as it is opened, or at the bank's start if that is later. */
  readonly at: Instant;
  readonly account: string;
  readonly product: string;
  readonly opened: Day;
  readonly balance: Amount;
  readonly accrued: Accrual;
  readonly linkedAccount: string | null;
  /** It is new business, and its linked account comes later in the file, yet may open at the same instant. */
  readonly awaitsLink?: true;
  /** The holder's name. A row that has been staged has only their id. */
  readonly name: string | null;
  readonly customer?: string | undefined;
  readonly own: Values | null;
  /** Its `balance` is then its product's whole, and it opens with whatever the product lacks of that, if any. */
  readonly topsUp?: true;
}

/** An account as it is opened, whether by a scenario, a command or a workflow. */
export interface NewAccount extends Omit<OpeningRow, 'at'> {
  readonly broughtIn: boolean;
  readonly status?: Status;
  /** In place of `customer`, where there may be several. */
  readonly holders?: readonly string[] | undefined;
}

/** It was opened elsewhere: by the time that the bank began, or before the day on which a fork takes it on. */
export function isBroughtIn(
  { calendar, founded }: { readonly calendar: Calendar; readonly founded: Day },
  { opened, at }: Pick<OpeningRow, 'opened' | 'at'>,
): boolean {
  return at <= calendar.startOf(founded) || opened < calendar.dayOf(at);
}

export interface PaymentRow {
  readonly at: Instant;
  /** Null is outside the bank. */
  readonly from: string | null;
  readonly to: string | null;
  readonly amount: Amount;
  readonly reference: string | null;
  readonly generated?: true;
}

export interface InstanceRow {
  readonly at: Instant;
  /** The version, such as `kyc@1`. */
  readonly workflow: string;
  readonly account: string;
  readonly input: Values;
}

export interface Approvals {
  readonly settings: boolean;
  readonly paymentsOver: Amount | null;
  /** In bank time. With no role to escalate to, it rejects. */
  readonly deadline?: { readonly hours: number; readonly escalateTo: string | null } | undefined;
}

/** What a bank asks of its customers. */
export interface CustomerTerms {
  /** How long after their last account closes a customer's details must be kept. By default, no time. */
  readonly retainYears?: number | undefined;
  /** An account needs holders who have passed KYC. */
  readonly requiresKyc?: boolean | undefined;
}

export interface Blueprint extends CustomerTerms {
  readonly name: string;
  readonly currency: Currency;
  readonly calendar: Calendar;
  readonly clock: 'simulated' | 'wall';
  readonly start: Day;
  /** Null on the wall clock. */
  readonly end: Instant | null;
  readonly seed: number;
  readonly approvals: Approvals;
  readonly definitions: Definitions;
  /** History and future alike, in order of time within each series. */
  readonly publications: readonly PublicationRow[];
  /** None before `start`; in order of time, then of the file. */
  readonly settings: readonly SettingRow[];
  /** In the order of the file. */
  readonly instances: readonly InstanceRow[];
  /** In the order of the file. */
  readonly commands: readonly CommandRow[];
  /** Sections of the scenario that the simulation reads again later, such as `generate`. */
  readonly simulation: Values;
  /** Tells this scenario, with its files, from any other. */
  readonly fingerprint: string;
  /** What was passed over, such as an unknown column, to show the user. Complete once all rows are read. */
  readonly notes: ReadonlySet<string>;
  /** File rows in file order, then generated rows. Throws after the last if any could not be read. */
  openings(): Chunks<OpeningRow>;
  payments(): Chunks<PaymentRow>;
}

/** Rows, some thousands at a time. They are asynchronous only where they come from a file. */
export type Chunks<Row> = Iterable<readonly Row[]> | AsyncIterable<readonly Row[]>;

/** A command at an instant of its own. It is already decided, so it waits for no approval. */
export interface CommandRow {
  readonly at: Instant;
  /** Its kind, such as `reversal`. */
  readonly command: string;
  readonly input: Values;
  /** For each field that takes the id of an earlier row's result, that row's number, counted from 1. */
  readonly earlier: Readonly<Record<string, number>>;
  /** For a proposal that a projection carries out: its maker and its checker. */
  readonly approval?: { readonly raisedBy: string; readonly approvedBy: string | undefined };
}

export type ScenarioRow =
  | ({ readonly kind: 'publication' } & PublicationRow)
  | ({ readonly kind: 'opening' } & OpeningRow)
  | ({ readonly kind: 'payment' } & PaymentRow)
  | ({ readonly kind: 'instance' } & InstanceRow)
  | ({ readonly kind: 'command' } & CommandRow);

/** A row with its place in the order of its instant. */
export type StagedRow = ScenarioRow & Point;

/** Rows of a kind run in the order of their serials, which count from 1 and are also their roots' sources. */
export function ordinalOfRow(row: ScenarioRow, serial: number): number {
  return ordinalOf(row.kind, serial + ('awaitsLink' in row ? AFTER_ITS_LINK : 0));
}

/** On Node 20, a spread that adds a key takes a microsecond. */
export function stagedRow(row: ScenarioRow, serial: number): StagedRow {
  return Object.assign({}, row, { ordinal: ordinalOfRow(row, serial) });
}
