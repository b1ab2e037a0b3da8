/** What a comparison's reader must know before trusting its figures. */

import { NO_CASH_RATE } from '../../core/ledger/income.js';
import { formatDay, type Day } from '../../values/calendar/day.js';
import { listOf } from '../../values/collections.js';
import { counted, grouped } from '../../values/wording.js';
import { wordPaths, wordSeek } from '../inquiry/answers.js';
import type { Compared, Comparison } from './comparison.js';
import type { Side } from './side.js';

export function notesOn(
  { from, to }: { from: Day; to: Day },
  months: Comparison['months'],
  banks: readonly Compared[],
  sides: readonly Side[],
): string[] {
  const [first] = banks as [Compared];
  const ofThose = (test: (side: Side) => boolean, note: (labels: string) => string): string[] => {
    const labels = banks.filter((_, index) => test(sides[index] as Side)).map(({ label }) => label);
    return labels.length > 0 ? [note(labels.join(', '))] : [];
  };
  return [
    ...banks.flatMap(({ label, seek, paths }) => [
      ...(seek ? [wordSeek(label, seek)] : []),
      ...(paths ? [wordPaths(label, paths)] : []),
    ]),
    ...months
      .filter(({ partial }) => partial)
      .map(
        ({ month, days }) =>
          `${month} is a partial month: ${days} of its days ${days === 1 ? 'is' : 'are'} counted.`,
      ),
    ...ofThose(
      ({ days }) => days[0]?.day !== from || days.at(-1)?.day !== to,
      (labels) => `Only the days that every bank has closed are counted. There are more in: ${labels}.`,
    ),
    ...banks
      .filter(({ total }, index) => index > 0 && total.difference === null)
      .map(({ label, currency }) =>
        currency === first.currency
          ? `${label} and ${first.label} give ${currency} different decimals, so no difference is given.`
          : `${label} is in ${currency} and ${first.label} in ${first.currency}, so no difference is given.`,
      ),
    ...(banks.some((each) => each.balance_sheet !== first.balance_sheet)
      ? ['The balance sheets are not all held in the same way, which is part of the difference.']
      : []),
    ...wordPassThroughs(banks, sides),
    ...ofThose(
      (side) => startsElsewhere(side, sides.find(({ origin }) => origin) ?? side),
      (labels) =>
        `These forks may have been taken from different states, so the difference includes anything that differed between those: ${banks.find(({ fork }) => fork)?.label}, and ${labels}.`,
    ),
    ...ofThose(
      ({ hasCashRate }) => !hasCashRate,
      (labels) => `${NO_CASH_RATE}, in: ${labels}.`,
    ),
    ...banks.flatMap(({ label }, index) =>
      (sides[index]?.origin?.cautions ?? []).flatMap(({ day, text }) =>
        day <= to ? `In ${label}, ${text}.` : [],
      ),
    ),
    ...banks.flatMap(({ label }, index) => wordLate(label, sides[index] as Side, to)),
    ...ofThose(
      (side) => movesNothing(banks[sides.indexOf(side)] as Compared, first),
      (labels) =>
        `The changes make no difference in these days, in: ${labels}. An account that they reach may have its rate or term fixed until later.`,
    ),
    ...banks.flatMap(wordRefusals),
  ];
}

function wordPassThroughs(banks: readonly Compared[], sides: readonly Side[]): string[] {
  const labels = new Map<string, string[]>();
  for (const [index, { label }] of banks.entries())
    listOf(labels, sides[index]?.origin?.passThrough?.toSorted().join('; ') || 'no pass-through').push(label);
  const groups = [...labels].map(([words, those]) => `${those.join(', ')} (${words})`);
  return groups.length > 1
    ? [`The pass-through differs, which is part of the difference: ${groups.join(', against ')}.`]
    : [];
}

function wordLate(label: string, { origin }: Side, to: Day): string[] {
  return (origin?.dated ?? []).flatMap(({ kind, first, last }) => {
    if (last <= to) return [];
    const which = first > to ? 'all' : 'some';
    return `In ${label}, ${which} of the added ${kind} are dated after ${formatDay(to)}, the last day counted, and so have no effect here.`;
  });
}

/** Its own changes reach accounts, and yet every figure is the first bank's. */
function movesNothing({ fork, months }: Compared, first: Compared): boolean {
  if (!fork?.reached?.accounts || fork.changes.every((each) => first.fork?.changes.includes(each)))
    return false;
  return months
    .flatMap(({ products, total }) => [total, ...products])
    .every(
      ({ difference }) => difference && Object.values(difference).every((amount) => Number(amount) === 0),
    );
}

/** A fork that the release made has no record of its source's state, beyond the clock. */
function startsElsewhere({ origin }: Side, { origin: first }: Side): boolean {
  if (!origin || !first) return false;
  const { source, at, moment = first.moment } = origin;
  return source !== first.source || at !== first.at || moment !== (first.moment ?? moment);
}

function wordRefusals({ label, currency, refusals }: Compared): string[] {
  return [true, false].flatMap((isOwn) => {
    const parts = refusals
      .filter(({ own }) => own === isOwn)
      .map(({ kind, reason, count, amount, example }) => {
        const why = isOwn ? `${reason}: ${example}` : reason;
        return `${counted(count, kind.replaceAll('_', ' '))} of ${currency} ${grouped(amount)} (${why})`;
      });
    return parts.length > 0
      ? `${label} refused${isOwn ? ', of its own rows' : ''}: ${parts.join('; ')}.`
      : [];
  });
}
