-- Up Migration

-- A loan with no linked account used to take every instalment as paid. On the wall clock it now waits for the money
-- by default, so each stored loan product is given what it has been doing, from where it was first a loan.
-- This is breaking because an older build would repay an awaited loan with money that never arrived.
insert into settings (cause_id, effective_at, ordinal, decided_at, decided_by, scope, subject, key, value)
select distinct on (subject) cause_id, effective_at, ordinal, decided_at, 'migration', scope, subject, 'collection', '"assumed"'
from settings_standing
where scope = 'product' and key = 'rules' and value #>> '{}' = 'loan@1'
order by subject, effective_at, ordinal, id;
