-- Up Migration

-- A browser that has signed in to the console. It counts only while its token stands.
create table sessions (
  -- SHA-256 of the cookie.
  hash text primary key,
  token_id integer not null references tokens on delete cascade,
  expires_at timestamptz not null
);

-- The link that a first local `serve` prints. Nobody ever sees its token.
create table sign_in_links (
  token_id integer primary key references tokens on delete cascade,
  -- SHA-256 of the link's code. Null once it has been used.
  hash text unique,
  expires_at timestamptz not null
);
