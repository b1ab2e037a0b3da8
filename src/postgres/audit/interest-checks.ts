/** That interest follows from what each posting and position recorded. */

import { sql } from 'slonik';
import { INTEREST_CORRECTION } from '../../core/batch/value-dates/correction.js';
import { arrayOf } from '../driver/columns.js';
import { MINOR_UNIT } from '../../values/money/accrual.js';
import { BUILT_IN } from '../../rules/catalogue.js';
import { versionName } from '../../rules/product.js';
import type { Check } from './check.js';

const POSTED: Check = {
  name: 'interest',
  claim: 'each interest posting is its recorded accrual, rounded as it says',
  problems: ({ of, nameOf }) => sql.fragment`
    select format('posting %s of %s is not its accrual, rounded', id, ${nameOf('account_id')}) from (
      select *, div(accrual, unit) as whole, 2 * abs(mod(accrual, unit)) - unit as past_half
      from (select *, ${MINOR_UNIT}::numeric as unit from ${of('postings')} where accrual is not null) p
    ) p
    where amount <> whole + case
      when rounding = 'half_even' and (past_half > 0 or (past_half = 0 and mod(whole, 2) <> 0)) then sign(accrual)
      else 0 end`,
};

/** A plugin may accrue at other times than the day's end, and that leaves no record to check. */
const CARRIED: Check = {
  name: 'accruals',
  claim: "on built-in rules, each accrual is the day before's plus its interest, less what was posted",
  isDaily: true,
  problems: ({ of }) => sql.fragment`
    select format('%s has an accrual on %s that does not follow from the day before', name, day) from (
      select account_id, day, earned, accrued, lag(accrued) over (partition by account_id order by day) as before
      from ${of('positions')}
    ) p join ${of('accounts')} a on a.id = account_id left join (
      select account_id, booked_on as day, sum(amount) as posted, count(*) as postings
      from ${of('postings')} where accrual is not null group by 1, 2
    ) interest using (account_id, day) left join (
      select account_id, booked_on as day, sum(accrued + posted * ${MINOR_UNIT}::numeric) as corrected
      from ${of('corrections')} group by 1, 2
    ) corrections using (account_id, day)
    where rules = any (${arrayOf('text', BUILT_IN.map(versionName))})
      -- Each posting may drop a fraction, and so may one that came to nothing.
      and abs(coalesce(before + earned, case when day = first_day then accrued_in end) + coalesce(corrected, 0) - accrued
        - coalesce(posted, 0) * ${MINOR_UNIT}::numeric) >= (coalesce(postings, 0) + 1) * ${MINOR_UNIT}::numeric`,
};

const CORRECTED: Check = {
  name: 'corrections',
  claim: 'each value date has its correction, and each correction its posting of interest',
  problems: ({ of, nameOf }) => sql.fragment`
    select format('event %s has a value date for %s that does not match its correction', cause_id, ${nameOf('account_id')})
    from ${of('corrections')} c full join (
      select cause_id, account_id, min(value_date) as value_date,
        coalesce(sum(amount) filter (where accrual is not null), 0) as posted
      from ${of('postings')} where event_id = cause_id and (step = ${INTEREST_CORRECTION}
        or (value_date < booked_on and step ~ '^(payment|reversal|adjustment)([.][0-9]+)?$'
          and (select kind from ${of('events')} where id = cause_id) in ('payment', 'reversal', 'adjustment')))
      group by 1, 2
    ) p using (cause_id, account_id)
    where (c.value_date, c.posted) is distinct from (p.value_date, p.posted)`,
};

export const INTEREST_CHECKS: readonly Check[] = [POSTED, CARRIED, CORRECTED];
