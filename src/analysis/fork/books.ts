/** A fork's books: its source's accounts and unclosed days, over a balance brought forward. */

import { sql, type FragmentSqlToken } from 'slonik';
import { addPositionsPartition } from '../../postgres/accounts/write.js';
import { table, type Bank } from '../../postgres/bank/bank.js';
import { startChanges } from '../../postgres/changes/announcements.js';
import { asDate, asTimestamp } from '../../postgres/driver/columns.js';
import { selectActivity } from '../../postgres/events/instances.js';
import { stagedAhead } from '../../postgres/events/staged-rows.js';
import { postingsSince } from '../../postgres/ledger/postings.js';
import { cycleStart } from '../../values/calendar/cycle.js';
import { addMonths, type Day } from '../../values/calendar/day.js';
import type { Copy } from './copy.js';

const { fragment } = sql;

/** The step of a fork's opening postings, and their other side. */
const BROUGHT_FORWARD = 'brought_forward';

/** The events must be there already. An account whose opening was left behind takes `root` as its cause. */
export async function copyBooks(copy: Copy, fork: Bank, today: Day, root: number): Promise<void> {
  const start = asDate(fork.start);
  for (let month = cycleStart('monthly', fork.start); month <= today; month = addMonths(month, 1))
    await addPositionsPartition(copy.transaction, fork, month);
  await copy.rows('positions', fragment`${copy.from('positions')} r where day >= ${start}`);
  await copy.unindexed(['accounts', 'postings'], async () => {
    await copy.rows(
      'accounts',
      fragment`${copy.from('accounts')} r left join ${copy.to('events')} e on e.id = r.cause_id order by r.id`,
      { cause_id: fragment`coalesce(e.id, ${root})`, active_on: null },
    );
    await bringForward(copy, fork, root);
    await copy.rows('postings', fragment`${postingsSince(copy.source, fork.start)} r order by id`, {
      id: null,
    });
  });
  await copy.rows('corrections', fragment`${copy.from('corrections')} r where booked_on >= ${start}`);
  await bringLedgerForward(copy, fork);
  await noteActivity(copy, fork);
  await copy.run(startChanges(fork));
}

/** One posting for each account, booked on the day before the fork's first, in place of all its earlier ones. */
function bringForward(copy: Copy, { start, calendar }: Bank, root: number): Promise<void> {
  const [day, eve] = [asDate(start), asDate(start - 1)];
  return copy.run(fragment`
    insert into ${copy.to('postings')}
      (cause_id, event_id, at, booked_on, value_date, step, ledger_account, account_id, product, rules, amount, balance)
    select ${root}, ${root}, ${asTimestamp(calendar.startOf(start) - 1)}, ${eve}, ${eve}, ${BROUGHT_FORWARD},
      ${BROUGHT_FORWARD}, id, product, rules, amount, amount
    from (
      select account_id as id, sum(amount) as amount from (
        select account_id, balance as amount from ${copy.to('positions')} where day = ${day}
        union all
        select account_id, -amount from ${postingsSince(copy.source, start)} p where booked_on = ${day}
      ) parts group by 1 having sum(amount) <> 0
    ) opening join ${copy.to('accounts')} using (id) order by id`);
}

/**
 * The source's last close, with the flows of every close summed into it. Control totals and net cash go on from
 * it, and the fork's trial balance is its source's.
 */
async function bringLedgerForward(copy: Copy, { start }: Bank): Promise<void> {
  const eve = asDate(start - 1);
  await copy.rows('closes', fragment`${copy.from('closes')} r where day = ${eve}`, {
    treasury_interest: fragment`(select sum(treasury_interest) from ${copy.from('closes')})`,
    accrued_in: fragment`(select sum(accrued_in) from ${copy.from('closes')})`,
  });
  await copy.rows(
    'close_products',
    fragment`${copy.from('close_products')} r join (
        select product, sum(interest_paid) as paid, sum(interest_earned) as earned
        from ${copy.from('close_products')} group by 1
      ) so_far using (product) where day = ${eve}`,
    { interest_paid: fragment`paid`, interest_earned: fragment`earned` },
  );
  await copy.rows(
    'close_ledger',
    fragment`(
      select ${eve} as day, product, ledger_account, 0 as postings, sum(amount) as amount,
        sum(from_accruals) as from_accruals
      from ${copy.from('close_ledger')} group by product, ledger_account
    ) r`,
  );
}

/** A query: the accounts that an instance is running on, or is staged to start on. */
export function selectWithInstances(bank: Bank): FragmentSqlToken {
  return fragment`
    select account from ${table(bank, 'events')} where kind = 'instance' and status <> 'done'
    union select subject from ${stagedAhead(bank)} and kind = 'instance'`;
}

/** A workflow may ask when its account last paid. That lies in the history, so it is looked up for those alone. */
function noteActivity(copy: Copy, fork: Bank): Promise<void> {
  const { calendar } = fork;
  const names = fragment`array(${selectWithInstances(fork)})`;
  return copy.run(fragment`
    update ${copy.to('accounts')} a set active_on = greatest(day, timezone(${calendar.timeZone}, deferred_at)::date)
    from (${selectActivity(copy.source, names)}) activity where a.name = activity.name`);
}
