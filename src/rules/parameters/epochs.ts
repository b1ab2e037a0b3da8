import type { Json, Values } from '../../values/json.js';
import { comparePoints, type TermsChange, type KeyChange, type OwnHistory, type Point } from './history.js';
import { indexAt } from './timeline.js';

/** A subject's values, from one point at which its settings change until the next. */
export interface Epoch extends TermsChange {
  readonly values: Values;
  readonly rules: string | undefined;
}

export const NO_VALUES: Values = Object.freeze({});

export function epochsOf(settings: readonly KeyChange[]): Epoch[] {
  const values = new Map<string, Json>();
  const epochs: Epoch[] = [];
  let first = settings[0];
  for (const [index, setting] of settings.entries()) {
    if (setting.value === null) values.delete(setting.key);
    else values.set(setting.key, setting.value);
    const next = settings[index + 1];
    // A subject is defined whole: all that its first decision sets arrives together.
    const defining = epochs.length === 0 && next?.at === setting.at && next.cause === setting.cause;
    if (next && (defining || comparePoints(next, setting) === 0)) continue;
    const { at, ordinal, cause } = first ?? setting;
    epochs.push({
      at,
      ordinal,
      cause,
      values: Object.fromEntries(values),
      rules: rulesIn(values.get('rules')),
    });
    first = next;
  }
  return epochs;
}

export function epochAt(epochs: readonly Epoch[] | undefined, point: Point): Epoch | undefined {
  const index = epochs ? indexAt(epochs, point) : -1;
  return index < 0 ? undefined : epochs?.[index];
}

/** An account's own values at a point. Null stands for one that it has given up. */
export function ownValuesAt({ opening, settings }: OwnHistory, point: Point): Values {
  let values = opening === null ? NO_VALUES : (JSON.parse(opening) as Values);
  for (const setting of settings) {
    if (comparePoints(setting, point) > 0) break;
    values = { ...values, [setting.key]: setting.value };
  }
  return values;
}

const NO_KEYS: readonly string[] = Object.freeze([]);

/** The keys of an account's own settings after one point, up to and including another. */
export function keysSetBetween(own: OwnHistory | null, after: Point, until: Point): readonly string[] {
  if (!own || own.settings.length === 0) return NO_KEYS;
  return own.settings
    .filter((each) => comparePoints(each, after) > 0 && comparePoints(each, until) <= 0)
    .map(({ key }) => key);
}

export function ownRulesAt(own: OwnHistory, point: Point): string | undefined {
  // Few accounts have their own, and searching the text costs far less than parsing it.
  const mayHave = own.opening?.includes('"rules"') || own.settings.some(({ key }) => key === 'rules');
  return mayHave ? rulesIn(ownValuesAt(own, point).rules) : undefined;
}

/** False where none of an account's own values has ever tracked a rate. */
export function mayTrack({ opening, settings }: OwnHistory): boolean {
  return (
    opening?.includes('"tracks"') || settings.some(({ value }) => typeof value === 'object' && value !== null)
  );
}

export function rulesIn(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === 'string' ? value : JSON.stringify(value);
}
