/** What `apply` adds to a bank that exists. Whether it fits that bank is for the bank to say. */

import { formatInstant } from '../../calendar/day.js';
import type { Json } from '../../rules/json.js';
import type { Definitions, Scope } from '../../rules/parameters/history.js';
import { Findings } from '../files/findings.js';
import { readDocument, rejectUnknownKeys } from './document.js';
import { readSettings } from './settings.js';
import type { Reading } from './sources.js';
import { readDefinitions } from './terms.js';

const KEYS = ['products', 'policy', 'treasury', 'settings'];

export interface FragmentSetting {
  /** ISO 8601, in UTC. Without one, it takes effect when it is applied. */
  readonly at?: string;
  readonly scope: Scope;
  readonly subject: string;
  readonly key: string;
  readonly value: Json;
}

export interface Fragment {
  readonly definitions: Definitions;
  readonly settings: readonly FragmentSetting[];
}

/** The bank that a fragment is for, whose zone and currency its dates and amounts are in. */
export type Target = Pick<Reading, 'currency' | 'calendar' | 'catalogue'>;

export async function readFragment(
  path: string,
  { currency, calendar, catalogue }: Target,
): Promise<Fragment> {
  const document = await readDocument(path);
  const findings = new Findings();
  const reading = { document, findings, currency, calendar, catalogue };
  rejectUnknownKeys(document, KEYS, findings);
  const definitions = readDefinitions(reading);
  const given = await readSettings(reading, 'optional');
  if (!definitions || findings.failed) throw findings.failure();
  const settings = given.map(({ at, scope, subject, key, value }) => ({
    ...(at !== undefined && { at: formatInstant(at) }),
    scope,
    subject,
    key,
    value,
  }));
  return { definitions, settings };
}
