/** The words that every template is given. What the command line says too is in `src/wording`. */

import { standingOf } from '../postgres/gates/views.js';
import type { Headline } from '../postgres/history/headlines.js';
import { counted, grouped } from '../values/wording.js';
import { headlineOf, stepName } from '../operations/wording/events.js';
import * as figures from '../operations/wording/figures.js';
import { titleOf } from '../operations/wording/gates.js';

/** The colour of a status, an outcome or a state. Any other is plain. */
const TONES = new Map(
  Object.entries({
    good: ['open', 'done', 'succeeded', 'effective', 'completed'],
    busy: ['pending', 'upcoming', 'active', 'running'],
    warn: ['waiting', 'restricted', 'frozen', 'in_doubt', 'retry'],
    bad: ['failed', 'blocked'],
  }).flatMap(([tone, states]) => states.map((state) => [state, tone])),
);

export function wordingFor(bank: figures.Place | undefined): object {
  const said = figures.wordsIn(bank);
  return {
    ...figures,
    ...said,
    counted,
    grouped,
    standingOf,
    stepName,
    headline: (event: Headline) => headlineOf(event, said),
    titled: (title: string) => titleOf({ title }, said),
    toneOf: (state: string): string => TONES.get(state) ?? 'plain',
  };
}
