-- Up Migration

-- Breaking, since names move out of the record and into `customers`. That changes the digest of a bank that had any.

alter table bank
  add column retain_years integer not null default 0,
  add column require_kyc boolean not null default false,
  -- The banks that a fork descends from, by their ids in the registry.
  add column ancestors integer[] not null default '{}',
  -- Each erasure raises it, which fails any fork that was copying from before the erasure.
  add column erasures integer not null default 0;

update bank set retain_years = 6 where clock = 'wall';

-- The only table with personal data. Everything else knows a customer by id.
create table customers (
  verified boolean not null default false,
  erased boolean not null default false,
  customer text collate "C" primary key,
  -- The id, a line break and the name, as a search compares them: in lower case, and without accents.
  search text collate "C" not null,
  name text,
  metadata json
);

-- Who holds an account. A change ends all of the account's rows, and adds one for each holder from then on.
create table holdings (
  -- The roots that began and ended it, and their instants. An account's first holders have held it from the start.
  since_cause bigint not null,
  since timestamptz not null,
  until_cause bigint,
  until timestamptz,
  account_id integer not null,
  -- Among the account's holders, from 0.
  place integer not null,
  customer text collate "C" not null,
  primary key (account_id, since_cause, place)
);

create index holdings_of_customer on holdings (customer);

-- A scenario's commands that give a customer's details. They are the only staged rows that do.
create index feed_of_customer on feed ((details -> 'input' ->> 'customer'))
where kind = 'command' and subject in ('customer', 'customer_correction');

-- Takes a customer's details out of this bank alone.
create function forget_customer(id text) returns void language plpgsql set search_path from current as $$
begin
  update bank set erasures = erasures + 1;
  update customers set name = null, metadata = null, search = split_part(search, e'\n', 1) where customer = id;
  update feed set details = json_build_object('input', json_build_object('customer', id, 'name', 'erased'), 'earlier', '{}'::json)
  where kind = 'command' and subject in ('customer', 'customer_correction') and details -> 'input' ->> 'customer' = id;
end $$;

-- The same here and in every fork. The next fork is looked for afresh each time, since one may just have been made.
create function erase_customer(id text, bank_id integer) returns void language plpgsql set search_path from current as $$
declare
  other integer := bank_id;
  is_fork boolean;
begin
  perform forget_customer(id);
  loop
    select min(b.id) into other from daybook.banks b where b.id > other and name is not null;
    exit when other is null;
    continue when to_regprocedure(format('daybook_bank_%s.forget_customer(text)', other)) is null;
    execute format('select $1 = any (ancestors) from daybook_bank_%s.bank', other) into is_fork using bank_id;
    if is_fork then
      execute format('select daybook_bank_%s.forget_customer($1)', other) using id;
    end if;
  end loop;
end $$;

-- An older fork knows its source only by name. Where that bank has gone, it may itself have been a fork of any earlier
-- bank that was founded as it was, so all of those are taken to be ancestors.
do $$
declare
  child integer := substring(current_schema() from '\d+$')::integer;
  source text := (select simulation -> 'fork' ->> 'source' from bank);
  other integer;
  is_alike boolean;
begin
  while source is not null loop
    select id into other from daybook.banks where name = source and id < child;
    exit when other is null;
    update bank set ancestors = other || ancestors;
    execute format($q$select simulation -> 'fork' ->> 'source' from daybook_bank_%s.bank$q$, other) into source;
    child := other;
  end loop;
  for other in
    select id from daybook.banks
    where source is not null and id < child and to_regclass(format('daybook_bank_%s.bank', id)) is not null
  loop
    execute format('select exists (select from daybook_bank_%s.bank join bank own using (founded, seed, currency, time_zone))', other)
    into is_alike;
    update bank set ancestors = other || ancestors where is_alike;
  end loop;
end $$;

-- Every name that is stored, with the account that it was given for. `source` and `id` say where it is.
-- These two are dropped below. A managed database may allow no temporary tables.
create unlogged table named as
select 1 as source, id::bigint, null::timestamptz as at, name as account, holder as name from accounts where holder is not null
union all
select 2, id, null, account, data -> 'input' ->> 'name' from events
where kind = 'instance' and workflow in ('kyc@1', 'lending@1') and data -> 'input' ->> 'name' is not null
union all
select 3, id, null, payload -> 'input' ->> 'account', payload -> 'input' ->> 'name' from gates
where kind = 'proposal' and payload -> 'input' ->> 'name' is not null and (payload ->> 'command' = 'opening'
  or payload ->> 'command' = 'instance' and payload -> 'input' ->> 'workflow' ~ '^(kyc|lending)(@1)?$')
union all
select 4, ordinal, at, subject, details ->> 4 from feed where kind = 'opening' and details ->> 4 is not null
union all
select 5, ordinal, at, case when kind = 'instance' then subject else details -> 'input' ->> 'account' end, details -> 'input' ->> 'name'
from feed
where details -> 'input' ->> 'name' is not null and (kind = 'command' and subject = 'opening'
  or (kind = 'instance' or kind = 'command' and subject = 'instance')
    and coalesce(details ->> 'workflow', details -> 'input' ->> 'workflow') ~ '^(kyc|lending)(@1)?$');

-- Each name becomes the customer `account:ID`. Another name for the same account, as on a request that was turned
-- down, is somebody else: `account:ID:2`. The number goes further where that is an account's own id too.
create unlogged table renamed as
with people as (
  select account, name, row_number() over (partition by account order by min(source), min(id)) as number
  from named group by account, name
)
select source, id, at, name, 'account:' || account || case
  when number = 1 then ''
  when account || ':' || number in (select account from people) then ':' || number || ':' || md5(account)
  else ':' || number end as customer
from named join people using (account, name);

do $$
declare
  -- The database's own collation may know the case of no letter beyond ASCII.
  folding text := coalesce((
    select collname::text from pg_collation
    where collname in ('pg_c_utf8', 'und-x-icu', 'C.utf8') and getdatabaseencoding() = 'UTF8'
    order by collname = 'C.utf8', collname limit 1), 'default');
  search text := format($text$lower((customer || e'\n' || name) collate pg_catalog.%I)$text$, folding);
begin
  -- As `folded` in src/postgres/customers/store.ts. Postgres can normalize no other encoding.
  if getdatabaseencoding() = 'UTF8' then
    search := format($text$regexp_replace(normalize(regexp_replace(normalize(%s, nfkd), '[\u0300-\u036f]', '', 'g')), ' +', ' ', 'g')$text$, search);
  end if;
  execute format($insert$
    insert into customers (customer, name, search)
    select distinct customer, name, replace(translate(%s, 'ςıøłđ‘’ʼ', 'σiold' || repeat(chr(39), 3)), 'ß', 'ss') from renamed
  $insert$, search);
end $$;

insert into holdings (since_cause, since, account_id, place, customer)
select 0, '-infinity', id, 0, customer from renamed where source = 1;

-- A column that is dropped keeps its values on disk.
update accounts set holder = null where holder is not null;
alter table accounts drop column holder;

-- An input with `customer`, or an opening's with `holders`, in place of `name`.
create function with_customer(input json, customer text, is_opening boolean) returns jsonb language sql
return input::jsonb - 'name' || case
  when is_opening then jsonb_build_object('holders', array[customer]) else jsonb_build_object('customer', customer) end;

update events e
set data = jsonb_set(data::jsonb, '{input}', with_customer(data -> 'input', customer, false))::json
from renamed r where r.source = 2 and r.id = e.id;

alter table gates disable trigger fixed_when_opened;

update gates g
set payload = jsonb_set(jsonb_set(payload::jsonb, '{details,name}', 'null'), '{details,customer}', to_jsonb(customer))::json
from renamed r where r.source = 2 and r.id = g.cause_id and kind = 'question' and payload -> 'details' ->> 'name' is not null;

update gates g
set payload = (payload::jsonb || jsonb_build_object(
  'input', with_customer(payload -> 'input', customer, payload ->> 'command' = 'opening'),
  'changes', (
    select coalesce(jsonb_agg(case
      when change ->> 'key' = 'name' then change || jsonb_build_object('key', 'customer', 'after', customer) else change end), '[]')
    from jsonb_array_elements(payload::jsonb -> 'changes') change)))::json
from renamed r where r.source = 3 and r.id = g.id;

alter table gates enable trigger fixed_when_opened;

-- The reply that is kept for the key of a gate's decision has a copy of its payload.
alter table requests disable trigger append_only;

update requests q
set reply = jsonb_set(reply::jsonb, '{payload}', (reply -> 'payload')::jsonb || g.payload::jsonb)::json
from gates g
where q.key like e'%\nreply' and g.id::text = reply ->> 'id'
  and coalesce(reply #>> '{payload,input,name}', reply #>> '{payload,details,name}') is not null;

alter table requests enable trigger append_only;

-- An opening's own values must keep their spelling, since an account is stored with them as they are.
update feed f
set details = json_build_array(details -> 0, details -> 1, details -> 2, details -> 3, customer, details -> 5)
from renamed r where r.source = 4 and (r.at, r.id) = (f.at, f.ordinal);

update feed f
set details = jsonb_set(details::jsonb, '{input}', with_customer(details -> 'input', customer, kind = 'command' and subject = 'opening'))::json
from renamed r where r.source = 5 and (r.at, r.id) = (f.at, f.ordinal);

drop table named, renamed;
drop function with_customer;

-- Each run of three characters, and the last two and one. Any part of the text is then a prefix of one of them, or
-- is made of several. This does the work of pg_trgm, which a database's owner may not be allowed to install.
create function trigrams(search text) returns tsvector language sql immutable strict parallel safe
return array_to_tsvector(array(select substr(search, start, 3) from generate_series(1, length(search)) start));

-- A function, since a new bank builds the index again once its scenario's customers are in. Every search reads
-- the whole of the index's pending list, so that is kept short.
create function index_customers() returns void language plpgsql
set search_path from current set maintenance_work_mem = '256MB' as $$
begin
  create index customers_by_trigram on customers using gin (trigrams(search)) with (gin_pending_list_limit = 128);
end $$;

select index_customers();
