/** A fork's changes in words, for the reader of a comparison. */

import { formatDay, type Instant } from '../../values/calendar/day.js';
import type { Calendar } from '../../values/calendar/calendar.js';
import { formatRate } from '../../values/money/rate.js';
import { isValues, type Json, type Values } from '../../values/json.js';
import { trackingIn } from '../../rules/parameters/values.js';
import { wordGrowth } from './balance-sheet.js';
import { wordBehaviour } from './behaviour.js';
import { isPassThroughPolicy, wordPassThrough } from './pass-through.js';
import type { Changes, SeriesChange } from './changes.js';
import type { Description } from './origin.js';
import type { Changed } from './reach.js';
import { counted } from '../../values/wording.js';

const SETTINGS_NAMED = 5;

export function wordChanges(changes: Changes, calendar: Calendar, now: Instant): string[] {
  const { market, definitions, settings, accounts, payments, paymentsPerDay } = changes;
  const defined = (kind: string, named: Readonly<Record<string, Values>>): string[] =>
    Object.entries(named).flatMap(([name, values]) => {
      const sought = kind === 'product' && changes.sought?.product === name ? changes.sought.key : undefined;
      const given = Object.entries(values).filter(
        ([key, value]) => key !== sought && !isPassedThrough(value),
      );
      const isGiven = !isPassThroughPolicy(name) && (given.length > 0 || Object.keys(values).length === 0);
      return isGiven ? `${kind} ${name}: ${pairsIn(Object.fromEntries(given))}` : [];
    });
  const dated = settings.slice(0, SETTINGS_NAMED).map(({ at, scope, subject, key, value }) => {
    const from = at === undefined ? '' : ` from ${formatDay(calendar.dayOf(Math.max(at, now)))}`;
    return `${`${scope} ${subject}`.trim()}: ${key} ${wordValue(value)}${from}`;
  });
  return [
    ...market.map(wordSeries),
    ...defined('policy', definitions.policy),
    ...defined('product', definitions.products),
    ...(Object.keys(definitions.treasury).length > 0 ? [`treasury: ${pairsIn(definitions.treasury)}`] : []),
    ...wordPassThrough(changes.passThrough),
    ...wordBehaviour(changes),
    ...wordGrowth(changes),
    ...dated,
    ...(settings.length > SETTINGS_NAMED ? [`further settings: ${settings.length - SETTINGS_NAMED}`] : []),
    ...(accounts.length > 0 ? [`added accounts: ${accounts.length}`] : []),
    ...(payments.length > 0 ? [`added payments: ${payments.length}`] : []),
    ...(paymentsPerDay === undefined ? [] : [`generated payments a day: ${paymentsPerDay}`]),
  ];
}

/** A plugin's code is not among what tells one question from another. */
export function wordAfresh(name: string, command = 'what-ifs'): string {
  return `To run it afresh, first: daybook ${command} delete ${name}`;
}

export function wordChanged({ scope, subject, key }: Changed): string {
  return [scope, subject, key].filter(Boolean).join(' ');
}

/** Such as `reaches 1,200 accounts and the treasury`. */
export function wordReach(reached: Description['reached']): string[] {
  if (!reached) return [];
  return [`reaches ${counted(reached.accounts, 'account')}${reached.treasury ? ' and the treasury' : ''}`];
}

function wordSeries(change: SeriesChange): string {
  if (!('shift' in change)) return `market ${change.series}: a new path`;
  const over = change.steps ? ` over ${counted(change.steps.length, 'month')}` : '';
  const points = `${change.shift > 0n ? '+' : ''}${formatRate(change.shift * 100n)}`;
  return `market ${change.series}: ${points} basis ${['+1', '-1'].includes(points) ? 'point' : 'points'}${over}`;
}

function isPassedThrough(value: Json): boolean {
  return trackingIn(value).some(({ tracks }) => isPassThroughPolicy(tracks));
}

function pairsIn(values: Values): string {
  return Object.entries(values)
    .map(([key, value]) => `${key} ${wordValue(value)}`)
    .join(', ');
}

function wordValue(value: Json): string {
  if (isValues(value)) return `(${pairsIn(value)})`;
  if (Array.isArray(value)) return value.map(wordValue).join(', ');
  return value === null ? 'removed' : typeof value === 'string' ? value : JSON.stringify(value);
}
