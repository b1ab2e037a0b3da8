-- Up Migration

-- A procedure that sets search_path cannot commit, so the bank's schema is written into each body as %1$I.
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
-- if that fact was new, then a commit. Each effect names its account by its place in the first arrays.
create procedure commit_accounts(
  commit_each boolean, cause bigint, event bigint, instant timestamptz, today date,
  -- Null for the pass, whose fact is the position. A cascade's fact is the applied-to point.
  change_ordinal bigint,
  ids integer[], products text[], balances bigint[], overdue bigint[], accruals numeric[], earnings numeric[],
  states text[],
  -- A cascade's alone. A null version means that the position has not changed.
  versions integer[], new_rules text[],
  posting_places integer[], posting_steps text[], posting_amounts bigint[], posting_balances bigint[],
  posting_value_dates integer[], posting_ledger_accounts text[], posting_rules text[], posting_accruals numeric[],
  posting_roundings text[], posting_rates bigint[], posting_bases json[],
  cancel_places integer[], cancel_accounts text[], cancel_steps text[],
  park_places integer[], park_accounts text[], park_instants bigint[], park_ordinals bigint[], park_steps text[],
  park_data json[], park_depths smallint[], park_statuses text[]
) language plpgsql as $$
declare
  a record;
  is_new boolean;
  posting integer := 1;
  cancel integer := 1;
  park integer := 1;
  next_with_effects integer := least(posting_places[1], cancel_places[1], park_places[1]);
begin
  -- Each commit discards every compiled expression, so an account with no effects meets as few as can be.
  for a in
    select * from unnest(ids, products, balances, overdue, accruals, earnings, states, versions, new_rules)
    with ordinality as given (id, product, balance, arrears, accrued, earned, state, version, rules, place)
  loop
    if change_ordinal is null then
      insert into %1$I.positions (day, account_id, product, balance, arrears, accrued, earned, state)
      values (today, a.id, a.product, a.balance, a.arrears, a.accrued, a.earned, a.state)
      on conflict do nothing;
    else
      if a.version is not null then
        -- The row exists. An upsert goes straight to its partition, where an update would lock every one.
        insert into %1$I.positions as p (day, account_id, product, balance, arrears, accrued, state)
        values (today, a.id, a.product, a.balance, a.arrears, a.accrued, a.state)
        on conflict (day, account_id) do update
        set balance = a.balance, arrears = a.arrears, accrued = a.accrued, state = a.state, version = p.version + 1
        where p.version = a.version;
      end if;
      if a.version is null or found then
        update %1$I.accounts set applied_at = instant, applied_ordinal = change_ordinal, rules = a.rules
        where id = a.id and (applied_at, applied_ordinal) < (instant, change_ordinal);
      end if;
    end if;

    if a.place = next_with_effects then
      is_new := found;

      while posting_places[posting] = a.place loop
        insert into %1$I.postings (cause_id, event_id, at, booked_on, account_id, product, step, amount, balance,
          value_date, ledger_account, rules, accrual, rounding, rate, basis)
        select cause, event, instant, today, a.id, a.product, posting_steps[posting],
          posting_amounts[posting], posting_balances[posting], date '1970-01-01' + posting_value_dates[posting],
          posting_ledger_accounts[posting], posting_rules[posting], posting_accruals[posting],
          posting_roundings[posting], posting_rates[posting], posting_bases[posting]
        where is_new;
        posting := posting + 1;
      end loop;

      while cancel_places[cancel] = a.place loop
        perform %1$I.settle_roots(
          %1$I.cancel_continuations(array[cancel_accounts[cancel]], array[cancel_steps[cancel]]))
        where is_new;
        cancel := cancel + 1;
      end loop;

      while park_places[park] = a.place loop
        insert into %1$I.events (kind, raised_by, root_id, parent_id, account, at, ordinal, step, data, depth, status)
        select 'continuation', 'rules', cause, event, park_accounts[park],
          timezone('UTC', timestamp 'epoch' + park_instants[park] * interval '1 millisecond'), park_ordinals[park],
          park_steps[park], park_data[park], park_depths[park], park_statuses[park]
        where is_new;
        park := park + 1;
      end loop;

      next_with_effects := least(posting_places[posting], cancel_places[cancel], park_places[park]);
    end if;

    if commit_each then
      commit;
    end if;
  end loop;
end $$;

$routines$, current_schema()); end $migration$;
