-- Up Migration

-- Breaking, since an older build would give back a stored refusal as a success, change accounts without changing the
-- version, and follow a market rate that has been withdrawn.

-- Idempotency keys used to be stored with their quotes. A bank that has such keys looks for both spellings.
alter table bank add column has_quoted_keys boolean not null default false;

update bank set has_quoted_keys = true
where exists (select from requests where key like '"%') or exists (select from events where source like 'key:"%');

-- Finds the accounts that still collect from, or pay out to, one that is to close.
create index accounts_linked on accounts (linked_account) where linked_account is not null;

-- Finds the accounts whose own values follow a rate, against which each change to shared terms is checked.
create index accounts_tracking on accounts (id) where own::text like '%"tracks"%';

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

-- The market rates that have not been withdrawn.
create view publications_standing as
select * from publications p
where (select status from events where id = p.cause_id) is distinct from 'cancelled';

-- What an approved proposal did, and the maker who cancelled an open one.
alter table gates add column effect json, add column cancelled_by text;

create index gates_of_maker on gates (maker, id) where maker is not null;

-- The bank's version, which every transaction that changes its accounts, clock or keys replaces. It is drawn at
-- random, so that a restored bank cannot come to a version that a process remembers from the future that was lost.
create table bank_version (
  singleton boolean primary key default true check (singleton),
  version bigint not null
);

insert into bank_version (version) values (0);

-- Fails unless the bank is still at the version that a batch was decided on, and whatever else it presumed is true.
-- Under a stricter isolation than read committed, the update itself fails if the snapshot is stale.
create function replace_version(decided_on bigint, replacement bigint, is_as_presumed boolean) returns void
language plpgsql set search_path from current as $$
begin
  update bank_version set version = replacement where singleton and version = decided_on and is_as_presumed;
  if not found then
    raise exception 'the bank has changed since this batch was decided' using errcode = 'serialization_failure';
  end if;
end $$;

-- An older build would change accounts and leave the version as it was. Without this, it cannot take the bank's lock.
drop sequence holdings;

-- Whoever starts a day fixes when it ends, so that processes with different zone data agree on midnight.
-- They count only while bounds_of is today, since an older build starts a day without setting them.
alter table clock
  add column bounds_of date,
  add column day_start timestamptz,
  add column day_end timestamptz;
