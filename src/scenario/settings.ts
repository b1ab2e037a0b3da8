import type { SettingRow } from '../core/blueprint.js';
import { parseAccountId } from '../values/names.js';
import type { Instant } from '../values/calendar/day.js';
import type { Scope } from '../rules/parameters/history.js';
import type { Eager } from './eager.js';
import type { Layout, Row } from './files/rows.js';
import { DATED_HEADERS } from './files/vocabulary.js';
import { kindsOfParameters, parameterIn } from './parameters.js';
import { needs, readAllRows, sourceAt, type Reading } from './sources.js';

const MAX_SETTINGS = 250_000;

const SCOPES = ['product', 'policy', 'account'] as const;

/** The treasury has no name, so its one key is enough to tell it by. */
const TREASURY_KEY = 'cash_rate';

/** A setting with the row that gave it, for errors that show only beside the rest. */
export interface GivenSetting extends Omit<SettingRow, 'at'> {
  readonly at: Instant | undefined;
  readonly row: Row;
}

export function readSettings(reading: Reading, at: 'required' | 'optional'): Eager<GivenSetting[]> {
  const { document, calendar, catalogue, currency } = reading;
  const layout: Layout = {
    fields: new Map([
      ['at', 'date'],
      ...SCOPES.map((scope) => [scope, 'text'] as const),
      ['key', 'word'],
      ['value', 'any'],
    ]),
    headers: DATED_HEADERS,
    lacks: at === 'required' ? needs('at', 'key', 'value') : needs('key', 'value'),
    expects: needs('at'),
  };
  const definitions = [...catalogue.all('product'), ...catalogue.all('policy')];
  const kinds = kindsOfParameters(definitions, currency).set(TREASURY_KEY, 'rate');
  const source = sourceAt(reading, ['settings'], document.values.settings);
  return readAllRows(reading, source, layout, MAX_SETTINGS, (row) => {
    const instant = row[at]('at', (text) => calendar.parseInstant(text));
    const key = row.required('key', parseAccountId);
    const subject = subjectIn(row, key);
    const value = parameterIn(row, 'value', kinds.get(key ?? '') ?? 'text');
    if (value === undefined && !row.bad) row.reject('value', 'is required');
    return key === undefined || value === undefined
      ? undefined
      : subject && { at: instant, ...subject, key, value, row };
  });
}

function subjectIn(row: Row, key: string | undefined): { scope: Scope; subject: string } | undefined {
  const [first, second] = SCOPES.flatMap((scope) => {
    const subject = row.optional(scope, parseAccountId);
    return subject === undefined ? [] : [{ scope, subject }];
  });
  if (second) return row.reject(second.scope, 'a setting has only one of product, policy and account');
  if (first || row.bad) return first;
  if (key === TREASURY_KEY) return { scope: 'treasury', subject: '' };
  return row.reject('product', 'a setting needs one of product, policy and account');
}
