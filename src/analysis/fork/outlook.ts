/** What is known of a bank's future before anything is run: its terms and market, and whom they apply to. */

import { sql } from 'slonik';
import { z } from 'zod';
import type { BankConfig } from '../../core/bank.js';
import type { CommandRow, PublicationRow, SettingRow } from '../../core/blueprint.js';
import type { MemoryBank } from '../../memory/bank.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { arrayOf, asDate, asTimestamp, column } from '../../postgres/driver/columns.js';
import type { Session } from '../../postgres/driver/pool.js';
import { stagedAhead } from '../../postgres/events/staged-rows.js';
import { readPresent } from '../../postgres/parameters/rulebook.js';
import { ownValuesAt } from '../../rules/parameters/epochs.js';
import { endOf, type Setting } from '../../rules/parameters/history.js';
import { trackingIn } from '../../rules/parameters/values.js';
import type { Day, Instant } from '../../values/calendar/day.js';
import type { Json, Values } from '../../values/json.js';
import type { Changes } from './changes.js';
import { publishedIn, readPublished } from './market.js';
import { isOfTerms } from '../../rules/parameters/definitions.js';

/** Accounts of one product that have own values for the same keys, and the same tracking rates among them. */
export interface Cohort {
  readonly product: string;
  /** Of one of them. */
  readonly own: Values;
  readonly count: number;
  /** An account that a variant's settings name is a cohort of its own. */
  readonly account: string | null;
}

export interface Outlook {
  readonly bank: BankConfig;
  readonly now: Instant;
  /** Those that accounts share, past and future, in order. */
  readonly settings: readonly Setting[];
  /** Past and future, in order. */
  readonly publications: readonly PublicationRow[];
  /** The settings of single accounts that are still to come. */
  readonly ownSettings: readonly SettingRow[];
  /** A scenario's commands that are still to come. */
  readonly commands: readonly Omit<CommandRow, 'earlier'>[];
  /** Of the accounts that are open, or are due to open. */
  readonly cohorts: readonly Cohort[];
  /** The products that have a balance. */
  readonly funded: readonly string[];
  /** It has loans that wait to be paid, or will have, and nobody pays a variant's. */
  readonly awaitsInstalments: boolean;
}

const someValues = z.custom<Values>();

const CohortRow = z.object({
  product: z.string(),
  own: someValues,
  count: column.number,
  account: z.string().nullable(),
});

const OwnSetting = z.object({
  at: column.instant,
  scope: z.literal('account'),
  subject: z.string(),
  key: z.string(),
  value: z.custom<Json>(),
});

const Command = z.object({ at: column.instant, command: z.string(), input: someValues });

export function accountsNamedBy(variants: readonly Changes[]): string[] {
  return variants.flatMap(({ settings }) =>
    settings.flatMap(({ scope, subject }) => (scope === 'account' ? subject : [])),
  );
}

export async function readOutlook(session: Session, bank: Bank, named: readonly string[]): Promise<Outlook> {
  const { now, today, rulebook } = await readPresent(session, bank);
  return {
    bank,
    now,
    settings: rulebook.settings,
    publications: await readPublished(session, bank),
    ownSettings: await session.any(sql.type(OwnSetting)`
      select effective_at as at, scope, subject, key, value from ${table(bank, 'settings_standing')}
      where scope = 'account' and effective_at > ${asTimestamp(now)} and subject = any (${arrayOf('text', named)})`),
    commands: await session.any(sql.type(Command)`
      select at, subject as command, details -> 'input' as input from ${stagedAhead(bank)} and kind = 'command'`),
    cohorts: await readCohorts(session, bank, now, named),
    funded: await readFunded(session, bank, today),
    awaitsInstalments: await awaitsInstalments(session, bank),
  };
}

/** Whether any product or account awaits its instalments, now or by a setting or an opening ahead. */
async function awaitsInstalments(session: Session, bank: Bank): Promise<boolean> {
  const { now, rulebook } = await readPresent(session, bank);
  const { parameters } = rulebook;
  const point = endOf(now);
  const awaits = (product: string): boolean =>
    bank.catalogue.product(parameters.rulesOf(product, point, null) ?? '') !== undefined &&
    parameters.productTerms(product, point).collection === 'awaited';
  if (parameters.products(point).some(awaits)) return true;
  return session.exists(sql.unsafe`
    select from ${table(bank, 'settings_standing')}
    where key = 'collection' and value #>> '{}' = 'awaited' and (scope = 'account' or effective_at > ${asTimestamp(now)})
    union all
    select from ${table(bank, 'accounts')} where last_day is null and own ->> 'collection' = 'awaited'
    union all
    select from ${stagedAhead(bank)} and kind = 'opening' and details -> 5 ->> 'collection' = 'awaited'`);
}

/** The products that have a balance. The pass may have yet to give some accounts a position for today. */
export function readFunded(session: Session, bank: Bank, today: Day): Promise<readonly string[]> {
  return session.anyFirst(sql.type(z.object({ product: z.string() }))`
    select distinct product from ${table(bank, 'positions')}
    where day between ${asDate(today - 1)} and ${asDate(today)} and balance <> 0`);
}

/** As `readOutlook`, of a bank in memory. */
export function outlookInMemory(memory: MemoryBank, named: readonly string[]): Outlook {
  const { config, store, now } = memory;
  const { settings, parameters } = store.terms.rulebook;
  const ahead = memory.rowsAhead();
  const cohorts = new Map<string, Cohort>();
  const collections = new Set<unknown>();
  const add = (name: string, product: string, values: Values): void => {
    collections.add(values.collection);
    const account = named.includes(name) ? name : null;
    const own = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
    const shape = Object.entries(own).map(([key, value]) => [key, tracks(value) ? value : typeof value]);
    const key = JSON.stringify([product, account, shape]);
    cohorts.set(key, { product, account, own, count: (cohorts.get(key)?.count ?? 0) + 1 });
  };
  for (const { account } of store.accounts.values()) {
    if (account.status === 'closed') continue;
    const counted = account.own?.settings.filter(
      ({ at, value }) => at <= now || value === null || tracks(value),
    );
    const history = { opening: account.own?.opening ?? null, settings: counted ?? [] };
    add(account.name, account.product, ownValuesAt(history, endOf(Infinity)));
  }
  for (const row of ahead) if (row.kind === 'opening') add(row.account, row.product, row.own ?? {});
  const ownSettings = store.terms.settings
    .filter(isOfTerms)
    .filter(({ scope, at }) => scope === 'account' && at > now);
  for (const product of parameters.products(endOf(now)))
    collections.add(parameters.productTerms(product, endOf(now)).collection);
  for (const { key, value, at } of store.terms.settings)
    if (key === 'collection' && at > now) collections.add(value);
  return {
    bank: config,
    now,
    settings: settings.filter(isOfTerms),
    publications: publishedIn(memory),
    ownSettings,
    commands: ahead.filter((row) => row.kind === 'command'),
    cohorts: [...cohorts.values()],
    funded: parameters.products(endOf(now)).filter((product) => store.ledger.balanceOf(product) !== 0n),
    awaitsInstalments: collections.has('awaited'),
  };
}

function tracks(value: Json): boolean {
  return trackingIn(value).length > 0;
}

/** An own value that is still to be given up counts as given up, since the account will then follow its product. */
function readCohorts(
  session: Session,
  bank: Bank,
  now: Instant,
  named: readonly string[],
): Promise<readonly Cohort[]> {
  return session.any(sql.type(CohortRow)`
    with book as (
      select name, product, case when not has_settings then own::text else (
          select jsonb_strip_nulls(coalesce(own::jsonb, '{}') ||
            coalesce(jsonb_object_agg(key, value order by effective_at, ordinal, id), '{}'))::text
          from ${table(bank, 'settings_standing')} where scope = 'account' and subject = a.name
            and (effective_at <= ${asTimestamp(now)} or value::text = 'null' or value::text like '%"tracks"%')
        ) end as own
      from ${table(bank, 'accounts')} a where status <> 'closed'
      union all
      select subject, details ->> 0, details ->> 5 from ${stagedAhead(bank)} and kind = 'opening' and details ->> 6 is null
    ), alike as (
      select product, coalesce(own, '{}') as own, count(*),
        case when name = any (${arrayOf('text', named)}) then name end as account
      from book group by 1, 2, 4
    )
    select product, min(own)::json as own, sum(count)::int8 as count, account from alike
    group by product, account, (
      select string_agg(key || case when value::text like '%"tracks"%' then value::text else json_typeof(value) end, ' ')
      from json_each(own::json))
    order by product, min(own)`);
}
