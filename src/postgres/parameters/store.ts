/** Settings and publications as rows. */

import { sql, type FragmentSqlToken } from 'slonik';
import { z } from 'zod';
import type { DecidedSetting } from '../../core/record.js';
import type { PastSetting } from '../../core/store.js';
import type { UndatedSetting } from '../../rules/parameters/definitions.js';
import type { KeyChange, Publication } from '../../rules/parameters/history.js';
import { table, type Bank } from '../bank/bank.js';
import { arrayOf, column, insertRows, millisecondsOf, type Write } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';

export function insertSettings(bank: Bank, settings: readonly DecidedSetting[]): Write | null {
  if (settings.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'settings')} ${insertRows(settings, {
    cause_id: ['int8', (setting) => setting.cause],
    effective_at: ['instant', (setting) => setting.at],
    ordinal: ['int8', (setting) => setting.ordinal],
    decided_at: ['instant', (setting) => setting.decidedAt],
    decided_by: ['text', (setting) => setting.decidedBy],
    scope: ['text', (setting) => setting.scope],
    subject: ['text', (setting) => setting.subject],
    key: ['text', (setting) => setting.key],
    value: ['json', (setting) => JSON.stringify(setting.value)],
  })}`;
}

export function insertPublications(bank: Bank, publications: readonly Publication[]): Write | null {
  if (publications.length === 0) return null;
  return sql.fragment`insert into ${table(bank, 'publications')} ${insertRows(publications, {
    cause_id: ['int8', (publication) => publication.cause],
    at: ['instant', (publication) => publication.at],
    ordinal: ['int8', (publication) => publication.ordinal],
    series: ['text', (publication) => publication.series],
    rate: ['int8', (publication) => publication.rate],
  })}`;
}

/** A subquery: the named account's settings in order, as a JSON array of `KeyChange`, or null. */
export function ownSettingsOf(bank: Bank, name: FragmentSqlToken): FragmentSqlToken {
  return sql.fragment`(
    select json_agg(json_build_object('at', ${millisecondsOf(sql.fragment`effective_at`)}, 'ordinal', ordinal,
      'cause', cause_id, 'key', key, 'value', value) order by effective_at, ordinal, id)
    from ${table(bank, 'settings_standing')} where scope = 'account' and subject = ${name})`;
}

/** The settings that already stand for accounts which are about to be opened. */
export async function readOwnSettings(
  session: Session,
  bank: Bank,
  names: readonly string[],
): Promise<Map<string, KeyChange[]>> {
  const rows = await session.any(sql.type(z.object({ name: z.string(), settings: z.custom<KeyChange[]>() }))`
    select name, ${ownSettingsOf(bank, sql.fragment`name`)} as settings
    from unnest(${arrayOf('text', names)}) name
    where (select true from ${table(bank, 'settings_standing')} where scope = 'account' and subject = name limit 1)`);
  return new Map(rows.map(({ name, settings }) => [name, settings]));
}

const Past = z.object({ at: column.instant, isWithdrawn: z.boolean(), values: z.custom<UndatedSetting[]>() });

export function readPastSetting(session: Session, bank: Bank, id: number): Promise<PastSetting | null> {
  return session.maybeOne(sql.type(Past)`
    select at, status = 'cancelled' as "isWithdrawn", (
      select coalesce(json_agg(s), '[]')
      from (select scope, subject, key, value from ${table(bank, 'settings')} where cause_id = e.id) s) as values
    from ${table(bank, 'events')} e where id = ${id} and kind = 'setting'`);
}
