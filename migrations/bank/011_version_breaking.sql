-- Up Migration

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
