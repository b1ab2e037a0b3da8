/** What a batch has decided, as data for a store to keep. */

import type { Point, Publication } from '../../rules/parameters/history.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import { listOf } from '../../values/collections.js';
import { GateChanges } from '../gates/changes.js';
import type {
  DecidedSetting,
  DueEvent,
  HoldersChange,
  Opened,
  Payment,
  RefusalRow,
  Root,
} from '../record.js';
import type { Account } from '../runner/account.js';
import {
  cancels,
  Effects,
  ownerOf,
  type Announcement,
  type Cancellation,
  type EventContext,
  type OwnSetting,
  type Parked,
  type Posting,
} from '../runner/effects.js';
import type { FirstReply } from '../store.js';
import { ACT_KINDS, type PastAct } from '../history.js';
import type { Hold, HoldChange } from '../holds/hold.js';
import type { Correction } from './value-dates/correction.js';

/** What is only ever added, and so may be stored before the batch has ended. */
export interface Appended {
  readonly roots: readonly Root[];
  readonly postings: readonly Posting[];
  readonly payments: readonly Payment[];
  /** Their `postingsBefore` count among these postings. */
  readonly announcements: readonly Announcement[];
}

/** What can be known only once the batch has ended. */
export interface Settled extends Appended {
  readonly parked: readonly Parked[];
  readonly settings: readonly DecidedSetting[];
  /** Roots that are done, unless something that was stored earlier is still parked under them. */
  readonly emptied: readonly number[];
  /** The stored accounts whose position has changed, and those whose own row has. */
  readonly positions: readonly Account[];
  readonly standings: readonly Account[];
}

export class BatchChanges {
  /** Postings, continuations, cancellations and whatever else rules have asked for. */
  readonly effects: Effects;
  readonly gates: GateChanges;
  readonly payments: Payment[] = [];
  readonly corrections: Correction[] = [];
  readonly opened: Opened[] = [];
  readonly holders: HoldersChange[] = [];
  /** By id: the holds that were placed or changed, as they now stand. */
  readonly holds = new Map<number, Hold>();
  readonly holdChanges: HoldChange[] = [];
  /** By source: the roots of a scenario's commands, which a later one may name. */
  readonly commandRoots = new Map<string, number>();
  /** Stored events that have run. */
  readonly ended: Pick<DueEvent, 'id' | 'root_id' | 'account' | 'workflow'>[] = [];
  /** Stored continuations that have run, and stay parked until a later instant. */
  readonly postponed: { readonly event: { readonly id: number }; readonly at: Instant }[] = [];
  /** The roots that are acts, for a value date. */
  readonly acts: (PastAct & { readonly account: string })[] = [];
  /** The accounts that have ceased to be pending, for a value date. */
  readonly approved = new Set<string>();
  /** The roots of changes to terms, which stay pending until accounts have been told. */
  readonly raised: Root[] = [];
  /** Those that people decided. Rules' own are among the effects. */
  readonly settings: DecidedSetting[] = [];
  readonly publications: Publication[] = [];
  /** The roots of settings that will now never take effect. */
  readonly withdrawn: number[] = [];
  readonly refusals: RefusalRow[] = [];
  readonly replies: Required<FirstReply>[] = [];
  /** Whether each of these accounts is now frozen by a service alone. */
  readonly serviceFreezes = new Map<Account, boolean>();
  /** Blocked accounts that were closed without their rules, each with the last day that those ran. */
  readonly setAside = new Map<Account, Day>();
  /** Something that was blocked has been set aside, so whatever waited for it is to be tried again. */
  freesBlocked = false;
  /** The event that changed the terms that accounts share, if one has. */
  revision: number | undefined;
  /** The last of a scenario's rows to have run. */
  lastRow: Point | undefined;
  /** The lags that accounts' own values have, if the batch has added to them, and where it did. */
  ownLags: { days: number[]; under: EventContext } | undefined;

  #roots: Root[] = [];
  #taken = { postings: 0, payments: 0, parked: 0, announcements: 0 };

  constructor(effects: Effects, gates: GateChanges) {
    this.effects = effects;
    this.gates = gates;
  }

  addRoot(root: Root): void {
    const { id: cause, at, kind, account, data } = root;
    this.#roots.push(root);
    if (account && data && ACT_KINDS.includes(kind)) this.acts.push({ cause, at, kind, account, data });
    if (root.source?.startsWith('command:')) this.commandRoots.set(root.source, root.id);
    if (root.status === 'pending') this.raised.push(root);
  }

  /** What has been appended since this was last called. */
  takeAppended(): Appended {
    return this.#take(new Set(this.effects.parked.slice(this.#taken.parked).map(causeOf)));
  }

  /** The rest, for a batch that has ended. */
  settle(): Omit<Settled, 'positions' | 'standings'> {
    const parked = parkedRows(this.effects);
    const waiting = new Set<number>();
    const emptied = new Set<number>();
    const noteEnding = (root: number): unknown => waiting.has(root) || emptied.add(root);
    for (const row of parked) if (row.status !== 'cancelled') waiting.add(causeOf(row));
    for (const { root_id } of this.ended) noteEnding(root_id);
    for (const row of parked) if (row.status === 'cancelled') noteEnding(causeOf(row));
    if (this.ownLags) noteEnding(this.ownLags.under.cause);
    const { roots, postings, payments, announcements } = this.#take({
      has: (id) => waiting.has(id) || emptied.has(id),
    });
    const settings = [...this.effects.settings.map(decidedByRules), ...this.settings];
    return { roots, postings, payments, announcements, parked, settings, emptied: [...emptied] };
  }

  /** `unfinished` are roots that may have something parked under them, and so wait. */
  #take(unfinished: Pick<ReadonlySet<number>, 'has'>): Appended {
    const [{ postings, parked, announcements }, roots, taken] = [this.effects, this.#roots, this.#taken];
    this.#roots = [];
    this.#taken = {
      postings: postings.length,
      payments: this.payments.length,
      parked: parked.length,
      announcements: announcements.length,
    };
    const waits = ({ id, status }: Root): boolean =>
      status === 'done' && (unfinished.has(id) || this.gates.roots.has(id));
    return {
      roots: roots.map((root) => (waits(root) ? { ...root, status: 'waiting' } : root)),
      postings: postings.slice(taken.postings),
      payments: this.payments.slice(taken.payments),
      announcements: announcements
        .slice(taken.announcements)
        .map((each) => ({ ...each, postingsBefore: each.postingsBefore - taken.postings })),
    };
  }
}

function causeOf({ context }: Parked): number {
  return context.cause;
}

function decidedByRules(setting: OwnSetting): DecidedSetting {
  return {
    ...setting,
    scope: 'account',
    subject: setting.account.name,
    decidedAt: setting.at,
    decidedBy: 'rules',
  };
}

/** The continuations to store. One that a later intent cancelled is stored as cancelled. */
export function parkedRows({ parked, cancellations }: Effects): readonly Parked[] {
  if (cancellations.length === 0) return parked;
  const byAccount = new Map<string, Cancellation[]>();
  for (const each of cancellations) listOf(byAccount, each.account).push(each);
  return parked.map((row, index) => {
    const later = byAccount
      .get(row.account)
      ?.some((each) => index < each.parkedBefore && cancels(each, row.step, ownerOf(row, causeOf(row))));
    return later ? { ...row, status: 'cancelled' } : row;
  });
}
