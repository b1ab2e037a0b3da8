import { sql } from 'slonik';
import { z } from 'zod';
import { rulebookOf, type RecordedRulebook } from '../../core/bank.js';
import type { Json } from '../../values/json.js';
import { table, type Bank } from '../bank/bank.js';
import { readClock, type Clock } from '../clock/clock.js';
import { column } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

const TermsChange = z.object({ at: column.instant, ordinal: column.number, cause: column.number.nullable() });
const PublicationRow = TermsChange.extend({ series: z.string(), rate: z.bigint() });
const SettingRow = TermsChange.extend({
  scope: z.enum(['treasury', 'policy', 'product', 'ledger', 'calendar', 'bank']),
  subject: z.string(),
  key: z.string(),
  value: z.custom<Json>(),
});

const latest = new WeakMap<Bank, { revision: number; rulebook: RecordedRulebook }>();

/** The bank's rules and parameters, read again only when the clock's revision has changed. */
export async function readRulebook(
  session: Session,
  bank: Bank,
  revision: number,
): Promise<RecordedRulebook> {
  const known = latest.get(bank);
  if (known?.revision === revision) return known.rulebook;
  const settings = await session.any(sql.type(SettingRow)`
    select effective_at as at, ordinal, cause_id as cause, scope, subject, key, value
    from ${table(bank, 'settings_standing')} where scope <> 'account' order by effective_at, ordinal, id`);
  const publications = await session.any(sql.type(PublicationRow)`
    select at, ordinal, cause_id as cause, series, rate from ${table(bank, 'publications_standing')} order by at, ordinal, id`);
  const rulebook = rulebookOf(bank, settings, publications);
  latest.set(bank, { revision, rulebook });
  return rulebook;
}

/** The clock, and the rulebook as it stands there. */
export async function readPresent(
  session: Session,
  bank: Bank,
): Promise<Clock & { rulebook: RecordedRulebook }> {
  const clock = await readClock(session, bank);
  return { ...clock, rulebook: await readRulebook(session, bank, clock.revision) };
}
