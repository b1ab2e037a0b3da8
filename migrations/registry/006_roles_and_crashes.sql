-- Up Migration

alter table tokens drop constraint tokens_role_check,
  add constraint tokens_role_check check (role in ('viewer', 'service', 'scheme', 'maker', 'checker', 'admin'));

-- Calls of a plugin's rule that were slow and have not been seen to end. A row is written while the call runs, and
-- taken back when it ends, so what remains counts the processes that died in that rule for that account.
create table rule_crashes (
  -- Such as `club@1 day`.
  rule text not null,
  -- Empty for a rule that is about no one account.
  account text not null,
  crashes integer not null,
  primary key (rule, account)
);
