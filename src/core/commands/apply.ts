/** `apply`: adds products, policies, ledger accounts, holidays and settings to a running bank. Applying the same again changes nothing. */

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { keepsVersion, pinned, settingsOf, type UndatedSetting } from '../../rules/parameters/definitions.js';
import type { Definitions } from '../../rules/parameters/history.js';
import { MAX_HOLIDAYS } from '../../values/calendar/business-days.js';
import { formatInstant } from '../../values/calendar/day.js';
import { anyJson } from '../../values/fields.js';
import type { Json } from '../../values/json.js';
import { subjectName } from '../../values/names.js';
import type { Batch } from '../batch/batch.js';
import { customerTermFields } from '../customers/terms.js';
import { dated as datedChange, valueBefore } from './changes.js';
import { defineCommand, type Difference } from './command.js';
import { addHolidays } from './holidays.js';
import {
  changesTerms,
  checkSettings,
  decide,
  effectiveAt,
  settingSchema,
  type AskedSetting,
  type DatedSetting,
} from './terms.js';
import { Chart, checkAdditions } from '../ledger/chart.js';

const MAX_SETTINGS = 1000;

const Values = z.record(z.string(), anyJson);
const Named = z.record(z.string().pipe(subjectName), Values).default({});

export const apply = defineCommand({
  kind: 'apply',
  schema: (fields) =>
    z.strictObject({
      products: Named,
      policy: Named,
      treasury: Values.default({}),
      ledger_accounts: Chart.optional(),
      holidays: z
        .array(fields.day)
        .max(MAX_HOLIDAYS)
        .default([])
        .describe('Dates to add; only those ahead count'),
      ...customerTermFields(fields),
      settings: z.array(settingSchema(fields)).max(MAX_SETTINGS).default([]),
    }),
  accounts: ({ settings }) =>
    settings.filter(({ scope }) => scope === 'account').map(({ subject }) => subject),
  needsApproval: changesTerms,
  describe(batch, _input, reply) {
    const changes = ((reply?.changes ?? []) as Required<Difference>[]).map(({ at, ...change }) =>
      datedChange(batch, Date.parse(at), change),
    );
    return { title: `Apply changes to terms: ${changes.length}`, changes };
  },
  run(batch, { settings, holidays: days, retain_years, require_kyc, ...given }, sender) {
    const { holidays, moved } = addHolidays(batch, days);
    const customers = {
      ...(retain_years !== undefined && { retain_years }),
      ...(require_kyc !== undefined && { require_kyc }),
    };
    const definitions = { ...given, holidays, customers };
    checkAdditions(batch, definitions.ledger_accounts ?? {});
    const unchosen = batch.store.read('unchosenProducts', null);
    const isChoice: IsChoice = ({ scope, subject, key }) =>
      scope === 'product' && key === 'collection' && unchosen.includes(subject);
    const defined = newDefinitions(batch, definitions, isChoice).map((each) => ({ ...each, at: batch.now }));

    const asked = settings.map((each) => pinned(each, batch.bank.catalogue));
    const dated = newSettings(batch, asked, defined, isChoice).map((each) => ({
      ...each,
      at: effectiveAt(batch, each.at, sender),
    }));
    checkSettings(batch, [...defined, ...dated]);
    const changes = [...defined, ...dated].map((each) => describe(batch, each));
    batch.store.eventIds.reserve(dated.length + 1);
    const groups = [...(defined.length > 0 ? [defined] : []), ...dated.map((each) => [each])];
    const roots = groups.map((group, index) => {
      const source = sender.source && (index === 0 ? sender.source : `${index}:${sender.source}`);
      return decide(batch, group === defined ? 'apply' : 'setting', group[0]?.at ?? batch.now, group, {
        ...sender,
        source,
      });
    });
    for (const each of moved) batch.changes.postponed.push(each);
    return { cause_id: roots[0]?.id ?? null, changes };
  },
});

/** Whether a setting decides what only a migration has recorded, and so is new even with the same value. */
type IsChoice = (setting: UndatedSetting) => boolean;

/** Leaves out each setting whose value stands already, unless an earlier one of these changes its key. */
function newSettings(
  batch: Batch,
  asked: readonly AskedSetting[],
  defined: readonly UndatedSetting[],
  isChoice: IsChoice,
): AskedSetting[] {
  const placeOf = ({ scope, subject, key }: UndatedSetting): string => JSON.stringify([scope, subject, key]);
  const changed = new Set(defined.map(placeOf));
  const inOrder = asked.toSorted((a, b) => (a.at ?? batch.now) - (b.at ?? batch.now));
  return inOrder.filter((setting) => {
    const at = setting.at ?? batch.now;
    const stands = !isChoice(setting) && isDeepStrictEqual(valueBefore(batch, setting, at), setting.value);
    if (stands && (at < batch.now || !changed.has(placeOf(setting)))) return false;
    changed.add(placeOf(setting));
    return true;
  });
}

/** The values that differ from the bank's. Rules named without a version keep the one that they are on. */
function newDefinitions(batch: Batch, definitions: Definitions, isChoice: IsChoice): UndatedSetting[] {
  return settingsOf(definitions, batch.bank.catalogue).filter((setting) => {
    if (isChoice(setting)) return true;
    const { scope, key, value } = setting;
    const before = valueBefore(batch, setting, batch.now);
    if (key !== 'rules' || scope === 'ledger' || typeof before !== 'string')
      return !isDeepStrictEqual(before, value);
    return before !== value && !keepsVersion(definitions, setting, before);
  });
}

function describe(batch: Batch, setting: DatedSetting): Json {
  const { at, scope, subject, key, value } = setting;
  return {
    at: formatInstant(at),
    scope,
    subject,
    key,
    before: valueBefore(batch, setting, at),
    after: value,
  };
}
