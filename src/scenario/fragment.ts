/** What `apply` adds to a bank that exists. Whether it fits that bank is for the bank to say. */

import { customerTermFields } from '../core/customers/terms.js';
import { kindsFor } from '../rules/kinds.js';
import { formatInstant } from '../values/calendar/day.js';
import type { Json, Values } from '../values/json.js';
import type { Definitions } from '../rules/parameters/history.js';
import { Findings } from './files/findings.js';
import { readDocument, rejectUnknownKeys, section } from './document.js';
import { withHolidays } from './holidays.js';
import { readSettings, type GivenSetting } from './settings.js';
import type { Reading } from './sources.js';
import { readDefinitions } from './terms.js';

const KEYS = ['products', 'policy', 'treasury', 'ledger_accounts', 'holidays', 'settings'];

/** Terms to add. A setting with no date takes effect when it is applied. */
export interface Fragment {
  readonly definitions: Definitions;
  readonly settings: readonly Omit<GivenSetting, 'row'>[];
}

/** The input of `apply` that a file gives. Its dates and amounts are in the bank's zone and currency. */
export async function readFragment(
  path: string,
  { currency, calendar, catalogue }: Pick<Reading, 'currency' | 'calendar' | 'catalogue'>,
): Promise<Values> {
  const document = await readDocument(path);
  const findings = new Findings();
  const reading = { document, findings, currency, calendar, catalogue };
  const fields = customerTermFields(kindsFor(currency));
  rejectUnknownKeys(document, [...KEYS, ...Object.keys(fields)], findings);
  const asked = Object.entries(fields).flatMap(([key, field]): [string, Json][] => {
    const value = section<Json | undefined>(reading, [key], field);
    return value === undefined ? [] : [[key, value]];
  });
  const defined = readDefinitions(reading);
  const definitions = defined && (await withHolidays(reading, defined));
  const settings = await readSettings(reading, 'optional');
  if (!definitions || findings.failed) throw findings.failure();
  return { ...inputToApply({ definitions, settings }), ...Object.fromEntries(asked) };
}

export function inputToApply({ definitions, settings }: Fragment): Values {
  return {
    ...definitions,
    settings: settings.map(({ at, scope, subject, key, value }) => ({
      ...(at !== undefined && { at: formatInstant(at) }),
      [scope]: scope === 'treasury' || subject,
      key,
      value,
    })),
  };
}
