-- Up Migration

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
