-- Up Migration

-- Breaking, since `requests` now also keeps refusals, which an older build would give back as successes.

-- Idempotency keys used to be stored with their quotes. A bank that has such keys looks for both spellings.
alter table bank add column has_quoted_keys boolean not null default false;

update bank set has_quoted_keys = true
where exists (select from requests where key like '"%') or exists (select from events where source like 'key:"%');

-- Finds the accounts that still collect from, or pay out to, one that is to close.
create index accounts_linked on accounts (linked_account) where linked_account is not null;

-- Accounts that a service token alone has frozen, and that one may therefore unfreeze.
create table service_freezes (account_id integer primary key);

-- A proposal that may still run is restated in today's words, so that it does what its checker is shown.
alter table gates disable trigger fixed_when_opened;

update gates
set payload = jsonb_set(payload::jsonb, '{input}', (
  select jsonb_object_agg(key, case when key in ('from', 'to') and value = '""' then 'null' else value end)
  from jsonb_each(payload::jsonb -> 'input')))::json
where kind = 'proposal' and decided_at is null and status in ('open', 'resolved')
  and payload ->> 'command' = 'payment' and '' in (payload -> 'input' ->> 'from', payload -> 'input' ->> 'to');

update gates g
set payload = jsonb_set(payload::jsonb, '{input}', (payload::jsonb -> 'input') || case
  when a.linked_account is null then '{"outside": true}' else jsonb_build_object('to', a.linked_account) end)::json
from accounts a
where kind = 'proposal' and decided_at is null and g.status in ('open', 'resolved')
  and payload ->> 'command' = 'closing' and payload -> 'input' -> 'to' is null
  and a.name = payload -> 'changes' -> 0 ->> 'subject';

alter table gates enable trigger fixed_when_opened;
