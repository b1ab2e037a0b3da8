-- Up Migration

-- A procedure that sets search_path cannot commit, so the bank's schema is written into each body as %1$I.
-- %2$s inserts a line's position and %3$s its posting; both are spelled out at the end.
do $migration$ begin execute format($routines$

-- Marks as done each waiting root that has nothing parked. The lock comes first, so that of two
-- transactions that end a root's last continuations, the second sees the first.
create function settle_roots(roots bigint[]) returns void language plpgsql set enable_seqscan = off as $$
begin
  perform from %1$I.events where id = any (roots) order by id for no key update;
  update %1$I.events root set status = 'done', done_at = now()
  where id = any (roots) and status = 'waiting' and (
    select true from %1$I.events
    where root_id = root.id and root_id <> id and status in ('pending', 'waiting') limit 1
  ) is null;
end $$;

-- Cancels accounts' parked continuations by step or its leading part; a null step is all of them.
-- Returns the roots that they were under.
create function cancel_continuations(accounts text[], steps text[]) returns bigint[]
language plpgsql set enable_seqscan = off as $$
declare
  roots bigint[];
begin
  with cancelled as (
    update %1$I.events set status = 'cancelled', done_at = now()
    where id = any (array(
      select parked.id from unnest(accounts, steps) wanted (account, step), lateral (
        select id from %1$I.events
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

-- Stores what the pass or a cascade decided: for each account its fact first, then its other effects only
-- if that fact was new, then a commit. The arrays are the columns of a list of lines, and a short one ends in
-- nulls. Where a column has a usual value, null stands for that. A line has at most one effect. An account's first
-- line also has its fact: the day's position, or for a cascade the applied-to point, with the position if its
-- version is still as given.
create procedure commit_accounts(
  commit_each boolean,
  -- Nobody else should be writing these positions, and meeting one that is there is an error.
  alone boolean,
  cause bigint, event bigint, instant timestamptz, today date,
  -- Null for the pass.
  change_ordinal bigint,
  follows boolean[], is_followed boolean[],
  ids integer[], usual_product text, products text[], balances bigint[], usual_overdue bigint, overdue bigint[],
  accruals numeric[], earnings numeric[], states text[],
  -- A cascade's alone. A null version means that the position has not changed.
  versions integer[], new_rules text[],
  usual_step text, posting_steps text[], posting_amounts bigint[], posting_balances bigint[],
  usual_value_date integer, posting_value_dates integer[], usual_ledger_account text, posting_ledger_accounts text[],
  usual_rules text, posting_rules text[], posting_accruals numeric[], usual_rounding text, posting_roundings text[],
  posting_rates bigint[], posting_bases json[],
  cancel_accounts text[], cancel_steps text[],
  park_accounts text[], park_instants bigint[], park_ordinals bigint[], park_steps text[], park_data json[],
  park_depths smallint[], park_statuses text[]
) language plpgsql as $$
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
      %2$s;
      commit;
      continue;
    elsif line.is_short then
      with posting as (%3$s) %2$s;
      commit;
      continue;
    end if;

    if line.follows_fact is null and change_ordinal is null then
      %2$s on conflict do nothing;
    elsif line.follows_fact is null then
      if line.version is not null then
        -- The row exists. An upsert goes straight to its partition, where an update would lock every one.
        insert into %1$I.positions as p (day, account_id, product, balance, arrears, accrued, state)
        values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.state)
        on conflict (day, account_id) do update
        set balance = line.balance, arrears = line.arrears, accrued = line.accrued, state = line.state,
          version = p.version + 1
        where p.version = line.version;
      end if;
      if line.version is null or found then
        update %1$I.accounts set applied_at = instant, applied_ordinal = change_ordinal, rules = line.next_rules
        where id = line.id and (applied_at, applied_ordinal) < (instant, change_ordinal);
      end if;
    end if;

    -- Until the next fact, `found` says whether this one was new.
    if found and line.amount is not null then
      %3$s;
    elsif found and coalesce(line.cancel_account, line.park_account) is not null then
      if line.cancel_account is not null then
        perform %1$I.settle_roots(%1$I.cancel_continuations(array[line.cancel_account], array[line.cancel_step]));
      else
        insert into %1$I.events (kind, raised_by, root_id, parent_id, account, at, ordinal, step, data, depth, status)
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

$routines$, current_schema(), format($$
  insert into %I.positions (day, account_id, product, balance, arrears, accrued, earned, state)
  values (today, line.id, line.product, line.balance, line.arrears, line.accrued, line.earned, line.state)
$$, current_schema()), format($$
  insert into %I.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
    value_date, ledger_account, rules, accrual, rounding, rate, basis)
  values (cause, event, instant, today, line.id, line.product, line.step, line.amount, line.balance_after,
    line.value_date, line.ledger_account, line.rules, line.accrual, line.rounding, line.rate, line.basis)
$$, current_schema())); end $migration$;
