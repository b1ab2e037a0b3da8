-- Up Migration

-- A currency's decimals are the bank's own fact, whatever becomes of the ISO 4217 list. These are those that 0.1.0 used.
alter table bank add column decimals smallint check (decimals between 0 and 4);

update bank set decimals = case
  when currency in ('BIF', 'CLP', 'DJF', 'GNF', 'ISK', 'JPY', 'KMF', 'KRW', 'PYG', 'RWF', 'UGX', 'UYI', 'VND', 'VUV',
    'XAF', 'XAG', 'XAU', 'XBA', 'XBB', 'XBC', 'XBD', 'XDR', 'XOF', 'XPD', 'XPF', 'XPT', 'XSU', 'XTS', 'XUA', 'XXX') then 0
  when currency in ('BHD', 'IQD', 'JOD', 'KWD', 'LYD', 'OMR', 'TND') then 3
  when currency in ('CLF', 'UYW') then 4
  else 2 end;

alter table bank alter column decimals set not null;

-- How many event ids the jumps after restores have passed over. An id less this is small enough for an ordinal.
alter table clock add column ids_skipped bigint not null default 0;

-- Each place where the bank has run. A restore or a failover adds one, and the last is the present.
create table locations (
  -- Every id given here is above this. Any that was given in a future that has been lost is below it.
  id_floor bigint primary key,
  -- The feed's horizon on arrival: no posting at or below it was lost.
  postings_kept bigint not null,
  noticed_at timestamptz not null default now(),
  database text not null,
  timeline text not null,
  -- False in another database, which may be only a copy, until someone confirms that it is the bank.
  may_send boolean not null,
  confirmed_by text
);

-- The table's own oid tells when a dump has been restored over the database that it came from.
create function database_identity() returns text language plpgsql stable set search_path from current as $$
begin
  return concat_ws(' ', (pg_control_system()).system_identifier,
    (select oid from pg_database where datname = current_database()), 'locations'::regclass::oid);
end $$;

-- From the name of the log's file, since the control file shows a promotion only at the next checkpoint.
-- Null on a standby, which gives no ids.
create function current_timeline() returns text language sql
return case when not pg_is_in_recovery() then left(pg_walfile_name(pg_current_wal_lsn()), 8) end;

insert into locations (id_floor, postings_kept, database, timeline, may_send)
values (0, 0, database_identity(), current_timeline(), true);

create function has_moved() returns boolean language plpgsql set search_path from current as $$
begin
  return (select timeline <> current_timeline() or database <> database_identity() and current_timeline() is not null
    from locations order by id_floor desc limit 1) is true;
end $$;

create function may_send() returns boolean language plpgsql stable set search_path from current as $$
begin
  return (select may_send and database = database_identity() from locations order by id_floor desc limit 1);
end $$;

-- Takes every id past any that the lost future can have given, and records the new location. The caller has the
-- bank's lock. The floor is the microseconds since 2025, since no bank gives a million ids a second for long.
-- Its cap keeps ids exact in JavaScript, however wrong the clock.
create function record_move(is_same_database boolean) returns void language plpgsql
set search_path from current as $$
declare
  sequences regclass[];
  last_id bigint;
  new_floor bigint;
begin
  select array_agg(format('%I.%I', schemaname, sequencename)::regclass), max(last_value) into sequences, last_id
  from pg_sequences where schemaname = current_schema() and data_type = 'bigint'::regtype and sequencename like '%\_id\_seq';
  -- The margin is for a sweep that is taking ids meanwhile.
  new_floor := greatest(last_id + 1000000,
    least(extract(epoch from clock_timestamp() - timestamptz '2025-01-01 00:00Z') * 1000000, 2 ^ 52)::bigint);
  perform setval(sequence, new_floor) from unnest(sequences) sequence;

  -- From the rows and not the sequence, which keeps the jump of a transaction that was rolled back.
  update clock set ids_skipped = ids_skipped + new_floor
    - greatest((select max(id) from events), (select max(id_floor) from locations));

  -- Confirming a copy that has sent nothing casts no doubt on what it has queued since it was restored.
  if has_moved() or may_send() then
    update outbox set state = 'in_doubt', error = 'It may have been sent before the restore or failover'
    where state = 'queued' and once and not (select inert from bank);
  end if;

  insert into locations (id_floor, postings_kept, database, timeline, may_send)
  values (new_floor, coalesce((select id from postings_horizon), 0), database_identity(), current_timeline(),
    is_same_database and may_send());
end $$;

-- Called before ids are taken, within a statement that is sent anyway. Returns the clock's ids_skipped.
create function notice_move(lock_class integer, bank_id integer) returns bigint language plpgsql
set search_path from current as $$
begin
  if has_moved() then
    perform pg_advisory_xact_lock(lock_class, bank_id);
    if has_moved() then
      perform record_move(true);
    end if;
  end if;
  return (select ids_skipped from clock where singleton);
end $$;

-- Stops work that was read before a move from being stored after it. True, if it returns.
create function assert_unmoved(skipped bigint) returns boolean language plpgsql set search_path from current as $$
begin
  if has_moved() or skipped <> (select ids_skipped from clock where singleton) then
    raise exception 'the database was restored or failed over during this work' using errcode = 'serialization_failure';
  end if;
  return true;
end $$;
