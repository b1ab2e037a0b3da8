/** What a change to terms would do, as before and after. */

import { formatInstant, type Instant } from '../../values/calendar/day.js';
import type { Json, Values } from '../../values/json.js';
import type { UndatedSetting } from '../../rules/parameters/definitions.js';
import { endOf } from '../../rules/parameters/history.js';
import { rulebookOf } from '../bank.js';
import type { Batch } from '../batch/batch.js';
import { customerTerms } from '../customers/terms.js';
import type { Difference, Proposal } from './command.js';

/** The value that stands at an instant; or would, `without` the settings of one root. */
export function valueBefore(
  { bank, rulebook, accounts }: Batch,
  { scope, subject, key }: UndatedSetting,
  at: number,
  without?: number,
): Json {
  if (scope === 'bank') return (customerTerms({ bank, rulebook, now: at }) as Values)[key] ?? null;
  if (scope !== 'account') {
    const { parameters } =
      without === undefined
        ? rulebook
        : rulebookOf(
            bank,
            rulebook.settings.filter(({ cause }) => cause !== without),
            rulebook.publications,
          );
    const values = parameters.valuesOf(scope, subject, endOf(at));
    return Object.hasOwn(values, key) ? (values[key] ?? null) : null;
  }
  const own = accounts.peek(subject)?.own;
  const latest = own?.settings.findLast(
    (each) => each.key === key && each.at <= at && each.cause !== without,
  );
  return latest ? latest.value : ((JSON.parse(own?.opening ?? '{}') as Record<string, Json>)[key] ?? null);
}

/** A change that is not ahead takes effect whenever it is approved, so it shows no instant. */
export function dated(batch: Batch, at: Instant, change: Omit<Difference, 'at'>): Difference {
  return at > batch.now ? { at: formatInstant(at), ...change } : change;
}

/** A later proposal for the same value at the same instant supersedes it. */
export function proposalOf(verb: string, change: Difference): Proposal {
  const { scope, subject, key, after, at } = change;
  const value = typeof after === 'string' ? after : JSON.stringify(after);
  return {
    title: `${verb} ${[scope, subject, key].filter(Boolean).join(' ')}: ${value.slice(0, 80)}${at ? ` from ${at}` : ''}`,
    subject: [scope, subject, key, at ?? null],
    changes: [change],
  };
}
