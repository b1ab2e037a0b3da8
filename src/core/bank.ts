/** What never changes about a bank, and the rulebook that its record of settings and publications gives. */

import { Catalogue } from '../rules/catalogue.js';
import type { Publication, Setting } from '../rules/parameters/history.js';
import { Calendar } from '../values/calendar/calendar.js';
import type { Day, Instant } from '../values/calendar/day.js';
import type { Values } from '../values/json.js';
import type { Currency } from '../values/money/amount.js';
import type { Approvals, CustomerTerms } from './blueprint.js';
import { behaviourIn } from './runner/behaviour.js';
import type { Rulebook } from './runner/facts.js';
import { Parameters } from '../rules/parameters/parameters.js';

export interface BankConfig extends CustomerTerms {
  readonly catalogue: Catalogue;
  readonly currency: Currency;
  readonly calendar: Calendar;
  readonly clock: 'simulated' | 'wall';
  /** Its first day. The close of the day before, which only a fork has, holds what was brought forward. */
  readonly start: Day;
  /** The start of the bank that it descends from, or its own. */
  readonly founded: Day;
  readonly seed: number;
  readonly approvals: Approvals;
  /** A fork: it sends nothing outside, whatever the environment says. */
  readonly inert: boolean;
  readonly simulation: Values;
}

/** A rulebook, with the record that it was derived from. */
export interface RecordedRulebook extends Rulebook {
  /** Those that accounts share, in order. */
  readonly settings: readonly Setting[];
  readonly publications: readonly Publication[];
  /** The instants at which something that can be tracked was published or set. */
  readonly sourceChanges: readonly Instant[];
}

export function rulebookOf(
  { currency, calendar, catalogue, clock, inert, simulation }: BankConfig,
  settings: readonly Setting[],
  publications: readonly Publication[],
): RecordedRulebook {
  const given = { currency, calendar, catalogue, settings: [...settings], publications: [...publications] };
  const sources = [...publications, ...settings.filter(({ scope }) => scope === 'policy')];
  return {
    parameters: new Parameters({ bank: inert ? 'fork' : clock === 'wall' ? 'live' : 'simulation', ...given }),
    behaviour: behaviourIn(simulation),
    sourceChanges: sources.map(({ at }) => at),
    // Last, since an object that begins with a spread gets a new shape each time, which slows all who read it.
    ...given,
  };
}
