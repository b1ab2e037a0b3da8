/** That the postings agree with each other, with the payments and with the positions. */

import { sql, type FragmentSqlToken } from 'slonik';
import { table, type Bank } from '../bank/bank.js';
import { asTimestamp } from '../driver/columns.js';
import { keptPositions } from '../accounts/kept-positions.js';
import { accountsAsTheyStand } from '../accounts/views.js';
import { LEDGER } from '../../core/runner/effects.js';
import type { Check } from './check.js';

/** A row for each leg of each payment. One with no legs is its own, with an empty number. */
function legRows(bank: Bank): FragmentSqlToken {
  const idOf = (side: string): FragmentSqlToken =>
    sql.fragment`(select id from ${table(bank, 'accounts')} where name = given ->> ${side})`;
  return sql.fragment`
    select cause_id, leg, payer_id, payee_id, amount, deferred,
      case when payer_id is not null and payee_id is not null then ${LEDGER.transfers}
        else coalesce(given ->> 'from_ledger', given ->> 'to_ledger', ${LEDGER.cash}) end as ledger_account
    from (
      select cause_id, '' as leg, payer_id, payee_id, amount, deferred, details as given
      from ${table(bank, 'payments')} where details -> 'legs' is null
      union all
      select cause_id, (number - 1)::text, ${idOf('from')}, ${idOf('to')}, replace(given ->> 'amount', '.', '')::int8, deferred, given
      from ${table(bank, 'payments')}, json_array_elements(details -> 'legs') with ordinality legs (given, number)
    ) legs`;
}

export const MONEY_CHECKS: readonly Check[] = [
  {
    name: 'movements',
    claim: 'every movement between accounts balances',
    problems: ({ of, nameOf }) => sql.fragment`
      select format('event %s moves money between %s and %s, and its sides differ', event_id, ${nameOf('low')}, ${nameOf('high')})
      from (
        select event_id, least(account_id, counterparty_id) as low, greatest(account_id, counterparty_id) as high
        from ${of('postings')} where ledger_account = ${LEDGER.transfers} or counterparty_id is not null
        group by 1, 2, 3
        having sum(amount) <> 0 or bool_or(ledger_account <> ${LEDGER.transfers} or counterparty_id is null)
      ) uneven`,
  },
  {
    name: 'running_balances',
    claim: "each posting's balance is the sum of its account's postings so far",
    problems: ({ of, nameOf }) => sql.fragment`
      select format('posting %s of %s has a balance that its postings do not sum to', id, ${nameOf('account_id')})
      from (
        select id, account_id, balance, sum(amount) over (partition by account_id order by id) as posted
        from ${of('postings')}
      ) p where balance <> posted`,
  },
  {
    name: 'balances',
    claim: "each account's balance is the sum of its postings, and a closed one has none",
    problems({ bank, of }) {
      // Today's positions clear most accounts, and only the rest are looked up one by one.
      const inDoubt = sql.fragment`
        left join (select account_id as id, sum(amount) as posted from ${of('postings')} group by 1) sums using (id)
        left join (
          select account_id as id, balance as stands_at from ${of('positions')} where day = (select today from ${of('clock')})
        ) positions using (id)
        where stands_at is distinct from coalesce(posted, 0) or status = 'closed' or last_day is not null`;
      return sql.fragment`
        select format('%s has a balance of %s minor units, and postings of %s', account, balance, posted)
        from (${accountsAsTheyStand(bank, inDoubt, sql.fragment`, coalesce(posted, 0) as posted`)}) standing
        where balance <> posted or (status = 'closed' and balance <> 0)`;
    },
  },
  {
    name: 'daily_balances',
    claim: "each day's position is the sum of the postings booked by then",
    isDaily: true,
    problems: ({ bank, of, nameOf }) => sql.fragment`
      select format('%s has a position on %s that its postings do not sum to', ${nameOf('account_id')}, day)
      from (
        select account_id, day, balance, sum(amount) over (partition by account_id order by day) as posted
        from (
          select account_id, day, balance, 0::int8 as amount from (${keptPositions(bank)}) kept
          union all
          select account_id, booked_on, null, amount from ${of('postings')}
        ) facts
      ) p where balance <> posted`,
  },
  {
    name: 'payments',
    claim: 'each payment has its postings, once, and reversals mirror their payment up to its amount',
    // A fork may carry an earlier payment for what is still parked under it, and without its postings.
    problems: ({ bank, of }) => sql.fragment`
      select distinct format('payment %s does not match its postings', cause_id)
      from (${legRows(bank)}) paid full join (
        select cause_id, case when starts_with(step, 'standing_order') then '' else split_part(step, '.', 2) end as leg,
          count(*) as sides,
          max(account_id) filter (where amount < 0) as payer_id, max(account_id) filter (where amount > 0) as payee_id,
          min(abs(amount)) as least, max(abs(amount)) as most, max(ledger_account) as ledger_account
        from ${of('postings')}
        where (step in ('payment', 'reversal') or step ~ '^(payment|reversal|standing_order)[.][0-9]+$') and event_id = cause_id
          and cause_id in (select cause_id from ${of('payments')})
        group by 1, 2
      ) posted using (cause_id, leg)
      where (select at from ${of('events')} where id = cause_id and sides is null)
          < ${asTimestamp(bank.calendar.startOf(bank.start))} is not true
        and case when deferred then sides is not null else
        (paid.payer_id, paid.payee_id, amount, amount, num_nonnulls(paid.payer_id, paid.payee_id)::int8, paid.ledger_account)
          is distinct from (posted.payer_id, posted.payee_id, posted.least, most, sides, posted.ledger_account) end
      union all
      select format('%s %s has no record of what was paid', kind, id) from ${of('events')} e
      where kind in ('payment', 'reversal') and status = 'done'
        and not exists (select from ${of('payments')} where cause_id = e.id)
      union all
      select format('reversal %s does not mirror payment %s', r.cause_id, r.reverses)
      from ${of('payments')} r left join ${of('payments')} p on p.cause_id = r.reverses
      where r.reverses is not null
        and ((r.payer_id, r.payee_id) is distinct from (p.payee_id, p.payer_id) or p.cause_id is null
          or p.details -> 'legs' is not null and r.amount <> p.amount
          or p.amount < (select sum(amount) from ${of('payments')} where reverses = r.reverses))`,
  },
];
