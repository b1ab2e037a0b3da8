/** The words that every template is given. What the command line says too is in `operations/wording`. */

import type { GateView } from '../postgres/gates/views.js';
import { isSamePerson } from '../values/people.js';
import type { Headline } from '../postgres/history/headlines.js';
import { counted, grouped } from '../values/wording.js';
import { headlineOf, outcomeOf, postingName, reversalOf, stepName } from '../operations/wording/events.js';
import * as figures from '../operations/wording/figures.js';
import { decisionOf, doneOf, reasonIn, standing, standingOf, titleOf } from '../operations/wording/gates.js';

/** The colour of a status, an outcome or a state. Any other is plain. */
const TONES = new Map(
  Object.entries({
    good: ['open', 'opened', 'done', 'succeeded', 'effective', 'completed', 'approved', 'paid'],
    busy: ['held', 'pending', 'upcoming', 'active', 'running'],
    warn: ['waiting', 'restricted', 'frozen', 'in_doubt', 'retry', 'paid late', 'not paid'],
    bad: ['failed', 'blocked', 'missed'],
  }).flatMap(([tone, states]) => states.map((state) => [state, tone])),
);

export function wordingFor(bank: figures.Place | undefined): object {
  const said = figures.wordsIn(bank);
  return {
    ...figures,
    ...said,
    counted,
    grouped,
    isSamePerson,
    decisionOf,
    doneOf,
    standing,
    standingOf,
    outcomeOf,
    postingName,
    reversalOf,
    reasonIn: (error: string) => reasonIn(error, said),
    stepName,
    headline: (event: Headline) => headlineOf(event, said),
    titleOf: (gate: GateView) => titleOf(gate, said),
    toneOf: (state: string): string => TONES.get(state) ?? 'plain',
  };
}
