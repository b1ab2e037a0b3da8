-- Up Migration

-- A what-if that is projected: its variants run in memory on the fleet, from one snapshot, and only totals are kept.
-- Each bytea here is compressed already, so Postgres is told not to try.
create table what_ifs (
  id integer generated always as identity primary key,
  -- Null only inside the transaction that makes it.
  name text unique,
  source text not null,
  -- Null for a scenario. It outlives its source, so this is no foreign key.
  source_id integer,
  fingerprint text not null,
  at timestamptz not null,
  until timestamptz not null,
  created_at timestamptz not null default now(),
  details json not null,
  -- Unless it is stopped, it runs for as long as any of its runs lacks totals.
  stopped text check (stopped in ('failed', 'cancelled')),
  error text,
  -- What all its accounts share.
  frame bytea not null
);

create table what_if_variants (
  what_if_id integer references what_ifs on delete cascade,
  variant integer,
  name text not null,
  setup bytea not null,
  -- It is there only to run one path exactly, and nobody is shown it.
  is_trial boolean not null default false,
  primary key (what_if_id, variant)
);

-- The snapshot's accounts, with their events and rows. A part may have many pieces.
create table what_if_pieces (
  what_if_id integer not null references what_ifs on delete cascade,
  part integer not null,
  -- Null, except for the rows that one variant adds.
  variant integer,
  book bytea not null,
  -- What the book has, so that a reader can choose pieces without decoding them. An empty product stands for any.
  accounts integer not null,
  products text[] not null,
  -- Four bytes for each name.
  fingerprints bytea not null
);

alter table what_if_pieces alter fingerprints set storage external;

create index what_if_pieces_of_part on what_if_pieces (what_if_id, part);

-- One variant of some accounts: of one part, or of several once a rule has reached from one into another.
create table what_if_runs (
  id bigint generated always as identity primary key,
  what_if_id integer not null references what_ifs on delete cascade,
  variant integer not null,
  parts integer[] not null,
  -- Runs with the same job have the same parts, and read them once.
  job bigint not null,
  -- It waits for the variant's other runs, and its totals are the variant's results.
  is_last boolean not null,
  -- When a worker last said that it was running this, and how many have begun it since its job last got anywhere.
  touched_at timestamptz,
  attempts integer not null default 0,
  totals bytea,
  -- A variant's `seek` or `paths` takes rounds of runs. Its inquiry is a run that waits for all the others, and then
  -- either adds the next round or stores the answer. A run of the task `paths` takes some paths through the pooled book.
  -- A risk pack's task `pack` also waits for all the others, and stores the pack.
  task text check (task in ('inquiry', 'paths', 'pack')),
  -- The variant that the task is for.
  task_of integer,
  input bytea
);

create index what_if_runs_of_variant on what_if_runs (what_if_id, variant, parts);
create index what_if_runs_owed on what_if_runs (what_if_id, job) where totals is null;

alter table what_ifs alter frame set storage external;
alter table what_if_variants alter setup set storage external;
alter table what_if_pieces alter book set storage external;
alter table what_if_runs alter totals set storage external, alter input set storage external;

-- A schedule that an earlier build stored goes on making a bank of each variant, since someone may read those banks.
-- A new one projects its variants, unless its document says to keep them.
alter table schedules add column always_forks boolean not null default true;

-- What a run of a risk file came to. Its comparison is of the pack's seven cases.
alter table schedule_runs add column pack json;
