-- Up Migration

create table tokens (
  id integer generated always as identity primary key,
  -- SHA-256. A token is 256 random bits, so a slow hash would add nothing.
  hash text not null unique,
  person text not null,
  role text not null check (role in ('viewer', 'service', 'maker', 'checker', 'admin')),
  -- Null is every bank. By id, so that a later bank of the same name is not opened by an old token.
  bank_id integer references banks on delete cascade,
  created_at timestamptz not null default now(),
  revoked_at timestamptz
);
