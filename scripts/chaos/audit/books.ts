/** The books equal the model's, fed what the clients sent in the order that the bank recorded. */

import { acknowledgementOf, type Entry, type Journal } from '../journal.js';
import { Fraction, pence } from '../model/fraction.js';
import { Model } from '../model/model.js';
import { dateOf, type Act, type Book } from '../model/terms.js';
import { countOf, type BankRecord, type Root } from './record.js';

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

function replay(
  book: Book,
  steps: readonly Step[],
  until: number,
  liveUntil: number,
): { model: Model; refused: Step[] } {
  const model = new Model(book, liveUntil);
  const refused = steps.filter(({ at, act }) => {
    if (!act || at > until) return false;
    model.runTo(at);
    return !model.apply(act);
  });
  model.runTo(until);
  return { model, refused };
}

export function* auditBooks(
  book: Book,
  journal: Journal,
  { record, now, balances }: Outcome,
): Generator<string> {
  const liveUntil = journal.bank === 'wall' ? Infinity : -Infinity;
  const { model, refused } = replay(book, stepsOf(record.roots, journal, record), now, liveUntil);
  for (const { source, act } of refused) yield `model: it refuses ${source}, ${JSON.stringify(act)}`;
  const expected = [...model.accounts].flatMap(([name, { postings }]) =>
    postings.map(({ at, amount }) => `${dateOf(at)} ${name} ${amount}`),
  );
  const wanted = countOf(expected, String);
  const posted = countOf(record.postings, ({ day, account, amount }) => `${day} ${account} ${amount}`);
  for (const posting of [...new Set([...wanted.keys(), ...posted.keys()])].sort()) {
    const [its, ours] = [posted.get(posting) ?? 0, wanted.get(posting) ?? 0];
    if (its !== ours) yield `model: ${posting} is posted ${its} times, and should be ${ours}`;
  }
  yield* compareBalances(model, balances);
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
  let nearest: string[] | undefined;
  for (const cut of cuts.sort((a, b) => b - a)) {
    const copied = [...steps.filter(({ id }) => id <= cut), ...own].sort((a, b) => a.at - b.at);
    for (const liveUntil of endsOfLive) {
      const differences = [
        ...compareBalances(replay(book, copied, fork.now, liveUntil).model, fork.balances),
      ];
      if (differences.length === 0) return;
      if (differences.length < (nearest?.length ?? Infinity)) nearest = differences;
    }
  }
  yield* nearest ?? [];
}
