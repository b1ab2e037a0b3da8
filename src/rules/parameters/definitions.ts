import type { Catalogue } from '../catalogue.js';
import type { Values } from '../../values/json.js';
import { tracking } from '../policies/tracking.js';
import type { Definitions, RecordedScope, Scope, Setting } from './history.js';

export type UndatedSetting = Pick<Setting, 'scope' | 'subject' | 'key' | 'value'>;

/** Definitions as the settings that record them. They belong together, at one point. */
export function settingsOf(definitions: Definitions, catalogue: Catalogue): UndatedSetting[] {
  const flatten = (scope: RecordedScope, subject: string, values: Values): UndatedSetting[] =>
    Object.entries(values).map(([key, value]) => pinned({ scope, subject, key, value }, catalogue));
  return [
    ...flatten('treasury', '', definitions.treasury),
    ...flatten('ledger', '', definitions.ledger_accounts ?? {}),
    ...flatten('calendar', '', definitions.holidays ? { holidays: definitions.holidays } : {}),
    ...flatten('bank', 'customers', definitions.customers ?? {}),
    ...Object.entries(definitions.policy).flatMap(([name, values]) =>
      flatten('policy', name, { rules: tracking.name, ...values }),
    ),
    // A product with no values at all still leaves a setting, so that its lack of rules is reported.
    ...Object.entries(definitions.products).flatMap(([name, values]) =>
      flatten('product', name, { rules: null, ...values }),
    ),
  ];
}

/** Whether definitions leave a subject on the version that it has: they name no rules, or the same with no version. */
export function keepsVersion(
  definitions: Definitions,
  { scope, subject }: Pick<Setting, 'scope' | 'subject'>,
  version: string,
): boolean {
  const written = definitions[scope === 'policy' ? 'policy' : 'products'][subject]?.rules;
  return written === undefined || written === version.split('@')[0];
}

/** Whether it sets a parameter, and not the chart of ledger accounts, the calendar or the bank's own terms. */
export function isOfTerms<S extends Pick<Setting, 'scope'>>(setting: S): setting is S & { scope: Scope } {
  return !['ledger', 'calendar', 'bank'].includes(setting.scope);
}

/** The setting with `rules` naming one version, so that a newer build never moves an account unasked. */
export function pinned<S extends Omit<UndatedSetting, 'subject'>>(setting: S, catalogue: Catalogue): S {
  const { scope, key, value } = setting;
  if (key !== 'rules' || scope === 'ledger' || typeof value !== 'string') return setting;
  return { ...setting, value: catalogue.pin(value, scope === 'policy' ? 'policy' : 'product') ?? value };
}
