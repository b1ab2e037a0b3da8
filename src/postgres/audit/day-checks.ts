/** That no day is missing, and each close says what its day's facts say. */

import { sql } from 'slonik';
import { dayShare } from '../../values/calendar/day-count.js';
import { asDate } from '../driver/columns.js';
import { firstKeptDay, keptFrom } from '../accounts/kept-positions.js';
import { LEDGER } from '../../core/runner/effects.js';
import type { Check } from './check.js';

export const DAY_CHECKS: readonly Check[] = [
  {
    name: 'days',
    claim: 'every day has its root, and a finished one has closed the day before',
    problems: ({ bank, of }) => sql.fragment`
      select format(case when e.id is null then '%1$s has no root' else 'the root of %1$s is %2$s, but the close of the day before disagrees' end,
        d.day, status)
      from (select ${asDate(bank.start)} + generate_series(0, today - ${asDate(bank.start)}) as day from ${of('clock')}) d
        left join ${of('events')} e on kind = 'day' and source = 'day:' || d.day
        left join ${of('closes')} c on c.day = d.day - 1
      where e.id is null
        or (d.day > ${asDate(bank.start)} and c.cause_id is distinct from case when status <> 'pending' then e.id end)`,
  },
  {
    name: 'positions',
    claim: 'every account has a position for each finished day of its life, and for no other',
    isDaily: true,
    problems: ({ bank, of }) => sql.fragment`
      select format('%s has %s positions from %s to %s, but its life runs from %s to %s',
        coalesce(name, '#' || account_id), coalesce(days, 0), first, last, first_day, least(last_day, today))
      from (
        select id, name, last_day, greatest(first_day, ${firstKeptDay(bank)}) as first_day, (select today from ${of('clock')}),
          (select coalesce(max(day) + 1, ${asDate(bank.start)}) from ${of('closes')}) as finished
        from ${of('accounts')} where last_day is null or last_day >= ${firstKeptDay(bank)}
      ) a full join (
        select account_id, count(*) as days, min(day) as first, max(day) as last
        from ${of('positions')} where day >= ${keptFrom(bank)} group by 1
      ) p on account_id = id
      where (first = first_day and days = last - first + 1
        and last between coalesce(last_day, finished) and coalesce(last_day, today)) is not true`,
  },
  {
    name: 'reconciliation',
    claim: "every closed day's positions agree with its control totals",
    problems: ({ of }) => sql.fragment`
      select format('%s did not reconcile', day) from ${of('closes')} where not reconciled
      union all
      select format('%s: the control total of %s does not agree', day, product) from (
        select *, control - lag(control, 1, 0::numeric) over (partition by product order by day) as moved
        from ${of('close_products')}
      ) c left join (
        select day, product, sum(amount) as posted from ${of('close_ledger')} group by 1, 2
      ) l using (day, product)
      where balance <> control or moved <> coalesce(posted, 0)`,
  },
  {
    name: 'closed_positions',
    claim: "each close holds the sums of its day's positions",
    isDaily: true,
    problems: ({ bank, of }) => sql.fragment`
      with summed as (
        select day, product, count(*) as accounts, sum(balance) as balance, sum(arrears) as arrears,
          sum(accrued) as accrued, sum(greatest(earned, 0)) as paid, -sum(least(earned, 0)) as earned
        from ${of('positions')} group by 1, 2
      ), differences (day, product, accounts, balance, arrears, accrued, paid, earned) as (
        select day, product, accounts, balance, arrears, accrued, 0, 0 from summed
        union all
        select day - 1, product, 0, 0, 0, paid - earned, paid, earned from summed
        union all
        select booked_on, product, 0, 0, 0, 0, interest_paid, interest_earned from ${of('corrections')}
        union all
        select day, product, -accounts, -balance, -arrears, -accrued, -interest_paid, -interest_earned
        from ${of('close_products')}
      )
      select format('%s: the close of %s differs from its positions', day, product)
      from differences where day in (select day from ${of('closes')} where day >= ${firstKeptDay(bank)}) group by day, product
      having (sum(accounts), sum(balance), sum(arrears), sum(accrued), sum(paid), sum(earned)) <> (0, 0, 0, 0, 0, 0)`,
  },
  {
    name: 'closed_postings',
    claim: "each close holds the sums of its day's postings",
    problems: ({ bank, of }) => sql.fragment`
      select format('%s: the close of %s against %s differs from its postings', day, product, ledger_account)
      from ${of('close_ledger')} c full join (
        select booked_on as day, product, ledger_account, count(*) as postings, sum(amount) as amount,
          coalesce(sum(amount) filter (where accrual is not null), 0) as from_accruals
        from ${of('postings')} where booked_on <= (select max(day) from ${of('closes')}) group by 1, 2, 3
      ) p using (day, product, ledger_account)
      where day >= ${asDate(bank.start)} and (c.postings, c.amount, c.from_accruals) is distinct from (p.postings, p.amount, p.from_accruals)`,
  },
  {
    name: 'treasury',
    claim: "each close's net cash, its interest and the accruals brought in follow from the facts",
    problems: ({ bank, of }) => sql.fragment`
      select format('%s: the net cash, its interest or the accruals brought in do not follow', day) from (
        select *, net_cash - lag(net_cash, 1, 0::numeric) over (order by day) as moved from ${of('closes')}
      ) c left join (
        select day, sum(amount) as posted from ${of('close_ledger')} 
        where ledger_account = ${LEDGER.cash} or ledger_account in (
          select key from ${of('settings')} where scope = 'ledger' and value #>> '{}' = 'cash')
        group by 1
      ) l using (day) left join (
        select greatest(first_day, ${asDate(bank.start)} - 1) as day, sum(accrued_in) as brought from ${of('accounts')} group by 1
      ) a using (day)
      where moved <> coalesce(posted, 0) or accrued_in <> coalesce(brought, 0)
        or day >= ${asDate(bank.start)} and treasury_interest <> net_cash * cash_rate * ${dayShare('act/365', bank.start, bank.start)}::numeric`,
  },
];
