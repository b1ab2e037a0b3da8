-- Breaking: an older build would still follow a market rate that has been withdrawn.
create view publications_standing as
select * from publications p
where (select status from events where id = p.cause_id) is distinct from 'cancelled';

-- What an approved proposal did, and the maker who cancelled an open one.
alter table gates add column effect json, add column cancelled_by text;

create index gates_of_maker on gates (maker, id) where maker is not null;

-- The accounts of each product that were in arrears, at the latest close that had any. It repeats what positions say.
create table close_arrears (
  product text collate "C" primary key,
  day date not null,
  accounts integer[] not null
);
