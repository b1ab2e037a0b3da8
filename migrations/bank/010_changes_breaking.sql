-- Up Migration

-- Breaking, since an older build would open and close accounts without announcing it.

-- The changes that no posting shows. They take their ids from the postings' sequence, so that the two tables read as
-- one feed, with one cursor and one horizon.
create table announcements (
  id bigint primary key default nextval('postings_id_seq'),
  -- Null for a round's gate.
  cause_id bigint,
  at timestamptz not null,
  type text collate "C" not null,
  account text collate "C",
  data json not null,
  -- Where the same work may be done twice, what refuses the second.
  source text collate "C"
);

create unique index announcements_source on announcements (source) where source is not null;

-- A value date asks when an account ceased to be pending.
create index announcements_of_status on announcements (account) where type = 'account.status_changed';

-- In a fork: the last id that copying its source used. Its changes are those that follow.
create table changes_start (
  singleton boolean primary key default true check (singleton),
  id bigint not null
);

-- A gate's title and payload may name a customer, so neither is announced.
create function announce_gate() returns trigger language plpgsql
set search_path from current set enable_seqscan = off as $$
declare
  gate gates;
begin
  if tg_table_name = 'resolutions' then
    select * into gate from gates where id = new.gate_id;
    insert into announcements (cause_id, at, type, account, data)
    values (gate.cause_id, new.at, 'gate.resolved', nullif(gate.account, ''),
      json_build_object('gate', gate.id, 'kind', gate.kind, 'intent', new.intent, 'resolved_by', new.resolved_by));
    return null;
  end if;
  if tg_op = 'INSERT' then
    insert into announcements (cause_id, at, type, account, data)
    values (new.cause_id, new.opened_at, 'gate.opened', nullif(new.account, ''),
      json_build_object('gate', new.id, 'kind', new.kind));
  end if;
  if new.status in ('withdrawn', 'superseded') then
    insert into announcements (cause_id, at, type, account, data)
    values (new.cause_id, coalesce(new.closed_at, new.opened_at), 'gate.withdrawn', nullif(new.account, ''),
      json_build_object('gate', new.id, 'kind', new.kind, 'status', new.status));
  end if;
  return null;
end $$;

create trigger announce_opening after insert on gates for each row execute function announce_gate();
create trigger announce_withdrawal after update of status on gates for each row when (old.status = 'open')
execute function announce_gate();
create trigger announce after insert on resolutions for each row execute function announce_gate();

-- How far each endpoint that has `types` has got through the changes. Instants are on the wall.
create table subscriptions (
  endpoint text collate "C" primary key,
  types text[] not null,
  -- Every change up to this one has been delivered, or is in `deliveries`. Null once the endpoint has been removed.
  cursor bigint,
  -- The `after` that the endpoint's configuration last gave, so that each is followed once.
  given_after bigint,
  -- Counts the turns that workers have taken at sending. Only the latest may store what it did.
  turn bigint not null default 0,
  -- When a turn that has not reported is given up.
  leased_until timestamptz not null default '-infinity',
  -- When a worker last found nothing left to send.
  caught_up_at timestamptz not null default now()
);

-- The changes behind an endpoint's cursor that have not been delivered. One that goes at the first attempt has no row.
create table deliveries (
  endpoint text collate "C" not null,
  change_id bigint not null,
  -- Those that it concerns, each of whose later changes wait for it.
  accounts text[] not null,
  state text not null check (state in ('queued', 'failed', 'discarded')),
  attempts integer not null,
  due_at timestamptz not null,
  error text,
  -- The last person to redeliver or discard it.
  handled_by text,
  primary key (endpoint, change_id)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

create trigger append_only before update or delete or truncate on announcements execute function refuse_change();

-- A failed gate that someone has given up. The constraint also stops an earlier build from retrying one.
alter table gates
  add column given_up_by text,
  -- On the wall.
  add column given_up_at timestamptz,
  add constraint gates_given_up_only_if_failed check (given_up_by is null or outcome is not distinct from 'failed');

-- What each endpoint has asked of its sender. Both instants are on the wall.
create table outbox_endpoints (
  endpoint text collate "C" primary key,
  paused_until timestamptz not null,
  -- When it answered 410. Null while it is enabled.
  disabled_at timestamptz
);

-- What tells this bank's messages from any other bank's. It is taken from the registry, so that two copies of one
-- dump agree on it even if each is migrated separately.
create table outbox_sender (
  singleton boolean primary key default true check (singleton),
  identity text not null
);

insert into outbox_sender (identity)
select coalesce(
  (select id || ' ' || extract(epoch from created_at) from daybook.banks where 'daybook_bank_' || id = current_schema()),
  gen_random_uuid()::text);

-- A message's id is a hash of what it says and why, so a restored bank that makes it again gives it the same id.
-- The cause is named by its source, which is unique and outlasts a restore. A command sent with no key has no
-- source, and is named by its id and instant.
create function name_message() returns trigger language plpgsql
set search_path from current set enable_seqscan = off as $$
begin
  new.webhook_id := encode(substr(sha256(convert_to(json_build_array(
    (select identity from outbox_sender where singleton),
    coalesce(
      (select coalesce(source, id || ' ' || extract(epoch from at)) from events where id = new.cause_id),
      new.cause_id::text),
    new.account, new.step, new.endpoint, new.type, new.data::text
  )::text, 'UTF8')), 1, 16), 'hex');
  return new;
end $$;

alter table outbox alter column webhook_id drop default;

create trigger named before insert on outbox for each row when (new.webhook_id is null)
execute function name_message();
