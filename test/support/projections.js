/** Projections with no command around them, and the kept forks that they must equal. */

import { expect } from 'chai';
import { sideOf } from '#src/analysis/compare/side.js';
import { beginAdvance } from '#src/analysis/fork/advance.js';
import { readForkChangesWith } from '#src/analysis/fork/changes.js';
import { beginProjection } from '#src/analysis/projection/begin.js';
import { awaitProjection } from '#src/analysis/projection/jobs.js';
import { readProjected } from '#src/analysis/projection/results.js';
import { withSnapshot } from '#src/analysis/projection/stored-snapshot.js';
import { documentOf } from '#src/scenario/document.js';
import { forkOf } from './forks.js';
import { settle } from './stepping.js';

let made = 0;

/** `source` is a bank or a snapshot, and `variants` are changes. They are named `v0`, `v1` and so on. */
export async function begin(banks, source, given, until, name = `what-if-${++made}`, details) {
  if ('schema' in source)
    return withSnapshot(source, (snapshot) => begin(banks, snapshot, given, until, name, details));
  const { bank, now, rulebook } = source;
  const variants = [];
  for (const [index, each] of given.entries()) {
    const changes = await readForkChangesWith(documentOf(each), bank, now, rulebook.parameters);
    variants.push({ name: `v${index}`, changes });
  }
  return beginProjection(banks, source, {
    name,
    fingerprint: 'test',
    until: bank.calendar.parseInstant(until),
    variants,
    details,
  });
}

export function ended(banks, whatIf) {
  return awaitProjection(banks.host.database, whatIf, AbortSignal.timeout(60_000));
}

/** Each variant's closes and refusals, once a worker has run them. */
export async function figuresOf(banks, whatIf) {
  expect(await ended(banks, whatIf)).to.include({ status: 'done', error: null });
  return (await readProjected(banks, whatIf)).map(({ closes, refusals }) =>
    inOrder(
      closes,
      refusals.map(({ code, own, ...rest }) => ({ ...rest, reason: code, isOwn: own })),
    ),
  );
}

export async function figuresOfFork(fork, until) {
  await beginAdvance(fork, fork.calendar.parseInstant(until));
  const { days, refusals } = await sideOf(await settle(fork));
  return inOrder(days, refusals);
}

/** Gives the what-if and its figures. */
export async function expectEqualToForks(banks, source, variants, until) {
  const whatIf = await begin(banks, source, variants, until);
  const figures = await figuresOf(banks, whatIf);
  for (const [index, changes] of variants.entries()) {
    const fork = await forkOf(banks, source, changes);
    expect(figures[index], JSON.stringify(changes)).to.eql(await figuresOfFork(fork, until));
  }
  return { whatIf, figures };
}

/** A message may name an event, whose id differs between any two runs. */
function inOrder(closes, refusals) {
  const keyOf = ({ day, kind, reason, isOwn }) => `${day} ${kind} ${reason} ${isOwn}`;
  return {
    closes: closes.map((each) => ({
      ...each,
      products: each.products.toSorted((a, b) => (a.product < b.product ? -1 : 1)),
    })),
    refusals: Object.fromEntries(
      refusals.map((each) => [keyOf(each), [each.count, each.amount, each.example.replaceAll(/\d+/g, 'N')]]),
    ),
  };
}
