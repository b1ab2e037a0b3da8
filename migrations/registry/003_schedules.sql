-- Up Migration

create table schedules (
  id integer generated always as identity primary key,
  name text not null unique,
  cron text not null,
  time_zone text not null,
  keep integer not null check (keep > 0),
  -- The bank to fork, by name so that it may be replaced. Null where the document is a scenario.
  bank text,
  document json not null,
  -- The firing that is owed next; null while it is paused. pg-boss's cron only wakes a worker to look.
  next_at timestamptz,
  -- Firings that came while a run was under way.
  skipped integer not null default 0,
  -- It stays until its banks are gone.
  removed boolean not null default false,
  created_by text not null,
  created_at timestamptz not null default now()
);

-- The files that its document names, as they were when it was added.
create table schedule_files (
  schedule_id integer references schedules on delete cascade,
  name text,
  content bytea not null,
  primary key (schedule_id, name)
);

create table schedule_runs (
  schedule_id integer references schedules on delete cascade,
  number integer,
  status text not null default 'running' check (status in ('running', 'succeeded', 'failed')),
  -- Null for a firing.
  started_by text,
  started_at timestamptz not null default now(),
  ended_at timestamptz,
  -- What to compare, once all its banks have been made and sent on their way.
  plan json,
  comparison json,
  error text,
  primary key (schedule_id, number)
);

create unique index schedule_runs_never_overlap on schedule_runs (schedule_id) where status = 'running';

-- Written in the commit that makes the bank. A schedule drops no bank that is not here.
create table schedule_banks (
  bank_id integer primary key references banks on delete cascade,
  schedule_id integer not null,
  number integer not null,
  foreign key (schedule_id, number) references schedule_runs on delete cascade
);

-- The first reply to each idempotency key that belongs to no one bank.
create table requests (
  key text collate "C" primary key,
  fingerprint text not null,
  reply json not null
);
