SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA daybook;
CREATE SCHEMA daybook_bank_1;
CREATE SCHEMA daybook_bank_2;
CREATE SCHEMA daybook_bank_4;
CREATE SCHEMA daybook_bank_5;
CREATE SCHEMA daybook_bank_6;
CREATE SCHEMA daybook_jobs;
CREATE DOMAIN daybook_bank_1.account_status AS text
	CONSTRAINT account_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'open'::text, 'restricted'::text, 'closed'::text])));
CREATE DOMAIN daybook_bank_2.account_status AS text
	CONSTRAINT account_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'open'::text, 'restricted'::text, 'closed'::text])));
CREATE DOMAIN daybook_bank_4.account_status AS text
	CONSTRAINT account_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'open'::text, 'restricted'::text, 'closed'::text])));
CREATE DOMAIN daybook_bank_5.account_status AS text
	CONSTRAINT account_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'open'::text, 'restricted'::text, 'closed'::text])));
CREATE DOMAIN daybook_bank_6.account_status AS text
	CONSTRAINT account_status_check CHECK ((VALUE = ANY (ARRAY['pending'::text, 'open'::text, 'restricted'::text, 'closed'::text])));
CREATE TYPE daybook_jobs.job_state AS ENUM (
    'created',
    'retry',
    'active',
    'completed',
    'cancelled',
    'failed'
);
CREATE FUNCTION daybook_bank_1.cancel_continuations(accounts text[], steps text[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
declare
  roots bigint[];
begin
  with cancelled as (
    update daybook_bank_1.events set status = 'cancelled', done_at = now()
    where id = any (array(
      select parked.id from unnest(accounts, steps) wanted (account, step), lateral (
        select id from daybook_bank_1.events
        where account = wanted.account and parent_id is not null and status in ('pending', 'waiting')
          and workflow is null
          and (wanted.step is null or kind = 'continuation' and starts_with(step || '.', wanted.step || '.'))
        offset 0
      ) parked
    ))
    returning root_id
  )
  select coalesce(array_agg(distinct root_id), '{}') into roots from cancelled;
  return roots;
end $$;
CREATE PROCEDURE daybook_bank_1.commit_accounts(IN commit_each boolean, IN alone boolean, IN cause bigint, IN event bigint, IN instant timestamp with time zone, IN today date, IN change_ordinal bigint, IN follows boolean[], IN is_followed boolean[], IN ids integer[], IN usual_product text, IN products text[], IN balances bigint[], IN usual_overdue bigint, IN overdue bigint[], IN accruals numeric[], IN earnings numeric[], IN states text[], IN versions integer[], IN new_rules text[], IN usual_step text, IN posting_steps text[], IN posting_amounts bigint[], IN posting_balances bigint[], IN usual_value_date integer, IN posting_value_dates integer[], IN usual_ledger_account text, IN posting_ledger_accounts text[], IN usual_rules text, IN posting_rules text[], IN posting_accruals numeric[], IN usual_rounding text, IN posting_roundings text[], IN posting_rates bigint[], IN posting_bases json[], IN cancel_accounts text[], IN cancel_steps text[], IN park_accounts text[], IN park_instants bigint[], IN park_ordinals bigint[], IN park_steps text[], IN park_data json[], IN park_depths smallint[], IN park_statuses text[])
    LANGUAGE plpgsql
    AS $$
declare
  line record;
begin
  -- Each commit discards every compiled expression, so whatever can be is worked out in this one query.
  for line in
    select *, is_short and amount is null as is_position_only, commit_each and has_more is null as commits,
      coalesce(own_product, usual_product) as product, coalesce(own_arrears, usual_overdue) as arrears,
      coalesce(own_step, usual_step) as step, coalesce(own_rules, usual_rules) as rules,
      coalesce(own_ledger_account, usual_ledger_account) as ledger_account,
      date '1970-01-01' + coalesce(own_value_date, usual_value_date) as value_date,
      case when accrual is not null then coalesce(own_rounding, usual_rounding) end as rounding
    from (
      -- In a `from` list, each array would first be copied to a store of its own.
      select unnest(follows) as follows_fact, unnest(is_followed) as has_more,
        unnest(ids) as id, unnest(products) as own_product, unnest(balances) as balance, unnest(overdue) as own_arrears,
        unnest(accruals) as accrued, unnest(earnings) as earned, unnest(states) as state,
        unnest(versions) as version, unnest(new_rules) as next_rules,
        unnest(posting_steps) as own_step, unnest(posting_amounts) as amount, unnest(posting_balances) as balance_after,
        unnest(posting_value_dates) as own_value_date, unnest(posting_ledger_accounts) as own_ledger_account,
        unnest(posting_rules) as own_rules, unnest(posting_accruals) as accrual,
        unnest(posting_roundings) as own_rounding, unnest(posting_rates) as rate, unnest(posting_bases) as basis,
        unnest(cancel_accounts) as cancel_account, unnest(cancel_steps) as cancel_step,
        unnest(park_accounts) as park_account, unnest(park_instants) as park_instant,
        unnest(park_ordinals) as park_ordinal, unnest(park_steps) as park_step, unnest(park_data) as data,
        unnest(park_depths) as depth, unnest(park_statuses) as status
    ) given, lateral (
      select alone and coalesce(follows_fact, has_more) is null and coalesce(cancel_account, park_account) is null
    ) shape (is_short)
  loop
    -- Most accounts take one of these two ways, which cost a quarter less than the general one below.
    if line.is_position_only then
      
  insert into daybook_bank_1.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    elsif line.is_short then
      with posting as (
  insert into daybook_bank_1.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
) 
  insert into daybook_bank_1.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    end if;
    if line.follows_fact is null and change_ordinal is null then
      
  insert into daybook_bank_1.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
 on conflict do nothing;
    elsif line.follows_fact is null then
      if line.version is not null then
        -- The row exists. An upsert goes straight to its partition, where an update would lock every one.
        insert into daybook_bank_1.positions as p (day, account_id, product, balance, arrears, accrued, state)
        values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.state)
        on conflict (day, account_id) do update
        set balance = line.balance, arrears = line.arrears, accrued = line.accrued, state = line.state,
          version = p.version + 1
        where p.version = line.version;
      end if;
      if line.version is null or found then
        update daybook_bank_1.accounts set applied_at = instant, applied_ordinal = change_ordinal, rules = line.next_rules
        where id = line.id and (applied_at, applied_ordinal) < (instant, change_ordinal);
      end if;
    end if;
    -- Until the next fact, `found` says whether this one was new.
    if found and line.amount is not null then
      
  insert into daybook_bank_1.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
;
    elsif found and coalesce(line.cancel_account, line.park_account) is not null then
      if line.cancel_account is not null then
        perform daybook_bank_1.settle_roots(daybook_bank_1.cancel_continuations(array[line.cancel_account], array[line.cancel_step]));
      else
        insert into daybook_bank_1.events (kind, raised_by, root_id, parent_id, account, at, ordinal, step, data, depth, status)
        values ('continuation', 'rules', cause, event, line.park_account,
          timezone('UTC', timestamp 'epoch' + line.park_instant * interval '1 millisecond'), line.park_ordinal,
          line.park_step, line.data, line.depth, line.status);
      end if;
    end if;
    if line.commits then
      commit;
    end if;
  end loop;
end $$;
CREATE FUNCTION daybook_bank_1.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  raise exception '% is append-only', tg_table_name using errcode = 'restrict_violation';
end $$;
CREATE FUNCTION daybook_bank_1.settle_roots(roots bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
begin
  perform from daybook_bank_1.events where id = any (roots) order by id for no key update;
  update daybook_bank_1.events root set status = 'done', done_at = now()
  where id = any (roots) and status = 'waiting' and (
    select true from daybook_bank_1.events
    where root_id = root.id and root_id <> id and status in ('pending', 'waiting') limit 1
  ) is null;
end $$;
CREATE FUNCTION daybook_bank_2.cancel_continuations(accounts text[], steps text[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
declare
  roots bigint[];
begin
  with cancelled as (
    update daybook_bank_2.events set status = 'cancelled', done_at = now()
    where id = any (array(
      select parked.id from unnest(accounts, steps) wanted (account, step), lateral (
        select id from daybook_bank_2.events
        where account = wanted.account and parent_id is not null and status in ('pending', 'waiting')
          and workflow is null
          and (wanted.step is null or kind = 'continuation' and starts_with(step || '.', wanted.step || '.'))
        offset 0
      ) parked
    ))
    returning root_id
  )
  select coalesce(array_agg(distinct root_id), '{}') into roots from cancelled;
  return roots;
end $$;
CREATE PROCEDURE daybook_bank_2.commit_accounts(IN commit_each boolean, IN alone boolean, IN cause bigint, IN event bigint, IN instant timestamp with time zone, IN today date, IN change_ordinal bigint, IN follows boolean[], IN is_followed boolean[], IN ids integer[], IN usual_product text, IN products text[], IN balances bigint[], IN usual_overdue bigint, IN overdue bigint[], IN accruals numeric[], IN earnings numeric[], IN states text[], IN versions integer[], IN new_rules text[], IN usual_step text, IN posting_steps text[], IN posting_amounts bigint[], IN posting_balances bigint[], IN usual_value_date integer, IN posting_value_dates integer[], IN usual_ledger_account text, IN posting_ledger_accounts text[], IN usual_rules text, IN posting_rules text[], IN posting_accruals numeric[], IN usual_rounding text, IN posting_roundings text[], IN posting_rates bigint[], IN posting_bases json[], IN cancel_accounts text[], IN cancel_steps text[], IN park_accounts text[], IN park_instants bigint[], IN park_ordinals bigint[], IN park_steps text[], IN park_data json[], IN park_depths smallint[], IN park_statuses text[])
    LANGUAGE plpgsql
    AS $$
declare
  line record;
begin
  -- Each commit discards every compiled expression, so whatever can be is worked out in this one query.
  for line in
    select *, is_short and amount is null as is_position_only, commit_each and has_more is null as commits,
      coalesce(own_product, usual_product) as product, coalesce(own_arrears, usual_overdue) as arrears,
      coalesce(own_step, usual_step) as step, coalesce(own_rules, usual_rules) as rules,
      coalesce(own_ledger_account, usual_ledger_account) as ledger_account,
      date '1970-01-01' + coalesce(own_value_date, usual_value_date) as value_date,
      case when accrual is not null then coalesce(own_rounding, usual_rounding) end as rounding
    from (
      -- In a `from` list, each array would first be copied to a store of its own.
      select unnest(follows) as follows_fact, unnest(is_followed) as has_more,
        unnest(ids) as id, unnest(products) as own_product, unnest(balances) as balance, unnest(overdue) as own_arrears,
        unnest(accruals) as accrued, unnest(earnings) as earned, unnest(states) as state,
        unnest(versions) as version, unnest(new_rules) as next_rules,
        unnest(posting_steps) as own_step, unnest(posting_amounts) as amount, unnest(posting_balances) as balance_after,
        unnest(posting_value_dates) as own_value_date, unnest(posting_ledger_accounts) as own_ledger_account,
        unnest(posting_rules) as own_rules, unnest(posting_accruals) as accrual,
        unnest(posting_roundings) as own_rounding, unnest(posting_rates) as rate, unnest(posting_bases) as basis,
        unnest(cancel_accounts) as cancel_account, unnest(cancel_steps) as cancel_step,
        unnest(park_accounts) as park_account, unnest(park_instants) as park_instant,
        unnest(park_ordinals) as park_ordinal, unnest(park_steps) as park_step, unnest(park_data) as data,
        unnest(park_depths) as depth, unnest(park_statuses) as status
    ) given, lateral (
      select alone and coalesce(follows_fact, has_more) is null and coalesce(cancel_account, park_account) is null
    ) shape (is_short)
  loop
    -- Most accounts take one of these two ways, which cost a quarter less than the general one below.
    if line.is_position_only then
      
  insert into daybook_bank_2.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    elsif line.is_short then
      with posting as (
  insert into daybook_bank_2.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
) 
  insert into daybook_bank_2.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    end if;
    if line.follows_fact is null and change_ordinal is null then
      
  insert into daybook_bank_2.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
 on conflict do nothing;
    elsif line.follows_fact is null then
      if line.version is not null then
        -- The row exists. An upsert goes straight to its partition, where an update would lock every one.
        insert into daybook_bank_2.positions as p (day, account_id, product, balance, arrears, accrued, state)
        values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.state)
        on conflict (day, account_id) do update
        set balance = line.balance, arrears = line.arrears, accrued = line.accrued, state = line.state,
          version = p.version + 1
        where p.version = line.version;
      end if;
      if line.version is null or found then
        update daybook_bank_2.accounts set applied_at = instant, applied_ordinal = change_ordinal, rules = line.next_rules
        where id = line.id and (applied_at, applied_ordinal) < (instant, change_ordinal);
      end if;
    end if;
    -- Until the next fact, `found` says whether this one was new.
    if found and line.amount is not null then
      
  insert into daybook_bank_2.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
;
    elsif found and coalesce(line.cancel_account, line.park_account) is not null then
      if line.cancel_account is not null then
        perform daybook_bank_2.settle_roots(daybook_bank_2.cancel_continuations(array[line.cancel_account], array[line.cancel_step]));
      else
        insert into daybook_bank_2.events (kind, raised_by, root_id, parent_id, account, at, ordinal, step, data, depth, status)
        values ('continuation', 'rules', cause, event, line.park_account,
          timezone('UTC', timestamp 'epoch' + line.park_instant * interval '1 millisecond'), line.park_ordinal,
          line.park_step, line.data, line.depth, line.status);
      end if;
    end if;
    if line.commits then
      commit;
    end if;
  end loop;
end $$;
CREATE FUNCTION daybook_bank_2.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  raise exception '% is append-only', tg_table_name using errcode = 'restrict_violation';
end $$;
CREATE FUNCTION daybook_bank_2.settle_roots(roots bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
begin
  perform from daybook_bank_2.events where id = any (roots) order by id for no key update;
  update daybook_bank_2.events root set status = 'done', done_at = now()
  where id = any (roots) and status = 'waiting' and (
    select true from daybook_bank_2.events
    where root_id = root.id and root_id <> id and status in ('pending', 'waiting') limit 1
  ) is null;
end $$;
CREATE FUNCTION daybook_bank_4.cancel_continuations(accounts text[], steps text[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
declare
  roots bigint[];
begin
  with cancelled as (
    update daybook_bank_4.events set status = 'cancelled', done_at = now()
    where id = any (array(
      select parked.id from unnest(accounts, steps) wanted (account, step), lateral (
        select id from daybook_bank_4.events
        where account = wanted.account and parent_id is not null and status in ('pending', 'waiting')
          and workflow is null
          and (wanted.step is null or kind = 'continuation' and starts_with(step || '.', wanted.step || '.'))
        offset 0
      ) parked
    ))
    returning root_id
  )
  select coalesce(array_agg(distinct root_id), '{}') into roots from cancelled;
  return roots;
end $$;
CREATE PROCEDURE daybook_bank_4.commit_accounts(IN commit_each boolean, IN alone boolean, IN cause bigint, IN event bigint, IN instant timestamp with time zone, IN today date, IN change_ordinal bigint, IN follows boolean[], IN is_followed boolean[], IN ids integer[], IN usual_product text, IN products text[], IN balances bigint[], IN usual_overdue bigint, IN overdue bigint[], IN accruals numeric[], IN earnings numeric[], IN states text[], IN versions integer[], IN new_rules text[], IN usual_step text, IN posting_steps text[], IN posting_amounts bigint[], IN posting_balances bigint[], IN usual_value_date integer, IN posting_value_dates integer[], IN usual_ledger_account text, IN posting_ledger_accounts text[], IN usual_rules text, IN posting_rules text[], IN posting_accruals numeric[], IN usual_rounding text, IN posting_roundings text[], IN posting_rates bigint[], IN posting_bases json[], IN cancel_accounts text[], IN cancel_steps text[], IN park_accounts text[], IN park_instants bigint[], IN park_ordinals bigint[], IN park_steps text[], IN park_data json[], IN park_depths smallint[], IN park_statuses text[])
    LANGUAGE plpgsql
    AS $$
declare
  line record;
begin
  -- Each commit discards every compiled expression, so whatever can be is worked out in this one query.
  for line in
    select *, is_short and amount is null as is_position_only, commit_each and has_more is null as commits,
      coalesce(own_product, usual_product) as product, coalesce(own_arrears, usual_overdue) as arrears,
      coalesce(own_step, usual_step) as step, coalesce(own_rules, usual_rules) as rules,
      coalesce(own_ledger_account, usual_ledger_account) as ledger_account,
      date '1970-01-01' + coalesce(own_value_date, usual_value_date) as value_date,
      case when accrual is not null then coalesce(own_rounding, usual_rounding) end as rounding
    from (
      -- In a `from` list, each array would first be copied to a store of its own.
      select unnest(follows) as follows_fact, unnest(is_followed) as has_more,
        unnest(ids) as id, unnest(products) as own_product, unnest(balances) as balance, unnest(overdue) as own_arrears,
        unnest(accruals) as accrued, unnest(earnings) as earned, unnest(states) as state,
        unnest(versions) as version, unnest(new_rules) as next_rules,
        unnest(posting_steps) as own_step, unnest(posting_amounts) as amount, unnest(posting_balances) as balance_after,
        unnest(posting_value_dates) as own_value_date, unnest(posting_ledger_accounts) as own_ledger_account,
        unnest(posting_rules) as own_rules, unnest(posting_accruals) as accrual,
        unnest(posting_roundings) as own_rounding, unnest(posting_rates) as rate, unnest(posting_bases) as basis,
        unnest(cancel_accounts) as cancel_account, unnest(cancel_steps) as cancel_step,
        unnest(park_accounts) as park_account, unnest(park_instants) as park_instant,
        unnest(park_ordinals) as park_ordinal, unnest(park_steps) as park_step, unnest(park_data) as data,
        unnest(park_depths) as depth, unnest(park_statuses) as status
    ) given, lateral (
      select alone and coalesce(follows_fact, has_more) is null and coalesce(cancel_account, park_account) is null
    ) shape (is_short)
  loop
    -- Most accounts take one of these two ways, which cost a quarter less than the general one below.
    if line.is_position_only then
      
  insert into daybook_bank_4.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    elsif line.is_short then
      with posting as (
  insert into daybook_bank_4.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
) 
  insert into daybook_bank_4.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    end if;
    if line.follows_fact is null and change_ordinal is null then
      
  insert into daybook_bank_4.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
 on conflict do nothing;
    elsif line.follows_fact is null then
      if line.version is not null then
        -- The row exists. An upsert goes straight to its partition, where an update would lock every one.
        insert into daybook_bank_4.positions as p (day, account_id, product, balance, arrears, accrued, state)
        values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.state)
        on conflict (day, account_id) do update
        set balance = line.balance, arrears = line.arrears, accrued = line.accrued, state = line.state,
          version = p.version + 1
        where p.version = line.version;
      end if;
      if line.version is null or found then
        update daybook_bank_4.accounts set applied_at = instant, applied_ordinal = change_ordinal, rules = line.next_rules
        where id = line.id and (applied_at, applied_ordinal) < (instant, change_ordinal);
      end if;
    end if;
    -- Until the next fact, `found` says whether this one was new.
    if found and line.amount is not null then
      
  insert into daybook_bank_4.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
;
    elsif found and coalesce(line.cancel_account, line.park_account) is not null then
      if line.cancel_account is not null then
        perform daybook_bank_4.settle_roots(daybook_bank_4.cancel_continuations(array[line.cancel_account], array[line.cancel_step]));
      else
        insert into daybook_bank_4.events (kind, raised_by, root_id, parent_id, account, at, ordinal, step, data, depth, status)
        values ('continuation', 'rules', cause, event, line.park_account,
          timezone('UTC', timestamp 'epoch' + line.park_instant * interval '1 millisecond'), line.park_ordinal,
          line.park_step, line.data, line.depth, line.status);
      end if;
    end if;
    if line.commits then
      commit;
    end if;
  end loop;
end $$;
CREATE FUNCTION daybook_bank_4.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  raise exception '% is append-only', tg_table_name using errcode = 'restrict_violation';
end $$;
CREATE FUNCTION daybook_bank_4.settle_roots(roots bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
begin
  perform from daybook_bank_4.events where id = any (roots) order by id for no key update;
  update daybook_bank_4.events root set status = 'done', done_at = now()
  where id = any (roots) and status = 'waiting' and (
    select true from daybook_bank_4.events
    where root_id = root.id and root_id <> id and status in ('pending', 'waiting') limit 1
  ) is null;
end $$;
CREATE FUNCTION daybook_bank_5.cancel_continuations(accounts text[], steps text[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
declare
  roots bigint[];
begin
  with cancelled as (
    update daybook_bank_5.events set status = 'cancelled', done_at = now()
    where id = any (array(
      select parked.id from unnest(accounts, steps) wanted (account, step), lateral (
        select id from daybook_bank_5.events
        where account = wanted.account and parent_id is not null and status in ('pending', 'waiting')
          and workflow is null
          and (wanted.step is null or kind = 'continuation' and starts_with(step || '.', wanted.step || '.'))
        offset 0
      ) parked
    ))
    returning root_id
  )
  select coalesce(array_agg(distinct root_id), '{}') into roots from cancelled;
  return roots;
end $$;
CREATE PROCEDURE daybook_bank_5.commit_accounts(IN commit_each boolean, IN alone boolean, IN cause bigint, IN event bigint, IN instant timestamp with time zone, IN today date, IN change_ordinal bigint, IN follows boolean[], IN is_followed boolean[], IN ids integer[], IN usual_product text, IN products text[], IN balances bigint[], IN usual_overdue bigint, IN overdue bigint[], IN accruals numeric[], IN earnings numeric[], IN states text[], IN versions integer[], IN new_rules text[], IN usual_step text, IN posting_steps text[], IN posting_amounts bigint[], IN posting_balances bigint[], IN usual_value_date integer, IN posting_value_dates integer[], IN usual_ledger_account text, IN posting_ledger_accounts text[], IN usual_rules text, IN posting_rules text[], IN posting_accruals numeric[], IN usual_rounding text, IN posting_roundings text[], IN posting_rates bigint[], IN posting_bases json[], IN cancel_accounts text[], IN cancel_steps text[], IN park_accounts text[], IN park_instants bigint[], IN park_ordinals bigint[], IN park_steps text[], IN park_data json[], IN park_depths smallint[], IN park_statuses text[])
    LANGUAGE plpgsql
    AS $$
declare
  line record;
begin
  -- Each commit discards every compiled expression, so whatever can be is worked out in this one query.
  for line in
    select *, is_short and amount is null as is_position_only, commit_each and has_more is null as commits,
      coalesce(own_product, usual_product) as product, coalesce(own_arrears, usual_overdue) as arrears,
      coalesce(own_step, usual_step) as step, coalesce(own_rules, usual_rules) as rules,
      coalesce(own_ledger_account, usual_ledger_account) as ledger_account,
      date '1970-01-01' + coalesce(own_value_date, usual_value_date) as value_date,
      case when accrual is not null then coalesce(own_rounding, usual_rounding) end as rounding
    from (
      -- In a `from` list, each array would first be copied to a store of its own.
      select unnest(follows) as follows_fact, unnest(is_followed) as has_more,
        unnest(ids) as id, unnest(products) as own_product, unnest(balances) as balance, unnest(overdue) as own_arrears,
        unnest(accruals) as accrued, unnest(earnings) as earned, unnest(states) as state,
        unnest(versions) as version, unnest(new_rules) as next_rules,
        unnest(posting_steps) as own_step, unnest(posting_amounts) as amount, unnest(posting_balances) as balance_after,
        unnest(posting_value_dates) as own_value_date, unnest(posting_ledger_accounts) as own_ledger_account,
        unnest(posting_rules) as own_rules, unnest(posting_accruals) as accrual,
        unnest(posting_roundings) as own_rounding, unnest(posting_rates) as rate, unnest(posting_bases) as basis,
        unnest(cancel_accounts) as cancel_account, unnest(cancel_steps) as cancel_step,
        unnest(park_accounts) as park_account, unnest(park_instants) as park_instant,
        unnest(park_ordinals) as park_ordinal, unnest(park_steps) as park_step, unnest(park_data) as data,
        unnest(park_depths) as depth, unnest(park_statuses) as status
    ) given, lateral (
      select alone and coalesce(follows_fact, has_more) is null and coalesce(cancel_account, park_account) is null
    ) shape (is_short)
  loop
    -- Most accounts take one of these two ways, which cost a quarter less than the general one below.
    if line.is_position_only then
      
  insert into daybook_bank_5.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    elsif line.is_short then
      with posting as (
  insert into daybook_bank_5.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
) 
  insert into daybook_bank_5.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    end if;
    if line.follows_fact is null and change_ordinal is null then
      
  insert into daybook_bank_5.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
 on conflict do nothing;
    elsif line.follows_fact is null then
      if line.version is not null then
        -- The row exists. An upsert goes straight to its partition, where an update would lock every one.
        insert into daybook_bank_5.positions as p (day, account_id, product, balance, arrears, accrued, state)
        values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.state)
        on conflict (day, account_id) do update
        set balance = line.balance, arrears = line.arrears, accrued = line.accrued, state = line.state,
          version = p.version + 1
        where p.version = line.version;
      end if;
      if line.version is null or found then
        update daybook_bank_5.accounts set applied_at = instant, applied_ordinal = change_ordinal, rules = line.next_rules
        where id = line.id and (applied_at, applied_ordinal) < (instant, change_ordinal);
      end if;
    end if;
    -- Until the next fact, `found` says whether this one was new.
    if found and line.amount is not null then
      
  insert into daybook_bank_5.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
;
    elsif found and coalesce(line.cancel_account, line.park_account) is not null then
      if line.cancel_account is not null then
        perform daybook_bank_5.settle_roots(daybook_bank_5.cancel_continuations(array[line.cancel_account], array[line.cancel_step]));
      else
        insert into daybook_bank_5.events (kind, raised_by, root_id, parent_id, account, at, ordinal, step, data, depth, status)
        values ('continuation', 'rules', cause, event, line.park_account,
          timezone('UTC', timestamp 'epoch' + line.park_instant * interval '1 millisecond'), line.park_ordinal,
          line.park_step, line.data, line.depth, line.status);
      end if;
    end if;
    if line.commits then
      commit;
    end if;
  end loop;
end $$;
CREATE FUNCTION daybook_bank_5.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  raise exception '% is append-only', tg_table_name using errcode = 'restrict_violation';
end $$;
CREATE FUNCTION daybook_bank_5.settle_roots(roots bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
begin
  perform from daybook_bank_5.events where id = any (roots) order by id for no key update;
  update daybook_bank_5.events root set status = 'done', done_at = now()
  where id = any (roots) and status = 'waiting' and (
    select true from daybook_bank_5.events
    where root_id = root.id and root_id <> id and status in ('pending', 'waiting') limit 1
  ) is null;
end $$;
CREATE FUNCTION daybook_bank_6.cancel_continuations(accounts text[], steps text[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
declare
  roots bigint[];
begin
  with cancelled as (
    update daybook_bank_6.events set status = 'cancelled', done_at = now()
    where id = any (array(
      select parked.id from unnest(accounts, steps) wanted (account, step), lateral (
        select id from daybook_bank_6.events
        where account = wanted.account and parent_id is not null and status in ('pending', 'waiting')
          and workflow is null
          and (wanted.step is null or kind = 'continuation' and starts_with(step || '.', wanted.step || '.'))
        offset 0
      ) parked
    ))
    returning root_id
  )
  select coalesce(array_agg(distinct root_id), '{}') into roots from cancelled;
  return roots;
end $$;
CREATE PROCEDURE daybook_bank_6.commit_accounts(IN commit_each boolean, IN alone boolean, IN cause bigint, IN event bigint, IN instant timestamp with time zone, IN today date, IN change_ordinal bigint, IN follows boolean[], IN is_followed boolean[], IN ids integer[], IN usual_product text, IN products text[], IN balances bigint[], IN usual_overdue bigint, IN overdue bigint[], IN accruals numeric[], IN earnings numeric[], IN states text[], IN versions integer[], IN new_rules text[], IN usual_step text, IN posting_steps text[], IN posting_amounts bigint[], IN posting_balances bigint[], IN usual_value_date integer, IN posting_value_dates integer[], IN usual_ledger_account text, IN posting_ledger_accounts text[], IN usual_rules text, IN posting_rules text[], IN posting_accruals numeric[], IN usual_rounding text, IN posting_roundings text[], IN posting_rates bigint[], IN posting_bases json[], IN cancel_accounts text[], IN cancel_steps text[], IN park_accounts text[], IN park_instants bigint[], IN park_ordinals bigint[], IN park_steps text[], IN park_data json[], IN park_depths smallint[], IN park_statuses text[])
    LANGUAGE plpgsql
    AS $$
declare
  line record;
begin
  -- Each commit discards every compiled expression, so whatever can be is worked out in this one query.
  for line in
    select *, is_short and amount is null as is_position_only, commit_each and has_more is null as commits,
      coalesce(own_product, usual_product) as product, coalesce(own_arrears, usual_overdue) as arrears,
      coalesce(own_step, usual_step) as step, coalesce(own_rules, usual_rules) as rules,
      coalesce(own_ledger_account, usual_ledger_account) as ledger_account,
      date '1970-01-01' + coalesce(own_value_date, usual_value_date) as value_date,
      case when accrual is not null then coalesce(own_rounding, usual_rounding) end as rounding
    from (
      -- In a `from` list, each array would first be copied to a store of its own.
      select unnest(follows) as follows_fact, unnest(is_followed) as has_more,
        unnest(ids) as id, unnest(products) as own_product, unnest(balances) as balance, unnest(overdue) as own_arrears,
        unnest(accruals) as accrued, unnest(earnings) as earned, unnest(states) as state,
        unnest(versions) as version, unnest(new_rules) as next_rules,
        unnest(posting_steps) as own_step, unnest(posting_amounts) as amount, unnest(posting_balances) as balance_after,
        unnest(posting_value_dates) as own_value_date, unnest(posting_ledger_accounts) as own_ledger_account,
        unnest(posting_rules) as own_rules, unnest(posting_accruals) as accrual,
        unnest(posting_roundings) as own_rounding, unnest(posting_rates) as rate, unnest(posting_bases) as basis,
        unnest(cancel_accounts) as cancel_account, unnest(cancel_steps) as cancel_step,
        unnest(park_accounts) as park_account, unnest(park_instants) as park_instant,
        unnest(park_ordinals) as park_ordinal, unnest(park_steps) as park_step, unnest(park_data) as data,
        unnest(park_depths) as depth, unnest(park_statuses) as status
    ) given, lateral (
      select alone and coalesce(follows_fact, has_more) is null and coalesce(cancel_account, park_account) is null
    ) shape (is_short)
  loop
    -- Most accounts take one of these two ways, which cost a quarter less than the general one below.
    if line.is_position_only then
      
  insert into daybook_bank_6.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    elsif line.is_short then
      with posting as (
  insert into daybook_bank_6.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
) 
  insert into daybook_bank_6.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
;
      commit;
      continue;
    end if;
    if line.follows_fact is null and change_ordinal is null then
      
  insert into daybook_bank_6.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
 on conflict do nothing;
    elsif line.follows_fact is null then
      if line.version is not null then
        -- The row exists. An upsert goes straight to its partition, where an update would lock every one.
        insert into daybook_bank_6.positions as p (day, account_id, product, balance, arrears, accrued, state)
        values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.state)
        on conflict (day, account_id) do update
        set balance = line.balance, arrears = line.arrears, accrued = line.accrued, state = line.state,
          version = p.version + 1
        where p.version = line.version;
      end if;
      if line.version is null or found then
        update daybook_bank_6.accounts set applied_at = instant, applied_ordinal = change_ordinal, rules = line.next_rules
        where id = line.id and (applied_at, applied_ordinal) < (instant, change_ordinal);
      end if;
    end if;
    -- Until the next fact, `found` says whether this one was new.
    if found and line.amount is not null then
      
  insert into daybook_bank_6.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
;
    elsif found and coalesce(line.cancel_account, line.park_account) is not null then
      if line.cancel_account is not null then
        perform daybook_bank_6.settle_roots(daybook_bank_6.cancel_continuations(array[line.cancel_account], array[line.cancel_step]));
      else
        insert into daybook_bank_6.events (kind, raised_by, root_id, parent_id, account, at, ordinal, step, data, depth, status)
        values ('continuation', 'rules', cause, event, line.park_account,
          timezone('UTC', timestamp 'epoch' + line.park_instant * interval '1 millisecond'), line.park_ordinal,
          line.park_step, line.data, line.depth, line.status);
      end if;
    end if;
    if line.commits then
      commit;
    end if;
  end loop;
end $$;
CREATE FUNCTION daybook_bank_6.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  raise exception '% is append-only', tg_table_name using errcode = 'restrict_violation';
end $$;
CREATE FUNCTION daybook_bank_6.settle_roots(roots bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
begin
  perform from daybook_bank_6.events where id = any (roots) order by id for no key update;
  update daybook_bank_6.events root set status = 'done', done_at = now()
  where id = any (roots) and status = 'waiting' and (
    select true from daybook_bank_6.events
    where root_id = root.id and root_id <> id and status in ('pending', 'waiting') limit 1
  ) is null;
end $$;
CREATE FUNCTION daybook_jobs.create_queue(queue_name text, options jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $_$
    DECLARE
      tablename varchar := CASE WHEN options->>'partition' = 'true'
                            THEN 'j' || encode(sha224(queue_name::bytea), 'hex')
                            ELSE 'job_common'
                            END;
      queue_created_on timestamptz;
    BEGIN
      WITH q as (
        INSERT INTO daybook_jobs.queue (
          name,
          policy,
          retry_limit,
          retry_delay,
          retry_backoff,
          retry_delay_max,
          expire_seconds,
          retention_seconds,
          deletion_seconds,
          warning_queued,
          dead_letter,
          partition,
          table_name,
          heartbeat_seconds,
          notify,
          created_on,
          updated_on
        )
        VALUES (
          queue_name,
          options->>'policy',
          COALESCE((options->>'retryLimit')::int, 2),
          COALESCE((options->>'retryDelay')::int, 0),
          COALESCE((options->>'retryBackoff')::bool, false),
          (options->>'retryDelayMax')::int,
          COALESCE((options->>'expireInSeconds')::int, 900),
          COALESCE((options->>'retentionSeconds')::int, 1209600),
          COALESCE((options->>'deleteAfterSeconds')::int, 604800),
          COALESCE((options->>'warningQueueSize')::int, 0),
          options->>'deadLetter',
          COALESCE((options->>'partition')::bool, false),
          tablename,
          (options->>'heartbeatSeconds')::int,
          COALESCE((options->>'notify')::bool, false),
          daybook_jobs.job_now(),
          daybook_jobs.job_now()
        )
        ON CONFLICT DO NOTHING
        RETURNING created_on
      )
      SELECT created_on into queue_created_on from q;
      IF queue_created_on IS NULL OR options->>'partition' IS DISTINCT FROM 'true' THEN
        RETURN;
      END IF;
      EXECUTE format('CREATE TABLE daybook_jobs.%I (LIKE daybook_jobs.job INCLUDING DEFAULTS)', tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$ALTER TABLE daybook_jobs.job ADD PRIMARY KEY (name, id)$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$ALTER TABLE daybook_jobs.job ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES daybook_jobs.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$ALTER TABLE daybook_jobs.job ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES daybook_jobs.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i11 ON daybook_jobs.job (name, priority DESC, created_on, start_after) WHERE state < 'active' AND NOT blocked$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE UNIQUE INDEX job_i4 ON daybook_jobs.job (name, singleton_on, COALESCE(singleton_key, '')) WHERE state <> 'cancelled' AND singleton_on IS NOT NULL$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i7 ON daybook_jobs.job (name, group_id) WHERE state = 'active' AND group_id IS NOT NULL$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i9 ON daybook_jobs.job (name, id) WHERE blocking AND state = 'completed'$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i12 ON daybook_jobs.job (source_root_id) WHERE source_root_id IS NOT NULL$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE UNIQUE INDEX job_i13 ON daybook_jobs.job (name, singleton_key) WHERE state = 'created' AND upsert_by_key$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i14 ON daybook_jobs.job (name, state, blocked, start_after) WHERE state IN ('created', 'retry', 'active', 'failed')$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i15 ON daybook_jobs.job (name, created_on)$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i16 ON daybook_jobs.job (name, completed_on) WHERE completed_on IS NOT NULL$cmd$, tablename);
      EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i17 ON daybook_jobs.job (name, singleton_key, created_on) WHERE state < 'active' AND singleton_key IS NOT NULL$cmd$, tablename);
      IF options->>'policy' = 'short' THEN
        EXECUTE daybook_jobs.job_table_format($cmd$CREATE UNIQUE INDEX job_i1 ON daybook_jobs.job (name, COALESCE(singleton_key, '')) WHERE state = 'created' AND policy = 'short'$cmd$, tablename);
      ELSIF options->>'policy' = 'singleton' THEN
        EXECUTE daybook_jobs.job_table_format($cmd$CREATE UNIQUE INDEX job_i2 ON daybook_jobs.job (name, COALESCE(singleton_key, '')) WHERE state = 'active' AND policy = 'singleton'$cmd$, tablename);
      ELSIF options->>'policy' = 'stately' THEN
        EXECUTE daybook_jobs.job_table_format($cmd$CREATE UNIQUE INDEX job_i3 ON daybook_jobs.job (name, state, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'stately'$cmd$, tablename);
      ELSIF options->>'policy' = 'exclusive' THEN
        EXECUTE daybook_jobs.job_table_format($cmd$CREATE UNIQUE INDEX job_i6 ON daybook_jobs.job (name, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'exclusive'$cmd$, tablename);
      ELSIF options->>'policy' = 'key_strict_fifo' THEN
        EXECUTE daybook_jobs.job_table_format($cmd$CREATE UNIQUE INDEX job_i8 ON daybook_jobs.job (name, singleton_key) WHERE state IN ('active', 'retry', 'failed') AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE daybook_jobs.job_table_format($cmd$CREATE INDEX job_i10 ON daybook_jobs.job (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE state < 'active' AND NOT blocked AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE daybook_jobs.job_table_format($cmd$ALTER TABLE daybook_jobs.job ADD CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK (NOT (policy = 'key_strict_fifo' AND singleton_key IS NULL))$cmd$, tablename);
      END IF;
      EXECUTE format('ALTER TABLE daybook_jobs.%I ADD CONSTRAINT cjc CHECK (name=%L)', tablename, queue_name);
      EXECUTE format('ALTER TABLE daybook_jobs.job ATTACH PARTITION daybook_jobs.%I FOR VALUES IN (%L)', tablename, queue_name);
    END;
    $_$;
CREATE FUNCTION daybook_jobs.delete_queue(queue_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      v_table varchar;
      v_partition bool;
    BEGIN
      
      SELECT table_name, partition
      FROM daybook_jobs.queue
      WHERE name = queue_name
      INTO v_table, v_partition;
      IF v_partition THEN
        EXECUTE format('DROP TABLE IF EXISTS daybook_jobs.%I', v_table);
      ELSE
        EXECUTE format('DELETE FROM daybook_jobs.%I WHERE name = %L', v_table, queue_name);
      END IF;
    
      DELETE FROM daybook_jobs.queue WHERE name = queue_name;
    END;
    $$;
CREATE FUNCTION daybook_jobs.job_now() RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
      SELECT pg_catalog.now();
    $$;
CREATE FUNCTION daybook_jobs.job_table_format(command text, table_name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
      SELECT format(
        regexp_replace(
          regexp_replace(command, '\.job\y', '.%1$I', 'g'),
          '\yjob_i(\d+)', '%1$s_i\1', 'g'
        ),
        table_name
      );
    $_$;
CREATE FUNCTION daybook_jobs.job_table_run(command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      tbl RECORD;
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM daybook_jobs.queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        EXECUTE daybook_jobs.job_table_format(command, tbl_name);
        RETURN;
      END IF;
      EXECUTE daybook_jobs.job_table_format(command, 'job_common');
      FOR tbl IN SELECT table_name FROM daybook_jobs.queue WHERE partition = true
      LOOP
        EXECUTE daybook_jobs.job_table_format(command, tbl.table_name);
      END LOOP;
    END;
    $$;
CREATE FUNCTION daybook_jobs.job_table_run_async(command_name text, version integer, command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM daybook_jobs.queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        INSERT INTO daybook_jobs.bam (name, version, status, queue, table_name, command)
        VALUES (
          command_name,
          version,
          'pending',
          queue_name,
          tbl_name,
          daybook_jobs.job_table_format(command, tbl_name)
        );
        RETURN;
      END IF;
      INSERT INTO daybook_jobs.bam (name, version, status, queue, table_name, command)
      SELECT
        command_name,
        version,
        'pending',
        NULL,
        'job_common',
        daybook_jobs.job_table_format(command, 'job_common')
      UNION ALL
      SELECT
        command_name,
        version,
        'pending',
        queue.name,
        queue.table_name,
        daybook_jobs.job_table_format(command, queue.table_name)
      FROM daybook_jobs.queue
      WHERE partition = true;
    END;
    $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE daybook.banks (
    id integer NOT NULL,
    name text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE daybook.banks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook.banks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook.migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);
CREATE SEQUENCE daybook.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE daybook.migrations_id_seq OWNED BY daybook.migrations.id;
CREATE TABLE daybook.requests (
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    reply json NOT NULL
);
CREATE TABLE daybook.schedule_banks (
    bank_id integer NOT NULL,
    schedule_id integer NOT NULL,
    number integer NOT NULL
);
CREATE TABLE daybook.schedule_files (
    schedule_id integer NOT NULL,
    name text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE daybook.schedule_runs (
    schedule_id integer NOT NULL,
    number integer NOT NULL,
    status text DEFAULT 'running'::text NOT NULL,
    started_by text,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone,
    plan json,
    comparison json,
    error text,
    CONSTRAINT schedule_runs_status_check CHECK ((status = ANY (ARRAY['running'::text, 'succeeded'::text, 'failed'::text])))
);
CREATE TABLE daybook.schedules (
    id integer NOT NULL,
    name text NOT NULL,
    cron text NOT NULL,
    time_zone text NOT NULL,
    keep integer NOT NULL,
    bank text,
    document json NOT NULL,
    next_at timestamp with time zone,
    skipped integer DEFAULT 0 NOT NULL,
    removed boolean DEFAULT false NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT schedules_keep_check CHECK ((keep > 0))
);
ALTER TABLE daybook.schedules ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook.schedules_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook.sessions (
    hash text NOT NULL,
    token_id integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE daybook.sign_in_links (
    token_id integer NOT NULL,
    hash text,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE daybook.tokens (
    id integer NOT NULL,
    hash text NOT NULL,
    person text NOT NULL,
    role text NOT NULL,
    bank_id integer,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    CONSTRAINT tokens_role_check CHECK ((role = ANY (ARRAY['viewer'::text, 'service'::text, 'maker'::text, 'checker'::text, 'admin'::text])))
);
ALTER TABLE daybook.tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook.tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_1.accounts (
    cause_id bigint NOT NULL,
    applied_at timestamp with time zone NOT NULL,
    applied_ordinal bigint NOT NULL,
    id integer NOT NULL,
    opened date NOT NULL,
    first_day date NOT NULL,
    last_day date,
    active_on date,
    frozen boolean DEFAULT false NOT NULL,
    blocked boolean DEFAULT false NOT NULL,
    has_settings boolean DEFAULT false NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL COLLATE pg_catalog."C",
    status daybook_bank_1.account_status NOT NULL,
    linked_account text,
    holder text,
    own json,
    accrued_in numeric NOT NULL
)
WITH (fillfactor='85');
CREATE TABLE daybook_bank_1.bank (
    singleton boolean DEFAULT true NOT NULL,
    currency text NOT NULL,
    time_zone text NOT NULL,
    clock text NOT NULL,
    start date NOT NULL,
    founded date NOT NULL,
    seed bigint NOT NULL,
    approve_settings boolean NOT NULL,
    approve_payments_over bigint,
    approve_within_hours integer,
    approve_escalate_to text,
    inert boolean DEFAULT false NOT NULL,
    simulation json NOT NULL,
    fingerprint text NOT NULL,
    CONSTRAINT bank_clock_check CHECK ((clock = ANY (ARRAY['simulated'::text, 'wall'::text]))),
    CONSTRAINT bank_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_1.blocks (
    account text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    cause_id bigint,
    attempts integer DEFAULT 1 NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone
);
CREATE TABLE daybook_bank_1.clock (
    singleton boolean DEFAULT true NOT NULL,
    now timestamp with time zone NOT NULL,
    today date NOT NULL,
    target timestamp with time zone NOT NULL,
    set_out timestamp with time zone,
    pause_at timestamp with time zone,
    pause_ordinal bigint,
    seconds_per_day double precision,
    day_began timestamp with time zone DEFAULT now() NOT NULL,
    feed_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    feed_ordinal bigint DEFAULT 0 NOT NULL,
    generated_until date,
    revision bigint DEFAULT 0 NOT NULL,
    own_lags integer[] DEFAULT '{}'::integer[] NOT NULL,
    CONSTRAINT clock_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_1.close_ledger (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    postings integer NOT NULL,
    amount numeric NOT NULL,
    from_accruals numeric NOT NULL
);
CREATE TABLE daybook_bank_1.close_products (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accounts integer NOT NULL,
    balance numeric NOT NULL,
    control numeric NOT NULL,
    arrears numeric NOT NULL,
    accrued numeric NOT NULL,
    interest_paid numeric NOT NULL,
    interest_earned numeric NOT NULL
);
CREATE TABLE daybook_bank_1.closes (
    day date NOT NULL,
    cause_id bigint NOT NULL,
    net_cash numeric NOT NULL,
    cash_rate bigint NOT NULL,
    treasury_interest numeric NOT NULL,
    reconciled boolean NOT NULL,
    accrued_in numeric NOT NULL
);
CREATE TABLE daybook_bank_1.events (
    id bigint NOT NULL,
    root_id bigint NOT NULL,
    parent_id bigint,
    at timestamp with time zone,
    ordinal bigint NOT NULL,
    raised_at timestamp with time zone DEFAULT now() NOT NULL,
    done_at timestamp with time zone,
    depth smallint DEFAULT 0 NOT NULL,
    swept boolean DEFAULT false NOT NULL,
    held boolean DEFAULT false NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    raised_by text NOT NULL,
    source text COLLATE pg_catalog."C",
    account text COLLATE pg_catalog."C",
    step text COLLATE pg_catalog."C",
    data json,
    workflow text,
    waiting_on text,
    answer json,
    CONSTRAINT events_root_has_no_parent CHECK (((parent_id IS NULL) = (root_id = id))),
    CONSTRAINT events_status CHECK ((status = ANY (ARRAY['pending'::text, 'waiting'::text, 'done'::text, 'cancelled'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_1.events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_1.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_1.feed (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    generated boolean NOT NULL,
    kind text NOT NULL,
    subject text,
    payee text,
    reference text,
    details json
);
CREATE TABLE daybook_bank_1.gate_attempts (
    gate_id bigint NOT NULL,
    attempt integer NOT NULL,
    ended_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    retried_by text,
    outcome text NOT NULL,
    error text
);
CREATE TABLE daybook_bank_1.gates (
    id bigint NOT NULL,
    cause_id bigint,
    event_id bigint,
    deadline_id bigint,
    opened_at timestamp with time zone NOT NULL,
    deadline_at timestamp with time zone,
    escalated_at timestamp with time zone,
    closed_at timestamp with time zone,
    decided_at timestamp with time zone,
    applied_at timestamp with time zone,
    begun_at timestamp with time zone,
    acknowledged_at timestamp with time zone,
    attempt integer DEFAULT 1 NOT NULL,
    kind text NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    account text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    step text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    title text NOT NULL,
    payload json NOT NULL,
    maker text,
    waits_on_person text,
    waits_on_role text,
    escalate_to text,
    retried_by text,
    outcome text,
    error text,
    result json,
    acknowledged_by text,
    CONSTRAINT gates_applied_only_if_resolved CHECK (((applied_at IS NULL) OR (status = 'resolved'::text))),
    CONSTRAINT gates_kind_check CHECK ((kind = ANY (ARRAY['proposal'::text, 'draft'::text, 'question'::text, 'round'::text, 'action'::text]))),
    CONSTRAINT gates_marked_before_begun CHECK (((applied_at IS NOT NULL) OR ((begun_at IS NULL) AND (outcome IS NULL)))),
    CONSTRAINT gates_outcome_check CHECK ((outcome = ANY (ARRAY['succeeded'::text, 'failed'::text, 'in_doubt'::text]))),
    CONSTRAINT gates_status_check CHECK ((status = ANY (ARRAY['open'::text, 'resolved'::text, 'superseded'::text, 'withdrawn'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_1.gates ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_1.gates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE SEQUENCE daybook_bank_1.holdings
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE daybook_bank_1.migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);
CREATE SEQUENCE daybook_bank_1.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE daybook_bank_1.migrations_id_seq OWNED BY daybook_bank_1.migrations.id;
CREATE TABLE daybook_bank_1.month_end_positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_1.outbox (
    id bigint NOT NULL,
    webhook_id uuid DEFAULT gen_random_uuid() NOT NULL,
    cause_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    gate_id bigint,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    delivered_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    once boolean NOT NULL,
    admitted boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    data json NOT NULL,
    error text,
    handled_by text,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['held'::text, 'queued'::text, 'sending'::text, 'delivered'::text, 'failed'::text, 'in_doubt'::text, 'discarded'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_1.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_1.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_1.outbox_quotas (
    endpoint text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    used integer NOT NULL
);
CREATE TABLE daybook_bank_1.payments (
    cause_id bigint NOT NULL,
    amount bigint NOT NULL,
    payer_id integer,
    payee_id integer,
    deferred boolean NOT NULL,
    reverses bigint,
    reference text
);
CREATE TABLE daybook_bank_1.positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
)
PARTITION BY RANGE (day);
CREATE TABLE daybook_bank_1.positions_2026_02 (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_1.positions_2026_03 (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_1.postings (
    id bigint NOT NULL,
    cause_id bigint NOT NULL,
    event_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    account_id integer NOT NULL,
    booked_on date NOT NULL,
    value_date date NOT NULL,
    counterparty_id integer,
    step text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL,
    accrual numeric,
    rounding text,
    rate bigint,
    basis json
);
CREATE TABLE daybook_bank_1.postings_before (
    day date NOT NULL,
    id bigint NOT NULL
);
CREATE TABLE daybook_bank_1.postings_horizon (
    singleton boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    CONSTRAINT postings_horizon_singleton_check CHECK (singleton)
);
ALTER TABLE daybook_bank_1.postings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_1.postings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_1.prunings (
    until date NOT NULL,
    positions bigint NOT NULL,
    hashes numeric NOT NULL,
    pruned_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_bank_1.publications (
    id bigint NOT NULL,
    cause_id bigint,
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    rate bigint NOT NULL,
    series text NOT NULL
);
ALTER TABLE daybook_bank_1.publications ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_1.publications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_1.refusals (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    kind text NOT NULL,
    payer text,
    payee text,
    reason text NOT NULL,
    detail text NOT NULL
);
CREATE TABLE daybook_bank_1.requests (
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    reply json NOT NULL
);
CREATE TABLE daybook_bank_1.resolutions (
    gate_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    intent text NOT NULL,
    resolved_by text NOT NULL,
    role text,
    answer json,
    note text,
    CONSTRAINT resolutions_intent_check CHECK ((intent = ANY (ARRAY['approve'::text, 'reject'::text, 'answer'::text, 'dismiss'::text])))
);
CREATE TABLE daybook_bank_1.settings (
    id bigint NOT NULL,
    cause_id bigint,
    effective_at timestamp with time zone NOT NULL,
    ordinal bigint DEFAULT ((2)::bigint << 40) NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    decided_by text NOT NULL,
    scope text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    value json NOT NULL,
    CONSTRAINT settings_scope_check CHECK ((scope = ANY (ARRAY['treasury'::text, 'policy'::text, 'product'::text, 'account'::text])))
);
ALTER TABLE daybook_bank_1.settings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_1.settings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW daybook_bank_1.settings_standing AS
 SELECT s.id,
    s.cause_id,
    s.effective_at,
    s.ordinal,
    s.decided_at,
    s.decided_by,
    s.scope,
    s.subject,
    s.key,
    s.value
   FROM daybook_bank_1.settings s
  WHERE (( SELECT events.status
           FROM daybook_bank_1.events
          WHERE (events.id = s.cause_id)) IS DISTINCT FROM 'cancelled'::text);
CREATE TABLE daybook_bank_2.accounts (
    cause_id bigint NOT NULL,
    applied_at timestamp with time zone NOT NULL,
    applied_ordinal bigint NOT NULL,
    id integer NOT NULL,
    opened date NOT NULL,
    first_day date NOT NULL,
    last_day date,
    active_on date,
    frozen boolean DEFAULT false NOT NULL,
    blocked boolean DEFAULT false NOT NULL,
    has_settings boolean DEFAULT false NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL COLLATE pg_catalog."C",
    status daybook_bank_2.account_status NOT NULL,
    linked_account text,
    holder text,
    own json,
    accrued_in numeric NOT NULL
)
WITH (fillfactor='85');
CREATE TABLE daybook_bank_2.bank (
    singleton boolean DEFAULT true NOT NULL,
    currency text NOT NULL,
    time_zone text NOT NULL,
    clock text NOT NULL,
    start date NOT NULL,
    founded date NOT NULL,
    seed bigint NOT NULL,
    approve_settings boolean NOT NULL,
    approve_payments_over bigint,
    approve_within_hours integer,
    approve_escalate_to text,
    inert boolean DEFAULT false NOT NULL,
    simulation json NOT NULL,
    fingerprint text NOT NULL,
    CONSTRAINT bank_clock_check CHECK ((clock = ANY (ARRAY['simulated'::text, 'wall'::text]))),
    CONSTRAINT bank_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_2.blocks (
    account text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    cause_id bigint,
    attempts integer DEFAULT 1 NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone
);
CREATE TABLE daybook_bank_2.clock (
    singleton boolean DEFAULT true NOT NULL,
    now timestamp with time zone NOT NULL,
    today date NOT NULL,
    target timestamp with time zone NOT NULL,
    set_out timestamp with time zone,
    pause_at timestamp with time zone,
    pause_ordinal bigint,
    seconds_per_day double precision,
    day_began timestamp with time zone DEFAULT now() NOT NULL,
    feed_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    feed_ordinal bigint DEFAULT 0 NOT NULL,
    generated_until date,
    revision bigint DEFAULT 0 NOT NULL,
    own_lags integer[] DEFAULT '{}'::integer[] NOT NULL,
    CONSTRAINT clock_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_2.close_ledger (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    postings integer NOT NULL,
    amount numeric NOT NULL,
    from_accruals numeric NOT NULL
);
CREATE TABLE daybook_bank_2.close_products (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accounts integer NOT NULL,
    balance numeric NOT NULL,
    control numeric NOT NULL,
    arrears numeric NOT NULL,
    accrued numeric NOT NULL,
    interest_paid numeric NOT NULL,
    interest_earned numeric NOT NULL
);
CREATE TABLE daybook_bank_2.closes (
    day date NOT NULL,
    cause_id bigint NOT NULL,
    net_cash numeric NOT NULL,
    cash_rate bigint NOT NULL,
    treasury_interest numeric NOT NULL,
    reconciled boolean NOT NULL,
    accrued_in numeric NOT NULL
);
CREATE TABLE daybook_bank_2.events (
    id bigint NOT NULL,
    root_id bigint NOT NULL,
    parent_id bigint,
    at timestamp with time zone,
    ordinal bigint NOT NULL,
    raised_at timestamp with time zone DEFAULT now() NOT NULL,
    done_at timestamp with time zone,
    depth smallint DEFAULT 0 NOT NULL,
    swept boolean DEFAULT false NOT NULL,
    held boolean DEFAULT false NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    raised_by text NOT NULL,
    source text COLLATE pg_catalog."C",
    account text COLLATE pg_catalog."C",
    step text COLLATE pg_catalog."C",
    data json,
    workflow text,
    waiting_on text,
    answer json,
    CONSTRAINT events_root_has_no_parent CHECK (((parent_id IS NULL) = (root_id = id))),
    CONSTRAINT events_status CHECK ((status = ANY (ARRAY['pending'::text, 'waiting'::text, 'done'::text, 'cancelled'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_2.events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_2.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_2.feed (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    generated boolean NOT NULL,
    kind text NOT NULL,
    subject text,
    payee text,
    reference text,
    details json
);
CREATE TABLE daybook_bank_2.gate_attempts (
    gate_id bigint NOT NULL,
    attempt integer NOT NULL,
    ended_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    retried_by text,
    outcome text NOT NULL,
    error text
);
CREATE TABLE daybook_bank_2.gates (
    id bigint NOT NULL,
    cause_id bigint,
    event_id bigint,
    deadline_id bigint,
    opened_at timestamp with time zone NOT NULL,
    deadline_at timestamp with time zone,
    escalated_at timestamp with time zone,
    closed_at timestamp with time zone,
    decided_at timestamp with time zone,
    applied_at timestamp with time zone,
    begun_at timestamp with time zone,
    acknowledged_at timestamp with time zone,
    attempt integer DEFAULT 1 NOT NULL,
    kind text NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    account text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    step text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    title text NOT NULL,
    payload json NOT NULL,
    maker text,
    waits_on_person text,
    waits_on_role text,
    escalate_to text,
    retried_by text,
    outcome text,
    error text,
    result json,
    acknowledged_by text,
    CONSTRAINT gates_applied_only_if_resolved CHECK (((applied_at IS NULL) OR (status = 'resolved'::text))),
    CONSTRAINT gates_kind_check CHECK ((kind = ANY (ARRAY['proposal'::text, 'draft'::text, 'question'::text, 'round'::text, 'action'::text]))),
    CONSTRAINT gates_marked_before_begun CHECK (((applied_at IS NOT NULL) OR ((begun_at IS NULL) AND (outcome IS NULL)))),
    CONSTRAINT gates_outcome_check CHECK ((outcome = ANY (ARRAY['succeeded'::text, 'failed'::text, 'in_doubt'::text]))),
    CONSTRAINT gates_status_check CHECK ((status = ANY (ARRAY['open'::text, 'resolved'::text, 'superseded'::text, 'withdrawn'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_2.gates ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_2.gates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE SEQUENCE daybook_bank_2.holdings
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE daybook_bank_2.migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);
CREATE SEQUENCE daybook_bank_2.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE daybook_bank_2.migrations_id_seq OWNED BY daybook_bank_2.migrations.id;
CREATE TABLE daybook_bank_2.month_end_positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_2.outbox (
    id bigint NOT NULL,
    webhook_id uuid DEFAULT gen_random_uuid() NOT NULL,
    cause_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    gate_id bigint,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    delivered_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    once boolean NOT NULL,
    admitted boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    data json NOT NULL,
    error text,
    handled_by text,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['held'::text, 'queued'::text, 'sending'::text, 'delivered'::text, 'failed'::text, 'in_doubt'::text, 'discarded'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_2.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_2.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_2.outbox_quotas (
    endpoint text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    used integer NOT NULL
);
CREATE TABLE daybook_bank_2.payments (
    cause_id bigint NOT NULL,
    amount bigint NOT NULL,
    payer_id integer,
    payee_id integer,
    deferred boolean NOT NULL,
    reverses bigint,
    reference text
);
CREATE TABLE daybook_bank_2.positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
)
PARTITION BY RANGE (day);
CREATE TABLE daybook_bank_2.positions_2026_03 (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_2.postings (
    id bigint NOT NULL,
    cause_id bigint NOT NULL,
    event_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    account_id integer NOT NULL,
    booked_on date NOT NULL,
    value_date date NOT NULL,
    counterparty_id integer,
    step text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL,
    accrual numeric,
    rounding text,
    rate bigint,
    basis json
);
CREATE TABLE daybook_bank_2.postings_before (
    day date NOT NULL,
    id bigint NOT NULL
);
CREATE TABLE daybook_bank_2.postings_horizon (
    singleton boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    CONSTRAINT postings_horizon_singleton_check CHECK (singleton)
);
ALTER TABLE daybook_bank_2.postings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_2.postings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_2.prunings (
    until date NOT NULL,
    positions bigint NOT NULL,
    hashes numeric NOT NULL,
    pruned_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_bank_2.publications (
    id bigint NOT NULL,
    cause_id bigint,
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    rate bigint NOT NULL,
    series text NOT NULL
);
ALTER TABLE daybook_bank_2.publications ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_2.publications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_2.refusals (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    kind text NOT NULL,
    payer text,
    payee text,
    reason text NOT NULL,
    detail text NOT NULL
);
CREATE TABLE daybook_bank_2.requests (
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    reply json NOT NULL
);
CREATE TABLE daybook_bank_2.resolutions (
    gate_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    intent text NOT NULL,
    resolved_by text NOT NULL,
    role text,
    answer json,
    note text,
    CONSTRAINT resolutions_intent_check CHECK ((intent = ANY (ARRAY['approve'::text, 'reject'::text, 'answer'::text, 'dismiss'::text])))
);
CREATE TABLE daybook_bank_2.settings (
    id bigint NOT NULL,
    cause_id bigint,
    effective_at timestamp with time zone NOT NULL,
    ordinal bigint DEFAULT ((2)::bigint << 40) NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    decided_by text NOT NULL,
    scope text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    value json NOT NULL,
    CONSTRAINT settings_scope_check CHECK ((scope = ANY (ARRAY['treasury'::text, 'policy'::text, 'product'::text, 'account'::text])))
);
ALTER TABLE daybook_bank_2.settings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_2.settings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW daybook_bank_2.settings_standing AS
 SELECT s.id,
    s.cause_id,
    s.effective_at,
    s.ordinal,
    s.decided_at,
    s.decided_by,
    s.scope,
    s.subject,
    s.key,
    s.value
   FROM daybook_bank_2.settings s
  WHERE (( SELECT events.status
           FROM daybook_bank_2.events
          WHERE (events.id = s.cause_id)) IS DISTINCT FROM 'cancelled'::text);
CREATE TABLE daybook_bank_4.accounts (
    cause_id bigint NOT NULL,
    applied_at timestamp with time zone NOT NULL,
    applied_ordinal bigint NOT NULL,
    id integer NOT NULL,
    opened date NOT NULL,
    first_day date NOT NULL,
    last_day date,
    active_on date,
    frozen boolean DEFAULT false NOT NULL,
    blocked boolean DEFAULT false NOT NULL,
    has_settings boolean DEFAULT false NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL COLLATE pg_catalog."C",
    status daybook_bank_4.account_status NOT NULL,
    linked_account text,
    holder text,
    own json,
    accrued_in numeric NOT NULL
)
WITH (fillfactor='85');
CREATE TABLE daybook_bank_4.bank (
    singleton boolean DEFAULT true NOT NULL,
    currency text NOT NULL,
    time_zone text NOT NULL,
    clock text NOT NULL,
    start date NOT NULL,
    founded date NOT NULL,
    seed bigint NOT NULL,
    approve_settings boolean NOT NULL,
    approve_payments_over bigint,
    approve_within_hours integer,
    approve_escalate_to text,
    inert boolean DEFAULT false NOT NULL,
    simulation json NOT NULL,
    fingerprint text NOT NULL,
    CONSTRAINT bank_clock_check CHECK ((clock = ANY (ARRAY['simulated'::text, 'wall'::text]))),
    CONSTRAINT bank_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_4.blocks (
    account text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    cause_id bigint,
    attempts integer DEFAULT 1 NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone
);
CREATE TABLE daybook_bank_4.clock (
    singleton boolean DEFAULT true NOT NULL,
    now timestamp with time zone NOT NULL,
    today date NOT NULL,
    target timestamp with time zone NOT NULL,
    set_out timestamp with time zone,
    pause_at timestamp with time zone,
    pause_ordinal bigint,
    seconds_per_day double precision,
    day_began timestamp with time zone DEFAULT now() NOT NULL,
    feed_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    feed_ordinal bigint DEFAULT 0 NOT NULL,
    generated_until date,
    revision bigint DEFAULT 0 NOT NULL,
    own_lags integer[] DEFAULT '{}'::integer[] NOT NULL,
    CONSTRAINT clock_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_4.close_ledger (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    postings integer NOT NULL,
    amount numeric NOT NULL,
    from_accruals numeric NOT NULL
);
CREATE TABLE daybook_bank_4.close_products (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accounts integer NOT NULL,
    balance numeric NOT NULL,
    control numeric NOT NULL,
    arrears numeric NOT NULL,
    accrued numeric NOT NULL,
    interest_paid numeric NOT NULL,
    interest_earned numeric NOT NULL
);
CREATE TABLE daybook_bank_4.closes (
    day date NOT NULL,
    cause_id bigint NOT NULL,
    net_cash numeric NOT NULL,
    cash_rate bigint NOT NULL,
    treasury_interest numeric NOT NULL,
    reconciled boolean NOT NULL,
    accrued_in numeric NOT NULL
);
CREATE TABLE daybook_bank_4.events (
    id bigint NOT NULL,
    root_id bigint NOT NULL,
    parent_id bigint,
    at timestamp with time zone,
    ordinal bigint NOT NULL,
    raised_at timestamp with time zone DEFAULT now() NOT NULL,
    done_at timestamp with time zone,
    depth smallint DEFAULT 0 NOT NULL,
    swept boolean DEFAULT false NOT NULL,
    held boolean DEFAULT false NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    raised_by text NOT NULL,
    source text COLLATE pg_catalog."C",
    account text COLLATE pg_catalog."C",
    step text COLLATE pg_catalog."C",
    data json,
    workflow text,
    waiting_on text,
    answer json,
    CONSTRAINT events_root_has_no_parent CHECK (((parent_id IS NULL) = (root_id = id))),
    CONSTRAINT events_status CHECK ((status = ANY (ARRAY['pending'::text, 'waiting'::text, 'done'::text, 'cancelled'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_4.events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_4.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_4.feed (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    generated boolean NOT NULL,
    kind text NOT NULL,
    subject text,
    payee text,
    reference text,
    details json
);
CREATE TABLE daybook_bank_4.gate_attempts (
    gate_id bigint NOT NULL,
    attempt integer NOT NULL,
    ended_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    retried_by text,
    outcome text NOT NULL,
    error text
);
CREATE TABLE daybook_bank_4.gates (
    id bigint NOT NULL,
    cause_id bigint,
    event_id bigint,
    deadline_id bigint,
    opened_at timestamp with time zone NOT NULL,
    deadline_at timestamp with time zone,
    escalated_at timestamp with time zone,
    closed_at timestamp with time zone,
    decided_at timestamp with time zone,
    applied_at timestamp with time zone,
    begun_at timestamp with time zone,
    acknowledged_at timestamp with time zone,
    attempt integer DEFAULT 1 NOT NULL,
    kind text NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    account text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    step text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    title text NOT NULL,
    payload json NOT NULL,
    maker text,
    waits_on_person text,
    waits_on_role text,
    escalate_to text,
    retried_by text,
    outcome text,
    error text,
    result json,
    acknowledged_by text,
    CONSTRAINT gates_applied_only_if_resolved CHECK (((applied_at IS NULL) OR (status = 'resolved'::text))),
    CONSTRAINT gates_kind_check CHECK ((kind = ANY (ARRAY['proposal'::text, 'draft'::text, 'question'::text, 'round'::text, 'action'::text]))),
    CONSTRAINT gates_marked_before_begun CHECK (((applied_at IS NOT NULL) OR ((begun_at IS NULL) AND (outcome IS NULL)))),
    CONSTRAINT gates_outcome_check CHECK ((outcome = ANY (ARRAY['succeeded'::text, 'failed'::text, 'in_doubt'::text]))),
    CONSTRAINT gates_status_check CHECK ((status = ANY (ARRAY['open'::text, 'resolved'::text, 'superseded'::text, 'withdrawn'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_4.gates ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_4.gates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE SEQUENCE daybook_bank_4.holdings
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE daybook_bank_4.migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);
CREATE SEQUENCE daybook_bank_4.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE daybook_bank_4.migrations_id_seq OWNED BY daybook_bank_4.migrations.id;
CREATE TABLE daybook_bank_4.month_end_positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_4.outbox (
    id bigint NOT NULL,
    webhook_id uuid DEFAULT gen_random_uuid() NOT NULL,
    cause_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    gate_id bigint,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    delivered_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    once boolean NOT NULL,
    admitted boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    data json NOT NULL,
    error text,
    handled_by text,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['held'::text, 'queued'::text, 'sending'::text, 'delivered'::text, 'failed'::text, 'in_doubt'::text, 'discarded'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_4.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_4.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_4.outbox_quotas (
    endpoint text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    used integer NOT NULL
);
CREATE TABLE daybook_bank_4.payments (
    cause_id bigint NOT NULL,
    amount bigint NOT NULL,
    payer_id integer,
    payee_id integer,
    deferred boolean NOT NULL,
    reverses bigint,
    reference text
);
CREATE TABLE daybook_bank_4.positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
)
PARTITION BY RANGE (day);
CREATE TABLE daybook_bank_4.positions_2026_03 (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_4.postings (
    id bigint NOT NULL,
    cause_id bigint NOT NULL,
    event_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    account_id integer NOT NULL,
    booked_on date NOT NULL,
    value_date date NOT NULL,
    counterparty_id integer,
    step text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL,
    accrual numeric,
    rounding text,
    rate bigint,
    basis json
);
CREATE TABLE daybook_bank_4.postings_before (
    day date NOT NULL,
    id bigint NOT NULL
);
CREATE TABLE daybook_bank_4.postings_horizon (
    singleton boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    CONSTRAINT postings_horizon_singleton_check CHECK (singleton)
);
ALTER TABLE daybook_bank_4.postings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_4.postings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_4.prunings (
    until date NOT NULL,
    positions bigint NOT NULL,
    hashes numeric NOT NULL,
    pruned_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_bank_4.publications (
    id bigint NOT NULL,
    cause_id bigint,
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    rate bigint NOT NULL,
    series text NOT NULL
);
ALTER TABLE daybook_bank_4.publications ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_4.publications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_4.refusals (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    kind text NOT NULL,
    payer text,
    payee text,
    reason text NOT NULL,
    detail text NOT NULL
);
CREATE TABLE daybook_bank_4.requests (
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    reply json NOT NULL
);
CREATE TABLE daybook_bank_4.resolutions (
    gate_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    intent text NOT NULL,
    resolved_by text NOT NULL,
    role text,
    answer json,
    note text,
    CONSTRAINT resolutions_intent_check CHECK ((intent = ANY (ARRAY['approve'::text, 'reject'::text, 'answer'::text, 'dismiss'::text])))
);
CREATE TABLE daybook_bank_4.settings (
    id bigint NOT NULL,
    cause_id bigint,
    effective_at timestamp with time zone NOT NULL,
    ordinal bigint DEFAULT ((2)::bigint << 40) NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    decided_by text NOT NULL,
    scope text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    value json NOT NULL,
    CONSTRAINT settings_scope_check CHECK ((scope = ANY (ARRAY['treasury'::text, 'policy'::text, 'product'::text, 'account'::text])))
);
ALTER TABLE daybook_bank_4.settings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_4.settings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW daybook_bank_4.settings_standing AS
 SELECT s.id,
    s.cause_id,
    s.effective_at,
    s.ordinal,
    s.decided_at,
    s.decided_by,
    s.scope,
    s.subject,
    s.key,
    s.value
   FROM daybook_bank_4.settings s
  WHERE (( SELECT events.status
           FROM daybook_bank_4.events
          WHERE (events.id = s.cause_id)) IS DISTINCT FROM 'cancelled'::text);
CREATE TABLE daybook_bank_5.accounts (
    cause_id bigint NOT NULL,
    applied_at timestamp with time zone NOT NULL,
    applied_ordinal bigint NOT NULL,
    id integer NOT NULL,
    opened date NOT NULL,
    first_day date NOT NULL,
    last_day date,
    active_on date,
    frozen boolean DEFAULT false NOT NULL,
    blocked boolean DEFAULT false NOT NULL,
    has_settings boolean DEFAULT false NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL COLLATE pg_catalog."C",
    status daybook_bank_5.account_status NOT NULL,
    linked_account text,
    holder text,
    own json,
    accrued_in numeric NOT NULL
)
WITH (fillfactor='85');
CREATE TABLE daybook_bank_5.bank (
    singleton boolean DEFAULT true NOT NULL,
    currency text NOT NULL,
    time_zone text NOT NULL,
    clock text NOT NULL,
    start date NOT NULL,
    founded date NOT NULL,
    seed bigint NOT NULL,
    approve_settings boolean NOT NULL,
    approve_payments_over bigint,
    approve_within_hours integer,
    approve_escalate_to text,
    inert boolean DEFAULT false NOT NULL,
    simulation json NOT NULL,
    fingerprint text NOT NULL,
    CONSTRAINT bank_clock_check CHECK ((clock = ANY (ARRAY['simulated'::text, 'wall'::text]))),
    CONSTRAINT bank_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_5.blocks (
    account text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    cause_id bigint,
    attempts integer DEFAULT 1 NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone
);
CREATE TABLE daybook_bank_5.clock (
    singleton boolean DEFAULT true NOT NULL,
    now timestamp with time zone NOT NULL,
    today date NOT NULL,
    target timestamp with time zone NOT NULL,
    set_out timestamp with time zone,
    pause_at timestamp with time zone,
    pause_ordinal bigint,
    seconds_per_day double precision,
    day_began timestamp with time zone DEFAULT now() NOT NULL,
    feed_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    feed_ordinal bigint DEFAULT 0 NOT NULL,
    generated_until date,
    revision bigint DEFAULT 0 NOT NULL,
    own_lags integer[] DEFAULT '{}'::integer[] NOT NULL,
    CONSTRAINT clock_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_5.close_ledger (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    postings integer NOT NULL,
    amount numeric NOT NULL,
    from_accruals numeric NOT NULL
);
CREATE TABLE daybook_bank_5.close_products (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accounts integer NOT NULL,
    balance numeric NOT NULL,
    control numeric NOT NULL,
    arrears numeric NOT NULL,
    accrued numeric NOT NULL,
    interest_paid numeric NOT NULL,
    interest_earned numeric NOT NULL
);
CREATE TABLE daybook_bank_5.closes (
    day date NOT NULL,
    cause_id bigint NOT NULL,
    net_cash numeric NOT NULL,
    cash_rate bigint NOT NULL,
    treasury_interest numeric NOT NULL,
    reconciled boolean NOT NULL,
    accrued_in numeric NOT NULL
);
CREATE TABLE daybook_bank_5.events (
    id bigint NOT NULL,
    root_id bigint NOT NULL,
    parent_id bigint,
    at timestamp with time zone,
    ordinal bigint NOT NULL,
    raised_at timestamp with time zone DEFAULT now() NOT NULL,
    done_at timestamp with time zone,
    depth smallint DEFAULT 0 NOT NULL,
    swept boolean DEFAULT false NOT NULL,
    held boolean DEFAULT false NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    raised_by text NOT NULL,
    source text COLLATE pg_catalog."C",
    account text COLLATE pg_catalog."C",
    step text COLLATE pg_catalog."C",
    data json,
    workflow text,
    waiting_on text,
    answer json,
    CONSTRAINT events_root_has_no_parent CHECK (((parent_id IS NULL) = (root_id = id))),
    CONSTRAINT events_status CHECK ((status = ANY (ARRAY['pending'::text, 'waiting'::text, 'done'::text, 'cancelled'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_5.events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_5.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_5.feed (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    generated boolean NOT NULL,
    kind text NOT NULL,
    subject text,
    payee text,
    reference text,
    details json
);
CREATE TABLE daybook_bank_5.gate_attempts (
    gate_id bigint NOT NULL,
    attempt integer NOT NULL,
    ended_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    retried_by text,
    outcome text NOT NULL,
    error text
);
CREATE TABLE daybook_bank_5.gates (
    id bigint NOT NULL,
    cause_id bigint,
    event_id bigint,
    deadline_id bigint,
    opened_at timestamp with time zone NOT NULL,
    deadline_at timestamp with time zone,
    escalated_at timestamp with time zone,
    closed_at timestamp with time zone,
    decided_at timestamp with time zone,
    applied_at timestamp with time zone,
    begun_at timestamp with time zone,
    acknowledged_at timestamp with time zone,
    attempt integer DEFAULT 1 NOT NULL,
    kind text NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    account text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    step text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    title text NOT NULL,
    payload json NOT NULL,
    maker text,
    waits_on_person text,
    waits_on_role text,
    escalate_to text,
    retried_by text,
    outcome text,
    error text,
    result json,
    acknowledged_by text,
    CONSTRAINT gates_applied_only_if_resolved CHECK (((applied_at IS NULL) OR (status = 'resolved'::text))),
    CONSTRAINT gates_kind_check CHECK ((kind = ANY (ARRAY['proposal'::text, 'draft'::text, 'question'::text, 'round'::text, 'action'::text]))),
    CONSTRAINT gates_marked_before_begun CHECK (((applied_at IS NOT NULL) OR ((begun_at IS NULL) AND (outcome IS NULL)))),
    CONSTRAINT gates_outcome_check CHECK ((outcome = ANY (ARRAY['succeeded'::text, 'failed'::text, 'in_doubt'::text]))),
    CONSTRAINT gates_status_check CHECK ((status = ANY (ARRAY['open'::text, 'resolved'::text, 'superseded'::text, 'withdrawn'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_5.gates ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_5.gates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE SEQUENCE daybook_bank_5.holdings
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE daybook_bank_5.migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);
CREATE SEQUENCE daybook_bank_5.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE daybook_bank_5.migrations_id_seq OWNED BY daybook_bank_5.migrations.id;
CREATE TABLE daybook_bank_5.month_end_positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_5.outbox (
    id bigint NOT NULL,
    webhook_id uuid DEFAULT gen_random_uuid() NOT NULL,
    cause_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    gate_id bigint,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    delivered_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    once boolean NOT NULL,
    admitted boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    data json NOT NULL,
    error text,
    handled_by text,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['held'::text, 'queued'::text, 'sending'::text, 'delivered'::text, 'failed'::text, 'in_doubt'::text, 'discarded'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_5.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_5.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_5.outbox_quotas (
    endpoint text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    used integer NOT NULL
);
CREATE TABLE daybook_bank_5.payments (
    cause_id bigint NOT NULL,
    amount bigint NOT NULL,
    payer_id integer,
    payee_id integer,
    deferred boolean NOT NULL,
    reverses bigint,
    reference text
);
CREATE TABLE daybook_bank_5.positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
)
PARTITION BY RANGE (day);
CREATE TABLE daybook_bank_5.positions_2026_03 (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_5.postings (
    id bigint NOT NULL,
    cause_id bigint NOT NULL,
    event_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    account_id integer NOT NULL,
    booked_on date NOT NULL,
    value_date date NOT NULL,
    counterparty_id integer,
    step text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL,
    accrual numeric,
    rounding text,
    rate bigint,
    basis json
);
CREATE TABLE daybook_bank_5.postings_before (
    day date NOT NULL,
    id bigint NOT NULL
);
CREATE TABLE daybook_bank_5.postings_horizon (
    singleton boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    CONSTRAINT postings_horizon_singleton_check CHECK (singleton)
);
ALTER TABLE daybook_bank_5.postings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_5.postings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_5.prunings (
    until date NOT NULL,
    positions bigint NOT NULL,
    hashes numeric NOT NULL,
    pruned_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_bank_5.publications (
    id bigint NOT NULL,
    cause_id bigint,
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    rate bigint NOT NULL,
    series text NOT NULL
);
ALTER TABLE daybook_bank_5.publications ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_5.publications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_5.refusals (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    kind text NOT NULL,
    payer text,
    payee text,
    reason text NOT NULL,
    detail text NOT NULL
);
CREATE TABLE daybook_bank_5.requests (
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    reply json NOT NULL
);
CREATE TABLE daybook_bank_5.resolutions (
    gate_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    intent text NOT NULL,
    resolved_by text NOT NULL,
    role text,
    answer json,
    note text,
    CONSTRAINT resolutions_intent_check CHECK ((intent = ANY (ARRAY['approve'::text, 'reject'::text, 'answer'::text, 'dismiss'::text])))
);
CREATE TABLE daybook_bank_5.settings (
    id bigint NOT NULL,
    cause_id bigint,
    effective_at timestamp with time zone NOT NULL,
    ordinal bigint DEFAULT ((2)::bigint << 40) NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    decided_by text NOT NULL,
    scope text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    value json NOT NULL,
    CONSTRAINT settings_scope_check CHECK ((scope = ANY (ARRAY['treasury'::text, 'policy'::text, 'product'::text, 'account'::text])))
);
ALTER TABLE daybook_bank_5.settings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_5.settings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW daybook_bank_5.settings_standing AS
 SELECT s.id,
    s.cause_id,
    s.effective_at,
    s.ordinal,
    s.decided_at,
    s.decided_by,
    s.scope,
    s.subject,
    s.key,
    s.value
   FROM daybook_bank_5.settings s
  WHERE (( SELECT events.status
           FROM daybook_bank_5.events
          WHERE (events.id = s.cause_id)) IS DISTINCT FROM 'cancelled'::text);
CREATE TABLE daybook_bank_6.accounts (
    cause_id bigint NOT NULL,
    applied_at timestamp with time zone NOT NULL,
    applied_ordinal bigint NOT NULL,
    id integer NOT NULL,
    opened date NOT NULL,
    first_day date NOT NULL,
    last_day date,
    active_on date,
    frozen boolean DEFAULT false NOT NULL,
    blocked boolean DEFAULT false NOT NULL,
    has_settings boolean DEFAULT false NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL COLLATE pg_catalog."C",
    status daybook_bank_6.account_status NOT NULL,
    linked_account text,
    holder text,
    own json,
    accrued_in numeric NOT NULL
)
WITH (fillfactor='85');
CREATE TABLE daybook_bank_6.bank (
    singleton boolean DEFAULT true NOT NULL,
    currency text NOT NULL,
    time_zone text NOT NULL,
    clock text NOT NULL,
    start date NOT NULL,
    founded date NOT NULL,
    seed bigint NOT NULL,
    approve_settings boolean NOT NULL,
    approve_payments_over bigint,
    approve_within_hours integer,
    approve_escalate_to text,
    inert boolean DEFAULT false NOT NULL,
    simulation json NOT NULL,
    fingerprint text NOT NULL,
    CONSTRAINT bank_clock_check CHECK ((clock = ANY (ARRAY['simulated'::text, 'wall'::text]))),
    CONSTRAINT bank_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_6.blocks (
    account text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    cause_id bigint,
    attempts integer DEFAULT 1 NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    retry_at timestamp with time zone
);
CREATE TABLE daybook_bank_6.clock (
    singleton boolean DEFAULT true NOT NULL,
    now timestamp with time zone NOT NULL,
    today date NOT NULL,
    target timestamp with time zone NOT NULL,
    set_out timestamp with time zone,
    pause_at timestamp with time zone,
    pause_ordinal bigint,
    seconds_per_day double precision,
    day_began timestamp with time zone DEFAULT now() NOT NULL,
    feed_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    feed_ordinal bigint DEFAULT 0 NOT NULL,
    generated_until date,
    revision bigint DEFAULT 0 NOT NULL,
    own_lags integer[] DEFAULT '{}'::integer[] NOT NULL,
    CONSTRAINT clock_singleton_check CHECK (singleton)
);
CREATE TABLE daybook_bank_6.close_ledger (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    postings integer NOT NULL,
    amount numeric NOT NULL,
    from_accruals numeric NOT NULL
);
CREATE TABLE daybook_bank_6.close_products (
    day date NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accounts integer NOT NULL,
    balance numeric NOT NULL,
    control numeric NOT NULL,
    arrears numeric NOT NULL,
    accrued numeric NOT NULL,
    interest_paid numeric NOT NULL,
    interest_earned numeric NOT NULL
);
CREATE TABLE daybook_bank_6.closes (
    day date NOT NULL,
    cause_id bigint NOT NULL,
    net_cash numeric NOT NULL,
    cash_rate bigint NOT NULL,
    treasury_interest numeric NOT NULL,
    reconciled boolean NOT NULL,
    accrued_in numeric NOT NULL
);
CREATE TABLE daybook_bank_6.events (
    id bigint NOT NULL,
    root_id bigint NOT NULL,
    parent_id bigint,
    at timestamp with time zone,
    ordinal bigint NOT NULL,
    raised_at timestamp with time zone DEFAULT now() NOT NULL,
    done_at timestamp with time zone,
    depth smallint DEFAULT 0 NOT NULL,
    swept boolean DEFAULT false NOT NULL,
    held boolean DEFAULT false NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    raised_by text NOT NULL,
    source text COLLATE pg_catalog."C",
    account text COLLATE pg_catalog."C",
    step text COLLATE pg_catalog."C",
    data json,
    workflow text,
    waiting_on text,
    answer json,
    CONSTRAINT events_root_has_no_parent CHECK (((parent_id IS NULL) = (root_id = id))),
    CONSTRAINT events_status CHECK ((status = ANY (ARRAY['pending'::text, 'waiting'::text, 'done'::text, 'cancelled'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_6.events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_6.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_6.feed (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    generated boolean NOT NULL,
    kind text NOT NULL,
    subject text,
    payee text,
    reference text,
    details json
);
CREATE TABLE daybook_bank_6.gate_attempts (
    gate_id bigint NOT NULL,
    attempt integer NOT NULL,
    ended_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    retried_by text,
    outcome text NOT NULL,
    error text
);
CREATE TABLE daybook_bank_6.gates (
    id bigint NOT NULL,
    cause_id bigint,
    event_id bigint,
    deadline_id bigint,
    opened_at timestamp with time zone NOT NULL,
    deadline_at timestamp with time zone,
    escalated_at timestamp with time zone,
    closed_at timestamp with time zone,
    decided_at timestamp with time zone,
    applied_at timestamp with time zone,
    begun_at timestamp with time zone,
    acknowledged_at timestamp with time zone,
    attempt integer DEFAULT 1 NOT NULL,
    kind text NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    account text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    step text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    title text NOT NULL,
    payload json NOT NULL,
    maker text,
    waits_on_person text,
    waits_on_role text,
    escalate_to text,
    retried_by text,
    outcome text,
    error text,
    result json,
    acknowledged_by text,
    CONSTRAINT gates_applied_only_if_resolved CHECK (((applied_at IS NULL) OR (status = 'resolved'::text))),
    CONSTRAINT gates_kind_check CHECK ((kind = ANY (ARRAY['proposal'::text, 'draft'::text, 'question'::text, 'round'::text, 'action'::text]))),
    CONSTRAINT gates_marked_before_begun CHECK (((applied_at IS NOT NULL) OR ((begun_at IS NULL) AND (outcome IS NULL)))),
    CONSTRAINT gates_outcome_check CHECK ((outcome = ANY (ARRAY['succeeded'::text, 'failed'::text, 'in_doubt'::text]))),
    CONSTRAINT gates_status_check CHECK ((status = ANY (ARRAY['open'::text, 'resolved'::text, 'superseded'::text, 'withdrawn'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_6.gates ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME daybook_bank_6.gates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE SEQUENCE daybook_bank_6.holdings
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE daybook_bank_6.migrations (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    run_on timestamp without time zone NOT NULL
);
CREATE SEQUENCE daybook_bank_6.migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE daybook_bank_6.migrations_id_seq OWNED BY daybook_bank_6.migrations.id;
CREATE TABLE daybook_bank_6.month_end_positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_6.outbox (
    id bigint NOT NULL,
    webhook_id uuid DEFAULT gen_random_uuid() NOT NULL,
    cause_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    gate_id bigint,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    delivered_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    once boolean NOT NULL,
    admitted boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    endpoint text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    data json NOT NULL,
    error text,
    handled_by text,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['held'::text, 'queued'::text, 'sending'::text, 'delivered'::text, 'failed'::text, 'in_doubt'::text, 'discarded'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE daybook_bank_6.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_6.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_6.outbox_quotas (
    endpoint text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    used integer NOT NULL
);
CREATE TABLE daybook_bank_6.payments (
    cause_id bigint NOT NULL,
    amount bigint NOT NULL,
    payer_id integer,
    payee_id integer,
    deferred boolean NOT NULL,
    reverses bigint,
    reference text
);
CREATE TABLE daybook_bank_6.positions (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
)
PARTITION BY RANGE (day);
CREATE TABLE daybook_bank_6.positions_2026_06 (
    day date NOT NULL,
    account_id integer NOT NULL,
    balance bigint NOT NULL,
    arrears bigint NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    product text NOT NULL COLLATE pg_catalog."C",
    accrued numeric NOT NULL,
    earned numeric,
    state text
);
CREATE TABLE daybook_bank_6.postings (
    id bigint NOT NULL,
    cause_id bigint NOT NULL,
    event_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    account_id integer NOT NULL,
    booked_on date NOT NULL,
    value_date date NOT NULL,
    counterparty_id integer,
    step text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    ledger_account text NOT NULL COLLATE pg_catalog."C",
    rules text NOT NULL,
    accrual numeric,
    rounding text,
    rate bigint,
    basis json
);
CREATE TABLE daybook_bank_6.postings_before (
    day date NOT NULL,
    id bigint NOT NULL
);
CREATE TABLE daybook_bank_6.postings_horizon (
    singleton boolean DEFAULT true NOT NULL,
    id bigint NOT NULL,
    CONSTRAINT postings_horizon_singleton_check CHECK (singleton)
);
ALTER TABLE daybook_bank_6.postings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_6.postings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_6.prunings (
    until date NOT NULL,
    positions bigint NOT NULL,
    hashes numeric NOT NULL,
    pruned_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_bank_6.publications (
    id bigint NOT NULL,
    cause_id bigint,
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    rate bigint NOT NULL,
    series text NOT NULL
);
ALTER TABLE daybook_bank_6.publications ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_6.publications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE daybook_bank_6.refusals (
    at timestamp with time zone NOT NULL,
    ordinal bigint NOT NULL,
    amount bigint NOT NULL,
    kind text NOT NULL,
    payer text,
    payee text,
    reason text NOT NULL,
    detail text NOT NULL
);
CREATE TABLE daybook_bank_6.requests (
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    reply json NOT NULL
);
CREATE TABLE daybook_bank_6.resolutions (
    gate_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    intent text NOT NULL,
    resolved_by text NOT NULL,
    role text,
    answer json,
    note text,
    CONSTRAINT resolutions_intent_check CHECK ((intent = ANY (ARRAY['approve'::text, 'reject'::text, 'answer'::text, 'dismiss'::text])))
);
CREATE TABLE daybook_bank_6.settings (
    id bigint NOT NULL,
    cause_id bigint,
    effective_at timestamp with time zone NOT NULL,
    ordinal bigint DEFAULT ((2)::bigint << 40) NOT NULL,
    decided_at timestamp with time zone NOT NULL,
    decided_by text NOT NULL,
    scope text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL,
    value json NOT NULL,
    CONSTRAINT settings_scope_check CHECK ((scope = ANY (ARRAY['treasury'::text, 'policy'::text, 'product'::text, 'account'::text])))
);
ALTER TABLE daybook_bank_6.settings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME daybook_bank_6.settings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW daybook_bank_6.settings_standing AS
 SELECT s.id,
    s.cause_id,
    s.effective_at,
    s.ordinal,
    s.decided_at,
    s.decided_by,
    s.scope,
    s.subject,
    s.key,
    s.value
   FROM daybook_bank_6.settings s
  WHERE (( SELECT events.status
           FROM daybook_bank_6.events
          WHERE (events.id = s.cause_id)) IS DISTINCT FROM 'cancelled'::text);
CREATE TABLE daybook_jobs.bam (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    queue text,
    table_name text NOT NULL,
    command text NOT NULL,
    error text,
    created_on timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone
);
CREATE TABLE daybook_jobs.instance (
    id uuid NOT NULL,
    name text,
    host text NOT NULL,
    pid integer NOT NULL,
    version text NOT NULL,
    node_version text NOT NULL,
    application_name text,
    heartbeat_seconds integer NOT NULL,
    supervise boolean NOT NULL,
    schedule boolean NOT NULL,
    migrate boolean NOT NULL,
    persist_queue_stats boolean NOT NULL,
    persist_warnings boolean NOT NULL,
    pool_max integer,
    pool_total integer,
    pool_idle integer,
    pool_waiting integer,
    workers jsonb DEFAULT '[]'::jsonb NOT NULL,
    metrics jsonb,
    config jsonb DEFAULT '{}'::jsonb NOT NULL,
    crash_restarts integer DEFAULT 0 NOT NULL,
    crash_restarts_since timestamp with time zone,
    started_on timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_on timestamp with time zone DEFAULT now() NOT NULL,
    stopped_on timestamp with time zone
);
CREATE TABLE daybook_jobs.job (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state daybook_jobs.job_state DEFAULT 'created'::daybook_jobs.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean
)
PARTITION BY LIST (name);
CREATE TABLE daybook_jobs.job_common (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state daybook_jobs.job_state DEFAULT 'created'::daybook_jobs.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean,
    CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK ((NOT ((policy = 'key_strict_fifo'::text) AND (singleton_key IS NULL))))
);
CREATE TABLE daybook_jobs.job_dependency (
    child_name text NOT NULL,
    child_id uuid NOT NULL,
    parent_name text NOT NULL,
    parent_id uuid NOT NULL
);
CREATE TABLE daybook_jobs.queue (
    name text NOT NULL,
    policy text NOT NULL,
    retry_limit integer NOT NULL,
    retry_delay integer NOT NULL,
    retry_backoff boolean NOT NULL,
    retry_delay_max integer,
    expire_seconds integer NOT NULL,
    retention_seconds integer NOT NULL,
    deletion_seconds integer NOT NULL,
    dead_letter text,
    partition boolean NOT NULL,
    table_name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    blocked_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    warning_queued integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    retained_count integer,
    retained_on timestamp with time zone,
    created_delta integer DEFAULT 0 NOT NULL,
    completed_delta integer DEFAULT 0 NOT NULL,
    failed_delta integer DEFAULT 0 NOT NULL,
    delta_on timestamp with time zone,
    delta_seconds integer,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    ready_history integer[] DEFAULT '{}'::integer[] NOT NULL,
    heartbeat_seconds integer,
    notify boolean DEFAULT false NOT NULL,
    paused_on timestamp with time zone,
    singletons_active text[],
    monitor_claim_on timestamp with time zone,
    monitor_on timestamp with time zone,
    maintain_on timestamp with time zone,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT queue_check CHECK ((dead_letter IS DISTINCT FROM name))
);
CREATE TABLE daybook_jobs.queue_stats (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
)
PARTITION BY RANGE (captured_on);
CREATE TABLE daybook_jobs.queue_stats_20270102 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_jobs.queue_stats_20270103 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_jobs.schedule (
    name text NOT NULL,
    key text DEFAULT ''::text NOT NULL,
    kind text DEFAULT 'cron'::text NOT NULL,
    cron text NOT NULL,
    timezone text DEFAULT 'UTC'::text,
    data jsonb,
    options jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    last_job_id uuid,
    sent_on timestamp with time zone,
    CONSTRAINT schedule_kind_check CHECK ((kind = ANY (ARRAY['cron'::text, 'rrule'::text])))
);
CREATE TABLE daybook_jobs.subscription (
    event text NOT NULL,
    name text NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE daybook_jobs.version (
    version integer NOT NULL,
    cron_on timestamp with time zone,
    bam_on timestamp with time zone,
    flow_on timestamp with time zone,
    reindex_on timestamp with time zone,
    monitor_backoff_on timestamp with time zone
);
CREATE TABLE daybook_jobs.warning (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    data jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY daybook_bank_1.positions ATTACH PARTITION daybook_bank_1.positions_2026_02 FOR VALUES FROM ('2026-02-01') TO ('2026-03-01');
ALTER TABLE ONLY daybook_bank_1.positions ATTACH PARTITION daybook_bank_1.positions_2026_03 FOR VALUES FROM ('2026-03-01') TO ('2026-04-01');
ALTER TABLE ONLY daybook_bank_2.positions ATTACH PARTITION daybook_bank_2.positions_2026_03 FOR VALUES FROM ('2026-03-01') TO ('2026-04-01');
ALTER TABLE ONLY daybook_bank_4.positions ATTACH PARTITION daybook_bank_4.positions_2026_03 FOR VALUES FROM ('2026-03-01') TO ('2026-04-01');
ALTER TABLE ONLY daybook_bank_5.positions ATTACH PARTITION daybook_bank_5.positions_2026_03 FOR VALUES FROM ('2026-03-01') TO ('2026-04-01');
ALTER TABLE ONLY daybook_bank_6.positions ATTACH PARTITION daybook_bank_6.positions_2026_06 FOR VALUES FROM ('2026-06-01') TO ('2026-07-01');
ALTER TABLE ONLY daybook_jobs.job ATTACH PARTITION daybook_jobs.job_common DEFAULT;
ALTER TABLE ONLY daybook_jobs.queue_stats ATTACH PARTITION daybook_jobs.queue_stats_20270102 FOR VALUES FROM ('2027-01-02 00:00:00+00') TO ('2027-01-03 00:00:00+00');
ALTER TABLE ONLY daybook_jobs.queue_stats ATTACH PARTITION daybook_jobs.queue_stats_20270103 FOR VALUES FROM ('2027-01-03 00:00:00+00') TO ('2027-01-04 00:00:00+00');
ALTER TABLE ONLY daybook.migrations ALTER COLUMN id SET DEFAULT nextval('daybook.migrations_id_seq'::regclass);
ALTER TABLE ONLY daybook_bank_1.migrations ALTER COLUMN id SET DEFAULT nextval('daybook_bank_1.migrations_id_seq'::regclass);
ALTER TABLE ONLY daybook_bank_2.migrations ALTER COLUMN id SET DEFAULT nextval('daybook_bank_2.migrations_id_seq'::regclass);
ALTER TABLE ONLY daybook_bank_4.migrations ALTER COLUMN id SET DEFAULT nextval('daybook_bank_4.migrations_id_seq'::regclass);
ALTER TABLE ONLY daybook_bank_5.migrations ALTER COLUMN id SET DEFAULT nextval('daybook_bank_5.migrations_id_seq'::regclass);
ALTER TABLE ONLY daybook_bank_6.migrations ALTER COLUMN id SET DEFAULT nextval('daybook_bank_6.migrations_id_seq'::regclass);
INSERT INTO daybook.banks OVERRIDING SYSTEM VALUE VALUES
	(1, 'halted', '2027-01-02 15:27:15.636303+00'),
	(2, 'twin', '2027-01-02 15:27:17.975046+00'),
	(4, 'yearly.1.unchanged', '2027-01-02 15:27:19.688731+00'),
	(5, 'yearly.1.dearer', '2027-01-02 15:27:19.875361+00'),
	(6, 'live', '2027-01-02 15:27:21.27999+00');
INSERT INTO daybook.migrations VALUES
	(1, '001_banks', '2027-01-02 15:27:15.582984'),
	(2, '002_tokens', '2027-01-02 15:27:15.582984'),
	(3, '003_schedules', '2027-01-02 15:27:15.582984'),
	(4, '004_sessions', '2027-01-02 15:27:15.582984');
INSERT INTO daybook.schedule_banks VALUES
	(4, 1, 1),
	(5, 1, 1);
INSERT INTO daybook.schedule_runs VALUES
	(1, 1, 'succeeded', 'root', '2027-01-02 15:27:19.028675+00', '2027-01-02 15:27:20.79123+00', '{"banks":[4,5],"labels":["unchanged","dearer"]}', '{"title":"Net interest income compared","from":"2026-03-10","to":"2026-03-16","months":[{"month":"2026-03","days":7,"partial":true}],"notes":["2026-03 is a partial month: 7 of its days are counted."],"banks":[{"bank":"yearly.1.unchanged","label":"unchanged","currency":"GBP","balance_sheet":"run_off","fork":{"source":"halted","at":"2026-03-10T00:00:00.000Z","changes":[]},"products":[{"product":"bond","average_balance":"3013.16","closing_balance":"3013.16","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.31","treasury":"0.00","net_interest_income":"-2.31","margin":"0.50","difference":null},{"product":"current","average_balance":"19996.24","closing_balance":"20519.14","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00","margin":"4.50","difference":null},{"product":"loan","average_balance":"-1839.86","closing_balance":"-2005.61","arrears":"0.00","interest_earned":"4.23","interest_paid":"0.00","treasury":"0.00","net_interest_income":"4.23","margin":"7.50","difference":null},{"product":"mortgage","average_balance":"-49682.95","closing_balance":"-49682.95","arrears":"0.00","interest_earned":"52.41","interest_paid":"0.00","treasury":"0.00","net_interest_income":"52.41","margin":"1.00","difference":null},{"product":"notice","average_balance":"802.63","closing_balance":"802.63","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.46","treasury":"0.00","net_interest_income":"-0.46","margin":"1.50","difference":null},{"product":"saver","average_balance":"10448.60","closing_balance":"10448.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"6.89","treasury":"0.00","net_interest_income":"-6.89","margin":"1.06","difference":null},{"product":"tracker","average_balance":"5271.60","closing_balance":"5271.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"3.79","treasury":"0.00","net_interest_income":"-3.79","margin":"0.75","difference":null}],"total":{"average_balance":"-11990.57","closing_balance":"-11633.43","arrears":"0.00","interest_earned":"56.64","interest_paid":"13.46","treasury":"-10.22","net_interest_income":"32.97","margin":"3.34","difference":null},"months":[{"month":"2026-03","products":[{"product":"bond","average_balance":"3013.16","closing_balance":"3013.16","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.31","treasury":"0.00","net_interest_income":"-2.31","margin":"0.50","difference":null},{"product":"current","average_balance":"19996.24","closing_balance":"20519.14","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00","margin":"4.50","difference":null},{"product":"loan","average_balance":"-1839.86","closing_balance":"-2005.61","arrears":"0.00","interest_earned":"4.23","interest_paid":"0.00","treasury":"0.00","net_interest_income":"4.23","margin":"7.50","difference":null},{"product":"mortgage","average_balance":"-49682.95","closing_balance":"-49682.95","arrears":"0.00","interest_earned":"52.41","interest_paid":"0.00","treasury":"0.00","net_interest_income":"52.41","margin":"1.00","difference":null},{"product":"notice","average_balance":"802.63","closing_balance":"802.63","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.46","treasury":"0.00","net_interest_income":"-0.46","margin":"1.50","difference":null},{"product":"saver","average_balance":"10448.60","closing_balance":"10448.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"6.89","treasury":"0.00","net_interest_income":"-6.89","margin":"1.06","difference":null},{"product":"tracker","average_balance":"5271.60","closing_balance":"5271.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"3.79","treasury":"0.00","net_interest_income":"-3.79","margin":"0.75","difference":null}],"total":{"average_balance":"-11990.57","closing_balance":"-11633.43","arrears":"0.00","interest_earned":"56.64","interest_paid":"13.46","treasury":"-10.22","net_interest_income":"32.97","margin":"3.34","difference":null}}]},{"bank":"yearly.1.dearer","label":"dearer","currency":"GBP","balance_sheet":"run_off","fork":{"source":"halted","at":"2026-03-10T00:00:00.000Z","changes":["product saver: rate 3"]},"products":[{"product":"bond","average_balance":"3013.16","closing_balance":"3013.16","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.31","treasury":"0.00","net_interest_income":"-2.31","margin":"0.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"current","average_balance":"19996.24","closing_balance":"20519.14","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00","margin":"4.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"loan","average_balance":"-1839.86","closing_balance":"-2005.61","arrears":"0.00","interest_earned":"4.23","interest_paid":"0.00","treasury":"0.00","net_interest_income":"4.23","margin":"7.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"mortgage","average_balance":"-49682.95","closing_balance":"-49682.95","arrears":"0.00","interest_earned":"52.41","interest_paid":"0.00","treasury":"0.00","net_interest_income":"52.41","margin":"1.00","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"notice","average_balance":"802.63","closing_balance":"802.63","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.46","treasury":"0.00","net_interest_income":"-0.46","margin":"1.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"saver","average_balance":"10448.60","closing_balance":"10448.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"8.90","treasury":"0.00","net_interest_income":"-8.90","margin":"0.06","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.01","treasury":"0.00","net_interest_income":"-2.01"}},{"product":"tracker","average_balance":"5271.60","closing_balance":"5271.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"3.79","treasury":"0.00","net_interest_income":"-3.79","margin":"0.75","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}}],"total":{"average_balance":"-11990.57","closing_balance":"-11633.43","arrears":"0.00","interest_earned":"56.64","interest_paid":"15.46","treasury":"-10.22","net_interest_income":"30.96","margin":"3.13","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.00","treasury":"0.00","net_interest_income":"-2.01"}},"months":[{"month":"2026-03","products":[{"product":"bond","average_balance":"3013.16","closing_balance":"3013.16","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.31","treasury":"0.00","net_interest_income":"-2.31","margin":"0.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"current","average_balance":"19996.24","closing_balance":"20519.14","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00","margin":"4.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"loan","average_balance":"-1839.86","closing_balance":"-2005.61","arrears":"0.00","interest_earned":"4.23","interest_paid":"0.00","treasury":"0.00","net_interest_income":"4.23","margin":"7.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"mortgage","average_balance":"-49682.95","closing_balance":"-49682.95","arrears":"0.00","interest_earned":"52.41","interest_paid":"0.00","treasury":"0.00","net_interest_income":"52.41","margin":"1.00","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"notice","average_balance":"802.63","closing_balance":"802.63","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.46","treasury":"0.00","net_interest_income":"-0.46","margin":"1.50","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}},{"product":"saver","average_balance":"10448.60","closing_balance":"10448.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"8.90","treasury":"0.00","net_interest_income":"-8.90","margin":"0.06","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.01","treasury":"0.00","net_interest_income":"-2.01"}},{"product":"tracker","average_balance":"5271.60","closing_balance":"5271.60","arrears":"0.00","interest_earned":"0.00","interest_paid":"3.79","treasury":"0.00","net_interest_income":"-3.79","margin":"0.75","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"0.00","treasury":"0.00","net_interest_income":"0.00"}}],"total":{"average_balance":"-11990.57","closing_balance":"-11633.43","arrears":"0.00","interest_earned":"56.64","interest_paid":"15.46","treasury":"-10.22","net_interest_income":"30.96","margin":"3.13","difference":{"average_balance":"0.00","closing_balance":"0.00","arrears":"0.00","interest_earned":"0.00","interest_paid":"2.00","treasury":"0.00","net_interest_income":"-2.01"}}}]}]}', NULL);
INSERT INTO daybook.schedules OVERRIDING SYSTEM VALUE VALUES
	(1, 'yearly', '@yearly', 'Europe/London', 7, 'halted', '{"for":"7d","variants":[{"name":"unchanged"},{"name":"dearer","products":{"saver":{"rate":"3"}}}]}', '2028-01-01 00:00:00+00', 0, false, 'root', '2027-01-02 15:27:18.510472+00');
INSERT INTO daybook.tokens OVERRIDING SYSTEM VALUE VALUES
	(1, '8HESJej_oyTR19i7bsfzIe3BP_iA4xNMkU3ZwoJUsFs', 'checker', 'admin', NULL, '2027-01-02 15:27:22.382687+00', NULL),
	(2, '4ohhxdGuBzzj771xb-dejk5jncEnhaxGW3rhu6jgQ00', 'maker', 'maker', NULL, '2027-01-02 15:27:22.671284+00', NULL),
	(3, 'MZTdilDOZSv9HaDvHYL5SSwulvRmh273pk7Z4joyfOE', 'app', 'service', 6, '2027-01-02 15:27:22.962001+00', NULL),
	(4, 'SvGB2stasKx0G0xR9KbZ2E2uPzpYa2Ofnf3Q-z2JG38', 'leaver', 'admin', NULL, '2027-01-02 15:27:23.252465+00', '2027-01-02 15:27:23.578635+00');
INSERT INTO daybook_bank_1.accounts VALUES
	(4, '2026-01-20 00:00:00+00', 8796093022212, 1, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'main', 'current', 'current@1', 'open', NULL, 'First holder', NULL, 0),
	(5, '2026-01-20 00:00:00+00', 8796093022213, 2, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'empty', 'current', 'current@1', 'open', NULL, NULL, NULL, 0),
	(6, '2026-01-20 00:00:00+00', 8796093022214, 3, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'quiet', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(8, '2026-01-20 00:00:00+00', 8796093022216, 5, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'tracking', 'tracker', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(9, '2026-01-20 00:00:00+00', 8796093022217, 6, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'notice', 'notice', 'notice@1', 'open', NULL, NULL, NULL, 0),
	(10, '2026-01-20 00:00:00+00', 8796093022218, 7, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'bond', 'bond', 'term_deposit@1', 'open', NULL, NULL, NULL, 0),
	(7, '2026-02-15 00:00:00+00', 8796093022260, 4, '2026-01-20', '2026-01-20', NULL, NULL, false, false, true, 'promoted', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(95, '2026-03-02 00:00:00+00', 8796093022303, 10, '2026-03-02', '2026-03-02', NULL, NULL, false, false, false, 'new', 'saver', 'savings@1', 'pending', NULL, NULL, NULL, 0),
	(11, '2026-03-05 12:00:00+00', 1099511627884, 8, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'late', 'loan', 'loan@1', 'open', 'empty', NULL, NULL, 0),
	(12, '2026-03-05 12:00:00+00', 1099511627884, 9, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'home', 'mortgage', 'loan@1', 'open', 'main', NULL, NULL, 0);
INSERT INTO daybook_bank_1.bank VALUES
	(true, 'GBP', 'Europe/London', 'simulated', '2026-01-20', '2026-01-20', 1, true, 500000, NULL, NULL, false, '{"staff":[{"name":"underwriting","kind":null,"workflow":"lending","role":null,"after":{"days":3,"ms":0},"approves":100000000}]}', '12fdaf9a03989068f3d3653ff6bcf912b0351c11c44922289e141064889968f5');
INSERT INTO daybook_bank_1.clock VALUES
	(true, '2026-03-10 00:00:00+00', '2026-03-10', '2026-03-10 00:00:00+00', NULL, NULL, NULL, NULL, '2027-01-02 15:27:17.005643+00', '2026-03-09 00:00:00+00', 7696581394436, NULL, 108, '{}');
INSERT INTO daybook_bank_1.close_ledger VALUES
	('2026-01-20', 'saver', 'cash', 2, 1042000, 0),
	('2026-01-20', 'bond', 'cash', 1, 300000, 0),
	('2026-01-20', 'loan', 'cash', 1, -120000, 0),
	('2026-01-20', 'notice', 'cash', 1, 80000, 0),
	('2026-01-20', 'mortgage', 'cash', 1, -5000000, 0),
	('2026-01-20', 'tracker', 'cash', 1, 500000, 0),
	('2026-01-20', 'current', 'cash', 1, 2000000, 0),
	('2026-02-01', 'bond', 'interest_expense', 1, 394, 394),
	('2026-02-01', 'tracker', 'interest_expense', 1, 657, 657),
	('2026-02-01', 'saver', 'interest_expense', 2, 684, 684),
	('2026-02-01', 'notice', 'interest_expense', 1, 78, 78),
	('2026-02-10', 'tracker', 'transfers', 1, 25000, 0),
	('2026-02-10', 'current', 'transfers', 1, -25000, 0),
	('2026-02-20', 'mortgage', 'interest_income', 1, -20719, -20719),
	('2026-02-20', 'loan', 'interest_income', 1, -1223, -1223),
	('2026-02-20', 'mortgage', 'transfers', 1, 52424, 0),
	('2026-02-20', 'current', 'transfers', 1, -52424, 0),
	('2026-03-01', 'bond', 'interest_expense', 1, 922, 922),
	('2026-03-01', 'tracker', 'interest_expense', 1, 1503, 1503),
	('2026-03-01', 'saver', 'interest_expense', 2, 2176, 2176),
	('2026-03-01', 'notice', 'interest_expense', 1, 185, 185);
INSERT INTO daybook_bank_1.close_products VALUES
	('2026-01-20', 'loan', 1, -120000, -120000, 0, -6324480000000000, 0, 6324480000000000),
	('2026-01-20', 'tracker', 1, 500000, 500000, 0, 8784000000000000, 8784000000000000, 0),
	('2026-01-20', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-20', 'saver', 2, 1042000, 1042000, 0, 9152928000000000, 9152928000000000, 0),
	('2026-01-20', 'mortgage', 1, -5000000, -5000000, 0, -109800000000000000, 0, 109800000000000000),
	('2026-01-20', 'notice', 1, 80000, 80000, 0, 1054080000000000, 1054080000000000, 0),
	('2026-01-20', 'bond', 1, 300000, 300000, 0, 5270400000000000, 5270400000000000, 0),
	('2026-01-21', 'loan', 1, -120000, -120000, 0, -12648960000000000, 0, 6324480000000000),
	('2026-01-21', 'tracker', 1, 500000, 500000, 0, 17568000000000000, 8784000000000000, 0),
	('2026-01-21', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-21', 'saver', 2, 1042000, 1042000, 0, 18305856000000000, 9152928000000000, 0),
	('2026-01-21', 'mortgage', 1, -5000000, -5000000, 0, -219600000000000000, 0, 109800000000000000),
	('2026-01-21', 'notice', 1, 80000, 80000, 0, 2108160000000000, 1054080000000000, 0),
	('2026-01-21', 'bond', 1, 300000, 300000, 0, 10540800000000000, 5270400000000000, 0),
	('2026-01-22', 'loan', 1, -120000, -120000, 0, -18973440000000000, 0, 6324480000000000),
	('2026-01-22', 'tracker', 1, 500000, 500000, 0, 26352000000000000, 8784000000000000, 0),
	('2026-01-22', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-22', 'saver', 2, 1042000, 1042000, 0, 27458784000000000, 9152928000000000, 0),
	('2026-01-22', 'mortgage', 1, -5000000, -5000000, 0, -329400000000000000, 0, 109800000000000000),
	('2026-01-22', 'notice', 1, 80000, 80000, 0, 3162240000000000, 1054080000000000, 0),
	('2026-01-22', 'bond', 1, 300000, 300000, 0, 15811200000000000, 5270400000000000, 0),
	('2026-01-23', 'loan', 1, -120000, -120000, 0, -25297920000000000, 0, 6324480000000000),
	('2026-01-23', 'tracker', 1, 500000, 500000, 0, 35136000000000000, 8784000000000000, 0),
	('2026-01-23', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-23', 'saver', 2, 1042000, 1042000, 0, 36611712000000000, 9152928000000000, 0),
	('2026-01-23', 'mortgage', 1, -5000000, -5000000, 0, -439200000000000000, 0, 109800000000000000),
	('2026-01-23', 'notice', 1, 80000, 80000, 0, 4216320000000000, 1054080000000000, 0),
	('2026-01-23', 'bond', 1, 300000, 300000, 0, 21081600000000000, 5270400000000000, 0),
	('2026-01-24', 'loan', 1, -120000, -120000, 0, -31622400000000000, 0, 6324480000000000),
	('2026-01-24', 'tracker', 1, 500000, 500000, 0, 43920000000000000, 8784000000000000, 0),
	('2026-01-24', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-24', 'saver', 2, 1042000, 1042000, 0, 45764640000000000, 9152928000000000, 0),
	('2026-01-24', 'mortgage', 1, -5000000, -5000000, 0, -549000000000000000, 0, 109800000000000000),
	('2026-01-24', 'notice', 1, 80000, 80000, 0, 5270400000000000, 1054080000000000, 0),
	('2026-01-24', 'bond', 1, 300000, 300000, 0, 26352000000000000, 5270400000000000, 0),
	('2026-01-25', 'loan', 1, -120000, -120000, 0, -37946880000000000, 0, 6324480000000000),
	('2026-01-25', 'tracker', 1, 500000, 500000, 0, 52704000000000000, 8784000000000000, 0),
	('2026-01-25', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-25', 'saver', 2, 1042000, 1042000, 0, 54917568000000000, 9152928000000000, 0),
	('2026-01-25', 'mortgage', 1, -5000000, -5000000, 0, -658800000000000000, 0, 109800000000000000),
	('2026-01-25', 'notice', 1, 80000, 80000, 0, 6324480000000000, 1054080000000000, 0),
	('2026-01-25', 'bond', 1, 300000, 300000, 0, 31622400000000000, 5270400000000000, 0),
	('2026-01-26', 'loan', 1, -120000, -120000, 0, -44271360000000000, 0, 6324480000000000),
	('2026-01-26', 'tracker', 1, 500000, 500000, 0, 61488000000000000, 8784000000000000, 0),
	('2026-01-26', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-26', 'saver', 2, 1042000, 1042000, 0, 64070496000000000, 9152928000000000, 0),
	('2026-01-26', 'mortgage', 1, -5000000, -5000000, 0, -768600000000000000, 0, 109800000000000000),
	('2026-01-26', 'notice', 1, 80000, 80000, 0, 7378560000000000, 1054080000000000, 0),
	('2026-01-26', 'bond', 1, 300000, 300000, 0, 36892800000000000, 5270400000000000, 0),
	('2026-01-27', 'loan', 1, -120000, -120000, 0, -50595840000000000, 0, 6324480000000000),
	('2026-01-27', 'tracker', 1, 500000, 500000, 0, 70272000000000000, 8784000000000000, 0),
	('2026-01-27', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-27', 'saver', 2, 1042000, 1042000, 0, 73223424000000000, 9152928000000000, 0),
	('2026-01-27', 'mortgage', 1, -5000000, -5000000, 0, -878400000000000000, 0, 109800000000000000),
	('2026-01-27', 'notice', 1, 80000, 80000, 0, 8432640000000000, 1054080000000000, 0),
	('2026-01-27', 'bond', 1, 300000, 300000, 0, 42163200000000000, 5270400000000000, 0),
	('2026-01-28', 'loan', 1, -120000, -120000, 0, -56920320000000000, 0, 6324480000000000),
	('2026-01-28', 'tracker', 1, 500000, 500000, 0, 79056000000000000, 8784000000000000, 0),
	('2026-01-28', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-28', 'saver', 2, 1042000, 1042000, 0, 82376352000000000, 9152928000000000, 0),
	('2026-01-28', 'mortgage', 1, -5000000, -5000000, 0, -988200000000000000, 0, 109800000000000000),
	('2026-01-28', 'notice', 1, 80000, 80000, 0, 9486720000000000, 1054080000000000, 0),
	('2026-01-28', 'bond', 1, 300000, 300000, 0, 47433600000000000, 5270400000000000, 0),
	('2026-01-29', 'loan', 1, -120000, -120000, 0, -63244800000000000, 0, 6324480000000000),
	('2026-01-29', 'tracker', 1, 500000, 500000, 0, 87840000000000000, 8784000000000000, 0),
	('2026-01-29', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-29', 'saver', 2, 1042000, 1042000, 0, 91529280000000000, 9152928000000000, 0),
	('2026-01-29', 'mortgage', 1, -5000000, -5000000, 0, -1098000000000000000, 0, 109800000000000000),
	('2026-01-29', 'notice', 1, 80000, 80000, 0, 10540800000000000, 1054080000000000, 0),
	('2026-01-29', 'bond', 1, 300000, 300000, 0, 52704000000000000, 5270400000000000, 0),
	('2026-01-30', 'loan', 1, -120000, -120000, 0, -69569280000000000, 0, 6324480000000000),
	('2026-01-30', 'tracker', 1, 500000, 500000, 0, 96624000000000000, 8784000000000000, 0),
	('2026-01-30', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-30', 'saver', 2, 1042000, 1042000, 0, 100682208000000000, 9152928000000000, 0),
	('2026-01-30', 'mortgage', 1, -5000000, -5000000, 0, -1207800000000000000, 0, 109800000000000000),
	('2026-01-30', 'notice', 1, 80000, 80000, 0, 11594880000000000, 1054080000000000, 0),
	('2026-01-30', 'bond', 1, 300000, 300000, 0, 57974400000000000, 5270400000000000, 0),
	('2026-01-31', 'loan', 1, -120000, -120000, 0, -75893760000000000, 0, 6324480000000000),
	('2026-01-31', 'tracker', 1, 500000, 500000, 0, 105408000000000000, 8784000000000000, 0),
	('2026-01-31', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-01-31', 'saver', 2, 1042000, 1042000, 0, 109835136000000000, 9152928000000000, 0),
	('2026-01-31', 'mortgage', 1, -5000000, -5000000, 0, -1317600000000000000, 0, 109800000000000000),
	('2026-01-31', 'notice', 1, 80000, 80000, 0, 12648960000000000, 1054080000000000, 0),
	('2026-01-31', 'bond', 1, 300000, 300000, 0, 63244800000000000, 5270400000000000, 0),
	('2026-02-01', 'loan', 1, -120000, -120000, 0, -82218240000000000, 0, 6324480000000000),
	('2026-02-01', 'tracker', 1, 500657, 500657, 0, 8881186176000000, 8795542176000000, 0),
	('2026-02-01', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-01', 'saver', 2, 1042684, 1042684, 0, 9343400256000000, 9158936256000000, 0),
	('2026-02-01', 'mortgage', 1, -5000000, -5000000, 0, -1427400000000000000, 0, 109800000000000000),
	('2026-02-01', 'notice', 1, 80078, 80078, 0, 1200043728000000, 1055107728000000, 0),
	('2026-02-01', 'bond', 1, 300394, 300394, 0, 5360769792000000, 5277321792000000, 0),
	('2026-02-02', 'loan', 1, -120000, -120000, 0, -88542720000000000, 0, 6324480000000000),
	('2026-02-02', 'tracker', 1, 500657, 500657, 0, 17676728352000000, 8795542176000000, 0),
	('2026-02-02', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-02', 'saver', 2, 1042684, 1042684, 0, 18502336512000000, 9158936256000000, 0),
	('2026-02-02', 'mortgage', 1, -5000000, -5000000, 0, -1537200000000000000, 0, 109800000000000000),
	('2026-02-02', 'notice', 1, 80078, 80078, 0, 2255151456000000, 1055107728000000, 0),
	('2026-02-02', 'bond', 1, 300394, 300394, 0, 10638091584000000, 5277321792000000, 0),
	('2026-02-03', 'loan', 1, -120000, -120000, 0, -94867200000000000, 0, 6324480000000000),
	('2026-02-03', 'tracker', 1, 500657, 500657, 0, 26472270528000000, 8795542176000000, 0),
	('2026-02-03', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-03', 'saver', 2, 1042684, 1042684, 0, 27661272768000000, 9158936256000000, 0),
	('2026-02-03', 'mortgage', 1, -5000000, -5000000, 0, -1647000000000000000, 0, 109800000000000000),
	('2026-02-03', 'notice', 1, 80078, 80078, 0, 3310259184000000, 1055107728000000, 0),
	('2026-02-03', 'bond', 1, 300394, 300394, 0, 15915413376000000, 5277321792000000, 0),
	('2026-02-04', 'loan', 1, -120000, -120000, 0, -101191680000000000, 0, 6324480000000000),
	('2026-02-04', 'tracker', 1, 500657, 500657, 0, 35267812704000000, 8795542176000000, 0),
	('2026-02-04', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-04', 'saver', 2, 1042684, 1042684, 0, 36820209024000000, 9158936256000000, 0),
	('2026-02-04', 'mortgage', 1, -5000000, -5000000, 0, -1756800000000000000, 0, 109800000000000000),
	('2026-02-04', 'notice', 1, 80078, 80078, 0, 4365366912000000, 1055107728000000, 0),
	('2026-02-04', 'bond', 1, 300394, 300394, 0, 21192735168000000, 5277321792000000, 0),
	('2026-02-05', 'loan', 1, -120000, -120000, 0, -107516160000000000, 0, 6324480000000000),
	('2026-02-05', 'tracker', 1, 500657, 500657, 0, 43513633494000000, 8245820790000000, 0),
	('2026-02-05', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-05', 'saver', 2, 1042684, 1042684, 0, 45979145280000000, 9158936256000000, 0),
	('2026-02-05', 'mortgage', 1, -5000000, -5000000, 0, -1861110000000000000, 0, 104310000000000000),
	('2026-02-05', 'notice', 1, 80078, 80078, 0, 5420474640000000, 1055107728000000, 0),
	('2026-02-05', 'bond', 1, 300394, 300394, 0, 26470056960000000, 5277321792000000, 0),
	('2026-02-06', 'loan', 1, -120000, -120000, 0, -113840640000000000, 0, 6324480000000000),
	('2026-02-06', 'tracker', 1, 500657, 500657, 0, 51759454284000000, 8245820790000000, 0),
	('2026-02-06', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-06', 'saver', 2, 1042684, 1042684, 0, 55138081536000000, 9158936256000000, 0),
	('2026-02-06', 'mortgage', 1, -5000000, -5000000, 0, -1965420000000000000, 0, 104310000000000000),
	('2026-02-06', 'notice', 1, 80078, 80078, 0, 6475582368000000, 1055107728000000, 0),
	('2026-02-06', 'bond', 1, 300394, 300394, 0, 31747378752000000, 5277321792000000, 0),
	('2026-02-07', 'loan', 1, -120000, -120000, 0, -120165120000000000, 0, 6324480000000000),
	('2026-02-07', 'tracker', 1, 500657, 500657, 0, 60005275074000000, 8245820790000000, 0),
	('2026-02-07', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-07', 'saver', 2, 1042684, 1042684, 0, 64297017792000000, 9158936256000000, 0),
	('2026-02-07', 'mortgage', 1, -5000000, -5000000, 0, -2069730000000000000, 0, 104310000000000000),
	('2026-02-07', 'notice', 1, 80078, 80078, 0, 7530690096000000, 1055107728000000, 0),
	('2026-02-07', 'bond', 1, 300394, 300394, 0, 37024700544000000, 5277321792000000, 0),
	('2026-02-08', 'loan', 1, -120000, -120000, 0, -126489600000000000, 0, 6324480000000000),
	('2026-02-08', 'tracker', 1, 500657, 500657, 0, 68251095864000000, 8245820790000000, 0),
	('2026-02-08', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-08', 'saver', 2, 1042684, 1042684, 0, 73455954048000000, 9158936256000000, 0),
	('2026-02-08', 'mortgage', 1, -5000000, -5000000, 0, -2174040000000000000, 0, 104310000000000000),
	('2026-02-08', 'notice', 1, 80078, 80078, 0, 8585797824000000, 1055107728000000, 0),
	('2026-02-08', 'bond', 1, 300394, 300394, 0, 42302022336000000, 5277321792000000, 0),
	('2026-02-09', 'loan', 1, -120000, -120000, 0, -132814080000000000, 0, 6324480000000000),
	('2026-02-09', 'tracker', 1, 500657, 500657, 0, 76496916654000000, 8245820790000000, 0),
	('2026-02-09', 'current', 2, 2000000, 2000000, 0, 0, 0, 0),
	('2026-02-09', 'saver', 2, 1042684, 1042684, 0, 82614890304000000, 9158936256000000, 0),
	('2026-02-09', 'mortgage', 1, -5000000, -5000000, 0, -2278350000000000000, 0, 104310000000000000),
	('2026-02-09', 'notice', 1, 80078, 80078, 0, 9640905552000000, 1055107728000000, 0),
	('2026-02-09', 'bond', 1, 300394, 300394, 0, 47579344128000000, 5277321792000000, 0),
	('2026-02-10', 'loan', 1, -120000, -120000, 0, -139138560000000000, 0, 6324480000000000),
	('2026-02-10', 'tracker', 1, 525657, 525657, 0, 85154487444000000, 8657570790000000, 0),
	('2026-02-10', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-10', 'saver', 2, 1042684, 1042684, 0, 91773826560000000, 9158936256000000, 0),
	('2026-02-10', 'mortgage', 1, -5000000, -5000000, 0, -2382660000000000000, 0, 104310000000000000),
	('2026-02-10', 'notice', 1, 80078, 80078, 0, 10696013280000000, 1055107728000000, 0),
	('2026-02-10', 'bond', 1, 300394, 300394, 0, 52856665920000000, 5277321792000000, 0),
	('2026-02-11', 'loan', 1, -120000, -120000, 0, -145463040000000000, 0, 6324480000000000),
	('2026-02-11', 'tracker', 1, 525657, 525657, 0, 93812058234000000, 8657570790000000, 0),
	('2026-02-11', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-11', 'saver', 2, 1042684, 1042684, 0, 100932762816000000, 9158936256000000, 0),
	('2026-02-11', 'mortgage', 1, -5000000, -5000000, 0, -2486970000000000000, 0, 104310000000000000),
	('2026-02-11', 'notice', 1, 80078, 80078, 0, 11751121008000000, 1055107728000000, 0),
	('2026-02-11', 'bond', 1, 300394, 300394, 0, 58133987712000000, 5277321792000000, 0),
	('2026-02-12', 'loan', 1, -120000, -120000, 0, -151787520000000000, 0, 6324480000000000),
	('2026-02-12', 'tracker', 1, 525657, 525657, 0, 102469629024000000, 8657570790000000, 0),
	('2026-02-12', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-12', 'saver', 2, 1042684, 1042684, 0, 110091699072000000, 9158936256000000, 0),
	('2026-02-12', 'mortgage', 1, -5000000, -5000000, 0, -2591280000000000000, 0, 104310000000000000),
	('2026-02-12', 'notice', 1, 80078, 80078, 0, 12806228736000000, 1055107728000000, 0),
	('2026-02-12', 'bond', 1, 300394, 300394, 0, 63411309504000000, 5277321792000000, 0),
	('2026-02-13', 'loan', 1, -120000, -120000, 0, -158112000000000000, 0, 6324480000000000),
	('2026-02-13', 'tracker', 1, 525657, 525657, 0, 111127199814000000, 8657570790000000, 0),
	('2026-02-13', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-13', 'saver', 2, 1042684, 1042684, 0, 119250635328000000, 9158936256000000, 0),
	('2026-02-13', 'mortgage', 1, -5000000, -5000000, 0, -2695590000000000000, 0, 104310000000000000),
	('2026-02-13', 'notice', 1, 80078, 80078, 0, 13861336464000000, 1055107728000000, 0),
	('2026-02-13', 'bond', 1, 300394, 300394, 0, 68688631296000000, 5277321792000000, 0),
	('2026-02-14', 'loan', 1, -120000, -120000, 0, -164436480000000000, 0, 6324480000000000),
	('2026-02-14', 'tracker', 1, 525657, 525657, 0, 119784770604000000, 8657570790000000, 0),
	('2026-02-14', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-14', 'saver', 2, 1042684, 1042684, 0, 128409571584000000, 9158936256000000, 0),
	('2026-02-14', 'mortgage', 1, -5000000, -5000000, 0, -2799900000000000000, 0, 104310000000000000),
	('2026-02-14', 'notice', 1, 80078, 80078, 0, 14916444192000000, 1055107728000000, 0),
	('2026-02-14', 'bond', 1, 300394, 300394, 0, 73965953088000000, 5277321792000000, 0),
	('2026-02-15', 'loan', 1, -120000, -120000, 0, -170760960000000000, 0, 6324480000000000),
	('2026-02-15', 'tracker', 1, 525657, 525657, 0, 128442341394000000, 8657570790000000, 0),
	('2026-02-15', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-15', 'saver', 2, 1042684, 1042684, 0, 144160836156000000, 15751264572000000, 0),
	('2026-02-15', 'mortgage', 1, -5000000, -5000000, 0, -2904210000000000000, 0, 104310000000000000),
	('2026-02-15', 'notice', 1, 80078, 80078, 0, 15971551920000000, 1055107728000000, 0),
	('2026-02-15', 'bond', 1, 300394, 300394, 0, 79243274880000000, 5277321792000000, 0),
	('2026-02-16', 'loan', 1, -120000, -120000, 0, -177085440000000000, 0, 6324480000000000),
	('2026-02-16', 'tracker', 1, 525657, 525657, 0, 137099912184000000, 8657570790000000, 0),
	('2026-02-16', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-16', 'saver', 2, 1042684, 1042684, 0, 159912100728000000, 15751264572000000, 0),
	('2026-02-16', 'mortgage', 1, -5000000, -5000000, 0, -3008520000000000000, 0, 104310000000000000),
	('2026-02-16', 'notice', 1, 80078, 80078, 0, 17026659648000000, 1055107728000000, 0),
	('2026-02-16', 'bond', 1, 300394, 300394, 0, 84520596672000000, 5277321792000000, 0),
	('2026-02-17', 'loan', 1, -120000, -120000, 0, -183409920000000000, 0, 6324480000000000),
	('2026-02-17', 'tracker', 1, 525657, 525657, 0, 145757482974000000, 8657570790000000, 0),
	('2026-02-17', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-17', 'saver', 2, 1042684, 1042684, 0, 175663365300000000, 15751264572000000, 0),
	('2026-02-17', 'mortgage', 1, -5000000, -5000000, 0, -3112830000000000000, 0, 104310000000000000),
	('2026-02-17', 'notice', 1, 80078, 80078, 0, 18081767376000000, 1055107728000000, 0),
	('2026-02-17', 'bond', 1, 300394, 300394, 0, 89797918464000000, 5277321792000000, 0),
	('2026-02-18', 'loan', 1, -120000, -120000, 0, -189734400000000000, 0, 6324480000000000),
	('2026-02-18', 'tracker', 1, 525657, 525657, 0, 154415053764000000, 8657570790000000, 0),
	('2026-02-18', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-18', 'saver', 2, 1042684, 1042684, 0, 191414629872000000, 15751264572000000, 0),
	('2026-02-18', 'mortgage', 1, -5000000, -5000000, 0, -3217140000000000000, 0, 104310000000000000),
	('2026-02-18', 'notice', 1, 80078, 80078, 0, 19136875104000000, 1055107728000000, 0),
	('2026-02-18', 'bond', 1, 300394, 300394, 0, 95075240256000000, 5277321792000000, 0),
	('2026-02-19', 'loan', 1, -120000, -120000, 0, -196058880000000000, 0, 6324480000000000),
	('2026-02-19', 'tracker', 1, 525657, 525657, 0, 163072624554000000, 8657570790000000, 0),
	('2026-02-19', 'current', 2, 1975000, 1975000, 0, 0, 0, 0),
	('2026-02-19', 'saver', 2, 1042684, 1042684, 0, 207165894444000000, 15751264572000000, 0),
	('2026-02-19', 'mortgage', 1, -5000000, -5000000, 0, -3321450000000000000, 0, 104310000000000000),
	('2026-02-19', 'notice', 1, 80078, 80078, 0, 20191982832000000, 1055107728000000, 0),
	('2026-02-19', 'bond', 1, 300394, 300394, 0, 100352562048000000, 5277321792000000, 0),
	('2026-02-20', 'loan', 1, -121223, -121223, 10662, -6388936992000000, 0, 6388936992000000),
	('2026-02-20', 'tracker', 1, 525657, 525657, 0, 171730195344000000, 8657570790000000, 0),
	('2026-02-20', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-20', 'saver', 2, 1042684, 1042684, 0, 222917159016000000, 15751264572000000, 0),
	('2026-02-20', 'mortgage', 1, -4968295, -4968295, 0, -103648570290000000, 0, 103648570290000000),
	('2026-02-20', 'notice', 1, 80078, 80078, 0, 21247090560000000, 1055107728000000, 0),
	('2026-02-20', 'bond', 1, 300394, 300394, 0, 105629883840000000, 5277321792000000, 0),
	('2026-02-21', 'loan', 1, -121223, -121223, 10662, -12777873984000000, 0, 6388936992000000),
	('2026-02-21', 'tracker', 1, 525657, 525657, 0, 180387766134000000, 8657570790000000, 0),
	('2026-02-21', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-21', 'saver', 2, 1042684, 1042684, 0, 238668423588000000, 15751264572000000, 0),
	('2026-02-21', 'mortgage', 1, -4968295, -4968295, 0, -207297140580000000, 0, 103648570290000000),
	('2026-02-21', 'notice', 1, 80078, 80078, 0, 22302198288000000, 1055107728000000, 0),
	('2026-02-21', 'bond', 1, 300394, 300394, 0, 110907205632000000, 5277321792000000, 0),
	('2026-02-22', 'loan', 1, -121223, -121223, 10662, -19166810976000000, 0, 6388936992000000),
	('2026-02-22', 'tracker', 1, 525657, 525657, 0, 189045336924000000, 8657570790000000, 0),
	('2026-02-22', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-22', 'saver', 2, 1042684, 1042684, 0, 254419688160000000, 15751264572000000, 0),
	('2026-02-22', 'mortgage', 1, -4968295, -4968295, 0, -310945710870000000, 0, 103648570290000000),
	('2026-02-22', 'notice', 1, 80078, 80078, 0, 23357306016000000, 1055107728000000, 0),
	('2026-02-22', 'bond', 1, 300394, 300394, 0, 116184527424000000, 5277321792000000, 0),
	('2026-02-23', 'loan', 1, -121223, -121223, 10662, -25555747968000000, 0, 6388936992000000),
	('2026-02-23', 'tracker', 1, 525657, 525657, 0, 197702907714000000, 8657570790000000, 0),
	('2026-02-23', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-23', 'saver', 2, 1042684, 1042684, 0, 270170952732000000, 15751264572000000, 0),
	('2026-02-23', 'mortgage', 1, -4968295, -4968295, 0, -414594281160000000, 0, 103648570290000000),
	('2026-02-23', 'notice', 1, 80078, 80078, 0, 24412413744000000, 1055107728000000, 0),
	('2026-02-23', 'bond', 1, 300394, 300394, 0, 121461849216000000, 5277321792000000, 0),
	('2026-02-24', 'loan', 1, -121223, -121223, 10662, -31944684960000000, 0, 6388936992000000),
	('2026-02-24', 'tracker', 1, 525657, 525657, 0, 206360478504000000, 8657570790000000, 0),
	('2026-02-24', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-24', 'saver', 2, 1042684, 1042684, 0, 285922217304000000, 15751264572000000, 0),
	('2026-02-24', 'mortgage', 1, -4968295, -4968295, 0, -518242851450000000, 0, 103648570290000000),
	('2026-02-24', 'notice', 1, 80078, 80078, 0, 25467521472000000, 1055107728000000, 0),
	('2026-02-24', 'bond', 1, 300394, 300394, 0, 126739171008000000, 5277321792000000, 0),
	('2026-02-25', 'loan', 1, -121223, -121223, 10662, -38333621952000000, 0, 6388936992000000),
	('2026-02-25', 'tracker', 1, 525657, 525657, 0, 215018049294000000, 8657570790000000, 0),
	('2026-02-25', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-25', 'saver', 2, 1042684, 1042684, 0, 301673481876000000, 15751264572000000, 0),
	('2026-02-25', 'mortgage', 1, -4968295, -4968295, 0, -621891421740000000, 0, 103648570290000000),
	('2026-02-25', 'notice', 1, 80078, 80078, 0, 26522629200000000, 1055107728000000, 0),
	('2026-02-25', 'bond', 1, 300394, 300394, 0, 132016492800000000, 5277321792000000, 0),
	('2026-02-26', 'loan', 1, -121223, -121223, 10662, -44722558944000000, 0, 6388936992000000),
	('2026-02-26', 'tracker', 1, 525657, 525657, 0, 223675620084000000, 8657570790000000, 0),
	('2026-02-26', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-26', 'saver', 2, 1042684, 1042684, 0, 317424746448000000, 15751264572000000, 0),
	('2026-02-26', 'mortgage', 1, -4968295, -4968295, 0, -725539992030000000, 0, 103648570290000000),
	('2026-02-26', 'notice', 1, 80078, 80078, 0, 27577736928000000, 1055107728000000, 0),
	('2026-02-26', 'bond', 1, 300394, 300394, 0, 137293814592000000, 5277321792000000, 0),
	('2026-02-27', 'loan', 1, -121223, -121223, 10662, -51111495936000000, 0, 6388936992000000),
	('2026-02-27', 'tracker', 1, 525657, 525657, 0, 232333190874000000, 8657570790000000, 0),
	('2026-02-27', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-27', 'saver', 2, 1042684, 1042684, 0, 333176011020000000, 15751264572000000, 0),
	('2026-02-27', 'mortgage', 1, -4968295, -4968295, 0, -829188562320000000, 0, 103648570290000000),
	('2026-02-27', 'notice', 1, 80078, 80078, 0, 28632844656000000, 1055107728000000, 0),
	('2026-02-27', 'bond', 1, 300394, 300394, 0, 142571136384000000, 5277321792000000, 0),
	('2026-02-28', 'loan', 1, -121223, -121223, 10662, -57500432928000000, 0, 6388936992000000),
	('2026-02-28', 'tracker', 1, 525657, 525657, 0, 240990761664000000, 8657570790000000, 0),
	('2026-02-28', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-02-28', 'saver', 2, 1042684, 1042684, 0, 348927275592000000, 15751264572000000, 0),
	('2026-02-28', 'mortgage', 1, -4968295, -4968295, 0, -932837132610000000, 0, 103648570290000000),
	('2026-02-28', 'notice', 1, 80078, 80078, 0, 29687952384000000, 1055107728000000, 0),
	('2026-02-28', 'bond', 1, 300394, 300394, 0, 147848458176000000, 5277321792000000, 0),
	('2026-03-01', 'loan', 1, -121223, -121223, 10662, -63889369920000000, 0, 6388936992000000),
	('2026-03-01', 'tracker', 1, 527160, 527160, 0, 8730162864000000, 8682325200000000, 0),
	('2026-03-01', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-01', 'saver', 2, 1044860, 1044860, 0, 15881353416000000, 15784285824000000, 0),
	('2026-03-01', 'mortgage', 1, -4968295, -4968295, 0, -1036485702900000000, 0, 103648570290000000),
	('2026-03-01', 'notice', 1, 80263, 80263, 0, 1088517672000000, 1057545288000000, 0),
	('2026-03-01', 'bond', 1, 301316, 301316, 0, 5338001664000000, 5293519488000000, 0),
	('2026-03-02', 'loan', 1, -121223, -121223, 10662, -70278306912000000, 0, 6388936992000000),
	('2026-03-02', 'tracker', 1, 527160, 527160, 0, 17412488064000000, 8682325200000000, 0),
	('2026-03-02', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-02', 'saver', 3, 1044860, 1044860, 0, 31665639240000000, 15784285824000000, 0),
	('2026-03-02', 'mortgage', 1, -4968295, -4968295, 0, -1140134273190000000, 0, 103648570290000000),
	('2026-03-02', 'notice', 1, 80263, 80263, 0, 2146062960000000, 1057545288000000, 0),
	('2026-03-02', 'bond', 1, 301316, 301316, 0, 10631521152000000, 5293519488000000, 0),
	('2026-03-03', 'loan', 1, -121223, -121223, 10662, -76667243904000000, 0, 6388936992000000),
	('2026-03-03', 'tracker', 1, 527160, 527160, 0, 26094813264000000, 8682325200000000, 0),
	('2026-03-03', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-03', 'saver', 3, 1044860, 1044860, 0, 47449925064000000, 15784285824000000, 0),
	('2026-03-03', 'mortgage', 1, -4968295, -4968295, 0, -1243782843480000000, 0, 103648570290000000),
	('2026-03-03', 'notice', 1, 80263, 80263, 0, 3203608248000000, 1057545288000000, 0),
	('2026-03-03', 'bond', 1, 301316, 301316, 0, 15925040640000000, 5293519488000000, 0),
	('2026-03-04', 'loan', 1, -121223, -121223, 10662, -83056180896000000, 0, 6388936992000000),
	('2026-03-04', 'tracker', 1, 527160, 527160, 0, 34777138464000000, 8682325200000000, 0),
	('2026-03-04', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-04', 'saver', 3, 1044860, 1044860, 0, 63234210888000000, 15784285824000000, 0),
	('2026-03-04', 'mortgage', 1, -4968295, -4968295, 0, -1347431413770000000, 0, 103648570290000000),
	('2026-03-04', 'notice', 1, 80263, 80263, 0, 4261153536000000, 1057545288000000, 0),
	('2026-03-04', 'bond', 1, 301316, 301316, 0, 21218560128000000, 5293519488000000, 0),
	('2026-03-05', 'loan', 1, -121223, -121223, 10662, -89445117888000000, 0, 6388936992000000),
	('2026-03-05', 'tracker', 1, 527160, 527160, 0, 43459463664000000, 8682325200000000, 0),
	('2026-03-05', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-05', 'saver', 3, 1044860, 1044860, 0, 79018496712000000, 15784285824000000, 0),
	('2026-03-05', 'mortgage', 1, -4968295, -4968295, 0, -1467445547790000000, 0, 120014134020000000),
	('2026-03-05', 'notice', 1, 80263, 80263, 0, 5318698824000000, 1057545288000000, 0),
	('2026-03-05', 'bond', 1, 301316, 301316, 0, 26512079616000000, 5293519488000000, 0),
	('2026-03-06', 'loan', 1, -121223, -121223, 10662, -95834054880000000, 0, 6388936992000000),
	('2026-03-06', 'tracker', 1, 527160, 527160, 0, 52141788864000000, 8682325200000000, 0),
	('2026-03-06', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-06', 'saver', 3, 1044860, 1044860, 0, 94802782536000000, 15784285824000000, 0),
	('2026-03-06', 'mortgage', 1, -4968295, -4968295, 0, -1587459681810000000, 0, 120014134020000000),
	('2026-03-06', 'notice', 1, 80263, 80263, 0, 6376244112000000, 1057545288000000, 0),
	('2026-03-06', 'bond', 1, 301316, 301316, 0, 31805599104000000, 5293519488000000, 0),
	('2026-03-07', 'loan', 1, -121223, -121223, 10662, -102222991872000000, 0, 6388936992000000),
	('2026-03-07', 'tracker', 1, 527160, 527160, 0, 60824114064000000, 8682325200000000, 0),
	('2026-03-07', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-07', 'saver', 3, 1044860, 1044860, 0, 110587068360000000, 15784285824000000, 0),
	('2026-03-07', 'mortgage', 1, -4968295, -4968295, 0, -1707473815830000000, 0, 120014134020000000),
	('2026-03-07', 'notice', 1, 80263, 80263, 0, 7433789400000000, 1057545288000000, 0),
	('2026-03-07', 'bond', 1, 301316, 301316, 0, 37099118592000000, 5293519488000000, 0),
	('2026-03-08', 'loan', 1, -121223, -121223, 10662, -108611928864000000, 0, 6388936992000000),
	('2026-03-08', 'tracker', 1, 527160, 527160, 0, 69506439264000000, 8682325200000000, 0),
	('2026-03-08', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-08', 'saver', 3, 1044860, 1044860, 0, 126371354184000000, 15784285824000000, 0),
	('2026-03-08', 'mortgage', 1, -4968295, -4968295, 0, -1827487949850000000, 0, 120014134020000000),
	('2026-03-08', 'notice', 1, 80263, 80263, 0, 8491334688000000, 1057545288000000, 0),
	('2026-03-08', 'bond', 1, 301316, 301316, 0, 42392638080000000, 5293519488000000, 0),
	('2026-03-09', 'loan', 1, -121223, -121223, 10662, -115000865856000000, 0, 6388936992000000),
	('2026-03-09', 'tracker', 1, 527160, 527160, 0, 78188764464000000, 8682325200000000, 0),
	('2026-03-09', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-09', 'saver', 3, 1044860, 1044860, 0, 142155640008000000, 15784285824000000, 0),
	('2026-03-09', 'mortgage', 1, -4968295, -4968295, 0, -1947502083870000000, 0, 120014134020000000),
	('2026-03-09', 'notice', 1, 80263, 80263, 0, 9548879976000000, 1057545288000000, 0),
	('2026-03-09', 'bond', 1, 301316, 301316, 0, 47686157568000000, 5293519488000000, 0);
INSERT INTO daybook_bank_1.closes VALUES
	('2026-01-20', 19, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-21', 20, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-22', 21, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-23', 22, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-24', 23, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-25', 26, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-26', 27, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-27', 28, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-28', 29, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-29', 30, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-30', 31, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-01-31', 32, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-02-01', 33, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-02-02', 34, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-02-03', 35, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-02-04', 36, -1198000, 4000000, -21046464000000000, true, 0),
	('2026-02-05', 40, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-06', 41, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-07', 42, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-08', 43, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-09', 44, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-10', 47, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-11', 48, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-12', 49, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-13', 50, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-14', 51, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-15', 55, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-16', 56, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-17', 57, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-18', 58, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-19', 59, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-20', 65, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-21', 68, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-22', 71, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-23', 74, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-24', 77, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-25', 80, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-26', 83, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-27', 86, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-02-28', 89, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-03-01', 94, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-03-02', 101, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-03-03', 104, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-03-04', 107, -1198000, 3750000, -19731060000000000, true, 0),
	('2026-03-05', 112, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-06', 115, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-07', 118, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-08', 121, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-09', 127, -1198000, 4500000, -23677272000000000, true, 0);
INSERT INTO daybook_bank_1.events VALUES
	(1, 1, NULL, '2026-01-20 00:00:00+00', 0, '2027-01-02 15:27:15.687722+00', '2027-01-02 15:27:15.687722+00', 0, false, false, 'apply', 'done', 'scenario', 'start', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 2, NULL, '2026-03-31 23:00:00+00', 2199023255554, '2027-01-02 15:27:15.687722+00', NULL, 0, true, false, 'setting', 'pending', 'scenario', 'setting:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(3, 3, NULL, '2026-01-20 00:00:00+00', 0, '2027-01-02 15:27:15.687722+00', '2027-01-02 15:27:16.305053+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-20', NULL, NULL, NULL, NULL, NULL, NULL),
	(15, 10, 10, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.31687+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'bond', 'maturity.1', NULL, NULL, NULL, NULL),
	(4, 4, NULL, '2026-01-20 00:00:00+00', 8796093022212, '2027-01-02 15:27:16.31687+00', '2026-06-29 12:00:01.28+00', 0, false, false, 'opening', 'done', 'scenario', 'opening:1', 'main', NULL, NULL, NULL, NULL, NULL),
	(5, 5, NULL, '2026-01-20 00:00:00+00', 8796093022213, '2027-01-02 15:27:16.31687+00', '2026-06-29 12:00:01.28+00', 0, false, false, 'opening', 'done', 'scenario', 'opening:2', 'empty', NULL, NULL, NULL, NULL, NULL),
	(6, 6, NULL, '2026-01-20 00:00:00+00', 8796093022214, '2027-01-02 15:27:16.31687+00', '2026-06-29 12:00:01.28+00', 0, false, false, 'opening', 'done', 'scenario', 'opening:3', 'quiet', NULL, NULL, NULL, NULL, NULL),
	(7, 7, NULL, '2026-01-20 00:00:00+00', 8796093022215, '2027-01-02 15:27:16.31687+00', '2026-06-29 12:00:01.28+00', 0, false, false, 'opening', 'done', 'scenario', 'opening:4', 'promoted', NULL, NULL, NULL, NULL, NULL),
	(8, 8, NULL, '2026-01-20 00:00:00+00', 8796093022216, '2027-01-02 15:27:16.31687+00', '2026-06-29 12:00:01.28+00', 0, false, false, 'opening', 'done', 'scenario', 'opening:5', 'tracking', NULL, NULL, NULL, NULL, NULL),
	(9, 9, NULL, '2026-01-20 00:00:00+00', 8796093022217, '2027-01-02 15:27:16.31687+00', '2026-06-29 12:00:01.28+00', 0, false, false, 'opening', 'done', 'scenario', 'opening:6', 'notice', NULL, NULL, NULL, NULL, NULL),
	(10, 10, NULL, '2026-01-20 00:00:00+00', 8796093022218, '2027-01-02 15:27:16.31687+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:7', 'bond', NULL, NULL, NULL, NULL, NULL),
	(11, 11, NULL, '2026-01-20 00:00:00+00', 8796093022219, '2027-01-02 15:27:16.31687+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:8', 'late', NULL, NULL, NULL, NULL, NULL),
	(12, 12, NULL, '2026-01-20 00:00:00+00', 8796093022220, '2027-01-02 15:27:16.31687+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:9', 'home', NULL, NULL, NULL, NULL, NULL),
	(13, 13, NULL, '2026-01-20 00:00:00+00', 8796093022221, '2027-01-02 15:27:16.31687+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:1', 'quiet', NULL, '{"input":{"inactive_months":1},"approved":true}', 'dormancy@1', NULL, NULL),
	(19, 19, NULL, '2026-01-21 00:00:00+00', 0, '2027-01-02 15:27:16.343449+00', '2027-01-02 15:27:16.357262+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-21', NULL, NULL, NULL, NULL, NULL, NULL),
	(20, 20, NULL, '2026-01-22 00:00:00+00', 0, '2027-01-02 15:27:16.378448+00', '2027-01-02 15:27:16.386899+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-22', NULL, NULL, NULL, NULL, NULL, NULL),
	(21, 21, NULL, '2026-01-23 00:00:00+00', 0, '2027-01-02 15:27:16.389351+00', '2027-01-02 15:27:16.393713+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-23', NULL, NULL, NULL, NULL, NULL, NULL),
	(22, 22, NULL, '2026-01-24 00:00:00+00', 0, '2027-01-02 15:27:16.395681+00', '2027-01-02 15:27:16.400326+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-24', NULL, NULL, NULL, NULL, NULL, NULL),
	(23, 23, NULL, '2026-01-25 00:00:00+00', 0, '2027-01-02 15:27:16.402433+00', '2027-01-02 15:27:16.406167+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-25', NULL, NULL, NULL, NULL, NULL, NULL),
	(26, 26, NULL, '2026-01-26 00:00:00+00', 0, '2027-01-02 15:27:16.417041+00', '2027-01-02 15:27:16.421679+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-26', NULL, NULL, NULL, NULL, NULL, NULL),
	(27, 27, NULL, '2026-01-27 00:00:00+00', 0, '2027-01-02 15:27:16.425545+00', '2027-01-02 15:27:16.431194+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-27', NULL, NULL, NULL, NULL, NULL, NULL),
	(28, 28, NULL, '2026-01-28 00:00:00+00', 0, '2027-01-02 15:27:16.435319+00', '2027-01-02 15:27:16.441555+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-28', NULL, NULL, NULL, NULL, NULL, NULL),
	(29, 29, NULL, '2026-01-29 00:00:00+00', 0, '2027-01-02 15:27:16.444257+00', '2027-01-02 15:27:16.449589+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-29', NULL, NULL, NULL, NULL, NULL, NULL),
	(30, 30, NULL, '2026-01-30 00:00:00+00', 0, '2027-01-02 15:27:16.453092+00', '2027-01-02 15:27:16.461865+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-30', NULL, NULL, NULL, NULL, NULL, NULL),
	(31, 31, NULL, '2026-01-31 00:00:00+00', 0, '2027-01-02 15:27:16.464194+00', '2027-01-02 15:27:16.468235+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-01-31', NULL, NULL, NULL, NULL, NULL, NULL),
	(32, 32, NULL, '2026-02-01 00:00:00+00', 0, '2027-01-02 15:27:16.472123+00', '2027-01-02 15:27:16.48382+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-01', NULL, NULL, NULL, NULL, NULL, NULL),
	(33, 33, NULL, '2026-02-02 00:00:00+00', 0, '2027-01-02 15:27:16.488106+00', '2027-01-02 15:27:16.493464+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-02', NULL, NULL, NULL, NULL, NULL, NULL),
	(34, 34, NULL, '2026-02-03 00:00:00+00', 0, '2027-01-02 15:27:16.495508+00', '2027-01-02 15:27:16.498976+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-03', NULL, NULL, NULL, NULL, NULL, NULL),
	(35, 35, NULL, '2026-02-04 00:00:00+00', 0, '2027-01-02 15:27:16.500883+00', '2027-01-02 15:27:16.504381+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-04', NULL, NULL, NULL, NULL, NULL, NULL),
	(36, 36, NULL, '2026-02-05 00:00:00+00', 0, '2027-01-02 15:27:16.506282+00', '2027-01-02 15:27:16.513298+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-05', NULL, NULL, NULL, NULL, NULL, NULL),
	(40, 40, NULL, '2026-02-06 00:00:00+00', 0, '2027-01-02 15:27:16.558425+00', '2027-01-02 15:27:16.572834+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-06', NULL, NULL, NULL, NULL, NULL, NULL),
	(41, 41, NULL, '2026-02-07 00:00:00+00', 0, '2027-01-02 15:27:16.578496+00', '2027-01-02 15:27:16.583878+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-07', NULL, NULL, NULL, NULL, NULL, NULL),
	(42, 42, NULL, '2026-02-08 00:00:00+00', 0, '2027-01-02 15:27:16.586495+00', '2027-01-02 15:27:16.59156+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-08', NULL, NULL, NULL, NULL, NULL, NULL),
	(43, 43, NULL, '2026-02-09 00:00:00+00', 0, '2027-01-02 15:27:16.595891+00', '2027-01-02 15:27:16.60137+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-09', NULL, NULL, NULL, NULL, NULL, NULL),
	(44, 44, NULL, '2026-02-10 00:00:00+00', 0, '2027-01-02 15:27:16.603461+00', '2027-01-02 15:27:16.608588+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-10', NULL, NULL, NULL, NULL, NULL, NULL),
	(45, 45, NULL, '2026-02-10 00:00:00+00', 8796093022253, '2027-01-02 15:27:16.612898+00', '2026-06-29 12:00:01.56+00', 0, false, false, 'payment', 'done', 'scenario', 'payment:2', NULL, NULL, NULL, NULL, NULL, NULL),
	(47, 47, NULL, '2026-02-11 00:00:00+00', 0, '2027-01-02 15:27:16.619999+00', '2027-01-02 15:27:16.626123+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-11', NULL, NULL, NULL, NULL, NULL, NULL),
	(48, 48, NULL, '2026-02-12 00:00:00+00', 0, '2027-01-02 15:27:16.628765+00', '2027-01-02 15:27:16.635109+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-12', NULL, NULL, NULL, NULL, NULL, NULL),
	(49, 49, NULL, '2026-02-13 00:00:00+00', 0, '2027-01-02 15:27:16.638104+00', '2027-01-02 15:27:16.648388+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-13', NULL, NULL, NULL, NULL, NULL, NULL),
	(50, 50, NULL, '2026-02-14 00:00:00+00', 0, '2027-01-02 15:27:16.650151+00', '2027-01-02 15:27:16.654636+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-14', NULL, NULL, NULL, NULL, NULL, NULL),
	(51, 51, NULL, '2026-02-15 00:00:00+00', 0, '2027-01-02 15:27:16.656328+00', '2027-01-02 15:27:16.65982+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-15', NULL, NULL, NULL, NULL, NULL, NULL),
	(54, 52, 52, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:16.662016+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'promoted', 'end', '{"given":"1.5","before":null}', 'promotion@1', NULL, NULL),
	(52, 52, NULL, '2026-02-15 00:00:00+00', 8796093022260, '2027-01-02 15:27:16.662016+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:2', 'promoted', NULL, '{"input":{"bonus":1.5,"days":45},"approved":true}', 'promotion@1', NULL, NULL),
	(55, 55, NULL, '2026-02-16 00:00:00+00', 0, '2027-01-02 15:27:16.671329+00', '2027-01-02 15:27:16.675857+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-16', NULL, NULL, NULL, NULL, NULL, NULL),
	(56, 56, NULL, '2026-02-17 00:00:00+00', 0, '2027-01-02 15:27:16.679382+00', '2027-01-02 15:27:16.682838+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-17', NULL, NULL, NULL, NULL, NULL, NULL),
	(57, 57, NULL, '2026-02-18 00:00:00+00', 0, '2027-01-02 15:27:16.684936+00', '2027-01-02 15:27:16.68923+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-18', NULL, NULL, NULL, NULL, NULL, NULL),
	(58, 58, NULL, '2026-02-19 00:00:00+00', 0, '2027-01-02 15:27:16.690955+00', '2027-01-02 15:27:16.693907+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-19', NULL, NULL, NULL, NULL, NULL, NULL),
	(39, 37, 37, '2026-02-19 12:00:00+00', 3298534883328, '2027-01-02 15:27:16.549124+00', '2027-01-02 15:27:16.700368+00', 0, true, false, 'lag', 'done', 'policy', NULL, '', 'lag.1771502400000', NULL, NULL, NULL, NULL),
	(37, 37, NULL, '2026-02-05 12:00:00+00', 1099511627813, '2027-01-02 15:27:16.51626+00', '2027-01-02 15:27:16.700368+00', 0, true, false, 'publication', 'done', 'scenario', 'publication:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(59, 59, NULL, '2026-02-20 00:00:00+00', 0, '2027-01-02 15:27:16.703234+00', '2027-01-02 15:27:16.71119+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-20', NULL, NULL, NULL, NULL, NULL, NULL),
	(61, 12, 17, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.716268+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'home', 'instalment.2', NULL, NULL, NULL, NULL),
	(63, 11, 16, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.716268+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'late', 'instalment.2', NULL, NULL, NULL, NULL),
	(64, 13, 18, '2026-03-22 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.716268+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'quiet', 'restrict.2', '{"written":20504}', 'dormancy@1', NULL, NULL),
	(16, 11, 11, '2026-02-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.31687+00', '2027-01-02 15:27:16.716268+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'instalment.1', NULL, NULL, NULL, NULL),
	(17, 12, 12, '2026-02-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.31687+00', '2027-01-02 15:27:16.716268+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'home', 'instalment.1', NULL, NULL, NULL, NULL),
	(18, 13, 13, '2026-02-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.31687+00', '2027-01-02 15:27:16.716268+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'quiet', 'watch.1', NULL, 'dormancy@1', NULL, NULL),
	(65, 65, NULL, '2026-02-21 00:00:00+00', 0, '2027-01-02 15:27:16.729145+00', '2027-01-02 15:27:16.733042+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-21', NULL, NULL, NULL, NULL, NULL, NULL),
	(62, 11, 16, '2026-02-21 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.716268+00', '2027-01-02 15:27:16.735844+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-21', NULL, NULL, NULL, NULL),
	(67, 11, 62, '2026-02-22 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.735844+00', '2027-01-02 15:27:16.750725+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-22', NULL, NULL, NULL, NULL),
	(68, 68, NULL, '2026-02-22 00:00:00+00', 0, '2027-01-02 15:27:16.741076+00', '2027-01-02 15:27:16.747738+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-22', NULL, NULL, NULL, NULL, NULL, NULL),
	(71, 71, NULL, '2026-02-23 00:00:00+00', 0, '2027-01-02 15:27:16.755017+00', '2027-01-02 15:27:16.759535+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-23', NULL, NULL, NULL, NULL, NULL, NULL),
	(70, 11, 67, '2026-02-23 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.750725+00', '2027-01-02 15:27:16.761851+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-23', NULL, NULL, NULL, NULL),
	(74, 74, NULL, '2026-02-24 00:00:00+00', 0, '2027-01-02 15:27:16.766446+00', '2027-01-02 15:27:16.772133+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-24', NULL, NULL, NULL, NULL, NULL, NULL),
	(73, 11, 70, '2026-02-24 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.761851+00', '2027-01-02 15:27:16.776222+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-24', NULL, NULL, NULL, NULL),
	(77, 77, NULL, '2026-02-25 00:00:00+00', 0, '2027-01-02 15:27:16.80427+00', '2027-01-02 15:27:16.812085+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-25', NULL, NULL, NULL, NULL, NULL, NULL),
	(76, 11, 73, '2026-02-25 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.776222+00', '2027-01-02 15:27:16.814771+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-25', NULL, NULL, NULL, NULL),
	(80, 80, NULL, '2026-02-26 00:00:00+00', 0, '2027-01-02 15:27:16.819109+00', '2027-01-02 15:27:16.822348+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-26', NULL, NULL, NULL, NULL, NULL, NULL),
	(79, 11, 76, '2026-02-26 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.814771+00', '2027-01-02 15:27:16.824621+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-26', NULL, NULL, NULL, NULL),
	(83, 83, NULL, '2026-02-27 00:00:00+00', 0, '2027-01-02 15:27:16.828763+00', '2027-01-02 15:27:16.831869+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-27', NULL, NULL, NULL, NULL, NULL, NULL),
	(82, 11, 79, '2026-02-27 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.824621+00', '2027-01-02 15:27:16.833945+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-27', NULL, NULL, NULL, NULL),
	(86, 86, NULL, '2026-02-28 00:00:00+00', 0, '2027-01-02 15:27:16.838061+00', '2027-01-02 15:27:16.841164+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-02-28', NULL, NULL, NULL, NULL, NULL, NULL),
	(85, 11, 82, '2026-02-28 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.833945+00', '2027-01-02 15:27:16.844473+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-02-28', NULL, NULL, NULL, NULL),
	(89, 89, NULL, '2026-03-01 00:00:00+00', 0, '2027-01-02 15:27:16.84851+00', '2027-01-02 15:27:16.856583+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-01', NULL, NULL, NULL, NULL, NULL, NULL),
	(93, 90, 90, '2026-03-30 23:00:00+00', 4398046511104, '2027-01-02 15:27:16.859789+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'notice', 'withdrawal', '{"amount":"10000","to":"main"}', NULL, NULL, NULL),
	(90, 90, NULL, '2026-03-01 00:00:00+00', 8796093022298, '2027-01-02 15:27:16.859789+00', NULL, 0, false, false, 'payment', 'waiting', 'scenario', 'payment:3', NULL, NULL, NULL, NULL, NULL, NULL),
	(88, 11, 85, '2026-03-01 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.844473+00', '2027-01-02 15:27:16.859789+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-01', NULL, NULL, NULL, NULL),
	(94, 94, NULL, '2026-03-02 00:00:00+00', 0, '2027-01-02 15:27:16.866106+00', '2027-01-02 15:27:16.869481+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-02', NULL, NULL, NULL, NULL, NULL, NULL),
	(98, 95, 95, NULL, 4398046511104, '2027-01-02 15:27:16.871609+00', NULL, 0, false, false, 'continuation', 'waiting', 'rules', NULL, 'new', 'review.1', NULL, 'kyc@1', 'checker', NULL),
	(100, 95, 95, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:16.871609+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'new', 'expire', NULL, 'kyc@1', NULL, NULL),
	(95, 95, NULL, '2026-03-02 00:00:00+00', 8796093022303, '2027-01-02 15:27:16.871609+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:3', 'new', NULL, '{"input":{"product":"saver"},"approved":true}', 'kyc@1', NULL, NULL),
	(92, 11, 88, '2026-03-02 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.859789+00', '2027-01-02 15:27:16.871609+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-02', NULL, NULL, NULL, NULL),
	(101, 101, NULL, '2026-03-03 00:00:00+00', 0, '2027-01-02 15:27:16.885846+00', '2027-01-02 15:27:16.889204+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-03', NULL, NULL, NULL, NULL, NULL, NULL),
	(97, 11, 92, '2026-03-03 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.871609+00', '2027-01-02 15:27:16.891464+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-03', NULL, NULL, NULL, NULL),
	(104, 104, NULL, '2026-03-04 00:00:00+00', 0, '2027-01-02 15:27:16.895098+00', '2027-01-02 15:27:16.897938+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-04', NULL, NULL, NULL, NULL, NULL, NULL),
	(103, 11, 97, '2026-03-04 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.891464+00', '2027-01-02 15:27:16.902677+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-04', NULL, NULL, NULL, NULL),
	(107, 107, NULL, '2026-03-05 00:00:00+00', 0, '2027-01-02 15:27:16.908111+00', '2027-01-02 15:27:16.914141+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-05', NULL, NULL, NULL, NULL, NULL, NULL),
	(106, 11, 103, '2026-03-05 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.902677+00', '2027-01-02 15:27:16.918577+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-05', NULL, NULL, NULL, NULL),
	(111, 108, 108, '2026-03-19 12:00:00+00', 3298534883328, '2027-01-02 15:27:16.944596+00', NULL, 0, true, false, 'lag', 'pending', 'policy', NULL, '', 'lag.1773921600000', NULL, NULL, NULL, NULL),
	(108, 108, NULL, '2026-03-05 12:00:00+00', 1099511627884, '2027-01-02 15:27:16.918577+00', NULL, 0, true, false, 'publication', 'waiting', 'scenario', 'publication:2', NULL, NULL, NULL, NULL, NULL, NULL),
	(112, 112, NULL, '2026-03-06 00:00:00+00', 0, '2027-01-02 15:27:16.946582+00', '2027-01-02 15:27:16.955041+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-06', NULL, NULL, NULL, NULL, NULL, NULL),
	(110, 11, 106, '2026-03-06 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.918577+00', '2027-01-02 15:27:16.959075+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-06', NULL, NULL, NULL, NULL),
	(115, 115, NULL, '2026-03-07 00:00:00+00', 0, '2027-01-02 15:27:16.962746+00', '2027-01-02 15:27:16.965736+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-07', NULL, NULL, NULL, NULL, NULL, NULL),
	(114, 11, 110, '2026-03-07 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.959075+00', '2027-01-02 15:27:16.967752+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-07', NULL, NULL, NULL, NULL),
	(118, 118, NULL, '2026-03-08 00:00:00+00', 0, '2027-01-02 15:27:16.971447+00', '2027-01-02 15:27:16.978114+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-08', NULL, NULL, NULL, NULL, NULL, NULL),
	(117, 11, 114, '2026-03-08 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.967752+00', '2027-01-02 15:27:16.983344+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-08', NULL, NULL, NULL, NULL),
	(121, 121, NULL, '2026-03-09 00:00:00+00', 0, '2027-01-02 15:27:16.98706+00', '2027-01-02 15:27:16.991154+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-09', NULL, NULL, NULL, NULL, NULL, NULL),
	(125, 122, 122, NULL, 4398046511104, '2027-01-02 15:27:16.993722+00', NULL, 0, false, false, 'continuation', 'waiting', 'rules', NULL, 'lent', 'decision.1', '{"until":1775602800000}', 'lending@1', 'checker', NULL),
	(122, 122, NULL, '2026-03-09 00:00:00+00', 8796093022330, '2027-01-02 15:27:16.993722+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:4', 'lent', NULL, '{"input":{"product":"loan","linked_account":"main","amount":900},"approved":true}', 'lending@1', NULL, NULL),
	(99, 95, 95, '2026-03-09 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.871609+00', '2027-01-02 15:27:16.993722+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'new', 'remind', NULL, 'kyc@1', NULL, NULL),
	(120, 11, 117, '2026-03-09 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.983344+00', '2027-01-02 15:27:16.993722+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-09', NULL, NULL, NULL, NULL),
	(126, 122, 122, '2026-03-12 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.993722+00', NULL, 0, false, false, 'staff', 'pending', 'rules', NULL, 'lent', 'decision.1:staff', '{"intent":"approve","by":"underwriting","role":"checker"}', 'lending@1', NULL, NULL),
	(127, 127, NULL, '2026-03-10 00:00:00+00', 0, '2027-01-02 15:27:17.005643+00', '2027-01-02 15:27:17.009275+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-10', NULL, NULL, NULL, NULL, NULL, NULL),
	(129, 11, 124, '2026-03-11 00:00:00+00', 4398046511104, '2027-01-02 15:27:17.011274+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'late', 'retry.2026-03-11', NULL, NULL, NULL, NULL),
	(124, 11, 120, '2026-03-10 00:00:00+00', 4398046511104, '2027-01-02 15:27:16.993722+00', '2027-01-02 15:27:17.011274+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-10', NULL, NULL, NULL, NULL),
	(130, 130, NULL, '2026-03-10 00:00:00+00', 8796093022338, '2027-01-02 15:27:24.320731+00', NULL, 0, false, false, 'proposal', 'waiting', 'maker', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(131, 130, 130, NULL, 4398046511104, '2027-01-02 15:27:24.320731+00', NULL, 0, false, false, 'decision', 'waiting', 'rules', NULL, '', 'approval', NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_1.feed VALUES
	('2026-02-05 12:00:00+00', 1099511627777, 3750000, false, 'publication', 'base', NULL, NULL, NULL),
	('2026-03-05 12:00:00+00', 1099511627778, 4500000, false, 'publication', 'base', NULL, NULL, NULL),
	('2026-04-02 11:00:00+00', 1099511627779, 4250000, false, 'publication', 'base', NULL, NULL, NULL),
	('2026-01-20 00:00:00+00', 5497558138881, 2000000, false, 'opening', 'main', NULL, NULL, '["current",20473,"0",null,"First holder",null]'),
	('2026-01-20 00:00:00+00', 5497558138882, 0, false, 'opening', 'empty', NULL, NULL, '["current",20473,"0",null,null,null]'),
	('2026-01-20 00:00:00+00', 5497558138883, 42000, false, 'opening', 'quiet', NULL, NULL, '["saver",20473,"0",null,null,null]'),
	('2026-01-20 00:00:00+00', 5497558138884, 1000000, false, 'opening', 'promoted', NULL, NULL, '["saver",20473,"0",null,null,null]'),
	('2026-01-20 00:00:00+00', 5497558138885, 500000, false, 'opening', 'tracking', NULL, NULL, '["tracker",20473,"0",null,null,null]'),
	('2026-01-20 00:00:00+00', 5497558138886, 80000, false, 'opening', 'notice', NULL, NULL, '["notice",20473,"0",null,null,null]'),
	('2026-01-20 00:00:00+00', 5497558138887, 300000, false, 'opening', 'bond', NULL, NULL, '["bond",20473,"0",null,null,null]'),
	('2026-01-20 00:00:00+00', 5497558138888, 120000, false, 'opening', 'late', NULL, NULL, '["loan",20473,"0","empty",null,null]'),
	('2026-01-20 00:00:00+00', 5497558138889, 5000000, false, 'opening', 'home', NULL, NULL, '["mortgage",20473,"0","main",null,null]'),
	('2026-01-25 00:00:00+00', 6597069766657, 100, false, 'payment', 'empty', NULL, NULL, NULL),
	('2026-02-10 00:00:00+00', 6597069766658, 25000, false, 'payment', 'main', 'tracking', 'Savings', NULL),
	('2026-03-01 00:00:00+00', 6597069766659, 10000, false, 'payment', 'notice', 'main', NULL, NULL),
	('2026-03-15 00:00:00+00', 6597069766660, 50000, false, 'payment', NULL, 'empty', NULL, NULL),
	('2026-01-20 00:00:00+00', 7696581394433, 0, false, 'instance', 'quiet', NULL, NULL, '{"workflow":"dormancy@1","input":{"inactive_months":1}}'),
	('2026-02-15 00:00:00+00', 7696581394434, 0, false, 'instance', 'promoted', NULL, NULL, '{"workflow":"promotion@1","input":{"bonus":1.5,"days":45}}'),
	('2026-03-02 00:00:00+00', 7696581394435, 0, false, 'instance', 'new', NULL, NULL, '{"workflow":"kyc@1","input":{"product":"saver"}}'),
	('2026-03-09 00:00:00+00', 7696581394436, 0, false, 'instance', 'lent', NULL, NULL, '{"workflow":"lending@1","input":{"product":"loan","linked_account":"main","amount":900}}');
INSERT INTO daybook_bank_1.gates VALUES
	(1, 95, 98, NULL, '2026-03-02 00:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'question', 'open', 'new', 'review.1', NULL, 'Has the holder of new shown who they are?', '{"workflow":"kyc@1","details":{"product":"saver","name":null}}', 'scenario', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 122, 125, 126, '2026-03-09 00:00:00+00', '2026-04-07 23:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, 1, 'question', 'open', 'lent', 'decision.1', NULL, 'Lend 900.00 GBP as lent?', '{"workflow":"lending@1","details":{"product":"loan","amount":"900.00","name":null,"linked_account":"main"}}', 'scenario', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL),
	(3, 130, 131, NULL, '2026-03-10 00:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'proposal', 'open', '', 'approval', '["product","notice","rate","2026-04-09T23:00:00.000Z"]', 'Set product notice rate: 3.5 from 2026-04-09T23:00:00.000Z', '{"command":"setting","input":{"product":"notice","key":"rate","value":"3.5","at":"2026-04-10"},"changes":[{"at":"2026-04-09T23:00:00.000Z","scope":"product","subject":"notice","key":"rate","before":3,"after":"3.5"}]}', 'maker', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_1.migrations VALUES
	(1, '001_record', '2027-01-02 15:27:15.6593'),
	(2, '002_books', '2027-01-02 15:27:15.6593'),
	(3, '003_routines', '2027-01-02 15:27:15.6593'),
	(4, '004_gates', '2027-01-02 15:27:15.6593');
INSERT INTO daybook_bank_1.month_end_positions VALUES
	('2026-01-31', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-01-31', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-01-31', 3, 42000, 0, 0, 'saver', 4058208000000000, 368928000000000, NULL),
	('2026-01-31', 4, 1000000, 0, 0, 'saver', 96624000000000000, 8784000000000000, NULL),
	('2026-01-31', 5, 500000, 0, 0, 'tracker', 96624000000000000, 8784000000000000, NULL),
	('2026-01-31', 6, 80000, 0, 0, 'notice', 11594880000000000, 1054080000000000, NULL),
	('2026-01-31', 7, 300000, 0, 0, 'bond', 57974400000000000, 5270400000000000, '{"term":1,"from":0,"to":2,"rate":"4000000"}'),
	('2026-01-31', 8, -120000, 0, 0, 'loan', -69569280000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-01-31', 9, -5000000, 0, 0, 'mortgage', -1207800000000000000, -109800000000000000, '{"charged":0,"instalment":"53033","rate":"5000000","unpaid":[]}');
INSERT INTO daybook_bank_1.outbox OVERRIDING SYSTEM VALUE VALUES
	(1, '08c531b2-8e80-456f-87bd-fdcb1f4e9337', 52, '2026-02-15 00:00:00+00', NULL, '2027-01-02 15:27:16.662016+00', NULL, 0, false, false, 'queued', 'promoted', 'start', 'default', 'promotion.started', '{"bonus":"1.5","last_day":"2026-03-31"}', NULL, NULL),
	(2, 'cd3db0d2-2cae-41db-8d3b-cd3b02a6afec', 13, '2026-02-20 00:00:00+00', NULL, '2027-01-02 15:27:16.716268+00', NULL, 0, false, false, 'queued', 'quiet', 'letter.2', 'default', 'dormancy.letter', '{"quiet_since":"2026-01-20","restricted_from":"2026-03-22"}', NULL, NULL),
	(3, 'e2211719-3571-4589-9e3c-62d7115a044c', 95, '2026-03-09 00:00:00+00', NULL, '2027-01-02 15:27:16.993722+00', NULL, 0, false, false, 'queued', 'new', 'remind', 'default', 'kyc.reminder', '{}', NULL, NULL);
INSERT INTO daybook_bank_1.payments VALUES
	(45, 25000, 1, 5, false, NULL, 'Savings'),
	(90, 10000, 6, 1, true, NULL, NULL);
INSERT INTO daybook_bank_1.positions_2026_02 VALUES
	('2026-02-01', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-01', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-01', 3, 42027, 0, 0, 'saver', 98820000000000, 368928000000000, NULL),
	('2026-02-01', 4, 1000657, 0, 0, 'saver', 85644000000000, 8784000000000000, NULL),
	('2026-02-01', 5, 500657, 0, 0, 'tracker', 85644000000000, 8784000000000000, NULL),
	('2026-02-01', 6, 80078, 0, 0, 'notice', 144936000000000, 1054080000000000, NULL),
	('2026-02-01', 7, 300394, 0, 0, 'bond', 83448000000000, 5270400000000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-01', 8, -120000, 0, 0, 'loan', -75893760000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-01', 9, -5000000, 0, 0, 'mortgage', -1317600000000000000, -109800000000000000, '{"charged":0,"instalment":"53033","rate":"5000000","unpaid":[]}'),
	('2026-02-02', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-02', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-02', 3, 42027, 0, 0, 'saver', 467985168000000, 369165168000000, NULL),
	('2026-02-02', 4, 1000657, 0, 0, 'saver', 8875415088000000, 8789771088000000, NULL),
	('2026-02-02', 5, 500657, 0, 0, 'tracker', 8881186176000000, 8795542176000000, NULL),
	('2026-02-02', 6, 80078, 0, 0, 'notice', 1200043728000000, 1055107728000000, NULL),
	('2026-02-02', 7, 300394, 0, 0, 'bond', 5360769792000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-02', 8, -120000, 0, 0, 'loan', -82218240000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-02', 9, -5000000, 0, 0, 'mortgage', -1427400000000000000, -109800000000000000, '{"charged":0,"instalment":"53033","rate":"5000000","unpaid":[]}'),
	('2026-02-03', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-03', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-03', 3, 42027, 0, 0, 'saver', 837150336000000, 369165168000000, NULL),
	('2026-02-03', 4, 1000657, 0, 0, 'saver', 17665186176000000, 8789771088000000, NULL),
	('2026-02-03', 5, 500657, 0, 0, 'tracker', 17676728352000000, 8795542176000000, NULL),
	('2026-02-03', 6, 80078, 0, 0, 'notice', 2255151456000000, 1055107728000000, NULL),
	('2026-02-03', 7, 300394, 0, 0, 'bond', 10638091584000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-03', 8, -120000, 0, 0, 'loan', -88542720000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-03', 9, -5000000, 0, 0, 'mortgage', -1537200000000000000, -109800000000000000, '{"charged":0,"instalment":"53033","rate":"5000000","unpaid":[]}'),
	('2026-02-04', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-04', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-04', 3, 42027, 0, 0, 'saver', 1206315504000000, 369165168000000, NULL),
	('2026-02-04', 4, 1000657, 0, 0, 'saver', 26454957264000000, 8789771088000000, NULL),
	('2026-02-04', 5, 500657, 0, 0, 'tracker', 26472270528000000, 8795542176000000, NULL),
	('2026-02-04', 6, 80078, 0, 0, 'notice', 3310259184000000, 1055107728000000, NULL),
	('2026-02-04', 7, 300394, 0, 0, 'bond', 15915413376000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-04', 8, -120000, 0, 0, 'loan', -94867200000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-04', 9, -5000000, 0, 0, 'mortgage', -1647000000000000000, -109800000000000000, '{"charged":0,"instalment":"53033","rate":"5000000","unpaid":[]}'),
	('2026-02-05', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-05', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-05', 3, 42027, 0, 0, 'saver', 1575480672000000, 369165168000000, NULL),
	('2026-02-05', 4, 1000657, 0, 0, 'saver', 35244728352000000, 8789771088000000, NULL),
	('2026-02-05', 5, 500657, 0, 0, 'tracker', 35267812704000000, 8795542176000000, NULL),
	('2026-02-05', 6, 80078, 0, 0, 'notice', 4365366912000000, 1055107728000000, NULL),
	('2026-02-05', 7, 300394, 0, 0, 'bond', 21192735168000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-05', 8, -120000, 0, 0, 'loan', -101191680000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-05', 9, -5000000, 0, 1, 'mortgage', -1756800000000000000, -109800000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-06', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-06', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-06', 3, 42027, 0, 0, 'saver', 1944645840000000, 369165168000000, NULL),
	('2026-02-06', 4, 1000657, 0, 0, 'saver', 44034499440000000, 8789771088000000, NULL),
	('2026-02-06', 5, 500657, 0, 0, 'tracker', 43513633494000000, 8245820790000000, NULL),
	('2026-02-06', 6, 80078, 0, 0, 'notice', 5420474640000000, 1055107728000000, NULL),
	('2026-02-06', 7, 300394, 0, 0, 'bond', 26470056960000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-06', 8, -120000, 0, 0, 'loan', -107516160000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-06', 9, -5000000, 0, 0, 'mortgage', -1861110000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-07', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-07', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-07', 3, 42027, 0, 0, 'saver', 2313811008000000, 369165168000000, NULL),
	('2026-02-07', 4, 1000657, 0, 0, 'saver', 52824270528000000, 8789771088000000, NULL),
	('2026-02-07', 5, 500657, 0, 0, 'tracker', 51759454284000000, 8245820790000000, NULL),
	('2026-02-07', 6, 80078, 0, 0, 'notice', 6475582368000000, 1055107728000000, NULL),
	('2026-02-07', 7, 300394, 0, 0, 'bond', 31747378752000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-07', 8, -120000, 0, 0, 'loan', -113840640000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-07', 9, -5000000, 0, 0, 'mortgage', -1965420000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-08', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-08', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-08', 3, 42027, 0, 0, 'saver', 2682976176000000, 369165168000000, NULL),
	('2026-02-08', 4, 1000657, 0, 0, 'saver', 61614041616000000, 8789771088000000, NULL),
	('2026-02-08', 5, 500657, 0, 0, 'tracker', 60005275074000000, 8245820790000000, NULL),
	('2026-02-08', 6, 80078, 0, 0, 'notice', 7530690096000000, 1055107728000000, NULL),
	('2026-02-08', 7, 300394, 0, 0, 'bond', 37024700544000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-08', 8, -120000, 0, 0, 'loan', -120165120000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-08', 9, -5000000, 0, 0, 'mortgage', -2069730000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-09', 1, 2000000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-09', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-09', 3, 42027, 0, 0, 'saver', 3052141344000000, 369165168000000, NULL),
	('2026-02-09', 4, 1000657, 0, 0, 'saver', 70403812704000000, 8789771088000000, NULL),
	('2026-02-09', 5, 500657, 0, 0, 'tracker', 68251095864000000, 8245820790000000, NULL),
	('2026-02-09', 6, 80078, 0, 0, 'notice', 8585797824000000, 1055107728000000, NULL),
	('2026-02-09', 7, 300394, 0, 0, 'bond', 42302022336000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-09', 8, -120000, 0, 0, 'loan', -126489600000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-09', 9, -5000000, 0, 0, 'mortgage', -2174040000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-13', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-13', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-13', 3, 42027, 0, 0, 'saver', 4528802016000000, 369165168000000, NULL),
	('2026-02-13', 4, 1000657, 0, 0, 'saver', 105562897056000000, 8789771088000000, NULL),
	('2026-02-13', 5, 525657, 0, 0, 'tracker', 102469629024000000, 8657570790000000, NULL),
	('2026-02-13', 6, 80078, 0, 0, 'notice', 12806228736000000, 1055107728000000, NULL),
	('2026-02-13', 7, 300394, 0, 0, 'bond', 63411309504000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-13', 8, -120000, 0, 0, 'loan', -151787520000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-13', 9, -5000000, 0, 0, 'mortgage', -2591280000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-18', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-18', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-18', 3, 42027, 0, 0, 'saver', 6374627856000000, 369165168000000, NULL),
	('2026-02-18', 4, 1000657, 0, 0, 'saver', 169288737444000000, 15382099404000000, NULL),
	('2026-02-18', 5, 525657, 0, 0, 'tracker', 145757482974000000, 8657570790000000, NULL),
	('2026-02-18', 6, 80078, 0, 0, 'notice', 18081767376000000, 1055107728000000, NULL),
	('2026-02-18', 7, 300394, 0, 0, 'bond', 89797918464000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-18', 8, -120000, 0, 0, 'loan', -183409920000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-18', 9, -5000000, 0, 0, 'mortgage', -3112830000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-19', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-19', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-19', 3, 42027, 0, 0, 'saver', 6743793024000000, 369165168000000, NULL),
	('2026-02-19', 4, 1000657, 0, 0, 'saver', 184670836848000000, 15382099404000000, NULL),
	('2026-02-19', 5, 525657, 0, 0, 'tracker', 154415053764000000, 8657570790000000, NULL),
	('2026-02-19', 6, 80078, 0, 0, 'notice', 19136875104000000, 1055107728000000, NULL),
	('2026-02-19', 7, 300394, 0, 0, 'bond', 95075240256000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-19', 8, -120000, 0, 0, 'loan', -189734400000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-19', 9, -5000000, 0, 0, 'mortgage', -3217140000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-24', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-24', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-24', 3, 42027, 0, 0, 'saver', 8589618864000000, 369165168000000, NULL),
	('2026-02-24', 4, 1000657, 0, 0, 'saver', 261581333868000000, 15382099404000000, NULL),
	('2026-02-24', 5, 525657, 0, 0, 'tracker', 197702907714000000, 8657570790000000, NULL),
	('2026-02-24', 6, 80078, 0, 0, 'notice', 24412413744000000, 1055107728000000, NULL),
	('2026-02-24', 7, 300394, 0, 0, 'bond', 121461849216000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-24', 8, -121223, 10662, 0, 'loan', -25555747968000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-24', 9, -4968295, 0, 0, 'mortgage', -414594281160000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-26', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-26', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-26', 3, 42027, 0, 0, 'saver', 9327949200000000, 369165168000000, NULL),
	('2026-02-26', 4, 1000657, 0, 0, 'saver', 292345532676000000, 15382099404000000, NULL),
	('2026-02-26', 5, 525657, 0, 0, 'tracker', 215018049294000000, 8657570790000000, NULL),
	('2026-02-26', 6, 80078, 0, 0, 'notice', 26522629200000000, 1055107728000000, NULL),
	('2026-02-26', 7, 300394, 0, 0, 'bond', 132016492800000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-26', 8, -121223, 10662, 0, 'loan', -38333621952000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-26', 9, -4968295, 0, 0, 'mortgage', -621891421740000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-28', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-28', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-28', 3, 42027, 0, 0, 'saver', 10066279536000000, 369165168000000, NULL),
	('2026-02-28', 4, 1000657, 0, 0, 'saver', 323109731484000000, 15382099404000000, NULL),
	('2026-02-28', 5, 525657, 0, 0, 'tracker', 232333190874000000, 8657570790000000, NULL),
	('2026-02-28', 6, 80078, 0, 0, 'notice', 28632844656000000, 1055107728000000, NULL),
	('2026-02-28', 7, 300394, 0, 0, 'bond', 142571136384000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-28', 8, -121223, 10662, 0, 'loan', -51111495936000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-28', 9, -4968295, 0, 0, 'mortgage', -829188562320000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-10', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-10', 3, 42027, 0, 0, 'saver', 3421306512000000, 369165168000000, NULL),
	('2026-02-10', 4, 1000657, 0, 0, 'saver', 79193583792000000, 8789771088000000, NULL),
	('2026-02-10', 6, 80078, 0, 0, 'notice', 9640905552000000, 1055107728000000, NULL),
	('2026-02-10', 7, 300394, 0, 0, 'bond', 47579344128000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-10', 8, -120000, 0, 0, 'loan', -132814080000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-10', 9, -5000000, 0, 0, 'mortgage', -2278350000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-10', 1, 1975000, 0, 1, 'current', 0, 0, NULL),
	('2026-02-10', 5, 525657, 0, 1, 'tracker', 76496916654000000, 8245820790000000, NULL),
	('2026-02-11', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-11', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-11', 3, 42027, 0, 0, 'saver', 3790471680000000, 369165168000000, NULL),
	('2026-02-11', 4, 1000657, 0, 0, 'saver', 87983354880000000, 8789771088000000, NULL),
	('2026-02-11', 5, 525657, 0, 0, 'tracker', 85154487444000000, 8657570790000000, NULL),
	('2026-02-11', 6, 80078, 0, 0, 'notice', 10696013280000000, 1055107728000000, NULL),
	('2026-02-11', 7, 300394, 0, 0, 'bond', 52856665920000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-11', 8, -120000, 0, 0, 'loan', -139138560000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-11', 9, -5000000, 0, 0, 'mortgage', -2382660000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-12', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-12', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-12', 3, 42027, 0, 0, 'saver', 4159636848000000, 369165168000000, NULL),
	('2026-02-12', 4, 1000657, 0, 0, 'saver', 96773125968000000, 8789771088000000, NULL),
	('2026-02-12', 5, 525657, 0, 0, 'tracker', 93812058234000000, 8657570790000000, NULL),
	('2026-02-12', 6, 80078, 0, 0, 'notice', 11751121008000000, 1055107728000000, NULL),
	('2026-02-12', 7, 300394, 0, 0, 'bond', 58133987712000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-12', 8, -120000, 0, 0, 'loan', -145463040000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-12', 9, -5000000, 0, 0, 'mortgage', -2486970000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-14', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-14', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-14', 3, 42027, 0, 0, 'saver', 4897967184000000, 369165168000000, NULL),
	('2026-02-14', 4, 1000657, 0, 0, 'saver', 114352668144000000, 8789771088000000, NULL),
	('2026-02-14', 5, 525657, 0, 0, 'tracker', 111127199814000000, 8657570790000000, NULL),
	('2026-02-14', 6, 80078, 0, 0, 'notice', 13861336464000000, 1055107728000000, NULL),
	('2026-02-14', 7, 300394, 0, 0, 'bond', 68688631296000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-14', 8, -120000, 0, 0, 'loan', -158112000000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-14', 9, -5000000, 0, 0, 'mortgage', -2695590000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-15', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-15', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-15', 3, 42027, 0, 0, 'saver', 5267132352000000, 369165168000000, NULL),
	('2026-02-15', 5, 525657, 0, 0, 'tracker', 119784770604000000, 8657570790000000, NULL),
	('2026-02-15', 6, 80078, 0, 0, 'notice', 14916444192000000, 1055107728000000, NULL),
	('2026-02-15', 7, 300394, 0, 0, 'bond', 73965953088000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-15', 8, -120000, 0, 0, 'loan', -164436480000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-15', 9, -5000000, 0, 0, 'mortgage', -2799900000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-15', 4, 1000657, 0, 1, 'saver', 123142439232000000, 8789771088000000, NULL),
	('2026-02-16', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-16', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-16', 3, 42027, 0, 0, 'saver', 5636297520000000, 369165168000000, NULL),
	('2026-02-16', 4, 1000657, 0, 0, 'saver', 138524538636000000, 15382099404000000, NULL),
	('2026-02-16', 5, 525657, 0, 0, 'tracker', 128442341394000000, 8657570790000000, NULL),
	('2026-02-16', 6, 80078, 0, 0, 'notice', 15971551920000000, 1055107728000000, NULL),
	('2026-02-16', 7, 300394, 0, 0, 'bond', 79243274880000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-16', 8, -120000, 0, 0, 'loan', -170760960000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-16', 9, -5000000, 0, 0, 'mortgage', -2904210000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-17', 1, 1975000, 0, 0, 'current', 0, 0, NULL),
	('2026-02-17', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-17', 3, 42027, 0, 0, 'saver', 6005462688000000, 369165168000000, NULL),
	('2026-02-17', 4, 1000657, 0, 0, 'saver', 153906638040000000, 15382099404000000, NULL),
	('2026-02-17', 5, 525657, 0, 0, 'tracker', 137099912184000000, 8657570790000000, NULL),
	('2026-02-17', 6, 80078, 0, 0, 'notice', 17026659648000000, 1055107728000000, NULL),
	('2026-02-17', 7, 300394, 0, 0, 'bond', 84520596672000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-17', 8, -120000, 0, 0, 'loan', -177085440000000000, -6324480000000000, '{"charged":0,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-02-17', 9, -5000000, 0, 0, 'mortgage', -3008520000000000000, -104310000000000000, '{"charged":0,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-20', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-20', 3, 42027, 0, 0, 'saver', 7112958192000000, 369165168000000, NULL),
	('2026-02-20', 4, 1000657, 0, 0, 'saver', 200052936252000000, 15382099404000000, NULL),
	('2026-02-20', 5, 525657, 0, 0, 'tracker', 163072624554000000, 8657570790000000, NULL),
	('2026-02-20', 6, 80078, 0, 0, 'notice', 20191982832000000, 1055107728000000, NULL),
	('2026-02-20', 7, 300394, 0, 0, 'bond', 100352562048000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-20', 8, -121223, 10662, 1, 'loan', 0, -6324480000000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-20', 1, 1922576, 0, 1, 'current', 0, 0, NULL),
	('2026-02-20', 9, -4968295, 0, 1, 'mortgage', 0, -104310000000000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-21', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-21', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-21', 3, 42027, 0, 0, 'saver', 7482123360000000, 369165168000000, NULL),
	('2026-02-21', 4, 1000657, 0, 0, 'saver', 215435035656000000, 15382099404000000, NULL),
	('2026-02-21', 5, 525657, 0, 0, 'tracker', 171730195344000000, 8657570790000000, NULL),
	('2026-02-21', 6, 80078, 0, 0, 'notice', 21247090560000000, 1055107728000000, NULL),
	('2026-02-21', 7, 300394, 0, 0, 'bond', 105629883840000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-21', 8, -121223, 10662, 0, 'loan', -6388936992000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-21', 9, -4968295, 0, 0, 'mortgage', -103648570290000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-22', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-22', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-22', 3, 42027, 0, 0, 'saver', 7851288528000000, 369165168000000, NULL),
	('2026-02-22', 4, 1000657, 0, 0, 'saver', 230817135060000000, 15382099404000000, NULL),
	('2026-02-22', 5, 525657, 0, 0, 'tracker', 180387766134000000, 8657570790000000, NULL),
	('2026-02-22', 6, 80078, 0, 0, 'notice', 22302198288000000, 1055107728000000, NULL),
	('2026-02-22', 7, 300394, 0, 0, 'bond', 110907205632000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-22', 8, -121223, 10662, 0, 'loan', -12777873984000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-22', 9, -4968295, 0, 0, 'mortgage', -207297140580000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-23', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-23', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-23', 3, 42027, 0, 0, 'saver', 8220453696000000, 369165168000000, NULL),
	('2026-02-23', 4, 1000657, 0, 0, 'saver', 246199234464000000, 15382099404000000, NULL),
	('2026-02-23', 5, 525657, 0, 0, 'tracker', 189045336924000000, 8657570790000000, NULL),
	('2026-02-23', 6, 80078, 0, 0, 'notice', 23357306016000000, 1055107728000000, NULL),
	('2026-02-23', 7, 300394, 0, 0, 'bond', 116184527424000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-23', 8, -121223, 10662, 0, 'loan', -19166810976000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-23', 9, -4968295, 0, 0, 'mortgage', -310945710870000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-25', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-25', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-25', 3, 42027, 0, 0, 'saver', 8958784032000000, 369165168000000, NULL),
	('2026-02-25', 4, 1000657, 0, 0, 'saver', 276963433272000000, 15382099404000000, NULL),
	('2026-02-25', 5, 525657, 0, 0, 'tracker', 206360478504000000, 8657570790000000, NULL),
	('2026-02-25', 6, 80078, 0, 0, 'notice', 25467521472000000, 1055107728000000, NULL),
	('2026-02-25', 7, 300394, 0, 0, 'bond', 126739171008000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-25', 8, -121223, 10662, 0, 'loan', -31944684960000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-25', 9, -4968295, 0, 0, 'mortgage', -518242851450000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-02-27', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-02-27', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-02-27', 3, 42027, 0, 0, 'saver', 9697114368000000, 369165168000000, NULL),
	('2026-02-27', 4, 1000657, 0, 0, 'saver', 307727632080000000, 15382099404000000, NULL),
	('2026-02-27', 5, 525657, 0, 0, 'tracker', 223675620084000000, 8657570790000000, NULL),
	('2026-02-27', 6, 80078, 0, 0, 'notice', 27577736928000000, 1055107728000000, NULL),
	('2026-02-27', 7, 300394, 0, 0, 'bond', 137293814592000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"394","matured":false}'),
	('2026-02-27', 8, -121223, 10662, 0, 'loan', -44722558944000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-02-27', 9, -4968295, 0, 0, 'mortgage', -725539992030000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}');
INSERT INTO daybook_bank_1.positions_2026_03 VALUES
	('2026-03-01', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-01', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-01', 3, 42092, 0, 0, 'saver', 15424704000000, 369165168000000, NULL),
	('2026-03-01', 4, 1002768, 0, 0, 'saver', 81642888000000, 15382099404000000, NULL),
	('2026-03-01', 5, 527160, 0, 0, 'tracker', 47837664000000, 8657570790000000, NULL),
	('2026-03-01', 7, 301316, 0, 0, 'bond', 44482176000000, 5277321792000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-01', 8, -121223, 10662, 0, 'loan', -57500432928000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-01', 9, -4968295, 0, 0, 'mortgage', -932837132610000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-03-01', 6, 80263, 0, 1, 'notice', 30972384000000, 1055107728000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-02', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-02', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-02', 3, 42092, 0, 0, 'saver', 385160832000000, 369736128000000, NULL),
	('2026-03-02', 4, 1002768, 0, 0, 'saver', 15496192584000000, 15414549696000000, NULL),
	('2026-03-02', 5, 527160, 0, 0, 'tracker', 8730162864000000, 8682325200000000, NULL),
	('2026-03-02', 6, 80263, 0, 0, 'notice', 1088517672000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-02', 7, 301316, 0, 0, 'bond', 5338001664000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-02', 8, -121223, 10662, 0, 'loan', -63889369920000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-02', 9, -4968295, 0, 0, 'mortgage', -1036485702900000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-03-02', 10, 0, 0, 0, 'saver', 0, NULL, NULL),
	('2026-03-03', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-03', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-03', 3, 42092, 0, 0, 'saver', 754896960000000, 369736128000000, NULL),
	('2026-03-03', 4, 1002768, 0, 0, 'saver', 30910742280000000, 15414549696000000, NULL),
	('2026-03-03', 5, 527160, 0, 0, 'tracker', 17412488064000000, 8682325200000000, NULL),
	('2026-03-03', 6, 80263, 0, 0, 'notice', 2146062960000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-03', 7, 301316, 0, 0, 'bond', 10631521152000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-03', 8, -121223, 10662, 0, 'loan', -70278306912000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-03', 9, -4968295, 0, 0, 'mortgage', -1140134273190000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-03-03', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-04', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-04', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-04', 3, 42092, 0, 0, 'saver', 1124633088000000, 369736128000000, NULL),
	('2026-03-04', 4, 1002768, 0, 0, 'saver', 46325291976000000, 15414549696000000, NULL),
	('2026-03-04', 5, 527160, 0, 0, 'tracker', 26094813264000000, 8682325200000000, NULL),
	('2026-03-04', 6, 80263, 0, 0, 'notice', 3203608248000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-04', 7, 301316, 0, 0, 'bond', 15925040640000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-04', 8, -121223, 10662, 0, 'loan', -76667243904000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-04', 9, -4968295, 0, 0, 'mortgage', -1243782843480000000, -103648570290000000, '{"charged":1,"instalment":"52424","rate":"4750000","unpaid":[]}'),
	('2026-03-04', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-05', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-05', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-05', 3, 42092, 0, 0, 'saver', 1494369216000000, 369736128000000, NULL),
	('2026-03-05', 4, 1002768, 0, 0, 'saver', 61739841672000000, 15414549696000000, NULL),
	('2026-03-05', 5, 527160, 0, 0, 'tracker', 34777138464000000, 8682325200000000, NULL),
	('2026-03-05', 6, 80263, 0, 0, 'notice', 4261153536000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-05', 7, 301316, 0, 0, 'bond', 21218560128000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-05', 8, -121223, 10662, 0, 'loan', -83056180896000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-05', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-05', 9, -4968295, 0, 1, 'mortgage', -1347431413770000000, -103648570290000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-06', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-06', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-06', 3, 42092, 0, 0, 'saver', 1864105344000000, 369736128000000, NULL),
	('2026-03-06', 4, 1002768, 0, 0, 'saver', 77154391368000000, 15414549696000000, NULL),
	('2026-03-06', 5, 527160, 0, 0, 'tracker', 43459463664000000, 8682325200000000, NULL),
	('2026-03-06', 6, 80263, 0, 0, 'notice', 5318698824000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-06', 7, 301316, 0, 0, 'bond', 26512079616000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-06', 8, -121223, 10662, 0, 'loan', -89445117888000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-06', 9, -4968295, 0, 0, 'mortgage', -1467445547790000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-06', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-07', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-07', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-07', 3, 42092, 0, 0, 'saver', 2233841472000000, 369736128000000, NULL),
	('2026-03-07', 4, 1002768, 0, 0, 'saver', 92568941064000000, 15414549696000000, NULL),
	('2026-03-07', 5, 527160, 0, 0, 'tracker', 52141788864000000, 8682325200000000, NULL),
	('2026-03-07', 6, 80263, 0, 0, 'notice', 6376244112000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-07', 7, 301316, 0, 0, 'bond', 31805599104000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-07', 8, -121223, 10662, 0, 'loan', -95834054880000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-07', 9, -4968295, 0, 0, 'mortgage', -1587459681810000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-07', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-08', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-08', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-08', 3, 42092, 0, 0, 'saver', 2603577600000000, 369736128000000, NULL),
	('2026-03-08', 4, 1002768, 0, 0, 'saver', 107983490760000000, 15414549696000000, NULL),
	('2026-03-08', 5, 527160, 0, 0, 'tracker', 60824114064000000, 8682325200000000, NULL),
	('2026-03-08', 6, 80263, 0, 0, 'notice', 7433789400000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-08', 7, 301316, 0, 0, 'bond', 37099118592000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-08', 8, -121223, 10662, 0, 'loan', -102222991872000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-08', 9, -4968295, 0, 0, 'mortgage', -1707473815830000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-08', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-09', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-09', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-09', 3, 42092, 0, 0, 'saver', 2973313728000000, 369736128000000, NULL),
	('2026-03-09', 4, 1002768, 0, 0, 'saver', 123398040456000000, 15414549696000000, NULL),
	('2026-03-09', 5, 527160, 0, 0, 'tracker', 69506439264000000, 8682325200000000, NULL),
	('2026-03-09', 6, 80263, 0, 0, 'notice', 8491334688000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-09', 7, 301316, 0, 0, 'bond', 42392638080000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-09', 8, -121223, 10662, 0, 'loan', -108611928864000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-09', 9, -4968295, 0, 0, 'mortgage', -1827487949850000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-09', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-10', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 3, 42092, 0, 0, 'saver', 3343049856000000, 369736128000000, NULL),
	('2026-03-10', 4, 1002768, 0, 0, 'saver', 138812590152000000, 15414549696000000, NULL),
	('2026-03-10', 5, 527160, 0, 0, 'tracker', 78188764464000000, 8682325200000000, NULL),
	('2026-03-10', 6, 80263, 0, 0, 'notice', 9548879976000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-10', 7, 301316, 0, 0, 'bond', 47686157568000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-10', 8, -121223, 10662, 0, 'loan', -115000865856000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-10', 9, -4968295, 0, 0, 'mortgage', -1947502083870000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-10', 10, 0, 0, 0, 'saver', 0, 0, NULL);
INSERT INTO daybook_bank_1.postings OVERRIDING SYSTEM VALUE VALUES
	(1, 4, 4, '2026-01-20 00:00:00+00', 2000000, 2000000, 1, '2026-01-20', '2026-01-20', NULL, 'open', 'current', 'cash', 'current@1', NULL, NULL, NULL, NULL),
	(2, 6, 6, '2026-01-20 00:00:00+00', 42000, 42000, 3, '2026-01-20', '2026-01-20', NULL, 'open', 'saver', 'cash', 'savings@1', NULL, NULL, NULL, NULL),
	(3, 7, 7, '2026-01-20 00:00:00+00', 1000000, 1000000, 4, '2026-01-20', '2026-01-20', NULL, 'open', 'saver', 'cash', 'savings@1', NULL, NULL, NULL, NULL),
	(4, 8, 8, '2026-01-20 00:00:00+00', 500000, 500000, 5, '2026-01-20', '2026-01-20', NULL, 'open', 'tracker', 'cash', 'savings@1', NULL, NULL, NULL, NULL),
	(5, 9, 9, '2026-01-20 00:00:00+00', 80000, 80000, 6, '2026-01-20', '2026-01-20', NULL, 'open', 'notice', 'cash', 'notice@1', NULL, NULL, NULL, NULL),
	(6, 10, 10, '2026-01-20 00:00:00+00', 300000, 300000, 7, '2026-01-20', '2026-01-20', NULL, 'open', 'bond', 'cash', 'term_deposit@1', NULL, NULL, NULL, NULL),
	(7, 11, 11, '2026-01-20 00:00:00+00', -120000, -120000, 8, '2026-01-20', '2026-01-20', NULL, 'open', 'loan', 'cash', 'loan@1', NULL, NULL, NULL, NULL),
	(8, 12, 12, '2026-01-20 00:00:00+00', -5000000, -5000000, 9, '2026-01-20', '2026-01-20', NULL, 'open', 'mortgage', 'cash', 'loan@1', NULL, NULL, NULL, NULL),
	(9, 32, 32, '2026-02-01 00:00:00+00', 27, 42027, 3, '2026-02-01', '2026-01-31', NULL, 'apply', 'saver', 'interest_expense', 'savings@1', 4427136000000000, 'toward_zero', 2000000, NULL),
	(10, 32, 32, '2026-02-01 00:00:00+00', 657, 1000657, 4, '2026-02-01', '2026-01-31', NULL, 'apply', 'saver', 'interest_expense', 'savings@1', 105408000000000000, 'toward_zero', 2000000, NULL),
	(11, 32, 32, '2026-02-01 00:00:00+00', 657, 500657, 5, '2026-02-01', '2026-01-31', NULL, 'apply', 'tracker', 'interest_expense', 'savings@1', 105408000000000000, 'toward_zero', 4000000, NULL),
	(12, 32, 32, '2026-02-01 00:00:00+00', 78, 80078, 6, '2026-02-01', '2026-01-31', NULL, 'apply', 'notice', 'interest_expense', 'notice@1', 12648960000000000, 'toward_zero', 3000000, NULL),
	(13, 32, 32, '2026-02-01 00:00:00+00', 394, 300394, 7, '2026-02-01', '2026-01-31', NULL, 'apply', 'bond', 'interest_expense', 'term_deposit@1', 63244800000000000, 'toward_zero', 4000000, NULL),
	(14, 45, 45, '2026-02-10 00:00:00+00', -25000, 1975000, 1, '2026-02-10', '2026-02-10', 5, 'payment', 'current', 'transfers', 'current@1', NULL, NULL, NULL, NULL),
	(15, 45, 45, '2026-02-10 00:00:00+00', 25000, 525657, 5, '2026-02-10', '2026-02-10', 1, 'payment', 'tracker', 'transfers', 'savings@1', NULL, NULL, NULL, NULL),
	(16, 12, 17, '2026-02-20 00:00:00+00', -20719, -5020719, 9, '2026-02-20', '2026-02-20', NULL, 'interest.1', 'mortgage', 'interest_income', 'loan@1', -3321450000000000000, 'half_even', 4750000, NULL),
	(17, 12, 17, '2026-02-20 00:00:00+00', 52424, -4968295, 9, '2026-02-20', '2026-02-20', 1, 'instalment.1', 'mortgage', 'transfers', 'loan@1', NULL, NULL, NULL, '{"rate":"4.75","repayment":"level"}'),
	(18, 12, 17, '2026-02-20 00:00:00+00', -52424, 1922576, 1, '2026-02-20', '2026-02-20', 9, 'instalment.1.home', 'current', 'transfers', 'current@1', NULL, NULL, NULL, NULL),
	(19, 11, 16, '2026-02-20 00:00:00+00', -1223, -121223, 8, '2026-02-20', '2026-02-20', NULL, 'interest.1', 'loan', 'interest_income', 'loan@1', -196058880000000000, 'half_even', 12000000, NULL),
	(20, 89, 89, '2026-03-01 00:00:00+00', 65, 42092, 3, '2026-03-01', '2026-02-28', NULL, 'apply', 'saver', 'interest_expense', 'savings@1', 10435444704000000, 'toward_zero', 2000000, NULL),
	(21, 89, 89, '2026-03-01 00:00:00+00', 2111, 1002768, 4, '2026-03-01', '2026-02-28', NULL, 'apply', 'saver', 'interest_expense', 'savings@1', 338491830888000000, 'toward_zero', 3500000, NULL),
	(22, 89, 89, '2026-03-01 00:00:00+00', 1503, 527160, 5, '2026-03-01', '2026-02-28', NULL, 'apply', 'tracker', 'interest_expense', 'savings@1', 240990761664000000, 'toward_zero', 3750000, NULL),
	(23, 89, 89, '2026-03-01 00:00:00+00', 185, 80263, 6, '2026-03-01', '2026-02-28', NULL, 'apply', 'notice', 'interest_expense', 'notice@1', 29687952384000000, 'toward_zero', 3000000, NULL),
	(24, 89, 89, '2026-03-01 00:00:00+00', 922, 301316, 7, '2026-03-01', '2026-02-28', NULL, 'apply', 'bond', 'interest_expense', 'term_deposit@1', 147848458176000000, 'toward_zero', 4000000, NULL);
INSERT INTO daybook_bank_1.postings_before VALUES
	('2026-01-20', 0),
	('2026-01-21', 8),
	('2026-01-22', 8),
	('2026-01-23', 8),
	('2026-01-24', 8),
	('2026-01-25', 8),
	('2026-01-26', 8),
	('2026-01-27', 8),
	('2026-01-28', 8),
	('2026-01-29', 8),
	('2026-01-30', 8),
	('2026-01-31', 8),
	('2026-02-01', 8),
	('2026-02-02', 13),
	('2026-02-03', 13),
	('2026-02-04', 13),
	('2026-02-05', 13),
	('2026-02-06', 13),
	('2026-02-07', 13),
	('2026-02-08', 13),
	('2026-02-09', 13),
	('2026-02-10', 13),
	('2026-02-11', 15),
	('2026-02-12', 15),
	('2026-02-13', 15),
	('2026-02-14', 15),
	('2026-02-15', 15),
	('2026-02-16', 15),
	('2026-02-17', 15),
	('2026-02-18', 15),
	('2026-02-19', 15),
	('2026-02-20', 15),
	('2026-02-21', 19),
	('2026-02-22', 19),
	('2026-02-23', 19),
	('2026-02-24', 19),
	('2026-02-25', 19),
	('2026-02-26', 19),
	('2026-02-27', 19),
	('2026-02-28', 19),
	('2026-03-01', 19),
	('2026-03-02', 24),
	('2026-03-03', 24),
	('2026-03-04', 24),
	('2026-03-05', 24),
	('2026-03-06', 24),
	('2026-03-07', 24),
	('2026-03-08', 24),
	('2026-03-09', 24),
	('2026-03-10', 24);
INSERT INTO daybook_bank_1.prunings VALUES
	('2026-02-01', 99, -59626251142761347709, '2027-01-02 15:27:17.531723+00');
INSERT INTO daybook_bank_1.publications OVERRIDING SYSTEM VALUE VALUES
	(1, NULL, '2025-12-01 12:00:00+00', 1099511627776, 4000000, 'base'),
	(2, 37, '2026-02-05 12:00:00+00', 1099511627813, 3750000, 'base'),
	(3, 108, '2026-03-05 12:00:00+00', 1099511627884, 4500000, 'base');
INSERT INTO daybook_bank_1.refusals VALUES
	('2026-01-25 00:00:00+00', 6597069766657, 100, 'payment', 'empty', NULL, 'insufficient_funds', 'empty does not have that much available');
INSERT INTO daybook_bank_1.settings OVERRIDING SYSTEM VALUE VALUES
	(1, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'treasury', '', 'cash_rate', '{"tracks":"base"}'),
	(2, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'current', 'rules', '"current@1"'),
	(3, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rules', '"savings@1"'),
	(4, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2'),
	(5, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rules', '"savings@1"'),
	(6, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rate', '{"tracks":"base","rises_after_days":14}'),
	(7, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rules', '"notice@1"'),
	(8, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rate', '3'),
	(9, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'notice_days', '30'),
	(10, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rules', '"term_deposit@1"'),
	(11, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rate', '4'),
	(12, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'term_months', '2'),
	(13, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'at_maturity', '"roll_over"'),
	(14, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rules', '"loan@1"'),
	(15, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rate', '12'),
	(16, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'term_months', '12'),
	(17, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rules', '"loan@1"'),
	(18, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rate', '{"tracks":"base","spread":1}'),
	(19, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'term_months', '120'),
	(20, 2, '2026-03-31 23:00:00+00', 2199023255554, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2.5'),
	(21, 52, '2026-02-15 00:00:00+00', 8796093022260, '2026-02-15 00:00:00+00', 'rules', 'account', 'promoted', 'bonus_rate', '"1.5"');
INSERT INTO daybook_bank_2.accounts VALUES
	(130, '2026-01-20 00:00:00+00', 8796093022212, 1, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'main', 'current', 'current@1', 'open', NULL, 'First holder', NULL, 0),
	(130, '2026-01-20 00:00:00+00', 8796093022213, 2, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'empty', 'current', 'current@1', 'open', NULL, NULL, NULL, 0),
	(130, '2026-01-20 00:00:00+00', 8796093022216, 5, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'tracking', 'tracker', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(130, '2026-01-20 00:00:00+00', 8796093022217, 6, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'notice', 'notice', 'notice@1', 'open', NULL, NULL, NULL, 0),
	(10, '2026-01-20 00:00:00+00', 8796093022218, 7, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'bond', 'bond', 'term_deposit@1', 'open', NULL, NULL, NULL, 0),
	(11, '2026-03-05 12:00:00+00', 1099511627884, 8, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'late', 'loan', 'loan@1', 'open', 'empty', NULL, NULL, 0),
	(12, '2026-03-05 12:00:00+00', 1099511627884, 9, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'home', 'mortgage', 'loan@1', 'open', 'main', NULL, NULL, 0),
	(95, '2026-03-02 00:00:00+00', 8796093022303, 10, '2026-03-02', '2026-03-02', NULL, '2026-03-02', false, false, false, 'new', 'saver', 'savings@1', 'pending', NULL, NULL, NULL, 0),
	(130, '2026-02-15 00:00:00+00', 8796093022260, 4, '2026-01-20', '2026-01-20', NULL, '2026-01-20', false, false, true, 'promoted', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(130, '2026-01-20 00:00:00+00', 8796093022214, 3, '2026-01-20', '2026-01-20', NULL, '2026-01-20', false, false, false, 'quiet', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0);
INSERT INTO daybook_bank_2.bank VALUES
	(true, 'GBP', 'Europe/London', 'simulated', '2026-03-10', '2026-01-20', 1, true, 500000, NULL, NULL, true, '{"staff":[{"name":"underwriting","kind":null,"workflow":"lending","role":null,"after":{"days":3,"ms":0},"approves":100000000}],"fork":{"source":"halted","at":1773100800000,"levels":null,"changes":[],"set":null}}', 'fork ');
INSERT INTO daybook_bank_2.clock VALUES
	(true, '2026-03-10 00:00:00+00', '2026-03-10', '2026-03-10 00:00:00+00', NULL, NULL, NULL, NULL, '2027-01-02 15:27:18.033715+00', '-infinity', 0, NULL, 108, '{}');
INSERT INTO daybook_bank_2.close_ledger VALUES
	('2026-03-09', 'loan', 'interest_income', 0, -1223, -1223),
	('2026-03-09', 'saver', 'interest_expense', 0, 2860, 2860),
	('2026-03-09', 'mortgage', 'interest_income', 0, -20719, -20719),
	('2026-03-09', 'bond', 'interest_expense', 0, 1316, 1316),
	('2026-03-09', 'saver', 'cash', 0, 1042000, 0),
	('2026-03-09', 'tracker', 'cash', 0, 500000, 0),
	('2026-03-09', 'loan', 'cash', 0, -120000, 0),
	('2026-03-09', 'mortgage', 'transfers', 0, 52424, 0),
	('2026-03-09', 'tracker', 'interest_expense', 0, 2160, 2160),
	('2026-03-09', 'notice', 'cash', 0, 80000, 0),
	('2026-03-09', 'mortgage', 'cash', 0, -5000000, 0),
	('2026-03-09', 'tracker', 'transfers', 0, 25000, 0),
	('2026-03-09', 'bond', 'cash', 0, 300000, 0),
	('2026-03-09', 'notice', 'interest_expense', 0, 263, 263),
	('2026-03-09', 'current', 'transfers', 0, -77424, 0),
	('2026-03-09', 'current', 'cash', 0, 2000000, 0);
INSERT INTO daybook_bank_2.close_products VALUES
	('2026-03-09', 'mortgage', 1, -4968295, -4968295, 0, -1947502083870000000, 0, 5268952083870000000),
	('2026-03-09', 'notice', 1, 80263, 80263, 0, 9548879976000000, 51709883976000000, 0),
	('2026-03-09', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-09', 'saver', 3, 1044860, 1044860, 0, 142155640008000000, 600636520008000000, 0),
	('2026-03-09', 'loan', 1, -121223, -121223, 10662, -115000865856000000, 0, 311059745856000000),
	('2026-03-09', 'tracker', 1, 527160, 527160, 0, 78188764464000000, 424454044464000000, 0),
	('2026-03-09', 'bond', 1, 301316, 301316, 0, 47686157568000000, 258651485568000000, 0);
INSERT INTO daybook_bank_2.closes VALUES
	('2026-03-09', 127, -1198000, 4500000, -1007599464000000000, true, 0);
INSERT INTO daybook_bank_2.events VALUES
	(1, 1, NULL, '2026-01-20 00:00:00+00', 0, '2027-01-02 15:27:18.033715+00', '2027-01-02 15:27:15.687722+00', 0, false, false, 'apply', 'done', 'scenario', 'start', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 2, NULL, '2026-03-31 23:00:00+00', 2199023255554, '2027-01-02 15:27:18.033715+00', NULL, 0, true, false, 'setting', 'pending', 'scenario', 'setting:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(10, 10, NULL, '2026-01-20 00:00:00+00', 8796093022218, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:7', 'bond', NULL, NULL, NULL, NULL, NULL),
	(11, 11, NULL, '2026-01-20 00:00:00+00', 8796093022219, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:8', 'late', NULL, NULL, NULL, NULL, NULL),
	(12, 12, NULL, '2026-01-20 00:00:00+00', 8796093022220, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:9', 'home', NULL, NULL, NULL, NULL, NULL),
	(13, 13, NULL, '2026-01-20 00:00:00+00', 8796093022221, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:1', 'quiet', NULL, '{"input":{"inactive_months":1},"approved":true}', 'dormancy@1', NULL, NULL),
	(15, 10, 10, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'bond', 'maturity.1', NULL, NULL, NULL, NULL),
	(18, 13, 13, '2026-02-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', '2027-01-02 15:27:16.716268+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'quiet', 'watch.1', NULL, 'dormancy@1', NULL, NULL),
	(37, 37, NULL, '2026-02-05 12:00:00+00', 1099511627813, '2027-01-02 15:27:18.033715+00', '2027-01-02 15:27:16.700368+00', 0, true, false, 'publication', 'done', 'scenario', 'publication:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(52, 52, NULL, '2026-02-15 00:00:00+00', 8796093022260, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:2', 'promoted', NULL, '{"input":{"bonus":1.5,"days":45},"approved":true}', 'promotion@1', NULL, NULL),
	(54, 52, 52, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'promoted', 'end', '{"given":"1.5","before":null}', 'promotion@1', NULL, NULL),
	(61, 12, 12, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'home', 'instalment.2', NULL, NULL, NULL, NULL),
	(63, 11, 11, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'late', 'instalment.2', NULL, NULL, NULL, NULL),
	(64, 13, 18, '2026-03-22 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'quiet', 'restrict.2', '{"written":20504}', 'dormancy@1', NULL, NULL),
	(90, 90, NULL, '2026-03-01 00:00:00+00', 8796093022298, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'payment', 'waiting', 'scenario', 'payment:3', NULL, NULL, NULL, NULL, NULL, NULL),
	(93, 90, 90, '2026-03-30 23:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'notice', 'withdrawal', '{"amount":"10000","to":"main"}', NULL, NULL, NULL),
	(95, 95, NULL, '2026-03-02 00:00:00+00', 8796093022303, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:3', 'new', NULL, '{"input":{"product":"saver"},"approved":true}', 'kyc@1', NULL, NULL),
	(98, 95, 95, NULL, 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'waiting', 'rules', NULL, 'new', 'review.1', NULL, 'kyc@1', 'checker', NULL),
	(99, 95, 95, '2026-03-09 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', '2027-01-02 15:27:16.993722+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'new', 'remind', NULL, 'kyc@1', NULL, NULL),
	(100, 95, 95, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'new', 'expire', NULL, 'kyc@1', NULL, NULL),
	(108, 108, NULL, '2026-03-05 12:00:00+00', 1099511627884, '2027-01-02 15:27:18.033715+00', NULL, 0, true, false, 'publication', 'waiting', 'scenario', 'publication:2', NULL, NULL, NULL, NULL, NULL, NULL),
	(111, 108, 108, '2026-03-19 12:00:00+00', 3298534883328, '2027-01-02 15:27:18.033715+00', NULL, 0, true, false, 'lag', 'pending', 'policy', NULL, '', 'lag.1773921600000', NULL, NULL, NULL, NULL),
	(122, 122, NULL, '2026-03-09 00:00:00+00', 8796093022330, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:4', 'lent', NULL, '{"input":{"product":"loan","linked_account":"main","amount":900},"approved":true}', 'lending@1', NULL, NULL),
	(125, 122, 122, NULL, 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'waiting', 'rules', NULL, 'lent', 'decision.1', '{"until":1775602800000}', 'lending@1', 'checker', NULL),
	(126, 122, 122, '2026-03-12 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'staff', 'pending', 'rules', NULL, 'lent', 'decision.1:staff', '{"intent":"approve","by":"underwriting","role":"checker"}', 'lending@1', NULL, NULL),
	(127, 127, NULL, '2026-03-10 00:00:00+00', 0, '2027-01-02 15:27:18.033715+00', '2027-01-02 15:27:17.009275+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-10', NULL, NULL, NULL, NULL, NULL, NULL),
	(129, 11, 11, '2026-03-11 00:00:00+00', 4398046511104, '2027-01-02 15:27:18.033715+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'late', 'retry.2026-03-11', NULL, NULL, NULL, NULL),
	(130, 130, NULL, '2026-03-10 00:00:00+00', 8796093022338, '2027-01-02 15:27:18.033715+00', '2026-06-29 12:00:03.008+00', 0, false, false, 'fork', 'done', 'fork', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_2.feed VALUES
	('2026-04-02 11:00:00+00', 1099511627779, 4250000, false, 'publication', 'base', NULL, NULL, NULL),
	('2026-03-15 00:00:00+00', 6597069766660, 50000, false, 'payment', NULL, 'empty', NULL, NULL);
INSERT INTO daybook_bank_2.gates VALUES
	(1, 95, 98, NULL, '2026-03-02 00:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'question', 'open', 'new', 'review.1', NULL, 'Has the holder of new shown who they are?', '{"workflow":"kyc@1","details":{"product":"saver","name":null}}', 'scenario', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 122, 125, 126, '2026-03-09 00:00:00+00', '2026-04-07 23:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, 1, 'question', 'open', 'lent', 'decision.1', NULL, 'Lend 900.00 GBP as lent?', '{"workflow":"lending@1","details":{"product":"loan","amount":"900.00","name":null,"linked_account":"main"}}', 'scenario', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_2.migrations VALUES
	(1, '001_record', '2027-01-02 15:27:18.00522'),
	(2, '002_books', '2027-01-02 15:27:18.00522'),
	(3, '003_routines', '2027-01-02 15:27:18.00522'),
	(4, '004_gates', '2027-01-02 15:27:18.00522');
INSERT INTO daybook_bank_2.payments VALUES
	(90, 10000, 6, 1, true, NULL, NULL);
INSERT INTO daybook_bank_2.positions_2026_03 VALUES
	('2026-03-10', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 3, 42092, 0, 0, 'saver', 3343049856000000, 369736128000000, NULL),
	('2026-03-10', 4, 1002768, 0, 0, 'saver', 138812590152000000, 15414549696000000, NULL),
	('2026-03-10', 5, 527160, 0, 0, 'tracker', 78188764464000000, 8682325200000000, NULL),
	('2026-03-10', 6, 80263, 0, 0, 'notice', 9548879976000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-10', 7, 301316, 0, 0, 'bond', 47686157568000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-10', 8, -121223, 10662, 0, 'loan', -115000865856000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-10', 9, -4968295, 0, 0, 'mortgage', -1947502083870000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-10', 10, 0, 0, 0, 'saver', 0, 0, NULL);
INSERT INTO daybook_bank_2.postings OVERRIDING SYSTEM VALUE VALUES
	(1, 130, 130, '2026-03-09 23:59:59.999+00', 1922576, 1922576, 1, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'current', 'brought_forward', 'current@1', NULL, NULL, NULL, NULL),
	(2, 130, 130, '2026-03-09 23:59:59.999+00', 42092, 42092, 3, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'saver', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(3, 130, 130, '2026-03-09 23:59:59.999+00', 1002768, 1002768, 4, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'saver', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(4, 130, 130, '2026-03-09 23:59:59.999+00', 527160, 527160, 5, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'tracker', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(5, 130, 130, '2026-03-09 23:59:59.999+00', 80263, 80263, 6, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'notice', 'brought_forward', 'notice@1', NULL, NULL, NULL, NULL),
	(6, 130, 130, '2026-03-09 23:59:59.999+00', 301316, 301316, 7, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'bond', 'brought_forward', 'term_deposit@1', NULL, NULL, NULL, NULL),
	(7, 130, 130, '2026-03-09 23:59:59.999+00', -121223, -121223, 8, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'loan', 'brought_forward', 'loan@1', NULL, NULL, NULL, NULL),
	(8, 130, 130, '2026-03-09 23:59:59.999+00', -4968295, -4968295, 9, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'mortgage', 'brought_forward', 'loan@1', NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_2.publications OVERRIDING SYSTEM VALUE VALUES
	(1, NULL, '2025-12-01 12:00:00+00', 1099511627776, 4000000, 'base'),
	(2, 37, '2026-02-05 12:00:00+00', 1099511627813, 3750000, 'base'),
	(3, 108, '2026-03-05 12:00:00+00', 1099511627884, 4500000, 'base');
INSERT INTO daybook_bank_2.settings OVERRIDING SYSTEM VALUE VALUES
	(1, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'treasury', '', 'cash_rate', '{"tracks":"base"}'),
	(2, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'current', 'rules', '"current@1"'),
	(3, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rules', '"savings@1"'),
	(4, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2'),
	(5, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rules', '"savings@1"'),
	(6, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rate', '{"tracks":"base","rises_after_days":14}'),
	(7, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rules', '"notice@1"'),
	(8, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rate', '3'),
	(9, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'notice_days', '30'),
	(10, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rules', '"term_deposit@1"'),
	(11, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rate', '4'),
	(12, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'term_months', '2'),
	(13, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'at_maturity', '"roll_over"'),
	(14, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rules', '"loan@1"'),
	(15, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rate', '12'),
	(16, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'term_months', '12'),
	(17, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rules', '"loan@1"'),
	(18, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rate', '{"tracks":"base","spread":1}'),
	(19, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'term_months', '120'),
	(20, 2, '2026-03-31 23:00:00+00', 2199023255554, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2.5'),
	(21, 52, '2026-02-15 00:00:00+00', 8796093022260, '2026-02-15 00:00:00+00', 'rules', 'account', 'promoted', 'bonus_rate', '"1.5"');
INSERT INTO daybook_bank_4.accounts VALUES
	(132, '2026-01-20 00:00:00+00', 8796093022212, 1, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'main', 'current', 'current@1', 'open', NULL, 'First holder', NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022213, 2, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'empty', 'current', 'current@1', 'open', NULL, NULL, NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022216, 5, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'tracking', 'tracker', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022217, 6, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'notice', 'notice', 'notice@1', 'open', NULL, NULL, NULL, 0),
	(10, '2026-01-20 00:00:00+00', 8796093022218, 7, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'bond', 'bond', 'term_deposit@1', 'open', NULL, NULL, NULL, 0),
	(11, '2026-03-05 12:00:00+00', 1099511627884, 8, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'late', 'loan', 'loan@1', 'open', 'empty', NULL, NULL, 0),
	(12, '2026-03-05 12:00:00+00', 1099511627884, 9, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'home', 'mortgage', 'loan@1', 'open', 'main', NULL, NULL, 0),
	(95, '2026-03-02 00:00:00+00', 8796093022303, 10, '2026-03-02', '2026-03-02', NULL, '2026-03-02', false, false, false, 'new', 'saver', 'savings@1', 'pending', NULL, NULL, NULL, 0),
	(132, '2026-02-15 00:00:00+00', 8796093022260, 4, '2026-01-20', '2026-01-20', NULL, '2026-01-20', false, false, true, 'promoted', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022214, 3, '2026-01-20', '2026-01-20', NULL, '2026-01-20', false, false, false, 'quiet', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(122, '2026-03-12 00:00:00+00', 8796093022346, 11, '2026-03-12', '2026-03-12', NULL, NULL, false, false, false, 'lent', 'loan', 'loan@1', 'open', 'main', NULL, NULL, 0);
INSERT INTO daybook_bank_4.bank VALUES
	(true, 'GBP', 'Europe/London', 'simulated', '2026-03-10', '2026-01-20', 1, true, 500000, NULL, NULL, true, '{"staff":[{"name":"underwriting","kind":null,"workflow":"lending","role":null,"after":{"days":3,"ms":0},"approves":100000000}],"fork":{"source":"halted","at":1773100800000,"levels":null,"changes":[],"set":"yearly.1"}}', 'fork 3b7bf4c6ba8d1203973bc7537fb0ca96ee87d1fbb82de49b720d70c60ce5113f 189a6cc72608d919358cfbe4fc3980da41cec21c931edcfdc82bc97aa9331110');
INSERT INTO daybook_bank_4.clock VALUES
	(true, '2026-03-17 00:00:00+00', '2026-03-17', '2026-03-17 00:00:00+00', '2026-03-10 00:00:00+00', NULL, NULL, NULL, '2027-01-02 15:27:20.396934+00', '2026-03-15 00:00:00+00', 6597069766660, '2026-03-17', 108, '{}');
INSERT INTO daybook_bank_4.close_ledger VALUES
	('2026-03-09', 'loan', 'interest_income', 0, -1223, -1223),
	('2026-03-09', 'saver', 'interest_expense', 0, 2860, 2860),
	('2026-03-09', 'mortgage', 'interest_income', 0, -20719, -20719),
	('2026-03-09', 'bond', 'interest_expense', 0, 1316, 1316),
	('2026-03-09', 'saver', 'cash', 0, 1042000, 0),
	('2026-03-09', 'tracker', 'cash', 0, 500000, 0),
	('2026-03-09', 'loan', 'cash', 0, -120000, 0),
	('2026-03-09', 'mortgage', 'transfers', 0, 52424, 0),
	('2026-03-09', 'tracker', 'interest_expense', 0, 2160, 2160),
	('2026-03-09', 'notice', 'cash', 0, 80000, 0),
	('2026-03-09', 'mortgage', 'cash', 0, -5000000, 0),
	('2026-03-09', 'tracker', 'transfers', 0, 25000, 0),
	('2026-03-09', 'bond', 'cash', 0, 300000, 0),
	('2026-03-09', 'notice', 'interest_expense', 0, 263, 263),
	('2026-03-09', 'current', 'transfers', 0, -77424, 0),
	('2026-03-09', 'current', 'cash', 0, 2000000, 0),
	('2026-03-12', 'current', 'transfers', 1, 90000, 0),
	('2026-03-12', 'loan', 'transfers', 1, -90000, 0),
	('2026-03-15', 'current', 'cash', 1, 50000, 0),
	('2026-03-16', 'current', 'transfers', 1, -10662, 0),
	('2026-03-16', 'loan', 'transfers', 1, 10662, 0);
INSERT INTO daybook_bank_4.close_products VALUES
	('2026-03-09', 'mortgage', 1, -4968295, -4968295, 0, -1947502083870000000, 0, 5268952083870000000),
	('2026-03-09', 'notice', 1, 80263, 80263, 0, 9548879976000000, 51709883976000000, 0),
	('2026-03-09', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-09', 'saver', 3, 1044860, 1044860, 0, 142155640008000000, 600636520008000000, 0),
	('2026-03-09', 'loan', 1, -121223, -121223, 10662, -115000865856000000, 0, 311059745856000000),
	('2026-03-09', 'tracker', 1, 527160, 527160, 0, 78188764464000000, 424454044464000000, 0),
	('2026-03-09', 'bond', 1, 301316, 301316, 0, 47686157568000000, 258651485568000000, 0),
	('2026-03-10', 'loan', 1, -121223, -121223, 10662, -121389802848000000, 0, 6388936992000000),
	('2026-03-10', 'tracker', 1, 527160, 527160, 0, 86871089664000000, 8682325200000000, 0),
	('2026-03-10', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-10', 'saver', 3, 1044860, 1044860, 0, 157939925832000000, 15784285824000000, 0),
	('2026-03-10', 'mortgage', 1, -4968295, -4968295, 0, -2067516217890000000, 0, 120014134020000000),
	('2026-03-10', 'notice', 1, 80263, 80263, 0, 10606425264000000, 1057545288000000, 0),
	('2026-03-10', 'bond', 1, 301316, 301316, 0, 52979677056000000, 5293519488000000, 0),
	('2026-03-11', 'loan', 1, -121223, -121223, 10662, -127778739840000000, 0, 6388936992000000),
	('2026-03-11', 'tracker', 1, 527160, 527160, 0, 95553414864000000, 8682325200000000, 0),
	('2026-03-11', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-11', 'saver', 3, 1044860, 1044860, 0, 173724211656000000, 15784285824000000, 0),
	('2026-03-11', 'mortgage', 1, -4968295, -4968295, 0, -2187530351910000000, 0, 120014134020000000),
	('2026-03-11', 'notice', 1, 80263, 80263, 0, 11663970552000000, 1057545288000000, 0),
	('2026-03-11', 'bond', 1, 301316, 301316, 0, 58273196544000000, 5293519488000000, 0),
	('2026-03-12', 'loan', 2, -211223, -211223, 10662, -138911036832000000, 0, 11132296992000000),
	('2026-03-12', 'tracker', 1, 527160, 527160, 0, 104235740064000000, 8682325200000000, 0),
	('2026-03-12', 'current', 2, 2012576, 2012576, 0, 0, 0, 0),
	('2026-03-12', 'saver', 3, 1044860, 1044860, 0, 189508497480000000, 15784285824000000, 0),
	('2026-03-12', 'mortgage', 1, -4968295, -4968295, 0, -2307544485930000000, 0, 120014134020000000),
	('2026-03-12', 'notice', 1, 80263, 80263, 0, 12721515840000000, 1057545288000000, 0),
	('2026-03-12', 'bond', 1, 301316, 301316, 0, 63566716032000000, 5293519488000000, 0),
	('2026-03-13', 'loan', 2, -211223, -211223, 10662, -150043333824000000, 0, 11132296992000000),
	('2026-03-13', 'tracker', 1, 527160, 527160, 0, 112918065264000000, 8682325200000000, 0),
	('2026-03-13', 'current', 2, 2012576, 2012576, 0, 0, 0, 0),
	('2026-03-13', 'saver', 3, 1044860, 1044860, 0, 205292783304000000, 15784285824000000, 0),
	('2026-03-13', 'mortgage', 1, -4968295, -4968295, 0, -2427558619950000000, 0, 120014134020000000),
	('2026-03-13', 'notice', 1, 80263, 80263, 0, 13779061128000000, 1057545288000000, 0),
	('2026-03-13', 'bond', 1, 301316, 301316, 0, 68860235520000000, 5293519488000000, 0),
	('2026-03-14', 'loan', 2, -211223, -211223, 10662, -161175630816000000, 0, 11132296992000000),
	('2026-03-14', 'tracker', 1, 527160, 527160, 0, 121600390464000000, 8682325200000000, 0),
	('2026-03-14', 'current', 2, 2012576, 2012576, 0, 0, 0, 0),
	('2026-03-14', 'saver', 3, 1044860, 1044860, 0, 221077069128000000, 15784285824000000, 0),
	('2026-03-14', 'mortgage', 1, -4968295, -4968295, 0, -2547572753970000000, 0, 120014134020000000),
	('2026-03-14', 'notice', 1, 80263, 80263, 0, 14836606416000000, 1057545288000000, 0),
	('2026-03-14', 'bond', 1, 301316, 301316, 0, 74153755008000000, 5293519488000000, 0),
	('2026-03-15', 'loan', 2, -211223, -211223, 10662, -172307927808000000, 0, 11132296992000000),
	('2026-03-15', 'tracker', 1, 527160, 527160, 0, 130282715664000000, 8682325200000000, 0),
	('2026-03-15', 'current', 2, 2062576, 2062576, 0, 0, 0, 0),
	('2026-03-15', 'saver', 3, 1044860, 1044860, 0, 236861354952000000, 15784285824000000, 0),
	('2026-03-15', 'mortgage', 1, -4968295, -4968295, 0, -2667586887990000000, 0, 120014134020000000),
	('2026-03-15', 'notice', 1, 80263, 80263, 0, 15894151704000000, 1057545288000000, 0),
	('2026-03-15', 'bond', 1, 301316, 301316, 0, 79447274496000000, 5293519488000000, 0),
	('2026-03-16', 'loan', 2, -200561, -200561, 0, -182878294752000000, 0, 10570366944000000),
	('2026-03-16', 'tracker', 1, 527160, 527160, 0, 138965040864000000, 8682325200000000, 0),
	('2026-03-16', 'current', 2, 2051914, 2051914, 0, 0, 0, 0),
	('2026-03-16', 'saver', 3, 1044860, 1044860, 0, 252645640776000000, 15784285824000000, 0),
	('2026-03-16', 'mortgage', 1, -4968295, -4968295, 0, -2787601022010000000, 0, 120014134020000000),
	('2026-03-16', 'notice', 1, 80263, 80263, 0, 16951696992000000, 1057545288000000, 0),
	('2026-03-16', 'bond', 1, 301316, 301316, 0, 84740793984000000, 5293519488000000, 0);
INSERT INTO daybook_bank_4.closes VALUES
	('2026-03-09', 127, -1198000, 4500000, -1007599464000000000, true, 0),
	('2026-03-10', 134, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-11', 137, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-12', 141, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-13', 144, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-14', 147, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-15', 151, -1148000, 4500000, -22689072000000000, true, 0),
	('2026-03-16', 153, -1148000, 4500000, -22689072000000000, true, 0);
INSERT INTO daybook_bank_4.events VALUES
	(1, 1, NULL, '2026-01-20 00:00:00+00', 0, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:15.687722+00', 0, false, false, 'apply', 'done', 'scenario', 'start', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 2, NULL, '2026-03-31 23:00:00+00', 2199023255554, '2027-01-02 15:27:19.746794+00', NULL, 0, true, false, 'setting', 'pending', 'scenario', 'setting:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(10, 10, NULL, '2026-01-20 00:00:00+00', 8796093022218, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:7', 'bond', NULL, NULL, NULL, NULL, NULL),
	(11, 11, NULL, '2026-01-20 00:00:00+00', 8796093022219, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:8', 'late', NULL, NULL, NULL, NULL, NULL),
	(12, 12, NULL, '2026-01-20 00:00:00+00', 8796093022220, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:9', 'home', NULL, NULL, NULL, NULL, NULL),
	(13, 13, NULL, '2026-01-20 00:00:00+00', 8796093022221, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:1', 'quiet', NULL, '{"input":{"inactive_months":1},"approved":true}', 'dormancy@1', NULL, NULL),
	(15, 10, 10, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'bond', 'maturity.1', NULL, NULL, NULL, NULL),
	(18, 13, 13, '2026-02-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:16.716268+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'quiet', 'watch.1', NULL, 'dormancy@1', NULL, NULL),
	(37, 37, NULL, '2026-02-05 12:00:00+00', 1099511627813, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:16.700368+00', 0, true, false, 'publication', 'done', 'scenario', 'publication:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(52, 52, NULL, '2026-02-15 00:00:00+00', 8796093022260, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:2', 'promoted', NULL, '{"input":{"bonus":1.5,"days":45},"approved":true}', 'promotion@1', NULL, NULL),
	(54, 52, 52, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'promoted', 'end', '{"given":"1.5","before":null}', 'promotion@1', NULL, NULL),
	(61, 12, 12, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'home', 'instalment.2', NULL, NULL, NULL, NULL),
	(63, 11, 11, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'late', 'instalment.2', NULL, NULL, NULL, NULL),
	(64, 13, 18, '2026-03-22 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'quiet', 'restrict.2', '{"written":20504}', 'dormancy@1', NULL, NULL),
	(90, 90, NULL, '2026-03-01 00:00:00+00', 8796093022298, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'payment', 'waiting', 'scenario', 'payment:3', NULL, NULL, NULL, NULL, NULL, NULL),
	(93, 90, 90, '2026-03-30 23:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'notice', 'withdrawal', '{"amount":"10000","to":"main"}', NULL, NULL, NULL),
	(95, 95, NULL, '2026-03-02 00:00:00+00', 8796093022303, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:3', 'new', NULL, '{"input":{"product":"saver"},"approved":true}', 'kyc@1', NULL, NULL),
	(98, 95, 95, NULL, 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'waiting', 'rules', NULL, 'new', 'review.1', NULL, 'kyc@1', 'checker', NULL),
	(99, 95, 95, '2026-03-09 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:16.993722+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'new', 'remind', NULL, 'kyc@1', NULL, NULL),
	(100, 95, 95, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'new', 'expire', NULL, 'kyc@1', NULL, NULL),
	(108, 108, NULL, '2026-03-05 12:00:00+00', 1099511627884, '2027-01-02 15:27:19.746794+00', NULL, 0, true, false, 'publication', 'waiting', 'scenario', 'publication:2', NULL, NULL, NULL, NULL, NULL, NULL),
	(111, 108, 108, '2026-03-19 12:00:00+00', 3298534883328, '2027-01-02 15:27:19.746794+00', NULL, 0, true, false, 'lag', 'pending', 'policy', NULL, '', 'lag.1773921600000', NULL, NULL, NULL, NULL),
	(122, 122, NULL, '2026-03-09 00:00:00+00', 8796093022330, '2027-01-02 15:27:19.746794+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:4', 'lent', NULL, '{"input":{"product":"loan","linked_account":"main","amount":900},"approved":true}', 'lending@1', NULL, NULL),
	(127, 127, NULL, '2026-03-10 00:00:00+00', 0, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:17.009275+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-10', NULL, NULL, NULL, NULL, NULL, NULL),
	(132, 132, NULL, '2026-03-10 00:00:00+00', 8796093022340, '2027-01-02 15:27:19.746794+00', '2026-06-29 12:00:04.734+00', 0, false, false, 'fork', 'done', 'fork', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(134, 134, NULL, '2026-03-11 00:00:00+00', 0, '2027-01-02 15:27:20.149647+00', '2027-01-02 15:27:20.226205+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-11', NULL, NULL, NULL, NULL, NULL, NULL),
	(129, 11, 11, '2026-03-11 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:20.256399+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-11', NULL, NULL, NULL, NULL),
	(137, 137, NULL, '2026-03-12 00:00:00+00', 0, '2027-01-02 15:27:20.267657+00', '2027-01-02 15:27:20.276691+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-12', NULL, NULL, NULL, NULL, NULL, NULL),
	(140, 122, 125, '2026-04-11 23:00:00+00', 4398046511104, '2027-01-02 15:27:20.281538+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'lent', 'instalment.1', NULL, NULL, NULL, NULL),
	(126, 122, 122, '2026-03-12 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:20.281538+00', 0, false, false, 'staff', 'done', 'rules', NULL, 'lent', 'decision.1:staff', '{"intent":"approve","by":"underwriting","role":"checker"}', 'lending@1', NULL, NULL),
	(136, 11, 129, '2026-03-12 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.256399+00', '2027-01-02 15:27:20.281538+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-12', NULL, NULL, NULL, NULL),
	(125, 122, 122, '2026-03-12 00:00:00+00', 5497558138879, '2027-01-02 15:27:19.746794+00', '2027-01-02 15:27:20.281538+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'lent', 'decision.1', '{"until":1775602800000}', 'lending@1', 'checker', '{"outcome":"approved","by":"underwriting","value":null}'),
	(141, 141, NULL, '2026-03-13 00:00:00+00', 0, '2027-01-02 15:27:20.314031+00', '2027-01-02 15:27:20.321198+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-13', NULL, NULL, NULL, NULL, NULL, NULL),
	(139, 11, 136, '2026-03-13 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.281538+00', '2027-01-02 15:27:20.326777+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-13', NULL, NULL, NULL, NULL),
	(144, 144, NULL, '2026-03-14 00:00:00+00', 0, '2027-01-02 15:27:20.331945+00', '2027-01-02 15:27:20.336154+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-14', NULL, NULL, NULL, NULL, NULL, NULL),
	(143, 11, 139, '2026-03-14 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.326777+00', '2027-01-02 15:27:20.339017+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-14', NULL, NULL, NULL, NULL),
	(147, 147, NULL, '2026-03-15 00:00:00+00', 0, '2027-01-02 15:27:20.34467+00', '2027-01-02 15:27:20.357471+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-15', NULL, NULL, NULL, NULL, NULL, NULL),
	(148, 148, NULL, '2026-03-15 00:00:00+00', 8796093022356, '2027-01-02 15:27:20.36207+00', '2026-06-29 12:00:05.314+00', 0, false, false, 'payment', 'done', 'scenario', 'payment:4', NULL, NULL, NULL, NULL, NULL, NULL),
	(146, 11, 143, '2026-03-15 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.339017+00', '2027-01-02 15:27:20.36207+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-15', NULL, NULL, NULL, NULL),
	(151, 151, NULL, '2026-03-16 00:00:00+00', 0, '2027-01-02 15:27:20.374859+00', '2027-01-02 15:27:20.382591+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-16', NULL, NULL, NULL, NULL, NULL, NULL),
	(150, 11, 146, '2026-03-16 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.36207+00', '2027-01-02 15:27:20.389581+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-16', NULL, NULL, NULL, NULL),
	(153, 153, NULL, '2026-03-17 00:00:00+00', 0, '2027-01-02 15:27:20.396934+00', '2027-01-02 15:27:20.408675+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-17', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_4.feed VALUES
	('2026-04-02 11:00:00+00', 1099511627779, 4250000, false, 'publication', 'base', NULL, NULL, NULL),
	('2026-03-15 00:00:00+00', 6597069766660, 50000, false, 'payment', NULL, 'empty', NULL, NULL);
INSERT INTO daybook_bank_4.gate_attempts VALUES
	(2, 1, '2027-01-02 15:27:20.311931+00', NULL, 'succeeded', NULL);
INSERT INTO daybook_bank_4.gates VALUES
	(1, 95, 98, NULL, '2026-03-02 00:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'question', 'open', 'new', 'review.1', NULL, 'Has the holder of new shown who they are?', '{"workflow":"kyc@1","details":{"product":"saver","name":null}}', 'scenario', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 122, 125, 126, '2026-03-09 00:00:00+00', '2026-04-07 23:00:00+00', NULL, '2026-03-12 00:00:00+00', NULL, '2027-01-02 15:27:20.311885+00', NULL, NULL, 1, 'question', 'resolved', 'lent', 'decision.1', NULL, 'Lend 900.00 GBP as lent?', '{"workflow":"lending@1","details":{"product":"loan","amount":"900.00","name":null,"linked_account":"main"}}', 'scenario', NULL, 'checker', NULL, NULL, 'succeeded', NULL, NULL, NULL);
INSERT INTO daybook_bank_4.migrations VALUES
	(1, '001_record', '2027-01-02 15:27:19.708303'),
	(2, '002_books', '2027-01-02 15:27:19.708303'),
	(3, '003_routines', '2027-01-02 15:27:19.708303'),
	(4, '004_gates', '2027-01-02 15:27:19.708303');
INSERT INTO daybook_bank_4.outbox OVERRIDING SYSTEM VALUE VALUES
	(4, '245bfeff-7b01-47ed-a038-f5732acd2db4', 122, '2026-03-12 00:00:00+00', NULL, '2027-01-02 15:27:20.281538+00', NULL, 0, false, false, 'queued', 'lent', 'outcome', 'default', 'lending.approved', '{}', NULL, NULL),
	(5, 'ca92671e-5c35-4bdb-abc8-761099fec71d', 122, '2026-03-12 00:00:00+00', NULL, '2027-01-02 15:27:20.281538+00', NULL, 0, false, false, 'queued', 'lent', 'drawdown', 'default', 'lending.drawn', '{"amount":"900.00"}', NULL, NULL);
INSERT INTO daybook_bank_4.payments VALUES
	(90, 10000, 6, 1, true, NULL, NULL),
	(148, 50000, NULL, 2, false, NULL, NULL);
INSERT INTO daybook_bank_4.positions_2026_03 VALUES
	('2026-03-10', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 3, 42092, 0, 0, 'saver', 3343049856000000, 369736128000000, NULL),
	('2026-03-10', 4, 1002768, 0, 0, 'saver', 138812590152000000, 15414549696000000, NULL),
	('2026-03-10', 5, 527160, 0, 0, 'tracker', 78188764464000000, 8682325200000000, NULL),
	('2026-03-10', 6, 80263, 0, 0, 'notice', 9548879976000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-10', 7, 301316, 0, 0, 'bond', 47686157568000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-10', 8, -121223, 10662, 0, 'loan', -115000865856000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-10', 9, -4968295, 0, 0, 'mortgage', -1947502083870000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-10', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-11', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-11', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-11', 3, 42092, 0, 0, 'saver', 3712785984000000, 369736128000000, NULL),
	('2026-03-11', 4, 1002768, 0, 0, 'saver', 154227139848000000, 15414549696000000, NULL),
	('2026-03-11', 5, 527160, 0, 0, 'tracker', 86871089664000000, 8682325200000000, NULL),
	('2026-03-11', 6, 80263, 0, 0, 'notice', 10606425264000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-11', 7, 301316, 0, 0, 'bond', 52979677056000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-11', 8, -121223, 10662, 0, 'loan', -121389802848000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-11', 9, -4968295, 0, 0, 'mortgage', -2067516217890000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-11', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-12', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-12', 3, 42092, 0, 0, 'saver', 4082522112000000, 369736128000000, NULL),
	('2026-03-12', 4, 1002768, 0, 0, 'saver', 169641689544000000, 15414549696000000, NULL),
	('2026-03-12', 5, 527160, 0, 0, 'tracker', 95553414864000000, 8682325200000000, NULL),
	('2026-03-12', 6, 80263, 0, 0, 'notice', 11663970552000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-12', 7, 301316, 0, 0, 'bond', 58273196544000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-12', 8, -121223, 10662, 0, 'loan', -127778739840000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-12', 9, -4968295, 0, 0, 'mortgage', -2187530351910000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-12', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-12', 1, 2012576, 0, 1, 'current', 0, 0, NULL),
	('2026-03-12', 11, -90000, 0, 0, 'loan', 0, NULL, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-13', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-13', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-13', 3, 42092, 0, 0, 'saver', 4452258240000000, 369736128000000, NULL),
	('2026-03-13', 4, 1002768, 0, 0, 'saver', 185056239240000000, 15414549696000000, NULL),
	('2026-03-13', 5, 527160, 0, 0, 'tracker', 104235740064000000, 8682325200000000, NULL),
	('2026-03-13', 6, 80263, 0, 0, 'notice', 12721515840000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-13', 7, 301316, 0, 0, 'bond', 63566716032000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-13', 8, -121223, 10662, 0, 'loan', -134167676832000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-13', 9, -4968295, 0, 0, 'mortgage', -2307544485930000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-13', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-13', 11, -90000, 0, 0, 'loan', -4743360000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-14', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-14', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-14', 3, 42092, 0, 0, 'saver', 4821994368000000, 369736128000000, NULL),
	('2026-03-14', 4, 1002768, 0, 0, 'saver', 200470788936000000, 15414549696000000, NULL),
	('2026-03-14', 5, 527160, 0, 0, 'tracker', 112918065264000000, 8682325200000000, NULL),
	('2026-03-14', 6, 80263, 0, 0, 'notice', 13779061128000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-14', 7, 301316, 0, 0, 'bond', 68860235520000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-14', 8, -121223, 10662, 0, 'loan', -140556613824000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-14', 9, -4968295, 0, 0, 'mortgage', -2427558619950000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-14', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-14', 11, -90000, 0, 0, 'loan', -9486720000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-15', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-15', 3, 42092, 0, 0, 'saver', 5191730496000000, 369736128000000, NULL),
	('2026-03-15', 4, 1002768, 0, 0, 'saver', 215885338632000000, 15414549696000000, NULL),
	('2026-03-15', 5, 527160, 0, 0, 'tracker', 121600390464000000, 8682325200000000, NULL),
	('2026-03-15', 6, 80263, 0, 0, 'notice', 14836606416000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-15', 7, 301316, 0, 0, 'bond', 74153755008000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-15', 8, -121223, 10662, 0, 'loan', -146945550816000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-15', 9, -4968295, 0, 0, 'mortgage', -2547572753970000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-15', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-15', 11, -90000, 0, 0, 'loan', -14230080000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-15', 2, 50000, 0, 1, 'current', 0, 0, NULL),
	('2026-03-16', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-16', 3, 42092, 0, 0, 'saver', 5561466624000000, 369736128000000, NULL),
	('2026-03-16', 4, 1002768, 0, 0, 'saver', 231299888328000000, 15414549696000000, NULL),
	('2026-03-16', 5, 527160, 0, 0, 'tracker', 130282715664000000, 8682325200000000, NULL),
	('2026-03-16', 6, 80263, 0, 0, 'notice', 15894151704000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-16', 7, 301316, 0, 0, 'bond', 79447274496000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-16', 2, 39338, 0, 1, 'current', 0, 0, NULL),
	('2026-03-17', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-16', 9, -4968295, 0, 0, 'mortgage', -2667586887990000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-16', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-16', 11, -90000, 0, 0, 'loan', -18973440000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-16', 8, -110561, 0, 1, 'loan', -153334487808000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-03-17', 2, 39338, 0, 0, 'current', 0, 0, NULL),
	('2026-03-17', 3, 42092, 0, 0, 'saver', 5931202752000000, 369736128000000, NULL),
	('2026-03-17', 4, 1002768, 0, 0, 'saver', 246714438024000000, 15414549696000000, NULL),
	('2026-03-17', 5, 527160, 0, 0, 'tracker', 138965040864000000, 8682325200000000, NULL),
	('2026-03-17', 6, 80263, 0, 0, 'notice', 16951696992000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-17', 7, 301316, 0, 0, 'bond', 84740793984000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-17', 8, -110561, 0, 0, 'loan', -159161494752000000, -5827006944000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-03-17', 9, -4968295, 0, 0, 'mortgage', -2787601022010000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-17', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-17', 11, -90000, 0, 0, 'loan', -23716800000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}');
INSERT INTO daybook_bank_4.postings OVERRIDING SYSTEM VALUE VALUES
	(1, 132, 132, '2026-03-09 23:59:59.999+00', 1922576, 1922576, 1, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'current', 'brought_forward', 'current@1', NULL, NULL, NULL, NULL),
	(2, 132, 132, '2026-03-09 23:59:59.999+00', 42092, 42092, 3, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'saver', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(3, 132, 132, '2026-03-09 23:59:59.999+00', 1002768, 1002768, 4, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'saver', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(4, 132, 132, '2026-03-09 23:59:59.999+00', 527160, 527160, 5, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'tracker', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(5, 132, 132, '2026-03-09 23:59:59.999+00', 80263, 80263, 6, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'notice', 'brought_forward', 'notice@1', NULL, NULL, NULL, NULL),
	(6, 132, 132, '2026-03-09 23:59:59.999+00', 301316, 301316, 7, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'bond', 'brought_forward', 'term_deposit@1', NULL, NULL, NULL, NULL),
	(7, 132, 132, '2026-03-09 23:59:59.999+00', -121223, -121223, 8, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'loan', 'brought_forward', 'loan@1', NULL, NULL, NULL, NULL),
	(8, 132, 132, '2026-03-09 23:59:59.999+00', -4968295, -4968295, 9, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'mortgage', 'brought_forward', 'loan@1', NULL, NULL, NULL, NULL),
	(9, 122, 125, '2026-03-12 00:00:00+00', -90000, -90000, 11, '2026-03-12', '2026-03-12', 1, 'advance', 'loan', 'transfers', 'loan@1', NULL, NULL, NULL, NULL),
	(10, 122, 125, '2026-03-12 00:00:00+00', 90000, 2012576, 1, '2026-03-12', '2026-03-12', 11, 'advance.lent', 'current', 'transfers', 'current@1', NULL, NULL, NULL, NULL),
	(11, 148, 148, '2026-03-15 00:00:00+00', 50000, 50000, 2, '2026-03-15', '2026-03-15', NULL, 'payment', 'current', 'cash', 'current@1', NULL, NULL, NULL, NULL),
	(12, 11, 150, '2026-03-16 00:00:00+00', 10662, -110561, 8, '2026-03-16', '2026-03-16', 2, 'instalment.1', 'loan', 'transfers', 'loan@1', NULL, NULL, NULL, '{"rate":"12","repayment":"level"}'),
	(13, 11, 150, '2026-03-16 00:00:00+00', -10662, 39338, 2, '2026-03-16', '2026-03-16', 8, 'instalment.1.late', 'current', 'transfers', 'current@1', NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_4.postings_before VALUES
	('2026-03-11', 8),
	('2026-03-12', 8),
	('2026-03-13', 10),
	('2026-03-14', 10),
	('2026-03-15', 10),
	('2026-03-16', 11),
	('2026-03-17', 13);
INSERT INTO daybook_bank_4.publications OVERRIDING SYSTEM VALUE VALUES
	(1, NULL, '2025-12-01 12:00:00+00', 1099511627776, 4000000, 'base'),
	(2, 37, '2026-02-05 12:00:00+00', 1099511627813, 3750000, 'base'),
	(3, 108, '2026-03-05 12:00:00+00', 1099511627884, 4500000, 'base');
INSERT INTO daybook_bank_4.resolutions VALUES
	(2, '2026-03-12 00:00:00+00', 'approve', 'underwriting', 'checker', NULL, NULL);
INSERT INTO daybook_bank_4.settings OVERRIDING SYSTEM VALUE VALUES
	(1, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'treasury', '', 'cash_rate', '{"tracks":"base"}'),
	(2, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'current', 'rules', '"current@1"'),
	(3, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rules', '"savings@1"'),
	(4, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2'),
	(5, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rules', '"savings@1"'),
	(6, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rate', '{"tracks":"base","rises_after_days":14}'),
	(7, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rules', '"notice@1"'),
	(8, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rate', '3'),
	(9, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'notice_days', '30'),
	(10, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rules', '"term_deposit@1"'),
	(11, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rate', '4'),
	(12, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'term_months', '2'),
	(13, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'at_maturity', '"roll_over"'),
	(14, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rules', '"loan@1"'),
	(15, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rate', '12'),
	(16, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'term_months', '12'),
	(17, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rules', '"loan@1"'),
	(18, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rate', '{"tracks":"base","spread":1}'),
	(19, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'term_months', '120'),
	(20, 2, '2026-03-31 23:00:00+00', 2199023255554, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2.5'),
	(21, 52, '2026-02-15 00:00:00+00', 8796093022260, '2026-02-15 00:00:00+00', 'rules', 'account', 'promoted', 'bonus_rate', '"1.5"');
INSERT INTO daybook_bank_5.accounts VALUES
	(132, '2026-01-20 00:00:00+00', 8796093022212, 1, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'main', 'current', 'current@1', 'open', NULL, 'First holder', NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022213, 2, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'empty', 'current', 'current@1', 'open', NULL, NULL, NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022216, 5, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'tracking', 'tracker', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022217, 6, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'notice', 'notice', 'notice@1', 'open', NULL, NULL, NULL, 0),
	(10, '2026-01-20 00:00:00+00', 8796093022218, 7, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'bond', 'bond', 'term_deposit@1', 'open', NULL, NULL, NULL, 0),
	(95, '2026-03-02 00:00:00+00', 8796093022303, 10, '2026-03-02', '2026-03-02', NULL, '2026-03-02', false, false, false, 'new', 'saver', 'savings@1', 'pending', NULL, NULL, NULL, 0),
	(132, '2026-02-15 00:00:00+00', 8796093022260, 4, '2026-01-20', '2026-01-20', NULL, '2026-01-20', false, false, true, 'promoted', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(132, '2026-01-20 00:00:00+00', 8796093022214, 3, '2026-01-20', '2026-01-20', NULL, '2026-01-20', false, false, false, 'quiet', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0),
	(11, '2026-03-10 00:00:00+00', 8796093022341, 8, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'late', 'loan', 'loan@1', 'open', 'empty', NULL, NULL, 0),
	(12, '2026-03-10 00:00:00+00', 8796093022341, 9, '2026-01-20', '2026-01-20', NULL, NULL, false, false, false, 'home', 'mortgage', 'loan@1', 'open', 'main', NULL, NULL, 0),
	(122, '2026-03-12 00:00:00+00', 8796093022346, 11, '2026-03-12', '2026-03-12', NULL, NULL, false, false, false, 'lent', 'loan', 'loan@1', 'open', 'main', NULL, NULL, 0);
INSERT INTO daybook_bank_5.bank VALUES
	(true, 'GBP', 'Europe/London', 'simulated', '2026-03-10', '2026-01-20', 1, true, 500000, NULL, NULL, true, '{"staff":[{"name":"underwriting","kind":null,"workflow":"lending","role":null,"after":{"days":3,"ms":0},"approves":100000000}],"fork":{"source":"halted","at":1773100800000,"levels":null,"changes":["product saver: rate 3"],"set":"yearly.1"}}', 'fork 3b7bf4c6ba8d1203973bc7537fb0ca96ee87d1fbb82de49b720d70c60ce5113f 189a6cc72608d919358cfbe4fc3980da41cec21c931edcfdc82bc97aa9331110');
INSERT INTO daybook_bank_5.clock VALUES
	(true, '2026-03-17 00:00:00+00', '2026-03-17', '2026-03-17 00:00:00+00', '2026-03-10 00:00:00+00', NULL, NULL, NULL, '2027-01-02 15:27:20.334129+00', '2026-03-15 00:00:00+00', 6597069766660, '2026-03-17', 133, '{}');
INSERT INTO daybook_bank_5.close_ledger VALUES
	('2026-03-09', 'loan', 'interest_income', 0, -1223, -1223),
	('2026-03-09', 'saver', 'interest_expense', 0, 2860, 2860),
	('2026-03-09', 'mortgage', 'interest_income', 0, -20719, -20719),
	('2026-03-09', 'bond', 'interest_expense', 0, 1316, 1316),
	('2026-03-09', 'saver', 'cash', 0, 1042000, 0),
	('2026-03-09', 'tracker', 'cash', 0, 500000, 0),
	('2026-03-09', 'loan', 'cash', 0, -120000, 0),
	('2026-03-09', 'mortgage', 'transfers', 0, 52424, 0),
	('2026-03-09', 'tracker', 'interest_expense', 0, 2160, 2160),
	('2026-03-09', 'notice', 'cash', 0, 80000, 0),
	('2026-03-09', 'mortgage', 'cash', 0, -5000000, 0),
	('2026-03-09', 'tracker', 'transfers', 0, 25000, 0),
	('2026-03-09', 'bond', 'cash', 0, 300000, 0),
	('2026-03-09', 'notice', 'interest_expense', 0, 263, 263),
	('2026-03-09', 'current', 'transfers', 0, -77424, 0),
	('2026-03-09', 'current', 'cash', 0, 2000000, 0),
	('2026-03-12', 'current', 'transfers', 1, 90000, 0),
	('2026-03-12', 'loan', 'transfers', 1, -90000, 0),
	('2026-03-15', 'current', 'cash', 1, 50000, 0),
	('2026-03-16', 'current', 'transfers', 1, -10662, 0),
	('2026-03-16', 'loan', 'transfers', 1, 10662, 0);
INSERT INTO daybook_bank_5.close_products VALUES
	('2026-03-09', 'mortgage', 1, -4968295, -4968295, 0, -1947502083870000000, 0, 5268952083870000000),
	('2026-03-09', 'notice', 1, 80263, 80263, 0, 9548879976000000, 51709883976000000, 0),
	('2026-03-09', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-09', 'saver', 3, 1044860, 1044860, 0, 142155640008000000, 600636520008000000, 0),
	('2026-03-09', 'loan', 1, -121223, -121223, 10662, -115000865856000000, 0, 311059745856000000),
	('2026-03-09', 'tracker', 1, 527160, 527160, 0, 78188764464000000, 424454044464000000, 0),
	('2026-03-09', 'bond', 1, 301316, 301316, 0, 47686157568000000, 258651485568000000, 0),
	('2026-03-10', 'loan', 1, -121223, -121223, 10662, -121389802848000000, 0, 6388936992000000),
	('2026-03-10', 'tracker', 1, 527160, 527160, 0, 86871089664000000, 8682325200000000, 0),
	('2026-03-10', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-10', 'saver', 3, 1044860, 1044860, 0, 162528950952000000, 20373310944000000, 0),
	('2026-03-10', 'mortgage', 1, -4968295, -4968295, 0, -2067516217890000000, 0, 120014134020000000),
	('2026-03-10', 'notice', 1, 80263, 80263, 0, 10606425264000000, 1057545288000000, 0),
	('2026-03-10', 'bond', 1, 301316, 301316, 0, 52979677056000000, 5293519488000000, 0),
	('2026-03-11', 'loan', 1, -121223, -121223, 10662, -127778739840000000, 0, 6388936992000000),
	('2026-03-11', 'tracker', 1, 527160, 527160, 0, 95553414864000000, 8682325200000000, 0),
	('2026-03-11', 'current', 2, 1922576, 1922576, 0, 0, 0, 0),
	('2026-03-11', 'saver', 3, 1044860, 1044860, 0, 182902261896000000, 20373310944000000, 0),
	('2026-03-11', 'mortgage', 1, -4968295, -4968295, 0, -2187530351910000000, 0, 120014134020000000),
	('2026-03-11', 'notice', 1, 80263, 80263, 0, 11663970552000000, 1057545288000000, 0),
	('2026-03-11', 'bond', 1, 301316, 301316, 0, 58273196544000000, 5293519488000000, 0),
	('2026-03-12', 'loan', 2, -211223, -211223, 10662, -138911036832000000, 0, 11132296992000000),
	('2026-03-12', 'tracker', 1, 527160, 527160, 0, 104235740064000000, 8682325200000000, 0),
	('2026-03-12', 'current', 2, 2012576, 2012576, 0, 0, 0, 0),
	('2026-03-12', 'saver', 3, 1044860, 1044860, 0, 203275572840000000, 20373310944000000, 0),
	('2026-03-12', 'mortgage', 1, -4968295, -4968295, 0, -2307544485930000000, 0, 120014134020000000),
	('2026-03-12', 'notice', 1, 80263, 80263, 0, 12721515840000000, 1057545288000000, 0),
	('2026-03-12', 'bond', 1, 301316, 301316, 0, 63566716032000000, 5293519488000000, 0),
	('2026-03-13', 'loan', 2, -211223, -211223, 10662, -150043333824000000, 0, 11132296992000000),
	('2026-03-13', 'tracker', 1, 527160, 527160, 0, 112918065264000000, 8682325200000000, 0),
	('2026-03-13', 'current', 2, 2012576, 2012576, 0, 0, 0, 0),
	('2026-03-13', 'saver', 3, 1044860, 1044860, 0, 223648883784000000, 20373310944000000, 0),
	('2026-03-13', 'mortgage', 1, -4968295, -4968295, 0, -2427558619950000000, 0, 120014134020000000),
	('2026-03-13', 'notice', 1, 80263, 80263, 0, 13779061128000000, 1057545288000000, 0),
	('2026-03-13', 'bond', 1, 301316, 301316, 0, 68860235520000000, 5293519488000000, 0),
	('2026-03-14', 'loan', 2, -211223, -211223, 10662, -161175630816000000, 0, 11132296992000000),
	('2026-03-14', 'tracker', 1, 527160, 527160, 0, 121600390464000000, 8682325200000000, 0),
	('2026-03-14', 'current', 2, 2012576, 2012576, 0, 0, 0, 0),
	('2026-03-14', 'saver', 3, 1044860, 1044860, 0, 244022194728000000, 20373310944000000, 0),
	('2026-03-14', 'mortgage', 1, -4968295, -4968295, 0, -2547572753970000000, 0, 120014134020000000),
	('2026-03-14', 'notice', 1, 80263, 80263, 0, 14836606416000000, 1057545288000000, 0),
	('2026-03-14', 'bond', 1, 301316, 301316, 0, 74153755008000000, 5293519488000000, 0),
	('2026-03-15', 'loan', 2, -211223, -211223, 10662, -172307927808000000, 0, 11132296992000000),
	('2026-03-15', 'tracker', 1, 527160, 527160, 0, 130282715664000000, 8682325200000000, 0),
	('2026-03-15', 'current', 2, 2062576, 2062576, 0, 0, 0, 0),
	('2026-03-15', 'saver', 3, 1044860, 1044860, 0, 264395505672000000, 20373310944000000, 0),
	('2026-03-15', 'mortgage', 1, -4968295, -4968295, 0, -2667586887990000000, 0, 120014134020000000),
	('2026-03-15', 'notice', 1, 80263, 80263, 0, 15894151704000000, 1057545288000000, 0),
	('2026-03-15', 'bond', 1, 301316, 301316, 0, 79447274496000000, 5293519488000000, 0),
	('2026-03-16', 'loan', 2, -200561, -200561, 0, -182878294752000000, 0, 10570366944000000),
	('2026-03-16', 'tracker', 1, 527160, 527160, 0, 138965040864000000, 8682325200000000, 0),
	('2026-03-16', 'current', 2, 2051914, 2051914, 0, 0, 0, 0),
	('2026-03-16', 'saver', 3, 1044860, 1044860, 0, 284768816616000000, 20373310944000000, 0),
	('2026-03-16', 'mortgage', 1, -4968295, -4968295, 0, -2787601022010000000, 0, 120014134020000000),
	('2026-03-16', 'notice', 1, 80263, 80263, 0, 16951696992000000, 1057545288000000, 0),
	('2026-03-16', 'bond', 1, 301316, 301316, 0, 84740793984000000, 5293519488000000, 0);
INSERT INTO daybook_bank_5.closes VALUES
	('2026-03-09', 127, -1198000, 4500000, -1007599464000000000, true, 0),
	('2026-03-10', 134, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-11', 137, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-12', 141, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-13', 144, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-14', 147, -1198000, 4500000, -23677272000000000, true, 0),
	('2026-03-15', 151, -1148000, 4500000, -22689072000000000, true, 0),
	('2026-03-16', 153, -1148000, 4500000, -22689072000000000, true, 0);
INSERT INTO daybook_bank_5.events VALUES
	(1, 1, NULL, '2026-01-20 00:00:00+00', 0, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:15.687722+00', 0, false, false, 'apply', 'done', 'scenario', 'start', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 2, NULL, '2026-03-31 23:00:00+00', 2199023255554, '2027-01-02 15:27:19.942752+00', NULL, 0, true, false, 'setting', 'pending', 'scenario', 'setting:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(10, 10, NULL, '2026-01-20 00:00:00+00', 8796093022218, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:7', 'bond', NULL, NULL, NULL, NULL, NULL),
	(11, 11, NULL, '2026-01-20 00:00:00+00', 8796093022219, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:8', 'late', NULL, NULL, NULL, NULL, NULL),
	(12, 12, NULL, '2026-01-20 00:00:00+00', 8796093022220, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'opening', 'waiting', 'scenario', 'opening:9', 'home', NULL, NULL, NULL, NULL, NULL),
	(13, 13, NULL, '2026-01-20 00:00:00+00', 8796093022221, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:1', 'quiet', NULL, '{"input":{"inactive_months":1},"approved":true}', 'dormancy@1', NULL, NULL),
	(15, 10, 10, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'bond', 'maturity.1', NULL, NULL, NULL, NULL),
	(18, 13, 13, '2026-02-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:16.716268+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'quiet', 'watch.1', NULL, 'dormancy@1', NULL, NULL),
	(37, 37, NULL, '2026-02-05 12:00:00+00', 1099511627813, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:16.700368+00', 0, true, false, 'publication', 'done', 'scenario', 'publication:1', NULL, NULL, NULL, NULL, NULL, NULL),
	(52, 52, NULL, '2026-02-15 00:00:00+00', 8796093022260, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:2', 'promoted', NULL, '{"input":{"bonus":1.5,"days":45},"approved":true}', 'promotion@1', NULL, NULL),
	(54, 52, 52, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'promoted', 'end', '{"given":"1.5","before":null}', 'promotion@1', NULL, NULL),
	(61, 12, 12, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'home', 'instalment.2', NULL, NULL, NULL, NULL),
	(63, 11, 11, '2026-03-20 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'late', 'instalment.2', NULL, NULL, NULL, NULL),
	(64, 13, 18, '2026-03-22 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'quiet', 'restrict.2', '{"written":20504}', 'dormancy@1', NULL, NULL),
	(90, 90, NULL, '2026-03-01 00:00:00+00', 8796093022298, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'payment', 'waiting', 'scenario', 'payment:3', NULL, NULL, NULL, NULL, NULL, NULL),
	(93, 90, 90, '2026-03-30 23:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'notice', 'withdrawal', '{"amount":"10000","to":"main"}', NULL, NULL, NULL),
	(95, 95, NULL, '2026-03-02 00:00:00+00', 8796093022303, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:3', 'new', NULL, '{"input":{"product":"saver"},"approved":true}', 'kyc@1', NULL, NULL),
	(98, 95, 95, NULL, 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'waiting', 'rules', NULL, 'new', 'review.1', NULL, 'kyc@1', 'checker', NULL),
	(99, 95, 95, '2026-03-09 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:16.993722+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'new', 'remind', NULL, 'kyc@1', NULL, NULL),
	(100, 95, 95, '2026-03-31 23:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'new', 'expire', NULL, 'kyc@1', NULL, NULL),
	(108, 108, NULL, '2026-03-05 12:00:00+00', 1099511627884, '2027-01-02 15:27:19.942752+00', NULL, 0, true, false, 'publication', 'waiting', 'scenario', 'publication:2', NULL, NULL, NULL, NULL, NULL, NULL),
	(111, 108, 108, '2026-03-19 12:00:00+00', 3298534883328, '2027-01-02 15:27:19.942752+00', NULL, 0, true, false, 'lag', 'pending', 'policy', NULL, '', 'lag.1773921600000', NULL, NULL, NULL, NULL),
	(122, 122, NULL, '2026-03-09 00:00:00+00', 8796093022330, '2027-01-02 15:27:19.942752+00', NULL, 0, false, false, 'instance', 'waiting', 'scenario', 'instance:4', 'lent', NULL, '{"input":{"product":"loan","linked_account":"main","amount":900},"approved":true}', 'lending@1', NULL, NULL),
	(127, 127, NULL, '2026-03-10 00:00:00+00', 0, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:17.009275+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-10', NULL, NULL, NULL, NULL, NULL, NULL),
	(132, 132, NULL, '2026-03-10 00:00:00+00', 8796093022340, '2027-01-02 15:27:19.942752+00', '2026-06-29 12:00:04.911+00', 0, false, false, 'fork', 'done', 'fork', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(133, 133, NULL, '2026-03-10 00:00:00+00', 8796093022341, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:20.12807+00', 0, true, false, 'apply', 'done', 'fork', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(134, 134, NULL, '2026-03-11 00:00:00+00', 0, '2027-01-02 15:27:20.141683+00', '2027-01-02 15:27:20.162325+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-11', NULL, NULL, NULL, NULL, NULL, NULL),
	(129, 11, 11, '2026-03-11 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:20.183847+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-11', NULL, NULL, NULL, NULL),
	(137, 137, NULL, '2026-03-12 00:00:00+00', 0, '2027-01-02 15:27:20.195897+00', '2027-01-02 15:27:20.204279+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-12', NULL, NULL, NULL, NULL, NULL, NULL),
	(140, 122, 125, '2026-04-11 23:00:00+00', 4398046511104, '2027-01-02 15:27:20.207863+00', NULL, 0, false, false, 'continuation', 'pending', 'rules', NULL, 'lent', 'instalment.1', NULL, NULL, NULL, NULL),
	(126, 122, 122, '2026-03-12 00:00:00+00', 4398046511104, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:20.207863+00', 0, false, false, 'staff', 'done', 'rules', NULL, 'lent', 'decision.1:staff', '{"intent":"approve","by":"underwriting","role":"checker"}', 'lending@1', NULL, NULL),
	(136, 11, 129, '2026-03-12 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.183847+00', '2027-01-02 15:27:20.207863+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-12', NULL, NULL, NULL, NULL),
	(125, 122, 122, '2026-03-12 00:00:00+00', 5497558138879, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:20.207863+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'lent', 'decision.1', '{"until":1775602800000}', 'lending@1', 'checker', '{"outcome":"approved","by":"underwriting","value":null}'),
	(141, 141, NULL, '2026-03-13 00:00:00+00', 0, '2027-01-02 15:27:20.24305+00', '2027-01-02 15:27:20.250582+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-13', NULL, NULL, NULL, NULL, NULL, NULL),
	(139, 11, 136, '2026-03-13 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.207863+00', '2027-01-02 15:27:20.25429+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-13', NULL, NULL, NULL, NULL),
	(144, 144, NULL, '2026-03-14 00:00:00+00', 0, '2027-01-02 15:27:20.259019+00', '2027-01-02 15:27:20.26626+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-14', NULL, NULL, NULL, NULL, NULL, NULL),
	(143, 11, 139, '2026-03-14 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.25429+00', '2027-01-02 15:27:20.272868+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-14', NULL, NULL, NULL, NULL),
	(147, 147, NULL, '2026-03-15 00:00:00+00', 0, '2027-01-02 15:27:20.282395+00', '2027-01-02 15:27:20.303921+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-15', NULL, NULL, NULL, NULL, NULL, NULL),
	(148, 148, NULL, '2026-03-15 00:00:00+00', 8796093022356, '2027-01-02 15:27:20.308378+00', '2026-06-29 12:00:05.255+00', 0, false, false, 'payment', 'done', 'scenario', 'payment:4', NULL, NULL, NULL, NULL, NULL, NULL),
	(146, 11, 143, '2026-03-15 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.272868+00', '2027-01-02 15:27:20.308378+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-15', NULL, NULL, NULL, NULL),
	(151, 151, NULL, '2026-03-16 00:00:00+00', 0, '2027-01-02 15:27:20.314937+00', '2027-01-02 15:27:20.321181+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-16', NULL, NULL, NULL, NULL, NULL, NULL),
	(150, 11, 146, '2026-03-16 00:00:00+00', 4398046511104, '2027-01-02 15:27:20.308378+00', '2027-01-02 15:27:20.326415+00', 0, false, false, 'continuation', 'done', 'rules', NULL, 'late', 'retry.2026-03-16', NULL, NULL, NULL, NULL),
	(153, 153, NULL, '2026-03-17 00:00:00+00', 0, '2027-01-02 15:27:20.334129+00', '2027-01-02 15:27:20.345308+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-03-17', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_5.feed VALUES
	('2026-04-02 11:00:00+00', 1099511627779, 4250000, false, 'publication', 'base', NULL, NULL, NULL),
	('2026-03-15 00:00:00+00', 6597069766660, 50000, false, 'payment', NULL, 'empty', NULL, NULL);
INSERT INTO daybook_bank_5.gate_attempts VALUES
	(2, 1, '2027-01-02 15:27:20.240906+00', NULL, 'succeeded', NULL);
INSERT INTO daybook_bank_5.gates VALUES
	(1, 95, 98, NULL, '2026-03-02 00:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'question', 'open', 'new', 'review.1', NULL, 'Has the holder of new shown who they are?', '{"workflow":"kyc@1","details":{"product":"saver","name":null}}', 'scenario', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 122, 125, 126, '2026-03-09 00:00:00+00', '2026-04-07 23:00:00+00', NULL, '2026-03-12 00:00:00+00', NULL, '2027-01-02 15:27:20.239866+00', NULL, NULL, 1, 'question', 'resolved', 'lent', 'decision.1', NULL, 'Lend 900.00 GBP as lent?', '{"workflow":"lending@1","details":{"product":"loan","amount":"900.00","name":null,"linked_account":"main"}}', 'scenario', NULL, 'checker', NULL, NULL, 'succeeded', NULL, NULL, NULL);
INSERT INTO daybook_bank_5.migrations VALUES
	(1, '001_record', '2027-01-02 15:27:19.894433'),
	(2, '002_books', '2027-01-02 15:27:19.894433'),
	(3, '003_routines', '2027-01-02 15:27:19.894433'),
	(4, '004_gates', '2027-01-02 15:27:19.894433');
INSERT INTO daybook_bank_5.outbox OVERRIDING SYSTEM VALUE VALUES
	(4, '35b50c11-4bc5-49f0-9d86-e7382e8fcf02', 122, '2026-03-12 00:00:00+00', NULL, '2027-01-02 15:27:20.207863+00', NULL, 0, false, false, 'queued', 'lent', 'outcome', 'default', 'lending.approved', '{}', NULL, NULL),
	(5, '43cbd4b9-9157-44cd-9bbb-00d22575db46', 122, '2026-03-12 00:00:00+00', NULL, '2027-01-02 15:27:20.207863+00', NULL, 0, false, false, 'queued', 'lent', 'drawdown', 'default', 'lending.drawn', '{"amount":"900.00"}', NULL, NULL);
INSERT INTO daybook_bank_5.payments VALUES
	(90, 10000, 6, 1, true, NULL, NULL),
	(148, 50000, NULL, 2, false, NULL, NULL);
INSERT INTO daybook_bank_5.positions_2026_03 VALUES
	('2026-03-10', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-10', 3, 42092, 0, 0, 'saver', 3343049856000000, 369736128000000, NULL),
	('2026-03-10', 4, 1002768, 0, 0, 'saver', 138812590152000000, 15414549696000000, NULL),
	('2026-03-10', 5, 527160, 0, 0, 'tracker', 78188764464000000, 8682325200000000, NULL),
	('2026-03-10', 6, 80263, 0, 0, 'notice', 9548879976000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-10', 7, 301316, 0, 0, 'bond', 47686157568000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-10', 8, -121223, 10662, 0, 'loan', -115000865856000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-10', 9, -4968295, 0, 0, 'mortgage', -1947502083870000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-10', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-11', 1, 1922576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-11', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-11', 3, 42092, 0, 0, 'saver', 3897654048000000, 554604192000000, NULL),
	('2026-03-11', 4, 1002768, 0, 0, 'saver', 158631296904000000, 19818706752000000, NULL),
	('2026-03-11', 5, 527160, 0, 0, 'tracker', 86871089664000000, 8682325200000000, NULL),
	('2026-03-11', 6, 80263, 0, 0, 'notice', 10606425264000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-11', 7, 301316, 0, 0, 'bond', 52979677056000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-11', 8, -121223, 10662, 0, 'loan', -121389802848000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-11', 9, -4968295, 0, 0, 'mortgage', -2067516217890000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-11', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-12', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-12', 3, 42092, 0, 0, 'saver', 4452258240000000, 554604192000000, NULL),
	('2026-03-12', 4, 1002768, 0, 0, 'saver', 178450003656000000, 19818706752000000, NULL),
	('2026-03-12', 5, 527160, 0, 0, 'tracker', 95553414864000000, 8682325200000000, NULL),
	('2026-03-12', 6, 80263, 0, 0, 'notice', 11663970552000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-12', 7, 301316, 0, 0, 'bond', 58273196544000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-12', 8, -121223, 10662, 0, 'loan', -127778739840000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-12', 9, -4968295, 0, 0, 'mortgage', -2187530351910000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-12', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-12', 1, 2012576, 0, 1, 'current', 0, 0, NULL),
	('2026-03-12', 11, -90000, 0, 0, 'loan', 0, NULL, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-13', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-13', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-13', 3, 42092, 0, 0, 'saver', 5006862432000000, 554604192000000, NULL),
	('2026-03-13', 4, 1002768, 0, 0, 'saver', 198268710408000000, 19818706752000000, NULL),
	('2026-03-13', 5, 527160, 0, 0, 'tracker', 104235740064000000, 8682325200000000, NULL),
	('2026-03-13', 6, 80263, 0, 0, 'notice', 12721515840000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-13', 7, 301316, 0, 0, 'bond', 63566716032000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-13', 8, -121223, 10662, 0, 'loan', -134167676832000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-13', 9, -4968295, 0, 0, 'mortgage', -2307544485930000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-13', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-13', 11, -90000, 0, 0, 'loan', -4743360000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-14', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-14', 2, 0, 0, 0, 'current', 0, 0, NULL),
	('2026-03-14', 3, 42092, 0, 0, 'saver', 5561466624000000, 554604192000000, NULL),
	('2026-03-14', 4, 1002768, 0, 0, 'saver', 218087417160000000, 19818706752000000, NULL),
	('2026-03-14', 5, 527160, 0, 0, 'tracker', 112918065264000000, 8682325200000000, NULL),
	('2026-03-14', 6, 80263, 0, 0, 'notice', 13779061128000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-14', 7, 301316, 0, 0, 'bond', 68860235520000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-14', 8, -121223, 10662, 0, 'loan', -140556613824000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-14', 9, -4968295, 0, 0, 'mortgage', -2427558619950000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-14', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-14', 11, -90000, 0, 0, 'loan', -9486720000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-15', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-15', 3, 42092, 0, 0, 'saver', 6116070816000000, 554604192000000, NULL),
	('2026-03-15', 4, 1002768, 0, 0, 'saver', 237906123912000000, 19818706752000000, NULL),
	('2026-03-15', 5, 527160, 0, 0, 'tracker', 121600390464000000, 8682325200000000, NULL),
	('2026-03-15', 6, 80263, 0, 0, 'notice', 14836606416000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-15', 7, 301316, 0, 0, 'bond', 74153755008000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-15', 8, -121223, 10662, 0, 'loan', -146945550816000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[["1","10662"]]}'),
	('2026-03-15', 9, -4968295, 0, 0, 'mortgage', -2547572753970000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-15', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-15', 11, -90000, 0, 0, 'loan', -14230080000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-15', 2, 50000, 0, 1, 'current', 0, 0, NULL),
	('2026-03-16', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-16', 3, 42092, 0, 0, 'saver', 6670675008000000, 554604192000000, NULL),
	('2026-03-16', 4, 1002768, 0, 0, 'saver', 257724830664000000, 19818706752000000, NULL),
	('2026-03-16', 5, 527160, 0, 0, 'tracker', 130282715664000000, 8682325200000000, NULL),
	('2026-03-16', 6, 80263, 0, 0, 'notice', 15894151704000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-16', 7, 301316, 0, 0, 'bond', 79447274496000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-16', 2, 39338, 0, 1, 'current', 0, 0, NULL),
	('2026-03-16', 9, -4968295, 0, 0, 'mortgage', -2667586887990000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-16', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-16', 11, -90000, 0, 0, 'loan', -18973440000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}'),
	('2026-03-16', 8, -110561, 0, 1, 'loan', -153334487808000000, -6388936992000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-03-17', 1, 2012576, 0, 0, 'current', 0, 0, NULL),
	('2026-03-17', 2, 39338, 0, 0, 'current', 0, 0, NULL),
	('2026-03-17', 3, 42092, 0, 0, 'saver', 7225279200000000, 554604192000000, NULL),
	('2026-03-17', 4, 1002768, 0, 0, 'saver', 277543537416000000, 19818706752000000, NULL),
	('2026-03-17', 5, 527160, 0, 0, 'tracker', 138965040864000000, 8682325200000000, NULL),
	('2026-03-17', 6, 80263, 0, 0, 'notice', 16951696992000000, 1057545288000000, '{"reserved":"10000","emptied":false}'),
	('2026-03-17', 7, 301316, 0, 0, 'bond', 84740793984000000, 5293519488000000, '{"term":1,"from":0,"to":2,"rate":"4000000","interest":"1316","matured":false}'),
	('2026-03-17', 8, -110561, 0, 0, 'loan', -159161494752000000, -5827006944000000, '{"charged":1,"instalment":"10662","rate":"12000000","unpaid":[]}'),
	('2026-03-17', 9, -4968295, 0, 0, 'mortgage', -2787601022010000000, -120014134020000000, '{"charged":1,"instalment":"54259","rate":"5500000","unpaid":[]}'),
	('2026-03-17', 10, 0, 0, 0, 'saver', 0, 0, NULL),
	('2026-03-17', 11, -90000, 0, 0, 'loan', -23716800000000000, -4743360000000000, '{"charged":0,"instalment":"7996","rate":"12000000","unpaid":[]}');
INSERT INTO daybook_bank_5.postings OVERRIDING SYSTEM VALUE VALUES
	(1, 132, 132, '2026-03-09 23:59:59.999+00', 1922576, 1922576, 1, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'current', 'brought_forward', 'current@1', NULL, NULL, NULL, NULL),
	(2, 132, 132, '2026-03-09 23:59:59.999+00', 42092, 42092, 3, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'saver', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(3, 132, 132, '2026-03-09 23:59:59.999+00', 1002768, 1002768, 4, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'saver', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(4, 132, 132, '2026-03-09 23:59:59.999+00', 527160, 527160, 5, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'tracker', 'brought_forward', 'savings@1', NULL, NULL, NULL, NULL),
	(5, 132, 132, '2026-03-09 23:59:59.999+00', 80263, 80263, 6, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'notice', 'brought_forward', 'notice@1', NULL, NULL, NULL, NULL),
	(6, 132, 132, '2026-03-09 23:59:59.999+00', 301316, 301316, 7, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'bond', 'brought_forward', 'term_deposit@1', NULL, NULL, NULL, NULL),
	(7, 132, 132, '2026-03-09 23:59:59.999+00', -121223, -121223, 8, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'loan', 'brought_forward', 'loan@1', NULL, NULL, NULL, NULL),
	(8, 132, 132, '2026-03-09 23:59:59.999+00', -4968295, -4968295, 9, '2026-03-09', '2026-03-09', NULL, 'brought_forward', 'mortgage', 'brought_forward', 'loan@1', NULL, NULL, NULL, NULL),
	(9, 122, 125, '2026-03-12 00:00:00+00', -90000, -90000, 11, '2026-03-12', '2026-03-12', 1, 'advance', 'loan', 'transfers', 'loan@1', NULL, NULL, NULL, NULL),
	(10, 122, 125, '2026-03-12 00:00:00+00', 90000, 2012576, 1, '2026-03-12', '2026-03-12', 11, 'advance.lent', 'current', 'transfers', 'current@1', NULL, NULL, NULL, NULL),
	(11, 148, 148, '2026-03-15 00:00:00+00', 50000, 50000, 2, '2026-03-15', '2026-03-15', NULL, 'payment', 'current', 'cash', 'current@1', NULL, NULL, NULL, NULL),
	(12, 11, 150, '2026-03-16 00:00:00+00', 10662, -110561, 8, '2026-03-16', '2026-03-16', 2, 'instalment.1', 'loan', 'transfers', 'loan@1', NULL, NULL, NULL, '{"rate":"12","repayment":"level"}'),
	(13, 11, 150, '2026-03-16 00:00:00+00', -10662, 39338, 2, '2026-03-16', '2026-03-16', 8, 'instalment.1.late', 'current', 'transfers', 'current@1', NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_5.postings_before VALUES
	('2026-03-11', 8),
	('2026-03-12', 8),
	('2026-03-13', 10),
	('2026-03-14', 10),
	('2026-03-15', 10),
	('2026-03-16', 11),
	('2026-03-17', 13);
INSERT INTO daybook_bank_5.publications OVERRIDING SYSTEM VALUE VALUES
	(1, NULL, '2025-12-01 12:00:00+00', 1099511627776, 4000000, 'base'),
	(2, 37, '2026-02-05 12:00:00+00', 1099511627813, 3750000, 'base'),
	(3, 108, '2026-03-05 12:00:00+00', 1099511627884, 4500000, 'base');
INSERT INTO daybook_bank_5.resolutions VALUES
	(2, '2026-03-12 00:00:00+00', 'approve', 'underwriting', 'checker', NULL, NULL);
INSERT INTO daybook_bank_5.settings OVERRIDING SYSTEM VALUE VALUES
	(1, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'treasury', '', 'cash_rate', '{"tracks":"base"}'),
	(2, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'current', 'rules', '"current@1"'),
	(3, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rules', '"savings@1"'),
	(4, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2'),
	(5, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rules', '"savings@1"'),
	(6, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'tracker', 'rate', '{"tracks":"base","rises_after_days":14}'),
	(7, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rules', '"notice@1"'),
	(8, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'rate', '3'),
	(9, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'notice', 'notice_days', '30'),
	(10, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rules', '"term_deposit@1"'),
	(11, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'rate', '4'),
	(12, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'term_months', '2'),
	(13, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'bond', 'at_maturity', '"roll_over"'),
	(14, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rules', '"loan@1"'),
	(15, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'rate', '12'),
	(16, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'loan', 'term_months', '12'),
	(17, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rules', '"loan@1"'),
	(18, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'rate', '{"tracks":"base","spread":1}'),
	(19, 1, '2026-01-20 00:00:00+00', 0, '2026-01-20 00:00:00+00', 'scenario', 'product', 'mortgage', 'term_months', '120'),
	(20, 2, '2026-03-31 23:00:00+00', 2199023255554, '2026-01-20 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '2.5'),
	(21, 52, '2026-02-15 00:00:00+00', 8796093022260, '2026-02-15 00:00:00+00', 'rules', 'account', 'promoted', 'bonus_rate', '"1.5"'),
	(22, 133, '2026-03-10 00:00:00+00', 8796093022341, '2026-03-10 00:00:00+00', 'fork', 'product', 'saver', 'rate', '"3"');
INSERT INTO daybook_bank_6.accounts VALUES
	(3, '2026-06-29 00:00:00+00', 8796093022211, 1, '2026-06-29', '2026-06-29', NULL, NULL, false, false, false, 'a', 'saver', 'savings@1', 'open', NULL, 'Second holder', NULL, 0),
	(8, '2026-06-29 12:00:09.239+00', 8796093022216, 2, '2026-06-29', '2026-06-29', NULL, NULL, false, false, false, 'b', 'saver', 'savings@1', 'open', NULL, NULL, NULL, 0);
INSERT INTO daybook_bank_6.bank VALUES
	(true, 'KWD', 'UTC', 'wall', '2026-06-29', '2026-06-29', 1, false, 5000000, NULL, NULL, false, '{}', 'e121981939e46ec8bbaf19176c59f995cb03ea712f940973fc022a30821734b5');
INSERT INTO daybook_bank_6.clock VALUES
	(true, '2026-06-29 12:00:09.246+00', '2026-06-29', '2026-06-29 00:00:00+00', NULL, NULL, NULL, NULL, '2027-01-02 15:27:21.410435+00', '2026-06-29 00:00:00+00', 5497558138881, NULL, 1, '{}');
INSERT INTO daybook_bank_6.events VALUES
	(1, 1, NULL, '2026-06-29 00:00:00+00', 0, '2027-01-02 15:27:21.410435+00', '2027-01-02 15:27:21.410435+00', 0, false, false, 'apply', 'done', 'scenario', 'start', NULL, NULL, NULL, NULL, NULL, NULL),
	(2, 2, NULL, '2026-06-29 00:00:00+00', 0, '2027-01-02 15:27:21.410435+00', '2027-01-02 15:27:21.957175+00', 0, true, false, 'day', 'done', 'clock', 'day:2026-06-29', NULL, NULL, NULL, NULL, NULL, NULL),
	(3, 3, NULL, '2026-06-29 00:00:00+00', 8796093022211, '2027-01-02 15:27:22.031438+00', '2026-06-29 12:00:06.985+00', 0, false, false, 'opening', 'done', 'scenario', 'opening:1', 'a', NULL, NULL, NULL, NULL, NULL),
	(5, 5, NULL, '2026-06-29 12:00:09.205+00', 8796093022213, '2027-01-02 15:27:24.253521+00', '2026-06-29 12:00:09.213+00', 0, false, false, 'payment', 'done', 'app', 'key:single', NULL, NULL, NULL, NULL, NULL, NULL),
	(6, 6, NULL, '2026-06-29 12:00:09.221+00', 8796093022214, '2027-01-02 15:27:24.277965+00', '2026-06-29 12:00:09.221+00', 0, false, false, 'payment', 'done', 'app', 'key:"quoted"', NULL, NULL, NULL, NULL, NULL, NULL),
	(7, 7, NULL, '2026-06-29 12:00:09.229+00', 8796093022215, '2027-01-02 15:27:24.282265+00', '2026-06-29 12:00:09.231+00', 0, false, false, 'payment', 'done', 'app', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(8, 8, NULL, '2026-06-29 12:00:09.239+00', 8796093022216, '2027-01-02 15:27:24.294771+00', '2026-06-29 12:00:09.242+00', 0, false, false, 'opening', 'done', 'app', 'key:opening', 'b', NULL, NULL, NULL, NULL, NULL),
	(9, 9, NULL, '2026-06-29 12:00:09.246+00', 8796093022217, '2027-01-02 15:27:24.302912+00', NULL, 0, false, false, 'proposal', 'waiting', 'app', 'key:large', NULL, NULL, NULL, NULL, NULL, NULL),
	(10, 9, 9, NULL, 4398046511104, '2027-01-02 15:27:24.302912+00', NULL, 0, false, false, 'decision', 'waiting', 'rules', NULL, '', 'approval', NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_6.feed VALUES
	('2026-06-29 00:00:00+00', 5497558138881, 9000000, false, 'opening', 'a', NULL, NULL, '["saver",20633,"0",null,"Second holder",null]');
INSERT INTO daybook_bank_6.gates VALUES
	(1, 9, 10, NULL, '2026-06-29 12:00:09.246+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1, 'proposal', 'open', '', 'approval', NULL, 'Pay 6000.000 from a to b', '{"command":"payment","input":{"from":"a","to":"b","amount":"6000"},"changes":[{"scope":"account","subject":"a","key":"balance","before":"8988.495","after":"2988.495"},{"scope":"account","subject":"b","key":"balance","before":"0.000","after":"6000.000"}]}', 'app', NULL, 'checker', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_6.migrations VALUES
	(1, '001_record', '2027-01-02 15:27:21.359608'),
	(2, '002_books', '2027-01-02 15:27:21.359608'),
	(3, '003_routines', '2027-01-02 15:27:21.359608'),
	(4, '004_gates', '2027-01-02 15:27:21.359608');
INSERT INTO daybook_bank_6.payments VALUES
	(5, 12505, 1, NULL, false, NULL, NULL),
	(6, 1000, 1, NULL, false, NULL, NULL),
	(7, 2000, NULL, 1, false, NULL, NULL);
INSERT INTO daybook_bank_6.positions_2026_06 VALUES
	('2026-06-29', 1, 8988495, 0, 3, 'saver', 0, NULL, NULL),
	('2026-06-29', 2, 0, 0, 0, 'saver', 0, NULL, NULL);
INSERT INTO daybook_bank_6.postings OVERRIDING SYSTEM VALUE VALUES
	(1, 3, 3, '2026-06-29 00:00:00+00', 9000000, 9000000, 1, '2026-06-29', '2026-06-29', NULL, 'open', 'saver', 'cash', 'savings@1', NULL, NULL, NULL, NULL),
	(2, 5, 5, '2026-06-29 12:00:09.205+00', -12505, 8987495, 1, '2026-06-29', '2026-06-29', NULL, 'payment', 'saver', 'cash', 'savings@1', NULL, NULL, NULL, NULL),
	(3, 6, 6, '2026-06-29 12:00:09.221+00', -1000, 8986495, 1, '2026-06-29', '2026-06-29', NULL, 'payment', 'saver', 'cash', 'savings@1', NULL, NULL, NULL, NULL),
	(4, 7, 7, '2026-06-29 12:00:09.229+00', 2000, 8988495, 1, '2026-06-29', '2026-06-29', NULL, 'payment', 'saver', 'cash', 'savings@1', NULL, NULL, NULL, NULL);
INSERT INTO daybook_bank_6.postings_before VALUES
	('2026-06-29', 0);
INSERT INTO daybook_bank_6.postings_horizon VALUES
	(true, 4);
INSERT INTO daybook_bank_6.requests VALUES
	('batch', 'kTFkbGLwqvEKM2rQ7BGHh5fjG4NqRHHeOeG0JwWWFA8', '{"data":[{"status":201,"id":7,"cause_id":7,"at":"2026-06-29T12:00:09.229Z","from":null,"to":"a","amount":"2.000","reference":null,"deferred":false,"reverses":null}]}'),
	('opening', 'TlpbGaijIpjxnmksy89KNciDOrJHnUnrgH8Zlxai29k', '{"cause_id":8,"at":"2026-06-29T12:00:09.239Z","account":"b","product":"saver","status":"open","balance":"0.000","accrued":"0.000000"}'),
	('large', 'mrsjay-LXCoP23Q7ZrALJkI7mAookXMcOL7SEAxHHfI', '{"gate":{"id":1}}');
INSERT INTO daybook_bank_6.settings OVERRIDING SYSTEM VALUE VALUES
	(1, 1, '2026-06-29 00:00:00+00', 0, '2026-06-29 00:00:00+00', 'scenario', 'product', 'saver', 'rules', '"savings@1"'),
	(2, 1, '2026-06-29 00:00:00+00', 0, '2026-06-29 00:00:00+00', 'scenario', 'product', 'saver', 'rate', '"3.65"');
INSERT INTO daybook_jobs.instance VALUES
	('35182371-f618-45ab-9f3c-b4fec7a9685d', NULL, 'vm', 11088, '12.40.0', 'v20.20.2', 'daybook command 11088', 30, false, false, true, false, false, 1, 1, 1, 0, '[]', '{"cpu": null, "rss": 119320576, "cgroup": 1, "cpuLimit": 2, "heapUsed": 39034944, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 1, "adapter": "pg", "backend": "postgres", "migrate": true, "reindex": true, "schedule": false, "supervise": false, "createSchema": true, "useListenNotify": false, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:15.525967+00', '2027-01-02 15:27:15.525967+00', '2027-01-02 15:27:15.533317+00'),
	('a27afc42-549d-46e4-89a9-d6ab28575574', NULL, 'vm', 11184, '12.40.0', 'v20.20.2', 'daybook command 11184', 30, false, false, false, false, false, 1, 1, 1, 0, '[]', '{"cpu": null, "rss": 119263232, "cgroup": 1, "cpuLimit": 2, "heapUsed": 40089760, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 1, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": false, "createSchema": true, "useListenNotify": false, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:18.584017+00', '2027-01-02 15:27:18.584017+00', '2027-01-02 15:27:18.60836+00'),
	('3d28923d-dddc-4d7a-9c6f-9dfed91b14da', NULL, 'vm', 11088, '12.40.0', 'v20.20.2', 'daybook command 11088', 30, false, false, false, false, false, 1, 1, 1, 0, '[]', '{"cpu": null, "rss": 125665280, "cgroup": 1, "cpuLimit": 2, "heapUsed": 35484688, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 1, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": false, "createSchema": true, "useListenNotify": false, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:15.725588+00', '2027-01-02 15:27:15.725588+00', '2027-01-02 15:27:17.17909+00'),
	('bfacd6bc-ef13-443b-aa77-091667527064', NULL, 'vm', 11104, '12.40.0', 'v20.20.2', 'daybook worker 11104', 30, true, false, false, false, false, 2, 1, 1, 0, '[]', '{"cpu": null, "rss": 109129728, "cgroup": 1, "cpuLimit": 2, "heapUsed": 26527272, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 2, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": true, "createSchema": true, "useListenNotify": true, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:16.251611+00', '2027-01-02 15:27:16.251611+00', '2027-01-02 15:27:17.140012+00'),
	('3fdab632-492d-4ef1-8e0f-f5eeab339a30', NULL, 'vm', 11105, '12.40.0', 'v20.20.2', 'daybook worker 11105', 30, true, false, false, false, false, 2, 1, 1, 0, '[]', '{"cpu": null, "rss": 107798528, "cgroup": 1, "cpuLimit": 2, "heapUsed": 26145280, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 2, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": true, "createSchema": true, "useListenNotify": true, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:16.23198+00', '2027-01-02 15:27:16.23198+00', '2027-01-02 15:27:17.143036+00'),
	('63a24e72-9c62-44a1-b6da-2382e727ea4c', NULL, 'vm', 11214, '12.40.0', 'v20.20.2', 'daybook worker 11214', 30, true, false, false, false, false, 2, 1, 1, 0, '[]', '{"cpu": null, "rss": 109559808, "cgroup": 1, "cpuLimit": 2, "heapUsed": 24215760, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 2, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": true, "createSchema": true, "useListenNotify": true, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:20.027667+00', '2027-01-02 15:27:20.027667+00', '2027-01-02 15:27:20.812241+00'),
	('e2fbaf39-aaab-4624-8b72-7c909d0889d3', NULL, 'vm', 11313, '12.40.0', 'v20.20.2', 'daybook command 11313', 30, false, false, false, false, false, 1, 1, 1, 0, '[]', '{"cpu": null, "rss": 105336832, "cgroup": 1, "cpuLimit": 2, "heapUsed": 34477640, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 1, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": false, "createSchema": true, "useListenNotify": false, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:21.611939+00', '2027-01-02 15:27:21.611939+00', '2027-01-02 15:27:22.112519+00'),
	('95cefb3f-37a8-493e-834e-ca048443c3b1', NULL, 'vm', 11215, '12.40.0', 'v20.20.2', 'daybook worker 11215', 30, true, false, false, false, false, 2, 1, 1, 0, '[]', '{"cpu": null, "rss": 106999808, "cgroup": 1, "cpuLimit": 2, "heapUsed": 25859192, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 2, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": true, "createSchema": true, "useListenNotify": true, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:19.990412+00', '2027-01-02 15:27:19.990412+00', '2027-01-02 15:27:20.81173+00'),
	('040cff6b-284f-4f5b-93b6-01ab0b78622d', NULL, 'vm', 11199, '12.40.0', 'v20.20.2', 'daybook command 11199', 30, false, false, false, false, false, 1, 1, 1, 0, '[]', '{"cpu": null, "rss": 117272576, "cgroup": 1, "cpuLimit": 2, "heapUsed": 37567824, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 1, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": false, "createSchema": true, "useListenNotify": false, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:19.108093+00', '2027-01-02 15:27:19.108093+00', '2027-01-02 15:27:20.86149+00'),
	('735d25e6-111c-4586-9d2c-09d4306c512c', NULL, 'vm', 11328, '12.40.0', 'v20.20.2', 'daybook worker 11328', 30, true, false, false, false, false, 2, 1, 1, 0, '[]', '{"cpu": null, "rss": 108965888, "cgroup": 1, "cpuLimit": 2, "heapUsed": 22236688, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 2, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": true, "createSchema": true, "useListenNotify": true, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:21.904833+00', '2027-01-02 15:27:21.904833+00', '2027-01-02 15:27:22.080411+00'),
	('4e6186dd-34ba-4622-b19f-646d2be9e58d', NULL, 'vm', 11327, '12.40.0', 'v20.20.2', 'daybook worker 11327', 30, true, false, false, false, false, 2, 1, 1, 0, '[]', '{"cpu": null, "rss": 117465088, "cgroup": 1, "cpuLimit": 2, "heapUsed": 27269256, "heapLimit": 4345298944, "loopDelay": null, "memoryUsed": null, "memoryLimit": 25273532416, "cpuThrottled": null, "loopDelayMax": null, "loopUtilization": null}', '{"max": 2, "adapter": "pg", "backend": "postgres", "migrate": false, "reindex": true, "schedule": false, "supervise": true, "createSchema": true, "useListenNotify": true, "bamIntervalSeconds": 60, "flowIntervalSeconds": 5, "warningRetentionDays": 365, "monitorIntervalSeconds": 60, "queueStatRetentionDays": 7, "reindexIntervalSeconds": 86400, "instanceHeartbeatSeconds": 30, "superviseIntervalSeconds": 60, "queueCacheIntervalSeconds": 60, "cronMonitorIntervalSeconds": 30, "maintenanceIntervalSeconds": 86400, "clockMonitorIntervalSeconds": 600}', 0, NULL, '2027-01-02 15:27:21.987458+00', '2027-01-02 15:27:21.987458+00', '2027-01-02 15:27:22.07635+00');
INSERT INTO daybook_jobs.job_common VALUES
	('9bc9bb84-a427-4ff0-a586-ea3c7ab159ed', 'gate-tick', 0, '{}', 'completed', 0, 0, 0, false, NULL, 900, 3600, 'all', NULL, NULL, NULL, '2027-01-02 15:27:16.238062+00', '2027-01-02 15:27:16.238062+00', '2027-01-02 15:27:16.252683+00', '2027-01-02 15:27:16.275798+00', '2027-01-16 15:27:16.238062+00', NULL, NULL, 'short', '2027-01-02 15:27:16.252683+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('e5c2b470-254b-4296-8f14-b023a5b32541', 'gate-tick', 0, '{}', 'completed', 0, 0, 0, false, NULL, 900, 3600, 'all', NULL, NULL, NULL, '2027-01-02 15:27:16.258673+00', '2027-01-02 15:27:16.258673+00', '2027-01-02 15:27:16.272301+00', '2027-01-02 15:27:16.287607+00', '2027-01-16 15:27:16.258673+00', NULL, NULL, 'short', '2027-01-02 15:27:16.272301+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('b7e2c40a-a528-485e-88aa-f08e2bb39512', 'bank', 1, '{"bank": 1, "kind": "sequence"}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '1:sequence', NULL, NULL, NULL, '2027-01-02 15:27:16.335395+00', '2027-01-02 15:27:16.335395+00', '2027-01-02 15:27:16.337286+00', '2027-01-02 15:27:16.356499+00', '2027-01-16 15:27:16.335395+00', NULL, NULL, 'short', '2027-01-02 15:27:16.337286+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('7932141e-2658-4d1c-b01f-469fb7e8b70a', 'bank', 1, '{"bank": 1, "kind": "root", "event": 19}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '1:19', NULL, NULL, NULL, '2027-01-02 15:27:16.360737+00', '2027-01-02 15:27:16.360737+00', '2027-01-02 15:27:16.364242+00', '2027-01-02 15:27:16.379807+00', '2027-01-16 15:27:16.360737+00', NULL, NULL, 'short', '2027-01-02 15:27:16.364242+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('0b7dbc33-09a7-4a75-994b-152529b8f46d', 'bank', 1, '{"bank": 1, "kind": "root", "event": 3}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '1:3', NULL, NULL, NULL, '2027-01-02 15:27:15.687722+00', '2027-01-02 15:27:15.687722+00', '2027-01-02 15:27:16.238045+00', '2027-01-02 15:27:16.529974+00', '2027-01-16 15:27:15.687722+00', NULL, NULL, 'short', '2027-01-02 15:27:16.238045+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('6dd7b586-871f-4309-8239-efabab1a9e47', 'bank', 1, '{"bank": 1, "kind": "root", "event": 37}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '1:37', NULL, NULL, NULL, '2027-01-02 15:27:16.51626+00', '2027-01-02 15:27:16.51626+00', '2027-01-02 15:27:16.523526+00', '2027-01-02 15:27:16.562456+00', '2027-01-16 15:27:16.51626+00', NULL, NULL, 'short', '2027-01-02 15:27:16.523526+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('a578a386-ed69-4791-9a46-6cca673c4216', 'bank', 1, '{"bank": 1, "kind": "root", "event": 37}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '1:37', NULL, NULL, NULL, '2027-01-02 15:27:16.530315+00', '2027-01-02 15:27:16.530315+00', '2027-01-02 15:27:16.532496+00', '2027-01-02 15:27:16.930197+00', '2027-01-16 15:27:16.530315+00', NULL, NULL, 'short', '2027-01-02 15:27:16.532496+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('ff13f452-7367-4cb1-82d5-d13a3f678a55', 'bank', 1, '{"bank": 1, "kind": "root", "event": 108}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '1:108', NULL, NULL, NULL, '2027-01-02 15:27:16.918577+00', '2027-01-02 15:27:16.918577+00', '2027-01-02 15:27:16.926706+00', '2027-01-02 15:27:16.955306+00', '2027-01-16 15:27:16.918577+00', NULL, NULL, 'short', '2027-01-02 15:27:16.926706+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('753f97e5-16db-433b-8c6a-c01d3492cf52', 'bank', 1, '{"bank": 1, "kind": "root", "event": 108}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '1:108', NULL, NULL, NULL, '2027-01-02 15:27:16.931016+00', '2027-01-02 15:27:16.931016+00', '2027-01-02 15:27:16.934968+00', '2027-01-02 15:27:17.016764+00', '2027-01-16 15:27:16.931016+00', NULL, NULL, 'short', '2027-01-02 15:27:16.934968+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('462a6e18-5e30-412b-97a8-3e7c7c1c723b', 'schedule', 0, '{"schedule": 1}', 'created', 0, 0, 0, false, NULL, 900, 3600, '1', NULL, NULL, NULL, '2027-01-02 15:27:19.028675+00', '2027-01-02 15:27:19.028675+00', NULL, NULL, '2027-01-16 15:27:19.028675+00', NULL, NULL, 'short', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('6a4d9283-d47a-4df9-8529-4230819de89f', 'gate-tick', 0, '{}', 'completed', 0, 0, 0, false, NULL, 900, 3600, 'all', NULL, NULL, NULL, '2027-01-02 15:27:19.997288+00', '2027-01-02 15:27:19.997288+00', '2027-01-02 15:27:20.012264+00', '2027-01-02 15:27:20.028193+00', '2027-01-16 15:27:19.997288+00', NULL, NULL, 'short', '2027-01-02 15:27:20.012264+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('850b250d-3e24-42e3-ae76-b39c1f705d0f', 'gate-tick', 0, '{}', 'completed', 0, 0, 0, false, NULL, 900, 3600, 'all', NULL, NULL, NULL, '2027-01-02 15:27:20.037814+00', '2027-01-02 15:27:20.037814+00', '2027-01-02 15:27:20.041345+00', '2027-01-02 15:27:20.052629+00', '2027-01-16 15:27:20.037814+00', NULL, NULL, 'short', '2027-01-02 15:27:20.041345+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2816b3db-0ef3-437d-8d1b-2e55bd04d34f', 'bank', 1, '{"bank": 5, "kind": "root", "event": 133}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '5:133', NULL, NULL, NULL, '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:19.942752+00', '2027-01-02 15:27:20.046339+00', '2027-01-02 15:27:20.349821+00', '2027-01-16 15:27:19.942752+00', NULL, NULL, 'short', '2027-01-02 15:27:20.046339+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('3a0d1c84-b590-41f7-8171-fe74fbbddced', 'bank', 1, '{"bank": 4, "kind": "root", "event": 134}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '4:134', NULL, NULL, NULL, '2027-01-02 15:27:20.149647+00', '2027-01-02 15:27:20.149647+00', '2027-01-02 15:27:20.16429+00', '2027-01-02 15:27:20.414169+00', '2027-01-16 15:27:20.149647+00', NULL, NULL, 'short', '2027-01-02 15:27:20.16429+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('9c85f4b5-54c6-4883-aeb0-d1133d82a4bf', 'gate-tick', 0, '{}', 'completed', 0, 0, 0, false, NULL, 900, 3600, 'all', NULL, NULL, NULL, '2027-01-02 15:27:21.911426+00', '2027-01-02 15:27:21.911426+00', '2027-01-02 15:27:21.914049+00', '2027-01-02 15:27:21.937844+00', '2027-01-16 15:27:21.911426+00', NULL, NULL, 'short', '2027-01-02 15:27:21.914049+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('14e88ef0-1e52-45f0-8639-3c48d0521f7f', 'bank', 3, '{"bank": 6, "kind": "root", "event": 2}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '6:2', NULL, NULL, NULL, '2027-01-02 15:27:21.410435+00', '2027-01-02 15:27:21.410435+00', '2027-01-02 15:27:21.9141+00', '2027-01-02 15:27:21.967163+00', '2027-01-16 15:27:21.410435+00', NULL, NULL, 'short', '2027-01-02 15:27:21.9141+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('627d0237-bcb5-48b3-8aa3-38be85255c54', 'gate-tick', 0, '{}', 'completed', 0, 0, 0, false, NULL, 900, 3600, 'all', NULL, NULL, NULL, '2027-01-02 15:27:21.993007+00', '2027-01-02 15:27:21.993007+00', '2027-01-02 15:27:21.997391+00', '2027-01-02 15:27:22.006274+00', '2027-01-16 15:27:21.993007+00', NULL, NULL, 'short', '2027-01-02 15:27:21.997391+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('80efb518-1547-4d64-a65c-d5c1501bc7a9', 'bank', 3, '{"bank": 6, "kind": "sequence"}', 'completed', 0, 0, 0, false, NULL, 900, 3600, '6:sequence', NULL, NULL, NULL, '2027-01-02 15:27:22.027946+00', '2027-01-02 15:27:22.027946+00', '2027-01-02 15:27:22.029468+00', '2027-01-02 15:27:22.046505+00', '2027-01-16 15:27:22.027946+00', NULL, NULL, 'short', '2027-01-02 15:27:22.029468+00', NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO daybook_jobs.queue VALUES
	('bank', 'short', 0, 0, false, NULL, 900, 1209600, 3600, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, true, NULL, NULL, NULL, NULL, NULL, '2027-01-02 15:27:15.529311+00', '2027-01-02 15:27:15.529311+00'),
	('gate-tick', 'short', 0, 0, false, NULL, 900, 1209600, 3600, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, true, NULL, NULL, NULL, NULL, NULL, '2027-01-02 15:27:15.530762+00', '2027-01-02 15:27:15.530762+00'),
	('outbox', 'short', 0, 0, false, NULL, 900, 1209600, 3600, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, true, NULL, NULL, NULL, NULL, NULL, '2027-01-02 15:27:15.531473+00', '2027-01-02 15:27:15.531473+00'),
	('schedule', 'short', 0, 0, false, NULL, 900, 1209600, 3600, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, true, NULL, NULL, NULL, NULL, NULL, '2027-01-02 15:27:15.532153+00', '2027-01-02 15:27:15.532153+00');
INSERT INTO daybook_jobs.schedule VALUES
	('schedule', '1', 'cron', '@yearly', 'Europe/London', '{"schedule": 1}', '{"tz": "Europe/London", "key": "1", "singletonKey": "1"}', '2027-01-02 15:27:18.510472+00', '2027-01-02 15:27:18.510472+00', NULL, '2027-01-02 15:27:18.510472+00');
INSERT INTO daybook_jobs.version VALUES
	(48, NULL, '2027-01-02 15:27:15.522732+00', '2027-01-02 15:27:21.897734+00', NULL, NULL);
SELECT pg_catalog.setval('daybook.banks_id_seq', 6, true);
SELECT pg_catalog.setval('daybook.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('daybook.schedules_id_seq', 1, true);
SELECT pg_catalog.setval('daybook.tokens_id_seq', 4, true);
SELECT pg_catalog.setval('daybook_bank_1.events_id_seq', 131, true);
SELECT pg_catalog.setval('daybook_bank_1.gates_id_seq', 3, true);
SELECT pg_catalog.setval('daybook_bank_1.holdings', 107, true);
SELECT pg_catalog.setval('daybook_bank_1.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('daybook_bank_1.outbox_id_seq', 3, true);
SELECT pg_catalog.setval('daybook_bank_1.postings_id_seq', 24, true);
SELECT pg_catalog.setval('daybook_bank_1.publications_id_seq', 3, true);
SELECT pg_catalog.setval('daybook_bank_1.settings_id_seq', 21, true);
SELECT pg_catalog.setval('daybook_bank_2.events_id_seq', 131, true);
SELECT pg_catalog.setval('daybook_bank_2.gates_id_seq', 2, true);
SELECT pg_catalog.setval('daybook_bank_2.holdings', 1, false);
SELECT pg_catalog.setval('daybook_bank_2.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('daybook_bank_2.outbox_id_seq', 3, true);
SELECT pg_catalog.setval('daybook_bank_2.postings_id_seq', 8, true);
SELECT pg_catalog.setval('daybook_bank_2.publications_id_seq', 3, true);
SELECT pg_catalog.setval('daybook_bank_2.settings_id_seq', 21, true);
SELECT pg_catalog.setval('daybook_bank_4.events_id_seq', 153, true);
SELECT pg_catalog.setval('daybook_bank_4.gates_id_seq', 2, true);
SELECT pg_catalog.setval('daybook_bank_4.holdings', 21, true);
SELECT pg_catalog.setval('daybook_bank_4.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('daybook_bank_4.outbox_id_seq', 5, true);
SELECT pg_catalog.setval('daybook_bank_4.postings_id_seq', 13, true);
SELECT pg_catalog.setval('daybook_bank_4.publications_id_seq', 3, true);
SELECT pg_catalog.setval('daybook_bank_4.settings_id_seq', 21, true);
SELECT pg_catalog.setval('daybook_bank_5.events_id_seq', 153, true);
SELECT pg_catalog.setval('daybook_bank_5.gates_id_seq', 2, true);
SELECT pg_catalog.setval('daybook_bank_5.holdings', 22, true);
SELECT pg_catalog.setval('daybook_bank_5.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('daybook_bank_5.outbox_id_seq', 5, true);
SELECT pg_catalog.setval('daybook_bank_5.postings_id_seq', 13, true);
SELECT pg_catalog.setval('daybook_bank_5.publications_id_seq', 3, true);
SELECT pg_catalog.setval('daybook_bank_5.settings_id_seq', 22, true);
SELECT pg_catalog.setval('daybook_bank_6.events_id_seq', 10, true);
SELECT pg_catalog.setval('daybook_bank_6.gates_id_seq', 1, true);
SELECT pg_catalog.setval('daybook_bank_6.holdings', 7, true);
SELECT pg_catalog.setval('daybook_bank_6.migrations_id_seq', 4, true);
SELECT pg_catalog.setval('daybook_bank_6.outbox_id_seq', 1, false);
SELECT pg_catalog.setval('daybook_bank_6.postings_id_seq', 4, true);
SELECT pg_catalog.setval('daybook_bank_6.publications_id_seq', 1, false);
SELECT pg_catalog.setval('daybook_bank_6.settings_id_seq', 2, true);
ALTER TABLE ONLY daybook.banks
    ADD CONSTRAINT banks_name_key UNIQUE (name);
ALTER TABLE ONLY daybook.banks
    ADD CONSTRAINT banks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY daybook.schedule_banks
    ADD CONSTRAINT schedule_banks_pkey PRIMARY KEY (bank_id);
ALTER TABLE ONLY daybook.schedule_files
    ADD CONSTRAINT schedule_files_pkey PRIMARY KEY (schedule_id, name);
ALTER TABLE ONLY daybook.schedule_runs
    ADD CONSTRAINT schedule_runs_pkey PRIMARY KEY (schedule_id, number);
ALTER TABLE ONLY daybook.schedules
    ADD CONSTRAINT schedules_name_key UNIQUE (name);
ALTER TABLE ONLY daybook.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY daybook.sign_in_links
    ADD CONSTRAINT sign_in_links_hash_key UNIQUE (hash);
ALTER TABLE ONLY daybook.sign_in_links
    ADD CONSTRAINT sign_in_links_pkey PRIMARY KEY (token_id);
ALTER TABLE ONLY daybook.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY daybook.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.accounts
    ADD CONSTRAINT accounts_name_key UNIQUE (name);
ALTER TABLE ONLY daybook_bank_1.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.bank
    ADD CONSTRAINT bank_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_1.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (account);
ALTER TABLE ONLY daybook_bank_1.clock
    ADD CONSTRAINT clock_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_1.close_ledger
    ADD CONSTRAINT close_ledger_pkey PRIMARY KEY (day, product, ledger_account);
ALTER TABLE ONLY daybook_bank_1.close_products
    ADD CONSTRAINT close_products_pkey PRIMARY KEY (day, product);
ALTER TABLE ONLY daybook_bank_1.closes
    ADD CONSTRAINT closes_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_1.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_1.gate_attempts
    ADD CONSTRAINT gate_attempts_pkey PRIMARY KEY (gate_id, attempt);
ALTER TABLE ONLY daybook_bank_1.gates
    ADD CONSTRAINT gates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.month_end_positions
    ADD CONSTRAINT month_end_positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_1.outbox
    ADD CONSTRAINT outbox_effect UNIQUE (cause_id, account, step);
ALTER TABLE ONLY daybook_bank_1.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.outbox_quotas
    ADD CONSTRAINT outbox_quotas_pkey PRIMARY KEY (endpoint);
ALTER TABLE ONLY daybook_bank_1.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (cause_id);
ALTER TABLE ONLY daybook_bank_1.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_1.positions_2026_02
    ADD CONSTRAINT positions_2026_02_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_1.positions_2026_03
    ADD CONSTRAINT positions_2026_03_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_1.postings_before
    ADD CONSTRAINT postings_before_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_1.postings
    ADD CONSTRAINT postings_effect UNIQUE (cause_id, account_id, step);
ALTER TABLE ONLY daybook_bank_1.postings_horizon
    ADD CONSTRAINT postings_horizon_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_1.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.prunings
    ADD CONSTRAINT prunings_pkey PRIMARY KEY (until);
ALTER TABLE ONLY daybook_bank_1.publications
    ADD CONSTRAINT publications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_1.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_1.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY daybook_bank_1.resolutions
    ADD CONSTRAINT resolutions_pkey PRIMARY KEY (gate_id);
ALTER TABLE ONLY daybook_bank_1.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.accounts
    ADD CONSTRAINT accounts_name_key UNIQUE (name);
ALTER TABLE ONLY daybook_bank_2.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.bank
    ADD CONSTRAINT bank_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_2.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (account);
ALTER TABLE ONLY daybook_bank_2.clock
    ADD CONSTRAINT clock_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_2.close_ledger
    ADD CONSTRAINT close_ledger_pkey PRIMARY KEY (day, product, ledger_account);
ALTER TABLE ONLY daybook_bank_2.close_products
    ADD CONSTRAINT close_products_pkey PRIMARY KEY (day, product);
ALTER TABLE ONLY daybook_bank_2.closes
    ADD CONSTRAINT closes_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_2.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_2.gate_attempts
    ADD CONSTRAINT gate_attempts_pkey PRIMARY KEY (gate_id, attempt);
ALTER TABLE ONLY daybook_bank_2.gates
    ADD CONSTRAINT gates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.month_end_positions
    ADD CONSTRAINT month_end_positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_2.outbox
    ADD CONSTRAINT outbox_effect UNIQUE (cause_id, account, step);
ALTER TABLE ONLY daybook_bank_2.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.outbox_quotas
    ADD CONSTRAINT outbox_quotas_pkey PRIMARY KEY (endpoint);
ALTER TABLE ONLY daybook_bank_2.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (cause_id);
ALTER TABLE ONLY daybook_bank_2.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_2.positions_2026_03
    ADD CONSTRAINT positions_2026_03_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_2.postings_before
    ADD CONSTRAINT postings_before_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_2.postings
    ADD CONSTRAINT postings_effect UNIQUE (cause_id, account_id, step);
ALTER TABLE ONLY daybook_bank_2.postings_horizon
    ADD CONSTRAINT postings_horizon_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_2.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.prunings
    ADD CONSTRAINT prunings_pkey PRIMARY KEY (until);
ALTER TABLE ONLY daybook_bank_2.publications
    ADD CONSTRAINT publications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_2.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_2.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY daybook_bank_2.resolutions
    ADD CONSTRAINT resolutions_pkey PRIMARY KEY (gate_id);
ALTER TABLE ONLY daybook_bank_2.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.accounts
    ADD CONSTRAINT accounts_name_key UNIQUE (name);
ALTER TABLE ONLY daybook_bank_4.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.bank
    ADD CONSTRAINT bank_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_4.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (account);
ALTER TABLE ONLY daybook_bank_4.clock
    ADD CONSTRAINT clock_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_4.close_ledger
    ADD CONSTRAINT close_ledger_pkey PRIMARY KEY (day, product, ledger_account);
ALTER TABLE ONLY daybook_bank_4.close_products
    ADD CONSTRAINT close_products_pkey PRIMARY KEY (day, product);
ALTER TABLE ONLY daybook_bank_4.closes
    ADD CONSTRAINT closes_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_4.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_4.gate_attempts
    ADD CONSTRAINT gate_attempts_pkey PRIMARY KEY (gate_id, attempt);
ALTER TABLE ONLY daybook_bank_4.gates
    ADD CONSTRAINT gates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.month_end_positions
    ADD CONSTRAINT month_end_positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_4.outbox
    ADD CONSTRAINT outbox_effect UNIQUE (cause_id, account, step);
ALTER TABLE ONLY daybook_bank_4.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.outbox_quotas
    ADD CONSTRAINT outbox_quotas_pkey PRIMARY KEY (endpoint);
ALTER TABLE ONLY daybook_bank_4.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (cause_id);
ALTER TABLE ONLY daybook_bank_4.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_4.positions_2026_03
    ADD CONSTRAINT positions_2026_03_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_4.postings_before
    ADD CONSTRAINT postings_before_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_4.postings
    ADD CONSTRAINT postings_effect UNIQUE (cause_id, account_id, step);
ALTER TABLE ONLY daybook_bank_4.postings_horizon
    ADD CONSTRAINT postings_horizon_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_4.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.prunings
    ADD CONSTRAINT prunings_pkey PRIMARY KEY (until);
ALTER TABLE ONLY daybook_bank_4.publications
    ADD CONSTRAINT publications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_4.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_4.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY daybook_bank_4.resolutions
    ADD CONSTRAINT resolutions_pkey PRIMARY KEY (gate_id);
ALTER TABLE ONLY daybook_bank_4.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.accounts
    ADD CONSTRAINT accounts_name_key UNIQUE (name);
ALTER TABLE ONLY daybook_bank_5.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.bank
    ADD CONSTRAINT bank_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_5.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (account);
ALTER TABLE ONLY daybook_bank_5.clock
    ADD CONSTRAINT clock_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_5.close_ledger
    ADD CONSTRAINT close_ledger_pkey PRIMARY KEY (day, product, ledger_account);
ALTER TABLE ONLY daybook_bank_5.close_products
    ADD CONSTRAINT close_products_pkey PRIMARY KEY (day, product);
ALTER TABLE ONLY daybook_bank_5.closes
    ADD CONSTRAINT closes_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_5.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_5.gate_attempts
    ADD CONSTRAINT gate_attempts_pkey PRIMARY KEY (gate_id, attempt);
ALTER TABLE ONLY daybook_bank_5.gates
    ADD CONSTRAINT gates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.month_end_positions
    ADD CONSTRAINT month_end_positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_5.outbox
    ADD CONSTRAINT outbox_effect UNIQUE (cause_id, account, step);
ALTER TABLE ONLY daybook_bank_5.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.outbox_quotas
    ADD CONSTRAINT outbox_quotas_pkey PRIMARY KEY (endpoint);
ALTER TABLE ONLY daybook_bank_5.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (cause_id);
ALTER TABLE ONLY daybook_bank_5.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_5.positions_2026_03
    ADD CONSTRAINT positions_2026_03_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_5.postings_before
    ADD CONSTRAINT postings_before_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_5.postings
    ADD CONSTRAINT postings_effect UNIQUE (cause_id, account_id, step);
ALTER TABLE ONLY daybook_bank_5.postings_horizon
    ADD CONSTRAINT postings_horizon_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_5.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.prunings
    ADD CONSTRAINT prunings_pkey PRIMARY KEY (until);
ALTER TABLE ONLY daybook_bank_5.publications
    ADD CONSTRAINT publications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_5.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_5.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY daybook_bank_5.resolutions
    ADD CONSTRAINT resolutions_pkey PRIMARY KEY (gate_id);
ALTER TABLE ONLY daybook_bank_5.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.accounts
    ADD CONSTRAINT accounts_name_key UNIQUE (name);
ALTER TABLE ONLY daybook_bank_6.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.bank
    ADD CONSTRAINT bank_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_6.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (account);
ALTER TABLE ONLY daybook_bank_6.clock
    ADD CONSTRAINT clock_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_6.close_ledger
    ADD CONSTRAINT close_ledger_pkey PRIMARY KEY (day, product, ledger_account);
ALTER TABLE ONLY daybook_bank_6.close_products
    ADD CONSTRAINT close_products_pkey PRIMARY KEY (day, product);
ALTER TABLE ONLY daybook_bank_6.closes
    ADD CONSTRAINT closes_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_6.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_6.gate_attempts
    ADD CONSTRAINT gate_attempts_pkey PRIMARY KEY (gate_id, attempt);
ALTER TABLE ONLY daybook_bank_6.gates
    ADD CONSTRAINT gates_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.month_end_positions
    ADD CONSTRAINT month_end_positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_6.outbox
    ADD CONSTRAINT outbox_effect UNIQUE (cause_id, account, step);
ALTER TABLE ONLY daybook_bank_6.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.outbox_quotas
    ADD CONSTRAINT outbox_quotas_pkey PRIMARY KEY (endpoint);
ALTER TABLE ONLY daybook_bank_6.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (cause_id);
ALTER TABLE ONLY daybook_bank_6.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_6.positions_2026_06
    ADD CONSTRAINT positions_2026_06_pkey PRIMARY KEY (day, account_id);
ALTER TABLE ONLY daybook_bank_6.postings_before
    ADD CONSTRAINT postings_before_pkey PRIMARY KEY (day);
ALTER TABLE ONLY daybook_bank_6.postings
    ADD CONSTRAINT postings_effect UNIQUE (cause_id, account_id, step);
ALTER TABLE ONLY daybook_bank_6.postings_horizon
    ADD CONSTRAINT postings_horizon_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY daybook_bank_6.postings
    ADD CONSTRAINT postings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.prunings
    ADD CONSTRAINT prunings_pkey PRIMARY KEY (until);
ALTER TABLE ONLY daybook_bank_6.publications
    ADD CONSTRAINT publications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_bank_6.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (at, ordinal);
ALTER TABLE ONLY daybook_bank_6.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY daybook_bank_6.resolutions
    ADD CONSTRAINT resolutions_pkey PRIMARY KEY (gate_id);
ALTER TABLE ONLY daybook_bank_6.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_jobs.bam
    ADD CONSTRAINT bam_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_jobs.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY daybook_jobs.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY daybook_jobs.job_common
    ADD CONSTRAINT job_common_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY daybook_jobs.job_dependency
    ADD CONSTRAINT job_dependency_pkey PRIMARY KEY (child_name, child_id, parent_name, parent_id);
ALTER TABLE ONLY daybook_jobs.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY daybook_jobs.queue_stats
    ADD CONSTRAINT queue_stats_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY daybook_jobs.queue_stats_20270102
    ADD CONSTRAINT queue_stats_20270102_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY daybook_jobs.queue_stats_20270103
    ADD CONSTRAINT queue_stats_20270103_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY daybook_jobs.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name, key);
ALTER TABLE ONLY daybook_jobs.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);
ALTER TABLE ONLY daybook_jobs.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
ALTER TABLE ONLY daybook_jobs.warning
    ADD CONSTRAINT warning_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX schedule_runs_never_overlap ON daybook.schedule_runs USING btree (schedule_id) WHERE (status = 'running'::text);
CREATE INDEX accounts_of_product ON daybook_bank_1.accounts USING btree (product, name);
CREATE INDEX blocks_to_retry ON daybook_bank_1.blocks USING btree (retry_at NULLS FIRST);
CREATE INDEX closes_broken ON daybook_bank_1.closes USING btree (day) WHERE (NOT reconciled);
CREATE INDEX events_awaited ON daybook_bank_1.events USING btree (root_id) WHERE ((root_id <> id) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE UNIQUE INDEX events_continuation ON daybook_bank_1.events USING btree (root_id, account, step) WHERE (parent_id IS NOT NULL);
CREATE INDEX events_of_kind ON daybook_bank_1.events USING btree (kind, id) WHERE (kind <> 'payment'::text);
CREATE INDEX events_parked ON daybook_bank_1.events USING btree (account) WHERE ((parent_id IS NOT NULL) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE INDEX events_sequenced ON daybook_bank_1.events USING btree (at, ordinal, account, root_id, step) WHERE ((status = 'pending'::text) AND (NOT swept));
CREATE UNIQUE INDEX events_source ON daybook_bank_1.events USING btree (source) WHERE (source IS NOT NULL);
CREATE INDEX events_swept ON daybook_bank_1.events USING btree (at, ordinal) WHERE ((status = 'pending'::text) AND swept);
CREATE UNIQUE INDEX gates_of_cause ON daybook_bank_1.gates USING btree (cause_id, account, step) WHERE (cause_id IS NOT NULL);
CREATE INDEX gates_open ON daybook_bank_1.gates USING btree (id) WHERE (status = 'open'::text);
CREATE INDEX gates_open_on_account ON daybook_bank_1.gates USING btree (account) WHERE (status = 'open'::text);
CREATE UNIQUE INDEX gates_subject ON daybook_bank_1.gates USING btree (subject) WHERE ((status = 'open'::text) AND (subject IS NOT NULL));
CREATE INDEX gates_troubled ON daybook_bank_1.gates USING btree (id) WHERE (outcome = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX gates_unsettled ON daybook_bank_1.gates USING btree (id) WHERE ((status = 'resolved'::text) AND (outcome IS NULL));
CREATE INDEX outbox_due ON daybook_bank_1.outbox USING btree (endpoint, due_at, id) WHERE (state = ANY (ARRAY['queued'::text, 'sending'::text]));
CREATE INDEX outbox_of_gate ON daybook_bank_1.outbox USING btree (gate_id, id) WHERE (gate_id IS NOT NULL);
CREATE INDEX outbox_troubled ON daybook_bank_1.outbox USING btree (id) WHERE (state = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX payments_deferred ON daybook_bank_1.payments USING btree (payer_id, cause_id) WHERE deferred;
CREATE UNIQUE INDEX payments_reversed_once ON daybook_bank_1.payments USING btree (reverses) WHERE (reverses IS NOT NULL);
CREATE INDEX postings_of_account ON daybook_bank_1.postings USING btree (account_id, id);
CREATE INDEX settings_cause ON daybook_bank_1.settings USING btree (cause_id);
CREATE INDEX settings_of_account ON daybook_bank_1.settings USING btree (subject) WHERE (scope = 'account'::text);
CREATE INDEX settings_shared ON daybook_bank_1.settings USING btree (effective_at, ordinal) WHERE (scope <> 'account'::text);
CREATE INDEX accounts_of_product ON daybook_bank_2.accounts USING btree (product, name);
CREATE INDEX blocks_to_retry ON daybook_bank_2.blocks USING btree (retry_at NULLS FIRST);
CREATE INDEX closes_broken ON daybook_bank_2.closes USING btree (day) WHERE (NOT reconciled);
CREATE INDEX events_awaited ON daybook_bank_2.events USING btree (root_id) WHERE ((root_id <> id) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE UNIQUE INDEX events_continuation ON daybook_bank_2.events USING btree (root_id, account, step) WHERE (parent_id IS NOT NULL);
CREATE INDEX events_of_kind ON daybook_bank_2.events USING btree (kind, id) WHERE (kind <> 'payment'::text);
CREATE INDEX events_parked ON daybook_bank_2.events USING btree (account) WHERE ((parent_id IS NOT NULL) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE INDEX events_sequenced ON daybook_bank_2.events USING btree (at, ordinal, account, root_id, step) WHERE ((status = 'pending'::text) AND (NOT swept));
CREATE UNIQUE INDEX events_source ON daybook_bank_2.events USING btree (source) WHERE (source IS NOT NULL);
CREATE INDEX events_swept ON daybook_bank_2.events USING btree (at, ordinal) WHERE ((status = 'pending'::text) AND swept);
CREATE UNIQUE INDEX gates_of_cause ON daybook_bank_2.gates USING btree (cause_id, account, step) WHERE (cause_id IS NOT NULL);
CREATE INDEX gates_open ON daybook_bank_2.gates USING btree (id) WHERE (status = 'open'::text);
CREATE INDEX gates_open_on_account ON daybook_bank_2.gates USING btree (account) WHERE (status = 'open'::text);
CREATE UNIQUE INDEX gates_subject ON daybook_bank_2.gates USING btree (subject) WHERE ((status = 'open'::text) AND (subject IS NOT NULL));
CREATE INDEX gates_troubled ON daybook_bank_2.gates USING btree (id) WHERE (outcome = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX gates_unsettled ON daybook_bank_2.gates USING btree (id) WHERE ((status = 'resolved'::text) AND (outcome IS NULL));
CREATE INDEX outbox_due ON daybook_bank_2.outbox USING btree (endpoint, due_at, id) WHERE (state = ANY (ARRAY['queued'::text, 'sending'::text]));
CREATE INDEX outbox_of_gate ON daybook_bank_2.outbox USING btree (gate_id, id) WHERE (gate_id IS NOT NULL);
CREATE INDEX outbox_troubled ON daybook_bank_2.outbox USING btree (id) WHERE (state = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX payments_deferred ON daybook_bank_2.payments USING btree (payer_id, cause_id) WHERE deferred;
CREATE UNIQUE INDEX payments_reversed_once ON daybook_bank_2.payments USING btree (reverses) WHERE (reverses IS NOT NULL);
CREATE INDEX postings_of_account ON daybook_bank_2.postings USING btree (account_id, id);
CREATE INDEX settings_cause ON daybook_bank_2.settings USING btree (cause_id);
CREATE INDEX settings_of_account ON daybook_bank_2.settings USING btree (subject) WHERE (scope = 'account'::text);
CREATE INDEX settings_shared ON daybook_bank_2.settings USING btree (effective_at, ordinal) WHERE (scope <> 'account'::text);
CREATE INDEX accounts_of_product ON daybook_bank_4.accounts USING btree (product, name);
CREATE INDEX blocks_to_retry ON daybook_bank_4.blocks USING btree (retry_at NULLS FIRST);
CREATE INDEX closes_broken ON daybook_bank_4.closes USING btree (day) WHERE (NOT reconciled);
CREATE INDEX events_awaited ON daybook_bank_4.events USING btree (root_id) WHERE ((root_id <> id) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE UNIQUE INDEX events_continuation ON daybook_bank_4.events USING btree (root_id, account, step) WHERE (parent_id IS NOT NULL);
CREATE INDEX events_of_kind ON daybook_bank_4.events USING btree (kind, id) WHERE (kind <> 'payment'::text);
CREATE INDEX events_parked ON daybook_bank_4.events USING btree (account) WHERE ((parent_id IS NOT NULL) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE INDEX events_sequenced ON daybook_bank_4.events USING btree (at, ordinal, account, root_id, step) WHERE ((status = 'pending'::text) AND (NOT swept));
CREATE UNIQUE INDEX events_source ON daybook_bank_4.events USING btree (source) WHERE (source IS NOT NULL);
CREATE INDEX events_swept ON daybook_bank_4.events USING btree (at, ordinal) WHERE ((status = 'pending'::text) AND swept);
CREATE UNIQUE INDEX gates_of_cause ON daybook_bank_4.gates USING btree (cause_id, account, step) WHERE (cause_id IS NOT NULL);
CREATE INDEX gates_open ON daybook_bank_4.gates USING btree (id) WHERE (status = 'open'::text);
CREATE INDEX gates_open_on_account ON daybook_bank_4.gates USING btree (account) WHERE (status = 'open'::text);
CREATE UNIQUE INDEX gates_subject ON daybook_bank_4.gates USING btree (subject) WHERE ((status = 'open'::text) AND (subject IS NOT NULL));
CREATE INDEX gates_troubled ON daybook_bank_4.gates USING btree (id) WHERE (outcome = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX gates_unsettled ON daybook_bank_4.gates USING btree (id) WHERE ((status = 'resolved'::text) AND (outcome IS NULL));
CREATE INDEX outbox_due ON daybook_bank_4.outbox USING btree (endpoint, due_at, id) WHERE (state = ANY (ARRAY['queued'::text, 'sending'::text]));
CREATE INDEX outbox_of_gate ON daybook_bank_4.outbox USING btree (gate_id, id) WHERE (gate_id IS NOT NULL);
CREATE INDEX outbox_troubled ON daybook_bank_4.outbox USING btree (id) WHERE (state = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX payments_deferred ON daybook_bank_4.payments USING btree (payer_id, cause_id) WHERE deferred;
CREATE UNIQUE INDEX payments_reversed_once ON daybook_bank_4.payments USING btree (reverses) WHERE (reverses IS NOT NULL);
CREATE INDEX postings_of_account ON daybook_bank_4.postings USING btree (account_id, id);
CREATE INDEX settings_cause ON daybook_bank_4.settings USING btree (cause_id);
CREATE INDEX settings_of_account ON daybook_bank_4.settings USING btree (subject) WHERE (scope = 'account'::text);
CREATE INDEX settings_shared ON daybook_bank_4.settings USING btree (effective_at, ordinal) WHERE (scope <> 'account'::text);
CREATE INDEX accounts_of_product ON daybook_bank_5.accounts USING btree (product, name);
CREATE INDEX blocks_to_retry ON daybook_bank_5.blocks USING btree (retry_at NULLS FIRST);
CREATE INDEX closes_broken ON daybook_bank_5.closes USING btree (day) WHERE (NOT reconciled);
CREATE INDEX events_awaited ON daybook_bank_5.events USING btree (root_id) WHERE ((root_id <> id) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE UNIQUE INDEX events_continuation ON daybook_bank_5.events USING btree (root_id, account, step) WHERE (parent_id IS NOT NULL);
CREATE INDEX events_of_kind ON daybook_bank_5.events USING btree (kind, id) WHERE (kind <> 'payment'::text);
CREATE INDEX events_parked ON daybook_bank_5.events USING btree (account) WHERE ((parent_id IS NOT NULL) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE INDEX events_sequenced ON daybook_bank_5.events USING btree (at, ordinal, account, root_id, step) WHERE ((status = 'pending'::text) AND (NOT swept));
CREATE UNIQUE INDEX events_source ON daybook_bank_5.events USING btree (source) WHERE (source IS NOT NULL);
CREATE INDEX events_swept ON daybook_bank_5.events USING btree (at, ordinal) WHERE ((status = 'pending'::text) AND swept);
CREATE UNIQUE INDEX gates_of_cause ON daybook_bank_5.gates USING btree (cause_id, account, step) WHERE (cause_id IS NOT NULL);
CREATE INDEX gates_open ON daybook_bank_5.gates USING btree (id) WHERE (status = 'open'::text);
CREATE INDEX gates_open_on_account ON daybook_bank_5.gates USING btree (account) WHERE (status = 'open'::text);
CREATE UNIQUE INDEX gates_subject ON daybook_bank_5.gates USING btree (subject) WHERE ((status = 'open'::text) AND (subject IS NOT NULL));
CREATE INDEX gates_troubled ON daybook_bank_5.gates USING btree (id) WHERE (outcome = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX gates_unsettled ON daybook_bank_5.gates USING btree (id) WHERE ((status = 'resolved'::text) AND (outcome IS NULL));
CREATE INDEX outbox_due ON daybook_bank_5.outbox USING btree (endpoint, due_at, id) WHERE (state = ANY (ARRAY['queued'::text, 'sending'::text]));
CREATE INDEX outbox_of_gate ON daybook_bank_5.outbox USING btree (gate_id, id) WHERE (gate_id IS NOT NULL);
CREATE INDEX outbox_troubled ON daybook_bank_5.outbox USING btree (id) WHERE (state = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX payments_deferred ON daybook_bank_5.payments USING btree (payer_id, cause_id) WHERE deferred;
CREATE UNIQUE INDEX payments_reversed_once ON daybook_bank_5.payments USING btree (reverses) WHERE (reverses IS NOT NULL);
CREATE INDEX postings_of_account ON daybook_bank_5.postings USING btree (account_id, id);
CREATE INDEX settings_cause ON daybook_bank_5.settings USING btree (cause_id);
CREATE INDEX settings_of_account ON daybook_bank_5.settings USING btree (subject) WHERE (scope = 'account'::text);
CREATE INDEX settings_shared ON daybook_bank_5.settings USING btree (effective_at, ordinal) WHERE (scope <> 'account'::text);
CREATE INDEX accounts_of_product ON daybook_bank_6.accounts USING btree (product, name);
CREATE INDEX blocks_to_retry ON daybook_bank_6.blocks USING btree (retry_at NULLS FIRST);
CREATE INDEX closes_broken ON daybook_bank_6.closes USING btree (day) WHERE (NOT reconciled);
CREATE INDEX events_awaited ON daybook_bank_6.events USING btree (root_id) WHERE ((root_id <> id) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE UNIQUE INDEX events_continuation ON daybook_bank_6.events USING btree (root_id, account, step) WHERE (parent_id IS NOT NULL);
CREATE INDEX events_of_kind ON daybook_bank_6.events USING btree (kind, id) WHERE (kind <> 'payment'::text);
CREATE INDEX events_parked ON daybook_bank_6.events USING btree (account) WHERE ((parent_id IS NOT NULL) AND (status = ANY (ARRAY['pending'::text, 'waiting'::text])));
CREATE INDEX events_sequenced ON daybook_bank_6.events USING btree (at, ordinal, account, root_id, step) WHERE ((status = 'pending'::text) AND (NOT swept));
CREATE UNIQUE INDEX events_source ON daybook_bank_6.events USING btree (source) WHERE (source IS NOT NULL);
CREATE INDEX events_swept ON daybook_bank_6.events USING btree (at, ordinal) WHERE ((status = 'pending'::text) AND swept);
CREATE UNIQUE INDEX gates_of_cause ON daybook_bank_6.gates USING btree (cause_id, account, step) WHERE (cause_id IS NOT NULL);
CREATE INDEX gates_open ON daybook_bank_6.gates USING btree (id) WHERE (status = 'open'::text);
CREATE INDEX gates_open_on_account ON daybook_bank_6.gates USING btree (account) WHERE (status = 'open'::text);
CREATE UNIQUE INDEX gates_subject ON daybook_bank_6.gates USING btree (subject) WHERE ((status = 'open'::text) AND (subject IS NOT NULL));
CREATE INDEX gates_troubled ON daybook_bank_6.gates USING btree (id) WHERE (outcome = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX gates_unsettled ON daybook_bank_6.gates USING btree (id) WHERE ((status = 'resolved'::text) AND (outcome IS NULL));
CREATE INDEX outbox_due ON daybook_bank_6.outbox USING btree (endpoint, due_at, id) WHERE (state = ANY (ARRAY['queued'::text, 'sending'::text]));
CREATE INDEX outbox_of_gate ON daybook_bank_6.outbox USING btree (gate_id, id) WHERE (gate_id IS NOT NULL);
CREATE INDEX outbox_troubled ON daybook_bank_6.outbox USING btree (id) WHERE (state = ANY (ARRAY['failed'::text, 'in_doubt'::text]));
CREATE INDEX payments_deferred ON daybook_bank_6.payments USING btree (payer_id, cause_id) WHERE deferred;
CREATE UNIQUE INDEX payments_reversed_once ON daybook_bank_6.payments USING btree (reverses) WHERE (reverses IS NOT NULL);
CREATE INDEX postings_of_account ON daybook_bank_6.postings USING btree (account_id, id);
CREATE INDEX settings_cause ON daybook_bank_6.settings USING btree (cause_id);
CREATE INDEX settings_of_account ON daybook_bank_6.settings USING btree (subject) WHERE (scope = 'account'::text);
CREATE INDEX settings_shared ON daybook_bank_6.settings USING btree (effective_at, ordinal) WHERE (scope <> 'account'::text);
CREATE UNIQUE INDEX job_common_i1 ON daybook_jobs.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::daybook_jobs.job_state) AND (policy = 'short'::text));
CREATE INDEX job_common_i10 ON daybook_jobs.job_common USING btree (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE ((state < 'active'::daybook_jobs.job_state) AND (NOT blocked) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i11 ON daybook_jobs.job_common USING btree (name, priority DESC, created_on, start_after) WHERE ((state < 'active'::daybook_jobs.job_state) AND (NOT blocked));
CREATE INDEX job_common_i12 ON daybook_jobs.job_common USING btree (source_root_id) WHERE (source_root_id IS NOT NULL);
CREATE UNIQUE INDEX job_common_i13 ON daybook_jobs.job_common USING btree (name, singleton_key) WHERE ((state = 'created'::daybook_jobs.job_state) AND upsert_by_key);
CREATE INDEX job_common_i14 ON daybook_jobs.job_common USING btree (name, state, blocked, start_after) WHERE (state = ANY (ARRAY['created'::daybook_jobs.job_state, 'retry'::daybook_jobs.job_state, 'active'::daybook_jobs.job_state, 'failed'::daybook_jobs.job_state]));
CREATE INDEX job_common_i15 ON daybook_jobs.job_common USING btree (name, created_on);
CREATE INDEX job_common_i16 ON daybook_jobs.job_common USING btree (name, completed_on) WHERE (completed_on IS NOT NULL);
CREATE INDEX job_common_i17 ON daybook_jobs.job_common USING btree (name, singleton_key, created_on) WHERE ((state < 'active'::daybook_jobs.job_state) AND (singleton_key IS NOT NULL));
CREATE UNIQUE INDEX job_common_i2 ON daybook_jobs.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::daybook_jobs.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX job_common_i3 ON daybook_jobs.job_common USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::daybook_jobs.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX job_common_i4 ON daybook_jobs.job_common USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::daybook_jobs.job_state) AND (singleton_on IS NOT NULL));
CREATE UNIQUE INDEX job_common_i6 ON daybook_jobs.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::daybook_jobs.job_state) AND (policy = 'exclusive'::text));
CREATE INDEX job_common_i7 ON daybook_jobs.job_common USING btree (name, group_id) WHERE ((state = 'active'::daybook_jobs.job_state) AND (group_id IS NOT NULL));
CREATE UNIQUE INDEX job_common_i8 ON daybook_jobs.job_common USING btree (name, singleton_key) WHERE ((state = ANY (ARRAY['active'::daybook_jobs.job_state, 'retry'::daybook_jobs.job_state, 'failed'::daybook_jobs.job_state])) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i9 ON daybook_jobs.job_common USING btree (name, id) WHERE (blocking AND (state = 'completed'::daybook_jobs.job_state));
CREATE INDEX job_dep_parent_idx ON daybook_jobs.job_dependency USING btree (parent_name, parent_id);
CREATE INDEX queue_stats_i1 ON ONLY daybook_jobs.queue_stats USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270102_name_captured_on_deferred_count_queued_idx ON daybook_jobs.queue_stats_20270102 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270103_name_captured_on_deferred_count_queued_idx ON daybook_jobs.queue_stats_20270103 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX warning_i1 ON daybook_jobs.warning USING btree (created_on DESC);
ALTER INDEX daybook_bank_1.positions_pkey ATTACH PARTITION daybook_bank_1.positions_2026_02_pkey;
ALTER INDEX daybook_bank_1.positions_pkey ATTACH PARTITION daybook_bank_1.positions_2026_03_pkey;
ALTER INDEX daybook_bank_2.positions_pkey ATTACH PARTITION daybook_bank_2.positions_2026_03_pkey;
ALTER INDEX daybook_bank_4.positions_pkey ATTACH PARTITION daybook_bank_4.positions_2026_03_pkey;
ALTER INDEX daybook_bank_5.positions_pkey ATTACH PARTITION daybook_bank_5.positions_2026_03_pkey;
ALTER INDEX daybook_bank_6.positions_pkey ATTACH PARTITION daybook_bank_6.positions_2026_06_pkey;
ALTER INDEX daybook_jobs.job_pkey ATTACH PARTITION daybook_jobs.job_common_pkey;
ALTER INDEX daybook_jobs.queue_stats_i1 ATTACH PARTITION daybook_jobs.queue_stats_20270102_name_captured_on_deferred_count_queued_idx;
ALTER INDEX daybook_jobs.queue_stats_pkey ATTACH PARTITION daybook_jobs.queue_stats_20270102_pkey;
ALTER INDEX daybook_jobs.queue_stats_i1 ATTACH PARTITION daybook_jobs.queue_stats_20270103_name_captured_on_deferred_count_queued_idx;
ALTER INDEX daybook_jobs.queue_stats_pkey ATTACH PARTITION daybook_jobs.queue_stats_20270103_pkey;
CREATE TRIGGER adopted_once BEFORE UPDATE ON daybook_bank_1.settings FOR EACH ROW WHEN (((old.cause_id IS NOT NULL) OR (((((((old.effective_at IS DISTINCT FROM new.effective_at) OR (old.decided_at IS DISTINCT FROM new.decided_at)) OR (old.decided_by IS DISTINCT FROM new.decided_by)) OR (old.scope IS DISTINCT FROM new.scope)) OR (old.subject IS DISTINCT FROM new.subject)) OR (old.key IS DISTINCT FROM new.key)) OR ((old.value)::text IS DISTINCT FROM (new.value)::text)))) EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.close_ledger FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.close_products FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.closes FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_1.events FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.gate_attempts FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_1.gates FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.month_end_positions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_1.outbox FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.payments FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.postings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.postings_before FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.prunings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.publications FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.requests FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_1.resolutions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_1.settings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER fixed_when_opened BEFORE UPDATE ON daybook_bank_1.gates FOR EACH ROW WHEN ((((old.status <> 'open'::text) AND (new.status <> old.status)) OR (((old.kind IS DISTINCT FROM new.kind) OR (old.maker IS DISTINCT FROM new.maker)) OR ((old.payload)::text IS DISTINCT FROM (new.payload)::text)))) EXECUTE FUNCTION daybook_bank_1.refuse_change();
CREATE TRIGGER adopted_once BEFORE UPDATE ON daybook_bank_2.settings FOR EACH ROW WHEN (((old.cause_id IS NOT NULL) OR (((((((old.effective_at IS DISTINCT FROM new.effective_at) OR (old.decided_at IS DISTINCT FROM new.decided_at)) OR (old.decided_by IS DISTINCT FROM new.decided_by)) OR (old.scope IS DISTINCT FROM new.scope)) OR (old.subject IS DISTINCT FROM new.subject)) OR (old.key IS DISTINCT FROM new.key)) OR ((old.value)::text IS DISTINCT FROM (new.value)::text)))) EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.close_ledger FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.close_products FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.closes FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_2.events FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.gate_attempts FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_2.gates FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.month_end_positions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_2.outbox FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.payments FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.postings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.postings_before FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.prunings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.publications FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.requests FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_2.resolutions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_2.settings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER fixed_when_opened BEFORE UPDATE ON daybook_bank_2.gates FOR EACH ROW WHEN ((((old.status <> 'open'::text) AND (new.status <> old.status)) OR (((old.kind IS DISTINCT FROM new.kind) OR (old.maker IS DISTINCT FROM new.maker)) OR ((old.payload)::text IS DISTINCT FROM (new.payload)::text)))) EXECUTE FUNCTION daybook_bank_2.refuse_change();
CREATE TRIGGER adopted_once BEFORE UPDATE ON daybook_bank_4.settings FOR EACH ROW WHEN (((old.cause_id IS NOT NULL) OR (((((((old.effective_at IS DISTINCT FROM new.effective_at) OR (old.decided_at IS DISTINCT FROM new.decided_at)) OR (old.decided_by IS DISTINCT FROM new.decided_by)) OR (old.scope IS DISTINCT FROM new.scope)) OR (old.subject IS DISTINCT FROM new.subject)) OR (old.key IS DISTINCT FROM new.key)) OR ((old.value)::text IS DISTINCT FROM (new.value)::text)))) EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.close_ledger FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.close_products FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.closes FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_4.events FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.gate_attempts FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_4.gates FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.month_end_positions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_4.outbox FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.payments FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.postings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.postings_before FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.prunings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.publications FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.requests FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_4.resolutions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_4.settings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER fixed_when_opened BEFORE UPDATE ON daybook_bank_4.gates FOR EACH ROW WHEN ((((old.status <> 'open'::text) AND (new.status <> old.status)) OR (((old.kind IS DISTINCT FROM new.kind) OR (old.maker IS DISTINCT FROM new.maker)) OR ((old.payload)::text IS DISTINCT FROM (new.payload)::text)))) EXECUTE FUNCTION daybook_bank_4.refuse_change();
CREATE TRIGGER adopted_once BEFORE UPDATE ON daybook_bank_5.settings FOR EACH ROW WHEN (((old.cause_id IS NOT NULL) OR (((((((old.effective_at IS DISTINCT FROM new.effective_at) OR (old.decided_at IS DISTINCT FROM new.decided_at)) OR (old.decided_by IS DISTINCT FROM new.decided_by)) OR (old.scope IS DISTINCT FROM new.scope)) OR (old.subject IS DISTINCT FROM new.subject)) OR (old.key IS DISTINCT FROM new.key)) OR ((old.value)::text IS DISTINCT FROM (new.value)::text)))) EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.close_ledger FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.close_products FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.closes FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_5.events FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.gate_attempts FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_5.gates FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.month_end_positions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_5.outbox FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.payments FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.postings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.postings_before FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.prunings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.publications FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.requests FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_5.resolutions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_5.settings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER fixed_when_opened BEFORE UPDATE ON daybook_bank_5.gates FOR EACH ROW WHEN ((((old.status <> 'open'::text) AND (new.status <> old.status)) OR (((old.kind IS DISTINCT FROM new.kind) OR (old.maker IS DISTINCT FROM new.maker)) OR ((old.payload)::text IS DISTINCT FROM (new.payload)::text)))) EXECUTE FUNCTION daybook_bank_5.refuse_change();
CREATE TRIGGER adopted_once BEFORE UPDATE ON daybook_bank_6.settings FOR EACH ROW WHEN (((old.cause_id IS NOT NULL) OR (((((((old.effective_at IS DISTINCT FROM new.effective_at) OR (old.decided_at IS DISTINCT FROM new.decided_at)) OR (old.decided_by IS DISTINCT FROM new.decided_by)) OR (old.scope IS DISTINCT FROM new.scope)) OR (old.subject IS DISTINCT FROM new.subject)) OR (old.key IS DISTINCT FROM new.key)) OR ((old.value)::text IS DISTINCT FROM (new.value)::text)))) EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.close_ledger FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.close_products FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.closes FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_6.events FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.gate_attempts FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_6.gates FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.month_end_positions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_6.outbox FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.payments FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.postings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.postings_before FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.prunings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.publications FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.requests FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON daybook_bank_6.resolutions FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON daybook_bank_6.settings FOR EACH STATEMENT EXECUTE FUNCTION daybook_bank_6.refuse_change();
CREATE TRIGGER fixed_when_opened BEFORE UPDATE ON daybook_bank_6.gates FOR EACH ROW WHEN ((((old.status <> 'open'::text) AND (new.status <> old.status)) OR (((old.kind IS DISTINCT FROM new.kind) OR (old.maker IS DISTINCT FROM new.maker)) OR ((old.payload)::text IS DISTINCT FROM (new.payload)::text)))) EXECUTE FUNCTION daybook_bank_6.refuse_change();
ALTER TABLE ONLY daybook.schedule_banks
    ADD CONSTRAINT schedule_banks_bank_id_fkey FOREIGN KEY (bank_id) REFERENCES daybook.banks(id) ON DELETE CASCADE;
ALTER TABLE ONLY daybook.schedule_banks
    ADD CONSTRAINT schedule_banks_schedule_id_number_fkey FOREIGN KEY (schedule_id, number) REFERENCES daybook.schedule_runs(schedule_id, number) ON DELETE CASCADE;
ALTER TABLE ONLY daybook.schedule_files
    ADD CONSTRAINT schedule_files_schedule_id_fkey FOREIGN KEY (schedule_id) REFERENCES daybook.schedules(id) ON DELETE CASCADE;
ALTER TABLE ONLY daybook.schedule_runs
    ADD CONSTRAINT schedule_runs_schedule_id_fkey FOREIGN KEY (schedule_id) REFERENCES daybook.schedules(id) ON DELETE CASCADE;
ALTER TABLE ONLY daybook.sessions
    ADD CONSTRAINT sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES daybook.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY daybook.sign_in_links
    ADD CONSTRAINT sign_in_links_token_id_fkey FOREIGN KEY (token_id) REFERENCES daybook.tokens(id) ON DELETE CASCADE;
ALTER TABLE ONLY daybook.tokens
    ADD CONSTRAINT tokens_bank_id_fkey FOREIGN KEY (bank_id) REFERENCES daybook.banks(id) ON DELETE CASCADE;
ALTER TABLE ONLY daybook_bank_1.gate_attempts
    ADD CONSTRAINT gate_attempts_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_1.gates(id);
ALTER TABLE ONLY daybook_bank_1.resolutions
    ADD CONSTRAINT resolutions_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_1.gates(id);
ALTER TABLE ONLY daybook_bank_2.gate_attempts
    ADD CONSTRAINT gate_attempts_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_2.gates(id);
ALTER TABLE ONLY daybook_bank_2.resolutions
    ADD CONSTRAINT resolutions_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_2.gates(id);
ALTER TABLE ONLY daybook_bank_4.gate_attempts
    ADD CONSTRAINT gate_attempts_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_4.gates(id);
ALTER TABLE ONLY daybook_bank_4.resolutions
    ADD CONSTRAINT resolutions_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_4.gates(id);
ALTER TABLE ONLY daybook_bank_5.gate_attempts
    ADD CONSTRAINT gate_attempts_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_5.gates(id);
ALTER TABLE ONLY daybook_bank_5.resolutions
    ADD CONSTRAINT resolutions_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_5.gates(id);
ALTER TABLE ONLY daybook_bank_6.gate_attempts
    ADD CONSTRAINT gate_attempts_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_6.gates(id);
ALTER TABLE ONLY daybook_bank_6.resolutions
    ADD CONSTRAINT resolutions_gate_id_fkey FOREIGN KEY (gate_id) REFERENCES daybook_bank_6.gates(id);
ALTER TABLE ONLY daybook_jobs.job_common
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES daybook_jobs.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY daybook_jobs.job_common
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES daybook_jobs.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY daybook_jobs.queue
    ADD CONSTRAINT queue_dead_letter_fkey FOREIGN KEY (dead_letter) REFERENCES daybook_jobs.queue(name);
ALTER TABLE ONLY daybook_jobs.schedule
    ADD CONSTRAINT schedule_name_fkey FOREIGN KEY (name) REFERENCES daybook_jobs.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY daybook_jobs.subscription
    ADD CONSTRAINT subscription_name_fkey FOREIGN KEY (name) REFERENCES daybook_jobs.queue(name) ON DELETE CASCADE;
