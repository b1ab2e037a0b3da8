/** A fork's record: its source's parameters, whatever is unfinished there, and the events that those rest on. */

import { sql, type FragmentSqlToken } from 'slonik';
import type { Bank } from '../../postgres/bank/bank.js';
import { postingsSince } from '../../postgres/ledger/postings.js';
import { selectNamedRoots } from '../../postgres/events/named.js';
import { stagedAhead } from '../../postgres/events/staged-rows.js';
import type { Instant } from '../../values/calendar/day.js';
import { arrayOf, asDate, asTimestamp } from '../../postgres/driver/columns.js';
import type { Copy } from './copy.js';
import { IS_WHOLE_PAYMENT, notedOnLegs } from '../../postgres/ledger/payments.js';

const { fragment } = sql;

const CARRIED = fragment`pg_temp.carried`;

/** Rows keep their ids. The series in `restated` come without their future, which the changes supply. */
export async function copyRecord(
  copy: Copy,
  fork: Bank,
  now: Instant,
  restated: readonly string[],
): Promise<void> {
  const isRestated = (series: FragmentSqlToken): FragmentSqlToken =>
    fragment`at > ${asTimestamp(now)} and ${series} = any (${arrayOf('text', restated)})`;
  await copy.rows('settings', fragment`${copy.from('settings')} r`);
  await copy.rows(
    'publications',
    fragment`${copy.from('publications')} r where not (${isRestated(fragment`series`)})`,
  );
  await copy.unindexed(['feed'], () =>
    copy.rows(
      'feed',
      fragment`(select * from ${stagedAhead(copy.source)}) r
        where not (kind = 'publication' and ${isRestated(fragment`subject`)})
          and not (kind = 'command' and subject = 'publication'
            and trim(details -> 'input' ->> 'series') = any (${arrayOf('text', restated)}))`,
    ),
  );
  await copyGates(copy);
  await chooseEvents(copy, fork);
  await copy.unindexed(['events'], () => copyEvents(copy));
  await copy.run(fragment`
    update ${copy.to('events')} e set status = 'cancelled', done_at = now()
    where status = 'pending' and swept and kind = 'publication'
      and id not in (select cause_id from ${copy.to('publications')} where cause_id is not null)`);
  await copy.rows(
    'payments',
    copy.among(
      'payments',
      'cause_id',
      fragment`select id from ${copy.to('events')} where kind in ('payment', 'reversal')`,
    ),
  );
  const holds = fragment`select id from ${copy.to('events')} where kind = 'hold'`;
  await copy.rows('holds', copy.among('holds', 'cause_id', holds));
  await copy.rows(
    'hold_changes',
    fragment`${copy.among('hold_changes', 'hold_id', holds)} where cause_id in (select id from ${copy.to('events')})`,
  );
  await copy.continueIds('events', 'settings', 'publications', 'gates', 'outbox');
}

/**
 * A round is about the source's own deliveries, so it stays there. An outside call that the source has begun is
 * owed afresh, and in the fork it ends without leaving.
 */
async function copyGates(copy: Copy): Promise<void> {
  const unlessBegun = (name: string): FragmentSqlToken =>
    fragment`case when outcome is not null then ${sql.identifier([name])} end`;
  await copy.rows(
    'gates',
    fragment`${copy.from('gates')} r where cause_id is not null and (
      status = 'open' or (status = 'resolved' and outcome is null) or (outcome in ('failed', 'in_doubt')
        and (select status from ${copy.from('events')} where id = r.event_id) in ('pending', 'waiting')))`,
    { applied_at: unlessBegun('applied_at'), begun_at: unlessBegun('begun_at') },
  );
  const gates = fragment`select id from ${copy.to('gates')}`;
  await copy.rows('resolutions', copy.among('resolutions', 'gate_id', gates));
  await copy.rows('gate_attempts', copy.among('gate_attempts', 'gate_id', gates));
  await copy.rows(
    'outbox',
    fragment`${copy.among('outbox', 'gate_id', gates)} where state in ('held', 'sending')`,
    {
      state: fragment`'held'`,
      due_at: null,
      webhook_id: null,
    },
  );
}

/** Gathers what is unfinished or is named by a copied row, then the roots of those, then what those roots need. */
async function chooseEvents(copy: Copy, { start, calendar }: Bank): Promise<void> {
  const events = copy.from('events');
  await copy.run(fragment`create temporary table carried (like ${events}) on commit drop`);
  const carry = async (ids: FragmentSqlToken): Promise<void> => {
    const added = fragment`(${ids}) except select id from ${CARRIED}`;
    await copy.run(fragment`insert into ${CARRIED} select r.* from ${copy.among('events', 'id', added)}`);
  };
  const carryRoots = (): Promise<void> => carry(fragment`select root_id from ${CARRIED}`);
  await carry(fragment`
    select id from ${events} where status = 'pending' and swept
    union all select id from ${events} where status = 'pending' and not swept
    union all select id from ${events} where parent_id is not null and status in ('pending', 'waiting')
    union all select id from ${events} where kind = 'day' and at >= ${asTimestamp(calendar.startOf(start))}
    union all select event_id from ${postingsSince(copy.source, start)} p
    union all select cause_id from ${copy.from('accounts')} where first_day >= ${asDate(start)}
    union all ${selectNamedRoots(copy.source)}
    union all select cause_id from ${copy.to('settings')}
    union all select cause_id from ${copy.to('publications')}
    union all select unnest(array[cause_id, event_id, deadline_id]) from ${copy.to('gates')}`);
  await carryRoots();
  // A capture brings its hold. One that was placed on the fork's own days brings all that was done to it.
  const changes = copy.from('hold_changes');
  await carry(
    fragment`select r.hold_id from ${copy.among('hold_changes', 'cause_id', fragment`select id from ${CARRIED} where kind = 'payment'`)}`,
  );
  await carry(fragment`
    select c.cause_id from ${CARRIED} root, lateral (select cause_id from ${changes} where hold_id = root.id offset 0) c
    where root.kind = 'hold' and root.at >= ${asTimestamp(calendar.startOf(start))}`);
  // A workflow asks what its earlier steps were told. A payment and its reversals are never parted.
  await carry(fragment`
    select step.id from ${CARRIED} root,
      lateral (select id from ${events} where root_id = root.id and parent_id is not null offset 0) step
    where root.kind = 'instance' and root.status <> 'done'
    union all
    select reverses from ${copy.from('payments')}
    where reverses is not null and cause_id in (select id from ${CARRIED} where kind = 'reversal')`);
  await carry(fragment`
    select cause_id from ${copy.from('payments')} where reverses in (select id from ${CARRIED} where kind = 'payment')`);
}

/**
 * A continuation whose parent was left behind stands directly under its root. No idempotency key comes along. A
 * payment that is yet to be reversed keeps on its root what rules noted on its postings, which may stay behind.
 */
function copyEvents(copy: Copy): Promise<void> {
  const noted = fragment`(
    select json_build_object('noted', json_object_agg(account_id, basis)) from ${copy.from('postings')}
    where cause_id = r.id and ${IS_WHOLE_PAYMENT} and basis is not null having count(*) > 0)`;
  const onLegs = fragment`(
    select json_build_object('noted_on_legs', notes) from (select ${notedOnLegs(copy.source, fragment`r.id`)}) n (notes)
    where notes is not null)`;
  return copy.rows(
    'events',
    fragment`${CARRIED} r left join ${CARRIED} parent on parent.id = r.parent_id order by r.id`,
    {
      parent_id: fragment`case when r.parent_id is not null then coalesce(parent.id, r.root_id) end`,
      source: fragment`case when r.source not like '%key:%' then r.source end`,
      data: fragment`coalesce(case when r.kind = 'payment' and r.id in (${selectNamedRoots(copy.source)}) then coalesce(${noted}, ${onLegs}) end, r.data)`,
      raised_at: null,
      held: null,
    },
  );
}
