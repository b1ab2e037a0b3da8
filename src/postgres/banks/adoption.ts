/** Adoption: gives a root to changes that reached the bank without one. It is run whenever a bank is opened. */

import { sql } from 'slonik';
import { z } from 'zod';
import { ordinalOf, ordinalOfRoot } from '../../core/ordinal.js';
import type { Root } from '../../core/record.js';
import type { Point } from '../../rules/parameters/history.js';
import { markHasSettings } from '../accounts/write.js';
import { table, type Bank } from '../bank/bank.js';
import { wakeCoordinators } from '../bank/jobs.js';
import { readClock, updateClock, type Clock } from '../clock/clock.js';
import { lockBank } from '../clock/version.js';
import { arrayOf, asTimestamp, column, selectRows } from '../driver/columns.js';
import type { Session } from '../driver/pool.js';
import { writeTogether } from '../driver/together.js';
import { insertRoots, takeEventIds } from '../events/roots.js';
import { readSwept } from '../events/swept.js';
import { readRulebook } from '../parameters/rulebook.js';
import { isAppliedBefore } from '../sweep/sweep.js';

const Orphan = z.object({ id: column.number, at: column.instant, account: z.string().nullable() });

type Orphan = z.infer<typeof Orphan>;

const ADOPTED = { kind: 'setting', status: 'pending', raisedBy: 'adoption', source: null } as const;

/**
 * An upcoming setting with no cause gets a root at its effective instant. Accounts that are owed a change
 * already due, with no root pending to bring it, get one root between them at the clock's instant.
 */
export async function adopt(bank: Bank): Promise<void> {
  const { pool } = bank.database;
  // Nearly always there is nothing to adopt, and finding that out should not delay payments.
  if (
    (await readOrphans(pool, bank)).length === 0 &&
    !(await isOwed(pool, bank, await readClock(pool, bank)))
  )
    return;
  await pool.transaction(async (transaction) => {
    await lockBank(transaction, bank);
    const clock = await readClock(transaction, bank);
    const orphans = await readOrphans(transaction, bank);
    const [dueId = 0, ...ids] = await takeEventIds(transaction, bank, orphans.length + 1);
    const due: Root = {
      ...ADOPTED,
      id: dueId,
      at: clock.now,
      ordinal: ordinalOf('present', dueId),
      swept: true,
    };
    const adoptions = orphans.map((orphan, index) => {
      const [id, { at, account }] = [ids[index] ?? 0, orphan];
      const ordinal = ordinalOfRoot('setting', id, clock.ids_skipped);
      const own = { ...ADOPTED, id, at, ordinal, swept: account === null, account };
      return { orphan, root: at > clock.now ? own : due };
    });
    const roots = new Set(adoptions.map(({ root }) => root));
    if (await isOwed(transaction, bank, clock)) roots.add(due);
    const causes = selectRows(adoptions, {
      id: ['int8', ({ orphan }) => orphan.id],
      cause_id: ['int8', ({ root }) => root.id],
      ordinal: ['int8', ({ root }) => (root === due ? null : root.ordinal)],
    });
    await writeTogether(transaction, [
      insertRoots(bank, [...roots]),
      sql.fragment`
        update ${table(bank, 'settings')} s set cause_id = u.cause_id, ordinal = coalesce(u.ordinal, s.ordinal)
        from (${causes}) u where s.id = u.id`,
      markHasSettings(
        bank,
        orphans.flatMap(({ account }) => account ?? []),
      ),
      updateClock(bank, { revision: dueId }),
    ]);
    await wakeCoordinators(transaction, bank);
  });
}

function readOrphans(session: Session, bank: Bank): Promise<readonly Orphan[]> {
  return session.any(sql.type(Orphan)`
    select id, effective_at as at, case when scope = 'account' then subject end as account
    from ${table(bank, 'settings')} where cause_id is null order by id`);
}

/** Whether this build has rules that answer `parameterChange` for an account that missed the last change. */
async function isOwed(session: Session, bank: Bank, { now, revision }: Clock): Promise<boolean> {
  if ((await readSwept(session, bank, now)).some(({ kind }) => kind !== 'day')) return false;
  const { settings, publications } = await readRulebook(session, bank, revision);
  const versions = settings.flatMap(({ key, value }) =>
    key === 'rules' && typeof value === 'string' ? [value] : [],
  );
  const hearing = versions.filter((rules) => bank.catalogue.product(rules)?.parameterChange !== undefined);
  if (hearing.length === 0) return false;
  const causes = [...settings, ...publications].flatMap(({ cause }) => cause ?? []);
  const lastLag = await session.maybeOne(sql.type(z.object({ at: column.instant, ordinal: column.number }))`
    select at, ordinal from ${table(bank, 'events')}
    where parent_id is not null and account = '' and kind = 'lag' and at <= ${asTimestamp(now)}
      and root_id = any (${arrayOf('int8', causes)})
    order by at desc limit 1`);
  const lastChanges = [settings, publications].map((changes) =>
    changes.findLast((each: Point) => each.at <= now),
  );
  const missed = [...lastChanges, lastLag].flatMap((point) => (point ? [isAppliedBefore(point)] : []));
  return session.exists(sql.unsafe`
    select from ${table(bank, 'accounts')} a
    where last_day is null and rules = any (${arrayOf('text', hearing)}) and (${sql.join(missed, sql.fragment` or `)})`);
}
