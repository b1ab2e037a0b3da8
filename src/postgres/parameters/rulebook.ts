import { sql } from 'slonik';
import { z } from 'zod';
import type { Instant } from '../../values/calendar/day.js';
import { column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import type { Json } from '../../values/json.js';
import type { Publication, Setting } from '../../rules/parameters/history.js';
import { Parameters } from '../../rules/parameters/parameters.js';
import { table, type Bank } from '../bank.js';
import { readClock, type Clock } from '../clock/clock.js';
import type { Rulebook } from '../../core/runner/facts.js';

export interface StoredRulebook extends Rulebook {
  readonly revision: number;
  /** Those that accounts share, in order. */
  readonly settings: readonly Setting[];
  readonly publications: readonly Publication[];
  /** The instants at which something that can be tracked was published or set. */
  readonly sourceChanges: readonly Instant[];
}

const Change = z.object({ at: column.instant, ordinal: column.number, cause: column.number.nullable() });
const PublicationRow = Change.extend({ series: z.string(), rate: z.bigint() });
const SettingRow = Change.extend({
  scope: z.enum(['treasury', 'policy', 'product']),
  subject: z.string(),
  key: z.string(),
  value: z.custom<Json>(),
});

const latest = new WeakMap<Bank, StoredRulebook>();

/** The bank's rules and parameters, read again only when the clock's revision has changed. */
export async function readRulebook(session: Session, bank: Bank, revision: number): Promise<StoredRulebook> {
  const known = latest.get(bank);
  if (known?.revision === revision) return known;
  const settings = await session.any(sql.type(SettingRow)`
    select effective_at as at, ordinal, cause_id as cause, scope, subject, key, value
    from ${table(bank, 'settings_standing')} where scope <> 'account' order by effective_at, ordinal, id`);
  const publications = await session.any(sql.type(PublicationRow)`
    select at, ordinal, cause_id as cause, series, rate from ${table(bank, 'publications')} order by at, ordinal, id`);
  const rulebook = rulebookOf(bank, revision, settings, publications);
  latest.set(bank, rulebook);
  return rulebook;
}

/** The clock, and the rulebook as it stands there. */
export async function readPresent(
  session: Session,
  bank: Bank,
): Promise<Clock & { rulebook: StoredRulebook }> {
  const clock = await readClock(session, bank);
  return { ...clock, rulebook: await readRulebook(session, bank, clock.revision) };
}

export function rulebookOf(
  { currency, calendar, catalogue, clock, inert }: Bank,
  revision: number,
  settings: readonly Setting[],
  publications: readonly Publication[],
): StoredRulebook {
  const given = { currency, calendar, catalogue, settings: [...settings], publications: [...publications] };
  const sources = [...publications, ...settings.filter(({ scope }) => scope === 'policy')];
  return {
    ...given,
    revision,
    parameters: new Parameters({ ...given, bank: inert ? 'fork' : clock === 'wall' ? 'live' : 'simulation' }),
    sourceChanges: sources.map(({ at }) => at),
  };
}
