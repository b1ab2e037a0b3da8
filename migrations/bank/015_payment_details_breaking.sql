-- Up Migration

-- What a payment has beyond its sides, its amount and its reference, such as its legs. Null for most.
alter table payments add column details json;

create index payments_by_external_id on payments ((details ->> 'external_id'), cause_id) where details is not null;

-- A payment may be reversed in parts.
drop index payments_reversed_once;
create index payments_reversing on payments (reverses) where reverses is not null;

-- Null is an ordinary freeze, or none.
alter table accounts add column freeze_kind text;

-- The chart of ledger accounts is recorded as settings, each with an account as its key and a kind as its value.
alter table settings drop constraint settings_scope_check,
  add constraint settings_scope_check check (scope in ('treasury', 'policy', 'product', 'account', 'ledger'));
