/** The books equal the model's, fed what the clients sent in the order that the bank recorded. */

import { acknowledgementOf, type Entry, type Journal } from '../journal.js';
import { Fraction, pence } from '../model/fraction.js';
import { Model } from '../model/model.js';
import { dateOf } from '../model/calendar.js';
import type { Act, Book } from '../model/terms.js';
import { differences, type BankRecord, type Gate, type Root } from './record.js';

/** A bank at rest. */
export interface Outcome {
  readonly record: BankRecord;
  readonly now: number;
  /** As `export balances` gives them. */
  readonly balances: string;
}

interface Step extends Root {
  readonly entry: Entry;
  readonly act: Act | undefined;
}

/** Only the order and the instant come from the bank. What each command was comes from its client. */
function stepsOf(roots: readonly Root[], { entries }: Journal, source: BankRecord): Step[] {
  const sources = new Map(source.roots.map((root) => [root.id, root.source]));
  const proposals = new Map(source.gates.map(({ id, cause }) => [`gate:${id}`, sources.get(cause)]));
  return roots.flatMap((root) => {
    const [, key = '', item = '0'] = (proposals.get(root.source) ?? root.source).split(/[:/]/);
    const entry = entries.get(key);
    return entry
      ? { ...root, entry, act: root.kind === 'proposal' ? undefined : entry.acts?.[Number(item)] }
      : [];
  });
}

/** When each proposal to lend was approved, by its root. Of two records of one gate, the later counts. */
function approvalsIn(gates: readonly Gate[]): Map<number, number> {
  const approvals = new Map<number, number>();
  for (const { cause, intent, decidedAt } of gates) {
    if (intent !== 'approve') approvals.delete(cause);
    else if (decidedAt !== null) approvals.set(cause, decidedAt);
  }
  return approvals;
}

function replay(
  book: Book,
  steps: readonly Step[],
  gates: readonly Gate[],
  until: number,
  liveUntil: number,
): { model: Model; refused: Step[] } {
  const [model, approvals] = [new Model(book, liveUntil), approvalsIn(gates)];
  const refused = steps.filter(({ id, at, act }) => {
    if (!act || at > until) return false;
    model.runTo(at);
    return !model.apply(act.kind === 'lend' ? { ...act, approvedAt: approvals.get(id) } : act);
  });
  model.runTo(until);
  return { model, refused };
}

/** Notes its problems in the journal. Gives the model as it stands at the end, and the kind of each act. */
export function auditBooks(
  book: Book,
  journal: Journal,
  { record, now, balances }: Outcome,
): { model: Model; kinds: string[] } {
  const liveUntil = journal.bank === 'wall' ? Infinity : -Infinity;
  const steps = stepsOf(record.roots, journal, record);
  const { model, refused } = replay(book, steps, record.gates, now, liveUntil);
  const expected = [...model.accounts].flatMap(([name, { postings }]) =>
    postings.map(({ day, amount }) => `${dateOf(day)} ${name} ${amount}`),
  );
  const posted = record.postings.map(({ day, account, amount }) => `${day} ${account} ${amount}`);
  journal.problems.push(
    ...refused.map(({ source, act }) => `model: it refuses ${source}, ${JSON.stringify(act)}`),
    ...differences('model', 'is posted', posted, expected),
    ...compareBalances(model, balances),
  );
  return { model, kinds: steps.flatMap(({ act }) => (act ? kindOf(act) : [])) };
}

function kindOf(act: Act): string {
  if (act.kind === 'action') return act.action.name;
  if (act.kind !== 'pay') return act.kind;
  return act.value_date ? 'value_date' : act.legs.length > 1 ? 'legs' : 'pay';
}

function* compareBalances(model: Model, csv: string): Generator<string> {
  const rows = new Map(csv.split('\n').map((line) => [line.split(',')[0], line.split(',').slice(2)]));
  for (const [name, account] of model.accounts) {
    const [status, balance = '0', accrued = '0'] = rows.get(name) ?? [];
    const its = [status, pence(balance), Fraction.of(accrued).times(1_000_000n).towardZero()].join(' ');
    const ours = [
      account.isOpen ? 'open' : 'closed',
      account.balance,
      account.accrued.times(10_000n).halfEven(),
    ].join(' ');
    if (its !== ours) yield `model: ${name} stands at ${its}, and should at ${ours}`;
  }
}

/**
 * A fork is its source at one moment: after all that was acknowledged before it was asked for, and before all
 * that was sent once it had been made. Some such moment must give its books.
 */
export function* auditFork(
  book: Book,
  journal: Journal,
  asked: Entry,
  source: BankRecord,
  fork: Outcome,
): Generator<string> {
  const { id: forked = 0, at = 0 } = fork.record.roots.find(({ kind }) => kind === 'fork') ?? {};
  // What fell due at the fork's own instant may have been run by either bank.
  const endsOfLive = journal.bank === 'wall' ? [at, at - 1] : [-Infinity];
  const steps = stepsOf(source.roots, journal, source);
  // A gate that was resolved and not yet applied is applied by each bank for itself.
  const own = stepsOf(
    fork.record.roots.filter(({ id }) => id > forked),
    journal,
    source,
  );
  const isBefore = ({ entry, id }: Step): boolean =>
    (entry.acknowledgedAt ?? Infinity) < asked.sentAt && acknowledgementOf(entry)?.body.cause_id === id;
  const earliest = steps.filter(isBefore).reduce((last, { id }) => Math.max(last, id), 0);
  const cuts = [earliest, ...steps.map(({ id }) => id).filter((id) => id > earliest && id < forked)];
  const gates = [...source.gates, ...fork.record.gates];
  let nearest: string[] | undefined;
  for (const cut of cuts.sort((a, b) => b - a)) {
    const copied = [...steps.filter(({ id }) => id <= cut), ...own].sort((a, b) => a.at - b.at);
    for (const liveUntil of endsOfLive) {
      const apart = [
        ...compareBalances(replay(book, copied, gates, fork.now, liveUntil).model, fork.balances),
      ];
      if (apart.length === 0) return;
      if (apart.length < (nearest?.length ?? Infinity)) nearest = apart;
    }
  }
  yield* nearest ?? [];
}
