/** A scenario's products, policies, treasury and settings, checked together by the rules that will run them. */

import { z } from 'zod';
import type { PublicationRow } from '../core/blueprint.js';
import { subjectName } from '../values/names.js';
import { parseDay, type Instant } from '../values/calendar/day.js';
import type { Problem } from '../values/errors.js';
import { isValues } from '../values/json.js';
import { pinned, settingsOf } from '../rules/parameters/definitions.js';
import type { Definitions, Setting } from '../rules/parameters/history.js';
import { Parameters } from '../rules/parameters/parameters.js';
import { section, type Document } from './document.js';
import type { GivenSetting } from './settings.js';
import { values, type Reading } from './sources.js';
import { Chart } from '../core/ledger/chart.js';

const MAX_SUBJECTS = 2000;

export type DatedSetting = GivenSetting & { readonly at: Instant };

const NAMED = z
  .record(subjectName as z.ZodType<string, string>, values)
  .refine((named) => Object.keys(named).length <= MAX_SUBJECTS, `has more than the limit of ${MAX_SUBJECTS}`)
  .default({});

const SECTIONS = {
  product: 'products',
  policy: 'policy',
  treasury: 'treasury',
  account: 'accounts',
} as const;

/** Undefined once its errors are reported. */
export function readDefinitions(reading: Pick<Reading, 'document' | 'findings'>): Definitions | undefined {
  const treasury = section(reading, ['treasury'], values.default({}));
  const policy = section(reading, ['policy'], NAMED);
  const products = section(reading, ['products'], NAMED);
  const chart = section(reading, ['ledger_accounts'], Chart.default({}));
  if (!treasury || !policy || !products || !chart) return undefined;
  return { treasury, policy, products, ...(Object.keys(chart).length > 0 && { ledger_accounts: chart }) };
}

/** In the order that they take effect, with none before `start`: the last from before then is in force at it. */
export function settingsFrom<S extends Pick<GivenSetting, 'at'>>(
  start: Instant,
  settings: readonly S[],
): (S & { readonly at: Instant })[] {
  const inOrder = settings.toSorted((a, b) => (a.at ?? start) - (b.at ?? start));
  return inOrder.map((setting) => ({ ...setting, at: Math.max(setting.at ?? start, start) }));
}

export interface GivenTerms {
  readonly start: Instant;
  readonly definitions: Definitions;
  readonly publications: readonly PublicationRow[];
  readonly settings: readonly DatedSetting[];
}

/** The parameters as the new bank will derive them. Reports settings whose subject does not exist. */
export function parametersOf(
  reading: Reading,
  { start, definitions, publications, settings }: GivenTerms,
): Parameters {
  const { currency, calendar, catalogue } = reading;
  const shared = settings.filter(({ scope, subject, row }) => {
    if (scope === 'account' || scope === 'treasury') return scope === 'treasury';
    const known = Object.hasOwn(definitions[SECTIONS[scope]], subject);
    return known || row.reject(scope, `there is no ${scope} "${subject}"`);
  });
  const first = publications.length + 1;
  const history: Setting[] = [
    ...settingsOf(definitions, catalogue).map((each) => ({ ...each, at: start, ordinal: 0, cause: null })),
    ...shared.map((each, index) => ({
      ...pinned(each, catalogue),
      ordinal: first + index,
      cause: first + index,
    })),
  ];
  return new Parameters({
    currency,
    calendar,
    catalogue,
    settings: history,
    publications: publications.map((each, index) => ({ ...each, ordinal: index + 1, cause: null })),
  });
}

/** Reports each problem at the definition or the setting that brings it, and says how many there are. */
export function reportProblems(
  reading: Reading,
  parameters: Parameters,
  { settings }: GivenTerms,
  marketIsSound: boolean,
): number {
  const { document, findings, calendar } = reading;
  const problems = parameters.problems();
  for (const problem of problems) {
    // A series that could not be read has been reported, and is not missing.
    if (!marketIsSound && namesSeries(document, problem)) continue;
    const [message, since] = splitDay(problem);
    const onThatDay = settings.filter(({ at, scope, subject }) => {
      const sameSubject =
        SECTIONS[scope] === problem.path[0] && (scope === 'treasury' || subject === problem.path[1]);
      return since !== undefined && sameSubject && calendar.dayOf(at) === parseDay(since);
    });
    const key = problem.path[problem.path[0] === 'treasury' ? 1 : 2];
    const setting = onThatDay.findLast((each) => each.key === key) ?? onThatDay.at(-1);
    if (setting) setting.row.reject('value', `${problem.path.join('.')}: ${message}`);
    else findings.error(document.placeOf(problem.path), problem.message);
  }
  return problems.length;
}

function namesSeries({ values: { market } }: Document, { message }: Problem): boolean {
  return isValues(market) && Object.keys(market).some((series) => message.includes(`"${series}"`));
}

/** A problem that a setting brings ends with its day. */
function splitDay({ message }: Problem): [message: string, day: string | undefined] {
  const match = / \(from (\d{4}-\d\d-\d\d)\)$/.exec(message);
  return [message.slice(0, match?.index), match?.[1]];
}
