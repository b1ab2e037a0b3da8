-- Up Migration

-- A bank lives in the schema daybook_bank_ID. An id is never used again, so a late job finds no new bank.
create table banks (
  id integer generated always as identity primary key,
  -- Null until the bank is whole.
  name text unique,
  created_at timestamptz not null default now()
);
