-- An account's actions and changes of link, which a value date takes again.
create index events_acts on events (account, at) where kind in ('action', 'link');

-- The APR that each loan was quoted at its opening, in percent.
create table opening_aprs (
  account_id int primary key,
  apr text not null
);
