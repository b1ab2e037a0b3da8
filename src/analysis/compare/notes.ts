/** What a comparison's reader must know before trusting its figures. */

import { NO_CASH_RATE } from '../../core/ledger/income.js';
import type { Day } from '../../values/calendar/day.js';
import { counted, grouped } from '../../values/wording.js';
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
      ? ['Some balance sheets are constant and some run off, which is part of the difference.']
      : []),
    ...ofThose(
      (side) => startsElsewhere(side, sides.find(({ origin }) => origin) ?? side),
      (labels) =>
        `These forks were taken from different states, so the difference includes whatever changed in the source between them: ${banks.find(({ fork }) => fork)?.label}, and ${labels}.`,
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
    ...banks.flatMap(wordRefusals),
  ];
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
        return `${counted(count, kind)} of ${currency} ${grouped(amount)} (${why})`;
      });
    return parts.length > 0
      ? `${label} refused${isOwn ? ', of its own rows' : ''}: ${parts.join('; ')}.`
      : [];
  });
}
